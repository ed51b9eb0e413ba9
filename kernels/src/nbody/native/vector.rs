//! Vectors of bodies, at each level of instruction set.

use fearless_simd::prelude::*;
use zekit_compiler::trace::Float;

/// `f32` or `f64`.
pub trait Scalar: Float + SimdFloatElement {}
impl Scalar for f32 {}
impl Scalar for f64 {}

/// As many numbers as a register holds.
pub type Vector<T, S> = <T as SimdFloatElement>::Native<S>;

/// `1 / sqrt(squares)` to 11 bits with AVX2 and to 14 with AVX-512, if there is an instruction.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn estimate<T: Scalar, S: Simd>(simd: S, squares: Vector<T, S>) -> Option<Vector<T, S>> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm256_rsqrt_ps, _mm512_rsqrt14_pd, _mm512_rsqrt14_ps};
        macro_rules! by {
            ($instruction:ident) => {{
                let squares = bytemuck::cast_slice(squares.as_slice());
                // SAFETY: `simd` is of the level that has the instruction.
                let roots = [unsafe { $instruction(bytemuck::pod_read_unaligned(squares)) }];
                return Some(Vector::<T, S>::from_slice(simd, bytemuck::cast_slice(&roots)));
            }};
        }
        match (simd.level(), T::IS_DOUBLE) {
            (fearless_simd::Level::Avx2(_), false) => by!(_mm256_rsqrt_ps),
            (fearless_simd::Level::Avx512(_), false) => by!(_mm512_rsqrt14_ps),
            (fearless_simd::Level::Avx512(_), true) => by!(_mm512_rsqrt14_pd),
            _ => {}
        }
    }
    None
}

/// What sums of [`falloff`] must be multiplied by. Leaving it out saves an operation a pair.
#[inline(always)]
pub fn gain<T: Scalar, S: Simd, const POWER: usize>(simd: S) -> T {
    let one = T::of(1.0);
    match estimate::<T, S>(simd, Vector::<T, S>::splat(simd, one)) {
        Some(_) if !T::IS_DOUBLE => one / (newton_constant::<T, POWER>() - one),
        _ => one,
    }
}

#[inline(always)]
fn newton_constant<T: Scalar, const POWER: usize>() -> T {
    T::of(1.0 + 2.0 / POWER as f64)
}

/// `1 / sqrt(squares)^POWER`, over the [`gain`], for a `POWER` from 1 to 3.
#[inline(always)]
pub fn falloff<T: Scalar, S: Simd, const POWER: usize>(
    simd: S,
    squares: Vector<T, S>,
) -> Vector<T, S> {
    let one = Vector::<T, S>::splat(simd, T::of(1.0));
    let is_divider_fast = POWER == 2 && size_of_val(&one) < 64;
    let Some(root) = estimate::<T, S>(simd, squares).filter(|_| !is_divider_fast) else {
        return match POWER {
            1 => one / squares.sqrt(),
            2 => one / squares,
            _ => one / (squares * squares.sqrt()),
        };
    };
    let inverse = root * root;
    let rough = [root, inverse, inverse * root][POWER - 1];
    if !T::IS_DOUBLE {
        // One step of Newton's method, taken on the power itself.
        return rough * (-squares).mul_add(inverse, newton_constant::<T, POWER>());
    }
    // The binomial series of (1 - error)^(-POWER/2). The error is below 2^-13.
    let error = (-squares).mul_add(inverse, one);
    let ratio = |term: f64| (POWER as f64 / 2.0 + term - 1.0) / term;
    let first = ratio(1.0);
    let (second, third) = (first * ratio(2.0), first * ratio(2.0) * ratio(3.0));
    let series = error.mul_add(T::of(third * ratio(4.0)), T::of(third));
    let series = series.mul_add(error, T::of(second)).mul_add(error, T::of(first));
    (rough * error).mul_add(series, rough)
}
