//! Asks a driver for its GPUs, and each GPU what it can do.

use std::ptr::null_mut;

use zekit_compiler::emit::spirv;
use zekit_compiler::inspect::Format;
use zekit_level_zero_sys as ze;

use super::context::Context;
use super::driver::Driver;
use super::event::Clock;
use super::loader::Loader;
use super::owned::Handle;
use super::session::Session;
use super::status::{call, enumerate, text};
use super::targets::{self, INTEL};
use crate::backend::{Adapter, Backend, DeviceKind, NativeDevice, Properties};
use crate::{Error, Result};

/// A kernel that needs many registers can be held to less than the device's limit, but on no
/// Intel GPU to less than this.
const GROUP_SIZE_FOR_ANY_KERNEL: u32 = 256;
/// Where Intel's compiler addresses a buffer by 32-bit offsets, its base must be a multiple of this.
const OFFSET_ALIGNMENT: u32 = 4;

/// A GPU as its driver lists it. That is a card or a tile, as `ZE_FLAT_DEVICE_HIERARCHY` says, and
/// since nothing here asks for a card's tiles or a tile's card, never both.
#[derive(Clone)]
pub(super) struct Gpu {
    pub loader: &'static Loader,
    pub driver: Driver,
    pub device: Handle<ze::_ze_device_handle_t>,
    /// The group of queues that can run kernels.
    pub queue_group: u32,
    pub max_fill_pattern: usize,
    /// Bytes in the largest allocation that needs no relaxed limit.
    pub usual_max_buffer: u64,
    /// Work-items in the largest group of a kernel that needs few registers.
    pub max_group_size: u32,
    pub has_shared_memory: bool,
    pub kernel_clock: Clock,
    pub global_clock: Clock,
    pub properties: Properties,
}

impl Adapter for Gpu {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(Session::new(Context::new(self.clone())?)))
    }

    unsafe fn adopt(&self, native: NativeDevice) -> Result<Option<Box<dyn Backend>>> {
        if native.device != self.device.0.addr() {
            return Ok(None);
        }
        let context = Context::lent(self.clone(), native.context as ze::ze_context_handle_t)?;
        Ok(Some(Box::new(Session::new(context))))
    }
}

/// Each of a driver's GPUs, or why it cannot be used.
pub(super) fn gpus(
    loader: &'static Loader,
    driver: Handle<ze::_ze_driver_handle_t>,
) -> Vec<Result<Gpu>> {
    let list = || {
        let (api, driver) = (loader.api()?, Driver::describe(loader, driver)?);
        // SAFETY: the driver is live, and `devices` is null or has room for `count`.
        let devices = enumerate(null_mut(), |count, devices| unsafe {
            call!(api, zeDeviceGet(driver.handle.0, count, devices))
        })?;
        let describe = |device| match Answers::ask(api, &driver, device) {
            Ok(answers) => Some(answers?.into_gpu(loader, driver, Handle(device))),
            Err(error) => Some(Err(error)),
        };
        Ok(devices.into_iter().filter_map(describe).collect())
    };
    list().unwrap_or_else(|error| vec![Err(error)])
}

/// What a driver says of one device.
#[derive(Default)]
struct Answers {
    general: ze::ze_device_properties_t,
    ip_version: u32,
    compute: ze::ze_device_compute_properties_t,
    module: ze::ze_device_module_properties_t,
    access: ze::ze_device_memory_access_properties_t,
    memories: Vec<ze::ze_device_memory_properties_t>,
    queue_groups: Vec<ze::ze_command_queue_group_properties_t>,
}

