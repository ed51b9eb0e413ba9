//! Errors, weights and losses, against the textbook's formulas.

use proptest::prelude::*;
use zekit::fit::Flag;

use crate::support::{Random, assert_near};
use crate::{FREE, Named, estimate, fit, measure};

const LINE: [(&str, [f64; 2]); 2] = [("a", FREE), ("b", FREE)];

/// A weighted straight line: its intercept and slope, the sum of squares, and `(XᵀWX)⁻¹` by pairs.
fn line(x: &[f64], y: &[f64], w: &[f64]) -> ([f64; 2], f64, [f64; 3]) {
    let sum = |term: &dyn Fn(usize) -> f64| (0..x.len()).map(|i| w[i] * term(i)).sum::<f64>();
    let total = sum(&|_| 1.0);
    let [mx, my] = [x, y].map(|column| sum(&|i| column[i]) / total);
    let spread = sum(&|i| (x[i] - mx).powi(2));
    let b = sum(&|i| (x[i] - mx) * (y[i] - my)) / spread;
    let rss = sum(&|i| (y[i] - my - b * (x[i] - mx)).powi(2));
    ([my - b * mx, b], rss, [1.0 / total + mx * mx / spread, -mx / spread, 1.0 / spread])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_weighted_line_is_the_textbook_s(rows in 5_usize..600, seed: u64, is_absolute: bool) {
        let ([x, y], mut random) = (measure(rows, 3.0, 0.5, |x| 4.0 + 2.0 * x), Random(seed));
        let weight = |row| if row % 4 == 3 { 0.0 } else { 1.1 + random.within(1.0) };
        let w: Vec<_> = (0..rows).map(weight).collect();
        let mut fit = fit("y = a + b*x", &LINE, &[("x", &x), ("y", &y)]);
        fit.set_weights(&w, 1).unwrap();
        fit.set_text("errors", if is_absolute { "absolute" } else { "scaled" }).unwrap();
        let (found, (point, rss, inverse)) = (estimate(&mut fit), line(&x, &y, &w));
        let variance = if is_absolute { 1.0 } else { rss / (rows - rows / 4 - 2) as f64 };
        assert_near(found.rss, rss, 1e-11);
        let (solution, mut residuals) = (fit.solution().unwrap(), vec![0.0; rows]);
        for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            assert_near(found.parameters[i], point[i], 1e-7);
            assert_near(solution.covariance(0, i, j), variance * inverse[i + j], 1e-10);
        }
        solution.residuals(&mut residuals).unwrap();
        let [a, b] = found.parameters[..] else { unreachable!() };
        prop_assert_eq!(residuals, Vec::from_iter(x.iter().zip(y).map(|(x, y)| y - (a + b * x))));
    }
}

#[test]
fn timestamps_lose_no_more_digits_than_they_must() {
    let [seconds, y] = measure(61, 60.0, 0.1, |t| 20.0 + 0.05 * t);
    let t: Vec<_> = seconds.iter().map(|t| t + 1.7e9).collect();
    let found = estimate(&mut fit("y = a + b*t", &LINE, &[("t", &t), ("y", &y)]));
    let (point, rss, inverse) = line(&seconds, &y, &[1.0; 61]);
    assert_near(found.parameters[1], point[1], 1e-5);
    assert_near(found.errors[1], (rss / 59.0 * inverse[2]).sqrt(), 1e-5);
}

#[test]
fn each_loss_is_at_the_minimum_of_its_formula() {
    let [x, mut y] = measure(50, 3.0, 0.4, |x| 1.0 + 2.0 * x);
    (y[3], y[40]) = (30.0, -20.0);
    let losses: [Named; 3] = [
        ("soft_l1", |z| 2.0 * ((1.0 + z).sqrt() - 1.0)),
        ("huber", |z| if z <= 1.0 { z } else { 2.0 * z.sqrt() - 1.0 }),
        ("cauchy", f64::ln_1p),
    ];
    for (name, loss) in losses {
        let mut fit = fit("y = a + b*x", &LINE, &[("x", &x), ("y", &y)]);
        fit.set_text("loss", name).and(fit.set("loss_scale", 0.25)).unwrap();
        let found = estimate(&mut fit);
        let total = |term: &dyn Fn(f64) -> f64, [da, db]: [f64; 2]| -> f64 {
            let (a, b) = (found.parameters[0] + da, found.parameters[1] + db);
            x.iter().zip(&y).map(|(x, y)| term((y - a - b * x).powi(2))).sum()
        };
        let cost = |step| total(&|square| loss(square * 16.0), step);
        let steps = [[1e-5, 0.0], [-1e-5, 0.0], [0.0, 1e-5], [0.0, -1e-5]];
        assert!(steps.into_iter().all(|step| cost(step) > cost([0.0; 2])), "{name}");
        assert_near(found.rss, total(&|square| square, [0.0; 2]), 1e-12);
    }
}

