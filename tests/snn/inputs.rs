//! Sources, series, records and copies.

use zekit::snn::{NeuronModel, Rule};

use crate::{
    Trial, assert_binomial, assert_close, equations, firing, irregularity, mean, on_pre, variance,
};

#[test]
fn poisson_sources_fire_at_their_own_rates_and_at_random() {
    let rates = [0.0, 3.0, 40.0, 5000.0, 10_000.0];
    let mut trial = Trial::new("");
    trial.add_poisson("each", rates.len(), 0.0).unwrap();
    trial.add_poisson("even", 100, 40.0).unwrap();
    trial.add_poisson("twin", 100, 40.0).unwrap();
    trial.give_each("each.hertz", &rates);
    trial.watch("even.spikes");
    trial.take_steps(100_000);
    for (count, rate) in trial.read("each.spike_count").into_iter().zip(rates) {
        assert_binomial(count, 1e5, rate / 1e4);
    }
    let counts = trial.read("even.spike_count");
    assert_binomial(counts.iter().sum(), 1e7, 0.004);
    assert_close(&[variance(&counts) / mean(&counts)], &[1.0], 0.5);
    assert_close(&[irregularity(&trial.trains("even.spikes"))], &[1.0], 0.03);
    assert_ne!(counts, trial.read("twin.spike_count"));
}

#[test]
fn a_rate_follows_its_series_and_its_changes() {
    let mut trial = Trial::new("");
    trial.add_poisson("noise", 1000, 0.0).unwrap();
    trial.set_series("noise.hertz", &[10.0, 0.0, 200.0], [3, 1], 50.0).unwrap();
    trial.record("noise.rate", 500).unwrap();
    trial.take_steps(2000);
    trial.give("noise.hertz = 30");
    trial.take_steps(500);
    let rates = trial.sampled("noise.rate");
    assert_eq!(trial.samples("noise.rate").unwrap().steps, [0, 500, 1000, 1500, 2000]);
    for (rate, expected) in rates.into_iter().zip([10.0, 0.0, 200.0, 200.0, 30.0]) {
        assert_binomial(rate * 50.0, 5e5, expected / 1e4);
    }
}

#[test]
fn each_neuron_has_a_column_of_a_series() {
    let mut trial = Trial::new("dt=0.5");
    trial.neurons("cells", 2, equations("dq/dt = I"));
    trial.set_series("cells.I", &[2.0, 20.0, 4.0, 40.0, -2.0, 0.0], [3, 2], 1.0).unwrap();
    trial.record("cells.q", 2).unwrap();
    trial.record("cells[1:].I", 3).unwrap();
    trial.take_steps(3);
    trial.take_steps(6);
    let charges = [0.0, 0.0, 2.0, 20.0, 6.0, 60.0, 4.0, 60.0, 2.0, 60.0];
    assert_close(&trial.sampled("cells.q"), &charges, 1e-12);
    assert_eq!(trial.sampled("cells[1:].I"), [20.0, 40.0, 0.0]);
}

#[test]
fn poisson_draws_have_their_mean_and_variance() {
    let mut trial = Trial::new("");
    let model = NeuronModel { each_step: "n = poisson(lam)", ..equations("n : 1") };
    trial.neurons("cells", 20_000, model);
    for expected in [0.0, 0.05, 2.0, 9.0, 80.0, 80.5, 700.0] {
        trial.give_each("cells.lam", &[expected]);
        trial.take_steps(1);
        let counts = trial.read("cells.n");
        assert!(counts.iter().all(|&count| count >= 0.0 && count.fract() == 0.0));
        assert_close(&[mean(&counts)], &[expected], 5.0 * (expected / 2e4).sqrt());
        assert_close(&[variance(&counts)], &[expected], 0.15 * expected);
    }
}

/// A controller outside reads the neuron after each step, and answers with a spike.
#[test]
fn a_loop_can_be_closed_in_each_step() {
    let mut trial = Trial::new("dt=1");
    trial.add_spike_list("brake", 1).unwrap();
    trial.neurons("cell", 1, equations("dv/dt = 1"));
    trial.link(["brake", "cell"], Rule::OneToOne, on_pre("v -= 4"));
    let mut seen = Vec::new();
    for step in 1..=9 {
        trial.take_steps(1);
        let v = trial.read("cell.v")[0];
        seen.push(v);
        if v > 2.5 {
            trial.set_spikes("brake", &[0], &[f64::from(step)]).unwrap();
        }
    }
    assert_close(&seen, &[1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0, 0.0, 1.0], 1e-12);
}

#[test]
fn a_record_covers_its_own_neurons_and_steps() {
    let mut trial = Trial::new("dt=1");
    trial.neurons("cells", 70, firing("dv/dt = 1", "v > i + 0.5", "v = 0"));
    trial.take_steps(30);
    trial.watch("cells[31:34].spikes");
    trial.record("cells[30:32].v", 4).unwrap();
    trial.take_steps(10);
    let spikes = trial.spikes("cells[31:34].spikes").unwrap().map(|it| (it.time, it.neuron));
    assert_eq!(Vec::from_iter(spikes), [(31.0, 31), (32.0, 32), (33.0, 33)]);
    assert_eq!(trial.samples("cells[30:32].v").unwrap().steps, [32, 36]);
    assert_close(&trial.sampled("cells[30:32].v"), &[1.0, 0.0, 5.0, 4.0], 1e-12);
    trial.clear_records();
    trial.take_steps(1);
    assert_close(&trial.sampled("cells[30:32].v"), &[9.0, 8.0], 1e-12);
}

/// The spikes of each copy of a network in which sources, values and equations all draw numbers.
fn noisy(options: &str, drives: &[f64]) -> Vec<Vec<Vec<u64>>> {
    let mut trial = Trial::new(&format!("{options} copies={}", drives.len()));
    trial.add_poisson("noise", 20, 100.0).unwrap();
    trial.neurons("cells", 37, firing("dv/dt = (I - v)/10 + 0.1*xi", "v > 1", "v = 0"));
    trial.link(["noise", "cells"], Rule::InDegree(5, true), on_pre("v += 0.25"));
    trial.give("cells.v = rand()");
    trial.set("cells.I", drives, [drives.len(), 1]).unwrap();
    trial.watch("cells.spikes");
    trial.take_steps(1500);
    trial.trains("cells.spikes").chunks(37).map(<[_]>::to_vec).collect()
}

#[test]
fn a_copy_with_shared_noise_runs_as_it_would_alone() {
    let drives = [0.0, 0.5, 1.5];
    let alone = drives.map(|drive| noisy("", &[drive]).remove(0));
    assert!(alone[0].concat().len() < alone[2].concat().len());
    assert_eq!(noisy("noise=shared", &drives), alone);
}

#[test]
fn copies_have_their_own_noise_by_default() {
    let copies = noisy("", &[0.5; 3]);
    assert!(copies[0] != copies[1] && copies[1] != copies[2] && copies[0] != copies[2]);
}
