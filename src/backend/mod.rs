//! The few things that zekit asks of a driver.
//!
//! This layer trusts its caller: the [runtime](crate::runtime) checks every size and argument,
//! keeps objects alive while they are in use, never mixes two devices' objects, and makes device
//! loss sticky. A back end reports only what a caller could not foresee.
//!
//! Each object keeps alive what it was made from, so they may be dropped in any order, and on any
//! thread. In a forked child, a GPU's calls fail and its destructors do nothing.

#[cfg(target_arch = "wasm32")]
pub mod browser;
pub mod cpu;
#[cfg(any(unix, windows))]
pub mod cuda;
#[cfg(any(unix, windows))]
pub mod level_zero;
#[cfg(any(unix, windows))]
pub mod opencl;
pub mod webgpu;

use std::any::Any;
use std::ptr::NonNull;
use std::time::Duration;

use zekit_compiler::inspect::{Format, Signature};
use zekit_compiler::ir::Kernel;

use crate::Result;

/// What a device is and what it can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    /// The name that its driver gives it.
    pub name: String,
    /// Who made it.
    pub vendor: String,
    /// The same through every back end that sees it, if its driver says.
    pub uuid: Option<[u8; 16]>,
    /// Its driver's version.
    pub driver_version: String,
    /// Its architecture, such as `acm-g10`, `sm_90` or `avx2`, if zekit knows it.
    pub target: Option<String>,
    /// Where it sits.
    pub kind: DeviceKind,
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes in the largest buffer that kernels can address.
    pub max_buffer: u64,
    /// A buffer argument's offset must be a multiple of this many bytes.
    pub offset_alignment: u32,
    /// Independent cores: threads, streaming multiprocessors or Xe cores.
    pub compute_units: u32,
    /// Work-items in the largest group that any traced kernel can have.
    pub max_group_size: u32,
    /// Work-items along each axis of a group.
    pub max_group_extent: [u32; 3],
    /// Groups along each axis of a launch.
    pub max_groups: [u32; 3],
    /// Bytes in all the arguments of one launch.
    pub max_argument_bytes: u32,
    /// Bytes of local memory for one group.
    pub local_memory: u32,
    /// Bytes in the cache that traced kernels' hints act on, or 0 if they have no effect.
    pub cache: u32,
    /// Work-items of a traced kernel that can shuffle among themselves: a power of two, at most 32.
    pub sub_group_size: u32,
    /// The sub-group sizes that the hardware has.
    pub sub_group_sizes: Vec<u32>,
    /// Whether kernels can use binary64.
    pub f64: bool,
    /// How many times as long that takes as binary32, if its driver says.
    pub f64_slowdown: Option<u32>,
    /// Whether kernels can compute in binary16.
    pub f16: bool,
    /// Whether kernels can use 64-bit atomics.
    pub atomics_64: bool,
    /// Whether a group that has started keeps running, so that another may wait for it. Groups
    /// start in no fixed order, so they must number themselves with an atomic counter. Such a
    /// device also has 64-bit atomics, and sub-groups that can run collectives on their own.
    pub has_forward_progress: bool,
    /// Whether a team meets at barriers that its driver may miscompile in a loop that has no turn.
    pub has_fragile_barriers: bool,
    /// The kinds of module that it can build.
    pub formats: Vec<Format>,
    /// The newest SPIR-V that it takes, as major and minor.
    pub spirv_version: Option<(u8, u8)>,
}

/// Where a device sits, from the least to the most likely to be fast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// The host's own cores, directly or through a driver.
    #[default]
    Cpu,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A GPU with memory of its own.
    Discrete,
}

/// Where memory lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Fastest for kernels. The host may not touch it.
    Device,
    /// In the host's memory, where kernels and copies can reach it too.
    Host,
    /// For both in turn, wherever that suits the device. On CUDA it is as `Host`.
    Shared,
}

/// A driver's own handle or address.
pub type Native = usize;

/// A driver's own handles for an open device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NativeDevice {
    /// A `ze_context_handle_t`, `CUcontext` or `cl_context`.
    pub context: Native,
    /// A `ze_device_handle_t`, `CUdevice` or `cl_device_id`.
    pub device: Native,
}

/// A device that was found and not yet opened.
pub trait Adapter: Send + Sync {
    /// What it is.
    fn properties(&self) -> &Properties;

    /// Opens it afresh, so that a device can be opened again after it was lost.
    fn open(&self) -> Result<Box<dyn Backend>>;