#[test]
fn a_robust_fit_ignores_outliers_in_any_unit() {
    for (unit, loss) in [(1e-6, "huber"), (1.0, "soft_l1"), (1e9, "cauchy")] {
        let [t, mut y] = measure(200, 5.0, 0.05 * unit, |t| 5.0 * unit * (-0.8 * t).exp());
        let parameters = [("a", FREE), ("k", [0.01, 10.0])];
        let mut fit = fit("y = a*exp(-k*t)", &parameters, &[("t", &t), ("y", &y)]);
        fit.set("attempts", 64.0).unwrap();
        let clean = estimate(&mut fit);
        y.iter_mut().skip(7).step_by(20).for_each(|y| *y += 40.0 * unit);
        fit.set_data("y", &y, 1).unwrap();
        assert!((estimate(&mut fit).parameters[1] - 0.8).abs() > 0.2);
        fit.set_text("loss", loss).unwrap();
        let robust = estimate(&mut fit);
        assert_near(robust.parameters[1], 0.8, 0.01);
        assert_near(robust.errors[1], clean.errors[1], 0.35);
    }
}

#[test]
fn a_fixed_or_bounded_parameter_leaves_the_others_their_errors() {
    let [x, y] = measure(20, 3.0, 0.2, |x| 1.0 + 2.0 * x);
    let columns = [("x", &*x), ("y", &y)];
    let mut offsets: Vec<_> = x.iter().zip(&y).map(|(x, y)| y - 1.5 * x).collect();
    let mean = offsets.iter().sum::<f64>() / 20.0;
    offsets.iter_mut().for_each(|offset| *offset = (*offset - mean).powi(2));
    for (bounds, flag) in [([1.5, 1.5], Flag::Fixed), ([0.0, 1.5], Flag::AtUpper)] {
        let found = estimate(&mut fit("y = a + b*x", &[("b", bounds), LINE[0]], &columns));
        assert_eq!((found.parameters[0], found.flags), (1.5, vec![flag, Flag::Determined]));
        assert!(if flag == Flag::Fixed {
            found.errors[0] == 0.0
        } else {
            found.errors[0].is_nan()
        });
        assert_near(found.parameters[1], mean, 1e-7);
        assert_near(found.errors[1], (offsets.iter().sum::<f64>() / 19.0 / 20.0).sqrt(), 1e-10);
    }
}

#[test]
fn only_the_parameters_that_trade_off_are_undetermined() {
    let [x, y] = measure(30, 3.0, 0.02, |x| 2.0 * (-0.7 * x).exp() + 1.0);
    let (columns, rate) = ([("x", &*x), ("y", &y)], [("k", [0.1, 5.0]), ("c", FREE)]);
    let plain = estimate(&mut fit("y = a*exp(-k*x) + c", &[rate[0], rate[1], LINE[0]], &columns));
    for model in ["y = a*exp(b - k*x) + c", "y = a*b*exp(-k*x) + c", "y = (a + b)*exp(-k*x) + c"] {
        let parameters = [rate[0], rate[1], LINE[0], ("b", [-3.0, 3.0]), ("unused", FREE)];
        let found = estimate(&mut fit(model, &parameters, &columns));
        assert!(found.errors[2..].iter().all(|error| error.is_nan()), "{model}: {found:?}");
        assert_eq!([found.flags[2], found.flags[4]], [Flag::Undetermined; 2], "{model}: {found:?}");
        (0..2).for_each(|at| assert_near(found.errors[at], plain.errors[at], 1e-5));
    }
}

