//! Draws from Poisson's distribution, by taking each count's chance away from one uniform number.

use std::f64::consts::TAU;

use crate::number::{Mask, Real};
use crate::trace::{self, Float, Val, Var};

/// The largest mean whose search starts at 0. Above it, the chance of 0 is too small for binary32.
pub const MAX_SMALL_MEAN: f64 = 80.0;
/// More than any count that such a mean gives.
const MAX_SMALL_COUNT: f64 = 160.0;
/// A search takes turns in proportion to the root of the mean, so there is a largest of all.
const MAX_MEAN: f64 = 1e6;
/// No count is drawn that is in a tail and less likely than this.
const NEGLIGIBLE: f64 = 1.0 / (1_u64 << 32) as f64;

/// A plain or traced number, with a loop that ends by itself.
pub trait Looping: Real {
    /// Applies `next` to `state` for as long as it `goes_on`.
    fn iterate<const N: usize>(
        state: [Self; N],
        goes_on: impl Fn([Self; N]) -> Self::Mask,
        next: impl Fn([Self; N]) -> [Self; N],
    ) -> [Self; N];
}

impl<T: Float> Looping for T {
    #[inline(always)]
    fn iterate<const N: usize>(
        mut state: [T; N],
        goes_on: impl Fn([T; N]) -> bool,
        next: impl Fn([T; N]) -> [T; N],
    ) -> [T; N] {
        while goes_on(state) {
            state = next(state);
        }
        state
    }
}

impl<T: Float> Looping for Val<T> {
    fn iterate<const N: usize>(
        state: [Self; N],
        goes_on: impl Fn([Self; N]) -> Val<bool>,
        next: impl Fn([Self; N]) -> [Self; N],
    ) -> [Self; N] {
        let state = state.map(Var::new);
        let now = || state.map(Var::get);
        let advance = || state.iter().zip(next(now())).for_each(|(own, value)| own.set(value));
        trace::while_loop(|| goes_on(now()), advance);
        now()
    }
}

/// A count. The `chance` of 0 must be NaN unless the mean is from 0 to [`MAX_SMALL_MEAN`].
#[inline(always)]
pub fn draw<R: Looping>(uniform: R, mean: R, chance: R) -> R {
    let state = |Search { rest, chance, count, .. }| [rest, chance, count];
    let search = |[rest, chance, count]: [R; 3]| Search { rest, chance, count, mean };
    let [.., count] = R::iterate(
        state(Search::new(uniform, mean, chance)),
        |now| search(now).goes_on(),
        |now| state(search(now).next(R::of(1.0) / (search(now).count + R::of(1.0)))),
    );
    complete(count, uniform, mean)
}

/// The `count` that a [`Search`] gave, unless the mean was too large for one.
#[inline(always)]
pub fn complete<R: Looping>(count: R, uniform: R, mean: R) -> R {
    let is_large = mean.is_at_least(R::of(MAX_SMALL_MEAN)) & mean.is_at_most(R::of(MAX_MEAN));
    count.unless(count.is_nan() & is_large, || around_the_mode(uniform, mean))
}

/// More than any count that means up to `mean` give. Where nothing bounds them, they are taken to be
/// small, so that sums of counts keep their precision.
pub fn most(mean: f64) -> f64 {
    let is_large = mean > MAX_SMALL_MEAN && mean <= MAX_MEAN;
    if is_large { mean + 9.0 * mean.sqrt() } else { MAX_SMALL_COUNT }
}

/// Takes the counts by their distance from the likeliest: 0, 1, -1, 2, -2 and so on.
fn around_the_mode<R: Looping>(uniform: R, mean: R) -> R {
    let (zero, one, mode) = (R::of(0.0), R::of(1.0), mean.floor());
    let first = chance_of_mode(mode, mean - mode);
    // `other` is the chance of the count before, which is on the other side.
    let goes_on = |[rest, chance, other, _]: [R; 4]| {
        rest.is_at_least(chance) & (chance + other).is_above(R::of(NEGLIGIBLE))
    };
    let next = |[rest, chance, other, offset]: [R; 4]| {
        let goes_down = offset.is_above(zero);
        let offset = goes_down.select(zero - offset, one - offset);
        let ratio =
            goes_down.select(mode + offset + one, mean) / goes_down.select(mean, mode + offset);
        [rest - chance, other * ratio, chance, offset]
    };
    let [rest, chance, _, offset] = R::iterate([uniform, first, first, zero], goes_on, next);
    // What rounding leaves over goes where it weighs least.
    mode + rest.is_below(chance).select(offset, zero)
}

/// By Stirling's series, for a mean of `mode + excess`. From a mode of 80, it is within 1e-8.
fn chance_of_mode<R: Real>(mode: R, excess: R) -> R {
    let (one, inverse, square) = (R::of(1.0), R::of(1.0) / mode, excess * excess);
    // The logarithm of (1 + excess/mode)^mode / e^excess, less Stirling's correction.
    let third = R::of(1.0 / 360.0) - square * square * R::of(0.25);
    let second = square * excess * R::of(1.0 / 3.0) + inverse * third;
    let x = inverse * (inverse * second - square * R::of(0.5) - R::of(1.0 / 12.0));
    (one + x * (one + x * (R::of(0.5) + x * R::of(1.0 / 6.0)))) / (mode * R::of(TAU)).sqrt()
}

/// Takes the counts from 0 upwards.
#[derive(Clone, Copy)]
pub struct Search<R> {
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
        self.rest.is_at_least(self.chance) & is_likely & self.count.is_below(R::of(MAX_SMALL_COUNT))
    }

    /// `inverse` is that of the next count.
    #[inline(always)]
    pub fn next(self, inverse: R) -> Self {
        let (rest, chance) = (self.rest - self.chance, self.chance * (self.mean * inverse));
        Self { rest, chance, count: self.count + R::of(1.0), mean: self.mean }
    }
}
