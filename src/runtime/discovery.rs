//! Finds devices. A back end's driver is opened only when something asks about it.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::backend::{self, Adapter, DeviceKind, Discovery, Properties};
use crate::fork::Lock;
use crate::{Error, Result};

struct Entry {
    name: &'static str,
    discover: fn() -> Discovery,
}

/// In order of preference among equal devices.
const BACKENDS: &[Entry] = &[
    #[cfg(any(unix, windows))]
    Entry { name: "level-zero", discover: backend::level_zero::discover },
    #[cfg(any(unix, windows))]
    Entry { name: "cuda", discover: backend::cuda::discover },
    Entry { name: CPU, discover: backend::cpu::discover },
    // After our own CPU device, which is faster than an OpenCL driver on the same cores.
    #[cfg(any(unix, windows))]
    Entry { name: "opencl", discover: backend::opencl::discover },
    #[cfg(any(unix, windows))]
    Entry { name: "webgpu", discover: backend::webgpu::discover },
    #[cfg(target_arch = "wasm32")]
    Entry { name: "webgpu", discover: backend::browser::discover },
];
pub(super) const CPU: &str = "cpu";

/// A device that can be opened.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceInfo {
    /// What [`Device::open`](super::Device::open) takes, such as `cuda:0`.
    pub selector: String,
    /// Its back end's name.
    pub backend: &'static str,
    /// What it is.
    pub properties: Properties,
}

/// A back end without devices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// Its name.
    pub backend: &'static str,
    /// Why it has none, and what to do about that.
    pub reason: &'static str,
}

fn discovered(backend: usize) -> Result<&'static [Box<dyn Adapter>], &'static str> {
    /// Only the lock's holder fills the cell, so a forked child never waits on that.
    static FOUND: [(OnceLock<Discovery>, Lock<()>); BACKENDS.len()] =
        [const { (OnceLock::new(), Lock::new(())) }; BACKENDS.len()];
    let (found, turn) = &FOUND[backend];
    let discovery = match found.get() {
        Some(discovery) => discovery,
        None => {
            let _turn = turn.lock().map_err(|_| "the process forked while it was starting")?;
            found.get_or_init(BACKENDS[backend].discover)
        }
    };
    discovery.as_deref().map_err(String::as_str)
}

pub(super) fn describe(backend: &'static str, index: usize, adapter: &dyn Adapter) -> DeviceInfo {
    let selector = format!("{backend}:{index}");
    DeviceInfo { selector, backend, properties: adapter.properties().clone() }
}

/// Every device of every back end: discrete GPUs, integrated ones, our CPU device, then drivers for
/// the CPU. Within those, each driver's own order is kept. This starts every driver.
pub fn all_devices() -> Vec<DeviceInfo> {
    listed_until(|_| false)
}

fn listed_until(is_enough: impl Fn(&Properties) -> bool) -> Vec<DeviceInfo> {
    let mut devices = Vec::new();
    for (backend, entry) in BACKENDS.iter().enumerate() {
        let adapters = discovered(backend).unwrap_or_default().iter().enumerate();
        devices.extend(adapters.map(|(index, adapter)| describe(entry.name, index, &**adapter)));
        if devices.iter().any(|device| is_enough(&device.properties)) {
            break;
        }
    }
    in_order_of_preference(devices)
}

fn in_order_of_preference(mut devices: Vec<DeviceInfo>) -> Vec<DeviceInfo> {
    devices.sort_by_key(|device| (Reverse(device.properties.kind), device.backend != CPU));
    devices
}

/// As [`all_devices`], but a GPU that several back ends see is listed only under the first.
pub fn devices() -> Vec<DeviceInfo> {
    without_repeats(all_devices())
}

/// As [`devices`], but it starts no more drivers once one has a device that is enough.
pub(super) fn devices_until(is_enough: impl Fn(&Properties) -> bool) -> Vec<DeviceInfo> {
    without_repeats(listed_until(is_enough))
}

