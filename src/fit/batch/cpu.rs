//! A batch on the CPU: a tile of sets at a time, with a set in each of the interpreter's lanes.

use std::sync::{Mutex, OnceLock, PoisonError};

use zekit_compiler::interpreter::{Buffer, Launch, Program, Runner};
use zekit_compiler::simd::prefetch;
use zekit_compiler::trace::Float;
use zekit_kernels::fit::sets::{self, Layout, Stage, Words};
use zekit_kernels::fit::{Numbers, Outcome, Record, descent_width};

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
/// About what it costs a set to stop and go on in another tile, in evaluations.
const GATHERING: u32 = 2;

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
    tiles.run(&launches, starts, |set| set, &[], &mut found)?;
    refine::<T>(job, (&found, tiles.width), records)
}

/// A tile takes as long as its slowest set. So all stop early, and those that were cut short are
/// then gathered and go on, which changes no bit.
pub(super) fn refine<T: Float>(job: &Job, starts: Starts<'_>, records: &mut [f64]) -> Result<()> {
    let mut tiles = Tiles::<T>::new(job, Stage::Refine, &job.numbers, &[])?;
    let (width, evaluations) = (tiles.width, Record(job.model.free).evaluations());
    let mut words = Words { limit: job.limit, ..Words::default() };
    if job.sets > FEW_TILES * TILE {
        let trial = &mut records[..TILE * width];
        // An odd step, so as not to follow one edge of an image.
        let step = (job.sets / TILE) | 1;
        tiles.run(&[words], starts, |at| at * step % job.sets, &[], trial)?;
        words.limit = best_limit(trial.chunks(width).map(|it| it[evaluations] as u32).collect());
    }
    let mut late = tiles.run(&[words], starts, |set| set, &[], records)?;
    while !late.sets.is_empty() {
        let Late { sets, descents } = late;
        let more = if sets.len() > FEW_TILES * TILE { words.limit.div_ceil(5) } else { job.limit };
        (words.done, words.limit) = (words.limit, job.limit.min(words.limit + more));
        let mut again = platform::zeros(sets.len() * width)?;
        late = tiles.run(&[words], starts, |at| sets[at], &descents, &mut again)?;
        for (set, record) in sets.into_iter().zip(again.chunks(width)) {
            records[set * width..][..width].copy_from_slice(record);
        }
    }
    Ok(())
}

/// When to stop for the least work in all, given how many evaluations some sets took.
fn best_limit(counts: Vec<u32>) -> u32 {
    let work = |&limit: &u32| -> u32 {
        counts.iter().map(|&count| if count > limit { count + GATHERING } else { limit }).sum()
    };
    counts.iter().copied().min_by_key(work).unwrap_or(1)
}

/// Sets that were cut short, in any order, and each one's descent.
struct Late<T> {
    sets: Vec<usize>,
    descents: Vec<T>,
}

impl<T: Float> Late<T> {
    /// Adds those of a tile's `sets` whose `records` are unfinished.
    fn gather(
        &mut self,
        layout: Record,
        sets: &[usize],
        records: &[f64],
        descents: &[T],
    ) -> Result<()> {
        let (unfinished, mut descent) = (f64::from(Outcome::Unfinished as u8), Vec::new());
        for (lane, record) in records.chunks(layout.width()).enumerate() {
            if record[layout.outcome()] == unfinished {
                descent.clear();
                descent.extend(descents[lane..].iter().step_by(TILE));
                platform::append(&mut self.sets, &sets[lane..=lane])?;
                platform::append(&mut self.descents, &descent)?;
            }
        }
        Ok(())
    }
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
    /// Empty in a search.
    descents: Vec<T>,
    results: Vec<T>,
}

impl<'a, T: Float> Tiles<'a, T> {
    fn new(job: &'a Job, stage: Stage, numbers: &Numbers<f64>, points: &[f64]) -> Result<Self> {
        let (cores, width) = (job.host.cores(), stage.width(&job.model));
        let kept = if stage == Stage::Refine { descent_width(job.model.free) } else { 0 };
        let shape = shape(job, stage, TILE, Layout::ByRow);
        let program = Program::new(&sets::kernel::<T>(&job.model, &shape), cores.level());
        let own = shape.is_own.iter().filter(|&&is_own| is_own).count();
        let worker = |_| {
            Ok(Worker {
                runner: program.runner(),
                own: platform::zeros((own * job.rows + 1) * TILE)?,
                starts: platform::zeros(job.model.free * TILE)?,
                descents: platform::zeros(kept * TILE)?,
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

    /// Fills `results` by the `launches`. `set_at` says whose each of them is, and `descents` where
    /// each has got to if it goes on. Gives those that are to go on after that.
    fn run(
        &mut self,
        launches: &[Words],
        (starts, stride): Starts<'_>,
        set_at: impl Fn(usize) -> usize + Sync,
        descents: &[T],
        results: &mut [f64],
    ) -> Result<Late<T>> {
        let Self { job, width, ref numbers, ref shared, ref points, ref mut workers } = *self;
        let (free, failure) = (job.model.free, OnceLock::new());
        let late = Mutex::new(Late { sets: Vec::new(), descents: Vec::new() });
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
            let kept = worker.descents.len() / TILE;
            if !descents.is_empty() {
                for (at, number) in worker.descents.iter_mut().enumerate() {
                    *number = descents[(tile * TILE + last.min(at % TILE)) * kept + at / TILE];
                }
            }
            let [numbers, shared, own, starts] =
                [&**numbers, shared, own, &worker.starts].map(Buffer::reading);
            let points = if kept > 0 {
                Buffer::writing(&mut worker.descents)
            } else {
                Buffer::reading(points)
            };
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
            if kept > 0 && launches[0].limit < job.limit {
                let mut late = platform::lock(&late);
                let gathered = late.gather(Record(free), &sets, results, &worker.descents);
                gathered.unwrap_or_else(|error| _ = failure.set(error));
            }
        });
        failure.into_inner().map_or_else(|| job.canceller.check(), Err)?;
        Ok(late.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Lays out the sets' own cells [by row](Layout::ByRow).
fn transpose<T: Float>(job: &Job, sets: &[usize; TILE], cells: &mut [T]) {
    let columns = job.cells.iter().filter(|column| column.is_own());
    for (column, cells) in columns.zip(cells.chunks_mut(job.rows * TILE)) {
        for (block, sets) in sets.as_chunks::<BLOCK>().0.iter().enumerate() {
            let sources = sets.map(|set| column.of(set));
            // Sets are too short for the processor to see that they are read in order.
            let ahead = sources.map(|source| source.as_ptr().wrapping_add(BLOCK * job.rows));
            for (row, lanes) in cells.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
                prefetch(ahead[row % BLOCK].wrapping_add(row));
                let lanes = &mut lanes.as_chunks_mut::<BLOCK>().0[block];
                lanes.iter_mut().zip(&sources).for_each(|(to, from)| *to = T::of(from[row]));
            }
        }
    }
}
