//! The CPU device's work, which is done by the time that it has been submitted.

use std::any::Any;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use zekit_compiler::interpreter::{self, Fault, Launch, Runner};

use super::{Block, Cores, Interpreted, Rounds, Task};
use crate::backend::{Argument, Command, Event, Location, Native, Queue, Replay, Work, own};
use crate::platform::Instant;
use crate::{Error, Result};

/// Groups that a thread claims at once, and so the fewest worth waking it for.
const GROUPS_PER_TASK: u32 = 8;

/// Bytes that the caller of [`Queue::submit`] keeps alive.
#[derive(Clone, Copy)]
struct Span(*mut u8, usize);

// SAFETY: a span is only followed during `submit`, whose caller grants access to it.
unsafe impl Send for Span {}
// SAFETY: as above; groups that run at once write different elements.
unsafe impl Sync for Span {}

impl Span {
    fn of(Location { allocation, offset }: Location<'_>) -> Self {
        let block: &Block = own(allocation);
        Self(block.start.as_ptr().wrapping_add(offset), block.bytes - offset)
    }
}

enum Step {
    Launch(Grid),
    Native(Task),
    Copy { from: Span, to: Span, bytes: usize },
    Fill { to: Span, bytes: usize, pattern: [u8; 16] },
}

impl Step {
    fn new(command: &Command<'_>) -> Self {
        match *command {
            Command::Launch { program, groups: [groups, ..], arguments, .. } => {
                match (program as &dyn Any).downcast_ref::<Task>() {
                    Some(task) => Self::Native(task.clone()),
                    None => Self::Launch(Grid::new(own(program), groups, arguments)),
                }
            }
            Command::Copy { from, to, bytes } => {
                Self::Copy { from: Span::of(from), to: Span::of(to), bytes }
            }
            Command::Fill { to, bytes, pattern } => {
                let pattern = std::array::from_fn(|index| pattern[index % pattern.len()]);
                Self::Fill { to: Span::of(to), bytes, pattern }
            }
            Command::Write { from, to, bytes } => {
                Self::Copy { from: Span(from.cast_mut(), bytes), to: Span::of(to), bytes }
            }
            Command::Read { from, to, bytes } => {
                Self::Copy { from: Span::of(from), to: Span(to, bytes), bytes }
            }
        }
    }

    /// # Safety
    /// That of [`Queue::submit`].
    unsafe fn run(&mut self, cores: &Cores) -> Result<()> {
        match self {
            Self::Launch(grid) => {
                let tasks = grid.groups.div_ceil(GROUPS_PER_TASK) as usize;
                let threads = tasks.min(cores.threads());
                let mut runners: Vec<_> = (0..threads).map(|_| grid.program.runner()).collect();
                cores.run(grid, tasks, &mut runners);
                if let Some(fault) = grid.fault.take() {
                    return Err(Error::InvalidArgument(fault.to_string()));
                }
            }
            Self::Native(task) => task.0()?,
            // SAFETY: the caller's promise, and the runtime checked both ranges.
            Self::Copy { from, to, bytes } => unsafe { from.0.copy_to(to.0, *bytes) },
            Self::Fill { to, bytes, pattern } => {
                // SAFETY: as above.
                let memory = unsafe { std::slice::from_raw_parts_mut(to.0, *bytes) };
                let (whole, rest) = memory.as_chunks_mut();
                whole.fill(*pattern);
                rest.copy_from_slice(&pattern[..rest.len()]);
            }
        }
        Ok(())
    }
}

struct Grid {
    program: interpreter::Program,
    groups: u32,
    buffers: Vec<Span>,
    words: Vec<u32>,
    fault: OnceLock<Fault>,
}

impl Grid {
    fn new(program: &Interpreted, groups: u32, arguments: &[Argument<'_>]) -> Self {
        let (mut buffers, mut words) = (Vec::new(), Vec::new());
        for argument in arguments {
            match *argument {
                Argument::Buffer(location) => buffers.push(Span::of(location)),
                Argument::Value(word) => words.push(bytemuck::pod_read_unaligned(word)),
                Argument::Local(_) => unreachable!("a traced kernel takes only buffers and words"),
            }
        }
        Self { program: program.code.clone(), groups, buffers, words, fault: OnceLock::new() }
    }
}

impl Rounds for Grid {
    type Worker = Runner;

    fn task(&self, runner: &mut Runner, _: u64, task: usize) {
        // SAFETY: the promise of `Queue::submit`.
        let share = |span: &Span| unsafe { interpreter::Buffer::shared(span.0, span.1) };
        let buffers: Vec<_> = self.buffers.iter().map(share).collect();
        let (groups, first) = (self.groups, task as u32 * GROUPS_PER_TASK);
        // A group may be waiting for one that has failed.
        let interrupt = Some(&(|| self.fault.get().is_some()) as _);
        let launch = Launch { groups, buffers: &buffers, words: &self.words, interrupt };
        if let Err(fault) =
            runner.run(first..groups.min(first.saturating_add(GROUPS_PER_TASK)), launch)
        {
            self.fault.get_or_init(|| fault);
        }
    }

    fn next(&self, _: u64) -> bool {
        false
    }
}

/// Recorded commands.
pub(super) struct List(Vec<Step>);

impl List {
    pub fn new(commands: &[Command<'_>]) -> Self {
        Self(commands.iter().map(Step::new).collect())
    }
}

impl Replay for List {}

/// A queue that never has a backlog.
pub(super) struct Immediate(pub Arc<Cores>);

impl Queue for Immediate {
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>> {
        let start = timed.then(Instant::now);
        let steps = match work {
            Work::Command(command) => &mut [Step::new(&command)][..],
            Work::Replay(replay) => {
                let list = (replay as &mut dyn Any).downcast_mut::<List>();
                &mut list.expect("the runtime passes a back end only its own objects").0[..]
            }
        };
        // SAFETY: the caller's promise.
        steps.iter_mut().try_for_each(|step| unsafe { step.run(&self.0) })?;
        Ok(start.map(|start| Box::new(Reached(start.elapsed())) as _))
    }

    fn mark(&mut self) -> Result<Box<dyn Event>> {
        Ok(Box::new(Reached(Duration::ZERO)))
    }

    fn wait_for(&mut self, _: &dyn Event) -> Result<()> {
        Ok(())
    }

    fn wait(&mut self, _: Duration) -> Result<bool> {
        Ok(true)
    }

    fn native(&self) -> Native {
        0
    }
}

/// The end of work that took this long.
struct Reached(Duration);

impl Event for Reached {
    fn wait(&self, _: Duration) -> Result<bool> {
        Ok(true)
    }

    fn seconds(&self) -> Result<f64> {
        Ok(self.0.as_secs_f64())
    }
}
