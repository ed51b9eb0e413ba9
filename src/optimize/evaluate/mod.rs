//! Giving points their values and constraints, by a formula, the caller's code, or both.

mod callbacks;
mod gpu;
mod host;
mod results;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(super) use gpu::Layout;
pub(super) use results::Results;

use super::budget::Clock;
use super::problem::{Callback, Model, Origin};
use super::{Precision, Problem};
use crate::error::require;
use crate::platform::{self, Instant};
use crate::precision::with_float;
use crate::runtime::Buffer;
use crate::{Device, Result};
use callbacks::{Relay, Request};

/// A formula's portion of a batch aims at this long, so that a step can end between two.
const PORTION_SECONDS: f64 = 0.05;
/// Reading the clock after every call would slow down callbacks whose batches take less than this.
const BRIEF_SECONDS: f64 = 1e-3;
/// [`Problem::evaluate`] takes about this many numbers at a time.
const CHUNK_ELEMENTS: usize = 1 << 22;

/// A formula on one device.
trait Measure: Send {
    /// How many of `count` points to take at once, for that to last about `seconds`.
    fn portion(&mut self, count: usize, seconds: f64) -> Result<usize>;
    /// Writes a row of outputs for each point of a portion, unless the clock ends that.
    fn measure(&mut self, points: &[f64], outputs: &mut [f64], clock: &Clock<'_>) -> Result<bool>;
}

/// A batch's points.
#[derive(Clone, Copy)]
pub(super) struct Points<'a> {
    /// Empty if only the device needs them.
    pub on_host: &'a [f64],
    pub on_device: Option<&'a Buffer>,
}

pub(super) struct Evaluator {
    model: Arc<Model>,
    device: Device,
    precision: Precision,
    /// About how many points a batch has.
    size: usize,
    /// Made when first needed, which a fused objective without constraints never is.
    formula: Option<Box<dyn Measure>>,
    outputs: Vec<f64>,
    relay: Relay,
    was_brief: bool,
}

impl Evaluator {
    pub fn new(model: &Arc<Model>, device: &Device, precision: Precision, size: usize) -> Self {
        let (model, device, (formula, outputs, relay)) =
            (model.clone(), device.clone(), Default::default());
        Self { model, device, precision, size, formula, outputs, relay, was_brief: false }
    }

    /// Compiles the formula, if there is one.
    pub fn warm_up(&mut self) -> Result<()> {
        if self.formula.is_none() && self.model.formula.is_some() {
            let Self { device, model, size, .. } = self;
            self.formula = Some(with_float!(self.precision, T => match device.cores() {
                Some(_) => Box::new(host::OnHost::<T>::new(device, model)?),
                None => Box::new(gpu::OnGpu::<T>::new(device, model, *size)?),
            }));
        }
        Ok(())
    }

    /// Whether points that are on the device are needed on the host too.
    pub fn needs_host(&self) -> bool {
        self.model.formula.is_some() || !matches!(self.model.callback(), Some(Callback::Device(..)))
    }

    /// Evaluates unknown rows below `end`, until none is left or the clock is due.
    pub fn evaluate(
        &mut self,
        points: Points<'_>,
        results: &mut Results,
        end: usize,
        clock: &Clock<'_>,
    ) -> Result<()> {
        if !self.prepare(points.on_host, results, clock)? {
            return Ok(());
        }
        while let Some(rows) = results.unknown(end, usize::MAX) {
            match self.model.callback() {
                Some(_) => self.call(points, results, rows, clock)?,
                None => {
                    let Some(rows) = self.measure(points.on_host, rows, clock)? else { break };
                    let width = self.outputs.len() / rows.len();
                    for (row, outputs) in rows.zip(self.outputs.chunks_exact(width)) {
                        results.settle_measured(row, outputs);
                    }
                }
            }
            if results.known == end || clock.is_due() {
                break;
            }
        }
        Ok(())
    }

    /// Evaluates the formulas' constraints that go with an objective of the caller's, and returns
    /// whether the clock allowed that.
    pub fn prepare(
        &mut self,
        points: &[f64],
        results: &mut Results,
        clock: &Clock<'_>,
    ) -> Result<bool> {
        if self.model.is_all_formula || self.model.formula.is_none() || results.is_prepared {
            return Ok(true);
        }
        let mut first = 0;
        while first < results.count() {
            let Some(rows) = self.measure(points, first..results.count(), clock)? else {
                return Ok(false);
            };
            first = rows.end;
            let width = self.outputs.len() / rows.len();
            for (row, outputs) in rows.zip(self.outputs.chunks_exact(width)) {
                results.constrain(row, Origin::Formula, &outputs[1..]);
            }
        }
        results.is_prepared = true;
        Ok(true)
    }

