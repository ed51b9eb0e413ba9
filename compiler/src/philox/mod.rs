//! Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

mod distributions;
mod grid;

pub use distributions::{normal, per_call, uniform};
pub use grid::{Grid, Row};

use crate::number::Word;

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9, 0xBB67_AE85];
const ROUNDS: usize = 10;

/// One round, given the high and low words of the products of the first and the third word.
#[inline(always)]
fn round<W>(
    [_, b, _, d]: [W; 4],
    products: [[W; 2]; 2],
    key: [W; 2],
    xor: impl Fn(W, W) -> W,
) -> [W; 4] {
    let ([[high_a, low_a], [high_c, low_c]], [key_0, key_1]) = (products, key);
    [xor(high_c, xor(b, key_0)), low_c, xor(high_a, xor(d, key_1)), low_a]
}

#[inline(always)]
fn round_key<W: Word>(key: [W; 2], round: usize) -> [W; 2] {
    [key[0] + W::of(KEY_STEPS[0] * round as u64), key[1] + W::of(KEY_STEPS[1] * round as u64)]
}

/// Four random words that depend only on `counter` and `key`.
///
/// Kernels call [`trace::philox`](crate::trace::philox), which keeps this as one operation.
#[inline(always)]
pub fn philox<W: Word>(mut counter: [W; 4], key: [W; 2]) -> [W; 4] {
    let (m0, m1) = (W::of(MULTIPLIERS[0]), W::of(MULTIPLIERS[1]));
    for number in 0..ROUNDS {
        let [a, _, c, _] = counter;
        let products = [[a.mul_high(m0), a * m0], [c.mul_high(m1), c * m1]];
        counter = round(counter, products, round_key(key, number), W::bitxor);
    }
    counter
}
