//! NSGA-II and NSGA-III, whose population stays on the device.

mod directions;
mod gather;
mod judge;
mod stages;

use std::sync::Arc;

use zekit_checkpoint::Archive;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::Control;
use zekit_kernels::optimize::nsga::{self, MAX_NICHE_OBJECTIVES, Nursery, UNBORN, Variation};
use zekit_strategies::Score;

use super::state::exchange_floats;
use super::{Arrivals, Fused, Round, Search, Slice};
use crate::error::require;
use crate::optimize::evaluate::Results;
use crate::optimize::front::Collector;
use crate::optimize::job::Job;
use crate::optimize::problem::{Codec, Model};
use crate::optimize::schedule::KernelSchedule;
use crate::pareto::Coordinate;
use crate::precision::with_float;
use crate::runtime::{Buffer, Cores, Placement, Properties, Recording};
use crate::{Device, Error, Result, platform};
use stages::Stages;

/// Generations in one recording, if they are brief. Each has scratch of its own.
const TRAIN: u32 = 16;
const BRIEF_SECONDS: f64 = 8e-4;
/// A formula that takes a GPU longer than this for a generation is evaluated in pieces.
const FUSED_SECONDS: f64 = 0.02;

/// What decides between members of one front.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Survival {
    Crowding,
    Niches,
}

/// One of the two algorithms, with its options.
#[derive(Clone, Copy)]
pub struct Breed {
    pub survival: Survival,
    pub variation: Variation,
    /// How often NSGA-II drops the worst members and measures crowding again, before it selects.
    pub prunings: u32,
    /// Whether the caller must see every point, for an archive.
    pub shows_all: bool,
}

impl Breed {
    /// The least population, and the usual one.
    pub fn populations(self, objectives: usize) -> Result<[u32; 2]> {
        if self.survival == Survival::Crowding {
            return Ok([2, 100]);
        }
        require!(
            objectives <= MAX_NICHE_OBJECTIVES as usize,
            "nsga3 takes at most {MAX_NICHE_OBJECTIVES} objectives, not {objectives}"
        );
        let most = [100, 100, 100, 120, 210].get(objectives - 1).copied().unwrap_or(300);
        let usual = if objectives > 1 { directions::count(objectives, most) } else { most };
        Ok([objectives.max(2) as u32, usual as u32])
    }

    /// About how long the host takes to breed and select a generation.
    pub fn host_seconds(self, cores: &Cores, job: Job<'_>) -> f64 {
        let (size, objectives) = (f64::from(job.population), job.model.objectives() as f64);
        let pairs =
            if objectives > 3.0 || self.survival == Survival::Niches { size * size } else { 0.0 };
        let each = if self.survival == Survival::Niches { 1.5e-6 } else { 9e-7 };
        size * (f64::from(job.shape.dimensions) * 1e-8 + each)
            + pairs * objectives * 1e-10 / cores.threads() as f64
    }

    /// The same for a GPU.
    pub fn gpu_seconds(device: &Properties, job: Job<'_>) -> f64 {
        let size = f64::from(job.population);
        let work = size
            * (size * job.model.objectives() as f64 * 4.0
                + f64::from(job.shape.dimensions) * 200.0);
        // Fronts are peeled one after another, and their number grows about as this root.
        6e-5 + size.sqrt() * 1e-5 + work * 1e-11 / f64::from(device.compute_units)
    }

    fn fuses(self, device: &Properties, job: Job<'_>) -> bool {
        let is_light =
            || KernelSchedule::choose(device, job).is_ok_and(|it| it.round_seconds < FUSED_SECONDS);
        job.model.is_all_formula && job.model.objectives() > 1 && !self.shows_all && is_light()
    }

    /// The kernels of its own that `job` would load on such a device.
    pub fn kernels(self, device: &Properties, job: Job<'_>) -> Result<Vec<Kernel>> {
        with_float!(job.precision, T => {
            let (mut kernels, _) =
                stages::trace::<T>(device, job, self.survival, self.fuses(device, job))?;
            let objectives = job.model.objectives() as u32;
            kernels.push(nsga::judge::<T>(objectives));
            kernels.push(nsga::gather::<T>(job.shape.dimensions, objectives));
            Ok(kernels)
        })
    }

