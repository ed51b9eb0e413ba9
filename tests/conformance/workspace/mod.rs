//! What all operations on arrays share, tried on one small operation.

mod cores;
mod example;

use std::thread;
use std::time::Duration;

use zekit::runtime::{Buffer, Placement, UNTIL_DONE};
use zekit::workspace::{Input, Output, Tuning};
use zekit::{Device, Workspace};

use crate::support::assert_refused;
use crate::{allocations, devices, tuned_workspaces, workspaces};
use example::{CHUNK, TILE, raise};

fn numbers(length: usize) -> Vec<u32> {
    (0..length as u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect()
}

fn raised(x: &[u32], step: u32) -> (Vec<u32>, u32) {
    let y: Vec<_> = x.iter().map(|x| x.wrapping_add(step)).collect();
    let total = y.iter().map(|&y| u64::from(y)).sum::<u64>() as u32;
    (y, total)
}

fn contents(buffer: &Buffer) -> Vec<u32> {
    let mut contents = vec![0; buffer.bytes() / 4];
    buffer.read(0, &mut contents).unwrap();
    contents
}

fn zeros(device: &Device, length: usize) -> Buffer {
    device.buffer(4 * length, Placement::Device).unwrap()
}

#[test]
fn host_arrays_of_any_length_and_alignment_work_apart_and_in_place() {
    for workspace in workspaces() {
        for length in [0, 1, TILE - 1, TILE + 1, 5 * CHUNK + 3] {
            let (x, mut y, mut total) = (numbers(length + 1), vec![7; length + 4], [7]);
            raise(&workspace, &x[1..], 5, &mut y[3..][..length], &mut total).unwrap();
            assert_eq!((y[3..][..length].to_vec(), total[0]), raised(&x[1..], 5));
            assert_eq!([y[2], y[3 + length]], [7, 7]);
            let (input, output) = Output::in_place(&mut y[3..][..length]);
            raise(&workspace, input, 6, output, &mut total).unwrap();
            assert_eq!((y[3..][..length].to_vec(), total[0]), raised(&x[1..], 11));
        }
    }
}

#[test]
fn parts_of_buffers_mix_with_host_arrays() {
    for workspace in workspaces() {
        let (device, all) = (workspace.device().unwrap(), numbers(3000));
        let (x, mut y, mut total) = (device.upload(&all).unwrap(), vec![0; 1500], 0);
        let part = Input::buffer(&x, 4096, 1500);
        raise(&workspace, part, 1, &mut y, Output::one(&mut total)).unwrap();
        let expected = raised(&all[1024..2524], 1);
        assert_eq!((y, total), expected);
        let sum = zeros(device, 1);
        raise(&workspace, part, 1, Output::buffer(&x, 4096, 1500), &sum).unwrap();
        assert_eq!(contents(&x), [&all[..1024], &expected.0, &all[2524..]].concat());
        assert_eq!(contents(&sum), [total]);
        raise(&workspace, Input::buffer(&x, 0, 0), 1, Output::empty(), &sum).unwrap();
        assert_eq!(contents(&sum), [0]);
    }
}

#[test]
fn buffers_choose_the_device() {
    let elsewhere = Workspace::new(Some(&crate::reference()));
    for device in devices() {
        let (x, mut total) = (device.upload(&[1_u32, 2]).unwrap(), [0]);
        raise(&elsewhere, &x, 1, &x, &mut total).unwrap();
        assert_eq!((contents(&x), total), (vec![2, 3], [5]));
    }
}

#[test]
fn work_is_cut_to_the_limits_on_groups_and_on_time() {
    let few = Tuning { max_groups: Some(3), ..Tuning::default() };
    let brief = Tuning { launch_seconds: Some(1e-9), ..Tuning::default() };
    for workspace in [few, brief].into_iter().flat_map(tuned_workspaces) {
        let device = workspace.device().unwrap();
        let units = device.properties().compute_units as usize;
        let x = numbers(10 * units.max(3) * TILE + 5);
        let (y, mut total) = (device.upload(&x).unwrap(), [0]);
        raise(&workspace, &y, 9, &y, &mut total).unwrap();
        assert_eq!((contents(&y), total[0]), raised(&x, 9));
        // Scratch is a sixteenth of one piece.
        assert!(workspace.scratch_bytes() < y.bytes() / 100, "{}", workspace.scratch_bytes());
    }
}

#[test]
fn queues_and_threads_share_a_workspace() {
    for workspace in workspaces() {
        let (device, workspace) = (workspace.device().unwrap(), &workspace);
        let work = move |seat: usize| {
            let x = numbers(20_000 + 3000 * seat);
            let (y, total, queue) = (device.upload(&x)?, zeros(device, 1), device.queue()?);
            for round in 1..=10 {
                match seat {
                    0 => raise(workspace, &y, 1, &y, &total)?,
                    _ => raise(&workspace.queued(&queue), &y, 1, &y, &total)?,
                }
                if round % 3 == 1 {
                    assert_eq!((contents(&y), contents(&total)[0]), raised(&x, round));
                }
            }
            queue.finish(UNTIL_DONE)
        };
        thread::scope(|scope| (0..4).for_each(|seat| _ = scope.spawn(move || work(seat).unwrap())));
    }
}

#[test]
fn a_recording_outlives_the_workspace_and_its_scratch() {
    for workspace in workspaces() {
        let (device, x) = (workspace.device().unwrap().clone(), numbers(5000));
        let (y, total, mut recorder) =
            (device.upload(&x).unwrap(), zeros(&device, 1), device.recorder());
        raise(&workspace.recorded(&mut recorder), &y, 1, &y, &total).unwrap();
        recorder.fill((&y, 0), 4, &[0]).unwrap();
        raise(&workspace.recorded(&mut recorder), &y, 2, &y, &total).unwrap();
        let (recording, mut expected) = (recorder.finish().unwrap(), x);
        let mut replay = || {
            assert_eq!(contents(&y), expected);
            recording.run().unwrap();
            expected[0] = u32::MAX;
            let sum;
            (expected, sum) = raised(&expected, 3);
            assert_eq!((&contents(&y), contents(&total)[0]), (&expected, sum));
        };
        replay();
        raise(&workspace, &numbers(90_000), 1, &mut vec![0; 90_000], &mut [0]).unwrap();
        replay();
        assert!(workspace.scratch_bytes() > 0);
        workspace.release();
        assert_eq!(workspace.scratch_bytes(), 0);
        replay();
        drop(workspace);
        replay();
    }
}

#[test]
fn repeated_calls_allocate_nothing() {
    for device in crate::frugal_devices() {
        let (workspace, x) = (Workspace::new(Some(&device)), numbers(8 * CHUNK));
        let (mut y, buffer, total) = (x.clone(), device.upload(&x).unwrap(), zeros(&device, 1));
        let (queue, mut recorder) = (device.queue().unwrap(), device.recorder());
        raise(&workspace.recorded(&mut recorder), &buffer, 1, &buffer, &total).unwrap();
        let recording = recorder.finish().unwrap();
        let count = allocations::when_repeated(&device, || {
            raise(&workspace, &x, 1, &mut y, &mut [0]).unwrap();
            raise(&workspace, &x[..100], 1, &mut y[..100], &mut [0]).unwrap();
            raise(&workspace, &buffer, 1, &buffer, &total).unwrap();
            raise(&workspace.queued(&queue), &buffer, 1, &buffer, &total).unwrap();
            queue.replay(&recording).unwrap();
            while !queue.finish(Duration::ZERO).unwrap() {
                thread::yield_now();
            }
        });
        assert_eq!(count, 0, "{}", crate::label(&device));
        assert_eq!(allocations::when_repeated(&device, || y = x.clone()), 1);
    }
}

#[test]
fn bad_arrays_are_refused_by_name_and_change_nothing() {
    for workspace in workspaces() {
        let (device, all) = (workspace.device().unwrap(), numbers(2048));
        let (x, sum, mut y) = (device.upload(&all).unwrap(), zeros(device, 1), [7; 8]);
        let mut from = |x: Input<'_, u32>| raise(&workspace, x, 1, &mut y, &sum);
        assert_refused(from((&all).into()), "`y` must have 2048 elements, not 8");
        assert_refused(from(Input::buffer(&x, 4, 8)), "`x` starts at offset 4, and");
        assert_refused(from(Input::buffer(&x, 8192, 8)), "`x` needs 8 elements of 4 bytes");
        assert_refused(from(Input::buffer(&x, usize::MAX, 8)), "its buffer has 8192 bytes");
        let foreign = crate::reference().upload(&[0_u32; 8]).unwrap();
        assert_refused(from((&foreign).into()), "`total` belongs to another device");
        let (front, back) = (Input::buffer(&x, 0, 8), Output::buffer(&x, 4096, 8));
        assert_refused(raise(&workspace, front, 1, back, &sum), "its buffer cannot hold `x` too");
        let start = y.as_mut_ptr();
        // SAFETY: both are inside `y`.
        let (low, high) = unsafe { (Input::from_raw(start, 7), Output::from_raw(start.add(1), 7)) };
        assert_refused(
            raise(&workspace, low, 1, high, &sum),
            "`y` is written, so it cannot overlap `x`",
        );
        // Small calls on the host's arrays alone take a short cut.
        // SAFETY: both are inside `y`.
        let (high, low) = unsafe { (Input::from_raw(start.add(3), 4), Output::from_raw(start, 4)) };
        assert_refused(raise(&workspace, high, 1, low, &mut [0]), "cannot overlap `x`");
        assert_refused(raise(&workspace, &[1, 2], 1, &mut [0], &mut [0]), "must have 2 elements");
        let mut recorder = device.recorder();
        let recorded = raise(&workspace.recorded(&mut recorder), &all, 1, &x, &sum);
        assert_refused(recorded, "`x` is in the host's memory, and a recording takes only buffers");
        recorder.finish().unwrap().run().unwrap();
        assert_eq!((contents(&x), contents(&sum), y), (all, vec![0], [7; 8]));
    }
}

#[test]
#[ignore = "needs 6 GiB"]
fn an_array_of_over_four_gibibytes_is_worked_on_to_its_end() {
    const LENGTH: usize = (1 << 30) + 1029;
    let mut devices = devices();
    devices.reverse();
    devices.dedup_by(|a, b| a.info().selector == b.info().selector);
    for device in devices {
        let (limit, mut total) = (device.properties().max_buffer, [0]);
        let x = match device.buffer(4 * LENGTH, Placement::Device) {
            refusal if limit < 4 * LENGTH as u64 => {
                assert_refused(refusal, &limit.to_string());
                continue;
            }
            x => x.unwrap(),
        };
        x.write(4 * (LENGTH - 1), &[40_u32]).unwrap();
        raise(Workspace::shared(), &x, 1, &x, &mut total).unwrap();
        let mut end = [0_u32; 2];
        x.read(4 * (LENGTH - 2), &mut end).unwrap();
        assert_eq!((end, total), ([1, 41], [LENGTH as u32 + 40]));
        Workspace::shared().release();
    }
}
