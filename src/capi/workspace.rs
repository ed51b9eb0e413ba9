//! Workspaces, and what the C functions of all operations on arrays share.
//!
//! An operation has two functions, for the host's arrays and for buffers, and one body:
//!
//! ```text
//! guard(|| unsafe { scale(workspace, element_type, Given::host("x", x), count) })
//! guard(|| unsafe { scale(workspace, element_type, Given::buffer("x", x, x_offset)?, count) })
//!
//! with_element!(element_type, [f32, f64], T => {
//!     let x = x.output::<T>(count)?;
//!     with_workspace(workspace, |workspace| workspace.scale(x))
//! })
//! ```

use std::ffi::c_char;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;

use super::arguments::{check_array, put};
use super::buffer::zekit_buffer;
use super::context::Context;
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::queue::zekit_queue;
use super::recording::zekit_recording;
use super::status::{Outcome, zekit_status};
use crate::error::require;
use crate::workspace::{Input, Output};
use crate::{Device, Result, Workspace};

/// Runs operations on arrays, such as sorts and sums, and keeps their scratch, so that a repeated
/// call allocates nothing. Threads may use it at once. NULL is the default workspace.
///
/// Each operation has a function for the host's arrays, and one that ends in `_buffers`. There an
/// array is a buffer and an offset in bytes, which is a multiple of 32 and of the device's
/// "offset_alignment". Counts are in elements, and `element_type` is one of "u32", "i32", "f32",
/// "u64", "i64" and "f64". What is written may overlap no other array, nor share a buffer with one,
/// unless the function says that it can work in place.
///
/// A call runs on the device of its buffers. Without any, it runs on the workspace's device, or
/// the one that ZEKIT_DEVICE names, or else wherever it should finish first.
pub struct zekit_workspace {
    workspace: Workspace<'static>,
    /// 0, or the handle of a queue, or that of a recording plus `RECORDING`. It is not their
    /// object, since freeing a queue must wait for it and let go of its stream.
    target: AtomicUsize,
    _context: Option<Arc<Context>>,
}

/// No handle is odd.
const RECORDING: usize = 1;

impl Object for zekit_workspace {
    const NAME: &'static str = "zekit_workspace";
}

impl zekit_workspace {
    fn point_at(&self, target: Option<(usize, &Device)>) -> Result<()> {
        if let (Some(own), Some((_, device))) = (self.workspace.device(), target) {
            let selector = &own.info().selector;
            require!(own.is(device), "the workspace is for another device, a {selector}");
        }
        self.target.store(target.map_or(0, |(target, _)| target), Relaxed);
        Ok(())
    }
}

