//! Every way in which a call can fail.

use zekit_checkpoint::Damage;
use zekit_compiler::formula::closest;

/// A failure, by what the caller can do about it. The text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An argument, option or order of calls is wrong.
    #[error("{0}")]
    InvalidArgument(String),
    /// A formula does not compile. The text underlines the place.
    #[error("{0}")]
    Formula(String),
    /// A module does not build. The text has the compiler's log.
    #[error("{0}")]
    Build(String),
    /// There is no such device.
    #[error("{0}")]
    NoDevice(String),
    /// The device cannot do this job.
    #[error("{0}")]
    Unsupported(String),
    /// The host or the device has too little memory.
    #[error("{0}")]
    OutOfMemory(String),
    /// The device was reset, removed or stopped answering. Everything made from it is dead.
    #[error("{0}")]
    DeviceLost(String),
    /// A driver failed in a way that the caller could not foresee.
    #[error("{0}")]
    Driver(String),
    /// Another call is using the object.
    #[error("{0}")]
    Busy(String),
    /// No point that was evaluated had a value other than NaN.
    #[error("{0}")]
    NoValidPoint(String),
    /// The caller's own objective could not evaluate a batch.
    #[error("{0}")]
    Objective(String),
    /// A checkpoint is damaged, or belongs to another problem or algorithm.
    #[error("{0}")]
    Checkpoint(String),
    /// A file could not be read or written.
    #[error("{0}")]
    File(String),
    /// Another thread asked for the call to end.
    #[error("{0}")]
    Cancelled(String),
    /// A fault in zekit itself.
    #[error("internal error in zekit: {0}")]
    Internal(String),
}

impl From<Damage> for Error {
    fn from(damage: Damage) -> Self {
        let kind = match damage {
            Damage::Refused(_) => Self::Checkpoint,
            Damage::File(_) => Self::File,
            Damage::OutOfMemory(_) => Self::OutOfMemory,
        };
        kind(damage.to_string())
    }
}

/// The result of any fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The end of a message about an unknown name: a near one, or else all of them if they are few.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match closest(name, known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if (1..=20).contains(&known.len()) => format!("; there are {}", known.join(", ")),
        None => String::new(),
    }
}

/// Returns [`Error::InvalidArgument`] with the formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::InvalidArgument(format!($($message)+)));
        }
    };
}
pub(crate) use require;
