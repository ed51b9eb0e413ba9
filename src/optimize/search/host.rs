//! A population on the host: native loops propose and select, and the interpreter evaluates.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock};

use zekit_checkpoint::Archive;
use zekit_compiler::interpreter::{Buffer, Fault, Launch, Program, Runner};
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::native::{Population, Rows, Scratch, Tile};
use zekit_kernels::optimize::{Control, Rule, Shape, Standing};
use zekit_strategies::Score;

use super::state::State;
use super::{Arrivals, Fused, Method, Round, Search, Slice, places, rule};
use crate::optimize::evaluate::Results;
use crate::optimize::job::Job;
use crate::optimize::problem::Codec;
use crate::optimize::schedule::HostSchedule;
use crate::platform::{self, lock};
use crate::runtime::{Cores, Rounds};
use crate::{Device, Error, Result};

/// Rounds longer than this may be cut short by the clock, between tiles.
const LONG_ROUND_SECONDS: f64 = 1e-3;

pub struct Host<T: Float, U> {
    device: Device,
    schedule: HostSchedule,
    store: Store<T, U>,
    tiles: Vec<Progress>,
    /// Of the whole population, when the last round finished.
    overall: Progress,
    /// Who was through the round under way when it was restored. Otherwise empty.
    restored: Vec<bool>,
    workers: Vec<Worker<T>>,
}

struct Store<T: Float, U> {
    shape: Shape,
    points: Rows<T>,
    standings: Vec<Standing<T>>,
    codec: Codec<T>,
    rule: PhantomData<U>,
}

impl<T: Float, U: Rule> Store<T, U> {
    fn size(&self) -> usize {
        self.standings.len() / 2
    }

    /// Where the standings before a round are.
    fn half(&self, round: u32) -> std::ops::Range<usize> {
        let first = round as usize % 2 * self.size();
        first..first + self.size()
    }

    fn population(&mut self, cores: &Cores, control: Control) -> (Population<'_, T, U>, &[T]) {
        let (state, constants) =
            ((&mut self.points[..], &mut self.standings[..]), &self.codec.constants);
        (Population::new(cores.level(), self.shape, state, constants, control), constants)
    }
}

/// How far some individuals are, and their best standing. The meeting between rounds orders
/// every access.
#[derive(Default)]
#[repr(align(64))]
struct Progress {
    rounds: AtomicU32,
    tag: AtomicU32,
    rank: AtomicU64,
}

impl Progress {
    fn record<T: Float>(&self, rounds: u32, best: Standing<T>) {
        let (rank, tag) = best.encode();
        self.rounds.store(rounds, Relaxed);
        self.tag.store(tag, Relaxed);
        self.rank.store(rank, Relaxed);
    }

    fn best<T: Float>(&self) -> Standing<T> {
        Standing::decode(self.rank.load(Relaxed), self.tag.load(Relaxed))
    }
}

#[repr(align(128))]
struct Worker<T: Float> {
    scratch: Scratch<T>,
    candidates: Rows<T>,
    /// The formula, if it is fused, and what it gives each lane.
    runner: Option<Runner>,
    ranks: Rows<T::Bits>,
}

fn cores(device: &Device) -> &Cores {
    device.cores().expect("native loops are only chosen for the host")
}

fn rows<T: bytemuck::Zeroable>(elements: usize) -> Result<Rows<T>> {
    platform::zeros(elements + Rows::<T>::SLACK).map(Rows::new)
}

impl<T: Float, U: Rule> Host<T, U> {
    pub(super) fn new(device: &Device, job: Job<'_>) -> Result<Self> {
        let (shape, schedule, level) =
            (job.shape, HostSchedule::choose(cores(device), job), cores(device).level());
        let codec = Codec::for_kernels(job.model)?;
        let program = job.formula.map(|objective| {
            Program::new(
                &objective.ranking::<T>(shape, schedule.team, schedule.group_size()),
                level,
            )
        });
        let worker = |_| {
            // A scratch has up to eight rows, and could not report that it cannot.
            platform::require_memory(8 * u64::from(shape.stride) * size_of::<T>() as u64)?;
            Ok(Worker {
                scratch: Scratch::new::<U>(level, shape),
                candidates: rows(schedule.rows as usize * shape.stride as usize)?,
                runner: program.as_ref().map(Program::runner),
                ranks: rows(program.as_ref().map_or(0, |_| schedule.group_size() as usize))?,
            })
        };
        let (points, standings) =
            (rows(job.elements() as usize)?, platform::zeros(2 * job.population as usize)?);
        let mut host = Self {
            device: device.clone(),
            schedule,
            store: Store { shape, points, standings, codec, rule: PhantomData },
            tiles: platform::filled(
                job.population.div_ceil(schedule.rows) as usize,
                Progress::default,
            )?,
            overall: Progress::default(),
            restored: Vec::new(),
            workers: (0..schedule.threads).map(worker).collect::<Result<_>>()?,
        };
        host.restart();
        Ok(host)
    }

