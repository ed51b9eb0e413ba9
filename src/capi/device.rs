//! Listing, opening and describing devices.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use super::arguments::{choice, entry, from_native, put, text, to_native};
use super::context::Context;
use super::guard::guard;
use super::handle::{self, Object};
use super::module::FORMATS;
use super::status::{Failure, Outcome, zekit_status};
use super::texts::{lasting, lasting_or_null};
use crate::Device;
use crate::runtime::{
    self, DeviceInfo, NativeDevice, Needs, Property, all_devices, devices, missing_backends,
};

/// An open device: a GPU, or the CPU. Any number of threads may use it at once.
///
/// Where a buffer, kernel, module, queue or recording is made, a NULL device is the one that
/// zekit_device_open_default gives. It stays open while anything made from it is left.
pub struct zekit_device(pub(super) Device, pub(super) Arc<Context>);

impl Object for zekit_device {
    const NAME: &'static str = "zekit_device";
}

impl zekit_device {
    fn new(device: Device) -> Outcome<Self> {
        Ok(Self(device.clone(), Context::of(device)?))
    }

    /// The property called `name`, among those that `convert` accepts.
    fn property<T>(&self, name: &str, convert: impl Fn(Property<'_>) -> Option<T>) -> Outcome<T> {
        let mut names = Vec::new();
        for (candidate, property) in self.0.info().describe() {
            match convert(property) {
                Some(value) if candidate == name => return Ok(value),
                Some(_) => names.push(candidate),
                None => {}
            }
        }
        Err(Failure::argument(format!("the property `{name}` is not one of {}", names.join(", "))))
    }
}

/// # Safety
/// Each output is null or writable.
unsafe fn put_info(
    devices: &[DeviceInfo],
    index: usize,
    selector: *mut *const c_char,
    name: *mut *const c_char,
) -> Outcome {
    let device = entry("device", devices, index)?;
    // SAFETY: the caller's promise.
    unsafe {
        put(selector, lasting(&device.selector));
        put(name, lasting(&device.properties.name));
    }
    Ok(())
}

/// 1 if there is a GPU, else 0. Without one, the default device is the CPU.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_gpu_available() -> i32 {
    let mut is_available = false;
    guard(|| {
        is_available = runtime::is_gpu_available();
        Ok(())
    });
    is_available.into()
}

/// How many devices there are, the CPU included, and each GPU once. This starts every GPU driver,
/// which can take a second; nothing else in this header needs it to be called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, devices().len());
        Ok(())
    })
}

/// One device's selector, for zekit_device_open, and its name. Discrete GPUs come first, then
/// integrated ones, then the CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_info(
    index: usize,
    selector: *mut *const c_char,
    name: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { put_info(&devices(), index, selector, name) })
}

/// As zekit_device_count, but a GPU counts once for each back end that sees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_route_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, all_devices().len());
        Ok(())
    })
}

/// As zekit_device_info, for the list that zekit_route_count counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_route_info(
    index: usize,
    selector: *mut *const c_char,
    name: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { put_info(&all_devices(), index, selector, name) })
}

/// How many back ends have no device. This starts every GPU driver.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_missing_backend_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, missing_backends().len());
        Ok(())
    })
}

/// One back end that has no device, and why, in words for the user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_missing_backend_info(
    index: usize,
    backend: *mut *const c_char,
    reason: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let backends = missing_backends();
        let missing = entry("missing back end", &backends, index)?;
        put(backend, lasting(missing.backend));
        put(reason, lasting(missing.reason));
        Ok(())
    })
}

/// Opens "cpu", "level-zero", "cuda", "opencl" or "webgpu", each with an optional index, as in
/// "cuda:1". Only that back end's driver is started. Handles to one device share its compiled
/// kernels, and can use each other's buffers. A device that was lost is opened afresh.
///
/// ZEKIT_NO_DEVICE: the driver or the device is missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_open(
    selector: *const c_char,
    device: *mut *mut zekit_device,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        handle::create(device, || zekit_device::new(Device::open(text("selector", selector)?)?))
    })
}

/// Opens the device that ZEKIT_DEVICE names, or else the first of the list that opens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_open_default(device: *mut *mut zekit_device) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(device, || zekit_device::new(Device::default_device()?)) })
}

/// As zekit_device_open_default, among the devices that have at least `memory` bytes and, unless
/// `f64` is 0, compute in binary64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_open_for(
    f64: i32,
    memory: u64,
    device: *mut *mut zekit_device,
) -> zekit_status {
    let open = || zekit_device::new(Device::open_for(Needs { f64: f64 != 0, memory })?);
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(device, open) })
}

