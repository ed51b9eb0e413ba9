//! The child process, which prints a line of JSON for each check, and the parent that replaces it.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use zekit::{Device, Error, Result};

use super::check::{Check, Label, Outcome, Subject};

/// Runs `checks` until they end, the device is lost, or nobody listens.
pub fn work(device: Device, checks: &[Check]) -> Result<()> {
    let subject = Subject::new(device)?;
    for check in checks {
        let line = serde_json::json!(check.run(&subject));
        // A driver may have printed part of a line.
        if writeln!(io::stdout(), "\n{line}").is_err() || subject.device.check().is_err() {
            break;
        }
    }
    Ok(())
}

/// Has child processes, started with `arguments`, run `checks`. Each gets exactly one outcome.
pub fn supervise(
    arguments: &[String],
    checks: &[Check],
    mut record: impl FnMut(&Label, Outcome),
) -> Result<()> {
    let cannot = |error: io::Error| Error::File(format!("cannot run zekit again: {error}"));
    let program = std::env::current_exe().map_err(cannot)?;
    let mut done = 0;
    while done < checks.len() {
        let first = done;
        let mut command = Command::new(&program);
        command.args(arguments).arg(format!("--worker={first}"));
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().map_err(cannot)?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let lines = output.split(b'\n').map_while(io::Result::ok);
        let outcomes = lines.filter_map(|line| serde_json::from_slice(&line).ok());
        for (outcome, check) in outcomes.zip(&checks[first..]) {
            record(&check.label, outcome);
            done += 1;
        }
        let status = child.wait().map_err(cannot)?;
        if !status.success() || done == first {
            let closing = Label { group: "device", name: "closing".into() };
            let label = checks.get(done).map_or(&closing, |check| &check.label);
            let reason = format!("the process ended ({status}); standard error may say why");
            record(label, Outcome::Failed { reason });
            done += 1;
        }
    }
    Ok(())
}
