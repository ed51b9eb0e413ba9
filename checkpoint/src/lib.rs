//! State as named arrays.

/// Why a checkpoint is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Damage(pub String);

/// Named arrays that are being saved or restored.
pub struct Archive;
