//! The search along a step for a lower merit: the objective plus weighted violations (Han, 1977).

use zekit_checkpoint::{Archive, Damage};

use super::model::{Aim, Model, excess};
use super::quadratic::Solution;
use crate::Space;
use crate::candidate::{Candidate, Row};
use crate::geometry::{dot, largest, within};

const MOST_TRIES: u32 = 14;
const MOST_CORRECTIONS: u32 = 3;

pub(super) struct Line {
    /// The planned step, in widths of the axes.
    direction: Vec<f64>,
    /// The step to try next.
    pub step: Vec<f64>,
    /// The multiple of `direction` that is being tried, or that follows the corrections.
    length: f64,
    /// The least multiple that was too long.
    too_long: f64,
    /// The weights in the merit: the objective's, and then each constraint's.
    weights: Vec<f64>,
    /// The merit at the centre, and its derivative along `direction`.
    pub origin: f64,
    pub slope: f64,
    /// The best trial, if its `merit` is below `origin`.
    pub found: Candidate,
    pub merit: f64,
    pub tries: u32,
    /// Whether a trial has failed.
    pub has_failed: bool,
    /// How many corrections led to `step`. 0 if it is along `direction`.
    corrections: u32,
}

impl Line {
    pub fn new(space: &Space) -> Self {
        Self {
            direction: vec![0.0; space.dimensions()],
            step: vec![0.0; space.dimensions()],
            length: 1.0,
            too_long: f64::INFINITY,
            weights: vec![0.0; 1 + space.constraints()],
            origin: 0.0,
            slope: 0.0,
            found: Candidate::new(space),
            merit: 0.0,
            tries: 0,
            has_failed: false,
            corrections: 0,
        }
    }

    pub fn forget_weights(&mut self) {
        self.weights.fill(0.0);
    }

    /// Whether the merit is the violation alone.
    pub fn is_appeasing(&self) -> bool {
        self.weights[0] == 0.0
    }

    fn penalty(&self, space: &Space, values: impl Iterator<Item = f64>) -> f64 {
        let weighted = values.zip(&self.weights[1..]).enumerate();
        weighted.map(|(index, (value, weight))| weight * excess(space, index, value)).sum()
    }

    fn merit_of(&self, space: &Space, row: Row<'_>) -> f64 {
        if !row.is_finite() {
            return f64::INFINITY;
        }
        self.weights[0] * row.score.value + self.penalty(space, row.constraints.iter().copied())
    }

    /// Begins a search, which heeds only the violation if it `is_appeasing`.
    pub fn begin(&mut self, model: &Model<'_>, solution: &Solution, is_appeasing: bool) {
        if is_appeasing {
            self.weights.fill(1.0);
            self.weights[0] = 0.0;
        } else {
            let memory = 0.5 * self.weights[0];
            for (weight, multiplier) in self.weights[1..].iter_mut().zip(&solution.multipliers) {
                // Above its multiplier, a weight makes the step go downhill.
                let least = 1.5 * multiplier.abs();
                *weight = least.max(least + memory * (*weight - least));
            }
            self.weights[0] = 1.0;
        }
        let (space, values) = (model.space, &model.centre.constraints);
        let predicted =
            model.normals().zip(values).map(|(row, now)| now + dot(row, &solution.step));
        self.slope = self.weights[0] * dot(model.slopes.gradient(), &solution.step)
            + (self.penalty(space, predicted) - self.penalty(space, values.iter().copied()));
        self.origin = self.merit_of(space, model.centre.row());
        self.direction.copy_from_slice(&solution.step);
        (self.merit, self.too_long, self.tries) = (self.origin, f64::INFINITY, 0);
        self.has_failed = false;
        self.stretch(1.0);
    }

    fn stretch(&mut self, length: f64) {
        (self.length, self.corrections) = (length, 0);
        self.step.iter_mut().zip(&self.direction).for_each(|(step, whole)| *step = length * whole);
    }

    /// Appends the point that is `step` from `centre`.
    pub fn propose(&self, space: &Space, centre: &[f64], points: &mut Vec<f64>) {
        points.extend(space.axes.iter().zip(centre).zip(&self.step).map(
            |((&axis, &from), step)| {
                let change = step * axis.width();
                let (to, end) = (from + change, if change < 0.0 { axis.lower } else { axis.upper });
                // A step to a bound must not fall short of it by rounding.
                let arrives = (to - end).abs() < 4.0 * f64::EPSILON * change.abs();
                if change == 0.0 {
                    from
                } else {
                    space.representable(axis, if arrives { end } else { to })
                }
            },
        ));
    }

