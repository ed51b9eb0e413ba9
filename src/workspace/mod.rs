//! What all operations on arrays share.
//!
//! Each operation is a method of [`Workspace`], written in its own family's folder. It takes an
//! [`Input`] or an [`Output`] for each array, which is the host's memory or part of a buffer, and
//! hands them to [`Workspace::run`] with an [`Operation`]. This layer then checks the arrays,
//! chooses the device, copies what has to be copied, and lends scratch and kernels. The operation
//! has only to supply native code for the CPU and launches for everything else.
//!
//! `tests/conformance/workspace/example.rs` is a whole operation, with notes.

mod array;
mod choice;
mod cost;
mod direct;
mod host;
mod kernels;
mod launcher;
mod operation;
mod station;

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

pub use array::{Array, Input, Output, Slice};
pub use cost::Cost;
pub use host::Host;
pub use launcher::{Launcher, Span};
pub use operation::Operation;

use crate::error::require;
use crate::fork::Lock;
use crate::runtime::{Queue, Recorder};
use crate::{Device, Result};
use choice::Chooser;
use host::Shelves;
use operation::{Erased, INLINE_ARRAYS, Job};
use station::{Failure, Stations};

/// Runs operations on arrays, and keeps their scratch and kernels, so that a repeated call
/// allocates nothing. Threads may use it at once: each call has scratch to itself.
///
/// A call runs on the device of its buffers. Without any, it runs on the workspace's device, or
/// the one that `ZEKIT_DEVICE` names, or else wherever it should finish first.
pub struct Workspace<'a> {
    shared: Arc<Shared>,
    destination: Destination<'a>,
}

struct Shared {
    tuning: Tuning,
    shelves: Shelves,
    stations: Stations,
    chooser: Chooser,
}

enum Destination<'a> {
    Now,
    Queue(&'a Queue),
    Recorder(Lock<&'a mut Recorder>),
}

/// Overrides, for tests and measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tuning {
    /// Run the GPU's kernels on the CPU too, instead of native code.
    pub interpret: bool,
    /// Use only kernels whose groups never wait for each other, whatever the device allows.
    pub never_wait: bool,
    /// The most groups in a launch, if fewer than the device allows.
    pub max_groups: Option<u32>,
    /// How long a launch should take at most.
    pub launch_seconds: Option<f64>,
    /// What kernels start a histogram's counts at, so that a short input can carry past 32 bits.
    pub first_count: u32,
}

static SHARED: OnceLock<Workspace<'static>> = OnceLock::new();

impl Workspace<'static> {
    /// A workspace whose calls return when their work is done.
    pub fn new(device: Option<&Device>) -> Self {
        Self::tuned(device, Tuning::default())
    }

    /// As [`new`](Self::new), with overrides.
    pub fn tuned(device: Option<&Device>, tuning: Tuning) -> Self {
        let (shelves, chooser) = (Shelves::new(), Chooser::new(device.cloned()));
        let shared = Shared { tuning, shelves, stations: Stations::default(), chooser };
        Self { shared: Arc::new(shared), destination: Destination::Now }
    }

    /// The process's default workspace, which has no device of its own.
    pub fn shared() -> &'static Self {
        SHARED.get().unwrap_or_else(|| {
            let workspace = Self::new(None);
            SHARED.get_or_init(|| workspace)
        })
    }

    /// Has the default workspace let go of `device`, so that it can close.
    #[cfg(any(feature = "capi", test))]
    pub(crate) fn leave(device: &Device) {
        Self::shared().shared.leave(|other| other.is(device));
    }
}

impl Workspace<'_> {
    /// The same workspace, whose calls add their work to `queue`. One with an array on the host
    /// still waits.
    pub fn queued<'q>(&self, queue: &'q Queue) -> Workspace<'q> {
        Workspace { shared: self.shared.clone(), destination: Destination::Queue(queue) }
    }

    /// The same workspace, whose calls add their work to `recorder`. They take only buffers.
    pub fn recorded<'r>(&self, recorder: &'r mut Recorder) -> Workspace<'r> {
        let destination = Destination::Recorder(Lock::new(recorder));
        Workspace { shared: self.shared.clone(), destination }
    }

    /// The device that it was made with.
    pub fn device(&self) -> Option<&Device> {
        self.shared.chooser.given()
    }

    /// Whether its calls return only when their work is done.
    pub(crate) fn is_blocking(&self) -> bool {
        matches!(self.destination, Destination::Now)
    }

    /// Bytes of scratch, and of devices' copies of the host's arrays, that no call is using.
    pub fn scratch_bytes(&self) -> usize {
        self.shared.shelves.bytes() + self.shared.stations.bytes()
    }

    /// Frees that memory, and lets go of the GPUs that it opened. Queued work and recordings
    /// keep what they need.
    pub fn release(&self) {
        self.shared.shelves.release();
        self.shared.leave(|_| true);
    }

    /// Checks `arrays`, and runs, queues or records `operation` on them.
    #[inline]
    pub fn run<const N: usize>(
        &self,
        operation: impl Operation<N>,
        mut arrays: [Array<'_>; N],
    ) -> Result<()> {
        let (cost, job) = (&operation.cost(), Erased(operation));
        // The general way would take as long as a small call's own work.
        if cost.is_slight()
            && matches!(self.destination, Destination::Now)
            && !self.shared.tuning.interpret
            && let Some(regions) = array::plain_regions(&arrays)
            && has_results(&arrays)
            && let Some(cores) = self.shared.chooser.cores()
        {
            // SAFETY: the arrays are borrowed, and none that is written overlaps another.
            return self
                .shared
                .shelves
                .lend(cores, cost, |host| unsafe { job.native(host, &regions) });
        }
        match &self.destination {
            Destination::Now => self.shared.run(&job, &mut arrays, cost, None),
            Destination::Queue(queue) => self.shared.run(&job, &mut arrays, cost, Some(queue)),
            Destination::Recorder(recorder) => {
                self.shared.record(Box::new(job), &mut arrays, *cost, &mut **recorder.lock()?)
            }
        }
    }
}

