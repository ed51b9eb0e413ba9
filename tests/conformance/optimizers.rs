//! Same seed, same bits: on every device and with every schedule.

use std::ops::ControlFlow;

use zekit::elementwise::FormulaKernel;
use zekit::optimize::{Batch, DeviceBatch, Optimizer, Precision, Problem, Stop, Tuning, Workplace};
use zekit::runtime::Argument;

use crate::support::{
    FRONTS, METHODS, RASTRIGIN, STRATEGIES, boxed, log_calls, migrate, optimizer, outcome, problem,
};
use crate::{devices, label, precisions, reference};

const ROSENBROCK: &str = "sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)";

fn agree_everywhere(problem: &Problem, options: &str, tunings: &[Tuning], wanted: &[Precision]) {
    for device in devices() {
        for precision in precisions(&device).iter().filter(|precision| wanted.contains(precision)) {
            let options = format!("{options} seed=7 precision={}", precision.name());
            for method in METHODS {
                let expected = outcome(&optimizer(&reference(), problem, method, &options));
                let run = optimizer(&device, problem, method, &options);
                for &tuning in tunings {
                    run.tune(tuning).unwrap();
                    let context =
                        format!("{method:?} {options} on {} with {tuning:?}", label(&device));
                    assert!(outcome(&run) == expected, "{context}");
                    // A second run replays the first one's recordings.
                    run.reset().unwrap();
                    assert!(outcome(&run) == expected, "again: {context}");
                }
            }
        }
    }
}

#[test]
fn default_schedules_agree() {
    let (default, both) = (&[Tuning::default()], &[Precision::F32, Precision::F64]);
    agree_everywhere(
        &problem(RASTRIGIN, 30, -5.12, 5.12),
        "population=64 generations=41",
        default,
        both,
    );
    agree_everywhere(
        &problem(ROSENBROCK, 130, -2.0, 3.0),
        "population=1025 generations=6",
        default,
        both,
    );
}

#[test]
fn awkward_shapes_agree() {
    for (dimensions, population) in [(1, 5), (2, 20_003), (9, 101), (1100, 5)] {
        let options = format!("population={population} generations=5");
        let tunings = [Tuning::default(), Tuning { interpret: true, ..Tuning::default() }];
        agree_everywhere(
            &problem("sum(abs(x - 0.3))", dimensions, -1.0, 1.0),
            &options,
            &tunings,
            &[Precision::F32],
        );
    }
}

#[test]
fn forced_schedules_agree() {
    let kernels = |team, workplace| Tuning {
        interpret: true,
        team: Some(team),
        group_size: Some(64),
        workplace: Some(workplace),
        ..Tuning::default()
    };
    let tunings = [
        Tuning { team: Some(1), ..Tuning::default() },
        Tuning { team: Some(32), ..Tuning::default() },
        kernels(4, Workplace::Resident(0)),
        kernels(32, Workplace::Rows),
        Tuning { groups: Some(2), piece: Some(19), ..kernels(8, Workplace::Tile) },
    ];
    // Steps make many ties, and half of the box is NaN.
    let problem = problem("floor(sum(x^2) / 8) + 0*sqrt(x[0])", 33, -2.0, 2.0);
    agree_everywhere(&problem, "population=45 generations=12", &tunings, &[Precision::F32]);
}

#[test]
fn data_and_bounds_of_each_coordinate_agree() {
    let mut problem = boxed(3, 0.0, 1.0);
    problem.set_bounds("x", &[0.1, -3.0, 0.5], &[4.0, 0.3, 0.5]).unwrap();
    let times: Vec<_> = (0..1500).map(|row| f64::from(row) / 500.0).collect();
    problem.add_data("t", &times).unwrap();
    problem
        .add_data("y", &times.iter().map(|t| 2.0 * (-t).exp() + 0.5).collect::<Vec<_>>())
        .unwrap();
    problem.add_objective("mean((y - x[0]*exp(x[1]*t) - x[2])^2)").unwrap();
    agree_everywhere(
        &problem,
        "population=10 generations=8",
        &[Tuning::default()],
        &[Precision::F64],
    );
}

