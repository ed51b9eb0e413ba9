//! Levenberg-Marquardt within bounds, one evaluation at a time and without branches.

use zekit_compiler::number::Mask;

use super::algebra::{Factor, Scalar, Sums, dot, pair};

const FIRST_DAMPING: f64 = 1e-3;
/// What the damping is multiplied by after a first failure. This doubles with each further one.
const FIRST_GROWTH: f64 = 4.0;
/// And after a step that gained just what it promised.
const LEAST_SHRINK: f64 = 0.05;
/// Linear terms that are this much too small, in squares, are faint. A start with such terms gets the
/// exact ones first, and any other is followed as it is: far from the minimum, they can lead astray.
/// A step to such terms has gone too far, perhaps across a pole, and gets no second try.
const FAINT: f64 = 16.0;

/// What does not change during a descent.
pub struct Rules<S> {
    /// For each free parameter.
    pub lower: Vec<S>,
    /// For each free parameter.
    pub upper: Vec<S>,
    /// Whether any of those is finite.
    pub is_bounded: bool,
    /// The places of the parameters in which the model is linear.
    pub linear: Vec<usize>,
    /// The share of the cost that may be left to gain.
    pub tolerance: S,
    /// How many rows there are.
    pub rows: S,
}

impl<S: Scalar> Rules<S> {
    fn clamp(&self, place: usize, value: S) -> S {
        match self.is_bounded {
            true => value.at_least(self.lower[place]).at_most(self.upper[place]),
            false => value,
        }
    }

    /// Whether a parameter is on its lower bound, and whether on its upper.
    pub(super) fn touches(&self, place: usize, value: S) -> [S::Mask; 2] {
        [value.is_at_most(self.lower[place]), value.is_at_least(self.upper[place])]
            .map(|touches| touches & S::Mask::of(self.is_bounded))
    }

    /// Which of the parameters at `places` are pulled against a bound. `sums` are of them alone.
    fn held(&self, point: &[S], places: &[usize], sums: &Sums<S>) -> Vec<S::Mask> {
        let is_held = |(&place, &pull): (&usize, &S)| {
            let ([below, above], zero) = (self.touches(place, point[place]), S::constant(0.0));
            (below & pull.is_at_most(zero)) | (above & pull.is_at_least(zero))
        };
        places.iter().zip(&sums.pull).map(is_held).collect()
    }

    /// A step of the parameters at `places`, of which alone `sums` are. Those that would cross a
    /// bound stop on it, and the rest are solved for again.
    fn step(&self, point: &[S], places: &[usize], sums: &Sums<S>, damping: &[S]) -> Step<S> {
        let held = self.held(point, places, sums);
        let free = Factor::new(&sums.gram, damping, &held).solve(&sums.pull);
        let promise = dot(free.iter().copied().zip(sums.pull.iter().copied()));
        let moved = |step: &[S]| -> Vec<S> {
            places.iter().zip(step).map(|(&place, &it)| (point[place] + it).rounded()).collect()
        };
        let mut values = moved(&free);
        if self.is_bounded {
            let (mut pinned, mut forced) = (held, Vec::new());
            for ((value, &place), is_pinned) in values.iter_mut().zip(places).zip(&mut pinned) {
                let inside = self.clamp(place, *value);
                (*is_pinned, *value) = (*is_pinned | !inside.equals(*value), inside);
                forced.push(is_pinned.select(inside - point[place], S::constant(0.0)));
            }
            let rest = Factor::new(&sums.gram, damping, &pinned).solve(&sums.pull_after(&forced));
            for (at, value) in moved(&rest).into_iter().enumerate() {
                values[at] = pinned[at].select(values[at], self.clamp(places[at], value));
            }
        }
        let taken: Vec<_> = places.iter().zip(&values).map(|(&at, &it)| it - point[at]).collect();
        let pulls = sums.pull_after(&taken).into_iter().zip(&sums.pull).map(|(a, &b)| a + b);
        let (gain, mut point) = (dot(taken.iter().copied().zip(pulls)), point.to_vec());
        places.iter().zip(values).for_each(|(&place, value)| point[place] = value);
        Step { point, gain, promise }
    }

