//! Chooses the device for a call whose arrays are all the host's.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::Cost;
use super::array::Array;
use super::operation::Job;
use crate::fork::Lock;
use crate::runtime::{self, Cores, Offers};
use crate::{Device, Result};

pub(super) struct Chooser {
    given: Option<Device>,
    /// The host, unless `ZEKIT_DEVICE` names another device, and whether it names this one.
    host: OnceLock<(Device, bool)>,
    /// That other device, which can be lost or released, and is then opened again.
    named: Lock<Option<Device>>,
    /// The host, for what another device leaves to it.
    stand_in: OnceLock<Device>,
}

impl Chooser {
    pub fn new(given: Option<Device>) -> Self {
        let (host, named, stand_in) = Default::default();
        Self { given, host, named, stand_in }
    }

    pub fn given(&self) -> Option<&Device> {
        self.given.as_ref()
    }

    /// The cores on which slight work runs, if that is the CPU and is known by now.
    #[inline]
    pub fn cores(&self) -> Option<&Cores> {
        self.given.as_ref().or_else(|| Some(&self.host.get()?.0))?.cores()
    }

    /// The device that is named, and `true`, or else the host.
    #[inline]
    pub fn home(&self) -> Result<(Cow<'_, Device>, bool)> {
        match (&self.given, self.host.get()) {
            (Some(device), _) => Ok((Cow::Borrowed(device), true)),
            (_, Some((host, is_named))) => Ok((Cow::Borrowed(host), *is_named)),
            _ => self.open().map(|(device, is_named)| (Cow::Owned(device), is_named)),
        }
    }

    /// The device that is named, if it is a CPU, or else the host.
    pub fn cpu(&self) -> Result<Cow<'_, Device>> {
        let (home, _) = self.home()?;
        if home.cores().is_some() {
            return Ok(home);
        }
        let host = self.stand_in.get().cloned().map_or_else(Device::host, Ok)?;
        Ok(Cow::Borrowed(self.stand_in.get_or_init(|| host)))
    }

    fn open(&self) -> Result<(Device, bool)> {
        let known = self.named.lock()?.clone();
        if let Some(device) = known.filter(|device| device.check().is_ok()) {
            return Ok((device, true));
        }
        let named = Device::named(None)?;
        let is_named = named.is_some();
        let device = named.map_or_else(Device::host, Ok)?;
        if device.cores().is_some() {
            self.host.get_or_init(|| (device.clone(), is_named));
        } else {
            let _lost = self.named.lock()?.replace(device.clone());
        }
        Ok((device, is_named))
    }

    /// Lets go of those of the devices that were chosen for it which are `unwanted`.
    pub fn release(&self, unwanted: impl Fn(&Device) -> bool) {
        let _named = self.named.lock().map(|mut named| named.take_if(|device| unwanted(device)));
        if self.given.is_none() {
            runtime::release_gpus(unwanted);
        }
    }
}

/// The GPUs that should finish a call before `host`.
#[inline]
pub(super) fn faster_gpus(
    host: &Device,
    job: &dyn Job,
    arrays: &[Array<'_>],
    cost: &Cost,
) -> Offers {
    let on_host =
        |cores: &Cores| cost.host_seconds(cores, cores.threads().min(job.useful_threads()));
    let seconds = host.cores().map_or(0.0, on_host);
    runtime::faster_gpus(job.kind(), 0.0, seconds, cost.f64, |gpu| {
        let trips = |it: &Array<'_>| usize::from(it.is_read()) + usize::from(it.is_written());
        let distinct = arrays.iter().filter(|array| array.twin.is_none());
        let copied = distinct.map(|array| array.bytes() * trips(array)).sum();
        Some(job.kernel_cost().staged_seconds(gpu, copied))
    })
}
