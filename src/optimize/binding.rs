//! Chooses a run's size, precision and device, and makes its search.

use std::sync::Arc;

use zekit_compiler::ir::Kernel;

use super::algorithms::Kind;
use super::budget::Limits;
use super::evaluate::Layout;
use super::job::Job;
use super::problem::{Callback, Model};
use super::run::Run;
use super::schedule::{HostSchedule, KernelSchedule};
use super::search::{self, Breed, Moves, trace_kernels};
use super::track::Track;
use super::{Algorithm, Precision, Tuning};
use crate::error::require;
use crate::options::Settings;
use crate::precision::with_float;
use crate::runtime::{self, Offers, Properties};
use crate::{Device, Error, Result};

const DEFAULT_POPULATION: u32 = 64;
/// About how many points a strategy proposes at once, unless it is given a population.
const USUAL_BATCH: u32 = 16;
/// Whole rounds take so many times what a schedule counts, on the host and on a GPU.
const OVERHEAD: f64 = 2.0;
/// Taking a batch to a GPU and its results back: once, and for each coordinate.
const TRIP_SECONDS: [f64; 2] = [25e-6, 1e-9];

/// Where and how a run computes.
#[derive(Clone)]
pub(super) struct Binding {
    pub device: Device,
    pub precision: Precision,
    /// Whether it is f32 only because the device has no f64, and so is finished on the CPU.
    pub is_narrowed: bool,
    /// Points in a round: exactly for a rule, and roughly for a strategy.
    pub population: u32,
}

impl Binding {
    /// Which precisions a run uses, and why.
    pub fn note(&self, design: Design<'_>, result: Precision) -> &'static str {
        match (self.is_narrowed, result) {
            (true, Precision::F64) => {
                "searched in f32, as the device has no f64, and finished in f64 on the CPU"
            }
            (true, Precision::F32) => {
                "searched in f32, as the device has no f64, and not finished in f64"
            }
            _ if design.own_device().is_some() => "that of the objective's buffers",
            _ if design.asked_precision().is_some() => "as the option `precision` asks",
            _ => "f64 by default",
        }
    }
}

/// What every step needs of the options, looked up once.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    limits: Limits,
    moves: Moves,
    asks_for_polish: bool,
    precision: Option<Precision>,
}

impl Terms {
    pub fn new(model: &Model, algorithm: &Algorithm, settings: &Settings) -> Self {
        let parameters = match algorithm.kind {
            Kind::Rule(configure) => configure(settings).1,
            _ => Default::default(),
        };
        Self {
            limits: Limits::new(settings, model, !algorithm.has_population()),
            moves: Moves { seed: settings.seed(), parameters },
            asks_for_polish: settings.word("polish") == Some("yes"),
            precision: settings.word("precision").and_then(|word| word.parse().ok()),
        }
    }
}

/// All that a run is made from.
#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    pub model: &'a Arc<Model>,
    pub algorithm: &'static Algorithm,
    pub settings: &'a Settings,
    pub terms: &'a Terms,
    pub tuning: Tuning,
    /// The device that the caller or the environment names.
    pub named: Option<&'a Device>,
}

impl<'a> Design<'a> {
    pub fn limits(self) -> Limits {
        self.terms.limits
    }

    pub fn moves(self) -> Moves {
        self.terms.moves
    }

    pub fn polishes(self, is_narrowed: bool) -> bool {
        is_narrowed || self.terms.asks_for_polish
    }

    fn breed(self) -> Option<Breed> {
        let Kind::Front(configure) = self.algorithm.kind else { return None };
        Some(configure(self.settings, self.model))
    }

    /// The algorithm's least population, and its usual one.
    fn populations(self) -> Result<[u32; 2]> {
        match self.algorithm.kind {
            Kind::Rule(configure) => {
                Ok([configure(self.settings).0.min_population, DEFAULT_POPULATION])
            }
            Kind::Strategy(recipe) => Ok([recipe.min_population, USUAL_BATCH]),
            Kind::Front(configure) => {
                configure(self.settings, self.model).populations(self.model.objectives())
            }
        }
    }

