//! Calls that return vectors, and their comparison with plain loops.

use zekit::Workspace;
use zekit::distance::{Coordinate, Metric, Neighbors};
pub use zekit_oracles::distance::expected;

use crate::support::Random;

/// What results are overwritten from, which no distance here is.
const POISON: f64 = -12345.0;

/// Checks a matrix of `rows` by `columns`. One set's has zeros on its diagonal.
#[track_caller]
pub fn assert_accurate<T: Coordinate>(
    case: &Case<'_>,
    rows: &[T],
    columns: Option<&[T]>,
    found: &[T],
) {
    let mut found = found.iter().map(|&value| -> f64 { value.into() });
    for (i, a) in rows.chunks(case.dimensions).enumerate() {
        for (j, b) in columns.unwrap_or(rows).chunks(case.dimensions).enumerate() {
            let is_zero = columns.is_none() && i == j && case.metric != Metric::Dot;
            let (value, error) = if is_zero { (0.0, 0.0) } else { expected(case.metric, a, b) };
            let (found, rounded): (_, f64) = (found.next().unwrap(), T::of(value).into());
            let is_right = match rounded.is_finite() {
                true => (found - value).abs() <= error,
                false => found == rounded || found.is_nan() && value.is_nan(),
            };
            assert!(is_right, "{case}, pair ({i}, {j}): {found:e} is not {value:e} ± {error:e}");
        }
    }
}

/// Equal for the same number, or for two NaNs.
pub fn bits<T: Coordinate>(values: &[T]) -> Vec<u64> {
    let values = values.iter().map(|&value| -> f64 { value.into() });
    values.map(|value| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }).collect()
}

pub fn uniform<T: Coordinate>(seed: u64, length: usize) -> Vec<T> {
    let mut random = Random(seed);
    (0..length).map(|_| T::of(random.within(1.0) + random.within(1e-8))).collect()
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub workspace: &'a Workspace<'static>,
    pub metric: Metric,
    pub dimensions: usize,
}

impl std::fmt::Display for Case<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let device = crate::label(self.workspace.device().unwrap());
        write!(formatter, "{:?} in {} dimensions on {device}", self.metric, self.dimensions)
    }
}

impl Case<'_> {
    /// Of two sets, or of one with itself.
    pub fn matrix<T: Coordinate>(&self, rows: &[T], columns: Option<&[T]>) -> Vec<T> {
        let Self { workspace, metric, dimensions } = *self;
        let length = rows.len() / dimensions * (columns.unwrap_or(rows).len() / dimensions);
        let mut found = vec![T::of(POISON); length];
        match columns {
            Some(columns) => {
                workspace.distances_between(metric, dimensions, rows, columns, &mut found)
            }
            None => workspace.distance_matrix(metric, dimensions, rows, &mut found),
        }
        .unwrap();
        found
    }

    pub fn condensed<T: Coordinate>(&self, points: &[T]) -> Vec<T> {
        let count = points.len() / self.dimensions;
        let mut found = vec![T::of(POISON); count * count.saturating_sub(1) / 2];
        self.workspace
            .condensed_distances(self.metric, self.dimensions, points, &mut found)
            .unwrap();
        found
    }

    /// Among `points`, or among the other queries.
    pub fn nearest<T: Coordinate>(
        &self,
        queries: &[T],
        points: Option<&[T]>,
        k: usize,
    ) -> (Vec<u32>, Vec<T>) {
        let (Self { workspace, metric, dimensions }, length) =
            (*self, queries.len() / self.dimensions * k);
        let (mut indices, mut distances) = (vec![u32::MAX; length], vec![T::of(POISON); length]);
        let neighbors = Neighbors::new(k, &mut indices, &mut distances);
        match points {
            Some(points) => workspace.nearest(metric, dimensions, queries, points, neighbors),
            None => workspace.nearest_within(metric, dimensions, queries, neighbors),
        }
        .unwrap();
        (indices, distances)
    }

    /// Checks the full matrix against plain loops, and returns it.
    #[track_caller]
    pub fn check_matrix<T: Coordinate>(&self, points: &[T]) -> Vec<T> {
        let (found, count) = (self.matrix(points, None), points.len() / self.dimensions);
        assert_accurate(self, points, None, &found);
        let transposed =
            Vec::from_iter((0..found.len()).map(|at| found[at % count * count + at / count]));
        assert!(bits(&found) == bits(&transposed), "{self}: {count} points are not symmetric");
        found
    }

    /// Checks that the neighbours are the head of each row of the matrix, stably sorted.
    #[track_caller]
    pub fn check_nearest<T: Coordinate>(&self, queries: &[T], points: Option<&[T]>, ks: &[usize]) {
        let (matrix, count) =
            (self.matrix(queries, points), points.unwrap_or(queries).len() / self.dimensions);
        let sign = if self.metric == Metric::Dot { -1.0 } else { 1.0 };
        let order = |(query, row): (usize, &[T])| {
            let mut order =
                Vec::from_iter((0..count).filter(|&at| points.is_some() || at != query));
            let key =
                |at: usize| Some(sign * Into::<f64>::into(row[at])).filter(|key| !key.is_nan());
            order.sort_by(|&a, &b| {
                (key(a).is_none(), key(a)).partial_cmp(&(key(b).is_none(), key(b))).unwrap()
            });
            order
        };
        let orders = Vec::from_iter(matrix.chunks(count).enumerate().map(order));
        for &k in ks {
            let (indices, distances) = self.nearest(queries, points, k);
            for (query, order) in orders.iter().enumerate() {
                let wanted = order[..k].iter().map(|&at| (at as u32, matrix[query * count + at]));
                let (wanted, values): (Vec<_>, Vec<_>) = wanted.unzip();
                assert_eq!(
                    indices[query * k..][..k],
                    wanted,
                    "{self}: query {query}, {k} of {count}"
                );
                assert_eq!(
                    bits(&distances[query * k..][..k]),
                    bits(&values),
                    "{self}: query {query}"
                );
            }
        }
    }
}
