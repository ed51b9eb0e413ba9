//! Compaction on one CPU core.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use zekit_compiler::simd::Level;
use zekit_compiler::with_simd;

use crate::primitives::vector::Summand;

/// Flags that are turned into bits at a time.
const BATCH: usize = 64;

/// `u8` or `u32`. Any value but zero is set.
pub trait Flag: Pod + SimdElement + Send + Sync {
    /// A register full of them.
    #[doc(hidden)]
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

impl Flag for u8 {
    type Vector<S: Simd> = S::u8s;
}

impl Flag for u32 {
    type Vector<S: Simd> = S::u32s;
}

/// A bit for each flag that is set.
#[inline(always)]
fn bits<S: Simd, F: Flag>(simd: S, flags: &[F; BATCH]) -> u64 {
    let (lanes, mut clear) = (F::Vector::<S>::LEN, 0);
    for index in 0..BATCH / lanes {
        let vector = F::Vector::<S>::from_slice(simd, &flags[index * lanes..][..lanes]);
        clear |= vector.simd_eq(F::default()).to_bitmask() << (index * lanes);
    }
    !clear
}

/// How many flags are set.
pub fn count<F: Flag>(level: Level, flags: &[F]) -> usize {
    let (batches, rest) = flags.as_chunks();
    let mut count = rest.iter().filter(|&&flag| flag != F::default()).count();
    with_simd!(level, simd => for batch in batches {
        count += bits(simd, batch).count_ones() as usize;
    });
    count
}

/// What to keep.
#[derive(Clone, Copy)]
pub enum Source<'a, T> {
    /// One for each flag.
    Values(&'a [T]),
    /// Whole numbers from this one up.
    Counting(T),
}

/// Fills `kept`, whose length must be the [`count`].
pub fn compact<F: Flag, T: Summand + From<u32>>(
    level: Level,
    flags: &[F],
    source: Source<'_, T>,
    kept: &mut [T],
) {
    with_simd!(level, simd => compact_with(simd, flags, source, kept));
}

#[inline(always)]
fn compact_with<S: Simd, F: Flag, T: Summand + From<u32>>(
    simd: S,
    flags: &[F],
    source: Source<'_, T>,
    kept: &mut [T],
) {
    let lanes = T::Vector::<S>::LEN;
    let steps = T::Vector::<S>::from_fn(simd, |lane| T::from(lane as u32));
    let mut filled = 0;
    for (number, batch) in flags.chunks(BATCH).enumerate() {
        let (start, mut padded) = (number * BATCH, None);
        let batch = batch.first_chunk().unwrap_or_else(|| {
            let padded = padded.insert([F::default(); BATCH]);
            padded[..batch.len()].copy_from_slice(batch);
            padded
        });
        let mut set = bits(simd, batch);
        // Vectors are stored whole, so they need room. A batch with room after it is whole too.
        if set.count_ones() as usize * lanes > BATCH && filled + BATCH <= kept.len() {
            for index in 0..BATCH / lanes {
                let (at, mask) =
                    (start + index * lanes, set >> (index * lanes) & ((1 << lanes) - 1));
                let vector = match source {
                    Source::Values(values) => {
                        T::Vector::<S>::from_slice(simd, &values[at..][..lanes])
                    }
                    Source::Counting(first) => steps + first.plus(T::from(at as u32)),
                };
                let packed = vector.compress(SimdMask::from_bitmask(simd, mask));
                packed.store_slice(&mut kept[filled..][..lanes]);
                filled += mask.count_ones() as usize;
            }
            continue;
        }
        while set != 0 {
            let at = start + set.trailing_zeros() as usize;
            kept[filled] = match source {
                Source::Values(values) => values[at],
                Source::Counting(first) => first.plus(T::from(at as u32)),
            };
            (filled, set) = (filled + 1, set & (set - 1));
        }
    }
}
