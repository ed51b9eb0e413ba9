//! Small loops over SIMD vectors.

use bytemuck::Pod;
use fearless_simd::{Simd, SimdBase, SimdFloat, SimdFloatElement};
use zekit_compiler::number::Real;
use zekit_compiler::trace::Float;
use zekit_kernels::distance::pair::RUN;

/// `f32` or `f64`.
pub trait Coordinate: Float + SimdFloatElement {
    /// A number and an index as one integer. They order by number, with NaN last, then by index.
    #[doc(hidden)]
    type Key: Pod + Ord + Send + Sync;

    #[doc(hidden)]
    fn to_key(self, index: u32) -> Self::Key;

    #[doc(hidden)]
    fn from_key(key: Self::Key) -> (Self, u32);
}

macro_rules! coordinates {
    ($($float:ty: $bits:ty, $key:ty;)*) => {$(
        impl Coordinate for $float {
            type Key = $key;

            #[inline(always)]
            fn to_key(self, index: u32) -> $key {
                const SIGN: $bits = !(<$bits>::MAX >> 1);
                // Adding zero makes both zeros one.
                let bits = if self.is_nan() { Self::NAN.abs() } else { self + 0.0 }.to_bits();
                let ordered = if bits & SIGN == 0 { bits | SIGN } else { !bits };
                <$key>::from(ordered) << 32 | <$key>::from(index)
            }

            #[inline(always)]
            fn from_key(key: $key) -> (Self, u32) {
                const SIGN: $bits = !(<$bits>::MAX >> 1);
                let ordered = (key >> 32) as $bits;
                let bits = if ordered & SIGN == 0 { !ordered } else { ordered ^ SIGN };
                (Self::from_bits(bits), key as u32)
            }
        }
    )*};
}
coordinates! {
    f32: u32, u64;
    f64: u64, u128;
}

/// A register of `T`.
pub type Vector<T, S> = <T as SimdFloatElement>::Native<S>;
/// Sixteen bytes of `T`.
type Short<T, S> = <Vector<T, S> as SimdBase<S>>::Block;

/// Lines that [`transpose`] takes at once.
pub const QUAD: usize = 4;

/// Sets `to[at * stride + line]` to `lines[line][at]`. The lines are equally long.
#[inline(always)]
pub fn transpose<S: Simd, T: Coordinate>(
    simd: S,
    lines: [&[T]; QUAD],
    to: &mut [T],
    stride: usize,
) {
    let (lanes, length) = (Short::<T, S>::LEN, lines[0].len());
    assert!(lines.iter().all(|line| line.len() == length));
    assert!(length == 0 || (length - 1) * stride + QUAD <= to.len());
    let whole = length - length % lanes;
    for at in (0..whole).step_by(lanes) {
        // SAFETY: `at + lanes` is at most `length`, which every line has.
        let piece = |line: usize| unsafe { lines[line].get_unchecked(at..at + lanes) };
        let even = Short::<T, S>::from_slice(simd, piece(0));
        let even = even.interleave(Short::<T, S>::from_slice(simd, piece(2)));
        let odd = Short::<T, S>::from_slice(simd, piece(1));
        let odd = odd.interleave(Short::<T, S>::from_slice(simd, piece(3)));
        let (first, second) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        for (place, values) in [first.0, first.1, second.0, second.1].into_iter().enumerate() {
            let start = (at + place * lanes / QUAD) * stride + place * lanes % QUAD;
            // SAFETY: it lies in one of `length` quads, of which the last is within `to`.
            values.store_slice(unsafe { to.get_unchecked_mut(start..start + lanes) });
        }
    }
    for at in whole..length {
        let quad = [lines[0][at], lines[1][at], lines[2][at], lines[3][at]];
        to[at * stride..][..QUAD].copy_from_slice(&quad);
    }
}

/// The sum of the squares of `factor` times `a`, or times `a - b`.
#[inline(always)]
pub fn squares<S: Simd, T: Coordinate>(simd: S, a: &[T], b: Option<&[T]>, factor: T) -> T {
    let (lanes, zero) = (Vector::<T, S>::LEN, T::of(0.0));
    let (whole, mut total) = (a.len() - a.len() % lanes, zero);
    for start in (0..whole).step_by(RUN * lanes) {
        let mut sums = Vector::<T, S>::splat(simd, zero);
        for at in (start..whole.min(start + RUN * lanes)).step_by(lanes) {
            let mut x = Vector::<T, S>::from_slice(simd, &a[at..at + lanes]);
            if let Some(b) = b {
                x -= Vector::<T, S>::from_slice(simd, &b[at..at + lanes]);
            }
            sums = (x * factor).mul_add(x * factor, sums);
        }
        total += sums.reduce_sum();
    }
    for at in whole..a.len() {
        let x = (a[at] - b.map_or(zero, |b| b[at])) * factor;
        total += x * x;
    }
    total
}

/// Whether any of `values` passes `test`, without stopping early, so that it vectorises.
#[inline(always)]
pub fn any<T: Real<Mask = bool>>(values: &[T], test: impl Fn(T) -> bool) -> bool {
    let mut found = 0;
    for &value in values {
        found |= u32::from(test(value));
    }
    found != 0
}
