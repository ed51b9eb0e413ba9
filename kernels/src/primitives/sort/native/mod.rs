//! The sort on a CPU: a stable radix sort from the most significant end.
//!
//! A large array is [split] into buckets that fit a core's cache. Each of those is cut into
//! buckets of a few dozen items, and a SIMD network sorts as many neighbours as fit its window.
//! Each cut divides the range of ranks that is present, so digits that do not vary cost nothing,
//! and a 64-bit key takes no more passes than it needs to differ from its neighbours.
//! Within a cache, 32-bit keys without values go to a vectorised quicksort where that is faster.

mod buckets;
mod cached;
mod network;
#[cfg(target_arch = "x86_64")]
mod partition;
mod ranks;
pub mod split;
#[cfg(target_arch = "x86_64")]
mod vectors;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

pub use buckets::Buckets;
pub use ranks::{Bits, Bounds, Ranker};

/// Keys, and as many values. Without values, `V` is `()`.
pub struct Items<'a, K, V> {
    /// The keys' bits.
    pub keys: &'a mut [K],
    /// What moves with each key.
    pub values: &'a mut [V],
}

/// The first `count` elements that `memory` holds.
pub fn view<T: Pod>(memory: &mut [u64], count: usize) -> &mut [T] {
    match size_of::<T>() {
        0 => vec![T::zeroed(); count].leak(),
        _ => &mut bytemuck::cast_slice_mut(memory)[..count],
    }
}

impl<K: Bits, V: Pod> Items<'_, K, V> {
    /// How many there are.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Their size in memory.
    pub fn bytes(&self) -> usize {
        size_of_val(self.keys) + size_of_val(self.values)
    }

    /// Some of them.
    pub fn part(&mut self, range: Range<usize>) -> Items<'_, K, V> {
        Items { keys: &mut self.keys[range.clone()], values: &mut self.values[range] }
    }

    /// Removes the first `count` and returns them.
    pub fn take_first(&mut self, count: usize) -> Self {
        let keys = self.keys.split_off_mut(..count).expect("there are enough keys");
        Self { keys, values: self.values.split_off_mut(..count).expect("and as many values") }
    }

    /// Copies `other`, which is as long.
    pub fn copy_from(&mut self, other: &Items<K, V>) {
        self.keys.copy_from_slice(other.keys);
        self.values.copy_from_slice(other.values);
    }

    /// Sorts them if they are in order already or in the opposite one, and says whether they were.
    pub fn sort_if_monotonic(&mut self, ranker: Ranker<K>) -> bool {
        let is_reversed = ranker.is_reversed(self.keys);
        if is_reversed {
            self.keys.reverse();
            self.values.reverse();
        }
        is_reversed || ranker.is_sorted(self.keys)
    }

    /// Sorts `from` into these items as [`sort`](Self::sort) would, given its ranks' `bounds`.
    pub fn sort_from(
        self,
        ranker: Ranker<K>,
        from: Items<K, V>,
        bounds: Option<Bounds<K>>,
        worker: &mut Worker,
    ) {
        let bounds = bounds.unwrap_or_else(|| ranker.bounds(from.keys));
        cached::sort_into(ranker, bounds, from, self, view(&mut worker.0, cached::COUNTERS), true);
    }

    /// Sorts fewer than 2^32 items on this thread, overwriting `spare`, which is as long.
    pub fn sort(self, ranker: Ranker<K>, spare: Items<K, V>, worker: &mut Worker) {
        cached::sort(ranker, self, spare, view(&mut worker.0, cached::COUNTERS), true);
    }
}

/// One thread's working memory: runs while it splits, and counters afterwards.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Worker([u64; split::RUNS_BYTES / 8]);
