use std::f64::consts::{PI, SQRT_2, TAU};

use zekit_strategies::{Auto, AutoOptions, Space};

use crate::support::{Objective, Search, rastrigin, rosenbrock, space, sphere, whole};
use crate::{noise, on_circle};

fn search(space: &Space, seed: u64) -> Search<Auto> {
    let space = Space { seed, ..space.clone() };
    Search::of(&space, Auto::new(&space, AutoOptions::default()))
}

/// The least value is 5 / 4π.
fn branin(x: &[f64]) -> f64 {
    let valley = x[1] - 5.1 / (4.0 * PI * PI) * x[0] * x[0] + 5.0 / PI * x[0] - 6.0;
    valley * valley + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * x[0].cos() + 10.0
}

/// Reflected about a plane, so that no coordinate can be minimised alone.
fn oblique_rastrigin(x: &[f64]) -> f64 {
    let shift = 2.0 * x.iter().map(|x| x - 1.3).sum::<f64>() / x.len() as f64;
    x.iter().map(|x| x - 1.3 - shift).map(|z| z * z + 10.0 - 10.0 * (TAU * z).cos()).sum()
}

#[test]
fn tiny_budgets_end_polished() {
    for seed in 0..10 {
        let end = search(&space(&[(-5.0, 10.0), (0.0, 15.0)]), seed).spend(&|x, _| branin(x), 100);
        assert!(end.best.value - 5.0 / (4.0 * PI) < 1e-9, "{:?}", end.best);
        let end = search(&space(&[(-5.0, 5.0); 2]), seed).spend(&|x, _| rosenbrock(x), 200);
        assert!(end.best.value < 1e-8, "{:?}", end.best);
        let circle = Space { equalities: 1, ..space(&[(-3.0, 3.0); 2]) };
        let end = search(&circle, seed).spend(&on_circle, 100).best;
        assert!(end.violation == 0.0 && end.value < -SQRT_2, "{end:?}");
    }
}

#[test]
fn every_budget_from_one_up_is_usable() {
    for budget in 1..40 {
        let end = search(&space(&[(-4.0, 5.0); 3]), 0).spend(&|x, _| sphere(x), budget);
        assert!(
            end.best.value <= if budget < 10 { 0.75 } else { 1e-10 },
            "{budget}: {:?}",
            end.best
        );
    }
}

#[test]
fn easy_problems_end_within_a_few_thousand_evaluations() {
    for seed in 0..5 {
        let plane = space(&[(-5.0, 10.0), (0.0, 15.0)]);
        let cases: [(Objective, f64); 3] = [
            (&|x, _| sphere(x), 0.0),
            (&|x, _| rosenbrock(x), 0.0),
            (&|x, _| branin(x), 5.0 / (4.0 * PI)),
        ];
        for (objective, least) in cases {
            let end = search(&plane, seed).converge(objective, 4000);
            assert!(end.best.value - least < 1e-13, "{:?}", end.best);
        }
    }
}

#[test]
fn it_does_not_give_up_on_a_rugged_funnel() {
    for (n, seed) in [(1, 0), (2, 1), (3, 2), (3, 3), (5, 4)] {
        let end = search(&space(&vec![(-5.0, 5.0); n]), seed)
            .converge(&|x, _| oblique_rastrigin(x), 200_000);
        assert!(end.best.value < 1e-10, "{n}: {:?}", end.best);
    }
}

#[test]
fn separable_ruggedness_is_cheap() {
    search(&space(&[(-4.0, 5.5); 30]), 0).reach(&|x, _| rastrigin(x), 1e-8, 20_000);
}

#[test]
fn integers_plateaus_failures_and_noise() {
    let mut integers = space(&[(0.0, 1.0); 8]);
    integers.axes.fill(whole(-20.0, 30.0));
    let continuous = space(&[(-20.0, 30.0); 4]);
    let half_failing =
        |x: &[f64], _: &mut Vec<f64>| if x[0] + x[1] > 2.0 { f64::NAN } else { sphere(x) };
    for seed in 0..3 {
        search(&integers, seed).reach(&|x, _| rosenbrock(x), 0.0, 20_000);
        search(&continuous, seed).reach(&|x, _| x.iter().map(|x| x.floor().abs()).sum(), 0.0, 1500);
        search(&continuous, seed).reach(&half_failing, 1e-10, 5000);
        let end = search(&continuous, seed).spend(&|x, _| sphere(x) + 0.01 * noise(x), 2000);
        assert!(sphere(&end.at) < 0.01, "{:?}", end.at);
    }
}

/// Its axes are those of the cosine transform, and the longest is 1,000 times the shortest.
fn oblique_ellipsoid(x: &[f64]) -> f64 {
    let n = x.len() as f64;
    let along = |axis: f64| -> f64 {
        let terms = x.iter().zip(0..).map(|(x, at)| (x, f64::from(at)));
        terms
            .map(|(x, at)| (x - 5.0 * at + 17.0) * (PI / n * (at + 0.5) * (axis + 0.5)).cos())
            .sum()
    };
    (0..x.len())
        .map(|axis| 1e6_f64.powf(axis as f64 / (n - 1.0)) * along(axis as f64).powi(2))
        .sum()
}

#[test]
fn coupled_integers_follow_a_thin_valley() {
    for (dimensions, integers) in [(5, 5), (10, 5)] {
        let mut space = space(&vec![(-50.0, 50.0); dimensions]);
        space.axes[..integers].fill(whole(-50.0, 50.0));
        for seed in 0..4 {
            search(&space, seed).reach(&|x, _| oblique_ellipsoid(x), 1e-8, 100_000);
        }
    }
}

#[test]
fn hopeless_problems_end_too() {
    let line = space(&[(0.0, 1.0)]);
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0] {
        search(&line, 0).converge(&|_, _| value, 30_000);
    }
    let mut bit = line;
    bit.axes[0] = whole(0.0, 1.0);
    assert_eq!(search(&bit, 0).converge(&|x, _| -x[0], 15_000).at, [1.0]);
}

#[test]
fn hundreds_of_badly_scaled_dimensions() {
    let weighted = |x: &[f64], _: &mut Vec<f64>| {
        x.iter().zip(1..).map(|(x, i)| f64::from(i * i) * (x - 1.0).powi(2)).sum()
    };
    search(&space(&[(-5.0, 5.0); 300]), 0).reach(&weighted, 1e-6, 6000);
}

#[test]
fn a_population_sizes_the_global_batches() {
    let space = Space { starts: vec![2.0, 3.0, 4.0], ..space(&[(-5.0, 5.0); 3]) };
    let mut search = Search::of(&space, Auto::new(&space, AutoOptions { population: Some(200) }));
    search.propose();
    assert_eq!((search.points.len(), &search.points[..3]), (600, &space.starts[..]));
    let mut full = 0;
    for _ in 0..300 {
        full += usize::from(search.points.len() >= 600);
        search.select(&|x, _| oblique_rastrigin(x));
        search.propose();
    }
    assert!(full > 120 && search.best.value < 1e-8, "{full} full batches, {:?}", search.best);
}
