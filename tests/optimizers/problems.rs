//! Senses, scales, constraints, starting points and data.

use zekit::optimize::{Precision, Problem, Stop};

use crate::support::{ALGORITHMS, METHODS, STRATEGIES, assert_refused, boxed, log_calls, problem};
use crate::{each_algorithm, on_host, report, two_variables};

fn constrained(objective: &str, constraints: &[&str]) -> Problem {
    let mut problem = two_variables([-4.0, 4.0], [-4.0, 4.0]);
    problem.add_objective(objective).unwrap();
    constraints.iter().for_each(|text| problem.add_constraint(text).unwrap());
    problem
}

fn constraints_at(problem: &Problem, x: &[f64]) -> Vec<f64> {
    let mut all = vec![0.0; problem.constraints().iter().sum()];
    problem.evaluate_all(None, Precision::F64, x, &mut [0.0], Some(&mut all)).unwrap();
    all
}

#[test]
fn maximising_mirrors_minimising() {
    let mut most = problem("3 - sum((x - 1)^2)", 2, -5.0, 5.0);
    most.set_maximize(true);
    let least = problem("-(3 - sum((x - 1)^2))", 2, -5.0, 5.0);
    for method in ALGORITHMS {
        let [most, least] =
            [(&most, "target=2.999"), (&least, "target=-2.999")].map(|(problem, options)| {
                let run = on_host(problem, method, options);
                assert_eq!(run.run(), Ok(Stop::Target));
                (run.best().unwrap(), run.history().iter().map(|it| it.value).collect::<Vec<_>>())
            });
        assert!(most.0.value >= 2.999 && most.1.is_sorted());
        assert_eq!((most.0.x, most.0.value), (least.0.x, -least.0.value));
    }
}

#[test]
fn ranges_of_any_size_and_a_log_scale_are_searched_alike() {
    let mut problem = two_variables([1e-12, 1e3], [1e9, 1e9 + 1e3]);
    problem.add_variable("n", 1, 1.0, 1e6).unwrap();
    ["a", "n"].iter().for_each(|name| problem.set_log_scale(name).unwrap());
    problem.set_integer("n").unwrap();
    problem.add_objective("log10(a/2e-9)^2 + ((b - 1000000123)/100)^2 + log(n/7)^2").unwrap();
    each_algorithm(&problem, "evaluations=20000 target=1e-9", |run| {
        assert_eq!(run.run(), Ok(Stop::Target));
        let x = run.best().unwrap().x;
        assert!(
            (x[0] / 2e-9 - 1.0).abs() < 1e-4 && (x[1] - 1000000123.0).abs() < 1e-2 && x[2] == 7.0,
            "{x:?}"
        );
    });
}

#[test]
fn a_log_scale_reaches_its_very_bounds_and_fixed_values_are_exact() {
    for (sign, bound) in [(1.0, 1e-3), (-1.0, 70.0)] {
        let mut problem = two_variables([1e-3, 70.0], [0.1, 0.1]);
        problem.set_log_scale("a").unwrap();
        let log = log_calls(&mut problem, move |x| sign * x[0]);
        each_algorithm(&problem, "generations=30 polish=yes", |run| {
            run.run().unwrap();
            assert_eq!(run.best().unwrap().x, [bound, 0.1]);
        });
        each_algorithm(&problem, "generations=30 precision=f32", |run| _ = run.run().unwrap());
        assert!(
            log.lock().unwrap().iter().all(|(x, _)| (1e-3..=70.0).contains(&x[0]) && x[1] == 0.1)
        );
    }
}

#[test]
fn constraints_are_met_at_the_result() {
    // The nearest points to the origin of a half-plane and of a line, where an equality may be
    // missed by the tolerance.
    for (constraint, optimum) in [("a + 2*b >= 5", 5.0), ("a + 2*b == 5", 4.9999_f64.powi(2) / 5.0)]
    {
        let problem = constrained("a^2 + b^2", &[constraint]);
        each_algorithm(&problem, "evaluations=20000 polish=yes", |run| {
            run.run().unwrap();
            let best = run.best().unwrap();
            assert!(
                best.is_feasible() && (-1e-12..1e-5).contains(&(best.value - optimum)),
                "{best:?}"
            );
            assert_eq!(best.constraints, constraints_at(&problem, &best.x));
            assert_eq!(run.history().last().unwrap().value, best.value);
        });
    }
}

