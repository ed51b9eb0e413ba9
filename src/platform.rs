//! What zekit takes from the operating system, apart from drivers and threads.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;

use crate::{Error, Result};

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

/// `count` zeros, or an error where `vec!` would abort.
pub fn zeros<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let zeros = bytemuck::try_zeroed_vec(count).map_err(|()| shortage::<T>(count))?;
    #[cfg(target_os = "linux")]
    prefer_huge_pages(&zeros);
    Ok(zeros)
}

/// `count` results of `make`, or an error where `collect` would abort.
pub fn filled<T>(count: usize, make: impl FnMut() -> T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| shortage::<T>(count))?;
    items.resize_with(count, make);
    Ok(items)
}

/// A copy of `items`, or an error where `to_vec` would abort.
pub fn copied<T: Zeroable + Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = zeros(items.len())?;
    copy.copy_from_slice(items);
    Ok(copy)
}

/// As `Vec::resize`, with an error where that would abort.
pub fn resize<T: Clone>(items: &mut Vec<T>, count: usize, filler: T) -> Result<()> {
    items.try_reserve_exact(count.saturating_sub(items.len())).map_err(|_| shortage::<T>(count))?;
    items.resize(count, filler);
    Ok(())
}

/// As `Vec::reserve`, with an error where that would abort.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).map_err(|_| shortage::<T>(items.len().saturating_add(more)))
}

/// As `Vec::extend_from_slice`, with an error where that would abort.
pub fn append<T: Clone>(items: &mut Vec<T>, more: &[T]) -> Result<()> {
    reserve(items, more.len())?;
    items.extend_from_slice(more);
    Ok(())
}

/// Replaces `items` by `count` copies of `filler`, in the same memory if that is enough.
pub fn refill<T: Clone>(items: &mut Vec<T>, count: usize, filler: T) -> Result<()> {
    items.clear();
    resize(items, count, filler)
}

/// Replaces `items` by what `convert` makes of `others`, in the same memory if that is enough.
pub fn convert<T, U: Copy>(
    items: &mut Vec<T>,
    others: &[U],
    convert: impl Fn(U) -> T,
) -> Result<()> {
    items.clear();
    items.try_reserve_exact(others.len()).map_err(|_| shortage::<T>(others.len()))?;
    items.extend(others.iter().map(|&other| convert(other)));
    Ok(())
}

/// Fails unless so many bytes could be allocated now.
pub fn require_memory(bytes: u64) -> Result<()> {
    let (mut probe, bytes) = (Vec::<u8>::new(), usize::try_from(bytes).unwrap_or(usize::MAX));
    probe.try_reserve_exact(bytes).map_err(|_| shortage::<u8>(bytes))?;
    // An allocation that nothing uses could be optimised away.
    std::hint::black_box(&probe);
    Ok(())
}

fn shortage<T>(count: usize) -> Error {
    let bytes = count as u128 * size_of::<T>() as u128;
    Error::OutOfMemory(format!("the host cannot spare {bytes} bytes"))
}

/// Optimisers visit rows in no order, and with small pages most visits would miss the TLB.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        let start = memory.as_ptr().cast_mut().wrapping_byte_add(skipped).cast();
        // SAFETY: the range is inside `memory`, and this advice changes none of its contents.
        unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
    }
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
