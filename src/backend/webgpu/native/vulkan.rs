//! What WebGPU hides of Vulkan.

use ash::{khr, vk};
use wgpu::hal::{self, api::Vulkan};

use crate::backend::Properties;

/// An instance without window systems. With them, Mesa connects to the display, and prints an error
/// where there is none.
pub fn instance() -> Option<wgpu::Instance> {
    let descriptor = hal::InstanceDescriptor {
        name: "zekit",
        flags: wgpu::InstanceFlags::empty(),
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let displays = [khr::wayland_surface::NAME, khr::xcb_surface::NAME, khr::xlib_surface::NAME];
    // SAFETY: wgpu itself does without each of these where it is missing, and no surface is made.
    unsafe {
        let instance = hal::vulkan::Instance::init_with_callback(
            &descriptor,
            Some(Box::new(move |it| it.extensions.retain(|name| !displays.contains(name)))),
        );
        let instance = instance.inspect_err(|error| log::info!("Vulkan: {error}"));
        instance.ok().map(|instance| wgpu::Instance::from_hal::<Vulkan>(instance))
    }
}

/// Adds the UUID, the memory and the compute units, if the adapter is Vulkan's and knows them.
pub fn complete(adapter: &wgpu::Adapter, mut properties: Properties) -> Properties {
    // SAFETY: the handle is only asked questions.
    let Some(adapter) = (unsafe { adapter.as_hal::<Vulkan>() }) else {
        return properties;
    };
    let (shared, own) = (adapter.shared_instance(), adapter.physical_device_capabilities());
    if shared.instance_api_version().min(own.properties().api_version) < vk::API_VERSION_1_1 {
        return properties;
    }
    let mut ids = vk::PhysicalDeviceIDProperties::default();
    let mut nvidia = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
    let mut amd = vk::PhysicalDeviceShaderCoreProperties2AMD::default();
    let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    if own.supports_extension(ash::nv::shader_sm_builtins::NAME) {
        all = all.push_next(&mut nvidia);
    }
    if own.supports_extension(ash::amd::shader_core_properties2::NAME) {
        all = all.push_next(&mut amd);
    }
    let (instance, device) = (shared.raw_instance(), adapter.raw_physical_device());
    // SAFETY: the device is this instance's, and supports each structure of the chain.
    let memory = unsafe {
        instance.get_physical_device_properties2(device, &mut all);
        instance.get_physical_device_memory_properties(device)
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    properties.memory = local.map(|heap| heap.size).max().unwrap_or(properties.memory);
    properties.uuid = Some(ids.device_uuid);
    if let units @ 1.. = nvidia.shader_sm_count.max(amd.active_compute_unit_count) {
        properties.compute_units = units;
    }
    properties
}
