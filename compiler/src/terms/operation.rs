//! What each term computes, stated once for constants, kernels and the CPU.

use crate::formula::{Comparison, RealOp};
use crate::math::Function;
use crate::number::{Mask, Real};
use crate::trace::{self, Float, Val, Var};

/// The largest mean of `poisson`. Above it, the chance of 0 is too small for binary32.
pub const MAX_POISSON_MEAN: f64 = 80.0;
/// No count is drawn that is in the upper tail and less likely than this.
const NEGLIGIBLE: f64 = 1.0 / (1_u64 << 32) as f64;
/// More than any count that can be drawn.
pub(super) const MAX_POISSON_COUNT: f64 = 160.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Real(RealOp),
    Fma,
    /// Compares the first two operands, and gives the third if that holds, or else the fourth.
    Choose(Comparison),
    /// The count at which a Poisson distribution passes a uniform number: `[that, mean, chance of 0]`.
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
    fn compute<R: Real>(
        self,
        [a, b, c, d]: [R; 4],
        math: fn(Function, R, R) -> R,
        finish: impl FnOnce(Search<R>) -> R,
    ) -> R {
        match self {
            Self::Real(op) => op.apply(a, b, math),
            Self::Fma => a.fma(b, c),
            Self::Choose(comparison) => comparison.apply(a, b).select(c, d),
            Self::Poisson => finish(Search::new(a, b, c)),
        }
    }

    #[inline(always)]
    pub fn plain<T: Float>(self, operands: [T; 4]) -> T {
        self.compute(operands, Function::apply, |mut search| {
            while search.goes_on() {
                search = search.next(T::of(1.0) / (search.count + T::of(1.0)));
            }
            search.count
        })
    }

    pub fn traced<T: Float>(self, operands: [Val<T>; 4]) -> Val<T> {
        self.compute(operands, Val::math, |first| {
            let state = [first.rest, first.chance, first.count].map(Var::new);
            let now = || {
                let [rest, chance, count] = state.map(Var::get);
                Search { rest, chance, count, mean: first.mean }
            };
            let advance = || {
                let (one, search) = (Val::from(T::of(1.0)), now());
                let Search { rest, chance, count, .. } = search.next(one / (search.count + one));
                state.iter().zip([rest, chance, count]).for_each(|(own, value)| own.set(value));
            };
            trace::while_loop(|| now().goes_on(), advance);
            now().count
        })
    }
}

/// Inverts Poisson's distribution by taking each count's chance away from a uniform number.
#[derive(Clone, Copy)]
pub(super) struct Search<R> {
    pub rest: R,
    pub chance: R,
    pub count: R,
    pub mean: R,
}

impl<R: Real> Search<R> {
    /// The count starts as NaN, and stays so, if the chance is.
    #[inline(always)]
    pub fn new(uniform: R, mean: R, chance: R) -> Self {
        Self { rest: uniform, chance, count: chance * R::of(0.0), mean }
    }

    #[inline(always)]
    pub fn goes_on(self) -> R::Mask {
        let is_likely = self.chance.is_above(R::of(NEGLIGIBLE)) | self.count.is_below(self.mean);
        self.rest.is_at_least(self.chance)
            & is_likely
            & self.count.is_below(R::of(MAX_POISSON_COUNT))
    }

    /// `inverse` is that of the next count.
    #[inline(always)]
    pub fn next(self, inverse: R) -> Self {
        let (rest, chance) = (self.rest - self.chance, self.chance * (self.mean * inverse));
        Self { rest, chance, count: self.count + R::of(1.0), mean: self.mean }
    }
}
