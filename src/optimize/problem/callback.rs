//! Objectives that are the caller's own code.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Problem;
use crate::error::require;
use crate::optimize::Precision;
use crate::runtime::{Buffer, Queue};
use crate::{Device, Result};

/// The most threads that may call an objective at once.
pub const MAX_THREADS: usize = 1024;

/// Points to evaluate, with room for their results. Results start as NaN, which means "failed".
pub struct Batch<'a> {
    /// A row for each point.
    pub points: &'a [f64],
    /// A row of objectives for each.
    pub values: &'a mut [f64],
    /// A row of [declared constraints](Problem::declare_constraints) for each.
    pub constraints: &'a mut [f64],
    /// How many values each point has.
    pub objectives: usize,
}

/// As a [`Batch`], in buffers that hold the objective's precision and may be longer than needed.
pub struct DeviceBatch<'a> {
    /// Where to put the work. zekit waits for it.
    pub queue: &'a Arc<Queue>,
    /// A row for each point.
    pub points: &'a Buffer,
    /// A row of objectives for each.
    pub values: &'a Buffer,
    /// A row of declared constraints for each, if there are any.
    pub constraints: Option<&'a Buffer>,
    /// How many points there are.
    pub count: usize,
    /// How many coordinates each has.
    pub dimensions: usize,
    /// How many values each has.
    pub objectives: usize,
    /// How many declared constraints each has.
    pub constraint_count: usize,
}

type OnBatch = dyn Fn(Batch<'_>) -> ControlFlow<()> + Send + Sync;
type OnDevice = dyn Fn(DeviceBatch<'_>) -> Result<ControlFlow<()>> + Send + Sync;

#[derive(Clone)]
pub(in crate::optimize) enum Callback {
    Batch(Arc<OnBatch>),
    Point(PerPoint),
    Device(Arc<OnDevice>, Device, Precision),
}

#[derive(Clone)]
pub(in crate::optimize) struct PerPoint {
    /// Its batches have one point.
    pub callback: Arc<OnBatch>,
    pub threads: usize,
    pub around: Around,
}

/// Runs all that one thread does of a batch. Only the callback does floating-point arithmetic there.
type Around = fn(&mut dyn FnMut());

impl Problem {
    /// As [`add_batch_callback`](Self::add_batch_callback), given only the points and the values.
    pub fn add_batch_objective(
        &mut self,
        objective: impl Fn(&[f64], &mut [f64]) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.add_batch_callback(move |batch| objective(batch.points, batch.values))?;
        self.gives_only_values = true;
        Ok(())
    }

    /// Makes a function the objective. It is given a generation's points, on the thread that runs
    /// the optimiser. `Break` cancels the run once those results are counted.
    pub fn add_batch_callback(
        &mut self,
        objective: impl Fn(Batch<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.set_callback(Callback::Batch(Arc::new(objective)))
    }

    /// As [`add_batch_callback`](Self::add_batch_callback), with one point in each call, and with
    /// up to `threads` calls at once. 0 is one for each core. No result depends on their number.
    pub fn add_point_callback(
        &mut self,
        threads: usize,
        objective: impl Fn(Batch<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.add_point_callback_within(|work| work(), threads, objective)
    }

    /// The same, for a callback whose floating-point mode is slow to enter and leave.
    pub(crate) fn add_point_callback_within(
        &mut self,
        around: Around,
        threads: usize,
        objective: impl Fn(Batch<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        require!(
            threads <= MAX_THREADS,
            "{threads} threads are more than the {MAX_THREADS} allowed"
        );
        let threads = match threads {
            0 => Device::host()?.properties().compute_units as usize,
            _ => threads,
        };
        self.set_callback(Callback::Point(PerPoint {
            callback: Arc::new(objective),
            threads,
            around,
        }))
    }

    /// As [`add_batch_callback`](Self::add_batch_callback), on a device's buffers. Runs then use that
    /// device and precision. An error ends the run's call, and the batch is offered again by the next.
    pub fn add_device_callback(
        &mut self,
        device: &Device,
        precision: Precision,
        objective: impl Fn(DeviceBatch<'_>) -> Result<ControlFlow<()>> + Send + Sync + 'static,
    ) -> Result<()> {
        device.require_f64(precision == Precision::F64)?;
        self.set_callback(Callback::Device(Arc::new(objective), device.clone(), precision))
    }

    fn set_callback(&mut self, callback: Callback) -> Result<()> {
        self.require_no_objective()?;
        self.callback = Some(callback);
        Ok(())
    }
}