#[test]
fn a_callback_sees_the_same_points_and_stands_in_for_a_formula() {
    for device in devices() {
        let precision = precisions(&device).last().unwrap().name();
        let options = format!("population=21 generations=9 precision={precision}");
        for method in METHODS {
            let calls = |device, interpret| {
                let mut problem = boxed(7, -1.0, 2.0);
                let log =
                    log_calls(&mut problem, |x| x.iter().fold(0.0, |most, x| x.abs().max(most)));
                let run = optimizer(device, &problem, method, &options);
                run.tune(Tuning { interpret, ..Tuning::default() }).unwrap();
                (outcome(&run), log.lock().unwrap().clone())
            };
            let (reference, formula) = (reference(), problem("max(abs(x))", 7, -1.0, 2.0));
            let found = calls(&device, true);
            assert!(found == calls(&reference, false), "{method:?} on {}", label(&device));
            assert!(found.0 == outcome(&optimizer(&reference, &formula, method, &options)));
        }
    }
}

#[test]
fn results_do_not_depend_on_where_a_run_pauses() {
    let problem = problem(RASTRIGIN, 30, -5.12, 5.12);
    for device in devices() {
        for method in METHODS {
            let options = "population=64 generations=40 precision=f32";
            let (whole, paused) = (
                optimizer(&reference(), &problem, method, options),
                optimizer(&device, &problem, method, options),
            );
            for generations in [0.0, 1.0, 4.0, 15.0] {
                paused.set("generations", generations).unwrap();
                paused.run().unwrap();
            }
            paused.set("generations", 40.0).unwrap();
            assert!(outcome(&paused) == outcome(&whole), "{method:?} on {}", label(&device));
        }
    }
}

/// Integers, a log scale, a fixed variable, both kinds of constraint, a starting point and a sense.
fn rich_problem() -> Problem {
    let mut problem = boxed(5, -2.0, 2.0);
    for (name, lower, upper) in [("k", -3.0, 9.0), ("rate", 1e-4, 10.0), ("fixed", 0.1, 0.1)] {
        problem.add_variable(name, 1, lower, upper).unwrap();
    }
    problem.set_integer("k").unwrap();
    problem.set_log_scale("rate").unwrap();
    problem.set_tolerance(0.05).unwrap();
    problem.set_maximize(true);
    problem.set_starts(&[2.0, 1.0, 0.0, -1.0, -2.0, 9.0, 10.0, 0.1]).unwrap();
    problem
}

fn rich_formula() -> Problem {
    let mut problem = rich_problem();
    problem.add_objective("-sum(x^2) - (k - 4.3)^2 - log(rate/fixed)^2").unwrap();
    problem.add_constraint("x[1:] >= x[:-1] and sum(x) == 1").unwrap();
    problem
}

fn story(run: &Optimizer) -> String {
    let (stop, progress) = (run.run().unwrap(), run.progress());
    format!("{stop:?} {:?} {} {:?}", run.best().unwrap(), progress.evaluations, run.history())
}

#[test]
fn constraints_targets_and_checkpoints_agree() {
    let (problem, spread) = (rich_formula(), Some(Workplace::Tile));
    for device in devices() {
        let precision = precisions(&device).last().unwrap().name();
        for (method, workplace) in [
            (METHODS[0], None),
            (METHODS[0], spread),
            (METHODS[2], spread),
            (METHODS[3], None),
            (STRATEGIES[0], None),
        ] {
            let context = format!("{method:?} on {} with {workplace:?}", label(&device));
            let options = format!("population=40 generations=150 target=-9 precision={precision}");
            let [expected, run, moved] = [&reference(), &device, &device]
                .map(|device| optimizer(device, &problem, method, &options));
            for run in [&run, &moved] {
                run.tune(Tuning { interpret: true, workplace, ..Tuning::default() }).unwrap();
            }
            assert_eq!(story(&run), story(&expected), "{context}");
            assert_eq!(run.progress().stop, Some(Stop::Target), "{context}");
            // Each goes on from the other's state, past the steps that followed the target.
            let checkpoints = [&expected, &run].map(|run| run.save().unwrap());
            let back = optimizer(&reference(), &problem, method, &options);
            moved.restore(&checkpoints[0]).unwrap();
            back.restore(&checkpoints[1]).unwrap();
            let [expected, others @ ..] = [&expected, &run, &moved, &back].map(|run| {
                run.set_text("target", "none").and(run.set("stall", 25.0)).unwrap();
                story(run)
            });
            assert_eq!(others, [(); 3].map(|()| expected.clone()), "{context}");
        }
    }
}

