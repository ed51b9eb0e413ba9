//! The two precisions, and how a problem's numbers are narrowed.

use std::str::FromStr;

use zekit_compiler::trace::Float;

use crate::{Error, Result};

/// The floating-point type that a run computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
}

impl Precision {
    pub(crate) const ALL: [Self; 2] = [Self::F32, Self::F64];

    #[inline(always)]
    pub(crate) fn of<T: Float>() -> Self {
        if T::IS_DOUBLE { Self::F64 } else { Self::F32 }
    }

    /// `f32` or `f64`.
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    pub(crate) fn bytes(self) -> u32 {
        match self {
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The distance from 1 to the next number.
    pub(crate) fn epsilon(self) -> f64 {
        match self {
            Self::F32 => f32::EPSILON.into(),
            Self::F64 => f64::EPSILON,
        }
    }

    /// It has every whole number up to this.
    pub(crate) fn max_whole(self) -> f64 {
        2.0 / self.epsilon()
    }

    /// The greatest number of this precision that is not above `value`.
    pub(crate) fn round_down(self, value: f64) -> f64 {
        match self.round(value) {
            rounded if rounded > value => (rounded as f32).next_down().into(),
            rounded => rounded,
        }
    }

    /// The nearest number of this precision.
    pub(crate) fn round(self, value: f64) -> f64 {
        match self {
            Self::F32 => f64::from(value as f32),
            Self::F64 => value,
        }
    }

    /// The widest interval of this precision inside `[lower, upper]`, or what is wrong with it. A
    /// single number becomes the nearest.
    pub(crate) fn narrow(self, lower: f64, upper: f64) -> Result<[f64; 2], &'static str> {
        if !self.round(self.round(upper) - self.round(lower)).is_finite() {
            return Err("are too large");
        }
        match [-self.round_down(-lower), self.round_down(upper)] {
            _ if lower == upper => Ok([self.round(lower); 2]),
            [low, high] if low < high => Ok([low, high]),
            _ => Err("are too close together"),
        }
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|precision| precision.name() == name);
        found
            .ok_or_else(|| Error::InvalidArgument(format!("precision is f32 or f64, not `{name}`")))
    }
}

/// Evaluates `$body` with `$T` as the Rust type of a precision.
macro_rules! with_float {
    ($precision:expr, $T:ident => $body:expr) => {
        match $precision {
            $crate::Precision::F32 => {
                type $T = f32;
                $body
            }
            $crate::Precision::F64 => {
                type $T = f64;
                $body
            }
        }
    };
}
pub(crate) use with_float;

/// The greatest power of two that is not above `number`, within 10^±300. Scaling by it is exact.
pub(crate) fn power_below(number: f64) -> f64 {
    f64::from_bits(number.clamp(1e-300, 1e300).to_bits() & f64::INFINITY.to_bits())
}
