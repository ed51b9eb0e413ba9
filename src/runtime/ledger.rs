//! Which work last used each of a device's buffers, so that later work can follow it.

use std::sync::Arc;

use super::Buffer;
use super::timeline::{Point, Timeline};
use crate::fork;

/// One buffer that a piece of work uses.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub buffer: &'a Buffer,
    pub writes: bool,
}

/// One page for each buffer. They share a lock so that work enters on all its pages at once, and
/// two pieces can never each come before the other.
#[derive(Default)]
pub(super) struct Ledger {
    pages: Vec<Page>,
    free: Vec<usize>,
}

#[derive(Default)]
struct Page {
    uses: Vec<Use>,
    /// Set, to the process's generation, while some work waits its turn. Nothing may overtake that
    /// work, or a busy queue could keep it waiting for ever.
    reserved_in: Option<u32>,
}

/// The tickets of one timeline's last use of a buffer, and of its last write.
struct Use {
    timeline: Arc<Timeline>,
    last: u64,
    last_write: u64,
}

/// Why work cannot enter yet.
pub(super) enum Obstacle {
    /// Other work has reserved one of its buffers.
    Reserved,
    /// It must follow this. Its buffers are reserved for it until it enters or withdraws.
    Earlier(Point),
}

impl Ledger {
    pub fn open_page(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.pages.push(Page::default());
            self.pages.len() - 1
        })
    }

    pub fn close_page(&mut self, page: usize) {
        self.pages[page] = Page::default();
        self.free.push(page);
    }

    /// Whether all work on a page's buffer has been seen to finish.
    pub fn is_idle(&self, page: usize) -> bool {
        self.pages[page].uses.iter().all(|used| used.timeline.has_finished(used.last))
    }

    /// Notes that `ticket` of `timeline` makes these accesses, unless something is in the way that
    /// the timeline has not `awaited`.
    pub fn enter(
        &mut self,
        (timeline, ticket): (&Arc<Timeline>, u64),
        accesses: &[Access<'_>],
        awaited: &[Point],
        has_reserved: bool,
    ) -> Result<(), Obstacle> {
        let now = Some(fork::generation());
        let page = |access: &Access<'_>| &self.pages[access.buffer.page()];
        if !has_reserved && accesses.iter().any(|access| page(access).reserved_in == now) {
            return Err(Obstacle::Reserved);
        }
        let conflict = |access| page(access).conflict(timeline, access.writes, awaited);
        if let Some(earlier) = accesses.iter().find_map(conflict) {
            self.reserve(accesses, now);
            return Err(Obstacle::Earlier(earlier));
        }
        for access in accesses {
            self.pages[access.buffer.page()].note(timeline, ticket, access.writes);
        }
        Ok(())
    }

    /// Gives up the reservation of work that will not enter after all.
    pub fn withdraw(&mut self, accesses: &[Access<'_>]) {
        self.reserve(accesses, None);
    }

    fn reserve(&mut self, accesses: &[Access<'_>], generation: Option<u32>) {
        accesses
            .iter()
            .for_each(|access| self.pages[access.buffer.page()].reserved_in = generation);
    }
}

impl Page {
    fn conflict(&self, own: &Arc<Timeline>, writes: bool, awaited: &[Point]) -> Option<Point> {
        self.uses.iter().find_map(|Use { timeline, last, last_write }| {
            let ticket = if writes { *last } else { *last_write };
            let covers =
                |point: &Point| Arc::ptr_eq(&point.timeline, timeline) && point.ticket >= ticket;
            let is_ordered = Arc::ptr_eq(timeline, own)
                || timeline.has_finished(ticket)
                || awaited.iter().any(covers);
            (!is_ordered).then(|| Point { timeline: timeline.clone(), ticket })
        })
    }

    fn note(&mut self, timeline: &Arc<Timeline>, ticket: u64, writes: bool) {
        let known = self.uses.iter().position(|used| Arc::ptr_eq(&used.timeline, timeline));
        let place = known.unwrap_or_else(|| {
            self.uses.retain(|used| !used.timeline.has_finished(used.last));
            self.uses.push(Use { timeline: timeline.clone(), last: 0, last_write: 0 });
            self.uses.len() - 1
        });
        let used = &mut self.uses[place];
        used.last = ticket;
        if writes {
            used.last_write = ticket;
        }
        self.reserved_in = None;
    }
}
