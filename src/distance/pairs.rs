//! The sets of one call, which matrices and searches treat alike.

use std::marker::PhantomData;
use std::ops::Range;

use smallvec::SmallVec;
use zekit_kernels::distance::pair::RUN;
use zekit_kernels::distance::{self, GROUP_SIZE, NORMALIZING_TEAM, Tile};

use super::native::Sets;
use super::{Coordinate, MAX_DIMENSIONS, MAX_POINTS, Metric};
use crate::error::require;
use crate::runtime::{Kernel, TRACED_ALIGNMENT};
use crate::workspace::{Array, Cost, Input, Launcher, Slice, Span};
use crate::{Error, Result};

/// The most elements of a result that one launch reaches, with room for its start in 32 bits.
/// The unit tests lower it, to cut small results as large ones are.
pub const REACH: usize = if cfg!(test) { 5000 } else { u32::MAX as usize - (1 << 20) };

/// Pairs, and the arrays of their rows and columns. One set's second array is empty.
pub type Checked<'a, T> = (Pairs<T>, [Array<'a>; 2]);

#[derive(Clone, Copy)]
pub struct Pairs<T> {
    pub metric: Metric,
    pub dimensions: usize,
    /// The rows' points and the columns'.
    pub counts: [usize; 2],
    /// Whether they are one set.
    pub is_one: bool,
    precision: PhantomData<T>,
}

impl<T: Coordinate> Pairs<T> {
    pub fn of<'a>(
        metric: Metric,
        dimensions: usize,
        rows: (&'static str, Input<'a, T>),
        columns: Option<(&'static str, Input<'a, T>)>,
    ) -> Result<Checked<'a, T>> {
        require!(
            (1..=MAX_DIMENSIONS).contains(&dimensions),
            "`dimensions` must be from 1 to {MAX_DIMENSIONS}, not {dimensions}"
        );
        let count = |(name, points): (&str, Input<'_, T>)| -> Result<usize> {
            let (length, count) = (points.len(), points.len() / dimensions);
            require!(
                length.is_multiple_of(dimensions),
                "`{name}` has {length} elements, which is not a multiple of {dimensions} dimensions"
            );
            require!(count <= MAX_POINTS, "`{name}` has {count} points; the limit is {MAX_POINTS}");
            Ok(count)
        };
        let (counts, is_one) = ([count(rows)?, count(columns.unwrap_or(rows))?], columns.is_none());
        let arrays = [rows, columns.unwrap_or((rows.0, Input::empty()))];
        let pairs = Self { metric, dimensions, counts, is_one, precision: PhantomData };
        Ok((pairs, arrays.map(|(name, points)| points.read(name, points.len()))))
    }

    /// So many of the rows, as a set of their own.
    pub fn with_rows(self, rows: usize) -> Self {
        Self { counts: [rows, self.counts[1]], is_one: false, ..self }
    }

    /// Of finding so many distances and storing so many elements.
    pub fn cost(&self, distances: f64, stored: f64) -> Cost {
        let operations = distances * (2 * self.dimensions + 8) as f64;
        Cost { bytes: stored * size_of::<T>() as f64, operations, f64: T::IS_DOUBLE }
    }

    /// As [`cost`](Self::cost), with the reading of both sets.
    pub fn whole_cost(&self, distances: f64, stored: f64) -> Cost {
        let read = self.counts.iter().sum::<usize>() as f64 * self.dimensions as f64;
        self.cost(distances, stored + read)
    }

    pub fn on_host<'a>(&self, rows: Slice<'a>, columns: Slice<'a>) -> Sets<'a, T> {
        let (Self { metric, dimensions, counts, is_one, .. }, rows) = (*self, rows.read());
        Sets {
            metric,
            dimensions,
            counts,
            is_one,
            points: [rows, if is_one { rows } else { columns.read() }],
        }
    }

    pub fn tile(&self, share: [u32; 2]) -> Tile {
        Tile { metric: self.metric, share, is_long: self.dimensions > RUN, is_exact: false }
    }

    /// Makes the sets ready for tiles.
    pub fn on_device(
        &self,
        launcher: &mut Launcher<'_>,
        rows: Span,
        columns: Span,
    ) -> Result<Staged> {
        let (points, longest) =
            ([rows, if self.is_one { rows } else { columns }], rows.len().max(columns.len()));
        if u32::try_from(longest).is_err() {
            let limit = u32::MAX;
            return Err(Error::Unsupported(format!(
                "a set has {longest} coordinates; the limit on this device is {limit}"
            )));
        }
        let mut factors = None;
        if self.metric == Metric::Cosine {
            let first = self.normalize(launcher, rows)?;
            factors =
                Some([first, if self.is_one { first } else { self.normalize(launcher, columns)? }]);
        }
        Ok(Staged { points, factors, dimensions: self.dimensions })
    }

    fn normalize(&self, launcher: &mut Launcher<'_>, points: Span) -> Result<Span> {
        let (dimensions, count) = (self.dimensions, points.len() / self.dimensions);
        let width = NORMALIZING_TEAM.min(launcher.properties().sub_group_size);
        let kernel = launcher.kernel(width, distance::normalize::<T>)?;
        let (factors, each) = (launcher.scratch::<T>(2 * count)?, (GROUP_SIZE / width) as usize);
        let cost = self.cost(each as f64, (each * dimensions) as f64);
        launcher.in_pieces(count.div_ceil(each), cost, |launcher, groups| {
            let first = groups.start * each;
            let words =
                [first * dimensions, 2 * first, count - first, dimensions].map(|word| word as u32);
            launcher.launch(&kernel, groups.len() as u32, &[points, factors], &words)
        })?;
        Ok(factors)
    }
}

