use std::f64::consts::SQRT_2;

use zekit_strategies::{Axis, Grid, Polish, Random, Space};

use crate::support::{Objective, Search, rosenbrock, space, sphere, whole};
use crate::{noise, on_circle};

#[track_caller]
fn polished(space: &Space, start: &[f64], objective: Objective, budget: usize) -> Search<Polish> {
    Search::of(space, Polish::new(space, start)).converge(objective, budget)
}

#[test]
fn it_follows_a_curved_valley_and_stops_soon() {
    let end = polished(&space(&[(-5.0, 5.0); 2]), &[-1.2, 1.0], &|x, _| rosenbrock(x), 300);
    assert!(end.best.value < 1e-18, "{:?}", end.best);
    let end = polished(&space(&[(-5.0, 5.0); 5]), &[1.0; 5], &|x, _| sphere(x) + 3.0, 60);
    assert_eq!(end.best.value, 3.0);
}

#[test]
fn a_minimum_on_a_bound_is_met_exactly() {
    for is_single in [false, true] {
        for start in [1.0, 0.3, 1e-9] {
            let space = Space { is_single, ..space(&[(0.0, 1.0)]) };
            assert_eq!(polished(&space, &[start], &|x, _| x[0].sqrt(), 30).at, [0.0]);
        }
    }
    let end = polished(&space(&[(0.1, 0.7), (1.3, 9.0)]), &[0.2, 8.0], &|x, _| sphere(x), 40);
    assert_eq!(end.at, [0.7, 1.3]);
}

#[test]
fn axes_may_have_any_width_and_offset_and_values_any_size() {
    let bounds = [(1e9, 1e9 + 1.0), (-1e9, 1e9), (1e-30, 3e-30), (-1e200, 1e200)];
    let (optimum, units) = ([1e9 + 0.25, 2.0, 1.5e-30, 1e199], [1.0, 1.0, 1e-30, 1e200]);
    for size in [1e-100, 1.0, 1e100] {
        let errors = |x: &[f64]| [0, 1, 2, 3].map(|i| (x[i] - optimum[i]) / units[i]);
        let objective =
            |x: &[f64], _: &mut Vec<f64>| size * errors(x).iter().map(|e| e * e).sum::<f64>();
        let end = polished(&space(&bounds), &[1e9 + 0.9, 1e3, 3e-30, 0.0], &objective, 500);
        assert!(errors(&end.at).iter().all(|error| error.abs() < 1e-6), "{size}: {:?}", end.at);
    }
}

#[test]
fn single_precision_gets_steps_that_it_can_see() {
    let space = Space { is_single: true, ..space(&[(-5.0, 5.0); 4]) };
    let end = polished(&space, &[2.0, 2.0, 0.0, 0.5], &|x, _| rosenbrock(x) + 1.0, 1500);
    assert!(end.best.value < 1.0 + 1e-4, "{:?}", end.best);
}

#[test]
fn an_infeasible_start_ends_feasible_at_the_optimum() {
    let mut random = Random::new(1, 0, space(&[]).level);
    for (inequalities, is_single) in [(1, false), (0, false), (1, true), (0, true)] {
        let space = Space {
            inequalities,
            equalities: 1 - inequalities,
            is_single,
            ..space(&[(-3.0, 3.0); 2])
        };
        let least = -SQRT_2 * if inequalities == 1 { 1.0 } else { 1.0001_f64.sqrt() };
        for _ in 0..25 {
            let start = [(); 2].map(|()| 6.0 * random.uniform() - 3.0);
            let end = polished(&space, &start, &on_circle, 400).best;
            let tolerance = if is_single { 1e-5 } else { 1e-11 };
            assert!(end.violation == 0.0 && end.value - least < tolerance, "{start:?}: {end:?}");
        }
    }
}

#[test]
fn contradictory_constraints_end_at_the_least_violation() {
    let space = Space { inequalities: 2, ..space(&[(-5.0, 5.0); 2]) };
    let apart = |x: &[f64], constraints: &mut Vec<f64>| {
        constraints.extend([-2.0, 2.0].map(|centre| (x[0] - centre).powi(2) + x[1] * x[1] - 1.0));
        x[1]
    };
    let end = polished(&space, &[4.0, 3.0], &apart, 1000).best;
    assert!(end.violation < 6.001, "{end:?}");
}

