//! Ending long work tidily on Ctrl-C or SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::{SIGNALLED, say};

/// Does `work`, which a first SIGINT or SIGTERM cancels, and gives that signal's number too.
pub fn cancelling_on_signals<T>(
    cancel: impl Fn() + Send,
    work: impl FnOnce() -> T,
) -> (T, Option<u8>) {
    const POLL: Duration = Duration::from_millis(20);
    let (caught, is_insistent) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    // Only a second Ctrl-C gives up waiting: `timeout` and job schedulers repeat SIGTERM at once.
    let status = i32::from(SIGNALLED) + SIGINT;
    let installed = flag::register_conditional_shutdown(SIGINT, status, is_insistent.clone())
        .and_then(|_| flag::register_usize(SIGINT, caught.clone(), SIGINT as usize))
        .and_then(|_| flag::register_usize(SIGTERM, caught.clone(), SIGTERM as usize));
    let warn = |error| say("warning", format_args!("Ctrl-C will not keep the results: {error}"));
    installed.map(drop).unwrap_or_else(warn);
    let signal = || Some(caught.load(Relaxed) as u8).filter(|&signal| signal != 0);
    let is_insistent = &is_insistent;
    let result = std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        let watcher = std::thread::Builder::new().spawn_scoped(scope, move || {
            while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if signal().is_some() {
                    cancel();
                    is_insistent.store(true, Relaxed);
                }
            }
        });
        if let Err(error) = watcher {
            // Nothing would hear of a signal, so it must end the process.
            for signal in [SIGINT, SIGTERM] {
                _ = flag::register_conditional_default(signal, Arc::new(true.into()));
            }
            warn(error);
        }
        work()
    });
    (result, signal())
}
