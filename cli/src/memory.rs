//! Asks for memory ahead of the command's own large allocations, whose failure would abort.

/// For each number of a report: as JSON, as that printed, and as text.
pub const REPORTED: u64 = 160;

/// Fails unless there is room for `count` things of so many bytes.
pub fn require(count: usize, bytes: u64) -> zekit::Result<()> {
    zekit::require_memory((count as u64).saturating_mul(bytes))
}
