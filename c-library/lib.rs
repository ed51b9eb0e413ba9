//! The C API is `src/capi`. Linking it in a crate of its own lets the libraries and the command
//! share one compilation of everything else.

#[cfg(target_arch = "wasm32")]
mod wasm;

use implementation as _;
