//! Work. A WebGPU device has one queue, so all of zekit's queues share its order.

use std::sync::Arc;
use std::time::Duration;

use super::context::Context;
use super::imports::{self, Object, checked};
use super::list::List;
use super::memory::Memory;
use crate::Result;
use crate::backend::{self, Command, Event, Native, Work, own};

pub struct Queue(pub Arc<Context>);

impl backend::Queue for Queue {
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>> {
        match work {
            Work::Command(Command::Write { from, to, bytes }) => {
                let mut list = List::new(&self.0, &[])?;
                // SAFETY: the caller keeps the memory alive and unchanged.
                let data = unsafe { std::slice::from_raw_parts(from, bytes) };
                list.write(&self.0, Memory::used(to), data)?;
                list.submit()?;
            }
            Work::Command(Command::Read { from, to, bytes }) => {
                let from = Memory::used(from);
                // SAFETY: the caller keeps the memory alive until the work is seen to finish.
                checked(unsafe { imports::read(from.buffer, from.offset, to, bytes) })?;
            }
            Work::Command(command) => List::new(&self.0, &[command])?.submit()?,
            Work::Replay(list) => own::<List>(list).submit()?,
        }
        timed.then(|| self.mark()).transpose()
    }

    fn mark(&mut self) -> Result<Box<dyn Event>> {
        Ok(Box::new(Mark::new(&self.0)?))
    }

    fn wait_for(&mut self, _: &dyn Event) -> Result<()> {
        Ok(())
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool> {
        Mark::new(&self.0)?.wait(timeout)
    }

    fn native(&self) -> Native {
        self.0.device.0 as Native
    }
}

pub struct Mark(Object);

impl Mark {
    pub fn new(context: &Context) -> Result<Self> {
        Object::new(imports::mark(context.device.0)).map(Self)
    }
}

impl Event for Mark {
    fn wait(&self, timeout: Duration) -> Result<bool> {
        Ok(checked(imports::wait(self.0.0, timeout.as_secs_f64()))? == 1)
    }

    fn seconds(&self) -> Result<f64> {
        Ok(imports::seconds(self.0.0))
    }
}
