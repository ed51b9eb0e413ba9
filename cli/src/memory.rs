//! Asks for memory ahead of the command's own large allocations, whose failure would abort.

use std::fmt::Display;
use std::io;

use zekit::Error;

/// For each number of a report: as JSON, as that printed, and as text.
pub const REPORTED: u64 = 160;

/// Fails unless there is room for `count` things of so many bytes.
pub fn require(count: usize, bytes: u64) -> zekit::Result<()> {
    zekit::require_memory((count as u64).saturating_mul(bytes))
}

/// Why `source` could not be read. A lack of memory is no fault of the input.
pub fn unread(source: impl Display, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => {
            Error::OutOfMemory(format!("the host cannot spare the memory to read {source}"))
        }
        _ => Error::InvalidArgument(format!("{source}: {error}")),
    }
}
