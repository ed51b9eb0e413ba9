//! What zekit takes from the operating system, apart from drivers and threads.

mod allocation;

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use allocation::*;

#[cfg(not(target_arch = "wasm32"))]
pub use std::time::Instant;

#[cfg(target_arch = "wasm32")]
pub use crate::host::{Instant, share_thread};

thread_local! {
    /// The floating-point mode, with its exception flags, of the innermost caller from C that this
    /// thread works for. That caller's own code must run in it.
    pub static HOST_MODE: Cell<Option<u64>> = const { Cell::new(None) };
}

/// How long one step of a run should take.
pub fn step_seconds() -> f64 {
    0.1
}

/// Called between the tasks of a long loop, where Wasm can hear of a cancel.
#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
pub fn share_thread() {}

/// An environment variable, where empty means unset.
pub fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Locks `mutex` even after a panic, which the C boundary has reported already.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Bytes of physical memory, or a container's share of it.
pub fn memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    match system.total_memory() {
        0 => isize::MAX as u64,
        bytes => system.cgroup_limits().map_or(bytes, |limits| limits.total_memory.min(bytes)),
    }
}
