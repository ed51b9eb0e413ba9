//! How a failure reaches C: a number, and a message kept for the thread.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};

use super::texts::c_string;
use crate::Error;

/// How a call ended. A number keeps its meaning for ever, and later versions may add more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum zekit_status {
    /// The call succeeded.
    ZEKIT_OK = 0,
    /// An argument, an option or the order of calls is wrong.
    ZEKIT_INVALID_ARGUMENT = 1,
    /// A handle is NULL, was freed, is of another kind, or never came from zekit.
    ZEKIT_INVALID_HANDLE = 2,
    /// A formula does not compile. The message underlines the place.
    ZEKIT_INVALID_FORMULA = 3,
    /// There is no such device. The message says what is missing.
    ZEKIT_NO_DEVICE = 4,
    /// The device cannot do this job; another may.
    ZEKIT_UNSUPPORTED = 5,
    /// The host or the device has too little memory.
    ZEKIT_OUT_OF_MEMORY = 6,
    /// The device was reset, removed or stopped answering. Free what was made from it.
    ZEKIT_DEVICE_LOST = 7,
    /// A driver failed.
    ZEKIT_DRIVER_FAILED = 8,
    /// The object is running, on another thread or around this callback.
    ZEKIT_BUSY = 9,
    /// No point evaluated so far had a value other than NaN.
    ZEKIT_NO_VALID_POINT = 10,
    /// The call was cancelled. An optimiser's best point can still be read.
    ZEKIT_CANCELLED = 11,
    /// A fault in zekit itself. Please report it, with the message.
    ZEKIT_INTERNAL_ERROR = 12,
    /// A module does not build. The message has the compiler's log.
    ZEKIT_BUILD_FAILED = 13,
    /// A wait ran out of time. The work goes on.
    ZEKIT_TIMED_OUT = 14,
    /// A checkpoint is damaged, or belongs to another problem or algorithm.
    ZEKIT_INVALID_CHECKPOINT = 15,
    /// A checkpoint's file could not be read or written.
    ZEKIT_FILE_FAILED = 16,
    /// The run ended, and no point met the constraints. The one that came nearest can be read.
    ZEKIT_INFEASIBLE = 17,
    /// A zekit_device_callback returned a failure. Another run offers it the same batch.
    ZEKIT_OBJECTIVE_FAILED = 18,
    /// A fit was still improving when its iterations ran out. Its results can be read.
    ZEKIT_NOT_CONVERGED = 19,
}

/// Why a call does not return `ZEKIT_OK`.
#[derive(Debug)]
pub struct Failure {
    pub status: zekit_status,
    pub message: String,
}

/// What the body of an exported function returns.
pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use zekit_status::*;
        let status = match error {
            Error::InvalidArgument(_) => ZEKIT_INVALID_ARGUMENT,
            Error::Formula(_) => ZEKIT_INVALID_FORMULA,
            Error::Build(_) => ZEKIT_BUILD_FAILED,
            Error::NoDevice(_) => ZEKIT_NO_DEVICE,
            Error::Unsupported(_) => ZEKIT_UNSUPPORTED,
            Error::OutOfMemory(_) => ZEKIT_OUT_OF_MEMORY,
            Error::DeviceLost(_) => ZEKIT_DEVICE_LOST,
            Error::Driver(_) => ZEKIT_DRIVER_FAILED,
            Error::Busy(_) => ZEKIT_BUSY,
            Error::NoValidPoint(_) => ZEKIT_NO_VALID_POINT,
            Error::Objective(_) => ZEKIT_OBJECTIVE_FAILED,
            Error::Checkpoint(_) => ZEKIT_INVALID_CHECKPOINT,
            Error::File(_) => ZEKIT_FILE_FAILED,
            Error::Cancelled(_) => ZEKIT_CANCELLED,
            Error::Internal(_) => ZEKIT_INTERNAL_ERROR,
        };
        Self { status, message: error.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static FAILURES: Cell<u64> = const { Cell::new(0) };
}

/// Runs `callback`, and gives the message of the last call that failed inside it.
pub fn with_cause<R>(callback: impl FnOnce() -> R) -> (R, Option<String>) {
    let before = FAILURES.get();
    let result = callback();
    let message = || LAST_ERROR.try_with(|last| last.borrow().to_string_lossy().into_owned()).ok();
    (result, (FAILURES.get() != before).then(message).flatten())
}

impl Failure {
    /// The same, saying which argument it is about.
    pub fn about(self, name: &str) -> Self {
        Self { message: format!("`{name}`: {}", self.message), ..self }
    }

    /// A wrong argument.
    pub fn argument(message: String) -> Self {
        Error::InvalidArgument(message).into()
    }

    /// Logs the message, and keeps it for [`zekit_last_error`].
    #[cold]
    pub fn report(self) -> zekit_status {
        use zekit_status::{ZEKIT_CANCELLED, ZEKIT_TIMED_OUT};
        let asked_for = matches!(self.status, ZEKIT_CANCELLED | ZEKIT_TIMED_OUT);
        let level = if asked_for { log::Level::Debug } else { log::Level::Error };
        log::log!(target: "zekit", level, "{:?}: {}", self.status, self.message);
        FAILURES.set(FAILURES.get() + 1);
        // Exit handlers run after the thread's storage is gone. They still get the status.
        let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&self.message)));
        self.status
    }
}

/// Why this thread's latest failed call failed, or "" if none has. Never NULL. The text may have
/// several lines, has no final newline, and lasts until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_last_error() -> *const c_char {
    let gone = c"no message is kept once a thread has begun to exit";
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(gone.as_ptr())
}
