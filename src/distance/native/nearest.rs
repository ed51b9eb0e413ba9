//! The nearest points of each query.
//!
//! A query's candidates gather unsorted. When there are twice as many as are wanted, the better
//! half is selected, and its worst is what later points must beat. That costs a constant for each
//! candidate, however many are wanted.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdMask};
use zekit_compiler::simd::Level;
use zekit_compiler::with_simd;
use zekit_kernels::distance::Metric;

use super::block::{Block, Plan, STRIP};
use super::output::Output;
use super::vector::{Coordinate, Vector};
use super::{BLOCK_BYTES, Sets};

/// The most bytes of candidates that a thread keeps, unless one strip of queries needs more.
const CANDIDATE_BYTES: usize = 1 << 18;
/// The fewest candidates that are worth a selection.
const LEAST_SURPLUS: usize = 8;
/// With fewer queries for each thread, packing the points would cost more than the distances.
const SHARED_QUERIES: usize = 32;

/// One query's candidates, in keys of scratch.
struct Pool<'a, T: Coordinate> {
    /// How many there are, and the remoteness that others must be under. NaN lets all in.
    state: &'a mut T::Key,
    keys: &'a mut [T::Key],
    wanted: usize,
}

impl<T: Coordinate> Pool<'_, T> {
    fn clear(&mut self) {
        *self.state = T::of(f64::NAN).to_key(0);
    }

    /// The best so far, in order.
    fn sorted(&mut self) -> &[T::Key] {
        let keys = &mut self.keys[..T::from_key(*self.state).1 as usize];
        if keys.len() > self.wanted {
            keys.select_nth_unstable(self.wanted - 1);
        }
        let count = keys.len().min(self.wanted);
        keys[..count].sort_unstable();
        &keys[..count]
    }

    /// Takes what it may of the points from `first`, whose indices are above all that it has seen.
    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        simd: S,
        (metric, is_squared): (Metric, bool),
        first: usize,
        values: &[T],
    ) {
        let (mut limit, mut count) = T::from_key(*self.state);
        let lanes = Vector::<T, S>::LEN;
        let sign = T::of(if metric.prefers_greater() { -1.0 } else { 1.0 });
        let bound_for = |limit| if is_squared { above_square(limit) } else { limit };
        let mut bound = bound_for(limit);
        for (place, piece) in values.chunks(4 * lanes).enumerate() {
            let mut open = u64::MAX >> (64 - piece.len());
            if piece.len() == 4 * lanes {
                let mut losers = [SimdMask::splat(simd, true); 4];
                for (losers, part) in losers.iter_mut().zip(piece.chunks_exact(lanes)) {
                    *losers = (Vector::<T, S>::from_slice(simd, part) * sign).simd_ge(bound);
                }
                if (losers[0] & losers[1] & losers[2] & losers[3]).all_true() {
                    continue;
                }
                for (part, losers) in losers.into_iter().enumerate() {
                    open ^= losers.to_bitmask() << (part * lanes);
                }
            }
            while open != 0 {
                let at = open.trailing_zeros() as usize;
                open &= open - 1;
                let remoteness =
                    if is_squared { piece[at].sqrt() } else { metric.remoteness(piece[at]) };
                self.keys[count as usize] =
                    remoteness.to_key((first + place * 4 * lanes + at) as u32);
                count += u32::from(!remoteness.is_at_least(limit));
                if count as usize == self.keys.len() {
                    (limit, count) = (self.select(), self.wanted as u32);
                    bound = bound_for(limit);
                }
            }
        }
        *self.state = limit.to_key(count);
    }

    /// Moves the best to the front, and returns the worst of them.
    #[inline(never)]
    fn select(&mut self) -> T {
        T::from_key(*self.keys.select_nth_unstable(self.wanted - 1).1).0
    }
}

/// A task is a block of queries with all the points or, if queries are few, a segment of them.
pub struct Search<'a, T: Coordinate> {
    sets: Sets<'a, T>,
    wanted: usize,
    plan: Plan,
    segments: usize,
    indices: Output<'a, u32>,
    distances: Output<'a, T>,
}

impl<'a, T: Coordinate> Search<'a, T> {
    /// There is a query, and there are `wanted` points for it.
    pub fn new(
        sets: Sets<'a, T>,
        wanted: usize,
        (indices, distances): (&'a mut [u32], &'a mut [T]),
        threads: usize,
    ) -> Self {
        let (Sets { metric, dimensions, counts: [queries, points], .. }, side) =
            (sets, BLOCK_BYTES / size_of::<T>());
        let segments = match queries < SHARED_QUERIES * threads {
            true => threads.min(points / (64 * wanted)).max(1),
            false => 1,
        };
        let roomy = CANDIDATE_BYTES / size_of::<T::Key>() / pool_length(wanted, points);
        let even = queries.div_ceil(if segments > 1 || threads == 1 { 1 } else { 2 * threads });
        let rows = roomy.min(even).clamp(1, side).next_multiple_of(STRIP).min(queries);
        let plan = Plan {
            metric,
            dimensions,
            rows,
            columns: side.min(points),
            is_kept: false,
            is_lazy: true,
        };
        let (indices, distances) = (Output::new(indices), Output::new(distances));
        Self { sets, wanted, plan, segments, indices, distances }
    }