    /// Opens it in the caller's context, which is never destroyed. `None` if the handles are
    /// another device's.
    ///
    /// # Safety
    /// The handles must be this back end's, and outlive everything made from the result.
    unsafe fn adopt(&self, native: NativeDevice) -> Result<Option<Box<dyn Backend>>>;
}

/// A user's module, in a format that the device takes.
pub struct Code<'a> {
    /// What `bytes` are.
    pub format: Format,
    /// The module. Text is UTF-8 without a zero.
    pub bytes: &'a [u8],
    /// Options for the driver's compiler, without a zero.
    pub options: &'a str,
    /// Specialisation constants of a SPIR-V module: each one's id and its value's bytes.
    pub constants: &'a [(u32, Vec<u8>)],
}

/// An open device.
pub trait Backend: Any + Send + Sync {
    /// At least one byte, aligned to 64, with undefined contents.
    fn allocate(&self, bytes: usize, placement: Placement) -> Result<Box<dyn Allocation>>;

    /// The caller's own memory, which is never freed: a pointer, or on OpenCL a `cl_mem`. Refuses
    /// what the driver says is not this device's, or is too short.
    ///
    /// # Safety
    /// The memory must outlive the result.
    unsafe fn wrap(&self, memory: Native, bytes: usize) -> Result<Box<dyn Allocation>>;

    /// Compiles a traced kernel that is within the device's limits. Its arguments are its buffers,
    /// then four bytes for each word, and it is launched along the first axis only.
    fn load(&self, kernel: &Kernel) -> Result<Box<dyn Program>>;

    /// Builds a user's module. A failure is an [`Error::Build`](crate::Error::Build) with the log.
    fn build(&self, code: &Code<'_>) -> Result<Box<dyn Binary>>;

    /// Prepares one or more commands, to be replayed on any of this device's queues.
    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>>;

    /// A new queue.
    fn queue(&self) -> Result<Box<dyn Queue>>;

    /// The caller's own in-order stream, immediate list or queue, which is never destroyed.
    ///
    /// # Safety
    /// It must belong to this device's context, and outlive the result.
    unsafe fn wrap_queue(&self, queue: Native) -> Result<Box<dyn Queue>>;

    /// The driver's handles.
    fn native(&self) -> NativeDevice;

    /// Makes its adapter's properties its own, where an adopted device may allow less or more.
    fn amend(&self, _: &mut Properties) {}

    /// The cores, if this device is the host itself and so can run native loops too.
    fn cores(&self) -> Option<&cpu::Cores> {
        None
    }
}

/// Memory. A back end gets its own type back by downcasting.
pub trait Allocation: Any + Send + Sync {
    /// Where the host finds it, which never changes. Always there unless it is device memory.
    fn host_address(&self) -> Option<NonNull<u8>>;

    /// What [`Backend::wrap`] would take.
    fn native(&self) -> Native;

    /// Whether it is known to have held only zeros when it was made.
    fn is_zeroed(&self) -> bool {
        false
    }

    /// Called, with no work using it, before the host touches memory that is new or was last
    /// [the device's](Self::release_to_device).
    fn acquire_for_host(&self) -> Result<()> {
        Ok(())
    }

    /// Called before work uses memory that was last [the host's](Self::acquire_for_host).
    fn release_to_device(&self) -> Result<()> {
        Ok(())
    }
}

/// A user's module, built.
pub trait Binary: Send + Sync {
    /// What the driver knows of its kernels. Asked only for formats that zekit cannot inspect.
    fn signatures(&self) -> Result<Vec<Signature>>;
    /// One of its kernels, which exists.
    fn program(&self, name: &str) -> Result<Box<dyn Program>>;
    /// The module in the device's own [format](Format), if it can be loaded again from that.
    fn native_binary(&self) -> Result<Option<Vec<u8>>>;
}

/// A compiled kernel, which several threads may launch at once.
pub trait Program: Any + Send + Sync {
    /// What it allows and needs.
    fn limits(&self) -> ProgramLimits;
}

/// What one kernel allows and needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramLimits {
    /// Work-items in its largest group.
    pub max_group_size: u32,
    /// Bytes of local memory that it uses besides its arguments'.
    pub local_bytes: u32,
}

/// A place in an allocation.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    /// The allocation.
    pub allocation: &'a dyn Allocation,
    /// Bytes from its start.
    pub offset: usize,
}

