//! Batches of fits: each set's own minimum and status, with the same bits on every device.

use std::ops::Range;

use zekit::Device;
use zekit::fit::{Fit, Flag, Outcome, Solution};
use zekit::optimize::Precision;

use crate::decays::{Decays, ROWS};
use crate::support::{Random, assert_near, assert_refused};
use crate::{devices, label, precisions, reference};

/// Checks what the CPU finds in each precision, and that every device finds just that.
fn agree_everywhere(make: impl Fn(&Device) -> Fit, check: impl Fn(&Solution, Precision)) {
    let run = |fit: &mut Fit| {
        fit.run().unwrap();
        let solution = fit.solution().unwrap();
        let sets = 0..solution.report().sets;
        Vec::from_iter(sets.map(|set| format!("{:?}", solution.estimate(set))))
    };
    for precision in [Precision::F32, Precision::F64] {
        let prepared = |device: &Device| {
            let mut fit = make(device);
            fit.set_text("precision", precision.name()).map(|()| fit).unwrap()
        };
        let mut fit = prepared(&reference());
        let expected = run(&mut fit);
        check(fit.solution().unwrap(), precision);
        for device in devices().iter().filter(|it| precisions(it).contains(&precision)) {
            let mut fit = prepared(device);
            // The second run finds its kernels and data on the device.
            for _ in 0..2 {
                for (set, (found, expected)) in run(&mut fit).iter().zip(&expected).enumerate() {
                    assert_eq!(found, expected, "set {set} in {precision:?} on {}", label(device));
                }
                let report = fit.report().unwrap();
                assert_eq!(
                    (report.device, report.precision),
                    (&*device.info().selector, precision)
                );
            }
        }
    }
}

fn assert_minima(decays: &Decays, solution: &Solution, precision: Precision) {
    let within = if precision == Precision::F64 { [1e-5, 1e-9] } else { [2e-3, 2e-4] };
    for set in 0..solution.report().sets {
        let [k, squares] = decays.minimum(set);
        assert_eq!(solution.outcome(set), Outcome::Converged);
        assert_near(solution.parameter(set, 1), k, within[0]);
        assert_near(solution.rss(set), squares, within[1]);
    }
}

#[test]
fn a_search_finds_each_set_s_minimum() {
    let decays = Decays::new(131);
    agree_everywhere(
        |device| decays.fit(device),
        |it, precision| assert_minima(&decays, it, precision),
    );
}

#[test]
fn each_set_descends_from_its_own_start_however_long_that_takes() {
    const SETS: usize = 1201;
    let decays = Decays::new(SETS);
    let starts = Vec::from_iter((0..SETS).map(|set| if set % 50 == 7 { 15.0 } else { 1.5 }));
    let make = |device: &Device| {
        let mut fit = decays.fit(device);
        fit.set_start("k", &starts).map(|()| fit).unwrap()
    };
    agree_everywhere(make, |solution, precision| {
        assert_minima(&decays, solution, precision);
        assert!(solution.iterations(7) > solution.iterations(8));
    });
}

#[test]
fn a_set_s_bits_do_not_depend_on_its_batch() {
    const SETS: usize = 9000;
    let (decays, mut random) = (Decays::new(SETS), Random(1));
    let starts = Vec::from_iter((0..SETS).map(|_| 8.0 + random.within(7.9)));
    let estimates = |sets: Range<usize>| {
        let y = decays.y[sets.start * ROWS..sets.end * ROWS].to_vec();
        let mut fit = Decays { x: decays.x.clone(), y }.fit(&reference());
        fit.set_start("k", &starts[sets.clone()]).and(fit.set("iterations", 12.0)).unwrap();
        fit.run().unwrap();
        let solution = fit.solution().unwrap();
        let found = |set| format!("{:?} {}", solution.estimate(set), solution.iterations(set));
        Vec::from_iter((0..sets.len()).map(found))
    };
    // Only a large batch is stopped and regrouped on the way.
    let whole = estimates(0..SETS);
    assert!(["Converged", "Unfinished"].iter().all(|end| whole.iter().any(|it| it.contains(end))));
    assert!(whole == Vec::from_iter((0..SETS).step_by(500).flat_map(|at| estimates(at..at + 500))));
}

