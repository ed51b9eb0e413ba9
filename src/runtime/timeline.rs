//! A driver's queue, with its work numbered.
//!
//! Each addition takes the next *ticket*, and whatever it uses is held until that ticket has been
//! seen to finish. That is why a user may drop anything at any time.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use super::kernel::Compiled;
use super::ledger::{Access, Obstacle};
use super::{Buffer, Device, Native, Recording};
use crate::Result;
use crate::backend::{self, Backend};
use crate::fork::Lock;
use crate::platform::{self, Instant};

/// The time-out that waits to the end. A device that makes no progress for `ZEKIT_HANG_SECONDS`
/// then counts as lost.
pub const UNTIL_DONE: Duration = Duration::MAX;

const DEFAULT_HANG_SECONDS: f64 = 60.0;
/// The longest that a driver is asked to wait.
const SLICE: Duration = Duration::from_millis(100);
/// The longest that a wait keeps other threads from the queue. Longer ones use an event.
pub(super) const BRIEF: Duration = Duration::from_millis(1);
/// A checkpoint follows this many tickets that were not seen to finish.
const STRIDE: u64 = 256;
/// With more checkpoints outstanding than this, adding work waits for the oldest.
const MAX_CHECKPOINTS: usize = 32;

/// It does not own its device, which owns some timelines.
#[derive(Default)]
pub(super) struct Timeline {
    finished: AtomicU64,
    head: Lock<Head>,
    backlog: Lock<Backlog>,
}

/// The end where work is added. A ticket's work is in the driver's hands before this is unlocked.
#[derive(Default)]
struct Head {
    /// Made when first needed.
    queue: Option<Box<dyn backend::Queue>>,
    last_ticket: u64,
    /// Marks by which to follow progress, oldest first.
    checkpoints: VecDeque<Arc<Mark>>,
    /// The latest point of each other timeline that new work already follows.
    awaited: Vec<Point>,
}

#[derive(Default)]
struct Backlog {
    held: VecDeque<(u64, Held)>,
    /// Room in which to drop things outside the lock.
    spare: Vec<Held>,
}

/// Something that must outlive a ticket.
#[expect(dead_code, reason = "most are here only to be dropped")]
pub(super) enum Held {
    Buffer(Buffer),
    Kernel(Arc<Compiled>),
    Recording(Recording),
    Mark(Arc<Mark>),
    Awaited(Arc<Timeline>, Arc<Mark>),
}

/// A ticket of some timeline.
#[derive(Clone)]
pub(super) struct Point {
    pub timeline: Arc<Timeline>,
    pub ticket: u64,
}

/// A driver's event for the end of a ticket.
pub(super) struct Mark {
    pub ticket: u64,
    pub event: Box<dyn backend::Event>,
}

/// Who waits for other timelines' earlier work on the same buffers.
#[derive(Clone, Copy)]
pub(super) enum Waiter {
    Host,
    Device,
}

/// Work that is ready for a driver.
pub(super) struct Submission<'a, H> {
    pub work: backend::Work<'a>,
    pub accesses: &'a [Access<'a>],
    /// Everything that it names.
    pub held: H,
    pub is_timed: bool,
}

impl Head {
    fn queue(&mut self, backend: &dyn Backend) -> Result<&mut dyn backend::Queue> {
        let queue = self.queue.take().map_or_else(|| backend.queue(), Ok)?;
        Ok(&mut **self.queue.insert(queue))
    }

    fn next_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Takes out all but the count of tickets.
    fn empty(&mut self) -> Self {
        std::mem::replace(self, Self { last_ticket: self.last_ticket, ..Self::default() })
    }

    fn checkpoint_after(&self, ticket: u64) -> Option<Arc<Mark>> {
        self.checkpoints.iter().find(|mark| mark.ticket >= ticket).cloned()
    }
}

impl Timeline {
    pub fn new(queue: Box<dyn backend::Queue>) -> Self {
        Self { head: Lock::new(Head { queue: Some(queue), ..Head::default() }), ..Self::default() }
    }

    pub fn has_finished(&self, ticket: u64) -> bool {
        self.finished.load(Ordering::Acquire) >= ticket
    }

    pub fn holds_anything(&self) -> bool {
        self.backlog.lock().is_ok_and(|backlog| !backlog.held.is_empty())
    }

