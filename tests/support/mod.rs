//! What several suites share.
#![allow(dead_code)]

use std::sync::{Arc, Mutex};

use zekit::optimize::{Optimizer, Problem};
use zekit::{Device, Error};
#[allow(unused_imports)]
pub use zekit_oracles::Random;

pub const RASTRIGIN: &str = "sum(x^2 - 10*cos(2*pi*x) + 10)";
/// An algorithm and some of its options.
pub type Method = (&'static str, &'static str);
/// Each algorithm whose population stays on the device, with the options that choose its kernel.
pub const METHODS: [Method; 4] =
    [("pso", ""), ("pso", "topology=ring"), ("de", ""), ("firefly", "")];
/// Those that think on the host.
pub const STRATEGIES: [Method; 3] = [("lshade", ""), ("cmaes", ""), ("auto", "")];
/// Those that take several objectives.
pub const FRONTS: [Method; 2] = [("nsga2", ""), ("nsga3", "")];
pub const ALGORITHMS: [Method; 7] =
    [METHODS[0], METHODS[1], METHODS[2], METHODS[3], STRATEGIES[0], STRATEGIES[1], STRATEGIES[2]];

/// Asserts that a call was refused, with a message that has `cause` in it.
#[track_caller]
pub fn assert_refused<T>(result: zekit::Result<T>, cause: &str) {
    let Err(error) = result else { panic!("expected a refusal with {cause:?}") };
    let is_fault = matches!(error, Error::Internal(_) | Error::Driver(_) | Error::DeviceLost(_));
    assert!(!is_fault && error.to_string().contains(cause), "expected {cause:?}, not {error:?}");
}

pub fn boxed(dimensions: usize, lower: f64, upper: f64) -> Problem {
    let mut problem = Problem::new();
    problem.add_variable("x", dimensions, lower, upper).unwrap();
    problem
}

pub fn problem(formula: &str, dimensions: usize, lower: f64, upper: f64) -> Problem {
    let mut problem = boxed(dimensions, lower, upper);
    problem.add_objective(formula).unwrap();
    problem
}

/// `options` is a list such as `population=5 seed=1`.
pub fn optimizer(
    device: &Device,
    problem: &Problem,
    method: (&str, &str),
    options: &str,
) -> Optimizer {
    let optimizer = Optimizer::new(Some(device), problem, method.0).unwrap();
    for option in method.1.split_whitespace().chain(options.split_whitespace()) {
        let (name, value) = option.split_once('=').unwrap();
        optimizer.set_text(name, value).unwrap();
    }
    optimizer
}

/// The bits of the best point and its value, after running to the end.
pub fn outcome(optimizer: &Optimizer) -> Vec<u64> {
    optimizer.run().unwrap();
    let best = optimizer.best().unwrap();
    best.x.iter().chain([&best.value]).map(|number| number.to_bits()).collect()
}

/// Runs a ring of islands to its end. Each sends `count` points every `interval` generations.
pub fn migrate(ring: &[Optimizer], interval: u64, count: usize) {
    for epoch in 1.. {
        let stops = Vec::from_iter(ring.iter().map(|run| run.run_until(epoch * interval).unwrap()));
        if stops.iter().all(Option::is_some) {
            return;
        }
        let sent = Vec::from_iter(ring.iter().map(|run| run.send_migrants(count).unwrap()));
        for (run, points) in ring.iter().cycle().skip(1).zip(sent) {
            run.receive_migrants(&points).unwrap();
        }
    }
}

pub type Log = Arc<Mutex<Vec<(Vec<f64>, f64)>>>;

/// Makes `objective` the problem's, and logs every call of it.
pub fn log_calls(
    problem: &mut Problem,
    objective: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
) -> Log {
    let (log, dimensions) = (Log::default(), problem.dimensions());
    let calls = log.clone();
    let batch = move |points: &[f64], values: &mut [f64]| {
        for (point, value) in points.chunks(dimensions).zip(values) {
            *value = objective(point);
            calls.lock().unwrap().push((point.to_vec(), *value));
        }
        std::ops::ControlFlow::Continue(())
    };
    problem.add_batch_objective(batch).unwrap();
    log
}

/// Asserts that `found` is within the share `within` of `expected`.
#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within * expected.abs(), "{found} is not {expected}");
}
