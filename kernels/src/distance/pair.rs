//! What is computed for one pair of points, on any device.
//!
//! Coordinates are subtracted before they are squared. Expanding the square into dot products
//! would save an operation, and lose every digit for points that are close together.

use std::ops::{Add, Sub};

use zekit_compiler::number::{Mask, Real};

/// Terms are added in order within runs of this many dimensions, and then the runs' sums are.
pub const RUN: usize = 128;
/// The most coordinates in a point, for which the limits below leave room.
pub const MAX_DIMENSIONS: usize = 1 << 20;

/// How far apart two points are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// `sqrt(sum((a - b)^2))`
    Euclidean,
    /// `sum((a - b)^2)`
    SquaredEuclidean,
    /// `sum(abs(a - b))`
    Manhattan,
    /// `1 - dot(a, b)/(norm(a)*norm(b))`, as half the squared distance between the directions.
    Cosine,
    /// `sum(a*b)`. The nearest point has the largest.
    Dot,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 5] =
        [Self::Euclidean, Self::SquaredEuclidean, Self::Manhattan, Self::Cosine, Self::Dot];

    /// What the C API calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Euclidean => "euclidean",
            Self::SquaredEuclidean => "sqeuclidean",
            Self::Manhattan => "manhattan",
            Self::Cosine => "cosine",
            Self::Dot => "dot",
        }
    }

    /// `total` with the term of one more dimension. Swapping the points changes no bit.
    #[inline(always)]
    pub fn step<N: Copy + Add<Output = N> + Sub<Output = N>>(
        self,
        total: N,
        [a, b]: [N; 2],
        multiply_add: impl FnOnce(N, N, N) -> N,
        abs: impl FnOnce(N) -> N,
    ) -> N {
        match self {
            Self::Manhattan => total + abs(a - b),
            Self::Dot => multiply_add(a, b, total),
            _ => multiply_add(a - b, a - b, total),
        }
    }

    /// Whether the nearest point has the greatest value.
    #[inline(always)]
    pub fn prefers_greater(self) -> bool {
        self == Self::Dot
    }

    /// A value as a number that is least for the nearest point. It is its own inverse.
    #[inline(always)]
    pub fn remoteness<R: Real>(self, value: R) -> R {
        if self.prefers_greater() { R::of(0.0) - value } else { value }
    }
}

#[inline(always)]
fn power_of_two<R: Real>(single: i32, double: i32) -> R {
    let exponent = if R::IS_DOUBLE { double } else { single };
    R::of(f64::from_bits(((1023 + exponent) as u64) << 52))
}

/// Whether a difference with this coordinate might overflow or underflow when it is squared and
/// summed. Between points without one, the only [doubtful](is_doubtful) distance is a true zero.
#[inline(always)]
pub fn is_extreme<R: Real>(coordinate: R) -> R::Mask {
    let size = coordinate.abs();
    let is_tiny = size.is_below(power_of_two(-27, -438)) & size.is_above(R::of(0.0));
    is_tiny | size.is_above(power_of_two(52, 495))
}

/// Whether the squares that gave this length may have overflowed or underflowed.
#[inline(always)]
pub fn is_doubtful<R: Real>(length: R) -> R::Mask {
    length.is_below(power_of_two(-50, -490)) | length.equals(R::of(f64::INFINITY))
}

/// The power of two that brings the components of a [doubtful](is_doubtful) length into range.
#[inline(always)]
pub fn rescaling<R: Real>(length: R) -> R {
    length.is_below(R::of(1.0)).select(power_of_two(90, 600), power_of_two(-90, -600))
}

/// A [doubtful](is_doubtful) length put right. `squares` sums the squares of its components, each
/// multiplied by a factor first.
#[inline(always)]
pub fn rescued<R: Real>(length: R, squares: impl FnOnce(R) -> R) -> R {
    let factor = rescaling(length);
    squares(factor).sqrt() / factor
}

/// Two factors that, applied in turn, give a vector a length of 1. Their product may not be
/// representable. `sum` is that of its squares, and `squares` is as for [`rescued`].
#[inline(always)]
pub fn normalizers<R: Real>(sum: R, squares: impl FnOnce(R) -> R) -> [R; 2] {
    let (one, length) = (R::of(1.0), sum.sqrt());
    let factor = is_doubtful(length).select(rescaling(length), one);
    [factor, one / length.unless(is_doubtful(length), || squares(factor).sqrt())]
}
