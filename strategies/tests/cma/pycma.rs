//! One run needs no more evaluations than one of pycma 4.6.0, whose figures `pycma.py` prints.

use std::f64::consts::PI;

use zekit_compiler::simd::Level;
use zekit_strategies::cma::{Run, Start};
use zekit_strategies::{Outcomes, Score, Space};

use crate::{rastrigin, rosenbrock, space, sphere};

type Function<'a> = &'a dyn Fn(&[f64]) -> f64;

/// The evaluations of those runs that reach 1e-8, fewest first.
fn successes(
    level: Level,
    n: usize,
    population: usize,
    seeds: u64,
    objective: Function,
) -> Vec<usize> {
    let run = |seed| {
        let (space, mean) =
            (Space { seed, level, ..space(&vec![(-100.0, 100.0); n]) }, vec![-1.0; n]);
        let mut run = Run::new(&space, &Start { step: 0.01, population, ..Start::new(&mean) });
        let mut points = Vec::new();
        while run.ending().is_none() {
            run.propose(&mut points);
            let scores: Vec<_> =
                points.chunks(n).map(|x| Score { value: objective(x), violation: 0.0 }).collect();
            run.select(Outcomes { scores: &scores, constraints: &[] });
            if run.best().value < 1e-8 {
                return Some(run.generations() as usize * population);
            }
        }
        None
    };
    let mut counts: Vec<_> = (0..seeds).filter_map(run).collect();
    counts.sort();
    counts
}

/// A quadratic whose curvatures are a million to the `power` of each axis, turned by a cosine transform.
fn quadratic(n: usize, is_turned: bool, power: impl Fn(usize) -> f64) -> impl Fn(&[f64]) -> f64 {
    let entry = |i: usize, j: usize| match is_turned {
        true => {
            (2.0 / n as f64).sqrt() * (PI / n as f64 * (i as f64 + 0.5) * (j as f64 + 0.5)).cos()
        }
        false => f64::from(i == j),
    };
    let matrix: Vec<_> =
        (0..n * n).map(|at| 1e3_f64.powf(power(at / n)) * entry(at / n, at % n)).collect();
    move |x| {
        matrix
            .chunks(n)
            .map(|row| row.iter().zip(x).map(|(a, x)| a * (x - 1.0)).sum::<f64>().powi(2))
            .sum()
    }
}

fn compare(level: Level, n: usize, medians: [usize; 6]) {
    let graded = |axis| axis as f64 / (n - 1) as f64;
    let objectives: [(_, Function); 6] = [
        ("sphere", &sphere),
        ("ellipsoid", &quadratic(n, false, graded)),
        ("rotated", &quadratic(n, true, graded)),
        ("rosenbrock", &rosenbrock),
        ("cigar", &quadratic(n, true, |axis| f64::from(axis > 0))),
        ("discus", &quadratic(n, true, |axis| f64::from(axis == 0))),
    ];
    for ((name, objective), theirs) in objectives.into_iter().zip(medians) {
        let ours = successes(level, n, Run::default_population(n), 15, objective);
        assert!(ours.len() >= 12 && ours[ours.len() / 2] <= theirs, "{name}, {n}: {ours:?}");
    }
}

#[test]
fn five_dimensions_at_every_level() {
    for level in Level::available() {
        compare(level, 5, [656, 1520, 1448, 1688, 1728, 1240]);
    }
}

#[test]
fn ten_and_twenty_dimensions() {
    compare(Level::best(), 10, [1490, 3950, 3950, 6020, 4000, 3030]);
    compare(Level::best(), 20, [2748, 12720, 12804, 15756, 8016, 7512]);
}

#[test]
fn rastrigin_with_a_large_population() {
    let ours = successes(Level::best(), 10, 300, 16, &rastrigin);
    // The cost of a success, if a failure costs as much.
    assert!(ours[ours.len() / 2] / ours.len() <= 27_000 / 12, "{ours:?}");
}
