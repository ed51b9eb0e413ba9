//! Stable sorts of points by their coordinates.

use fearless_simd::prelude::*;
use zekit_compiler::simd::Level;
use zekit_compiler::with_simd;

use super::{Coordinate, Lane, Points};
use crate::Result;
use crate::primitives::sort::PairSorter;
use crate::workspace::Host;

/// Up to this many bytes of keys, counting the lower ones is the fastest sort.
const COUNTED_BYTES: usize = 512;
/// Vectors of keys whose places are counted at once.
const VECTORS: usize = 2;
/// Room for the last of those to be whole.
const PADDING: usize = 16 * VECTORS;

/// The memory for any number of sorts.
pub struct Orderer<'a, T> {
    level: Level,
    pub sorter: PairSorter<'a>,
    keys: &'a mut [T],
}

impl<'a, T: Coordinate> Orderer<'a, T> {
    /// For up to `count` items at once.
    pub fn new(host: &mut Host<'a>, count: usize) -> Result<Self> {
        let sorter = PairSorter::new(host, count, size_of::<T>())?;
        Ok(Self { level: host.level(), sorter, keys: host.scratch(count + PADDING)? })
    }

    /// Sorts `items` by a `key` that is never NaN or -0, and gives the sorted keys.
    #[inline]
    pub fn sort(&mut self, items: &mut [u32], key: impl Fn(u32) -> T) -> &[T] {
        let count = items.len();
        self.keys.iter_mut().zip(&*items).for_each(|(to, &item)| *to = key(item));
        match count * size_of::<T>() <= COUNTED_BYTES {
            true => with_simd!(self.level, simd => sort_by_counting(simd, self.keys, items)),
            false => self.sorter.sort(&mut self.keys[..count], items),
        }
        &self.keys[..count]
    }

    /// Writes the points' order, and 1 or 0 for whether each differs from the one before it.
    pub fn lexicographic(&mut self, points: Points<'_, T>, order: &mut [u32], is_new: &mut [u8]) {
        order.iter_mut().zip(0..).for_each(|(point, index)| *point = index);
        is_new.fill(0);
        is_new[0] = 1;
        for objective in 0..points.objectives.count() {
            let (coordinate, mut start, mut has_ties) = (points.column(objective), 0, false);
            // Each run of points that tie so far is sorted by the next objective.
            while let Some(skipped) = is_new[start..].iter().position(|&it| it == 0) {
                let first = start + skipped - 1;
                let tied = match objective {
                    0 => order.len() - 1,
                    _ => is_new[first + 1..].iter().take_while(|&&it| it == 0).count(),
                };
                start = first + 1 + tied;
                let keys = self.sort(&mut order[first..start], &coordinate);
                for (is_new, (key, next)) in
                    is_new[first + 1..].iter_mut().zip(keys.iter().zip(&keys[1..]))
                {
                    *is_new = u8::from(key != next);
                    has_ties |= key == next;
                }
            }
            if !has_ties {
                break;
            }
        }
    }
}

/// Sorts few `items`, and as many of the padded `keys`, without a branch that depends on them.
#[inline(always)]
fn sort_by_counting<S: Simd, T: Coordinate>(simd: S, keys: &mut [T], items: &mut [u32]) {
    const MOST: usize = COUNTED_BYTES / size_of::<f32>();
    type Mask<S, T> = <<T as Lane>::Vector<S> as SimdBase<S>>::Mask;
    let (count, lanes) = (items.len(), T::Vector::<S>::LEN);
    let (mut sorted_keys, mut sorted_items) = ([T::of(0.0); MOST], [0; MOST]);
    let lane = T::Vector::<S>::from_fn(
        simd,
        #[inline(always)]
        |lane| T::from_whole(lane as i32),
    );
    for first in (0..count).step_by(lanes * VECTORS) {
        let end = count.min(first + lanes * VECTORS);
        let mut own = [lane; VECTORS];
        for (own, keys) in own.iter_mut().zip(keys[first..][..lanes * VECTORS].chunks_exact(lanes))
        {
            *own = T::Vector::<S>::from_slice(simd, keys);
        }
        // A mask is -1 where it holds.
        let mut places = [Mask::<S, T>::splat(simd, false).to_vector(); VECTORS];
        for &key in &keys[..first] {
            for at in 0..VECTORS {
                places[at] -= own[at].simd_ge(key).to_vector();
            }
        }
        let mut turn = T::of(0.0);
        for &key in &keys[first..end] {
            for at in 0..VECTORS {
                let is_later = (lane + T::from_whole((at * lanes) as i32)).simd_gt(turn);
                places[at] -= (own[at].simd_gt(key) | own[at].simd_ge(key) & is_later).to_vector();
            }
            turn += T::of(1.0);
        }
        for &key in &keys[end..count] {
            for at in 0..VECTORS {
                places[at] -= own[at].simd_gt(key).to_vector();
            }
        }
        // A place fits the first byte of its lane.
        let mut bytes = [0; 64 * VECTORS];
        for (places, bytes) in places.iter().zip(bytes.chunks_exact_mut(lanes * size_of::<T>())) {
            places.to_bytes().store_slice(bytes);
        }
        for (at, index) in (first..end).enumerate() {
            let place = usize::from(bytes[at * size_of::<T>()]) % MOST;
            (sorted_keys[place], sorted_items[place]) = (keys[index], items[index]);
        }
    }
    keys[..count].copy_from_slice(&sorted_keys[..count]);
    items.copy_from_slice(&sorted_items[..count]);
}
