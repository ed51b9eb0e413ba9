//! The part of the OpenCL API that zekit calls, under the names of Khronos's header.
#![allow(non_camel_case_types, non_snake_case)]

use std::ffi::{c_char, c_void};

use libloading::Library;

/// Any OpenCL object. Only drivers follow these pointers.
pub type Handle = usize;

pub type MemoryCallback = unsafe extern "system" fn(cl_mem, *mut c_void);
/// Callbacks that we never pass.
type ContextCallback = *const c_void;
type BuildCallback = *const c_void;

macro_rules! types {
    ($($($name:ident),* = $rust:ty;)*) => {
        $($(pub type $name = $rust;)*)*
        #[cfg(test)]
        pub const TYPES: &[(&str, usize)] = &[$($((stringify!($name), size_of::<$rust>()),)*)*];
    };
}

types! {
    cl_platform_id, cl_device_id, cl_context, cl_command_queue = Handle;
    cl_mem, cl_program, cl_kernel, cl_event = Handle;
    cl_int = i32;
    cl_uint = u32;
    cl_bitfield = u64;
    cl_context_properties = isize;
    size_t = usize;
}

macro_rules! constants {
    ($($table:ident: $ty:ty { $($name:ident = $value:expr,)* })*) => {$(
        $(pub const $name: $ty = $value;)*
        #[allow(dead_code)] // The check against the header reads every table.
        pub const $table: &[(&str, $ty)] = &[$((stringify!($name), $name),)*];
    )*};
}

constants! {
    STATUSES: cl_int {
        CL_SUCCESS = 0,
        CL_DEVICE_NOT_FOUND = -1,
        CL_DEVICE_NOT_AVAILABLE = -2,
        CL_COMPILER_NOT_AVAILABLE = -3,
        CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
        CL_OUT_OF_RESOURCES = -5,
        CL_OUT_OF_HOST_MEMORY = -6,
        CL_PROFILING_INFO_NOT_AVAILABLE = -7,
        CL_MEM_COPY_OVERLAP = -8,
        CL_BUILD_PROGRAM_FAILURE = -11,
        CL_MAP_FAILURE = -12,
        CL_MISALIGNED_SUB_BUFFER_OFFSET = -13,
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14,
        CL_KERNEL_ARG_INFO_NOT_AVAILABLE = -19,
        CL_INVALID_VALUE = -30,
        CL_INVALID_PLATFORM = -32,
        CL_INVALID_DEVICE = -33,
        CL_INVALID_CONTEXT = -34,
        CL_INVALID_COMMAND_QUEUE = -36,
        CL_INVALID_MEM_OBJECT = -38,
        CL_INVALID_BINARY = -42,
        CL_INVALID_BUILD_OPTIONS = -43,
        CL_INVALID_PROGRAM_EXECUTABLE = -45,
        CL_INVALID_KERNEL_NAME = -46,
        CL_INVALID_ARG_INDEX = -49,
        CL_INVALID_ARG_VALUE = -50,
        CL_INVALID_ARG_SIZE = -51,
        CL_INVALID_KERNEL_ARGS = -52,
        CL_INVALID_WORK_GROUP_SIZE = -54,
        CL_INVALID_WORK_ITEM_SIZE = -55,
        CL_INVALID_EVENT = -58,
        CL_INVALID_OPERATION = -59,
        CL_INVALID_BUFFER_SIZE = -61,
        CL_INVALID_GLOBAL_WORK_SIZE = -63,
        CL_INVALID_SPEC_ID = -71,
        CL_PLATFORM_NOT_FOUND_KHR = -1001,
    }
    NAMES: cl_uint {
        CL_FALSE = 0,
        CL_COMPLETE = 0,
        CL_PLATFORM_NAME = 0x0902,
        CL_DEVICE_TYPE = 0x1000,
        CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
        CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
        CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
        CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN = 0x1019,
        CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
        CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
        CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
        CL_DEVICE_ENDIAN_LITTLE = 0x1026,
        CL_DEVICE_AVAILABLE = 0x1027,
        CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
        CL_DEVICE_NAME = 0x102B,
        CL_DEVICE_VENDOR = 0x102C,
        CL_DRIVER_VERSION = 0x102D,
        CL_DEVICE_VERSION = 0x102F,
        CL_DEVICE_EXTENSIONS = 0x1030,
        CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035,
        CL_DEVICE_IL_VERSION = 0x105B,
        CL_DEVICE_UUID_KHR = 0x106A,
        CL_DEVICE_WARP_SIZE_NV = 0x4003,
        CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043,
        CL_DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108,
        CL_CONTEXT_DEVICES = 0x1081,
        CL_CONTEXT_PLATFORM = 0x1084,
        CL_QUEUE_CONTEXT = 0x1090,
        CL_QUEUE_DEVICE = 0x1091,
        CL_QUEUE_PROPERTIES = 0x1093,
        CL_MEM_OBJECT_BUFFER = 0x10F0,
        CL_MEM_TYPE = 0x1100,
        CL_MEM_FLAGS = 0x1101,
        CL_MEM_SIZE = 0x1102,
        CL_MEM_REFERENCE_COUNT = 0x1105,
        CL_MEM_CONTEXT = 0x1106,
        CL_MEM_ASSOCIATED_MEMOBJECT = 0x1107,
        CL_MEM_OFFSET = 0x1108,
        CL_PROGRAM_KERNEL_NAMES = 0x1168,
        CL_PROGRAM_BUILD_LOG = 0x1183,
        CL_KERNEL_NUM_ARGS = 0x1191,
        CL_KERNEL_ARG_ADDRESS_QUALIFIER = 0x1196,
        CL_KERNEL_ARG_ACCESS_QUALIFIER = 0x1197,
        CL_KERNEL_ARG_TYPE_NAME = 0x1198,
        CL_KERNEL_ARG_TYPE_QUALIFIER = 0x1199,
        CL_KERNEL_ARG_NAME = 0x119A,
        CL_KERNEL_ARG_ADDRESS_GLOBAL = 0x119B,
        CL_KERNEL_ARG_ADDRESS_LOCAL = 0x119C,
        CL_KERNEL_ARG_ADDRESS_CONSTANT = 0x119D,
        CL_KERNEL_ARG_ACCESS_NONE = 0x11A3,
        CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11B1,
        CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2,
        CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
        CL_BUFFER_CREATE_TYPE_REGION = 0x1220,
        CL_PROFILING_COMMAND_START = 0x1282,
        CL_PROFILING_COMMAND_END = 0x1283,
    }
    FLAGS: cl_bitfield {
        CL_DEVICE_TYPE_CPU = 1 << 1,
        CL_DEVICE_TYPE_ALL = 0xFFFF_FFFF,
        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
        CL_QUEUE_PROFILING_ENABLE = 1 << 1,
        CL_MEM_READ_WRITE = 1 << 0,
        CL_MEM_WRITE_ONLY = 1 << 1,
        CL_MEM_READ_ONLY = 1 << 2,
        CL_MEM_USE_HOST_PTR = 1 << 3,
        CL_MAP_READ = 1 << 0,
        CL_MAP_WRITE = 1 << 1,
        CL_KERNEL_ARG_TYPE_CONST = 1 << 0,
    }
}

