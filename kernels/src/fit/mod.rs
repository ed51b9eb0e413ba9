//! Least squares.
//!
//! A [`Descent`] and the [`summarize`] that follows it are written once, over a [`Scalar`]. The
//! [`sets`] kernels trace them, with a data set or a starting point for each work-item. For one set
//! the host runs them on wider numbers, with sums from the [`rows`] kernels.

mod algebra;
mod descent;
mod loss;
mod model;
pub mod rows;
pub mod sets;
mod summary;

pub use algebra::{Scalar, Sums, pair, pairs};
pub use descent::{Descent, Rules, descent_width};
pub use loss::Loss;
pub use model::{Model, Numbers, Units};
pub use summary::{Doubt, Ending, Flag, Outcome, Record, TOTALS, summarize};
