//! Awkward data, and bad input.

use zekit::Error;
use zekit::fit::{Fit, Flag, MAX_FREE, Outcome};

use crate::support::{assert_near, assert_refused};
use crate::{FREE, Named, estimate, fit, measure};

const X: (&str, &[f64]) = ("x", &[0.0, 1.0, 2.0, 3.0]);
const Y: (&str, &[f64]) = ("y", &[1.0, 2.5, 2.9, 4.2]);

fn simple(model: &str) -> Fit {
    fit(model, &[("a", FREE), ("b", [0.5, 2.0])], &[X, Y])
}

#[test]
fn a_row_where_the_chain_rule_breaks_down_does_no_harm() {
    let curves: [Named; 5] = [
        ("y = a/(1 + (k/x)^n)", |x| 3.0 / (1.0 + (2.0 / x).powf(1.5))),
        ("y = a*x^n/(k^n + x^n)", |x| 3.0 / (1.0 + (2.0 / x).powf(1.5))),
        ("y = a*exp(-(log(x/k)/n)^2)", |x| 3.0 * (-((x / 2.0).ln() / 1.5).powi(2)).exp()),
        ("y = a + k*x + sqrt(n*x)", |x| 3.0 + 2.0 * x + (1.5 * x).sqrt()),
        ("y = a*(x - k)^n if x > k else 0", |x| 3.0 * (x - 2.0).max(0.0).powf(1.5)),
    ];
    for (model, curve) in curves {
        let [x, y] = measure(24, 9.0, 0.0, curve);
        let parameters = [("a", FREE), ("k", [0.1, 8.0]), ("n", [0.2, 6.0])];
        let found = estimate(&mut fit(model, &parameters, &[("x", &x), ("y", &y)]));
        assert_eq!(found.outcome, Outcome::Converged, "{model}");
        found.parameters.iter().zip([3.0, 2.0, 1.5]).for_each(|(&a, b)| assert_near(a, b, 1e-9));
    }
}

#[test]
fn a_start_on_a_saddle_is_left() {
    let curves: [Named; 5] = [
        ("y = a*(1 - exp(-k*x))", |x| 3.0 * (1.0 - (-0.5 * x).exp())),
        ("y = a*(1 - exp(-1e5*k*x))", |x| 3.0 * (1.0 - (-0.5 * x).exp())),
        ("y = a*sin(k*x)", |x| 3.0 * (0.5 * x).sin()),
        ("y = a*cos(k*x)", |x| 3.0 * (0.5 * x).cos()),
        ("y = a + k^2*x", |x| 3.0 + 0.25 * x),
    ];
    for (model, curve) in curves {
        let [x, y] = measure(24, 5.0, 0.0, curve);
        let mut fit = fit(model, &[("a", FREE), ("k", FREE)], &[("x", &x)]);
        fit.set_start("a", &[0.0]).and(fit.set_start("k", &[0.0])).unwrap();
        for sets in [1, 16] {
            fit.set_data("y", &y.repeat(sets), sets).unwrap();
            let found = estimate(&mut fit);
            let rate = found.parameters[1] * if model.contains("1e5") { 1e5 } else { 1.0 };
            assert_eq!(found.outcome, Outcome::Converged, "{model}: {found:?}");
            assert_near(found.parameters[0].abs(), 3.0, 1e-7);
            assert_near(rate.abs(), 0.5, 1e-7);
        }
    }
}

#[test]
fn data_that_say_too_little_get_no_error_bars() {
    let (line, all) = ([("a", FREE), ("b", FREE)], [Flag::Undetermined; 2]);
    for (x, y) in
        [(&[1.0][..], &[2.0][..]), (&[1.0, 2.0], &[3.0, 5.0]), (&[2.0; 3], &[1.0, 2.0, 3.0])]
    {
        let found = estimate(&mut fit("y = a + b*x", &line, &[("x", x), ("y", y)]));
        assert_eq!((found.outcome, &*found.flags), (Outcome::Flagged, &all[..]), "{x:?}");
    }
    let found = estimate(&mut fit(
        "y = a*exp(-b*x)",
        &[line[0], ("b", [0.1, 9.0])],
        &[X, ("y", &[0.0; 4])],
    ));
    assert_eq!((found.rss, found.parameters[0], found.flags[1]), (0.0, 0.0, Flag::Undetermined));
    // Any fast enough decay fits a lone first point.
    let mut spike = fit("y = a*exp(-b*x)", &line, &[X, ("y", &[5.0, -0.1, 0.1, -0.1])]);
    spike.set_start("b", &[1.0]).unwrap();
    assert_eq!(estimate(&mut spike).flags, [Flag::Determined, Flag::Undetermined]);
}

#[test]
fn a_fit_with_nothing_free_or_no_weight_anywhere_still_ends() {
    let mut fixed = fit("y = a + x", &[("a", [1.0, 1.0])], &[X, Y]);
    assert_near(estimate(&mut fixed).rss, 0.25 + 0.01 + 0.04, 1e-12);
    let mut weightless = simple("y = a*exp(b*x)");
    weightless.set_weights(&[0.0; 4], 1).unwrap();
    assert!(estimate(&mut weightless).errors.iter().all(|error| error.is_nan()));
}

