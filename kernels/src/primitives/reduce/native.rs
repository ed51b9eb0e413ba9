//! Reductions on one CPU core.

use fearless_simd::prelude::*;
use zekit_compiler::simd::{Level, prefetch};
use zekit_compiler::trace::Team;
use zekit_compiler::with_simd;

use super::{Key, Ranking};
use crate::primitives::vector::Summand;

/// Terms whose sum becomes a term of the next round.
pub const BLOCK: usize = Team::BLOCK as usize;
const PARTIALS: usize = Team::MAX_WIDTH as usize;
/// How many bytes ahead to ask for memory: the hardware's own prefetch stops at each page's end.
const AHEAD: usize = 2048;

/// The sum in the fixed order of [`Team::reduce`]. With no floats at all it is -0.
pub fn sum<T: Summand>(level: Level, values: &[T]) -> T {
    if values.len() <= BLOCK {
        let mut sum = [T::NOTHING];
        sum_blocks(level, values, &mut sum);
        return sum[0];
    }
    let span = BLOCK.pow((values.len() - 1).ilog(BLOCK));
    let sums = &mut [T::NOTHING; BLOCK][..values.len().div_ceil(span)];
    if span == BLOCK {
        sum_blocks(level, values, sums);
    } else {
        sums.iter_mut().zip(values.chunks(span)).for_each(|(out, span)| *out = sum(level, span));
    }
    sum(level, sums)
}

/// The sum of each [`BLOCK`]. The [`sum`] of those is the sum of all.
pub fn sum_blocks<T: Summand>(level: Level, values: &[T], sums: &mut [T]) {
    with_simd!(level, simd => for (sum, block) in sums.iter_mut().zip(values.chunks(BLOCK)) {
        *sum = sum_block(simd, block);
    });
}

#[inline(always)]
fn sum_block<S: Simd, T: Summand>(simd: S, block: &[T]) -> T {
    let lanes = T::Vector::<S>::LEN;
    let mut vectors = [T::Vector::<S>::splat(simd, T::NOTHING); PARTIALS / 2];
    let (rounds, rest) = block.as_chunks::<PARTIALS>();
    for round in rounds {
        prefetch_ahead(round);
        for index in 0..PARTIALS / lanes {
            vectors[index] += T::Vector::<S>::from_slice(simd, &round[index * lanes..][..lanes]);
        }
    }
    let mut partials = [T::NOTHING; PARTIALS];
    for index in 0..PARTIALS / lanes {
        vectors[index].store_slice(&mut partials[index * lanes..][..lanes]);
    }
    for (partial, &value) in partials.iter_mut().zip(rest) {
        *partial = partial.plus(value);
    }
    for half in [16, 8, 4, 2, 1] {
        for index in 0..half {
            partials[index] = partials[index].plus(partials[index + half]);
        }
    }
    partials[0]
}

#[inline(always)]
fn prefetch_ahead<T>(values: &[T]) {
    for line in (0..size_of_val(values)).step_by(64) {
        prefetch(values.as_ptr().wrapping_byte_add(AHEAD + line));
    }
}

/// The least rank, and the start of the first block that has it. `T` is `i32` or `i64`.
pub fn least<T: Key>(level: Level, values: &[T], ranking: Ranking) -> (i64, usize) {
    level.run(
        #[inline(always)]
        || {
            let mut best = (i64::MAX, 0);
            for (number, block) in values.chunks(BLOCK).enumerate() {
                let mut least = T::MAX;
                for &value in block {
                    least = least.min(value.rotated(&ranking));
                }
                best = best.min((least.widen().max(ranking.floor), number * BLOCK));
            }
            best
        },
    )
}

/// The first index with a rank that `values` has.
pub fn position<T: Key>(values: &[T], ranking: Ranking, rank: i64) -> usize {
    let has_rank = |value: &T| value.rotated(&ranking).widen().max(ranking.floor) == rank;
    values.iter().position(has_rank).expect("one of them has it")
}
