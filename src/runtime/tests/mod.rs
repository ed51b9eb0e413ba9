//! Ordering and lifetimes, on a back end that hides no mistake by being quick.

mod allocations;
mod lazy;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use proptest::prelude::*;
use zekit_compiler::emit::spirv;
use zekit_compiler::trace::{self, Memory};

use super::*;
use crate::Error;
use crate::platform::lock;

const PLACEMENTS: [Placement; 3] = [Placement::Device, Placement::Host, Placement::Shared];

fn first_byte(buffer: &Buffer) -> u8 {
    let mut byte = [0];
    buffer.read(0, &mut byte).unwrap();
    byte[0]
}

fn seen_through(view: &View) -> u8 {
    // SAFETY: the lazy back end touches the host's copy only in calls that this thread makes.
    unsafe { *view.as_ptr() }
}

/// Does random things to three queues and three buffers, and to plain bytes beside them.
fn follow_script(device: &Device, queues: &mut [Queue], script: &[(u8, [usize; 3], u8)]) {
    let mut buffers = PLACEMENTS.map(|placement| device.buffer(1, placement).unwrap());
    let mut expected = [0; 3];
    for &(action, [queue, from, to], byte) in script {
        let (queue, source, target) = (&mut queues[queue], (&buffers[from], 0), (&buffers[to], 0));
        match action {
            0 | 1 => expected[to] = queue.fill(target, 1, &[byte]).map(|()| byte).unwrap(),
            2..=5 if from != to => {
                let copy = Work::copy(source, target, 1);
                match action {
                    2 => device.run(copy).unwrap(),
                    3 => drop(queue.time(copy).unwrap()),
                    _ => queue.submit(copy).unwrap(),
                }
                expected[to] = expected[from];
            }
            6 => expected[to] = buffers[to].write(0, &[byte]).map(|()| byte).unwrap(),
            7 => assert_eq!(first_byte(&buffers[from]), expected[from]),
            8 => assert!(queue.finish(UNTIL_DONE).unwrap()),
            9 => *queue = device.queue().unwrap(),
            _ => (buffers[to], expected[to]) = (device.buffer(1, PLACEMENTS[from]).unwrap(), 0),
        }
    }
    assert_eq!(buffers.each_ref().map(first_byte), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn work_on_any_queues_has_the_effect_of_the_order_in_which_it_was_added(
        script in prop::collection::vec((0..11_u8, [0..3_usize, 0..3_usize, 0..3_usize], any::<u8>()), 0..60)
    ) {
        let (device, driver) = lazy::open();
        follow_script(&device, &mut [(); 3].map(|()| device.queue().unwrap()), &script);
        drop(device);
        assert_eq!(std::sync::Arc::strong_count(&driver), 1, "something leaked");
    }
}

#[test]
fn readers_and_unrelated_work_wait_for_nothing() {
    let (device, driver) = lazy::open();
    let [source, a, b] = [5_u8, 0, 0].map(|byte| device.upload(&[byte]).unwrap());
    let [first, second] = [(); 2].map(|()| device.queue().unwrap());
    first.copy((&source, 0), (&a, 0), 1).unwrap();
    second.copy((&source, 0), (&b, 0), 1).unwrap();
    assert_eq!([first_byte(&source), first_byte(&b)], [5, 5]);
    assert_eq!((driver.backlog(), first.finish(Duration::ZERO)), (1, Ok(false)));
}

#[test]
fn a_view_is_right_after_a_wait_that_only_implies_its_work() {
    let (device, _) = lazy::open();
    let queues = [(); 3].map(|()| device.queue().unwrap());
    let view = device.buffer(1, Placement::Shared).unwrap().map().unwrap();
    for byte in 1..4 {
        queues[0].fill((view.buffer(), 0), 1, &[byte]).unwrap();
        queues[1].wait_for(&queues[0].mark().unwrap()).unwrap();
        queues[2].wait_for(&queues[1].mark().unwrap()).unwrap();
        assert_eq!(seen_through(&view), byte - 1);
        assert_eq!(queues[2].mark().unwrap().wait(UNTIL_DONE), Ok(true));
        assert_eq!(seen_through(&view), byte);
    }
}

#[test]
fn a_view_is_right_while_another_thread_still_lets_go_of_the_same_work() {
    let (device, driver) = lazy::open();
    let [writer, follower] = [(); 2].map(|()| device.queue().unwrap());
    let view = device.buffer(1, Placement::Shared).unwrap().map().unwrap();
    writer.fill((view.buffer(), 0), 1, &[7]).unwrap();
    follower.fill((&device.buffer(1, Placement::Device).unwrap(), 0), 1, &[1]).unwrap();
    follower.wait_for(&writer.mark().unwrap()).unwrap();
    let allocated = driver.allocated.load(SeqCst);
    std::thread::scope(|scope| {
        let _hold_up = lock(&driver.after_free);
        scope.spawn(|| follower.finish(UNTIL_DONE).unwrap());
        while driver.allocated.load(SeqCst) == allocated {
            std::thread::yield_now();
        }
        assert_eq!(follower.finish(UNTIL_DONE), Ok(true));
        assert_eq!(seen_through(&view), 7);
    });
}

#[test]
fn a_backlog_stays_bounded_though_nobody_waits() {
    let (device, driver) = lazy::open();
    let (queue, buffer) = (device.queue().unwrap(), device.upload(&[0_u8]).unwrap());
    for _ in 0..30_000 {
        queue.fill((&buffer, 0), 1, &[1]).unwrap();
    }
    assert!((1000..10_000).contains(&driver.backlog()), "{}", driver.backlog());
}

#[test]
fn dropped_buffers_make_room_for_new_ones() {
    let (device, _) = lazy::open();
    let (queue, new) =
        (device.queue().unwrap(), || device.buffer(lazy::MEMORY / 3, Placement::Device));
    (0..10).for_each(|_| queue.fill((&new().unwrap(), 0), 1, &[1]).unwrap());
    let _kept = [(); 3].map(|()| new().unwrap());
    assert!(matches!(new(), Err(Error::OutOfMemory(_))));
}

#[test]
fn a_recording_is_not_replayed_while_it_runs() {
    let (device, driver) = lazy::open();
    let (mut recorder, queues) = (device.recorder(), [(); 2].map(|()| device.queue().unwrap()));
    recorder.fill((&device.upload(&[0_u8]).unwrap(), 0), 1, &[1]).unwrap();
    let recording = recorder.finish().unwrap();
    [0, 0, 1, 0].into_iter().for_each(|queue| queues[queue].replay(&recording).unwrap());
    drop(recording);
    assert_eq!((driver.backlog(), driver.allocated.load(SeqCst)), (1, 1));
    drop(queues);
    assert_eq!((driver.backlog(), driver.allocated.load(SeqCst)), (0, 0));
}

#[test]
fn busy_queues_neither_starve_a_reader_nor_deadlock() {
    let (device, _) = lazy::open();
    let buffers = PLACEMENTS.map(|placement| device.buffer(1, placement).unwrap());
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for thread in 0..7 {
            let (from, to) = (&buffers[thread % 3], &buffers[(thread + 1 + thread % 2) % 3]);
            let (queue, is_over) = (device.queue().unwrap(), &is_over);
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    queue.copy((from, 0), (to, 0), 1).unwrap();
                    std::thread::yield_now();
                }
            });
        }
        let bytes: Vec<_> = buffers.iter().cycle().take(60).map(first_byte).collect();
        is_over.store(true, SeqCst);
        assert_eq!(bytes, [0; 60]);
    });
}

