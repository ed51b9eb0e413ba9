//! Runs with several objectives.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use zekit::Error;
use zekit::optimize::{BUILTINS, Batch, Front, Optimizer, Precision, Problem, Stop, Tuning};

use crate::support::{FRONTS, assert_refused, boxed};
use crate::{ask, on_host, two_variables};

fn numbers(list: &Value) -> Vec<f64> {
    match list.as_array() {
        Some(items) => items.iter().flat_map(numbers).collect(),
        None => vec![list.as_f64().unwrap()],
    }
}

fn cases(text: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(text).unwrap()["cases"].as_array().unwrap().clone()
}

fn builtin(case: &Value) -> Problem {
    Problem::builtin(
        case["problem"].as_str().unwrap(),
        None,
        Some(case["objectives"].as_u64().unwrap() as usize),
    )
    .unwrap()
}

/// Every row of whole numbers that sums to `total`.
fn lattice(width: usize, total: u32) -> Vec<Vec<f64>> {
    if width == 1 {
        return vec![vec![total.into()]];
    }
    let extend = |part: u32| {
        lattice(width - 1, total - part)
            .into_iter()
            .map(move |rest| [vec![part.into()], rest].concat())
    };
    (0..=total).flat_map(extend).collect()
}

fn norm(row: impl Iterator<Item = f64>) -> f64 {
    row.map(|x| x * x).sum::<f64>().sqrt()
}

fn on_sphere(row: &[f64]) -> Vec<f64> {
    row.iter().map(|x| x / norm(row.iter().copied())).collect()
}

fn median_igd(run: &Optimizer, seeds: usize, aims: &[Vec<f64>]) -> f64 {
    let igd = |seed| {
        run.reset().and(run.set("seed", seed as f64)).and(run.run()).unwrap();
        let values = run.front().unwrap().values;
        let nearest = |aim: &Vec<f64>| {
            values
                .chunks(aim.len())
                .map(|row| norm(row.iter().zip(aim).map(|(a, b)| a - b)))
                .fold(f64::MAX, f64::min)
        };
        aims.iter().map(nearest).sum::<f64>() / aims.len() as f64
    };
    let mut all: Vec<_> = (0..seeds).map(igd).collect();
    all.sort_by(f64::total_cmp);
    all[seeds / 2]
}

fn finished(run: &Optimizer) -> (Front, u64) {
    run.run().unwrap();
    (run.front().unwrap(), run.progress().evaluations)
}

/// An integer, a constraint, and below an objective of each sense.
fn mixed() -> Problem {
    let mut problem = two_variables([0.0, 5.0], [0.0, 3.0]);
    problem.set_integer("a").unwrap();
    problem.add_constraint("(a - 5)^2 + b^2 <= 20").unwrap();
    problem
}

fn mixed_formula() -> Problem {
    let mut problem = mixed();
    problem.add_objective("4*a + 4*b").and(problem.add_objective("-max(5 - a, 5 - b)")).unwrap();
    problem.set_maximize_objective(1, true).unwrap();
    problem
}

fn mixed_declared() -> Problem {
    let mut problem = mixed();
    problem.declare_objectives(2).and(problem.set_maximize_objective(1, true)).unwrap();
    problem
}

fn mixed_values(x: &[f64]) -> [f64; 2] {
    [4.0 * x[0] + 4.0 * x[1], -(5.0 - x[0]).max(5.0 - x[1])]
}

#[test]
fn the_builtin_problems_are_pymoos() {
    let cases = cases(include_str!("../reference/multi_objective.json"));
    for case in &cases {
        let (expected, mut found) = (numbers(&case["f"]), numbers(&case["f"]));
        builtin(case).evaluate(None, Precision::F64, &numbers(&case["x"]), &mut found).unwrap();
        for (found, expected) in found.iter().zip(expected) {
            assert!(
                (found - expected).abs() <= 1e-12 * expected.abs(),
                "{}: {found} {expected}",
                case["problem"]
            );
        }
    }
    assert!(
        BUILTINS.iter().all(|builtin| cases.iter().any(|case| case["problem"] == builtin.name))
    );
    assert_refused(Problem::builtin("zdt5", None, None), "there is no built-in problem `zdt5`");
    assert_refused(Problem::builtin("zdt1", None, Some(3)), "from 2 to 2 objectives");
    assert_refused(Problem::builtin("dtlz2", Some(2), None), "at least as many dimensions");
    assert_refused(
        Problem::builtin("zdt4", Some(usize::MAX), None),
        "more than 16777216 coordinates",
    );
}

