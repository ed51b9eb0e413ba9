//! The browser's WebGPU, which the npm package drives for the library as Wasm.
//!
//! Going through JavaScript keeps wgpu out of the download, and lets a page share its own device and
//! buffers. A [`Native`] is the number that JavaScript knows an object by.

mod context;
mod imports;
mod list;
mod memory;
mod queue;

use std::sync::Arc;

use zekit_compiler::ir::Kernel;

use self::context::Context;
use self::imports::checked;
use self::memory::Memory;
use super::webgpu::Limits;
use super::{
    Adapter, Allocation, Backend, Binary, Code, Command, DeviceKind, Discovery, Native,
    NativeDevice, Placement, Program, Properties, Queue, Replay,
};
use crate::{Error, Result};

/// The one adapter that the browser offers.
pub fn discover() -> Discovery {
    let is_gpu = checked(imports::discover()).map_err(|error| error.to_string())? == 1;
    let description = imports::last_message();
    let (name, vendor) = description.split_once('\n').unwrap_or((&description, ""));
    let mut properties = Properties {
        name: name.into(),
        vendor: vendor.into(),
        // A browser tells neither where a GPU sits, nor its memory or its cores.
        kind: if is_gpu { DeviceKind::Integrated } else { DeviceKind::Cpu },
        compute_units: if is_gpu { 16 } else { 1 },
        ..Limits::default().properties()
    };
    set_sizes(&mut properties, 0);
    Ok(vec![Box::new(Found(properties))])
}

/// The limits that zekit uses more of than WebGPU guarantees, where a device has more.
fn set_sizes(properties: &mut Properties, device: i32) {
    let max_compute_workgroup_storage_size = imports::group_memory(device);
    let limits = Limits { max_compute_workgroup_storage_size, ..Limits::default() };
    properties.local_memory = limits.properties().local_memory;
    properties.max_buffer = imports::max_buffer(device).into();
    properties.memory = properties.memory.max(properties.max_buffer);
}

struct Found(Properties);

impl Adapter for Found {
    fn properties(&self) -> &Properties {
        &self.0
    }

    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(Open(Arc::new(Context::open(0)?))))
    }

    unsafe fn adopt(&self, native: NativeDevice) -> Result<Option<Box<dyn Backend>>> {
        Ok(Some(Box::new(Open(Arc::new(Context::open(native.context)?)))))
    }
}

struct Open(Arc<Context>);

impl Backend for Open {
    fn allocate(&self, bytes: usize, placement: Placement) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(Memory::new(&self.0, bytes, placement != Placement::Device)?))
    }

    unsafe fn wrap(&self, memory: Native, bytes: usize) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(Memory::wrap(&self.0, memory, bytes)?))
    }

    fn load(&self, kernel: &Kernel) -> Result<Box<dyn Program>> {
        Ok(Box::new(self.0.compile(kernel)?))
    }

    fn build(&self, _: &Code<'_>) -> Result<Box<dyn Binary>> {
        Err(Error::Unsupported("in a browser, run your own WGSL on the shared GPUDevice".into()))
    }

    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>> {
        Ok(Box::new(list::List::new(&self.0, commands)?))
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(queue::Queue(self.0.clone())))
    }

    unsafe fn wrap_queue(&self, _: Native) -> Result<Box<dyn Queue>> {
        self.queue()
    }

    fn amend(&self, properties: &mut Properties) {
        set_sizes(properties, self.0.device.0);
    }

    fn native(&self) -> NativeDevice {
        NativeDevice { context: self.0.device.0 as Native, device: 0 }
    }
}
