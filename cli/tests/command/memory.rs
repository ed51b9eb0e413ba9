//! The command under a cap on its memory.

use std::fs;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::{assert_fails, assert_near, inside, value};

/// `zekit` with 32 MiB for its data, and these arguments, separated by spaces.
fn capped(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -d 32768 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_zekit")]);
    command.args(arguments.split_whitespace()).env("ZEKIT_DEVICE", "cpu");
    command.env("ZEKIT_THREADS", "64");
    inside(folder, command)
}

#[test]
fn a_job_that_does_not_fit_exits_with_1_and_says_so() {
    let folder = tempdir().unwrap();
    let model = "[populations.cells]\nsize = 100_000_000\nequations = 'dv/dt = 1'";
    fs::write(folder.path().join("m.toml"), model).unwrap();
    fs::write(folder.path().join("rows.csv"), format!("x,y\n{}", "1,2\n".repeat(4 << 20))).unwrap();
    for arguments in [
        "minimize sum(x^2) --var x[100]=0:1 --algorithm pso --set population=10000000",
        "minimize sum(x^2) --var x[16000000]=0:1",
        "snn m.toml --duration 1",
        "pareto rows.csv",
        "pareto /dev/zero",
    ] {
        assert_fails(capped(&folder, arguments), 1, "the host cannot spare");
    }
}

#[test]
fn a_job_that_fits_runs_on_the_threads_that_can_start() {
    let job = "minimize sum(x^2) --var x[3]=1:2 --algorithm pso --set population=50000 --set generations=60";
    assert_near(&value(capped(&tempdir().unwrap(), job))["value"], 3.0);
}
