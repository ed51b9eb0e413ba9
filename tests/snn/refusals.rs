//! Bad input is refused with its cause, and changes nothing.

use zekit::snn::{NeuronModel, Rule, SynapseModel};

use crate::support::{Random, assert_refused};
use crate::{ALL_TO_ALL, Trial, equations, firing, on_pre};

fn working() -> Trial {
    let mut trial = Trial::new("dt=1");
    trial.neurons("cells", 4, firing("dv/dt = speed; twice = 2*v", "v > 2.5", "v = 0"));
    trial.add_poisson("noise", 3, 0.0).unwrap();
    trial.add_spike_list("list", 2).unwrap();
    trial.link(["noise", "cells"], ALL_TO_ALL, on_pre("v += w"));
    trial.give("cells.speed = 1; links.w = 1");
    trial
}

#[track_caller]
fn assert_unharmed(mut trial: Trial) {
    trial.take_steps(10 - trial.steps());
    assert_eq!(trial.read("cells.spike_count"), [3.0; 4]);
    assert_eq!(trial.read("links.w"), [1.0; 12]);
}

#[test]
fn options() {
    let mut trial = Trial::new("");
    for (name, values) in [
        ("dt", &["0", "-0.1", "nan", "inf", "fast", ""][..]),
        ("copies", &["0", "-1", "1.5", "1e30"]),
        ("seed", &["-1", "0.5", "1e30"]),
        ("noise", &["loud"]),
        ("precision", &["f16"]),
    ] {
        values.iter().for_each(|value| assert_refused(trial.set_option(name, value), name));
    }
    assert_refused(trial.set_option("copy", "2"), "copies");
    let mut trial = working();
    assert_refused(trial.set_option("dt", "2"), "dt");
    assert_refused(trial.set_option("copies", "2"), "copies");
    trial.take_steps(1);
    assert_refused(trial.set_option("precision", "f32"), "precision");
    assert_unharmed(trial);
}

#[test]
fn neurons() {
    let (mut trial, leaky) = (working(), equations("dv/dt = -v"));
    for (model, cause) in [
        (equations("izhikevic"), "izhikevich"),
        (equations("v' = -v"), "dx/dt"),
        (equations("dv/dt = (1 - v"), "(1 - v"),
        (equations("dv/dt = -v; dv/dt = 1"), "twice"),
        (equations("a = b; b = a"), "itself"),
        (equations("dv/dt = -v : 1 (unless refactory)"), "unless refractory"),
        (equations("dv/dt = -v : 1 (event-driven)"), "event-driven"),
        (equations("g : 1 (summed)"), "summed"),
        (equations("dv/dt = sine(v)"), "sin"),
        (equations("dv/dt = v*xi"), "euler"),
        (equations("dt/dt = 1"), "`t`"),
        (equations("spike_count : 1"), "spike_count"),
        (NeuronModel { method: "rk5", ..leaky }, "rk5"),
        (NeuronModel { method: "exact", ..equations("dv/dt = v^2") }, "linear"),
        (NeuronModel { method: "exponential_euler", ..equations("dv/dt = v^2") }, "linear"),
        (NeuronModel { method: "rk4", ..equations("dv/dt = xi") }, "noise"),
        (NeuronModel { reset: "v = 0", ..leaky }, "threshold"),
        (NeuronModel { threshold: "v + 50", ..leaky }, "condition"),
        (NeuronModel { threshold: "v = 1", ..leaky }, "=="),
        (firing("dv/dt = -v", "v > 1", "V = 0"), "`V`"),
        (firing("dv/dt = -v", "v > 1", "u += 1"), "`u`"),
        (firing("dv/dt = -v", "v > 1", "v == 0"), "never used"),
    ] {
        assert_refused(trial.add_neurons("other", 1, &model), cause);
    }
    for (name, size, cause) in [
        ("cells", 1, "cells"),
        ("a.b", 1, "a.b"),
        ("other", 0, "0"),
        ("other", usize::MAX, "neurons"),
    ] {
        assert_refused(trial.add_neurons(name, size, &leaky), cause);
    }
    trial.neurons("other", 1, leaky);
    trial.take_steps(1);
    assert_refused(trial.add_neurons("late", 1, &leaky), "first");
    assert_unharmed(trial);
}

#[test]
fn projections() {
    let mut trial = working();
    for (ends, rule, cause) in [
        (["cell", "cells"], ALL_TO_ALL, "cells"),
        (["links", "cells"], ALL_TO_ALL, "links"),
        (["cells[2:9]", "cells"], ALL_TO_ALL, "4"),
        (["cells[3:1]", "cells"], ALL_TO_ALL, "3:1"),
        (["cells[::2]", "cells"], ALL_TO_ALL, "::2"),
        (["noise", "cells"], Rule::OneToOne, "3 and 4"),
        (["cells"; 2], Rule::Probability(1.5, true), "1.5"),
        (["cells"; 2], Rule::Probability(f64::NAN, true), "NaN"),
        (["cells"; 2], Rule::InDegree(4, false), "only 3"),
        (["cells"; 2], Rule::OutDegree(usize::MAX, true), "only 4"),
        (["cells"; 2], Rule::List(&[0, 1], &[0]), "as many"),
        (["cells", "cells[2:]"], Rule::List(&[0], &[2]), "target 2"),
    ] {
        assert_refused(trial.connect("more", ends, rule, &on_pre("v += 1")), cause);
    }
    for (model, cause) in [
        (on_pre("u += 1"), "`u`"),
        (on_pre("v = 1"), "+="),
        (on_pre("twice += 1"), "twice"),
        (on_pre("spike_count += 1"), "spike_count"),
        (SynapseModel { equations: "stpd", ..on_pre("") }, "stdp"),
        (SynapseModel { equations: "dx/dt = -x", ..on_pre("") }, "event-driven"),
        (SynapseModel { equations: "dx/dt = -x^2 (event-driven)", ..on_pre("") }, "linear"),
    ] {
        assert_refused(trial.connect("more", ["cells"; 2], ALL_TO_ALL, &model), cause);
    }
    assert_refused(Rule::named("in_degre", 1.0, true), "in_degree");
    assert_refused(Rule::named("in_degree", 0.5, true), "0.5");
    assert_unharmed(trial);
}

