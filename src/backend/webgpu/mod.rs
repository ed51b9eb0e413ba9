//! WebGPU. Only `native` knows wgpu: the rest holds for a browser too.

pub mod bytes;
mod limits;
#[cfg(all(feature = "webgpu", any(unix, windows)))]
mod native;

pub use limits::{Limits, padded};
#[cfg(all(feature = "webgpu", any(unix, windows)))]
pub use native::discover;

/// Says why there are no devices.
#[cfg(all(not(feature = "webgpu"), any(unix, windows)))]
pub fn discover() -> super::Discovery {
    Err("this build of zekit leaves it out: use a release package, or the feature `webgpu`".into())
}
