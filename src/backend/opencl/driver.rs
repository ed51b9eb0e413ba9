//! Calling the ICD loader: errors, the trace, queries, and who releases what.

use std::ffi::c_void;
use std::ptr::null_mut;

use bytemuck::Pod;
use libloading::Library;

use super::api::{self, Core, Handle, Intermediate, Specialization, cl_int};
use crate::{Error, Result, fork};

/// What NVIDIA's driver returns after a kernel has touched memory that is not its own.
const NVIDIA_ILLEGAL_ACCESS: cl_int = -9999;

const WAITS: [&str; 2] = ["clGetEventInfo", "clWaitForEvents"];

/// The loader, which is never unloaded.
pub struct Driver {
    pub core: Core,
    pub intermediate: Option<Intermediate>,
    pub specialization: Option<Specialization>,
    /// That of the process that opened it. A child inherits none of the drivers' threads.
    generation: u32,
}

/// Calls a function that returns a status.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:expr),*)) => {
        $driver.call(stringify!($name), || ($driver.core.$name)($($argument),*))
    };
}

/// Calls a function whose last parameter is for its status, and owns the object that it returns.
macro_rules! create {
    ($driver:expr, $kind:ident, $name:ident($($argument:expr),*)) => {
        $driver.create($crate::backend::opencl::driver::Kind::$kind, stringify!($name), |status| {
            ($driver.core.$name)($($argument,)* status)
        })
    };
}

/// A [`Query`] by one of the `clGet…Info` functions, given all but its last three arguments.
macro_rules! query {
    ($driver:expr, $name:ident($($argument:expr),*)) => {
        $crate::backend::opencl::driver::Query(move |size, value, needed| {
            $crate::backend::opencl::driver::call!($driver, $name($($argument,)* size, value, needed))
        })
    };
}
pub(super) use {call, create, query};

impl Driver {
    /// Opens the loader for the rest of the process, or says what is missing.
    pub fn open() -> Result<&'static Self, String> {
        // SAFETY: this is the system's loader, whose initialisers are meant to run on loading.
        #[cfg(unix)]
        let library = unsafe {
            Library::new(match cfg!(target_vendor = "apple") {
                true => "/System/Library/Frameworks/OpenCL.framework/OpenCL",
                false => "libOpenCL.so.1",
            })
        };
        // SAFETY: as above. Only the system's folder is searched.
        #[cfg(windows)]
        let library = unsafe {
            use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};
            Library::load_with_flags("OpenCL.dll", LOAD_LIBRARY_SEARCH_SYSTEM32).map(Into::into)
        };
        let library = &*std::mem::ManuallyDrop::<Library>::new(library.map_err(|_| {
            "the OpenCL loader is not installed: install it (ocl-icd-libopencl1 on Debian and \
             Ubuntu) and your device's OpenCL driver"
        })?);
        Ok(Box::leak(Box::new(Self {
            core: Core::resolve(library)
                .ok_or("the OpenCL loader is older than OpenCL 1.2: install a newer one")?,
            intermediate: Intermediate::resolve(library),
            specialization: Specialization::resolve(library),
            generation: fork::generation(),
        })))
    }

    /// Fails in a forked child, where a driver or one of our locks might wait for ever.
    pub fn check_process(&self) -> Result<()> {
        match self.generation == fork::generation() {
            true => Ok(()),
            false => Err(Error::DeviceLost(
                "OpenCL cannot be used in a child that was forked after its first use".into(),
            )),
        }
    }

    /// Makes a call and gives its status. Every call that has one goes through here.
    pub fn status(&self, name: &str, call: impl FnOnce() -> cl_int) -> Result<cl_int> {
        self.check_process()?;
        let status = call();
        log::trace!(target: "zekit::driver", "{name}: {}", describe(status));
        Ok(status)
    }

    pub fn call(&self, name: &str, call: impl FnOnce() -> cl_int) -> Result<()> {
        check(name, self.status(name, call)?)
    }

    /// Makes a call that returns an object, and writes its status where it is told.
    pub fn create(
        &'static self,
        kind: Kind,
        name: &str,
        call: impl FnOnce(*mut cl_int) -> Handle,
    ) -> Result<Owned> {
        let (mut handle, mut status) = (0, api::CL_SUCCESS);
        self.call(name, || {
            handle = call(&mut status);
            status
        })?;
        Ok(Owned { driver: self, kind, handle })
    }
}