#[test]
fn values() {
    let mut trial = working();
    for steps in [0, 1] {
        trial.take_steps(steps);
        for (path, formula, cause) in [
            ("cels.v", "1", "cells"),
            ("cells.sped", "1", "speed"),
            ("cells[4:5].v", "1", "4"),
            ("cells.twice", "1", "twice"),
            ("cells.v", "sped", "speed"),
            ("cells.v", "1 +", "1 +"),
            ("cells.v", "sqrt(2 - i)", "NaN"),
            ("links.w", "sqrt(2 - j)", "NaN"),
            ("noise.hertz", "-1", "-1"),
            ("noise.hertz", "1001", "1000"),
            ("links.delay", "-1", "delay"),
            ("links.delay", "1e9", "delay"),
        ] {
            assert_refused(trial.set_text(path, formula), cause);
        }
        assert_refused(trial.set("cells.v", &[1.0; 3], [1, 3]), "4");
        assert_refused(trial.set("cells.v", &[1.0; 2], [2, 1]), "2");
        assert_refused(trial.set("cells.v", &[2.0, 2.0, f64::NAN, 2.0], [1, 4]), "NaN");
        assert_refused(trial.get("cells.v", &mut [0.0; 5]), "5");
        assert_refused(trial.set_series("cells.v", &[1.0], [1, 1], 1.0), "parameter");
        assert_refused(trial.set_series("cells.speed", &[1.0; 2], [2, 1], 0.0), "interval");
        assert_refused(trial.set_series("cells.speed", &[1.0; 6], [2, 3], 1.0), "3");
    }
    assert_unharmed(trial);
}

#[test]
fn spikes_records_and_durations() {
    let mut trial = working();
    trial.take_steps(5);
    assert_refused(trial.set_spikes("list", &[0], &[4.0]), "from 5 ms");
    assert_refused(trial.set_spikes("list", &[0], &[f64::NAN]), "NaN");
    assert_refused(trial.set_spikes("list", &[2], &[6.0]), "only 2");
    assert_refused(trial.set_spikes("list", &[1, 1], &[6.0, 6.5]), "two spikes");
    assert_refused(trial.set_spikes("noise", &[0], &[6.0]), "not a spike list");
    assert_refused(trial.record("cells.spike", 1), "spike");
    assert_refused(trial.record("cells.spikes", 2), "every");
    assert_refused(trial.record("links.spikes", 1), "spikes");
    assert_refused(trial.recorded("cells.v"), "cells.v");
    for duration in [-1.0, f64::NAN, f64::INFINITY] {
        assert_refused(trial.steps_in(duration), &duration.to_string());
    }
    assert_unharmed(trial);
}

#[test]
fn a_missing_parameter_is_named_and_can_still_be_given() {
    let mut trial = working();
    trial.neurons("other", 1, equations("dv/dt = -v/tau_m"));
    trial.give("taum = 10");
    assert_refused(trial.step(1), "`other.tau_m`");
    assert_refused(trial.step(1), "`taum`");
    trial.give("tau_m = 10");
    assert_unharmed(trial);
}

#[test]
fn a_variable_that_blows_up_is_named() {
    let mut trial = Trial::new("");
    trial.neurons("cells", 40, equations("dv/dt = v^2"));
    trial.give("cells[33:34].v = 1");
    assert_refused(trial.step(1000), "cells.v");
}

/// Whatever comes of a typing mistake, it is no panic and no fault of zekit's.
#[test]
fn mistyped_models_run_or_are_refused() {
    const TEXTS: [&str; 8] = [
        "dv/dt = (I - v)/10 + g : volt (unless refractory)\ndg/dt = -g/5\nI = 2 + sin(t) # drive",
        "v > 1 and g < 9",
        "v = 0; g *= 0.5",
        "2*ms",
        "w : 1\ndx/dt = -x/20 : 1 (event-driven)",
        "g += w; x += 0.1",
        "w = clip(w + x, 0, 1)",
        "cells[1:4]",
    ];
    let (random, mut ran) = (&mut Random(1), 0);
    for _ in 0..600 {
        let mut texts = TEXTS.map(|text| Vec::from_iter(text.chars()));
        let (text, keys) =
            (&mut texts[random.below(8)], Vec::from_iter("vg0-/*=:;()[].,# \nµ".chars()));
        let at = random.below(text.len());
        text.splice(at..at + random.below(2), keys.get(random.below(keys.len() + 6)).copied());
        let texts = texts.map(String::from_iter);
        // Shown if the test fails.
        println!("{texts:?}");
        let [text, threshold, reset, refractory, equations, on_pre, on_post, part] =
            texts.each_ref().map(String::as_str);
        let (mut trial, model) = (Trial::new(""), SynapseModel { equations, on_pre, on_post });
        let outcome = trial
            .add_neurons("cells", 5, &NeuronModel { refractory, ..firing(text, threshold, reset) })
            .and_then(|()| trial.connect("links", [part, "cells"], ALL_TO_ALL, &model))
            .and_then(|()| trial.step(100));
        match outcome {
            Ok(()) => ran += 1,
            refusal => assert_refused(refusal, ""),
        }
    }
    assert!((100..500).contains(&ran), "{ran}");
}