#[test]
fn a_wait_ends_with_its_time_out() {
    let (device, driver) = lazy::open();
    let (queue, buffer) = (device.queue().unwrap(), device.upload(&[0_u8]).unwrap());
    driver.is_stalled.store(true, SeqCst);
    let event = queue.time(Work::fill((&buffer, 0), 1, &[1])).unwrap();
    for timeout in [0, 1, 3].map(Duration::from_millis) {
        assert_eq!((queue.finish(timeout), event.wait(timeout)), (Ok(false), Ok(false)));
    }
    driver.is_stalled.store(false, SeqCst);
    assert_eq!((event.seconds(), first_byte(&buffer)), (Ok(1.0), 1));
}

#[test]
fn after_a_failed_wait_nothing_is_freed_that_may_be_in_use() {
    let (failed, lost) = (Error::Driver("failed".into()), Error::DeviceLost("reset".into()));
    // The failures, then whether the device lives on, and the bytes that it keeps for ever.
    for (failures, lives, leaked) in
        [(vec![failed.clone()], true, 0), (vec![failed; 3], false, 1), (vec![lost], false, 0)]
    {
        let (device, driver) = lazy::open();
        let (buffer, other) = (device.upload(&[0_u8]), device.buffer(2, Placement::Host).unwrap());
        let (buffer, earlier) = (buffer.unwrap(), device.queue().unwrap().mark().unwrap());
        lock(&driver.failures).clone_from(&failures);
        assert_eq!(buffer.fill(0, 1, &[1]), Err(failures[0].clone()));
        for outcome in [other.read(0, &mut [0_u8]), earlier.wait(UNTIL_DONE).map(drop)] {
            assert_eq!(matches!(outcome, Err(Error::DeviceLost(_))), !lives, "{outcome:?}");
        }
        drop((buffer, other));
        assert_eq!(driver.allocated.load(SeqCst), leaked);
    }
}

#[test]
fn arithmetic_that_is_wrong_is_not_reproducible() {
    assert_eq!(lazy::open().0.is_reproducible(), Ok(false));
}

#[test]
fn a_module_that_a_driver_cannot_take_never_reaches_it() {
    let (plain, driver) = lazy::open();
    let mut info = plain.info().clone();
    let properties = &mut info.properties;
    (properties.formats, properties.spirv_version) = (vec![Format::Spirv], Some((1, 4)));
    let with_f64 = Device::new(info.clone(), Box::new(driver.clone()));
    info.properties.f64 = false;
    let without_f64 = Device::new(info, Box::new(driver));
    let mut words = spirv::emit(&trace::kernel("square", 64, || {
        let (x, i) = (Memory::<f64>::buffer("x"), trace::local_id());
        x.store(i, x.load(i) * x.load(i));
    }));
    let refusal = |device: &Device, words: &[u32], constants: &[(u32, Vec<u8>)]| {
        let options = BuildOptions { constants: constants.into(), ..Default::default() };
        device
            .build(Format::Spirv, bytemuck::cast_slice(words), &options)
            .err()
            .unwrap()
            .to_string()
    };
    assert_eq!(refusal(&with_f64, &words, &[]), "the driver saw it");
    assert_eq!(
        refusal(&without_f64, &words, &[]),
        "the module needs the capability Float64, which lazy:0 lacks"
    );
    assert_eq!(
        refusal(&with_f64, &words, &[(7, vec![0; 4])]),
        "the module has no specialisation constant 7: it has none"
    );
    words[1] = 0x0001_0600;
    assert_eq!(
        refusal(&with_f64, &words, &[]),
        "the module is SPIR-V 1.6, and the newest that lazy:0 takes is 1.4"
    );
}
