//! A fit does not depend on the data's units, even where their squares are out of range.

use zekit::fit::{Estimate, Fit, Outcome};

use crate::support::assert_near;
use crate::{FREE, estimate, fit, measure};

/// The same decay, with its times and its heights multiplied by `factors`.
fn decay(factors: [f64; 2]) -> (Fit, Vec<f64>) {
    let [mut t, mut y] = measure(30, 7.0, 0.03, |t| 5.0 * (-0.7 * t).exp() + 1.0);
    for (column, factor) in [&mut t, &mut y].into_iter().zip(factors) {
        column.iter_mut().for_each(|value| *value *= factor);
    }
    let parameters = [("a", FREE), ("c", FREE), ("k", [0.0, 10.0 / factors[0]])];
    let mut fit = fit("y = a*exp(-k*t) + c", &parameters, &[("t", &t), ("y", &y)]);
    fit.set("attempts", 8.0).unwrap();
    (fit, y)
}

#[track_caller]
fn assert_converted(found: &Estimate, plain: &Estimate, [time, height]: [f64; 2], within: f64) {
    assert_eq!(found.outcome, Outcome::Converged, "{found:?}");
    for (at, factor) in [height, height, 1.0 / time].into_iter().enumerate() {
        assert_near(found.parameters[at] / factor, plain.parameters[at], within);
        assert_near(found.errors[at] / factor, plain.errors[at], within);
    }
}

#[test]
fn a_search_and_its_errors_follow_any_unit() {
    let plain = estimate(&mut decay([1.0; 2]).0);
    for factors in [[1.0, 1e-290], [1.0, 1e290], [1e-200, 1.0], [1e290, 1.0], [1e-160, 1e100]] {
        assert_converted(&estimate(&mut decay(factors).0), &plain, factors, 1e-6);
    }
    let mut small = decay([1.0, 1e-100]).0;
    assert_near(estimate(&mut small).rss * 1e200, plain.rss, 1e-9);
    let variance = small.solution().unwrap().covariance(0, 0, 0);
    assert_near(variance * 1e200, plain.errors[0].powi(2), 1e-6);
}

#[test]
fn a_start_of_one_does_for_heights_in_any_unit() {
    let plain = estimate(&mut decay([1.0; 2]).0);
    for height in [1e-25, 1e-60, 1e-200, 1e200] {
        let mut fit = decay([1.0, height]).0;
        ["a", "c", "k"].iter().for_each(|name| fit.set_start(name, &[1.0]).unwrap());
        assert_converted(&estimate(&mut fit), &plain, [1.0, height], 1e-6);
    }
}

#[test]
fn a_loss_and_absolute_errors_follow_the_unit() {
    let solve = |height: f64, is_given: bool| {
        let mut fit = decay([1.0, height]).0;
        fit.set_text("loss", "cauchy").unwrap();
        is_given.then(|| fit.set("loss_scale", 0.02 * height).unwrap());
        estimate(&mut fit)
    };
    for is_given in [false, true] {
        assert_converted(&solve(1e-200, is_given), &solve(1.0, is_given), [1.0, 1e-200], 1e-2);
    }
    let [plain, large] = [1.0, 1e200].map(|height| {
        let mut fit = decay([1.0, height]).0;
        fit.set_text("errors", "absolute").unwrap();
        estimate(&mut fit).errors
    });
    assert_near(large[0], plain[0], 1e-6);
    assert_near(large[2] * 1e200, plain[2], 1e-6);
}

#[test]
fn each_set_of_a_batch_has_units_of_its_own() {
    let (mut fit, y) = decay([1.0; 2]);
    let (plain, mut heights) = (estimate(&mut fit), [1.0; 16]);
    (heights[3], heights[9]) = (1e-200, 1e200);
    let sets = Vec::from_iter(heights.iter().flat_map(|height| y.iter().map(move |y| y * height)));
    fit.set_data("y", &sets, heights.len()).and(fit.run()).unwrap();
    for (set, height) in heights.into_iter().enumerate() {
        assert_converted(&fit.solution().unwrap().estimate(set), &plain, [1.0, height], 1e-4);
    }
}

#[test]
fn growth_by_calendar_year_is_found() {
    let [age, y] = measure(21, 20.0, 0.0, |t| 3.0 * (0.25 * t).exp());
    let t = Vec::from_iter(age.iter().map(|age| age + 2000.0));
    let parameters = [("a", FREE), ("k", [0.0, 1.0])];
    let mut fit = fit("y = a*exp(k*t)", &parameters, &[("t", &t), ("y", &y)]);
    fit.set("attempts", 8.0).unwrap();
    let found = estimate(&mut fit).parameters;
    assert_near(found[1], 0.25, 1e-10);
    assert_near(found[0] * 500_f64.exp(), 3.0, 1e-7);
}
