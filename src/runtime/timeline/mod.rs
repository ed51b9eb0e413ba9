//! A driver's queue, with its work numbered.
//!
//! Each addition takes the next *ticket*, and whatever it uses is held until that ticket has been
//! seen to finish. That is why a user may drop anything at any time.

mod waiting;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

pub use waiting::UNTIL_DONE;
pub(super) use waiting::{BRIEF, hang_seconds};

use super::kernel::Compiled;
use super::ledger::{Access, Obstacle};
use super::{Buffer, Device, Native, Recording};
use crate::Result;
use crate::backend::{self, Backend};
use crate::fork::Lock;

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
}
