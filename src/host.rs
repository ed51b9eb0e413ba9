//! What JavaScript gives the library as Wasm, in place of an operating system.
//!
//! `bindings/web/src/worker` implements these imports. Where it can (JSPI), it suspends a call that
//! waits. It never starts another meanwhile, except to cancel, so locks may be held.

use std::cell::Cell;
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Seconds on a clock that never goes back.
    safe fn now() -> f64;
    /// Lets the thread's other tasks run, and returns when to do so next.
    safe fn pause() -> f64;
    fn log(level: u32, text: *const u8, bytes: usize);
    fn panicked(text: *const u8, bytes: usize);
}

/// A moment, as the standard library's is elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(now())
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().duration_since(*self)
    }

    pub fn duration_since(&self, earlier: Self) -> Duration {
        Duration::try_from_secs_f64(self.0 - earlier.0).unwrap_or_default()
    }
}

/// Lets a cancel arrive, if that has waited long enough.
pub fn share_thread() {
    thread_local! {
        static DUE: Cell<f64> = const { Cell::new(0.0) };
    }
    if now() >= DUE.get() {
        DUE.set(pause());
    }
}

/// Writes a line to the console.
pub fn write_log(level: log::Level, line: &str) {
    // SAFETY: the text is only read, during the call.
    unsafe { log(level as u32, line.as_ptr(), line.len()) }
}

/// Gives the cause of the trap that follows, since Wasm cannot unwind.
pub fn report_panic(cause: &str) {
    // SAFETY: as above.
    unsafe { panicked(cause.as_ptr(), cause.len()) }
}
