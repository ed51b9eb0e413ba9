use zekit_compiler::simd::Level;
use zekit_strategies::{Allowance, LShade, LShadeOptions, Space, Strategy};

use crate::on_circle;
use crate::support::{Search, rastrigin, rosenbrock, space, sphere};

fn search(space: &Space, population: Option<usize>) -> Search<LShade> {
    Search::of(space, LShade::new(space, LShadeOptions { population }))
}

#[test]
fn it_solves_rugged_and_curved_objectives() {
    for objective in [rastrigin, rosenbrock] {
        let end = search(&space(&[(-5.0, 5.0); 6]), None).spend(&|x, _| objective(x), 60_000);
        assert!(end.best.value < 1e-8, "{:?}", end.best);
    }
}

#[test]
fn the_population_falls_in_a_line_by_evaluations_or_by_batches() {
    let space = space(&[(-5.0, 5.0); 10]);
    let mut by_evaluations = search(&space, None);
    by_evaluations.budget = Some(9000);
    while by_evaluations.evaluations < 8990 {
        by_evaluations.propose();
        let planned = 180.0 - 176.0 * by_evaluations.evaluations as f64 / 9000.0;
        assert!((by_evaluations.points.len() as f64 / 10.0 - planned).abs() <= 0.501);
        by_evaluations.select(&|x, _| rastrigin(x));
    }
    let mut by_batches = search(&space, Some(104));
    for batch in 0..50 {
        let left = Allowance { evaluations: None, batches: Some(50 - batch) };
        by_batches.strategy.propose(left, &mut by_batches.points);
        assert_eq!(by_batches.points.len() as u64 / 10, 104 - 2 * batch);
        by_batches.select(&|x, _| rastrigin(x));
    }
}

#[test]
fn an_equality_is_met_and_followed() {
    for seed in 0..5 {
        let space = Space { equalities: 1, seed, ..space(&[(-3.0, 3.0); 2]) };
        let end = search(&space, None).spend(&on_circle, 10_000).best;
        assert!(end.violation == 0.0 && end.value < -std::f64::consts::SQRT_2, "{end:?}");
    }
}

#[test]
fn without_a_budget_it_restarts_and_then_says_that_it_is_done() {
    let end = search(&space(&[(-5.0, 5.0); 2]), None).converge(&|x, _| sphere(x) + 1.0, 30_000);
    assert_eq!(end.best.value, 1.0);
    let end = search(&space(&[(-5.0, 5.0); 2]), None).converge(&|_, _| f64::NAN, 100_000);
    assert!(end.best.has_failed());
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let end = |level| {
        let space = Space { level, ..space(&[(-5.0, 5.0); 7]) };
        search(&space, None).spend(&|x, _| rosenbrock(x), 2000).at
    };
    Level::available().into_iter().for_each(|level| assert_eq!(end(level), end(Level::Baseline)));
}
