//! The optimisers against plain f64 loops that keep their state as the papers do.

mod support;

use std::num::Wrapping;

use support::{boxed, log_calls, optimizer};
use zekit::Device;

const POPULATION: usize = 9;
const DIMENSIONS: usize = 11;
const GENERATIONS: usize = 25;
const SEED: u32 = 11;
const LOWER: f64 = -1.0;
const UPPER: f64 = 3.0;

fn objective(x: &[f64]) -> f64 {
    x.iter().map(|x| (x + 0.9).powi(2)).sum()
}

/// The documented random word for a purpose, a generation, an individual and a coordinate.
fn word(purpose: usize, generation: usize, individual: usize, at: usize) -> u32 {
    let counter = [at / 4, individual, generation, purpose].map(|word| Wrapping(word as u32));
    zekit_compiler::philox::philox(counter, [Wrapping(SEED), Wrapping(0)])[at % 4].0
}

fn scattered(purpose: usize) -> Vec<Vec<f64>> {
    let uniform =
        |i, j| LOWER + (UPPER - LOWER) * f64::from(word(purpose, 0, i, j) >> 8) / 2_f64.powi(24);
    (0..POPULATION).map(|i| (0..DIMENSIONS).map(|j| uniform(i, j)).collect()).collect()
}

fn plain_pso(neighbours: impl Fn(usize) -> Vec<usize>) -> Vec<Vec<f64>> {
    let (mut x, mut velocity) = (scattered(0), scattered(2));
    for (x, velocity) in x.iter().zip(&mut velocity) {
        velocity.iter_mut().zip(x).for_each(|(origin, x)| *origin = x - *origin);
    }
    let (mut best, mut visited) = (x.clone(), x.clone());
    for generation in 1..=GENERATIONS {
        let before = best.clone();
        for i in 0..POPULATION {
            let candidates = neighbours(i).into_iter().map(|k| &before[k]);
            let guide = candidates.min_by(|a, b| objective(a).total_cmp(&objective(b))).unwrap();
            for j in 0..DIMENSIONS {
                let random = word(0, generation, i, j);
                let [r1, r2] =
                    [random >> 16, random & 0xFFFF].map(|half| f64::from(half) / 65536.0);
                let pull = 1.49618 * (r1 * (before[i][j] - x[i][j]) + r2 * (guide[j] - x[i][j]));
                velocity[i][j] = (0.7298 * velocity[i][j] + pull).clamp(-2.0, 2.0);
                x[i][j] += velocity[i][j];
                if x[i][j] <= LOWER || x[i][j] >= UPPER {
                    (x[i][j], velocity[i][j]) = (x[i][j].clamp(LOWER, UPPER), 0.0);
                }
            }
            if objective(&x[i]) < objective(&best[i]) {
                best[i] = x[i].clone();
            }
        }
        visited.extend(x.clone());
    }
    visited
}

/// What makes one coordinate of an individual's trial.
struct Draw<'a> {
    population: &'a [Vec<f64>],
    own: &'a [f64],
    donors: [&'a [f64]; 3],
    at: usize,
    is_marked: bool,
    /// Uniform in [0, 1).
    random: f64,
}

/// Each individual tries a point, and keeps it unless it is worse.
fn plain_trials(coordinate: impl Fn(Draw<'_>) -> f64) -> Vec<Vec<f64>> {
    let mut x = scattered(0);
    let mut visited = x.clone();
    for generation in 1..=GENERATIONS {
        let before = x.clone();
        for (i, own) in before.iter().enumerate() {
            let choose = |place, count: usize| {
                ((u64::from(word(1, generation, i, place)) * count as u64) >> 32) as usize
            };
            let mut others: Vec<_> = (0..POPULATION).filter(|&k| k != i).collect();
            let donors =
                [0, 1, 2].map(|place| &before[others.remove(choose(place, others.len()))][..]);
            let inside = |at: usize| {
                let half = (word(0, generation, i, at / 2) >> (16 * (at % 2))) as u16;
                let (random, is_marked) = (f64::from(half) / 65536.0, at == choose(3, DIMENSIONS));
                match coordinate(Draw { population: &before, own, donors, at, is_marked, random }) {
                    new if new < LOWER => (own[at] + LOWER) / 2.0,
                    new if new > UPPER => (own[at] + UPPER) / 2.0,
                    new => new,
                }
            };
            let trial: Vec<_> = (0..DIMENSIONS).map(inside).collect();
            if objective(&trial) <= objective(own) {
                x[i] = trial.clone();
            }
            visited.push(trial);
        }
    }
    visited
}

fn visits(method: (&str, &str), expected: &[Vec<f64>]) {
    let mut problem = boxed(DIMENSIONS, LOWER, UPPER);
    let log = log_calls(&mut problem, objective);
    let options = format!("population={POPULATION} generations={GENERATIONS} seed={SEED}");
    optimizer(&Device::host().unwrap(), &problem, method, &options).run().unwrap();
    let log = log.lock().unwrap();
    assert_eq!(log.len(), expected.len());
    for (call, ((found, _), expected)) in log.iter().zip(expected).enumerate() {
        let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
        assert!(is_close, "call {call}: {found:?}, not {expected:?}");
    }
}

#[test]
fn global_pso_visits_the_same_points() {
    visits(("pso", ""), &plain_pso(|_| (0..POPULATION).collect()));
}

#[test]
fn ring_pso_visits_the_same_points() {
    let ring = |i| vec![i, (i + 1) % POPULATION, (i + POPULATION - 1) % POPULATION];
    visits(("pso", "topology=ring"), &plain_pso(ring));
}

#[test]
fn de_visits_the_same_points() {
    let expected =
        plain_trials(|Draw { own, donors: [a, b, c], at, is_marked, random, .. }| {
            if random < 0.9 || is_marked { a[at] + 0.5 * (b[at] - c[at]) } else { own[at] }
        });
    visits(("de", ""), &expected);
}

#[test]
fn fireflies_visit_the_same_points() {
    let expected =
        plain_trials(|Draw { population, own, donors: [a, b, _], at, random, .. }| {
            let brighter = population.iter().filter(|other| objective(other) < objective(own));
            let pulls = Vec::from_iter(brighter.map(|other| {
                let squared: f64 = other.iter().zip(own).map(|(a, b)| (a - b).powi(2)).sum();
                let diagonal_squared = DIMENSIONS as f64 * (UPPER - LOWER).powi(2);
                0.8 * (-3.0 * squared / diagonal_squared).exp() * (other[at] - own[at])
            }));
            let pull = pulls.iter().sum::<f64>() / pulls.len().max(1) as f64;
            own[at] + pull + 0.7 * (2.0 * random - 1.0 + 1.0 / 65536.0) * (a[at] - b[at])
        });
    visits(("firefly", "attraction=0.8 absorption=3 randomness=0.7"), &expected);
}