    /// `point` with the best linear parameters, and its cost. `sums` are of those alone.
    pub(super) fn project(&self, point: &[S], sums: &Sums<S>) -> (Vec<S>, S) {
        let step = self.step(point, &self.linear, sums, &[]);
        (step.point, sums.cost - step.gain)
    }

    /// The same, given the sums of all the parameters.
    pub fn best_linear(&self, point: &[S], sums: &Sums<S>) -> (Vec<S>, S) {
        self.project(point, &sums.among(&self.linear))
    }

    /// Whether others account for all but `share` of some linear term's squares, but not for all.
    pub fn has_close_terms(&self, sums: &Sums<S>, share: f64) -> S::Mask {
        let (sums, no) = (sums.among(&self.linear), S::Mask::of(false));
        let factor = Factor::new(&sums.gram, &[], &vec![no; self.linear.len()]);
        factor.inverses.iter().enumerate().fold(no, |any, (at, &inverse)| {
            any | (inverse * sums.diagonal(at)).is_above(S::constant(1.0 / share))
        })
    }

    /// A gain that is within the tolerance, or that rounding in the residuals could account for.
    pub fn negligible(&self, point: &[S], sums: &Sums<S>) -> S {
        let rounding = size(point, sums, 0..point.len()).root() * S::constant(S::EPSILON);
        sums.cost * (self.tolerance + S::constant(4.0 * S::EPSILON))
            + rounding * (rounding + (sums.cost / self.rows).root())
    }
}

/// The sum of the squares of the model's terms in the parameters at `places`, if it is linear.
fn size<S: Scalar>(point: &[S], sums: &Sums<S>, places: impl Iterator<Item = usize>) -> S {
    dot(places.map(|at| (point[at], point[at] * sums.diagonal(at))))
}

struct Step<S> {
    point: Vec<S>,
    /// By how much it lowers the cost, if the model is linear.
    gain: S,
    /// About that, had no bound been in the way.
    promise: S,
}

/// The search for the nearest minimum.
///
/// A trial that fails only through its linear parameters gets a second try with the exact ones.
/// That follows curved valleys much as variable projection does, and costs nothing elsewhere.
pub struct Descent<S> {
    /// Where to evaluate next.
    pub trial: Vec<S>,
    /// The best point so far.
    pub point: Vec<S>,
    /// At that point. The cost is infinite until there is one.
    pub sums: Sums<S>,
    /// The diagonal of the Gram matrix, with a fading memory of greater values.
    scales: Vec<S>,
    damping: S,
    growth: S,
    /// Of the step that is being tried.
    gain: S,
    promise: S,
    /// 1 if the trial is a second try, or else 0.
    is_projected: S,
    /// 1 if the damping was dropped since the last real gain, or else 0.
    has_restarted: S,
    /// 1 if the way down leads to where the model is not finite, or else 0.
    pub(super) is_walled: S,
}

/// How many numbers a [`Descent`] of `size` parameters has.
pub fn descent_width(size: usize) -> usize {
    4 * size + pair(size, 0) + 8
}

impl<S: Scalar> Descent<S> {
    /// From `start`, or the nearest point within the bounds.
    pub fn new(start: &[S], rules: &Rules<S>) -> Self {
        let (zero, infinity) = (S::constant(0.0), S::constant(f64::INFINITY));
        let point: Vec<_> = start.iter().enumerate().map(|(at, &it)| rules.clamp(at, it)).collect();
        Self {
            trial: point.clone(),
            point,
            sums: Sums { cost: infinity, ..Sums::zero(start.len()) },
            scales: vec![zero; start.len()],
            damping: S::constant(FIRST_DAMPING),
            growth: S::constant(FIRST_GROWTH),
            gain: infinity,
            promise: infinity,
            is_projected: zero,
            has_restarted: zero,
            is_walled: zero,
        }
    }

