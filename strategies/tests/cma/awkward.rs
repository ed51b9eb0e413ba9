//! Spaces and objectives on which CMA-ES is known to break.

use zekit_strategies::cma::{Covariance, Ending, Restarts, Run, Start};
use zekit_strategies::{Axis, CmaOptions, Grid, Outcomes, Random, Score, Space, Strategy};

use crate::{Search, converged, rastrigin, rosenbrock, space, sphere, whole};

fn search(space: &Space) -> Search {
    Search::new(space, CmaOptions::default())
}

#[test]
fn one_dimension() {
    let found = converged(&space(&[(0.0, 1.0)]), &|x, _| (x[0] - 0.7).powi(2), 3000);
    assert!((found.at[0] - 0.7).abs() < 1e-8, "{:?}", found.at);
}

#[test]
fn a_singular_valley_in_f32_gives_no_nan() {
    let space = Space { is_single: true, ..space(&[(-1.0, 1.0); 2]) };
    let options = CmaOptions { population: Some(6), ..CmaOptions::default() };
    let found =
        Search::new(&space, options)
            .until(&|x, _| (x[0] + x[1]).powi(2), 30_000, |search| search.evaluations == 30_000);
    assert!(found.best.value < 1e-14);
}

#[test]
fn endings_are_named_and_a_run_survives_them() {
    let ending = |objective: &mut dyn FnMut(&[f64]) -> f64| {
        let mut run = Run::new(&space(&[(-2.0, 2.0); 2]), &Start::new(&[0.3; 2]));
        let mut points = Vec::new();
        for _ in 0..5000 {
            run.propose(&mut points);
            assert!(points.iter().all(|x| x.abs() <= 2.0));
            let scores: Vec<_> =
                points.chunks(2).map(|x| Score { value: objective(x), violation: 0.0 }).collect();
            run.select(Outcomes { scores: &scores, constraints: &[] });
        }
        run.ending()
    };
    let mut noise = Random::new(1, 0, space(&[]).level);
    assert_eq!(ending(&mut sphere), Some(Ending::Converged));
    assert_eq!(ending(&mut |_| 3.0), Some(Ending::Flat));
    assert_eq!(ending(&mut |_| noise.uniform()), Some(Ending::Stagnated));
    let mut thin = |x: &[f64]| 1e15 * (x[0] + x[1]).abs() + x[0].abs();
    assert_eq!(ending(&mut thin), Some(Ending::IllConditioned));
}

#[test]
fn any_population() {
    for (population, budget) in [(2, 4000), (3, 4000), (5, 2000), (101, 10_000), (1025, 60_000)] {
        let options = CmaOptions { population: Some(population), ..CmaOptions::default() };
        let found =
            Search::new(&space(&[(-5.0, 5.0); 7]), options).reach(&|x, _| sphere(x), 1e-10, budget);
        assert_eq!(found.points.len(), 7 * population);
    }
}

#[test]
fn every_remainder_of_the_tiles() {
    for n in (2..=9).chain([15, 16, 17, 31, 33, 48]) {
        let chained = |x: &[f64]| {
            sphere(&x[..1]) + x.windows(2).map(|x| 30.0 * (x[0] - x[1]).powi(2)).sum::<f64>()
        };
        search(&space(&vec![(-5.0, 7.0); n])).reach(&|x, _| chained(x), 1e-9, 1000 + 450 * n);
    }
}

#[test]
fn the_diagonal_form_scales_many_axes() {
    let scales: Vec<_> = (0..600).map(|axis| 1e4_f64.powf(f64::from(axis) / 599.0)).collect();
    let ellipsoid =
        |x: &[f64]| x.iter().zip(&scales).map(|(x, scale)| scale * (x - 1.0).powi(2)).sum();
    let space = space(&[(-5.0, 5.0); 600]);
    assert!(Run::bytes(&space, 24, Covariance::Auto) < 1 << 20);
    search(&space).reach(&|x, _| ellipsoid(x), 1e-8, 200_000);
}

#[test]
fn widths_and_offsets_cost_no_resolution() {
    let bounds = [(1e9, 1e9 + 1.0), (-1e-200, 3e-200), (0.0, f64::MAX), (-1e12, 1e12), (0.0, 1e15)];
    let (optimum, units) = ([1e9 + 0.25, 1e-200, 1e308, 0.5, 2.0], [1.0, 1e-200, 1e308, 1.0, 1.0]);
    let distance = |x: &[f64]| (0..5).map(|i| ((x[i] - optimum[i]) / units[i]).powi(2)).sum();
    let found = converged(&space(&bounds), &|x, _| distance(x), 100_000);
    assert!(found.best.value < 1e-12, "{:?}", found.at);
}

#[test]
fn the_scale_of_values_does_not_fake_convergence() {
    for (scale, offset, accuracy) in [(1e-40, 0.0, 1e-10), (1e40, 0.0, 1e-10), (1.0, 1e9, 1e-5)] {
        let found =
            converged(&space(&[(-5.0, 5.0); 4]), &|x, _| offset + scale * rosenbrock(x), 100_000);
        assert!(rosenbrock(&found.at) < accuracy, "{scale}: {:?}", found.at);
    }
}

