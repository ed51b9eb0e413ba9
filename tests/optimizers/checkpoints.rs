//! A run that is saved and restored is the run that was not.

use std::path::{Path, PathBuf};

use zekit::Error;
use zekit::optimize::{Optimizer, Problem, Stop, Tuning, Workplace};

use crate::support::{ALGORITHMS, METHODS, Method, RASTRIGIN, assert_refused, problem};
use crate::{ask, declared_problem, on_host, report, tell};

/// Every feature of a problem that a checkpoint describes.
fn design() -> Problem {
    let mut problem = Problem::new();
    problem.add_variable("x", 3, -2.0, 2.0).unwrap();
    problem.add_variable("k", 1, 1.0, 9.0).unwrap();
    problem.add_variable("rate", 1, 1e-4, 1.0).unwrap();
    problem.set_integer("k").unwrap();
    problem.set_log_scale("rate").unwrap();
    problem.add_data("aim", &[0.5, -1.0, 1.5]).unwrap();
    problem.add_objective("-sum((x - aim)^2) - (k - 4.3)^2 - log(100*rate)^2").unwrap();
    problem.add_constraint("sum(x) <= 0").unwrap();
    problem.set_maximize(true);
    problem.set_starts(&[0.0, 0.0, 0.0, 1.0, 1.0]).unwrap();
    problem
}

fn restored(problem: &Problem, method: Method, checkpoint: &[u8]) -> Optimizer {
    let run = Optimizer::new(Some(&zekit::Device::host().unwrap()), problem, method.0).unwrap();
    run.restore(checkpoint).unwrap();
    run
}

fn finished(run: &Optimizer) -> String {
    run.run().unwrap();
    report(run)
}

fn evaluate_some(run: &Optimizer, count: usize) {
    for _ in 0..count {
        ask(run, 1).into_iter().for_each(|point| tell(run, point));
    }
}

#[test]
fn a_run_resumes_exactly_from_any_evaluation() {
    for method in ALGORITHMS {
        for precision in ["f32", "f64"] {
            let options =
                format!("evaluations=700 polish=yes stall=500 seed=7 precision={precision}");
            let [whole, mut paused] =
                [(); 2].map(|()| on_host(&declared_problem(), method, &options));
            evaluate_some(&whole, 700);
            while paused.progress().stop.is_none() {
                // One point is lost with the process, and the result of another arrives after it.
                let out = ask(&paused, 2);
                paused = restored(&declared_problem(), method, &paused.save().unwrap());
                out.into_iter().skip(1).for_each(|point| tell(&paused, point));
                evaluate_some(&paused, 11);
            }
            assert_eq!(report(&paused), report(&whole));
        }
    }
}

