//! Waits for a timeline's work, lets go of what it held, and gives up on a device that hangs.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Held, Mark, Point, STRIDE, Timeline};
use crate::platform::{self, Instant};
use crate::runtime::Device;
use crate::{Result, backend};

/// The time-out that waits to the end. A device that makes no progress for `ZEKIT_HANG_SECONDS`
/// then counts as lost.
pub const UNTIL_DONE: Duration = Duration::MAX;

const DEFAULT_HANG_SECONDS: f64 = 60.0;
/// The longest that a driver is asked to wait.
const SLICE: Duration = Duration::from_millis(100);
/// The longest that a wait keeps other threads from the queue. Longer ones use an event.
pub const BRIEF: Duration = Duration::from_millis(1);

impl Timeline {
    /// Whether `ticket` finishes within `timeout`.
    pub fn wait(&self, device: &Device, ticket: u64, timeout: Duration) -> Result<bool> {
        device.check()?;
        let mut head = match self.has_finished(ticket) {
            true => return Ok(true),
            false if !self.is_free_within(timeout)? => return Ok(false),
            false => self.head.lock()?,
        };
        let mark = match head.checkpoint_after(ticket) {
            _ if self.has_finished(ticket) => return device.check().map(|()| true),
            Some(mark) => mark,
            None if device.call(|backend| head.queue(backend)?.wait(timeout.min(BRIEF)))? => {
                let last = head.last_ticket;
                drop(head);
                return self.retire(last).map(|()| true);
            }
            None if timeout <= BRIEF => return Ok(false),
            None => self.checkpoint(device, &mut head)?,
        };
        drop(head);
        self.reach(device, &mark, timeout)
    }

    /// Whether `mark` is reached within `timeout`.
    pub fn reach(&self, device: &Device, mark: &Mark, timeout: Duration) -> Result<bool> {
        let (mut start, mut left) = (Instant::now(), timeout);
        let mut progress = None;
        while !device.call(|_| mark.event.wait(left.min(SLICE)))? {
            if timeout != UNTIL_DONE {
                left = timeout.saturating_sub(start.elapsed());
                if left.is_zero() {
                    return Ok(false);
                }
                continue;
            }
            let (finished, unseen) = self.progress(device, mark.ticket)?;
            let limit = hang_seconds() * (1.0 + unseen as f64 / DEFAULT_HANG_SECONDS);
            if progress.replace(finished) != Some(finished) {
                start = Instant::now();
            } else if start.elapsed().as_secs_f64() > limit {
                return Err(device.give_up(&format!("did not answer for {limit:.1} s")));
            }
        }
        self.retire(mark.ticket).map(|()| true)
    }

    /// How many tickets have finished here and on every timeline that `ticket` may be waiting for,
    /// and how many more could have without a checkpoint to show it.
    fn progress(&self, device: &Device, ticket: u64) -> Result<(u64, u64)> {
        let (mut finished, mut unseen, mut others) = (0, 0, Vec::<Point>::new());
        let mut visit = |timeline: &Self, ticket: u64, others: &mut Vec<Point>| {
            timeline.tidy(device)?;
            let done = timeline.finished.load(Ordering::Relaxed);
            finished += done.min(ticket);
            unseen += ticket.saturating_sub(done).min(STRIDE);
            for (own, held) in &timeline.backlog.lock()?.held {
                let Held::Awaited(other, mark) = held else { continue };
                let covers =
                    |it: &Point| Arc::ptr_eq(&it.timeline, other) && it.ticket >= mark.ticket;
                if *own <= ticket && !others.iter().any(covers) {
                    others.push(Point { timeline: other.clone(), ticket: mark.ticket });
                }
            }
            Result::<()>::Ok(())
        };
        visit(self, ticket, &mut others)?;
        let mut visited = 0;
        while let Some(Point { timeline, ticket }) = others.get(visited).cloned() {
            visit(&timeline, ticket, &mut others)?;
            visited += 1;
        }
        Ok((finished, unseen))
    }

    /// Whether the head comes free within `timeout`. On the CPU, adding work holds it to the end.
    pub fn is_free_within(&self, timeout: Duration) -> Result<bool> {
        match timeout {
            UNTIL_DONE => Ok(true),
            _ => backend::poll(timeout.max(BRIEF), || Ok(self.head.try_lock().is_some())),
        }
    }

    /// Lets go of what has finished by now, unless that would mean waiting for another thread.
    pub fn tidy(&self, device: &Device) -> Result<()> {
        let Some(mut head) = self.head.try_lock() else { return Ok(()) };
        let mut reached = self.pass_checkpoints(device, &mut head)?;
        if head.checkpoints.is_empty()
            && !self.has_finished(head.last_ticket)
            && device.call(|backend| head.queue(backend)?.wait(Duration::ZERO))?
        {
            reached = head.last_ticket;
        }
        drop(head);
        self.retire(reached)
    }

    /// Notes that `ticket` has finished, and with it all that it waited for.
    pub(super) fn retire(&self, ticket: u64) -> Result<()> {
        let mut backlog = self.backlog.lock()?;
        let mut done = std::mem::take(&mut backlog.spare);
        while let Some((_, held)) = backlog.held.front().filter(|(own, _)| *own <= ticket) {
            match held {
                // This comes first, since another thread that sees `ticket` finish goes on to
                // refresh the views.
                Held::Awaited(other, mark) if !other.has_finished(mark.ticket) => {
                    let (other, awaited) = (other.clone(), mark.ticket);
                    drop(backlog);
                    other.retire(awaited)?;
                    drop(other);
                    backlog = self.backlog.lock()?;
                }
                _ => done.extend(backlog.held.pop_front().map(|(_, held)| held)),
            }
        }
        self.finished.fetch_max(ticket, Ordering::Release);
        drop(backlog);
        done.clear();
        self.backlog.lock()?.spare = done;
        Ok(())
    }

    /// Waits for everything, after which nothing is held. Returns whether that could be done.
    pub fn settle(&self, device: &Device) -> bool {
        // Other timelines may add marks meanwhile.
        while let Ok(last) = self.last_ticket(false) {
            let wait = || self.wait(device, last, UNTIL_DONE);
            if self.has_finished(last) {
                return true;
            }
            // One failure may be passing. After two, nobody can say what the device is doing.
            if wait().or_else(|_| wait()).is_err() {
                self.abandon(device);
                break;
            }
        }
        false
    }

    /// Gives up on work that cannot be waited for.
    fn abandon(&self, device: &Device) {
        device.give_up("cannot say whether its work has finished");
        let (Ok(mut head), Ok(mut backlog)) = (self.head.lock(), self.backlog.lock()) else {
            return;
        };
        let remains = (head.empty(), std::mem::take(&mut *backlog));
        drop((head, backlog));
        if !device.has_stopped() {
            // The device may still be using any of it, and a leak is safer than a fault there.
            std::mem::forget(remains);
        }
    }

    /// Waits for everything, and gives the driver's queue back.
    pub fn close(&self, device: &Device) {
        if self.settle(device) {
            let _emptied = self.head.lock().map(|mut head| head.empty());
        }
    }
}

pub fn hang_seconds() -> f64 {
    let setting = platform::setting("ZEKIT_HANG_SECONDS").and_then(|text| text.parse().ok());
    setting.filter(|seconds| *seconds > 0.0).unwrap_or(DEFAULT_HANG_SECONDS)
}
