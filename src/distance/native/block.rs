//! The distances between a block of rows and a block of columns, a few rows at a time.
//!
//! A lane holds one pair and adds its terms in order, so no blocking changes a bit.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdFloat};
use zekit_kernels::distance::Metric;
use zekit_kernels::distance::pair::{self, RUN};

use super::Sets;
use super::vector::{self, Coordinate, QUAD, Vector};

/// Rows that advance together. With two vectors of columns, they keep both FMA units busy.
pub const STRIP: usize = QUAD;
/// A multiple of every panel's width, and of a cache line.
pub const GRAIN: usize = 32;

/// The size of the largest block, and what is computed in it.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub metric: Metric,
    pub dimensions: usize,
    pub rows: usize,
    pub columns: usize,
    /// Whether the whole block is wanted afterwards.
    pub is_kept: bool,
    /// Whether Euclidean distances may be left squared, as most are only compared.
    pub is_lazy: bool,
}

impl Plan {
    /// Elements from one row of sums to the next: never a multiple of the cache's ways.
    pub fn stride(&self) -> usize {
        self.columns.next_multiple_of(GRAIN) + GRAIN / 2
    }

    fn holds_every_row(&self) -> bool {
        self.is_kept || self.dimensions > RUN
    }

    fn parts(&self) -> [usize; 7] {
        let [rows, columns] = [self.rows, self.columns].map(|count| count.next_multiple_of(GRAIN));
        let (depth, has_factors) = (self.dimensions.min(RUN), self.metric == Metric::Cosine);
        let sums = if self.holds_every_row() { rows } else { STRIP } * self.stride();
        let [by_row, by_column] = [rows, columns].map(|count| count * usize::from(has_factors));
        [columns * depth, sums, by_row, by_row, by_column, by_column, STRIP * depth]
    }

    /// Elements of scratch that a [`Block`] needs.
    pub fn scratch(&self) -> usize {
        self.parts().iter().sum::<usize>() + GRAIN
    }
}

/// Some points, and for the cosine their [normalizers](pair::normalizers).
struct Side<'a, T> {
    points: &'a [T],
    count: usize,
    dimensions: usize,
    factors: [&'a mut [T]; 2],
}

impl<'a, T: Coordinate> Side<'a, T> {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        points: &'a [T],
        dimensions: usize,
        factors: [&'a mut [T]; 2],
    ) -> Self {
        let [powers, inverses] = factors;
        for ((point, power), inverse) in
            points.chunks(dimensions).zip(&mut *powers).zip(&mut *inverses)
        {
            [*power, *inverse] = pair::normalizers(
                vector::squares(simd, point, None, T::of(1.0)),
                #[inline(always)]
                |factor| vector::squares(simd, point, None, factor),
            );
        }
        Self { points, count: points.len() / dimensions, dimensions, factors: [powers, inverses] }
    }

    /// The last point stands in for those beyond it.
    #[inline(always)]
    fn point(&self, index: usize) -> &'a [T] {
        &self.points[index.min(self.count - 1) * self.dimensions..][..self.dimensions]
    }

    /// Lays out `width` points from `first` with each dimension's coordinates side by side.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, first: usize, width: usize, run: &Range<usize>, to: &mut [T]) {
        for lane in (0..width).step_by(QUAD) {
            let line = |place: usize| &self.point(first + lane + place)[run.clone()];
            vector::transpose(simd, [line(0), line(1), line(2), line(3)], &mut to[lane..], width);
        }
        let [powers, inverses] = &self.factors;
        if !powers.is_empty() {
            let (powers, inverses) = (&powers[first..][..width], &inverses[first..][..width]);
            for line in to.chunks_exact_mut(width) {
                for ((x, &power), &inverse) in line.iter_mut().zip(powers).zip(inverses) {
                    *x = *x * power * inverse;
                }
            }
        }
    }
}

/// The points of one block.
pub struct Block<'a, T> {
    rows: &'a [T],
    columns: &'a [T],
    /// Whether rows and columns are the same points, and what is left of the diagonal is not wanted.
    is_upper: bool,
}

impl<'a, T: Coordinate> Block<'a, T> {
    pub fn of(
        sets: &Sets<'a, T>,
        rows: Range<usize>,
        columns: Range<usize>,
        is_upper: bool,
    ) -> Self {
        let part = |side: usize, range: Range<usize>| {
            &sets.points[side][range.start * sets.dimensions..range.end * sets.dimensions]
        };
        Self { rows: part(0, rows), columns: part(1, columns), is_upper }
    }

