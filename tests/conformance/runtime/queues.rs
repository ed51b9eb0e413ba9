//! The order of work, events and recordings.

use std::time::Duration;

use zekit::Device;
use zekit::runtime::{Argument, Grid, Placement, UNTIL_DONE, Work};

use super::{contents, reverse_and_scale, scale};
use crate::support::assert_refused;
use crate::{devices, is_webgpu, label, reference};

const ITEMS: usize = 64 * 300;

fn scaled(value: u32, word: u32) -> u32 {
    value.wrapping_mul(3).wrapping_add(word)
}

#[test]
fn work_on_one_buffer_is_ordered_across_queues_and_the_host_waits_for_it() {
    for device in devices() {
        let kernel = device.load(reverse_and_scale()).unwrap();
        let queues = [(); 3].map(|()| device.queue().unwrap());
        let buffers =
            [Placement::Device, Placement::Shared].map(|it| device.buffer(4 * ITEMS, it).unwrap());
        for step in 0..20 {
            let (from, to) = (&buffers[step % 2], &buffers[1 - step % 2]);
            scale(&queues[step % 3], &kernel, from, to, step as u32);
        }
        let expected = |steps| vec![(0..steps).fold(0, scaled); ITEMS];
        let found = buffers.each_ref().map(contents::<u32>);
        assert!(found == [expected(20), expected(19)], "{}", label(&device));
    }
}

#[test]
fn a_long_backlog_needs_no_wait() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let buffers = [(); 2].map(|()| device.buffer(256, Placement::Device).unwrap());
        for step in 0..1200 {
            scale(&queue, &kernel, &buffers[step % 2], &buffers[1 - step % 2], step as u32);
        }
        drop((kernel, queue));
        assert_eq!(contents::<u32>(&buffers[0]), [(0..1200).fold(0, scaled); 64]);
    }
}

#[test]
fn every_kind_of_work_can_be_timed() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let mut numbers = vec![1_u32; ITEMS];
        let ([a, b], bytes) = ([(); 2].map(|()| device.upload(&numbers).unwrap()), 4 * ITEMS);
        let arguments = [Argument::Buffer(&a, 0), Argument::Buffer(&b, 0), Argument::value(&1)];
        let mut recorder = device.recorder();
        recorder.copy((&a, 0), (&b, 0), bytes).unwrap();
        let (recording, host) = (recorder.finish().unwrap(), numbers.as_mut_ptr().cast());
        let events = [
            // SAFETY: the vector is left alone until the last event has been reached.
            unsafe { Work::write(host, (&a, 0), bytes) },
            Work::fill((&a, 0), bytes, &2_u32.to_ne_bytes()),
            Work::launch(&kernel, Grid::linear(ITEMS as u64), &arguments),
            Work::copy((&b, 0), (&a, 0), bytes),
            Work::replay(&recording),
            // SAFETY: as above.
            unsafe { Work::read((&b, 0), host, bytes) },
        ]
        .map(|work| queue.time(work).unwrap());
        let seconds = events.map(|event| event.seconds().unwrap());
        assert!(
            seconds.iter().all(|it| *it > 0.0 && it.is_finite()),
            "{}: {seconds:?}",
            label(&device)
        );
        assert!(numbers == [7; ITEMS], "{}", label(&device));
        assert_eq!(queue.time(Work::copy((&a, 0), (&b, 0), 0)).unwrap().seconds(), Ok(0.0));
        assert_refused(queue.mark().unwrap().seconds(), "timed no work");
    }
}

