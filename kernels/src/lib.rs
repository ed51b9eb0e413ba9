//! Every zekit kernel, once, as ordinary Rust that traces to the IR.
//!
//! This crate knows nothing of drivers or C.

pub mod catalog;
pub mod distance;
pub mod elementwise;
pub mod fit;
pub mod nbody;
pub mod optimize;
pub mod pareto;
pub mod primitives;
pub mod snn;
pub mod tour;
