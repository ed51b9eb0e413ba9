//! Which neurons a projection joins, and with what delays.

mod rules;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use rules::Rule;
pub(super) use rules::Wirer;
use zekit_kernels::snn::Side;

use crate::{Result, platform};

/// The most synapses in a projection.
pub const MAX_SYNAPSES: usize = (u32::MAX - (1 << 24)) as usize;

/// For each neuron of one side, a row of its synapses.
#[derive(Default)]
pub struct Adjacency {
    /// Where each row starts, and last the count.
    pub starts: Vec<u32>,
    /// Each entry's other neuron, counted from its population's start.
    pub ends: Vec<u32>,
    /// Each entry's synapse. If empty, that is the entry's own number.
    pub synapses: Vec<u32>,
    /// Each entry's delay, unless all share one.
    pub delays: Vec<u16>,
}

impl Adjacency {
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.starts.len() - 1).map(|row| self.row(row))
    }

    pub fn longest(&self) -> usize {
        self.rows().map(|row| row.len()).max().unwrap_or(0)
    }

    /// The delays that occur, in order.
    pub fn distinct_delays(&self) -> Vec<u32> {
        let mut occurs =
            vec![false; self.delays.iter().max().map_or(0, |&most| usize::from(most) + 1)];
        self.delays.iter().for_each(|&delay| occurs[usize::from(delay)] = true);
        (0..).zip(occurs).filter_map(|(delay, occurs)| occurs.then_some(delay)).collect()
    }
}

/// Synapses by source, and within a row by delay and then by target.
pub struct Wiring {
    pub forward: Arc<Adjacency>,
    /// The neurons of each side.
    spans: [Range<u32>; 2],
    /// The delay of all, unless each has its own.
    pub shared_delay: u16,
    /// The user's number for each synapse, unless the user's order is that of source and target.
    numbers: Vec<u32>,
    most_incoming: OnceLock<usize>,
}

/// Some neighbouring synapses, which are not kept in the user's order.
pub struct Order<'a> {
    pub stored: Range<usize>,
    /// The user's number for each.
    numbers: Cow<'a, [u32]>,
}

impl Order<'_> {
    fn number(&self, synapse: usize) -> usize {
        self.numbers[synapse - self.stored.start] as usize
    }

    /// For each that is in the user's `span`: its place among these, and that in the span.
    pub fn places(&self, span: &Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let given = self.numbers.iter().map(|&number| (number as usize).wrapping_sub(span.start));
        given.enumerate().filter(|&(_, given)| given < span.len())
    }
}