#[test]
fn no_dtlz_sphere_goes_negative_at_its_corner_in_f32() {
    for name in ["dtlz2", "dtlz3", "dtlz4", "dtlz5", "dtlz6"] {
        let (problem, mut found) = (Problem::builtin(name, Some(5), Some(3)).unwrap(), [-1.0; 3]);
        problem.evaluate(None, Precision::F32, &[1.0; 5], &mut found).unwrap();
        assert!(found.iter().all(|&value| value >= 0.0), "{name}: {found:?}");
    }
}

#[test]
fn nsga2_is_no_worse_than_its_peers() {
    for case in cases(include_str!("../reference/nsga2.json")) {
        let aims: Vec<_> = match case["problem"].as_str() {
            Some("zdt1") => {
                (0..1000).map(|k| f64::from(k) / 999.0).map(|t| vec![t, 1.0 - t.sqrt()]).collect()
            }
            _ => lattice(3, 40).iter().map(|row| on_sphere(row)).collect(),
        };
        let median =
            median_igd(&on_host(&builtin(&case), ("nsga2", ""), "generations=250"), 15, &aims);
        println!("{} {median} {}", case["problem"], case["median"]);
        assert!(median <= case["median"].as_f64().unwrap());
    }
}

#[test]
fn nsga3_is_no_worse_than_pymoos() {
    let is_worse = |case: &Value| {
        let width = case["objectives"].as_u64().unwrap() as usize;
        let mut aims = Vec::new();
        for layer in numbers(&case["layers"]).chunks(2) {
            for row in lattice(width, layer[0] as u32) {
                let row: Vec<_> = row
                    .iter()
                    .map(|x| layer[1] * x / layer[0] + (1.0 - layer[1]) / width as f64)
                    .collect();
                aims.push(if case["problem"] == "dtlz1" {
                    row.iter().map(|x| x / 2.0).collect()
                } else {
                    on_sphere(&row)
                });
            }
        }
        let run =
            on_host(&builtin(case), ("auto", ""), &format!("generations={}", case["generations"]));
        let median = median_igd(&run, 3, &aims);
        println!("{} {width} {median} {}", case["problem"], case["median"]);
        assert_eq!(
            run.progress().evaluations,
            (run.progress().generations + 1) * aims.len() as u64
        );
        median > case["median"].as_f64().unwrap()
    };
    assert_eq!(
        cases(include_str!("../reference/nsga3.json")).into_iter().filter(is_worse).count(),
        0
    );
}

#[test]
fn an_archive_is_every_feasible_point_that_none_dominates() {
    for method in FRONTS {
        let (mut problem, log) = (mixed_declared(), Arc::new(Mutex::new(Vec::new())));
        let calls = log.clone();
        let evaluate = move |batch: Batch<'_>| {
            // A fifth of the box fails.
            if batch.points[1] < 2.4 {
                batch.values.copy_from_slice(&mixed_values(batch.points));
                calls.lock().unwrap().push(batch.points.to_vec());
            }
            ControlFlow::Continue(())
        };
        problem.add_point_callback(1, evaluate).unwrap();
        let (front, _) =
            finished(&on_host(&problem, method, "archive=yes population=50 generations=100"));
        let log = log.lock().unwrap();
        assert!(log.iter().all(|x| x[0].fract() == 0.0));
        let mut all: Vec<_> = log
            .iter()
            .filter(|x| (x[0] - 5.0).powi(2) + x[1] * x[1] <= 20.0)
            .map(|x| mixed_values(x))
            .collect();
        all.sort_by(|a, b| (a[0], -a[1]).partial_cmp(&(b[0], -b[1])).unwrap());
        all.dedup_by(|later, kept| later[1] <= kept[1]);
        assert!(all.len() > 50 && front.values == all.as_flattened() && front.violation == 0.0);
        assert_eq!(Vec::from_iter(front.x.chunks(2).flat_map(mixed_values)), front.values);
    }
}

#[test]
fn ask_and_tell_with_checkpoints_gives_the_run_of_a_formula() {
    for method in FRONTS {
        for options in [
            "population=21 generations=12",
            "population=8 generations=30 archive=yes stall=2 stall_tolerance=0.1",
        ] {
            let mut run = on_host(&mixed_declared(), method, options);
            while run.progress().stop.is_none() {
                for (id, x) in ask(&run, 5).into_iter().rev() {
                    run.tell(&[id], &mixed_values(&x), &[]).unwrap();
                }
                let checkpoint = run.save().unwrap();
                run = on_host(&mixed_declared(), method, "");
                run.restore(&checkpoint).unwrap();
            }
            let formula = on_host(&mixed_formula(), method, options);
            assert_eq!((run.front().unwrap(), run.progress().evaluations), finished(&formula));
            assert_eq!(run.progress().stop == Some(Stop::Stall), options.contains("stall"));
        }
    }
}

