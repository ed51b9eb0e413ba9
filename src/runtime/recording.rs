//! Work that is checked once and run many times.

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::ledger::Access;
use super::timeline::{Held, Mark, Point, Submission, Timeline, Waiter};
use super::work::{Checked, Kind};
use super::{Argument, Buffer, Device, Grid, Kernel, Scratch, UNTIL_DONE, Work};
use crate::backend::{self, Replay};
use crate::error::require;
use crate::fork::Lock;
use crate::{Error, Result, platform};

const STEPS_PER_CHECK: usize = 1024;

/// Work that owns what it names.
enum Step {
    Launch { kernel: Kernel, grid: Grid, arguments: Vec<Stored> },
    Copy { from: (Buffer, usize), to: (Buffer, usize), bytes: usize },
    Fill { to: (Buffer, usize), bytes: usize, pattern: Vec<u8> },
}

enum Stored {
    Buffer(Buffer, usize),
    Value(Vec<u8>),
    Local(u32),
}

/// Collects launches, copies and fills. Each will see everything that those before it wrote.
pub struct Recorder {
    steps: Vec<Step>,
    scratch: Scratch,
    device: Device,
}

/// Work that is ready to run. It keeps alive everything that it names. Clones share it.
#[derive(Clone)]
pub struct Recording(Arc<Recorded>);

struct Recorded {
    /// Absent if there is nothing to do.
    player: Option<Lock<Player>>,
    /// Each buffer once, and whether any step writes it.
    buffers: Vec<(Buffer, bool)>,
    source: Recorder,
}

struct Player {
    replay: Box<dyn Replay>,
    /// Its last run. A driver may patch a list as it submits it, so runs must not overlap.
    last: Option<Point>,
}

impl Device {
    /// An empty list of work.
    pub fn recorder(&self) -> Recorder {
        Recorder { device: self.clone(), steps: Vec::new(), scratch: Scratch::default() }
    }
}

impl Recorder {
    /// The most launches, copies and fills in a recording.
    pub const MAX_STEPS: usize = 1 << 20;

    /// The device that it is for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Adds a launch, a copy or a fill. What is refused leaves the recorder as it was.
    pub fn add(&mut self, work: Work<'_>) -> Result<()> {
        let own = |(buffer, offset): (&Buffer, usize)| (buffer.clone(), offset);
        let step = match work.0 {
            Kind::Launch { kernel, grid, arguments } => {
                let arguments = arguments.iter().map(Stored::new).collect();
                Step::Launch { kernel: kernel.clone(), grid, arguments }
            }
            Kind::Copy { from, to, bytes } => Step::Copy { from: own(from), to: own(to), bytes },
            Kind::Fill { to, bytes, pattern } => {
                Step::Fill { to: own(to), bytes, pattern: pattern.to_vec() }
            }
            Kind::Write { .. } | Kind::Read { .. } | Kind::Replay(_) => {
                let message = "only launches, copies and fills can be recorded";
                return Err(Error::InvalidArgument(message.into()));
            }
        };
        self.device.check()?;
        let Checked { accesses, arguments } = &mut Checked::default();
        if work.check(&self.device, accesses, arguments)?.is_some() {
            self.require_room(1)?;
            platform::reserve(&mut self.steps, 1)?;
            // Steps' arguments are too small to be noticed one by one.
            if (self.steps.len() + 1).is_multiple_of(STEPS_PER_CHECK) {
                platform::require_memory(STEPS_PER_CHECK as u64 * step.working_bytes())?;
            }
            self.steps.push(step);
        }
        Ok(())
    }

    /// Refuses if `more` steps would pass [`MAX_STEPS`](Self::MAX_STEPS).
    pub(crate) fn require_room(&self, more: u64) -> Result<()> {
        let (most, held) = (Self::MAX_STEPS, self.steps.len());
        require!(
            more <= (most - held) as u64,
            "a recording holds at most {most} launches, copies and fills, and this would add {more} \
             to its {held}: record less, and replay it more often"
        );
        Ok(())
    }

