//! The steps of a descent, and the remedies for those that get nowhere.

use super::line::Line;
use super::model::Model;
use super::slopes::resolution;
use super::{MOST_PROJECTIONS, Polish, REACH, Stage, noise};
use crate::Score;
use crate::candidate::Row;
use crate::geometry::largest;

/// The first probes are this many forward steps long, so that they show the curvature.
const FIRST_STEPS: f64 = 1e4;
/// How many times in a row it may get nowhere.
const MOST_SETBACKS: u32 = 6;

impl Polish {
    /// The least change of the objective that means anything.
    pub(super) fn floor(&self) -> f64 {
        let epsilon = self.space.epsilon();
        let rounding =
            epsilon * (0.5 * self.centre.score.value.abs()).max(epsilon * self.total_gain);
        self.noise.max(rounding)
    }

    /// The same for the merit.
    pub(super) fn merit_floor(&self) -> f64 {
        if self.line.is_appeasing() { 1e-9 * self.line.origin } else { self.floor() }
    }

    /// The model at the centre, and the line search that follows it.
    pub(super) fn model(&mut self) -> (Model<'_>, &mut Line) {
        let model = Model {
            space: &self.space,
            centre: &self.centre,
            slopes: &self.slopes,
            metric: (!self.is_plain).then_some(&self.metric),
            is_dense: self.metric.is_dense(),
            multipliers: &self.multipliers,
        };
        (model, &mut self.line)
    }

    /// Begins to descend from a centre that no step led to.
    pub(super) fn descend(&mut self) {
        self.lesson.clear();
        self.slopes.rewind();
        (self.setbacks, self.count, self.is_plain) = (0, 0, false);
        let factor = if self.slopes.is_central {
            FIRST_STEPS.min(0.02 / self.space.epsilon().sqrt())
        } else {
            1.0
        };
        self.slopes.size_steps(&self.space, &self.centre.point, factor);
        self.stage = Stage::Slopes;
        if !self.centre.row().is_finite() {
            self.stage = Stage::Wandering;
        } else if !self.space.axes.iter().any(|axis| axis.is_continuous()) {
            self.poll();
        }
    }

    /// Learns from new slopes, and plans a step.
    pub(super) fn learn(&mut self) {
        if std::mem::take(&mut self.needs_metric) {
            self.metric.reset(&self.slopes.diagonal(REACH));
        }
        if let Some((step, before)) = self.lesson.split_at_checked(self.space.dimensions()) {
            let mut change = self.slopes.lagrangian_gradient(&self.multipliers);
            change.iter_mut().zip(before).for_each(|(after, before)| *after -= before);
            let is_binding = largest(&self.multipliers) > 0.0;
            self.metric.update(step, &mut change, if is_binding { 0.2 } else { 1e-6 });
        }
        self.lesson.clear();
        self.is_plain = false;
        // Steps may stay outside the constraints until the end, which the budget may not reach.
        let wants_feasible = self.is_hurried || self.is_careful && self.best.score.violation > 0.0;
        if wants_feasible && self.centre.score.violation > 0.0 {
            self.project(false)
        } else {
            self.plan()
        }
    }

    fn plan(&mut self) {
        let (model, line) = self.model();
        let descent = model.descend();
        let is_appeasing = descent.is_none();
        let is_infeasible = model.centre.score.violation > 0.0;
        let Some(solution) = descent.or_else(|| is_infeasible.then(|| model.appease())?) else {
            return self.stumble(false);
        };
        line.begin(&model, &solution, is_appeasing);
        if !is_appeasing {
            self.multipliers = solution.multipliers;
        }
        if -self.line.slope > self.merit_floor() && self.is_longer(&self.line.step, 0.0) {
            self.stage = Stage::Line;
        } else {
            self.stumble(true);
        }
    }

    /// Whether `step` changes any coordinate by more than rounding, and than `probes` probes.
    pub(super) fn is_longer(&self, step: &[f64], probes: f64) -> bool {
        self.space.axes.iter().enumerate().any(|(index, &axis)| {
            let least = resolution(&self.space, axis, self.centre.point[index]);
            (step[index] * axis.width()).abs() > least.max(probes * self.slopes.steps[index])
        })
    }

    pub(super) fn end_line(&mut self) {
        let last_step = self.line.has_failed.then(|| self.line.step.clone());
        if self.line.has_found() {
            self.advance();
        } else {
            self.stumble(-self.line.slope < 100.0 * self.merit_floor());
        }
        if let Some(step) = last_step {
            self.slopes.feel_for_walls(&self.space, &step);
        }
    }

