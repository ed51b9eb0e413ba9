//! Commands as OpenCL takes them, and recordings.
//!
//! OpenCL 1.2 cannot record, so a recording is our own list, with every argument already set.

use std::ffi::c_void;
use std::ptr::null;

use smallvec::SmallVec;

use super::api::{CL_FALSE, cl_event, cl_kernel, cl_mem};
use super::driver::{Owned, call};
use super::memory::Memory;
use super::program::Function;
use crate::backend::{Argument, Command, Location, Replay, own};
use crate::{Error, Result};

/// A buffer and an offset in it.
type Place = (cl_mem, usize);

/// A command in plain handles, which someone else keeps alive.
pub enum Step {
    Launch { kernel: cl_kernel, axes: u32, items: [usize; 3], group_size: [usize; 3] },
    Copy { from: Place, to: Place, bytes: usize },
    Fill { to: Place, bytes: usize, pattern: SmallVec<[u8; 16]> },
    Write { from: *const u8, to: Place, bytes: usize },
    Read { from: Place, to: *mut u8, bytes: usize },
}

fn place(location: Location<'_>) -> Place {
    (location.allocation.native(), location.offset)
}

impl Step {
    /// Prepares `command`. A launch sets the arguments of `kernel`, which nothing else may be
    /// using, and adds the sub-buffers that it makes to `kept`.
    pub fn new(
        command: Command<'_>,
        kernel: Option<&Owned>,
        kept: &mut impl Extend<Owned>,
    ) -> Result<Self> {
        Ok(match command {
            Command::Launch { groups, group_size, arguments, .. } => {
                let kernel = kernel.expect("a launch comes with its kernel");
                for (index, &argument) in (0..).zip(arguments) {
                    kept.extend(set_argument(kernel, index, argument)?);
                }
                let (mut items, group_size) = ([0; 3], group_size.map(|size| size as usize));
                for axis in 0..3 {
                    items[axis] =
                        group_size[axis].checked_mul(groups[axis] as usize).ok_or_else(|| {
                            Error::Unsupported(
                                "the launch has more work-items than a size_t".into(),
                            )
                        })?;
                }
                // What the kernel's `get_work_dim` gives.
                let axes = items.iter().rposition(|&count| count > 1).unwrap_or(0) as u32 + 1;
                Self::Launch { kernel: kernel.handle(), axes, items, group_size }
            }
            Command::Copy { from, to, bytes } => {
                Self::Copy { from: place(from), to: place(to), bytes }
            }
            Command::Fill { to, bytes, pattern } => {
                Self::Fill { to: place(to), bytes, pattern: SmallVec::from_slice(pattern) }
            }
            Command::Write { from, to, bytes } => Self::Write { from, to: place(to), bytes },
            Command::Read { from, to, bytes } => Self::Read { from: place(from), to, bytes },
        })
    }

    /// Adds it to `queue`, and makes an event unless `event` is null.
    ///
    /// # Safety
    /// Its handles must be alive, and the rest is as for [`submit`](crate::backend::Queue::submit).
    #[rustfmt::skip]
    pub unsafe fn enqueue(&self, queue: &Owned, event: *mut cl_event) -> Result<()> {
        let (driver, queue) = (queue.driver, queue.handle());
        // SAFETY: the caller vouches for the memory. Sizes and patterns are copied by the call.
        unsafe {
            match *self {
                Self::Launch { kernel, axes, ref items, ref group_size } => call!(driver,
                    clEnqueueNDRangeKernel(
                        queue, kernel, axes, null(), items.as_ptr(), group_size.as_ptr(),
                        0, null(), event)),
                Self::Copy { from, to, bytes } => call!(driver,
                    clEnqueueCopyBuffer(
                        queue, from.0, to.0, from.1, to.1, bytes, 0, null(), event)),
                Self::Fill { to, bytes, ref pattern } => call!(driver,
                    clEnqueueFillBuffer(
                        queue, to.0, pattern.as_ptr().cast(), pattern.len(), to.1, bytes,
                        0, null(), event)),
                Self::Write { from, to, bytes } => call!(driver,
                    clEnqueueWriteBuffer(
                        queue, to.0, CL_FALSE, to.1, bytes, from.cast(), 0, null(), event)),
                Self::Read { from, to, bytes } => call!(driver,
                    clEnqueueReadBuffer(
                        queue, from.0, CL_FALSE, from.1, bytes, to.cast(), 0, null(), event)),
            }
        }
    }
}

/// The kernel of a launch.
pub fn function_of(command: Command<'_>) -> Option<&Function> {
    match command {
        Command::Launch { program, .. } => Some(own(program)),
        _ => None,
    }
}

/// Gives the sub-buffer that the argument needs, if any, since a kernel does not keep it alive.
fn set_argument(kernel: &Owned, index: u32, argument: Argument<'_>) -> Result<Option<Owned>> {
    let (mut part, buffer) = (None, &mut 0);
    let (bytes, value): (_, *const c_void) = match argument {
        Argument::Buffer(Location { allocation, offset }) => {
            *buffer = match offset {
                0 => allocation.native(),
                _ => part.insert(own::<Memory>(allocation).tail(offset)?).handle(),
            };
            (size_of::<cl_mem>(), std::ptr::from_ref::<cl_mem>(buffer).cast())
        }
        Argument::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
        Argument::Local(bytes) => (bytes as usize, null()),
    };
    // SAFETY: the value has that many bytes, and no other thread is using the kernel.
    unsafe { call!(kernel.driver, clSetKernelArg(kernel.handle(), index, bytes, value)) }?;
    Ok(part)
}

pub struct Recording {
    pub steps: Vec<Step>,
    /// The kernels and buffers that the steps name.
    _kept: Vec<Owned>,
}

// SAFETY: the only steps with pointers are those that are never recorded.
unsafe impl Send for Recording {}

impl Replay for Recording {}

impl Recording {
    pub fn new(commands: &[Command<'_>]) -> Result<Self> {
        let (mut steps, mut kept) = (Vec::new(), Vec::new());
        for &command in commands {
            let kernel = function_of(command).map(Function::copy).transpose()?;
            steps.push(Step::new(command, kernel.as_ref(), &mut kept)?);
            kept.extend(kernel);
            for location in locations(command) {
                kept.push(own::<Memory>(location.allocation).share()?);
            }
        }
        Ok(Self { steps, _kept: kept })
    }
}

fn locations(command: Command<'_>) -> Vec<Location<'_>> {
    match command {
        Command::Launch { arguments, .. } => (arguments.iter())
            .filter_map(|argument| match argument {
                Argument::Buffer(location) => Some(*location),
                _ => None,
            })
            .collect(),
        Command::Copy { from, to, .. } => vec![from, to],
        Command::Fill { to, .. } | Command::Write { to, .. } => vec![to],
        Command::Read { from, .. } => vec![from],
    }
}