/// The rows' and the columns' points on a device.
pub struct Staged {
    points: [Span; 2],
    factors: Option<[Span; 2]>,
    dimensions: usize,
}

impl Staged {
    /// The first arguments of a kernel that pairs these rows with these columns.
    pub fn arguments(&self, ranges: [&Range<usize>; 2]) -> Arguments {
        let mut arguments = Arguments::default();
        for (spans, stride) in [(Some(self.points), self.dimensions), (self.factors, 2)] {
            for (span, range) in spans.into_iter().flatten().zip(ranges) {
                arguments.buffers.push(span);
                arguments.add_words([range.start * stride]);
            }
        }
        arguments.add_words([ranges[0].len(), ranges[1].len(), self.dimensions]);
        arguments
    }
}

/// The arguments of a kernel whose last word is its first group's number.
#[derive(Default)]
pub struct Arguments {
    buffers: SmallVec<[Span; 6]>,
    words: SmallVec<[u32; 16]>,
}

impl Arguments {
    /// Each of them fits 32 bits.
    pub fn add_words<const N: usize>(&mut self, words: [usize; N]) {
        self.words.extend(words.map(|word| word as u32));
    }

    /// Adds `span` from `start`: as far as possible by an offset, and the rest by a word.
    pub fn add_span(&mut self, launcher: &Launcher<'_>, span: Span, start: usize) {
        let bytes = TRACED_ALIGNMENT.max(launcher.properties().offset_alignment as usize);
        let rest = start % (bytes / size_of::<u32>());
        self.buffers.push(span.skip(start - rest));
        self.add_words([rest]);
    }

    /// Launches `groups` groups, each of which costs `each`.
    pub fn launch(
        mut self,
        launcher: &mut Launcher<'_>,
        kernel: &Kernel,
        groups: usize,
        each: Cost,
    ) -> Result<()> {
        let known = self.words.len();
        launcher.in_pieces(groups, each, |launcher, groups| {
            self.words.truncate(known);
            self.add_words([groups.start]);
            launcher.launch(kernel, groups.len() as u32, &self.buffers, &self.words)
        })
    }
}
