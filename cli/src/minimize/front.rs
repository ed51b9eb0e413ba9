//! The result of a search with several objectives, as CSV, as JSON and as a plot.

use serde_json::{Value, json};
use zekit::Result;
use zekit::optimize::{Front, Optimizer};

use super::report::Account;
use super::{Arguments, Finding};
use crate::plot::Plot;
use crate::{json_number, memory, say};

pub fn describe(arguments: &Arguments, optimizer: &Optimizer, account: Account) -> Result<Finding> {
    let (Front { x, values, violation }, problem) = (optimizer.front()?, optimizer.problem());
    memory::require(x.len() + values.len(), memory::REPORTED)?;
    let points = || x.chunks(problem.dimensions()).zip(values.chunks(problem.objectives()));
    let mut headings = Vec::new();
    for (name, value) in arguments.variables.of_point(&x) {
        match value.as_array() {
            Some(all) => headings.extend((0..all.len()).map(|index| format!("{name}[{index}]"))),
            None => headings.push(name),
        }
    }
    for number in 1..=problem.objectives() {
        let mut names = (0..).map(|marks| format!("f{number}{}", "_".repeat(marks)));
        headings.extend(names.find(|name| !headings.contains(name)));
    }
    // Names and numbers need no quotes.
    let mut text = headings.join(",") + "\n";
    for (x, values) in points() {
        let cells = arguments
            .variables
            .of_point(x)
            .map(|(_, value)| value.to_string().replace(['[', ']'], ""));
        text +=
            &Vec::from_iter(cells.chain(values.iter().map(|value| format!("{value:?}")))).join(",");
        text += "\n";
    }
    let member = |(x, values): (&[f64], &[f64])| json!({ "x": arguments.variables.json(x), "values": Value::from_iter(values.iter().copied().map(json_number)) });
    let (summary, mut json) = account.with_violation(violation);
    json["front"] = points().map(member).collect();
    // Standard output is the table alone.
    say("note", format_args!("a front of {} points\n{}", points().len(), summary.trim_end()));
    let formulas = Vec::from_iter(arguments.formulas().map(String::from));
    let plot = Plot::of_front("The front".into(), &formulas, points().map(|(_, values)| values));
    Ok(Finding { text, json, is_feasible: violation == 0.0, plot })
}
