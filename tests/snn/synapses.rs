//! Adding up input, and what statements may do.

use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::support::assert_refused;
use crate::{ALL_TO_ALL, PRECISIONS, Trial, assert_close, equations, firing, on_pre};

/// `trains` all lead to one neuron.
fn converging(options: &str, trains: &[impl AsRef<[f64]>], model: SynapseModel) -> Trial {
    let mut trial = Trial::new(options);
    trial.sources("sources", trains);
    trial.neurons("cell", 1, equations("v : 1"));
    trial.link(["sources", "cell"], ALL_TO_ALL, model);
    trial
}

#[test]
fn a_small_weight_survives_beside_a_large_one() {
    for options in PRECISIONS {
        let mut trial = converging(options, &[[0.0], [0.1], [0.1]], on_pre("v += w"));
        trial.give_each("links.w", &[1e-6, 1e5, -1e5]);
        trial.take_steps(1);
        assert_close(&trial.read("cell.v"), &[1e-6], 1e-11);
        trial.take_steps(1);
        assert_close(&trial.read("cell.v"), &[1e-6], 1e-11);
    }
}

#[test]
fn every_synapse_at_once_does_not_overflow() {
    for (options, share) in PRECISIONS.into_iter().zip([1e-9, 1e-5]) {
        for weight in [1e-20, -0.1, 1.0, 255.999, -3e20] {
            let mut trial = converging(options, &vec![[0.0]; 1 << 16], on_pre("v += w"));
            trial.give_each("links.w", &[weight]);
            trial.take_steps(1);
            assert_close(&[trial.read("cell.v")[0] / weight / 65_536.0], &[1.0], share);
        }
    }
}

#[test]
fn weights_may_grow_by_any_factor_between_runs() {
    let mut trial = converging("", &[[0.0, 0.1, 0.2]; 2], on_pre("v += w"));
    for weights in [[1e-9, 2e-9], [1e9, 2e9], [1.0, 2.0]] {
        trial.give("cell.v = 0");
        trial.give_each("links.w", &weights);
        trial.take_steps(1);
        assert_close(&[trial.read("cell.v")[0] / weights[0]], &[3.0], 1e-9);
    }
}

#[test]
fn a_weight_that_outgrows_its_input_is_an_error_or_is_added_rightly() {
    let model = SynapseModel { equations: "w : 1", ..on_pre("v += w; w *= 10") };
    let mut trial = converging("dt=1", &[Vec::from_iter((0..60).map(f64::from))], model);
    trial.give("links.w = 1");
    match trial.step(60) {
        Ok(()) => assert_close(&[trial.read("cell.v")[0] / 1e60], &[1.0 / 9.0], 1e-9),
        outcome => assert_refused(outcome, "links"),
    }
}

#[test]
fn an_amount_that_is_nan_is_refused_though_it_looks_bounded() {
    for amount in ["w/w", "clip(w/w, 0, 1)", "sin(sqrt(w - 1))", "tanh(w/w)"] {
        for weights in [&[0.0][..], &[0.0, 2.0]] {
            let mut trial = converging("", &[[0.0]; 2], on_pre(&format!("v += {amount}")));
            trial.give_each("links.w", weights);
            assert_refused(trial.step(1), "NaN");
        }
    }
    let mut trial = converging("", &[[0.0]], on_pre("v += clip(where(w > 0, w/w, 0.5), 0, 1)"));
    trial.give("links.w = 0");
    trial.take_steps(1);
    assert_eq!(trial.read("cell.v"), [0.5]);
}

#[test]
fn learning_is_switched_between_runs() {
    let mut trial = Trial::new("");
    trial.sources("pre", &[[10.0, 1010.0, 2010.0]]);
    trial.sources("post", &[[20.0, 1020.0, 2020.0]]);
    trial.link(["pre", "post"], ALL_TO_ALL, SynapseModel { equations: "stdp", ..on_pre("") });
    let weights = [1.0, 0.0, 1.0].map(|learning| {
        trial.give_each("links.learning", &[learning]);
        trial.take_steps(10_000);
        trial.read("links.w")[0]
    });
    let gain = 0.01 * (-0.5_f64).exp();
    assert_close(&weights, &[gain, gain, 2.0 * gain], 1e-15);
}

#[test]
fn statements_read_and_add_to_both_neurons() {
    let mut trial = Trial::new("dt=1");
    trial.neurons("a", 2, firing("level : 1; echo : 1", "t == 1 + i", ""));
    trial.neurons("b", 2, firing("v : 1; E : 1", "t == 5", ""));
    let model = SynapseModel {
        equations: "seen : 1",
        on_pre: "seen = v_post; v += 0.25*level_pre*(E - v)",
        on_post: "echo_pre += seen + 1",
    };
    trial.link(["a", "b"], ALL_TO_ALL, model);
    trial.give("a.level = 1 + i; b.E = 8 + 8*i");
    trial.take_steps(7);
    assert_eq!(trial.read("links.seen"), [0.0, 0.0, 2.0, 4.0]);
    assert_eq!(trial.read("b.v"), [5.0, 10.0]);
    assert_eq!(trial.read("a.echo"), [2.0, 8.0]);
}

/// As in Brian2, where it is held in the step of the spike too.
#[test]
fn input_to_a_held_variable_is_dropped() {
    let mut trial = Trial::new("dt=1");
    trial.sources("source", &[Vec::from_iter((0..10).map(f64::from))]);
    let model = firing("dv/dt = 0 (unless refractory); dg/dt = 0", "t == 2", "");
    trial.neurons("cell", 1, NeuronModel { refractory: "4", ..model });
    trial.link(["source", "cell"], Rule::OneToOne, on_pre("v += 1; g += 1"));
    trial.watch("cell.v");
    trial.take_steps(10);
    assert_eq!(trial.sampled("cell.v"), [0.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(trial.read("cell.g"), [10.0]);
}
