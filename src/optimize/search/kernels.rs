//! A population that stays on a device, advanced by recorded launches.

use std::collections::VecDeque;
use std::ops::Range;

use zekit_checkpoint::Archive;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Control, Shape, Stages, Standing, TRAIL, Workplace, report};
use zekit_strategies::Score;

use super::pace::{Pace, Portion};
use super::state::State;
use super::{Arrivals, Fused, Method, Round, Search, Slice, places, rule};
use crate::optimize::evaluate::Results;
use crate::optimize::job::Job;
use crate::optimize::problem::{Callback, Codec};
use crate::optimize::schedule::KernelSchedule;
use crate::platform::{self, Instant};
use crate::precision::with_float;
use crate::runtime::{self, Buffer, Placement, Properties, Recording};
use crate::{Device, Result};

const CACHED_RECORDINGS: usize = 12;
/// The places of the two kernels that stand for a fused one when the caller evaluates.
const PROPOSE: usize = 0;
const SELECT: usize = 1;

/// The kernels that run `job` on such a device: each stage's in order, then the report's.
pub fn trace_kernels(device: &Properties, job: Job<'_>) -> Result<Vec<Kernel>> {
    let (schedule, method) =
        (KernelSchedule::choose(device, job)?, job.method.expect("it advances"));
    let stages = match job.formula {
        Some(objective) => vec![Stages::All(objective, schedule.workplace)],
        None => vec![Stages::Propose, Stages::Select],
    };
    let trace = |stages| (method.trace)(schedule.generation(job.shape, stages), job.precision);
    let report = with_float!(job.precision, T => report::<T>(job.shape, schedule.sub_group, device.max_group_size));
    Ok(stages.into_iter().map(trace).chain([report]).collect())
}

/// Everything that distinguishes one recording from another.
#[derive(Clone, PartialEq)]
struct Script {
    stage: usize,
    is_odd: bool,
    starts: bool,
    continues: bool,
    launches: u32,
    individuals: Range<u32>,
    /// Whether the standings end in the odd half, if the best of them is to be reported.
    report: Option<bool>,
}

/// What passes between the stages when the caller evaluates.
struct Staging<T: Float> {
    batch: Buffer,
    /// The last buffer of each stage: `decoded` and `ranks`.
    ends: [Buffer; 2],
    ranks: Vec<T::Bits>,
}

pub struct Kernels<T: Float> {
    recordings: VecDeque<(Script, Recording)>,
    stages: Vec<runtime::Kernel>,
    reporter: runtime::Kernel,
    /// The kernels' `points`, `standings`, `constants` and `control`.
    state: [Buffer; 4],
    next_control: Buffer,
    /// The report's `point` and `trail`.
    report: [Buffer; 2],
    trail: Vec<Standing<T>>,
    leader: Standing<T>,
    /// For what is read back.
    numbers: Vec<T>,
    staging: Option<Staging<T>>,
    codec: Codec<T>,
    shape: Shape,
    method: Method,
    schedule: KernelSchedule,
    population: u32,
    pace: Pace,
    max_piece: u32,
    /// The individuals that are not through the current round, last first.
    waiting: Vec<Range<u32>>,
}

