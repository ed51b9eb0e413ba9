//! The `zekit` command.

mod bar;
mod catalog;
mod checkpoint;
mod compile;
mod devices;
mod fit;
mod memory;
mod minimize;
mod options;
mod output;
mod pareto;
mod plot;
mod search;
mod selftest;
mod signals;
mod snn;
mod table;
mod tour;
mod variable;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use zekit::Error;

/// GPU compute with nothing to install
#[derive(Parser)]
#[command(name = "zekit", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the devices, and say why a back end has none
    Devices {
        /// List a GPU once for each back end that sees it
        #[arg(long)]
        all: bool,
    },
    /// Check and time every feature on a device, and print a report
    Selftest(selftest::Arguments),
    /// List the ready-made kernels, with their equations and arguments
    Catalog(catalog::Arguments),
    /// Write a formula kernel as SPIR-V, PTX, OpenCL C or WGSL
    Compile(compile::Arguments),
    /// Find the smallest or greatest value of a formula, or the best trade-offs among several
    #[command(after_help = search::algorithms_help())]
    Minimize(Box<minimize::Arguments>),
    /// Fit a model to a table, with or without a starting guess
    #[command(after_help = options::help("--set:", zekit::fit::OPTIONS))]
    Fit(Box<fit::Arguments>),
    /// Rank a table's points by dominance, and measure their hypervolume
    Pareto(Box<pareto::Arguments>),
    /// Simulate a spiking network, write its spikes as CSV and draw them
    #[command(after_help = options::help("--set:", zekit::snn::OPTIONS))]
    Snn(Box<snn::Arguments>),
    /// Find a short round trip through the cities of a TSPLIB file or a table
    #[command(after_help = tour::options_help())]
    Tour(Box<tour::Arguments>),
}

/// What a command has to say, in both forms.
struct Report {
    text: String,
    json: serde_json::Value,
    /// The exit code.
    status: u8,
}

const SUCCESS: u8 = 0;
const FAILED: u8 = 1;
/// As clap's own.
const BAD_INPUT: u8 = 2;
/// There is a result, but it misses a constraint.
const INFEASIBLE: u8 = 3;
/// There is a result, but the fit had not converged.
const UNFINISHED: u8 = 3;
/// A shell reports a command that a signal ended as this plus the signal's number.
const SIGNALLED: u8 = 128;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    zekit::logging::from_environment();
    let report = match arguments.command {
        Command::Devices { all } => Ok(devices::list(all)),
        Command::Selftest(own) => selftest::run(&own, arguments.json),
        Command::Catalog(arguments) => catalog::list(&arguments),
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Minimize(arguments) => minimize::run(&arguments),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Pareto(arguments) => pareto::run(&arguments),
        Command::Snn(arguments) => snn::run(&arguments),
        Command::Tour(arguments) => tour::run(&arguments),
    };
    let report = match report {
        Ok(report) => report,
        Err(error @ (Error::InvalidArgument(_) | Error::Formula(_) | Error::Checkpoint(_))) => {
            return fail(&error, BAD_INPUT);
        }
        Err(error) => return fail(&error, FAILED),
    };
    let output = if arguments.json { format!("{}\n", report.json) } else { report.text };
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => fail(&error, FAILED),
        _ => report.status.into(),
    }
}

fn fail(error: &dyn std::error::Error, code: u8) -> ExitCode {
    let message = error.to_string();
    say("error", message.strip_prefix("error: ").unwrap_or(&message));
    code.into()
}

/// JSON has no infinity, so that is a string, which Python, JavaScript and Rust all parse.
fn json_number(value: f64) -> serde_json::Value {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => value.into(),
    }
}

/// Unlike `eprintln`, this survives a closed standard error, which must not cost a result.
fn say(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}
