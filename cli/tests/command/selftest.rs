//! `zekit selftest`. The level-zero suite has it fail, on a driver that injects faults.

use serde_json::json;

use crate::{assert_fails, text, value, zekit};

#[test]
fn every_check_passes_on_the_cpu() {
    let groups = "runtime,maths,catalog,formulas,primitives,distances,nbody,pareto,optimizers,fits,\
                  networks,tours,speed";
    let report = value(zekit(&["selftest", "--device", "cpu", "--only", groups]));
    assert_eq!((&report["failed"], &report["device"]["reproducible"]), (&json!(0), &json!(true)));
    let checks = report["checks"].as_array().unwrap();
    for group in groups.split(',') {
        let outcome = if group == "speed" { "timed" } else { "passed" };
        assert!(
            checks.iter().any(|it| it["group"] == group && it["outcome"] == outcome),
            "{group}"
        );
    }
}

#[test]
fn the_text_says_what_ran_where() {
    let report = text(zekit(&["selftest", "--device", "cpu", "--only", "tours"]));
    let lines = Vec::from_iter(report.lines().map(str::trim));
    assert!(lines[0].ends_with(env!("CARGO_PKG_VERSION")), "{report}");
    for line in ["reproducible", "passed   tours: an ant colony", "2 passed, 0 failed, 0 skipped"] {
        assert!(lines.contains(&line), "{report}");
    }
    assert_fails(zekit(&["selftest", "--only", "tour"]), 2, "tours");
    assert_fails(zekit(&["selftest", "--device", "cpu:9"]), 1, "no cpu:9");
}
