//! What a run tells its user.

use super::Precision;
use crate::{Error, Result};

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It ran all its generations.
    Generations,
    /// Its budget of evaluations allows no more.
    Evaluations,
    /// Its time was up.
    Seconds,
    /// A feasible point reached the target.
    Target,
    /// The best point stopped improving. That says nothing of how good it is.
    Stall,
    /// It had no budget, has a feasible point, and its algorithm expects no better one.
    Converged,
    /// It was asked to stop.
    Cancelled,
}

impl Stop {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generations => "generations",
            Self::Evaluations => "evaluations",
            Self::Seconds => "seconds",
            Self::Target => "target",
            Self::Stall => "stall",
            Self::Converged => "converged",
            Self::Cancelled => "cancelled",
        }
    }
}

/// A point and what evaluating it gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// The coordinates.
    pub x: Vec<f64>,
    /// The objective there.
    pub value: f64,
    /// The sum of what the constraints are missed by, for equalities beyond the tolerance.
    pub violation: f64,
    /// Each constraint's value, in the [problem's order](super::Problem::constraints). For a
    /// formula that is the lesser side minus the greater, or the left minus the right.
    pub constraints: Vec<f64>,
}

impl Solution {
    /// Whether it meets every constraint.
    pub fn is_feasible(&self) -> bool {
        self.violation == 0.0
    }
}

/// The points of a run that no other dominates, one for each row of values, in the order of the
/// first objective from best to worst.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Front {
    /// A row of coordinates for each point.
    pub x: Vec<f64>,
    /// A row of objectives for each point.
    pub values: Vec<f64>,
    /// What each misses the constraints by: 0, unless no feasible point was found.
    pub violation: f64,
}

/// A generation that improved the best feasible value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Milestone {
    /// Points evaluated by its end.
    pub evaluations: u64,
    /// The new best value.
    pub value: f64,
}

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Generations finished after the first population, without those of a final polish.
    pub generations: u64,
    /// Points evaluated.
    pub evaluations: u64,
    /// How often it has [received migrants](super::Optimizer::receive_migrants).
    pub migrations: u64,
    /// Time spent running, without choosing a device or compiling.
    pub seconds: f64,
    /// How much of the budget is spent, from 0 to 1.
    pub fraction: f64,
    /// The best point's value, once an evaluation has succeeded, if there is one objective.
    pub best: Option<f64>,
    /// What that point misses the constraints by.
    pub violation: f64,
    /// Why the last step ended the run, if it did.
    pub stop: Option<Stop>,
    /// The device's selector, from the first step on.
    pub device: Option<String>,
    /// The precision of the best value, from the first step on.
    pub precision: Option<Precision>,
    /// Which precisions were used and why, as a sentence.
    pub precision_note: Option<&'static str>,
}

impl Progress {
    pub(super) fn require_best(&self) -> Result<()> {
        match (self.best, self.evaluations) {
            (Some(_), _) => Ok(()),
            (None, 0) => Err(Error::NoValidPoint("no point has been evaluated yet".into())),
            (None, count) => Err(Error::NoValidPoint(format!(
                "no valid point was found: the objective or a constraint was NaN at all {count} points"
            ))),
        }
    }
}