    /// The whole population as one tile.
    fn whole(&mut self, round: Round) -> (Population<'_, T, U>, Tile, &mut Worker<T>) {
        let tile = Tile { generation: round.number, individuals: 0..self.store.size() };
        let control = rule::control::<T>(round, 1, None, self.store.codec.starts);
        (self.store.population(cores(&self.device), control).0, tile, &mut self.workers[0])
    }
}

impl<T: Float, U: Rule> Search for Host<T, U> {
    fn propose(&mut self, round: Round) -> Result<usize> {
        let leader = self.overall.best();
        let (population, tile, worker) = self.whole(round);
        // SAFETY: no other thread is at work.
        unsafe { population.propose(&tile, leader, &mut worker.scratch, &mut worker.candidates) };
        Ok(tile.individuals.len())
    }

    fn fetch(&mut self, first: usize, points: &mut [f64]) -> Result<()> {
        let Store { shape, codec, .. } = &self.store;
        let rows = self.workers[0].candidates.chunks_exact(shape.stride as usize).skip(first);
        cores(&self.device).level().run(
            #[inline(always)]
            || {
                for (row, point) in rows.zip(points.chunks_exact_mut(shape.dimensions as usize)) {
                    codec.decode(row, point);
                }
            },
        );
        Ok(())
    }

    fn select(&mut self, round: Round, results: &Results) -> Result<Option<usize>> {
        let before = self.overall.best::<T>();
        let (population, tile, worker) = self.whole(round);
        let rank = |place: usize| Some(rule::rank::<T>(results.scores[place]));
        // SAFETY: no other thread is at work.
        let after = unsafe { population.select(&tile, &worker.candidates, rank) };
        self.overall.record(round.number + 1, after);
        Ok(rule::new_leader(before, after, U::ROWS))
    }

    fn elite(&mut self, round: u32, most: usize) -> Result<Vec<f64>> {
        let Store { shape, points, standings, codec, .. } = &self.store;
        places::elite(&standings[self.store.half(round)], most, (*shape, codec), |start, row| {
            row.copy_from_slice(&points[start..start + row.len()]);
            Ok(())
        })
    }

    fn is_between(&self, round: u32) -> bool {
        self.tiles.iter().all(|tile| tile.rounds.load(Relaxed) <= round)
            && !self.restored.contains(&true)
    }

    fn admit(&mut self, round: Round, arrivals: Arrivals<'_>) -> Result<()> {
        let half = self.store.half(round.number);
        let Store { shape, points, standings, .. } = &mut self.store;
        let best =
            places::admit(&mut standings[half], arrivals, (*shape, U::ROWS), |start, rows| {
                points[start..start + rows.len()].copy_from_slice(rows);
                Ok(())
            })?;
        self.overall.record(round.number, best);
        Ok(())
    }

    fn fused(&mut self) -> Option<&mut dyn Fused> {
        self.workers[0].runner.is_some().then_some(self)
    }

    fn restart(&mut self) {
        self.tiles.fill_with(Progress::default);
        self.overall.record(0, Standing::<T>::last());
        self.restored.clear();
    }

    fn exchange(&mut self, archive: &mut Archive, round: Round, open: usize) -> Result<()> {
        let size = self.store.size();
        archive.require("open", open == 0 || open == size)?;
        if round.number > 0 {
            let is_through = |individual: usize| {
                let tile = &self.tiles[individual / self.schedule.rows as usize];
                tile.rounds.load(Relaxed) > round.number
                    || self.restored.get(individual) == Some(&true)
            };
            let mut is_through = platform::collected((0..size).map(is_through))?;
            let Store { shape, points, standings, codec, .. } = &mut self.store;
            let (even, odd) = standings.split_at_mut(size);
            let (before, after) =
                if round.number.is_multiple_of(2) { (even, odd) } else { (odd, even) };
            let mut state = State { points, before, after, is_through: &mut is_through };
            state.exchange(archive, *shape, Method::of::<U>(), codec)?;
            if archive.is_restoring() {
                self.overall.record(round.number, state.leaders()[0]);
                self.restored = is_through;
            }
        }
        if archive.is_restoring() && open > 0 {
            self.propose(round)?;
        }
        Ok(())
    }
}