/// The conditions of Karush, Kuhn and Tucker hold at `optimum` by construction.
#[test]
fn random_convex_programs_are_solved() {
    let mut random = Random::new(2, 0, space(&[]).level);
    for _ in 0..60 {
        let (n, m) = (1 + random.below(7), 1 + random.below(9));
        let mut vector = || (0..n).map(|_| 2.0 * random.uniform() - 1.0).collect::<Vec<_>>();
        let (optimum, start) = (vector(), vector());
        let normals: Vec<_> = (0..m).map(|_| vector()).collect();
        let active = (m / 2).min(n);
        let objective = |x: &[f64], constraints: &mut Vec<f64>| {
            let offset: Vec<f64> = x.iter().zip(&optimum).map(|(x, best)| x - best).collect();
            let squares: f64 = offset.iter().map(|d| d * d).sum();
            let mut value = squares;
            for (j, normal) in normals.iter().enumerate() {
                let along: f64 = normal.iter().zip(&offset).map(|(a, d)| a * d).sum();
                constraints.push(along + 0.1 * squares - if j < active { 0.0 } else { 0.2 });
                value -= if j < active { along } else { 0.0 };
            }
            value
        };
        let space = Space { inequalities: m, ..space(&vec![(-2.0, 2.0); n]) };
        let end = polished(&space, &start, &objective, 1500).best;
        assert!(end.violation == 0.0 && end.value < 1e-9, "{n} by {m}: {end:?}");
    }
}

#[test]
fn integers_move_to_better_neighbours_however_far() {
    let mut space = space(&[(0.0, 1.0); 3]);
    space.axes[0] = whole(-1e6, 1e6);
    space.axes[1] =
        Axis { lower: 0.501_f64.ln(), upper: 1000.499_f64.ln(), grid: Grid::Logarithmic };
    let objective = |x: &[f64], _: &mut Vec<f64>| {
        (x[0] - 123_456.4).abs() + (x[1].exp() - 40.0).abs() + (x[2] - 0.3).powi(2)
    };
    let at = polished(&space, &[0.0, 0.0, 0.9], &objective, 600).at;
    assert_eq!([at[0], at[1].exp().round()], [123_456.0, 40.0]);
    assert!((at[2] - 0.3).abs() < 1e-6);
}

#[test]
fn failures_are_walls() {
    let space = space(&[(-4.0, 4.0); 2]);
    let objective = |x: &[f64], _: &mut Vec<f64>| x[0].sqrt().powi(2) + (x[1] - 1.0).powi(2);
    for start in [[3.0, -3.0], [-0.01, 0.0]] {
        let end = polished(&space, &start, &objective, 1500).best;
        assert!(end.value < 1e-6, "{end:?}");
    }
    assert!(polished(&space, &[0.0; 2], &|_, _| f64::NAN, 50).best.has_failed());
    let sometimes = |x: &[f64], _: &mut Vec<f64>| if noise(x) > 0.4 { f64::NAN } else { sphere(x) };
    assert!(polished(&space, &[3.0, -2.0], &sometimes, 500).best.value < 1e-10);
}

#[test]
fn kinks_noise_and_plateaus_are_crossed() {
    let (space, start) = (space(&[(-5.0, 5.0); 4]), [-3.0, 4.0, 0.2, 2.5]);
    let kinks = |x: &[f64], _: &mut Vec<f64>| x.iter().map(|x| (x - 1.0).abs()).sum();
    let cases: [(Objective, f64); 3] = [
        (&kinks, 1e-12),
        (&|x, _| sphere(x) + 1e-4 * noise(x), 1e-3),
        (&|x, _| (sphere(x) * 1e3).round() / 1e3, 1e-2),
    ];
    for (objective, error) in cases {
        let end = polished(&space, &start, objective, 2500);
        assert!(sphere(&end.at) < error, "{:?} at {:?}", end.best, end.at);
    }
    assert_eq!(polished(&space, &start, &|_, _| 7.0, 120).best.value, 7.0);
}

#[test]
fn many_dimensions_with_bounds_and_a_constraint() {
    // The nearest point of the simplex: half of the coordinates are 0, and the rest 2 / n.
    let n = 200;
    let space = Space { equalities: 1, tolerance: 1e-9, ..space(&vec![(0.0, 1.0); n]) };
    let objective = |x: &[f64], constraints: &mut Vec<f64>| {
        constraints.push(x.iter().sum::<f64>() - 1.0);
        x.iter().enumerate().map(|(i, x)| (x - (i % 2) as f64).powi(2)).sum()
    };
    let end = polished(&space, &vec![0.5; n], &objective, 25 * n);
    assert_eq!(end.best.violation, 0.0);
    assert!(end.at.iter().enumerate().all(|(i, x)| (x - 0.01 * (i % 2) as f64).abs() < 1e-6));
}

#[test]
fn a_hundred_thousand_dimensions_need_little_memory_and_few_evaluations() {
    let n = 100_000;
    let space = space(&vec![(-5.0, 5.0); n]);
    assert!(Polish::bytes(&space) < 1000 * n as u64);
    let search = Search::of(&space, Polish::new(&space, &vec![0.0; n]));
    let end = search.spend(&|x, _| sphere(x), 24);
    assert!(end.best.value < (n - 15) as f64, "{:?}", end.best);
}