    fn asked_precision(self) -> Option<Precision> {
        self.terms.precision
    }

    /// The device and the precision of an objective on buffers.
    fn own_device(self) -> Option<(&'a Device, Precision)> {
        match self.model.callback() {
            Some(Callback::Device(_, device, precision)) => Some((device, *precision)),
            _ => None,
        }
    }

    /// The only device that will do, if there is one.
    fn required_device(self) -> Result<Option<Device>> {
        if let Some((device, _)) = self.own_device() {
            return Ok(Some(device.clone()));
        }
        let is_idle =
            matches!(self.algorithm.kind, Kind::Strategy(_)) && self.model.formula.is_none();
        if is_idle { Device::host().map(Some) } else { Ok(self.named.cloned()) }
    }

    /// The precision and whether that is narrowed, on a device that may have f64.
    fn precision(self, has_f64: bool) -> Result<(Precision, bool)> {
        match (self.asked_precision(), self.own_device()) {
            (Some(asked), Some((_, own))) if asked != own => Err(Error::InvalidArgument(format!(
                "`precision` is {}, but the objective's buffers hold {}",
                asked.name(),
                own.name()
            ))),
            (Some(precision), _) | (None, Some((_, precision))) => Ok((precision, false)),
            (None, None) if has_f64 => Ok((Precision::F64, false)),
            (None, None) => match self.model.blur() {
                None => Ok((Precision::F32, true)),
                Some(what) => Err(Error::Unsupported(format!(
                    "the device has no f64, and f32 cannot resolve {what}: subtract an offset, or use another device"
                ))),
            },
        }
    }

    fn population(self, is_narrowed: bool) -> Result<u32> {
        let (name, asked) = (self.algorithm.name, self.settings.whole("population"));
        let [least, usual] = self.populations()?;
        if !self.algorithm.has_population() {
            let size = asked.unwrap_or(usual.into());
            require!(
                size >= least.into(),
                "{name} needs a population of at least {least}; it has {size}"
            );
            return Ok(size as u32);
        }
        let (limits, starts) = (self.limits(), self.model.starts().len() as u64);
        let affordable = if self.polishes(is_narrowed) {
            limits.before_polish(self.model, usual)
        } else {
            limits
        };
        let size = asked.unwrap_or(affordable.evaluations.min(usual.into()).max(starts));
        let evaluations = limits.evaluations;
        require!(
            size >= least.into(),
            "{name} needs a population of at least {least}, and as many evaluations; it has {size}"
        );
        require!(
            evaluations >= size,
            "{evaluations} evaluations do not cover a first population of {size}"
        );
        require!(starts <= size, "a population of {size} has no room for {starts} starting points");
        require!(
            size <= super::options::MAX_POPULATION,
            "{starts} starting points are too many for {name}"
        );
        Ok(size as u32)
    }

    /// How a new run would compute, if on the host unless a device is required.
    pub fn binding(self) -> Result<Binding> {
        let device = self.required_device()?.map_or_else(Device::host, Ok)?;
        let (precision, is_narrowed) = self.precision(device.properties().f64)?;
        Ok(Binding { device, precision, is_narrowed, population: self.population(is_narrowed)? })
    }

    /// As [`binding`](Self::binding), for a run that has a precision and a size already.
    pub fn rebinding(
        self,
        precision: Precision,
        is_narrowed: bool,
        population: u32,
    ) -> Result<Binding> {
        let starts = if self.algorithm.has_population() { self.model.starts().len() } else { 0 };
        let least = self.populations()?[0].max(starts as u32);
        require!(population >= least, "the checkpoint's population of {population} is too small");
        let fits = self.own_device().is_none_or(|(_, own)| own == precision && !is_narrowed);
        require!(fits, "the checkpoint is in another precision than the objective's buffers");
        let device = self.required_device()?.map_or_else(Device::host, Ok)?;
        Ok(Binding { device, precision, is_narrowed, population })
    }