impl<T: Float> Kernels<T> {
    pub(super) fn new(device: &Device, job: Job<'_>) -> Result<Self> {
        let schedule = KernelSchedule::choose(device.properties(), job)?;
        let (population, shape) = (job.population as usize, job.shape);
        let buffer = |elements: usize, placement| {
            device.uncleared_buffer(elements * size_of::<T>(), placement)
        };
        let standings =
            |count: usize, placement| device.buffer(count * size_of::<Standing<T>>(), placement);
        let mut codec = Codec::for_kernels(job.model)?;
        let state = [
            // Cleared, since a checkpoint takes every row, written or not.
            device.buffer(job.elements() as usize * size_of::<T>(), Placement::Device)?,
            standings(
                TRAIL as usize + 2 * (population + schedule.groups as usize),
                Placement::Device,
            )?,
            device.upload(&codec.constants)?,
            buffer(Control::LENGTH, Placement::Device)?,
        ];
        codec.constants.truncate(shape.coding_length() as usize);
        codec.constants.shrink_to_fit();
        let stage = || -> Result<_> {
            let stays = matches!(job.model.callback(), Some(Callback::Device(..)));
            let placement = if stays { Placement::Device } else { Placement::Host };
            let decoded = buffer(population * shape.dimensions as usize, placement)?;
            Ok(Staging {
                batch: buffer(population * shape.stride as usize, Placement::Device)?,
                ends: [decoded, buffer(population, Placement::Host)?],
                ranks: Vec::new(),
            })
        };
        let kernels = trace_kernels(device.properties(), job)?.into_iter();
        let mut stages = kernels.map(|kernel| device.load(kernel)).collect::<Result<Vec<_>>>()?;
        let is_resident = matches!(schedule.workplace, Workplace::Resident(_));
        let mut kernels = Self {
            recordings: VecDeque::new(),
            reporter: stages.pop().expect("the report comes last"),
            stages,
            state,
            next_control: buffer(Control::LENGTH, Placement::Host)?,
            report: [
                buffer(shape.dimensions as usize, Placement::Host)?,
                standings(TRAIL as usize, Placement::Host)?,
            ],
            trail: Vec::new(),
            leader: Standing::last(),
            numbers: Vec::new(),
            staging: job.formula.is_none().then(stage).transpose()?,
            codec,
            shape,
            method: job.method.expect("it advances"),
            schedule,
            population: job.population,
            pace: Pace::new(schedule.round_seconds, job.population, schedule.wave(), is_resident),
            max_piece: job.tuning.piece.filter(|_| !is_resident).unwrap_or(u32::MAX),
            waiting: Vec::new(),
        };
        kernels.begin_round();
        Ok(kernels)
    }

    fn begin_round(&mut self) {
        self.waiting.clear();
        self.waiting.push(0..self.population);
    }

    /// How many standings come before the half that a round reads.
    fn half(&self, is_odd: bool) -> u32 {
        TRAIL + u32::from(is_odd) * (self.population + self.schedule.groups)
    }

    fn record(&self, script: &Script) -> Result<Recording> {
        let [points, standings, _, control] = &self.state;
        let mut recorder = points.device().recorder();
        recorder.copy((&self.next_control, 0), (control, 0), control.bytes())?;
        let staged = self.staging.iter().flat_map(|it| [&it.batch, &it.ends[script.stage]]);
        let buffers: Vec<_> = self.state.iter().chain(staged).collect();
        let (groups, Range { start, end }) = (self.schedule.groups, &script.individuals);
        for launch in 0..script.launches {
            let (step, starts) = (u32::from(script.is_odd) + launch, script.starts && launch == 0);
            let words =
                [self.population, step, starts.into(), *start, *end, script.continues.into()];
            recorder.launch_groups(&self.stages[script.stage], groups, &buffers, &words)?;
        }
        if let Some(is_odd) = script.report {
            let words = [self.population, self.half(is_odd), script.is_odd.into()];
            let buffers = [points, standings, control, &self.report[0], &self.report[1]];
            recorder.launch_groups(&self.reporter, 1, &buffers, &words)?;
        }
        recorder.finish()
    }

    /// Runs one stage for the rounds of `control`, and returns how long the device took. If that
    /// `finishes` them, their best standings are in the trail.
    fn run(
        &mut self,
        round: Round,
        control: Control,
        stage: usize,
        individuals: Range<u32>,
        finishes: bool,
    ) -> Result<f64> {
        let is_resident = matches!(self.schedule.workplace, Workplace::Resident(_));
        let script = Script {
            stage,
            is_odd: round.number % 2 == 1,
            starts: round.number == 0,
            continues: self.is_begun(),
            launches: if is_resident { 1 } else { control.count },
            individuals,
            report: finishes.then_some((round.number + control.count) % 2 == 1),
        };
        let cached = self.recordings.iter().position(|(known, _)| *known == script);
        let entry = match cached.and_then(|position| self.recordings.remove(position)) {
            Some(entry) => entry,
            None => (script.clone(), self.record(&script)?),
        };
        self.recordings.push_front(entry);
        self.recordings.truncate(CACHED_RECORDINGS);
        self.next_control.write(0, &control.encode::<T>())?;
        let start = Instant::now();
        self.recordings[0].1.run()?;
        let seconds = start.elapsed().as_secs_f64();
        self.trail.resize(if finishes { control.count as usize } else { 0 }, Standing::last());
        self.report[1].read(0, &mut self.trail).map(|()| seconds)
    }

