//! Distances and nearest neighbours, within the errors that the manual allows.

use zekit::distance::{Metric, Neighbors};
use zekit_oracles::distance::expected;

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, require, scattered};

const QUERIES: usize = 37;
const POINTS: usize = 133;

pub fn add(list: &mut List) {
    in_both!(list, "Euclidean", matrix, Metric::Euclidean, 19);
    in_both!(list, "cosine in 131 dimensions", matrix, Metric::Cosine, 131);
    in_both!(list, "nearest neighbours", nearest);
}

fn sets<T: Number>(dimensions: usize) -> [Vec<T>; 2] {
    [(1, QUERIES), (2, POINTS)].map(|(seed, count)| scattered(seed, count * dimensions, 1.0))
}

fn matrix<T: Number>(subject: &Subject, metric: Metric, dimensions: usize) -> Verdict {
    let ([rows, columns], mut found) = (sets::<T>(dimensions), vec![T::of(-1.0); QUERIES * POINTS]);
    subject.workspace().distances_between(metric, dimensions, &rows, &columns, &mut found)?;
    let row = |a| columns.chunks(dimensions).map(move |b| expected(metric, a, b));
    near("distances", &found, rows.chunks(dimensions).flat_map(row))
}

/// Neighbours that nearly tie may come in either order, so an index is judged by its distance.
fn nearest<T: Number>(subject: &Subject) -> Verdict {
    const K: usize = 5;
    const DIMENSIONS: usize = 3;
    let [queries, points] = sets::<T>(DIMENSIONS);
    let (mut indices, mut distances) = ([u32::MAX; QUERIES * K], [T::of(-1.0); QUERIES * K]);
    let neighbors = Neighbors::new(K, &mut indices, &mut distances);
    subject.workspace().nearest(Metric::Euclidean, DIMENSIONS, &queries, &points, neighbors)?;
    let (mut least, mut named) = (Vec::new(), Vec::new());
    for (query, indices) in queries.chunks(DIMENSIONS).zip(indices.chunks(K)) {
        let row = points.chunks(DIMENSIONS).map(|point| expected(Metric::Euclidean, query, point));
        let mut row = Vec::from_iter(row);
        for &index in indices {
            require((index as usize) < POINTS, || format!("{index} is no point's index"))?;
            named.push(row[index as usize]);
        }
        row.sort_by(|a, b| a.0.total_cmp(&b.0));
        least.extend(&row[..K]);
    }
    near("distances", &distances, least)?;
    near("by their indices, distances", &distances, named)
}