fn without_repeats(all: Vec<DeviceInfo>) -> Vec<DeviceInfo> {
    let mut devices: Vec<DeviceInfo> = Vec::new();
    for device in all {
        let uuid = device.properties.uuid.filter(|uuid| *uuid != [0; 16]);
        let is_same =
            |known: &DeviceInfo| known.backend != device.backend && known.properties.uuid == uuid;
        if uuid.is_none() || !devices.iter().any(is_same) {
            devices.push(device);
        }
    }
    devices
}

/// Whether there is a GPU. This starts drivers until one has one.
pub fn is_gpu_available() -> bool {
    let mut adapters =
        (0..BACKENDS.len()).flat_map(|backend| discovered(backend).unwrap_or_default());
    adapters.any(|adapter| adapter.properties().kind != DeviceKind::Cpu)
}

/// Every back end that has no device. This starts every driver.
pub fn missing_backends() -> Vec<Missing> {
    let missing = |(backend, entry): (usize, &Entry)| {
        Some(Missing { backend: entry.name, reason: discovered(backend).err()? })
    };
    BACKENDS.iter().enumerate().filter_map(missing).collect()
}

/// The device that `selector` names: a back end's best, or with a colon the one at an index.
pub(super) fn find(selector: &str) -> Result<(DeviceInfo, &'static dyn Adapter)> {
    let (name, index) = match selector.trim().split_once(':') {
        Some((name, index)) => (name, Some(index.parse::<usize>().map_err(|_| unknown(selector))?)),
        None => (selector.trim(), None),
    };
    let (name, adapters) = adapters_of(name)?;
    // A driver for the CPU may well be listed before a GPU.
    let best = (0..adapters.len()).rev().max_by_key(|&index| adapters[index].properties().kind);
    let index = index.or(best).unwrap_or(0);
    let adapter = adapters.get(index).ok_or_else(|| {
        Error::NoDevice(format!("there is no {name}:{index}: that back end has {}", adapters.len()))
    })?;
    Ok((describe(name, index, &**adapter), &**adapter))
}

/// A back end's own name, and its devices.
pub(super) fn adapters_of(name: &str) -> Result<(&'static str, &'static [Box<dyn Adapter>])> {
    let backend = BACKENDS.iter().position(|entry| entry.name.eq_ignore_ascii_case(name));
    let backend = backend.ok_or_else(|| unknown(name))?;
    let name = BACKENDS[backend].name;
    let adapters = discovered(backend)
        .map_err(|reason| Error::NoDevice(format!("there is no {name} device: {reason}")))?;
    Ok((name, adapters))
}

fn unknown(selector: &str) -> Error {
    let names = BACKENDS.iter().map(|entry| entry.name).collect::<Vec<_>>().join(", ");
    Error::InvalidArgument(format!(
        "`{selector}` names no device: use one of {names}, optionally with an index, as in `{CPU}:0`"
    ))
}

#[cfg(test)]
mod tests {
    use super::DeviceKind::{Cpu, Discrete, Integrated};
    use super::*;

    #[test]
    fn each_gpu_is_listed_once_and_our_cpu_comes_before_a_driver_for_it() {
        let found = [
            ("level-zero:0", Integrated, Some(1)),
            ("level-zero:1", Discrete, Some(2)),
            ("level-zero:2", Discrete, Some(0)),
            ("cuda:0", Discrete, Some(3)),
            ("cuda:1", Discrete, Some(3)),
            ("opencl:0", Cpu, None),
            ("opencl:1", Discrete, Some(3)),
            ("opencl:2", Integrated, Some(1)),
            ("opencl:3", Discrete, Some(0)),
            ("cpu:0", Cpu, None),
        ];
        let found = found.map(|(selector, kind, uuid): (&'static str, _, _)| DeviceInfo {
            selector: selector.into(),
            backend: selector.split_once(':').unwrap().0,
            properties: Properties {
                kind,
                uuid: uuid.map(|byte| [byte; 16]),
                ..Default::default()
            },
        });
        let listed = without_repeats(in_order_of_preference(found.into()));
        assert_eq!(
            listed.iter().map(|device| &*device.selector).collect::<Vec<_>>().join(" "),
            "level-zero:1 level-zero:2 cuda:0 cuda:1 opencl:3 level-zero:0 cpu:0 opencl:0"
        );
    }
}
