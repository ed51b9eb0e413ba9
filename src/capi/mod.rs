//! The C boundary: convert, call, convert.
//!
//! cbindgen writes `include/zekit.h` from this module, so the comments on exported items are the
//! manual, and speak C. The conventions that open the header are in `cbindgen.toml`. They are the
//! safety contract of every function here.

#![expect(non_camel_case_types, reason = "these are the names that C sees")]

mod algorithm;
mod arguments;
mod ask_tell;
mod buffer;
mod catalog;
mod checkpoint;
mod colony;
mod context;
mod device;
mod distance;
mod fit;
mod fit_results;
mod float_mode;
mod front;
mod guard;
mod handle;
mod indicators;
mod islands;
mod kernel;
mod kernel_objective;
mod logging;
mod module;
mod nbody;
mod network;
mod objective;
mod optimizer;
mod pareto;
mod primitives;
mod problem;
mod program;
mod queue;
mod random;
mod recording;
mod slot;
mod sort;
mod status;
mod texts;
mod workspace;

use std::ffi::c_char;

/// The version of the library that is running, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn zekit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
