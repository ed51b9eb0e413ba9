//! The CPU device's threads, as operations use them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use zekit::Device;
use zekit::runtime::Cores;

/// Adds one to each of `items`, and returns how many each worker did.
fn count(cores: &Cores, workers: usize, items: &mut [u32]) -> Vec<usize> {
    let mut counts = vec![0; workers];
    cores.for_each(counts.iter_mut(), items.iter_mut(), |count, item| {
        *item += 1;
        **count += 1;
    });
    counts
}

#[test]
fn each_item_is_done_once_in_each_phase_whoever_else_wants_the_threads() {
    let device = Device::cpu(Some(5), None).unwrap();
    let phases = || {
        let mut items = [0; 37];
        for phase in 1..=300 {
            let counts = count(device.cores().unwrap(), 1 + phase as usize % 7, &mut items);
            assert_eq!((items, counts.iter().sum::<usize>()), ([phase; 37], 37));
        }
    };
    thread::scope(|scope| {
        scope.spawn(phases);
        phases();
    });
}

#[test]
fn every_thread_joins_in_even_after_sleeping_or_a_panic() {
    let (device, all) = (Device::cpu(Some(7), None).unwrap(), Barrier::new(7));
    let (cores, caller) = (device.cores().unwrap(), thread::current().id());
    for fails_on_caller in [false, true, false] {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            cores.for_each(0..7, 0..7, |_, _| {
                all.wait();
                if (thread::current().id() == caller) == fails_on_caller {
                    std::panic::resume_unwind(Box::new("on purpose"));
                }
            });
        }));
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"on purpose"));
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_task_can_start_a_loop_of_its_own() {
    let (device, mut rows) = (Device::cpu(Some(3), None).unwrap(), [[0; 9]; 8]);
    let cores = device.cores().unwrap();
    cores.for_each(0..3, rows.iter_mut(), |_, row| drop(count(cores, 3, row)));
    assert_eq!(rows, [[1; 9]; 8]);
}