macro_rules! functions {
    ($($(#[$doc:meta])* $table:ident { $($name:ident($($argument:ty),*) -> $result:ty;)* })*) => {
        $(
            $(#[$doc])*
            pub struct $table {
                $(pub $name: unsafe extern "system" fn($($argument),*) -> $result,)*
            }

            impl $table {
                /// The entry points, which are valid while `library` stays loaded.
                pub fn resolve(library: &Library) -> Option<Self> {
                    // SAFETY: each type is that function's in the header, as a test confirms.
                    Some(Self { $($name: unsafe { *library.get(stringify!($name)).ok()? },)* })
                }
            }
        )*
        /// Each function's name, result and parameters.
        #[cfg(test)]
        pub const FUNCTIONS: &[(&str, &str, &[&str])] =
            &[$($((stringify!($name), stringify!($result), &[$(stringify!($argument)),*]),)*)*];
    };
}

functions! {
    /// What OpenCL 1.2 has.
    Core {
        clGetPlatformIDs(cl_uint, *mut cl_platform_id, *mut cl_uint) -> cl_int;
        clGetPlatformInfo(cl_platform_id, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clGetExtensionFunctionAddressForPlatform(cl_platform_id, *const c_char) -> *mut c_void;
        clGetDeviceIDs(cl_platform_id, cl_bitfield, cl_uint, *mut cl_device_id, *mut cl_uint)
            -> cl_int;
        clGetDeviceInfo(cl_device_id, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;

        clCreateContext(*const cl_context_properties, cl_uint, *const cl_device_id,
            ContextCallback, *mut c_void, *mut cl_int) -> cl_context;
        clGetContextInfo(cl_context, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clRetainContext(cl_context) -> cl_int;
        clReleaseContext(cl_context) -> cl_int;

        clCreateBuffer(cl_context, cl_bitfield, size_t, *mut c_void, *mut cl_int) -> cl_mem;
        clCreateSubBuffer(cl_mem, cl_bitfield, cl_uint, *const c_void, *mut cl_int) -> cl_mem;
        clSetMemObjectDestructorCallback(cl_mem, MemoryCallback, *mut c_void) -> cl_int;
        clGetMemObjectInfo(cl_mem, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clRetainMemObject(cl_mem) -> cl_int;
        clReleaseMemObject(cl_mem) -> cl_int;

        clCreateProgramWithSource(cl_context, cl_uint, *mut *const c_char, *const size_t,
            *mut cl_int) -> cl_program;
        clBuildProgram(cl_program, cl_uint, *const cl_device_id, *const c_char, BuildCallback,
            *mut c_void) -> cl_int;
        clGetProgramInfo(cl_program, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clGetProgramBuildInfo(cl_program, cl_device_id, cl_uint, size_t, *mut c_void, *mut size_t)
            -> cl_int;
        clReleaseProgram(cl_program) -> cl_int;

        clCreateKernel(cl_program, *const c_char, *mut cl_int) -> cl_kernel;
        clSetKernelArg(cl_kernel, cl_uint, size_t, *const c_void) -> cl_int;
        clGetKernelInfo(cl_kernel, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clGetKernelArgInfo(cl_kernel, cl_uint, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_uint, size_t, *mut c_void,
            *mut size_t) -> cl_int;
        clReleaseKernel(cl_kernel) -> cl_int;

        clCreateCommandQueue(cl_context, cl_device_id, cl_bitfield, *mut cl_int)
            -> cl_command_queue;
        clGetCommandQueueInfo(cl_command_queue, cl_uint, size_t, *mut c_void, *mut size_t)
            -> cl_int;
        clFlush(cl_command_queue) -> cl_int;
        clRetainCommandQueue(cl_command_queue) -> cl_int;
        clReleaseCommandQueue(cl_command_queue) -> cl_int;

        clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, *const size_t, *const size_t,
            *const size_t, cl_uint, *const cl_event, *mut cl_event) -> cl_int;
        clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
            *const cl_event, *mut cl_event) -> cl_int;
        clEnqueueFillBuffer(cl_command_queue, cl_mem, *const c_void, size_t, size_t, size_t,
            cl_uint, *const cl_event, *mut cl_event) -> cl_int;
        clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_uint, size_t, size_t, *const c_void,
            cl_uint, *const cl_event, *mut cl_event) -> cl_int;
        clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_uint, size_t, size_t, *mut c_void,
            cl_uint, *const cl_event, *mut cl_event) -> cl_int;
        clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_uint, cl_bitfield, size_t, size_t, cl_uint,
            *const cl_event, *mut cl_event, *mut cl_int) -> *mut c_void;
        clEnqueueUnmapMemObject(cl_command_queue, cl_mem, *mut c_void, cl_uint, *const cl_event,
            *mut cl_event) -> cl_int;
        clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, *const cl_event, *mut cl_event)
            -> cl_int;
        clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, *const cl_event, *mut cl_event)
            -> cl_int;

        clGetEventInfo(cl_event, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clGetEventProfilingInfo(cl_event, cl_uint, size_t, *mut c_void, *mut size_t) -> cl_int;
        clWaitForEvents(cl_uint, *const cl_event) -> cl_int;
        clReleaseEvent(cl_event) -> cl_int;
    }

    /// From OpenCL 2.1. A loader forwards these blindly, so an older device must not be asked.
    Intermediate {
        clCreateProgramWithIL(cl_context, *const c_void, size_t, *mut cl_int) -> cl_program;
    }

    /// From OpenCL 2.2, likewise.
    Specialization {
        clSetProgramSpecializationConstant(cl_program, cl_uint, size_t, *const c_void) -> cl_int;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::*;

    const PRELUDE: &str = "
        #define CL_TARGET_OPENCL_VERSION 300
        #define CL_USE_DEPRECATED_OPENCL_1_2_APIS
        #include <CL/cl_ext.h>
        typedef void c_void;
        typedef char c_char;
        typedef void (*MemoryCallback)(cl_mem, void *);
        typedef void (*ContextCallback)(const char *, const void *, size_t, void *);
        typedef void (*BuildCallback)(cl_program, void *);
    ";

    /// C reads a pointer's type in the opposite direction.
    fn in_c(rust: &str) -> String {
        let rust = rust.replace("*mut", "*").replace("*const", "const*");
        rust.split_whitespace().rev().collect::<Vec<_>>().join(" ")
    }

    #[test]
    #[ignore = "needs a C compiler, and Khronos's headers under ZEKIT_TOOLS"]
    fn declarations_match_the_opencl_header() {
        fn values<T: std::fmt::Display>(table: &[(&str, T)]) -> Vec<String> {
            table.iter().map(|(name, value)| format!("{name} == {value}")).collect()
        }
        let sizes = TYPES.iter().map(|(name, size)| format!("sizeof({name}) == {size}"));
        let functions = FUNCTIONS.iter().map(|(name, result, parameters)| {
            let parameters: Vec<_> = parameters.iter().map(|ty| in_c(ty)).collect();
            let ty = format!("{}({})", in_c(result), parameters.join(", "));
            format!("__builtin_types_compatible_p(__typeof__({name}), {ty})")
        });
        let constants = [values(STATUSES), values(NAMES), values(FLAGS)].concat();
        let claims = constants.into_iter().chain(sizes).chain(functions);
        let claims: String =
            claims.map(|claim| format!("_Static_assert({claim}, \"{claim}\");\n")).collect();

        let tools = std::env::var("ZEKIT_TOOLS").expect("ZEKIT_TOOLS names the tools folder");
        let mut compiler = Command::new("cc")
            .args(["-fsyntax-only", "-idirafter", &format!("{tools}/conda/include"), "-xc", "-"])
            .stdin(Stdio::piped())
            .spawn()
            .expect("cc starts");
        write!(compiler.stdin.take().unwrap(), "{PRELUDE}{claims}").unwrap();
        assert!(compiler.wait().unwrap().success());
    }
}
