//! Distances and nearest neighbours.

use std::ffi::{c_char, c_void};

use super::arguments::choice;
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::distance::{Metric, Neighbors, matrix_length};

/// The arguments that every function starts with.
struct Call {
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
}

/// Points, and how many there are.
type Set = (Given, usize);

impl Call {
    /// # Safety
    /// The header's conventions.
    unsafe fn metric(&self) -> Outcome<Metric> {
        // SAFETY: the caller's promise.
        unsafe { choice("metric", self.metric, &Metric::ALL.map(|metric| (metric.name(), metric))) }
    }

    fn length(&self, (_, count): &Set) -> Outcome<usize> {
        Ok(matrix_length([*count, self.dimensions], false)?)
    }

    /// # Safety
    /// The header's conventions.
    unsafe fn matrix(
        &self,
        rows: Set,
        columns: Option<Set>,
        is_condensed: bool,
        distances: Given,
    ) -> Outcome {
        let (dimensions, other) = (self.dimensions, columns.as_ref().unwrap_or(&rows));
        let length = matrix_length([rows.1, other.1], is_condensed)?;
        // SAFETY: the caller's promise.
        unsafe {
            with_element!(self.element_type, [f32, f64], T => {
                let (metric, a) = (self.metric()?, rows.0.input::<T>(self.length(&rows)?)?);
                let (b, distances) = (other.0.input(self.length(other)?)?, distances.output(length)?);
                with_workspace(self.workspace, |workspace| match columns {
                    Some(_) => workspace.distances_between(metric, dimensions, a, b, distances),
                    None if is_condensed => workspace.condensed_distances(metric, dimensions, a, distances),
                    None => workspace.distance_matrix(metric, dimensions, a, distances),
                })
            })
        }
    }

    /// # Safety
    /// The header's conventions.
    unsafe fn nearest(
        &self,
        queries: Option<Set>,
        points: Set,
        k: usize,
        results: [Given; 2],
    ) -> Outcome {
        let (dimensions, asking) = (self.dimensions, queries.as_ref().unwrap_or(&points));
        let (length, [indices, distances]) = (matrix_length([asking.1, k], false)?, &results);
        // SAFETY: the caller's promise.
        unsafe {
            with_element!(self.element_type, [f32, f64], T => {
                let (metric, a) = (self.metric()?, asking.0.input::<T>(self.length(asking)?)?);
                let b = points.0.input(self.length(&points)?)?;
                let neighbors = Neighbors::new(k, indices.output(length)?, distances.output(length)?);
                with_workspace(self.workspace, |workspace| match queries {
                    Some(_) => workspace.nearest(metric, dimensions, a, b, neighbors),
                    None => workspace.nearest_within(metric, dimensions, b, neighbors),
                })
            })
        }
    }
}

/// The distance between every two of `count` points, as `count` rows of `count`. The matrix is
/// exactly symmetric and, except for "dot", has zeros on its diagonal.
///
/// Each point's `dimensions` coordinates lie together. `element_type`, of the points and the
/// distances, is "f32" or "f64". `metric` is "euclidean", "sqeuclidean", "manhattan", "cosine" (one
/// minus the cosine; NaN for a zero vector) or "dot". Close points keep their accuracy however far
/// they are from the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_distance_matrix(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const c_void,
    count: usize,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::host("points", points), count);
        let distances = Given::host("distances", distances);
        // SAFETY: the header's conventions.
        unsafe { call.matrix(points, None, false, distances) }
    })
}

/// As zekit_distance_matrix, for buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_distance_matrix_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::buffer("points", points, points_offset)?, count);
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.matrix(points, None, false, distances) }
    })
}

/// As zekit_distance_matrix, but only the count*(count - 1)/2 distances above the diagonal, by rows.
/// That is the order of SciPy's pdist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_condensed_distances(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const c_void,
    count: usize,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::host("points", points), count);
        let distances = Given::host("distances", distances);
        // SAFETY: the header's conventions.
        unsafe { call.matrix(points, None, true, distances) }
    })
}

/// As zekit_condensed_distances, for buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_condensed_distances_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::buffer("points", points, points_offset)?, count);
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.matrix(points, None, true, distances) }
    })
}

/// As zekit_distance_matrix, from each point of `rows` to each of `columns`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_distances_between(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    rows: *const c_void,
    row_count: usize,
    columns: *const c_void,
    column_count: usize,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let rows = (Given::host("rows", rows), row_count);
        let columns = (Given::host("columns", columns), column_count);
        let distances = Given::host("distances", distances);
        // SAFETY: the header's conventions.
        unsafe { call.matrix(rows, Some(columns), false, distances) }
    })
}

/// As zekit_distances_between, for buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_distances_between_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    rows: *const zekit_buffer,
    rows_offset: usize,
    row_count: usize,
    columns: *const zekit_buffer,
    columns_offset: usize,
    column_count: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let rows = (Given::buffer("rows", rows, rows_offset)?, row_count);
        let columns = (Given::buffer("columns", columns, columns_offset)?, column_count);
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.matrix(rows, Some(columns), false, distances) }
    })
}

/// The `k` nearest of `points` to each of `queries`, without storing the matrix. `indices` and
/// `distances` get `k` elements for each query: nearest first, ties to the lower index, and NaN last.
/// For "dot", the nearest has the largest product. `k` is from 1 to `count`. The rest is as for
/// zekit_distance_matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nearest(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    queries: *const c_void,
    query_count: usize,
    points: *const c_void,
    count: usize,
    k: usize,
    indices: *mut u32,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let queries = (Given::host("queries", queries), query_count);
        let points = (Given::host("points", points), count);
        let indices = Given::host("indices", indices);
        let distances = Given::host("distances", distances);
        // SAFETY: the header's conventions.
        unsafe { call.nearest(Some(queries), points, k, [indices, distances]) }
    })
}

/// As zekit_nearest, for buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nearest_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    queries: *const zekit_buffer,
    queries_offset: usize,
    query_count: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    k: usize,
    indices: *mut zekit_buffer,
    indices_offset: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let queries = (Given::buffer("queries", queries, queries_offset)?, query_count);
        let points = (Given::buffer("points", points, points_offset)?, count);
        let indices = Given::buffer("indices", indices, indices_offset)?;
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.nearest(Some(queries), points, k, [indices, distances]) }
    })
}

/// As zekit_nearest, for each of `points` among the others. `k` is below `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nearest_within(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const c_void,
    count: usize,
    k: usize,
    indices: *mut u32,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::host("points", points), count);
        let indices = Given::host("indices", indices);
        let distances = Given::host("distances", distances);
        // SAFETY: the header's conventions.
        unsafe { call.nearest(None, points, k, [indices, distances]) }
    })
}

/// As zekit_nearest_within, for buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nearest_within_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    metric: *const c_char,
    dimensions: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    k: usize,
    indices: *mut zekit_buffer,
    indices_offset: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, metric, dimensions };
    guard(|| {
        let points = (Given::buffer("points", points, points_offset)?, count);
        let indices = Given::buffer("indices", indices, indices_offset)?;
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.nearest(None, points, k, [indices, distances]) }
    })
}
