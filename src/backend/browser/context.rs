//! An open device, and its kernels.

use std::sync::OnceLock;

use zekit_compiler::ir::Kernel;

use super::imports::{self, Object};
use crate::Result;
use crate::backend::webgpu::{Limits, bytes, padded};
use crate::backend::{Native, Program, ProgramLimits};

pub struct Context {
    pub device: Object,
    pub limits: Limits,
    filler: OnceLock<Pipeline>,
    splicer: OnceLock<Pipeline>,
}

pub struct Pipeline {
    pub object: Object,
    limits: ProgramLimits,
}

impl Program for Pipeline {
    fn limits(&self) -> ProgramLimits {
        self.limits
    }
}

impl Context {
    /// The page's own device, or for 0 a new one.
    pub fn open(own: Native) -> Result<Self> {
        let (limits, filler, splicer) = Default::default();
        Ok(Self { device: Object::new(imports::open(own))?, limits, filler, splicer })
    }

    /// A buffer of zeros.
    pub fn buffer(&self, bytes: usize) -> Result<Object> {
        Object::new(imports::allocate(self.device.0, padded(bytes) as f64))
    }

    pub fn compile(&self, kernel: &Kernel) -> Result<Pipeline> {
        let text = self.limits.source(kernel)?;
        // SAFETY: the text is only read, during the call.
        let object = unsafe { imports::compile(self.device.0, text.as_ptr(), text.len()) };
        let (max_group_size, local_bytes) = (kernel.group_size, kernel.local_bytes() as u32);
        let limits = ProgramLimits { max_group_size, local_bytes };
        Ok(Pipeline { object: Object::new(object)?, limits })
    }

    pub fn filler(&self) -> Result<&Pipeline> {
        self.cached(&self.filler, bytes::fill_kernel)
    }

    pub fn splicer(&self) -> Result<&Pipeline> {
        self.cached(&self.splicer, bytes::splice_kernel)
    }

    fn cached<'a>(
        &self,
        place: &'a OnceLock<Pipeline>,
        trace: fn() -> Kernel,
    ) -> Result<&'a Pipeline> {
        match place.get() {
            Some(pipeline) => Ok(pipeline),
            None => self.compile(&trace()).map(|pipeline| place.get_or_init(|| pipeline)),
        }
    }
}
