//! The steps of the [quicksort](super::partition), in x86's own instructions.

use std::arch::x86_64::*;

use bytemuck::Pod;
use fearless_simd::x86::{Avx2, Avx512};
use fearless_simd::{Simd, SimdFrom, u32x16};
use zekit_compiler::simd::Level;

use super::network::{self, WINDOW};
use super::ranks::Ranker;

const SIGN: u32 = 1 << 31;

/// Copies keys of rank up to `pivot` to the start of `to`, and the rest to its end. Returns how many
/// the first are.
pub fn divide(ranker: Ranker<u32>, pivot: u32, from: &[u32], to: &mut [u32]) -> usize {
    assert!(from.len() == to.len() && from.len() > WINDOW);
    macro_rules! by {
        ($divide:ident, $simd:ident) => {
            $simd.vectorize(
                #[inline(always)]
                move || match ranker.is_float {
                    true => $divide($simd, Ranker { is_float: true, ..ranker }, pivot, from, to),
                    false => $divide($simd, Ranker { is_float: false, ..ranker }, pivot, from, to),
                },
            )
        };
    }
    match ranker.level {
        Level::Baseline => unreachable!("the baseline cannot part a vector"),
        Level::Avx2(simd) => by!(divide_avx2, simd),
        Level::Avx512(simd) => by!(divide_avx512, simd),
    }
}

#[inline(always)]
fn divide_avx2(_: Avx2, ranker: Ranker<u32>, pivot: u32, from: &[u32], to: &mut [u32]) -> usize {
    let (fold, flip) = ranker.masks();
    // AVX2 compares only signed numbers.
    let [fold, flip, pivot] =
        [fold, flip ^ SIGN, pivot ^ SIGN].map(|word| bytemuck::cast([word; 8]));
    // SAFETY: the token proves the instructions, and the stores are those that `divide_by` allows.
    divide_by::<8, __m256i>(
        from,
        to,
        #[inline(always)]
        |keys, lanes, low, high| unsafe {
            let folded = _mm256_and_si256(_mm256_srai_epi32::<31>(keys), fold);
            let ranks = _mm256_xor_si256(_mm256_xor_si256(keys, flip), folded);
            let is_high = _mm256_castsi256_ps(_mm256_cmpgt_epi32(ranks, pivot));
            let is_high = _mm256_movemask_ps(is_high) as u8 & lanes as u8;
            let order = _mm_cvtsi64_si128(LOW_LANES_FIRST[usize::from(is_high)]);
            let parted = _mm256_permutevar8x32_epi32(keys, _mm256_cvtepu8_epi32(order));
            _mm256_storeu_si256(low.cast(), parted);
            _mm256_storeu_si256(high.sub(8).cast(), parted);
            is_high.count_ones() as usize
        },
    )
}

#[inline(always)]
fn divide_avx512(
    _: Avx512,
    ranker: Ranker<u32>,
    pivot: u32,
    from: &[u32],
    to: &mut [u32],
) -> usize {
    let (fold, flip) = ranker.masks();
    let [fold, flip, pivot] = [fold, flip, pivot].map(|word| bytemuck::cast([word; 16]));
    // SAFETY: as above.
    divide_by::<16, __m512i>(
        from,
        to,
        #[inline(always)]
        |keys, lanes, low, high| unsafe {
            let folded = _mm512_and_si512(_mm512_srai_epi32::<31>(keys), fold);
            let ranks = _mm512_xor_si512(_mm512_xor_si512(keys, flip), folded);
            let is_high = _mm512_mask_cmpgt_epu32_mask(lanes as u16, ranks, pivot);
            let highs = u32::from(is_high).count_ones() as usize;
            _mm512_storeu_si512(low.cast(), _mm512_maskz_compress_epi32(!is_high, keys));
            let packed = _mm512_maskz_compress_epi32(is_high, keys);
            _mm512_mask_storeu_epi32(high.sub(highs).cast(), FIRST_LANES[highs], packed);
            highs
        },
    )
}

