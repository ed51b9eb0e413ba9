//! The part of the CUDA driver API that zekit calls, found at run time.
//!
//! Results are plain integers, since newer drivers return codes that no enum of ours would list.

use std::ffi::{CStr, c_char, c_void};

use libloading::Library;

use crate::{Error, Result};

pub type Status = u32;
pub type Handle = *mut c_void;
pub type Address = u64;

pub const NO_DEVICE: Status = 100;
const NOT_READY: Status = 600;

/// Values of `CUdevice_attribute`.
pub mod attribute {
    pub const MAX_THREADS_PER_BLOCK: u32 = 1;
    pub const MAX_BLOCK_DIMS: [u32; 3] = [2, 3, 4];
    pub const MAX_GRID_DIMS: [u32; 3] = [5, 6, 7];
    pub const MULTIPROCESSOR_COUNT: u32 = 16;
    pub const INTEGRATED: u32 = 18;
    pub const L2_CACHE_SIZE: u32 = 38;
    pub const COMPUTE_CAPABILITY_MAJOR: u32 = 75;
    pub const COMPUTE_CAPABILITY_MINOR: u32 = 76;
    pub const SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: u32 = 87;
    pub const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: u32 = 97;
}

/// Values of `CUpointer_attribute`.
pub mod pointer {
    pub const MEMORY_TYPE: u32 = 2;
    pub const DEVICE_POINTER: u32 = 3;
    pub const DEVICE_ORDINAL: u32 = 9;
    pub const RANGE_START: u32 = 11;
    pub const RANGE_SIZE: u32 = 12;
}

pub const MEMORY_TYPE_HOST: u32 = 1;
pub const EVENT_DISABLE_TIMING: u32 = 2;
pub const FUNCTION_MAX_THREADS: u32 = 0;
pub const FUNCTION_STATIC_SHARED_BYTES: u32 = 1;
pub const FUNCTION_MAX_DYNAMIC_SHARED_BYTES: u32 = 8;
pub const JIT_ERROR_LOG_BUFFER: u32 = 5;
pub const JIT_ERROR_LOG_BUFFER_SIZE: u32 = 6;
pub const HOST_ALLOC_DEVICE_MAP: u32 = 2;
pub const STREAM_NON_BLOCKING: u32 = 1;
pub const STREAM_PER_THREAD: usize = 2;
pub const CAPTURE_RELAXED: u32 = 2;
pub const LAUNCH_PROGRAMMATIC_STREAM_SERIALIZATION: u32 = 6;

/// `CUlaunchAttribute`, whose value is a 64-byte union.
#[repr(C, align(8))]
pub struct LaunchAttribute {
    pub id: u32,
    pub padding: u32,
    pub value: [i32; 16],
}

/// `CUlaunchConfig`.
#[repr(C)]
pub struct LaunchConfig {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub stream: Handle,
    pub attributes: *const LaunchAttribute,
    pub attribute_count: u32,
}

macro_rules! driver {
    ($($name:ident($($argument:ty),*);)*) => {
        /// Entry points, which stay valid because the library is never unloaded.
        #[allow(non_snake_case)]
        pub struct Driver {
            $(pub $name: unsafe extern "system" fn($($argument),*) -> Status,)*
        }

        impl Driver {
            fn resolve(library: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: each type is that function's in `cuda.h`.
                Ok(Self { $($name: unsafe { *library.get(stringify!($name))? },)* })
            }
        }
    };
}

