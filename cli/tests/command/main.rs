//! The `zekit` command, as a user meets it.

mod checkpoints;
mod fits;
mod fronts;
#[cfg(target_os = "linux")]
mod memory;
mod networks;
mod plots;
mod problems;
mod selftest;
mod tables;
mod tours;

use std::process::{Command, Output};

use serde_json::{Value, json};

fn zekit(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zekit"));
    command.args(arguments);
    command
}

/// `zekit minimize`, with the other arguments separated by spaces.
fn minimize(formula: &str, rest: &str) -> Command {
    let mut command = zekit(&["minimize", formula]);
    command.args(rest.split_whitespace());
    command
}

/// Standard output of a command that succeeds and, off a terminal, says nothing else.
fn text(mut command: Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert_eq!((status.code(), &*String::from_utf8_lossy(&stderr)), (Some(0), ""));
    String::from_utf8(stdout).unwrap()
}

fn value(mut command: Command) -> Value {
    command.arg("--json");
    serde_json::from_str(&text(command)).unwrap()
}

/// The exit code, the JSON and standard error.
fn outcome(mut command: Command) -> (i32, Value, String) {
    let Output { status, stdout, stderr } = command.arg("--json").output().unwrap();
    let json = serde_json::from_slice(&stdout).unwrap_or_default();
    (status.code().unwrap(), json, String::from_utf8(stderr).unwrap())
}

fn inside(folder: &tempfile::TempDir, mut command: Command) -> Command {
    command.current_dir(folder);
    command
}

#[track_caller]
fn assert_fails(mut command: Command, code: i32, words: &str) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!((status.code(), stdout.len()), (Some(code), 0), "{command:?}: {message}");
    assert!(message.contains(words), "{command:?}: {message}");
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 1e-4, "{actual} is not {expected}");
}

#[test]
fn devices_include_the_cpu() {
    let devices = value(zekit(&["devices"]));
    let cpu = devices.as_array().unwrap().iter().find(|it| it["backend"] == "cpu").unwrap();
    assert_eq!((&cpu["selector"], &cpu["backend"]), (&json!("cpu:0"), &json!("cpu")));
    assert!(cpu["name"].is_string() && cpu["target"].is_string() && cpu["f64"] == true);
    let listing = text(zekit(&["devices"]));
    for backend in ["cpu", "level-zero", "cuda"] {
        assert!(listing.lines().any(|line| line.starts_with(backend)), "{listing}");
    }
}

#[test]
fn every_route_includes_every_device_and_is_probed() {
    let [once, all] = [&["devices"][..], &["devices", "--all"]].map(|it| value(zekit(it)));
    let [once, all] = [&once, &all].map(|devices| devices.as_array().unwrap());
    assert!(once.iter().all(|device| all.contains(device)));
    let cpu = once.iter().find(|device| device["selector"] == "cpu:0").unwrap();
    assert_eq!((&cpu["reproducible"], &cpu["error"]), (&json!(true), &Value::Null));
    assert!(text(zekit(&["devices"])).lines().any(|line| line.trim() == "reproducible"));
}

#[test]
fn the_log_goes_to_standard_error() {
    let mut command = zekit(&["devices", "--json"]);
    let Output { stdout, stderr, .. } = command.env("ZEKIT_LOG", "loud").output().unwrap();
    assert!(serde_json::from_slice::<Value>(&stdout).unwrap().is_array());
    assert!(String::from_utf8(stderr).unwrap().contains("`loud` is not one of"));
}

#[test]
fn each_variable_is_reported_in_the_shape_it_was_given() {
    for algorithm in ["auto", "pso", "de"] {
        let rest = format!("--var x[3]=-5:5 --var k=-3:3 --var y[1]=4:5 --algorithm {algorithm}");
        let result = value(minimize("sum((x - 1)^2) + (k - 2.6)^2 + y[0]", &rest));
        assert_eq!(result["x"]["x"].as_array().unwrap().len(), 3);
        assert_near(&result["x"]["x"][2], 1.0);
        assert_near(&result["x"]["k"], 2.6);
        assert_near(&result["x"]["y"][0], 4.0);
        assert_near(&result["value"], 4.0);
    }
}

