//! `zekit snn`.

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::{assert_fails, inside, outcome, text, value, zekit};

/// With steps of 1 ms, neuron `i` fires on every `i + 2`nd.
const CLOCKS: &str = r#"
[options]
dt = 1
[populations.clocks]
size = 3
equations = "dv/dt = speed"
threshold = "v > i + 1.5"
reset = "v = 0"
values.speed = 1
"#;

struct Study(TempDir);

impl Study {
    fn new(model: &str) -> Self {
        Self(tempdir().unwrap()).with("m.toml", model)
    }

    fn with(self, name: &str, contents: &str) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn run(&self, rest: &str) -> Command {
        let mut command = inside(&self.0, zekit(&["snn", "m.toml", "--device", "cpu"]));
        command.args(rest.split_whitespace());
        command
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).expect(path)
    }

    /// A file of results, with spaces for its line ends.
    fn result(&self, name: &str) -> String {
        self.read(&format!("m-results/{name}")).trim_end().replace('\n', " ")
    }
}

fn example(name: &str) -> Study {
    let path = format!("{}/../examples/networks/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Study::new(&fs::read_to_string(path).unwrap())
}

#[test]
fn by_default_every_spike_is_written_and_drawn() {
    let study = Study::new(&format!("duration = 6{CLOCKS}"));
    let result = value(study.run(""));
    assert_eq!(study.result("clocks.spikes.csv"), "time,neuron 1,0 2,1 3,0 3,2 5,0 5,1");
    let clocks = json!({ "size": 3, "spikes": 6, "rate": 1e3 / 3.0, "rates": [1e3 / 3.0] });
    assert_eq!((&result["populations"]["clocks"], &result["stop"]), (&clocks, &json!("duration")));
    assert_eq!(result["files"].as_array().unwrap().len(), 2);
    let svg = study.result("raster.svg");
    assert_eq!(svg.rsplit_once("<path").unwrap().1.matches('M').count(), 6, "{svg}");
    assert!(text(study.run("--duration 2")).contains("clocks: 3 neurons, 1 spike, 166.667 Hz"));
    assert_eq!(study.result("clocks.spikes.csv"), "time,neuron 1,0");
    value(study.run("--duration 0"));
    assert_eq!(study.result("clocks.spikes.csv"), "time,neuron");
}

#[test]
fn copies_series_and_changes_reach_the_records() {
    let study = Study::new(
        r#"
        duration = 0.4
        export = ["cells.v[-1]"]
        options.copies = 2
        values.gain = 10
        record = { "cells[1:].v" = 1, "cells.spikes" = 1, "cells.rate" = 2 }
        changes = [{ time = 0.3, values.gain = 20 }]
        [populations.cells]
        size = 2
        equations = "dv/dt = gain*(a + b)"
        threshold = "v > 100"
        method = "euler"
        values.v = [[0, 1], [0, 2]]
        values.a.each_copy = [0, 20]
        values.b = { series = [1, 2], interval = 0.2 }
        "#,
    );
    assert_eq!(value(study.run(""))["populations"]["cells"]["rates"], json!([0.0, 2500.0]));
    let samples = "time,copy,v_1 0,0,1.0 0,1,2.0 0.1,0,2.0 0.1,1,23.0 0.2,0,3.0 0.2,1,44.0 \
        0.3,0,5.0 0.3,1,66.0";
    assert_eq!(study.result("cells.1-2.v.csv"), samples);
    assert_eq!(study.result("cells.1-2.v.final.csv"), "neuron,v_copy0,v_copy1 1,9.0,110.0");
    assert_eq!(study.result("cells.spikes.csv"), "time,copy,neuron 0.3,1,0 0.3,1,1");
    assert_eq!(
        study.result("cells.rate.csv"),
        "time,copy,rate 0,0,0.0 0,1,0.0 0.2,0,0.0 0.2,1,5000.0"
    );
    value(study.run("--value gain=0 --value cells.a=0"));
    assert_eq!(study.result("cells.1-2.v.final.csv"), "neuron,v_copy0,v_copy1 1,5.0,6.0");
    assert_fails(study.run("--value gian=0"), 2, "gian");
}

#[test]
fn a_parameter_called_rate_does_not_hide_the_populations() {
    let model =
        format!("duration = 1\nrecord.'clocks.rate' = 1{}", CLOCKS.replace("speed", "rate"));
    let study = Study::new(&model);
    value(study.run(""));
    assert_eq!(study.result("clocks.rate.csv"), "time,rate 0,0.0");
}

#[test]
fn lists_come_from_tables() {
    let study = Study::new(
        r#"
        duration = 10
        export = ["wires.w"]
        [populations.input]
        size = 2
        spikes.neurons = { table = "in.csv", column = "neuron" }
        spikes.times = { table = "in.csv", column = "time" }
        [populations.output]
        size = 3
        equations = "v : 1"
        threshold = "v > 1"
        reset = "v = 0"
        [projections.wires]
        source = "input"
        target = "output[1:]"
        synapses.sources = [1, 0]
        synapses.targets = { table = "wires.txt", column = "to" }
        on_pre = "v += w"
        values.w = { table = "wires.txt", column = "weight (mV)" }
        values.delay = [0.7, 0]
        "#,
    );
    let study = study.with("in.csv", "Time,NEURON\n0.3,0\n1,1\n4.1,0\n");
    let study = study.with("wires.txt", "to;weight (mV)\n0;1,5\n1;0,75\n");
    let (status, summary, notes) = outcome(study.run(""));
    assert!(status == 0 && summary["projections"]["wires"]["synapses"] == 2, "{notes}");
    assert!(notes.contains("`time` is taken to be the column `Time`"), "{notes}");
    assert_eq!(study.result("input.spikes.csv"), "time,neuron 0.3,0 1,1 4.1,0");
    assert_eq!(study.result("output.spikes.csv"), "time,neuron 1.8,1 4.2,2");
    assert_eq!(study.result("wires.w.final.csv"), "source,target,w 1,0,1.5 0,1,0.75");
    assert_fails(study.with("in.csv", "time,neuron\n1,0.5\n").run(""), 2, "line 4: 0.5 is not");
}

#[test]
fn a_mistake_is_named_with_its_line_and_costs_no_result() {
    let study = Study::new(&format!("duration = 6{CLOCKS}"));
    value(study.run(""));
    let (mut study, spikes) = (Some(study), "time,neuron 1,0 2,1 3,0 3,2 5,0 5,1");
    let link = "[projections.p]\nsource = 'clocks'\ntarget = 'clocks'\non_pre = 'v += 1'";
    for (more, words) in [
        ("treshold = 'v > 1'", "line 10: unknown field `treshold`"),
        ("\n[recrod]", "line 11: unknown field `recrod`"),
        ("size = 4", "line 10: duplicate key"),
        ("hertz = 4", "line 4: `clocks` must be just one of"),
        ("values.sped = 1", "line 10: "),
        ("values.v = [1, 2]", "line 10: "),
        ("values.v = [[1], [2, 3]]", "line 10: each row"),
        ("values.v = true", "line 10: expected a number"),
        ("values.v = '1 +'", "line 10: "),
        ("values.v = { table = 'absent.csv' }", "line 10: absent.csv"),
        ("values.v = { series = [1], intreval = 1 }", "line 10: unknown field `intreval`"),
        ("[values]\nclocks.v = 1", "line 11: expected `table`"),
        ("[values]\nv = 1", "line 11: `v` would change nothing"),
        ("[[changes]]\ntime = 3\nvalues.'clocks.v' = [1, 2]", "line 12: "),
        ("[record]\n'clocks.u' = 1", "line 11: "),
        ("[[changes]]\ntime = 3\nvalues.sped = 1", "line 12: the model's [values] has no"),
        ("[[changes]]\ntime = 3\nvalues.'clocks.sped' = 1", "line 12: "),
        ("[[changes]]\ntime = 3\nvalues.'clocks.v' = '1 +'", "line 12: "),
        ("[populations.b]\nsize = 1\nequations = 'dv/dt = -v/span'", "span"),
        (link, "line 10: `p` needs either a `rule`"),
        (&format!("{link}\nrule = 'probability'"), "line 10: "),
        (&format!("{link}\nsynapses = {{ sources = [0, 1], targets = [0] }}"), "2 `sources`"),
    ] {
        let broken = study.take().unwrap().with("m.toml", &format!("duration = 6{CLOCKS}{more}"));
        assert_fails(broken.run(""), 2, words);
        assert_eq!(broken.result("clocks.spikes.csv"), spikes, "{more}");
        study = Some(broken);
    }
    assert_fails(Study::new(CLOCKS).run(""), 2, "give a `duration`");
    assert_fails(Study::new(CLOCKS).run("--duration -1"), 2, "-1");
    assert_fails(Study::new(CLOCKS).run("--duration 1 -o m.toml"), 2, "cannot write m.toml");
}

#[test]
fn a_result_never_replaces_an_input() {
    let model = format!("duration = 6{CLOCKS}values.v = {{ table = 'clocks.spikes.csv' }}");
    let study = Study::new(&model).with("clocks.spikes.csv", "0\n0\n1\n");
    assert_fails(study.run("-o ."), 2, "same file");
    assert_eq!(study.read("clocks.spikes.csv"), "0\n0\n1\n");
}

#[test]
fn a_resumed_run_leaves_the_files_of_an_unbroken_one() {
    let study = Study::new(&format!(
        r#"record = {{ "clocks.spikes" = 1, "clocks.v" = 3, "clocks.rate" = 5 }}
        changes = [{{ time = 10, values."clocks.v" = "v - 3*rand()" }}]
        {CLOCKS}
        [populations.noise]
        size = 5
        hertz = 100
        [projections.kick]
        source = "noise"
        target = "clocks"
        rule.out_degree = 2
        on_pre = "v += 0.5"
        values.delay = 4"#
    ));
    value(study.run("--duration 40 -o whole"));
    value(study.run("--duration 10 --checkpoint run"));
    let early = fs::read(study.0.path().join("run")).unwrap();
    assert_eq!(outcome(study.run("--duration 25 --checkpoint run")).0, 0);
    // As after a crash, the files are now ahead of the checkpoint.
    fs::write(study.0.path().join("run"), early).unwrap();
    let (status, _, note) = outcome(study.run("--duration 40 --checkpoint run"));
    assert!(status == 0 && note.contains("resuming run after 10 ms"), "{note}");
    for name in ["clocks.spikes.csv", "clocks.v.csv", "clocks.rate.csv", "raster.svg"] {
        let [resumed, whole] = ["m-results", "whole"].map(|it| study.read(&format!("{it}/{name}")));
        assert_eq!(resumed, whole, "{name}");
    }
    let other = study.with("m.toml", CLOCKS);
    assert_fails(other.run("--duration 50 --checkpoint run"), 2, "cannot resume from run");
}

#[test]
fn a_million_spikes_make_a_small_plot() {
    let study = Study::new("duration = 100\npopulations.noise = { size = 4000, hertz = 3000 }");
    let spikes = value(study.run(""))["populations"]["noise"]["spikes"].as_u64().unwrap();
    assert!(spikes > 1_000_000);
    assert_eq!(study.read("m-results/noise.spikes.csv").lines().count() as u64, spikes + 1);
    let svg = study.result("raster.svg");
    assert!(svg.len() < 500_000 && svg.contains("one neuron in 25"), "{}", svg.len());
}

#[test]
fn the_examples_run() {
    let rate = |name, rest, population: &str| {
        value(example(name).run(rest))["populations"][population]["rate"].as_f64().unwrap()
    };
    assert!((4.5..7.0).contains(&rate("cuba", "--duration 200", "cells")));
    assert!((14.0..16.0).contains(&rate("stdp", "--duration 500", "inputs")));
    assert_eq!(rate("izhikevich", "--duration 100", "cells"), 0.0);
    assert!(rate("izhikevich", "", "cells") > 10.0);
    assert!(rate("brunel", "--duration 20", "cells") > 10.0);
}

#[cfg(unix)]
#[test]
fn a_bar_is_drawn_and_an_interrupt_keeps_what_is_done() {
    let study = Study::new(&format!("duration = 2e9{CLOCKS}").replace("speed = 1", "speed = 1e-3"));
    let result = crate::interrupted_on_terminal(study.run("--checkpoint run"), " ms");
    let rows = study.read("m-results/clocks.spikes.csv").lines().count();
    assert_eq!(result["populations"]["clocks"]["spikes"], rows - 1);
    let note = outcome(study.run("--checkpoint run --duration 0")).2;
    assert!(note.contains(&format!("after {} ms", result["steps"])), "{note}");
    // The picture is of the part that was run, as if no more had been asked for.
    value(study.run(&format!("--duration {} -o short", result["steps"])));
    assert!(study.read("m-results/raster.svg") == study.read("short/raster.svg"));
}
