//! The CPU device's threads.

use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use zekit_compiler::simd::Level;

use super::pool::{Patience, Pool};
use crate::fork::Lock;
use crate::platform::{lock, share_thread};

/// The round that tells every worker to leave.
const FINISHED: u64 = u64::MAX;
/// The least work that is worth waking a thread for.
const THREAD_SECONDS: f64 = 15e-6;

/// The host's cores, as one device may use them. Once its threads have started, giving them work
/// allocates nothing.
pub struct Cores {
    level: Level,
    threads: usize,
    crew: Lock<Crew>,
}

/// What one job at a time may use.
struct Crew {
    pool: Pool,
    /// A [`Board`]'s count for each thread.
    claims: Vec<Counter>,
}

/// Work in rounds. All of a round's tasks end before the next round begins.
pub trait Rounds: Sync {
    /// What each thread keeps to itself.
    type Worker: Send;
    /// Does one task. A worker is offered the same tasks first in every round, for its cache's sake.
    fn task(&self, worker: &mut Self::Worker, round: u64, task: usize);
    /// Called alone after each round. Returns whether another follows.
    fn next(&self, round: u64) -> bool;
}

impl Cores {
    pub(super) fn new(threads: usize, level: Level) -> Self {
        let claims = (0..threads).map(|_| Counter::default()).collect();
        Self { level, threads, crew: Lock::new(Crew { pool: Pool::new(threads), claims }) }
    }

    /// The instruction set in use.
    pub fn level(&self) -> Level {
        self.level
    }

    /// How many threads may work at once, the caller's included.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many threads pay for work that would take one of them `seconds`.
    pub fn threads_for(&self, seconds: f64) -> usize {
        ((seconds * (1.0 / THREAD_SECONDS)) as usize).clamp(1, self.threads)
    }

    /// Calls `task` for each of `items`, on up to one thread for each of `workers`.
    ///
    /// A worker is what one thread keeps to itself: `0..threads`, or `scratch.chunks_mut(n)`. Items,
    /// such as `x.chunks(n).zip(y.chunks_mut(n))`, go in order to whichever thread is free, so each
    /// should take some microseconds. Any worker may get none of them, or all.
    ///
    /// For work in phases, call it for each: threads stay awake in between.
    ///
    /// # Panics
    /// If there are items and no worker.
    #[inline]
    pub fn for_each<W, I>(
        &self,
        mut workers: impl ExactSizeIterator<Item = W> + Send,
        items: impl Iterator<Item = I> + Send,
        task: impl Fn(&mut W, I) + Sync,
    ) {
        let most = items.size_hint().1.unwrap_or(usize::MAX);
        let threads = workers.len().min(most).min(self.threads);
        let Some(mut crew) = self.crew(threads) else {
            let mut worker = workers.next();
            return items.for_each(|item| {
                share_thread();
                task(worker.as_mut().expect("there is a worker"), item);
            });
        };
        let (workers, items) = (Mutex::new(workers), Mutex::new(items.fuse()));
        crew.pool.run(threads, &|_| {
            let mut worker = lock(&workers).next().expect("there is one for each thread");
            let next = || lock(&items).next();
            while let Some(item) = next() {
                task(&mut worker, item);
            }
        });
    }

    /// Runs rounds of `tasks` tasks, on one thread for each worker. The caller's is the first.
    pub fn run<R: Rounds>(&self, job: &R, tasks: usize, workers: &mut [R::Worker]) {
        let threads = workers.len().min(self.threads);
        let Some(mut crew) = self.crew(threads.min(tasks)) else {
            for round in 0.. {
                (0..tasks).for_each(|task| {
                    share_thread();
                    job.task(&mut workers[0], round, task);
                });
                if !job.next(round) {
                    break;
                }
            }
            return;
        };
        let Crew { pool, claims } = &mut *crew;
        let board = Board::new(tasks, &mut claims[..threads]);
        let workers = AtomicPtr::new(workers.as_mut_ptr());
        pool.run(threads, &|place| {
            // SAFETY: each place is below the slice's length, and is given to one thread.
            board.work(job, unsafe { &mut *workers.load(Ordering::Relaxed).add(place) }, place);
        });
    }

    /// The other threads, if any are wanted. While another job has them the caller works alone, as
    /// waiting would tie this job to that one's length.
    #[inline]
    fn crew(&self, threads: usize) -> Option<MutexGuard<'_, Crew>> {
        let mut crew = (threads > 1).then(|| self.crew.try_lock())??;
        if crew.pool.is_inherited() {
            crew.pool = Pool::new(self.threads);
        }
        Some(crew)
    }
}

/// A counter with a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicU64);

/// Who does what. Nobody waits for a worker that holds no task, so a late one delays nothing.
struct Board<'a> {
    tasks: u64,
    /// How many of each worker's own tasks were claimed, over all rounds.
    claims: &'a [Counter],
    done: Counter,
    round: Counter,
}

impl<'a> Board<'a> {
    fn new(tasks: usize, claims: &'a mut [Counter]) -> Self {
        claims.fill_with(Counter::default);
        let (done, round) = Default::default();
        Self { tasks: tasks as u64, claims, done, round }
    }

    fn work<R: Rounds>(&self, job: &R, worker: &mut R::Worker, place: usize) {
        /// Releases the others if this worker panics.
        struct Leave<'a>(&'a AtomicU64);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.store(FINISHED, Ordering::Release);
            }
        }
        let _leave = Leave(&self.round.0);
        let mut round = self.round.0.load(Ordering::Acquire);
        while round != FINISHED {
            for share in (place..self.claims.len()).chain(0..place) {
                if self.drain(job, worker, round, share) {
                    let next = if job.next(round) { round + 1 } else { FINISHED };
                    self.round.0.fetch_max(next, Ordering::Release);
                }
                if self.round.0.load(Ordering::Relaxed) != round {
                    break;
                }
            }
            round = self.round_after(round);
        }
    }

    /// Does what is left of one share, and returns whether that ended the round.
    fn drain<R: Rounds>(&self, job: &R, worker: &mut R::Worker, round: u64, share: usize) -> bool {
        let edge = |share: usize| (self.tasks * share as u64 / self.claims.len() as u64) as usize;
        let (tasks, claimed) = (edge(share)..edge(share + 1), &self.claims[share]);
        let (first, end) = (round * tasks.len() as u64, (round + 1) * tasks.len() as u64);
        let claim = |count| (count < end).then_some(count + 1);
        let mut count = 0;
        while let Ok(ticket) = claimed.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim) {
            job.task(worker, round, tasks.start + (ticket - first) as usize);
            count += 1;
        }
        count > 0
            && self.done.0.fetch_add(count, Ordering::AcqRel) + count == (round + 1) * self.tasks
    }

    fn round_after(&self, round: u64) -> u64 {
        let mut patience = Patience::default();
        loop {
            match self.round.0.load(Ordering::Acquire) {
                now if now != round => return now,
                _ => patience.pause(),
            }
        }
    }
}
