//! Optimising a function within bounds and constraints.
//!
//! ```
//! use zekit::optimize::{Optimizer, Problem};
//!
//! let mut problem = Problem::new();
//! problem.add_variable("x", 3, -5.0, 5.0)?;
//! problem.add_objective("sum((x - 1)^2)")?;
//! let optimizer = Optimizer::new(None, &problem, "pso")?;
//! optimizer.run()?;
//! assert!(optimizer.best()?.value < 1e-12);
//! # Ok::<(), zekit::Error>(())
//! ```

mod algorithms;
mod binding;
pub(crate) mod budget;
mod builtin;
pub(crate) mod control;
mod evaluate;
mod front;
mod history;
mod job;
mod migration;
mod optimizer;
mod options;
mod problem;
mod report;
mod run;
mod schedule;
mod search;
mod setup;
mod track;

pub use algorithms::{ALGORITHMS, Algorithm, DEFAULT_ALGORITHM};
pub use builtin::{BUILTINS, Builtin};
pub use optimizer::Optimizer;
pub(crate) use options::{COMMON, MAX_GENERATIONS};
pub use problem::{Batch, DeviceBatch, MAX_DATA, MAX_DIMENSIONS, MAX_THREADS, Problem, Variable};
pub use report::{Front, Milestone, Progress, Solution, Stop};
pub use schedule::Tuning;
pub use zekit_kernels::optimize::Workplace;

pub use crate::Precision;
