//! A batch on the CPU: a tile of sets at a time, with a set in each of the interpreter's lanes.

use std::sync::OnceLock;

use zekit_compiler::interpreter::{Buffer, Launch, Program, Runner};
use zekit_compiler::trace::Float;
use zekit_kernels::fit::sets::{self, Layout, Stage, Words};
use zekit_kernels::fit::{Numbers, Outcome, Record};

use super::{converted, search_stage, shape, shared};
use crate::fit::job::Job;
use crate::fit::sample::{self, ATTEMPT_TOLERANCE};
use crate::{Result, platform};

/// Sets in lockstep. More would share each operation's dispatch, and spill from the first cache.
const TILE: usize = 128;
/// Sets that are transposed together, so that each cache line is written once.
const BLOCK: usize = 8;
/// A batch of more tiles than this is first tried on one.
const FEW_TILES: usize = 8;

/// Points, and the distance from one set's to the next one's.
type Starts<'a> = (&'a [f64], usize);

pub(super) fn run<T: Float>(job: &Job, records: &mut [f64]) -> Result<()> {
    let starts = (&*job.starts, job.start_stride());
    if job.sampled.is_empty() {
        return refine::<T>(job, starts, records);
    }
    let ((launches, points), stage) = (sample::for_batch(job)?, search_stage(job));
    let numbers = Numbers { tolerance: ATTEMPT_TOLERANCE, ..job.numbers.clone() };
    let mut tiles = Tiles::<T>::new(job, stage, &numbers, &points)?;
    let mut found = platform::zeros(job.sets * tiles.width)?;
    tiles.run(&launches, starts, |set| set, &mut found)?;
    refine::<T>(job, (&found, tiles.width), records)
}

/// A tile takes as long as its slowest set. So all stop early, and those that were cut short are
/// then gathered and done again, which changes no bit.
pub(super) fn refine<T: Float>(job: &Job, starts: Starts<'_>, records: &mut [f64]) -> Result<()> {
    let (mut tiles, layout) =
        (Tiles::<T>::new(job, Stage::Refine, &job.numbers, &[])?, Record(job.model.free));
    let (width, until) = (tiles.width, |limit| [Words { limit, ..Words::default() }]);
    let mut limit = job.limit;
    if job.sets > FEW_TILES * TILE {
        let trial = &mut records[..TILE * width];
        // An odd step, so as not to follow one edge of an image.
        let step = (job.sets / TILE) | 1;
        tiles.run(&until(limit), starts, |at| at * step % job.sets, trial)?;
        limit = best_limit(trial.chunks(width).map(|it| it[layout.evaluations()] as u32).collect());
    }
    tiles.run(&until(limit), starts, |set| set, records)?;
    if limit == job.limit {
        return Ok(());
    }
    let is_cut = |&set: &usize| {
        records[set * width + layout.outcome()] == f64::from(Outcome::Unfinished as u8)
    };
    let mut late = platform::zeros((0..job.sets).filter(is_cut).count())?;
    late.iter_mut().zip((0..job.sets).filter(is_cut)).for_each(|(place, set)| *place = set);
    let mut again = platform::zeros(late.len() * width)?;
    tiles.run(&until(job.limit), starts, |at| late[at], &mut again)?;
    for (set, record) in late.into_iter().zip(again.chunks(width)) {
        records[set * width..][..width].copy_from_slice(record);
    }
    Ok(())
}

/// When to stop for the least work in all, given how many evaluations some sets took.
fn best_limit(counts: Vec<u32>) -> u32 {
    let longest = counts.iter().copied().max().unwrap_or(1);
    let work = |&limit: &u32| {
        let late = counts.iter().filter(|&&count| count > limit).count();
        limit as usize * counts.len() + late * longest as usize
    };
    counts.iter().copied().min_by_key(work).unwrap_or(longest)
}

struct Tiles<'a, T> {
    job: &'a Job,
    /// Of a set's results.
    width: usize,
    numbers: Vec<T>,
    shared: Vec<T>,
    points: Vec<T>,
    workers: Vec<Worker<T>>,
}