#[test]
fn options_reach_the_search() {
    let rest =
        "--var x=-1:1 --algorithm pso --set population=8 --set generations=5 --set precision=f32";
    let run = |more: &str| value(minimize("x^2", &format!("{rest} --device cpu {more}")));
    let result = run("--seed 7");
    assert_eq!(result["generations"], 5);
    assert_eq!(result["stop"], "generations");
    assert_eq!(result["precision"], "f32");
    assert_eq!(result["device"], "cpu:0");
    assert_eq!(result["x"], run("--set seed=7")["x"]);
    assert_ne!(result["x"], run("--seed 8")["x"]);
}

#[test]
fn text_has_the_same_digits_as_json() {
    let command = || minimize("(x - 1/3)^2 + 1/7", "--var x=-1:1 --seed 1 --set generations=3");
    let (result, text) = (value(command()), text(command()));
    let expected = format!("minimum {} at\n  x = {}\n", result["value"], result["x"]["x"]);
    assert!(text.starts_with(&expected), "{text}");
}

#[test]
fn a_formula_may_start_with_a_minus_sign() {
    for formula in ["-h^2", "-(h^2)", "-1*h^2", "- h^2"] {
        assert_near(&value(minimize(formula, "--var h=-1:2"))["value"], -4.0);
    }
    assert_near(&value(minimize("-hV", "--var hV=0:4"))["value"], -4.0);
    assert_near(&value(zekit(&["minimize", "--var", "x=0:4", "-x"]))["value"], -4.0);
}

#[test]
fn an_infinite_minimum_is_still_json() {
    assert_eq!(value(minimize("log(x)", "--var x=0:0"))["value"], "-Infinity");
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    for (formula, rest, words) in [
        ("x", "", "--var"),
        ("x", "--var x", "NAME=LOWER:UPPER"),
        ("x", "--var x[3=0:1", "NAME=LOWER:UPPER"),
        ("x", "--var x[-1]=0:1", "`-1` is not a length"),
        ("x", "--var x=0:one", "`one` is not a number"),
        ("width", "--var width=2:1", "width"),
        ("width", "--var width=0:inf", "width"),
        ("width", "--var width[0]=0:1", "width"),
        ("width", "--var width=0:1 --var width=0:1", "width"),
        ("coss(x)", "--var x=0:1", "^^^^"),
        ("x", "--var x=0:1 --algorithm psso", "psso"),
        ("x", "--var x=0:1 --set population", "OPTION=VALUE"),
        ("x", "--var x=0:1 --set popultion=8", "population"),
        ("x", "--var x=0:1 --seed -1", "seed"),
        ("x", "--var x=0:1 --device abacus", "abacus"),
        ("x", "--var x=0:1 --sede 1", "--sede"),
        ("x", "--int x=0.2:0.8", "no whole number"),
        ("x", "--var x=0:1:log", "log scale"),
        ("x", "--var x=0,5:1,5", "a point for decimals"),
        ("x", "--var x[3]=0:1,0:2", "needs 3 entries, not 2"),
        ("x", "--var x=0:1 --param g=9,81", "a point for decimals"),
        ("x", "--var x=0:1 --tolerance -1", "tolerance"),
        ("x", "--var x=0:1 --constraint x+1", "x+1"),
        ("x", "--var x=0:1 --start x=2", "`x` = 2.0"),
        ("x", "--var x=0:1 --start y=1", "no variable `y`"),
        ("x", "--var x=0:1 --start x=0,1", "is 1, not 2"),
        ("x", "--var x=0:1 --var y=0:1 --start x=1", "--start y=VALUE"),
        ("x", "--var x=0:1 --data no/such.csv", "no/such.csv"),
        ("x", "--var x=0:1 --checkpoint no/such/folder", "cannot write no/such/folder"),
        ("x", "--var x=0:1 --plot no/such/folder.svg", "cannot write no/such/folder.svg"),
        ("x", "--var x=0:1 --plot picture.png", "must end in .svg"),
    ] {
        assert_fails(minimize(formula, rest), 2, words);
    }
}

#[test]
fn other_failures_exit_with_1() {
    assert_fails(minimize("x", "--var x=0:1 --device cpu:9"), 1, "cpu:9");
    assert_fails(minimize("sqrt(-1 - x^2)", "--var x=0:1 --set evaluations=200"), 1, "NaN");
}

#[test]
fn help_lists_every_option() {
    let help = text(zekit(&["minimize", "--help"]));
    for option in zekit::optimize::ALGORITHMS.iter().flat_map(|algorithm| algorithm.options()) {
        assert!(help.contains(option.description), "{}", option.name);
    }
}

