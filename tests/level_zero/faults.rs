//! Each driver call is made to fail in turn.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};

use zekit::nbody::{Force, Law};
use zekit::{Device, Error, Result, Workspace};

use crate::support::outcome;
use crate::tour::{tour, without_lending};
use crate::{DRIVERS, FAULT, IMPATIENT, SQUARES, child, gpu, search, squares};

/// Intel's leak checker would count what a hang or a failed destructor leaves.
const SETTINGS: [(&str, &str); 2] = [IMPATIENT, ("ZEL_ENABLE_BASIC_LEAK_CHECKER", "0")];

/// Runs `job` on a new device with `effect` at the first of `calls`, then at the second, and so on
/// until it meets no fault. Nothing may leak. Gives each call that met one, and the job's error.
fn sweep(
    effect: &str,
    calls: &str,
    job: impl Fn(&Device) -> Result<()>,
) -> Vec<(&'static str, Option<Error>)> {
    // Devices are looked for only once.
    drop(gpu());
    // SAFETY: this is the stand-in, which stays loaded, and these are its functions' types.
    let (arm, settle) = unsafe {
        let driver =
            libloading::Library::new(std::env::var("ZEKIT_STAND_IN_DRIVER").unwrap()).unwrap();
        (
            *driver.get::<unsafe extern "C" fn(*const c_char)>("zekit_stand_in_arm").unwrap(),
            *driver.get::<extern "C" fn(&mut usize) -> *const u8>("zekit_stand_in_settle").unwrap(),
        )
    };
    let mut results = Vec::new();
    for n in 1.. {
        let (fault, mut length) = (CString::new(format!("{effect}:{calls}:{n}")).unwrap(), 0);
        // SAFETY: the text ends in a zero.
        unsafe { arm(fault.as_ptr()) };
        let error = gpu().and_then(|device| job(&device)).err();
        // SAFETY: it gives a static string and its length.
        let call = unsafe { std::slice::from_raw_parts(settle(&mut length), length) };
        if call.is_empty() {
            assert_eq!(error, None);
            break;
        }
        results.push((str::from_utf8(call).unwrap(), error));
    }
    assert!(!results.is_empty(), "no call matches `{calls}`");
    println!("{effect} at each of {} calls", results.len());
    results
}

/// Whether a job may succeed although `call` failed.
fn is_dispensable(call: &str) -> bool {
    // Destructors cannot report, a log is a courtesy, and an extension may be absent.
    ["Destroy", "Free", "BuildLog", "ExtensionFunctionAddress"].iter().any(|it| call.contains(it))
}

/// Whether these calls only make ready to destroy a list, up to where they do.
fn is_ending_a_list(mut calls: &[(&str, Option<Error>)]) -> bool {
    // An old driver waits for a list that was lent out through one last mark.
    for marking in ["zeEventCreate", "zeCommandListAppendBarrier"] {
        calls = &calls[usize::from(calls.first().is_some_and(|it| it.0 == marking))..];
    }
    let prepares = |call: &str| {
        ["Synchronize", "EventHostReset", "EventDestroy"].iter().any(|it| call.ends_with(it))
    };
    calls.iter().find(|(call, _)| !prepares(call)).is_some_and(|it| it.0 == "zeCommandListDestroy")
}

/// After an error other than a loss, the same device must still work.
fn tour_and_recover(device: &Device) -> Result<()> {
    tour(device).inspect_err(|error| match error {
        Error::DeviceLost(_) => assert!(matches!(squares(device), Err(Error::DeviceLost(_)))),
        _ => assert_eq!(squares(device), Ok(SQUARES), "after {error}"),
    })
}

fn on_both_drivers(body: impl FnOnce()) {
    let program = child::program(body);
    for pose in DRIVERS {
        print!("{}", program.pass(pose, &SETTINGS).stdout);
    }
}

