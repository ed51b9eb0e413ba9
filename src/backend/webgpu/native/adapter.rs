//! Finding adapters, and what each can do.

use wgpu::{Backends, DeviceType, DownlevelFlags, Features};
use zekit_compiler::inspect::Format;

use super::context::{Owned, ready};
use crate::backend::webgpu::Limits;
use crate::backend::{DeviceKind, Properties};

/// WebGPU does not say, so these are a modest GPU's.
const DISCRETE_UNITS: u32 = 32;
const INTEGRATED_UNITS: u32 = 8;

/// An adapter that zekit can use.
pub struct Found {
    pub adapter: Owned<wgpu::Adapter>,
    /// What to open it with.
    pub features: Features,
    pub limits: Limits,
    pub properties: Properties,
}

/// The usable adapters, or why there are none.
pub fn find() -> Result<Vec<Found>, String> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let (backends, flags) = (Backends::METAL | Backends::DX12, wgpu::InstanceFlags::empty());
    let instances = [
        #[cfg(any(windows, target_os = "linux"))]
        super::vulkan::instance(),
        Some(wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor })),
    ];
    let computes = |adapter: &wgpu::Adapter| {
        adapter.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS)
    };
    let mut found = Vec::<Found>::new();
    for instance in instances.into_iter().flatten() {
        let adapters =
            ready(instance.enumerate_adapters(Backends::all())).into_iter().filter(computes);
        // Windows shows most GPUs through two APIs.
        let is_new = |new: &Found| found.iter().all(|it| it.properties.name != new.properties.name);
        let new: Vec<_> = adapters.map(describe).filter(is_new).collect();
        found.extend(new);
    }
    match found.is_empty() {
        true => Err("there is no Vulkan, Metal or DirectX 12 adapter: install your GPU's driver \
                     (on Linux, with the Vulkan loader, libvulkan.so.1)"
            .into()),
        false => Ok(found),
    }
}

fn describe(adapter: wgpu::Adapter) -> Found {
    let (info, own) = (adapter.get_info(), adapter.limits());
    let (kind, compute_units) = match info.device_type {
        DeviceType::DiscreteGpu => (DeviceKind::Discrete, DISCRETE_UNITS),
        DeviceType::IntegratedGpu | DeviceType::VirtualGpu => {
            (DeviceKind::Integrated, INTEGRATED_UNITS)
        }
        DeviceType::Cpu | DeviceType::Other => {
            (DeviceKind::Cpu, std::thread::available_parallelism().map_or(1, |it| it.get() as u32))
        }
    };
    let wanted = Features::TIMESTAMP_QUERY | Features::SUBGROUP | Features::SHADER_F16;
    let mut features = adapter.features() & wanted;
    // Software adapters round the product of an `fma`.
    if kind == DeviceKind::Cpu {
        features |= adapter.features() & Features::SHADER_F64;
    }
    let sizes = info.subgroup_min_size..=info.subgroup_max_size;
    let limits = Limits {
        max_buffer_size: own.max_buffer_size,
        max_storage_buffer_binding_size: own.max_storage_buffer_binding_size,
        max_uniform_buffer_binding_size: own.max_uniform_buffer_binding_size,
        max_storage_buffers_per_shader_stage: own.max_storage_buffers_per_shader_stage,
        min_storage_buffer_offset_alignment: own.min_storage_buffer_offset_alignment,
        max_compute_workgroup_storage_size: own.max_compute_workgroup_storage_size,
        max_compute_invocations_per_workgroup: own.max_compute_invocations_per_workgroup,
        max_compute_workgroup_size: [
            own.max_compute_workgroup_size_x,
            own.max_compute_workgroup_size_y,
            own.max_compute_workgroup_size_z,
        ],
        max_compute_workgroups_per_dimension: own.max_compute_workgroups_per_dimension,
        has_sub_groups: features.contains(Features::SUBGROUP) && sizes == (32..=32),
        fuses_in_f64: features.contains(Features::SHADER_F64),
    };
    let properties = Properties {
        vendor: vendor(info.vendor),
        driver_version: format!("{} {}", info.driver, info.driver_info).trim().into(),
        target: Some(info.backend.to_str().into()),
        name: info.name,
        kind,
        // All that is certain.
        memory: limits.properties().max_buffer,
        compute_units,
        sub_group_sizes: sizes.filter(|size| size.is_power_of_two()).collect(),
        f16: features.contains(Features::SHADER_F16),
        formats: vec![Format::Wgsl],
        ..limits.properties()
    };
    #[cfg(any(windows, target_os = "linux"))]
    let properties = super::vulkan::complete(&adapter, properties);
    Found { adapter: Owned::new(adapter), features, limits, properties }
}

fn vendor(id: u32) -> String {
    match id {
        0x1002 => "AMD",
        // wgpu gives no id on Metal.
        0 if cfg!(target_vendor = "apple") => "Apple",
        0x106b => "Apple",
        0x10de => "NVIDIA",
        0x13b5 => "Arm",
        0x1414 => "Microsoft",
        0x5143 => "Qualcomm",
        0x8086 => "Intel",
        0x1_0005 => "Mesa",
        _ => return format!("{id:#06x}"),
    }
    .into()
}