#[test]
fn an_objective_on_buffers_stands_in_for_one_on_the_host() {
    let parameters = "size n, f32 x[n, 8], f32 g[n], f32 f[n]";
    for device in devices() {
        let kernel =
            FormulaKernel::new(&device, parameters, "f = -abs(x[i, 0]) - x[i, 6]; g = 2 - x[i, 5]")
                .unwrap();
        let (mut on_device, mut on_host) = (rich_problem(), rich_problem());
        let launch = move |batch: DeviceBatch<'_>| {
            let buffers = [batch.points, batch.constraints.unwrap(), batch.values];
            let [x, g, f] = buffers.map(|buffer| Argument::Buffer(buffer, 0));
            kernel
                .launch(batch.queue, &[Argument::value(&(batch.count as u64)), x, g, f])
                .map(ControlFlow::Continue)
        };
        let evaluate = |batch: Batch<'_>| {
            for (row, x) in batch.points.chunks(8).enumerate() {
                batch.values[row] = f64::from(-x[0].abs() as f32 - x[6] as f32);
                batch.constraints[row] = 2.0 - x[5];
            }
            ControlFlow::Continue(())
        };
        on_device.add_device_callback(&device, Precision::F32, launch).unwrap();
        on_host.add_batch_callback(evaluate).unwrap();
        for problem in [&mut on_device, &mut on_host] {
            problem.declare_constraints(1, 0).unwrap();
        }
        for method in [METHODS[0], STRATEGIES[0]] {
            let options = "population=21 evaluations=400 precision=f32 polish=yes";
            let run = optimizer(&device, &on_device, method, options);
            run.tune(Tuning { interpret: true, ..Tuning::default() }).unwrap();
            let [found, expected] =
                [run, optimizer(&reference(), &on_host, method, options)].map(|run| {
                    let migrant = [0.5, 0.0, 0.0, 0.0, 0.0, 2.0, 10.0, 0.1];
                    run.run_until(1).and(run.receive_migrants(&migrant)).unwrap();
                    story(&run)
                });
            assert_eq!(found, expected, "{}", label(&device));
        }
    }
}

#[test]
fn fronts_agree_and_pass_between_devices() {
    let mut problem = Problem::builtin("dtlz2", Some(6), None).unwrap();
    problem.add_constraint("x[0] + x[1] <= 1").and(problem.set_starts(&[0.5; 6])).unwrap();
    for device in devices() {
        let precision = precisions(&device).last().unwrap().name();
        for (method, population) in [(FRONTS[0], 37), (FRONTS[0], 1500), (FRONTS[1], 37)] {
            let options = format!(
                "population={population} generations={} precision={precision}",
                2 + 700 / population
            );
            let [expected, run, moved] = [&reference(), &device, &device]
                .map(|device| optimizer(device, &problem, method, &options));
            let front = |run: &Optimizer| run.run().and(run.front()).unwrap();
            for run in [&run, &moved] {
                run.tune(Tuning { interpret: true, ..Tuning::default() }).unwrap();
            }
            assert!(front(&run) == front(&expected), "{method:?} {options} on {}", label(&device));
            moved.restore(&expected.save().unwrap()).unwrap();
            let more = expected.progress().generations as f64 + 1.0;
            [&expected, &moved].iter().for_each(|run| run.set("generations", more).unwrap());
            assert!(
                front(&moved) == front(&expected),
                "resumed: {method:?} {options} on {}",
                label(&device)
            );
        }
    }
}

#[test]
fn islands_agree() {
    let (single, several) = (rich_formula(), Problem::builtin("dtlz2", Some(6), None).unwrap());
    let cases = [
        (&single, METHODS[0], None),
        (&single, METHODS[0], Some(Workplace::Tile)),
        (&single, METHODS[3], Some(Workplace::Rows)),
        (&single, STRATEGIES[0], None),
        (&several, FRONTS[0], None),
        (&several, FRONTS[1], None),
    ];
    for device in devices() {
        let precision = precisions(&device).last().unwrap().name();
        for (problem, method, workplace) in cases {
            let ending = |device, interpret| {
                let ring = [1, 2].map(|seed| {
                    let options =
                        format!("population=70 generations=11 seed={seed} precision={precision}");
                    let run = optimizer(device, problem, method, &options);
                    run.tune(Tuning { interpret, workplace, ..Tuning::default() }).unwrap();
                    run
                });
                migrate(&ring, 3, 4);
                ring.map(|run| (run.front(), run.send_migrants(70), run.progress().evaluations))
            };
            let reference = reference();
            let is_same = ending(&device, true) == ending(&reference, false);
            assert!(is_same, "{method:?} on {} with {workplace:?}", label(&device));
        }
    }
}
