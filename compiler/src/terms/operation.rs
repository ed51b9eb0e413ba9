//! What each term computes, stated once for constants, kernels and the CPU.

use super::poisson::{self, Looping};
use crate::formula::{Comparison, RealOp};
use crate::math::Function;
use crate::number::Mask;
use crate::trace::{Float, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Real(RealOp),
    Fma,
    /// Compares the first two operands, and gives the third if that holds, or else the fourth.
    Choose(Comparison),
    /// A [count](poisson::draw), from `[a uniform number, the mean, the chance of 0]`.
    Poisson,
}

impl Operation {
    pub fn arity(self) -> usize {
        match self {
            Self::Real(op) => op.arity(),
            Self::Fma | Self::Poisson => 3,
            Self::Choose(_) => 4,
        }
    }

    pub fn cost(self) -> u32 {
        match self {
            Self::Real(op) => op.cost(),
            Self::Fma => 1,
            Self::Choose(_) => 2,
            Self::Poisson => 60,
        }
    }

    #[inline(always)]
    fn compute<R: Looping>(self, [a, b, c, d]: [R; 4], math: fn(Function, R, R) -> R) -> R {
        match self {
            Self::Real(op) => op.apply(a, b, math),
            Self::Fma => a.fma(b, c),
            Self::Choose(comparison) => comparison.apply(a, b).select(c, d),
            Self::Poisson => poisson::draw(a, b, c),
        }
    }

    #[inline(always)]
    pub fn plain<T: Float>(self, operands: [T; 4]) -> T {
        self.compute(operands, Function::apply)
    }

    pub fn traced<T: Float>(self, operands: [Val<T>; 4]) -> Val<T> {
        self.compute(operands, Val::math)
    }
}
