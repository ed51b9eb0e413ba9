//! One seed gives the same spikes and values on every device, however a run is cut up.

#[path = "../support/networks.rs"]
mod cases;

use std::num::NonZero;

use cases::{CASES, Case};
use zekit::Device;
use zekit::optimize::Precision;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel, Tuning};

use crate::{devices, label, precisions, reference};

const STEPS: u64 = 330;

fn build(case: &Case, device: &Device, precision: Precision, tuning: Tuning) -> Network {
    let mut network = Network::tuned(Some(device), tuning).unwrap();
    network.set_option("seed", "5").unwrap();
    network.set_option("precision", precision.name()).unwrap();
    (case.build)(&mut network).unwrap();
    case.records.iter().for_each(|&(path, every)| network.record(path, every).unwrap());
    network
}

/// The bits of each record from step `first` on, and of each value.
fn outcome(case: &Case, network: &Network, first: u64) -> Vec<(&'static str, Vec<u64>)> {
    let record = |&(path, _): &(&'static str, u64)| {
        let record = network.recorded(path).unwrap();
        let skipped = record.steps.partition_point(|&step| step < first);
        let mut bits = record.steps[skipped..].to_vec();
        match network.spikes(path) {
            Ok(spikes) => bits.extend(
                spikes.skip(skipped).map(|it| u64::from(it.copy) << 32 | u64::from(it.neuron)),
            ),
            Err(_) => bits.extend(
                record.values[skipped * record.shape[0] * record.shape[1]..]
                    .iter()
                    .map(|it| it.to_bits()),
            ),
        }
        assert!(!bits.is_empty(), "{}: {path} is empty", case.name);
        (path, bits)
    };
    let value = |&path: &&'static str| {
        let mut values = vec![0.0; network.shape(path).unwrap().iter().product()];
        network.get(path, &mut values).unwrap();
        assert!(
            values.iter().any(|&value| value != values[0]),
            "{}: {path} is all the same",
            case.name
        );
        (path, values.into_iter().map(f64::to_bits).collect())
    };
    case.records.iter().map(record).chain(case.values.iter().map(value)).collect()
}

fn assert_same(case: &Case, [found, expected]: [&Network; 2], first: u64, context: &str) {
    for ((path, found), (_, expected)) in
        outcome(case, found, first).into_iter().zip(outcome(case, expected, first))
    {
        let place = found.iter().zip(&expected).position(|(a, b)| a != b);
        assert!(
            found == expected,
            "{}, {context}: {path} differs at {place:?} of {}",
            case.name,
            expected.len()
        );
    }
}

fn whole(case: &Case, precision: Precision) -> Network {
    let mut network = build(case, &reference(), precision, Tuning::default());
    network.step(STEPS).unwrap();
    network
}

/// Each device as it would choose, and other schedules on the last CPU.
fn settings() -> Vec<(Device, Tuning)> {
    let (devices, usual) = (devices(), Tuning::default());
    let mut settings = Vec::from_iter(devices.iter().map(|device| (device.clone(), usual)));
    let widest = Tuning { team_words: NonZero::new(3), ..usual };
    settings.extend(
        devices.iter().filter(|it| it.info().backend == "cuda").map(|it| (it.clone(), widest)),
    );
    let others = [2, 3].map(|parts| Tuning { parts: NonZero::new(parts), ..usual }).into_iter();
    let others = others.chain([Tuning { interpret: true, ..widest }]);
    let cpu = devices.iter().rfind(|device| device.cores().is_some());
    settings
        .extend(cpu.into_iter().flat_map(|cpu| others.clone().map(|tuning| (cpu.clone(), tuning))));
    settings
}

#[test]
fn a_run_is_the_same_on_every_device_whole_split_or_resumed() {
    const PAUSE: u64 = 130;
    for (case, (device, tuning)) in
        CASES.iter().flat_map(|case| settings().into_iter().map(move |it| (case, it)))
    {
        for &precision in precisions(&device) {
            let (expected, context) =
                (whole(case, precision), format!("{} {precision:?} {tuning:?}", label(&device)));
            let mut split = build(case, &device, precision, tuning);
            [1, 0, 2, 60, 67].into_iter().for_each(|steps| split.step(steps).unwrap());
            let saved = split.save().unwrap();
            split.step(STEPS - PAUSE).unwrap();
            assert_same(case, [&split, &expected], 0, &context);

            let mut elsewhere = build(case, &reference(), precision, Tuning::default());
            elsewhere.restore(&saved).unwrap();
            elsewhere.step(20).unwrap();
            split.restore(&elsewhere.save().unwrap()).unwrap();
            split.step(STEPS - PAUSE - 20).unwrap();
            assert_same(case, [&split, &expected], PAUSE + 20, &format!("{context}, resumed"));
        }
    }
}

