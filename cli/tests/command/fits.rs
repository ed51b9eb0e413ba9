//! `zekit fit`.

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::tempdir;

use crate::tables::piped;
use crate::{assert_fails, assert_near, inside, outcome, text, value, zekit};

/// By hand: the line is 1.1 + 1.1 x, and its residuals' squares sum to 2.7.
const POINTS: &str = "x,y,s,w\n0,1,2,1\n1,3,2,1\n2,2,2,0\n3,5,2,1\n";
const LINE: &str = "y = a + b*x";

fn command(model: &str, rest: &str) -> Command {
    let mut command = zekit(&["fit", model]);
    command.args(rest.split_whitespace());
    command
}

fn fit(table: &str, model: &str, rest: &str) -> Command {
    piped(table, command(model, rest))
}

fn tabulated(row: impl Fn(f64) -> [f64; 2]) -> String {
    let rows = (0..60).map(|at| row(f64::from(at) / 6.0)).map(|[x, y]| format!("{x},{y}\n"));
    format!("x,y\n{}", String::from_iter(rows))
}

#[test]
fn a_line_has_the_textbook_s_errors() {
    let result = value(fit(POINTS, LINE, "--var a --var b"));
    let variance: f64 = 2.7 / 2.0;
    assert_near(&result["x"]["a"], 1.1);
    assert_near(&result["x"]["b"], 1.1);
    assert_near(&result["rss"], 2.7);
    assert_near(&result["stderr"]["b"], (variance / 5.0).sqrt());
    assert_near(&result["covariance"][0][1], -1.5 * variance / 5.0);
    assert_near(&result["residuals"][2], -1.3);
    assert_eq!(result["data"], json!({ "rows": 4, "columns": ["y", "x"] }));
    let printed = text(fit(POINTS, LINE, "--var a --var b"));
    assert!(
        printed.contains("+- 0.51962\n") && printed.contains("outcome: converged"),
        "{printed}"
    );
}

#[test]
fn weights_and_deviations_come_from_a_column() {
    let result = value(fit(POINTS, LINE, "--var a --var b --sigma s --set errors=absolute"));
    assert_near(&result["rss"], 2.7 / 4.0);
    assert_near(&result["stderr"]["b"], (4.0_f64 / 5.0).sqrt());
    for column in ["4", "column4", "W"] {
        let (_, result, _) =
            outcome(fit(POINTS, LINE, &format!("--var a --var b --weights {column}")));
        assert_near(&result["x"]["b"], 9.0 / 7.0);
    }
}

#[test]
fn bounds_are_searched_and_a_start_is_followed() {
    let (table, model) = (tabulated(|x| [x, 2.0 * (9.0 * x).sin()]), "y = a*sin(w*x)");
    assert_near(&value(fit(&table, model, "--var a --var w=0:15 --seed 3"))["x"]["w"], 9.0);
    assert_near(&value(fit(&table, model, "--start a=1 --start w=8.9"))["x"]["w"], 9.0);
    let astray = value(fit(&table, model, "--var a --var w=0:15 --start w=2"));
    assert!(astray["rss"].as_f64().unwrap() > 100.0);
    let (status, result, message) =
        outcome(fit(&table, model, "--var a --start w=8.8 --set iterations=2"));
    assert_eq!((status, &result["outcome"]), (3, &json!("unfinished")), "{message}");
}

#[test]
fn each_value_has_its_shape_and_its_flag() {
    let rest = "--var c[2]=-9:9,0:1 --var unused --param g=2";
    let result = value(fit(POINTS, "u = x/g # a = b\ny = c[0] + c[1]*u # c = d", rest));
    assert_eq!(result["names"], json!(["c[0]", "c[1]", "unused", "g"]));
    let flags =
        json!({ "c": ["determined", "at upper bound"], "unused": "undetermined", "g": "fixed" });
    assert_eq!((&result["flags"], &result["outcome"]), (&flags, &json!("flagged")));
    assert_near(&result["x"]["c"][0], 2.0);
    assert!(result["stderr"]["c"][1].is_null() && result["stderr"]["unused"].is_null());
}

#[test]
fn a_table_is_read_as_for_minimize_and_both_sides_name_columns() {
    let table = "\u{feff}Run 3\r\n\r\nTime (s);Mass;Note\r\n0;1,0;new\r\n1;10,0;\r\n2;100,0;\r\n";
    let (status, result, _) = outcome(fit(table, "log10(mass) = k*Time_s", "--var k"));
    assert_eq!((status, &result["data"]["columns"]), (0, &json!(["mass", "Time_s"])));
    assert_near(&result["x"]["k"], 1.0);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (table, model, rest, cause) in [
        ("x,y\n1,2\n2,NaN\n", LINE, "--var a --var b", "line 3, column 2 (`y`)"),
        (POINTS, LINE, "--var a", "each parameter needs --var"),
        (POINTS, "z = a*x", "--var a", "are `x`, `y`, `s`, `w`"),
        (POINTS, "a*x", "--var a", "does not end in an equation"),
        (POINTS, "y = exp(a*x)", "--var a", "`a` needs a start or finite bounds"),
        (POINTS, "y = a*x", "--var a=0:1 --start a=2", "outside its bounds"),
        (POINTS, "y = a*x", "--start a=1,5", "the length of `a` is 1, not 2"),
        (POINTS, "y = a*x", "--start a=1 --start a=2", "given twice"),
        (POINTS, "y = a*x", "--var a --sigma w", "is 0 in row 2"),
        (POINTS, "y = a*x", "--var a --weights v", "no column `v`"),
        (POINTS, "y = a*x", "--var a --set los=huber", "did you mean `loss`"),
    ] {
        assert_fails(fit(table, model, rest), 2, cause);
    }
    assert_fails(fit(POINTS, "y = a*log(x)", "--var a"), 1, "row 0");
}

#[test]
fn a_plot_has_the_data_the_curve_and_the_residuals() {
    let pole = tabulated(|x| [x, 1.0 / (x - 4.9)]);
    let decades = tabulated(|x| [x.exp(), 3.0 * x.exp().sqrt()]);
    // A pole breaks the curve, and the residuals have a line at zero.
    for (table, model, words, rows, lines) in [
        (POINTS, "y = a*x + (x < 9)", "y = a*x + (x &lt; 9)", 4, 2),
        (POINTS, "y = a*x + w", "fitted y", 4, 2),
        (&pole, "y = 1/(x - a)", "\nx\n", 60, 3),
        (&decades, "y = a*sqrt(x)", "x (log scale)", 60, 2),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("data.csv"), table).unwrap();
        text(inside(&folder, command(model, "data.csv --var a=0:9 --plot p.svg")));
        let svg = fs::read_to_string(folder.path().join("p.svg")).unwrap();
        assert!(svg.contains(words) && svg.contains("\nresidual\n"), "{model}: {svg}");
        let counts = ["<circle", "#D55E00"].map(|mark| svg.matches(mark).count());
        assert_eq!(counts, [2 * rows, lines], "{model}");
    }
}
