//! State as named arrays, in a safetensors file with a kind, a format version and a checksum.
//!
//! One function describes a type's state, and serves both to save and to restore it:
//!
//! ```
//! use zekit_checkpoint::{Archive, Damage, FINITE};
//!
//! fn exchange(mean: &mut [f64], archive: &mut Archive) -> Result<(), Damage> {
//!     archive.check("dimensions", mean.len())?;
//!     archive.array_in("mean", mean, FINITE)
//! }
//!
//! let mut saved = Archive::new("optimizer");
//! exchange(&mut [1.0, 2.0], &mut saved)?;
//! let bytes = saved.to_bytes()?;
//!
//! let mut mean = [0.0; 2];
//! exchange(&mut mean, &mut Archive::from_bytes("optimizer", &bytes)?)?;
//! assert_eq!(mean, [1.0, 2.0]);
//! # Ok::<(), Damage>(())
//! ```
//!
//! A refusal may come after some fields were overwritten, so restore into a new value and keep it
//! only on success.

mod archive;
mod draft;
mod element;
mod file;
mod format;

use std::ops::RangeInclusive;

pub use archive::Archive;
pub use element::Element;

/// Every number but NaN and the infinities.
pub const FINITE: RangeInclusive<f64> = f64::MIN..=f64::MAX;

/// Why a checkpoint was not saved or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    /// It is damaged, or does not belong to what it was to be restored into.
    #[error("{0}")]
    Refused(String),
    /// Its file could not be read or written.
    #[error("{0}")]
    File(String),
    /// The host has no room for it.
    #[error("the host cannot spare {0} bytes for a checkpoint")]
    OutOfMemory(u64),
}

/// An empty vector with room for `count` items, or an error where `with_capacity` would abort.
fn room_for<T>(count: usize) -> Result<Vec<T>, Damage> {
    /// What a large array must leave for names and headers, which cannot fail.
    const SPARE_BYTES: usize = 1 << 20;
    let (mut items, bytes) = (Vec::new(), count.saturating_mul(size_of::<T>()));
    let spare = if bytes >= SPARE_BYTES / 4 { SPARE_BYTES / size_of::<T>() } else { 0 };
    let reserved = items.try_reserve_exact(count.saturating_add(spare));
    reserved.map_err(|_| Damage::OutOfMemory(bytes as u64))?;
    items.shrink_to(count);
    Ok(items)
}
