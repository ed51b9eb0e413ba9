//! GPU compute with nothing to install.

pub mod backend;
#[cfg(any(feature = "capi", test))]
mod capi;
pub mod catalog;
pub mod distance;
pub mod elementwise;
mod error;
pub mod fit;
mod fork;
#[cfg(target_arch = "wasm32")]
mod host;
pub mod logging;
pub mod nbody;
pub mod optimize;
mod options;
pub mod pareto;
mod platform;
mod precision;
pub mod primitives;
pub mod runtime;
pub mod snn;
pub mod tour;
pub mod workspace;

pub use error::{Error, Result};
pub use options::{OptionInfo, OptionKind};
pub use platform::require_memory;
pub use precision::Precision;
pub use runtime::Device;
pub use workspace::Workspace;
