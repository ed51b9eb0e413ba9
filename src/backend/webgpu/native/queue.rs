//! Queues and events. A WebGPU device has one queue, so ours all feed that, and an event is the
//! number of a submission.

use std::sync::Arc;
use std::time::Duration;

use wgpu::BufferUsages;

use super::context::{Context, Owned};
use super::memory::{self, place};
use super::step::Steps;
use crate::backend::{Command, Event, Native, Queue, Work, own};
use crate::{Error, Result};

pub struct Lane {
    /// The last submission that was added or waited for.
    last: u64,
    context: Arc<Context>,
}

struct Point {
    number: u64,
    timer: Option<Timer>,
    context: Arc<Context>,
}

/// The device's clock, before and after some work.
struct Timer {
    stamps: Owned<wgpu::QuerySet>,
    ticks: Owned<wgpu::Buffer>,
}

impl Timer {
    fn new(context: &Context) -> Result<Self> {
        if !context.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Unsupported("this WebGPU device cannot time work".into()));
        }
        context.attempt(Error::Driver, |device| {
            let (label, ty) = (None, wgpu::QueryType::Timestamp);
            let stamps = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: 2 });
            let ticks = context.buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
            Ok(Self { stamps: Owned::new(stamps), ticks: Owned::new(ticks) })
        })
    }

    /// Only a pass can read the clock, so this adds an empty one.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    fn seconds(&self, context: &Context) -> Result<f64> {
        context.submit(|encoder| encoder.resolve_query_set(&self.stamps, 0..2, &self.ticks, 0))?;
        let mut ticks = [0_u64; 2];
        memory::read(context, (&self.ticks, 0), bytemuck::bytes_of_mut(&mut ticks))?;
        let period = f64::from(context.queue.get_timestamp_period()) * 1e-9;
        Ok(ticks[1].saturating_sub(ticks[0]) as f64 * period)
    }
}

impl Event for Point {
    fn wait(&self, timeout: Duration) -> Result<bool> {
        self.context.wait(self.number, timeout)
    }

    fn seconds(&self) -> Result<f64> {
        let untimed = || Error::InvalidArgument("the event's work was not timed".into());
        self.timer.as_ref().ok_or_else(untimed)?.seconds(&self.context)
    }
}

impl Lane {
    pub fn new(context: &Arc<Context>) -> Self {
        Self { last: 0, context: context.clone() }
    }

    fn point(&self, timer: Option<Timer>) -> Box<dyn Event> {
        Box::new(Point { number: self.last, timer, context: self.context.clone() })
    }

    fn run(&self, steps: &Steps, timer: Option<&Timer>) -> Result<u64> {
        self.timed(timer, || steps.submit(&self.context, self.last))
    }

    /// Does work that makes its own submissions, and gives the last that is still running.
    fn timed(&self, timer: Option<&Timer>, work: impl FnOnce() -> Result<u64>) -> Result<u64> {
        let Some(timer) = timer else { return work() };
        self.context.submit(|encoder| timer.stamp(encoder, 0))?;
        work()?;
        self.context.submit(|encoder| timer.stamp(encoder, 1))
    }
}

impl Queue for Lane {
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>> {
        let context = &*self.context;
        let timer = timed.then(|| Timer::new(context)).transpose()?;
        self.last = match work {
            Work::Command(Command::Write { from, to, bytes }) => {
                // A read is over when it has been added, so no earlier work is yet to change these.
                // SAFETY: the caller vouches for the bytes.
                let data = unsafe { std::slice::from_raw_parts(from, bytes) };
                self.timed(timer.as_ref(), || memory::write(context, data, place(to)))
            }
            Work::Command(Command::Read { from, to, bytes }) => {
                // SAFETY: the caller vouches for the bytes.
                let data = unsafe { std::slice::from_raw_parts_mut(to, bytes) };
                let read = || memory::read(context, place(from), data).map(|()| self.last);
                self.timed(timer.as_ref(), read)
            }
            Work::Command(command) => self.run(&Steps::of(context, &[command])?, timer.as_ref()),
            Work::Replay(replay) => self.run(own(replay), timer.as_ref()),
        }?;
        Ok(timer.map(|timer| self.point(Some(timer))))
    }

    fn mark(&mut self) -> Result<Box<dyn Event>> {
        Ok(self.point(None))
    }

    fn wait_for(&mut self, event: &dyn Event) -> Result<()> {
        self.last = self.last.max(own::<Point>(event).number);
        Ok(())
    }

    fn wait(&mut self, timeout: Duration) -> Result<bool> {
        self.context.wait(self.last, timeout)
    }

    fn native(&self) -> Native {
        0
    }
}