#[test]
fn with_nothing_feasible_the_least_violation_is_returned_and_nothing_converges() {
    each_algorithm(&constrained("-a", &["a^2 + b^2 <= -1"]), "", |run| {
        assert_ne!(run.run().unwrap(), Stop::Converged);
        let best = run.best().unwrap();
        assert!(!best.is_feasible() && (1.0..1.0 + 1e-5).contains(&best.violation), "{best:?}");
        assert_eq!((best.value, run.history()), (-best.x[0], vec![]));
    });
}

#[test]
fn a_constraint_that_is_nan_fails_the_evaluation() {
    each_algorithm(&constrained("a + b^2", &["sqrt(a - 1) <= 9"]), "evaluations=8000", |run| {
        run.run().unwrap();
        assert!((1.0..1.01).contains(&run.best().unwrap().value), "{}", report(run));
    });
}

#[test]
fn a_strict_inequality_excludes_its_edge() {
    let mut problem = constrained("b - a", &["a < 3 and b > -2"]);
    ["a", "b"].iter().for_each(|name| problem.set_integer(name).unwrap());
    for precision in ["f32", "f64"] {
        each_algorithm(&problem, &format!("evaluations=2000 precision={precision}"), |run| {
            run.run().unwrap();
            assert_eq!(run.best().unwrap().x, [2.0, -1.0]);
        });
    }
}

#[test]
fn constraints_may_be_vectors_and_chains_and_use_earlier_names() {
    let mut problem = boxed(3, 0.0, 9.0);
    problem.add_constraint("sum(x) == 10").unwrap();
    problem.add_objective("gap = x[1:] - x[:-1]; x = 2*x; cost = sum(x)").unwrap();
    problem.add_constraint("1 <= gap <= [5, 6]").unwrap();
    problem.add_constraint("cost >= x[0]").unwrap();
    assert_eq!(problem.constraints(), [5, 1]);
    assert_eq!(constraints_at(&problem, &[1.0, 3.0, 7.0]), [-1.0, -3.0, -3.0, -2.0, -21.0, 1.0]);
}

#[test]
fn a_name_added_later_changes_no_earlier_formula() {
    let mut problem = problem("e*x", 1, 0.0, 1.0);
    problem.add_data("e", &[7.0]).unwrap();
    problem.add_constraint("x <= e").unwrap();
    let (mut value, mut constraint) = ([0.0], [0.0]);
    problem.evaluate_all(None, Precision::F64, &[1.0], &mut value, Some(&mut constraint)).unwrap();
    assert_eq!((value, constraint), ([std::f64::consts::E], [-6.0]));
}

#[test]
fn starting_points_are_evaluated_first_and_never_lost() {
    let mut needle = problem("where(x[0] == 0.25 and x[1] == -3, -1, sum(x^2))", 2, -5.0, 5.0);
    let mut logged = boxed(2, -5.0, 5.0);
    let log = log_calls(&mut logged, |x| x[0]);
    for problem in [&mut needle, &mut logged] {
        problem.set_starts(&[4.0, 4.0, 0.25, -3.0]).unwrap();
    }
    each_algorithm(&needle, "generations=5", |run| {
        assert_eq!(run.run().and(run.best()).unwrap().value, -1.0)
    });
    each_algorithm(&logged, "generations=1", |run| {
        run.run().unwrap();
        let first: Vec<_> = log.lock().unwrap().drain(..).take(2).flat_map(|(x, _)| x).collect();
        assert_eq!(first, [4.0, 4.0, 0.25, -3.0]);
    });
    needle.set_starts(&[0.0; 2 * 70]).unwrap();
    assert_refused(
        on_host(&needle, METHODS[0], "population=69").run(),
        "no room for 70 starting points",
    );
    assert_eq!(on_host(&needle, METHODS[0], "generations=0").run(), Ok(Stop::Generations));
}

