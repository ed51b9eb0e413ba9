//! What follows a plan.

mod kernels;
mod native;

use std::ops::Range;

pub use kernels::traced;
use zekit_kernels::snn::Layout;

use super::Tuning;
use super::plan::{Array, Plan};
use crate::precision::{Precision, with_float};
use crate::{Device, Result};

/// A network's `reals` and `words`, which start as zeros, and the means to advance them.
pub trait Engine: Send {
    /// Copies to an array, `offset` bytes from its start.
    fn write(&mut self, array: Array, offset: usize, bytes: &[u8]) -> Result<()>;

    /// Copies from it.
    fn read(&self, array: Array, offset: usize, bytes: &mut [u8]) -> Result<()>;

    /// How many bytes of the host's memory one step may allocate.
    fn growth(&self) -> u64 {
        0
    }

    /// Says at which step the next slice starts, with a history that has been written anew.
    fn jump(&mut self, step: u32) -> Result<()>;

    /// How many steps, up to `most`, it would rather run at once.
    fn portion(&self, most: u32) -> u32 {
        most
    }

    /// Runs a slice, which follows the last. Gives the greatest code of a fault, or 0.
    fn run(&mut self, layout: &Layout, steps: Range<u32>) -> Result<u32>;

    /// Visits in order those of some `words` that are not zero, each with its place among them.
    fn spikes(&mut self, words: Range<u32>, visit: &mut dyn FnMut(u32, u32)) -> Result<()>;
}

pub fn new(
    plan: &Plan,
    device: &Device,
    precision: Precision,
    tuning: Tuning,
) -> Result<Box<dyn Engine>> {
    with_float!(precision, T => Ok(match device.cores().is_some() && !tuning.interpret {
        true => Box::new(native::Native::<T>::new(plan, device, tuning)?),
        false => Box::new(kernels::Resident::new::<T>(plan, device, tuning)?),
    }))
}

fn visit_nonzero(words: &[u32], visit: &mut dyn FnMut(u32, u32)) {
    for (first, chunk) in (0..).step_by(16).zip(words.chunks(16)) {
        if chunk.iter().fold(0, |any, word| any | word) != 0 {
            (first..)
                .zip(chunk)
                .filter(|it| *it.1 != 0)
                .for_each(|(place, &bits)| visit(place, bits));
        }
    }
}
