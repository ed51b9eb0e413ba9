//! The report, as text that appears while the checks run, and as JSON.

use std::env::consts::{ARCH, OS};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;
use zekit::runtime::DeviceInfo;
use zekit::{Device, Error};

use super::check::{Label, Outcome};
use crate::devices::{self, Probed};
use crate::{FAILED, Report, SUCCESS};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Variables that change what zekit or a driver does, and that name no file of the user's.
const SETTINGS: [&str; 8] = [
    "ZEKIT_THREADS",
    "ZEKIT_SIMD",
    "ZEKIT_HANG_SECONDS",
    "ZEKIT_VALIDATE",
    "ZEKIT_LEVEL_ZERO_BASELINE",
    "ZE_AFFINITY_MASK",
    "ZE_FLAT_DEVICE_HIERARCHY",
    "ZE_ENABLE_VALIDATION_LAYER",
];

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    label: Label,
    #[serde(flatten)]
    outcome: Outcome,
}

pub struct Transcript {
    device: Probed,
    rows: Vec<Row>,
    is_shown: bool,
}

impl Transcript {
    pub fn new(info: DeviceInfo, is_shown: bool) -> Self {
        Self { device: Probed(info, Ok(false)), rows: Vec::new(), is_shown }
    }

    /// The first outcome must be the probe's.
    pub fn add(&mut self, label: &Label, outcome: Outcome) {
        let mut text = String::new();
        if self.rows.is_empty() {
            self.device.1 = match &outcome {
                Outcome::Failed { reason } => Err(Error::Driver(reason.clone())),
                _ => Ok(matches!(outcome, Outcome::Passed)),
            };
            text = self.heading();
        }
        let is_timed = |outcome: &Outcome| matches!(outcome, Outcome::Timed { .. });
        if is_timed(&outcome) && !self.rows.iter().any(|row| is_timed(&row.outcome)) {
            text += &columns("", &self.device.0.selector, "cpu:0", "speed-up");
        }
        let Label { group, name } = label;
        text += &match &outcome {
            Outcome::Passed => format!("passed   {group}: {name}\n"),
            Outcome::Failed { reason } => format!("FAILED   {group}: {name}: {reason}\n"),
            Outcome::Skipped { reason } => format!("skipped  {group}: {name}: {reason}\n"),
            Outcome::Timed { seconds, cpu_seconds } => {
                let [own, cpu] = [seconds, cpu_seconds].map(|it| format!("{:.3} ms", it * 1e3));
                columns(name, &own, &cpu, &format!("{:.2}", cpu_seconds / seconds))
            }
        };
        if self.is_shown {
            // If this fails, so does printing the last line, which reports it.
            let _ = io::stdout().write_all(text.as_bytes());
        }
        self.rows.push(Row { label: label.clone(), outcome });
    }

    fn heading(&self) -> String {
        let mut lines = vec![
            devices::line("zekit", VERSION),
            devices::line("system", &system()),
            devices::line("host", &host()),
        ];
        lines.extend(settings().map(|(name, it)| devices::line("with", &format!("{name}={it}"))));
        lines.concat() + &devices::summary(&self.device) + "\n"
    }

    pub fn finish(self) -> Report {
        let count = |is_kind: fn(&Outcome) -> bool| {
            self.rows.iter().filter(|row| is_kind(&row.outcome)).count()
        };
        let passed = count(|it| matches!(it, Outcome::Passed));
        let failed = count(|it| matches!(it, Outcome::Failed { .. }));
        let skipped = count(|it| matches!(it, Outcome::Skipped { .. }));
        Report {
            text: format!("\n{passed} passed, {failed} failed, {skipped} skipped\n"),
            json: json!({
                "version": VERSION,
                "system": system(),
                "host": host(),
                "settings": settings().collect::<serde_json::Value>(),
                "device": devices::json(&self.device),
                "checks": self.rows,
                "passed": passed,
                "failed": failed,
                "skipped": skipped,
            }),
            status: if failed == 0 { SUCCESS } else { FAILED },
        }
    }
}

fn columns(name: &str, own: &str, cpu: &str, ratio: &str) -> String {
    let gap = if name.is_empty() { "\n" } else { "" };
    format!("{gap}{name:<52}{own:>14}{cpu:>14}{ratio:>10}\n")
}

/// With the kernel's version where that is known, since a GPU's driver is partly in it.
fn system() -> String {
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    format!("{ARCH} {OS} {release}").trim().into()
}

fn host() -> String {
    let describe = |cpu: Device| {
        let it = cpu.properties();
        let level = it.target.as_deref().unwrap_or_default();
        format!("{} ({level}), {} threads", it.name, it.compute_units)
    };
    Device::host().map_or_else(|error| error.to_string(), describe)
}

fn settings() -> impl Iterator<Item = (&'static str, String)> {
    SETTINGS.into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)))
}
