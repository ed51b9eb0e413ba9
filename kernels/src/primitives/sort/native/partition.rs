//! A quicksort for 32-bit keys that have no values, where the CPU can part a whole vector at once.
//!
//! It is not stable, which cannot show: without NaN, keys of equal rank have equal bits.

use zekit_compiler::simd::Level;

use super::network::WINDOW;
use super::ranks::{Bits, Bounds, Ranker};
use super::vectors::{divide, sort_few};

/// Parts aim at multiples of this, so that most just fit the network's window.
const LEAF: usize = WINDOW * 9 / 10;

/// With narrower vectors, a counting pass wins on more keys than this.
const MOST_FOR_AVX2: usize = 2048;

/// Some keys, which are in one of two arrays of their length.
struct Part<'a> {
    keys: &'a mut [u32],
    spare: &'a mut [u32],
    /// Whether `spare` is where they should end.
    is_away: bool,
    bounds: Bounds<u32>,
    /// Whether their ranks seem evenly spread over `bounds`.
    is_even: bool,
    /// How many more times they may be parted.
    patience: u32,
}

/// Sorts `keys`, whose ranks lie within `bounds`, into `spare` if `is_away` and otherwise in
/// place. The other is spoilt. Returns false, with nothing done, for what it does not suit.
pub fn try_sort<K: Bits>(
    ranker: Ranker<K>,
    bounds: Bounds<K>,
    (keys, spare): (&mut [K], &mut [K]),
    is_away: bool,
) -> bool {
    let Ranker { level, is_float, flip } = ranker;
    let is_faster = match level {
        Level::Baseline => false,
        Level::Avx2(_) => keys.len() <= MOST_FOR_AVX2,
        Level::Avx512(_) => true,
    };
    if K::WIDTH != u32::BITS || !is_faster || !ranker.is_reversible(bounds) {
        return false;
    }
    let [flip, least, most] = [flip, bounds.least, bounds.most].map(|bits| bits.into() as u32);
    let [keys, spare] = [keys, spare].map(bytemuck::cast_slice_mut);
    let (bounds, patience) = (Bounds { least, most }, 2 * keys.len().max(1).ilog2());
    let part = Part { keys, spare, is_away, bounds, is_even: true, patience };
    sort_part(Ranker { level, is_float, flip }, part);
    true
}

fn sort_part(ranker: Ranker<u32>, part: Part<'_>) {
    let Part { keys, spare, is_away, bounds: Bounds { least, most }, is_even, patience } = part;
    let count = keys.len();
    if count <= WINDOW {
        return sort_few(ranker, keys, is_away.then_some(spare));
    }
    if least == most || patience == 0 {
        if least != most {
            keys.sort_unstable_by_key(|&key| ranker.rank(key));
        }
        if is_away {
            spare.copy_from_slice(keys);
        }
        return;
    }

    let span = (most - least) as f32;
    let pivot = if is_even {
        let leaves = count.div_ceil(LEAF);
        least.saturating_add((span * (leaves / 2) as f32 / leaves as f32) as u32)
    } else {
        let median = |[a, b, c]: [u32; 3]| a.min(b).max(a.max(b).min(c));
        let ninth = |ninth: usize| ranker.rank(keys[count / 9 * ninth + count / 18]);
        median([0, 1, 2].map(|first| median([first, first + 3, first + 6].map(ninth))))
    };
    let pivot = pivot.min(most - 1);
    let lower = divide(ranker, pivot, keys, spare);
    let is_even = ((pivot - least) as f32 / span - lower as f32 / count as f32).abs() < 0.125;

    let (keys, spare) = (keys.split_at_mut(lower), spare.split_at_mut(lower));
    let below = (spare.0, keys.0, Bounds { least, most: pivot });
    for (keys, spare, bounds) in [below, (spare.1, keys.1, Bounds { least: pivot + 1, most })] {
        if !keys.is_empty() {
            let bounds = if keys.len() == count { ranker.bounds(keys) } else { bounds };
            let (is_away, patience) = (!is_away, patience - 1);
            sort_part(ranker, Part { keys, spare, is_away, bounds, is_even, patience });
        }
    }
}
