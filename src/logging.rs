//! Where the log goes when the host has no [`log`] logger of its own.
//!
//! The library only uses `log`'s macros, so a disabled level costs one comparison. The C API and the
//! command line call [`from_environment`]; a Rust program may, or may install any other logger.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Once, OnceLock};

pub use log::{Level, LevelFilter};
use log::{Log, Metadata, Record};

use crate::fork::Lock;
use crate::platform::{Instant, setting};
use crate::{Error, Result};

/// Receives each message's level, source and text. Calls never overlap.
pub type Callback = Box<dyn FnMut(Level, &str, &str) + Send>;

struct Logger {
    start: Instant,
    file: Option<File>,
}

static CALLBACK: Lock<Option<Callback>> = Lock::new(None);

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Follows `ZEKIT_LOG`, the first time that it is called.
#[inline]
pub fn from_environment() {
    static READ: Once = Once::new();
    READ.call_once(|| {
        let Some(name) = setting("ZEKIT_LOG") else { return };
        let level = parse_level(&name);
        if set_level(level.clone().unwrap_or(LevelFilter::Warn)).is_ok()
            && let Err(error) = level
        {
            log::warn!("ZEKIT_LOG: {error}");
        }
    });
}

/// The level with this name, in either case.
pub fn parse_level(name: &str) -> Result<LevelFilter> {
    name.parse().map_err(|_| {
        let levels = "off, error, warn, info, debug, trace";
        Error::InvalidArgument(format!("the log level `{name}` is not one of {levels}"))
    })
}

/// A level's name, as [`parse_level`] takes it.
pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warn => "warn",
        Level::Info => "info",
        Level::Debug => "debug",
        Level::Trace => "trace",
    }
}

/// Logs messages of this level and graver ones. Fails if the program has another logger.
pub fn set_level(level: LevelFilter) -> Result<()> {
    static LOGGER: OnceLock<Logger> = OnceLock::new();
    static INSTALLED: OnceLock<bool> = OnceLock::new();
    let mut complaint = None;
    let install = || {
        let file = open_file().map_err(|reason| complaint = Some(reason)).ok().flatten();
        log::set_logger(LOGGER.get_or_init(|| Logger { start: Instant::now(), file })).is_ok()
    };
    if !INSTALLED.get_or_init(install) {
        let reason = "zekit's messages go to the logger that this program has installed";
        return Err(Error::Unsupported(reason.to_owned()));
    }
    log::set_max_level(level);
    if let Some(reason) = complaint {
        log::error!("{reason}");
    }
    Ok(())
}

fn open_file() -> std::result::Result<Option<File>, String> {
    let Some(path) = setting("ZEKIT_LOG_FILE") else { return Ok(None) };
    let file = File::options().create(true).append(true).open(&path);
    file.map(Some).map_err(|error| format!("ZEKIT_LOG_FILE: cannot open {path}: {error}"))
}

/// Sends messages to `callback` instead of the console or the file. Once this returns, the previous
/// callback is not running and is never called again.
pub fn set_callback(callback: Option<Callback>) -> Result<()> {
    refuse_reentry()?;
    *CALLBACK.lock()? = callback;
    Ok(())
}

/// Fails inside the callback, where the code that is logging may hold any of zekit's locks.
#[inline]
pub(crate) fn refuse_reentry() -> Result<()> {
    if IN_CALLBACK.get() {
        return Err(Error::Busy("the log callback may not call zekit".to_owned()));
    }
    Ok(())
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= log::max_level() && !IN_CALLBACK.get()
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let (level, source, message) = (record.level(), record.target(), record.args().to_string());
        if !call_back(level, source, &message) {
            #[cfg(target_arch = "wasm32")]
            crate::host::write_log(level, &format!("[{source}] {message}"));
            if cfg!(target_arch = "wasm32") {
                return;
            }
            let (process, seconds) = (std::process::id(), self.start.elapsed().as_secs_f64());
            let level = level_name(level);
            // One write, so that threads and processes do not mix their lines.
            let line = format!("[{process} {seconds:.6} {level} {source}] {message}\n");
            // A full disk or a closed console is no reason to fail the call that is being logged.
            let _ = match self.file.as_ref() {
                Some(mut file) => file.write_all(line.as_bytes()),
                None => io::stderr().write_all(line.as_bytes()),
            };
        }
    }

    fn flush(&self) {}
}

/// Whether there was a callback.
fn call_back(level: Level, source: &str, message: &str) -> bool {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            IN_CALLBACK.set(false);
        }
    }
    let Ok(mut callback) = CALLBACK.lock() else { return false };
    let Some(callback) = callback.as_mut() else { return false };
    IN_CALLBACK.set(true);
    let _leave = Leave;
    callback(level, source, message);
    true
}
