//! Fitting one data set. `tests/conformance` has the batches.

mod derivatives;
mod edges;
#[path = "../support/nist.rs"]
mod nist;
mod statistics;
#[path = "../support/mod.rs"]
mod support;
mod units;

use nist::{Certified, MODELS};
use support::{Random, assert_near};
use zekit::Device;
use zekit::fit::{Estimate, Fit, Outcome};

/// A function and its name.
type Named = (&'static str, fn(f64) -> f64);

const FREE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

fn fit(model: &str, parameters: &[(&str, [f64; 2])], columns: &[(&str, &[f64])]) -> Fit {
    fit_on(None, model, parameters, columns)
}

fn fit_on(
    device: Option<&Device>,
    model: &str,
    parameters: &[(&str, [f64; 2])],
    columns: &[(&str, &[f64])],
) -> Fit {
    let mut fit = Fit::new(device, model);
    for &(name, [lower, upper]) in parameters {
        fit.add_parameter(name, 1, lower, upper).unwrap();
    }
    columns.iter().for_each(|(name, values)| fit.set_data(name, values, 1).unwrap());
    fit
}

#[track_caller]
fn estimate(fit: &mut Fit) -> Estimate {
    fit.run().unwrap();
    fit.solution().unwrap().estimate(0)
}

/// `rows` even steps from 0 to `end`, and `curve` there with uniform noise.
fn measure(rows: usize, end: f64, noise: f64, curve: impl Fn(f64) -> f64) -> [Vec<f64>; 2] {
    let x: Vec<_> = (0..rows).map(|row| end * row as f64 / (rows - 1) as f64).collect();
    let mut random = Random(7);
    let y = x.iter().map(|&x| curve(x) + random.within(noise)).collect();
    [x, y]
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn nist_is_matched_without_a_start() {
    MODELS.into_iter().for_each(|set| Certified::read(set).check_searches(None, 10));
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn nist_is_matched_from_both_starts_without_bounds() {
    for (certified, start) in
        MODELS.into_iter().flat_map(|set| [0, 1].map(|it| (Certified::read(set), it)))
    {
        let mut fit = certified.fit(None, 1, false);
        for (at, values) in certified.parameters.iter().enumerate() {
            fit.set_start(&format!("b{}", at + 1), &[values[start]]).unwrap();
        }
        certified.check(&mut fit, format_args!("start {}", start + 1));
    }
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn nist_is_matched_in_a_batch_without_a_start() {
    for certified in MODELS.map(Certified::read) {
        let mut fit = certified.fit(None, 16, true);
        fit.set("tolerance", 1e-13).unwrap();
        certified.check(&mut fit, "in a batch");
    }
}

#[test]
fn a_search_finds_the_frequency_that_a_descent_misses() {
    let [t, y] = measure(200, 10.0, 0.3, |t| 2.0 * (23.4 * t + 1.0).sin() + 0.5);
    let parameters = [("a", FREE), ("b", FREE), ("c", FREE), ("w", [0.1, 60.0])];
    let mut fit = fit("y = a*sin(w*t) + b*cos(w*t) + c", &parameters, &[("t", &t), ("y", &y)]);
    assert_near(estimate(&mut fit).parameters[3], 23.4, 1e-3);
    fit.set_start("w", &[5.0]).unwrap();
    assert!(estimate(&mut fit).rss > 300.0);
    fit.set_text("search", "all").unwrap();
    assert_near(estimate(&mut fit).parameters[3], 23.4, 1e-3);
}

#[test]
fn a_batch_searches_on_while_its_attempts_disagree() {
    let rates = Vec::from_iter((0..32).map(|set| 27.0 + f64::from(set)));
    // Uneven times give no rate an alias.
    let mut random = Random(3);
    let t = Vec::from_iter((0..40).map(|_| 5.0 + random.within(5.0)));
    let clean = rates.iter().flat_map(|w| t.iter().map(move |t| 2.0 * (w * t + 1.0).sin()));
    let y = Vec::from_iter(clean.map(|y| y + random.within(0.3)));
    let parameters = [("a", FREE), ("b", FREE), ("w", [0.1, 60.0])];
    let mut fit = fit("y = a*sin(w*t) + b*cos(w*t)", &parameters, &[("t", &t)]);
    fit.set_data("y", &y, rates.len()).and(fit.run()).unwrap();
    let solution = fit.solution().unwrap();
    rates.iter().enumerate().for_each(|(set, &w)| assert_near(solution.parameter(set, 2), w, 2e-3));
}

#[test]
fn a_search_sees_a_wave_on_a_trend_in_timestamps() {
    let [seconds, y] = measure(100, 60.0, 0.1, |t| 20.0 + 2.0 * t + (2.1 * t).sin());
    let t = Vec::from_iter(seconds.iter().map(|t| t + 1.7e9));
    let parameters = [("w", [0.01, 5.0]), ("a", FREE), ("b", FREE), ("c", FREE), ("d", FREE)];
    let mut fit = fit("y = a + b*t + c*sin(w*t) + d*cos(w*t)", &parameters, &[("t", &t)]);
    fit.set("attempts", 8.0).unwrap();
    for sets in [1, 16] {
        fit.set_data("y", &y.repeat(sets), sets).unwrap();
        assert_near(estimate(&mut fit).parameters[0], 2.1, 2e-3);
    }
}

#[test]
fn a_range_from_zero_is_searched_at_every_scale() {
    for rate in [3e-5, 0.02, 40.0] {
        let [t, y] = measure(30, 4.0 / rate, 0.0, |t| 3.0 * (-rate * t).exp() + 1.0);
        let parameters = [("a", FREE), ("c", FREE), ("k", [0.0, 100.0])];
        let found = estimate(&mut fit("y = a*exp(-k*t) + c", &parameters, &[("t", &t), ("y", &y)]));
        assert_near(found.parameters[2], rate, 1e-12);
        assert_eq!(found.outcome, Outcome::Converged);
    }
}

#[test]
fn many_rows_give_the_same_bits_on_any_cores() {
    let [x, y] = measure(20_011, 10.0, 0.1, |x| 4.0 * (-(x - 6.5) * (x - 6.5) / 0.09).exp());
    let solve = |threads, level| {
        let parameters = [("a", FREE), ("m", [0.0, 10.0]), ("s", [0.01, 10.0])];
        let (device, columns) = (Device::cpu(Some(threads), Some(level)), [("x", &*x), ("y", &y)]);
        let mut fit =
            fit_on(device.as_ref().ok(), "y = a*exp(-((x - m)/s)^2)", &parameters, &columns);
        fit.set("attempts", 64.0).and(fit.set("search_rows", 200.0)).unwrap();
        let found = estimate(&mut fit);
        assert_near(found.parameters[1], 6.5, 1e-3);
        format!("{found:?}")
    };
    let levels = zekit_compiler::simd::Level::available();
    assert!(levels.iter().all(|&level| solve(3, level) == solve(1, levels[levels.len() - 1])));
}

#[test]
fn vectors_loops_and_several_predictors_work() {
    let [t, y] = measure(40, 5.0, 0.0, |t| 2.0 * (-0.5 * t).exp() + 3.0 * (-4.0 * t).exp());
    let mut sum = fit("y = sum(a*exp(-k*t))", &[], &[("t", &t), ("y", &y)]);
    sum.add_parameter("a", 2, FREE[0], FREE[1]).and(sum.add_parameter("k", 2, 0.0, 1.0)).unwrap();
    sum.set_bounds("k", &[0.0, 1.0], &[1.0, 10.0]).unwrap();
    let found = estimate(&mut sum).parameters;
    found.iter().zip([2.0, 3.0, 0.5, 4.0]).for_each(|(&it, truth)| assert_near(it, truth, 1e-10));

    let logistic = |t: f64| (0..50).fold(0.1, |u, _| u + t / 50.0 * 1.3 * u * (1.0 - u / 7.0));
    let [t, y] = measure(25, 8.0, 0.0, logistic);
    let model = "u = 0.1; for i in range(50) { u += t/50*r*u*(1 - u/top) }; y = u";
    let parameters = [("r", [0.1, 5.0]), ("top", [1.0, 50.0])];
    let mut ode = fit(model, &parameters, &[("t", &t), ("y", &y)]);
    ode.set("attempts", 64.0).unwrap();
    let found = estimate(&mut ode).parameters;
    found.iter().zip([1.3, 7.0]).for_each(|(&it, truth)| assert_near(it, truth, 1e-10));

    let (u, v) = ([1.0, 2.0, 3.0, 4.0, 5.0], [2.0, 1.0, 4.0, 3.0, 9.0]);
    let z = Vec::from_iter(u.iter().zip(v).map(|(u, v): (&f64, f64)| 3.0 * u * u / v));
    let columns = [("v", &v[..]), ("z", &z), ("unused", &[1.0]), ("u", &u)];
    let parameters = [("a", FREE), ("p", FREE), ("q", FREE)];
    let mut plane = fit("log(z) = a + p*log(u) + q*log(v)", &parameters, &columns);
    assert_near(estimate(&mut plane).parameters[2], -1.0, 1e-12);
    let (solution, mut values) = (plane.solution().unwrap(), [0.0; 2]);
    assert_eq!((solution.response(), solution.predictors()), ("log(z)", vec!["v", "u"]));
    solution.predict(0, &[6.0, 1.0, 10.0, 2.0], &mut values).unwrap();
    values.iter().zip([50.0, 12.0]).for_each(|(it, truth)| assert_near(it.exp(), truth, 1e-12));
}
