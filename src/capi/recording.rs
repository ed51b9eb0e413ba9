//! Work that is checked once and run many times.

use std::ffi::c_void;
use std::mem;
use std::sync::Arc;

use super::arguments::array;
use super::buffer::zekit_buffer;
use super::context::Context;
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::kernel::zekit_kernel;
use super::program::Destination;
use super::status::{Outcome, zekit_status};
use crate::fork::Lock;
use crate::runtime::{Recorder, Recording};
use crate::{Error, Result};

/// Launches, copies and fills for zekit_queue_replay, which runs them in order with less overhead
/// than adding each. Nothing can be added after the first replay. It holds at most 1,048,576.
pub struct zekit_recording {
    state: Lock<State>,
    pub(super) context: Arc<Context>,
}

enum State {
    Open(Recorder),
    Finished(Result<Recording>),
}

impl Object for zekit_recording {
    const NAME: &'static str = "zekit_recording";
}

impl zekit_recording {
    pub(super) fn add<T>(&self, add: impl FnOnce(&mut Recorder) -> Result<T>) -> Outcome {
        let State::Open(recorder) = &mut *self.state.lock()? else {
            let message = "nothing can be added to a recording after its first replay";
            return Err(Error::InvalidArgument(message.into()).into());
        };
        Ok(add(recorder).map(drop)?)
    }

    pub(super) fn finish(&self) -> Result<Recording> {
        let state = &mut *self.state.lock()?;
        match state {
            State::Finished(recording) => recording.clone(),
            State::Open(recorder) => {
                recorder.require_memory()?;
                let recording = mem::replace(recorder, self.context.device.recorder()).finish();
                *state = State::Finished(recording.clone());
                recording
            }
        }
    }
}

/// Makes an empty recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_recording_new(
    device: *const zekit_device,
    recording: *mut *mut zekit_recording,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        handle::create(recording, || {
            let context = Context::get(device)?;
            Ok(zekit_recording {
                state: Lock::new(State::Open(context.device.recorder())),
                context,
            })
        })
    })
}

/// Adds a launch, which keeps the arguments that the kernel has now.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_recording_launch(
    recording: *mut zekit_recording,
    kernel: *const zekit_kernel,
) -> zekit_status {
    guard(|| {
        let (recording, kernel) = (handle::get(recording)?, handle::get(kernel)?);
        recording.add(|recorder| kernel.launch(Destination::Recorder(recorder)))
    })
}

/// Adds a fill, as by zekit_buffer_fill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_recording_fill(
    recording: *mut zekit_recording,
    buffer: *mut zekit_buffer,
    offset: usize,
    bytes: usize,
    pattern: *const c_void,
    pattern_bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (recording, buffer) = (handle::get(recording)?, handle::get(buffer)?);
        let pattern = array("pattern", pattern.cast(), pattern_bytes)?;
        recording.add(|recorder| recorder.fill((&buffer.buffer, offset), bytes, pattern))
    })
}

/// Adds a copy, as by zekit_queue_copy.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_recording_copy(
    recording: *mut zekit_recording,
    source: *const zekit_buffer,
    source_offset: usize,
    target: *mut zekit_buffer,
    target_offset: usize,
    bytes: usize,
) -> zekit_status {
    guard(|| {
        let (source, target) = (handle::get(source)?, handle::get(target)?);
        let (from, to) = ((&source.buffer, source_offset), (&target.buffer, target_offset));
        handle::get(recording)?.add(|recorder| recorder.copy(from, to, bytes))
    })
}

/// Frees the handle. A run in progress goes on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_recording_free(recording: *mut zekit_recording) -> zekit_status {
    guard(|| handle::free(recording))
}
