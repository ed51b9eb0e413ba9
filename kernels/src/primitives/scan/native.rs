//! Scans on one CPU core.

use fearless_simd::prelude::*;
use zekit_compiler::simd::{Level, prefetch};
use zekit_compiler::with_simd;

use super::{Prefix, RADIX};
use crate::primitives::vector::{Bypass, Summand};

/// Elements in a block of 16 runs.
const BLOCK: usize = RADIX * RADIX;
/// The level whose blocks are chunks. Blocks of level 0 have [`BLOCK`] elements.
const CHUNK_LEVEL: usize = 2;
/// Elements that a thread sums and then scans while they are still in its cache.
pub const CHUNK: usize = BLOCK * RADIX.pow(CHUNK_LEVEL as u32);
/// Enough levels for any length.
const LEVELS: usize = 14;
/// Vectors that are scanned together: whole runs, whatever the type and the instruction set.
const BATCH: usize = 8;

/// All that a scan needs to know of the elements before some place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carry<T> {
    /// At each level, the sum of the earlier blocks under the same parent. Integers need only one.
    offsets: [T; LEVELS],
    /// How many blocks of level 0 came before.
    blocks: u64,
}

impl<T: Summand> Carry<T> {
    /// Moves past a chunk, given its [`total`]. Returns what that chunk needs.
    pub fn pass_chunk(&mut self, total: T) -> Self {
        let before = *self;
        self.skip(CHUNK_LEVEL, total);
        before
    }

    #[inline(always)]
    fn skip(&mut self, mut level: usize, mut total: T) {
        if !T::IS_FLOAT {
            self.offsets[0] = self.offsets[0].plus(total);
            return;
        }
        let bits = RADIX.ilog2() as usize;
        self.blocks += 1 << (bits * level);
        while self.blocks.trailing_zeros() as usize / bits > level {
            total = std::mem::take(&mut self.offsets[level]).plus(total);
            level += 1;
        }
        self.offsets[level] = self.offsets[level].plus(total);
    }

    /// The offsets that may not be zero.
    #[inline(always)]
    fn used(&self) -> &[T] {
        &self.offsets[..(u64::BITS - self.blocks.leading_zeros()).div_ceil(RADIX.ilog2()) as usize]
    }
}

/// One stretch of a scan.
pub struct Stretch<'a, T> {
    /// What to scan, or `None` for `sums` itself.
    pub values: Option<&'a [T]>,
    /// Where the results go.
    pub sums: &'a mut [T],
    /// Which sums are wanted.
    pub prefix: Prefix,
    /// Whether the whole result is too large for the caches.
    pub is_huge: bool,
    /// The address of as many elements that this thread will read next. They are only prefetched.
    pub upcoming: usize,
}

/// Scans a stretch that starts at a multiple of [`CHUNK`].
pub fn scan<T: Summand>(level: Level, stretch: Stretch<'_, T>, carry: Carry<T>) {
    with_simd!(level, simd => scan_with(simd, stretch, carry));
}

