//! Constrained problems, with their optima from CEC 2006's report and from calculus.

use std::f64::consts::PI;

use zekit_strategies::{CmaOptions, Space};

use crate::{Objective, Search, converged, space, sphere, whole};

#[track_caller]
fn assert_solves(space: &Space, objective: Objective, optimum: f64, budget: usize) {
    for seed in 0..5 {
        let search = Search::new(&Space { seed, ..space.clone() }, CmaOptions::default());
        let found = search.reach(objective, optimum + 1e-4, budget);
        assert!(found.best.value > optimum - 1e-4);
    }
}

#[test]
fn g03_has_a_curved_equality() {
    let objective = |x: &[f64], h: &mut Vec<f64>| {
        h.push(x.iter().map(|x| x * x).sum::<f64>() - 1.0);
        -1e5 * x.iter().product::<f64>()
    };
    assert_solves(
        &Space { equalities: 1, ..space(&[(0.0, 1.0); 10]) },
        &objective,
        -1.0005001,
        20_000,
    );
}

#[test]
fn g06_has_a_thin_feasible_crescent() {
    let objective = |x: &[f64], g: &mut Vec<f64>| {
        let square = |centre: f64| (x[0] - centre).powi(2) + (x[1] - 5.0).powi(2);
        g.extend([100.0 - square(5.0), square(6.0) - 82.81]);
        (x[0] - 10.0).powi(3) + (x[1] - 20.0).powi(3)
    };
    let space = Space { inequalities: 2, ..space(&[(13.0, 100.0), (0.0, 100.0)]) };
    assert_solves(&space, &objective, -6961.813876, 5000);
}

#[test]
fn the_pressure_vessel_has_whole_numbers_too() {
    let objective = |x: &[f64], g: &mut Vec<f64>| {
        let (shell, head, radius, length) = (0.0625 * x[0], 0.0625 * x[1], x[2], x[3]);
        let volume = PI * radius * radius * (length + 4.0 / 3.0 * radius);
        g.extend([0.0193 * radius - shell, 0.00954 * radius - head, 1_296_000.0 - volume]);
        radius * (0.6224 * shell * length + 1.7781 * head * radius)
            + shell * shell * (3.1661 * length + 19.84 * radius)
    };
    let mut space = Space { inequalities: 3, ..space(&[(10.0, 200.0); 4]) };
    space.axes[..2].fill(whole(1.0, 99.0));
    assert_solves(&space, &objective, 6059.714335, 50_000);
}

#[test]
fn a_constraint_may_only_say_yes_or_no() {
    let space = Space { inequalities: 1, ..space(&[(-5.0, 5.0); 3]) };
    for no in [1.0, f64::INFINITY] {
        let objective = |x: &[f64], g: &mut Vec<f64>| {
            g.push(if x[0] < 2.0 { no } else { 0.0 });
            sphere(x)
        };
        assert_solves(&space, &objective, 1.0, 20_000);
    }
}

#[test]
fn with_nothing_feasible_it_finds_the_least_violation() {
    let objective = |x: &[f64], g: &mut Vec<f64>| {
        g.extend([1.0 + sphere(x), 3.0 + x[0]]);
        x[1]
    };
    let found =
        converged(&Space { inequalities: 2, ..space(&[(-2.0, 2.0); 2]) }, &objective, 1_000_000);
    assert!((found.best.violation - 4.75).abs() < 1e-9, "{:?}", found.best);
}
