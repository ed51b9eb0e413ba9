//! One suite for every device that is present: each GPU, and the CPU at each SIMD level.
//!
//! `ZEKIT_EXPECT_BACKEND` names a back end whose absence is a failure. `ZEKIT_ONLY_BACKEND`
//! leaves out the others.

#[path = "../support/allocations.rs"]
mod allocations;
mod catalog;
#[path = "../support/decays.rs"]
mod decays;
mod distance;
mod elementwise;
mod fit;
mod formulas;
mod indicators;
mod nbody;
mod networks;
mod operations;
mod optimizers;
mod pareto;
mod primitives;
mod runtime;
mod sort;
mod spiking_catalog;
#[path = "../support/mod.rs"]
mod support;
mod swarm_catalog;
mod tours;
mod webgpu;
mod workspace;

use zekit::optimize::Precision;
use zekit::workspace::Tuning;
use zekit::{Device, Workspace};
use zekit_compiler::simd::Level;

fn devices() -> Vec<Device> {
    let only = std::env::var("ZEKIT_ONLY_BACKEND").ok();
    let is_wanted = |backend: &str| only.as_ref().is_none_or(|only| only == backend);
    let gpus = zekit::runtime::all_devices().into_iter().filter(|info| info.backend != "cpu");
    let gpus = gpus.filter(|info| is_wanted(info.backend)).map(|info| Device::open(&info.selector));
    let levels = Level::available().into_iter().filter(|_| is_wanted("cpu"));
    let cpus = levels.map(|level| Device::cpu(Some(2), Some(level)));
    gpus.chain(cpus).collect::<Result<_, _>>().unwrap()
}

/// Such a device may flush denormals, has no native handles, and allocates for each command.
fn is_webgpu(device: &Device) -> bool {
    device.info().backend == "webgpu"
}

/// Below this, a device may get a number wrong, as its last bits are denormal.
fn least_exact(device: &Device) -> f64 {
    if is_webgpu(device) { 1e-30 } else { 0.0 }
}

/// The devices on which repeated work allocates nothing.
fn frugal_devices() -> Vec<Device> {
    devices().into_iter().filter(|device| !is_webgpu(device)).collect()
}

/// A workspace on each device, and one that runs the kernels on the CPU's interpreter.
fn workspaces() -> Vec<Workspace<'static>> {
    tuned_workspaces(Tuning::default())
}

fn tuned_workspaces(tuning: Tuning) -> Vec<Workspace<'static>> {
    let devices = devices();
    let interpreted = devices.iter().rfind(|device| device.cores().is_some());
    let interpreted = interpreted.map(|cpu| (cpu, Tuning { interpret: true, ..tuning }));
    let all = devices.iter().map(|device| (device, tuning)).chain(interpreted);
    all.map(|(device, tuning)| Workspace::tuned(Some(device), tuning)).collect()
}

/// What the others are compared with.
fn reference() -> Device {
    Device::cpu(Some(1), None).unwrap()
}

fn precisions(device: &Device) -> &'static [Precision] {
    &[Precision::F32, Precision::F64][..1 + usize::from(device.properties().f64)]
}

fn has_f64(workspace: &Workspace<'_>) -> bool {
    workspace.device().unwrap().properties().f64
}

fn label(device: &Device) -> String {
    format!("{} ({})", device.info().selector, device.properties().target.as_deref().unwrap_or("?"))
}

#[test]
fn the_expected_back_end_is_present() {
    let (devices, expected) =
        (devices(), std::env::var("ZEKIT_EXPECT_BACKEND").unwrap_or("cpu".into()));
    println!("devices: {}", devices.iter().map(label).collect::<Vec<_>>().join(", "));
    let missing = zekit::runtime::missing_backends();
    assert!(devices.iter().any(|device| device.info().backend == expected), "{missing:?}");
}