    pub fn start(
        self,
        device: &Device,
        model: &Arc<Model>,
        job: Job<'_>,
    ) -> Result<Box<dyn Search>> {
        let (members, size) = (2 * u64::from(job.population), u64::from(job.precision.bytes()));
        let widest = members * model.dimensions().max(model.objectives()) as u64;
        let bytes =
            members * (size * (3 * model.dimensions() + 4 * model.objectives()) as u64 + 64);
        if widest > u64::from(u32::MAX / 2) || bytes > device.properties().memory {
            return Err(Error::OutOfMemory(format!(
                "{} points of {} coordinates need {bytes} bytes, or more than 2^31 numbers, which {} cannot hold",
                job.population,
                model.dimensions(),
                device.info().selector
            )));
        }
        with_float!(job.precision, T => Ok(Box::new(Nsga::<T>::new(device, model, job, self)?)))
    }
}

/// What a recording does, beginning with a generation that is odd or even.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    Breed,
    Select,
    Generations(u32),
}

struct Nsga<T> {
    model: Arc<Model>,
    stages: Stages,
    codec: Codec<T>,
    variation: Variation,
    population: usize,
    /// Generations in a long recording, if the formula is fused.
    train: Option<u32>,
    recordings: Vec<(Script, u32, Recording)>,
    next_control: Buffer,
    nursery: Option<Nursery<T>>,
    /// The pool of the parents, or of the open batch.
    pool: usize,
    numbers: [Vec<T>; 3],
}

impl<T: Float + Coordinate> Nsga<T> {
    fn new(device: &Device, model: &Arc<Model>, job: Job<'_>, breed: Breed) -> Result<Self> {
        let cores = device.cores().filter(|_| !job.tuning.interpret);
        let (codec, is_fused) =
            (Codec::for_kernels(model)?, cores.is_none() && breed.fuses(device.properties(), job));
        let is_brief = Breed::gpu_seconds(device.properties(), job) < BRIEF_SECONDS;
        Ok(Self {
            model: model.clone(),
            stages: Stages::new(device, job, breed, &codec.constants, is_fused)?,
            codec,
            variation: breed.variation,
            population: job.population as usize,
            train: is_fused.then_some(if is_brief { TRAIN } else { 1 }),
            recordings: Vec::new(),
            next_control: device.buffer(Control::LENGTH * size_of::<T>(), Placement::Host)?,
            nursery: cores.map(|cores| Nursery::new(cores.level(), job.shape)),
            pool: 0,
            numbers: Default::default(),
        })
    }

    fn control(&self, round: Round) -> Control {
        let (seed, parameters) = (round.moves.seed, self.variation.parameters());
        Control {
            seed,
            base: round.number & !1,
            count: 1,
            parameters,
            goal: 0,
            starts: self.codec.starts,
        }
    }

    fn run(&mut self, script: Script, round: Round) -> Result<()> {
        let parity = round.number % 2;
        if round.number == 0 && script != Script::Select {
            let fill = |buffer: &Buffer, value| {
                buffer.fill(0, buffer.bytes(), bytemuck::bytes_of(&T::of(value)))
            };
            fill(&self.stages.pools[0].violations, UNBORN)?;
            self.stages.frame.iter().try_for_each(|frame| fill(frame, f64::INFINITY))?;
        }
        let known = self.recordings.iter().position(|known| (known.0, known.1) == (script, parity));
        if known.is_none() {
            self.recordings.push((script, parity, self.record(script, parity)?));
        }
        self.next_control.write(0, &self.control(round).encode::<T>())?;
        self.recordings[known.unwrap_or(self.recordings.len() - 1)].2.run()
    }

