//! CMA-ES, as single runs and with restarts.

mod awkward;
mod constraints;
mod memory;
mod pycma;
mod resuming;
#[path = "../support/mod.rs"]
mod support;

use support::{Objective, rastrigin, rosenbrock, space, sphere, whole};
use zekit_strategies::{Cma, CmaOptions, Space, Strategy};

type Search = support::Search<Cma>;

impl Search {
    fn new(space: &Space, options: CmaOptions) -> Self {
        Self::of(space, Cma::new(space, options))
    }
}

/// A search with the default options, once it says that it has converged.
#[track_caller]
fn converged(space: &Space, objective: Objective, budget: usize) -> Search {
    Search::new(space, CmaOptions::default())
        .until(objective, budget, |search| search.strategy.has_converged())
}
