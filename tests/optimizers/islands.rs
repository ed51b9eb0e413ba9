//! Runs that exchange points.

use zekit::Error;
use zekit::optimize::{Optimizer, Problem, Stop, Tuning, Workplace};

use crate::support::{
    ALGORITHMS, FRONTS, METHODS, RASTRIGIN, assert_refused, boxed, log_calls, migrate, outcome,
    problem,
};
use crate::{ask, declared_problem, each_algorithm, on_host, report, simulate_batch, tell};

/// A wide bowl at 0, and a deeper one at 0.9 that is too narrow to come upon.
const TRAP: &str = "min(sum(x^2), 1e4*sum((x - 0.9)^2) - 1)";

#[test]
fn pauses_change_nothing() {
    each_algorithm(&problem(RASTRIGIN, 5, -5.0, 5.0), "generations=30 polish=yes", |run| {
        run.run().unwrap();
        let whole = report(run);
        run.reset().unwrap();
        for (generation, reached) in [(0, 0), (1, 1), (8, 8), (3, 8), (29, 29)] {
            assert_eq!(
                (run.run_until(generation), run.progress().generations),
                (Ok(None), reached)
            );
            assert_eq!(run.send_migrants(1).unwrap(), run.best().unwrap().x);
        }
        assert_eq!((run.run_until(30), report(run)), (Ok(Some(Stop::Generations)), whole));
        run.reset().unwrap();
        assert_eq!(run.run_until(u64::MAX), Ok(Some(Stop::Generations)));
    });
}

#[test]
fn a_population_sends_its_best_points_in_order() {
    for method in METHODS.into_iter().chain([("lshade", "")]) {
        let mut problem = boxed(3, -1.0, 1.0);
        problem.set_maximize(true);
        let log = log_calls(&mut problem, |x| x[0].sqrt() + x[1]);
        let run = on_host(&problem, method, "population=20");
        assert_eq!(run.send_migrants(4), Ok(vec![]));
        run.run_until(0).unwrap();
        let mut valid = log.lock().unwrap().clone();
        valid.retain(|call| !call.1.is_nan());
        valid.sort_by(|a, b| b.1.total_cmp(&a.1));
        let expected = Vec::from_iter(valid.into_iter().flat_map(|call| call.0));
        assert_eq!(run.send_migrants(4).unwrap(), expected[..12]);
        assert_eq!(run.send_migrants(usize::MAX).unwrap(), expected);
    }
}

#[test]
fn a_search_follows_a_migrant_into_a_better_basin() {
    each_algorithm(&problem(TRAP, 6, -1.0, 1.0), "generations=600 population=32", |run| {
        run.run_until(25).unwrap();
        assert!(run.best().unwrap().value >= 0.0);
        // Their values are all about -0.94, so the rest of the way is the search's own.
        let corner = |at: usize| 0.9 + [-1e-3, 1e-3][(at % 6 + at / 6) % 7 / 4] + at as f64 * 1e-7;
        run.receive_migrants(&Vec::from_iter((0..7 * 6).map(corner))).unwrap();
        run.run_until(26).unwrap();
        assert!(run.best().unwrap().value < -0.93);
        run.run().unwrap();
        assert!(run.best().unwrap().value < -0.98, "{}", report(run));
    });
}

#[test]
fn migrants_are_evaluated_within_the_budget() {
    let mut problem = boxed(2, -1.0, 1.0);
    let log = log_calls(&mut problem, |x| x[0].abs() + (x[1] - 1.0 / 512.0).abs());
    let migrants = Vec::from_iter((0..400).map(|at| f64::from(at) / 512.0));
    each_algorithm(&problem, "population=8 evaluations=150", |run| {
        run.run_until(1).unwrap();
        let before = log.lock().unwrap().drain(..).count();
        run.receive_migrants(&migrants[..6]).and(run.receive_migrants(&migrants[6..])).unwrap();
        assert_eq!(run.run(), Ok(Stop::Evaluations));
        let seen = Vec::from_iter(log.lock().unwrap().drain(..).flat_map(|call| call.0));
        assert_eq!(seen, migrants[..2 * (150 - before)]);
        let progress = run.progress();
        assert_eq!((progress.evaluations, progress.generations, progress.migrations), (150, 1, 2));
        assert_eq!(run.best().unwrap().x, migrants[..2]);
    });
}

#[test]
fn migrants_that_wait_or_are_half_evaluated_survive_a_checkpoint() {
    let migrants = [1.0, 2.0, 0.0, -3.0, 1.5, 1.75];
    let mut called = declared_problem();
    called.add_batch_callback(simulate_batch).unwrap();
    for method in ALGORITHMS {
        let expected = on_host(&called, method, "population=6 generations=9");
        expected.run_until(2).and(expected.receive_migrants(&migrants)).unwrap();
        expected.run().unwrap();
        let (mut run, mut is_sent) =
            (on_host(&declared_problem(), method, "population=6 generations=9"), false);
        while let Some(point) = ask(&run, 1).pop() {
            tell(&run, point);
            if run.progress().generations == 2 && !std::mem::replace(&mut is_sent, true) {
                run.receive_migrants(&migrants).unwrap();
            }
            let checkpoint = run.save().unwrap();
            run = on_host(&declared_problem(), method, "");
            run.restore(&checkpoint).unwrap();
        }
        assert_eq!(report(&run), report(&expected));
        assert_eq!(run.best().unwrap().x, [1.0, 2.0]);
    }
}