#[test]
#[ignore = "needs the stand-in"]
fn an_error_from_any_call_is_reported_by_name() {
    on_both_drivers(|| {
        let results = sweep("error", "ze", tour_and_recover);
        let kinds: BTreeSet<_> = results.iter().map(|(call, _)| call).collect();
        assert!(kinds.len() >= 35, "the tour makes only {kinds:?}");
        let wrong = results.iter().enumerate().filter(|&(n, (call, error))| match error {
            Some(error) => !error.to_string().contains(&format!("{call} failed with")),
            None => !is_dispensable(call) && !is_ending_a_list(&results[n..]),
        });
        assert_eq!(wrong.collect::<Vec<_>>(), []);
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn running_out_of_memory_is_reported_as_that() {
    on_both_drivers(|| {
        for calls in ["zeMemAlloc", "Create", "Launch"] {
            let mut results = sweep("out-of-memory", calls, tour_and_recover);
            // The lent queue's destructor tries its last mark again, and cannot report.
            results.pop_if(|last| *last == ("zeEventCreate", None));
            for (call, error) in results {
                // An allocation is tried again if finished work gave memory back.
                let recovered = error.is_none() && call.contains("Alloc");
                assert!(
                    recovered || matches!(error, Some(Error::OutOfMemory(_))),
                    "{call}: {error:?}"
                );
            }
        }
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn a_loss_at_any_call_is_reported_as_that() {
    on_both_drivers(|| {
        // The last call that uses the device notices any loss before it.
        let results = sweep("device-lost", "ze", |device| {
            tour_and_recover(device).and_then(|()| device.queue().map(drop))
        });
        let first = results.iter().position(|(call, _)| *call == "zeContextCreate").unwrap() + 1;
        let last = results.iter().rposition(|(call, _)| !is_dispensable(call)).unwrap();
        for (call, error) in &results[first..=last] {
            assert!(matches!(error, Some(Error::DeviceLost(_))), "{call}: {error:?}");
        }
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn a_hang_of_any_launch_or_copy_ends_in_an_error_and_frees_nothing_in_use() {
    on_both_drivers(|| {
        for calls in ["Launch", "Copy"] {
            for (call, error) in sweep("hang", calls, without_lending) {
                assert!(matches!(error, Some(Error::DeviceLost(_))), "{call}: {error:?}");
            }
        }
    });
}

/// The stand-in runs nothing behind a hung launch, so only a wait can end these calls early.
#[test]
#[ignore = "needs the stand-in"]
fn hours_of_nbody_work_are_waited_for_in_slices() {
    let program = child::program(|| {
        let (device, count) =
            (gpu().unwrap(), std::env::var("BODIES").unwrap().parse::<usize>().unwrap());
        let [x, v, m] = [3, 3, 1].map(|it| device.upload(&vec![1.0_f32; it * count]).unwrap());
        let force = Force { law: Law::Gravity, constant: 1.0, softening: 0.0 };
        let run = Workspace::shared().nbody_leapfrog::<f32>(force, &x, &v, &m, 1.0, 1 << 40);
        assert!(matches!(run, Err(Error::DeviceLost(_))), "{run:?}");
    });
    for count in ["2", "1000", "1000000"] {
        let hung = [(FAULT, "hang:Launch:1"), ("BODIES", count)];
        program.pass("pvc", &[SETTINGS, hung].concat());
    }
}

#[test]
#[ignore = "needs the stand-in"]
fn a_search_survives_running_out_of_memory_with_the_same_bits() {
    let program = child::program(|| {
        for algorithm in ["pso", "de"] {
            let expected = outcome(&search(&Device::host().unwrap(), algorithm, ""));
            let job = |device: &Device| {
                let search = search(device, algorithm, "");
                let first = search.run().map(drop);
                assert_eq!(outcome(&search), expected);
                first
            };
            for calls in ["MemAlloc", "zeModuleCreate", "Close", "AppendCommandLists"] {
                for (call, error) in sweep("out-of-memory", calls, job) {
                    assert!(matches!(error, Some(Error::OutOfMemory(_))), "{call}: {error:?}");
                }
            }
        }
    });
    program.pass("pvc", &SETTINGS);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_search_on_a_lost_or_hung_device_fails_and_reports_no_stale_best() {
    let job = |device: &Device| {
        let search = search(device, "pso", "");
        search.run().map(drop).inspect_err(|error| {
            assert_eq!(search.run().as_ref().err(), Some(error));
            if let Ok(best) = search.best() {
                let value: f64 = best.x.iter().map(|x| x * x).sum();
                assert!(
                    best.x.iter().all(|x| x.abs() <= 2.0) && (best.value - value).abs() < 1e-12
                );
            }
        })
    };
    let program = child::program(|| {
        for (effect, calls) in [("device-lost", "Synchronize"), ("hang", "AppendCommandLists")] {
            for (call, error) in sweep(effect, calls, job) {
                assert!(matches!(error, Some(Error::DeviceLost(_))), "{call}: {error:?}");
            }
        }
    });
    program.pass("pvc", &SETTINGS);
}
