//! The polish, L-SHADE, and `auto`, which is made of them.

mod auto;
mod lshade;
mod polish;
mod resuming;
#[path = "../support/mod.rs"]
mod support;

use support::{Objective, Search};
use zekit_strategies::Strategy;

impl<S: Strategy> Search<S> {
    /// Fails unless it says within `budget` evaluations that it has converged.
    #[track_caller]
    fn converge(self, objective: Objective, budget: usize) -> Self {
        self.until(objective, budget, |search| search.strategy.has_converged())
    }

    /// Uses up a budget that the strategy knows of.
    fn spend(mut self, objective: Objective, budget: usize) -> Self {
        self.budget = Some(budget);
        while self.evaluations < budget {
            self.propose();
            self.points.truncate((budget - self.evaluations) * self.space.dimensions());
            self.select(objective);
        }
        self
    }
}

/// Noise between -0.5 and 0.5 that depends on every bit of the point.
fn noise(x: &[f64]) -> f64 {
    let mix = |hash: u64, x: &f64| {
        (hash.rotate_left(29) ^ x.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (x.iter().chain(x).fold(1, mix) >> 11) as f64 / (1_u64 << 53) as f64 - 0.5
}

/// The least of `x + y` on the unit circle is -√2.
fn on_circle(x: &[f64], constraints: &mut Vec<f64>) -> f64 {
    constraints.push(x[0] * x[0] + x[1] * x[1] - 1.0);
    x[0] + x[1]
}