    /// Calls `visit` with each row's place, its distances and whether they still need their square
    /// roots. Returns them all, a [stride](Plan::stride) apart, if the plan keeps them.
    #[inline(always)]
    pub fn for_each_row<'s, S: Simd>(
        &self,
        simd: S,
        plan: &Plan,
        scratch: &'s mut [T],
        mut visit: impl FnMut(usize, &mut [T], bool),
    ) -> &'s [T] {
        let Plan { metric, dimensions, .. } = *plan;
        let (width, stride) = (2 * Vector::<T, S>::LEN, plan.stride());
        let mut rest = aligned(scratch);
        let [panels, sums, a, b, c, d, strip] =
            plan.parts().map(|length| rest.split_off_mut(..length).expect("it was planned"));
        let rows = Side::new(simd, self.rows, dimensions, [a, b]);
        let columns = Side::new(simd, self.columns, dimensions, [c, d]);
        let has_extremes = metric == Metric::Euclidean
            && (vector::any(self.rows, pair::is_extreme)
                || vector::any(self.columns, pair::is_extreme));
        let is_squared = plan.is_lazy && metric == Metric::Euclidean && !has_extremes;

        for start in (0..dimensions).step_by(RUN) {
            let run = start..dimensions.min(start + RUN);
            let panels = &mut panels[..columns.count.next_multiple_of(width) * run.len()];
            for (place, panel) in panels.chunks_exact_mut(width * run.len()).enumerate() {
                columns.pack(simd, place * width, width, &run, panel);
            }
            let (strip, is_last) = (&mut strip[..STRIP * run.len()], run.end == dimensions);
            for first in (0..rows.count).step_by(STRIP) {
                rows.pack(simd, first, STRIP, &run, strip);
                let sums = &mut sums[if plan.holds_every_row() { first * stride } else { 0 }..];
                let skipped = if self.is_upper { first - first % width } else { 0 };
                let pass = Pass {
                    strip,
                    panels: &panels[skipped * run.len()..],
                    stride,
                    is_first: start == 0,
                    finish: (is_last && !is_squared).then_some(metric),
                };
                // Each arm is a loop of its own, with its term inlined.
                let to = &mut sums[skipped..];
                match metric {
                    Metric::Manhattan => pass.run(simd, Metric::Manhattan, to),
                    Metric::Dot => pass.run(simd, Metric::Dot, to),
                    _ => pass.run(simd, Metric::SquaredEuclidean, to),
                }
                for row in (first..rows.count.min(first + STRIP)).filter(|_| is_last) {
                    let distances = &mut sums[(row - first) * stride..][..columns.count];
                    if has_extremes {
                        rescue(simd, rows.point(row), &columns, skipped, distances);
                    }
                    visit(row, distances, is_squared);
                }
            }
        }
        sums
    }
}

/// What follows the first boundary of a cache line, which is less than [`GRAIN`] elements in.
pub fn aligned<T>(scratch: &mut [T]) -> &mut [T] {
    let skipped = scratch.as_ptr().addr().wrapping_neg() % 64 / size_of::<T>();
    &mut scratch[skipped..]
}

#[inline(always)]
fn rescue<S: Simd, T: Coordinate>(
    simd: S,
    point: &[T],
    columns: &Side<'_, T>,
    skipped: usize,
    distances: &mut [T],
) {
    if !vector::any(&distances[skipped..], pair::is_doubtful) {
        return;
    }
    for (column, distance) in distances.iter_mut().enumerate().skip(skipped) {
        if pair::is_doubtful(*distance) {
            *distance = pair::rescued(
                *distance,
                #[inline(always)]
                |factor| vector::squares(simd, point, Some(columns.point(column)), factor),
            );
        }
    }
}

/// One strip of rows against every panel of columns, over one run of dimensions.
struct Pass<'a, T> {
    strip: &'a [T],
    panels: &'a [T],
    stride: usize,
    is_first: bool,
    finish: Option<Metric>,
}

impl<T: Coordinate> Pass<'_, T> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, term: Metric, sums: &mut [T]) {
        let lanes = Vector::<T, S>::LEN;
        let (strip, _) = self.strip.as_chunks::<STRIP>();
        for (place, panel) in self.panels.chunks_exact(2 * lanes * strip.len()).enumerate() {
            let mut totals = [[Vector::<T, S>::splat(simd, T::of(0.0)); 2]; STRIP];
            for (rows, line) in strip.iter().zip(panel.chunks_exact(2 * lanes)) {
                let (left, right) = line.split_at(lanes);
                let columns = [SimdBase::from_slice(simd, left), SimdBase::from_slice(simd, right)];
                for (totals, &row) in totals.iter_mut().zip(rows) {
                    for (total, column) in totals.iter_mut().zip(columns) {
                        *total = term.step(
                            *total,
                            [SimdBase::splat(simd, row), column],
                            #[inline(always)]
                            |a, b, c| a.mul_add(b, c),
                            #[inline(always)]
                            |a| a.abs(),
                        );
                    }
                }
            }
            let sums = &mut sums[place * 2 * lanes..][..(STRIP - 1) * self.stride + 2 * lanes];
            // Again an arm for each, so that the totals stay in registers.
            match (self.is_first, self.finish) {
                (true, Some(Metric::Euclidean)) => self.put(totals, true, Metric::Euclidean, sums),
                (first, Some(Metric::Euclidean)) => {
                    self.put(totals, first, Metric::Euclidean, sums)
                }
                (first, Some(Metric::Cosine)) => self.put(totals, first, Metric::Cosine, sums),
                (first, _) => self.put(totals, first, Metric::SquaredEuclidean, sums),
            }
        }
    }

    #[inline(always)]
    fn put<S: Simd, V: SimdFloat<S, Element = T>>(
        &self,
        totals: [[V; 2]; STRIP],
        is_first: bool,
        finish: Metric,
        sums: &mut [T],
    ) {
        for (row, totals) in totals.into_iter().enumerate() {
            let line = &mut sums[row * self.stride..][..2 * V::LEN];
            for (half, mut total) in totals.into_iter().enumerate() {
                let (simd, sums) = (total.token(), &mut line[half * V::LEN..][..V::LEN]);
                if !is_first {
                    total += V::from_slice(simd, sums);
                }
                let value = match finish {
                    Metric::Euclidean => total.sqrt(),
                    Metric::Cosine => {
                        let most = V::splat(simd, T::of(4.0));
                        total.simd_gt(most).select(most, total) * T::of(0.5)
                    }
                    _ => total,
                };
                value.store_slice(sums);
            }
        }
    }
}