    /// Every number, for a kernel to carry round its loop.
    pub(super) fn numbers(&mut self) -> impl Iterator<Item = &mut S> {
        let vectors = self.trial.iter_mut().chain(&mut self.point).chain(&mut self.scales);
        let steps = [&mut self.damping, &mut self.growth, &mut self.gain, &mut self.promise];
        let flags = [&mut self.is_projected, &mut self.has_restarted, &mut self.is_walled];
        vectors.chain(self.sums.numbers()).chain(steps).chain(flags)
    }

    /// Takes the sums at the trial, and chooses the next. Gives whether the descent is over.
    pub fn advance(&mut self, mut found: Sums<S>, rules: &Rules<S>) -> S::Mask {
        let (of, before) = (S::constant, self.sums.cost);
        let (zero, one) = (of(0.0), of(1.0));
        let (is_finite, is_first) = (found.are_finite(), !before.is_below(of(f64::INFINITY)));
        let is_better = is_finite & found.cost.is_below(before);
        let gained = is_better.select(before - found.cost, zero);

        let (projected, least) = rules.best_linear(&self.trial, &found);
        let terms = size(&self.trial, &found, rules.linear.iter().copied());
        let is_faint = (found.cost - least).is_above(terms * of(FAINT));
        let projects = S::Mask::of(!rules.linear.is_empty())
            & is_finite
            & self.is_projected.equals(zero)
            & ((is_first & is_faint) | (!is_faint & !is_better & least.is_below(before)));

        for (at, scale) in self.scales.iter_mut().enumerate() {
            *scale = is_better.select(found.diagonal(at).at_least(*scale * of(0.5)), *scale);
        }
        let kept = self.point.iter_mut().chain(self.sums.numbers());
        for (kept, new) in kept.zip(self.trial.iter_mut().chain(found.numbers())) {
            *kept = is_better.select(*new, *kept);
        }

        // Damping can hide a long, flat valley, so a stall counts only once it was dropped in vain.
        let negligible = rules.negligible(&self.point, &self.sums);
        let has_gained = gained.is_above(negligible);
        let is_stalled = !projects & !has_gained & !self.promise.is_above(negligible);
        let is_stuck = is_stalled & self.has_restarted.equals(one);
        self.has_restarted = is_stalled.select(one, has_gained.select(zero, self.has_restarted));
        // After a start that was far too large, even the least damping at its scales is too much.
        for (at, scale) in self.scales.iter_mut().enumerate() {
            *scale = is_stalled.select(self.sums.diagonal(at), *scale);
        }

        // Nielsen's rule.
        let excess = gained / self.gain * of(2.0) - one;
        let shrink = (one - excess * excess * excess).at_least(of(LEAST_SHRINK)).at_most(of(2.0));
        let has_failed = !is_better & !projects;
        let factor = has_failed.select(self.growth, (is_better & !is_first).select(shrink, one));
        // So little that a redundant parameter is still left out.
        let least_damping = of(S::PIVOT / 16.0);
        self.damping = is_stalled.select(zero, self.damping * factor).at_least(least_damping);
        let growth = has_failed.select(self.growth + self.growth, self.growth);
        self.growth = (is_better | is_stalled).select(of(FIRST_GROWTH), growth);

        let all: Vec<_> = (0..self.point.len()).collect();
        let damping: Vec<_> = self.scales.iter().map(|&scale| scale * self.damping).collect();
        let step = rules.step(&self.point, &all, &self.sums, &damping);
        (self.gain, self.promise) = (step.gain, step.promise);
        self.is_projected = projects.select(one, zero);
        for ((trial, projected), stepped) in self.trial.iter_mut().zip(projected).zip(step.point) {
            *trial = projects.select(projected, stepped);
        }

        let held = rules.held(&self.point, &all, &self.sums);
        let left = Factor::new(&self.sums.gram, &[], &held).gain(&self.sums.pull);
        let is_level = left.is_at_most(negligible);
        self.is_walled =
            (has_gained | is_level).select(zero, is_finite.select(self.is_walled, one));
        (is_first & !is_finite) | is_stuck | (!projects & is_level)
    }
}
