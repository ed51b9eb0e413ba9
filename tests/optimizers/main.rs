//! What users may rely on from every optimiser.

mod checkpoints;
mod control;
mod edges;
mod fronts;
mod islands;
mod objectives;
mod problems;
#[path = "../support/mod.rs"]
mod support;

use std::ops::ControlFlow;

use support::{ALGORITHMS, Method, optimizer};
use zekit::Device;
use zekit::optimize::{Optimizer, Problem};

fn on_host(problem: &Problem, method: Method, options: &str) -> Optimizer {
    // Shown if the test fails.
    println!("{method:?} {options}");
    optimizer(&Device::host().unwrap(), problem, method, options)
}

fn each_algorithm(problem: &Problem, options: &str, check: impl Fn(&Optimizer)) {
    ALGORITHMS.into_iter().for_each(|method| check(&on_host(problem, method, options)));
}

fn two_variables(a: [f64; 2], b: [f64; 2]) -> Problem {
    let mut problem = Problem::new();
    problem.add_variable("a", 1, a[0], a[1]).unwrap();
    problem.add_variable("b", 1, b[0], b[1]).unwrap();
    problem
}

/// Minimised at (1, 2) with the value 5, where the inequality is active, for ask and tell or a callback.
fn declared_problem() -> Problem {
    let mut problem = two_variables([-4.0, 4.0], [-4.0, 4.0]);
    problem.declare_constraints(1, 0).unwrap();
    problem.add_constraint("a >= 0").unwrap();
    problem
}

/// That problem's value and declared constraint. It fails in a quarter of the box.
fn simulate(x: &[f64]) -> [f64; 2] {
    let value = if x[1] < -2.0 { f64::NAN } else { x[0] * x[0] + x[1] * x[1] };
    [value, 5.0 - x[0] - 2.0 * x[1]]
}

fn simulate_batch(batch: zekit::optimize::Batch<'_>) -> ControlFlow<()> {
    for (row, x) in batch.points.chunks(2).enumerate() {
        [batch.values[row], batch.constraints[row]] = simulate(x);
    }
    ControlFlow::Continue(())
}

/// Asks for up to `most` points, and returns their ids and coordinates.
fn ask(run: &Optimizer, most: usize) -> Vec<(u64, [f64; 2])> {
    let (mut ids, mut points) = (vec![0; most], vec![[0.0; 2]; most]);
    let count = run.ask(&mut ids, points.as_flattened_mut()).unwrap();
    ids.into_iter().zip(points).take(count).collect()
}

fn tell(run: &Optimizer, (id, x): (u64, [f64; 2])) {
    let [value, constraint] = simulate(&x);
    run.tell(&[id], &[value], &[constraint]).unwrap();
}

/// Everything that a run reports but its time, with NaN equal to itself.
fn report(run: &Optimizer) -> String {
    let progress = zekit::optimize::Progress { seconds: 0.0, ..run.progress() };
    format!("{:?} {progress:?} {:?}", run.best(), run.history())
}
