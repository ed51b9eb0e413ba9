//! The optimisers' test functions.

use std::f64::consts::{E, TAU};

/// Each kernel of the catalog that evaluates one, and that function.
pub const CATALOG: [(&str, &str); 5] = [
    ("fitness_eval", "sphere"),
    ("rastrigin", "rastrigin"),
    ("ackley", "ackley"),
    ("rosenbrock", "rosenbrock"),
    ("griewank", "griewank"),
];

/// The value of one of [`CATALOG`]'s functions, and the size of the terms that may cancel in it.
pub fn textbook<T: Copy + Into<f64>>(function: &str, x: &[T]) -> (f64, f64) {
    let x: Vec<f64> = x.iter().copied().map(Into::into).collect();
    let n = x.len() as f64;
    let squares: f64 = x.iter().map(|x| x * x).sum();
    let waves: f64 = x.iter().map(|x| (TAU * x).cos()).sum();
    let valley = |x: &[f64]| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2);
    let ripples = (1..).zip(&x).map(|(i, x)| (x / f64::from(i).sqrt()).cos());
    match function {
        "sphere" => (squares, 0.0),
        "rastrigin" => (10.0 * n + squares - 10.0 * waves, 10.0 * n),
        "ackley" => {
            (20.0 + E - 20.0 * (-0.2 * (squares / n).sqrt()).exp() - (waves / n).exp(), 20.0)
        }
        "rosenbrock" => (x.windows(2).map(valley).sum(), 100.0),
        "griewank" => (1.0 + squares / 4000.0 - ripples.product::<f64>(), 10.0),
        _ => panic!("there is no test function `{function}`"),
    }
}
