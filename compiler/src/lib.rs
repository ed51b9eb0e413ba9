//! From one description of a kernel to code for every device.
//!
//! Kernels are ordinary Rust, [traced](trace) into a small typed [IR](ir). The [emitters](emit)
//! turn that into SPIR-V or PTX, and the [interpreter] runs it on the CPU. Every operation is
//! exactly rounded and nothing is contracted, so all of them give the same bits, unless a kernel
//! asks for an [approximation](ir::Approximation).
//!
//! This crate knows nothing of devices or algorithms.

pub mod emit;
pub mod formula;
#[cfg(any(target_arch = "wasm32", test))]
mod fused;
pub mod inspect;
pub mod interpreter;
pub mod ir;
mod machine;
pub mod math;
pub mod number;
pub mod philox;
pub mod simd;
pub mod terms;
pub mod trace;
