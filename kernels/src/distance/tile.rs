//! The distances of a rectangle of pairs, found by one group.
//!
//! The group is a square of work-items. The one at `(y, x)` keeps in registers the sums for rows
//! `y, y + 16, …` and columns `x, x + 16, …`. Coordinates pass through local memory sixteen
//! dimensions at a time, arranged so that a work-item's own are neighbours.

use zekit_compiler::ir::Scope;
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::Points;
use super::pair::{self, Metric, RUN};

/// Work-items along a side of the group, and dimensions that are staged at once.
pub(super) const SIDE: u32 = 16;
/// Work-items in a group.
pub const GROUP_SIZE: u32 = SIDE * SIDE;
/// Elements in the widest access to local memory.
const QUAD: u32 = 4;

/// What shapes the code of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// What is computed.
    pub metric: Metric,
    /// The rows and the columns of one work-item: 1, 2, 4 or 8 of each.
    pub share: [u32; 2],
    /// Whether there may be more than one [run](RUN) of dimensions, which takes twice the registers.
    pub is_long: bool,
    /// Whether square roots are correctly rounded.
    pub is_exact: bool,
}

/// The work-item's row and column in its group.
pub(super) fn place() -> [Val<u32>; 2] {
    [trace::local_id() / SIDE, trace::local_id() % SIDE]
}

/// A group's local memory.
#[derive(Clone, Copy)]
pub(super) struct Shared<T> {
    /// Coordinates while distances are found, and the caller's afterwards.
    pub values: Memory<T>,
    /// Whether any coordinate so far was [extreme](pair::is_extreme), if that matters.
    extremes: Option<Memory<u32>>,
}

impl<T> Shared<T> {
    /// Whether doubtful distances need a second look.
    pub fn has_extremes(&self) -> Val<bool> {
        self.extremes.map_or(false.into(), |flag| !flag.load(0).equals(0.into()))
    }
}

impl Tile {
    /// Its rows and columns.
    pub fn size(&self) -> [u32; 2] {
        self.share.map(|share| share * SIDE)
    }

    /// Staged elements from one dimension to the next, which start in different banks.
    fn pitch(&self) -> u32 {
        self.size().iter().sum::<u32>() + QUAD
    }

    /// Bytes that [`declare`](Self::declare) takes, at most.
    pub(super) fn local_bytes<T>(&self, values: u32) -> usize {
        values.max(SIDE * self.pitch()) as usize * size_of::<T>() + 64
    }

    /// Asks for as many groups at once as its sums leave registers for, so that some compute while
    /// others wait for memory.
    pub(super) fn limit_registers<T>(&self) {
        let sums = self.share[0] * self.share[1] * if self.is_long { 2 } else { 1 };
        trace::resident_groups(match sums * size_of::<T>() as u32 / 4 {
            0..=16 => 4,
            17..=32 => 3,
            33..=64 => 2,
            _ => 1,
        });
    }

    /// Declares local memory, with room for at least `values`.
    pub(super) fn declare<T: Float>(&self, values: u32) -> Shared<T> {
        let values = Memory::local("values", values.max(SIDE * self.pitch()));
        let extremes = (self.metric == Metric::Euclidean).then(|| Memory::local("extremes", 1));
        if let Some(flag) = extremes {
            trace::when(trace::local_id().equals(0.into()), || flag.store(0, 0.into()));
        }
        Shared { values, extremes }
    }

    /// Where the work-item at `lane` finds its points of one side, and how many are in each place.
    fn places(&self, side: usize, axis: Val<u32>, lane: Val<u32>) -> Vec<(Val<u32>, u32)> {
        let (share, width) = (self.share[side], self.share[side].min(QUAD));
        let first = axis * self.pitch() + lane * width + side as u32 * self.size()[0];
        (0..share / width).map(|part| (first + part * SIDE * width, width)).collect()
    }

