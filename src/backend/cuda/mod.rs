//! NVIDIA GPUs, through the driver alone.

mod commands;
mod context;
mod driver;
mod memory;
mod module;
mod stream;

use std::ffi::CStr;
use std::sync::Arc;

use zekit_compiler::emit::ptx::{self, Target};
use zekit_compiler::inspect::Format;
use zekit_compiler::ir::Kernel;

use super::{
    Adapter, Allocation, Backend, Binary, Code, Command, DeviceKind, Discovery, Native,
    NativeDevice, Placement, Program, Properties, Queue, Replay,
};
use crate::error::require;
use crate::{Result, fork};
use commands::Graph;
use context::Context;
use driver::{Driver, attribute, call, status};
use memory::Memory;
use module::Module;
use stream::Stream;

/// The first driver whose graphs can hold launches that start early: CUDA 12.3.
const EARLY_LAUNCH_VERSION: i32 = 12030;

/// Every NVIDIA GPU that can run our PTX.
pub fn discover() -> Discovery {
    let driver = Driver::open()?;
    // SAFETY: the flags must be zero, and are.
    match unsafe { status!(driver, cuInit(0)) } {
        driver::NO_DEVICE => Err("NVIDIA's driver is installed, but sees no GPU".to_owned()),
        status => match driver.check("cuInit", status).and_then(|()| enumerate(driver)) {
            Ok(gpus) if gpus.is_empty() => Err("no GPU has compute capability 5.0 or later".into()),
            found => found.map_err(|error| error.to_string()),
        },
    }
}

fn enumerate(driver: &'static Driver) -> Result<Vec<Box<dyn Adapter>>> {
    let mut count = 0;
    // SAFETY: the output is a live local.
    unsafe { call!(driver, cuDeviceGetCount(&mut count)) }?;
    let gpus = (0..count).filter_map(|ordinal| Gpu::describe(driver, ordinal).transpose());
    gpus.map(|gpu| Ok(Box::new(gpu?) as _)).collect()
}

struct Gpu {
    driver: &'static Driver,
    device: i32,
    /// The [generation](fork::generation) of the process that initialised the driver.
    process: u32,
    target: Target,
    properties: Properties,
}

impl Gpu {
    fn describe(driver: &'static Driver, ordinal: i32) -> Result<Option<Self>> {
        let (mut device, mut memory, mut version, mut name) = (0, 0, 0, [0_u8; 256]);
        let mut uuid = [0; 16];
        // SAFETY: the outputs are live locals, and the name keeps a last zero.
        unsafe {
            call!(driver, cuDriverGetVersion(&mut version))?;
            call!(driver, cuDeviceGet(&mut device, ordinal))?;
            call!(driver, cuDeviceGetUuid_v2(&mut uuid, device))?;
            call!(driver, cuDeviceTotalMem_v2(&mut memory, device))?;
            call!(driver, cuDeviceGetName(name.as_mut_ptr().cast(), 255, device))?;
        }
        let query = |attribute| {
            let mut value = 0;
            // SAFETY: the output is a live local.
            unsafe { call!(driver, cuDeviceGetAttribute(&mut value, attribute, device)) }
                .map(|()| value)
        };
        let major = query(attribute::COMPUTE_CAPABILITY_MAJOR)?;
        let minor = query(attribute::COMPUTE_CAPABILITY_MINOR)?;
        let Some(mut target) = Target::for_major(major) else { return Ok(None) };
        if version < EARLY_LAUNCH_VERSION {
            target = target.min(Target::Ampere);
        }
        let axes = |[x, y, z]: [u32; 3]| {
            Result::<_>::Ok([query(x)?, query(y)?, query(z)?].map(|limit| limit as u32))
        };
        let properties = Properties {
            name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
            target: Some(format!("sm_{major}{minor}")),
            kind: match query(attribute::INTEGRATED)? {
                0 => DeviceKind::Discrete,
                _ => DeviceKind::Integrated,
            },
            memory: memory as u64,
            max_buffer: memory as u64,
            compute_units: query(attribute::MULTIPROCESSOR_COUNT)? as u32,
            max_group_size: query(attribute::MAX_THREADS_PER_BLOCK)? as u32,
            local_memory: query(attribute::MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as u32,
            f64_slowdown: Some(query(attribute::SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)? as u32),
            cache: query(attribute::L2_CACHE_SIZE)? as u32,
            sub_group_size: ptx::SUB_GROUP_SIZE,
            sub_group_sizes: vec![ptx::SUB_GROUP_SIZE],
            vendor: "NVIDIA".into(),
            uuid: Some(uuid),
            driver_version: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
            offset_alignment: memory::ALIGNMENT,
            max_group_extent: axes(attribute::MAX_BLOCK_DIMS)?,
            max_groups: axes(attribute::MAX_GRID_DIMS)?,
            max_argument_bytes: 4096,
            f64: true,
            f16: (major, minor) >= (5, 3),
            atomics_64: true,
            has_forward_progress: true,
            has_fragile_barriers: false,
            formats: vec![Format::Ptx],
            spirv_version: None,
        };
        Ok(Some(Self { driver, device, process: fork::generation(), target, properties }))
    }

    fn within(&self, context: Context) -> Box<dyn Backend> {
        let (target, local_memory) = (self.target, self.properties.local_memory);
        Box::new(Open { context: Arc::new(context), target, local_memory })
    }
}

impl Adapter for Gpu {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(self.within(Context::primary(self.driver, self.device, self.process)?))
    }

    unsafe fn adopt(&self, native: NativeDevice) -> Result<Option<Box<dyn Backend>>> {
        // SAFETY: the caller's promise.
        let context = unsafe { Context::borrowed(self.driver, native.context as _, self.process) }?;
        Ok((context.device == self.device).then(|| self.within(context)))
    }
}

struct Open {
    context: Arc<Context>,
    target: Target,
    local_memory: u32,
}

impl Backend for Open {
    fn allocate(&self, bytes: usize, placement: Placement) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(Memory::new(&self.context, bytes, placement)?))
    }

    unsafe fn wrap(&self, memory: Native, bytes: usize) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(Memory::borrowed(&self.context, memory, bytes)?))
    }

    fn load(&self, kernel: &Kernel) -> Result<Box<dyn Program>> {
        let module =
            Module::new(&self.context, ptx::emit(kernel, self.target).into(), self.local_memory)?;
        let mut function = module.function(kernel.name)?;
        function.entry.local_bytes = kernel.local_bytes() as u32;
        function.entry.starts_early = self.target >= Target::Hopper;
        Ok(Box::new(function))
    }

    fn build(&self, code: &Code<'_>) -> Result<Box<dyn Binary>> {
        require!(
            code.options.trim().is_empty(),
            "PTX takes no build options, but got `{}`",
            code.options
        );
        Ok(Box::new(Module::new(&self.context, code.bytes.to_vec(), self.local_memory)?))
    }

    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>> {
        Ok(Box::new(Graph::new(&self.context, commands)))
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(Stream::new(&self.context)?))
    }

    unsafe fn wrap_queue(&self, queue: Native) -> Result<Box<dyn Queue>> {
        // SAFETY: the caller's promise.
        Ok(Box::new(unsafe { Stream::borrowed(&self.context, queue as _) }?))
    }

    fn native(&self) -> NativeDevice {
        NativeDevice { context: self.context.handle.0 as _, device: self.context.device as _ }
    }
}
