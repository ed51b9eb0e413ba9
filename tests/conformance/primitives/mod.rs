//! Reductions, scans, compaction, histograms and random fills, against plain loops.

mod compact;
mod histogram;
mod random;
mod reduce;
mod scan;

use zekit::primitives::{Draws, Element, Prefix};
use zekit::runtime::{Buffer, DeviceKind, Placement};
use zekit::workspace::{Input, Output, Tuning};
use zekit::{Device, Workspace};
use zekit_oracles::primitives::numbers;

use crate::support::Random;
use crate::{allocations, label, tuned_workspaces};

/// One way to run the primitives.
struct Subject {
    workspace: Workspace<'static>,
    name: String,
}

impl Subject {
    fn device(&self) -> &Device {
        self.workspace.device().unwrap()
    }

    /// A driver for the CPU takes a second to build each kernel, and so gets only some.
    fn gets_all(&self) -> bool {
        self.device().cores().is_some() || self.device().properties().kind != DeviceKind::Cpu
    }

    fn takes<T: Element>(&self) -> bool {
        self.device().properties().f64 || !(T::KIND.is_float() && T::KIND.is_wide())
    }
}

/// Every device, the interpreter, and then kernels again in small pieces, with and without waiting.
fn subjects() -> Vec<Subject> {
    let cut = Tuning { max_groups: Some(3), ..Tuning::default() };
    let mut subjects = Vec::new();
    for tuning in [Tuning::default(), cut, Tuning { never_wait: true, ..cut }] {
        let workspaces = tuned_workspaces(tuning);
        let last = workspaces.len() - 1;
        for (place, workspace) in workspaces.into_iter().enumerate() {
            let device = workspace.device().unwrap();
            let has_kernels = device.cores().is_none() || place == last;
            let differs =
                has_kernels && (device.properties().has_forward_progress || !tuning.never_wait);
            if tuning == Tuning::default() || differs {
                let name = format!("{}, kernels: {has_kernels}, {tuning:?}", label(device));
                subjects.push(Subject { workspace, name });
            }
        }
    }
    subjects
}

/// Each of `boundaries` and its neighbours, and a few lengths that are none of those.
fn lengths(boundaries: &[usize], random: &mut Random) -> Vec<usize> {
    let around = boundaries.iter().flat_map(|&at| [at - 1, at, at + 1]);
    around.chain([0, 1, 2]).chain([100, 20_000].map(|most| random.bits() as usize % most)).collect()
}

#[track_caller]
fn assert_same_bits<T: Element>(found: &[T], expected: &[T], context: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{context:?}");
    if let Some(at) = found.iter().zip(expected).position(|(a, b)| a.bits() != b.bits()) {
        let (kind, length) = (T::KIND, found.len());
        panic!("{kind:?} {at} of {length} is {:?}, not {:?}: {context:?}", found[at], expected[at]);
    }
}

fn contents<T: Element>(buffer: &Buffer) -> Vec<T> {
    let mut contents = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut contents).unwrap();
    contents
}

