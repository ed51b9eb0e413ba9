//! Native code as work for the CPU device, ordered and kept alive like a launch.

use std::sync::Arc;

use super::kernel::Origin;
use super::{
    Access, Argument, Buffer, Device, Grid, Kernel, Parameter, ParameterKind, Queue, Recorder,
    Signature,
};
use crate::Result;
use crate::backend::cpu::Task;

impl Buffer {
    /// Where native code finds it, if it is the CPU device's.
    pub(crate) fn native_address(&self) -> Option<*mut u8> {
        Some(self.device().cores().and(self.0.host_address())?.as_ptr())
    }
}

impl Device {
    /// Calls `task` when it may make these accesses to this CPU device's buffers.
    pub(crate) fn run_native(
        &self,
        accesses: &[Access<'_>],
        task: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.with_idle_timeline(|timeline| timeline.on_host(self, accesses, task))
    }
}

impl Queue {
    /// As [`Device::run_native`], after this queue's earlier work.
    pub(crate) fn run_native(
        &self,
        accesses: &[Access<'_>],
        task: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.timeline.on_host(self.device(), accesses, task)
    }
}

impl Recorder {
    /// Adds a step that calls `task` when it may make these accesses to this CPU device's buffers.
    pub(crate) fn add_native(
        &mut self,
        accesses: &[Access<'_>],
        task: impl Fn() -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        let parameter = |access: &Access<'_>| Parameter {
            name: None,
            kind: ParameterKind::Buffer { written: access.writes },
        };
        let parameters = accesses.iter().map(parameter).collect();
        let signature = Signature { name: "native".into(), parameters, required_group_size: None };
        let program = Box::new(Task(Arc::new(task)));
        let kernel = Kernel::new(self.device(), program, signature, Origin::Native);
        let arguments: Vec<_> = accesses.iter().map(|it| Argument::Buffer(it.buffer, 0)).collect();
        self.launch(&kernel, Grid::linear(1), &arguments)
    }
}