#[test]
fn an_event_orders_what_zekit_cannot_see_and_outlives_its_queue() {
    let foreign = reference().queue().unwrap().mark().unwrap();
    for device in devices() {
        let kernel = device.load(reverse_and_scale()).unwrap();
        let [first, second] = [(); 2].map(|()| device.queue().unwrap());
        let [a, b, c] = [1_u32, 0, 0].map(|value| device.upload(&vec![value; ITEMS]).unwrap());
        // SAFETY: `b` outlives it, and the event orders the two.
        let wrap = || unsafe { device.wrap_buffer(b.native(), b.bytes()) }.unwrap();
        let alias = if is_webgpu(&device) { b.clone() } else { wrap() };
        scale(&first, &kernel, &a, &b, 1);
        let event = first.mark().unwrap();
        second.wait_for(&event).unwrap();
        scale(&second, &kernel, &alias, &c, 2);
        assert!(contents::<u32>(&c) == [14; ITEMS], "{}", label(&device));
        drop(first);
        assert_eq!((event.wait(Duration::ZERO), second.wait_for(&event)), (Ok(true), Ok(())));
        assert_refused(second.wait_for(&foreign), "event belongs to another device");
        drop(second);
    }
}

#[test]
fn our_own_native_handles_can_be_wrapped_again() {
    for device in devices() {
        let (from, queue) = (device.upload(&[2_u32; 64]).unwrap(), device.queue().unwrap());
        let to = device.upload(&[0_u32; 64]).unwrap();
        // SAFETY: the handles are live, and everything made from them goes first.
        let adopted = unsafe { Device::adopt(device.info().backend, device.native()) };
        if device.cores().is_some() {
            assert_refused(adopted, "no context to adopt");
            continue;
        }
        if is_webgpu(&device) {
            assert_refused(adopted, "is null");
            continue;
        }
        let adopted = adopted.unwrap();
        assert!(adopted.info() == device.info() && adopted.native() == device.native());
        // SAFETY: as above.
        let (aliases, wrapped) = unsafe {
            let aliases = [&from, &to].map(|it| adopted.wrap_buffer(it.native(), 256).unwrap());
            (aliases, adopted.wrap_queue(queue.native().unwrap()).unwrap())
        };
        scale(&wrapped, &adopted.load(reverse_and_scale()).unwrap(), &aliases[0], &aliases[1], 1);
        assert_eq!(queue.finish(UNTIL_DONE), Ok(true));
        assert_eq!(contents::<u32>(&to), [7; 64], "{}", label(&device));
        drop((aliases, wrapped, adopted));
        queue.copy((&to, 0), (&from, 0), 256).unwrap();
        assert_eq!(contents::<u32>(&from), [7; 64], "the borrower destroyed nothing");
    }
}

#[test]
fn a_recording_sees_each_earlier_command_however_it_is_replayed() {
    for device in devices() {
        let mut expected: Vec<u32> = (0..ITEMS as u32).collect();
        let (a, b) = (device.upload(&expected).unwrap(), device.upload(&expected).unwrap());
        let out = device.buffer(a.bytes(), Placement::Host).unwrap();
        let (kernel, mut recorder) = (device.load(reverse_and_scale()).unwrap(), device.recorder());
        recorder.launch_groups(&kernel, 300, &[&a, &b], &[1]).unwrap();
        recorder.launch_groups(&kernel, 300, &[&b, &a], &[2]).unwrap();
        recorder.fill((&a, 8), 4, &9_u32.to_ne_bytes()).unwrap();
        recorder.copy((&a, 0), (&out, 0), a.bytes()).unwrap();
        let recording = recorder.finish().unwrap();
        assert_refused(device.recorder().add(Work::replay(&recording)), "can be recorded");
        drop((kernel, a, b));
        let queues = [(); 2].map(|()| device.queue().unwrap());
        for _ in 0..2 {
            [0, 0, 1].into_iter().for_each(|queue| queues[queue].replay(&recording).unwrap());
            recording.run().unwrap();
            queues[0].replay(&device.recorder().finish().unwrap()).unwrap();
            for _ in 0..4 {
                expected.iter_mut().for_each(|value| *value = scaled(scaled(*value, 1), 2));
            }
            expected[2] = 9;
            assert!(contents::<u32>(&out) == expected, "{}", label(&device));
        }
    }
}
