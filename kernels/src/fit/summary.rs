//! What a fit says of its parameters.

use std::ops::Range;

use zekit_compiler::number::Mask;

use super::algebra::{Factor, Scalar, dot, pair, pairs};
use super::{Descent, Rules};

/// Sums over the rows at the end of a fit: of the squared residuals, of 1 for each row that has any
/// weight, and of the loss's squared slope, its weight and its curvature.
pub const TOTALS: usize = 5;

/// An error this many times a parameter, and this large, says only that the model has gone flat.
const FLAT: f64 = 1e8;
/// Sums of squares up to this, and down to its reciprocal, have products and quotients in f64.
const REACH: f64 = 1e140;

/// Why the host should look at a set again. A record holds the sum of those that apply.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    /// The data hardly tell some parameters apart. That may take wider numbers, or be a saddle.
    Minimum = 1,
    /// Squares may have overflowed or underflowed.
    Range = 2,
}

/// How the fit of one data set ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// At a minimum, where every free parameter has a standard error.
    Converged,
    /// At a minimum, where some parameter is undetermined or on a bound.
    Flagged,
    /// Still descending when the iterations ran out.
    Unfinished,
    /// The model was not finite in every row at any point that was tried.
    Failed,
}

/// What a fit says of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// It has a standard error.
    Determined,
    /// The data cannot determine it.
    Undetermined,
    /// It is on its lower bound.
    AtLower,
    /// It is on its upper bound.
    AtUpper,
    /// Its bounds are equal.
    Fixed,
}

impl Outcome {
    /// Each, at its number.
    pub const ALL: [Self; 4] = [Self::Converged, Self::Flagged, Self::Unfinished, Self::Failed];

    /// For people.
    pub fn name(self) -> &'static str {
        ["converged", "flagged", "unfinished", "failed"][self as usize]
    }
}

impl Flag {
    /// Each, at its number.
    pub const ALL: [Self; 5] =
        [Self::Determined, Self::Undetermined, Self::AtLower, Self::AtUpper, Self::Fixed];

    /// For people.
    pub fn name(self) -> &'static str {
        ["determined", "undetermined", "at lower bound", "at upper bound", "fixed"][self as usize]
    }
}

/// Where the results of one set lie among its numbers, given how many parameters are free.
#[derive(Clone, Copy, Debug)]
pub struct Record(pub usize);

#[allow(missing_docs)]
impl Record {
    pub fn point(self) -> Range<usize> {
        0..self.0
    }

    pub fn rss(self) -> usize {
        self.0
    }

    pub fn outcome(self) -> usize {
        self.0 + 1
    }

    pub fn evaluations(self) -> usize {
        self.0 + 2
    }

    /// See [`Doubt`].
    pub fn doubt(self) -> usize {
        self.0 + 3
    }

    pub fn has_doubt(self, record: &[f64], doubt: Doubt) -> bool {
        record[self.doubt()] as u8 & doubt as u8 != 0
    }

    pub fn has_failed(self, record: &[f64]) -> bool {
        record[self.outcome()] as u8 == Outcome::Failed as u8
    }

    pub fn flags(self) -> Range<usize> {
        self.0 + 4..2 * self.0 + 4
    }

    /// By [`pair`].
    pub fn covariance(self) -> Range<usize> {
        self.flags().end..self.width()
    }

    /// How many numbers there are.
    pub fn width(self) -> usize {
        self.flags().end + pair(self.0, 0)
    }
}

/// How a descent ended.
pub struct Ending<S: Scalar> {
    /// What [`Descent::advance`] last gave.
    pub is_over: S::Mask,
    /// How often it was called.
    pub evaluations: S,
    /// The [`TOTALS`] at the best point.
    pub totals: [S; TOTALS],
    /// See [`Numbers`](super::Numbers).
    pub is_absolute: S,
}

