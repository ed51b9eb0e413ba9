//! Arithmetic on reals, written once for folding constants and for tracing.

use crate::math::Function;
use crate::number::{Mask, Real};

/// Each has the meaning of its NumPy namesake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RealOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Minimum,
    Maximum,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Trunc,
    Sign,
    Math(Function),
}

impl RealOp {
    pub fn arity(self) -> usize {
        use RealOp::*;
        match self {
            Add | Subtract | Multiply | Divide | FloorDivide | Modulo | Minimum | Maximum => 2,
            Negate | Abs | Sqrt | Floor | Ceil | Round | Trunc | Sign => 1,
            Math(function) => function.arity(),
        }
    }

    /// Roughly how many operations it takes.
    pub fn cost(self) -> u32 {
        match self {
            Self::Math(function) => function.cost(),
            Self::FloorDivide | Self::Modulo => Function::Fmod.cost() + 10,
            Self::Divide | Self::Sqrt | Self::Trunc | Self::Sign => 4,
            Self::Minimum | Self::Maximum => 3,
            _ => 1,
        }
    }

    /// The value at `a`, or at `(a, b)`. `math` computes the elementary functions.
    pub fn apply<R: Real>(self, a: R, b: R, math: fn(Function, R, R) -> R) -> R {
        let (zero, one) = (R::of(0.0), R::of(1.0));
        // C's remainder has the sign of the dividend, and Python's that of the divisor.
        let remainder = || {
            let rest = math(Function::Fmod, a, b);
            (
                rest,
                (rest.is_below(zero) & b.is_above(zero)) | (rest.is_above(zero) & b.is_below(zero)),
            )
        };
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => {
                let (rest, has_wrong_sign) = remainder();
                let whole = ((a - rest) / b).round_even() - has_wrong_sign.select(one, zero);
                let whole = whole.equals(zero).select(zero * (a / b), whole);
                b.equals(zero).select(a / b, whole)
            }
            Self::Modulo => {
                let (rest, has_wrong_sign) = remainder();
                let rest = rest.equals(zero).select(b.is_below(zero).select(-zero, zero), rest);
                has_wrong_sign.select(rest + b, rest)
            }
            Self::Minimum => a.minimum(b),
            Self::Maximum => a.maximum(b),
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::Ceil => -(-a).floor(),
            Self::Round => a.round_even(),
            Self::Trunc => a.is_below(zero).select(-(-a).floor(), a.floor()),
            Self::Sign => a.is_above(zero).select(one, a.is_below(zero).select(-one, a.abs())),
            Self::Math(function) => math(function, a, b),
        }
    }
}