    fn record(&self, script: Script, parity: u32) -> Result<Recording> {
        let (stages, mut recorder) = (&self.stages, self.next_control.device().recorder());
        recorder.copy((&self.next_control, 0), (&stages.control, 0), stages.control.bytes())?;
        match script {
            Script::Breed => stages.breed(&mut recorder, parity)?,
            Script::Select => stages.select::<T>(&mut recorder, parity)?,
            Script::Generations(count) => {
                for step in parity..parity + count {
                    stages.breed(&mut recorder, step)?;
                    stages.evaluate(&mut recorder, step)?;
                    stages.select::<T>(&mut recorder, step)?;
                }
            }
        }
        recorder.finish()
    }

    /// The current pool's points, costs and violations, each with the elements in a row.
    fn arrays(&self) -> [(Buffer, usize); 3] {
        let pool = &self.stages.pools[self.pool];
        [
            (&pool.points, self.model.dimensions()),
            (&pool.costs, self.model.objectives()),
            (&pool.violations, 1),
        ]
        .map(|(buffer, width)| (buffer.clone(), width))
    }

    /// Selects the next parents, given the first children's results. Any others count as failed.
    fn compete(&mut self, round: Round, values: &[f64], scores: &[Score]) -> Result<()> {
        let ([_, costs, violations], pool) = (&mut self.numbers, &self.stages.pools[self.pool]);
        let (objectives, failure) = (self.model.objectives(), T::of(f64::NAN));
        platform::convert(costs, values, T::of)?;
        costs.chunks_mut(objectives).for_each(|row| self.model.sign(row));
        platform::convert(violations, scores, super::rule::violation)?;
        platform::resize(costs, self.population * objectives, failure)?;
        platform::resize(violations, self.population, failure)?;
        pool.costs.write(size_of_val(&costs[..]), costs)?;
        pool.violations.write(size_of_val(&violations[..]), violations)?;
        self.run(Script::Select, round)?;
        self.pool ^= 1;
        Ok(())
    }

    fn write_parents(&self) -> Result<()> {
        let mut arrays = self.arrays().into_iter().zip(&self.numbers);
        arrays.try_for_each(|((buffer, _), numbers)| buffer.write(0, numbers))
    }

    fn read_parents(&mut self) -> Result<()> {
        for ((buffer, width), numbers) in self.arrays().into_iter().zip(&mut self.numbers) {
            platform::resize(numbers, self.population * width, T::zeroed())?;
            buffer.read(0, numbers)?;
        }
        Ok(())
    }
}

impl<T: Float + Coordinate> Search for Nsga<T> {
    fn propose(&mut self, round: Round) -> Result<usize> {
        self.pool = round.number as usize % 2;
        let control = self.control(round);
        match self.nursery.as_mut().filter(|_| round.number > 0) {
            Some(nursery) => {
                let (buffer, rows) = (&self.stages.pools[self.pool].points, &mut self.numbers[0]);
                let half = self.population * self.model.dimensions();
                platform::resize(rows, 2 * half, T::zeroed())?;
                buffer.read(0, &mut rows[..half])?;
                nursery.breed(
                    rows,
                    &self.codec.constants,
                    (&control, round.number),
                    self.variation.crossing(),
                );
                buffer.write(half * size_of::<T>(), &rows[half..])?;
            }
            None => self.run(Script::Breed, round)?,
        }
        Ok(self.population)
    }

    fn fetch(&mut self, first: usize, points: &mut [f64]) -> Result<()> {
        let (dimensions, rows) = (self.model.dimensions(), &mut self.numbers[0]);
        platform::resize(rows, points.len(), T::zeroed())?;
        self.stages.pools[self.pool]
            .points
            .read((self.population + first) * dimensions * size_of::<T>(), rows)?;
        rows.chunks(dimensions)
            .zip(points.chunks_mut(dimensions))
            .for_each(|(row, point)| self.codec.decode(row, point));
        Ok(())
    }

    fn select(&mut self, round: Round, results: &Results) -> Result<Option<usize>> {
        self.compete(round, &results.values, &results.scores).map(|()| None)
    }

