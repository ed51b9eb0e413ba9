//! Where an optimiser runs when no device is named.

use zekit::optimize::Optimizer;

use crate::support::problem;
use crate::{UNNAMED, child};

/// The device on which a swarm starts a run of some seconds.
fn place(formula: &str) -> String {
    let run = Optimizer::new(None, &problem(formula, 1, -1.0, 1.0), "pso").unwrap();
    run.set("population", 2048.0).and(run.set("generations", 200.0)).unwrap();
    run.step().unwrap();
    run.progress().device.unwrap()
}

#[test]
#[ignore = "needs the stand-in"]
fn a_formula_that_a_gpu_would_be_long_compiling_stays_on_the_host() {
    let program = child::program(|| {
        let terms = Vec::from_iter((0..4000).map(|k| format!("sin({k}*x[0])")));
        assert_eq!(place(&terms.join("+")), "cpu:0");
        assert_eq!(place("sum(sin(k*x[0]) for k in range(4000))"), "level-zero:0");
        zekit::Workspace::new(None).release();
    });
    program.pass("pvc", &UNNAMED);
}
