//! Hands something from each chunk of an array to the next, between threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::platform::lock;

/// Waits shorter than this many spins do not trouble the scheduler.
const SPINS: u32 = 1000;

/// Lets threads make one pass over memory: each sums up a chunk, takes its turn here, and finishes
/// the chunk from its cache. Chunks must be handed out in order.
pub(super) struct Relay<T> {
    turn: AtomicUsize,
    baton: Mutex<T>,
}

impl<T> Relay<T> {
    pub fn new(baton: T) -> Self {
        Self { turn: AtomicUsize::new(0), baton: Mutex::new(baton) }
    }

    /// Calls `step` once every earlier chunk has had its turn.
    pub fn take_turn<R>(&self, chunk: usize, step: impl FnOnce(&mut T) -> R) -> R {
        let mut spins = 0..SPINS;
        while self.turn.load(Ordering::Acquire) != chunk {
            spins.next().map_or_else(std::thread::yield_now, |_| std::hint::spin_loop());
        }
        let result = step(&mut lock(&self.baton));
        self.turn.store(chunk + 1, Ordering::Release);
        result
    }
}