#[test]
fn a_set_that_goes_wrong_leaves_its_neighbours_alone() {
    const SETS: usize = 20;
    let mut decays = Decays::new(SETS);
    let mut x = decays.x.repeat(SETS);
    decays.y[ROWS..2 * ROWS].fill(0.0);
    x[2 * ROWS] = -1e6;
    (0..ROWS).for_each(|row| decays.y[3 * ROWS + row] = 5.0 * (-0.001 * decays.x[row]).exp());
    let make = |device: &Device| {
        let mut fit = decays.fit(device);
        fit.set_bounds("k", &[0.3], &[20.0]).unwrap();
        fit.set_data("x", &x, SETS).map(|()| fit).unwrap()
    };
    agree_everywhere(make, |solution, _| {
        use Outcome::{Converged, Failed, Flagged};
        let outcomes = Vec::from_iter((0..5).map(|set| solution.outcome(set)));
        assert_eq!(outcomes, [Converged, Flagged, Failed, Flagged, Converged]);
        assert_eq!([1, 3].map(|set| solution.flag(set, 1)), [Flag::Undetermined, Flag::AtLower]);
        assert!(solution.rss(2).is_nan() && solution.error(3, 1).is_nan());
        assert_near(solution.parameter(4, 1), decays.minimum(4)[0], 2e-3);
    });
}

#[test]
fn weights_a_loss_and_a_fixed_parameter_act_as_in_a_single_fit() {
    const SETS: usize = 17;
    let mut decays = Decays::new(SETS);
    decays.y.iter_mut().skip(9).step_by(ROWS + 1).take(9).for_each(|y| *y += 3.0);
    let weights = Vec::from_iter((0..SETS * ROWS).map(|at| (at % 7) as f64 / 2.0));
    let robust = |decays: &Decays, weights: &[f64], device: &Device| {
        let mut fit = decays.fit(device);
        fit.set_weights(weights, weights.len() / ROWS).unwrap();
        fit.set_bounds("c", &[-1.25], &[-1.25]).and(fit.set_start("k", &[1.0])).unwrap();
        fit.set_text("loss", "soft_l1").and(fit.set("loss_scale", 0.5)).map(|()| fit).unwrap()
    };
    let check = |solution: &Solution, precision| {
        let within = if precision == Precision::F64 { 1e-4 } else { 1e-2 };
        for (set, (y, weights)) in decays.y.chunks(ROWS).zip(weights.chunks(ROWS)).enumerate() {
            let one = Decays { x: decays.x.clone(), y: y.to_vec() };
            let mut alone = robust(&one, weights, &reference());
            alone.run().unwrap();
            let (found, expected) = (solution.estimate(set), alone.solution().unwrap().estimate(0));
            assert_eq!((found.outcome, found.flags), (expected.outcome, expected.flags));
            for at in 0..3 {
                assert_near(found.parameters[at], expected.parameters[at], within);
                assert_near(found.errors[at], expected.errors[at], within);
            }
        }
    };
    agree_everywhere(|device| robust(&decays, &weights, device), check);
}

#[test]
fn timestamps_are_fitted_in_f64_on_any_device_and_refused_in_f32() {
    let t = Vec::from_iter((0..8).map(|row| 1.7e9 + f64::from(row)));
    let y = Vec::from_iter((0..16 * 8).map(|at| f64::from((at / 8 + 1) * (at % 8))));
    for device in devices() {
        let mut fit = Fit::new(Some(&device), "y = a + b*t");
        ["a", "b"].iter().for_each(|name| fit.add_parameter(name, 1, -1e11, 1e11).unwrap());
        fit.set_data("t", &t, 1).and(fit.set_data("y", &y, 16)).and(fit.run()).unwrap();
        let solution = fit.solution().unwrap();
        (0..16).for_each(|set| assert_near(solution.parameter(set, 1), set as f64 + 1.0, 1e-6));
        assert_refused(fit.set_text("precision", "f32").and(fit.run()), "f32 cannot resolve `t`");
    }
}
