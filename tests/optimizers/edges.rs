//! Inputs on which other libraries have gone wrong.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use zekit::optimize::{Optimizer, Precision, Problem, Stop, Tuning, Workplace};
use zekit::{Device, Error};

use crate::support::{
    ALGORITHMS, METHODS, RASTRIGIN, assert_near, assert_refused, boxed, log_calls, optimizer,
    outcome, problem,
};
use crate::{each_algorithm, on_host, two_variables};

#[test]
fn nan_ranks_below_every_number() {
    each_algorithm(&problem("(sqrt(x) - 1)^2", 1, -4.0, 4.0), "", |run| {
        run.run().unwrap();
        let best = run.best().unwrap();
        assert!((best.x[0] - 1.0).abs() < 1e-6 && best.value < 1e-12, "{best:?}");
    });
    each_algorithm(&problem("where(x > 3, inf, nan)", 1, -4.0, 4.0), "evaluations=256", |run| {
        run.run().unwrap();
        assert_eq!(run.best().unwrap().value, f64::INFINITY);
    });
}

#[test]
fn only_nan_is_no_success() {
    let mut problem = boxed(1, 0.0, 1.0);
    let log = log_calls(&mut problem, |x| (-1.0 - x[0] * x[0]).sqrt());
    each_algorithm(&problem, "evaluations=200 polish=yes", |run| {
        assert!(matches!(run.run(), Err(Error::NoValidPoint(_))));
        let calls = log.lock().unwrap().drain(..).count();
        assert!((100..=200).contains(&calls), "{calls}");
        assert_refused(run.best(), &format!("NaN at all {calls} points"));
        assert_eq!((run.progress().stop, run.history()), (Some(Stop::Evaluations), vec![]));
    });
    each_algorithm(&crate::support::problem("sqrt(-1 - x^2)", 1, 0.0, 1.0), "", |run| {
        assert!(matches!(run.run(), Err(Error::NoValidPoint(_))));
        assert_ne!(run.progress().stop, Some(Stop::Converged));
    });
}

#[test]
fn the_polish_stays_in_the_box() {
    let mut problem = boxed(1, 0.0, 1.0);
    let log = log_calls(&mut problem, |x| x[0].sqrt());
    each_algorithm(&problem, "polish=yes generations=20", |run| {
        run.run().unwrap();
        assert_eq!(run.best().unwrap().x, [0.0]);
    });
    assert!(log.lock().unwrap().iter().all(|(x, _)| (0.0..=1.0).contains(&x[0])));
}

#[test]
fn integers_are_whole_in_every_call() {
    let mut problem = two_variables([-3.0, 3.0], [0.0, 1.0]);
    problem.set_integer("a").unwrap();
    let log = log_calls(&mut problem, |x| (x[0] - 2.6).powi(2) + (x[1] - 0.3).powi(2));
    for precision in ["f32", "f64"] {
        each_algorithm(&problem, &format!("evaluations=6000 precision={precision}"), |run| {
            run.run().unwrap();
            let (best, log) = (run.best().unwrap(), std::mem::take(&mut *log.lock().unwrap()));
            assert!(best.x[0] == 3.0 && (best.x[1] - 0.3).abs() < 1e-3, "{best:?}");
            assert!((best.value - 0.16).abs() < 1e-6, "{best:?}");
            let seen: std::collections::BTreeSet<_> =
                log.iter().map(|(x, _)| format!("{:?}", x[0])).collect();
            assert_eq!(Vec::from_iter(seen), ["-1.0", "-2.0", "-3.0", "0.0", "1.0", "2.0", "3.0"]);
        });
    }
}

#[test]
fn cmaes_takes_one_dimension_and_a_flat_direction() {
    let run = on_host(&problem("(x - 0.7)^2", 1, -1.0, 1.0), ("cmaes", ""), "");
    assert_eq!(run.run(), Ok(Stop::Converged));
    assert!((run.best().unwrap().x[0] - 0.7).abs() < 1e-6);
    let mut problem = boxed(2, -1.0, 1.0);
    let log = log_calls(&mut problem, |x| (x[0] + x[1]).powi(2));
    let run = on_host(&problem, ("cmaes", ""), "generations=5000 precision=f32 restarts=same");
    assert_eq!(run.run(), Ok(Stop::Generations));
    assert!(log.lock().unwrap().iter().flat_map(|(x, _)| x).all(|x| (-1.0..=1.0).contains(x)));
    assert!(run.best().unwrap().value < 1e-12);
}

