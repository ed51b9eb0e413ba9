//! Calling the caller's code.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;

use zekit_compiler::trace::Float;

use super::Results;
use crate::optimize::budget::Clock;
use crate::optimize::problem::{Model, PerPoint};
use crate::optimize::{Batch, DeviceBatch};
use crate::platform::{self, lock};
use crate::runtime::{Buffer, Placement, Queue, UNTIL_DONE};
use crate::{Device, Result};

/// What a program's main thread usually has, and so what a simulator was written for.
const STACK_BYTES: usize = 8 << 20;

/// What callbacks write to.
#[derive(Default)]
pub struct Relay {
    values: Vec<f64>,
    constraints: Vec<f64>,
    on_device: Option<Staging>,
}

struct Staging {
    queue: Arc<Queue>,
    /// The points, the values and the constraints, each as large as any batch has needed.
    buffers: [Option<Buffer>; 3],
}

/// Some rows of a batch, which are all unknown.
pub struct Request<'a> {
    pub model: &'a Model,
    /// Of the whole batch.
    pub points: &'a [f64],
    pub rows: Range<usize>,
    pub results: &'a mut Results,
    pub clock: &'a Clock<'a>,
}

impl<'a> Request<'a> {
    fn points(&self) -> &'a [f64] {
        let dimensions = self.model.dimensions();
        &self.points[self.rows.start * dimensions..self.rows.end * dimensions]
    }
}

impl Relay {
    pub fn call(
        &mut self,
        request: Request<'_>,
        callback: &dyn Fn(Batch<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.blank(&request)?;
        let (values, constraints) = (&mut self.values, &mut self.constraints);
        let flow = callback(Batch {
            points: request.points(),
            values,
            constraints,
            objectives: request.model.objectives(),
        });
        self.settle(request, flow);
        Ok(())
    }

    /// Calls for each row, until the clock is due.
    pub fn call_each(&mut self, request: Request<'_>, each: &PerPoint) -> Result<()> {
        self.blank(&request)?;
        let Request { model, ref rows, clock, .. } = request;
        let (dimensions, objectives, width) =
            (model.dimensions(), model.objectives(), model.declared());
        let (points, is_due) = (request.points(), clock.alarm());
        let board = Mutex::new((0, &mut self.values[..], &mut self.constraints[..]));
        let take = || {
            let (taken, values, constraints) = &mut *lock(&board);
            // Only the first call is sure to be made, so that every step makes progress.
            if *taken > 0 && is_due() {
                return None;
            }
            let values = values.split_off_mut(..objectives)?;
            let constraints = constraints.split_off_mut(..width)?;
            let points = &points[*taken * dimensions..][..dimensions];
            *taken += 1;
            Some(Batch { points, values, constraints, objectives })
        };
        let host_mode = platform::HOST_MODE.get();
        let work = || {
            (each.around)(&mut || {
                while let Some(batch) = take() {
                    if (each.callback)(batch).is_break() {
                        clock.cancel.store(true, Relaxed);
                    }
                }
            });
        };
        let help = || {
            platform::HOST_MODE.set(host_mode);
            work();
        };
        match each.threads.min(rows.len()) - 1 {
            0 => work(),
            helpers => thread::scope(|scope| {
                for _ in (0..helpers).take_while(|_| platform::has_room(STACK_BYTES as u64)) {
                    let builder = thread::Builder::new()
                        .name("zekit-objective".into())
                        .stack_size(STACK_BYTES);
                    // Where the system refuses a thread, the others do its share.
                    let _ = builder.spawn_scoped(scope, help);
                }
                work();
            }),
        }
        let rows = rows.start..rows.start + lock(&board).0;
        self.settle(Request { rows, ..request }, ControlFlow::Continue(()));
        Ok(())
    }

    /// `resident` holds the whole batch's points, if they were made on the device.
    pub fn call_on_device<T: Float>(
        &mut self,
        request: Request<'_>,
        (device, resident): (&Device, Option<&Buffer>),
        callback: &dyn Fn(DeviceBatch<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.blank(&request)?;
        let (count, dimensions) = (request.rows.len(), request.model.dimensions());
        let Staging { queue, buffers } = match &mut self.on_device {
            Some(staging) => staging,
            none => {
                none.insert(Staging { queue: device.queue()?.into(), buffers: Default::default() })
            }
        };
        let is_in_place = resident.is_some() && request.rows.start == 0;
        let lengths = [
            if is_in_place { 0 } else { count * dimensions },
            self.values.len(),
            self.constraints.len(),
        ];
        let sizes = lengths.map(|length| length * size_of::<T>());
        for (buffer, bytes) in buffers.iter_mut().zip(sizes) {
            if buffer.as_ref().map_or(0, Buffer::bytes) < bytes {
                *buffer = Some(device.uncleared_buffer(bytes, Placement::Device)?);
            }
        }
        let [own, values, constraints] = buffers.each_ref().map(Option::as_ref);
        let points = if is_in_place { resident } else { own }.expect("a batch has a point");
        match resident {
            _ if is_in_place => {}
            Some(all) => {
                queue.copy((all, request.rows.start * sizes[0] / count), (points, 0), sizes[0])?
            }
            None => points.write_converted(request.points(), T::of)?,
        }
        for (buffer, &bytes) in [values, constraints].into_iter().flatten().zip(&sizes[1..]) {
            queue.fill((buffer, 0), bytes, bytemuck::bytes_of(&T::of(f64::NAN)))?;
        }
        let values = values.expect("a batch has a point");
        let constraint_count = request.model.declared();
        let flow = callback(DeviceBatch {
            queue,
            points,
            values,
            constraints,
            count,
            dimensions,
            objectives: request.model.objectives(),
            constraint_count,
        });
        queue.finish(UNTIL_DONE)?;
        let (flow, mut numbers) = (flow?, Vec::new());
        for (buffer, into) in
            [values].into_iter().chain(constraints).zip([&mut self.values, &mut self.constraints])
        {
            platform::refill(&mut numbers, into.len(), T::zeroed())?;
            buffer.read(0, &mut numbers)?;
            platform::convert(into, &numbers, T::into)?;
        }
        self.settle(request, flow);
        Ok(())
    }

    fn blank(&mut self, request: &Request<'_>) -> Result<()> {
        platform::refill(
            &mut self.values,
            request.rows.len() * request.model.objectives(),
            f64::NAN,
        )?;
        platform::refill(
            &mut self.constraints,
            request.rows.len() * request.model.declared(),
            f64::NAN,
        )
    }

    fn settle(&self, Request { rows, results, clock, .. }: Request<'_>, flow: ControlFlow<()>) {
        results.settle_all(rows, &self.values, &self.constraints);
        if flow.is_break() {
            clock.cancel.store(true, Relaxed);
        }
    }
}