/// The numbers of a [`Record`].
pub fn summarize<S: Scalar>(descent: &Descent<S>, rules: &Rules<S>, ending: Ending<S>) -> Vec<S> {
    let (of, Descent { point, sums, .. }) = (S::constant, descent);
    let (zero, one, nan, size) = (of(0.0), of(1.0), of(f64::NAN), point.len());
    let touches: Vec<_> = (0..size).map(|at| rules.touches(at, point[at])).collect();
    // A bound that nothing pulls against may be just where a trade-off happened to stop.
    let slack = rules.negligible(point, sums).root() * of(2.0);
    let is_held = |(at, &[below, above]): (usize, &[S::Mask; 2])| {
        let (pull, least) = (sums.pull[at], slack * sums.diagonal(at).root());
        (below | above) & pull.at_least(-pull).is_above(least)
    };
    let held: Vec<_> = touches.iter().enumerate().map(is_held).collect();
    let factor = Factor::new(&sums.gram, &[], &held);
    let (inverse, pivots) = (factor.inverse_of_lower(), &factor.inverses);
    let entry = |(i, j): (usize, usize)| {
        dot((i..size).map(|k| (inverse[pair(k, i)] * pivots[k], inverse[pair(k, j)])))
    };
    let unscaled: Vec<_> = pairs(size).map(entry).collect();
    let is_redundant: Vec<_> = (0..size).map(|at| pivots[at].equals(zero) & !held[at]).collect();

    // Huber's estimate of the variance, which for squares is their sum over the degrees of freedom.
    let [rss, rows, pulls, weights, curvatures] = ending.totals;
    let freedom = pivots.iter().fold(rows, |left, it| left - it.equals(zero).select(zero, one));
    // The fit itself can draw one row into the loss's curved part for each parameter.
    let curved = curvatures - (rows - freedom);
    let spread = pulls / freedom * (weights / rows) * (freedom / curved) * (freedom / curved);
    let variance =
        ending.is_absolute.equals(one).select(one, curved.is_above(zero).select(spread, nan));
    let variance = descent.is_walled.equals(one).select(nan, variance);

    let has_failed = !sums.cost.is_below(of(f64::INFINITY));
    let (mut is_doubtful, mut is_flagged) = (S::Mask::of(false), S::Mask::of(false));
    // Unless a bound explains it, a slope of zero in every row may be that of a saddle.
    let could_gain = !has_failed & sums.cost.is_above(zero);
    let could_gain = held.iter().fold(could_gain, |could, &is_held| could & !is_held);
    let (mut flags, mut has_error) = (Vec::new(), Vec::new());
    for at in 0..size {
        let (diagonal, own) = (sums.diagonal(at), unscaled[pair(at, at)]);
        let is_traded = (at + 1..size).fold(is_redundant[at], |is_traded, other| {
            let share = inverse[pair(other, at)] * inverse[pair(other, at)] * diagonal;
            let least = sums.diagonal(other) * of(S::PIVOT.sqrt());
            is_traded | (is_redundant[other] & share.is_above(least))
        });
        let reach = point[at].at_least(-point[at]).at_least(one) * of(FLAT);
        let reach = reach.at_most(rules.upper[at] - rules.lower[at]);
        let is_known = !has_failed & !is_traded & (own * variance).root().is_at_most(reach);
        let ([below, above], code) = (touches[at], |flag: Flag| of(f64::from(flag as u8)));
        let inside = is_known.select(code(Flag::Determined), code(Flag::Undetermined));
        let outside = below.select(code(Flag::AtLower), code(Flag::AtUpper));
        flags.push(((below | above) & !has_failed).select(outside, inside));
        has_error.push(is_known & !(below | above));
        is_flagged = is_flagged | !has_error[at];
        let could_turn = could_gain & S::Mask::of(!rules.linear.contains(&at));
        is_doubtful = is_doubtful
            | (is_redundant[at] & (diagonal.is_above(zero) | could_turn))
            | (own * diagonal).is_above(of(S::TRUSTED));
    }

    let code = |outcome: Outcome| of(f64::from(outcome as u8));
    let outcome = is_flagged.select(code(Outcome::Flagged), code(Outcome::Converged));
    let outcome = ending.is_over.select(outcome, code(Outcome::Unfinished));
    let outcome = has_failed.select(code(Outcome::Failed), outcome);
    let covariance = pairs(size)
        .map(|(i, j)| (has_error[i] & has_error[j]).select(unscaled[pair(i, j)] * variance, nan));
    let found = point.iter().chain([&rss]).map(|&it| has_failed.select(nan, it));
    let is_in_reach = |sum: S| sum.is_at_least(of(1.0 / REACH)) & sum.is_at_most(of(REACH));
    let is_in_range =
        (0..size).fold(is_in_reach(sums.cost), |all, at| all & is_in_reach(sums.diagonal(at)));
    let doubt = |applies: S::Mask, doubt: Doubt| applies.select(of(f64::from(doubt as u8)), zero);
    let doubts = doubt(is_doubtful, Doubt::Minimum) + doubt(!is_in_range, Doubt::Range);
    let course = [outcome, ending.evaluations, doubts];
    found.chain(course).chain(flags).chain(covariance).collect()
}
