//! Decides where the sets are fitted, and sees to those that need the host's wider numbers.

mod cpu;
mod gpu;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use zekit_compiler::trace::Float;
use zekit_kernels::fit::sets::{Layout, Shape, Stage};
use zekit_kernels::fit::{Doubt, Record};

pub(super) use gpu::{Resident, kernels};

use super::job::Job;
use super::sample::{self, ATTEMPT_LIMIT};
use super::single::Single;
use super::units;
use crate::precision::{Precision, with_float};
use crate::runtime;
use crate::workspace::Cost;
use crate::{Device, Error, Result, platform};

/// Fewer sets than this would leave most of a kernel's lanes idle.
const LEAST_SETS: usize = 16;
/// Evaluations that a descent from a fair start takes, for estimates.
const USUAL_EVALUATIONS: f64 = 10.0;
/// The most operations of one work-item on a GPU, which are well under a second's.
const MOST_ITEM_WORK: f64 = 1e8;
/// The most free parameters, and numbers in private memory, that suit a GPU.
const MOST_GPU_FREE: usize = 16;
const MOST_GPU_ELEMENTS: usize = 1024;
/// The most of a set's own cells for which the CPU runs sets in lockstep.
const MOST_CELLS: usize = 1 << 14;
/// f32 resolves a column whose values span at least this share of the largest.
const LEAST_SPAN: f64 = 1e-3;
/// It can square and sum numbers up to this, and down to its reciprocal.
const F32_REACH: f64 = 1e12;

/// Each set's [`Record`], one after another.
pub(super) enum Records {
    Host(Vec<f64>),
    /// Not yet copied, as most of a run's time would go on that. The memory is for when they are.
    Device(gpu::Results, Vec<f64>),
}

impl Records {
    /// Memory that the next records can use.
    pub fn into_memory(self) -> Vec<f64> {
        let (Self::Host(memory) | Self::Device(_, memory)) = self;
        memory
    }

    pub fn fetch(&mut self, job: &Job) -> Result<&mut [f64]> {
        if let Self::Device(results, memory) = self {
            make_room(job, memory)?;
            results.read(memory)?;
            *self = Self::Host(std::mem::take(memory));
        }
        let (Self::Host(records) | Self::Device(_, records)) = self;
        Ok(records)
    }
}

fn make_room(job: &Job, memory: &mut Vec<f64>) -> Result<()> {
    let length = job.sets.saturating_mul(Record(job.model.free).width());
    if memory.len() != length {
        *memory = Vec::new();
        *memory = platform::zeros(length)?;
    }
    Ok(())
}

/// Where a run's work was done.
pub(super) struct Place {
    pub device: Device,
    pub precision: Precision,
}

/// For each set that was fitted in other units, those of its parameters' errors.
type ErrorUnits = BTreeMap<usize, Vec<f64>>;

/// What a run gives.
pub(super) struct Found {
    pub records: Records,
    pub error_units: ErrorUnits,
    pub place: Place,
}

/// Fits every set.
pub(super) fn run(
    job: &Job,
    resident: &mut Option<Resident>,
    mut memory: Vec<f64>,
) -> Result<Found> {
    let on_host = |precision| Place { device: job.host.0.clone(), precision };
    let layout = Record(job.model.free);
    let own = job.cells.iter().filter(|column| column.is_own()).count();
    if job.sets < LEAST_SETS || job.finds_scale || own * job.rows > MOST_CELLS {
        make_room(job, &mut memory)?;
        let error_units =
            one_by_one(job, &mut memory, |set, _| Single::new(job, set).solve().map(Some))?;
        if job.sets == 1 && layout.has_failed(&memory) {
            return Err(Single::new(job, 0).failure()?);
        }
        let (records, place) = (Records::Host(memory), on_host(Precision::F64));
        return Ok(Found { records, error_units, place });
    }
    let precision = job.precision().unwrap_or(Precision::F64);
    if resident.is_none() {
        if precision == Precision::F32
            && let Some(fault) = beyond_f32(job)
        {
            return Err(Error::InvalidArgument(format!("f32 cannot resolve {fault}: use f64")));
        }
        *resident = settle(job, precision)?;
    }
    let (mut records, place, has_doubts) = match resident {
        Some(resident) if resident.precision == precision => {
            let (results, doubts) = resident.run(job)?;
            let place = Place { device: resident.device.clone(), precision };
            (Records::Device(results, memory), place, doubts > 0)
        }
        Some(resident) => {
            let width = search_stage(job).width(&job.model);
            let mut found = platform::zeros(job.sets * width)?;
            resident.run(job)?.0.read(&mut found)?;
            make_room(job, &mut memory)?;
            cpu::refine::<f64>(job, (&found, width), &mut memory)?;
            (Records::Host(memory), Place { device: resident.device.clone(), precision }, true)
        }
        None => {
            make_room(job, &mut memory)?;
            with_float!(precision, T => cpu::run::<T>(job, &mut memory))?;
            (Records::Host(memory), on_host(precision), true)
        }
    };
    let mut error_units = ErrorUnits::new();
    if has_doubts {
        error_units = one_by_one(job, records.fetch(job)?, |set, record| {
            let refine = || Single::new(job, set).refine(&record[layout.point()]);
            layout.has_doubt(record, Doubt::Minimum).then(refine).transpose()
        })?;
    }
    Ok(Found { records, error_units, place })
}