#[inline]
fn has_results(arrays: &[Array<'_>]) -> bool {
    arrays.iter().any(|array| array.is_written() && array.length > 0)
}

impl Shared {
    fn leave(&self, unwanted: impl Fn(&Device) -> bool) {
        self.stations.release(&unwanted);
        self.chooser.release(unwanted);
    }

    fn run(
        &self,
        job: &dyn Job,
        arrays: &mut [Array<'_>],
        cost: &Cost,
        queue: Option<&Queue>,
    ) -> Result<()> {
        if let Some(device) = array::check(arrays, queue.map(Queue::device))? {
            return self.run_on(device, (job, arrays), cost, queue);
        }
        let (home, is_named) = self.chooser.home()?;
        let gpus = (!is_named).then(|| choice::faster_gpus(&home, job, arrays, cost));
        for gpu in gpus.into_iter().flatten() {
            // A GPU that turns out to be full or broken is no reason to fail a call that named none.
            let Err(Failure { error, is_harmless }) = self.launch(&gpu, (job, arrays), None) else {
                return Ok(());
            };
            self.stations.release(|device| device.is(&gpu));
            if !is_harmless {
                return Err(error);
            }
            log::info!("passing over {}: {error}", gpu.info().selector);
        }
        self.run_on(&home, (job, arrays), cost, None)
    }

    fn run_on(
        &self,
        device: &Device,
        (job, arrays): (&dyn Job, &[Array<'_>]),
        cost: &Cost,
        queue: Option<&Queue>,
    ) -> Result<()> {
        device.require_f64(cost.f64)?;
        let cores = match device.cores() {
            _ if !has_results(arrays) => return device.check(),
            Some(cores) if !self.tuning.interpret => cores,
            _ => return self.launch(device, (job, arrays), queue).map_err(|it| it.error),
        };
        let (mut regions, mut accesses) =
            (SmallVec::<[_; INLINE_ARRAYS]>::new(), SmallVec::<[_; INLINE_ARRAYS]>::new());
        for array in arrays {
            regions.push(array.region());
            if let Some(access) = array.access() {
                accesses.push(access);
            }
        }
        // SAFETY: the arrays are checked and borrowed, and the runtime orders the use of buffers.
        let task = || self.shelves.lend(cores, cost, |host| unsafe { job.native(host, &regions) });
        match queue {
            Some(queue) => queue.run_native(&accesses, task),
            None if accesses.is_empty() => task(),
            None => device.run_native(&accesses, task),
        }
    }

    fn launch(
        &self,
        device: &Device,
        call: (&dyn Job, &[Array<'_>]),
        queue: Option<&Queue>,
    ) -> Result<(), Failure> {
        self.stations.lend(device, |station| station.run(call, queue, self.tuning))
    }

    fn record(
        self: &Arc<Self>,
        job: Box<dyn Job>,
        arrays: &mut [Array<'_>],
        cost: Cost,
        recorder: &mut Recorder,
    ) -> Result<()> {
        let device = recorder.device().clone();
        array::check(arrays, Some(&device))?;
        for array in &*arrays {
            require!(
                array.on_host().is_none(),
                "`{}` is in the host's memory, and a recording takes only buffers",
                array.name
            );
        }
        device.require_f64(cost.f64)?;
        if !has_results(arrays) {
            return device.check();
        }
        if device.cores().is_none() || self.tuning.interpret {
            let call = (&*job, &*arrays);
            return self.stations.lend(&device, |it| it.record(call, recorder, self.tuning));
        }
        let accesses: Vec<_> = arrays.iter().filter_map(Array::access).collect();
        let (regions, shared): (Vec<_>, _) =
            (arrays.iter().map(Array::region).collect(), self.clone());
        recorder.add_native(&accesses, move || {
            let cores = device.cores().expect("it is the CPU");
            // SAFETY: the arrays were checked, and the recording keeps and orders their buffers.
            shared.shelves.lend(cores, &cost, |host| unsafe { job.native(host, &regions) })
        })
    }
}
