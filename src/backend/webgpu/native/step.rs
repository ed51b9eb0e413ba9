//! Commands as WebGPU takes them, and recordings.
//!
//! A command buffer runs only once, so a recording is our own list, with its arguments bound.

use std::sync::OnceLock;

use zekit_compiler::ir::Kernel;

use super::context::{Context, Owned};
use super::memory::{Place, STORAGE, place};
use super::program::{Dispatch, Pipeline};
use crate::backend::webgpu::bytes::{self, are_words, enclosing};
use crate::backend::{Argument, Command, Replay, own};
use crate::{Error, Result};

/// The most launches in one submission. The host takes about as long to encode a short launch as the
/// device to run it, so it encodes the next piece while the device works on this one.
const PIECE_LAUNCHES: usize = 64;

enum Step {
    /// Launches that follow each other share a pass.
    Pass(Vec<Dispatch>),
    Copy {
        from: (wgpu::Buffer, u64),
        to: (wgpu::Buffer, u64),
        bytes: u64,
    },
    Clear {
        to: (wgpu::Buffer, u64),
        bytes: u64,
    },
}

/// Work that can be submitted any number of times.
pub struct Steps(Owned<Vec<Step>>);

impl Replay for Steps {}

impl Steps {
    pub fn new(
        context: &Context,
        plan: impl FnOnce(&mut Planner<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut planner = Planner { context, steps: Vec::new() };
        context.attempt(Error::InvalidArgument, |_| plan(&mut planner))?;
        Ok(Self(Owned::new(planner.steps)))
    }

    pub fn of(context: &Context, commands: &[Command<'_>]) -> Result<Self> {
        Self::new(context, |planner| commands.iter().try_for_each(|&command| planner.add(command)))
    }

    /// Gives the number of its last submission, or `last` if it needs none.
    pub fn submit(&self, context: &Context, last: u64) -> Result<u64> {
        let is_full = |step: &Step| matches!(step, Step::Pass(all) if all.len() == PIECE_LAUNCHES);
        let mut pieces = self.0.split_inclusive(is_full);
        pieces.try_fold(last, |_, piece| context.submit(|encoder| Self::encode(piece, encoder)))
    }

    fn encode(piece: &[Step], encoder: &mut wgpu::CommandEncoder) {
        for step in piece {
            match step {
                Step::Pass(dispatches) => {
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    dispatches.iter().for_each(|dispatch| dispatch.encode(&mut pass));
                }
                Step::Copy { from, to, bytes } => {
                    encoder.copy_buffer_to_buffer(&from.0, from.1, &to.0, to.1, *bytes)
                }
                Step::Clear { to, bytes } => encoder.clear_buffer(&to.0, to.1, Some(*bytes)),
            }
        }
    }
}

/// Turns commands into steps.
pub struct Planner<'a> {
    context: &'a Context,
    steps: Vec<Step>,
}

fn kept((buffer, offset): Place<'_>) -> (wgpu::Buffer, u64) {
    (buffer.clone(), offset as u64)
}

impl Planner<'_> {
    fn add(&mut self, command: Command<'_>) -> Result<()> {
        match command {
            Command::Launch { program, groups, arguments, .. } => {
                let (mut buffers, mut values) = (Vec::new(), Vec::new());
                for &argument in arguments {
                    match argument {
                        Argument::Buffer(location) => buffers.push(place(location)),
                        Argument::Value(bytes) => values.push(bytes),
                        Argument::Local(_) => unreachable!("no kernel in WGSL takes local memory"),
                    }
                }
                self.launch(own(program), groups, &buffers, &values)
            }
            Command::Copy { from, to, bytes } => self.copy(place(from), place(to), bytes),
            Command::Fill { to, bytes, pattern } => self.fill(place(to), bytes, pattern),
            Command::Write { .. } | Command::Read { .. } => unreachable!("they are never recorded"),
        }
    }

    fn launch(
        &mut self,
        pipeline: &Pipeline,
        groups: [u32; 3],
        buffers: &[Place<'_>],
        values: &[&[u8]],
    ) -> Result<()> {
        let dispatch = pipeline.bind(self.context, groups, buffers, values)?;
        match self.steps.last_mut() {
            Some(Step::Pass(all)) if all.len() < PIECE_LAUNCHES => all.push(dispatch),
            _ => self.steps.push(Step::Pass(vec![dispatch])),
        }
        Ok(())
    }

    fn launch_own(
        &mut self,
        (known, trace): (&OnceLock<Pipeline>, fn() -> Kernel),
        launch: bytes::Launch,
        buffers: &[Place<'_>],
    ) -> Result<()> {
        let pipeline = match known.get() {
            Some(pipeline) => pipeline,
            None => {
                Pipeline::traced(self.context, &trace()).map(|new| known.get_or_init(|| new))?
            }
        };
        self.launch(
            pipeline,
            [launch.groups, 1, 1],
            buffers,
            &[bytemuck::cast_slice(&launch.words)],
        )
    }

    fn fill(&mut self, to: Place<'_>, bytes: usize, pattern: &[u8]) -> Result<()> {
        if are_words(&[to.1, bytes]) && pattern.iter().all(|&byte| byte == 0) {
            self.steps.push(Step::Clear { to: kept(to), bytes: bytes as u64 });
            return Ok(());
        }
        let launch = bytes::fill(to.1, bytes, pattern);
        self.launch_own((&self.context.filler, bytes::fill_kernel), launch, &[(to.0, 0)])
    }

    pub fn copy(&mut self, from: Place<'_>, to: Place<'_>, bytes: usize) -> Result<()> {
        let is_aligned = are_words(&[from.1, to.1, bytes]);
        if is_aligned && from.0 != to.0 {
            self.steps.push(Step::Copy { from: kept(from), to: kept(to), bytes: bytes as u64 });
            return Ok(());
        }
        let words = enclosing(from.1, bytes);
        let between = &self.context.buffer(words.len(), STORAGE);
        self.copy((from.0, words.start), (between, 0), words.len())?;
        if is_aligned {
            return self.copy((between, 0), to, bytes);
        }
        let launch = bytes::splice(from.1 - words.start, to.1, bytes);
        let splicer = (&self.context.splicer, bytes::splice_kernel as _);
        self.launch_own(splicer, launch, &[(to.0, 0), (between, 0)])
    }
}
