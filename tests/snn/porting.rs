//! Corners of Brian2's notation. The expected values are Brian2 2.9.0's, or a closed form's.

use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::support::{assert_near, assert_refused};
use crate::{Trial, equations, firing};

/// A source that fires at `pre` reaches a neuron that fires at 55 ms, and keeps its input in `g`.
fn pair(pre: &[f64], [synapse, on_pre, on_post]: [&str; 3], values: &str) -> Trial {
    let mut trial = Trial::new("");
    trial.sources("cue", &[pre]);
    trial.neurons("cells", 1, firing("g : 1; v : 1; h = A*tau", "t_in_timesteps == 550", ""));
    trial.link(
        ["cue", "cells"],
        Rule::OneToOne,
        SynapseModel { equations: synapse, on_pre, on_post },
    );
    trial.give(values);
    trial.take_steps(600);
    trial
}

#[test]
fn a_trace_that_is_assigned_decays_from_then() {
    let trial =
        pair(&[50.0], ["w : 1; dx/dt = -x/10 (event-driven)", "x = 1", "w += x"], "links.w = 0");
    assert_near(trial.read("links.w")[0], (-0.5_f64).exp(), 1e-12);
}

#[test]
fn a_trace_may_have_no_decay_at_all() {
    for k in ["k = 0", "k = 1e-15"] {
        let trial = pair(&[10.0], ["dx/dt = 0.3 - k*x (event-driven)", "g += x", ""], k);
        assert_near(trial.read("cells.g")[0], 3.0, 1e-9);
    }
}

#[test]
fn a_far_bound_or_none_leaves_an_amount_its_digits() {
    let cases = [
        ("g += w; w = clip(w + 0.01, 0, 1e20)", 0.3),
        ("g += w*(1 + (t - k)**2); k = t", 0.6),
        ("g += w*(t/second)**4 + w", 0.3),
        (
            "w = 1 + (w - 1)*exp(-(t - k)/0.5); g += w; w *= 0.5; k = t",
            1.0 - 0.7 * (-2.0_f64).exp(),
        ),
        ("g += w/v", 0.15),
        ("g += w*v**1.5", 0.3 * 8.0_f64.sqrt()),
    ];
    for (on_pre, expected) in cases {
        let trial = pair(&[1.0], ["w : 1; k : 1", on_pre, ""], "links.w = 0.3; cells.v = 2");
        assert_near(trial.read("cells.g")[0], expected, 1e-8);
    }
    let trial = pair(&[1.0], ["k : 1", "k = -log(rand()); g += k", ""], "cells.v = 0");
    assert_near(trial.read("cells.g")[0], trial.read("links.k")[0], 1e-8);
}

#[test]
fn a_bound_may_be_lowered_under_the_weights() {
    let texts = ["w : 1", "g += w; w = clip(w + 1, 0, most)", ""];
    let mut trial = pair(&[1.0, 61.0, 62.0], texts, "most = 1");
    trial.give("most = 1e-6");
    trial.take_steps(100);
    assert_near(trial.read("cells.g")[0], 1.0 + 1e-6, 1e-12);
}

#[test]
fn a_suffix_does_not_capture_a_neurons_constant() {
    let texts = ["dx/dt = -x/tau_pre (event-driven)", "g += A_post", ""];
    let trial = pair(&[1.0], texts, "A = 100; A_post = 0.5; tau = 1; tau_pre = 20");
    assert_eq!(trial.read("cells.g"), [0.5]);
}

#[test]
fn a_networks_value_starts_the_variable_that_takes_its_name() {
    let mut trial = Trial::new("");
    trial.give("limit = -50");
    trial.neurons("cells", 1, firing("v : 1", "v > limit", "limit += 30"));
    trial.take_steps(5);
    assert_eq!(trial.read("cells.limit"), [10.0]);
}

#[test]
fn a_time_constant_that_a_reset_changes_is_still_exact() {
    for text in ["dv/dt = -v/tau; tau : 1", "dv/dt = (g - v)/tau; dg/dt = -g; tau : 1"] {
        let mut trial = Trial::new("");
        trial.neurons("cells", 1, firing(text, "t_in_timesteps == 9", "tau = 0.5"));
        trial.give("cells.v = 1; cells.tau = 1");
        trial.take_steps(20);
        assert_near(trial.read("cells.v")[0], (-3.0_f64).exp(), 1e-12);
    }
}