    /// The ticket that ends everything so far. A new one stands for work added behind our back.
    pub fn last_ticket(&self, is_new: bool) -> Result<u64> {
        let mut head = self.head.lock()?;
        Ok(if is_new { head.next_ticket() } else { head.last_ticket })
    }

    pub fn native(&self, device: &Device) -> Result<Native> {
        device.call(|backend| Ok(self.head.lock()?.queue(backend)?.native()))
    }

    /// Adds work, and stores its ticket before the driver has it, since a driver that reports a
    /// failure may have started some of it.
    ///
    /// # Safety
    /// The work must have been checked, and use only its accesses, what it holds, and host memory
    /// that stays valid until it finishes.
    pub unsafe fn submit(
        self: &Arc<Self>,
        device: &Device,
        waiter: Waiter,
        submission: Submission<'_, impl Iterator<Item = Held>>,
        ticket: &mut u64,
    ) -> Result<Option<Arc<Mark>>> {
        let Submission { work, accesses, held, is_timed } = submission;
        let is_immediate = device.cores().is_some();
        let mut head = self.admit(device, accesses, waiter)?;
        let own = head.last_ticket;
        *ticket = own;
        if !is_immediate {
            self.hold(own, held)?;
        }
        let event = device.call(|backend| {
            accesses.iter().try_for_each(|access| access.buffer.lend_to_device())?;
            // SAFETY: the caller's promise; `admit` ordered the accesses, and all else is held.
            unsafe { head.queue(backend)?.submit(work, is_timed) }
        });
        if is_immediate {
            self.finished.fetch_max(own, Ordering::Release);
        }
        event?.map(|event| self.keep(own, event)).transpose()
    }

    /// Lets the host make some accesses. The timeline must be the CPU device's, or else idle and
    /// the caller's alone.
    pub fn on_host<T>(
        self: &Arc<Self>,
        device: &Device,
        accesses: &[Access<'_>],
        access: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let head = self.admit(device, accesses, Waiter::Host)?;
        let result = access();
        self.finished.fetch_max(head.last_ticket, Ordering::Release);
        result
    }

    /// Takes a ticket for work, once it is ordered after all that it conflicts with.
    fn admit(
        self: &Arc<Self>,
        device: &Device,
        accesses: &[Access<'_>],
        waiter: Waiter,
    ) -> Result<MutexGuard<'_, Head>> {
        let mut has_reserved = false;
        let mut attempt = || loop {
            let mut head = self.head_with_room(device)?;
            let own = (self, head.last_ticket + 1);
            let entry = device.ledger()?.enter(own, accesses, &head.awaited, has_reserved);
            let Err(obstacle) = entry else {
                head.next_ticket();
                return Ok(head);
            };
            drop(head);
            let Obstacle::Earlier(Point { timeline, ticket }) = obstacle else {
                std::thread::sleep(Duration::from_micros(20));
                continue;
            };
            has_reserved = true;
            match waiter {
                Waiter::Host => _ = timeline.wait(device, ticket, UNTIL_DONE)?,
                Waiter::Device => {
                    if let Some(mark) = timeline.mark_after(device, ticket)? {
                        self.follow(device, &timeline, mark)?;
                    }
                }
            }
        };
        let head = attempt();
        if head.is_err() && has_reserved {
            device.ledger()?.withdraw(accesses);
        }
        head
    }

    /// Locks the head, after letting go of finished work if much is outstanding.
    fn head_with_room(&self, device: &Device) -> Result<MutexGuard<'_, Head>> {
        loop {
            device.check()?;
            let mut head = self.head.lock()?;
            let checked = head.checkpoints.back().map_or(0, |mark| mark.ticket);
            let due = head.last_ticket.saturating_sub(STRIDE - 1);
            if checked >= due || self.has_finished(due) {
                return Ok(head);
            }
            let reached = self.pass_checkpoints(device, &mut head)?;
            self.checkpoint(device, &mut head)?;
            let is_full = head.checkpoints.len() > MAX_CHECKPOINTS;
            let oldest = head.checkpoints.front().filter(|_| is_full).cloned();
            drop(head);
            self.retire(reached)?;
            if let Some(oldest) = oldest {
                self.reach(device, &oldest, UNTIL_DONE)?;
            }
        }
    }

