//! Building blocks on whole arrays: reduce, scan, compact, histogram, random fills and sort.
//!
//! Each is a method of [`Workspace`](crate::Workspace).
//!
//! ```
//! use zekit::Workspace;
//! use zekit::primitives::Prefix;
//! use zekit::workspace::Output;
//!
//! let (weights, mut sums, mut heaviest) = ([0.5_f32, 2.0, 1.5], [0.0; 3], 0);
//! Workspace::shared().scan(Prefix::Inclusive, &weights, &mut sums)?;
//! Workspace::shared().argmax(&weights, Output::one(&mut heaviest))?;
//! assert_eq!((sums, heaviest), ([0.5, 2.5, 4.0], 1));
//! # Ok::<(), zekit::Error>(())
//! ```

mod compact;
mod histogram;
mod pieces;
mod random;
mod reduce;
mod relay;
mod scan;
pub mod sort;

pub use histogram::MAX_BINS;
pub use random::{Draws, Integer};
pub use zekit_kernels::primitives::Element;
pub use zekit_kernels::primitives::compact::native::Flag;
pub use zekit_kernels::primitives::scan::Prefix;
