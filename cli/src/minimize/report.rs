//! A search's result as text and as JSON.

use serde_json::{Value, json};
use zekit::Result;
use zekit::optimize::{Milestone, Optimizer, Progress, Stop};

use super::{Arguments, Finding, convergence};
use crate::json_number;
use crate::memory;
use crate::table::Binding;

/// How a search went, whatever it found.
pub struct Account {
    text: String,
    json: Value,
}

impl Account {
    pub fn new(optimizer: &Optimizer, stop: Option<Stop>, binding: Option<&Binding>) -> Self {
        let Progress {
            generations, evaluations, seconds, device, precision, precision_note, ..
        } = optimizer.progress();
        let (device, note) = (device.unwrap_or_default(), precision_note.unwrap_or_default());
        let precision = precision.map(|precision| precision.name()).unwrap_or_default();
        let stop = stop.map_or("failed", Stop::name);
        let mut text = format!(
            "{generations} generations, {evaluations} evaluations, {seconds:.3} s on {device} in \
             {precision}; stop: {stop}\n\
             precision: {note}\n"
        );
        let mut json = json!({
            "generations": generations,
            "evaluations": evaluations,
            "stop": stop,
            "device": device,
            "precision": precision,
            "precision_note": note,
            "seconds": seconds,
        });
        if let Some((line, data)) = binding.map(Binding::summary) {
            text += &line;
            json["data"] = data;
        }
        Self { text, json }
    }

    /// Its text and JSON, for a result that misses its constraints by `violation`.
    pub fn with_violation(mut self, violation: f64) -> (String, Value) {
        let verdict = if violation == 0.0 { "yes" } else { "no" };
        (self.json["feasible"], self.json["violation"]) =
            ((violation == 0.0).into(), json_number(violation));
        (format!("feasible: {verdict}; violation: {violation:?}\n{}", self.text), self.json)
    }
}

pub fn describe(arguments: &Arguments, optimizer: &Optimizer, account: Account) -> Result<Finding> {
    let best = optimizer.best()?;
    memory::require(best.x.len(), memory::REPORTED)?;
    let what = match (best.is_feasible(), optimizer.problem().maximizes(0)) {
        (true, false) => "minimum",
        (true, true) => "maximum",
        (false, _) => "NOT FEASIBLE: value",
    };
    let mut text = format!("{what} {:?} at\n", best.value);
    for (name, value) in arguments.variables.of_point(&best.x) {
        text += &format!("  {name} = {}\n", value.to_string().replace(',', ", "));
    }
    let (summary, mut json) = account.with_violation(best.violation);
    text += &summary;
    (json["x"], json["value"]) =
        (arguments.variables.json(&best.x).into(), json_number(best.value));
    json["constraints"] = best.constraints.iter().copied().map(json_number).collect();
    if arguments.history {
        text += "evaluations  best value\n";
        let mut history = Vec::new();
        for Milestone { evaluations, value } in optimizer.history() {
            text += &format!("{evaluations:>11}  {value:?}\n");
            history.push(json!({ "evaluations": evaluations, "value": json_number(value) }));
        }
        json["history"] = history.into();
    }
    Ok(Finding {
        text,
        json,
        is_feasible: best.is_feasible(),
        plot: convergence(arguments, optimizer),
    })
}
