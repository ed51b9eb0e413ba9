//! The facts that decide where and how work is scheduled.

use zekit_kernels::optimize::{Objective, Shape};

use super::problem::Model;
use super::search::Method;
use super::{Precision, Tuning};

/// Rounds of a fixed size.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub model: &'a Model,
    pub shape: Shape,
    /// What proposes and selects, if a round does more than evaluate.
    pub method: Option<Method>,
    /// What a round evaluates, if it does.
    pub formula: Option<&'a Objective>,
    pub population: u32,
    pub precision: Precision,
    pub tuning: Tuning,
}

impl<'a> Job<'a> {
    /// Evaluating the model's formula at `count` points.
    pub fn measuring(model: &'a Model, count: u32, precision: Precision) -> Self {
        let (shape, formula, tuning) = (model.shape, model.formula.as_ref(), Tuning::default());
        Self { model, shape, method: None, formula, population: count, precision, tuning }
    }

    /// Advancing a population, with the objective fused in if that is a formula.
    pub fn advancing(self, method: Method, tuning: Tuning) -> Self {
        let formula = self.formula.filter(|_| self.model.is_all_formula);
        Self { method: Some(method), formula, tuning, ..self }
    }

    /// Operations that each lane of a team spends on one evaluation.
    pub fn work(&self, team_width: u32) -> f64 {
        self.formula.map_or(0.0, |objective| objective.formula.work(team_width))
    }

    /// Rows that each individual has.
    pub fn rows(&self) -> u32 {
        self.method.map_or(1, |method| method.rows)
    }

    /// Bytes in all the state: rows, two standings for each individual, and a callback's batch.
    pub fn bytes(&self) -> u64 {
        let size = u64::from(self.precision.bytes());
        let batch = match self.formula {
            Some(_) => 0,
            None => (u64::from(self.shape.stride) + 2) * (size + 8),
        };
        self.elements() * size + u64::from(self.population) * (2 * (size + 4) + batch)
    }

    /// Elements in all the individuals' rows.
    pub fn elements(&self) -> u64 {
        u64::from(self.population) * u64::from(self.rows()) * u64::from(self.shape.stride)
    }
}
