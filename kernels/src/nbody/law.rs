//! What bodies do to each other, and how they move.

use std::f64::consts::LN_2;
use std::ops::Range;

use zekit_compiler::math::{Elementary, NaturalLog};
use zekit_compiler::number::Real;

use super::scale::{exponent_field, normalized};

/// A force between every two bodies. With `d` from a body to another of mass `m`, and
/// `s^2 = |d|^2 + softening^2`:
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Law {
    /// In three dimensions, an acceleration of `constant * m * d / s^3`.
    Gravity,
    /// In two dimensions, an acceleration of `-constant * m * d / s^2`.
    Repulsion,
}

impl Law {
    /// Every law.
    pub const ALL: [Self; 2] = [Self::Gravity, Self::Repulsion];

    /// `gravity` or `repulsion`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gravity => "gravity",
            Self::Repulsion => "repulsion",
        }
    }

    /// Coordinates in a position. It is also the power of `s` by which `d` is divided.
    pub const fn dimensions(self) -> u32 {
        match self {
            Self::Gravity => 3,
            Self::Repulsion => 2,
        }
    }

    #[inline(always)]
    pub(super) fn axes(self) -> Range<usize> {
        0..self.dimensions() as usize
    }
}

/// One body as another sees it, in working units.
#[derive(Clone, Copy)]
pub(super) struct Pair<R> {
    /// From the one that is pulled. Only the law's dimensions count.
    pub offset: [R; 3],
    /// `s^2`.
    pub square: R,
    law: Law,
}

impl<R: Real> Pair<R> {
    /// `softening` is a square.
    #[inline(always)]
    pub fn new(law: Law, softening: R, mut offset_along: impl FnMut(usize) -> R) -> Self {
        let (mut offset, mut square) = ([R::of(0.0); 3], softening);
        for axis in law.axes() {
            offset[axis] = offset_along(axis);
            square = offset[axis].fma(offset[axis], square);
        }
        Self { offset, square, law }
    }

    /// About `1 / s^dimensions`.
    #[inline(always)]
    pub fn falloff(self) -> R {
        match self.law {
            Law::Gravity => {
                let inverse = self.square.approx_rsqrt();
                inverse * inverse * inverse
            }
            Law::Repulsion => self.square.approx_recip(),
        }
    }

    /// `1 / s^dimensions`, with the same bits on every device.
    #[inline(always)]
    pub fn exact_falloff(self) -> R {
        match self.law {
            Law::Gravity => R::of(1.0) / (self.square * self.square.sqrt()),
            Law::Repulsion => R::of(1.0) / self.square,
        }
    }

    /// `sum + strength * offset`.
    #[inline(always)]
    pub fn added(self, strength: R, mut sum: [R; 3]) -> [R; 3] {
        for axis in self.law.axes() {
            sum[axis] = self.offset[axis].fma(strength, sum[axis]);
        }
        sum
    }
}

/// The natural logarithm of `square / 2^shift`, for a positive normal `square`. The quotient need
/// not be a number that `R` can hold.
#[inline(always)]
pub(super) fn shifted_log<R: Real>(square: R, shift: R::Word) -> R {
    let (mantissa, exponent) = normalized(square, exponent_field(square));
    R::from_signed(exponent - shift).fma(R::of(LN_2), NaturalLog::common(mantissa, mantissa))
}

/// What follows an evaluation of the forces in a leapfrog run.
#[derive(Clone, Copy, Debug)]
pub struct Stride<R: Real> {
    /// The time that a step covers.
    pub step: R,
    /// Whether a step ends here, with half a kick.
    pub closes: R::Mask,
    /// Whether one begins here, with half a kick and a drift.
    pub opens: R::Mask,
}

impl<R: Real> Stride<R> {
    /// One coordinate's next position and velocity. The half kicks are never merged, so a run
    /// that stops here and starts again rounds as one that does not.
    #[inline(always)]
    pub fn advance(self, position: R, velocity: R, acceleration: R) -> [R; 2] {
        let half = self.step * R::of(0.5);
        let velocity = R::select(self.closes, acceleration.fma(half, velocity), velocity);
        let velocity = R::select(self.opens, acceleration.fma(half, velocity), velocity);
        [R::select(self.opens, velocity.fma(self.step, position), position), velocity]
    }
}

/// A sum that keeps what rounding loses, by Knuth's two-sum.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total<R> {
    pub(super) rounded: R,
    pub(super) lost: R,
}

impl<R: Real> Total<R> {
    /// The sum with one more term.
    #[inline(always)]
    pub fn plus(self, term: R) -> Self {
        let rounded = self.rounded + term;
        let kept = rounded - self.rounded;
        Self { rounded, lost: self.lost + ((self.rounded - (rounded - kept)) + (term - kept)) }
    }

    /// The sum.
    #[inline(always)]
    pub fn value(self) -> R {
        self.rounded + self.lost
    }
}
