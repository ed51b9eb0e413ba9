//! Finds a compiled kernel again without tracing it.

use std::any::Any;

use zekit_compiler::ir;

use crate::runtime::Kernel;
use crate::{Device, Result};

const KEPT: usize = 128;

/// Each kernel with the address of the function that traced it and what that was given. The most
/// recently used comes first.
#[derive(Default)]
pub(super) struct Kernels(Vec<(usize, Box<dyn Any + Send>, Kernel)>);

impl Kernels {
    pub fn get<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        device: &Device,
        key: K,
        trace: fn(K) -> ir::Kernel,
    ) -> Result<Kernel> {
        // Functions share an address only if they do the same, and one with two is traced twice.
        let address = trace as usize;
        let mut entries = self.0.iter();
        match entries.position(|it| it.0 == address && it.1.downcast_ref() == Some(&key)) {
            Some(position) => self.0[..=position].rotate_right(1),
            None => {
                let kernel = device.load(trace(key.clone()))?;
                self.0.truncate(KEPT - 1);
                self.0.insert(0, (address, Box::new(key), kernel));
            }
        }
        Ok(self.0[0].2.clone())
    }
}
