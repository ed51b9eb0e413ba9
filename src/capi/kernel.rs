//! Kernel handles, which hold the arguments of the next launch.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use smallvec::SmallVec;

use super::arguments::{array, entry, optional_text, put, text};
use super::buffer::zekit_buffer;
use super::context::Context;
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::program::{Destination, Program};
use super::slot::{Given, Setting};
use super::status::{Outcome, zekit_status};
use super::texts::{lasting, lasting_or_null};
use crate::Result;
use crate::fork::Lock;
use crate::runtime::{Argument, Event};

/// A kernel from a module, the catalog or a formula, with the arguments of its next launch. Set
/// each by name, or with the _at functions by its index from 0. It keeps its value until set again,
/// and its kind and size are checked. Threads that need different arguments each use a clone.
pub struct zekit_kernel {
    pub(super) program: Arc<Program>,
    settings: Lock<Settings>,
}

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub arguments: Vec<Option<Setting>>,
    /// A PTX kernel's, which is no parameter.
    dynamic_shared_bytes: u32,
    pub items: Option<[u64; 3]>,
    pub group_size: Option<[u32; 3]>,
}

impl Settings {
    pub fn launch(&self, program: &Program, to: Destination<'_>) -> Result<Option<Event>> {
        let mut arguments = SmallVec::<[_; 16]>::new();
        for (index, setting) in self.arguments.iter().enumerate() {
            arguments.push(setting.as_ref().ok_or_else(|| program.unset(index))?.argument());
        }
        if self.dynamic_shared_bytes > 0 {
            arguments.push(Argument::Local(self.dynamic_shared_bytes));
        }
        program.launch(to, &arguments, self.items, self.group_size)
    }
}

impl Object for zekit_kernel {
    const NAME: &'static str = "zekit_kernel";
}

impl From<Program> for zekit_kernel {
    fn from(program: Program) -> Self {
        let settings =
            Settings { arguments: vec![None; program.slots.len()], ..Settings::default() };
        Self { program: Arc::new(program), settings: Lock::new(settings) }
    }
}

impl zekit_kernel {
    pub(super) fn context(&self) -> &Arc<Context> {
        &self.program.context
    }

    pub(super) fn launch(&self, to: Destination<'_>) -> Result<Option<Event>> {
        self.settings.lock()?.launch(&self.program, to)
    }

    /// A copy of what it has been set to.
    pub(super) fn settings(&self) -> Result<Settings> {
        Ok(self.settings.lock()?.clone())
    }

    fn set(&self, index: usize, given: Given<'_>) -> Outcome {
        let slots = &self.program.slots;
        if let (true, Given::Exact(Argument::Local(bytes))) = (index == slots.len(), given)
            && self.program.takes_dynamic_shared_memory()
        {
            self.settings.lock()?.dynamic_shared_bytes = bytes;
            return Ok(());
        }
        entry("parameter", slots, index)?;
        let setting = self.program.accept(index, given)?;
        // The buffer that this replaces may be freed, which is done unlocked.
        let replaced = self.settings.lock()?.arguments[index].replace(setting);
        drop(replaced);
        Ok(())
    }

    /// # Safety
    /// `name` is null or a C string.
    unsafe fn set_named(&self, name: *const c_char, given: Given<'_>) -> Outcome {
        // SAFETY: the caller's promise.
        self.set(self.program.index_of(unsafe { text("name", name) }?)?, given)
    }
}

/// Compiles an element-wise or reducing kernel from formula text, for any device. `parameters` are
/// declared as in "size n, f32 a, f32 x[n], f32 y[n]", and `formula` is then "y = a*x + y", say.
/// The sizes give each launch its shape. See docs/kernels.md.
///
/// ZEKIT_INVALID_FORMULA: either text has a mistake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_compile(
    device: *const zekit_device,
    parameters: *const c_char,
    formula: *const c_char,
    kernel: *mut *mut zekit_kernel,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (parameters, formula) = (text("parameters", parameters)?, text("formula", formula)?);
        handle::create(kernel, || {
            Ok(Program::of_formula(Context::get(device)?, parameters, formula)?.into())
        })
    })
}

