//! What an operation emits its launches through.

use std::ops::Range;

use bytemuck::Pod;
use smallvec::SmallVec;
use zekit_compiler::ir;

use super::kernels::Kernels;
use super::{Cost, Tuning};
use crate::runtime::{
    Argument, Buffer, Grid, Kernel, Properties, Queue, Recorder, Scratch, UNTIL_DONE, Work,
};
use crate::{Device, Result};

/// The longest launch by the model. A watchdog may end one after two seconds.
const LAUNCH_SECONDS: f64 = 0.1;
/// A blocking call waits whenever it has added this many launches' worth.
const LAUNCHES_IN_SLICE: f64 = 2.0;
/// Repeated work is recorded this many times over, if that will be replayed at least so often.
const RECORDED: usize = 128;
const LEAST_REPLAYS: u64 = 4;
/// More buffers than this in a call, or arguments in a launch, cost an allocation.
const INLINE: usize = 24;

/// Elements on the device: one of the operation's arrays, scratch, or part of either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its place in [`Launcher::buffers`].
    buffer: usize,
    offset: usize,
    length: usize,
    /// Bytes in an element.
    size: usize,
}

impl Span {
    /// How many elements it has.
    pub fn len(self) -> usize {
        self.length
    }

    /// Whether it has none. It can be given to a launch all the same.
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// Its size.
    pub fn bytes(self) -> usize {
        self.length * self.size
    }

    /// Whether the two are in one buffer, as an input and an output are when in place. A launch
    /// that writes a buffer takes it only once.
    pub fn shares_buffer(self, other: Self) -> bool {
        self.buffer == other.buffer
    }

    /// All but its first `count` elements. For a launch, those must have a multiple of 32 bytes and
    /// of the device's [`offset_alignment`](Properties::offset_alignment).
    pub fn skip(self, count: usize) -> Self {
        let count = count.min(self.length);
        Self { offset: self.offset + count * self.size, length: self.length - count, ..self }
    }

    /// Its first `count` elements, or all if it has fewer.
    pub fn take(self, count: usize) -> Self {
        Self { length: count.min(self.length), ..self }
    }
}

