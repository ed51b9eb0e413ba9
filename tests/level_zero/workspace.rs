//! Where operations on the host's arrays run, and what they do when a GPU fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use zekit::workspace::{Cost, Host, Launcher, Operation, Output, Slice, Span};
use zekit::{Device, Error, Result, Workspace};

use crate::support::assert_refused;
use crate::{FAULT, IMPATIENT, UNNAMED, child, gpu};

const ON_HOST: u32 = 1;
const ON_GPU: u32 = 2;
const SMALL: Cost = Cost { bytes: 800.0, operations: 100.0, f64: false };
/// A twentieth of a second on the host.
const SHORT: Cost = Cost { bytes: 5e8, ..SMALL };
/// Minutes on the host.
const LARGE: Cost = Cost { bytes: 0.0, operations: 1e13, f64: false };

/// Claims to cost much or little, writes where it ran, and counts its launches.
struct Report(Cost, Arc<AtomicUsize>);

impl Operation<1> for Report {
    fn cost(&self) -> Cost {
        self.0
    }

    fn native(&self, _: &mut Host<'_>, [place]: [Slice<'_>; 1]) -> Result<()> {
        place.write().fill(ON_HOST);
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [place]: [Span; 1]) -> Result<()> {
        const GROUPS: usize = 1 << 20;
        let each = Cost { operations: self.0.operations / GROUPS as f64, ..Cost::default() };
        launcher.in_pieces(GROUPS, each, |launcher, _| {
            self.1.fetch_add(1, Relaxed);
            launcher.fill(place, ON_GPU)
        })
    }
}

/// Where it ran, and in how many launches.
fn report(workspace: &Workspace<'_>, cost: Cost) -> (Result<u32>, usize) {
    let (mut place, launches) = (0, Arc::<AtomicUsize>::default());
    let array = Output::one(&mut place).written("place", 1);
    let outcome = workspace.run(Report(cost, launches.clone()), [array]);
    assert_eq!(outcome.is_err(), place == 0);
    (outcome.map(|()| place), launches.load(Relaxed))
}

fn place(workspace: &Workspace<'_>, cost: Cost) -> Result<u32> {
    report(workspace, cost).0
}

fn has_started_driver() -> bool {
    std::fs::read_to_string("/proc/self/maps").unwrap().contains("libze_loader")
}

#[test]
#[ignore = "needs the stand-in"]
fn only_work_that_pays_for_a_gpu_starts_its_driver_and_goes_there() {
    let program = child::program(|| {
        let workspace = Workspace::shared();
        for cost in [SMALL, SHORT] {
            assert_eq!(place(workspace, cost), Ok(ON_HOST));
        }
        let threads = std::fs::read_dir("/proc/self/task").unwrap();
        let name = |task: std::fs::DirEntry| std::fs::read_to_string(task.path().join("comm"));
        assert!(!threads.flatten().flat_map(name).any(|name| name.starts_with("zekit-")));
        assert!(!has_started_driver());
        assert_eq!(place(workspace, LARGE), Ok(ON_GPU));
        assert!(has_started_driver());
        // Now that it has the kernels, less work is enough.
        assert_eq!(place(workspace, SHORT), Ok(ON_GPU));
        assert_eq!(place(workspace, SMALL), Ok(ON_HOST));
        // This GPU has no f64.
        assert_eq!(place(workspace, Cost { f64: true, ..LARGE }), Ok(ON_HOST));
        assert!(child::forked(|| assert_eq!(place(workspace, LARGE), Ok(ON_HOST))));
        workspace.release();
    });
    program.pass("acm-g10", &UNNAMED);
}

#[test]
#[ignore = "needs the stand-in"]
fn short_calls_move_to_a_gpu_once_together_they_pay_for_it() {
    let program = child::program(|| {
        let workspace = Workspace::shared();
        let places: Vec<_> = (0..20).map(|_| place(workspace, SHORT).unwrap()).collect();
        let on_host = places.iter().filter(|&&place| place == ON_HOST).count();
        assert!(places.is_sorted() && (6..12).contains(&on_host), "{places:?}");
        workspace.release();
        assert_eq!(place(workspace, SHORT), Ok(ON_HOST));
    });
    program.pass("acm-g10", &UNNAMED);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_gpu_that_was_not_named_is_passed_over_when_it_fails() {
    let program = child::program(|| assert_eq!(place(&Workspace::new(None), LARGE), Ok(ON_HOST)));
    for fault in ["out-of-memory:MemAllocDevice:1", "device-lost:MemoryFill:1"] {
        let exit = program.pass("acm-g10", &[UNNAMED[0], UNNAMED[1], (FAULT, fault)]);
        assert!(exit.stderr.contains("stand-in injected"), "{exit:?}");
    }
}

#[test]
#[ignore = "needs the stand-in"]
fn a_long_call_finds_the_gpu_again_after_it_has_failed_another() {
    let program = child::program(|| {
        let workspace = Workspace::new(None);
        assert_eq!([(); 2].map(|()| place(&workspace, LARGE)), [Ok(ON_HOST), Ok(ON_GPU)]);
        workspace.release();
    });
    program.pass("acm-g10", &[UNNAMED[0], UNNAMED[1], (FAULT, "out-of-memory:MemAllocDevice:1")]);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_named_gpu_takes_all_work_refuses_f64_and_is_opened_again_after_a_loss() {
    let program = child::program(|| {
        let workspace = Workspace::shared();
        assert!(matches!(place(workspace, SMALL), Err(Error::DeviceLost(_))));
        assert_eq!(place(workspace, SMALL), Ok(ON_GPU));
        assert_refused(place(workspace, Cost { f64: true, ..SMALL }), "has no f64");
        assert_eq!(place(&Workspace::new(Some(&Device::host().unwrap())), LARGE), Ok(ON_HOST));
        workspace.release();
    });
    program.pass("tgllp", &[("ZEKIT_DEVICE", "level-zero"), (FAULT, "device-lost:MemoryFill:1")]);
}

#[test]
#[ignore = "needs the stand-in"]
fn long_work_goes_in_short_slices_that_are_waited_for() {
    let program = child::program(|| {
        let (outcome, launches) = report(&Workspace::new(Some(&gpu().unwrap())), LARGE);
        match std::env::var(FAULT) {
            Ok(_) => assert!(matches!(outcome, Err(Error::DeviceLost(_))) && launches <= 4),
            Err(_) => assert!(outcome == Ok(ON_GPU) && launches >= 50, "{launches}"),
        }
    });
    program.pass("tgllp", &[]);
    program.pass("tgllp", &[IMPATIENT, (FAULT, "hang:MemoryFill:1")]);
}
