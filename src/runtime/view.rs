//! Memory that the host and the device use in turn.

use std::ptr::NonNull;
use std::sync::{Arc, Weak};

use super::buffer::Shared;
use super::{Access, Buffer, Device, Placement};
use crate::fork::Lock;
use crate::{Error, Result};

/// A buffer's bytes, where the host can reach them. It keeps the buffer alive.
///
/// The address never changes. The host may use it whenever all work on the buffer has been seen to
/// finish: by [`Queue::finish`](super::Queue::finish), an event, or any blocking call.
pub struct View {
    buffer: Buffer,
    start: usize,
}

/// Whose turn it is with a buffer that the host can reach.
#[derive(Default)]
pub(super) struct Side {
    is_hosts: bool,
    views: usize,
}

/// A device's buffers that have views, and that it has yet to hand back to the host.
#[derive(Default)]
pub(super) struct Lent(Lock<Vec<Weak<Shared>>>);

impl Buffer {
    /// Waits for earlier work on a host or shared buffer, and gives the host its bytes.
    pub fn map(&self) -> Result<View> {
        // The CPU's device memory is refused too, so that what works there works everywhere.
        let start = self.0.host_address().filter(|_| self.placement() != Some(Placement::Device));
        let start = start.ok_or_else(|| {
            let message = "device memory cannot be mapped: read it, or use a host or shared buffer";
            Error::InvalidArgument(message.into())
        })?;
        self.0.side.lock()?.views += 1;
        let view = View { buffer: self.clone(), start: start.as_ptr().expose_provenance() };
        self.on_host(|| view)
    }

    /// Calls `access` when the host has this buffer to itself.
    pub(super) fn on_host<T>(&self, access: impl FnOnce() -> T) -> Result<T> {
        self.device().with_idle_timeline(|timeline| {
            timeline.on_host(self.device(), &[Access { buffer: self, writes: true }], || {
                self.0.take_back(&mut *self.0.side.lock()?)?;
                Ok(access())
            })
        })
    }

    /// Readies it for work that is in the ledger already.
    pub(super) fn lend_to_device(&self) -> Result<()> {
        if self.0.host_address().is_none() {
            return Ok(());
        }
        let mut side = self.0.side.lock()?;
        if side.is_hosts {
            self.0.allocation.release_to_device()?;
            side.is_hosts = false;
            if side.views > 0 {
                drop(side);
                self.device().lent().0.lock()?.push(Arc::downgrade(&self.0));
            }
        }
        Ok(())
    }
}

impl Shared {
    pub(super) fn host_address(&self) -> Option<NonNull<u8>> {
        self.allocation.host_address()
    }

    fn take_back(&self, side: &mut Side) -> Result<()> {
        if !side.is_hosts {
            self.device.call(|_| self.allocation.acquire_for_host())?;
            side.is_hosts = true;
        }
        Ok(())
    }

    /// Hands it back to its views if its work has finished. Returns whether they still wait.
    fn refresh(&self) -> Result<bool> {
        let mut side = self.side.lock()?;
        if side.views > 0 && self.device.ledger()?.is_idle(self.page) {
            self.take_back(&mut side)?;
        }
        Ok(side.views > 0 && !side.is_hosts)
    }
}

impl Device {
    /// Brings up to date every view whose buffer's work has been seen to finish.
    pub(super) fn refresh_views(&self) -> Result<()> {
        self.check()?;
        let mut outcome = Ok(());
        self.lent().0.lock()?.retain(|buffer| {
            let waits = buffer.upgrade().map_or(Ok(false), |buffer| buffer.refresh());
            waits.map_err(|error| outcome = Err(error)).unwrap_or(true)
        });
        outcome
    }
}

impl View {
    /// The buffer's first byte.
    pub fn as_ptr(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.start)
    }

    /// The buffer that it shows.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }
}

impl Drop for View {
    fn drop(&mut self) {
        if let Ok(mut side) = self.buffer.0.side.lock() {
            side.views -= 1;
        }
    }
}
