//! Every operation's derivative, against differences of its values.

use crate::support::assert_near;
use crate::{FREE, estimate, fit};

const FUNCTIONS: &str = "sqrt cbrt square exp exp2 expm1 log log1p log2 log10 sin cos tan asin \
                         acos atan sinh cosh tanh asinh atanh erf";
const FORMULAS: [&str; 19] = [
    "acosh(1 + k*x)",
    "abs(k*x - 0.4)",
    "hypot(k*x, k*k)",
    "atan2(k, x)",
    "atan2(x, -k)",
    "(k*x)^(k + x)",
    "(x - k)^-2",
    "mod(-5*k*x, k + 0.3)",
    "fmod(-5*x, k)",
    "sign(x - k/2)*k",
    "floor(3*k*x) + k*k",
    "clip(x, 0.3*k, 0.7*k)",
    "minimum(k*x, 0.4*k*k)",
    "maximum(k*x, 0.4*k*k)",
    "norm([k, x, k*k])",
    "prod(1 + k*x/(i + 1) for i in range(70))",
    "max(sin(k*x*i) for i in range(70))",
    "[k, k*k, k*x][int(3*x)]",
    "where(x < 0.5, k*k, sqrt(k*(x - 0.5)))",
];

/// The covariance with an offset holds the sums of the slopes and of their squares.
#[test]
fn slopes_are_those_of_the_values() {
    const ROWS: usize = 9;
    const STEP: f64 = 1e-6;
    let x = Vec::from_iter((0..ROWS).map(|row| 0.11 + 0.09 * row as f64));
    let calls = FUNCTIONS.split_whitespace().map(|name| format!("{name}(k*x)"));
    for formula in calls.chain(FORMULAS.map(String::from)) {
        let model = format!("y = b + ({formula})*(1 + x)");
        let at = |k: f64| {
            let parameters = [("k", [k, k]), ("b", [0.0, 0.0])];
            let mut fixed = fit(&model, &parameters, &[("x", &x), ("y", &[0.0; ROWS])]);
            let mut values = [0.0; ROWS];
            fixed.run().and_then(|()| fixed.solution()?.predict(0, &x, &mut values)).unwrap();
            values
        };
        let [above, below] = [STEP, -STEP].map(|step| at(0.9 + step));
        let slopes = || above.iter().zip(below).map(|(a, b)| (a - b) / (2.0 * STEP));
        let (sum, squares) = (slopes().sum::<f64>(), slopes().map(|it| it * it).sum::<f64>());
        let determinant = ROWS as f64 * squares - sum * sum;

        let mut free = fit(&model, &[("k", FREE), ("b", FREE)], &[("x", &x), ("y", &at(0.9))]);
        free.set_start("k", &[0.9]).and(free.set_text("errors", "absolute")).unwrap();
        println!("{formula}");
        assert_near(estimate(&mut free).errors[0].powi(2), ROWS as f64 / determinant, 1e-5);
        assert_near(free.solution().unwrap().covariance(0, 0, 1), -sum / determinant, 1e-5);
    }
}
