//! Buffers. Wasm cannot address a GPU's memory, so the host's side of one is a copy.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::context::Context;
use super::imports::{self, Object, Place, checked};
use super::queue::Mark;
use crate::backend::{Allocation, Event, Location, Native, own};
use crate::{Result, platform};

pub struct Memory {
    buffer: Object,
    context: Arc<Context>,
    shadow: Option<Shadow>,
    is_zeroed: bool,
}

struct Shadow {
    lines: NonNull<[Line]>,
    bytes: usize,
    /// Whether any work has named the buffer, and so may have changed it.
    is_used: AtomicBool,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

// SAFETY: the shadow owns its lines, and the runtime orders every access to them.
unsafe impl Send for Shadow {}
// SAFETY: as above.
unsafe impl Sync for Shadow {}

impl Shadow {
    fn new(bytes: usize) -> Result<Self> {
        let lines = platform::zeros::<Line>(bytes.div_ceil(size_of::<Line>()))?;
        let lines = Box::leak(lines.into_boxed_slice());
        Ok(Self {
            lines: NonNull::from(lines),
            bytes: bytes.next_multiple_of(4),
            is_used: AtomicBool::new(false),
        })
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        // SAFETY: the box was leaked in `new`.
        drop(unsafe { Box::from_raw(self.lines.as_ptr()) });
    }
}

impl Memory {
    pub fn new(context: &Arc<Context>, bytes: usize, is_for_host: bool) -> Result<Self> {
        let buffer = context.buffer(bytes)?;
        let shadow = is_for_host.then(|| Shadow::new(bytes)).transpose()?;
        Ok(Self { buffer, context: context.clone(), shadow, is_zeroed: true })
    }

    pub fn wrap(context: &Arc<Context>, native: Native, bytes: usize) -> Result<Self> {
        let buffer = Object::new(imports::wrap(context.device.0, native, bytes))?;
        Ok(Self { buffer, context: context.clone(), shadow: None, is_zeroed: false })
    }

    /// A place that work is about to use.
    pub fn used(location: Location<'_>) -> Place {
        let memory = own::<Self>(location.allocation);
        memory.shadow.iter().for_each(|shadow| shadow.is_used.store(true, Relaxed));
        Place { buffer: memory.buffer.0, offset: location.offset }
    }
}

impl Allocation for Memory {
    fn host_address(&self) -> Option<NonNull<u8>> {
        self.shadow.as_ref().map(|shadow| shadow.lines.cast())
    }

    fn native(&self) -> Native {
        self.buffer.0 as Native
    }

    fn is_zeroed(&self) -> bool {
        self.is_zeroed
    }

    fn acquire_for_host(&self) -> Result<()> {
        // A buffer that no work has named still holds zeros, or what the host last gave it.
        let Some(shadow) = self.shadow.as_ref().filter(|shadow| shadow.is_used.load(Relaxed))
        else {
            return Ok(());
        };
        // SAFETY: the shadow has that many bytes, and this waits until they are written.
        checked(unsafe {
            imports::read(self.buffer.0, 0, shadow.lines.as_ptr().cast(), shadow.bytes)
        })?;
        Mark::new(&self.context)?.wait(Duration::MAX).map(drop)
    }

    fn release_to_device(&self) -> Result<()> {
        let Some(Shadow { lines, bytes, .. }) = &self.shadow else { return Ok(()) };
        // SAFETY: the shadow has that many bytes.
        let data = unsafe { std::slice::from_raw_parts(lines.as_ptr().cast(), *bytes) };
        Place { buffer: self.buffer.0, offset: 0 }.write(data)
    }
}