/// Replaces each record by what `solve` makes of it, if anything, and fits those out of range
/// again. A set with many rows takes all the threads, and otherwise each takes a set.
fn one_by_one(
    job: &Job,
    records: &mut [f64],
    solve: impl Fn(usize, &[f64]) -> Result<Option<Vec<f64>>> + Sync,
) -> Result<ErrorUnits> {
    let error_units = Mutex::new(ErrorUnits::new());
    let replace = |set: usize, record: &mut [f64]| -> Result<()> {
        solve(set, record)?.inspect(|solved| record.copy_from_slice(solved));
        if let Some(units) = units::refit(job, set, record)? {
            platform::lock(&error_units).insert(set, units);
        }
        Ok(())
    };
    let (cores, failure) = (job.host.cores(), OnceLock::new());
    let threads = if job.sets >= cores.threads() { cores.threads() } else { 1 };
    let (width, run) = (Record(job.model.free).width(), job.sets.div_ceil(64 * threads));
    cores.for_each(0..threads, records.chunks_mut(run * width).enumerate(), |_, (at, records)| {
        for (set, record) in (at * run..).zip(records.chunks_mut(width)) {
            if let Err(error) = replace(set, record) {
                return drop(failure.set(error));
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)?;
    Ok(error_units.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Puts the job on a GPU, unless it belongs on the CPU.
fn settle(job: &Job, precision: Precision) -> Result<Option<Resident>> {
    let model = &job.model;
    let longest = f64::from(job.limit.max(ATTEMPT_LIMIT)) * job.rows as f64 * model.work();
    let elements = model.equation.private_elements() as usize * (model.free + 1);
    let suits = longest <= MOST_ITEM_WORK && model.free <= MOST_GPU_FREE;
    let suits = suits && elements <= MOST_GPU_ELEMENTS;
    match &job.device {
        Some(device) if device.cores().is_some() => Ok(None),
        Some(device) => {
            device.require_f64(job.precision() == Some(Precision::F64))?;
            let own = if device.properties().f64 { precision } else { Precision::F32 };
            // Without f64 a device can only search, and the CPU does the rest.
            let helps = own == precision || (!job.sampled.is_empty() && beyond_f32(job).is_none());
            (suits && helps).then(|| Resident::new(job, device, own, own == precision)).transpose()
        }
        None if suits => Ok(faster_gpu(job, precision)),
        None => Ok(None),
    }
}

/// What one evaluation of one set takes.
fn evaluation_cost(job: &Job, precision: Precision) -> Cost {
    let operations = job.rows as f64 * job.model.work();
    Cost { bytes: 0.0, operations, f64: precision == Precision::F64 }
}

fn faster_gpu(job: &Job, precision: Precision) -> Option<Resident> {
    /// How much slower the interpreter is than native code.
    const INTERPRETED: f64 = 4.0;
    let descents = job.sets * (sample::batch_attempts(job) + 1);
    let (mut cost, cores) = (evaluation_cost(job, precision), job.host.cores());
    cost.operations *= descents as f64 * USUAL_EVALUATIONS;
    let seconds = INTERPRETED * cost.host_seconds(cores, cores.threads());
    let copied = job.cells.iter().map(|column| size_of_val(&*column.values)).sum();
    let on_gpu = |gpu: &_| Some(cost.staged_seconds(gpu, copied));
    let kernels = (&job.text, &job.model.places, job.model.loss as u8);
    let code = job.model.equation.compile_work() * (job.model.free + 1) as f64;
    runtime::faster_gpus(kernels, code, seconds, cost.f64, on_gpu).reproducible().find_map(|gpu| {
        let (resident, name) = (Resident::new(job, &gpu, precision, true), &gpu.info().selector);
        resident.inspect_err(|error| log::info!("passing over {name}: {error}")).ok()
    })
}

/// A column or a number that f32 would spoil, such as timestamps.
fn beyond_f32(job: &Job) -> Option<String> {
    let is_in_reach = |size: f64| size == 0.0 || (1.0 / F32_REACH..=F32_REACH).contains(&size);
    for (at, column) in job.cells.iter().enumerate() {
        let extend = |[low, high]: [f64; 2], &it: &f64| [low.min(it), high.max(it)];
        let [low, high] = column.values.iter().fold([f64::MAX, f64::MIN], extend);
        let size = high.max(-low);
        if !is_in_reach(size) || (low < high && high - low < LEAST_SPAN * size) {
            return Some(job.names.get(at).map_or("the weights".into(), |it| format!("`{it}`")));
        }
    }
    let sampled = job.sampled.iter().map(|&at| job.numbers.upper[at].max(-job.numbers.lower[at]));
    let mut sizes = job.numbers.fixed.iter().chain(&job.starts).map(|it| it.abs()).chain(sampled);
    sizes.find(|&size| !is_in_reach(size)).map(|size| format!("a parameter of size {size:e}"))
}

fn shape(job: &Job, stage: Stage, group: usize, layout: Layout) -> Shape {
    let is_own = job.cells.iter().map(|column| column.is_own()).collect();
    Shape { stage, group: group as u32, is_own, layout }
}

fn search_stage(job: &Job) -> Stage {
    Stage::Search { sampled: job.sampled.clone(), has_own_samples: false }
}

/// `values` in the kernels' precision.
fn converted<T: Float>(values: &[f64]) -> Result<Vec<T>> {
    let mut converted = Vec::new();
    platform::convert(&mut converted, values, T::of).map(|()| converted)
}

/// The columns that all sets share, one after another.
fn shared(job: &Job) -> Result<Vec<f64>> {
    let (mut columns, mut values) = (job.cells.iter().filter(|it| !it.is_own()), Vec::new());
    columns.try_for_each(|column| platform::append(&mut values, &column.values)).map(|()| values)
}
