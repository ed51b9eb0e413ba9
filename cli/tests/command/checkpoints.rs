//! `--checkpoint`.

use std::fs;

use tempfile::tempdir;

use crate::{assert_fails, inside, minimize, outcome, value};

const PROBLEM: &str = "--var x[5]=-5:5 --algorithm de --device cpu";

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let folder = tempdir().unwrap();
    let run = |rest: &str| inside(&folder, minimize("sum(x^2)", &format!("{PROBLEM} {rest}")));
    value(run("--seed 4 --set generations=10 --checkpoint run"));
    let (status, resumed, note) = outcome(run("--set generations=30 --checkpoint run"));
    let unbroken = value(run("--seed 4 --set generations=30"));
    assert_eq!((status, &resumed["x"]), (0, &unbroken["x"]));
    assert!(note.contains("resuming run after 704 evaluations"), "{note}");
}

#[test]
fn a_file_that_is_refused_is_left_alone() {
    let folder = tempdir().unwrap();
    let rest = format!("{PROBLEM} --set generations=1 --checkpoint run");
    let (run, path) =
        (|formula| inside(&folder, minimize(formula, &rest)), folder.path().join("run"));
    value(run("sum(x^4)"));
    let other = fs::read(&path).unwrap();
    for bytes in [&other, &other[..other.len() - 1], b"my notes\n", b""] {
        fs::write(&path, bytes).unwrap();
        assert_fails(run("sum(x^2)"), 2, "cannot resume from run");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_run_is_saved_as_it_goes_and_on_a_signal() {
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    for (signal, status) in [(Signal::SIGTERM, Some(143)), (Signal::SIGKILL, None)] {
        let folder = tempdir().unwrap();
        let rest = |more| format!("{PROBLEM} --checkpoint run --checkpoint-every 0.3 {more}");
        let run = |more| inside(&folder, minimize("sum(x^2)", &rest(more)));
        let mut child = run("--set seconds=60 --json").stdout(Stdio::piped()).spawn().unwrap();
        let has_begun = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains("history");
        while !fs::read(folder.path().join("run")).is_ok_and(has_begun) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        let (_, resumed, note) = outcome(run("--set seconds=0"));
        assert_eq!(output.status.code(), status);
        assert!(note.contains("resuming") && !note.contains("after 0 "), "{note}");
        if status.is_some() {
            let stopped: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(stopped["evaluations"], resumed["evaluations"]);
        }
    }
}
