//! Putting a generation in order.

use zekit_checkpoint::{Archive, Damage};

use super::lagrangian::Lagrangian;
use crate::{Outcomes, Score, Space};

/// How a run weighs constraints against the objective.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Constraints {
    /// By an augmented Lagrangian, which converges on equalities and active inequalities.
    #[default]
    Lagrangian,
    /// By [`Score::compare`], which finds the least violation where nothing is feasible.
    FeasibilityFirst,
}

impl Constraints {
    pub(super) fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        let methods =
            [("lagrangian", Self::Lagrangian), ("feasibility_first", Self::FeasibilityFirst)];
        archive.choice("constraints", self, &methods)
    }
}

pub struct Ranking {
    method: Constraints,
    constraints: usize,
    lagrangian: Lagrangian,
    /// Best first: what is compared in the high bits, and the index in the lowest 32.
    keys: Vec<u128>,
    /// The number that each point was chiefly ranked by.
    merits: Vec<f64>,
}

impl Ranking {
    pub fn new(space: &Space, population: usize, method: Constraints) -> Self {
        Self {
            method,
            constraints: space.constraints(),
            lagrangian: Lagrangian::new(space, population),
            keys: vec![0; population],
            merits: vec![0.0; population],
        }
    }

    /// Failures come last. Ties go by index, which is as good as by lot.
    pub fn sort(&mut self, outcomes: Outcomes<'_>) {
        let scores = outcomes.scores;
        self.merits.iter_mut().zip(scores).for_each(|(merit, score)| *merit = score.value);
        if self.constraints > 0 && self.method == Constraints::Lagrangian {
            self.lagrangian.observe(outcomes);
            let rows = outcomes.constraints.chunks_exact(self.constraints);
            for (merit, row) in self.merits.iter_mut().zip(rows) {
                *merit = self.lagrangian.merit(*merit, row);
            }
            self.lagrangian.adapt();
        }
        for (index, (key, &merit)) in self.keys.iter_mut().zip(&self.merits).enumerate() {
            *key = ordinal(merit) << 64 | index as u128;
        }
        self.keys.sort_unstable();
        if self.constraints > 0 && self.method == Constraints::FeasibilityFirst {
            self.sort_by_violation(scores);
        }
    }

    fn sort_by_violation(&mut self, scores: &[Score]) {
        for (rank, key) in self.keys.iter_mut().enumerate() {
            let index = *key as u32 as usize;
            *key = ordinal(scores[index].violation) << 64 | (rank as u128) << 32 | index as u128;
        }
        self.keys.sort_unstable();
        let least = scores[self.index(0)].violation;
        for (merit, score) in self.merits.iter_mut().zip(scores) {
            if score.violation != least {
                *merit = f64::INFINITY;
            }
        }
        // While violations tell the points apart, it is they that show progress.
        if least > 0.0 && scores[self.index(scores.len() / 2)].violation > least {
            self.merits.iter_mut().zip(scores).for_each(|(merit, score)| *merit = score.violation);
        }
    }

    /// The point that has this rank.
    #[inline(always)]
    pub fn index(&self, rank: usize) -> usize {
        self.keys[rank] as u32 as usize
    }

    /// The merit of the point that has this rank. A failure's is infinite.
    pub fn merit(&self, rank: usize) -> f64 {
        self.merits[self.index(rank)].min(f64::INFINITY)
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        self.method.exchange(archive)?;
        self.lagrangian.exchange(archive)
    }
}

/// An integer in the order of `value`, with both zeros alike and NaN last.
fn ordinal(value: f64) -> u128 {
    let bits = (value + 0.0).to_bits();
    let ordered = bits ^ ((bits as i64 >> 63) as u64 | 1 << 63);
    if value.is_nan() { u64::MAX } else { ordered }.into()
}