#[test]
fn a_trade_off_that_stops_on_a_bound_gives_no_error_bar() {
    let [x, y] = measure(30, 3.0, 0.02, |x| 1.0 + 2.0 * x);
    let parameters = [("a", [0.0, 0.5]), ("b", [0.0, 100.0]), ("c", FREE)];
    let found = estimate(&mut fit("y = (a + b)*x + c", &parameters, &[("x", &x), ("y", &y)]));
    assert_eq!(found.flags, [Flag::AtUpper, Flag::Undetermined, Flag::Determined]);
    let (_, rss, inverse) = line(&x, &y, &[1.0; 30]);
    assert_near(found.errors[2], (rss / 28.0 * inverse[0]).sqrt(), 1e-9);
}

#[test]
fn a_loss_scale_far_below_the_noise_does_not_shrink_the_errors() {
    let [x, y] = measure(30, 3.0, 200.0, |x| x);
    let mut fit = fit("y = a + b*x", &LINE, &[("x", &x), ("y", &y)]);
    let plain = estimate(&mut fit).errors[1];
    for loss in ["soft_l1", "huber", "cauchy"] {
        fit.set_text("loss", loss).and(fit.set("loss_scale", 0.1)).unwrap();
        let error = estimate(&mut fit).errors[1];
        assert!(error.is_nan() || error > plain / 2.0, "{loss}: {error} beside {plain}");
    }
}

#[test]
fn rows_on_the_curve_do_not_hide_the_noise_of_the_rest() {
    let rounded =
        |[x, y]: [Vec<f64>; 2], step: f64| [x, Vec::from_iter(y.iter().map(|y| y.round() * step))];
    let [x, mut peak] = measure(100, 25.0, 0.5, |x| 30.0 * (-(x - 9.0).powi(2) / 2.0).exp());
    peak.iter_mut().zip(&x).filter(|(_, x)| (**x - 9.0).abs() > 3.0).for_each(|(y, _)| *y = 0.0);
    let cases = [
        ("y = a + b*x", rounded(measure(100, 25.0, 0.5, |_| 5.2), 0.1)),
        ("log(y) = a + b*x", rounded(measure(100, 25.0, 0.5, |_| 5.2), 1.0)),
        ("y = a + b*x", rounded(measure(100, 25.0, 0.7, |_| 50.0), 5.0 / 1023.0)),
        ("y = a*exp(-b*x)", rounded(measure(100, 25.0, 0.3, |x| 30.0 * (-0.7 * x).exp()), 1.0)),
        ("y = a*exp(-b*(x - 9)^2)", [x, peak]),
    ];
    for (model, [x, y]) in cases {
        let mut fit = fit(model, &LINE, &[("x", &x), ("y", &y)]);
        fit.set_start("b", &[1.0]).unwrap();
        // With no outliers, least squares are the yardstick.
        let plain = estimate(&mut fit);
        for loss in ["soft_l1", "huber", "cauchy"] {
            fit.set_text("loss", loss).unwrap();
            let found = estimate(&mut fit);
            for (at, error) in plain.errors.iter().enumerate() {
                let shift = (found.parameters[at] - plain.parameters[at]).abs();
                let is_alike = (0.5..2.0).contains(&(found.errors[at] / error));
                assert!(is_alike && shift < 3.0 * error, "{model}, {loss}: {found:?} {plain:?}");
            }
        }
    }
}

#[test]
fn outliers_among_exact_whole_numbers_are_still_outliers() {
    for slope in [0.0, 10.0] {
        let [x, mut y] = measure(21, 20.0, 0.0, |x| 5.0 + slope * x);
        (y[3], y[12]) = (y[3] + 5.0, y[12] + 5.0);
        let mut fit = fit("y = a + b*x", &LINE, &[("x", &x), ("y", &y)]);
        fit.set_text("loss", "huber").unwrap();
        let found = estimate(&mut fit).parameters;
        assert!((found[0] - 5.0).abs() < 1e-6 && (found[1] - slope).abs() < 1e-6, "{found:?}");
    }
}
