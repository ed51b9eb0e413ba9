//! Work that runs in order while the host goes on, and events for points in it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::timeline::{BRIEF, Mark, Timeline, Waiter, hang_seconds};
use super::{Argument, Buffer, Device, Grid, Kernel, Native, Recording, UNTIL_DONE, Work};
use crate::error::require;
use crate::fork::Lock;
use crate::platform::Instant;
use crate::{Result, backend};

/// How long a private queue is waited for without an event.
const PRIVATE_SECONDS: f64 = 1.0;

/// Work in order. Dropping it waits for that work.
///
/// Work on another queue is waited for if it uses the same buffer and either of the two writes it.
/// On the CPU device, work is done by the call that adds it.
pub struct Queue {
    pub(super) timeline: Arc<Timeline>,
    /// Whether others have the driver's queue too, and so may add work that we do not see.
    is_exposed: AtomicBool,
    /// Whether the driver's queue is the caller's, and so outlives this one.
    is_wrapped: bool,
    /// Whether only the thread that waits for it adds work to it.
    is_private: bool,
    device: Device,
}

/// A point in a queue.
#[derive(Clone)]
pub struct Event {
    mark: Arc<Mark>,
    timeline: Arc<Timeline>,
    clock: Clock,
    device: Device,
}

#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Untimed,
    /// The work that was to be timed was empty.
    Zero,
    Driver,
}

/// A device's timelines.
#[derive(Default)]
pub(super) struct Timelines {
    users: Lock<Vec<Weak<Timeline>>>,
    /// For blocking calls, each of which has one to itself and so waits for no unrelated work.
    idle: Lock<Vec<Arc<Timeline>>>,
}

impl Device {
    /// A new queue.
    pub fn queue(&self) -> Result<Queue> {
        self.queue_over(self.call(|backend| backend.queue())?, false)
    }

    /// A queue for one blocking call at a time.
    pub(crate) fn private_queue(&self) -> Result<Queue> {
        let mut queue = self.queue()?;
        queue.is_private = true;
        Ok(queue)
    }

    /// The caller's own in-order stream, immediate command list or queue, which is never destroyed.
    ///
    /// # Safety
    /// It must belong to this device's context, and outlive the result.
    pub unsafe fn wrap_queue(&self, handle: Native) -> Result<Queue> {
        // SAFETY: the caller's promise.
        self.queue_over(self.call(|backend| unsafe { backend.wrap_queue(handle) })?, true)
    }

    fn queue_over(&self, queue: Box<dyn backend::Queue>, is_wrapped: bool) -> Result<Queue> {
        let timeline = Arc::new(Timeline::new(queue));
        let mut users = self.timelines().users.lock()?;
        users.retain(|timeline| timeline.strong_count() > 0);
        users.push(Arc::downgrade(&timeline));
        Ok(Queue {
            timeline,
            is_exposed: is_wrapped.into(),
            is_wrapped,
            is_private: false,
            device: self.clone(),
        })
    }

    /// The timelines of its users' queues.
    pub(super) fn user_timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        Ok(self.timelines().users.lock()?.iter().filter_map(Weak::upgrade).collect())
    }

    /// Does one piece of work after all earlier work that it conflicts with, and waits for it.
    pub fn run(&self, work: Work<'_>) -> Result<()> {
        self.with_idle_timeline(|timeline| {
            let (ticket, _) = work.submit(self, timeline, Waiter::Host, false)?;
            timeline.wait(self, ticket, UNTIL_DONE).map(drop)
        })
    }

    /// Lends a timeline to a blocking call, which leaves it idle unless it fails.
    pub(super) fn with_idle_timeline<T>(
        &self,
        call: impl FnOnce(&Arc<Timeline>) -> Result<T>,
    ) -> Result<T> {
        self.check()?;
        let timeline = self.timelines().idle.lock()?.pop().unwrap_or_default();
        let result = call(&timeline).inspect_err(|_| _ = timeline.settle(self));
        self.timelines().idle.lock()?.push(timeline);
        let refreshed = self.refresh_views();
        result.and_then(|result| refreshed.map(|()| result))
    }
}

impl Queue {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Adds work.
    pub fn submit(&self, work: Work<'_>) -> Result<()> {
        work.submit(&self.device, &self.timeline, Waiter::Device, false).map(drop)
    }

