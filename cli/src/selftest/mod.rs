//! `zekit selftest`.
//!
//! The checks run in a child process, which is replaced when it dies or loses the device. A driver
//! may abort the process, and CUDA opens a lost device again only in a new one.

mod check;
mod checks;
mod compare;
mod report;
mod speed;
mod worker;

use clap::builder::PossibleValuesParser;
use zekit::{Device, Result};

use crate::{Report, SUCCESS};
use check::{Check, List};
use report::Transcript;

#[derive(clap::Args)]
pub struct Arguments {
    /// The device to test; by default ZEKIT_DEVICE, or else the first that `zekit devices` lists
    #[arg(long, value_name = "SELECTOR")]
    device: Option<String>,
    /// Run only these groups
    #[arg(long, value_name = "GROUP,…", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(GROUPS.map(|group| group.0)))]
    only: Vec<String>,
    /// Be the child process, and start at this check
    #[arg(long, hide = true)]
    worker: Option<usize>,
}

/// A name, and what adds its checks.
type Group = (&'static str, fn(&mut List));

const GROUPS: [Group; 13] = [
    ("runtime", checks::runtime::add),
    ("maths", checks::maths::add),
    ("catalog", checks::catalog::add),
    ("formulas", checks::formulas::add),
    ("primitives", checks::primitives::add),
    ("distances", checks::distances::add),
    ("nbody", checks::nbody::add),
    ("pareto", checks::pareto::add),
    ("optimizers", checks::optimizers::add),
    ("fits", checks::fits::add),
    ("networks", checks::networks::add),
    ("tours", checks::tours::add),
    ("speed", speed::add),
];

impl Arguments {
    /// The first is always the probe, whose verdict heads the report.
    fn checks(&self) -> Vec<Check> {
        let mut list = List::default();
        list.add_group("device", checks::maths::add_probe);
        for (name, add) in GROUPS {
            if self.only.is_empty() || self.only.iter().any(|wanted| wanted == name) {
                list.add_group(name, add);
            }
        }
        list.checks
    }
}

pub fn run(arguments: &Arguments, is_json: bool) -> Result<Report> {
    let checks = arguments.checks();
    let device = arguments.device.as_deref().map_or_else(Device::default_device, Device::open)?;
    if let Some(first) = arguments.worker {
        worker::work(device, checks.get(first..).unwrap_or_default())?;
        return Ok(Report { text: String::new(), json: serde_json::Value::Null, status: SUCCESS });
    }
    let info = device.info().clone();
    drop(device);
    let mut command = vec!["selftest".to_owned(), format!("--device={}", info.selector)];
    command.extend(arguments.only.iter().map(|group| format!("--only={group}")));
    let mut transcript = Transcript::new(info, !is_json);
    worker::supervise(&command, &checks, |label, outcome| transcript.add(label, outcome))?;
    Ok(transcript.finish())
}