#[test]
fn a_recording_of_them_all_replays_and_repeated_calls_allocate_nothing() {
    const LENGTH: usize = 300_000;
    for workspace in crate::workspaces() {
        let device = workspace.device().unwrap();
        let [flags, sums, kept] =
            [(); 3].map(|()| device.buffer(4 * LENGTH, Placement::Device).unwrap());
        let [total, count, counts] =
            [8, 8, 16].map(|bytes| device.buffer(bytes, Placement::Device).unwrap());
        let all = |workspace: &Workspace<'_>| {
            workspace.fill_integers(&flags, 0..=1_u32, Draws::default()).unwrap();
            workspace.scan::<u32>(Prefix::Inclusive, &flags, &sums).unwrap();
            workspace.compact::<u32, u32>(&sums, &flags, &kept, &count).unwrap();
            workspace.sum::<u32>(&flags, Output::buffer(&total, 0, 1)).unwrap();
            workspace.histogram::<u32>(&flags, 0.0..=1.0, &counts).unwrap();
        };
        let mut recorder = device.recorder();
        all(&workspace.recorded(&mut recorder));
        let recording = recorder.finish().unwrap();
        workspace.release();
        for _ in 0..2 {
            kept.fill(0, 4 * LENGTH, &[0]).unwrap();
            recording.run().unwrap();
            let ones = contents::<u32>(&flags).iter().sum::<u32>();
            assert!(ones.abs_diff(LENGTH as u32 / 2) < 1500, "{ones}");
            assert_eq!(
                [contents::<u64>(&total)[0], contents::<u64>(&count)[0]],
                [u64::from(ones); 2]
            );
            assert_eq!(contents::<u64>(&counts), [LENGTH as u64 - u64::from(ones), ones.into()]);
            assert!(contents::<u32>(&kept).into_iter().take(ones as usize).eq(1..=ones));
        }
    }
    for device in crate::frugal_devices() {
        let workspace = Workspace::new(Some(&device));
        let [mut flags, mut sums, mut kept] = [(); 3].map(|()| vec![0_u32; LENGTH]);
        let (mut total, mut count, mut counts) = ([0], [0], [0; 2]);
        let allocations = allocations::when_repeated(&device, || {
            workspace.fill_integers(&mut flags, 0..=1, Draws::default()).unwrap();
            workspace.scan(Prefix::Inclusive, &flags, &mut sums).unwrap();
            workspace.compact(&sums, &flags, &mut kept, &mut count).unwrap();
            workspace.sum(&flags, &mut total).unwrap();
            workspace.histogram(&flags, 0.0..=1.0, &mut counts).unwrap();
        });
        assert_eq!(allocations, 0, "{}", label(&device));
        let staged = if device.cores().is_some() { 0 } else { 3 * 4 * LENGTH };
        assert!(workspace.scratch_bytes() < staged + 4 * LENGTH / 50, "{}", label(&device));
    }
}

#[test]
#[ignore = "needs 6 GiB of memory"]
fn an_array_of_over_4_gib_works_throughout() {
    const LENGTH: usize = (1 << 30) + 4099;
    let gpus = crate::devices().into_iter().filter(|it| it.properties().kind != DeviceKind::Cpu);
    let gpus = gpus.filter(|it| it.properties().max_buffer > 4 * LENGTH as u64);
    for device in &gpus.chain(Device::cpu(None, None)).collect::<Vec<_>>() {
        let buffer = device.buffer(4 * LENGTH, Placement::Device).unwrap();
        let workspace = Workspace::new(Some(device));
        let element = |index: usize| {
            let mut element = [0_u32];
            buffer.read(4 * index, &mut element).unwrap();
            element[0]
        };
        let (mut sum, mut index, mut counts, mut alone) = ([0_u32], [0], [0; 2], [0_u32]);
        workspace.fill_integers(&buffer, 0..=u32::MAX, Draws::default()).unwrap();
        let last = Draws { seed: 0, offset: LENGTH as u64 - 1 };
        workspace.fill_integers(&mut alone, 0..=u32::MAX, last).unwrap();
        assert_eq!(element(LENGTH - 1), alone[0]);

        buffer.fill(0, 4 * LENGTH, &1_u32.to_ne_bytes()).unwrap();
        workspace.sum(&buffer, &mut sum).unwrap();
        assert_eq!(sum, [LENGTH as u32]);
        workspace.scan::<u32>(Prefix::Exclusive, &buffer, &buffer).unwrap();
        for at in (0..LENGTH).step_by(9_999_991).chain([1 << 28, 1 << 29, 1 << 30, LENGTH - 1]) {
            assert_eq!(element(at), at as u32);
        }
        workspace.argmax(Input::<u32>::from(&buffer), &mut index).unwrap();
        assert_eq!(index, [LENGTH as u64 - 1]);
        workspace.histogram::<u32>(&buffer, 0.0..=2_f64.powi(31), &mut counts).unwrap();
        assert_eq!(counts, [1 << 30, 4099]);
    }
}
