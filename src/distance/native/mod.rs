//! Distances on the host's cores.

mod block;
mod matrix;
mod nearest;
mod output;
mod vector;

use zekit_kernels::distance::Metric;

pub use vector::Coordinate;

use crate::Result;
use crate::workspace::Host;
use matrix::Matrix;
use nearest::Search;
use output::Output;

/// Bytes along a side of a block: enough to be written quickly, and the square still fits a cache.
const BLOCK_BYTES: usize = 1024;

/// The rows' points and the columns'.
#[derive(Clone, Copy)]
pub struct Sets<'a, T> {
    pub metric: Metric,
    pub dimensions: usize,
    pub counts: [usize; 2],
    pub points: [&'a [T]; 2],
    /// Whether they are one set.
    pub is_one: bool,
}

pub fn matrix<T: Coordinate>(
    host: &mut Host<'_>,
    sets: Sets<'_, T>,
    is_condensed: bool,
    distances: &mut [T],
) -> Result<()> {
    let (threads, level) = (host.threads(), host.level());
    let matrix = Matrix::new(sets, is_condensed, distances, threads);
    let each = matrix.scratch();
    let workers = host.scratch(each * threads.min(matrix.tasks()))?.chunks_mut(each);
    // SAFETY: each task is given out once.
    let task = |scratch: &mut &mut [T], task| unsafe { matrix.task(level, scratch, task) };
    host.cores().for_each(workers, 0..matrix.tasks(), task);
    Ok(())
}

pub fn nearest<T: Coordinate>(
    host: &mut Host<'_>,
    sets: Sets<'_, T>,
    wanted: usize,
    results: (&mut [u32], &mut [T]),
) -> Result<()> {
    let level = host.level();
    let search = Search::new(sets, wanted, results, host.threads());
    let ((values, keys), threads) = (search.scratch(), host.threads().min(search.tasks()));
    let workers = host.scratch::<T>(values * threads)?.chunks_mut(values);
    let workers =
        workers.zip(host.scratch::<T::Key>(keys.saturating_mul(threads))?.chunks_mut(keys));
    let partial_results = host.scratch(search.partial_results())?;
    let shared = Output::new(partial_results);
    host.cores().for_each(workers, 0..search.tasks(), |(values, keys), task| {
        // SAFETY: each task is given out once.
        unsafe { search.task(level, (values, keys), &shared, task) }
    });
    search.finish(partial_results);
    Ok(())
}
