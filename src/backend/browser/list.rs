//! Commands as the steps that WebGPU has: dispatches, and copies and clears of whole words.

use super::context::{Context, Pipeline};
use super::imports::{self, Object, Place, checked};
use super::memory::Memory;
use crate::Result;
use crate::backend::webgpu::bytes::{self, Launch, are_words, enclosing};
use crate::backend::{Argument, Command, Replay, own};

pub struct List {
    object: Object,
    scratch: Vec<Object>,
}

impl Replay for List {}

impl List {
    pub fn new(context: &Context, commands: &[Command<'_>]) -> Result<Self> {
        let object = Object::new(imports::list(context.device.0))?;
        let mut list = Self { object, scratch: Vec::new() };
        commands.iter().try_for_each(|&command| list.add(context, command))?;
        Ok(list)
    }

    pub fn submit(&self) -> Result<()> {
        checked(imports::submit(self.object.0)).map(drop)
    }

    /// Copies `data` in, now or at the next submission.
    pub fn write(&mut self, context: &Context, to: Place, data: &[u8]) -> Result<()> {
        if are_words(&[to.offset, data.len()]) {
            return to.write(data);
        }
        let (from, (words, rest)) = (self.scratch(context, data.len())?, data.as_chunks::<4>());
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        from.write(words.as_flattened())?;
        from.at(size_of_val(words)).write(&last[..rest.len().next_multiple_of(4)])?;
        self.splice(context, from, to, data.len())
    }

    fn add(&mut self, context: &Context, command: Command<'_>) -> Result<()> {
        match command {
            Command::Launch { program, groups: [groups, ..], arguments, .. } => {
                let (mut places, mut words) = (Vec::new(), Vec::new());
                for argument in arguments {
                    match *argument {
                        Argument::Buffer(location) => places.push(Memory::used(location)),
                        Argument::Value(word) => words.push(bytemuck::pod_read_unaligned(word)),
                        Argument::Local(_) => unreachable!("a traced kernel has no such argument"),
                    }
                }
                self.launch(context, own(program), &places, Launch { groups, words })
            }
            Command::Copy { from, to, bytes } => {
                self.copy(context, Memory::used(from), Memory::used(to), bytes)
            }
            Command::Fill { to, bytes, pattern } => {
                let to = Memory::used(to);
                if are_words(&[to.offset, bytes]) && pattern.iter().all(|&byte| byte == 0) {
                    let cleared = imports::clear(self.object.0, to.buffer, to.offset, bytes);
                    return checked(cleared).map(drop);
                }
                let launch = bytes::fill(to.offset, bytes, pattern);
                self.launch(context, context.filler()?, &[to.at(0)], launch)
            }
            Command::Write { .. } | Command::Read { .. } => unreachable!("they are never recorded"),
        }
    }

    fn launch(
        &self,
        context: &Context,
        pipeline: &Pipeline,
        places: &[Place],
        Launch { groups, mut words }: Launch,
    ) -> Result<()> {
        words.push(groups);
        // SAFETY: the three arrays are only read, during the call.
        checked(unsafe {
            imports::launch(
                self.object.0,
                pipeline.object.0,
                &context.limits.fold(groups),
                places.as_ptr(),
                places.len(),
                words.as_ptr(),
                words.len(),
            )
        })
        .map(drop)
    }

    fn copy(&mut self, context: &Context, from: Place, to: Place, bytes: usize) -> Result<()> {
        if from.buffer != to.buffer && are_words(&[from.offset, to.offset, bytes]) {
            let (list, start) = (self.object.0, from.offset);
            let copied = imports::copy(list, from.buffer, start, to.buffer, to.offset, bytes);
            return checked(copied).map(drop);
        }
        let words = enclosing(from.offset, bytes);
        let between = self.scratch(context, words.len())?;
        self.copy(context, from.at(words.start), between, words.len())?;
        self.splice(context, between.at(from.offset - words.start), to, bytes)
    }

    fn splice(&self, context: &Context, from: Place, to: Place, bytes: usize) -> Result<()> {
        let launch = bytes::splice(from.offset, to.offset, bytes);
        self.launch(context, context.splicer()?, &[to.at(0), from.at(0)], launch)
    }

    fn scratch(&mut self, context: &Context, bytes: usize) -> Result<Place> {
        let buffer = context.buffer(bytes)?;
        let place = Place { buffer: buffer.0, offset: 0 };
        self.scratch.push(buffer);
        Ok(place)
    }
}