#[test]
fn new_data_gives_the_run_of_a_new_problem() {
    let with_data = |centre: &[f64]| {
        let mut problem = boxed(2, -5.0, 5.0);
        problem.add_data("centre", centre).unwrap();
        problem.add_objective("sum((x - centre)^2)").unwrap();
        problem
    };
    for method in ALGORITHMS {
        let mut problem = with_data(&[1.0, 2.0]);
        let (run, fresh) = (
            on_host(&problem, method, "generations=20"),
            on_host(&with_data(&[-3.0, 0.5]), method, "generations=20"),
        );
        run.run().unwrap();
        problem.set_data("centre", &[-3.0, 0.5]).unwrap();
        run.set_problem(&problem).unwrap();
        assert_eq!((run.run(), report(&run)), (fresh.run(), report(&fresh)));
    }
}

#[test]
fn a_problem_with_nothing_to_search_is_evaluated_once() {
    let mut problem = two_variables([3.0, 3.0], [1.5, 2.5]);
    problem.set_integer("b").unwrap();
    problem.add_objective("(a - 1)^2 + (b - 1)^2").unwrap();
    for method in STRATEGIES {
        let run = on_host(&problem, method, "evaluations=1000");
        assert_eq!((run.run(), run.progress().evaluations), (Ok(Stop::Converged), 1));
        assert_eq!((run.best().unwrap().x, run.best().unwrap().value), (vec![3.0, 2.0], 5.0));
    }
}

#[test]
fn bad_statements_are_refused_and_change_nothing() {
    let mut problem = two_variables([0.2, 0.8], [0.0, 3e7]);
    problem.add_data("y", &[1.0, 2.0]).unwrap();
    problem.set_integer("b").unwrap();
    assert_refused(problem.set_integer("a"), "`a`, 0.2 and 0.8, hold no whole number");
    assert_refused(problem.set_log_scale("b"), "must be above 0 for a log scale");
    assert_refused(problem.set_integer("y"), "there is no variable `y`");
    assert_refused(problem.set_data("y", &[1.0]), "`y` has 2 values, not 1");
    assert_refused(problem.set_tolerance(f64::NAN), "the tolerance must be finite");
    assert_refused(problem.declare_constraints(usize::MAX, 1), "are more than the 1048576 allowed");
    assert_refused(problem.set_starts(&[0.5]), "no whole number of points");
    assert_refused(problem.set_starts(&[0.5, 1.0, 1.5, 1.0]), "starting point 1 has `a` = 1.5");
    assert_refused(problem.set_starts(&[f64::NAN, 1.0]), "`a` = NaN");
    assert_refused(problem.set_starts(&[0.5, 1.5]), "not a whole number from 0.0");
    for (text, cause) in [
        ("a + b", "must be a comparison"),
        ("a = 1", "write an equality with `==`"),
        ("a != 1", "cannot use `!=`"),
        ("a < 1 or b < 1", "cannot use `or`"),
        ("y <= [1, 2, 3]", "the lengths differ"),
        ("zeros(2000000) <= a", "more than 1048576 constraints"),
    ] {
        assert_refused(problem.add_constraint(text), cause);
    }
    problem.add_objective("a + b").unwrap();
    let mut wide = crate::support::problem("x", 1, 1.0, 1e15);
    wide.set_integer("x").and(wide.set_log_scale("x")).unwrap();
    each_algorithm(&wide, "", |run| assert_refused(run.run(), "too large on a log scale"));
    assert_eq!(problem.constraints(), [0, 0]);
    each_algorithm(&problem, "precision=f32", |run| {
        assert_refused(run.run(), "integers that are too large for f32")
    });
    each_algorithm(&problem, "generations=2", |run| assert_eq!(run.run(), Ok(Stop::Generations)));
}