/// One argument of a launch.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A pointer.
    Buffer(Location<'a>),
    /// A number or a structure.
    Value(&'a [u8]),
    /// This many bytes of local memory. On CUDA this is no parameter: it comes last, and is the
    /// launch's dynamic shared memory.
    Local(u32),
}

/// One piece of work. None is empty.
#[derive(Clone, Copy)]
pub enum Command<'a> {
    /// Runs a kernel.
    Launch {
        /// The kernel.
        program: &'a dyn Program,
        /// Groups along each axis.
        groups: [u32; 3],
        /// Work-items of a group along each axis.
        group_size: [u32; 3],
        /// Its arguments, whose values are copied at once.
        arguments: &'a [Argument<'a>],
    },
    /// Copies between ranges that do not overlap, of any placement.
    Copy {
        /// The source.
        from: Location<'a>,
        /// The destination.
        to: Location<'a>,
        /// How many bytes.
        bytes: usize,
    },
    /// Repeats a pattern of 1, 2, 4, 8 or 16 bytes, whose length divides the offset and the size.
    Fill {
        /// The destination.
        to: Location<'a>,
        /// How many bytes.
        bytes: usize,
        /// The pattern, which is copied at once.
        pattern: &'a [u8],
    },
    /// Copies in from the host's ordinary memory. Never recorded.
    Write {
        /// The source.
        from: *const u8,
        /// The destination.
        to: Location<'a>,
        /// How many bytes.
        bytes: usize,
    },
    /// Copies out to the host's ordinary memory. Never recorded.
    Read {
        /// The source.
        from: Location<'a>,
        /// The destination.
        to: *mut u8,
        /// How many bytes.
        bytes: usize,
    },
}

/// Recorded commands. Each sees everything that those before it wrote.
pub trait Replay: Any + Send {}

/// What a queue is given.
pub enum Work<'a> {
    /// One command.
    Command(Command<'a>),
    /// A recording. The runtime has seen its last replay finish.
    Replay(&'a mut dyn Replay),
}

/// Work in order: each piece sees everything that those before it wrote, and starts without any
/// further call.
pub trait Queue: Send {
    /// Adds work. If `timed`, it returns an event for the work's end that knows its duration.
    ///
    /// # Safety
    /// Until an event or [`wait`](Self::wait) shows that it has finished, everything that it names
    /// must stay alive, and nothing unordered with it may touch memory that it writes or write
    /// memory that it reads. Its kernels must stay within their buffers.
    unsafe fn submit(&mut self, work: Work<'_>, timed: bool) -> Result<Option<Box<dyn Event>>>;

    /// An event for the end of everything added so far.
    fn mark(&mut self) -> Result<Box<dyn Event>>;

    /// Makes later work wait for an event of this device, which is kept alive until that work ends.
    fn wait_for(&mut self, event: &dyn Event) -> Result<()>;

    /// Whether everything added so far finished within `timeout`. If so, the host sees what it wrote.
    fn wait(&mut self, timeout: Duration) -> Result<bool>;

    /// What [`Backend::wrap_queue`] would take.
    fn native(&self) -> Native;
}

/// A point in a queue. The runtime keeps it alive until it has been reached.
pub trait Event: Any + Send + Sync {
    /// Whether it was reached within `timeout`. If so, the host sees what earlier work wrote.
    fn wait(&self, timeout: Duration) -> Result<bool>;
    /// How long its timed work took by the device's clock, once it has been reached.
    fn seconds(&self) -> Result<f64>;
}

/// A back end's devices, or why it has none and what the user can do about that.
pub type Discovery = std::result::Result<Vec<Box<dyn Adapter>>, String>;

/// Gives a back end its own type back.
pub(crate) fn own<T: Any>(object: &dyn Any) -> &T {
    object.downcast_ref().expect("the runtime passes a back end only its own objects")
}

/// Waits by asking `is_done`, for drivers whose own waits have no time limit.
pub(crate) fn poll(timeout: Duration, mut is_done: impl FnMut() -> Result<bool>) -> Result<bool> {
    /// Waits up to this long do not sleep, since a sleep lasts a tenth of a millisecond.
    const EAGER: Duration = Duration::from_millis(5);
    let mut start = None;
    while !is_done()? {
        match start.get_or_insert_with(crate::platform::Instant::now).elapsed() {
            waited if waited >= timeout => return Ok(false),
            waited if waited < EAGER => std::hint::spin_loop(),
            _ => std::thread::sleep(Duration::from_micros(20)),
        }
    }
    Ok(true)
}