/// Sorts `entries` by a key below `keys`, keeping the order of equals, and gives where each key's
/// entries start. `place` is told where each goes.
fn sort_by_counting<E>(
    keys: usize,
    mut entries: impl FnMut(&mut dyn FnMut(u32, E)),
    mut place: impl FnMut(usize, E),
) -> Result<Vec<u32>> {
    let mut starts = platform::zeros::<u32>(keys + 2)?;
    entries(&mut |key, _| starts[key as usize + 2] += 1);
    (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    entries(&mut |key, entry| {
        place(starts[key as usize + 1] as usize, entry);
        starts[key as usize + 1] += 1;
    });
    starts.pop();
    Ok(starts)
}

impl Wiring {
    fn new(forward: Adjacency, spans: [Range<u32>; 2], numbers: Vec<u32>) -> Self {
        Self {
            forward: Arc::new(forward),
            spans,
            shared_delay: 0,
            numbers,
            most_incoming: OnceLock::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.forward.ends.len()
    }

    pub fn longest_delay(&self) -> u32 {
        let last_of_rows = self.forward.rows().filter(|row| !row.is_empty()).map(|row| row.end - 1);
        match &self.forward.delays[..] {
            [] => self.shared_delay.into(),
            delays => last_of_rows.map(|last| delays[last]).max().unwrap_or(0).into(),
        }
    }

    /// The most synapses that one neuron of a side has.
    pub fn fan(&self, side: Side) -> Result<usize> {
        if side == Side::Pre {
            return Ok(self.forward.longest());
        } else if let Some(&known) = self.most_incoming.get() {
            return Ok(known);
        }
        let mut counts = platform::zeros::<u32>(self.spans[1].len())?;
        self.forward.ends.iter().for_each(|&end| counts[(end - self.spans[1].start) as usize] += 1);
        Ok(*self.most_incoming.get_or_init(|| counts.into_iter().max().unwrap_or(0) as usize))
    }

    /// The same synapses by target.
    pub fn backward(&self) -> Result<Adjacency> {
        let (forward, [sources, targets]) = (&*self.forward, &self.spans);
        let (mut ends, mut synapses) = (platform::zeros(self.len())?, platform::zeros(self.len())?);
        let entries = |visit: &mut dyn FnMut(u32, (u32, u32))| {
            for (source, row) in sources.clone().zip(forward.rows()) {
                row.for_each(|at| visit(forward.ends[at] - targets.start, (source, at as u32)));
            }
        };
        let starts =
            sort_by_counting(targets.len(), entries, |at, entry| (ends[at], synapses[at]) = entry)?;
        Ok(Adjacency { starts, ends, synapses, delays: Vec::new() })
    }

    /// The rows that have the synapses of the user's `span`.
    fn rows_of(&self, span: &Range<usize>) -> Range<usize> {
        let starts = &self.forward.starts;
        if !self.numbers.is_empty() {
            return 0..starts.len() - 1;
        }
        let first = starts.partition_point(|&start| start as usize <= span.start) - 1;
        first..starts.partition_point(|&start| (start as usize) < span.end).max(first)
    }

    /// Where the user's `span` is kept, unless each synapse is at its own number.
    ///
    /// Keeping the order that delays make would cost 4 bytes a synapse, so it is found again.
    pub fn order(&self, span: &Range<usize>) -> Result<Option<Order<'_>>> {
        let (forward, rows) = (&*self.forward, self.rows_of(span));
        let stored = forward.starts[rows.start] as usize..forward.starts[rows.end] as usize;
        if !self.numbers.is_empty() {
            return Ok(Some(Order { stored, numbers: Cow::Borrowed(&self.numbers) }));
        } else if forward.delays.is_empty() {
            return Ok(None);
        }
        let (mut numbers, mut keys) = (platform::zeros::<u32>(stored.len())?, Vec::new());
        for row in rows.map(|row| forward.row(row)) {
            platform::refill(&mut keys, row.len(), 0)?;
            for (key, at) in keys.iter_mut().zip(row.clone()) {
                *key = u64::from(forward.ends[at]) << 32 | (at - stored.start) as u64;
            }
            keys.sort_unstable();
            keys.iter().zip(row).for_each(|(&key, to)| numbers[key as u32 as usize] = to as u32);
        }
        Ok(Some(Order { stored, numbers: Cow::Owned(numbers) }))
    }

    /// Calls `visit` for the synapses of `span`, and maybe others: with the user's number for each,
    /// its ends within their parts, and its delay.
    pub fn for_each(
        &self,
        span: &Range<usize>,
        mut visit: impl FnMut(usize, [u32; 2], u16),
    ) -> Result<()> {
        let (order, forward) = (self.order(span)?, &*self.forward);
        for source in self.rows_of(span) {
            for at in forward.row(source) {
                let number = order.as_ref().map_or(at, |order| order.number(at));
                let delay = forward.delays.get(at).copied().unwrap_or(self.shared_delay);
                visit(number, [source as u32, forward.ends[at] - self.spans[1].start], delay);
            }
        }
        Ok(())
    }

    /// `delays` has one for all, or one for each in the user's order.
    pub fn set_delays(&mut self, delays: &[u16]) -> Result<()> {
        let is_shared = delays.iter().all(|&delay| delay == delays[0]);
        if !is_shared || !self.forward.delays.is_empty() {
            self.reorder(if is_shared { &[] } else { delays })?;
        }
        self.shared_delay = if is_shared { delays.first().copied().unwrap_or(0) } else { 0 };
        Ok(())
    }

    /// Sorts each row, for `delays` or else for none.
    fn reorder(&mut self, delays: &[u16]) -> Result<()> {
        let (old, order) = (&*self.forward, self.order(&(0..self.len()))?);
        let (starts, ends) = (platform::copied(&old.starts)?, platform::zeros(self.len())?);
        let mut new = Adjacency {
            starts,
            ends,
            synapses: Vec::new(),
            delays: platform::zeros(delays.len())?,
        };
        let (mut kept, mut entries) = (platform::zeros(self.numbers.len())?, Vec::new());
        for row in old.rows() {
            platform::refill(&mut entries, row.len(), (0, 0, 0))?;
            for (entry, at) in entries.iter_mut().zip(row.clone()) {
                let number = order.as_ref().map_or(at, |order| order.number(at)) as u32;
                *entry = (delays.get(number as usize).copied().unwrap_or(0), old.ends[at], number);
            }
            entries.sort_unstable();
            for (&(delay, end, number), at) in entries.iter().zip(row) {
                new.ends[at] = end;
                new.delays.get_mut(at).into_iter().for_each(|own| *own = delay);
                kept.get_mut(at).into_iter().for_each(|own| *own = number);
            }
        }
        drop(order);
        (self.forward, self.numbers) = (Arc::new(new), kept);
        Ok(())
    }

    /// Differs, most likely, for other synapses, delays or order.
    pub fn checksum(&self) -> u32 {
        let (mut hasher, forward) = (crc32fast::Hasher::new(), &*self.forward);
        [&forward.starts, &forward.ends, &self.numbers]
            .iter()
            .for_each(|it| hasher.update(bytemuck::cast_slice(it)));
        hasher.update(bytemuck::cast_slice(&forward.delays));
        hasher.update(&self.shared_delay.to_le_bytes());
        hasher.finalize()
    }
}