impl<T: Float, U: Rule> Fused for Host<T, U> {
    fn advance(&mut self, slice: Slice<'_>, trail: &mut Vec<Score>) -> Result<()> {
        let (cores, size) = (cores(&self.device), self.store.size());
        let control =
            rule::control::<T>(slice.round, slice.most, slice.target, self.store.codec.starts);
        let (population, constants) = self.store.population(cores, control);
        let sweep = Sweep {
            population,
            size,
            schedule: self.schedule,
            constants,
            tiles: &self.tiles,
            overall: &self.overall,
            restored: &self.restored,
            slice,
            goal: control.goal,
            trail: Mutex::new(trail),
            is_late: AtomicBool::new(false),
            fault: OnceLock::new(),
        };
        cores.run(&sweep, self.tiles.len(), &mut self.workers);
        let fault = sweep.fault.into_inner();
        if !trail.is_empty() {
            self.restored = Vec::new();
        }
        fault.map_or(Ok(()), |fault| Err(Error::Internal(fault.to_string())))
    }

    fn best(&mut self, point: &mut [f64]) -> Result<()> {
        let Store { shape, points, codec, .. } = &self.store;
        codec.decode(
            &points[self.overall.best::<T>().row().0 as usize * shape.stride as usize..],
            point,
        );
        Ok(())
    }
}

/// One slice's work.
struct Sweep<'a, T: Float, U> {
    population: Population<'a, T, U>,
    size: usize,
    schedule: HostSchedule,
    constants: &'a [T],
    tiles: &'a [Progress],
    overall: &'a Progress,
    restored: &'a [bool],
    slice: Slice<'a>,
    goal: u64,
    trail: Mutex<&'a mut Vec<Score>>,
    is_late: AtomicBool,
    fault: OnceLock<Fault>,
}

impl<T: Float, U: Rule> Sweep<'_, T, U> {
    fn evaluate(
        &self,
        Worker { candidates, ranks, runner, .. }: &mut Worker<T>,
    ) -> Result<(), Fault> {
        let buffers =
            &[Buffer::reading(candidates), Buffer::reading(self.constants), Buffer::writing(ranks)];
        let launch = Launch {
            groups: 1,
            buffers,
            words: &[],
            interrupt: Some(&|| self.slice.clock.is_over()),
        };
        runner.as_mut().expect("it is fused").run(0..1, launch)
    }
}

impl<T: Float, U: Rule> Rounds for Sweep<'_, T, U> {
    type Worker = Worker<T>;

    fn task(&self, worker: &mut Worker<T>, round: u64, task: usize) {
        let (generation, progress) = (self.slice.round.number + round as u32, &self.tiles[task]);
        if progress.rounds.load(Relaxed) > generation || self.is_late.load(Relaxed) {
            return;
        }
        let (rows, leader) = (self.schedule.rows as usize, self.overall.best());
        let tile = Tile { generation, individuals: task * rows..self.size.min((task + 1) * rows) };
        // SAFETY: each task of a round has individuals of its own, and rounds do not overlap.
        unsafe {
            self.population.propose(&tile, leader, &mut worker.scratch, &mut worker.candidates)
        };
        if let Err(fault) = self.evaluate(worker) {
            if fault != Fault::Interrupted {
                self.fault.get_or_init(|| fault);
            }
            return self.is_late.store(true, Relaxed);
        }
        let (ranks, spacing) = (&worker.ranks[..], self.schedule.team.width() as usize);
        let through = self.restored.get(task * rows..).filter(|_| round == 0).unwrap_or_default();
        let rank =
            |place: usize| (through.get(place) != Some(&true)).then(|| ranks[place * spacing]);
        // SAFETY: as above.
        progress.record(generation + 1, unsafe {
            self.population.select(&tile, &worker.candidates, rank)
        });
        if self.schedule.round_seconds > LONG_ROUND_SECONDS && self.slice.clock.is_due() {
            self.is_late.store(true, Relaxed);
        }
    }

    fn next(&self, round: u64) -> bool {
        let finished = self.slice.round.number + round as u32 + 1;
        let mut best = Standing::<T>::last();
        for tile in self.tiles {
            if tile.rounds.load(Relaxed) != finished {
                return false;
            }
            best = best.better(tile.best());
        }
        self.overall.record(finished, best);
        lock(&self.trail).push(rule::score(best));
        round + 1 < u64::from(self.slice.most)
            && best.encode().0 >= self.goal
            && !self.slice.clock.is_due()
    }
}
