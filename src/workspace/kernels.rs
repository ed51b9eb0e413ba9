//! Finds a compiled kernel again without tracing it, and a table without working it out.

use std::any::Any;

use zekit_compiler::ir;

use crate::runtime::{Buffer, Kernel};
use crate::{Device, Result};

/// What one device has been given that never changes.
#[derive(Default)]
pub(super) struct Kernels {
    kernels: Recent<Kernel, 128>,
    tables: Recent<Buffer, 4>,
}

impl Kernels {
    pub fn get<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        device: &Device,
        key: K,
        trace: fn(K) -> ir::Kernel,
    ) -> Result<Kernel> {
        self.kernels.get(trace as usize, key, |key| device.load(trace(key)))
    }

    pub fn table<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        device: &Device,
        key: K,
        make: fn(K) -> Result<Vec<u8>>,
    ) -> Result<Buffer> {
        self.tables.get(make as usize, key, |key| device.upload(&make(key)?))
    }

    pub fn table_bytes(&self) -> usize {
        self.tables.0.iter().map(|entry| entry.2.bytes()).sum()
    }
}

/// Each value with the address of the function that made it and what that was given. The most
/// recently used comes first.
struct Recent<V, const KEPT: usize>(Vec<(usize, Box<dyn Any + Send>, V)>);

impl<V, const KEPT: usize> Default for Recent<V, KEPT> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Clone, const KEPT: usize> Recent<V, KEPT> {
    /// Functions share an address only if they do the same, and one with two is called twice.
    fn get<K: Clone + PartialEq + Send + 'static>(
        &mut self,
        address: usize,
        key: K,
        make: impl FnOnce(K) -> Result<V>,
    ) -> Result<V> {
        let mut entries = self.0.iter();
        match entries.position(|it| it.0 == address && it.1.downcast_ref() == Some(&key)) {
            Some(position) => self.0[..=position].rotate_right(1),
            None => {
                let value = make(key.clone())?;
                self.0.truncate(KEPT - 1);
                self.0.insert(0, (address, Box::new(key), value));
            }
        }
        Ok(self.0[0].2.clone())
    }
}