#[test]
fn a_fixed_variable_never_moves() {
    for (b, expected) in [([-5.0, 5.0], [1.0, 4.0]), ([2.0, 2.0], [2.0, 5.0])] {
        let mut problem = two_variables([3.0, 3.0], b);
        let log = log_calls(&mut problem, |x| (x[0] - 1.0).powi(2) + (x[1] - 1.0).powi(2));
        each_algorithm(&problem, "generations=200", |run| {
            assert_eq!(run.run(), Ok(Stop::Generations));
            let best = run.best().unwrap();
            assert!(
                (best.x[1] - expected[0]).abs() < 1e-6 && best.value - expected[1] < 1e-12,
                "{best:?}"
            );
        });
        assert!(log.lock().unwrap().iter().all(|(x, _)| x[0] == 3.0));
    }
}

#[test]
fn a_callback_that_asks_to_stop_is_not_called_again() {
    let (mut problem, batches) =
        (two_variables([3.0, 3.0], [-5.0, 5.0]), Arc::new(AtomicUsize::new(0)));
    let count = batches.clone();
    let objective = move |_: &[f64], values: &mut [f64]| {
        let batch = count.fetch_add(1, Ordering::Relaxed) + 1;
        values[0] = -(batch as f64);
        if batch == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    problem.add_batch_objective(objective).unwrap();
    each_algorithm(&problem, "", |run| {
        assert_eq!(run.run(), Ok(Stop::Cancelled));
        assert_eq!((batches.swap(0, Ordering::Relaxed), run.best().unwrap().value), (3, -3.0));
    });
}

#[test]
fn a_callback_may_read_the_best_but_not_change_the_run() {
    let (mut problem, own) = (boxed(2, 0.0, 1.0), Arc::new(OnceLock::<Weak<Optimizer>>::new()));
    let seen = own.clone();
    let log = log_calls(&mut problem, move |_| {
        let run = seen.get().unwrap().upgrade().unwrap();
        assert!(matches!(
            (run.set("seed", 1.0), run.run()),
            (Err(Error::Busy(_)), Err(Error::Busy(_)))
        ));
        run.best().map_or(0.0, |best| best.value - 1.0)
    });
    let run = Arc::new(optimizer(
        &Device::host().unwrap(),
        &problem,
        ("de", ""),
        "population=4 generations=2",
    ));
    own.set(Arc::downgrade(&run)).unwrap();
    run.run().unwrap();
    assert_eq!(log.lock().unwrap().last().unwrap().1, -2.0);
}

#[test]
fn a_run_cancelled_at_any_moment_resumes_exactly() {
    let slow = "u = x[0]; for t in range(300) { u = u + 0.01*sin(u*x[1]) }; abs(u - 1)";
    each_algorithm(&problem(slow, 2, -2.0, 2.0), "population=1500 generations=6", |run| {
        let expected = outcome(run);
        run.reset().unwrap();
        let mut cancels = 0;
        for pause in (0..).map(|turn| std::time::Duration::from_micros(200 * turn)) {
            let stop = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(pause);
                    run.cancel();
                });
                run.run().unwrap()
            });
            cancels += usize::from(stop == Stop::Cancelled);
            if run.progress().generations == 6 {
                break;
            }
        }
        assert!(outcome(run) == expected, "after {cancels} cancels");
    });
}

#[test]
fn an_evaluation_of_many_minutes_yields_to_a_cancel_and_blocks_nobody() {
    let endless = problem("u = x; for i in range(400000000) { u = sin(u) + x }; u", 1, 0.0, 1.0);
    let device = Device::cpu(Some(2), None).unwrap();
    let slow = optimizer(&device, &endless, ("de", ""), "population=512");
    std::thread::scope(|scope| {
        let running = scope.spawn(|| slow.run());
        // Only so that the slow run usually has the threads first.
        std::thread::sleep(std::time::Duration::from_millis(50));
        let quick = optimizer(
            &device,
            &problem(RASTRIGIN, 30, -5.0, 5.0),
            ("de", ""),
            "population=512 generations=20",
        );
        assert_eq!(quick.run(), Ok(Stop::Generations));
        slow.cancel();
        assert_eq!(
            (running.join().unwrap(), slow.progress().evaluations),
            (Ok(Stop::Cancelled), 0)
        );
    });
}

