//! The host's own cores, running kernels in the interpreter.

mod cores;
mod pool;
mod queue;

use std::ptr::NonNull;
use std::sync::Arc;

use zekit_compiler::interpreter;
use zekit_compiler::ir::Kernel;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::Team;

pub use cores::{Cores, Rounds};

use super::{
    Adapter, Allocation, Backend, Binary, Code, Command, DeviceKind, Discovery, Native,
    NativeDevice, Placement, Program, ProgramLimits, Properties, Queue, Replay,
};
use crate::error::require;
use crate::{Error, Result, platform};

/// The most threads that a device may have.
pub const MAX_THREADS: usize = 1024;
const MAX_GROUP_SIZE: u32 = 1024;
/// Bytes in a cache line, and in the widest number.
const LINE: usize = 64;
const ELEMENT: usize = 8;

/// The CPU as a device.
pub struct Cpu {
    properties: Properties,
    level: Level,
}

impl Cpu {
    /// The CPU with `threads` threads and an instruction set. Either defaults to what the
    /// environment asks for, and otherwise to the most there is.
    pub fn new(threads: Option<usize>, level: Option<Level>) -> Result<Self> {
        let threads = threads.map_or_else(default_threads, Ok)?;
        require!(
            (1..=MAX_THREADS).contains(&threads),
            "the CPU device takes 1 to {MAX_THREADS} threads, not {threads}"
        );
        let level = level.map_or_else(default_level, Ok)?;
        let memory = platform::memory();
        let properties = Properties {
            name: format!("{} CPU", std::env::consts::ARCH),
            target: Some(level.name().to_owned()),
            kind: DeviceKind::Cpu,
            memory,
            max_buffer: memory,
            compute_units: threads as u32,
            offset_alignment: ELEMENT as u32,
            max_group_size: MAX_GROUP_SIZE,
            max_group_extent: [MAX_GROUP_SIZE, 1, 1],
            max_groups: [i32::MAX as u32, 1, 1],
            max_argument_bytes: 4096,
            local_memory: 1 << 16,
            sub_group_size: Team::MAX_WIDTH,
            sub_group_sizes: vec![Team::MAX_WIDTH],
            f64: true,
            atomics_64: true,
            has_forward_progress: true,
            vendor: "zekit".into(),
            driver_version: env!("CARGO_PKG_VERSION").into(),
            ..Properties::default()
        };
        Ok(Self { properties, level })
    }
}

fn default_threads() -> Result<usize> {
    let Some(text) = platform::setting("ZEKIT_THREADS") else {
        return Ok(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS));
    };
    let problem = || format!("ZEKIT_THREADS must be a whole number, not `{text}`");
    text.trim().parse().map_err(|_| Error::InvalidArgument(problem()))
}

fn default_level() -> Result<Level> {
    let Some(name) = platform::setting("ZEKIT_SIMD") else { return Ok(Level::best()) };
    let levels = Level::available();
    levels.iter().copied().find(|level| level.name() == name).ok_or_else(|| {
        let names = levels.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ");
        Error::InvalidArgument(format!("ZEKIT_SIMD is `{name}`, but this CPU has only: {names}"))
    })
}

/// The one CPU device.
pub fn discover() -> Discovery {
    Ok(vec![Box::new(Cpu::new(None, None).map_err(|error| error.to_string())?)])
}

impl Adapter for Cpu {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(Open(Arc::new(Cores::new(self.properties.compute_units as usize, self.level)))))
    }

    unsafe fn adopt(&self, _: NativeDevice) -> Result<Option<Box<dyn Backend>>> {
        Err(Error::Unsupported("the CPU device has no driver, and so no context to adopt".into()))
    }
}

struct Open(Arc<Cores>);

impl Backend for Open {
    fn allocate(&self, bytes: usize, _: Placement) -> Result<Box<dyn Allocation>> {
        // Memory that is aligned by hand comes from the system untouched, however large it is.
        let mut owned = platform::zeros::<u8>(bytes.saturating_add(LINE))?;
        let start = NonNull::new(owned.as_mut_ptr()).expect("a vector has an address");
        // SAFETY: the offset is less than the spare line.
        let start = unsafe { start.add(start.addr().get().wrapping_neg() % LINE) };
        Ok(Box::new(Block { start, bytes, owned }))
    }

    unsafe fn wrap(&self, memory: Native, bytes: usize) -> Result<Box<dyn Allocation>> {
        let start = NonNull::new(std::ptr::with_exposed_provenance_mut(memory))
            .filter(|_| memory.is_multiple_of(ELEMENT))
            .ok_or_else(|| {
                Error::InvalidArgument(format!(
                    "the CPU device needs an address that is a multiple of {ELEMENT}, not {memory:#x}"
                ))
            })?;
        Ok(Box::new(Block { start, bytes, owned: Vec::new() }))
    }

    fn load(&self, kernel: &Kernel) -> Result<Box<dyn Program>> {
        let (max_group_size, local_bytes) = (kernel.group_size, kernel.local_bytes() as u32);
        Ok(Box::new(Interpreted {
            code: interpreter::Program::new(kernel, self.0.level()),
            limits: ProgramLimits { max_group_size, local_bytes },
        }))
    }

    fn build(&self, _: &Code<'_>) -> Result<Box<dyn Binary>> {
        Err(Error::Unsupported("the CPU device builds no modules".into()))
    }

    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>> {
        Ok(Box::new(queue::List::new(commands)))
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(queue::Immediate(self.0.clone())))
    }

    unsafe fn wrap_queue(&self, _: Native) -> Result<Box<dyn Queue>> {
        Err(Error::Unsupported("the CPU device has no driver, and so no queue to wrap".into()))
    }

    fn native(&self) -> NativeDevice {
        NativeDevice::default()
    }

    fn cores(&self) -> Option<&Cores> {
        Some(&self.0)
    }
}

struct Interpreted {
    code: interpreter::Program,
    limits: ProgramLimits,
}

impl Program for Interpreted {
    fn limits(&self) -> ProgramLimits {
        self.limits
    }
}

/// Native code that the CPU device launches as a kernel of one work-item. It finds its arguments by
/// itself: those of the launch only say what it uses.
#[derive(Clone)]
pub struct Task(pub Arc<dyn Fn() -> Result<()> + Send + Sync>);

impl Program for Task {
    fn limits(&self) -> ProgramLimits {
        ProgramLimits { max_group_size: 1, local_bytes: 0 }
    }
}

struct Block {
    start: NonNull<u8>,
    bytes: usize,
    /// Empty if the memory is the caller's.
    owned: Vec<u8>,
}

// SAFETY: the memory outlives the block, and the runtime orders every access to it.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Allocation for Block {
    fn host_address(&self) -> Option<NonNull<u8>> {
        Some(self.start)
    }

    fn is_zeroed(&self) -> bool {
        !self.owned.is_empty()
    }

    fn native(&self) -> Native {
        self.start.as_ptr().expose_provenance()
    }
}
