//! Many calls of Philox at once, on the CPU.

use std::num::Wrapping;

use super::philox;
use crate::simd::Level;

/// Calls are made in multiples of this many: three of the widest vectors.
const UNIT: usize = 24;

/// Calls whose counters form a grid: the first word counts columns, and the second rows.
pub struct Grid {
    level: Level,
    /// Each call's column and row, in the order of the lanes that make them.
    offsets: [Vec<u64>; 2],
    words: Vec<[u32; 4]>,
}

impl Grid {
    /// Room for `calls` calls in rows of `columns`.
    pub fn new(level: Level, columns: usize, calls: usize) -> Self {
        let calls = (0..calls.next_multiple_of(UNIT)).map(|at| call_of_lane(level, at));
        let offsets = [
            calls.clone().map(|call| (call % columns) as u64).collect(),
            calls.clone().map(|call| (call / columns) as u64).collect(),
        ];
        Self { level, offsets, words: vec![[0; 4]; calls.len()] }
    }

    /// The words of the first `calls` calls, row by row, from the grid whose corner is `counter`.
    pub fn fill(&mut self, counter: [u32; 4], key: [u32; 2], calls: usize) -> &[[u32; 4]] {
        let offsets = [&self.offsets[0][..], &self.offsets[1][..]];
        fill(self.level, counter, offsets, key, &mut self.words, calls)
    }
}

/// A [`Grid`] of one short row, which allocates nothing.
pub struct Row {
    level: Level,
    columns: [u64; Self::CALLS],
    words: [[u32; 4]; Self::CALLS],
}

impl Row {
    /// How many calls it has room for.
    pub const CALLS: usize = 4 * UNIT;

    /// A row that is filled with the instructions of `level`.
    pub fn new(level: Level) -> Self {
        let columns = std::array::from_fn(|at| call_of_lane(level, at) as u64);
        Self { level, columns, words: [[0; 4]; Self::CALLS] }
    }

    /// As [`Grid::fill`].
    pub fn fill(&mut self, counter: [u32; 4], key: [u32; 2], calls: usize) -> &[[u32; 4]] {
        fill(self.level, counter, [&self.columns, &[0; Self::CALLS]], key, &mut self.words, calls)
    }
}

/// Unpacking a vector gives its even lanes first, so those make the earlier calls.
fn call_of_lane(level: Level, at: usize) -> usize {
    let lanes =
        if matches!(level, Level::Baseline) { 1 } else { level.vector_bytes() as usize / 8 };
    let lane = at & (lanes - 1);
    at - lane + lane / 2 + lane % 2 * (lanes / 2)
}

fn fill<'a>(
    level: Level,
    counter: [u32; 4],
    offsets: [&[u64]; 2],
    key: [u32; 2],
    words: &'a mut [[u32; 4]],
    calls: usize,
) -> &'a [[u32; 4]] {
    let (out, key) = (&mut words[..calls.next_multiple_of(UNIT)], key.map(Wrapping));
    let offsets = [&offsets[0][..out.len()], &offsets[1][..out.len()]];
    match level {
        Level::Baseline => {
            let [a, b, c, d] = counter.map(Wrapping);
            for ((out, &column), &row) in out.iter_mut().zip(offsets[0]).zip(offsets[1]) {
                let counter = [a + Wrapping(column as u32), b + Wrapping(row as u32), c, d];
                *out = philox(counter, key).map(|word| word.0);
            }
        }
        // SAFETY: the level holds proof that the CPU has these instructions.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => unsafe { avx2::fill(counter, offsets, key, out) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => unsafe { avx512::fill(counter, offsets, key, out) },
    }
    &words[..calls]
}

