//! Distances between points, and nearest neighbours.
//!
//! A set of points is an array with each point's coordinates together. `docs/distances.md` states
//! the accuracy, and what becomes of zero vectors, NaN and extreme coordinates.
//!
//! ```
//! use zekit::{Workspace, distance::Metric};
//!
//! let (points, mut distances) = ([0.0_f32, 0.0, 3.0, 4.0, 3.0, 0.0], [0.0; 3]);
//! Workspace::shared().condensed_distances(Metric::Manhattan, 2, &points, &mut distances)?;
//! assert_eq!(distances, [7.0, 3.0, 4.0]);
//! # Ok::<(), zekit::Error>(())
//! ```

mod matrix;
mod native;
mod nearest;
mod pairs;

pub use native::Coordinate;
pub use zekit_kernels::distance::Metric;

use crate::error::require;
use crate::workspace::{Input, Output};
use crate::{Error, Result, Workspace};
use matrix::Matrix;
use nearest::Nearest;
use pairs::Pairs;

/// The most coordinates in a point.
pub const MAX_DIMENSIONS: usize = zekit_kernels::distance::pair::MAX_DIMENSIONS;
/// The most points in a set.
pub const MAX_POINTS: usize = 2_000_000_000;

impl Workspace<'_> {
    /// The distance between every two of `n` points, as an `n` by `n` matrix. It is exactly
    /// symmetric and, except for [`Metric::Dot`], has zeros on its diagonal.
    pub fn distance_matrix<'a, T: Coordinate>(
        &self,
        metric: Metric,
        dimensions: usize,
        points: impl Into<Input<'a, T>>,
        distances: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        self.store_distances(
            Pairs::of(metric, dimensions, ("points", points.into()), None)?,
            false,
            distances.into(),
        )
    }

    /// The `n (n - 1) / 2` distances above that diagonal, by rows, as SciPy's `pdist` orders them.
    pub fn condensed_distances<'a, T: Coordinate>(
        &self,
        metric: Metric,
        dimensions: usize,
        points: impl Into<Input<'a, T>>,
        distances: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        self.store_distances(
            Pairs::of(metric, dimensions, ("points", points.into()), None)?,
            true,
            distances.into(),
        )
    }

    /// The distance from each point of `rows` to each of `columns`, by rows.
    pub fn distances_between<'a, T: Coordinate>(
        &self,
        metric: Metric,
        dimensions: usize,
        rows: impl Into<Input<'a, T>>,
        columns: impl Into<Input<'a, T>>,
        distances: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        let pairs = Pairs::of(
            metric,
            dimensions,
            ("rows", rows.into()),
            Some(("columns", columns.into())),
        )?;
        self.store_distances(pairs, false, distances.into())
    }

    /// For each query in turn, the `k` nearest of `points`: nearest first, ties to the lower index,
    /// and NaN last. The matrix is never stored.
    pub fn nearest<'a, T: Coordinate>(
        &self,
        metric: Metric,
        dimensions: usize,
        queries: impl Into<Input<'a, T>>,
        points: impl Into<Input<'a, T>>,
        neighbors: Neighbors<'a, T>,
    ) -> Result<()> {
        let points = Some(("points", points.into()));
        self.search(Pairs::of(metric, dimensions, ("queries", queries.into()), points)?, neighbors)
    }

    /// As [`nearest`](Self::nearest), for each of `points` among the others.
    pub fn nearest_within<'a, T: Coordinate>(
        &self,
        metric: Metric,
        dimensions: usize,
        points: impl Into<Input<'a, T>>,
        neighbors: Neighbors<'a, T>,
    ) -> Result<()> {
        self.search(Pairs::of(metric, dimensions, ("points", points.into()), None)?, neighbors)
    }

    fn store_distances<'a, T: Coordinate>(
        &self,
        (pairs, [rows, columns]): pairs::Checked<'a, T>,
        is_condensed: bool,
        distances: Output<'a, T>,
    ) -> Result<()> {
        let length = matrix_length(pairs.counts, is_condensed)?;
        let matrix = Matrix { pairs, is_condensed };
        self.run(matrix, [rows, columns, distances.written("distances", length)])
    }

    fn search<'a, T: Coordinate>(
        &self,
        (pairs, [queries, points]): pairs::Checked<'a, T>,
        Neighbors { k, indices, distances }: Neighbors<'a, T>,
    ) -> Result<()> {
        let (others, which) = match pairs.is_one {
            true => (pairs.counts[1].saturating_sub(1), "other points"),
            false => (pairs.counts[1], "points"),
        };
        require!(k > 0, "`k` must be at least 1");
        require!(
            k <= others || pairs.counts[0] == 0,
            "`k` is {k}, but there are only {others} {which}"
        );
        let length = matrix_length([pairs.counts[0], k], false)?;
        let (indices, distances) =
            (indices.written("indices", length), distances.written("distances", length));
        self.run(Nearest { pairs, k }, [queries, points, indices, distances])
    }
}

/// Where a search leaves each query's neighbours.
pub struct Neighbors<'a, T> {
    k: usize,
    indices: Output<'a, u32>,
    distances: Output<'a, T>,
}

impl<'a, T> Neighbors<'a, T> {
    /// Both arrays have `k` elements for each query.
    pub fn new(
        k: usize,
        indices: impl Into<Output<'a, u32>>,
        distances: impl Into<Output<'a, T>>,
    ) -> Self {
        Self { k, indices: indices.into(), distances: distances.into() }
    }
}

/// Elements in a matrix of so many rows and columns, or above the diagonal of a square one.
pub fn matrix_length([rows, columns]: [usize; 2], is_condensed: bool) -> Result<usize> {
    let full = rows as u128 * columns as u128;
    usize::try_from(if is_condensed { full.saturating_sub(rows as u128) / 2 } else { full })
        .map_err(|_| {
            Error::InvalidArgument(format!("no array can hold {rows} by {columns} elements"))
        })
}

#[cfg(test)]
mod tests;