    /// Elements and keys that each thread needs.
    pub fn scratch(&self) -> (usize, usize) {
        (self.plan.scratch(), self.plan.rows * pool_length(self.wanted, self.sets.counts[1]))
    }

    /// Keys in which segments leave their results, by query and then by segment.
    pub fn partial_results(&self) -> usize {
        if self.segments > 1 { self.sets.counts[0] * self.segments * self.wanted } else { 0 }
    }

    pub fn tasks(&self) -> usize {
        self.sets.counts[0].div_ceil(self.plan.rows) * self.segments
    }

    fn pool<'k>(&self, keys: &'k mut [T::Key], row: usize) -> Pool<'k, T> {
        let length = pool_length(self.wanted, self.sets.counts[1]);
        let (state, keys) =
            keys[row * length..][..length].split_first_mut().expect("it has a state");
        Pool { state, keys, wanted: self.wanted }
    }

    /// # Safety
    /// No task may be done twice at once.
    pub unsafe fn task(
        &self,
        level: Level,
        (scratch, keys): (&mut [T], &mut [T::Key]),
        partial_results: &Output<'_, T::Key>,
        task: usize,
    ) {
        let (top, segment) = (task / self.segments * self.plan.rows, task % self.segments);
        let queries = top..self.sets.counts[0].min(top + self.plan.rows);
        let edge =
            |segment| (self.sets.counts[1] as u64 * segment as u64 / self.segments as u64) as usize;
        (0..queries.len()).for_each(|row| self.pool(keys, row).clear());
        let points = edge(segment)..edge(segment + 1);
        with_simd!(level, simd => self.scan(simd, scratch, keys, &queries, &points));
        for query in queries {
            let mut pool = self.pool(keys, query - top);
            let start = (query * self.segments + segment) * self.wanted;
            // SAFETY: only this task has this query and segment.
            unsafe {
                match self.segments {
                    1 => self.deliver(query, pool.sorted()),
                    _ => partial_results
                        .part(start..start + self.wanted)
                        .copy_from_slice(pool.sorted()),
                }
            }
        }
    }

    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        scratch: &mut [T],
        keys: &mut [T::Key],
        queries: &Range<usize>,
        points: &Range<usize>,
    ) {
        for left in points.clone().step_by(self.plan.columns) {
            let columns = left..points.end.min(left + self.plan.columns);
            Block::of(&self.sets, queries.clone(), columns.clone(), false).for_each_row(
                simd,
                &self.plan,
                scratch,
                #[inline(always)]
                |row, distances, is_squared| {
                    let (mut pool, query) = (self.pool(keys, row), queries.start + row);
                    let own = if self.sets.is_one && columns.contains(&query) {
                        query
                    } else {
                        columns.end
                    };
                    for part in [left..own, own + 1..columns.end] {
                        if !part.is_empty() {
                            let distances = &distances[part.start - left..part.end - left];
                            pool.offer(simd, (self.sets.metric, is_squared), part.start, distances);
                        }
                    }
                },
            );
        }
    }

    /// Merges what the segments found, once every task is done.
    pub fn finish(self, partial_results: &mut [T::Key]) {
        for (query, keys) in partial_results.chunks_mut(self.segments * self.wanted).enumerate() {
            keys.select_nth_unstable(self.wanted - 1);
            keys[..self.wanted].sort_unstable();
            // SAFETY: no task is left to use the results.
            unsafe { self.deliver(query, &keys[..self.wanted]) };
        }
    }

    /// # Safety
    /// Nothing else may use this query's results meanwhile.
    unsafe fn deliver(&self, query: usize, keys: &[T::Key]) {
        let range = query * self.wanted..(query + 1) * self.wanted;
        // SAFETY: as the caller promises.
        let (indices, distances) =
            unsafe { (self.indices.part(range.clone()), self.distances.part(range)) };
        for ((&key, index), distance) in keys.iter().zip(indices).zip(distances) {
            let (remoteness, point) = T::from_key(key);
            (*index, *distance) = (point, self.sets.metric.remoteness(remoteness));
        }
    }
}

/// Keys in a [`Pool`], its state included.
fn pool_length(wanted: usize, points: usize) -> usize {
    1 + (wanted + wanted.max(LEAST_SURPLUS)).min(points + 1)
}

/// A little more than `x * x`, however that rounds or underflows, but 0 for 0.
#[inline(always)]
fn above_square<T: Coordinate>(x: T) -> T {
    x * x * T::of(1.000_001)
        + x.at_most(T::of(if T::IS_DOUBLE { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() }))
}
