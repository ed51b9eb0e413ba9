//! Budgets, reasons to stop, progress and history.

use std::ops::ControlFlow;
use std::sync::Arc;

use zekit::Error;
use zekit::optimize::{Milestone, Progress, Stop};

use crate::support::{ALGORITHMS, METHODS, RASTRIGIN, STRATEGIES, boxed, log_calls, problem};
use crate::{each_algorithm, on_host, report};

#[test]
fn no_budget_of_evaluations_is_ever_passed() {
    let mut problem = boxed(3, -5.0, 5.0);
    let log = log_calls(&mut problem, |x| x.iter().map(|x| x * x - (7.0 * x).cos()).sum());
    for method in ALGORITHMS {
        let is_strategy = STRATEGIES.contains(&method);
        for budget in
            [1, 2, 5, 64, 65, 333, 1000].into_iter().filter(|&budget| is_strategy || budget > 4)
        {
            for polish in ["no", "yes"] {
                let run =
                    on_host(&problem, method, &format!("evaluations={budget} polish={polish}"));
                assert_eq!(run.run(), Ok(Stop::Evaluations));
                let log = std::mem::take(&mut *log.lock().unwrap());
                assert!(
                    log.len() <= budget && (log.len() == budget || !is_strategy || polish == "yes")
                );
                assert_eq!(run.progress().evaluations, log.len() as u64);
                assert_eq!(
                    run.best().unwrap().value,
                    log.iter().map(|call| call.1).fold(f64::MAX, f64::min)
                );
            }
        }
    }
}

#[test]
fn the_history_is_that_of_the_calls() {
    let mut logged = boxed(4, -5.0, 5.0);
    let log = log_calls(&mut logged, |x| x.iter().fold(0.0, |most, x| x.abs().max(most)));
    for method in ALGORITHMS {
        let run = on_host(&logged, method, "generations=30");
        let mut expected = Vec::<Milestone>::new();
        while {
            let stop = run.step().unwrap();
            let log = log.lock().unwrap();
            let value = log.iter().map(|call| call.1).fold(f64::MAX, f64::min);
            if expected.last().is_none_or(|last| value < last.value) {
                expected.push(Milestone { evaluations: log.len() as u64, value });
            }
            stop.is_none()
        } {}
        log.lock().unwrap().clear();
        let formula = on_host(&problem("max(abs(x))", 4, -5.0, 5.0), method, "generations=30");
        formula.run().unwrap();
        assert_eq!((run.history(), formula.history()), (expected.clone(), expected));
    }
}

#[test]
fn a_target_ends_the_first_generation_that_reaches_it() {
    each_algorithm(&problem("sum(abs(x - 1.2)^1.5)", 3, -5.0, 5.0), "target=1e-3", |run| {
        assert_eq!(run.run(), Ok(Stop::Target));
        let [.., before, last] = run.history()[..] else { panic!("{}", report(run)) };
        assert!(before.value > 1e-3 && last.value <= 1e-3);
        assert_eq!(last.evaluations, run.progress().evaluations);
        run.set("target", 1e-7).unwrap();
        assert!(run.run() == Ok(Stop::Target) && run.best().unwrap().value <= 1e-7);
    });
}

#[test]
fn a_stall_is_counted_from_the_last_improvement() {
    each_algorithm(&problem("0*x[0]", 2, -5.0, 5.0), "stall=9 generations=100", |run| {
        assert_eq!((run.run(), run.progress().generations), (Ok(Stop::Stall), 9));
    });
    for method in METHODS {
        let run =
            on_host(&problem("sum(x^2)", 2, -5.0, 5.0), method, "stall=12 stall_tolerance=1e-4");
        assert_eq!(run.run(), Ok(Stop::Stall));
        let mut history = run.history().into_iter();
        let first = history.next().unwrap();
        let anchor =
            history.fold(
                first,
                |anchor, next| if next.value < anchor.value - 1e-4 { next } else { anchor },
            );
        assert_eq!(run.progress().evaluations, anchor.evaluations + 12 * 64);
    }
}

#[test]
fn convergence_is_claimed_only_without_a_budget_and_at_the_optimum() {
    for method in STRATEGIES {
        let run = on_host(
            &problem("sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)", 3, -5.0, 5.0),
            method,
            "",
        );
        assert!(
            run.run() == Ok(Stop::Converged) && run.best().unwrap().value < 1e-10,
            "{}",
            report(&run)
        );
        let more = run.progress().evaluations + 500;
        run.set("evaluations", more as f64).unwrap();
        assert_eq!((run.run(), run.progress().evaluations), (Ok(Stop::Evaluations), more));
    }
}

#[test]
fn an_observer_sees_every_step_may_save_and_can_cancel() {
    let mut problem = boxed(2, -5.0, 5.0);
    log_calls(&mut problem, |x| x[0] * x[1]);
    for method in ALGORITHMS {
        let run = Arc::new(on_host(&problem, method, "generations=9"));
        let (own, seen) = (Arc::downgrade(&run), Arc::new(std::sync::Mutex::new(Vec::new())));
        let generations = seen.clone();
        run.on_progress(Some(Arc::new(move |progress: &Progress| {
            let run = own.upgrade().unwrap();
            assert!(run.save().is_ok() && matches!(run.reset(), Err(Error::Busy(_))));
            generations.lock().unwrap().push(progress.generations);
            if progress.generations == 4 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })));
        assert_eq!((run.run(), run.progress().stop), (Ok(Stop::Cancelled), Some(Stop::Cancelled)));
        assert_eq!((run.run(), run.progress().fraction), (Ok(Stop::Generations), 1.0));
        assert_eq!(*seen.lock().unwrap(), Vec::from_iter(0..10));
    }
}

#[test]
fn a_search_goes_on_after_its_polish_as_if_there_had_been_none() {
    let problem = problem(RASTRIGIN, 6, -5.12, 5.12);
    for method in METHODS {
        let [twice, once] =
            [(); 2].map(|()| on_host(&problem, method, "generations=300 polish=yes"));
        twice.set("generations", 3.0).unwrap();
        twice.run().unwrap();
        let (early, spent) = (twice.best().unwrap(), twice.progress().evaluations - 4 * 64);
        twice.set("generations", 300.0).unwrap();
        assert_eq!(twice.run(), once.run());
        assert_eq!(twice.best().unwrap().value, once.best().unwrap().value.min(early.value));
        assert_eq!(twice.progress().evaluations, once.progress().evaluations + spent);
    }
}
