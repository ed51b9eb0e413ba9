//! MAX-MIN ants for the travelling salesman.
//!
//! An ant is written once, against a [`Machine`](machine::Machine), and is both a [kernel] and a
//! [native] function. It works on whole numbers, so every device builds the same tours.

mod ant;
mod atlas;
mod improve;
mod machine;
mod native;
mod ring;
mod traced;
mod trails;

pub use ant::{Orders, SCRATCH_ARRAYS};
pub use atlas::{Atlas, Costs, MAX_COST, Norm, POINT_WORDS, Shape};
pub use native::native;
pub use traced::kernel;
pub use trails::{Habits, MAX_CANDIDATES, Trails};