    fn job(self, population: u32, precision: Precision) -> Job<'a> {
        let job = Job::measuring(self.model, population, precision);
        match self.algorithm.kind {
            Kind::Rule(configure) => job.advancing(configure(self.settings).0, self.tuning),
            _ => Job { tuning: self.tuning, ..job },
        }
    }

    pub fn track(self, binding: &Binding) -> Result<Track> {
        let &Binding { ref device, precision, population, .. } = binding;
        device.require_f64(precision == Precision::F64)?;
        let job = self.job(population, precision);
        let search = match self.algorithm.kind {
            Kind::Rule(configure) => configure(self.settings).0.start(device, job)?,
            Kind::Front(configure) => {
                configure(self.settings, self.model).start(device, self.model, job)?
            }
            Kind::Strategy(recipe) => {
                search::strategy(self.model, precision, recipe, self.settings)?
            }
        };
        let size = (population, self.algorithm.has_population());
        Track::new(
            self.model,
            search,
            (device, precision),
            size,
            self.settings.word("archive") == Some("yes"),
        )
    }

    /// Starts on whichever device should finish first, unless one is required. A short job starts
    /// no driver.
    pub fn start(self, binding: Binding) -> Result<Run> {
        // A GPU that turns out to be full or broken is no reason to fail a run that named none.
        let on_gpu = |device| Run::new(self, Binding { device, ..binding.clone() }).ok();
        let gpus = if self.is_automatic() { self.faster_gpus(&binding) } else { Offers::default() };
        gpus.reproducible().find_map(on_gpu).map_or_else(|| Run::new(self, binding.clone()), Ok)
    }

    /// Whether zekit chooses the device.
    pub fn is_automatic(self) -> bool {
        self.named.is_none() && self.model.is_all_formula
    }

    /// The GPUs that should beat the host, best first.
    fn faster_gpus(self, binding: &Binding) -> Offers {
        let job = self.job(binding.population, binding.precision);
        let cores =
            binding.device.cores().expect("a run that names no device is bound to the host");
        let breed = self.breed();
        let host_round = OVERHEAD * HostSchedule::choose(cores, job).round_seconds
            + breed.map_or(0.0, |it| it.host_seconds(cores, job));
        let rounds = self.limits().expected_rounds(job.population, host_round);
        let trip = TRIP_SECONDS[0] + TRIP_SECONDS[1] * job.elements() as f64;
        let trip = if job.method.is_some() { 0.0 } else { trip };
        let kernels = (self.algorithm.name, self.model.problem.form(), job.population.ilog2());
        let code = self.model.formula.as_ref().map_or(0.0, |it| it.formula.compile_work());
        let needs_f64 = job.precision == Precision::F64;
        runtime::faster_gpus(kernels, code, host_round * rounds, needs_f64, |gpu| {
            let rest = breed.map_or(trip, |_| Breed::gpu_seconds(gpu, job));
            Some((OVERHEAD * KernelSchedule::choose(gpu, job).ok()?.round_seconds + rest) * rounds)
        })
    }

    /// The kernels that a run would load on a GPU with these properties.
    pub fn kernels(self, device: &Properties) -> Result<Vec<Kernel>> {
        let (precision, is_narrowed) = self.precision(device.f64)?;
        let job = self.job(self.population(is_narrowed)?, precision);
        if let Some(breed) = self.breed() {
            return breed.kernels(device, job);
        }
        let mut kernels =
            if job.method.is_some() { trace_kernels(device, job)? } else { Vec::new() };
        if self.model.formula.is_some() && (job.method.is_none() || self.model.constraints() > 0) {
            let layout = Layout::choose(device, self.model, job.population as usize, precision)?;
            kernels.push(with_float!(precision, T => layout.kernel::<T>(self.model)));
        }
        Ok(kernels)
    }
}
