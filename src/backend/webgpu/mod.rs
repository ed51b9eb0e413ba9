//! What holds for WebGPU anywhere.

pub mod bytes;
mod limits;

pub use limits::{Limits, padded};
