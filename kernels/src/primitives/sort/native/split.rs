//! Splits what is too large for a cache into buckets that are not. Threads take a stripe each.

use std::marker::PhantomData;

use bytemuck::Pod;
use zekit_compiler::simd::prefetch;

use super::buckets::sample;
use super::ranks::{Bits, Bounds, Ranker};
use super::{Buckets, Items, Worker};

const MOST_BITS: u32 = 10;
const FEWEST_BITS: u32 = 8;
/// The most buckets that one split makes.
pub const MOST_BUCKETS: usize = 1 << MOST_BITS;
/// Buckets aim at this size.
const BUCKET_BYTES: usize = 256 << 10;
const SAMPLES: usize = 512;
const LINE: usize = 64;

/// What a bucket gathers of its keys, or of its values, before they go to memory together.
const RUN_BYTES: usize = 128;
/// The memory that a thread needs for all its runs.
pub(super) const RUNS_BYTES: usize = 2 * MOST_BUCKETS * RUN_BYTES;
/// Smaller targets are still in a cache when they are read.
const STREAMED_BYTES: usize = 2 << 20;

/// A number for each bucket.
pub type PerBucket = [usize; MOST_BUCKETS];

/// Buckets for `items`. Unless they must be `exact`, a sample sets their bounds, which saves a
/// pass and ignores outliers.
pub fn choose_buckets<K: Bits, V: Pod>(
    ranker: Ranker<K>,
    items: &Items<K, V>,
    exact: bool,
) -> Buckets<K> {
    let bits = (items.bytes() / BUCKET_BYTES).max(1).ilog2().clamp(FEWEST_BITS, MOST_BITS);
    if exact {
        return Buckets::of_ranks(ranker.bounds(items.keys), bits);
    }
    let Bounds { least, most } = ranker.bounds(&sample::<K, SAMPLES>(items.keys));
    // With a rank to spare at each end, a prevailing key gets a bucket to itself.
    let least = K::truncate(least.into().saturating_sub(1));
    let most = K::truncate(most.into().saturating_add(1).min(K::MAX.into()));
    Buckets::suited_to(ranker, items.keys, Bounds { least, most }, bits)
}

/// Counts the keys of each bucket.
pub fn count<K: Bits>(ranker: Ranker<K>, buckets: Buckets<K>, keys: &[K], counts: &mut PerBucket) {
    counts.fill(0);
    ranker.tally(buckets, keys, |bucket| counts[bucket % MOST_BUCKETS] += 1, |_| {});
}

/// Items that several threads fill at once.
pub struct Target<'a, K, V> {
    keys: *mut K,
    values: *mut V,
    count: usize,
    is_streamed: bool,
    borrow: PhantomData<Items<'a, K, V>>,
}

// SAFETY: only `scatter` uses the pointers, and its callers keep threads to their own places.
unsafe impl<K: Send, V: Send> Sync for Target<'_, K, V> {}

impl<'a, K: Bits, V: Pod> Target<'a, K, V> {
    /// Items in a run, so that each of its two parts is whole cache lines.
    const RUN: usize = RUN_BYTES / if size_of::<K>() == 8 || size_of::<V>() == 8 { 8 } else { 4 };

    /// Lends `items` to threads. Their first key and value must each start a cache line.
    pub fn new(items: Items<'a, K, V>) -> Self {
        let (count, is_streamed) = (items.len(), items.bytes() >= STREAMED_BYTES);
        let (keys, values) = (items.keys.as_mut_ptr(), items.values[..count].as_mut_ptr());
        assert!(keys.addr() % LINE == 0 && (size_of::<V>() == 0 || values.addr() % LINE == 0));
        Self { keys, values, count, is_streamed, borrow: PhantomData }
    }