#[test]
fn optima_on_bounds_are_met_exactly() {
    let slopes = |x: &[f64]| x[0].sqrt() - x[1] + 100.0 * x[2] - 0.01 * x[3] + sphere(&x[4..]);
    let bounds = [(0.0, 1.0), (0.0, 1.0), (-3.0, 0.1), (-3.0, 0.1), (2.0, 9.0), (-9.0, 0.0)];
    let found = converged(&space(&bounds), &|x, _| slopes(x), 30_000);
    assert_eq!(converged(&space(&bounds[..1]), &|x, _| x[0].sqrt(), 5000).at, [0.0]);
    assert_eq!(found.best.value, slopes(&[0.0, 1.0, -3.0, 0.1, 2.0, 0.0]));
    // Either corner costs little more than a sphere.
    for sign in [1.0, -1.0] {
        let corner = |x: &[f64]| x.iter().map(|x| 5.0 + sign * x).sum();
        search(&space(&[(-5.0, 5.0); 20])).reach(&|x, _| corner(x), 1e-8, 3500);
    }
}

#[test]
fn whole_numbers_do_not_freeze() {
    let mut mixed = space(&[(0.0, 1.0); 30]);
    mixed.axes[..20].fill(whole(0.0, 1.0));
    mixed.axes[20] = whole(-3.0, 3.0);
    mixed.axes[21] =
        Axis { lower: 0.501_f64.ln(), upper: 1000.499_f64.ln(), grid: Grid::Logarithmic };
    let objective = |x: &[f64]| {
        let grids = sphere(&x[..20]) + (x[20] - 3.0).powi(2) + (x[21] - 37_f64.ln()).powi(2);
        grids + x[22..].iter().map(|x| 1e4 * (x - 0.3).powi(2)).sum::<f64>()
    };
    for seed in 0..5 {
        search(&Space { seed, ..mixed.clone() }).reach(&|x, _| objective(x), 1e-9, 15_000);
    }
    let only = Space { axes: vec![whole(-50.0, 50.0); 4], ..mixed };
    assert_eq!(converged(&only, &|x, _| sphere(x), 10_000).at, [1.0; 4]);
}

#[test]
fn failures_infinities_and_plateaus() {
    let space = space(&[(-4.0, 4.0); 3]);
    for bad in [f64::NAN, f64::INFINITY, 100.0] {
        let mostly_bad = |x: &[f64]| if x.iter().all(|&x| x > 0.9) { sphere(x) } else { bad };
        assert!(converged(&space, &|x, _| mostly_bad(x), 100_000).best.value < 1e-10, "{bad}");
        assert_eq!(converged(&space, &|_, _| bad, 50_000).best.has_failed(), bad.is_nan());
    }
    let pit = |x: &[f64]| if sphere(x) < 0.01 { f64::NEG_INFINITY } else { sphere(x) };
    assert_eq!(converged(&space, &|x, _| pit(x), 50_000).best.value, f64::NEG_INFINITY);
    search(&space).reach(&|x, _| (10.0 * sphere(x)).floor(), 0.0, 1000);
}

#[test]
fn it_ends_soon_but_not_in_a_local_optimum() {
    assert!(converged(&space(&[(-5.0, 5.0); 10]), &|x, _| sphere(x), 10_000).best.value < 1e-12);
    for seed in 0..10 {
        let found =
            converged(&Space { seed, ..space(&[(-5.0, 5.0); 3]) }, &|x, _| rastrigin(x), 2_000_000);
        assert!(found.best.value < 1e-10, "{seed}: {:?}", found.at);
    }
}

#[test]
fn populations_change_as_asked() {
    for (restarts, expected) in [(Restarts::Auto, &[6][..]), (Restarts::Ipop, &[6, 12, 24])] {
        let options = CmaOptions { population: Some(6), restarts, ..CmaOptions::default() };
        let (mut search, mut sizes) = (Search::new(&space(&[(-5.0, 5.0); 2]), options), Vec::new());
        while !search.strategy.has_converged() {
            search.propose();
            search.select(&|x, _| sphere(x));
            sizes.push(search.points.len() / 2);
        }
        sizes.dedup();
        assert_eq!(sizes, expected);
    }
}

#[test]
fn starts_come_first_and_the_best_is_searched_around() {
    let needle = |x: &[f64]| x.iter().map(|x| (x - 90.0).powi(2)).sum::<f64>().min(4.0);
    for others in [0, 1, 20] {
        let starts = [vec![-100.0; 3 * others], vec![90.1, 89.7, 90.3]].concat();
        let space = Space { starts: starts.clone(), ..space(&[(-100.0, 100.0); 3]) };
        let mut search =
            Search::new(&space, CmaOptions { step: Some(1e-3), ..CmaOptions::default() });
        search.propose();
        assert!(search.points.starts_with(&starts));
        search.select(&|x, _| needle(x));
        search.reach(&|x, _| needle(x), 1e-10, 700);
    }
}