    /// Adds work and waits for it. Even after a failure, it is no longer using the host's memory.
    pub(crate) fn run(&self, work: Work<'_>) -> Result<()> {
        let outcome = self.submit(work).and_then(|()| self.finish(UNTIL_DONE));
        outcome.map(drop).inspect_err(|_| _ = self.timeline.settle(&self.device))
    }

    /// Adds work, and returns an event for its end that knows how long it took.
    pub fn time(&self, work: Work<'_>) -> Result<Event> {
        match work.submit(&self.device, &self.timeline, Waiter::Device, true)? {
            (_, Some(mark)) => Ok(self.event(mark, Clock::Driver)),
            (_, None) => Ok(self.event(self.timeline.mark(&self.device)?, Clock::Zero)),
        }
    }

    /// Adds a [launch](Work::launch).
    pub fn launch(&self, kernel: &Kernel, grid: Grid, arguments: &[Argument<'_>]) -> Result<()> {
        self.submit(Work::launch(kernel, grid, arguments))
    }

    /// Adds a [copy](Work::copy).
    pub fn copy(&self, from: (&Buffer, usize), to: (&Buffer, usize), bytes: usize) -> Result<()> {
        self.submit(Work::copy(from, to, bytes))
    }

    /// Adds a [fill](Work::fill).
    pub fn fill(&self, to: (&Buffer, usize), bytes: usize, pattern: &[u8]) -> Result<()> {
        self.submit(Work::fill(to, bytes, pattern))
    }

    /// Adds a [replay](Work::replay).
    pub fn replay(&self, recording: &Recording) -> Result<()> {
        self.submit(Work::replay(recording))
    }

    /// An event for the end of everything added so far.
    pub fn mark(&self) -> Result<Event> {
        Ok(self.event(self.timeline.mark(&self.device)?, Clock::Untimed))
    }

    fn event(&self, mark: Arc<Mark>, clock: Clock) -> Event {
        Event { mark, timeline: self.timeline.clone(), clock, device: self.device.clone() }
    }

    /// Makes later work wait for an event of the same device.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.device.require_own(&event.device, "event")?;
        self.timeline.follow(&self.device, &event.timeline, event.mark.clone())
    }

    /// Whether everything added so far finishes within `timeout`, which may be [`UNTIL_DONE`].
    pub fn finish(&self, timeout: Duration) -> Result<bool> {
        // Brief waits need no event, and so allocate nothing, but they keep others from the queue.
        if self.is_private && timeout == UNTIL_DONE {
            let start = Instant::now();
            while start.elapsed().as_secs_f64() < hang_seconds().min(PRIVATE_SECONDS) {
                if self.finish(BRIEF)? {
                    return Ok(true);
                }
            }
        }
        self.device.check()?;
        if !self.timeline.is_free_within(timeout)? {
            return Ok(false);
        }
        let last = self.timeline.last_ticket(self.is_exposed.load(Relaxed))?;
        let has_finished = self.timeline.wait(&self.device, last, timeout)?;
        self.device.refresh_views().map(|()| has_finished)
    }

    /// The driver's stream, immediate command list or queue. It stays ours.
    pub fn native(&self) -> Result<Native> {
        self.is_exposed.store(true, Relaxed);
        self.timeline.native(&self.device)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // The driver's queue goes too, so the work that others added to it must end first.
        let _ = self.timeline.last_ticket(*self.is_exposed.get_mut() && !self.is_wrapped);
        self.timeline.close(&self.device);
        // A failure here is met again by whatever next waits.
        let _ = self.device.refresh_views();
    }
}

impl Event {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Whether it is reached within `timeout`, which may be [`UNTIL_DONE`].
    pub fn wait(&self, timeout: Duration) -> Result<bool> {
        let is_reached = self.timeline.reach(&self.device, &self.mark, timeout)?;
        self.device.refresh_views().map(|()| is_reached)
    }

    /// Waits for its [timed](Queue::time) work, and gives how long that took by the device's clock.
    pub fn seconds(&self) -> Result<f64> {
        require!(self.clock != Clock::Untimed, "the event marks a point, and timed no work");
        self.wait(UNTIL_DONE)?;
        match self.clock {
            Clock::Driver => self.device.call(|_| self.mark.event.seconds()),
            _ => Ok(0.0),
        }
    }
}
