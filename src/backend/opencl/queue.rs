//! Queues and events. OpenCL's own waits have no time limit, so ours poll.

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::Context;
use super::api::*;
use super::command::{Recording, Step, function_of};
use super::driver::{Driver, Kind, Owned, call, create, query, terminated};
use super::program::Function;
use crate::backend::{Event, Native, Queue, Work, own, poll};
use crate::error::require;
use crate::{Error, Result};

/// How long the back end waits for work of its own before it takes the device for lost.
const PATIENCE: Duration = Duration::from_secs(60);

/// A new in-order queue.
pub fn create(context: &Owned, device: cl_device_id, properties: cl_bitfield) -> Result<Owned> {
    // SAFETY: the context is alive, and holds the device.
    unsafe {
        create!(context.driver, Queue, clCreateCommandQueue(context.handle(), device, properties))
    }
}

/// The event of the command that `enqueue` adds.
///
/// # Safety
/// If `enqueue` succeeds, it must have written a new event.
pub unsafe fn enqueued(
    driver: &'static Driver,
    enqueue: impl FnOnce(*mut cl_event) -> Result<()>,
) -> Result<Owned> {
    let mut event = 0;
    enqueue(&mut event)?;
    // SAFETY: the new event's reference is ours.
    Ok(unsafe { Owned::new(driver, Kind::Event, event) })
}

/// An event for the end of everything in `queue`.
pub fn marker(queue: &Owned) -> Result<Owned> {
    let (driver, queue) = (queue.driver, queue.handle());
    // SAFETY: the queue is alive, and the call makes an event.
    unsafe {
        enqueued(driver, |event| {
            call!(driver, clEnqueueMarkerWithWaitList(queue, 0, null(), event))
        })
    }
}

/// Until it is flushed, a queue need not start anything.
fn flush(queue: &Owned) -> Result<()> {
    // SAFETY: the queue is alive.
    unsafe { call!(queue.driver, clFlush(queue.handle())) }
}

/// Waits for an event of `queue` that ends work of the back end's own.
pub fn complete(queue: &Owned, event: &Owned) -> Result<()> {
    flush(queue)?;
    match is_reached(event, PATIENCE)? {
        true => Ok(()),
        false => {
            Err(Error::DeviceLost(format!("the OpenCL device did not answer in {PATIENCE:?}")))
        }
    }
}

fn is_reached(event: &Owned, timeout: Duration) -> Result<bool> {
    let (driver, event) = (event.driver, event.handle());
    let is_complete = || {
        // SAFETY: the event is alive.
        match unsafe {
            query!(driver, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)).value()
        }? {
            status @ ..0 => Err(terminated(status)),
            status => Ok(status == CL_COMPLETE as cl_int),
        }
    };
    if !poll(timeout, is_complete)? {
        return Ok(false);
    }
    // Seeing the status does not make the command's writes visible. This does, and returns at once.
    // SAFETY: there is one event, which is alive.
    unsafe { call!(driver, clWaitForEvents(1, &event)) }.map(|()| true)
}

/// A point in a queue that has been flushed.
struct Point {
    /// The first command of the timed work that ends here.
    first: Option<Arc<Owned>>,
    last: Arc<Owned>,
}

impl Event for Point {
    fn wait(&self, timeout: Duration) -> Result<bool> {
        is_reached(&self.last, timeout)
    }

    fn seconds(&self) -> Result<f64> {
        // SAFETY: the event is alive.
        let time = |event: &Owned, name| unsafe {
            query!(event.driver, clGetEventProfilingInfo(event.handle(), name)).value::<u64>()
        };
        let untimed = || Error::InvalidArgument("the event's work was not timed".into());
        let start = time(self.first.as_ref().ok_or_else(untimed)?, CL_PROFILING_COMMAND_START)?;
        let end = time(&self.last, CL_PROFILING_COMMAND_END)?;
        Ok(Duration::from_nanos(end.saturating_sub(start)).as_secs_f64())
    }
}

pub struct InOrder {
    /// An event after everything that we have added, if there is one yet. A new marker takes time
    /// to complete even in an idle queue, so a wait of no time must be able to use an old one.
    end: Option<Arc<Owned>>,
    /// The last marker, whose room the next one takes if it is free.
    marker: Option<Arc<Owned>>,
    queue: Owned,
    can_time: bool,
    /// Whether the caller has the handle, and so may add work that `end` does not follow.
    is_shared: Cell<bool>,
    _context: Arc<Context>,
}