    fn is_begun(&self) -> bool {
        self.waiting.first() != Some(&(0..self.population))
    }

    fn run_stage(&mut self, round: Round, stage: usize) -> Result<f64> {
        let control = rule::control::<T>(round, 1, None, self.codec.starts);
        self.run(round, control, stage, 0..self.population, stage == SELECT)
    }

    fn staging(&mut self) -> &mut Staging<T> {
        self.staging.as_mut().expect("a fused search has no batches")
    }

    /// Each individual's standing before a round, and the byte at which they begin.
    fn standings(&self, round: u32) -> Result<(Vec<Standing<T>>, usize)> {
        let offset = self.half(round % 2 == 1) as usize * size_of::<Standing<T>>();
        let mut standings = platform::zeros(self.population as usize)?;
        self.state[1].read(offset, &mut standings).map(|()| (standings, offset))
    }

    fn exchange_state(&mut self, archive: &mut Archive, round: u32) -> Result<()> {
        let ([points, standings, ..], size) = (&self.state, self.population as usize);
        let length = size + self.schedule.groups as usize;
        let offsets =
            [1, 0].map(|odd| self.half(round % 2 == odd) as usize * size_of::<Standing<T>>());
        let mut rows = platform::zeros::<T>(points.bytes() / size_of::<T>())?;
        let mut halves = [platform::zeros(length)?, platform::zeros(length)?];
        let mut is_through = platform::filled(size, || true)?;
        self.waiting.iter().cloned().flatten().for_each(|at| is_through[at as usize] = false);
        if !archive.is_restoring() {
            points.read(0, &mut rows)?;
            halves
                .iter_mut()
                .zip(offsets)
                .try_for_each(|(half, offset)| standings.read(offset, half))?;
        }
        let [before, after] = halves.each_mut().map(|half| &mut half[..size]);
        let mut state = State { points: &mut rows, before, after, is_through: &mut is_through };
        state.exchange(archive, self.shape, self.method, &self.codec)?;
        if !archive.is_restoring() {
            return Ok(());
        }
        let leaders = state.leaders();
        points.write(0, &rows)?;
        for ((half, offset), leader) in halves.iter_mut().zip(offsets).zip(leaders) {
            half[size..].fill(leader);
            standings.write(offset, half)?;
        }
        self.leader = leaders[0];
        self.waiting.clear();
        let mut end = size;
        for run in is_through.chunk_by(|a, b| a == b).rev() {
            self.waiting.extend((!run[0]).then_some((end - run.len()) as u32..end as u32));
            end -= run.len();
        }
        let can_continue = self.staging.is_none() || !self.is_begun();
        Ok(archive.require("is_through", can_continue && !self.waiting.is_empty())?)
    }
}

impl<T: Float> Search for Kernels<T> {
    fn propose(&mut self, round: Round) -> Result<usize> {
        self.run_stage(round, PROPOSE).map(|_| self.population as usize)
    }

    fn fetch(&mut self, first: usize, points: &mut [f64]) -> Result<()> {
        let (decoded, dimensions) =
            (self.staging().ends[PROPOSE].clone(), self.shape.dimensions as usize);
        platform::refill(&mut self.numbers, points.len(), T::zeroed())?;
        decoded.read(first * dimensions * size_of::<T>(), &mut self.numbers)?;
        for (row, point) in self.numbers.chunks(dimensions).zip(points.chunks_mut(dimensions)) {
            self.codec.widen(row, point);
        }
        Ok(())
    }

