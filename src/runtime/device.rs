//! An open device.

use std::sync::{Arc, MutexGuard, OnceLock, Weak};

use zekit_compiler::simd::Level;

use super::discovery::{self, DeviceInfo};
use super::kernel::Cache;
use super::ledger::Ledger;
use super::queue::Timelines;
use super::view::Lent;
use super::{Cores, NativeDevice, Properties, probe};
use crate::backend::cpu::Cpu;
use crate::backend::{Adapter, Backend};
use crate::error::require;
use crate::fork::{self, Lock};
use crate::{Error, Result, platform};

/// An open device. Clones share it, and it closes when nothing made from it is left.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    info: DeviceInfo,
    ledger: Lock<Ledger>,
    timelines: Timelines,
    lent: Lent,
    kernels: Cache,
    backend: Box<dyn Backend>,
    /// The [generation](fork::generation) of the process that opened it.
    opened_in: u32,
    lost: OnceLock<Loss>,
    is_reproducible: Lock<Option<bool>>,
}

struct Loss {
    error: Error,
    /// Whether its work may still be running, since the driver has not said otherwise.
    is_hang: bool,
}

/// What a caller needs of a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Whether its kernels must be able to use binary64.
    pub f64: bool,
    /// The fewest bytes of memory that it may have.
    pub memory: u64,
}

impl Needs {
    fn check(self, info: &DeviceInfo) -> Result<()> {
        let (selector, memory) = (&info.selector, info.properties.memory);
        Err(Error::NoDevice(match self {
            Self { f64: true, .. } if !info.properties.f64 => format!("{selector} has no f64"),
            Self { memory: needed, .. } if memory < needed => {
                format!("{selector} has {memory} bytes of memory, not {needed}")
            }
            _ => return Ok(()),
        }))
    }
}

/// The devices that [`Device::open`] gave out.
static OPEN: Lock<Vec<Weak<Shared>>> = Lock::new(Vec::new());

impl Device {
    /// The device that `selector` names: `cpu`, `level-zero`, `cuda`, `opencl` or `webgpu`, with an
    /// optional `:index`.
    ///
    /// A device that is open already is shared, with its compiled kernels, unless it was lost.
    pub fn open(selector: &str) -> Result<Self> {
        let (info, adapter) = discovery::find(selector)?;
        let is_same = |device: &Self| *device.info() == info;
        if let Some(device) = Self::opened().into_iter().find(is_same) {
            return Ok(device);
        }
        let device = Self::new(info.clone(), adapter.open()?);
        // In a forked child that cannot have the list, devices are just not shared.
        let Ok(mut open) = OPEN.lock() else { return Ok(device) };
        open.retain(|weak| weak.strong_count() > 0);
        let others = Self::usable(&open);
        // Another thread may have opened it meanwhile, and the two must be able to share buffers.
        let first = others.iter().find(|other| is_same(other)).cloned();
        if first.is_none() {
            open.push(Arc::downgrade(&device.0));
        }
        drop(open);
        Ok(first.unwrap_or(device))
    }

    /// The device that `ZEKIT_DEVICE` names, or else the first of [`devices`](super::devices) that
    /// opens.
    pub fn default_device() -> Result<Self> {
        Self::open_for(Needs::default())
    }

    /// As [`default_device`](Self::default_device), among the devices that have what is needed.
    pub fn open_for(needs: Needs) -> Result<Self> {
        let open = |info: &DeviceInfo| needs.check(info).and_then(|()| Self::open(&info.selector));
        if let Some(selector) = platform::setting("ZEKIT_DEVICE") {
            return open(&discovery::find(&selector)?.0);
        }
        let mut refusals = Vec::new();
        for info in discovery::all_devices() {
            match open(&info) {
                Ok(device) => return Ok(device),
                Err(error) => {
                    log::info!("passing over {}: {error}", info.selector);
                    refusals.push(error.to_string());
                }
            }
        }
        let missing = discovery::missing_backends().into_iter();
        let cpu = missing.filter(|missing| missing.backend == discovery::CPU);
        refusals.extend(cpu.map(|missing| missing.reason.to_owned()));
        Err(Error::NoDevice(format!("no device will do: {}", refusals.join("; "))))
    }

    /// A device of the named back end, in the caller's own context, which is never destroyed.
    ///
    /// # Safety
    /// The handles must be that back end's, and outlive everything made from the result.
    pub unsafe fn adopt(backend: &str, native: NativeDevice) -> Result<Self> {
        let (name, adapters) = discovery::adapters_of(backend)?;
        require!(native.context != 0 || name == discovery::CPU, "the context to adopt is null");
        for (index, adapter) in adapters.iter().enumerate() {
            // SAFETY: the caller's promise.
            if let Some(backend) = unsafe { adapter.adopt(native) }? {
                let mut info = discovery::describe(name, index, &**adapter);
                backend.amend(&mut info.properties);
                return Ok(Self::new(info, backend));
            }
        }
        Err(Error::NoDevice(format!("the handles are not those of any {name} device")))
    }