    /// Drops the checkpoints that were reached, and returns the last one's ticket.
    fn pass_checkpoints(&self, device: &Device, head: &mut Head) -> Result<u64> {
        let mut reached = 0;
        while let Some(mark) = head.checkpoints.front()
            && (self.has_finished(mark.ticket)
                || device.call(|_| mark.event.wait(Duration::ZERO))?)
        {
            reached = mark.ticket;
            head.checkpoints.pop_front();
        }
        Ok(reached)
    }

    fn checkpoint(&self, device: &Device, head: &mut Head) -> Result<Arc<Mark>> {
        while head.checkpoints.pop_front_if(|mark| self.has_finished(mark.ticket)).is_some() {}
        let mark = self.mark_at(device, head)?;
        head.checkpoints.push_back(mark.clone());
        Ok(mark)
    }

    /// A mark for everything so far.
    pub fn mark(&self, device: &Device) -> Result<Arc<Mark>> {
        self.mark_at(device, &mut *self.head_with_room(device)?)
    }

    fn mark_at(&self, device: &Device, head: &mut Head) -> Result<Arc<Mark>> {
        let event = device.call(|backend| head.queue(backend)?.mark())?;
        let ticket = head.next_ticket();
        if device.cores().is_some() {
            self.finished.fetch_max(ticket, Ordering::Release);
        }
        self.keep(ticket, event)
    }

    /// A mark at or after `ticket`, unless that has finished.
    fn mark_after(&self, device: &Device, ticket: u64) -> Result<Option<Arc<Mark>>> {
        let mut head = self.head.lock()?;
        if self.has_finished(ticket) {
            return Ok(None);
        }
        head.checkpoint_after(ticket).map_or_else(|| self.mark_at(device, &mut head), Ok).map(Some)
    }

    /// Makes later work wait for another timeline's mark.
    pub fn follow(&self, device: &Device, other: &Arc<Self>, mark: Arc<Mark>) -> Result<()> {
        let mut head = self.head_with_room(device)?;
        if std::ptr::eq(self, &**other) || other.has_finished(mark.ticket) {
            return Ok(());
        }
        // The mark is held even if the driver fails, but then proves nothing about `other`.
        let own = head.next_ticket();
        self.hold(own, [Held::Mark(mark.clone())])?;
        device.call(|backend| head.queue(backend)?.wait_for(&*mark.event))?;
        let ticket = mark.ticket;
        head.awaited.retain(|point| {
            let is_passed = Arc::ptr_eq(&point.timeline, other) && point.ticket <= ticket;
            !is_passed && !point.timeline.has_finished(point.ticket)
        });
        head.awaited.push(Point { timeline: other.clone(), ticket });
        self.hold(own, [Held::Awaited(other.clone(), mark)])
    }

    fn keep(&self, ticket: u64, event: Box<dyn backend::Event>) -> Result<Arc<Mark>> {
        let mark = Arc::new(Mark { ticket, event });
        if !self.has_finished(ticket) {
            self.hold(ticket, [Held::Mark(mark.clone())])?;
        }
        Ok(mark)
    }

    fn hold(&self, ticket: u64, held: impl IntoIterator<Item = Held>) -> Result<()> {
        self.backlog.lock()?.held.extend(held.into_iter().map(|held| (ticket, held)));
        Ok(())
    }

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
    fn retire(&self, ticket: u64) -> Result<()> {
        let mut backlog = self.backlog.lock()?;
        let mut done = std::mem::take(&mut backlog.spare);
        while let Some((_, held)) = backlog.held.pop_front_if(|(own, _)| *own <= ticket) {
            done.push(held);
        }
        self.finished.fetch_max(ticket, Ordering::Release);
        drop(backlog);
        for held in done.drain(..) {
            if let Held::Awaited(other, mark) = held {
                other.retire(mark.ticket)?;
            }
        }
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

pub(super) fn hang_seconds() -> f64 {
    let setting = platform::setting("ZEKIT_HANG_SECONDS").and_then(|text| text.parse().ok());
    setting.filter(|seconds| *seconds > 0.0).unwrap_or(DEFAULT_HANG_SECONDS)
}