#[test]
fn migrants_wait_for_the_generation_that_is_under_way() {
    let problem = problem(RASTRIGIN, 5, -5.0, 5.0);
    for method in METHODS {
        let [expected, run] = [(); 2].map(|()| on_host(&problem, method, "generations=6"));
        let workplace = Some(Workplace::Tile);
        run.tune(Tuning { interpret: true, workplace, piece: Some(40), ..Tuning::default() })
            .unwrap();
        run.run_until(2).and(run.step()).and(expected.run_until(3)).unwrap();
        assert_eq!(run.progress().generations, 2);
        [&expected, &run].iter().for_each(|run| run.receive_migrants(&[0.01; 5]).unwrap());
        let native = on_host(&problem, method, "");
        native.restore(&run.save().unwrap()).unwrap();
        assert!(outcome(&run) == outcome(&expected) && outcome(&native) == outcome(&expected));
        assert_eq!(native.send_migrants(64), expected.send_migrants(64));
    }
}

#[test]
fn islands_may_differ_in_algorithm_and_precision() {
    let mut problem = problem("(log10(x[0]) + 2)^2 + (log10(x[1]) + 1)^2", 2, 1e-4, 0.7);
    problem.set_log_scale("x").unwrap();
    let options = ["generations=60 precision=f32", "generations=60"];
    let ring = Vec::from_iter(
        ALGORITHMS
            .into_iter()
            .zip(options.iter().cycle())
            .map(|(method, options)| on_host(&problem, method, options)),
    );
    migrate(&ring, 5, 2);
    for run in &ring {
        let (best, mut value) = (run.best().unwrap(), [0.0]);
        problem.evaluate(None, run.progress().precision.unwrap(), &best.x, &mut value).unwrap();
        assert!(value == [best.value] && best.value < 1e-10, "{best:?}");
    }
}

#[test]
fn a_front_sends_from_its_whole_length_and_takes_in_better_points() {
    let zdt1 = Problem::builtin("zdt1", Some(10), None).unwrap();
    // The true front has 0 for all but the first coordinate.
    let on_front = |first: f64| [first].into_iter().chain([0.0; 9]);
    let optimal = Vec::from_iter((0..30).flat_map(|at| on_front(f64::from(at) / 29.0)));
    for method in FRONTS {
        let run = on_host(&zdt1, method, "population=20");
        run.run_until(3).and(run.receive_migrants(&optimal)).and(run.run_until(4)).unwrap();
        let front = run.front().unwrap();
        let is_optimal = |f: &[f64]| (f[1] - (1.0 - f[0].sqrt())).abs() < 1e-9;
        assert!(front.values.chunks(2).filter(|f| is_optimal(f)).count() >= 15, "{front:?}");
        assert_eq!(run.progress().evaluations, 5 * 20 + 30);
        let sent = run.send_migrants(3).unwrap();
        assert!(sent.chunks(10).all(|point| front.x.chunks(10).any(|member| member == point)));
        assert!(sent.len() == 30 && sent[20] - sent[0] > 0.4, "{sent:?}");
        assert_eq!(run.send_migrants(99).unwrap(), front.x);
    }
}

#[test]
fn merging_keeps_what_nothing_dominates_among_the_least_violating() {
    let mut two = problem("x", 1, 0.0, 9.0);
    two.add_objective("x^2").and(two.set_maximize_objective(1, true)).unwrap();
    let run = Optimizer::new(None, &two, "auto").unwrap();
    let (x, nan) = ([0.0, 1.0, 2.0, 3.0, 4.0, 5.0], f64::NAN);
    let values = [2.0, 5.0, 0.0, 9.0, 1.0, 3.0, 2.0, 4.0, 1.0, 3.0, nan, 9.0];
    let front = run.merge_fronts(&x, &values, &[0.0, 0.5, 0.0, 0.0, 0.0, 0.0]).unwrap();
    assert_eq!(
        (front.x, front.values, front.violation),
        (vec![2.0, 0.0], vec![1.0, 3.0, 2.0, 5.0], 0.0)
    );
    let run = Optimizer::new(None, &problem("x", 1, 0.0, 9.0), "de").unwrap();
    let best = run.merge_fronts(&x[..3], &[1.0, 3.0, 2.0], &[2.0, 0.5, 0.5]).unwrap();
    assert_eq!((best.x, best.values, best.violation), (vec![2.0], vec![2.0], 0.5));
    assert!(matches!(run.merge_fronts(&[], &[], &[]), Err(Error::NoValidPoint(_))));
    assert_refused(run.merge_fronts(&x, &[1.0], &[0.0]), "1 coordinates each, not 6");
    assert_refused(run.merge_fronts(&[1.0], &[1.0], &[-1.0]), "cannot be -1");
}

#[test]
fn bad_migrants_are_refused_and_change_nothing() {
    let mut problem = problem("sum(x)", 2, 0.0, 9.0);
    problem.set_integer("x").unwrap();
    let run = on_host(&problem, ("de", ""), "");
    assert_refused(run.receive_migrants(&[1.0, 1.0]), "a run that has begun");
    run.run_until(1).unwrap();
    let before = run.save().unwrap();
    assert_refused(run.receive_migrants(&[1.0]), "no whole number of points");
    for wrong in [10.0, 0.5, f64::NAN] {
        assert_refused(run.receive_migrants(&[1.0, 1.0, 2.0, wrong]), "migrant 1 has `x[1]`");
    }
    assert!(run.save().unwrap() == before);
    run.receive_migrants(&[0.0, 0.0]).and(run.reset()).and(run.run_until(1)).unwrap();
    assert_eq!((run.progress().migrations, run.progress().evaluations), (0, 128));
}