    fn on_device(&self) -> Option<&Buffer> {
        self.staging.as_ref().map(|staging| &staging.ends[PROPOSE])
    }

    fn select(&mut self, round: Round, results: &Results) -> Result<Option<usize>> {
        let Staging { ends, ranks, .. } = self.staging();
        platform::convert(ranks, &results.scores, rule::rank::<T>)?;
        ends[SELECT].write(0, ranks)?;
        self.run_stage(round, SELECT)?;
        let before = std::mem::replace(&mut self.leader, self.trail[0]);
        Ok(rule::new_leader(before, self.leader, self.method.rows))
    }

    fn elite(&mut self, round: u32, most: usize) -> Result<Vec<f64>> {
        let read = |start: usize, row: &mut [T]| self.state[0].read(start * size_of::<T>(), row);
        places::elite(&self.standings(round)?.0, most, (self.shape, &self.codec), read)
    }

    fn is_between(&self, _: u32) -> bool {
        !self.is_begun()
    }

    fn admit(&mut self, round: Round, arrivals: Arrivals<'_>) -> Result<()> {
        let (mut standings, offset) = self.standings(round.number)?;
        let write = |start: usize, rows: &[T]| self.state[0].write(start * size_of::<T>(), rows);
        self.leader =
            places::admit(&mut standings, arrivals, (self.shape, self.method.rows), write)?;
        // The best of each group follow.
        platform::append(&mut standings, &vec![self.leader; self.schedule.groups as usize])?;
        self.state[1].write(offset, &standings)
    }

    fn fused(&mut self) -> Option<&mut dyn Fused> {
        self.staging.is_none().then_some(self)
    }

    fn restart(&mut self) {
        self.begin_round();
        self.leader = Standing::last();
    }

    fn exchange(&mut self, archive: &mut Archive, round: Round, open: usize) -> Result<()> {
        archive.require("open", open == 0 || open == self.population as usize)?;
        if round.number > 0 {
            self.exchange_state(archive, round.number)?;
        }
        if archive.is_restoring() && open > 0 {
            self.propose(round)?;
        }
        Ok(())
    }
}

impl<T: Float> Fused for Kernels<T> {
    fn advance(&mut self, slice: Slice<'_>, trail: &mut Vec<Score>) -> Result<()> {
        let seconds = slice.clock.seconds.min(slice.clock.limit);
        // Steps after the target is reached still take their time, so a slice is kept in proportion.
        let most = slice.target.map_or(slice.most, |_| slice.most.min(slice.round.number.max(32)));
        let (rounds, wanted) = match self.pace.portion(seconds, most) {
            Portion::Rounds(rounds) => (rounds, self.population),
            Portion::Individuals(count) => (1, count),
        };
        let Range { start, end } = *self.waiting.last().expect("somebody always waits");
        let count = wanted.min(self.max_piece).min(end - start);
        let (rounds, portion) = match count == self.population {
            true => (rounds, Portion::Rounds(rounds)),
            false => (1, Portion::Individuals(count)),
        };
        let control = rule::control::<T>(slice.round, rounds, slice.target, self.codec.starts);
        let finishes = self.waiting.len() == 1 && start + count == end;
        let seconds = self.run(slice.round, control, 0, start..start + count, finishes)?;
        self.pace.measured(portion, seconds);
        self.waiting.pop();
        self.waiting.extend((start + count < end).then_some(start + count..end));
        if finishes {
            self.begin_round();
        }
        let reached = self.trail.iter().position(|best| best.encode().0 < control.goal);
        trail.extend(
            self.trail
                .iter()
                .take(reached.map_or(usize::MAX, |at| at + 1))
                .copied()
                .map(rule::score),
        );
        Ok(())
    }

    fn best(&mut self, point: &mut [f64]) -> Result<()> {
        platform::refill(&mut self.numbers, point.len(), T::zeroed())?;
        self.report[0].read(0, &mut self.numbers).map(|()| self.codec.decode(&self.numbers, point))
    }
}
