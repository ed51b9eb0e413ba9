//! Brian2's own spikes and weights.

use serde_json::Value;
use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::{PRECISIONS, Trial, assert_close, firing, on_pre};

fn reference(json: &str) -> (Value, Vec<Value>) {
    let file: Value = serde_json::from_str(json).unwrap();
    let cases = list(&file["cases"]).to_vec();
    assert!(cases.len() >= 7);
    (file, cases)
}

fn neuron_cases() -> Vec<Value> {
    reference(include_str!("../reference/neurons.json")).1
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(number).collect()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().unwrap().iter()
}

fn add_cells(trial: &mut Trial, case: &Value) {
    let text = |key: &str| case[key].as_str().unwrap();
    let line = |(name, slope): (&String, &Value)| {
        let flag = if name == "v" { "(unless refractory)" } else { "" };
        format!("d{name}/dt = {} : 1 {flag}\n", slope.as_str().unwrap())
    };
    let equations = String::from_iter(entries(&case["derivatives"]).map(line));
    let refractory = format!("{}*dt", case["refractory_steps"]);
    let model = firing(&equations, text("threshold"), text("reset"));
    let model = NeuronModel { refractory: &refractory, method: text("method"), ..model };
    trial.neurons("cells", list(&case["I"]).len(), model);
    for (name, value) in entries(&case["parameters"]).chain(entries(&case["initial"])) {
        trial.give_each(&format!("cells.{name}"), &[number(value)]);
    }
    if let Some(synapses) = case["synapses"].as_array() {
        let column = |key: &'static str| synapses.iter().map(move |it| number(&it[key]));
        let ends = ["source", "target"].map(|key| Vec::from_iter(column(key).map(|it| it as u32)));
        trial.link(["cells"; 2], Rule::List(&ends[0], &ends[1]), on_pre("g += weight"));
        trial.give_each("links.weight", &Vec::from_iter(column("weight")));
        trial.give_each("links.delay", &Vec::from_iter(column("delay_steps").map(|it| it * 0.1)));
    }
}

fn assert_spikes(trial: &mut Trial, case: &Value) {
    trial.give_each("cells.I", &numbers(&case["I"]));
    trial.watch("cells.spikes");
    trial.take_steps(case["steps"].as_u64().unwrap());
    assert_eq!(Value::from(trial.trains("cells.spikes")), case["spike_steps"], "{}", case["name"]);
}

#[test]
fn spikes_are_equal_step_for_step() {
    for case in neuron_cases() {
        let mut trial = Trial::new("precision=f64");
        add_cells(&mut trial, &case);
        assert_spikes(&mut trial, &case);
        let of_first = trial.spikes("cells.spikes").unwrap().filter(|spike| spike.neuron == 0);
        let times = Vec::from_iter(of_first.map(|spike| spike.time));
        assert_close(&times, &numbers(&case["spike_times"][0]), 1e-9);
        for (name, values) in entries(&case["final"]) {
            assert_close(&trial.read(&format!("cells.{name}")), &numbers(values), 1e-6);
        }
    }
}

/// The cases were chosen so that Brian2's are too.
#[test]
fn spikes_are_equal_in_f32_too() {
    for case in neuron_cases() {
        let mut trial = Trial::new("precision=f32");
        add_cells(&mut trial, &case);
        assert_spikes(&mut trial, &case);
    }
}

#[test]
fn the_built_in_neurons_give_the_same_spikes() {
    let cases = neuron_cases();
    for (name, model, values) in [
        ("lif, exact", "lif", "cells.C = 200"),
        ("lif, exact", "lif_conductance", "cells.C = 200"),
        ("izhikevich, regular spiking", "izhikevich", "cells.d = 8"),
        ("izhikevich, chattering", "izhikevich", "cells.c = -50; cells.d = 2"),
        ("adex", "adex", "cells.V_peak = -40.4"),
    ] {
        let mut trial = Trial::new("");
        trial.neurons("cells", 1, crate::equations(model));
        trial.give(values);
        assert_spikes(&mut trial, cases.iter().find(|case| case["name"] == name).unwrap());
    }
}

/// A synapse for each case, so that they must also keep out of each other's way.
#[test]
fn plastic_weights_match() {
    let (file, cases) = reference(include_str!("../reference/stdp.json"));
    let own = SynapseModel {
        equations: "w : 1
                    dx/dt = -x/tau_x : 1 (event-driven)
                    dy/dt = -y/tau_y : 1 (event-driven)",
        on_pre: file["on_pre"].as_str().unwrap(),
        on_post: file["on_post"].as_str().unwrap(),
    };
    let built_in = SynapseModel { equations: "stdp", ..SynapseModel::default() };
    let column = |key: &str| Vec::from_iter(cases.iter().map(|case| number(&case[key])));
    for (options, distance) in PRECISIONS.into_iter().zip([1e-14, 1e-6]) {
        for (model, names) in [(own, ["tau_x", "tau_y"]), (built_in, ["tau_plus", "tau_minus"])] {
            let mut trial = Trial::new(options);
            for side in ["pre", "post"] {
                let steps = cases.iter().map(|case| numbers(&case[format!("{side}_steps")]));
                let times = steps.map(|it| Vec::from_iter(it.iter().map(|step| step * 0.1)));
                trial.sources(side, &Vec::from_iter(times));
            }
            trial.link(["pre", "post"], Rule::OneToOne, model);
            for (name, value) in entries(&file["parameters"]) {
                let name = name.replace("tau_x", names[0]).replace("tau_y", names[1]);
                trial.give_each(&format!("links.{name}"), &[number(value)]);
            }
            trial.give_each("links.w", &column("initial_weight"));
            trial.take_steps(5000);
            assert_close(&trial.read("links.w"), &column("final_weight"), distance);
        }
    }
}