/// The JSON of a command that gets Ctrl-C once its bar shows these words.
#[cfg(unix)]
fn interrupted_on_terminal(mut command: Command, words: &str) -> Value {
    use std::fs::File;
    use std::io::Read;
    use std::process::Stdio;

    use nix::pty::{Winsize, openpty};
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let size = Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = openpty(&size, None).unwrap();
    let child = command
        .arg("--json")
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .stdout(Stdio::piped())
        .stderr(terminal.slave)
        .spawn()
        .unwrap();
    // Its end of the terminal must close with the child.
    drop(command);
    let (mut screen, mut drawn) = (File::from(terminal.master), Vec::new());
    while !String::from_utf8_lossy(&drawn).contains(words) {
        let mut byte = [0];
        screen.read_exact(&mut byte).expect("a bar is drawn before the command ends");
        drawn.extend(byte);
    }
    std::thread::spawn(move || std::io::copy(&mut screen, &mut std::io::sink()));
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();

    let output = child.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &result["stop"]), (Some(130), &json!("cancelled")));
    result
}

#[cfg(unix)]
#[test]
fn ctrl_c_after_the_progress_bar_prints_the_best_so_far() {
    let command = minimize("sum(x^2)", "--var x[30]=1:5 --set seconds=60");
    let result = interrupted_on_terminal(command, ", best ");
    let x = result["x"]["x"].as_array().unwrap();
    assert_near(&result["value"], x.iter().map(|x| x.as_f64().unwrap().powi(2)).sum());
}

#[test]
fn the_catalog_lists_each_kernel_with_its_arguments() {
    let entries = value(zekit(&["catalog"]));
    let names: Vec<_> = entries.as_array().unwrap().iter().map(|entry| &entry["name"]).collect();
    assert_eq!((names.len(), names[0]), (zekit::catalog::entries().len(), &json!("fitness_eval")));
    let points = &entries[0]["arguments"][0];
    assert_eq!((&points["type"], &points["direction"]), (&json!("f32"), &json!("in")));
    assert_eq!(points["shape"], json!(["count", "dimensions"]));
    let one = text(zekit(&["catalog", "de_mutation"]));
    assert!(one.contains("weight*(points[b] - points[c])") && !one.contains("ackley"), "{one}");
    assert_fails(zekit(&["catalog", "akley"]), 2, "did you mean `ackley`?");
}

fn compile(formula: &str, name: &str, rest: &str) -> Command {
    let output = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    let parameters = "size n, f32 a, f32 s[1], f32 x[n], f32 y[n]";
    let mut command = zekit(&["compile", parameters, formula, "--output", &output]);
    command.args(rest.split_whitespace());
    command
}

#[test]
fn a_compiled_kernel_has_the_arguments_that_are_printed() {
    for format in ["spirv", "ptx", "opencl-c", "wgsl"] {
        let rest = format!("--format {format} --items 3000");
        let report = value(compile("y = a*x + y; s = x @ y", "both", &rest));
        let launches = report["launches"].as_array().unwrap();
        let column = |key| Vec::from_iter(launches.iter().map(|it| it[key].as_u64().unwrap()));
        assert_eq!((column("pass"), column("@items")), (vec![0, 1, 2, 3], vec![3000, 3, 3000, 1]));
        for pass in report["passes"].as_array().unwrap() {
            let code = std::fs::read(pass["file"].as_str().unwrap()).unwrap();
            let (entry, source) = (pass["entry"].as_str().unwrap(), String::from_utf8_lossy(&code));
            let signatures = match format {
                "spirv" => zekit_compiler::inspect::spirv(&code).unwrap().kernels,
                "ptx" => zekit_compiler::inspect::ptx(&source).unwrap(),
                _ => {
                    assert!(source.contains(&format!(" {entry}(")), "{source}");
                    continue;
                }
            };
            let printed = ["buffers", "words"].map(|key| pass[key].as_array().unwrap().len());
            let found = (&*signatures[0].name, signatures[0].parameters.len());
            assert_eq!(found, (entry, printed[0] + printed[1]));
        }
    }
    assert!(text(compile("y = a*x + y", "axpy", "")).contains("axpy.spv"));
    assert_fails(compile("y = y[i + 1]", "none", ""), 2, "`y` is written");
    assert_fails(compile("y = x", "no/such/folder", ""), 2, "cannot write");
}
