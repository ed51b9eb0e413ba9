//! `zekit catalog`.

use serde_json::{Value, json};
use zekit::catalog::{self, Argument, Entry, GROUP_SIZE};

use crate::{Report, SUCCESS};

#[derive(clap::Args)]
pub struct Arguments {
    /// Show only this kernel
    name: Option<String>,
}

pub fn list(arguments: &Arguments) -> zekit::Result<Report> {
    let entries = match &arguments.name {
        Some(name) => std::slice::from_ref(catalog::entry(name)?),
        None => catalog::entries(),
    };
    Ok(Report {
        text: entries.iter().map(text).collect::<Vec<_>>().join("\n"),
        json: entries.iter().map(json).collect(),
        status: SUCCESS,
    })
}

fn text(entry: &Entry) -> String {
    let line = |argument: &Argument| {
        let (direction, layout) = (argument.direction().name(), argument.layout());
        format!("    {:<12}{direction:<7}{layout:<24}{}\n", argument.name, argument.description)
    };
    let arguments: String = entry.arguments.iter().map(line).collect();
    format!("{}: {}\n  {}\n{arguments}", entry.name, entry.description, entry.equation())
}

fn json(entry: &Entry) -> Value {
    let argument = |argument: &Argument| {
        json!({
            "name": argument.name,
            "kind": if argument.shape().is_empty() { "value" } else { "buffer" },
            "type": argument.element_type(),
            "direction": argument.direction().name(),
            "shape": argument.shape(),
            "layout": argument.layout(),
            "description": argument.description,
        })
    };
    json!({
        "name": entry.name,
        "description": entry.description,
        "equation": entry.equation(),
        "arguments": entry.arguments.iter().map(argument).collect::<Value>(),
        "group_size": GROUP_SIZE,
    })
}
