//! Memory that kernels can use.

use std::fmt::Display;
use std::sync::Arc;

use bytemuck::Pod;

use super::view::Side;
use super::{Device, Native, Placement, TRACED_ALIGNMENT, UNTIL_DONE, Work};
use crate::backend::{Allocation, Location};
use crate::error::require;
use crate::fork::Lock;
use crate::{Error, Result, platform};

/// The most host memory that a copy between devices borrows.
const STAGING_BYTES: usize = 16 << 20;

/// Bytes on a device. Clones share them.
///
/// Its methods block: each waits for earlier work on the buffer, on any queue, and then for its own.
#[derive(Clone)]
pub struct Buffer(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub allocation: Box<dyn Allocation>,
    pub side: Lock<Side>,
    /// Its place in the device's ledger.
    pub page: usize,
    bytes: usize,
    placement: Option<Placement>,
    pub device: Device,
}

impl Drop for Shared {
    fn drop(&mut self) {
        if let Ok(mut ledger) = self.device.ledger() {
            ledger.close_page(self.page);
        }
    }
}

impl Device {
    /// A new buffer of `bytes` zeros.
    pub fn buffer(&self, bytes: usize, placement: Placement) -> Result<Buffer> {
        let buffer = self.uncleared_buffer(bytes, placement)?;
        if !buffer.0.allocation.is_zeroed() {
            // Drivers fill by words much faster than by bytes.
            let words = bytes - bytes % 4;
            buffer.fill(0, words, &[0; 4])?;
            buffer.fill(words, bytes - words, &[0])?;
        }
        Ok(buffer)
    }

    /// A new buffer that holds whatever its memory held before.
    pub fn uncleared_buffer(&self, bytes: usize, placement: Placement) -> Result<Buffer> {
        self.require_size(bytes)?;
        // Queues may hold the last references to buffers whose work has finished, or soon will.
        let timelines = self.user_timelines()?;
        timelines.iter().try_for_each(|timeline| timeline.tidy(self))?;
        let allocate = || self.call(|backend| backend.allocate(bytes, placement));
        let allocation = match allocate() {
            Err(Error::OutOfMemory(_)) if timelines.iter().any(|it| it.holds_anything()) => {
                for timeline in timelines {
                    timeline.wait(self, timeline.last_ticket(false)?, UNTIL_DONE)?;
                }
                allocate()
            }
            outcome => outcome,
        };
        self.buffer_over(allocation?, bytes, Some(placement))
    }

    /// A new buffer in the device's memory that holds `data`.
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer> {
        let buffer = self.uncleared_buffer(size_of_val(data), Placement::Device)?;
        buffer.write(0, data)?;
        Ok(buffer)
    }

    /// The caller's own memory, which is never freed: a pointer, or on OpenCL a `cl_mem`.
    ///
    /// # Safety
    /// The memory must outlive the result and all work on it. Use of it by any other way, another
    /// buffer included, is the caller's to order.
    pub unsafe fn wrap_buffer(&self, address: Native, bytes: usize) -> Result<Buffer> {
        require!(address != 0, "the memory to wrap is null");
        self.require_size(bytes)?;
        // SAFETY: the caller's promise.
        self.buffer_over(self.call(|backend| unsafe { backend.wrap(address, bytes) })?, bytes, None)
    }

    fn require_size(&self, bytes: usize) -> Result<()> {
        self.check()?;
        require!(bytes > 0, "a buffer needs at least one byte");
        let limit = self.properties().max_buffer;
        if bytes as u64 > limit {
            return Err(Error::OutOfMemory(format!(
                "a buffer of {bytes} bytes is more than the {limit} that {} allows",
                self.info().selector
            )));
        }
        Ok(())
    }

    fn buffer_over(
        &self,
        allocation: Box<dyn Allocation>,
        bytes: usize,
        placement: Option<Placement>,
    ) -> Result<Buffer> {
        let (page, side, device) = (self.ledger()?.open_page(), Lock::default(), self.clone());
        Ok(Buffer(Arc::new(Shared { allocation, side, page, bytes, placement, device })))
    }
}

