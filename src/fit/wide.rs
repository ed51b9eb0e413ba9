//! Numbers of twice f64's precision.
//!
//! The normal equations square a problem's condition number. Formed from a QR factor and solved in
//! these, they lose no more than QR itself would.

use std::ops::{Add, Div, Mul, Neg, Sub};

use zekit_compiler::number::Number;
use zekit_kernels::fit::Scalar;

/// A sum of two numbers, the second of which is at most half an ulp of the first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Wide(pub f64, f64);

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Wide {
    /// `large + small`. Beside an infinity, `small` is NaN and means nothing.
    fn joined(large: f64, small: f64) -> Self {
        let sum = large + small;
        if sum.is_finite() { Self(sum, small - (sum - large)) } else { large.into() }
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        let part = sum - self.0;
        Self::joined(sum, (self.0 - (sum - part)) + (other.0 - part) + self.1 + other.1)
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Sub for Wide {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.0 * other.0;
        let rest = self.0.mul_add(other.0, -product) + (self.0 * other.1 + self.1 * other.0);
        Self::joined(product, rest)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.0 / other.0;
        Self::joined(quotient, (self - other * quotient.into()).0 / other.0)
    }
}

impl Number for Wide {
    type Mask = bool;

    fn is_below(self, other: Self) -> bool {
        self < other
    }

    fn is_at_most(self, other: Self) -> bool {
        self <= other
    }

    fn equals(self, other: Self) -> bool {
        self == other
    }

    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl Scalar for Wide {
    const EPSILON: f64 = f64::EPSILON;
    /// The slopes themselves are only f64: this is the square of some thousands of their ulps.
    const PIVOT: f64 = 1e-24;
    const TINY: f64 = 1e-280;
    const TRUSTED: f64 = f64::INFINITY;

    fn constant(value: f64) -> Self {
        value.into()
    }

    fn root(self) -> Self {
        self.0.sqrt().into()
    }

    fn rounded(self) -> Self {
        self.0.into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn whole(wide: Wide) -> i128 {
        wide.0 as i128 + wide.1 as i128
    }

    proptest! {
        #[test]
        fn whole_numbers_of_a_hundred_bits_are_exact(
            a in -1_i64 << 50..1 << 50, b in 1_i64..1 << 50, c in -1_i64 << 50..1 << 50,
        ) {
            let [x, y, z] = [a, b, c].map(|it| Wide::from(it as f64));
            prop_assert_eq!(whole(x * y + z), i128::from(a) * i128::from(b) + i128::from(c));
            prop_assert_eq!(x * y + z - x * y, z);
            prop_assert_eq!((x * y / y).0, x.0);
        }
    }

    #[test]
    fn infinities_stay_what_they_are() {
        let [two, infinity] = [2.0, f64::INFINITY].map(Wide::from);
        assert_eq!([infinity + two, two * infinity, two - -infinity], [infinity; 3]);
        assert_eq!((two / infinity, two / 0.0.into()), (0.0.into(), infinity));
    }
}
