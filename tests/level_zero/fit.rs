//! Fits on a GPU without f64, and on one that fails.

use zekit::optimize::Precision;

use crate::decays::Decays;
use crate::nist::{Certified, MODELS};
use crate::support::{assert_near, assert_refused};
use crate::{FAULT, child, gpu};

#[test]
#[ignore = "needs the stand-in"]
fn a_batch_is_searched_in_f32_and_finished_in_f64() {
    let program = child::program(|| {
        let (device, decays) = (gpu().unwrap(), Decays::new(70));
        let mut fit = decays.fit(&device);
        // With a start there is nothing to search for.
        for (start, selector) in [(&[][..], &*device.info().selector), (&[1.0], "cpu:0")] {
            fit.set_start("k", start).and(fit.run()).unwrap();
            let solution = fit.solution().unwrap();
            let report = solution.report();
            assert_eq!((report.device, report.precision), (selector, Precision::F64));
            (0..70).for_each(|set| assert_near(solution.rss(set), decays.minimum(set)[1], 1e-9));
        }
        assert_refused(fit.set_text("precision", "f64").and(fit.run()), "has no f64");
    });
    program.pass("tgllp", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_lost_device_leaves_no_results() {
    let program = child::program(|| {
        let mut fit = Decays::new(70).fit(&gpu().unwrap());
        assert!(matches!(fit.run(), Err(zekit::Error::DeviceLost(_))));
        assert_refused(fit.solution(), "has not run");
    });
    program.pass("tgllp", &[(FAULT, "device-lost:AppendLaunchKernel:4")]);
}

#[test]
#[ignore = "needs the stand-in, and ZEKIT_TEST_DATA"]
fn nist_is_matched_on_a_gpu_without_f64() {
    let program = child::program(|| {
        let device = gpu().unwrap();
        assert!(!device.properties().f64);
        MODELS.into_iter().for_each(|set| Certified::read(set).check_searches(Some(&device), 10));
    });
    print!("{}", program.pass("tgllp", &[]).stdout);
}