    /// Migrants compete as children do.
    fn admit(
        &mut self,
        round: Round,
        Arrivals { coordinates, results, .. }: Arrivals<'_>,
    ) -> Result<()> {
        let (size, dimensions) = (self.population, self.model.dimensions());
        let broods = coordinates.chunks(size * dimensions).zip(results.scores.chunks(size));
        for ((points, scores), values) in
            broods.zip(results.values.chunks(size * self.model.objectives()))
        {
            let rows = &mut self.numbers[0];
            platform::resize(rows, size * dimensions, T::zeroed())?;
            rows.iter_mut().zip(points.iter().cycle()).for_each(|(to, &from)| *to = T::of(from));
            self.stages.pools[self.pool].points.write(size_of_val(&rows[..]), rows)?;
            self.compete(round, values, scores)?;
            // No round has passed, so the survivors go back to the pool that this one reads.
            self.read_parents()?;
            self.pool ^= 1;
            self.write_parents()?;
        }
        Ok(())
    }

    fn survivors(&mut self, into: &mut Collector) -> Result<()> {
        self.read_parents()?;
        let [points, costs, violations] = &self.numbers;
        let (mut point, mut row) = (platform::zeros(self.model.dimensions())?, Vec::new());
        let rows = points.chunks(point.len()).zip(costs.chunks(self.model.objectives()));
        into.clear();
        // They are in the order of their violation.
        for ((coordinates, costs), _) in
            rows.zip(violations).take_while(|member| *member.1 == violations[0])
        {
            self.codec.decode(coordinates, &mut point);
            platform::convert(&mut row, costs, T::into)?;
            into.offer(&point, &row, violations[0].into())?;
        }
        Ok(())
    }

    fn fused(&mut self) -> Option<&mut dyn Fused> {
        self.train.is_some().then_some(self)
    }

    fn restart(&mut self) {}

    fn exchange(&mut self, archive: &mut Archive, round: Round, open: usize) -> Result<()> {
        archive.require("open", open == 0 || open == self.population)?;
        self.pool = round.number as usize % 2;
        if round.number > 0 {
            self.read_parents()?;
            for (name, numbers) in
                ["parents", "costs", "violations"].into_iter().zip(&mut self.numbers)
            {
                exchange_floats(archive, name, numbers)?;
            }
            if archive.is_restoring() {
                let [points, costs, violations] = &mut self.numbers;
                for row in points.chunks_mut(self.model.dimensions()) {
                    row.iter_mut().enumerate().for_each(|(at, x)| *x = self.codec.clamp(at, *x));
                }
                let mut members = costs.chunks(self.model.objectives()).zip(&*violations);
                archive.require(
                    "costs",
                    members.all(|(row, violation)| {
                        violation.is_nan() || !row.iter().any(|cost| cost.is_nan())
                    }),
                )?;
                self.write_parents()?;
            }
            if let Some(frame) = &self.stages.frame {
                let mut numbers = platform::zeros::<T>(frame.bytes() / size_of::<T>())?;
                frame.read(0, &mut numbers)?;
                exchange_floats(archive, "frame", &mut numbers)?;
                frame.write(0, &numbers)?;
            }
        }
        if archive.is_restoring() && open > 0 {
            self.propose(round)?;
        }
        Ok(())
    }
}

impl<T: Float + Coordinate> Fused for Nsga<T> {
    fn advance(&mut self, slice: Slice<'_>, trail: &mut Vec<Score>) -> Result<()> {
        let (mut round, end) = (slice.round, slice.round.number + slice.most);
        while round.number < end && (trail.is_empty() || !slice.clock.is_due()) {
            let count = self.train.filter(|&train| train <= end - round.number).unwrap_or(1);
            self.run(Script::Generations(count), round)?;
            round.number += count;
            self.pool = round.number as usize % 2;
            trail.resize(trail.len() + count as usize, Score::FAILED);
        }
        Ok(())
    }
}
