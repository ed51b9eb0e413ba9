//! For operations that think on the host, whatever the device, and so always wait.

use std::borrow::Cow;

use bytemuck::Pod;

use super::array::{self, Place};
use super::{Array, Cost, Destination, Host, Input, Workspace};
use crate::runtime::UNTIL_DONE;
use crate::{Error, Result, platform};

impl Workspace<'_> {
    /// Checks `array`, and waits for the work that was queued before.
    pub(crate) fn settle(&self, array: &mut Array<'_>) -> Result<()> {
        let queue = match &self.destination {
            Destination::Now => None,
            Destination::Queue(queue) => Some(queue),
            Destination::Recorder(_) => {
                let message = "this operation works on the host, so it cannot be recorded";
                return Err(Error::InvalidArgument(message.into()));
            }
        };
        array::check(std::slice::from_mut(array), queue.map(|queue| queue.device()))?;
        queue.map_or(Ok(()), |queue| queue.finish(UNTIL_DONE).map(drop))
    }

    /// The elements of `input`, which are read back if they are in a buffer.
    pub(crate) fn fetch<'a, T: Pod>(
        &self,
        name: &'static str,
        input: Input<'a, T>,
    ) -> Result<Cow<'a, [T]>> {
        let mut array = input.read(name, input.len());
        self.settle(&mut array)?;
        match array.place {
            _ if input.is_empty() => Ok(Cow::Borrowed(&[])),
            Place::Host(start) => {
                // SAFETY: the promise of `Input::from_raw`.
                Ok(unsafe { std::slice::from_raw_parts(start.cast(), input.len()) }.into())
            }
            Place::Buffer(buffer, offset) => {
                let mut elements = platform::zeros(input.len())?;
                buffer.read(offset, &mut elements).map(|()| elements.into())
            }
        }
    }

    /// Fills an output that was [settled](Self::settle). Nothing that was fetched may be used after.
    pub(crate) fn deliver<T: Pod>(&self, output: Array<'_>, elements: &[T]) -> Result<()> {
        assert!(output.is_written() && output.bytes() == size_of_val(elements));
        match output.place {
            _ if elements.is_empty() => {}
            // SAFETY: the promise of `Output::from_raw`, and the sizes are equal.
            Place::Host(start) => unsafe {
                start.copy_from(elements.as_ptr().cast(), output.bytes())
            },
            Place::Buffer(buffer, offset) => buffer.write(offset, elements)?,
        }
        Ok(())
    }

    /// Calls `work` with scratch, and with the device's cores if it is the CPU, or else the host's.
    pub(crate) fn on_cores<R>(
        &self,
        cost: Cost,
        work: impl FnOnce(&mut Host<'_>) -> Result<R>,
    ) -> Result<R> {
        let cpu = self.shared.chooser.cpu()?;
        self.shared.shelves.lend(cpu.cores().expect("it is the CPU"), &cost, work)
    }
}
