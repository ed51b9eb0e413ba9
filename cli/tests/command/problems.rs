//! Each part of a problem reaches the search.

use serde_json::json;

use crate::{assert_near, minimize, outcome, text, value};

#[test]
fn integers_and_constraints_hold_and_print_as_such() {
    let rest = "--var x[2]=-5:5 --int k=-3:3 --int n[2]=0:9 --constraint x[0]+x[1]>=1";
    let command = || minimize("sum(x^2) + (k - 2.6)^2 + sum((n - [1, 20])^2)", rest);
    let result = value(command());
    assert_eq!((&result["x"]["k"], &result["x"]["n"]), (&json!(3), &json!([1, 9])));
    assert_near(&result["value"], 0.5 + 0.16 + 121.0);
    assert_near(&result["constraints"][0], 0.0);
    assert_eq!((&result["feasible"], &result["violation"]), (&json!(true), &json!(0.0)));
    let text = text(command());
    assert!(text.contains("  k = 3\n  n = [1, 9]\nfeasible: yes"), "{text}");
    assert!(text.contains(result["precision_note"].as_str().unwrap()), "{text}");
}

#[test]
fn bounds_scales_and_parameters_are_obeyed() {
    let rest = "--var x[3]=0:1,5:9,2 --var a=3 --var r=1e-30:1:log --param w[3]=1,-2,4 --maximize";
    let result = value(minimize("w @ x + a - (log10(r) + 20)^2", rest));
    assert_near(&result["value"], 1.0 - 10.0 + 8.0 + 3.0);
    assert_eq!((&result["x"]["a"], &result["x"]["x"][2]), (&json!(3.0), &json!(2.0)));
}

#[test]
fn an_equality_may_be_missed_by_the_tolerance() {
    let result = value(minimize("x", "--var x=0:2 --constraint x==1 --tolerance 0.25"));
    assert_near(&result["value"], 0.75);
}

#[test]
fn every_starting_point_is_tried() {
    let rest = "--var x[2]=0:1 --int k=0:99 --var a=1 --set evaluations=200 \
                --start x=0.5 --start x=0.123,0.456 --start k=7";
    let result = value(minimize("-(x[0] == 0.123)*(x[1] == 0.456)*(k == 7)*a", rest));
    assert_eq!(result["value"], -1.0);
}

#[test]
fn an_infeasible_result_says_so_and_exits_with_3() {
    let command = || minimize("x", "--var x=0:1 --constraint -x<=-3 --set evaluations=2000");
    let (status, result, message) = outcome(command());
    assert_eq!((status, &result["feasible"]), (3, &json!(false)));
    assert_near(&result["violation"], 2.0);
    assert!(message.contains("no feasible point"), "{message}");
    assert!(command().output().unwrap().stdout.starts_with(b"NOT FEASIBLE"));
}

#[test]
fn the_history_improves_up_to_the_result() {
    let result = value(minimize("1 - sum(x^2)", "--var x[2]=-1:2 --maximize --history"));
    let history = result["history"].as_array().unwrap();
    for key in ["evaluations", "value"] {
        assert!(history.is_sorted_by(|a, b| a[key].as_f64() <= b[key].as_f64()));
    }
    assert!(history.len() > 1 && history.last().unwrap()["value"] == result["value"]);
}
