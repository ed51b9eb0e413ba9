//! Chooses the device for a call whose arrays are all the host's.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::OnceLock;

use super::Cost;
use super::array::Array;
use crate::fork::Lock;
use crate::runtime::{self, COMPILE_SECONDS, Properties};
use crate::{Device, Result};

/// How many of the latest large calls' choices are kept.
const REMEMBERED: usize = 16;

pub(super) struct Chooser {
    given: Option<Device>,
    /// What `ZEKIT_DEVICE` names or else the host, and whether it is named. Found on first use.
    fallback: OnceLock<(Device, bool)>,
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
        Self { given, fallback: OnceLock::new(), verdicts: Lock::default() }
    }

    pub fn given(&self) -> Option<&Device> {
        self.given.as_ref()
    }

    /// The device that is named, and `true`, or else the host.
    #[inline]
    pub fn home(&self) -> Result<(Cow<'_, Device>, bool)> {
        match (&self.given, self.fallback.get()) {
            (Some(device), _) => Ok((Cow::Borrowed(device), true)),
            (_, Some((host, false))) => Ok((Cow::Borrowed(host), false)),
            (_, Some((device, true))) if device.check().is_ok() => {
                Ok((Cow::Borrowed(device), true))
            }
            _ => self.open(),
        }
    }

    /// For the first call, and for each after the named device was lost.
    #[cold]
    fn open(&self) -> Result<(Cow<'_, Device>, bool)> {
        let named = Device::named(None)?;
        let is_named = named.is_some();
        let device = named.map_or_else(Device::host, Ok)?;
        self.fallback.get_or_init(|| (device.clone(), is_named));
        Ok((Cow::Owned(device), is_named))
    }

    /// A GPU that should finish before `host`. A short call starts no driver.
    #[inline]
    pub fn faster_than(&self, host: &Device, cost: Cost, arrays: &[Array<'_>]) -> Option<Device> {
        let seconds = host.cores().map(|cores| cost.host_seconds(cores, cores.threads()))?;
        (seconds > COMPILE_SECONDS).then(|| self.weigh(Load::new(cost, arrays), seconds))?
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
        let is_full = verdicts.len() == REMEMBERED;
        let oldest = verdicts.pop_back_if(|_| is_full);
        verdicts.push_front((load, verdict));
        drop((verdicts, oldest));
    }

    /// Lets go of the GPUs that it chose.
    pub fn release(&self) {
        let _verdicts = self.verdicts.lock().map(|mut verdicts| std::mem::take(&mut *verdicts));
    }
}
