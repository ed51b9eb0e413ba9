//! What an algorithm must do.

use zekit_checkpoint::{Archive, Damage};

use crate::Outcomes;

/// What is left of a run's budget. With neither limit, the run may end at any time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    /// Points that may still be evaluated. A batch that is longer is cut short, and ends the run.
    pub evaluations: Option<u64>,
    /// Batches that may still be evaluated, the next one included.
    pub batches: Option<u64>,
}

/// A search that never ends by itself. [`propose`](Self::propose) and [`select`](Self::select)
/// alternate, and its state may be saved between any two calls.
pub trait Strategy: Send {
    /// Replaces `points` with the next batch: at least one row of finite coordinates, each within
    /// its [axis](crate::Axis). The caller snaps a copy to the grids before it evaluates.
    fn propose(&mut self, left: Allowance, points: &mut Vec<f64>);

    /// Learns from the batch that was just proposed.
    fn select(&mut self, points: &[f64], outcomes: Outcomes<'_>);

    /// Rows of up to `most` of its population's best points, in order, if it keeps a population.
    fn elite(&self, _most: usize) -> Vec<f64> {
        Vec::new()
    }

    /// Learns from points of other searches, after a [`select`](Self::select). `record` is the row
    /// that is better than any point before, if one is.
    fn admit(&mut self, _points: &[f64], _: Outcomes<'_>, _record: Option<usize>) {}

    /// Whether more evaluations are unlikely to help, which ends a run that was given no budget.
    fn has_converged(&self) -> bool;

    /// Saves its state, or restores it into a strategy that was newly made for the same space.
    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage>;
}
