//! The step that a quadratic objective and linear constraints suggest.

use super::metric::{Factor, Metric};
use super::quadratic::{Interval, Program, Solution};
use super::slopes::Slopes;
use crate::Space;
use crate::candidate::Candidate;
use crate::geometry::{add_scaled, dot};

/// In high dimensions, how often a step is planned again with more coordinates at their bounds.
const ROUNDS: usize = 24;

/// The values at which a constraint is met. An equality is a narrow band.
pub(super) fn limits(space: &Space, index: usize) -> [f64; 2] {
    if index < space.inequalities {
        [f64::NEG_INFINITY, 0.0]
    } else {
        [-space.tolerance, space.tolerance]
    }
}

/// What a constraint is missed by.
pub(super) fn excess(space: &Space, index: usize, value: f64) -> f64 {
    let [least, most] = limits(space, index);
    (value - most).max(least - value).max(0.0)
}

/// What a step should do about the constraints.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    /// Their values at no step.
    pub values: &'a [f64],
    /// The fraction of each violation to remove.
    pub share: f64,
    /// How far inside to end, in multiples of the error of rounding.
    pub margin: f64,
    /// Values that an earlier try met with, and what fraction of their excess to add to the margin.
    pub overshoot: (&'a [f64], f64),
}

pub(super) struct Model<'a> {
    pub space: &'a Space,
    pub centre: &'a Candidate,
    pub slopes: &'a Slopes,
    /// Without one, the Hessian is guessed from the slopes.
    pub metric: Option<&'a Metric>,
    pub is_dense: bool,
    /// Those of the last step.
    pub multipliers: &'a [f64],
}

impl Model<'_> {
    pub fn normals(&self) -> impl Iterator<Item = &[f64]> {
        self.slopes.normals().chunks_exact(self.space.dimensions())
    }

    /// The plain aim: to meet every constraint, just inside its limits.
    pub fn aim(&self) -> Aim<'_> {
        let values = &self.centre.constraints;
        Aim { values, share: 1.0, margin: 1.0, overshoot: (values, 0.0) }
    }

    /// The best step, which removes as much of the violations as the linear constraints allow.
    pub fn descend(&self) -> Option<Solution> {
        let tries = [(1.0, 1.0), (1.0, 0.0), (0.5, 0.0), (0.1, 0.0), (0.01, 0.0)];
        let count = if self.centre.score.violation > 0.0 { tries.len() } else { 2 };
        tries[..count].iter().find_map(|&(share, margin)| {
            self.solve(self.slopes.gradient(), Aim { share, margin, ..self.aim() })
        })
    }

    /// A step down the sum of the violations, for constraints that seem to contradict each other.
    pub fn appease(&self) -> Option<Solution> {
        let mut gradient = vec![0.0; self.space.dimensions()];
        let mut values = self.centre.constraints.clone();
        for (index, (normal, value)) in self.normals().zip(&mut values).enumerate() {
            if excess(self.space, index, *value) > 0.0 {
                add_scaled(&mut gradient, value.signum(), normal);
                // A NaN lifts the constraint, so that one violation may be traded for another.
                *value = f64::NAN;
            }
        }
        let mut plain = Metric::new(gradient.len());
        let curvature = dot(&gradient, &gradient) / self.centre.score.violation;
        plain.reset(&vec![curvature; gradient.len()]);
        let aim = Aim { values: &values, margin: 0.0, ..self.aim() };
        Model { metric: Some(&plain), ..*self }.solve(&gradient, aim)
    }

    /// The step that minimises the model with this gradient.
    pub fn solve(&self, gradient: &[f64], aim: Aim<'_>) -> Option<Solution> {
        let Self { space, centre, slopes, .. } = *self;
        let room = |index: usize| slopes.room(index, space.axes[index], centre.point[index]);
        let is_constrained = space.constraints() > 0;
        let mut free: Vec<usize> =
            (0..gradient.len()).filter(|&index| space.axes[index].is_continuous()).collect();
        if !is_constrained || (!self.is_dense && aim.margin > 0.0) {
            let pull = slopes.lagrangian_gradient(self.multipliers);
            free.retain(|&index| room(index)[usize::from(pull[index] < 0.0)] != 0.0);
        }
        let (mut intervals, normals) = (self.intervals(aim), slopes.normals());
        if self.is_dense {
            intervals.extend((0..gradient.len()).map(|index| {
                let [down, up] = room(index);
                Interval { least: down.min(0.0), most: up.max(0.0), slack: 1e-15 }
            }));
            return Program {
                factor: &self.factor(&free)?,
                gradient,
                normals,
                intervals: &intervals,
            }
            .solve();
        }

        // Too many bounds may be active to treat them as constraints.
        let mut pinned = vec![0.0; gradient.len()];
        for round in 1.. {
            let factor = self.factor(&free)?;
            let mut solution =
                Program { factor: &factor, gradient, normals, intervals: &intervals }.solve()?;
            let count = free.len();
            free.retain(|&index| {
                let ([down, up], step) = (room(index), solution.step[index]);
                let end = if step < 0.0 { down } else { up };
                // Without constraints, the line search may as well bend along the bounds.
                let stays = step.abs() <= end.abs() || (!is_constrained && end != 0.0);
                if !stays {
                    (pinned[index], solution.step[index]) = (end, 0.0);
                    for (interval, normal) in intervals.iter_mut().zip(self.normals()) {
                        interval.least -= normal[index] * end;
                        interval.most -= normal[index] * end;
                    }
                }
                stays
            });
            if free.len() == count || !is_constrained || round == ROUNDS {
                add_scaled(&mut solution.step, 1.0, &pinned);
                return Some(solution);
            }
        }
        None
    }

    fn factor(&self, free: &[usize]) -> Option<Factor> {
        match self.metric {
            Some(metric) => metric.factor(free),
            None => Some(Factor::diagonal(&self.slopes.diagonal(super::REACH), free)),
        }
    }

    fn intervals(&self, aim: Aim<'_>) -> Vec<Interval> {
        if aim.values.is_empty() {
            return Vec::new();
        }
        let rounding = Slopes::rounding(self.space, &self.centre.point);
        let interval = |(index, normal): (usize, &[f64])| {
            let ([least, most], value) = (limits(self.space, index), aim.values[index]);
            let error = rounding(normal);
            let overshoot = aim.overshoot.1 * excess(self.space, index, aim.overshoot.0[index]);
            let margin = (aim.margin * error + overshoot).min(0.5 * (most - least));
            let (least, most) = (least + margin - value, most - margin - value);
            Interval {
                least: least.min(aim.share * least),
                most: most.max(aim.share * most),
                slack: 0.5 * error,
            }
        };
        self.normals().enumerate().map(interval).collect()
    }
}
