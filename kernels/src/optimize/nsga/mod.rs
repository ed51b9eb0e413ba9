//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) and NSGA-III (Deb and Jain, 2014).
//!
//! A pool holds the parents, from best to worst, and then as many children. A generation breeds the
//! children, evaluates them, gives each member of the pool a key, and gathers those with the least
//! keys into the other pool. Ranking and sorting are the workspace's, between these kernels.

mod breed;
mod niches;
mod survival;

pub use breed::{Nursery, Variation, breed};
pub use niches::{MAX_NICHE_OBJECTIVES, Niches};
pub use survival::{UNBORN, crowding_keys, evaluate, gather, judge, prune};

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val};

/// Work-items in each kernel's groups.
pub const GROUP_SIZE: u32 = 128;

/// Runs `body` for each number below `count`, however many groups there are.
fn for_each(count: Val<u32>, body: impl FnOnce(Val<u32>)) {
    let first = trace::group_id() * GROUP_SIZE + trace::local_id();
    trace::for_range(first, count, trace::group_count() * GROUP_SIZE, body);
}

/// The upper and the lower 32 bits of a float's encoding, the lower being 0 in f32.
fn words<T: Float>(value: Val<T>) -> [Val<u32>; 2] {
    let (bits, low_word) = (value.to_bits(), Val::<T>::low_word);
    if T::IS_DOUBLE { [low_word(bits >> 32), low_word(bits)] } else { [low_word(bits), 0.into()] }
}

/// Stores a member's 64-bit key: its own if it is feasible, and otherwise one after all those, in
/// the order of violation, with failures next and the [`UNBORN`] last.
fn store_key<T: Float>(keys: Memory<u32>, member: Val<u32>, own: [Val<u32>; 2], violation: Val<T>) {
    let (zero, [high, low]) = (Val::<T>::of(0.0), words(violation));
    let is_unborn = violation.is_below(zero);
    let (is_feasible, is_measured) = (violation.equals(zero), violation.is_above(zero));
    let high = is_measured.select(high | 1 << 31, u32::MAX.into());
    let low = is_measured.select(low, is_unborn.select(1.into(), 0.into()));
    keys.store_many(
        member * 2,
        &[is_feasible.select(own[1], low), is_feasible.select(own[0], high)],
    );
}