/// Keeps each word in the low half of a 64-bit lane, where x86 multiplies. Compilers instead pack
/// and unpack 32-bit lanes in every round, which takes three times as long.
macro_rules! wide {
    ($module:ident, $feature:literal, $vector:ident, $splat:ident, $add:ident, $xor:ident, $multiply:ident,
     $right:ident, $low_words:ident, $high_words:ident, $low_pairs:ident) => {
        #[cfg(target_arch = "x86_64")]
        mod $module {
            use std::arch::x86_64::*;
            use std::num::Wrapping;

            use crate::philox::{MULTIPLIERS, ROUNDS, round, round_key};

            const LANES: usize = size_of::<$vector>() / 8;
            /// Independent vectors, to hide the latency of a round. More would not fit in registers.
            const STREAMS: usize = 3;

            #[target_feature(enable = $feature)]
            pub fn fill(counter: [u32; 4], offsets: [&[u64]; 2], key: [Wrapping<u32>; 2], out: &mut [[u32; 4]]) {
                let splat = |word: u32| $splat(word.into());
                let load = |lanes: &[u64]| bytemuck::pod_read_unaligned(bytemuck::cast_slice(lanes));
                let [a, b, c, d] = [splat(counter[0]), splat(counter[1]), splat(counter[2]), splat(counter[3])];
                let multipliers = [splat(MULTIPLIERS[0] as u32), splat(MULTIPLIERS[1] as u32)];
                let mut keys = [[a; 2]; ROUNDS];
                for (number, keys) in keys.iter_mut().enumerate() {
                    let [first, second] = round_key(key, number);
                    *keys = [splat(first.0), splat(second.0)];
                }
                let (columns, rows) = (offsets[0].as_chunks().0, offsets[1].as_chunks().0);
                for ((out, columns), rows) in out.as_chunks_mut().0.iter_mut().zip(columns).zip(rows) {
                    let [columns, rows]: [&[u64; STREAMS * LANES]; 2] = [columns, rows];
                    let mut streams = [[a, b, c, d]; STREAMS];
                    for (stream, words) in streams.iter_mut().enumerate() {
                        words[0] = $add(a, load(&columns[stream * LANES..][..LANES]));
                        words[1] = $add(b, load(&rows[stream * LANES..][..LANES]));
                    }
                    unrolled!(key in keys, for words in &mut streams {
                        let (of_a, of_c) = ($multiply(words[0], multipliers[0]), $multiply(words[2], multipliers[1]));
                        let products = [[$right::<32>(of_a), of_a], [$right::<32>(of_c), of_c]];
                        *words = round(*words, products, key, |a, b| $xor(a, b));
                    });
                    let mut calls = [[a; 2]; STREAMS];
                    for (calls, [a, b, c, d]) in calls.iter_mut().zip(streams) {
                        let even = $low_pairs($low_words(a, b), $low_words(c, d));
                        *calls = [even, $low_pairs($high_words(a, b), $high_words(c, d))];
                    }
                    let out: &mut [[u32; 4]; STREAMS * LANES] = out;
                    *out = bytemuck::cast(calls);
                }
            }
        }
    };
}

/// As a loop, the rounds spend a third of their instructions on moving registers.
#[cfg(target_arch = "x86_64")]
macro_rules! unrolled {
    ($key:ident in $keys:ident, $body:expr) => {
        unrolled!($key in $keys, $body, k0 k1 k2 k3 k4 k5 k6 k7 k8 k9);
    };
    ($key:ident in $keys:ident, $body:expr, $($each:ident)*) => {
        let [$($each),*] = &$keys;
        $({
            let $key = *$each;
            $body
        })*
    };
}

wide!(
    avx2,
    "avx2",
    __m256i,
    _mm256_set1_epi64x,
    _mm256_add_epi32,
    _mm256_xor_si256,
    _mm256_mul_epu32,
    _mm256_srli_epi64,
    _mm256_unpacklo_epi32,
    _mm256_unpackhi_epi32,
    _mm256_unpacklo_epi64
);
wide!(
    avx512,
    "avx512f",
    __m512i,
    _mm512_set1_epi64,
    _mm512_add_epi32,
    _mm512_xor_si512,
    _mm512_mul_epu32,
    _mm512_srli_epi64,
    _mm512_unpacklo_epi32,
    _mm512_unpackhi_epi32,
    _mm512_unpacklo_epi64
);