#[test]
fn a_network_that_moves_in_mid_run_keeps_its_state_its_records_and_its_spikes_in_flight() {
    for (case, device) in
        CASES.iter().flat_map(|case| devices().into_iter().map(move |it| (case, it)))
    {
        let mut network = build(case, &reference(), Precision::F64, Tuning::default());
        network.step(131).unwrap();
        network.move_to([device.clone()]).unwrap();
        network.step(STEPS - 131).unwrap();
        // One that cannot take the network is passed over.
        let expected = if device.properties().f64 { device.clone() } else { reference() };
        assert_eq!(network.device().map(label), Some(label(&expected)));
        assert_same(case, [&network, &whole(case, Precision::F64)], 0, &label(&device));
    }
}

#[test]
fn values_that_are_set_between_runs_act_the_same_everywhere() {
    let run = |device: &Device, tuning| {
        let mut network = build(&CASES[0], device, Precision::F32, tuning);
        network.step(100).unwrap();
        network.set_text("inhibit.w", "4").unwrap();
        network.set_text("cells[100:200].v", "v + 3").unwrap();
        network.set_text("kick[5:50].w", "1e-7").unwrap();
        network.step(100).unwrap();
        network
    };
    let expected = run(&reference(), Tuning::default());
    for (device, tuning) in settings() {
        assert_same(&CASES[0], [&run(&device, tuning), &expected], 0, &label(&device));
    }
}

#[test]
fn small_and_large_poisson_counts_are_the_same_everywhere() {
    let counts = |device: &Device, tuning| {
        let (mut network, mut counts) = (Network::tuned(Some(device), tuning).unwrap(), [0.0; 100]);
        let each_step = "n = poisson(7*i)";
        let model = NeuronModel { equations: "n : 1", each_step, ..NeuronModel::default() };
        network.set_option("precision", "f32").unwrap();
        network.add_neurons("cells", counts.len(), &model).unwrap();
        network.step(1).and_then(|()| network.get("cells.n", &mut counts)).unwrap();
        counts
    };
    let expected = counts(&reference(), Tuning::default());
    for (device, tuning) in settings() {
        assert_eq!(counts(&device, tuning), expected, "{}", label(&device));
    }
}

#[test]
fn no_spike_is_lost_when_all_neurons_fire_at_every_step() {
    for (device, tuning) in settings() {
        let mut network = Network::tuned(Some(&device), tuning).unwrap();
        let model =
            NeuronModel { equations: "v : 1", threshold: "v < 1", ..NeuronModel::default() };
        network.add_neurons("cells", 20_011, &model).unwrap();
        network.record("cells.spikes", 1).unwrap();
        network.step(50).unwrap();
        let neurons = network.spikes("cells.spikes").unwrap().map(|spike| spike.neuron);
        assert!(neurons.eq((0..50).flat_map(|_| 0..20_011)), "{}", label(&device));
    }
}

#[test]
fn an_overflow_or_a_variable_that_blows_up_is_an_error_that_names_it() {
    for (device, tuning) in settings() {
        for (equations, on_pre, named) in [
            ("dv/dt = 1 + v^2", "v += 0", "`cells.v` is no longer finite"),
            ("v : 1", "w = 2*w + 1; v += w", "`link` added"),
        ] {
            let mut network = Network::tuned(Some(&device), tuning).unwrap();
            network.add_poisson("clock", 1, 10_000.0).unwrap();
            network
                .add_neurons("cells", 1, &NeuronModel { equations, ..NeuronModel::default() })
                .unwrap();
            let model = SynapseModel { equations: "w : 1", on_pre, on_post: "" };
            network.connect("link", ["clock", "cells"], Rule::OneToOne, &model).unwrap();
            let error = network.step(100).unwrap_err().to_string();
            assert!(error.contains(named), "{}: {error}", label(&device));
        }
    }
}

#[test]
fn a_statement_that_makes_a_variable_nan_is_an_error_that_names_it() {
    let firing = NeuronModel { equations: "a : 1", threshold: "a < 1", ..NeuronModel::default() };
    let silent = SynapseModel { equations: "w : 1", ..SynapseModel::default() };
    for (device, tuning) in settings() {
        for (neurons, synapses, named) in [
            (NeuronModel { reset: "a = sqrt(a - 1)", ..firing }, silent, "`cells.a` NaN"),
            (
                NeuronModel { each_step: "a = log(a + 39.5 - i - 1)", ..firing },
                silent,
                "`cells.a` NaN",
            ),
            (firing, SynapseModel { on_pre: "w = clip(w/w, 0, 1)", ..silent }, "`link.w` NaN"),
            (firing, SynapseModel { on_post: "w = sqrt(w - 1)", ..silent }, "`link.w` NaN"),
        ] {
            let mut network = Network::tuned(Some(&device), tuning).unwrap();
            network.add_neurons("cells", 40, &neurons).unwrap();
            network.connect("link", ["cells"; 2], Rule::OneToOne, &synapses).unwrap();
            let error = network.step(1).unwrap_err().to_string();
            assert!(error.contains(named), "{}: {error}", label(&device));
        }
    }
}
