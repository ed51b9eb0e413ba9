//! Who may use a search while it runs, and who is told of its progress.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use super::Progress;
use crate::platform::lock;
use crate::{Error, Result};

pub const IDLE: u8 = 0;
const STEPPING: u8 = 1;
/// Running, and between two steps.
pub const REPORTING: u8 = 2;

pub type Observer = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync;

#[derive(Default)]
pub struct Control {
    activity: AtomicU8,
    observer: Mutex<Option<Arc<Observer>>>,
}

/// Marks a search as running until it is dropped.
pub struct Running<'a>(&'a AtomicU8);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.store(IDLE, Relaxed);
    }
}

fn busy() -> Error {
    Error::Busy("the optimiser is running".into())
}

impl Control {
    pub fn begin(&self) -> Result<Running<'_>> {
        self.activity.compare_exchange(IDLE, STEPPING, Relaxed, Relaxed).map_err(|_| busy())?;
        Ok(Running(&self.activity))
    }

    pub fn on_progress(&self, observer: Option<Arc<Observer>>) {
        // The old one is dropped unlocked, as it may own anything.
        let _old = std::mem::replace(&mut *lock(&self.observer), observer);
    }

    /// Tells the observer of a step, and gives its answer.
    pub fn report(&self, progress: impl FnOnce() -> Progress) -> ControlFlow<()> {
        let Some(observer) = lock(&self.observer).clone() else { return ControlFlow::Continue(()) };
        self.activity.store(REPORTING, Relaxed);
        let flow = observer(&progress());
        self.activity.store(STEPPING, Relaxed);
        flow
    }

    /// Waits for calls that end by themselves, but never for a run, whose callback might be waiting
    /// for this thread.
    pub fn claim<'a, T>(&self, state: &'a Mutex<T>, tolerated: u8) -> Result<MutexGuard<'a, T>> {
        loop {
            if ![IDLE, tolerated].contains(&self.activity.load(Relaxed)) {
                return Err(busy());
            }
            match state.try_lock() {
                Ok(state) => return Ok(state),
                Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(20)),
            }
        }
    }
}