impl Answers {
    /// `None` for a device that is no GPU.
    fn ask(
        api: &ze::Functions,
        driver: &Driver,
        device: ze::ze_device_handle_t,
    ) -> Result<Option<Self>> {
        let (mut answers, mut ip) = (Self::default(), ze::ze_device_ip_version_ext_t::default());
        if driver.has_ip_versions {
            answers.general.pNext = (&raw mut ip).cast();
        }
        if driver.api_version >= ze::ZE_API_VERSION_1_2 {
            answers.general.stype = ze::ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
        }
        // SAFETY: the device is live, each structure carries its type, and each array is null or
        // has room for `count`.
        unsafe {
            call!(api, zeDeviceGetProperties(device, &mut answers.general))?;
            if answers.general.r#type != ze::ZE_DEVICE_TYPE_GPU {
                return Ok(None);
            }
            call!(api, zeDeviceGetComputeProperties(device, &mut answers.compute))?;
            call!(api, zeDeviceGetModuleProperties(device, &mut answers.module))?;
            call!(api, zeDeviceGetMemoryAccessProperties(device, &mut answers.access))?;
            answers.memories = enumerate(Default::default(), |count, array| {
                call!(api, zeDeviceGetMemoryProperties(device, count, array))
            })?;
            answers.queue_groups = enumerate(Default::default(), |count, array| {
                call!(api, zeDeviceGetCommandQueueGroupProperties(device, count, array))
            })?;
        }
        Ok(Some(Self { ip_version: ip.ipVersion, ..answers }))
    }

    fn into_gpu(
        self,
        loader: &'static Loader,
        driver: Driver,
        device: Handle<ze::_ze_device_handle_t>,
    ) -> Result<Gpu> {
        let properties = self.properties(&driver);
        let name = &properties.name;
        if properties.spirv_version < Some(spirv::VERSION) {
            let (major, minor) = spirv::VERSION;
            let reason = format!("{name} does not take SPIR-V {major}.{minor}; update its driver");
            return Err(Error::Unsupported(reason));
        }
        let (queue_group, queues) = (0..)
            .zip(&self.queue_groups)
            .find(|(_, group)| group.flags & ze::ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE != 0)
            .ok_or_else(|| Error::Unsupported(format!("{name} has no queue that runs kernels")))?;
        let shared = self.access.sharedSingleDeviceAllocCapabilities;
        Ok(Gpu {
            loader,
            driver,
            device,
            queue_group,
            max_fill_pattern: queues.maxMemoryFillPatternSize,
            usual_max_buffer: self.general.maxMemAllocSize,
            max_group_size: self.compute.maxTotalGroupSize,
            has_shared_memory: shared & ze::ZE_MEMORY_ACCESS_CAP_FLAG_RW != 0,
            kernel_clock: self.clock(self.general.kernelTimestampValidBits),
            global_clock: self.clock(self.general.timestampValidBits),
            properties,
        })
    }

    fn clock(&self, bits: u32) -> Clock {
        let resolution = self.general.timerResolution as f64;
        let hertz = match self.general.stype {
            ze::ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 => resolution,
            _ => 1e9 / resolution,
        };
        Clock { hertz, bits }
    }

    fn properties(&self, driver: &Driver) -> Properties {
        let Self { general, compute, module, .. } = self;
        let is_intel = general.vendorId == INTEL;
        let is_integrated = general.flags & ze::ZE_DEVICE_PROPERTY_FLAG_INTEGRATED != 0;
        // Some drivers list no memory for a GPU that shares the host's.
        let listed = self.memories.iter().map(|each| each.totalSize).sum();
        let memory = general.maxMemAllocSize.max(listed);
        let sub_group_sizes: Vec<_> =
            compute.subGroupSizes.into_iter().take(compute.numSubGroupSizes as usize).collect();
        let can_shuffle = sub_group_sizes.contains(&spirv::SUB_GROUP_SIZE);
        let spirv = module.spirvVersionSupported;
        Properties {
            f64_slowdown: None,
            name: text(&general.name),
            vendor: if is_intel { "Intel".into() } else { format!("{:#06x}", general.vendorId) },
            uuid: Some(general.uuid).filter(|uuid| *uuid != [0; 16]),
            driver_version: if is_intel {
                intel_version(driver.api_version, driver.version)
            } else {
                driver.version.to_string()
            },
            target: targets::detect(general.vendorId, self.ip_version, general.deviceId)
                .map(Into::into),
            kind: if is_integrated { DeviceKind::Integrated } else { DeviceKind::Discrete },
            memory,
            max_buffer: if driver.relaxes_limits { memory } else { general.maxMemAllocSize },
            offset_alignment: OFFSET_ALIGNMENT,
            compute_units: general.numSlices.saturating_mul(general.numSubslicesPerSlice).max(1),
            max_group_size: GROUP_SIZE_FOR_ANY_KERNEL
                .min(compute.maxTotalGroupSize)
                .min(compute.maxGroupSizeX),
            max_group_extent: [compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ],
            max_groups: [compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ],
            max_argument_bytes: module.maxArgumentsSize,
            local_memory: compute.maxSharedLocalMemory,
            sub_group_size: if can_shuffle { spirv::SUB_GROUP_SIZE } else { 1 },
            sub_group_sizes,
            f64: module.flags & ze::ZE_DEVICE_MODULE_FLAG_FP64 != 0,
            f16: module.flags & ze::ZE_DEVICE_MODULE_FLAG_FP16 != 0,
            atomics_64: module.flags & ze::ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS != 0,
            has_forward_progress: false,
            has_fragile_barriers: false,
            cache: 0,
            formats: [Format::Spirv]
                .into_iter()
                .chain(is_intel.then_some(Format::IntelNative))
                .collect(),
            spirv_version: (spirv != 0).then_some(((spirv >> 16) as u8, spirv as u8)),
        }
    }
}

/// As Intel's own tools print it: the API's version, then the driver's build.
fn intel_version(api_version: u32, driver_version: u32) -> String {
    /// The driver reports this plus its build.
    const BASE: u32 = 0x0103_0000;
    let build = driver_version.checked_sub(BASE).unwrap_or(driver_version & 0xffff);
    format!("{}.{}.{build}", api_version >> 16, api_version & 0xffff)
}
