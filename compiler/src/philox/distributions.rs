//! From the four words of one call to real numbers, with the same bits on every device.
//!
//! Both functions are free of branches, so loops over them vectorise.

use std::f64::consts::PI;

use crate::math::{Cos, Elementary, Log, Natural, Sin};
use crate::number::Real;

/// How many numbers one call gives: four in binary32, and two in binary64.
pub const fn per_call<R: Real>() -> usize {
    if R::IS_DOUBLE { 2 } else { 4 }
}

/// The top `bits` bits of `word`, as a whole number, times 2^-`scale`.
#[inline(always)]
fn top<R: Real>(word: R::Word, bits: usize, scale: u32) -> R {
    R::from_signed(word >> (32 - bits)) * R::of(1.0 / (1_u64 << scale) as f64)
}

/// Uniform in `[0, 1)`: multiples of 2⁻²⁴ from a word each, or of 2⁻⁵³ from two.
///
/// Those after the first [`per_call`] are zero.
#[inline(always)]
pub fn uniform<R: Real>([a, b, c, d]: [R::Word; 4]) -> [R; 4] {
    if R::IS_DOUBLE {
        let first = top::<R>(a, 27, 27) + top(b, 26, 53);
        [first, top::<R>(c, 27, 27) + top(d, 26, 53), R::of(0.0), R::of(0.0)]
    } else {
        [top(a, 24, 24), top(b, 24, 24), top(c, 24, 24), top(d, 24, 24)]
    }
}

/// Standard normal, by Box and Muller's method: within ±6.7 in binary32, and ±8.6 in binary64.
///
/// Those after the first [`per_call`] are zero.
#[inline(always)]
pub fn normal<R: Real>(words: [R::Word; 4]) -> [R; 4] {
    let units = uniform::<R>(words);
    if R::IS_DOUBLE {
        let [x, y] = box_muller(R::of(1.0) - units[0], units[1]);
        return [x, y, R::of(0.0), R::of(0.0)];
    }
    // Small floats have room for more than 24 of a word's bits, and those make the tails.
    let half_step = R::of(1.0 / (1_u64 << 32) as f64);
    let [a, b] = box_muller(top::<R>(words[0], 31, 31) + half_step, units[1]);
    let [c, d] = box_muller(top::<R>(words[2], 31, 31) + half_step, units[3]);
    [a, b, c, d]
}

/// Two normals from `tail` in `(0, 1]` and `turn` in `[0, 1)`.
#[inline(always)]
fn box_muller<R: Real>(tail: R, turn: R) -> [R; 2] {
    let radius = (Log::<Natural>::common(tail, tail) * R::of(-2.0)).sqrt();
    let angle = (turn - R::of(0.5)) * R::of(2.0 * PI);
    [radius * Cos::common(angle, angle), radius * Sin::common(angle, angle)]
}
