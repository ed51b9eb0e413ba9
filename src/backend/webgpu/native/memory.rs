//! Buffers, and moving bytes to and from the host.
//!
//! Kernels cannot use mapped memory, so a host or shared buffer is a device buffer with a twin on
//! the host. The whole of it is copied whenever it changes sides.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;

use wgpu::BufferUsages;

use super::context::{Context, Owned};
use super::step::Steps;
use crate::backend::webgpu::bytes::enclosing;
use crate::backend::{Allocation, Location, Native, Placement, own};
use crate::{Error, Result, platform};

/// What kernels and copies can use.
pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);
/// What the host can read after a copy.
pub const READBACK: BufferUsages = BufferUsages::MAP_READ.union(BufferUsages::COPY_DST);
/// Transfers go in pieces of this size, two at a time.
const PIECE_BYTES: usize = 16 << 20;

/// A buffer and an offset in it.
pub type Place<'a> = (&'a wgpu::Buffer, usize);

pub fn place(location: Location<'_>) -> Place<'_> {
    (&own::<Memory>(location.allocation).buffer, location.offset)
}

/// Host memory, which is written through pointers.
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "only its address is used")] [AtomicU8; 64]);

pub struct Memory {
    buffer: Owned<wgpu::Buffer>,
    twin: Option<Vec<Line>>,
    bytes: usize,
    context: Arc<Context>,
}

impl Memory {
    pub fn new(context: &Arc<Context>, bytes: usize, placement: Placement) -> Result<Self> {
        let zeros = || Line([const { AtomicU8::new(0) }; 64]);
        let twin =
            (placement != Placement::Device).then(|| platform::filled(bytes.div_ceil(64), zeros));
        let buffer = context.attempt(Error::Driver, |_| Ok(context.buffer(bytes, STORAGE)))?;
        Ok(Self {
            buffer: Owned::new(buffer),
            twin: twin.transpose()?,
            bytes,
            context: context.clone(),
        })
    }
}

impl Allocation for Memory {
    fn host_address(&self) -> Option<NonNull<u8>> {
        self.twin.as_deref().map(|lines| NonNull::from(lines).cast())
    }

    fn native(&self) -> Native {
        0
    }

    fn is_zeroed(&self) -> bool {
        true
    }

    fn acquire_for_host(&self) -> Result<()> {
        let Some(twin) = self.host_address() else { return Ok(()) };
        // SAFETY: the twin is that long, and is nobody's while it changes sides.
        let twin = unsafe { std::slice::from_raw_parts_mut(twin.as_ptr(), self.bytes) };
        read(&self.context, (&self.buffer, 0), twin)
    }

    fn release_to_device(&self) -> Result<()> {
        let Some(twin) = self.host_address() else { return Ok(()) };
        // SAFETY: as above.
        let twin = unsafe { std::slice::from_raw_parts(twin.as_ptr(), self.bytes) };
        write(&self.context, twin, (&self.buffer, 0)).map(drop)
    }
}

/// Starts copying `data` in, and needs it no longer. Returns the last submission's number.
pub fn write(context: &Context, data: &[u8], (to, offset): Place<'_>) -> Result<u64> {
    let mut numbers = [0; 2];
    for (at, piece) in (offset..).step_by(PIECE_BYTES).zip(data.chunks(PIECE_BYTES)) {
        context.complete(numbers[0])?;
        let steps = Steps::new(context, |steps| {
            let staged =
                context.buffer_of(piece, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
            steps.copy((&staged, 0), (to, at), piece.len())
        })?;
        numbers = [numbers[1], steps.submit(context, numbers[1])?];
    }
    Ok(numbers[1])
}

/// Copies out to `data`, after all earlier work on the device.
pub fn read(context: &Context, (from, offset): Place<'_>, data: &mut [u8]) -> Result<()> {
    let finish = |(staged, skipped, piece): (wgpu::Buffer, usize, &mut [u8])| {
        context.inspect(&staged, |bytes| piece.copy_from_slice(&bytes[skipped..][..piece.len()]))
    };
    let mut pending = None;
    for (at, piece) in (offset..).step_by(PIECE_BYTES).zip(data.chunks_mut(PIECE_BYTES)) {
        let words = enclosing(at, piece.len());
        let staged =
            context.attempt(Error::Driver, |_| Ok(context.buffer(words.len(), READBACK)))?;
        context.submit(|encoder| {
            encoder.copy_buffer_to_buffer(from, words.start as u64, &staged, 0, words.len() as u64)
        })?;
        pending.replace((staged, at - words.start, piece)).map_or(Ok(()), finish)?;
    }
    pending.map_or(Ok(()), finish)
}