/// Makes another handle to the same code, with a copy of the arguments. Nothing is compiled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_clone(
    kernel: *const zekit_kernel,
    clone: *mut *mut zekit_kernel,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let kernel = handle::get(kernel)?;
        let settings = Lock::new(kernel.settings()?);
        handle::create(clone, || Ok(zekit_kernel { program: kernel.program.clone(), settings }))
    })
}

/// How many parameters it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_parameter_count(
    kernel: *const zekit_kernel,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(kernel)?.program.slots.len());
        Ok(())
    })
}

/// One parameter. `name` lasts until the kernel is freed, and is NULL if the module kept none.
/// `bytes` is the size of a value, and otherwise 0. `kind` is one of:
///
///   "buffer", "read-only buffer", "integer", "float", "local"
///   "bytes"        a structure, a vector, or bits of no stated type
///   "unknown"      the format does not say; in PTX, 64 bits may be a buffer or a number
///   "unsupported"  such as an image
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_parameter_info(
    kernel: *const zekit_kernel,
    index: usize,
    name: *mut *const c_char,
    kind: *mut *const c_char,
    bytes: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let program = &handle::get(kernel)?.program;
        let slot = entry("parameter", &program.slots, index)?;
        let (what, size) = slot.describe();
        put(name, program.texts.get_or_null(slot.parameter.name.as_deref()));
        put(kind, lasting(what));
        put(bytes, size as usize);
        Ok(())
    })
}

/// The type of a buffer parameter's elements, such as "f32", in a formula's kernel or the
/// catalog's. It is NULL for any other parameter or kernel. A buffer is only bytes to zekit, so it
/// is for the caller to compare the two. The parameter is `name`, or if that is NULL, `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_element_type(
    kernel: *const zekit_kernel,
    name: *const c_char,
    index: usize,
    element_type: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let program = &handle::get(kernel)?.program;
        let index = optional_text("name", name)?.map_or(Ok(index), |it| program.index_of(it))?;
        entry("parameter", &program.slots, index)?;
        put(element_type, lasting_or_null(program.element_type(index)));
        Ok(())
    })
}

/// Passes a pointer to `offset` bytes past the buffer's start, which must be a multiple of the
/// device's "offset_alignment". The kernel keeps the buffer alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_buffer(
    kernel: *mut zekit_kernel,
    name: *const c_char,
    buffer: *const zekit_buffer,
    offset: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let buffer = handle::get(buffer)?;
        handle::get(kernel)?.set_named(name, Given::Exact(Argument::Buffer(&buffer.buffer, offset)))
    })
}

/// As zekit_kernel_set_buffer, by index.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_buffer_at(
    kernel: *mut zekit_kernel,
    index: usize,
    buffer: *const zekit_buffer,
    offset: usize,
) -> zekit_status {
    guard(|| {
        let buffer = handle::get(buffer)?;
        handle::get(kernel)?.set(index, Given::Exact(Argument::Buffer(&buffer.buffer, offset)))
    })
}

/// Passes an integer of 8 to 64 bits, whichever the parameter is. One that does not fit is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_integer(
    kernel: *mut zekit_kernel,
    name: *const c_char,
    value: i64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::get(kernel)?.set_named(name, Given::Integer(value)) })
}

/// As zekit_kernel_set_integer, by index.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_integer_at(
    kernel: *mut zekit_kernel,
    index: usize,
    value: i64,
) -> zekit_status {
    guard(|| handle::get(kernel)?.set(index, Given::Integer(value)))
}

/// Passes a float or a double, whichever the parameter is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_float(
    kernel: *mut zekit_kernel,
    name: *const c_char,
    value: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::get(kernel)?.set_named(name, Given::Float(value)) })
}

