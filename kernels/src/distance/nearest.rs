//! Keeps the least distances of each row, and stores no others.
//!
//! A group takes a tile's worth of queries past a segment of the points. Each query has a heap in
//! a buffer, which one work-item owns, so no kernel depends on its length. The others compare
//! their distances with the heap's worst, and hand the owner the few that beat it.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::tile::{self, SIDE, Shared};
use super::{GROUP_SIZE, Points, Span, Tile, pair};

/// Children of each place in a heap. They share a cache line, and more make a heap shallower.
const CHILDREN: u32 = 4;

/// A point and its distance.
#[derive(Clone, Copy)]
pub(super) struct Neighbor<T> {
    pub distance: Val<T>,
    pub index: Val<u32>,
}

impl<T: Float> Neighbor<T> {
    /// What fills an empty place, and follows every point.
    pub fn none() -> Self {
        Self { distance: Val::<T>::of(f64::NAN), index: u32::MAX.into() }
    }

    /// Whether it comes first: by distance, with NaN last, and then by index. If `is_reversed`,
    /// greater is nearer.
    pub fn precedes(self, other: Self, is_reversed: bool) -> Val<bool> {
        let is_nearer = |a: Val<T>, b: Val<T>| !is_no_nearer(is_reversed, a, b) & !a.is_nan();
        is_nearer(self.distance, other.distance)
            | !is_nearer(other.distance, self.distance) & self.index.is_below(other.index)
    }

    fn select(mask: Val<bool>, yes: Self, no: Self) -> Self {
        let distance = mask.select(yes.distance, no.distance);
        Self { distance, index: mask.select(yes.index, no.index) }
    }
}

/// False if either is NaN.
fn is_no_nearer<T: Float>(is_reversed: bool, a: Val<T>, b: Val<T>) -> Val<bool> {
    if is_reversed { a.is_at_most(b) } else { a.is_at_least(b) }
}

/// Neighbours in two buffers.
#[derive(Clone, Copy)]
pub(super) struct List<T> {
    distances: Span<T>,
    indices: Span<u32>,
}

impl<T: Float> List<T> {
    pub fn declare([distances, indices]: [&'static str; 2]) -> Self {
        Self { distances: Span::declare(distances), indices: Span::declare(indices) }
    }

    pub fn skip(self, count: Val<u32>) -> Self {
        Self { distances: self.distances.skip(count), indices: self.indices.skip(count) }
    }

    pub fn load(self, at: Val<u32>) -> Neighbor<T> {
        Neighbor { distance: self.distances.load(at), index: self.indices.load(at) }
    }

    pub fn store(self, at: Val<u32>, neighbor: Neighbor<T>) {
        self.distances.store(at, neighbor.distance);
        self.indices.store(at, neighbor.index);
    }

    /// Puts `new` in place of the worst of a heap of `length`, which is at least 1.
    fn replace_worst(self, length: Val<u32>, new: Neighbor<T>, is_reversed: bool) {
        let (hole, left) = (Var::new(Val::from(0)), Var::new(Val::from(1)));
        trace::while_loop(
            || left.get().is_below(length),
            || {
                let children = (0..CHILDREN).map(|child| {
                    let at = (left.get() + child).at_most(length - 1);
                    (self.load(at), at)
                });
                let worst = children.reduce(|(a, at), (b, later)| {
                    let is_later = a.precedes(b, is_reversed);
                    (Neighbor::select(is_later, b, a), is_later.select(later, at))
                });
                let (worse, at) = worst.expect("there are children");
                let sinks = new.precedes(worse, is_reversed);
                trace::when(sinks, || {
                    self.store(hole.get(), worse);
                    hole.set(at);
                });
                left.set(sinks.select(at * CHILDREN + 1, length));
            },
        );
        self.store(hole.get(), new);
    }

    fn sort_heap(self, length: Val<u32>, is_reversed: bool) {
        trace::for_range(1, length, 1, |done| {
            let rest = length - done;
            let last = self.load(rest);
            self.store(rest, self.load(0.into()));
            self.replace_worst(rest, last, is_reversed);
        });
    }
}

/// A kernel that gives each query a sorted list of its nearest points in each segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    /// Queries are its rows. A work-item has at least two columns.
    pub tile: Tile,
}

/// What a group's work-items tell the owners of its heaps, and the reverse.
#[derive(Clone, Copy)]
struct Board<T> {
    /// The distances that are offered, by row.
    shared: Shared<T>,
    /// A bit for each of those.
    offers: Memory<u32>,
    /// Each row's worst neighbour so far.
    limits: Memory<T>,
}

