//! A fit's result as text and as JSON.

use serde_json::{Map, Value, json};
use zekit::fit::{Estimate, Flag, Report, Solution};

use crate::json_number;
use crate::table::Binding;
use crate::variable::Head;

pub fn describe(
    solution: &Solution,
    heads: &[&Head],
    residuals: &[f64],
    binding: &Binding,
) -> (String, Value) {
    let Estimate { outcome, rss, parameters, errors, flags } = solution.estimate(0);
    let Report { values, device, precision, seconds, .. } = solution.report();
    let (outcome, precision, iterations) =
        (outcome.name(), precision.name(), solution.iterations(0));
    let (data_line, data) = binding.summary();

    let mut text = format!("residual sum of squares {rss:?} at\n");
    for (at, label) in heads.iter().flat_map(|head| labels(head)).enumerate() {
        let certainty = match flags[at] {
            Flag::Determined => format!("+- {}", significant(errors[at])),
            flag => format!("({})", flag.name()),
        };
        text += &format!("  {label} = {:?} {certainty}\n", parameters[at]);
    }
    text += &format!("{iterations} iterations, {seconds:.3} s on {device} in {precision}; ");
    text += &format!("outcome: {outcome}\n{data_line}");

    let by_name = |value: &dyn Fn(usize) -> Value| {
        let mut all = (0..values).map(value);
        let entry =
            |it: &&Head| (it.name.clone(), it.shaped(all.by_ref().take(it.count()).collect()));
        Map::from_iter(heads.iter().map(entry))
    };
    let row = |a| Value::from_iter((0..values).map(|b| json_number(solution.covariance(0, a, b))));
    let json = json!({
        "x": by_name(&|at| json_number(parameters[at])),
        "stderr": by_name(&|at| json_number(errors[at])),
        "flags": by_name(&|at| flags[at].name().into()),
        "names": Vec::from_iter(heads.iter().flat_map(|head| labels(head))),
        "covariance": Value::from_iter((0..values).map(row)),
        "rss": json_number(rss),
        "residuals": Value::from_iter(residuals.iter().copied().map(json_number)),
        "outcome": outcome,
        "iterations": iterations,
        "device": device,
        "precision": precision,
        "seconds": seconds,
        "data": data,
    });
    (text, json)
}

/// What each of a parameter's values is called.
fn labels(Head { name, length }: &Head) -> Vec<String> {
    match *length {
        Some(length) => (0..length).map(|at| format!("{name}[{at}]")).collect(),
        None => vec![name.clone()],
    }
}

/// A standard error, to more digits than it is ever known to.
fn significant(error: f64) -> String {
    format!("{:?}", format!("{error:.4e}").parse::<f64>().expect("it is a number"))
}
