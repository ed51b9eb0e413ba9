//! Shares the native sort among the host's cores.

use bytemuck::Pod;
use zekit_kernels::primitives::sort::native::split::{self, MOST_BUCKETS, PerBucket, Target};
use zekit_kernels::primitives::sort::native::{Bits, Buckets, Items, Ranker, Worker};

use crate::runtime::Cores;

/// One thread sorts this much without splitting it first.
const CACHED_BYTES: usize = 2 << 20;
/// Another thread pays for itself with this many items.
const THREAD_ITEMS: usize = 1 << 16;
/// More stripes than threads, so that a slow thread holds the others up less.
const STRIPES_PER_THREAD: usize = 2;
/// Splits nested deeper than this take exact bounds, so that no input can defeat the sample.
const SAMPLED_DEPTH: u32 = 3;

/// How many threads should sort `count` items.
pub fn threads(cores: &Cores, count: usize) -> usize {
    (count / THREAD_ITEMS).clamp(1, cores.threads())
}

/// How many stripes that many threads cut an array into.
pub fn stripes(threads: usize) -> usize {
    threads * STRIPES_PER_THREAD
}

/// A sort's threads and their memory.
pub struct Sorter<'a, K> {
    pub cores: &'a Cores,
    pub ranker: Ranker<K>,
    pub workers: &'a mut [Worker],
    /// One for each [stripe](stripes).
    pub tallies: &'a mut [PerBucket],
}

impl<K: Bits> Sorter<'_, K> {
    /// Sorts `items`. `spare` is as long, and its keys and values each start a cache line.
    pub fn sort<V: Pod + Send + Sync>(&mut self, mut items: Items<K, V>, mut spare: Items<K, V>) {
        if items.sort_if_monotonic(self.ranker) {
            return;
        }
        if self.workers.len() == 1 && items.bytes() <= CACHED_BYTES {
            return items.sort(self.ranker, spare, &mut self.workers[0]);
        }
        // One bucket must neither outgrow the cache nor keep the other threads waiting.
        let share = (items.len() / self.workers.len()).max(THREAD_ITEMS);
        let longest = share.min(CACHED_BYTES / (size_of::<K>() + size_of::<V>()));
        self.split(items, &mut spare, longest, 0);
    }

    /// Sorts `items` by cutting them into buckets, and again any that is longer than `longest`.
    fn split<V: Pod + Send + Sync>(
        &mut self,
        mut items: Items<K, V>,
        spare: &mut Items<K, V>,
        longest: usize,
        depth: u32,
    ) {
        let (ranker, count) = (self.ranker, items.len());
        let buckets = split::choose_buckets(ranker, &items, depth >= SAMPLED_DEPTH);
        let sizes = self.distribute(buckets, &items, spare.part(0..count));

        let mut is_left = [false; MOST_BUCKETS];
        let (mut to, mut from) = (items.part(0..count), spare.part(0..count));
        let parts = sizes.iter().zip(&mut is_left).enumerate().filter(|(_, (size, _))| **size > 0);
        let parts = parts.map(|(bucket, (&size, is_left))| {
            (to.take_first(size), from.take_first(size), buckets.inner_bounds(bucket), is_left)
        });
        self.cores.for_each(
            self.workers.iter_mut(),
            parts,
            |worker, (mut to, from, bounds, is_left)| {
                let is_sorted = ranker.is_sorted(from.keys);
                if is_sorted || to.len() > longest {
                    to.copy_from(&from);
                    *is_left = !is_sorted;
                } else {
                    to.sort_from(ranker, from, bounds, worker);
                }
            },
        );

        for (size, is_left) in sizes.into_iter().zip(is_left) {
            let bucket = items.take_first(size);
            if is_left {
                self.split(bucket, spare, longest, depth + 1);
            }
        }
    }

    /// Copies `items` to `target` bucket by bucket, and returns the buckets' sizes.
    #[inline(never)]
    fn distribute<V: Pod + Send + Sync>(
        &mut self,
        buckets: Buckets<K>,
        items: &Items<K, V>,
        target: Items<K, V>,
    ) -> PerBucket {
        let ranker = self.ranker;
        let threads = threads(self.cores, items.len()).min(self.workers.len());
        let workers = &mut self.workers[..threads];
        let length = items.len().div_ceil(stripes(threads));
        let tallies = &mut self.tallies[..items.len().div_ceil(length)];

        let stripes = items.keys.chunks(length).zip(tallies.iter_mut());
        self.cores.for_each(workers.iter_mut(), stripes, |_, (keys, tally)| {
            split::count(ranker, buckets, keys, tally);
        });

        let (mut sizes, mut total) = ([0; MOST_BUCKETS], 0);
        for (bucket, size) in sizes[..buckets.count()].iter_mut().enumerate() {
            for tally in tallies.iter_mut() {
                *size += std::mem::replace(&mut tally[bucket], total + *size);
            }
            total += *size;
        }

        let target = Target::new(target);
        let stripes = items.keys.chunks(length).zip(items.values.chunks(length)).zip(&*tallies);
        self.cores.for_each(workers.iter_mut(), stripes, |worker, (stripe, starts)| {
            // SAFETY: the starts are running totals of these same stripes' counts, so the places
            // of one stripe's bucket end where the next begin.
            unsafe { target.scatter(ranker, buckets, stripe, starts, worker) };
        });
        sizes
    }
}