#[test]
fn refractoriness_follows_what_changes_meanwhile() {
    let spikes = |text, refractory, values| {
        let mut trial = Trial::new("");
        trial.neurons("cells", 1, NeuronModel { refractory, ..firing(text, "True", "") });
        trial.give(values);
        trial.watch("cells.spikes");
        trial.take_steps(15);
        trial.trains("cells.spikes").remove(0)
    };
    // After k steps the time is 20 - k steps, which k reaches at 10.
    assert_eq!(spikes("dr/dt = -1", "r", "cells.r = 2")[..2], [0, 10]);
    assert_eq!(spikes("flag : boolean", "flag", "cells.flag = 1"), [0]);
}

#[test]
fn a_held_variable_stands_still_in_every_stage() {
    let mut trial = Trial::new("");
    let model = firing("dv/dt = 100 (unless refractory); dw/dt = v", "t == 0", "v = 0; w = 0");
    trial.neurons("cells", 1, NeuronModel { refractory: "5", method: "rk4", ..model });
    trial.take_steps(20);
    assert_eq!(trial.read("cells.w"), [0.0]);
}

#[test]
fn without_a_refractory_time_a_spike_drops_no_input() {
    let mut trial = Trial::new("");
    trial.neurons("cells", 1, firing("dv/dt = 0 (unless refractory)", "t == 0", "v -= 1"));
    trial.link(["cells"; 2], Rule::OneToOne, crate::on_pre("v += 3"));
    trial.take_steps(1);
    assert_eq!(trial.read("cells.v"), [2.0]);
}

#[test]
fn a_recorded_random_number_is_the_one_that_was_used() {
    for precision in crate::PRECISIONS {
        let mut trial = Trial::new(precision);
        let model = equations("s = randn() : 1 (constant over dt); x : 1");
        trial.neurons("cells", 3, NeuronModel { each_step: "x = s", ..model });
        ["cells[1:].s", "cells[1:].x"].into_iter().for_each(|path| trial.watch(path));
        trial.take_steps(5);
        assert_eq!(trial.sampled("cells[1:].s")[..8], trial.sampled("cells[1:].x")[2..]);
    }
}

#[test]
fn integers_lose_their_fraction_and_a_part_counts_for_itself() {
    let mut trial = Trial::new("");
    trial.neurons(
        "cells",
        4,
        NeuronModel { each_step: "k += 0.5", ..equations("k : integer; rate : Hz") },
    );
    trial.give("cells[2:].k = -1.7*i - N; cells.rate = 5");
    trial.watch("cells.rate");
    trial.take_steps(1);
    assert_eq!(trial.read("cells.k"), [0.0, 0.0, -1.0, -2.0]);
    assert_eq!(trial.sampled("cells.rate"), [0.0]);
}

#[test]
fn what_would_be_misread_is_refused() {
    let mut trial = Trial::new("");
    let ring =
        Vec::from_iter((0..33).map(|at| format!("dx{at}/dt = x{}", (at + 1) % 33))).join("\n");
    for (text, cause) in [
        ("s = randn() : 1 (shared, constant over dt)", "share a random number"),
        ("dv/dt = -s; s = v : 1 (constant over dt)", "never held"),
        ("dv/dt = -v : volt unless refractory", "expected a unit"),
        ("dv/dt = -v : volt (unless refractory", "expected a unit"),
        ("dv/dt = -v : volt (unless refractory) (constant)", "expected a unit"),
        (&ring, "name another method"),
    ] {
        assert_refused(trial.add_neurons("cells", 1, &equations(text)), cause);
    }
    trial.neurons("cells", 1, equations("drate/dt = 0 : 1/(second*meter**-2)"));
    assert_refused(trial.record("cells.rate", 1), "rename");
    trial.add_poisson("cue", 1, 0.0).unwrap();
    trial.give("F = 15*Hz");
    assert_refused(trial.set_text("cue.hertz", "F"), "takes no unit");
    assert_refused(trial.set_text("cue.hertz", "20*(t > 100)"), "only once");
}
