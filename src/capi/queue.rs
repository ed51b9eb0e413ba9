//! Work that does not block, and events.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use super::arguments::{array, check_array, from_native, put, to_native};
use super::buffer::zekit_buffer;
use super::context::Context;
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::kernel::zekit_kernel;
use super::program::Destination;
use super::recording::zekit_recording;
use super::status::{Failure, Outcome, zekit_status};
use crate::Result;
use crate::error::require;
use crate::platform::Instant;
use crate::runtime::{Event, Queue, UNTIL_DONE, Work};

/// Work that runs in order while the host goes on; on the CPU device, the call that adds it does
/// it. Work also waits for work on other queues if they share a buffer that either writes.
///
/// A NULL queue is the default queue of the device that the other arguments belong to. Each
/// function that adds work ends in `event`, which is usually NULL. Otherwise it receives a new
/// handle for the end of that work, which is then timed.
pub struct zekit_queue {
    pub(super) queue: Arc<Queue>,
    pub(super) context: Arc<Context>,
}

impl Object for zekit_queue {
    const NAME: &'static str = "zekit_queue";
}

/// A point in a queue.
pub struct zekit_event {
    event: Event,
    context: Arc<Context>,
}

impl Object for zekit_event {
    const NAME: &'static str = "zekit_event";
}

/// Calls `use_it` with the queue, or for NULL with the default queue of `context`.
fn with_queue(
    queue: *const zekit_queue,
    context: &Context,
    use_it: impl FnOnce(&Queue) -> Outcome,
) -> Outcome {
    match handle::get_optional(queue)? {
        Some(queue) => use_it(&queue.queue),
        None => use_it(context.queue()?),
    }
}

/// Adds work, which is timed if the caller wants its event.
///
/// # Safety
/// `event` is null or writable.
unsafe fn add(
    queue: *const zekit_queue,
    context: &Arc<Context>,
    event: *mut *mut zekit_event,
    work: impl FnOnce(Destination<'_>) -> Result<Option<Event>>,
) -> Outcome {
    with_queue(queue, context, |queue| {
        let destination = if event.is_null() { Destination::Queue } else { Destination::Timed };
        let Some(end) = work(destination(queue))? else { return Ok(()) };
        // SAFETY: the caller's promise.
        unsafe {
            handle::create(event, || Ok(zekit_event { event: end, context: context.clone() }))
        }
    })
}

fn patience(seconds: f64) -> Result<Duration> {
    require!(seconds >= 0.0, "a time-out is at least 0 seconds, not {seconds}");
    Ok(Duration::try_from_secs_f64(seconds.abs()).unwrap_or(UNTIL_DONE))
}

fn in_time(has_finished: bool, seconds: f64) -> Outcome {
    has_finished.then_some(()).ok_or_else(|| Failure {
        status: zekit_status::ZEKIT_TIMED_OUT,
        message: format!("the work did not finish within {seconds} seconds"),
    })
}

/// Makes a queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_new(
    device: *const zekit_device,
    queue: *mut *mut zekit_queue,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        handle::create(queue, || {
            let context = Context::get(device)?;
            Ok(zekit_queue { queue: context.device.queue()?.into(), context })
        })
    })
}

/// Makes a queue of your own in-order CUstream, immediate command list or cl_command_queue. It must
/// belong to the device's context, and outlive the queue and its events. zekit never destroys it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_wrap(
    device: *const zekit_device,
    native: *mut c_void,
    queue: *mut *mut zekit_queue,
) -> zekit_status {
    // SAFETY: the header's conventions, and the caller's promise about the handle.
    guard(|| unsafe {
        handle::create(queue, || {
            let context = Context::get(device)?;
            Ok(zekit_queue { queue: context.device.wrap_queue(to_native(native))?.into(), context })
        })
    })
}

/// The driver's handle, as zekit_queue_wrap takes it. It lasts until the queue is freed, so `queue`
/// may not be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_native(
    queue: *const zekit_queue,
    native: *mut *mut c_void,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(native, from_native(handle::get(queue)?.queue.native()?));
        Ok(())
    })
}

/// Adds a launch, with the arguments that the kernel has now. They may be changed at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_launch(
    queue: *mut zekit_queue,
    kernel: *const zekit_kernel,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let kernel = handle::get(kernel)?;
        add(queue, kernel.context(), event, |to| kernel.launch(to))
    })
}

/// Adds a copy from `data`, which must stay as it is until a call has waited for the copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_write(
    queue: *mut zekit_queue,
    buffer: *mut zekit_buffer,
    offset: usize,
    data: *const c_void,
    bytes: usize,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions, and the caller's promise about `data`.
    guard(|| unsafe {
        let (buffer, data) = (handle::get(buffer)?, data.cast());
        check_array("data", data, bytes)?;
        let work = Work::write(data, (&buffer.buffer, offset), bytes);
        add(queue, &buffer.context, event, |to| to.take(work))
    })
}

