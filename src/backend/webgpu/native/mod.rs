//! Vulkan, Metal and DirectX 12 devices, through wgpu.

mod adapter;
mod context;
mod memory;
mod module;
mod program;
mod queue;
mod step;
#[cfg(any(windows, target_os = "linux"))]
mod vulkan;

use std::sync::Arc;

use zekit_compiler::ir::Kernel;

use crate::backend::{
    Adapter, Allocation, Backend, Binary, Code, Command, Discovery, Native, NativeDevice,
    Placement, Program, Properties, Queue, Replay,
};
use crate::{Error, Result};
use adapter::Found;
use context::Context;

/// Every adapter that can run compute shaders.
pub fn discover() -> Discovery {
    Ok(adapter::find()?.into_iter().map(|found| Box::new(found) as _).collect())
}

fn no_handles() -> Error {
    Error::Unsupported("the webgpu back end has no native handles to share".into())
}

impl Adapter for Found {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn open(&self) -> Result<Box<dyn Backend>> {
        Ok(Box::new(Open(Arc::new(Context::new(self)?))))
    }

    unsafe fn adopt(&self, _: NativeDevice) -> Result<Option<Box<dyn Backend>>> {
        Err(no_handles())
    }
}

struct Open(Arc<Context>);

impl Backend for Open {
    fn allocate(&self, bytes: usize, placement: Placement) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(memory::Memory::new(&self.0, bytes, placement)?))
    }

    unsafe fn wrap(&self, _: Native, _: usize) -> Result<Box<dyn Allocation>> {
        Err(no_handles())
    }

    fn load(&self, kernel: &Kernel) -> Result<Box<dyn Program>> {
        Ok(Box::new(program::Pipeline::traced(&self.0, kernel)?))
    }

    fn build(&self, code: &Code<'_>) -> Result<Box<dyn Binary>> {
        Ok(Box::new(module::Module::new(&self.0, code)?))
    }

    fn record(&self, commands: &[Command<'_>]) -> Result<Box<dyn Replay>> {
        Ok(Box::new(step::Steps::of(&self.0, commands)?))
    }

    fn queue(&self) -> Result<Box<dyn Queue>> {
        Ok(Box::new(queue::Lane::new(&self.0)))
    }

    unsafe fn wrap_queue(&self, _: Native) -> Result<Box<dyn Queue>> {
        Err(no_handles())
    }

    fn native(&self) -> NativeDevice {
        NativeDevice::default()
    }
}
