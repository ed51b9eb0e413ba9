//! Optimisers that think on the host, and leave evaluating to their caller.
//!
//! A [`Strategy`] proposes a batch of points and learns from their [`Outcomes`]. It knows nothing
//! of devices, formulas or clocks, so a run is the same wherever its points are evaluated and
//! however it is paused.

mod auto;
mod candidate;
pub mod cma;
mod geometry;
mod lshade;
mod outcome;
mod polish;
mod random;
mod space;
mod strategy;

pub use auto::{Auto, AutoOptions};
pub use cma::{Cma, CmaOptions};
pub use lshade::{LShade, LShadeOptions};
pub use outcome::{Outcomes, Score};
pub use polish::Polish;
pub use random::Random;
pub use space::{Axis, Grid, Space};
pub use strategy::{Allowance, Strategy};
