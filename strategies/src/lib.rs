//! Optimisers that think on the host, and leave evaluating to their caller.
//!
//! A [`Strategy`] proposes a batch of points and learns from their [`Outcomes`]. It knows nothing
//! of devices, formulas or clocks, so a run is the same wherever its points are evaluated and
//! however it is paused.

pub mod cma;
mod outcome;
mod random;
mod space;
mod strategy;

pub use cma::{Cma, CmaOptions};
pub use outcome::{Outcomes, Score};
pub use random::Random;
pub use space::{Axis, Grid, Space};
pub use strategy::{Allowance, Strategy};
