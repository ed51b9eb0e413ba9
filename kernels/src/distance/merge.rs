//! Merges each query's sorted lists of neighbours, several at a time.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Float, Val, Var};

use super::GROUP_SIZE;
use super::nearest::{List, Neighbor};

/// How many lists become one.
pub const MERGED_LISTS: u32 = 8;

/// A work-item finds where one neighbour belongs, by a binary search of each other list. If
/// `is_reversed`, greater is nearer.
///
/// It takes the distances and indices of the lists and then of the results, each with a start; the
/// number of queries; a query's lists, and their length; how many become one, and its length; and
/// the first group's number. Work-items are launched for the lists that a last bundle lacks too.
pub fn merge<T: Float>(is_reversed: bool) -> Kernel {
    trace::kernel("merge_neighbors", GROUP_SIZE, || {
        let from = List::<T>::declare(["distances", "indices"]);
        let to = List::<T>::declare(["merged_distances", "merged_indices"]);
        let [queries, lists, length, bundled, kept, first] = [(); 6].map(|()| trace::word());
        let item = (first + trace::group_id()) * GROUP_SIZE + trace::local_id();
        let (place, list, bundle) =
            (item % length, item / length % bundled, item / length / bundled);
        let bundles = (lists + bundled - 1) / bundled;
        let (query, earlier) = (bundle / bundles, bundle % bundles * bundled);
        let (from, present) =
            (from.skip((query * lists + earlier) * length), (lists - earlier).at_most(bundled));
        let put = |rank: Val<u32>, neighbor| {
            trace::when(rank.is_below(kept), || to.store(bundle * kept + rank, neighbor));
        };
        let rank_own = || {
            let (own, rank) = (from.load(list * length + place), Var::new(place));
            trace::for_range(0, present, 1, |other| {
                let is_open = !other.equals(list) & rank.get().is_below(kept);
                let (low, high) =
                    (Var::new(Val::from(0)), Var::new(is_open.select(length, 0.into())));
                trace::while_loop(
                    || low.get().is_below(high.get()),
                    || {
                        let middle = (low.get() + high.get()) / 2;
                        let rival = from.load(other * length + middle);
                        // Only empty places tie, and those of earlier lists come first.
                        let is_ahead = rival.precedes(own, is_reversed)
                            | other.is_below(list) & !own.precedes(rival, is_reversed);
                        low.set(is_ahead.select(middle + 1, low.get()));
                        high.set(is_ahead.select(high.get(), middle));
                    },
                );
                rank.set(rank.get() + low.get());
            });
            put(rank.get(), own);
        };
        trace::when(query.is_below(queries), || {
            let pad = || put(list * length + place, Neighbor::none());
            trace::branch(list.is_below(present), rank_own, pad);
        });
    })
}