    /// Fills `outputs` for a portion of `rows`, and returns that, unless the clock ends it.
    fn measure(
        &mut self,
        points: &[f64],
        rows: Range<usize>,
        clock: &Clock<'_>,
    ) -> Result<Option<Range<usize>>> {
        self.warm_up()?;
        let (Some(formula), Some(objective)) = (&mut self.formula, &self.model.formula) else {
            unreachable!("only a formula is measured");
        };
        let (count, dimensions) = (
            rows.len().min(formula.portion(rows.len(), PORTION_SECONDS)?),
            self.model.dimensions(),
        );
        platform::refill(&mut self.outputs, count * objective.outputs() as usize, f64::NAN)?;
        let points = &points[rows.start * dimensions..][..count * dimensions];
        Ok(formula
            .measure(points, &mut self.outputs, clock)?
            .then_some(rows.start..rows.start + count))
    }

    fn call(
        &mut self,
        points: Points<'_>,
        results: &mut Results,
        rows: Range<usize>,
        clock: &Clock<'_>,
    ) -> Result<()> {
        let request = Request { model: &self.model, points: points.on_host, rows, results, clock };
        match self.model.callback().expect("there is one") {
            Callback::Batch(callback) => self.relay.call(request, &**callback),
            Callback::Device(callback, device, precision) => with_float!(*precision, T => {
                self.relay.call_on_device::<T>(request, (device, points.on_device), &**callback)
            }),
            Callback::Point(each) => {
                // Pausing would make threads wait for the slowest of them.
                let pauses = each.threads == 1 && !self.was_brief;
                let clock = &Clock {
                    seconds: if pauses { clock.seconds } else { f64::INFINITY },
                    ..*clock
                };
                let start = Instant::now();
                self.relay.call_each(Request { clock, ..request }, each)?;
                self.was_brief = start.elapsed().as_secs_f64() < BRIEF_SECONDS;
                Ok(())
            }
        }
    }
}

impl Problem {
    /// Writes the values of each row of `points`, which need not be within the bounds, with the bits
    /// that an optimiser would get. With no device, `ZEKIT_DEVICE` names one, or else it is the CPU.
    pub fn evaluate(
        &self,
        device: Option<&Device>,
        precision: Precision,
        points: &[f64],
        values: &mut [f64],
    ) -> Result<()> {
        self.evaluate_all(device, precision, points, values, None)
    }

    /// As [`evaluate`](Self::evaluate), with a row of [constraints](Self::constraints) for each point.
    pub fn evaluate_all(
        &self,
        device: Option<&Device>,
        precision: Precision,
        points: &[f64],
        values: &mut [f64],
        mut constraints: Option<&mut [f64]>,
    ) -> Result<()> {
        let model = Arc::new(Model::new(self)?);
        require!(!model.is_asked(), "the problem has no objective");
        let (objectives, dimensions, width) =
            (model.objectives(), model.dimensions(), model.constraints());
        let count = values.len() / objectives;
        require!(
            values.len().is_multiple_of(objectives),
            "{} values are no whole number of rows of {objectives} objectives",
            values.len()
        );
        require!(
            count.checked_mul(dimensions) == Some(points.len()),
            "{count} values need as many points of {dimensions} coordinates, not {} coordinates in all",
            points.len()
        );
        if let Some(length) = constraints.as_ref().map(|constraints| constraints.len()) {
            require!(
                count.checked_mul(width) == Some(length),
                "{count} points need {width} constraints each, not {length} in all"
            );
        }
        if count == 0 {
            return Ok(());
        }
        let named = if model.formula.is_some() { Device::named(device)? } else { None };
        let device = named.map_or_else(Device::host, Ok)?;
        device.require_f64(precision == Precision::F64)?;
        let (mut evaluator, mut results) =
            (Evaluator::new(&model, &device, precision, count), Results::new(&model, precision));
        let size = (CHUNK_ELEMENTS / dimensions.max(width)).max(1);
        for (chunk, (points, values)) in
            points.chunks(size * dimensions).zip(values.chunks_mut(size * objectives)).enumerate()
        {
            let count = values.len() / objectives;
            results.open(count)?;
            // A callback's request to stop is meant for a search.
            while results.known < count {
                let (points, cancel) =
                    (Points { on_host: points, on_device: None }, AtomicBool::new(false));
                evaluator.evaluate(points, &mut results, count, &Clock::unlimited(&cancel))?;
            }
            values.copy_from_slice(&results.values);
            if let Some(all) = &mut constraints {
                let found = results.outcomes().constraints;
                all[chunk * size * width..][..found.len()].copy_from_slice(found);
            }
        }
        Ok(())
    }
}