/// Adds a copy to `data`, which must be left alone until a call has waited for the copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_read(
    queue: *mut zekit_queue,
    buffer: *const zekit_buffer,
    offset: usize,
    data: *mut c_void,
    bytes: usize,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions, and the caller's promise about `data`.
    guard(|| unsafe {
        let (buffer, data) = (handle::get(buffer)?, data.cast::<u8>());
        check_array("data", data, bytes)?;
        let work = Work::read((&buffer.buffer, offset), data, bytes);
        add(queue, &buffer.context, event, |to| to.take(work))
    })
}

/// Adds a fill, as by zekit_buffer_fill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_fill(
    queue: *mut zekit_queue,
    buffer: *mut zekit_buffer,
    offset: usize,
    bytes: usize,
    pattern: *const c_void,
    pattern_bytes: usize,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (buffer, pattern) =
            (handle::get(buffer)?, array("pattern", pattern.cast(), pattern_bytes)?);
        let work = Work::fill((&buffer.buffer, offset), bytes, pattern);
        add(queue, &buffer.context, event, |to| to.take(work))
    })
}

/// Adds a copy between ranges that do not overlap, both on the queue's device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_copy(
    queue: *mut zekit_queue,
    source: *const zekit_buffer,
    source_offset: usize,
    target: *mut zekit_buffer,
    target_offset: usize,
    bytes: usize,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (source, target) = (handle::get(source)?, handle::get(target)?);
        let work =
            Work::copy((&source.buffer, source_offset), (&target.buffer, target_offset), bytes);
        add(queue, &source.context, event, |to| to.take(work))
    })
}

/// Adds a run of a recording. If its last run has not ended, this first waits for that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_replay(
    queue: *mut zekit_queue,
    recording: *mut zekit_recording,
    event: *mut *mut zekit_event,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let recording = handle::get(recording)?;
        add(queue, &recording.context, event, |to| to.take(Work::replay(&recording.finish()?)))
    })
}

/// Makes an event for the end of everything added so far. A NULL queue is the default device's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_queue_mark(
    queue: *mut zekit_queue,
    event: *mut *mut zekit_event,
) -> zekit_status {
    let mark = || match handle::get_optional(queue)? {
        Some(queue) => {
            Ok(zekit_event { event: queue.queue.mark()?, context: queue.context.clone() })
        }
        None => {
            let context = Context::get(ptr::null())?;
            Ok(zekit_event { event: context.queue()?.mark()?, context })
        }
    };
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(event, mark) })
}

/// Makes later work wait for an event of the same device. The host does not wait.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_queue_wait_for(
    queue: *mut zekit_queue,
    event: *const zekit_event,
) -> zekit_status {
    guard(|| {
        let event = handle::get(event)?;
        with_queue(queue, &event.context, |queue| Ok(queue.wait_for(&event.event)?))
    })
}

/// Waits for everything added so far; with NULL, to every device's default queue. `seconds` may be
/// 0, to ask without waiting, or INFINITY, to wait until the device is taken to be lost.
///
/// ZEKIT_TIMED_OUT: the work goes on, and can be waited for again.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_queue_finish(queue: *mut zekit_queue, seconds: f64) -> zekit_status {
    guard(|| {
        let timeout = patience(seconds)?;
        if let Some(queue) = handle::get_optional(queue)? {
            return in_time(queue.queue.finish(timeout)?, seconds);
        }
        let start = Instant::now();
        let left = || match timeout {
            UNTIL_DONE => UNTIL_DONE,
            _ => timeout.saturating_sub(start.elapsed()),
        };
        Context::each_queue(|queue| in_time(queue.finish(left())?, seconds))
    })
}

/// Waits for the queue's work, and frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_queue_free(queue: *mut zekit_queue) -> zekit_status {
    guard(|| handle::free(queue))
}

/// Waits for the event, as zekit_queue_finish does for a queue.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_event_wait(event: *const zekit_event, seconds: f64) -> zekit_status {
    guard(|| in_time(handle::get(event)?.event.wait(patience(seconds)?)?, seconds))
}

/// Waits for the event, and gives how long its work took by the device's clock. An event from
/// zekit_queue_mark has no work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_event_seconds(
    event: *const zekit_event,
    seconds: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(seconds, handle::get(event)?.event.seconds()?);
        Ok(())
    })
}

/// Frees the handle. The work goes on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_event_free(event: *mut zekit_event) -> zekit_status {
    guard(|| handle::free(event))
}
