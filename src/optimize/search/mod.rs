//! What proposes points and learns from them: a rule's population, in native loops on the host or
//! in kernels on any device, or a strategy.

mod host;
mod kernels;
mod nsga;
mod pace;
mod places;
mod rule;
mod state;
mod strategy;

use zekit_checkpoint::Archive;
use zekit_kernels::optimize::Parameters;
use zekit_strategies::{Allowance, Score};

pub use kernels::trace_kernels;
pub use nsga::{Breed, Survival};
pub use rule::Method;
pub use strategy::{Recipe, given, polish, strategy};

use super::budget::Clock;
use super::evaluate::Results;
use super::front::Collector;
use crate::Result;
use crate::runtime::Buffer;

/// The options of a rule that may change from one round to the next.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    pub seed: u64,
    pub parameters: Parameters<f64>,
}

/// A generation, or the first population.
#[derive(Clone, Copy, Default)]
pub struct Round {
    /// How many came before it.
    pub number: u32,
    pub moves: Moves,
    pub left: Allowance,
}

/// Migrants that have been evaluated.
#[derive(Clone, Copy)]
pub struct Arrivals<'a> {
    /// A row for each, exact in the run's precision.
    pub coordinates: &'a [f64],
    pub results: &'a Results,
    /// The one that is better than any point before, if any is.
    pub record: Option<usize>,
}

pub trait Search: Send {
    /// Makes the round's batch, and returns how many points it has.
    fn propose(&mut self, round: Round) -> Result<usize>;
    /// Writes the values of the batch's points from row `first` on.
    fn fetch(&mut self, first: usize, points: &mut [f64]) -> Result<()>;
    /// The same values in the run's precision, if they were made on the device.
    fn on_device(&self) -> Option<&Buffer> {
        None
    }
    /// Learns from the whole batch. Returns a row that is its best point from now on, ties included.
    fn select(&mut self, round: Round, results: &Results) -> Result<Option<usize>>;
    /// With several objectives, replaces what is collected by its population.
    fn survivors(&mut self, _: &mut Collector) -> Result<()> {
        Ok(())
    }
    /// With one objective, the values of up to `most` of its best points before a round that is not
    /// the first, in order.
    fn elite(&mut self, _round: u32, _most: usize) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }
    /// Whether it has done no part of a round for which no batch is open.
    fn is_between(&self, _round: u32) -> bool {
        true
    }
    /// Lets migrants compete with its own points, before a round that is not the first.
    fn admit(&mut self, round: Round, arrivals: Arrivals<'_>) -> Result<()>;
    /// Itself, if it evaluates its own points. It then has no batches.
    fn fused(&mut self) -> Option<&mut dyn Fused> {
        None
    }
    /// Whether more evaluations are unlikely to help.
    fn has_converged(&self) -> bool {
        false
    }
    /// Goes back to before round 0.
    fn restart(&mut self);
    /// Saves or restores its state before `round`, whose batch has `open` points if it is proposed.
    fn exchange(&mut self, archive: &mut Archive, round: Round, open: usize) -> Result<()>;
}

/// A stretch of a run.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    /// The round to start or continue.
    pub round: Round,
    /// The most rounds to finish: at least one, and fewer than the kernels' trail holds.
    pub most: u32,
    /// No round follows one whose best feasible value is at most this.
    pub target: Option<f64>,
    pub clock: Clock<'a>,
}

/// A search that runs all three stages itself.
pub trait Fused {
    /// Adds the best score after each round that it finishes to `trail`. An infeasible one has no
    /// value, and a rough violation. A part of a round that is left is continued next time.
    fn advance(&mut self, slice: Slice<'_>, trail: &mut Vec<Score>) -> Result<()>;
    /// With one objective, writes the values of the best point when the last round finished.
    fn best(&mut self, _: &mut [f64]) -> Result<()> {
        Ok(())
    }
}