#[inline(always)]
fn scan_with<S: Simd, T: Summand>(simd: S, stretch: Stretch<'_, T>, mut carry: Carry<T>) {
    let Stretch { values, sums, prefix, is_huge, upcoming } = stretch;
    let lanes = T::Vector::<S>::LEN;
    let (step, length) = (BATCH * lanes, sums.len());
    let bypass = if is_huge && values.is_some() { Bypass::of(sums) } else { None };
    let mut cursor = Cursor::new(simd, &carry, prefix);
    let whole = length - length % step;
    for at in (0..whole).step_by(step) {
        for line in (0..step * size_of::<T>()).step_by(64) {
            prefetch((upcoming + at * size_of::<T>() + line) as *const u8);
        }
        let batch = cursor.batch(&values.unwrap_or(sums)[at..][..step], carry.used());
        let out = &mut sums[at..][..step];
        match &bypass {
            Some(bypass) => {
                for (index, vector) in batch.iter().enumerate() {
                    // SAFETY: each element is written once, and `values` is another array.
                    unsafe { bypass.store::<S, T>(*vector, &mut out[index * lanes..][..lanes]) };
                }
            }
            None => store(&batch, out),
        }
        if T::IS_FLOAT && (at + step).is_multiple_of(BLOCK) {
            carry.skip(0, cursor.end_block());
        }
    }
    if whole < length {
        let (mut padded, rest) = ([T::default(); BATCH * RADIX], length - whole);
        padded[..rest].copy_from_slice(&values.unwrap_or(sums)[whole..]);
        store(&cursor.batch(&padded[..step], carry.used()), &mut padded);
        sums[whole..].copy_from_slice(&padded[..rest]);
    }
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(batch: &[V; BATCH], out: &mut [V::Element]) {
    for (index, vector) in batch.iter().enumerate() {
        vector.store_slice(&mut out[index * V::LEN..][..V::LEN]);
    }
}

/// What a scan keeps in registers.
struct Cursor<S: Simd, T: Summand> {
    simd: S,
    prefix: Prefix,
    /// In every lane, the sum of the earlier runs: for floats those of this block only.
    runs: T::Vector<S>,
}

impl<S: Simd, T: Summand> Cursor<S, T> {
    #[inline(always)]
    fn new(simd: S, carry: &Carry<T>, prefix: Prefix) -> Self {
        let runs =
            T::Vector::<S>::splat(simd, if T::IS_FLOAT { T::default() } else { carry.offsets[0] });
        Self { simd, prefix, runs }
    }

    /// The total of the block that has just ended.
    #[inline(always)]
    fn end_block(&mut self) -> T {
        std::mem::replace(&mut self.runs, T::Vector::<S>::splat(self.simd, T::default()))[0]
    }

    #[inline(always)]
    fn batch(&mut self, values: &[T], offsets: &[T]) -> [T::Vector<S>; BATCH] {
        let (simd, lanes) = (self.simd, T::Vector::<S>::LEN);
        let (mut batch, mut totals) = ([self.runs; BATCH], [self.runs; BATCH]);
        for index in 0..BATCH {
            let loaded = T::Vector::<S>::from_slice(simd, &values[index * lanes..][..lanes]);
            let pairs = merge::<1, _, _>(loaded);
            batch[index] = merge::<8, _, _>(merge::<4, _, _>(merge::<2, _, _>(pairs)));
            totals[index] = T::Vector::<S>::splat(simd, batch[index][lanes - 1]);
        }
        if self.prefix == Prefix::Exclusive {
            for vector in &mut batch {
                let sums = *vector;
                *vector = T::Vector::<S>::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| if lane == 0 { T::default() } else { sums[lane - 1] },
                );
            }
        }
        let per_run = if T::IS_FLOAT { RADIX / lanes } else { 1 };
        for half in [1, 2, 4] {
            for index in 0..BATCH {
                if half < per_run && index & half != 0 {
                    let earlier = totals[end_of_first_half(index, half)];
                    batch[index] += earlier;
                    totals[index] += earlier;
                }
            }
        }
        for run in 0..BATCH / per_run {
            for index in 0..per_run {
                batch[run * per_run + index] += self.runs;
            }
            self.runs += totals[(run + 1) * per_run - 1];
        }
        if T::IS_FLOAT {
            for &offset in offsets {
                for vector in &mut batch {
                    *vector += offset;
                }
            }
            for vector in &mut batch {
                *vector =
                    vector.simd_eq(*vector).select(*vector, T::Vector::<S>::splat(simd, T::NAN));
            }
        }
        batch
    }
}

/// The last place of the `half` places before those that `place` is among.
#[inline(always)]
fn end_of_first_half(place: usize, half: usize) -> usize {
    place / half * half - 1
}

/// Turns scans of `HALF` lanes into scans of twice as many.
#[inline(always)]
fn merge<const HALF: usize, S: Simd, V: SimdBase<S, ByteVector = S::u8s>>(sums: V) -> V {
    if HALF >= V::LEN {
        return sums;
    }
    if HALF * size_of::<V::Element>() == 4 {
        // A shift leaves the ports that shuffle, which are the bottleneck, to the other steps.
        return sums + (sums.bitcast::<S::u64s>() << 32).bitcast::<V>();
    }
    sums + V::from_fn(
        sums.token(),
        #[inline(always)]
        |lane| match lane & HALF {
            0 => Default::default(),
            _ => sums[end_of_first_half(lane, HALF)],
        },
    )
}

/// The sum of a chunk, in the scan's order. That of a short one, which comes last, is of no use.
pub fn total<T: Summand>(level: Level, chunk: &[T]) -> T {
    with_simd!(level, simd => total_with(simd, chunk))
}

#[inline(always)]
fn total_with<S: Simd, T: Summand>(simd: S, chunk: &[T]) -> T {
    let add = |values: &[T]| values.iter().fold(T::default(), |sum, &value| sum.plus(value));
    if !T::IS_FLOAT {
        let mut sum = T::default();
        for &value in chunk {
            sum = sum.plus(value);
        }
        return sum;
    }
    let lanes = T::Vector::<S>::LEN;
    let mut blocks = [T::default(); CHUNK / BLOCK];
    for (sum, block) in blocks.iter_mut().zip(chunk.as_chunks::<BLOCK>().0) {
        let mut runs = [T::default(); RADIX];
        for part in 0..RADIX / lanes {
            // Four rounds of adding neighbours leave the total of one run in each lane.
            let mut vectors = [T::Vector::<S>::splat(simd, T::default()); RADIX];
            for (index, vector) in vectors.iter_mut().enumerate() {
                *vector =
                    SimdBase::from_slice(simd, &block[(part * RADIX + index) * lanes..][..lanes]);
            }
            for count in [8, 4, 2, 1] {
                for index in 0..count {
                    let (even, odd) = vectors[2 * index].deinterleave(vectors[2 * index + 1]);
                    vectors[index] = even + odd;
                }
            }
            vectors[0].store_slice(&mut runs[part * lanes..][..lanes]);
        }
        *sum = add(&runs);
    }
    blocks.chunks(RADIX).fold(T::default(), |sum, blocks| sum.plus(add(blocks)))
}