    /// The work-item's distances, by row, in the tile that starts at `corner`. The last point of a
    /// set stands in for those beyond it. Local memory is free for other use afterwards.
    pub(super) fn distances<T: Float>(
        &self,
        shared: Shared<T>,
        sets: &[Points<T>; 2],
        corner: [Val<u32>; 2],
    ) -> Vec<Vec<Val<T>>> {
        let zero = Val::<T>::of(0.0);
        let zeros = || (0..self.share[0] * self.share[1]).map(|_| Var::new(zero)).collect();
        let (sums, dimensions): (Vec<_>, _) = (zeros(), sets[0].dimensions);
        let earlier: Vec<_> = if self.is_long { zeros() } else { Vec::new() };
        let [y, x] = place();
        // In staging, `x` chooses the dimension.
        let points = [0, 1].map(|side| {
            let point = |own: u32| (corner[side] + y + own * SIDE).at_most(sets[side].count - 1);
            Vec::from_iter((0..self.share[side]).map(|own| (point(own), Var::new(zero))))
        });
        let fetch = |first: Val<u32>| {
            trace::when((first + x).is_below(dimensions), || {
                for (set, points) in sets.iter().zip(&points) {
                    points.iter().for_each(|&(point, next)| next.set(set.given(point, first + x)));
                }
            });
        };
        // Small tiles hide the wait for memory by running more groups at once instead.
        let is_early = Val::from(sums.len() + earlier.len() > 16);
        trace::when(is_early, || fetch(0.into()));
        trace::for_range(0, dimensions, SIDE, |first| {
            trace::when(!is_early, || fetch(first));
            let fetched = [0, 1].map(|side| {
                points[side]
                    .iter()
                    .map(|&(point, next)| sets[side].scaled(point, next.get()))
                    .collect()
            });
            self.stage(shared, fetched);
            trace::when(is_early, || fetch(first + SIDE));
            let count = (dimensions - first).at_most(SIDE.into());
            let whole = count - count % QUAD;
            trace::for_range(0, whole, QUAD, |axis| {
                (0..QUAD).for_each(|later| self.add_terms(shared, axis, later, &sums));
            });
            trace::for_range(whole, count, 1, |axis| self.add_terms(shared, axis, 0, &sums));
            trace::when(
                Val::from(self.is_long) & ((first + SIDE) % RUN as u32).equals(0.into()),
                || {
                    for (earlier, sum) in earlier.iter().zip(&sums) {
                        earlier.set(earlier.get() + sum.get());
                        sum.set(zero);
                    }
                },
            );
        });
        trace::barrier(Scope::Group);
        let total = |(at, sum): (usize, &Var<T>)| {
            earlier.get(at).map_or(sum.get(), |it| it.get() + sum.get())
        };
        let distances = Vec::from_iter(sums.iter().enumerate().map(|sum| self.finish(total(sum))));
        distances.chunks(self.share[1] as usize).map(Vec::from).collect()
    }

    /// Replaces the coordinates in local memory.
    fn stage<T: Float>(&self, shared: Shared<T>, fetched: [Vec<Val<T>>; 2]) {
        let [y, x] = place();
        trace::barrier(Scope::Group);
        for (side, fetched) in fetched.iter().enumerate() {
            let parts = fetched.chunks(QUAD as usize).zip(self.places(side, x, y));
            parts.for_each(|(values, (index, _))| shared.values.store_many(index, values));
        }
        if let Some(flag) = shared.extremes {
            let is_any = fetched.concat().into_iter().map(pair::is_extreme).reduce(|a, b| a | b);
            trace::when(is_any.expect("a tile has points"), || _ = flag.atomic_or(0, 1.into()));
        }
        trace::barrier(Scope::Group);
    }

    /// Adds the terms of the staged dimension `axis + later`.
    fn add_terms<T: Float>(&self, shared: Shared<T>, axis: Val<u32>, later: u32, sums: &[Var<T>]) {
        let [rows, columns] = [0, 1].map(|side| {
            let places = self.places(side, axis, place()[side]).into_iter();
            Vec::from_iter(places.flat_map(|(index, count)| {
                shared.values.load_many(index + later * self.pitch(), count)
            }))
        });
        let pairs = rows.iter().flat_map(|&a| columns.iter().map(move |&b| [a, b]));
        for (sum, pair) in sums.iter().zip(pairs) {
            sum.set(self.metric.step(sum.get(), pair, Real::fma, Real::abs));
        }
    }

    fn finish<T: Float>(&self, sum: Val<T>) -> Val<T> {
        match self.metric {
            Metric::Euclidean if self.is_exact => sum.sqrt(),
            Metric::Euclidean => sum.approx_sqrt(),
            Metric::Cosine => Val::<T>::of(2.0).at_most(sum * T::of(0.5)),
            _ => sum,
        }
    }
}
