//! Buffers for what one launch hands to the next.

use super::{Buffer, Device, Placement, TRACED_ALIGNMENT};
use crate::Result;

/// Numbered buffers of one device, each as large as it was ever asked to be. They are separate
/// because a launch that writes a buffer takes it only once.
#[derive(Default)]
pub struct Scratch(Vec<Option<Buffer>>);

impl Scratch {
    /// Buffer `number`, with at least `bytes` bytes of whatever it held before.
    pub fn buffer(&mut self, device: &Device, number: usize, bytes: usize) -> Result<&Buffer> {
        self.0.resize(self.0.len().max(number + 1), None);
        let bytes = bytes.max(1).checked_next_multiple_of(TRACED_ALIGNMENT).unwrap_or(bytes);
        // One that is too small goes first. Work that still needs it holds it.
        let buffer = match self.0[number].take().filter(|buffer| buffer.bytes() >= bytes) {
            Some(buffer) => buffer,
            None => device.uncleared_buffer(bytes, Placement::Device)?,
        };
        Ok(self.0[number].insert(buffer))
    }

    /// Bytes in them all.
    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().map(Buffer::bytes).sum()
    }
}
