//! A formula at given points, on the host's cores.

use std::sync::{Arc, OnceLock};

use zekit_compiler::interpreter::{Buffer, Fault, Launch, Program, Runner};
use zekit_compiler::trace::Float;

use super::Measure;
use crate::optimize::Precision;
use crate::optimize::budget::Clock;
use crate::optimize::job::Job;
use crate::optimize::problem::Model;
use crate::optimize::schedule::HostSchedule;
use crate::{Device, Error, Result, platform};

/// Larger batches are scheduled as this many points are.
const LARGEST_CLASS: usize = 4096;
/// Programs that are kept. A search uses few sizes of batch at a time.
const CREWS: usize = 12;
/// Evaluating a padding row costs less than a program for one more size, up to this many operations.
const CHEAP_WORK: f64 = 1e5;

pub struct OnHost<T> {
    device: Device,
    model: Arc<Model>,
    data: Vec<T>,
    is_cheap: bool,
    crews: Vec<Crew<T>>,
}

/// What evaluates batches of about one size.
struct Crew<T> {
    class: usize,
    schedule: HostSchedule,
    workers: Vec<Worker<T>>,
}

struct Worker<T> {
    runner: Runner,
    points: Vec<T>,
    outputs: Vec<T>,
}

impl<T: Float> OnHost<T> {
    pub fn new(device: &Device, model: &Arc<Model>) -> Result<Self> {
        let is_cheap = Job::measuring(model, 1, Precision::of::<T>()).work(1) < CHEAP_WORK;
        let (device, data) = (device.clone(), model.data()?);
        Ok(Self { device, model: model.clone(), data, is_cheap, crews: Vec::new() })
    }

    /// The place of the crew for `count` points.
    fn crew(&mut self, count: usize) -> Result<usize> {
        let class = if self.is_cheap || count > 64 { count.next_power_of_two() } else { count };
        let class = class.min(LARGEST_CLASS);
        if let Some(place) = self.crews.iter().position(|crew| crew.class == class) {
            return Ok(place);
        }
        self.model.require_memory_to_compile()?;
        let job = Job::measuring(&self.model, class as u32, Precision::of::<T>());
        let (cores, objective) =
            (self.device.cores().expect("it is the host"), job.formula.expect("it has one"));
        let (schedule, dimensions) = (HostSchedule::choose(cores, job), job.shape.dimensions);
        let kernel = objective.measuring::<T>(dimensions, schedule.team, schedule.group_size());
        let program = Program::new(&kernel, cores.level());
        let rows = |width: u32| platform::zeros(schedule.rows as usize * width as usize);
        let worker = |_| {
            let (points, outputs) = (rows(dimensions)?, rows(objective.outputs())?);
            Ok(Worker { runner: program.runner(), points, outputs })
        };
        let workers = (0..schedule.threads).map(worker).collect::<Result<_>>()?;
        self.crews.truncate(CREWS - 1);
        self.crews.insert(0, Crew { class, schedule, workers });
        Ok(0)
    }
}

impl<T: Float> Measure for OnHost<T> {
    fn portion(&mut self, count: usize, seconds: f64) -> Result<usize> {
        let place = self.crew(count)?;
        let Crew { class, schedule, .. } = self.crews[place];
        let wave = schedule.rows as usize * schedule.threads;
        Ok(((seconds / schedule.round_seconds * class as f64) as usize / wave).max(1) * wave)
    }

    fn measure(&mut self, points: &[f64], outputs: &mut [f64], clock: &Clock<'_>) -> Result<bool> {
        let place = self.crew(points.len() / self.model.dimensions())?;
        let (cores, data) = (self.device.cores().expect("it is the host"), &self.data);
        let (workers, fault) = (&mut self.crews[place].workers, OnceLock::new());
        let tiles = points
            .chunks(workers[0].points.len())
            .zip(outputs.chunks_mut(workers[0].outputs.len()));
        cores.for_each(workers.iter_mut(), tiles, |worker, (points, outputs)| {
            if fault.get().is_some() {
                return;
            }
            cores.level().run(
                #[inline(always)]
                || worker.points.iter_mut().zip(points).for_each(|(to, &from)| *to = T::of(from)),
            );
            let buffers = &[
                Buffer::reading(&worker.points),
                Buffer::reading(data),
                Buffer::writing(&mut worker.outputs),
            ];
            let launch =
                Launch { groups: 1, buffers, words: &[], interrupt: Some(&|| clock.is_over()) };
            if let Err(met) = worker.runner.run(0..1, launch) {
                fault.get_or_init(|| met);
            }
            outputs.iter_mut().zip(&worker.outputs).for_each(|(to, &from)| *to = from.into());
        });
        match fault.get() {
            None => Ok(true),
            Some(Fault::Interrupted) => Ok(false),
            Some(fault) => Err(Error::Internal(fault.to_string())),
        }
    }
}
