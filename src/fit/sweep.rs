//! A pass over the rows of one set, on the host's cores.

use std::sync::OnceLock;

use zekit_compiler::interpreter::{Buffer, Launch, Runner};
use zekit_kernels::fit::Numbers;
use zekit_kernels::fit::rows::Terms;

use super::job::Job;
use super::triangle::LANES;
use crate::Result;

/// Rows that a thread takes at a time. Sums are kept apart by share, so threads change no bit.
pub(super) const SHARE: usize = 8192;

/// How many rows are evaluated together.
pub(super) fn tile(rows: usize) -> usize {
    rows.next_multiple_of(LANES).min(256)
}

/// Terms of some rows. Each has a tile to itself, whose end may be zeros.
pub(super) struct Tile<'a> {
    pub terms: &'a mut [f64],
    pub size: usize,
    /// The first row's place in its share.
    pub first: usize,
}

pub(super) struct Sweep<'a> {
    job: &'a Job,
    cells: &'a [&'a [f64]],
    workers: Vec<Worker>,
}

struct Worker {
    runner: Runner,
    terms: Vec<f64>,
    /// The cells of a tile that the rows do not fill.
    padded: Vec<f64>,
}

impl<'a> Sweep<'a> {
    pub fn new(job: &'a Job, terms: Terms, cells: &'a [&'a [f64]]) -> Self {
        let threads = job.host.cores().threads().min(cells[0].len().div_ceil(SHARE)).max(1);
        let worker = |_| Worker {
            runner: job.program(terms).runner(),
            terms: vec![0.0; terms.count(&job.model) * tile(job.rows) + LANES],
            padded: vec![0.0; cells.len() * tile(job.rows)],
        };
        Self { job, cells, workers: (0..threads).map(worker).collect() }
    }

    /// How many shares there are.
    pub fn shares(&self) -> usize {
        self.cells[0].len().div_ceil(SHARE)
    }

    /// Evaluates the rows at `point`. `visit` gets each share's tiles in order, with its state.
    pub fn run<S: Send>(
        &mut self,
        (numbers, point): (&Numbers<f64>, &[f64]),
        states: impl Iterator<Item = S> + Send,
        visit: impl Fn(&mut S, Tile<'_>) + Sync,
    ) -> Result<()> {
        let (job, cells, numbers) = (self.job, self.cells, numbers.packed::<f64>());
        let (rows, size, failure) = (cells[0].len(), tile(job.rows), OnceLock::new());
        let shares = (0..rows).step_by(SHARE).zip(states);
        job.host.cores().for_each(self.workers.iter_mut(), shares, |worker, (start, mut state)| {
            // Vectors that straddle cache lines take twice as long.
            let (skipped, length) = (worker.terms.as_ptr().align_offset(64), worker.terms.len());
            let terms = &mut worker.terms[skipped..][..length - LANES];
            let interrupt = || job.canceller.is_set();
            for first in (start..rows.min(start + SHARE)).step_by(size).take_while(|_| !interrupt())
            {
                let count = size.min(rows - first);
                let mut buffers = vec![Buffer::reading(&numbers), Buffer::reading(point)];
                if count == size {
                    buffers.extend(cells.iter().map(|it| Buffer::reading(&it[first..][..size])));
                } else {
                    for (padded, cells) in worker.padded.chunks_mut(size).zip(cells) {
                        padded[..count].copy_from_slice(&cells[first..]);
                        padded[count..].fill(cells[first]);
                        buffers.push(Buffer::reading(padded));
                    }
                }
                buffers.push(Buffer::writing(terms));
                let launch = Launch {
                    groups: 1,
                    buffers: &buffers,
                    words: &[],
                    interrupt: Some(&interrupt),
                };
                if let Err(fault) = worker.runner.run(0..1, launch) {
                    return drop(failure.set(job.fault(fault)));
                }
                terms.chunks_mut(size).for_each(|term| term[count..].fill(0.0));
                visit(&mut state, Tile { terms, size, first: first - start });
            }
        });
        failure.into_inner().map_or_else(|| job.canceller.check(), Err)
    }
}

/// Fills `values` with what `combine` makes of the model and the response in each row.
pub(super) fn sides(
    job: &Job,
    (cells, point): (&[&[f64]], &[f64]),
    values: &mut [f64],
    combine: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<()> {
    let mut sweep = Sweep::new(job, Terms::Sides, cells);
    sweep.run((&job.numbers, point), values.chunks_mut(SHARE), |values, tile| {
        let (model, response) = tile.terms.split_at(tile.size);
        for (value, (&model, &response)) in
            values[tile.first..].iter_mut().zip(model.iter().zip(response))
        {
            *value = combine(model, response);
        }
    })
}