impl Buffer {
    /// Its size.
    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// Where it lives, unless it is the caller's own memory.
    pub fn placement(&self) -> Option<Placement> {
        self.0.placement
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// The driver's pointer, or on OpenCL its `cl_mem`. It stays ours.
    pub fn native(&self) -> Native {
        self.0.allocation.native()
    }

    /// Whether the two are one buffer.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Copies `data` in, `offset` bytes from the start.
    pub fn write<T: Pod>(&self, offset: usize, data: &[T]) -> Result<()> {
        let (from, bytes) = (data.as_ptr().cast::<u8>(), size_of_val(data));
        self.require_range(offset, bytes)?;
        // SAFETY: the range is checked, and either way the copy ends while `data` is borrowed.
        unsafe {
            match self.0.host_address() {
                Some(start) => self.on_host(|| start.as_ptr().add(offset).copy_from(from, bytes)),
                None => self.device().run(Work::write(from, (self, offset), bytes)),
            }
        }
    }

    /// Writes what `convert` makes of `data` from the start, with no copy between if the host can
    /// reach this buffer. `convert` runs under a lock, and must not call the device.
    pub(crate) fn write_converted<T: Pod, U: Copy>(
        &self,
        data: &[U],
        convert: impl Fn(U) -> T,
    ) -> Result<()> {
        self.require_range(0, data.len().saturating_mul(size_of::<T>()))?;
        let Some(start) = self.0.host_address() else {
            return self.write(0, &platform::collected(data.iter().copied().map(convert))?);
        };
        self.on_host(move || {
            for (place, &from) in data.iter().enumerate() {
                // SAFETY: the range is checked, and the host has the buffer to itself.
                unsafe { start.cast::<T>().add(place).write_unaligned(convert(from)) };
            }
        })
    }

    /// Copies out to `data`, from `offset` bytes past the start.
    pub fn read<T: Pod>(&self, offset: usize, data: &mut [T]) -> Result<()> {
        let (bytes, to) = (size_of_val(data), data.as_mut_ptr().cast::<u8>());
        self.require_range(offset, bytes)?;
        // SAFETY: as in `write`.
        unsafe {
            match self.0.host_address() {
                Some(start) => self.on_host(|| start.as_ptr().add(offset).copy_to(to, bytes)),
                None => self.device().run(Work::read((self, offset), to, bytes)),
            }
        }
    }

    /// [Fills](Work::fill) `bytes` bytes from `offset` with a pattern.
    pub fn fill(&self, offset: usize, bytes: usize, pattern: &[u8]) -> Result<()> {
        self.device().run(Work::fill((self, offset), bytes, pattern))
    }

    /// Copies `bytes` bytes from `offset` to a place in a buffer of any device.
    pub fn copy_to(&self, offset: usize, to: (&Self, usize), bytes: usize) -> Result<()> {
        if self.device().is(to.0.device()) {
            return self.device().run(Work::copy((self, offset), to, bytes));
        }
        self.require_range(offset, bytes)?;
        to.0.require_range(to.1, bytes)?;
        let mut staging = platform::zeros::<u8>(bytes.min(STAGING_BYTES))?;
        (0..bytes).step_by(STAGING_BYTES).try_for_each(|done| {
            let piece = &mut staging[..STAGING_BYTES.min(bytes - done)];
            self.read(offset + done, piece)?;
            to.0.write(to.1 + done, piece)
        })
    }

    pub(super) fn require_range(&self, offset: usize, bytes: usize) -> Result<()> {
        require!(
            offset.checked_add(bytes).is_some_and(|end| end <= self.bytes()),
            "{bytes} bytes at offset {offset} do not fit in a buffer of {}",
            self.bytes()
        );
        Ok(())
    }

    /// Refuses an offset at which zekit's own kernels cannot start. `what` names the array there.
    pub(crate) fn require_traced_start(&self, offset: usize, what: impl Display) -> Result<()> {
        let own = self.device().properties().offset_alignment as usize;
        let (step, selector) = (own.max(TRACED_ALIGNMENT), &self.device().info().selector);
        require!(
            offset.is_multiple_of(step),
            "{what} starts at offset {offset}, and {selector} needs a multiple of {step} bytes"
        );
        // Only wrapped memory can start anywhere. The interpreter takes any address, and a driver
        // that demands aligned offsets aligns buffers.
        require!(
            self.placement().is_some()
                || self.device().cores().is_some()
                || own >= TRACED_ALIGNMENT
                || self.native().is_multiple_of(TRACED_ALIGNMENT),
            "the memory wrapped for {what} must start at a multiple of {TRACED_ALIGNMENT} bytes"
        );
        Ok(())
    }

    pub(super) fn page(&self) -> usize {
        self.0.page
    }

    pub(super) fn location(&self, offset: usize) -> Location<'_> {
        Location { allocation: &*self.0.allocation, offset }
    }
}