/// As zekit_kernel_set_float, by index.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_float_at(
    kernel: *mut zekit_kernel,
    index: usize,
    value: f64,
) -> zekit_status {
    guard(|| handle::get(kernel)?.set(index, Given::Float(value)))
}

/// Passes any value, such as a structure, exactly as the kernel lays it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_bytes(
    kernel: *mut zekit_kernel,
    name: *const c_char,
    value: *const c_void,
    bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let value = array("value", value.cast(), bytes)?;
        handle::get(kernel)?.set_named(name, Given::Exact(Argument::Value(value)))
    })
}

/// As zekit_kernel_set_bytes, by index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_bytes_at(
    kernel: *mut zekit_kernel,
    index: usize,
    value: *const c_void,
    bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let value = array("value", value.cast(), bytes)?;
        handle::get(kernel)?.set(index, Given::Exact(Argument::Value(value)))
    })
}

/// Gives each work-group this much local memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_set_local(
    kernel: *mut zekit_kernel,
    name: *const c_char,
    bytes: u32,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::get(kernel)?.set_named(name, Given::Exact(Argument::Local(bytes))) })
}

/// As zekit_kernel_set_local, by index. The index after a PTX kernel's last parameter is its
/// dynamic shared memory.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_local_at(
    kernel: *mut zekit_kernel,
    index: usize,
    bytes: u32,
) -> zekit_status {
    guard(|| handle::get(kernel)?.set(index, Given::Exact(Argument::Local(bytes))))
}

/// Sets how many work-items of a module's kernel run along each axis; give 1 for an unused axis.
/// Exactly these run. Other kernels take their shape from their arguments, and refuse this.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_items(
    kernel: *mut zekit_kernel,
    x: u64,
    y: u64,
    z: u64,
) -> zekit_status {
    guard(|| {
        let kernel = handle::get(kernel)?;
        kernel.program.module_kernel()?;
        kernel.settings.lock()?.items = Some([x, y, z]);
        Ok(())
    })
}

/// Sets the work-items in a group of a module's kernel. A launch is refused unless they divide its
/// items. The default, which 0, 0, 0 restores, is the size that the kernel requires, or else one
/// that divides the items.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_set_group_size(
    kernel: *mut zekit_kernel,
    x: u32,
    y: u32,
    z: u32,
) -> zekit_status {
    guard(|| {
        let kernel = handle::get(kernel)?;
        kernel.program.module_kernel()?;
        kernel.settings.lock()?.group_size = Some([x, y, z]).filter(|size| *size != [0; 3]);
        Ok(())
    })
}

/// The most work-items in a group of a module's kernel, and the size that it requires along each
/// axis, or zeros if it requires none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_kernel_group_limits(
    kernel: *const zekit_kernel,
    most: *mut u32,
    x: *mut u32,
    y: *mut u32,
    z: *mut u32,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let handle = handle::get(kernel)?;
        let kernel = handle.program.module_kernel()?;
        put(most, kernel.max_group_size());
        let required = kernel.signature().required_group_size.unwrap_or_default();
        [x, y, z].into_iter().zip(required).for_each(|(axis, size)| put(axis, size));
        Ok(())
    })
}

/// Launches after earlier work on its buffers, waits, and fails as zekit_kernel_check would for
/// this launch alone.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_run(kernel: *const zekit_kernel) -> zekit_status {
    guard(|| {
        let kernel = handle::get(kernel)?;
        Ok(kernel.launch(Destination::Now(&kernel.context().device)).map(drop)?)
    })
}

/// Fails if a queued launch of a formula, or of its clones, used an index out of range since the
/// last check. Such an index never reaches memory. It waits only for launches that could have, so
/// it is no substitute for zekit_queue_finish. Other kernels have nothing to report.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_check(kernel: *const zekit_kernel) -> zekit_status {
    guard(|| Ok(handle::get(kernel)?.program.check()?))
}

/// Frees the handle. Its launches go on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_kernel_free(kernel: *mut zekit_kernel) -> zekit_status {
    guard(|| handle::free(kernel))
}