    /// Moves to the point that the line search found.
    fn advance(&mut self) {
        let ends = self.line.found.point.iter().zip(&self.centre.point).zip(&self.space.axes);
        self.lesson = ends.map(|((to, from), axis)| (to - from) / axis.width()).collect();
        self.gain = self.line.origin - self.line.merit;
        let is_progress = self.gain > 4.0 * self.merit_floor() && self.is_longer(&self.lesson, 0.0);
        let is_short = !self.is_longer(&self.lesson, 3.0);
        if self.line.is_appeasing() || (is_short && !self.slopes.is_central) {
            self.lesson.clear();
        } else {
            self.lesson.extend(self.slopes.lagrangian_gradient(&self.multipliers));
        }
        self.centre.set(self.line.found.row());
        self.total_gain += self.gain;
        self.iterations = self.iterations.saturating_add(1);
        self.stage = Stage::Slopes;
        if self.iterations > 300 + 60 * self.space.dimensions() as u64 {
            return self.project(true);
        }
        if !is_progress {
            self.lesson.clear();
            self.is_plain = true;
            return self.stumble(-self.line.slope < 100.0 * self.merit_floor());
        }
        self.needs_metric = self.is_plain;
        // Forward differences will do until the steps are as short as the probes.
        let was_careful = self.iterations == 1 && self.setbacks == 0 && self.noise == 0.0;
        if was_careful || !self.slopes.is_central {
            self.slopes.is_central = is_short && !was_careful || self.slopes.has_walls();
            self.slopes.size_steps(&self.space, &self.centre.point, 1.0);
        }
        self.setbacks = 0;
    }

    /// Tries the next remedy for a step that got nowhere. If it `is_level`, none was expected to.
    fn stumble(&mut self, is_level: bool) {
        if !self.slopes.is_central {
            self.slopes.is_central = true;
            self.stage = Stage::Slopes;
            return;
        }
        if !self.is_plain && !self.metric.is_fresh() {
            self.is_plain = true;
            return self.plan();
        }
        self.setbacks += 1;
        let is_blind = self.slopes.is_blind && self.space.constraints() == 0;
        let suspects_noise =
            if is_blind { self.setbacks == 2 } else { self.setbacks == 1 && !is_level };
        let is_sure = self.slopes.is_settled && !self.slopes.has_walls();
        if self.setbacks >= MOST_SETBACKS {
            self.project(true);
        } else if self.setbacks == 1 && is_blind {
            // Rounding hides a smooth minimum's curvature from short probes too.
            self.slopes.lengthen(&self.space, 100.0, 0.0);
            self.stage = Stage::Slopes;
        } else if suspects_noise {
            (self.stage, self.spacing) = (Stage::Noise, noise::FIRST_SPACING);
        } else if is_sure && (is_level || self.setbacks > 2) {
            self.project(true);
        } else {
            self.stage = Stage::Slopes;
        }
    }

    pub(super) fn measure_noise(&mut self, values: &[f64]) {
        match noise::estimate(values) {
            Some(noise) => {
                // Probes that are shorter than a plateau, or that drown in the noise, see nothing.
                let relative = noise / self.centre.score.value.abs().max(self.total_gain);
                let is_loud = noise > 10.0 * self.noise && relative > 1e3 * self.space.epsilon();
                let least = if is_loud { (0.3 * relative.sqrt()).min(0.1) } else { 0.0 };
                self.slopes.lengthen(&self.space, self.spacing.max(1.0), least);
                self.noise = noise;
                self.stage = Stage::Slopes;
            }
            None if self.spacing > 0.0 && self.spacing < noise::SPENT => self.spacing *= 30.0,
            None => self.project(true),
        }
    }

    /// Begins to look for a feasible point near the centre, without moving that.
    fn project(&mut self, is_last: bool) {
        (self.stage, self.count, self.is_last) = (Stage::Projection, 0, is_last);
        self.line.step.fill(0.0);
        self.line.found.score = Score::FAILED;
        let centre = self.centre.clone();
        self.continue_projection(centre.row());
    }

    pub(super) fn continue_projection(&mut self, row: Row<'_>) {
        // A rounding error calls for a wider margin, but a wide miss for a new gradient.
        let is_slow = row.score.violation > 0.5 * self.line.found.score.violation;
        let goes_on = row.is_finite() && row.score.violation > 0.0 && (self.is_last || !is_slow);
        self.count += 1;
        if goes_on && self.count <= MOST_PROJECTIONS {
            let margin = f64::from(1 << (2 * self.count));
            let (model, line) = self.model();
            if line.project(&model, row, margin) {
                return;
            }
        }
        if self.is_last { self.poll() } else { self.plan() }
    }
}
