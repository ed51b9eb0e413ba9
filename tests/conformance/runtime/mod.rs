//! Devices, buffers, modules, queues, events and recordings.

mod buffers;
mod launches;
mod modules;
mod queues;
mod sharing;

use bytemuck::Pod;
use zekit::runtime::{self, Argument, Buffer, Grid, Kernel, Needs, Placement, Queue};
use zekit::{Device, Error};
use zekit_compiler::ir::{self, Scope};
use zekit_compiler::trace::{self, Memory};

use crate::support::assert_refused;
use crate::{devices, is_webgpu, label};

const PLACEMENTS: [Placement; 3] = [Placement::Device, Placement::Host, Placement::Shared];

/// `to[i] = 3 * from[i] + word`, with each group's elements reversed through local memory.
fn reverse_and_scale() -> ir::Kernel {
    trace::kernel("reverse_and_scale", 64, || {
        let [from, to] = ["from", "to"].map(Memory::<u32>::buffer);
        let (tile, lane) = (Memory::local("tile", 64), trace::local_id());
        let at = trace::group_id() * 64 + lane;
        tile.store(lane ^ 63, from.load(at));
        trace::barrier(Scope::Group);
        to.store(at, tile.load(lane) * 3 + trace::word());
    })
}

/// Launches [`reverse_and_scale`] over the whole of `to`.
fn scale(queue: &Queue, kernel: &Kernel, from: &Buffer, to: &Buffer, word: u32) {
    let arguments = [Argument::Buffer(from, 0), Argument::Buffer(to, 0), Argument::value(&word)];
    queue.launch(kernel, Grid::linear(to.bytes() as u64 / 4), &arguments).unwrap();
}

fn contents<T: Pod>(buffer: &Buffer) -> Vec<T> {
    let mut contents = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut contents).unwrap();
    contents
}

#[test]
fn devices_are_opened_by_selector_or_by_need() {
    let (listed, all) = (runtime::devices(), runtime::all_devices());
    assert!(listed.iter().all(|info| all.contains(info)));
    let has_gpu = listed[0].properties.kind != runtime::DeviceKind::Cpu;
    assert_eq!(runtime::is_gpu_available(), has_gpu);
    let default = Device::default_device().unwrap();
    if std::env::var_os("ZEKIT_DEVICE").is_none() {
        assert!(*default.info() == listed[0] && (has_gpu || default.cores().is_some()));
        assert!(Device::open_for(Needs { f64: true, memory: 1 }).unwrap().properties().f64);
    }
    assert!(Device::open(&default.info().selector).unwrap().is(&default));
    let refusal = Device::open_for(Needs { f64: false, memory: u64::MAX });
    assert!(matches!(refusal, Err(Error::NoDevice(why)) if why.contains("bytes of memory, not")));
    assert_refused(Device::open("cpu:9"), "no cpu:9");
    assert_refused(Device::open("tpu"), "use one of");
}

#[test]
fn every_device_passes_the_arithmetic_probe() {
    for device in devices() {
        // WebGPU may flush denormals.
        assert!(device.is_reproducible().unwrap() || is_webgpu(&device), "{}", label(&device));
    }
}
