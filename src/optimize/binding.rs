//! Chooses a run's device and precision, once its size is known.

use super::Precision;
use super::budget::Budget;
use super::engine::Engine;
use super::job::Job;
use super::problem::Evaluator;
use super::schedule::{HostSchedule, KernelSchedule};
use crate::{Device, Result, runtime};

/// An engine, and where and how it computes.
pub(super) struct Binding {
    pub engine: Box<dyn Engine>,
    pub device: Device,
    pub precision: Precision,
}

/// The device that the caller or the environment names.
pub(super) fn named_device(device: Option<&Device>) -> Result<Option<Device>> {
    Device::named(device)
}

/// Refuses f64 on a device without it, rather than narrow it.
pub(super) fn require_precision(device: &Device, precision: Precision) -> Result<()> {
    device.require_f64(precision == Precision::F64)
}

impl Binding {
    pub fn new(device: Device, job: Job<'_>) -> Result<Self> {
        require_precision(&device, job.precision)?;
        Ok(Self { engine: job.method.start(&device, job)?, device, precision: job.precision })
    }

    /// Binds to whichever device should finish first. A short job starts no driver.
    pub fn automatic(job: Job<'_>, budget: Budget) -> Result<Self> {
        let host = Device::host()?;
        // A GPU that turns out to be full or broken is no reason to fail a run that named none.
        let on_gpu = |selector: String| {
            let device = Device::open(&selector).ok()?;
            // Otherwise the result would depend on the machine.
            device.is_reproducible().ok()?.then(|| Self::new(device, job).ok())?
        };
        match faster_gpus(&host, job, budget).into_iter().find_map(on_gpu) {
            Some(binding) => Ok(binding),
            None => Self::new(host, job),
        }
    }
}

/// The GPUs that should beat the host, best first.
fn faster_gpus(host: &Device, job: Job<'_>, budget: Budget) -> Vec<String> {
    let (Evaluator::Formula(_), Some(cores)) = (job.evaluator, host.cores()) else {
        return Vec::new();
    };
    let host_round = HostSchedule::choose(cores, job).round_seconds;
    let rounds = f64::from(budget.rounds).min(budget.seconds / host_round);
    runtime::faster_gpus(host_round * rounds, job.precision == Precision::F64, |gpu| {
        Some(KernelSchedule::choose(gpu, job).ok()?.round_seconds * rounds)
    })
}
