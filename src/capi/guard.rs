//! What surrounds the body of every fallible function.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use super::float_mode;
use super::status::{Outcome, zekit_status};
use crate::{Error, logging};

/// Runs `body` in our floating-point mode, and turns a failure or a panic into a status.
pub fn guard(body: impl FnOnce() -> Outcome) -> zekit_status {
    float_mode::standard(|| {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            silence_panics();
            logging::refuse_reentry()?;
            logging::from_environment();
            body()
        }));
        match outcome.unwrap_or_else(|panic| Err(Error::Internal(message(&*panic)).into())) {
            Ok(()) => zekit_status::ZEKIT_OK,
            Err(failure) => failure.report(),
        }
    })
}

fn message(panic: &(dyn Any + Send)) -> String {
    let literal = || panic.downcast_ref::<&str>().map(|&text| text.to_owned());
    panic.downcast_ref::<String>().cloned().or_else(literal).unwrap_or_else(|| "a panic".to_owned())
}

/// Keeps our panics off the host's terminal. Other Rust code in a static link keeps its hook.
fn silence_panics() {
    static HOOKED: Once = Once::new();
    if thread::panicking() {
        return;
    }
    HOOKED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            #[cfg(target_arch = "wasm32")]
            crate::host::report_panic(&panic.to_string());
            let on_worker = || thread::current().name().is_some_and(|n| n.starts_with("zekit-"));
            if !(float_mode::inside_call() || on_worker()) {
                previous(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::process::Command;

    use super::*;
    use crate::capi::status::zekit_last_error;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let status = guard(|| panic!("lane {} is on fire", std::hint::black_box(7)));
        assert_eq!(status, zekit_status::ZEKIT_INTERNAL_ERROR);
        // SAFETY: the message is a C string until the next failure.
        let message = unsafe { CStr::from_ptr(zekit_last_error()) };
        assert_eq!(message, c"internal error in zekit: lane 7 is on fire");
    }

    #[test]
    fn a_panic_prints_nothing() {
        let test = "capi::guard::tests::a_panic_becomes_a_status_and_a_message";
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output = command.args(["--exact", test, "--nocapture"]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
}
