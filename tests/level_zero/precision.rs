//! What `precision=auto` does on a GPU without f64.

use zekit::optimize::{Precision, Problem, Stop};
use zekit::{Device, Error};

use crate::support::{ALGORITHMS, assert_refused, boxed, optimizer, problem};
use crate::{child, gpu};

#[test]
#[ignore = "needs the stand-in"]
fn a_search_in_f32_is_finished_in_f64_within_its_budget() {
    let program = child::program(|| {
        let (device, host) = (gpu().unwrap(), Device::host().unwrap());
        let mut problem = boxed(3, -1.0, 2.0);
        problem.add_variable("third", 1, 1.0 / 3.0, 1.0 / 3.0).unwrap();
        problem.add_objective("sum((x - third)^2)").unwrap();
        for method in ALGORITHMS {
            let run = optimizer(&device, &problem, method, "evaluations=3000");
            assert_eq!(run.run(), Ok(Stop::Evaluations));
            let (best, progress, mut value) = (run.best().unwrap(), run.progress(), [0.0]);
            // The nearest f32 is 1e-8 away.
            assert!(best.x.iter().all(|x| (x - 1.0 / 3.0).abs() < 1e-9), "{method:?} {best:?}");
            problem.evaluate(Some(&host), Precision::F64, &best.x, &mut value).unwrap();
            assert_eq!([best.value, run.history().last().unwrap().value], [value[0]; 2]);
            assert!(progress.evaluations <= 3000 && progress.precision == Some(Precision::F64));
            assert_eq!(progress.device.unwrap(), device.info().selector);
            assert!(progress.precision_note.unwrap().contains("finished in f64 on the CPU"));

            // A device with f64 takes the run up as it was.
            let moved = optimizer(&host, &problem, method, "");
            moved.restore(&run.save().unwrap()).unwrap();
            for run in [&run, &moved] {
                run.set("evaluations", 4000.0).and(run.run()).unwrap();
            }
            assert_eq!(run.best(), moved.best());
        }
        let run = optimizer(&device, &problem, ALGORITHMS[0], "generations=3 precision=f32");
        run.run().unwrap();
        assert_eq!(
            (run.progress().precision, run.progress().evaluations),
            (Some(Precision::F32), 256)
        );
        let wide = optimizer(&host, &problem, ALGORITHMS[0], "generations=3");
        wide.run().unwrap();
        assert_refused(
            optimizer(&device, &problem, ALGORITHMS[0], "").restore(&wide.save().unwrap()),
            "has no f64",
        );
    });
    program.pass("tgllp", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_front_from_f32_is_evaluated_again_in_f64() {
    let program = child::program(|| {
        let problem = Problem::builtin("zdt1", Some(3), None).unwrap();
        let run =
            optimizer(&gpu().unwrap(), &problem, ("auto", ""), "population=20 evaluations=200");
        assert_eq!(run.run(), Ok(Stop::Evaluations));
        let (front, progress) = (run.front().unwrap(), run.progress());
        let mut values = front.values.clone();
        problem
            .evaluate(Some(&Device::host().unwrap()), Precision::F64, &front.x, &mut values)
            .unwrap();
        assert!(values == front.values && values.len() > 4);
        assert!(progress.evaluations <= 200 && progress.precision == Some(Precision::F64));
    });
    program.pass("tgllp", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn what_f32_cannot_resolve_is_refused() {
    let program = child::program(|| {
        let refuses = |problem: &Problem, options, cause| {
            for method in ALGORITHMS {
                let refusal = optimizer(&gpu().unwrap(), problem, method, options).run();
                assert!(matches!(refusal, Err(Error::Unsupported(_) | Error::InvalidArgument(_))));
                assert_refused(refusal, cause);
            }
        };
        refuses(&problem("x", 1, 1.7e9, 1.7e9 + 86400.0), "", "f32 cannot resolve `x` between");
        let mut integer = problem("x", 1, 0.0, 1e8);
        integer.set_integer("x").unwrap();
        refuses(&integer, "", "integers that are too large for f32");
        // Unix timestamps: hourly for a day, and each minute for a month.
        for (count, seconds) in [(24, 3600.0), (43_200, 60.0)] {
            let mut stamped = boxed(1, 0.0, 1.0);
            stamped
                .add_data(
                    "t",
                    &Vec::from_iter((0..count).map(|row| 1.7e9 + f64::from(row) * seconds)),
                )
                .unwrap();
            stamped.add_objective("sum(x*t)").unwrap();
            refuses(&stamped, "", "f32 cannot resolve the data `t`");
        }
        refuses(&problem("x", 1, 0.0, 1.0), "precision=f64", "has no f64");
    });
    program.pass("tgllp", &[]);
}
