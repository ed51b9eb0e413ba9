//! Sorts what fits in one core's cache: one counting pass into small buckets, then the network.

use bytemuck::Pod;
use zekit_compiler::simd::prefetch;

use super::network::WINDOW;
#[cfg(target_arch = "x86_64")]
use super::partition;
use super::ranks::{Bits, Bounds, Ranker};
use super::{Buckets, Items};

const MOST_BITS: u32 = 12;
/// This bounds the depth of recursion.
const FEWEST_BITS: u32 = 5;
const MOST_BUCKETS: usize = 1 << MOST_BITS;
/// Buckets aim at this many items, or up to twice as many, so that windows are well filled.
const BUCKET_ITEMS: usize = 24;

/// Counters for the deepest recursion: each level that takes `b` bits of the rank holds `2^b`.
pub const COUNTERS: usize = (u64::BITS.div_ceil(MOST_BITS) as usize + 2) * MOST_BUCKETS;

/// Sorts `items`, overwriting `spare`, which is as long.
pub fn sort<K: Bits, V: Pod>(
    ranker: Ranker<K>,
    items: Items<K, V>,
    mut spare: Items<K, V>,
    counters: &mut [u32],
    is_first_cut: bool,
) {
    if ranker.is_sorted(items.keys) {
        return;
    }
    let (count, bounds) = (items.len(), ranker.bounds(items.keys));
    #[cfg(target_arch = "x86_64")]
    if size_of::<V>() == 0 && partition::try_sort(ranker, bounds, (items.keys, spare.keys), false) {
        return;
    }
    if count <= WINDOW {
        return finish(ranker, items, count, Some(bounds), ranker.is_reversible(bounds));
    }
    spare.copy_from(&items);
    sort_into(ranker, bounds, spare, items, counters, is_first_cut);
}

/// Sorts `from`, whose ranks lie within `bounds`, into `items`, and leaves `from` spoilt.
pub fn sort_into<K: Bits, V: Pod>(
    ranker: Ranker<K>,
    bounds: Bounds<K>,
    mut from: Items<K, V>,
    mut items: Items<K, V>,
    counters: &mut [u32],
    is_first_cut: bool,
) {
    #[cfg(target_arch = "x86_64")]
    if size_of::<V>() == 0 && partition::try_sort(ranker, bounds, (from.keys, items.keys), true) {
        return;
    }
    let count = items.len();
    let bits = (count / BUCKET_ITEMS).next_power_of_two().ilog2().clamp(FEWEST_BITS, MOST_BITS);
    // Only cuts by rank are sure to leave fewer bits, and so to bound the depth.
    let buckets = match is_first_cut {
        true => Buckets::suited_to(ranker, from.keys, bounds, bits),
        false => Buckets::of_ranks(bounds, bits),
    };
    let ends = counters.first_chunk_mut().expect("`COUNTERS` allows for every level");
    distribute(ranker, buckets, &from, items.part(0..count), ends);
    if buckets.are_single_ranks() {
        return;
    }

    let (ends, counters) = counters.split_at_mut(buckets.count());
    let is_reversible = ranker.is_reversible(bounds);
    let (mut first, mut start) = (0, 0);
    while start < count {
        let fitting = ends[first..].iter().take_while(|&&end| end as usize - start <= WINDOW);
        let fitting = fitting.count();
        let last = first + fitting.max(1) - 1;
        let end = ends[last] as usize;
        if fitting == 0 {
            sort(ranker, items.part(start..end), from.part(start..end), counters, false);
        } else if end - start > 1 {
            let bounds = buckets.bounds(first, last);
            finish(ranker, items.part(start..count), end - start, bounds, is_reversible);
        }
        (first, start) = (last + 1, end);
    }
}

/// Copies items to their buckets, keeping their order, and notes where each bucket ends.
#[inline(never)]
fn distribute<K: Bits, V: Pod>(
    ranker: Ranker<K>,
    buckets: Buckets<K>,
    from: &Items<K, V>,
    to: Items<K, V>,
    cursors: &mut [u32; MOST_BUCKETS],
) {
    let (keys, values) = (to.keys, to.values);
    let values = &mut values[..keys.len()];
    cursors[..buckets.count()].fill(0);
    let fetch_target = |done| {
        prefetch(keys.as_ptr().wrapping_add(done));
        if size_of::<V>() > 0 {
            prefetch(values.as_ptr().wrapping_add(done));
        }
    };
    ranker.tally(buckets, from.keys, |bucket| cursors[bucket % MOST_BUCKETS] += 1, fetch_target);
    let mut total = 0;
    for cursor in &mut cursors[..buckets.count()] {
        total += std::mem::replace(cursor, total);
    }
    let claim = |bucket: usize| {
        let cursor = &mut cursors[bucket % MOST_BUCKETS];
        std::mem::replace(cursor, *cursor + 1) as usize
    };
    ranker.deal(buckets, (from.keys, from.values), claim, |place, key, value| {
        (keys[place], values[place]) = (key, value);
    });
}

/// Sorts the first `count` items, which fit in a window and lie within any `bounds`. The rest are in
/// buckets of higher ranks, within which keys that have no values may move.
#[inline(always)]
fn finish<K: Bits, V: Pod>(
    ranker: Ranker<K>,
    items: Items<K, V>,
    count: usize,
    bounds: Option<Bounds<K>>,
    is_reversible: bool,
) {
    let are_words = K::WIDTH == u32::BITS && size_of::<V>() == 0 && is_reversible;
    if are_words && let Some(keys) = items.keys.first_chunk_mut() {
        return ranker.sort_window(keys);
    }
    let mut keys = padded(items.keys, ranker.key(K::MAX));
    if are_words {
        ranker.sort_window(&mut keys);
        return items.keys.copy_from_slice(&keys[..items.keys.len()]);
    }
    let values = padded(items.values, V::zeroed());
    let (bounds, mut places) =
        (bounds.unwrap_or_else(|| ranker.bounds(&keys[..count])), [0; WINDOW]);
    ranker.sort_places(&keys, count, bounds, &mut places);
    for ((key, value), &word) in items.keys.iter_mut().zip(items.values).zip(&places[..count]) {
        (*key, *value) = (keys[word as usize % WINDOW], values[word as usize % WINDOW]);
    }
}

/// A window of `elements`, completed with `padding`.
#[inline(always)]
fn padded<T: Copy>(elements: &[T], padding: T) -> [T; WINDOW] {
    elements.first_chunk().copied().unwrap_or_else(|| {
        let mut window = [padding; WINDOW];
        window[..elements.len()].copy_from_slice(elements);
        window
    })
}
