//! A search's result as text and as JSON.

use serde_json::{Value, json};
use zekit::optimize::{Milestone, Optimizer, Progress, Solution, Stop};

use super::Arguments;
use crate::table::Binding;

pub fn describe(
    arguments: &Arguments,
    optimizer: &Optimizer,
    best: &Solution,
    stop: Option<Stop>,
    binding: Option<&Binding>,
) -> (String, Value) {
    let Progress { generations, evaluations, seconds, device, precision, precision_note, .. } =
        optimizer.progress();
    let Solution { value, violation, .. } = *best;
    let (device, note) = (device.unwrap_or_default(), precision_note.unwrap_or_default());
    let precision = precision.map(|precision| precision.name()).unwrap_or_default();
    let stop = stop.map_or("failed", Stop::name);

    let (what, verdict) = match (best.is_feasible(), arguments.maximize) {
        (true, false) => ("minimum", "yes"),
        (true, true) => ("maximum", "yes"),
        (false, _) => ("NOT FEASIBLE: value", "no"),
    };
    let mut text = format!("{what} {value:?} at\n");
    for (name, value) in arguments.variables.of_point(&best.x) {
        text += &format!("  {name} = {}\n", value.to_string().replace(',', ", "));
    }
    text += &format!(
        "feasible: {verdict}; violation: {violation:?}\n\
         {generations} generations, {evaluations} evaluations, {seconds:.3} s on {device} in \
         {precision}; stop: {stop}\n\
         precision: {note}\n"
    );
    let mut json = json!({
        "x": arguments.variables.json(&best.x),
        "value": number(value),
        "feasible": best.is_feasible(),
        "violation": number(violation),
        "constraints": Value::from_iter(best.constraints.iter().copied().map(number)),
        "generations": generations,
        "evaluations": evaluations,
        "stop": stop,
        "device": device,
        "precision": precision,
        "precision_note": note,
        "seconds": seconds,
    });
    if let Some(Binding { rows, names, .. }) = binding {
        text += &format!("data: {rows} rows of {}\n", names.join(", "));
        json["data"] = json!({ "rows": rows, "columns": names });
    }
    if arguments.history {
        text += "evaluations  best value\n";
        let mut history = Vec::new();
        for Milestone { evaluations, value } in optimizer.history() {
            text += &format!("{evaluations:>11}  {value:?}\n");
            history.push(json!({ "evaluations": evaluations, "value": number(value) }));
        }
        json["history"] = history.into();
    }
    (text, json)
}

/// JSON has no infinity, so that is a string, which Python, JavaScript and Rust all parse.
fn number(value: f64) -> Value {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => value.into(),
    }
}
