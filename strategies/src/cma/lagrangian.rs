//! An augmented Lagrangian, which makes a constrained optimum a smooth minimum.
//!
//! Ranking by feasibility leaves a cliff at each active constraint, on which a population shrinks
//! before it arrives. Here multipliers follow the constraints' medians over the population, and each
//! penalty is kept just stiff enough to hold the population within half a deviation of its boundary.

use zekit_checkpoint::{Archive, Damage, FINITE};

use super::rates::exp;
use crate::{Outcomes, Space};

/// The share of the way to its estimate that a multiplier goes in a generation.
const PACE: f64 = 0.1;
/// How many of its deviations inside a constraint to aim, so that many samples are feasible.
const INSET: f64 = 0.3;
/// How many of its deviations a constraint's median may be from that aim.
const LEEWAY: f64 = 0.5;
/// Keeps penalties, and their products with squares, finite.
const STIFFEST: f64 = 1e150;

pub struct Lagrangian {
    /// The values that meet each constraint.
    allowed: Vec<[f64; 2]>,
    /// Those that are not penalised in this generation.
    aims: Vec<[f64; 2]>,
    /// Of each constraint in this generation.
    medians: Vec<f64>,
    deviations: Vec<f64>,
    multipliers: Vec<f64>,
    /// 0 until the constraint is first violated.
    penalties: Vec<f64>,
    /// The factors by which a penalty changes in a generation.
    stiffening: f64,
    softening: f64,
    scratch: Vec<f64>,
}

impl Lagrangian {
    pub fn new(space: &Space, population: usize) -> Self {
        let mut allowed = vec![[f64::NEG_INFINITY, 0.0]; space.inequalities];
        allowed.resize(space.constraints(), [-space.tolerance, space.tolerance]);
        let zeros = vec![0.0; allowed.len()];
        let rate = 0.5 / (space.dimensions() as f64).sqrt();
        Self {
            aims: allowed.clone(),
            allowed,
            medians: zeros.clone(),
            deviations: zeros.clone(),
            multipliers: zeros.clone(),
            penalties: zeros,
            stiffening: exp(rate),
            scratch: Vec::with_capacity(population),
            softening: exp(-0.5 * rate),
        }
    }

    /// Takes the measure of a generation, before its merits are asked for.
    pub fn observe(&mut self, outcomes: Outcomes<'_>) {
        let count = self.allowed.len();
        for (index, &[least, most]) in self.allowed.iter().enumerate() {
            let column =
                outcomes.constraints.iter().skip(index).step_by(count).zip(outcomes.scores);
            let column = column.filter(|(_, score)| !score.has_failed()).map(|(&value, _)| value);
            let (middle, deviation) = middle_and_spread(column.clone(), &mut self.scratch);
            (self.medians[index], self.deviations[index]) = (middle, deviation);
            let inset = (INSET * deviation).min((most - least) / 2.0);
            self.aims[index] = [least + inset, most - inset];

            if self.penalties[index] == 0.0
                && column.clone().any(|value| value < least || value > most)
            {
                let (_, spread) = middle_and_spread(
                    outcomes.scores.iter().map(|score| score.value),
                    &mut self.scratch,
                );
                let size = if deviation > 0.0 { deviation } else { middle.abs() };
                let penalty = if spread > 0.0 { spread } else { 1.0 } / size / size;
                self.penalties[index] = penalty.clamp(1.0 / STIFFEST, STIFFEST);
            }
        }
    }

    /// What a point is ranked by.
    pub fn merit(&self, value: f64, constraints: &[f64]) -> f64 {
        let terms = constraints.iter().enumerate().map(|(index, &constraint)| {
            if self.penalties[index] == 0.0 {
                return if constraint.is_nan() { constraint } else { 0.0 };
            }
            let residual = self.residual(index, constraint);
            residual * (self.multipliers[index] + 0.5 * self.penalties[index] * residual)
        });
        value + terms.sum::<f64>()
    }

    /// Updates the multipliers and penalties, after a generation was ranked.
    pub fn adapt(&mut self) {
        for index in 0..self.allowed.len() {
            let (multiplier, penalty) = (self.multipliers[index], self.penalties[index]);
            let residual = self.residual(index, self.medians[index]);
            let updated = multiplier + PACE * penalty * residual;
            if penalty == 0.0 || !updated.is_finite() {
                continue;
            }
            self.multipliers[index] = if updated.is_subnormal() { 0.0 } else { updated };
            let [least, most] = self.aims[index];
            let reach = LEEWAY * self.deviations[index];
            let is_idle = (least + reach..most - reach)
                .contains(&(self.medians[index] + multiplier / penalty));
            let factor = match (residual.abs() > reach, is_idle) {
                (_, true) => 1.0,
                (true, _) => self.stiffening,
                (false, _) => self.softening,
            };
            self.penalties[index] = (penalty * factor).clamp(1.0 / STIFFEST, STIFFEST);
        }
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.array_in("multipliers", &mut self.multipliers, FINITE)?;
        archive.array_in("penalties", &mut self.penalties, 0.0..=STIFFEST)
    }

    /// The distance of `value` from the aim that costs least: Rockafellar's slack, eliminated.
    fn residual(&self, index: usize, value: f64) -> f64 {
        let [least, most] = self.aims[index];
        let free = -self.multipliers[index] / self.penalties[index];
        if value.is_nan() { value } else { free.max(value - most).min(value - least) }
    }
}

/// The median of those values that are finite, and their median distance from it, scaled to be the
/// deviation of a normal distribution. Means would be swamped whenever a whole number changes.
fn middle_and_spread(values: impl Iterator<Item = f64>, scratch: &mut Vec<f64>) -> (f64, f64) {
    scratch.clear();
    scratch.extend(values.filter(|value| value.is_finite()));
    let middle = median(scratch);
    scratch.iter_mut().for_each(|value| *value = (*value - middle).abs());
    (middle, 1.48 * median(scratch))
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    match values.len() {
        0 => 0.0,
        count => values[(count - 1) / 2].midpoint(values[count / 2]),
    }
}
