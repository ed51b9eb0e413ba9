//! Users' modules.

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::arguments::{array, choice, entry, put, text};
use super::context::Context;
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::kernel::zekit_kernel;
use super::program::Program;
use super::status::{Failure, Outcome, zekit_status};
use super::texts::Texts;
use crate::fork::Lock;
use crate::runtime::{BuildOptions, Format, Module};
use crate::{Device, Error, Result};

/// How to build a module.
pub struct zekit_build_options(Lock<BuildOptions>);

impl Object for zekit_build_options {
    const NAME: &'static str = "zekit_build_options";
}

/// Kernels that were built together, for one device.
pub struct zekit_module {
    module: Module,
    context: Arc<Context>,
    names: Texts,
    binary: OnceLock<Vec<u8>>,
}

impl Object for zekit_module {
    const NAME: &'static str = "zekit_module";
}

pub(super) const FORMATS: [(&str, Format); 5] = [
    ("spirv", Format::Spirv),
    ("ptx", Format::Ptx),
    ("opencl-c", Format::OpenClC),
    ("intel-native", Format::IntelNative),
    ("wgsl", Format::Wgsl),
];

impl zekit_module {
    fn new(
        device: *const zekit_device,
        options: *const zekit_build_options,
        build: impl FnOnce(&Device, &BuildOptions) -> Result<Module>,
    ) -> Outcome<Self> {
        let options = match handle::get_optional(options)? {
            Some(options) => options.0.lock()?.clone(),
            None => BuildOptions::default(),
        };
        let context = Context::get(device)?;
        let module = build(&context.device, &options)?;
        Ok(Self { module, context, names: Texts::default(), binary: OnceLock::new() })
    }

    fn binary(&self) -> Result<&[u8]> {
        if let Some(binary) = self.binary.get() {
            return Ok(binary);
        }
        let binary = self.module.native_binary()?.ok_or_else(|| {
            let selector = &self.context.device.info().selector;
            Error::Unsupported(format!(
                "{selector} has no native binary that could be loaded again"
            ))
        })?;
        Ok(self.binary.get_or_init(|| binary))
    }
}

/// Makes options with no flags and no constants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_build_options_new(
    options: *mut *mut zekit_build_options,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(options, || Ok(zekit_build_options(Lock::default()))) })
}

/// Sets what the driver's compiler is told, such as "-DWIDTH=8" for OpenCL C.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_build_options_set_flags(
    options: *mut zekit_build_options,
    flags: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        handle::get(options)?.0.lock()?.options = text("flags", flags)?.to_owned();
        Ok(())
    })
}

/// Sets a specialisation constant of a SPIR-V module. Its id and size are checked by the build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_build_options_set_constant(
    options: *mut zekit_build_options,
    id: u32,
    value: *const c_void,
    bytes: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (options, value) = (handle::get(options)?, array("value", value.cast::<u8>(), bytes)?);
        if !(1..=8).contains(&bytes) {
            return Err(Failure::argument(format!("a constant has 1 to 8 bytes, not {bytes}")));
        }
        let constants = &mut options.0.lock()?.constants;
        constants.retain(|constant| constant.0 != id);
        constants.push((id, value.to_vec()));
        Ok(())
    })
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_build_options_free(options: *mut zekit_build_options) -> zekit_status {
    guard(|| handle::free(options))
}

/// Builds a module. `format` is "spirv" (the Kernel flavour), "ptx", "opencl-c", "wgsl",
/// "intel-native", or NULL to tell from the bytes. Text may include its NUL or not. `options` may
/// be NULL.
///
/// ZEKIT_BUILD_FAILED: the module is damaged or does not compile. The message has the log.
/// ZEKIT_UNSUPPORTED: the device does not take the format, the version or a capability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_new(
    device: *const zekit_device,
    format: *const c_char,
    code: *const c_void,
    bytes: usize,
    options: *const zekit_build_options,
    module: *mut *mut zekit_module,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let code = array("code", code.cast(), bytes)?;
        let format = match format.is_null() {
            true => Format::detect(code),
            false => choice("format", format, &FORMATS)?,
        };
        handle::create(module, || {
            zekit_module::new(device, options, |device, options| {
                device.build(format, code, options)
            })
        })
    })
}

/// As zekit_module_new, from a file, whose contents tell its format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_load(
    device: *const zekit_device,
    path: *const c_char,
    options: *const zekit_build_options,
    module: *mut *mut zekit_module,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let path = Path::new(text("path", path)?);
        handle::create(module, || {
            zekit_module::new(device, options, |device, options| device.build_file(path, options))
        })
    })
}

/// How many kernels it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_kernel_count(
    module: *const zekit_module,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(module)?.module.signatures().len());
        Ok(())
    })
}

/// One kernel's name, which lasts until the module is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_kernel_info(
    module: *const zekit_module,
    index: usize,
    name: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let module = handle::get(module)?;
        put(name, module.names.get(&entry("kernel", module.module.signatures(), index)?.name));
        Ok(())
    })
}

/// Makes a handle to one of its kernels. Give that its arguments and zekit_kernel_set_items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_kernel(
    module: *const zekit_module,
    name: *const c_char,
    kernel: *mut *mut zekit_kernel,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (module, name) = (handle::get(module)?, text("name", name)?);
        handle::create(kernel, || {
            Ok(Program::of_kernel(module.context.clone(), module.module.kernel(name)?, None).into())
        })
    })
}

/// The module as machine code, which builds much faster on the same kind of device. It lasts until
/// the module is freed.
///
/// ZEKIT_UNSUPPORTED: the device has no such format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_module_native_binary(
    module: *const zekit_module,
    code: *mut *const c_void,
    bytes: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let module = handle::get(module)?;
        let binary = module.binary()?;
        put(code, binary.as_ptr().cast());
        put(bytes, binary.len());
        Ok(())
    })
}

/// Frees the handle. Its kernels go on working.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_module_free(module: *mut zekit_module) -> zekit_status {
    guard(|| handle::free(module))
}