impl Search {
    /// It takes the sets as [`Matrix::kernel`](super::Matrix::kernel) does; the lists' distances
    /// and indices, each with a start; the point that is query 0 and so no neighbour of it, or the
    /// number of points; the length of a list; that of a segment, in whole tiles; the number of
    /// segments; and the first group's number. Lists are ordered by query and then by segment.
    pub fn kernel<T: Float>(&self) -> Kernel {
        trace::kernel("nearest", GROUP_SIZE, || {
            self.tile.limit_registers::<T>();
            let sets = Points::<T>::declare_two(self.tile.metric);
            let lists = List::<T>::declare(["distances", "indices"]);
            let [diagonal, length, span, segments, first] = [(); 5].map(|()| trace::word());
            let ([height, width], own) = (self.tile.size(), trace::local_id());
            let board = Board {
                shared: self.tile.declare::<T>(height * (width + 1)),
                offers: Memory::local("offers", height * self.words()),
                limits: Memory::local("limits", height),
            };
            // Groups that run together then read the same points.
            let (group, bands) = (first + trace::group_id(), sets[0].count.div_ceil(height));
            let (top, segment) = (group % bands * height, group / bands);
            let heap = lists.skip(((top + own) * segments + segment) * length);
            let is_owner = own.is_below(height.into()) & (top + own).is_below(sets[0].count);

            trace::when(own.is_below(height.into()), || {
                board.limits.store(own, Neighbor::none().distance);
                (0..self.words())
                    .for_each(|word| board.offers.store(own + word * height, 0.into()));
            });
            trace::when(is_owner, || {
                trace::for_range(0, length, 1, |at| heap.store(at, Neighbor::none()));
            });
            let start = segment * span;
            trace::for_range(start, (start + span).at_most(sets[1].count), width, |left| {
                self.offer(board, &sets, [top, left]);
                trace::barrier(Scope::Group);
                trace::when(is_owner, || {
                    self.consider(board, &sets, [top, left], diagonal, heap, length);
                });
            });
            trace::when(is_owner, || heap.sort_heap(length, self.is_reversed()));
        })
    }

    /// Bytes of local memory that it needs.
    pub fn local_bytes<T>(&self) -> usize {
        let [height, width] = self.tile.size();
        let board = height as usize * (4 * self.words() as usize + size_of::<T>());
        self.tile.local_bytes::<T>(height * (width + 1)) + board
    }

    fn is_reversed(&self) -> bool {
        self.tile.metric.prefers_greater()
    }

    /// Words of [`Board::offers`] for each row.
    fn words(&self) -> u32 {
        self.tile.size()[1] / 32
    }

    fn offer<T: Float>(&self, board: Board<T>, sets: &[Points<T>; 2], corner: [Val<u32>; 2]) {
        let distances = self.tile.distances(board.shared, sets, corner);
        let ([height, width], [y, x]) = (self.tile.size(), tile::place());
        let has_extremes = board.shared.has_extremes();
        for (i, distances) in (0..).zip(distances) {
            let row = y + i * SIDE;
            let limit = board.limits.load(row);
            // A tie loses, as the heap's points have lower indices.
            let may_win = |value| !is_no_nearer(self.is_reversed(), value, limit);
            let is_any = distances.iter().fold(has_extremes, |any, &value| any | may_win(value));
            trace::when(is_any & (corner[0] + row).is_below(sets[0].count), || {
                for (word, values) in (0..).zip(distances.chunks(2)) {
                    let mut bits = Val::from(0);
                    for (half, &value) in (0..).zip(values) {
                        let column = x + (2 * word + half) * SIDE;
                        board.shared.values.store(row * (width + 1) + column, value);
                        let is_offered = may_win(value) | has_extremes & pair::is_doubtful(value);
                        bits = bits | is_offered.select(Val::from(1 << (half * SIDE)), 0.into());
                    }
                    trace::when(!bits.equals(0.into()), || {
                        board.offers.atomic_or(row + word * height, bits.shift_left(x));
                    });
                }
            });
        }
    }

    fn consider<T: Float>(
        &self,
        board: Board<T>,
        [queries, points]: &[Points<T>; 2],
        [top, left]: [Val<u32>; 2],
        diagonal: Val<u32>,
        heap: List<T>,
        length: Val<u32>,
    ) {
        let ([height, width], own) = (self.tile.size(), trace::local_id());
        let places = Vec::from_iter((0..self.words()).map(|word| own + word * height));
        let offers = Vec::from_iter(places.iter().map(|&at| Var::new(board.offers.load(at))));
        let count = offers.iter().fold(Val::from(0), |count, bits| count + bits.get().count_ones());
        // One loop over all the words, so that owners wait for each other only once.
        trace::for_range(0, count, 1, |_| {
            let (mut column, mut is_found) = (Val::from(0), Val::from(false));
            for (word, offers) in (0..).zip(&offers) {
                let bits = offers.get();
                let is_here = !is_found & !bits.equals(0.into());
                column = is_here.select(bits.trailing_zeros() + 32 * word, column);
                offers.set(is_here.select(bits & (bits - 1), bits));
                is_found = is_found | is_here;
            }
            let (query, index) = (top + own, left + column);
            trace::when(index.is_below(points.count) & !index.equals(query + diagonal), || {
                let found = board.shared.values.load(own * (width + 1) + column);
                let distance = found
                    .unless(board.shared.has_extremes() & pair::is_doubtful(found), || {
                        queries.rescue(query, points, index, found)
                    });
                let new = Neighbor { distance, index };
                trace::when(new.precedes(heap.load(0.into()), self.is_reversed()), || {
                    heap.replace_worst(length, new, self.is_reversed());
                });
            });
        });
        trace::when(!count.equals(0.into()), || {
            places.iter().for_each(|&at| board.offers.store(at, 0.into()));
            board.limits.store(own, heap.distances.load(0.into()));
        });
    }
}