fn describe(status: cl_int) -> String {
    match api::STATUSES.iter().find(|&&(_, known)| known == status) {
        Some((name, _)) => (*name).to_owned(),
        None => format!("status {status}"),
    }
}

/// Turns a status into an error that names the call.
pub fn check(name: &str, status: cl_int) -> Result<()> {
    let error = match status {
        api::CL_SUCCESS => return Ok(()),
        api::CL_MEM_OBJECT_ALLOCATION_FAILURE | api::CL_OUT_OF_HOST_MEMORY => Error::OutOfMemory,
        api::CL_DEVICE_NOT_AVAILABLE
        | api::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
        | NVIDIA_ILLEGAL_ACCESS => Error::DeviceLost,
        // Once a queue has been accepted, only a kernel's fault makes it invalid. Likewise, a wait
        // needs no resources, and this is how some drivers report a fault.
        api::CL_INVALID_COMMAND_QUEUE if name == "clGetCommandQueueInfo" => Error::InvalidArgument,
        api::CL_INVALID_COMMAND_QUEUE => Error::DeviceLost,
        api::CL_OUT_OF_RESOURCES if WAITS.contains(&name) => Error::DeviceLost,
        // A parameter's size may be known only to the driver.
        api::CL_INVALID_ARG_SIZE => Error::InvalidArgument,
        _ => Error::Driver,
    };
    Err(error(format!("OpenCL's {name} failed: {}", describe(status))))
}

/// The error for a command that ended abnormally, after which OpenCL promises nothing of a context.
pub fn terminated(status: cl_int) -> Error {
    Error::DeviceLost(format!("an OpenCL command ended abnormally: {}", describe(status)))
}

/// Asks for a property, given the room for it, where to put it, and where to put its size.
pub struct Query<F: Fn(usize, *mut c_void, *mut usize) -> Result<()>>(pub F);

impl<F: Fn(usize, *mut c_void, *mut usize) -> Result<()>> Query<F> {
    /// A property of type `T`.
    pub fn value<T: Pod>(self) -> Result<T> {
        let mut value = T::zeroed();
        self.0(size_of::<T>(), (&raw mut value).cast(), null_mut())?;
        Ok(value)
    }

    /// A property that is an array of `T`.
    pub fn list<T: Pod>(self) -> Result<Vec<T>> {
        let mut bytes = 0;
        self.0(0, null_mut(), &mut bytes)?;
        let mut list = crate::platform::zeros::<T>(bytes.div_ceil(size_of::<T>()))?;
        if bytes > 0 {
            self.0(bytes, list.as_mut_ptr().cast(), null_mut())?;
        }
        Ok(list)
    }

    /// A property that is a string.
    pub fn text(self) -> Result<String> {
        let bytes = self.list::<u8>()?;
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(text).trim().to_owned())
    }
}

/// What an object is, and so which function releases it.
#[derive(Clone, Copy)]
pub enum Kind {
    Context,
    Queue,
    Memory,
    Program,
    Kernel,
    Event,
}

/// One reference to an object. OpenCL keeps alive whatever that was made from, and whatever queued
/// work uses.
pub struct Owned {
    pub driver: &'static Driver,
    kind: Kind,
    handle: Handle,
}

impl Owned {
    /// Takes over a reference.
    ///
    /// # Safety
    /// The caller must hold one to `handle`, an object of that kind.
    pub unsafe fn new(driver: &'static Driver, kind: Kind, handle: Handle) -> Self {
        Self { driver, kind, handle }
    }

    pub fn handle(&self) -> Handle {
        self.handle
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let Self { driver, kind, handle } = *self;
        // SAFETY: we hold this reference, and give it up once. A failure is in the trace.
        let _ = unsafe {
            match kind {
                Kind::Context => call!(driver, clReleaseContext(handle)),
                Kind::Queue => call!(driver, clReleaseCommandQueue(handle)),
                Kind::Memory => call!(driver, clReleaseMemObject(handle)),
                Kind::Program => call!(driver, clReleaseProgram(handle)),
                Kind::Kernel => call!(driver, clReleaseKernel(handle)),
                Kind::Event => call!(driver, clReleaseEvent(handle)),
            }
        };
    }
}