#[test]
fn a_model_that_is_nowhere_finite_names_its_row_unless_that_has_no_weight() {
    let mut fit = simple("y = a*log(b*abs(x - 2))");
    assert!(matches!(fit.run(), Err(Error::NoValidPoint(text)) if text.contains("row 2")));
    assert_refused(fit.solution().map(drop), "has not run");
    fit.set_weights(&[1.0, 1.0, 0.0, 1.0], 1).unwrap();
    assert!(estimate(&mut fit).rss.is_finite());
}

#[test]
fn running_out_of_iterations_or_being_cancelled_is_said() {
    let mut fit = simple("y = a + x^b");
    fit.set_start("b", &[2.0]).and(fit.set("iterations", 2.0)).unwrap();
    assert_eq!(estimate(&mut fit).outcome, Outcome::Unfinished);
    fit.canceller().cancel();
    assert!(matches!(fit.run(), Err(Error::Cancelled(_))));
    fit.set_text("iterations", "auto").unwrap();
    assert_eq!(estimate(&mut fit).outcome, Outcome::Converged);
}

#[test]
fn a_bad_model_is_refused_with_its_cause() {
    for (model, cause) in [
        ("a*x + b", "does not end in an equation"),
        ("k = 2; a*x + k", "does not end in an equation"),
        ("y = ", "does not end in an equation"),
        ("", "does not end in an equation"),
        ("y - b = a*x", "no parameter"),
        ("3 = a*x", "made of data"),
        ("z = a*x", "unknown name `z`"),
        ("y = a*x +* b", "column 10"),
        ("y = [a, b]*x", "expected one number"),
        ("y = a*(x - mean(x))", "whole column"),
        ("u = 2*x; y = a*(u - u[0])", "whole column"),
        ("y/max(y) = a*x", "whole column"),
        ("y = a*sum(v for v in x)", "whole column"),
        ("y = sin(a*x)", "`a` needs a start or finite bounds"),
    ] {
        assert_refused(simple(model).run(), cause);
    }
    simple("y = a*max(x, b) + sum([x, x^2])").run().unwrap();
}

#[test]
fn bad_data_and_parameters_are_refused_and_change_nothing() {
    let mut fit = simple("y = a + b*x");
    let before = estimate(&mut fit).rss;
    assert_refused(fit.set_data("y", &[1.0, 2.0, f64::NAN, 4.0], 1), "`y` is NaN in row 2");
    assert_refused(fit.set_data("x", &[1.0, 2.0, 3.0, f64::INFINITY], 2), "row 1 of set 1");
    assert_refused(fit.set_data("y", &[1.0; 5], 2), "do not make 2 sets");
    assert_refused(fit.set_data("y", &[], 1), "no rows");
    assert_refused(fit.set_data("a", &[1.0], 1), "is a parameter");
    assert_refused(fit.set_weights(&[1.0, -1.0], 1), "is -1 in row 1");
    assert_refused(fit.add_parameter("x", 1, 0.0, 1.0), "is a column");
    assert_refused(fit.add_parameter("c", 1, 2.0, 1.0), "no number lies between");
    assert_refused(fit.add_parameter("c", 1, f64::NAN, 1.0), "no number lies between");
    assert_refused(fit.add_parameter("c", usize::MAX, 0.0, 1.0), "limit");
    assert_refused(fit.set_start("B", &[1.0]), "did you mean `b`");
    assert_refused(fit.set_start("b", &[f64::NAN]), "cannot start at NaN");
    assert_refused(fit.set_text("los", "huber"), "did you mean `loss`");
    assert_eq!(fit.solution().unwrap().rss(0), before);

    type Change = fn(&mut Fit) -> zekit::Result<()>;
    let changes: [(Change, &str); 6] = [
        (|fit| fit.set_start("b", &[3.0]), "outside its bounds"),
        (|fit| fit.set_start("b", &[1.0; 3]), "3 starts, for 1 sets"),
        (|fit| fit.set_data("x", &[1.0; 3], 1), "the rows differ"),
        (|fit| fit.set_weights(&[1.0; 5], 1), "the weights"),
        (
            |fit| fit.set_data("x", &[1.0; 8], 2).and(fit.set_data("y", &[1.0; 12], 3)),
            "sets differ",
        ),
        (|fit| fit.add_parameter("c", MAX_FREE, 0.0, 1.0), "66 values"),
    ];
    for (change, cause) in changes {
        let mut fit = simple("y = a + b*x");
        change(&mut fit).unwrap();
        assert_refused(fit.run(), cause);
    }
}

#[test]
fn a_descent_that_ends_where_the_model_does_gives_no_error_bars() {
    let [x, y] = measure(30, 3.0, 0.02, |x| (x - 1.0).max(0.0).sqrt());
    let mut fit = fit("y = a*sqrt(x - k)", &[("a", FREE), ("k", FREE)], &[("x", &x), ("y", &y)]);
    fit.set_start("a", &[1.0]).and(fit.set_start("k", &[-1.0])).unwrap();
    let found = estimate(&mut fit);
    assert_eq!(
        (found.outcome, found.flags[1]),
        (Outcome::Flagged, Flag::Undetermined),
        "{found:?}"
    );
}
