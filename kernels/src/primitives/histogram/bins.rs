//! Equal bins, with NumPy's edges.

use zekit_compiler::number::Number;
use zekit_compiler::simd::Level;

use crate::primitives::{Element, Kind};

/// Elements whose bins are found in one vectorised loop.
const BATCH: usize = 256;
/// Adding this to a small whole number leaves it in the low bits.
const WHOLE: f64 = (1_u64 << 52) as f64;
const NO_BIN: u32 = u32::MAX;

/// `count` bins from `low` to `high`. Each has its lower edge, and the last its upper one too.
///
/// Edges are worked out in `f64`, and rounded to `f32` for elements of that type. Elements are
/// compared as `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    /// What they count.
    pub kind: Kind,
    /// How many there are.
    pub count: u32,
    low: f64,
    high: f64,
    pub(super) step: f64,
}

#[inline(always)]
fn rounded(kind: Kind, edge: f64) -> f64 {
    if kind == Kind::F32 { f64::from(edge as f32) } else { edge }
}

impl Bins {
    /// `None` unless the edges are finite and all differ.
    pub fn new(kind: Kind, count: u32, [low, high]: [f64; 2]) -> Option<Self> {
        let [low, high] = if low == high { [low - 0.5, high + 0.5] } else { [low, high] };
        let bins = Self { kind, count, low, high, step: (high - low) / f64::from(count) };
        let ends = [bins.edge(0), bins.edge(count)];
        let (spacing, tiny) = match kind {
            Kind::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
            _ => (0.0, f64::MIN_POSITIVE),
        };
        // Such steps are longer than all the rounding, so the edges need not be looked at.
        let is_coarse =
            bins.step > (spacing + 8.0 * f64::EPSILON) * low.abs().max(high.abs()) + tiny;
        let is_finite = bins.step.is_finite() && ends.iter().all(|end| end.is_finite());
        let is_valid =
            is_finite && (is_coarse || (0..count).all(|at| bins.edge(at) < bins.edge(at + 1)));
        is_valid.then_some(bins)
    }

    /// The lower edge of a bin, or after them all the upper edge of the last.
    pub fn edge(&self, bin: u32) -> f64 {
        let edge =
            if bin == self.count { self.high } else { f64::from(bin) * self.step + self.low };
        rounded(self.kind, edge)
    }

    /// The bin of `value`, which must be within the edges. No guess is more than one bin off, as
    /// no two edges round to the same number.
    #[inline(always)]
    pub(super) fn find<T: Element>(&self, value: f64) -> u32 {
        let last = f64::from(self.count - 1);
        let edge = |bin: f64| rounded(T::KIND, bin * self.step + self.low);
        let guess = ((value - self.low) / self.step).at_least(0.0).at_most(last).floor();
        let up = if value >= edge(guess + 1.0) { 1.0 } else { 0.0 };
        let down = if value < edge(guess) { 1.0 } else { 0.0 };
        ((guess + up - down).at_most(last) + WHOLE).to_bits() as u32
    }

    /// Adds to `counts` on one CPU core.
    pub fn tally<T: Element>(&self, level: Level, values: &[T], counts: &mut [u64]) {
        let (bins, low, high) = (*self, self.edge(0), self.edge(self.count));
        let (counts, mut found) = (&mut counts[..bins.count as usize], [0; BATCH]);
        for batch in values.chunks(BATCH) {
            level.run(
                #[inline(always)]
                || {
                    for (found, value) in found.iter_mut().zip(batch) {
                        let value = value.to_f64();
                        let bin = bins.find::<T>(value);
                        *found = if (low <= value) & (value <= high) { bin } else { NO_BIN };
                    }
                },
            );
            for &bin in &found[..batch.len()] {
                // A branch would be mispredicted when many elements are outside.
                counts[bin.min(bins.count - 1) as usize] += u64::from(bin != NO_BIN);
            }
        }
    }
}
