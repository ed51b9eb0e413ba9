//! From the coordinates that an algorithm moves to the values that an objective sees.

use zekit_compiler::math::{Elementary, Exponential};
use zekit_compiler::number::{Mask, Real};
use zekit_compiler::trace::{Float, Memory, Val};

use super::Shape;

/// How a variable is searched. By default, as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale {
    /// Whether the coordinate is the value's logarithm.
    pub is_logarithmic: bool,
    /// Whether the value is rounded to a whole number.
    pub is_whole: bool,
}

impl Scale {
    /// What stands for it in the kernels' `constants`.
    pub fn number(self) -> u8 {
        2 * u8::from(self.is_logarithmic) + u8::from(self.is_whole)
    }
}

/// The value of a coordinate, given its least and greatest value and its scale's number.
#[inline(always)]
pub fn decode<R: Real>(coordinate: R, [least, most, scale]: [R; 3]) -> R {
    let is_whole = scale.equals(R::of(1.0)) | scale.equals(R::of(3.0));
    let exponential = || Exponential::apply(coordinate, coordinate);
    let value = coordinate.unless(scale.is_at_least(R::of(2.0)), exponential);
    let whole = value.round_even();
    // Rounding gives -0 too, which would be a second whole number to `1/k` and in print.
    let whole = whole.equals(R::of(0.0)).select(R::of(0.0), whole);
    is_whole.select(whole, value).at_least(least).at_most(most)
}

/// [`decode`] in a kernel, which is cheaper if the scale is known.
pub(super) fn decode_at<T: Float>(
    shape: Shape,
    constants: Memory<T>,
    at: Val<u32>,
    scale: Option<Scale>,
    coordinate: Val<T>,
) -> Val<T> {
    if !shape.is_coded || scale == Some(Scale::default()) {
        return coordinate;
    }
    let row = |row: u32| constants.load(at + row * shape.stride);
    let scale = scale.map_or_else(|| row(4), |scale| Real::of(scale.number().into()));
    decode(coordinate, [row(2), row(3), scale])
}
