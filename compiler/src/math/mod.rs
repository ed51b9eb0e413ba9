//! Elementary functions that give the same bits on every device.
//!
//! `docs/maths.md` gives their methods and measured errors.

#[rustfmt::skip]
mod coefficients;
mod erf;
mod exp;
mod fmod;
mod hyperbolic;
mod inverse_trig;
mod log;
mod parts;
mod pow;
mod roots;
mod trig;
mod turns;

pub(crate) use log::{Log, Natural};
pub(crate) use trig::{Cos, Sin};

use crate::number::{Mask, Real};
use crate::simd::Level;

/// One function, split so that its common path vectorises. Functions of one argument ignore `y`.
pub trait Elementary: 'static {
    /// Whether [`rare`](Self::rare) too is branch-free and safe to run anywhere, and ordinary formulas
    /// meet it so often that it should be vectorised.
    const RARE_VECTORISES: bool = false;

    /// The value wherever [`is_rare`](Self::is_rare) is false. Branch-free, and safe to run anywhere.
    fn common<R: Real>(x: R, y: R) -> R;

    /// Where the common path is not accurate.
    #[inline(always)]
    fn is_rare<R: Real>(_x: R, _y: R) -> R::Mask {
        R::Mask::of(false)
    }

    /// The value wherever [`is_rare`](Self::is_rare) is true.
    #[inline(always)]
    fn rare<R: Real>(x: R, y: R) -> R {
        Self::common(x, y)
    }

    /// The value anywhere.
    #[inline(always)]
    fn apply<R: Real>(x: R, y: R) -> R {
        Self::common(x, y).unless(Self::is_rare(x, y), || Self::rare(x, y))
    }
}

/// Code that is generic over which function it computes.
pub trait FunctionVisitor {
    /// What the visit gives.
    type Output;
    /// Called with the function's implementation.
    fn visit<E: Elementary>(self) -> Self::Output;
}

/// [`Function::Log`] by itself, for loops that must inline it and for generic code.
pub type NaturalLog = log::Log<log::Natural>;
/// The same for [`Function::Exp`].
pub type Exponential = exp::Exp;
/// The same for [`Function::Asin`].
pub type Arcsine = inverse_trig::Asin;

macro_rules! functions {
    ($($name:ident: $implementation:ty, cost $cost:literal, ulps $ulps:literal;)*) => {
        /// The elementary functions. Each has the meaning and special values of its C namesake.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function {
            $($name,)*
        }

        impl Function {
            /// Every function.
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            /// How many operations its common path and the test for its rare one take in
            /// binary32, for scheduling. Bit casts and negations are free.
            pub fn cost(self) -> u32 {
                match self {
                    $(Self::$name => $cost,)*
                }
            }

            /// Its greatest error in either precision, in units in the last place of the true value.
            pub fn ulp_bound(self) -> u32 {
                match self {
                    $(Self::$name => $ulps,)*
                }
            }

            /// Calls `visitor` with this function's implementation.
            pub fn visit<V: FunctionVisitor>(self, visitor: V) -> V::Output {
                match self {
                    $(Self::$name => visitor.visit::<$implementation>(),)*
                }
            }
        }
    };
}

functions! {
    Exp: exp::Exp, cost 13, ulps 3;
    Exp2: exp::Exp2, cost 12, ulps 3;
    Expm1: exp::Expm1, cost 17, ulps 3;
    Log: log::Log<log::Natural>, cost 20, ulps 2;
    Log1p: log::Log1p, cost 24, ulps 2;
    Log2: log::Log<log::Binary>, cost 20, ulps 3;
    Log10: log::Log<log::Decimal>, cost 22, ulps 3;
    Pow: pow::Pow, cost 79, ulps 1;
    Cbrt: roots::Cbrt, cost 34, ulps 1;
    Hypot: roots::Hypot, cost 10, ulps 2;
    Sin: trig::Sin, cost 17, ulps 3;
    Cos: trig::Cos, cost 18, ulps 3;
    Tan: trig::Tan, cost 19, ulps 4;
    Asin: inverse_trig::Asin, cost 17, ulps 3;
    Acos: inverse_trig::Acos, cost 20, ulps 2;
    Atan: inverse_trig::Atan, cost 18, ulps 3;
    Atan2: inverse_trig::Atan2, cost 26, ulps 3;
    Sinh: hyperbolic::Sinh, cost 22, ulps 3;
    Cosh: hyperbolic::Cosh, cost 20, ulps 3;
    Tanh: hyperbolic::Tanh, cost 20, ulps 3;
    Asinh: hyperbolic::Asinh, cost 28, ulps 3;
    Acosh: hyperbolic::Acosh, cost 26, ulps 3;
    Atanh: hyperbolic::Atanh, cost 28, ulps 3;
    Erf: erf::Erf, cost 32, ulps 2;
    Fmod: fmod::Fmod, cost 13, ulps 0;
}

impl Function {
    /// How many arguments it takes: one or two.
    pub fn arity(self) -> usize {
        1 + usize::from(matches!(self, Self::Pow | Self::Hypot | Self::Atan2 | Self::Fmod))
    }

    /// The value at `x`, or at `(x, y)`. Each crate that calls this compiles every function for `R`.
    pub fn apply<R: Real>(self, x: R, y: R) -> R {
        struct Apply<R>(R, R);
        impl<R: Real> FunctionVisitor for Apply<R> {
            type Output = R;
            fn visit<E: Elementary>(self) -> R {
                E::apply(self.0, self.1)
            }
        }
        self.visit(Apply(x, y))
    }

    /// The same in binary64, and several times faster where `level` has an instruction for `fma`.
    pub fn apply_at(self, level: Level, x: f64, y: f64) -> f64 {
        struct Apply(Level, f64, f64);
        impl FunctionVisitor for Apply {
            type Output = f64;
            fn visit<E: Elementary>(self) -> f64 {
                self.0.run(
                    #[inline(always)]
                    || E::apply(self.1, self.2),
                )
            }
        }
        self.visit(Apply(level, x, y))
    }
}