    /// Copies a stripe's items to their buckets, which for this stripe begin at `starts`.
    ///
    /// Items wait in a run for each bucket. Written one by one, they would keep more lines open
    /// than a cache has ways, and each line would first be read from memory.
    ///
    /// # Safety
    /// No other thread may use the places that these items go to.
    pub unsafe fn scatter(
        &self,
        ranker: Ranker<K>,
        buckets: Buckets<K>,
        stripe: (&[K], &[V]),
        starts: &PerBucket,
        worker: &mut Worker,
    ) {
        let (keys, values) = worker.0.split_at_mut(RUNS_BYTES / 16);
        let keys = &mut bytemuck::cast_slice_mut::<_, K>(keys)[..MOST_BUCKETS * Self::RUN];
        let values = super::view::<V>(values, MOST_BUCKETS * Self::RUN);
        // How many items each bucket has had, counting from the start of its first run.
        let mut slots = starts.map(|start| (start % Self::RUN) as u32);
        let mut places = *starts;
        let mut flush = |keys: &[K], values: &[V], bucket: usize, filled: usize| {
            let run = bucket * Self::RUN..bucket * Self::RUN + filled;
            // SAFETY: these are the places of items of this stripe, which the caller vouches for.
            unsafe { self.write(&mut places[bucket], &keys[run.clone()], &values[run]) };
        };
        let claim = |bucket: usize| {
            let slot = &mut slots[bucket % MOST_BUCKETS];
            bucket * Self::RUN + std::mem::replace(slot, slot.wrapping_add(1)) as usize % Self::RUN
        };
        ranker.deal(
            buckets,
            stripe,
            claim,
            #[inline(always)]
            |slot, key, value| {
                let slot = slot % (MOST_BUCKETS * Self::RUN);
                (keys[slot], values[slot]) = (key, value);
                if (slot + 1).is_multiple_of(Self::RUN) {
                    flush(keys, values, slot / Self::RUN, Self::RUN);
                }
            },
        );
        for (bucket, &slot) in slots[..buckets.count()].iter().enumerate() {
            flush(keys, values, bucket, slot as usize % Self::RUN);
        }
        // SAFETY: every x86-64 has this fence, which orders the streamed writes before later ones.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }

    /// Writes what is new in a run to `next`, and advances that.
    ///
    /// # Safety
    /// No other thread may use these places.
    #[inline(never)]
    unsafe fn write(&self, next: &mut usize, keys: &[K], values: &[V]) {
        let place = *next;
        let (keys, values) = (&keys[place % Self::RUN..], &values[place % Self::RUN..keys.len()]);
        *next += keys.len();
        assert!(*next <= self.count);
        // SAFETY: the places are inside both arrays, and this thread's own. A whole run starts a
        // cache line, as `new` checked for the first.
        unsafe {
            let (to_keys, to_values) = (self.keys.add(place), self.values.add(place));
            if keys.len() == Self::RUN {
                write_lines(keys, to_keys, self.is_streamed);
                write_lines(values, to_values, self.is_streamed);
            } else {
                to_keys.copy_from_nonoverlapping(keys.as_ptr(), keys.len());
                to_values.copy_from_nonoverlapping(values.as_ptr(), keys.len());
            }
        }
    }
}

/// Copies whole cache lines, past the caches if they are `streamed` and the CPU can.
///
/// # Safety
/// `to` must start a cache line and be valid for writing as many elements as `from` has.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
unsafe fn write_lines<T: Pod>(from: &[T], to: *mut T, streamed: bool) {
    #[cfg(target_arch = "x86_64")]
    if streamed {
        use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_stream_si128};
        let (source, target) = (from.as_ptr().cast::<__m128i>(), to.cast::<__m128i>());
        for part in 0..size_of_val(from) / size_of::<__m128i>() {
            // SAFETY: both are in range, and the target is aligned, by the caller's promise.
            unsafe { _mm_stream_si128(target.add(part), _mm_loadu_si128(source.add(part))) };
        }
        return;
    }
    // SAFETY: the caller's promise.
    unsafe { to.copy_from_nonoverlapping(from.as_ptr(), from.len()) };
    // A write that misses the cache holds up all later ones, so fetch the next run's lines now.
    for line in (0..size_of_val(from)).step_by(LINE) {
        prefetch(to.wrapping_add(from.len()).wrapping_byte_add(line));
    }
}