    pub fn has_found(&self) -> bool {
        self.merit < self.origin
    }

    /// Learns from a trial, and says whether another is worth making.
    pub fn select(&mut self, model: &Model<'_>, row: Row<'_>, noise: f64) -> bool {
        let merit = self.merit_of(model.space, row);
        let is_better = merit < self.merit;
        let is_closer = self.tries == 0 || is_better;
        if is_better {
            self.merit = merit;
            self.found.set(row);
        }
        self.tries += 1;
        self.has_failed |= !row.is_finite();
        let is_binding = model.multipliers.iter().any(|&multiplier| multiplier != 0.0);

        if self.corrections == 0 {
            // Where a parabola through the origin's merit and slope, and this merit, is least.
            let fall = -self.slope * self.length;
            let rise = merit - self.origin + fall;
            let ratio = if rise > 0.0 { 0.5 * fall / rise } else { f64::INFINITY };
            if !is_better {
                self.too_long = self.too_long.min(self.length);
                let least = if self.tries > 1 { 0.02 } else { 0.1 };
                self.length *=
                    if merit.is_finite() { within(ratio, least, 0.5) } else { 3.0 * least };
            } else if !is_binding && row.score.violation <= model.centre.score.violation {
                // A gradient costs far more than a trial, so go on to the bottom of the line.
                let length =
                    (self.length * ratio.min(5.0)).min(0.5 * (self.length + self.too_long));
                let change = length / self.length;
                let is_worthwhile = (change - 1.0).abs() > 0.3 && (change > 1.0 || self.tries == 1);
                self.stretch(length);
                return is_worthwhile && self.tries < MOST_TRIES && fall > 100.0 * noise;
            }
        }
        let wants_correction = row.score.violation > 0.0 || (is_binding && !self.has_found());
        let may_correct = self.corrections + 1 == self.tries && self.tries <= MOST_CORRECTIONS;
        if wants_correction
            && may_correct
            && is_closer
            && row.is_finite()
            && self.correct(model, row)
        {
            return true;
        }
        self.stretch(self.length);
        !self.has_found() && self.tries < MOST_TRIES && -self.slope * self.length > noise
    }

    /// The values at the centre with which the linear constraints agree with the trial `row`.
    fn shifted(&self, model: &Model<'_>, row: Row<'_>) -> Vec<f64> {
        let met = model.normals().zip(row.constraints);
        met.map(|(normal, value)| value - dot(normal, &self.step)).collect()
    }

    /// Plans the shortest step to a feasible point, given what the last such step led to.
    pub fn project(&mut self, model: &Model<'_>, row: Row<'_>, margin: f64) -> bool {
        let values = self.shifted(model, row);
        let aim = Aim { values: &values, margin, overshoot: (row.constraints, 0.2), share: 1.0 };
        let solution = model.solve(&vec![0.0; self.step.len()], aim);
        self.found.set(row);
        solution.map(|solution| self.step = solution.step).is_some()
    }

    /// Bends the step to follow curved constraints: Fletcher's second-order correction.
    fn correct(&mut self, model: &Model<'_>, row: Row<'_>) -> bool {
        if self.is_appeasing() {
            return false;
        }
        let values = self.shifted(model, row);
        // Aiming a little inside makes most steps end at a feasible point.
        let overshoot = (row.constraints, 0.1);
        let aim = Aim { values: &values, overshoot, ..model.aim() };
        let Some(Solution { step, .. }) = model.solve(model.slopes.gradient(), aim) else {
            return false;
        };
        let bend: Vec<f64> = step.iter().zip(&self.direction).map(|(new, old)| new - old).collect();
        self.step = step;
        self.corrections += 1;
        largest(&bend) < largest(&self.direction)
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("line", |archive| {
            archive.array("direction", &mut self.direction)?;
            archive.array("step", &mut self.step)?;
            archive.number("length", &mut self.length)?;
            archive.number("too_long", &mut self.too_long)?;
            archive.array("weights", &mut self.weights)?;
            archive.number("origin", &mut self.origin)?;
            archive.number("slope", &mut self.slope)?;
            archive.number("merit", &mut self.merit)?;
            archive.number_in("tries", &mut self.tries, ..=MOST_TRIES)?;
            archive.number_in("corrections", &mut self.corrections, ..=MOST_CORRECTIONS)?;
            archive.flag("has_failed", &mut self.has_failed)?;
            self.found.exchange("found", archive)
        })
    }
}