#[test]
fn a_new_seed_discards_part_of_a_first_population() {
    let (device, problem) = (Device::host().unwrap(), problem(RASTRIGIN, 5, -5.0, 5.0));
    let run = optimizer(&device, &problem, ("de", ""), "generations=0");
    run.tune(Tuning {
        interpret: true,
        workplace: Some(Workplace::Tile),
        piece: Some(63),
        ..Tuning::default()
    })
    .unwrap();
    assert_eq!((run.step(), run.progress().evaluations), (Ok(None), 0));
    run.set("seed", 99.0).unwrap();
    assert!(
        outcome(&run)
            == outcome(&optimizer(&device, &problem, ("de", ""), "generations=0 seed=99"))
    );
}

#[test]
fn bad_bounds_are_refused_by_name() {
    let add = |lower, upper| Problem::new().add_variable("depth", 1, lower, upper);
    assert_refused(add(0.0, f64::INFINITY), "`depth`, 0.0 and inf, must be finite");
    assert_refused(add(2.0, 1.0), "`depth`, 2.0 and 1.0, are the wrong way round");
    assert_refused(add(f64::NAN, 1.0), "`depth`, NaN and 1.0, must be numbers");
    assert_refused(add(f64::MIN, f64::MAX), "too far apart");
    assert_refused(boxed(2, 0.0, 1.0).set_bounds("x", &[0.0, 2.0], &[1.0, 1.0]), "`x[1]`");
    for (lower, upper, cause) in
        [(1.7e9, 1.7e9 + 10.0, "too close together for f32"), (0.0, 1e39, "too large for f32")]
    {
        each_algorithm(&problem("x", 1, lower, upper), "precision=f32", |run| {
            assert_refused(run.run(), cause)
        });
    }
}

#[test]
fn bad_options_are_refused_and_change_nothing() {
    for method in METHODS {
        let run = on_host(&problem("x", 1, 0.0, 1.0), method, "generations=2");
        assert_refused(run.set("populaton", 5.0), "did you mean `population`?");
        assert_refused(run.set("population", 4.5), "a whole number from 1");
        assert_refused(run.set("seconds", f64::NAN), "a number from 0");
        assert_refused(run.set_text("precision", "half"), "one of auto, f32, f64");
        assert_refused(run.set_text("seed", "9007199254740993"), "a whole number");
        run.set("population", 1.0).unwrap();
        assert_refused(run.run(), "a population of at least");
        run.set("population", 10.0).unwrap();
        run.set("evaluations", 9.0).unwrap();
        assert_refused(run.run(), "9 evaluations do not cover a first population of 10");
        run.set_text("evaluations", "none").unwrap();
        run.run().unwrap();
        assert_refused(run.set("population", 11.0), "cannot change once a run has begun");
        assert_eq!(run.progress().evaluations, 30);
        run.reset().unwrap();
        run.set("population", 11.0).unwrap();
        run.run().unwrap();
        assert_eq!(run.progress().evaluations, 33);
    }
    let run = on_host(&problem("x", 1, 0.0, 1.0), ("cmaes", ""), "generations=2 population=1");
    assert_refused(run.run(), "a population of at least 2");
    run.set_text("population", "auto").unwrap();
    run.run().unwrap();
    for (name, value) in [("seed", 1.0), ("step", 0.5), ("population", 9.0)] {
        assert_refused(run.set(name, value), "cannot change once a run has begun");
    }
    assert_refused(Optimizer::new(None, &problem("x", 1, 0.0, 1.0), "psa"), "did you mean `pso`?");
    assert_refused(Optimizer::new(None, &boxed(1, 0.0, 1.0), "pso").unwrap().run(), "no objective");
}

#[test]
fn an_absurd_size_is_an_error() {
    each_algorithm(&problem("sum(x)", 100_000, 0.0, 1.0), "population=60000000", |run| {
        assert!(matches!(run.run(), Err(Error::OutOfMemory(_))));
    });
}

