//! Chooses the device for a call whose arrays are all the host's.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::OnceLock;

use super::Cost;
use super::array::Array;
use crate::fork::Lock;
use crate::runtime::{self, COMPILE_SECONDS, Cores, Properties};
use crate::{Device, Result};

/// How many of the latest large calls' choices are kept.
const REMEMBERED: usize = 16;

pub(super) struct Chooser {
    given: Option<Device>,
    /// The host, unless `ZEKIT_DEVICE` names another device, and whether it names this one.
    host: OnceLock<(Device, bool)>,
    /// That other device, which can be lost or released, and is then opened again.
    named: Lock<Option<Device>>,
    /// The host, for what another device leaves to it.
    stand_in: OnceLock<Device>,
    /// Asking again would allocate, and might move a repeated call to another device.
    verdicts: Lock<VecDeque<(Load, Option<Device>)>>,
}

/// A call, as far as it matters to the choice.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Load {
    cost: Cost,
    /// Bytes that would go to a GPU or back.
    copied: usize,
}

impl Load {
    pub fn new(cost: Cost, arrays: &[Array<'_>]) -> Self {
        let trips = |it: &Array<'_>| usize::from(it.is_read()) + usize::from(it.is_written());
        let distinct = arrays.iter().filter(|array| array.twin.is_none());
        Self { cost, copied: distinct.map(|array| array.bytes() * trips(array)).sum() }
    }
}

impl Chooser {
    pub fn new(given: Option<Device>) -> Self {
        let (host, named, stand_in, verdicts) = Default::default();
        Self { given, host, named, stand_in, verdicts }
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

    /// A GPU that should finish before `host`. A short call starts no driver.
    #[inline]
    pub fn faster_than(
        &self,
        host: &Device,
        cost: &Cost,
        load: impl Fn() -> Load,
    ) -> Option<Device> {
        let seconds = host.cores().map(|cores| cost.host_seconds(cores, cores.threads()))?;
        (seconds > COMPILE_SECONDS).then(|| self.weigh(load(), seconds))?
    }

    fn weigh(&self, load: Load, host_seconds: f64) -> Option<Device> {
        let verdicts = self.verdicts.lock().ok()?;
        if let Some((_, verdict)) = verdicts.iter().find(|(known, _)| *known == load) {
            return verdict.clone();
        }
        drop(verdicts);
        let seconds = |gpu: &Properties| Some(load.cost.staged_seconds(gpu, load.copied));
        let faster = runtime::faster_gpus(host_seconds, load.cost.f64, seconds);
        let verdict = faster.iter().find_map(|selector| Device::open(selector).ok());
        self.remember(load, verdict.clone());
        verdict
    }

    /// Settles where such calls go: to a GPU, or else to the host.
    pub fn remember(&self, load: Load, verdict: Option<Device>) {
        let Ok(mut verdicts) = self.verdicts.lock() else { return };
        let outdated = verdicts.iter().position(|(known, _)| *known == load);
        let removed = verdicts.remove(outdated.unwrap_or(REMEMBERED - 1));
        verdicts.push_front((load, verdict));
        drop((verdicts, removed));
    }

    /// Lets go of those of the devices that it opened which are `unwanted`.
    pub fn release(&self, unwanted: impl Fn(&Device) -> bool) {
        let _named = self.named.lock().map(|mut named| named.take_if(|device| unwanted(device)));
        if let Ok(mut verdicts) = self.verdicts.lock() {
            verdicts.retain(|(_, verdict)| !verdict.as_ref().is_some_and(&unwanted));
        }
    }
}
