//! What the handles of one device share: its default queue.

use std::sync::{Arc, OnceLock, Weak};

use super::device::zekit_device;
use super::handle;
use super::status::Outcome;
use crate::fork::Lock;
use crate::runtime::Queue;
use crate::{Device, Result, Workspace};

/// Each handle holds one, so the last to be freed waits for the queue and closes the device.
pub struct Context {
    queue: OnceLock<Queue>,
    pub device: Device,
}

/// No context is dropped while this is locked.
static LIVE: Lock<Vec<Weak<Context>>> = Lock::new(Vec::new());

impl Drop for Context {
    fn drop(&mut self) {
        Workspace::leave(&self.device);
    }
}

impl Context {
    /// The only one for `device`.
    pub fn of(device: Device) -> Result<Arc<Self>> {
        let mut live = LIVE.lock()?;
        live.retain(|context| context.strong_count() > 0);
        let others: Vec<_> = live.iter().filter_map(Weak::upgrade).collect();
        let known = others.iter().find(|context| context.device.is(&device)).cloned();
        let context = known.unwrap_or_else(|| {
            let context = Arc::new(Self { queue: OnceLock::new(), device });
            live.push(Arc::downgrade(&context));
            context
        });
        drop(live);
        Ok(context)
    }

    /// That of a handle, or for NULL that of the default device.
    pub fn get(device: *const zekit_device) -> Outcome<Arc<Self>> {
        match handle::get_optional(device)? {
            Some(device) => Ok(device.1.clone()),
            None => Ok(Self::of(Device::default_device()?)?),
        }
    }

    /// The default queue, which is made when it is first needed.
    pub fn queue(&self) -> Result<&Queue> {
        if let Some(queue) = self.queue.get() {
            return Ok(queue);
        }
        let queue = self.device.queue()?;
        Ok(self.queue.get_or_init(|| queue))
    }

    /// Visits every default queue that has been made. The first failure comes back, but only after
    /// the rest were visited, so that a lost device does not hide the others.
    pub fn each_queue(visit: impl FnMut(&Queue) -> Outcome) -> Outcome {
        let contexts: Vec<_> = LIVE.lock()?.iter().filter_map(Weak::upgrade).collect();
        let queues = contexts.iter().filter_map(|context| context.queue.get());
        queues.map(visit).fold(Ok(()), Outcome::and)
    }
}
