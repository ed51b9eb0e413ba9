//! What zekit's results must be, written as plainly as possible.
//!
//! The conformance tests and `zekit selftest` both judge devices by these. They take the names of
//! types and options from the kernels, and no logic but Philox, which has its own known answers.

pub mod distance;
pub mod functions;
pub mod nbody;
pub mod pareto;
pub mod primitives;
mod random;

pub use random::Random;
