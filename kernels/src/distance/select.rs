//! Picks many neighbours from stored rows of distances, where heaps would be slow.
//!
//! A neighbour's distance and index make one long key. A group counts its segment's keys by their
//! leading byte, finds the byte in which the last wanted one falls, and goes on among the keys that
//! share it. Then it copies out all keys up to that prefix.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val, Var};

use super::nearest::{List, Neighbor};
use super::{GROUP_SIZE, Span};

/// Bits in a digit. Each work-item has one of its values.
const DIGIT: u32 = GROUP_SIZE.ilog2();
/// Distances that a work-item loads at once.
const LOADS: u32 = 4;

/// A kernel that gives each query its nearest points in each segment, in no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selection {
    /// Whether greater is nearer.
    pub is_reversed: bool,
    /// The device's.
    pub sub_group_size: u32,
}

/// The leading bits of one word of a key.
#[derive(Clone, Copy)]
struct Prefix {
    bits: Val<u32>,
    mask: Val<u32>,
}

/// One query's distances to a segment's points.
struct Row<T> {
    distances: Span<T>,
    start: Val<u32>,
    end: Val<u32>,
    /// The point that is the query itself.
    own: Val<u32>,
    is_reversed: bool,
}

impl<T: Float> Row<T> {
    /// Words, most significant first, that order as [`Neighbor::precedes`] does.
    fn key(&self, Neighbor { distance, index }: Neighbor<T>) -> Vec<Val<u32>> {
        let (zero, width) = (Val::<T>::of(0.0), 8 * size_of::<T>());
        // Either way, both zeros become one.
        let bits = if self.is_reversed { zero - distance } else { distance + zero }.to_bits();
        let [none, sign] = [0, 1 << (width - 1)].map(Integer::of);
        let ordered = bits.is_below(sign).select(bits | sign, !bits);
        let ordered = distance.is_nan().select(!none, ordered);
        let words = (0..width / 32).rev().map(|word| Val::<T>::low_word(ordered >> (32 * word)));
        words.chain([index]).collect()
    }

    /// Shares the neighbours among the group, if `is_wanted`.
    fn for_each(&self, is_wanted: Val<bool>, visit: impl Fn(Neighbor<T>)) {
        let (first, end) = (self.start + trace::local_id(), is_wanted.select(self.end, 0.into()));
        trace::for_range(first, end, LOADS * GROUP_SIZE, |first| {
            let load = |index: Val<u32>| Neighbor {
                distance: self.distances.load(index.at_most(end - 1)),
                index,
            };
            for neighbor in Vec::from_iter((0..LOADS).map(|turn| load(first + turn * GROUP_SIZE))) {
                trace::when(
                    neighbor.index.is_below(end) & !neighbor.index.equals(self.own),
                    || visit(neighbor),
                );
            }
        });
    }
}

impl Selection {
    /// It takes the rows, and the lists' distances and indices, each with a start; the number of
    /// points; and then the last five words of [`Search::kernel`](super::Search::kernel).
    pub fn kernel<T: Float>(&self) -> Kernel {
        trace::kernel("select_neighbors", GROUP_SIZE, || {
            let (rows, lists) =
                (Span::<T>::declare("rows"), List::declare(["distances", "indices"]));
            let [points, diagonal, length, span, segments, first] = [(); 6].map(|()| trace::word());
            let group = first + trace::group_id();
            let (query, start) = (group / segments, group % segments * span);
            let (own, end) = (query + diagonal, (start + span).at_most(points));
            let row = Row {
                distances: rows.skip(query * points),
                start,
                end,
                own,
                is_reversed: self.is_reversed,
            };
            let has_own = own.is_at_least(start) & own.is_below(end);
            let present = end - start - has_own.select(Val::from(1), 0.into());
            let (list, wanted) = (lists.skip(group * length), present.at_most(length));

            let taken = Memory::<u32>::local("taken", 1);
            trace::when(trace::local_id().equals(0.into()), || taken.store(0, 0.into()));
            let prefixes = self.narrow(&row, present, wanted);
            row.for_each(true.into(), |neighbor| {
                let words = row.key(neighbor).into_iter().zip(&prefixes).rev();
                let is_within =
                    words.fold(Val::from(true), |rest, (word, &Prefix { bits, mask })| {
                        (word & mask).is_below(bits) | (word & mask).equals(bits) & rest
                    });
                trace::when(is_within, || list.store(taken.atomic_add(0, 1.into()), neighbor));
            });
            trace::for_range(wanted + trace::local_id(), length, GROUP_SIZE, |at| {
                list.store(at, Neighbor::none());
            });
        })
    }

    /// The prefix up to which exactly `wanted` of the `present` keys lie.
    fn narrow<T: Float>(&self, row: &Row<T>, present: Val<u32>, wanted: Val<u32>) -> Vec<Prefix> {
        let (counts, found) =
            (Memory::<u32>::local("counts", GROUP_SIZE), Memory::<u32>::local("found", 3));
        // How many keys have the prefix so far, and how many of those are wanted.
        let ([sharing, missing], own) = ([present, wanted].map(Var::new), trace::local_id());
        let mut prefixes = Vec::new();
        for _ in 0..=size_of::<T>() / 4 {
            let [bits, mask] = [(); 2].map(|()| Var::new(Val::from(0)));
            trace::for_range(0, 32, DIGIT, |known| {
                let (shift, is_open) =
                    (Val::from(32 - DIGIT) - known, missing.get().is_below(sharing.get()));
                let last = Prefix { bits: bits.get(), mask: mask.get() };
                counts.store(own, 0.into());
                trace::barrier(Scope::Group);
                row.for_each(is_open, |neighbor| {
                    let key = row.key(neighbor);
                    let words = key.iter().zip(prefixes.iter().chain([&last]));
                    let shares = words.fold(Val::from(true), |all, (&word, prefix)| {
                        all & (word & prefix.mask).equals(prefix.bits)
                    });
                    let digit = key[prefixes.len()].shift_right(shift) % GROUP_SIZE;
                    trace::when(shares, || _ = counts.atomic_add(digit, 1.into()));
                });
                trace::barrier(Scope::Group);
                let count = counts.load(own);
                let before = Team::new(self.sub_group_size).group_sums(count).before;
                trace::when(
                    before.is_below(missing.get()) & missing.get().is_at_most(before + count),
                    || {
                        (0..)
                            .zip([own, before, count])
                            .for_each(|(at, value)| found.store(at, value));
                    },
                );
                trace::barrier(Scope::Group);
                trace::when(is_open, || {
                    bits.set(last.bits | found.load(0).shift_left(shift));
                    mask.set(last.mask | Val::from(GROUP_SIZE - 1).shift_left(shift));
                    missing.set(missing.get() - found.load(1));
                    sharing.set(found.load(2));
                });
            });
            prefixes.push(Prefix { bits: bits.get(), mask: mask.get() });
        }
        prefixes
    }
}