#[test]
fn any_population_works_and_an_archive_changes_no_point() {
    let problem = Problem::builtin("dtlz7", Some(5), None).unwrap();
    for method in FRONTS {
        for population in [3, 5, 101, 1025] {
            let [(front, evaluations), (archive, _)] = ["no", "yes"].map(|archive| {
                finished(&on_host(
                    &problem,
                    method,
                    &format!("population={population} generations=1 archive={archive}"),
                ))
            });
            assert_eq!(evaluations, 2 * population);
            assert!(front.x.chunks(5).all(|x| archive.x.chunks(5).any(|kept| kept == x)));
        }
    }
    assert_refused(
        on_host(&problem, FRONTS[1], "population=2").run(),
        "a population of at least 3",
    );
}

#[test]
fn nothing_feasible_nothing_valid_and_infinities_are_told_apart() {
    let with = |first: &str, constraint: &str| {
        let mut problem = boxed(2, 0.0, 1.0);
        problem
            .add_objective(first)
            .and(problem.add_objective("1 - x[0]"))
            .and(problem.add_constraint(constraint))
            .unwrap();
        problem
    };
    for method in FRONTS {
        for interpret in [false, true] {
            let run = |first, constraint| {
                let run = on_host(&with(first, constraint), method, "population=20 generations=40");
                run.tune(Tuning { interpret, ..Tuning::default() }).unwrap();
                run
            };
            assert_eq!(finished(&run("x[0]", "x[1] <= -1")).0.violation, 1.0);
            assert!(matches!(
                run("sqrt(-1 - x[0])", "x[1] <= 1").run(),
                Err(Error::NoValidPoint(_))
            ));
            let front = finished(&run("where(x[0] > 0.5, inf, x[0])", "x[1] <= 0.5")).0;
            assert!(
                front.values.len() > 10 && front.values.ends_with(&[f64::INFINITY, 0.0]),
                "{front:?}"
            );
        }
    }
}

#[test]
fn a_run_that_stops_within_a_generation_keeps_its_points() {
    for method in FRONTS {
        let run = on_host(&mixed_declared(), method, "seconds=1000");
        let (id, x) = ask(&run, 50).into_iter().find(|point| point.1[0] > 1.0).unwrap();
        run.set("seconds", 0.0).and(run.tell(&[id], &mixed_values(&x), &[])).unwrap();
        assert_eq!(
            (run.progress().stop, run.front().unwrap().x),
            (Some(Stop::Seconds), x.to_vec())
        );
    }
}

#[test]
fn a_large_penalty_does_not_empty_the_niches() {
    let mut problem = boxed(3, 0.0, 1.0);
    for text in
        ["where(x[2] > 0.6, 1e9, x[0]*x[1] + x[2])", "x[0]*(1 - x[1]) + x[2]", "1 - x[0] + x[2]"]
    {
        problem.add_objective(text).unwrap();
    }
    let aims: Vec<_> =
        lattice(3, 12).iter().map(|row| row.iter().map(|x| x / 12.0).collect()).collect();
    let median = median_igd(&on_host(&problem, FRONTS[1], "generations=150"), 1, &aims);
    assert!(median < 0.01, "{median}");
}

/// The files were saved after 5 generations of 20 points with an archive, and never change.
#[test]
fn checkpoints_of_format_1_open_whole() {
    for (algorithm, _) in FRONTS {
        let path = format!(
            "{}/tests/reference/checkpoints/{algorithm}-1.safetensors",
            env!("CARGO_MANIFEST_DIR")
        );
        let (run, whole) = (
            on_host(&mixed_formula(), (algorithm, ""), "generations=9"),
            on_host(&mixed_formula(), (algorithm, ""), "generations=9 population=20 archive=yes"),
        );
        run.restore_file(path.as_ref()).unwrap();
        assert_eq!(run.progress().evaluations, 120);
        assert_eq!(finished(&run), finished(&whole));
    }
}

#[test]
fn what_needs_one_objective_is_refused() {
    let mut problem = mixed_formula();
    assert_refused(
        Optimizer::new(None, &problem, "pso"),
        "pso takes one objective, and the problem has 2",
    );
    let run = on_host(&problem, ("auto", ""), "generations=1");
    assert_refused(run.set("target", 0.0), "`target` is for one objective");
    assert_refused(run.set_text("polish", "yes"), "`polish` is for one objective");
    assert_refused(run.run().and(run.best()), "ask for the front");
    assert_refused(problem.set_maximize_objective(2, true), "there is no objective 2");
    assert_refused(problem.declare_objectives(2), "are formulas");
    assert_refused(problem.set_starts(&[6.0, 0.2]), "`a` = 6.0");
    assert_refused(problem.set_starts(&[f64::NAN, 0.2]), "`a` = NaN");
    problem.set_starts(&[1.0, 0.0]).unwrap();
    for method in FRONTS {
        assert_eq!(finished(&on_host(&problem, method, "generations=0")).0.x[..2], [1.0, 0.0]);
    }
}