struct Worker<T> {
    runner: Runner,
    own: Vec<T>,
    starts: Vec<T>,
    results: Vec<T>,
}

impl<'a, T: Float> Tiles<'a, T> {
    fn new(job: &'a Job, stage: Stage, numbers: &Numbers<f64>, points: &[f64]) -> Result<Self> {
        let (cores, width) = (job.host.cores(), stage.width(&job.model));
        let shape = shape(job, stage, TILE, Layout::ByRow);
        let program = Program::new(&sets::kernel::<T>(&job.model, &shape), cores.level());
        let own = shape.is_own.iter().filter(|&&is_own| is_own).count();
        let worker = |_| {
            Ok(Worker {
                runner: program.runner(),
                own: platform::zeros((own * job.rows + 1) * TILE)?,
                starts: platform::zeros(job.model.free * TILE)?,
                results: platform::zeros(width * TILE)?,
            })
        };
        let threads = cores.threads().min(job.sets.div_ceil(TILE));
        Ok(Self {
            job,
            width,
            numbers: numbers.packed(),
            shared: converted(&shared(job)?)?,
            points: converted(points)?,
            workers: (0..threads).map(worker).collect::<Result<_>>()?,
        })
    }

    /// Fills `results` by the `launches`. `set_at` says whose each of them is.
    fn run(
        &mut self,
        launches: &[Words],
        (starts, stride): Starts<'_>,
        set_at: impl Fn(usize) -> usize + Sync,
        results: &mut [f64],
    ) -> Result<()> {
        let Self { job, width, ref numbers, ref shared, ref points, ref mut workers } = *self;
        let (free, failure) = (job.model.free, OnceLock::new());
        let tiles = results.chunks_mut(TILE * width).enumerate();
        job.host.cores().for_each(workers.iter_mut(), tiles, |worker, (tile, results)| {
            if job.canceller.is_set() {
                return;
            }
            // Spare lanes repeat the last set.
            let last = results.len() / width - 1;
            let sets: [_; TILE] = std::array::from_fn(|lane| set_at(tile * TILE + lane.min(last)));
            let (skipped, length) = (worker.own.as_ptr().align_offset(64), worker.own.len());
            let own = &mut worker.own[skipped..][..length - TILE];
            transpose(job, &sets, own);
            for (at, start) in worker.starts.iter_mut().enumerate() {
                *start = T::of(starts[sets[at / free] * stride + at % free]);
            }
            let [numbers, shared, own, starts, points] =
                [&**numbers, shared, own, &worker.starts, points].map(Buffer::reading);
            let mut doubts = [0_u32];
            let (written, doubts) =
                (Buffer::writing(&mut worker.results), Buffer::writing(&mut doubts));
            let buffers = &[numbers, shared, own, starts, points, written, doubts];
            let (items, rows, start_stride) = (TILE as u32, job.rows as u32, free as u32);
            for &words in launches {
                let words = &Words { items, rows, start_stride, ..words }.packed();
                let interrupt = || job.canceller.is_set();
                let launch = Launch { groups: 1, buffers, words, interrupt: Some(&interrupt) };
                if let Err(fault) = worker.runner.run(0..1, launch) {
                    return drop(failure.set(job.fault(fault)));
                }
            }
            results.iter_mut().zip(&worker.results).for_each(|(to, &from)| *to = from.into());
        });
        failure.into_inner().map_or_else(|| job.canceller.check(), Err)
    }
}

/// Lays out the sets' own cells [by row](Layout::ByRow).
fn transpose<T: Float>(job: &Job, sets: &[usize; TILE], cells: &mut [T]) {
    let columns = job.cells.iter().filter(|column| column.is_own());
    for (column, cells) in columns.zip(cells.chunks_mut(job.rows * TILE)) {
        for (block, sets) in sets.as_chunks::<BLOCK>().0.iter().enumerate() {
            let sources = sets.map(|set| column.of(set));
            for (row, lanes) in cells.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
                let lanes = &mut lanes.as_chunks_mut::<BLOCK>().0[block];
                lanes.iter_mut().zip(&sources).for_each(|(to, from)| *to = T::of(from[row]));
            }
        }
    }
}