#[test]
fn a_budget_of_seconds_alone_ends_the_run() {
    each_algorithm(&problem("x", 1, 0.0, 1.0), "seconds=0", |run| {
        assert_eq!((run.run(), run.progress().generations), (Ok(Stop::Seconds), 0));
        assert!(run.progress().evaluations > 0);
    });
    let mut problem = boxed(1, 0.0, 1.0);
    let evaluate = |batch: zekit::optimize::Batch<'_>| {
        batch.values[0] = batch.points[0];
        ControlFlow::Continue(())
    };
    problem.add_point_callback(4, evaluate).unwrap();
    each_algorithm(&problem, "seconds=0", |run| {
        assert_eq!((run.run(), run.progress().evaluations), (Ok(Stop::Seconds), 1));
    });
}

#[test]
fn the_seed_decides_everything_even_among_ties() {
    for method in ALGORITHMS {
        let visited = |seed| {
            let mut problem = boxed(3, -1.0, 1.0);
            let log = log_calls(&mut problem, |x| f64::from(x[0] > x[1]));
            optimizer(
                &Device::host().unwrap(),
                &problem,
                method,
                &format!("generations=40 seed={seed}"),
            )
            .run()
            .unwrap();
            log.lock().unwrap().clone()
        };
        assert!(visited(0_u64) == visited(0) && visited(7) == visited(7));
        assert!(visited(0) != visited(7) && visited(7) != visited(7 + (1 << 32)));
    }
}

#[test]
fn a_large_inertia_stays_in_the_box() {
    for precision in ["f32", "f64"] {
        let mut problem = boxed(3, 0.01, 2.0);
        let log = log_calls(&mut problem, |x| x.iter().map(|x| x * x).sum());
        let options = format!("inertia=1.8 population=10 generations=5000 precision={precision}");
        optimizer(&Device::host().unwrap(), &problem, ("pso", ""), &options).run().unwrap();
        assert!(log.lock().unwrap().iter().flat_map(|(x, _)| x).all(|x| (0.01..=2.0).contains(x)));
    }
}

#[test]
fn fireflies_attract_alike_in_any_box() {
    let relative = |scale: f64, options: &str| {
        let sphere = problem("sum(x^2)", 4, -5.0 * scale, 5.0 * scale);
        let run = on_host(&sphere, ("firefly", ""), options);
        run.run().unwrap();
        run.best().unwrap().value / (scale * scale)
    };
    let usual = relative(1.0, "generations=60");
    // Without attraction they still converge, but far more slowly.
    assert!(usual < 1e-3 * relative(1.0, "generations=60 attraction=0"), "{usual}");
    for scale in [1e5, 1e-5] {
        assert_near(relative(scale, "generations=60"), usual, 1e-3);
        assert!(relative(scale, "") < 1e-100);
    }
}

#[test]
fn the_best_point_reproduces_the_best_value() {
    let problem = problem(RASTRIGIN, 4, -5.12, 5.12);
    for precision in [Precision::F32, Precision::F64] {
        for population in [5, 101, 1025] {
            let options =
                format!("generations=7 population={population} precision={}", precision.name());
            each_algorithm(&problem, &options, |run| {
                run.run().unwrap();
                let (best, mut value) = (run.best().unwrap(), [0.0]);
                problem.evaluate(None, precision, &best.x, &mut value).unwrap();
                assert_eq!((value[0], run.progress().generations), (best.value, 7));
            });
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_point_is_in_the_box_and_the_best_is_the_least(
        method in 0..ALGORITHMS.len(),
        dimensions in 1..40_usize,
        population in 4..40,
        (start, width, scale) in (-1.0..1.0, 1e-3..1.0, -36..37),
        precision in prop::sample::select(&["f32", "f64"][..]),
    ) {
        let (lower, upper) = (start * 10_f64.powi(scale), (start + width) * 10_f64.powi(scale));
        let mut problem = boxed(dimensions, lower, upper);
        // The optimum is in a corner, so that points press against both bounds.
        let log = log_calls(&mut problem, |x| f64::from((x[0] - x[x.len() - 1] / 2.0) as f32));
        let options = format!("population={population} generations=30 precision={precision}");
        let run = optimizer(&Device::host().unwrap(), &problem, ALGORITHMS[method], &options);
        run.run().unwrap();
        let (best, log) = (run.best().unwrap(), log.lock().unwrap());
        prop_assert!(log.iter().flat_map(|(x, _)| x).all(|x| (lower..=upper).contains(x)));
        prop_assert!(log.iter().all(|(_, value)| best.value <= *value));
        prop_assert!(log.contains(&(best.x, best.value)));
    }
}