/// Opens a device in your own context, with handles as zekit_device_native gives them. They must be
/// that back end's, and outlive everything made from the device. zekit never destroys them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_wrap(
    backend: *const c_char,
    native_context: *mut c_void,
    native_device: *mut c_void,
    device: *mut *mut zekit_device,
) -> zekit_status {
    let native =
        NativeDevice { context: to_native(native_context), device: to_native(native_device) };
    // SAFETY: the header's conventions, and the caller's promise about the handles.
    guard(|| unsafe {
        handle::create(device, || {
            zekit_device::new(Device::adopt(text("backend", backend)?, native)?)
        })
    })
}

/// The driver's handles, which last while the device is open:
///
///   "level-zero"  ze_context_handle_t, ze_device_handle_t
///   "cuda"        CUcontext, and a CUdevice cast through intptr_t
///   "opencl"      cl_context, cl_device_id
///   "cpu"         NULL, NULL
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_native(
    device: *const zekit_device,
    native_context: *mut *mut c_void,
    native_device: *mut *mut c_void,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let native = handle::get(device)?.0.native();
        put(native_context, from_native(native.context));
        put(native_device, from_native(native.device));
        Ok(())
    })
}

/// 1 if it builds modules in a format that zekit_module_new names, else 0. NULL is the default
/// device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_takes(
    device: *const zekit_device,
    format: *const c_char,
    answer: *mut i32,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let format = choice("format", format, &FORMATS)?;
        put(answer, Context::get(device)?.device.properties().formats.contains(&format).into());
        Ok(())
    })
}

/// 1 if its arithmetic gives the same bits as every other such device, else 0. The first call runs
/// a short kernel to find out. NULL is the default device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_is_reproducible(
    device: *const zekit_device,
    answer: *mut i32,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(answer, Context::get(device)?.device.is_reproducible()?.into());
        Ok(())
    })
}

/// Opens a CPU device that works on at most `threads` threads, the caller's included. With 0 it
/// follows ZEKIT_THREADS, or else uses every core. The number changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_open_cpu(
    threads: usize,
    device: *mut *mut zekit_device,
) -> zekit_status {
    let open = || zekit_device::new(Device::cpu((threads > 0).then_some(threads), None)?);
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(device, open) })
}

/// A property that is text:
///
///   "selector"         such as "cuda:0"
///   "backend"          such as "cuda"
///   "name", "vendor"   what its driver calls it, and who made it
///   "uuid"             the same through every back end; NULL if unknown
///   "driver_version"
///   "target"           its architecture, such as "acm-g10", "sm_90" or "avx2"; NULL if unknown
///   "kind"             "cpu", "integrated" or "discrete"
///   "sub_group_sizes"  such as "8, 16, 32"
///   "formats"          the modules that it builds, in words; see zekit_device_takes
///   "spirv_version"    the newest that it takes, such as "1.2", or NULL
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_text(
    device: *const zekit_device,
    property: *const c_char,
    value: *mut *const c_char,
) -> zekit_status {
    let convert = |property: Property<'_>| match property {
        Property::Text(text) => Some(lasting_or_null(text.as_deref())),
        Property::Number(_) | Property::Flag(_) => None,
    };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(value, handle::get(device)?.property(text("property", property)?, convert)?);
        Ok(())
    })
}

/// A property that is a number:
///
///   "memory", "max_buffer", "local_memory"  bytes in all, in one buffer, and for one work-group
///   "compute_units"                         threads, streaming multiprocessors or Xe cores
///   "max_group_size", "sub_group_size"      work-items
///   "max_group_size_x", "max_groups_x"      limits along one axis; also _y and _z
///   "max_argument_bytes"                    in all the arguments of one launch
///   "offset_alignment"                      divides the offset of a buffer argument
///   "f64", "f16", "atomics_64"              1 if kernels can use it, else 0
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_device_number(
    device: *const zekit_device,
    property: *const c_char,
    value: *mut u64,
) -> zekit_status {
    let convert = |property: Property<'_>| match property {
        Property::Number(number) => Some(number),
        Property::Flag(flag) => Some(flag.into()),
        Property::Text(_) => None,
    };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(value, handle::get(device)?.property(text("property", property)?, convert)?);
        Ok(())
    })
}

/// Frees the handle. The device closes when nothing uses it any more.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_device_free(device: *mut zekit_device) -> zekit_status {
    guard(|| handle::free(device))
}
