//! Surviving `fork`, which copies every lock but only one thread.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use crate::{Error, Result, platform};

static GENERATION: AtomicU32 = AtomicU32::new(0);

/// A number that differs between a process and its forked child, and costs no system call.
#[inline]
pub fn generation() -> u32 {
    #[cfg(unix)]
    {
        use std::sync::atomic::AtomicBool;
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        extern "C" fn count() {
            GENERATION.fetch_add(1, Relaxed);
        }
        // Threads that race here each add a handler, which does no harm.
        if !IS_WATCHING.load(Relaxed) {
            // SAFETY: the handler touches only an atomic.
            IS_WATCHING
                .store(unsafe { libc::pthread_atfork(None, None, Some(count)) } == 0, Relaxed);
        }
    }
    GENERATION.load(Relaxed)
}

/// A mutex that gives an error, rather than wait for ever, if its holder was left behind by a fork.
#[derive(Default)]
pub struct Lock<T> {
    mutex: Mutex<T>,
    /// The generation in which it was last taken.
    taken_in: AtomicU32,
}

impl<T> Lock<T> {
    /// An open lock.
    pub const fn new(value: T) -> Self {
        Self { mutex: Mutex::new(value), taken_in: AtomicU32::new(0) }
    }

    /// Waits for the lock.
    pub fn lock(&self) -> Result<MutexGuard<'_, T>> {
        self.try_lock().map_or_else(|| self.contend(), Ok)
    }

    /// The lock, if it is free.
    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        let generation = generation();
        let guard = match self.mutex.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poison)) => poison.into_inner(),
            Err(TryLockError::WouldBlock) => return None,
        };
        self.taken_in.store(generation, Relaxed);
        Some(guard)
    }

    #[cold]
    fn contend(&self) -> Result<MutexGuard<'_, T>> {
        // A holder in this process may not have said so yet.
        for _ in 0..100 {
            if self.taken_in.load(Relaxed) == generation() {
                return Ok(platform::lock(&self.mutex));
            }
            std::thread::sleep(Duration::from_millis(1));
            if let Some(guard) = self.try_lock() {
                return Ok(guard);
            }
        }
        Err(Error::Busy("another thread was using this when the process forked".into()))
    }
}
