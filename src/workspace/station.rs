//! Runs an operation as kernels, copying the host's arrays to the device and back.

use smallvec::SmallVec;

use super::array::{Array, Place};
use super::kernels::Kernels;
use super::launcher::Sink;
use super::operation::{INLINE_ARRAYS, Job};
use super::{Launcher, Span, Tuning};
use crate::fork::Lock;
use crate::runtime::{Queue, Recorder, Scratch, UNTIL_DONE, Work};
use crate::{Device, Error, Result};

type Spans = SmallVec<[Span; INLINE_ARRAYS]>;

/// All that one call needs on one device.
///
/// A call has it until its last launch is in. The runtime then orders the next call's use of the
/// scratch after that, on whichever queue.
pub(super) struct Station {
    /// For calls that name none.
    queue: Option<Queue>,
    kernels: Kernels,
    scratch: Scratch,
    /// Copies of the host's arrays.
    staging: Scratch,
    device: Device,
}

/// Why a call failed, and whether the host's arrays are as they were.
pub(super) struct Failure {
    pub error: Error,
    pub is_harmless: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, is_harmless: true }
    }
}

impl Station {
    /// Adds the job to `queue`, and waits if there is none or if any array is the host's.
    pub fn run(
        &mut self,
        (job, arrays): (&dyn Job, &[Array<'_>]),
        queue: Option<&Queue>,
        tuning: Tuning,
    ) -> Result<(), Failure> {
        let Self { queue: own, kernels, scratch, staging, device } = self;
        let is_blocking = queue.is_none() || arrays.iter().any(|it| it.on_host().is_some());
        let queue = match (queue, own) {
            (Some(queue), _) => queue,
            (None, Some(own)) => own,
            (None, own) => own.insert(device.private_queue()?),
        };
        let sink = if is_blocking { Sink::Blocking(queue) } else { Sink::Queue(queue) };
        let launcher = &mut Launcher::new(device, sink, (kernels, scratch), tuning);
        let mut staged = 0;
        let spans = spans(launcher, arrays, |launcher, array| {
            let buffer = staging.buffer(device, staged, array.bytes())?;
            staged += 1;
            if let Some(from) = array.on_host().filter(|_| array.is_read()) {
                // SAFETY: the array is borrowed until this returns, by when the copy has ended.
                queue.run(unsafe { Work::write(from, (buffer, 0), array.bytes()) })?;
            }
            Ok(launcher.span(buffer.clone(), 0, array.length, array.size))
        })?;
        job.launches(launcher, &spans)?;
        if is_blocking {
            // A fault must show while the host's arrays are still as they were.
            queue.finish(UNTIL_DONE)?;
        }
        for (array, &span) in arrays.iter().zip(&spans) {
            let Some(to) = array.on_host().filter(|_| array.is_written()) else { continue };
            // SAFETY: as above, and it is an output.
            let work = unsafe { Work::read((launcher.buffer(span), 0), to, array.bytes()) };
            queue.run(work).map_err(|error| Failure { error, is_harmless: false })?;
        }
        Ok(())
    }

    /// Adds the job, whose arrays are all buffers or empty, to a recording.
    pub fn record(
        &mut self,
        (job, arrays): (&dyn Job, &[Array<'_>]),
        recorder: &mut Recorder,
        tuning: Tuning,
    ) -> Result<()> {
        // A replay may come between two launches of another call, so it cannot share our scratch.
        recorder.add_together(|recorder, scratch| {
            let (sink, stores) = (Sink::Recorder(recorder), (&mut self.kernels, scratch));
            let launcher = &mut Launcher::new(&self.device, sink, stores, tuning);
            let spans = spans(launcher, arrays, |launcher, it| launcher.scratch_of(0, it.size))?;
            job.launches(launcher, &spans)
        })
    }
}

/// Where kernels find each array. `stage` provides for those that are the host's or empty.
fn spans<'a>(
    launcher: &mut Launcher<'a>,
    arrays: &[Array<'_>],
    mut stage: impl FnMut(&mut Launcher<'a>, &Array<'_>) -> Result<Span>,
) -> Result<Spans> {
    let mut own = SmallVec::<[Option<Span>; INLINE_ARRAYS]>::new();
    for array in arrays {
        own.push(match array.place {
            _ if array.twin.is_some() => None,
            Place::Buffer(buffer, offset) if array.length > 0 => {
                Some(launcher.span(buffer.clone(), offset, array.length, array.size))
            }
            _ => Some(stage(launcher, array)?),
        });
    }
    let arrays = arrays.iter().enumerate();
    Ok(arrays.filter_map(|(index, array)| own[array.twin.unwrap_or(index)]).collect())
}

/// The stations that no call is using. None is dropped while this is locked.
#[derive(Default)]
pub(super) struct Stations(Lock<Vec<Station>>);

impl Stations {
    /// Calls `work` with a station that no other call has meanwhile.
    pub fn lend<E: From<Error>>(
        &self,
        device: &Device,
        work: impl FnOnce(&mut Station) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut idle = self.0.lock()?;
        let known = idle.iter().rposition(|it| it.device.is(device)).map(|it| idle.remove(it));
        drop(idle);
        let mut station = known.unwrap_or_else(|| {
            let (queue, kernels, scratch, staging) = Default::default();
            Station { queue, kernels, scratch, staging, device: device.clone() }
        });
        let outcome = work(&mut station);
        self.0.lock()?.push(station);
        if device.check().is_err() {
            self.release(|other| other.is(device));
        }
        outcome
    }

    pub fn bytes(&self) -> usize {
        let bytes =
            |it: &Station| it.scratch.bytes() + it.staging.bytes() + it.kernels.table_bytes();
        self.0.lock().map_or(0, |idle| idle.iter().map(bytes).sum())
    }

    /// Lets go of everything on the devices that are `unwanted`.
    pub fn release(&self, unwanted: impl Fn(&Device) -> bool) {
        let Ok(mut idle) = self.0.lock() else { return };
        let released: Vec<_> = idle.extract_if(.., |station| unwanted(&station.device)).collect();
        drop((idle, released));
    }
}