/// Calls `step` for each vector of `from`, with a bit for each lane that counts, and the two ends
/// of what is still free in `to`. It may write one vector at each, and returns how many keys it
/// put at the high end.
///
/// The odd keys go first. After them the gap is whole vectors, so what a step writes beyond its
/// keys lands only in the gap.
#[inline(always)]
fn divide_by<const LANES: usize, Vector: Pod>(
    from: &[u32],
    to: &mut [u32],
    step: impl Fn(Vector, u32, *mut u32, *mut u32) -> usize,
) -> usize {
    let load = |keys: &[u32]| bytemuck::pod_read_unaligned::<Vector>(bytemuck::cast_slice(keys));
    let (odd, vectors) = from.as_rchunks::<LANES>();
    let ends = to.as_mut_ptr_range();
    let highs = step(load(&from[..LANES]), (1 << odd.len()) - 1, ends.start, ends.end);
    let (mut low, mut high) =
        (ends.start.wrapping_add(odd.len() - highs), ends.end.wrapping_sub(highs));
    macro_rules! advance {
        ($vector:expr) => {
            let highs = step($vector, u32::MAX, low, high);
            (low, high) = (low.wrapping_add(LANES - highs), high.wrapping_sub(highs));
        };
    }
    // Each batch is loaded before the last is stored, as a load may wait for earlier stores' addresses.
    let (batches, rest) = vectors.as_chunks::<4>();
    if let Some((first, later)) = batches.split_first() {
        let load_all = |[a, b, c, d]: &[[u32; LANES]; 4]| [load(a), load(b), load(c), load(d)];
        let mut held = load_all(first);
        for batch in later {
            for vector in std::mem::replace(&mut held, load_all(batch)) {
                advance!(vector);
            }
        }
        for vector in held {
            advance!(vector);
        }
    }
    for vector in rest {
        advance!(load(vector));
    }
    (low.addr() - ends.start.addr()) / size_of::<u32>()
}

/// Sorts up to a window of `keys`, into `target` if there is one.
pub fn sort_few(ranker: Ranker<u32>, keys: &mut [u32], target: Option<&mut [u32]>) {
    let count = keys.len();
    if let Level::Avx512(simd) = ranker.level {
        return simd.vectorize(
            #[inline(always)]
            move || match count <= WINDOW / 2 {
                true => sort_masked::<4>(simd, ranker, keys, target),
                false => sort_masked::<8>(simd, ranker, keys, target),
            },
        );
    }
    let mut window = [ranker.key(u32::MAX); WINDOW];
    window[..count].copy_from_slice(keys);
    ranker.sort_window(&mut window);
    target.unwrap_or(keys).copy_from_slice(&window[..count]);
}

#[inline(always)]
fn sort_masked<const VECTORS: usize>(
    simd: Avx512,
    ranker: Ranker<u32>,
    keys: &mut [u32],
    target: Option<&mut [u32]>,
) {
    let (count, (fold, flip)) = (keys.len(), ranker.masks());
    let lanes = |vector: usize| FIRST_LANES[count.saturating_sub(16 * vector).min(16)];
    let mut vectors = [u32x16::simd_from(simd, ranker.key(u32::MAX)); VECTORS];
    for (place, vector) in vectors.iter_mut().enumerate() {
        let from = keys.as_ptr().wrapping_add(16 * place).cast();
        // SAFETY: the token proves the instruction, which touches only lanes inside `keys`.
        let loaded = unsafe { _mm512_mask_loadu_epi32((*vector).into(), lanes(place), from) };
        *vector = u32x16::simd_from(simd, loaded);
    }
    network::sort_vectors(simd, &mut vectors, fold, flip);
    let target = &mut target.unwrap_or(keys)[..count];
    for (place, vector) in vectors.into_iter().enumerate() {
        let to = target.as_mut_ptr().wrapping_add(16 * place).cast();
        // SAFETY: as above, for `target`.
        unsafe { _mm512_mask_storeu_epi32(to, lanes(place), vector.into()) };
    }
}

/// For each number of lanes, a bit for each of the first so many.
static FIRST_LANES: [u16; 17] = {
    let mut masks = [0; 17];
    let mut count = 1;
    while count < masks.len() {
        masks[count] = masks[count - 1] << 1 | 1;
        count += 1;
    }
    masks
};

/// For each set of high lanes, a byte for each lane: the low ones in order, then the high ones.
static LOW_LANES_FIRST: [i64; 256] = {
    let mut orders = [0; 256];
    let mut is_high = 0;
    while is_high < orders.len() {
        let (mut lane, mut next) = (0, [0, 8 - is_high.count_ones()]);
        while lane < 8 {
            let side = is_high >> lane & 1;
            orders[is_high] |= lane << (8 * next[side]);
            next[side] += 1;
            lane += 1;
        }
        is_high += 1;
    }
    orders
};