driver! {
    cuInit(u32);
    cuDriverGetVersion(*mut i32);
    cuGetErrorString(Status, *mut *const c_char);
    cuDeviceGetCount(*mut i32);
    cuDeviceGet(*mut i32, i32);
    cuDeviceGetName(*mut c_char, i32, i32);
    cuDeviceGetAttribute(*mut i32, u32, i32);
    cuDeviceGetUuid_v2(*mut [u8; 16], i32);
    cuDeviceTotalMem_v2(*mut usize, i32);
    cuDevicePrimaryCtxRetain(*mut Handle, i32);
    cuDevicePrimaryCtxRelease_v2(i32);
    cuCtxGetCurrent(*mut Handle);
    cuCtxGetDevice(*mut i32);
    cuCtxPushCurrent_v2(Handle);
    cuCtxPopCurrent_v2(*mut Handle);
    cuMemAlloc_v2(*mut Address, usize);
    cuMemFree_v2(Address);
    cuMemHostAlloc(*mut *mut c_void, usize, u32);
    cuMemHostGetDevicePointer_v2(*mut Address, *mut c_void, u32);
    cuMemFreeHost(*mut c_void);
    cuMemcpyAsync(Address, Address, usize, Handle);
    cuMemcpyHtoDAsync_v2(Address, *const c_void, usize, Handle);
    cuMemcpyDtoHAsync_v2(*mut c_void, Address, usize, Handle);
    cuMemsetD8Async(Address, u8, usize, Handle);
    cuMemsetD16Async(Address, u16, usize, Handle);
    cuMemsetD32Async(Address, u32, usize, Handle);
    cuPointerGetAttribute(*mut c_void, u32, Address);
    cuModuleLoadDataEx(*mut Handle, *const c_void, u32, *const u32, *mut *mut c_void);
    cuModuleGetFunction(*mut Handle, Handle, *const c_char);
    cuModuleUnload(Handle);
    cuFuncGetAttribute(*mut i32, u32, Handle);
    cuFuncSetAttribute(Handle, u32, i32);
    cuLaunchKernelEx(*const LaunchConfig, Handle, *mut *mut c_void, *mut *mut c_void);
    cuStreamCreate(*mut Handle, u32);
    cuStreamGetCtx(Handle, *mut Handle);
    cuStreamWaitEvent(Handle, Handle, u32);
    cuStreamQuery(Handle);
    cuStreamSynchronize(Handle);
    cuStreamDestroy_v2(Handle);
    cuStreamBeginCapture_v2(Handle, u32);
    cuStreamEndCapture(Handle, *mut Handle);
    cuEventCreate(*mut Handle, u32);
    cuEventRecord(Handle, Handle);
    cuEventQuery(Handle);
    cuEventElapsedTime(*mut f32, Handle, Handle);
    cuEventDestroy_v2(Handle);
    cuGraphInstantiateWithFlags(*mut Handle, Handle, u64);
    cuGraphLaunch(Handle, Handle);
    cuGraphExecDestroy(Handle);
    cuGraphDestroy(Handle);
}

/// Calls the driver, logs that, and gives its status.
macro_rules! status {
    ($driver:expr, $name:ident($($argument:expr),* $(,)?)) => {{
        let status = ($driver.$name)($($argument),*);
        log::trace!(target: "zekit::driver", "{} = {status}", stringify!($name));
        status
    }};
}
pub(super) use status;

/// Calls the driver and turns its status into an error that names the call.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:expr),* $(,)?)) => {
        $driver.check(stringify!($name), $crate::backend::cuda::driver::status!($driver, $name($($argument),*)))
    };
}
pub(super) use call;

/// One of the driver's handles.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Raw(pub Handle);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Raw {}
// SAFETY: as above; the driver locks what it must.
unsafe impl Sync for Raw {}

impl Driver {
    /// Opens the driver for the rest of the process, or says what is missing.
    pub fn open() -> Result<&'static Self, String> {
        // SAFETY: this is NVIDIA's driver, whose initialisers are meant to run on loading.
        #[cfg(unix)]
        let library = unsafe { Library::new("libcuda.so.1") };
        // SAFETY: as above. Only the system's folder is searched.
        #[cfg(windows)]
        let library = unsafe {
            use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};
            Library::load_with_flags("nvcuda.dll", LOAD_LIBRARY_SEARCH_SYSTEM32).map(Into::into)
        };
        let library = library.map_err(|_| "NVIDIA's driver is not installed".to_owned())?;
        let driver = Self::resolve(&std::mem::ManuallyDrop::<Library>::new(library))
            .map_err(|_| "NVIDIA's driver is too old: install version 525 or later".to_owned())?;
        Ok(Box::leak(Box::new(driver)))
    }

    #[inline]
    pub fn check(&self, call: &str, status: Status) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(self.error(call, status)) }
    }

    /// Whether a query says that its work has finished.
    pub fn is_done(&self, call: &str, status: Status) -> Result<bool> {
        if status == NOT_READY { Ok(false) } else { self.check(call, status).map(|()| true) }
    }

    #[cold]
    fn error(&self, call: &str, status: Status) -> Error {
        let mut text = std::ptr::null();
        // SAFETY: the driver writes a static string, or null for a code that it does not know.
        let text = unsafe {
            (self.cuGetErrorString)(status, &mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        let message = format!("CUDA's {call} failed: {} ({status})", text.to_string_lossy());
        match status {
            2 => Error::OutOfMemory(message),
            // A module that is damaged, too new, or for another GPU.
            200 | 209 | 218 | 222 => Error::Build(message),
            // A shutdown, an ECC error, or a fault in a kernel: the context is dead after each.
            4 | 214 | 220 | 226 | 700 | 702 | 709 | 710 | 714..=719 => Error::DeviceLost(message),
            _ => Error::Driver(message),
        }
    }
}
