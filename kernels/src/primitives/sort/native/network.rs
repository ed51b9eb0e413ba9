//! A bitonic sorting network in vector registers.
//!
//! Element `i` is in vector `i % VECTORS`, lane `i / VECTORS`. Most steps then compare whole
//! vectors and need no shuffle. One transposition at the end restores the order of memory.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x4};
use zekit_compiler::simd::Level;

/// How many words the network sorts.
pub const WINDOW: usize = 128;

const LANES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Sorts `words` by rank: a word xor `flip`, and also xor `fold` if its top bit is set.
pub fn sort(level: Level, words: &mut [u32; WINDOW], fold: u32, flip: u32) {
    match level {
        Level::Baseline => dispatch!(fearless_simd::Level::baseline(), simd => {
            sort_as::<_, u32x4<_>, 32>(simd, words, fold, flip);
        }),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => simd.vectorize(
            #[inline(always)]
            || sort_as::<_, fearless_simd::u32x8<_>, 16>(simd, words, fold, flip),
        ),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => simd.vectorize(
            #[inline(always)]
            || sort_as::<_, fearless_simd::u32x16<_>, 8>(simd, words, fold, flip),
        ),
    }
}

#[inline(always)]
fn sort_as<S: Simd, V: SimdInt<S, Element = u32>, const VECTORS: usize>(
    simd: S,
    words: &mut [u32; WINDOW],
    fold: u32,
    flip: u32,
) {
    let mut vectors = [V::splat(simd, 0); VECTORS];
    for (vector, words) in vectors.iter_mut().zip(words.chunks_exact(V::LEN)) {
        *vector = V::from_slice(simd, words);
    }
    sort_vectors(simd, &mut vectors, fold, flip);
    for (vector, words) in vectors.iter().zip(words.chunks_exact_mut(V::LEN)) {
        vector.store_slice(words);
    }
}

/// As [`sort`], for a window or half of one that is in vectors already.
#[inline(always)]
pub fn sort_vectors<S: Simd, V: SimdInt<S, Element = u32>, const VECTORS: usize>(
    simd: S,
    vectors: &mut [V; VECTORS],
    fold: u32,
    flip: u32,
) {
    fold_all(vectors, fold);
    for vector in &mut *vectors {
        *vector ^= flip;
    }
    macro_rules! steps {
        ($($mask:literal)*) => { $(step::<S, V, VECTORS, $mask>(simd, vectors);)* };
    }
    // Each line merges sorted runs in pairs.
    steps!(1);
    steps!(3 1);
    steps!(7 2 1);
    steps!(15 4 2 1);
    steps!(31 8 4 2 1);
    steps!(63 16 8 4 2 1);
    if const { VECTORS * V::LEN == WINDOW } {
        steps!(127 32 16 8 4 2 1);
    }
    for _ in 0..VECTORS.ilog2() {
        let before = *vectors;
        for place in 0..VECTORS / 2 {
            (vectors[2 * place], vectors[2 * place + 1]) =
                before[place].interleave(before[place + VECTORS / 2]);
        }
    }
    for vector in &mut *vectors {
        *vector ^= flip;
    }
    fold_all(vectors, fold);
}

#[inline(always)]
fn fold_all<S: Simd, V: SimdInt<S, Element = u32>>(vectors: &mut [V], fold: u32) {
    if fold != 0 {
        for vector in vectors {
            *vector ^= (vector.cast_signed() >> 31).bitcast::<V>() & fold;
        }
    }
}

/// Orders each element `i` with element `i ^ MASK`.
#[inline(always)]
fn step<S: Simd, V: SimdInt<S, Element = u32>, const VECTORS: usize, const MASK: usize>(
    simd: S,
    vectors: &mut [V; VECTORS],
) {
    let lane_mask = MASK / VECTORS;
    let partners =
        V::ByteVector::from_slice(simd, &const { partners(MASK / VECTORS) }[..V::LEN * 4]);
    let lanes = V::from_slice(simd, &LANES[..V::LEN]);
    let is_lower = lanes.simd_lt(lanes ^ lane_mask as u32);
    // Written out, as the compiler would leave some of these loops rolled and the vectors in memory.
    macro_rules! each_vector {
        ($($first:literal)*) => {$(
            if const { leads($first, MASK, VECTORS) } {
                order::<S, V, VECTORS, MASK>(vectors, $first, partners, is_lower);
            }
        )*};
    }
    each_vector!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
}

/// Whether vector `first` exists and its partner does not come before it.
const fn leads(first: usize, mask: usize, vectors: usize) -> bool {
    first < vectors && first <= first ^ (mask % vectors)
}

/// One vector's part in a step, and its partner's.
#[inline(always)]
fn order<S: Simd, V: SimdInt<S, Element = u32>, const VECTORS: usize, const MASK: usize>(
    vectors: &mut [V; VECTORS],
    first: usize,
    partners: V::ByteVector,
    is_lower: V::Mask,
) {
    let second = first ^ (MASK % VECTORS);
    let (one, other) = (vectors[first], vectors[second]);
    if const { MASK < VECTORS } {
        (vectors[first], vectors[second]) = (one.min(other), one.max(other));
    } else {
        let other = other.swizzle_dyn(partners);
        let (low, high) = (one.min(other), one.max(other));
        if const { !MASK.is_multiple_of(VECTORS) } {
            vectors[second] = is_lower.select(high, low).swizzle_dyn(partners);
        }
        vectors[first] = is_lower.select(low, high);
    }
}

/// The byte shuffle that gives each lane `l` the word of lane `l ^ mask`.
const fn partners(mask: usize) -> [u8; 64] {
    let mut bytes = [0; 64];
    let mut place = 0;
    while place < bytes.len() {
        bytes[place] = (place ^ (mask * 4)) as u8;
        place += 1;
    }
    bytes
}