    /// A CPU device with threads of its own. What is not given follows `ZEKIT_THREADS` and
    /// `ZEKIT_SIMD`, and otherwise is the most that there is.
    pub fn cpu(threads: Option<usize>, level: Option<Level>) -> Result<Self> {
        let adapter = Cpu::new(threads, level)?;
        Ok(Self::new(discovery::describe(discovery::CPU, 0, &adapter), adapter.open()?))
    }

    /// The shared CPU device.
    pub fn host() -> Result<Self> {
        Self::open(discovery::CPU)
    }

    /// The shared devices that this process opened and has not lost. This starts no driver.
    pub fn opened() -> Vec<Self> {
        Self::usable(&OPEN.lock().map(|open| open.clone()).unwrap_or_default())
    }

    fn usable(open: &[Weak<Shared>]) -> Vec<Self> {
        let is_usable =
            |it: &Arc<Shared>| it.opened_in == fork::generation() && it.lost.get().is_none();
        open.iter().filter_map(Weak::upgrade).filter(is_usable).map(Self).collect()
    }

    pub(super) fn new(info: DeviceInfo, backend: Box<dyn Backend>) -> Self {
        let (ledger, timelines, lent, kernels, lost, is_reproducible) = Default::default();
        let opened_in = fork::generation();
        Self(Arc::new(Shared {
            info,
            ledger,
            timelines,
            lent,
            kernels,
            backend,
            opened_in,
            lost,
            is_reproducible,
        }))
    }

    /// Which device it is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// What it can do.
    pub fn properties(&self) -> &Properties {
        &self.0.info.properties
    }

    /// Its cores, if it is the host and so can run native loops.
    #[inline]
    pub fn cores(&self) -> Option<&Cores> {
        self.0.backend.cores()
    }

    /// The driver's handles, which stay ours. The CPU device's are null.
    pub fn native(&self) -> NativeDevice {
        self.0.backend.native()
    }

    /// Whether the two can use each other's objects.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether its arithmetic gives the bits that IEEE 754 asks for, and so those of every other
    /// such device. The first call runs a short kernel in each precision.
    pub fn is_reproducible(&self) -> Result<bool> {
        self.check()?;
        let known = *self.0.is_reproducible.lock()?;
        let verdict = known.map_or_else(|| probe::passes(self), Ok)?;
        Ok(*self.0.is_reproducible.lock()?.insert(verdict))
    }

    pub(super) fn ledger(&self) -> Result<MutexGuard<'_, Ledger>> {
        self.0.ledger.lock()
    }

    pub(super) fn timelines(&self) -> &Timelines {
        &self.0.timelines
    }

    pub(super) fn lent(&self) -> &Lent {
        &self.0.lent
    }

    pub(super) fn kernels(&self) -> &Cache {
        &self.0.kernels
    }

    /// Fails if it was lost, or is a driver's and this process is a forked child.
    pub fn check(&self) -> Result<()> {
        if self.is_inherited() {
            let selector = &self.info().selector;
            return Err(Error::Unsupported(format!("{selector} cannot be used in a forked child")));
        }
        self.0.lost.get().map_or(Ok(()), |loss| Err(loss.error.clone()))
    }

    fn is_inherited(&self) -> bool {
        self.0.opened_in != fork::generation() && self.cores().is_none()
    }

    /// Every use of the back end goes through here, so that a lost device stays lost.
    pub(super) fn call<T>(&self, call: impl FnOnce(&dyn Backend) -> Result<T>) -> Result<T> {
        self.check()?;
        call(&*self.0.backend).inspect_err(|error| {
            if let Error::DeviceLost(_) = error {
                self.lose(error.clone(), false);
            }
        })
    }

    /// Counts the device as lost, although its work may still be running.
    pub(super) fn give_up(&self, symptom: &str) -> Error {
        let error = || Error::DeviceLost(format!("{} {symptom}", self.info().selector));
        self.check().err().unwrap_or_else(|| self.lose(error(), true))
    }

    fn lose(&self, error: Error, is_hang: bool) -> Error {
        log::error!("{} is lost: {error}", self.info().selector);
        self.0.lost.get_or_init(|| Loss { error, is_hang }).error.clone()
    }

    /// Whether the driver has reported it lost, which ends all its work.
    pub(super) fn has_stopped(&self) -> bool {
        self.0.lost.get().is_some_and(|loss| !loss.is_hang)
    }

    /// Refuses an object of another device.
    pub(super) fn require_own(&self, owner: &Self, what: &str) -> Result<()> {
        require!(
            self.is(owner),
            "the {what} belongs to another device than this {}",
            self.info().selector
        );
        Ok(())
    }
}
