//! Random fills.

use std::ops::{Range, RangeInclusive};

use zekit_compiler::trace::Float;
use zekit_kernels::primitives::Element;
use zekit_kernels::primitives::random::{self, Distribution, Sequence, Shape};

use super::pieces::{GROUP_SIZE, group_size, in_pieces};
use crate::error::require;
use crate::workspace::{Cost, Host, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// Elements in one task of a thread.
const CHUNK: usize = 12 << 10;
/// Calls of Philox for each work-item.
const CALLS: u32 = 4;

/// Which random numbers a fill takes. Element `i` is number `offset + i` of the seed's sequence, on
/// every device, so filling an array in parts gives the same bits as filling it at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Draws {
    /// Names a sequence for each distribution and size of element.
    pub seed: u64,
    /// How many of its numbers to skip.
    pub offset: u64,
}

/// `u32`, `i32`, `u64` or `i64`.
pub trait Integer: Element + Ord {}

impl Integer for u32 {}
impl Integer for i32 {}
impl Integer for u64 {}
impl Integer for i64 {}

impl Workspace<'_> {
    /// Fills `values` uniformly from `range`, whose end is never reached unless it is its start.
    pub fn fill_uniform<'a, T: Element + Float>(
        &self,
        values: impl Into<Output<'a, T>>,
        range: Range<T>,
        draws: Draws,
    ) -> Result<()> {
        let Range { start, end } = range;
        require!(
            (end - start).to_f64().is_finite(),
            "the range from {start:?} to {end:?} has no finite width"
        );
        require!(start <= end, "the range from {start:?} to {end:?} ends below its start");
        let below = match T::IS_DOUBLE {
            true => end.to_f64().next_down(),
            false => (end.to_f64() as f32).next_down().into(),
        };
        let parameters = [start, end - start, T::of(below).at_least(start)];
        self.fill_random(values.into(), Shape::Uniform, parameters.map(T::bits), draws)
    }

    /// Fills `values` from a normal distribution.
    pub fn fill_normal<'a, T: Element + Float>(
        &self,
        values: impl Into<Output<'a, T>>,
        mean: T,
        deviation: T,
        draws: Draws,
    ) -> Result<()> {
        require!(mean.to_f64().is_finite(), "the mean must be finite, not {mean:?}");
        require!(
            (0.0..f64::INFINITY).contains(&deviation.to_f64()),
            "the deviation must be finite and not negative, not {deviation:?}"
        );
        self.fill_random(values.into(), Shape::Normal, [mean.bits(), deviation.bits(), 0], draws)
    }

    /// Fills `values` uniformly from `range`, both ends included.
    pub fn fill_integers<'a, T: Integer>(
        &self,
        values: impl Into<Output<'a, T>>,
        range: RangeInclusive<T>,
        draws: Draws,
    ) -> Result<()> {
        let (least, greatest) = range.into_inner();
        require!(
            least <= greatest,
            "the range from {least:?} to {greatest:?} ends below its start"
        );
        let parameters = [least.bits(), greatest.bits().wrapping_sub(least.bits()), 0];
        self.fill_random(values.into(), Shape::Integers, parameters, draws)
    }

    fn fill_random<T: Element>(
        &self,
        values: Output<'_, T>,
        shape: Shape,
        parameters: [u64; 3],
        draws: Draws,
    ) -> Result<()> {
        let (length, Draws { seed, offset }) = (values.len(), draws);
        require!(
            offset.checked_add(length.saturating_sub(1) as u64).is_some(),
            "a sequence has 2^64 numbers, so there are not {length} from offset {offset}"
        );
        let sequence = Sequence {
            distribution: Distribution { shape, is_wide: T::KIND.is_wide() },
            parameters,
            seed,
        };
        self.run(Fill { sequence, offset, length }, [values.written("values", length)])
    }
}

struct Fill {
    sequence: Sequence,
    offset: u64,
    length: usize,
}

impl Fill {
    fn cost_of(&self, length: usize) -> Cost {
        let (Distribution { shape, is_wide }, length) = (self.sequence.distribution, length as f64);
        let per_call = if shape == Shape::Normal { 300.0 } else { 160.0 };
        Cost {
            bytes: length * if is_wide { 8.0 } else { 4.0 },
            operations: length * per_call / f64::from(self.sequence.distribution.per_call()),
            f64: is_wide && shape != Shape::Integers,
        }
    }
}

impl Operation<1> for Fill {
    fn cost(&self) -> Cost {
        self.cost_of(self.length)
    }

    fn native(&self, host: &mut Host<'_>, [values]: [Slice<'_>; 1]) -> Result<()> {
        let (level, words) = (host.level(), values.write::<u32>());
        let tasks =
            words.chunks_mut(CHUNK << usize::from(self.sequence.distribution.is_wide)).enumerate();
        host.cores().for_each(0..host.threads(), tasks, |_, (task, words)| {
            self.sequence.fill(level, self.offset + (task * CHUNK) as u64, words);
        });
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [values]: [Span; 1]) -> Result<()> {
        let (distribution, group_size) =
            (self.sequence.distribution, group_size(launcher, GROUP_SIZE));
        let kernel = launcher.kernel((distribution, group_size), random::kernel)?;
        let per_group = group_size * CALLS * distribution.per_call();
        in_pieces(
            launcher,
            (self.length, per_group),
            |length| self.cost_of(length),
            |launcher, piece| {
                let words = self.sequence.words(self.offset + piece.first as u64, piece.length);
                launcher.launch(&kernel, piece.groups, &[piece.of(values)], &words)
            },
        )
    }
}