/// It runs again as a child process, which takes up the checkpoints that its parent wrote.
#[test]
fn a_run_resumes_in_a_new_process_even_among_ties() {
    const FOLDER: &str = "ZEKIT_TEST_CHECKPOINTS";
    let mut ties = crate::two_variables([-4.0, 4.0], [-4.0, 4.0]);
    ties.declare_constraints(1, 0).unwrap();
    let play = |run: &Optimizer, generations: u64| {
        let mut visited = Vec::new();
        while run.progress().generations < generations {
            for (id, x) in ask(run, 4096) {
                run.tell(&[id], &[x[0].floor()], &[f64::from(x[0] < x[1])]).unwrap();
                visited.push(x);
            }
        }
        format!("{visited:?} {}", report(run))
    };
    let cases = || ALGORITHMS.into_iter().flat_map(|method| [(method, 0), (method, 7)]).enumerate();
    if let Some(folder) = std::env::var_os(FOLDER).map(PathBuf::from) {
        for (case, (method, _)) in cases() {
            let run = on_host(&ties, method, "");
            run.restore_file(&folder.join(format!("{case}"))).unwrap();
            std::fs::write(folder.join(format!("{case}.txt")), play(&run, 40)).unwrap();
        }
        return;
    }
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("ties-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let save_and_finish = |(case, (method, seed))| {
        let run = on_host(&ties, method, &format!("generations=40 seed={seed}"));
        play(&run, 15);
        run.save_file(&folder.join(format!("{case}"))).unwrap();
        play(&run, 40)
    };
    let expected: Vec<_> = cases().map(save_and_finish).collect();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    assert!(
        child
            .arg("resumes_in_a_new_process")
            .env(FOLDER, &folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    for (case, expected) in expected.iter().enumerate() {
        assert!(
            std::fs::read_to_string(folder.join(format!("{case}.txt"))).unwrap() == *expected,
            "case {case}"
        );
    }
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn part_of_a_generation_passes_between_schedules() {
    let pieces = Tuning {
        interpret: true,
        workplace: Some(Workplace::Tile),
        piece: Some(19),
        ..Tuning::default()
    };
    for method in METHODS {
        let options = "population=45 generations=6";
        let (expected, run) =
            (finished(&on_host(&design(), method, options)), on_host(&design(), method, options));
        run.tune(pieces).unwrap();
        while run.step().unwrap().is_none() {
            let checkpoint = run.save().unwrap();
            let native = restored(&design(), method, &checkpoint);
            // A restored run is saved whole again, before it has made a step.
            let again = on_host(&design(), method, "");
            again.tune(Tuning { piece: Some(7), ..pieces }).unwrap();
            again.restore(&native.save().unwrap()).unwrap();
            assert_eq!((finished(&native), finished(&again)), (expected.clone(), expected.clone()));
        }
    }
}

#[test]
fn a_generation_that_threads_left_unfinished_resumes_exactly() {
    let slow = problem(
        "u = x[0]; for t in range(300) { u = u + 0.01*sin(u*x[1]) }; abs(u - 1)",
        2,
        -2.0,
        2.0,
    );
    for method in METHODS {
        let expected = finished(&on_host(&slow, method, "population=3000 generations=2"));
        let run = on_host(&slow, method, "population=3000 generations=2 seconds=0");
        assert_eq!(run.run(), Ok(Stop::Seconds));
        // Enough for part of a generation.
        run.set("seconds", run.progress().seconds * 1.4).unwrap();
        run.run().unwrap();
        for interpret in [false, true] {
            let resumed = on_host(&slow, method, "seconds=none");
            resumed.tune(Tuning { interpret, ..Tuning::default() }).unwrap();
            resumed.restore(&run.save().unwrap()).unwrap();
            assert_eq!(finished(&resumed), expected);
        }
    }
}

#[test]
fn a_damaged_or_mismatched_checkpoint_is_refused_and_changes_nothing() {
    let source = on_host(&design(), ("de", ""), "population=8 generations=5");
    source.run().unwrap();
    let checkpoint = source.save().unwrap();
    let refuses = |run: &Optimizer, bytes: &[u8], cause: &str| {
        let before = (report(run), run.save().unwrap());
        let refusal = run.restore(bytes);
        assert!(matches!(refusal, Err(Error::Checkpoint(_))), "{refusal:?}");
        assert_refused(refusal, cause);
        assert!((report(run), run.save().unwrap()) == before);
    };
    let run = on_host(&design(), ("de", ""), "generations=2");
    run.run().unwrap();
    for place in (0..checkpoint.len()).step_by(41) {
        let mut damaged = checkpoint.clone();
        damaged[place] ^= 4;
        refuses(&run, &damaged, "checkpoint");
        refuses(&run, &checkpoint[..place], "checkpoint");
    }
    refuses(&on_host(&design(), ("pso", ""), ""), &checkpoint, "`algorithm` is \"de\"");
    refuses(
        &on_host(&design(), ("de", ""), "population=9"),
        &checkpoint,
        "`population` is 8, but here it is set to 9",
    );
    refuses(&on_host(&design(), ("de", ""), "precision=f32"), &checkpoint, "`precision`");
    refuses(&on_host(&problem(RASTRIGIN, 5, -2.0, 2.0), ("de", ""), ""), &checkpoint, "variables");
    type Edit = fn(&mut Problem) -> zekit::Result<()>;
    let edits: [(Edit, _); 5] = [
        (|it| it.set_data("aim", &[0.5, -1.0, 1.6]), "aim"),
        (|it| it.set_bounds("k", &[1.0], &[8.0]), "upper"),
        (|it| it.add_constraint("k <= 7"), "constraints"),
        (|it| it.set_tolerance(1.0), "tolerance"),
        (|it| it.set_integer("x"), "variables"),
    ];
    for (edit, cause) in edits {
        let mut other = design();
        edit(&mut other).unwrap();
        refuses(&on_host(&other, ("de", ""), ""), &checkpoint, cause);
    }
    assert!(matches!(run.restore_file(Path::new("no such file")), Err(Error::File(_))));
}

#[test]
fn options_that_were_set_stay_and_the_rest_are_the_checkpoints() {
    let first = on_host(&design(), ("de", ""), "population=8 generations=5 weight=0.7 seed=3");
    first.run().unwrap();
    let second = on_host(&design(), ("de", ""), "generations=12 precision=f64");
    second.restore(&first.save().unwrap()).unwrap();
    first.set("generations", 12.0).and(first.set_text("precision", "f64")).unwrap();
    assert_eq!(finished(&second), finished(&first));
}

/// The files were saved with `evaluations=600`, and never change.
#[test]
fn checkpoints_of_format_1_open_whole() {
    for (algorithm, evaluations) in [
        ("pso", 576),
        ("de", 576),
        ("lshade", 600),
        ("cmaes", 600),
        ("auto", 600),
        ("firefly", 576),
    ] {
        let path = format!(
            "{}/tests/reference/checkpoints/{algorithm}-1.safetensors",
            env!("CARGO_MANIFEST_DIR")
        );
        let run = on_host(&design(), (algorithm, ""), "evaluations=20000 polish=yes");
        run.restore_file(Path::new(&path)).unwrap();
        let (saved, history) = (run.best().unwrap(), run.history());
        assert_eq!(
            (run.progress().evaluations, history.last().unwrap().value),
            (evaluations, saved.value)
        );
        let mut value = [0.0];
        design().evaluate(None, zekit::optimize::Precision::F64, &saved.x, &mut value).unwrap();
        assert_eq!(value, [saved.value]);
        // The constraint moves each of the three coordinates by a third, and k is 4.
        run.run().unwrap();
        assert!((run.best().unwrap().value + 1.0 / 3.0 + 0.09).abs() < 1e-6, "{}", report(&run));
    }
}