pub(super) enum Sink<'a> {
    /// A queue that the call waits for.
    Blocking(&'a Queue),
    Queue(&'a Queue),
    Recorder(&'a mut Recorder),
}

/// Takes one call's work, in order, to be run, queued or recorded. Nothing can be read back on the
/// way, so the work may depend only on sizes and options.
pub struct Launcher<'a> {
    device: &'a Device,
    sink: Sink<'a>,
    kernels: &'a mut Kernels,
    scratch: &'a mut Scratch,
    tuning: Tuning,
    buffers: SmallVec<[Buffer; INLINE]>,
    scratch_taken: usize,
    /// By the model, since the last wait.
    unwaited_seconds: f64,
}

impl<'a> Launcher<'a> {
    pub(super) fn new(
        device: &'a Device,
        sink: Sink<'a>,
        (kernels, scratch): (&'a mut Kernels, &'a mut Scratch),
        tuning: Tuning,
    ) -> Self {
        let (buffers, scratch_taken, unwaited_seconds) = Default::default();
        Self { device, sink, kernels, scratch, tuning, buffers, scratch_taken, unwaited_seconds }
    }

    /// What the device can do.
    pub fn properties(&self) -> &'a Properties {
        self.device.properties()
    }

    /// Whether a group may wait for one that started before it.
    pub fn may_wait(&self) -> bool {
        self.properties().has_forward_progress && !self.tuning.never_wait
    }

    /// Whether the CPU's interpreter runs the kernels.
    pub fn is_interpreted(&self) -> bool {
        self.device.cores().is_some()
    }

    /// The kernel that `trace` makes of `key`, traced and compiled only the first time. `trace`
    /// cannot capture anything, so the key holds all that the kernel depends on.
    pub fn kernel<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        key: K,
        trace: fn(K) -> ir::Kernel,
    ) -> Result<Kernel> {
        self.kernels.get(self.device, key, trace)
    }

    /// The bytes that `make` makes of `key`, for kernels to read. The last few tables are kept.
    pub fn table<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        key: K,
        make: fn(K) -> Result<Vec<u8>>,
    ) -> Result<Span> {
        let buffer = self.kernels.table(self.device, key, make)?;
        let bytes = buffer.bytes();
        Ok(self.span(buffer, 0, bytes, 1))
    }

    /// One more array for this call, in a buffer of its own. It holds whatever it held before.
    pub fn scratch<T: Pod>(&mut self, length: usize) -> Result<Span> {
        self.scratch_of(length, size_of::<T>())
    }

    /// As [`scratch`](Self::scratch), filled with zeros: in a recording, at every replay.
    pub fn zeros<T: Pod>(&mut self, length: usize) -> Result<Span> {
        let span = self.scratch::<T>(length)?;
        self.fill(span, T::zeroed()).map(|()| span)
    }

    /// Calls `work`, whose scratch is free for other use afterwards.
    pub fn scoped<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (buffers, scratch_taken) = (self.buffers.len(), self.scratch_taken);
        let result = work(self);
        self.buffers.truncate(buffers);
        self.scratch_taken = scratch_taken;
        result
    }

    /// Launches `groups` groups, which may be none, with the kernel's buffers and then its words.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        groups: u32,
        buffers: &[Span],
        words: &[u32],
    ) -> Result<()> {
        let place = |span: &Span| {
            Argument::Buffer(
                &self.buffers[span.buffer],
                if span.is_empty() { 0 } else { span.offset },
            )
        };
        let arguments: SmallVec<[_; INLINE]> =
            buffers.iter().map(place).chain(words.iter().map(Argument::value)).collect();
        let size = kernel.signature().required_group_size.map_or(1, |[size, ..]| size);
        let grid = Grid::linear(u64::from(groups) * u64::from(size));
        self.sink.add(Work::launch(kernel, grid, &arguments))
    }

    /// Sets all of `span` to `value`, of 1, 2, 4, 8 or 16 bytes.
    pub fn fill<T: Pod>(&mut self, span: Span, value: T) -> Result<()> {
        let to = (&self.buffers[span.buffer], span.offset);
        self.sink.add(Work::fill(to, span.bytes(), bytemuck::bytes_of(&value)))
    }

    /// Copies as much of `from` as `to` has room for.
    pub fn copy(&mut self, from: Span, to: Span) -> Result<()> {
        let [source, target] = [from, to].map(|span| (&self.buffers[span.buffer], span.offset));
        self.sink.add(Work::copy(source, target, from.bytes().min(to.bytes())))
    }

    /// Refuses at once if the work goes into a recording that cannot take `launches` more.
    pub fn require_room(&self, launches: u64) -> Result<()> {
        match &self.sink {
            Sink::Recorder(recorder) => recorder.require_room(launches),
            Sink::Blocking(_) | Sink::Queue(_) => Ok(()),
        }
    }

    /// What a histogram's counts start at.
    pub(crate) fn first_count(&self) -> u32 {
        self.tuning.first_count
    }

    /// The most groups in one launch.
    pub fn max_groups(&self) -> u32 {
        self.properties().max_groups[0].min(self.tuning.max_groups.unwrap_or(u32::MAX)).max(1)
    }

    /// How many pieces of work, each of which costs `each`, make a short launch. At least one.
    pub fn fitting(&self, each: Cost) -> usize {
        ((self.launch_seconds() / each.kernel_seconds(self.properties())) as usize).max(1)
    }

    /// Cuts `groups` groups, each of which costs `each`, into ranges that make a short launch that
    /// the device allows, and has `launch` launch each. One group for each compute unit is never
    /// too long: that is for the caller to see to.
    pub fn in_pieces(
        &mut self,
        groups: usize,
        each: Cost,
        mut launch: impl FnMut(&mut Self, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let units = self.properties().compute_units.max(1) as usize;
        // Even pieces in whole waves, so that none leaves much of the device idle.
        let pieces = groups.div_ceil((self.fitting(each) / units).max(1) * units).max(1);
        let most =
            groups.div_ceil(pieces).next_multiple_of(units).clamp(1, self.max_groups() as usize);
        (0..groups).step_by(most).try_for_each(|first| {
            let count = most.min(groups - first);
            self.scoped(|launcher| launch(launcher, first..first + count))?;
            self.pace(count, each)
        })
    }

    /// Notes that work of `count` times `each` was added, so that a blocking call waits in time.
    /// [`in_pieces`](Self::in_pieces) does this by itself.
    pub fn pace(&mut self, count: usize, each: Cost) -> Result<()> {
        self.unwaited_seconds += count as f64 * each.kernel_seconds(self.properties());
        if let Sink::Blocking(queue) = self.sink
            && self.unwaited_seconds >= LAUNCHES_IN_SLICE * self.launch_seconds()
        {
            self.unwaited_seconds = 0.0;
            queue.finish(UNTIL_DONE)?;
        }
        Ok(())
    }

    /// Calls `work`, which costs `each` and always adds the same, `times` times. A blocking call
    /// records a long series of short ones and replays it, which allocates.
    pub fn repeat(
        &mut self,
        times: u64,
        each: Cost,
        mut work: impl FnMut(&mut Launcher<'_>) -> Result<()>,
    ) -> Result<()> {
        let (replays, mut left) = (times / RECORDED as u64, times);
        let pays = replays >= LEAST_REPLAYS && self.fitting(each) >= RECORDED;
        if pays && matches!(self.sink, Sink::Blocking(_)) {
            let mut recorder = self.device.recorder();
            let (sink, stores) =
                (Sink::Recorder(&mut recorder), (&mut *self.kernels, &mut *self.scratch));
            let mut inner = Launcher::new(self.device, sink, stores, self.tuning);
            (inner.buffers, inner.scratch_taken) = (self.buffers.clone(), self.scratch_taken);
            (0..RECORDED).try_for_each(|_| inner.scoped(&mut work))?;
            drop(inner);
            // Each replay waits for the one before it.
            let recording = recorder.finish()?;
            (0..replays).try_for_each(|_| self.sink.add(Work::replay(&recording)))?;
            left %= RECORDED as u64;
        }
        (0..left).try_for_each(|_| self.scoped(&mut work))
    }

    fn launch_seconds(&self) -> f64 {
        self.tuning.launch_seconds.unwrap_or(LAUNCH_SECONDS)
    }

    pub(super) fn scratch_of(&mut self, length: usize, size: usize) -> Result<Span> {
        let bytes = length.saturating_mul(size);
        let buffer = self.scratch.buffer(self.device, self.scratch_taken, bytes)?.clone();
        self.scratch_taken += 1;
        Ok(self.span(buffer, 0, length, size))
    }

    pub(super) fn span(
        &mut self,
        buffer: Buffer,
        offset: usize,
        length: usize,
        size: usize,
    ) -> Span {
        self.buffers.push(buffer);
        Span { buffer: self.buffers.len() - 1, offset, length, size }
    }

    pub(super) fn buffer(&self, span: Span) -> &Buffer {
        &self.buffers[span.buffer]
    }
}

impl Sink<'_> {
    fn add(&mut self, work: Work<'_>) -> Result<()> {
        match self {
            Self::Blocking(queue) | Self::Queue(queue) => queue.submit(work),
            Self::Recorder(recorder) => recorder.add(work),
        }
    }
}