impl InOrder {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let queue = create(&context.context, context.found.device, CL_QUEUE_PROFILING_ENABLE)?;
        let _context = context.clone();
        Ok(Self {
            end: None,
            marker: None,
            queue,
            can_time: true,
            is_shared: false.into(),
            _context,
        })
    }

    /// # Safety
    /// `handle` must be null or a live `cl_command_queue`.
    pub unsafe fn wrap(context: &Arc<Context>, handle: cl_command_queue) -> Result<Self> {
        require!(handle != 0, "the OpenCL queue is null");
        let driver = context.driver();
        // SAFETY: the caller vouches for the handle.
        let ask = |name| unsafe { query!(driver, clGetCommandQueueInfo(handle, name)) };
        let owners = [ask(CL_QUEUE_CONTEXT).value::<Handle>()?, ask(CL_QUEUE_DEVICE).value()?];
        let is_ours = owners == [context.handle(), context.found.device];
        require!(is_ours, "the OpenCL queue belongs to another context or device");
        let properties: cl_bitfield = ask(CL_QUEUE_PROPERTIES).value()?;
        let is_in_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        require!(is_in_order, "the OpenCL queue runs its commands out of order");
        // SAFETY: as above, and the new reference is ours.
        let queue = unsafe {
            call!(driver, clRetainCommandQueue(handle))?;
            Owned::new(driver, Kind::Queue, handle)
        };
        let (can_time, _context) = (properties & CL_QUEUE_PROFILING_ENABLE != 0, context.clone());
        Ok(Self { end: None, marker: None, queue, can_time, is_shared: true.into(), _context })
    }

    /// Adds and starts `steps`, or leaves none of them running.
    ///
    /// # Safety
    /// As for [`Step::enqueue`].
    unsafe fn run(&mut self, steps: &[Step], timed: bool) -> Result<Option<Point>> {
        self.end = None;
        let (queue, mut events, mut added) = (&self.queue, Vec::new(), 0);
        let outcome = steps.iter().try_for_each(|step| {
            // SAFETY: the caller vouches for the step, which makes an event if given room for one.
            unsafe {
                if timed && (added == 0 || added == steps.len() - 1) {
                    events.push(Arc::new(enqueued(queue.driver, |event| {
                        step.enqueue(queue, event)
                    })?));
                } else {
                    step.enqueue(queue, null_mut())?;
                }
            }
            added += 1;
            Ok(())
        });
        if let Err(error) = outcome.and_then(|()| flush(queue)) {
            // After an error the caller frees what the work uses, unless the device is lost.
            if added > 0 && marker(queue).and_then(|end| complete(queue, &end)).is_err() {
                return Err(Error::DeviceLost(format!("{error}, with work under way")));
            }
            return Err(error);
        }
        self.end = events.last().cloned();
        Ok(self.end.clone().map(|last| Point { first: events.first().cloned(), last }))
    }

    /// An event after everything in the queue.
    fn end(&mut self) -> Result<Arc<Owned>> {
        if let Some(end) = &self.end {
            return Ok(end.clone());
        }
        let new = marker(&self.queue)?;
        match self.marker.as_mut().and_then(Arc::get_mut) {
            Some(old) => *old = new,
            None => self.marker = Some(Arc::new(new)),
        }
        flush(&self.queue)?;
        Ok(self.end.insert(self.marker.clone().expect("it was just made")).clone())
    }
}

impl Queue for InOrder {
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>> {
        if timed && !self.can_time {
            return Err(Error::Unsupported(
                "the OpenCL queue cannot time work: make it with CL_QUEUE_PROFILING_ENABLE".into(),
            ));
        }
        let point = match work {
            Work::Command(command) => {
                let kernel = function_of(command).map(Function::lock).transpose()?;
                let mut kept = SmallVec::<[Owned; 8]>::new();
                let step = Step::new(command, kernel.as_deref(), &mut kept)?;
                // SAFETY: the command and `kept` hold the handles, and the caller vouches for the rest.
                unsafe { self.run(&[step], timed) }
            }
            // SAFETY: the recording holds the handles, and the caller vouches for the rest.
            Work::Replay(replay) => unsafe { self.run(&own::<Recording>(replay).steps, timed) },
        };
        Ok(point?.map(|point| Box::new(point) as _))
    }

    fn mark(&mut self) -> Result<Box<dyn Event>> {
        self.end.take_if(|_| self.is_shared.get());
        Ok(Box::new(Point { first: None, last: self.end()? }))
    }

    fn wait_for(&mut self, event: &dyn Event) -> Result<()> {
        self.end = None;
        let (queue, event) = (&self.queue, own::<Point>(event).last.handle());
        // SAFETY: there is one event, which is alive and of this context.
        unsafe {
            call!(queue.driver, clEnqueueBarrierWithWaitList(queue.handle(), 1, &event, null_mut()))
        }
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool> {
        self.end.take_if(|_| self.is_shared.get() && !timeout.is_zero());
        let is_idle = is_reached(&*self.end()?, timeout)?;
        self.end.take_if(|_| self.is_shared.get() && is_idle);
        Ok(is_idle)
    }

    fn native(&self) -> Native {
        self.is_shared.set(true);
        self.queue.handle()
    }
}