/// Calls `operate` with the workspace, directed to where it points.
#[inline]
pub fn with_workspace(
    workspace: *const zekit_workspace,
    operate: impl FnOnce(&Workspace<'_>) -> Result<()>,
) -> Outcome {
    let Some(own) = handle::get_optional(workspace)? else {
        return Ok(operate(Workspace::shared())?);
    };
    match own.target.load(Relaxed) {
        0 => Ok(operate(&own.workspace)?),
        queue if queue & RECORDING == 0 => {
            let queue = handle::get::<zekit_queue>(ptr::without_provenance(queue))?;
            Ok(operate(&own.workspace.queued(&queue.queue))?)
        }
        target => handle::get::<zekit_recording>(ptr::without_provenance(target - RECORDING))?
            .add(|recorder| operate(&own.workspace.recorded(recorder))),
    }
}

/// An array as C gives it, before its type and length are known.
pub enum Given {
    Host(&'static str, *mut u8),
    Buffer(Arc<zekit_buffer>, usize),
    /// A NULL buffer, which will do for no elements.
    NoBuffer(&'static str),
}

impl Given {
    /// The argument `name`, which points to the host's memory.
    pub fn host<T>(name: &'static str, start: *const T) -> Self {
        Self::Host(name, start.cast_mut().cast())
    }

    /// The argument `name`, which is a buffer, with its offset in bytes.
    pub fn buffer(name: &'static str, buffer: *const zekit_buffer, offset: usize) -> Outcome<Self> {
        let buffer = handle::get_optional(buffer).map_err(|failure| failure.about(name))?;
        Ok(buffer.map_or(Self::NoBuffer(name), |buffer| Self::Buffer(buffer, offset)))
    }

    /// Whether it is NULL, as an optional array is when it is left out.
    pub fn is_null(&self) -> bool {
        match self {
            Self::Host(_, start) => start.is_null(),
            Self::Buffer(..) => false,
            Self::NoBuffer(_) => true,
        }
    }

    /// As `length` elements to read.
    ///
    /// # Safety
    /// A pointer is null, or points to that many, which no other thread writes meanwhile.
    #[inline(always)]
    pub unsafe fn input<T: Pod>(&self, length: usize) -> Outcome<Input<'_, T>> {
        // SAFETY: the caller's promise, as nothing is written through an input.
        Ok(Output::in_place(unsafe { self.output(length) }?).0)
    }

    /// As `length` elements to write. The workspace checks that they overlap no others.
    ///
    /// # Safety
    /// A pointer is null, or has room for that many, which no other thread uses meanwhile.
    #[inline(always)]
    pub unsafe fn output<T: Pod>(&self, length: usize) -> Outcome<Output<'_, T>> {
        match *self {
            Self::Host(name, start) => {
                check_array(name, start.cast::<T>(), length)?;
                // SAFETY: the caller's promise and the check.
                Ok(unsafe { Output::from_raw(start.cast(), length) })
            }
            Self::Buffer(ref buffer, offset) => Ok(Output::buffer(&buffer.buffer, offset, length)),
            Self::NoBuffer(name) if length > 0 => Err(handle::null::<zekit_buffer>().about(name)),
            Self::NoBuffer(_) => Ok(Output::empty()),
        }
    }
}

/// The letters of a string that has three, as every type's name does, or else zeros. This is much
/// quicker than measuring and validating it.
///
/// # Safety
/// `name` is null or a C string.
#[inline]
pub unsafe fn type_name(name: *const c_char) -> [u8; 3] {
    let name = name.cast::<u8>();
    // SAFETY: the caller's promise, and no byte is read after a zero.
    unsafe {
        let has_three = !name.is_null() && (0..4).all(|at| (*name.add(at) == 0) == (at == 3));
        if has_three { name.cast::<[u8; 3]>().read() } else { [0; 3] }
    }
}

/// Evaluates `$body`, an [`Outcome`], with `$alias` as the type that the C string `$name` names:
/// one of those listed, or of all six. It reads the string, and so belongs in an `unsafe` block.
macro_rules! with_element {
    ($name:expr, [$($type:ident),+], $alias:ident => $body:expr) => {
        match $crate::capi::workspace::type_name($name) {
            $(known if known == stringify!($type).as_bytes() => {
                type $alias = $type;
                $body
            })+
            _ => {
                let given = $crate::capi::arguments::text("element_type", $name)?;
                Err($crate::capi::arguments::not_one_of("element type", given, [$(stringify!($type)),+]))
            }
        }
    };
    ($name:expr, $alias:ident => $body:expr) => {
        with_element!($name, [u32, i32, f32, u64, i64, f64], $alias => $body)
    };
}
pub(super) use with_element;

/// Makes a workspace, whose calls return when their work is done. With a NULL device, each call
/// that has no buffers chooses its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_workspace_new(
    device: *const zekit_device,
    workspace: *mut *mut zekit_workspace,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        handle::create(workspace, || {
            let context = handle::get_optional(device)?.map(|device| device.1.clone());
            let workspace = Workspace::new(context.as_ref().map(|context| &context.device));
            Ok(zekit_workspace { workspace, target: 0.into(), _context: context })
        })
    })
}

/// Makes later calls add their work to `queue`, or for NULL wait for it as at first. A call with an
/// array on the host always waits. `workspace` may not be NULL. Once the queue is freed, calls fail.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_workspace_set_queue(
    workspace: *mut zekit_workspace,
    queue: *mut zekit_queue,
) -> zekit_status {
    guard(|| {
        let (workspace, found) = (handle::get(workspace)?, handle::get_optional(queue)?);
        let target = found.as_ref().map(|it| (queue.addr(), it.queue.device()));
        Ok(workspace.point_at(target)?)
    })
}

/// As zekit_workspace_set_queue, for a recording, which takes only buffers. It keeps working
/// whatever becomes of the workspace.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_workspace_set_recording(
    workspace: *mut zekit_workspace,
    recording: *mut zekit_recording,
) -> zekit_status {
    guard(|| {
        let (workspace, found) = (handle::get(workspace)?, handle::get_optional(recording)?);
        let target = recording.addr() + RECORDING;
        Ok(workspace.point_at(found.as_ref().map(|it| (target, &it.context.device)))?)
    })
}

fn inspect(workspace: *const zekit_workspace, visit: impl FnOnce(&Workspace<'static>)) -> Outcome {
    let own = handle::get_optional(workspace)?;
    visit(own.as_ref().map_or_else(|| Workspace::shared(), |own| &own.workspace));
    Ok(())
}

/// Bytes of scratch, and of devices' copies of the host's arrays, that it keeps for later calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_workspace_scratch_bytes(
    workspace: *const zekit_workspace,
    bytes: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| inspect(workspace, |workspace| unsafe { put(bytes, workspace.scratch_bytes()) }))
}

/// Frees that memory, and lets go of the GPUs that it opened by itself. Running calls, queued work
/// and recordings keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_workspace_release(workspace: *mut zekit_workspace) -> zekit_status {
    guard(|| inspect(workspace, Workspace::release))
}

/// Frees the handle. Queued work goes on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_workspace_free(workspace: *mut zekit_workspace) -> zekit_status {
    guard(|| handle::free(workspace))
}