    /// Adds a [launch](Work::launch).
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        grid: Grid,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        self.add(Work::launch(kernel, grid, arguments))
    }

    /// Adds a launch of whole groups of a traced kernel, with its buffers and then its words.
    pub fn launch_groups(
        &mut self,
        kernel: &Kernel,
        groups: u32,
        buffers: &[&Buffer],
        words: &[u32],
    ) -> Result<()> {
        let buffers = buffers.iter().map(|buffer| Argument::Buffer(buffer, 0));
        let arguments: Vec<_> = buffers.chain(words.iter().map(Argument::value)).collect();
        let size = kernel.signature().required_group_size.map_or(1, |[size, ..]| size);
        self.launch(kernel, Grid::linear(u64::from(groups) * u64::from(size)), &arguments)
    }

    /// Adds a [copy](Work::copy).
    pub fn copy(
        &mut self,
        from: (&Buffer, usize),
        to: (&Buffer, usize),
        bytes: usize,
    ) -> Result<()> {
        self.add(Work::copy(from, to, bytes))
    }

    /// Adds a [fill](Work::fill).
    pub fn fill(&mut self, to: (&Buffer, usize), bytes: usize, pattern: &[u8]) -> Result<()> {
        self.add(Work::fill(to, bytes, pattern))
    }

    /// Lets `add` add several steps, none of which stays if it fails. Their scratch is the
    /// recording's own, and is shared by all such groups of steps.
    pub(crate) fn add_together(
        &mut self,
        add: impl FnOnce(&mut Self, &mut Scratch) -> Result<()>,
    ) -> Result<()> {
        let (count, mut scratch) = (self.steps.len(), std::mem::take(&mut self.scratch));
        let outcome = add(self, &mut scratch).inspect_err(|_| self.steps.truncate(count));
        self.scratch = scratch;
        outcome
    }

    /// Fails unless the host has the memory to [`finish`](Self::finish), which would lose the work.
    pub(crate) fn require_memory(&self) -> Result<()> {
        platform::require_memory(self.steps.iter().map(Step::working_bytes).sum())
    }

    /// Hands the work to the driver.
    pub fn finish(self) -> Result<Recording> {
        self.require_memory()?;
        let (replay, buffers) = self.record()?;
        let player = replay.map(|replay| Lock::new(Player { replay, last: None }));
        let buffers = buffers.into_values().collect();
        Ok(Recording(Arc::new(Recorded { player, buffers, source: self })))
    }

    fn record(&self) -> Result<(Option<Box<dyn Replay>>, BuffersByPage)> {
        let arguments: Vec<_> = self.steps.iter().map(Step::arguments).collect();
        let mut lowered = vec![SmallVec::new(); self.steps.len()];
        let (mut commands, mut accesses) = (Vec::new(), SmallVec::new());
        for ((step, arguments), lowered) in self.steps.iter().zip(&arguments).zip(&mut lowered) {
            commands.extend(step.work(arguments).check(&self.device, &mut accesses, lowered)?);
        }
        let mut buffers = BuffersByPage::new();
        for Access { buffer, writes } in accesses {
            buffers.entry(buffer.page()).or_insert_with(|| (buffer.clone(), false)).1 |= writes;
        }
        let replay = self.device.call(|backend| {
            (!commands.is_empty()).then(|| backend.record(&commands)).transpose()
        })?;
        Ok((replay, buffers))
    }
}

type BuffersByPage = BTreeMap<usize, (Buffer, bool)>;

impl Stored {
    fn new(argument: &Argument<'_>) -> Self {
        match *argument {
            Argument::Buffer(buffer, offset) => Self::Buffer(buffer.clone(), offset),
            Argument::Value(bytes) => Self::Value(bytes.to_vec()),
            Argument::Local(bytes) => Self::Local(bytes),
        }
    }

    fn argument(&self) -> Argument<'_> {
        match self {
            Self::Buffer(buffer, offset) => Argument::Buffer(buffer, *offset),
            Self::Value(bytes) => Argument::Value(bytes),
            Self::Local(bytes) => Argument::Local(*bytes),
        }
    }
}

impl Step {
    /// At most what the runtime and a back end allocate to record it.
    fn working_bytes(&self) -> u64 {
        let arguments = if let Self::Launch { arguments, .. } = self { arguments.len() } else { 2 };
        1280 + 128 * arguments as u64
    }

    fn arguments(&self) -> Vec<Argument<'_>> {
        let Self::Launch { arguments, .. } = self else { return Vec::new() };
        arguments.iter().map(Stored::argument).collect()
    }

    fn work<'a>(&'a self, arguments: &'a [Argument<'a>]) -> Work<'a> {
        match self {
            Self::Launch { kernel, grid, .. } => Work::launch(kernel, *grid, arguments),
            Self::Copy { from, to, bytes } => Work::copy((&from.0, from.1), (&to.0, to.1), *bytes),
            Self::Fill { to, bytes, pattern } => Work::fill((&to.0, to.1), *bytes, pattern),
        }
    }
}

impl Recording {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.0.source.device
    }

    /// Runs it and waits.
    pub fn run(&self) -> Result<()> {
        self.device().run(Work::replay(self))
    }

    /// As [`Work::submit`].
    pub(super) fn submit(
        &self,
        device: &Device,
        timeline: &Arc<Timeline>,
        waiter: Waiter,
        is_timed: bool,
    ) -> Result<(u64, Option<Arc<Mark>>)> {
        device.require_own(self.device(), "recording")?;
        device.check()?;
        let Some(player) = &self.0.player else { return Ok((0, None)) };
        let Player { replay, last } = &mut *player.lock()?;
        if let Some(last) = last {
            last.timeline.wait(device, last.ticket, UNTIL_DONE)?;
        }
        let accesses: SmallVec<[_; 64]> = self
            .0
            .buffers
            .iter()
            .map(|(buffer, writes)| Access { buffer, writes: *writes })
            .collect();
        let held = std::iter::once_with(|| Held::Recording(self.clone()));
        let work = backend::Work::Replay(&mut **replay);
        let submission = Submission { work, accesses: &accesses, held, is_timed };
        let own = last.insert(Point { timeline: timeline.clone(), ticket: 0 });
        // SAFETY: each step was checked, the recording owns all that they name, and its last run
        // has finished.
        let mark = unsafe { timeline.submit(device, waiter, submission, &mut own.ticket) }?;
        Ok((own.ticket, mark))
    }
}
