//! Every way of giving the objective leads to the same run.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};

use zekit::optimize::{Optimizer, Problem, Stop};

use crate::support::{ALGORITHMS, Method, Random, assert_refused, problem};
use crate::{ask, declared_problem, on_host, report, simulate, simulate_batch, tell};

const OPTIONS: &str = "evaluations=1500 polish=yes";

fn by_batch(method: Method) -> String {
    let mut problem = declared_problem();
    problem.add_batch_callback(simulate_batch).unwrap();
    let run = on_host(&problem, method, OPTIONS);
    run.run().unwrap();
    let best = run.best().unwrap();
    assert!(best.is_feasible() && (best.value - 5.0).abs() < 1e-5, "{best:?}");
    assert_eq!(best.constraints, [-best.x[0], simulate(&best.x)[1]]);
    report(&run)
}

#[test]
fn a_callback_for_each_point_gives_the_same_run_on_any_threads() {
    for method in ALGORITHMS {
        let expected = by_batch(method);
        for threads in [1, 3] {
            let mut problem = declared_problem();
            problem.add_point_callback(threads, simulate_batch).unwrap();
            let run = on_host(&problem, method, OPTIONS);
            run.run().unwrap();
            assert_eq!(report(&run), expected);
        }
    }
}

#[test]
fn threads_evaluate_at_once() {
    let (mut problem, meeting, threads) =
        (declared_problem(), Barrier::new(5), Arc::new(Mutex::new(HashSet::new())));
    let seen = threads.clone();
    let callback = move |batch: zekit::optimize::Batch<'_>| {
        meeting.wait();
        seen.lock().unwrap().insert(std::thread::current().id());
        simulate_batch(batch)
    };
    problem.add_point_callback(5, callback).unwrap();
    on_host(&problem, ("de", ""), "population=10 generations=0").run().unwrap();
    assert_eq!(threads.lock().unwrap().len(), 5);
}

#[test]
fn a_point_that_asks_to_stop_is_the_last_and_the_run_resumes_exactly() {
    for method in ALGORITHMS {
        let (mut problem, calls) = (declared_problem(), Arc::new(AtomicUsize::new(0)));
        let count = calls.clone();
        let callback = move |batch: zekit::optimize::Batch<'_>| {
            simulate_batch(batch)?;
            match count.fetch_add(1, Relaxed) % 37 {
                36 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        };
        problem.add_point_callback(1, callback).unwrap();
        let run = on_host(&problem, method, OPTIONS);
        while run.run() == Ok(Stop::Cancelled) {
            assert_eq!(
                (calls.load(Relaxed) % 37, run.progress().evaluations),
                (0, calls.load(Relaxed) as u64)
            );
        }
        assert_eq!(report(&run), by_batch(method));
    }
}

#[test]
fn results_may_be_told_in_any_order() {
    for method in ALGORITHMS {
        let (run, mut random, mut out) =
            (on_host(&declared_problem(), method, OPTIONS), Random(1), Vec::new());
        while run.progress().stop.is_none() {
            out.extend(ask(&run, 1 + random.bits() as usize % 9));
            for _ in 0..out.len().min(1 + random.bits() as usize % 6) {
                tell(&run, out.swap_remove(random.bits() as usize % out.len()));
            }
        }
        assert_eq!((report(&run), ask(&run, 1), out), (by_batch(method), vec![], vec![]));
    }
}

#[test]
fn points_that_are_still_out_count_against_a_polish() {
    let run = on_host(&declared_problem(), ("de", ""), "population=50 evaluations=60 polish=yes");
    let out = ask(&run, 50);
    tell(&run, *out.iter().find(|point| point.1[1] > 0.0).unwrap());
    run.set("evaluations", 55.0).and(run.set("seconds", 0.0)).unwrap();
    let mut asked = out.len();
    while let [point] = ask(&run, 1)[..] {
        asked += 1;
        tell(&run, point);
    }
    assert!((51..=55).contains(&asked), "{asked}");
}

#[test]
fn wrong_results_are_refused_whole() {
    let run = on_host(&declared_problem(), ("de", ""), "population=4");
    assert_refused(run.tell(&[0], &[1.0], &[0.0]), "no point with the id 0");
    let out = ask(&run, 3);
    tell(&run, out[0]);
    assert_refused(run.tell(&[1, 0], &[1.0; 2], &[0.0; 2]), "no point with the id 0");
    assert_refused(run.tell(&[1, 3], &[1.0; 2], &[0.0; 2]), "no point with the id 3");
    assert_refused(run.tell(&[1, 2, 1], &[1.0; 3], &[0.0; 3]), "the id 1 is given twice");
    assert_refused(run.tell(&[1], &[1.0], &[]), "1 declared constraints each");
    assert_refused(run.ask(&mut [0; 2], &mut [0.0; 3]), "points of 2 coordinates");
    assert_refused(run.set("population", 5.0), "cannot change once a run has begun");
    assert_eq!((run.progress().evaluations, ask(&run, 9).len(), ask(&run, 9).len()), (1, 1, 0));
    run.reset().unwrap();
    assert_eq!(ask(&run, 9).len(), 4);
    assert_refused(run.tell(&[1], &[1.0], &[0.0]), "no point with the id 1");

    let formula = on_host(&problem("x", 1, 0.0, 1.0), ("de", ""), "");
    assert_refused(formula.ask(&mut [0], &mut [0.0]), "for a problem that has no objective");
    let mut both: Problem = problem("x", 1, 0.0, 1.0);
    both.declare_constraints(1, 0).unwrap();
    assert_refused(Optimizer::new(None, &both, "de"), "nothing would give them");
}
