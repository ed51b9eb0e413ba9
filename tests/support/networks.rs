//! Small networks that between them use every path of the engines.

use zekit::Result;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel};

pub struct Case {
    pub name: &'static str,
    pub build: fn(&mut Network) -> Result<()>,
    /// What to record, and how often.
    pub records: &'static [(&'static str, u64)],
    /// What to read at the end.
    pub values: &'static [&'static str],
}

pub const CASES: [Case; 4] = [
    Case {
        name: "currents",
        build: currents,
        records: &[("cells.spikes", 1), ("cells[500:530].v", 3), ("cells[40:1100].rate", 10)],
        values: &["cells.v", "cells.gi", "cells.spike_count"],
    },
    Case {
        name: "plastic",
        build: plastic,
        records: &[("cells.spikes", 1), ("inputs.spikes", 1), ("learn[5:9].w", 50)],
        values: &["cells.v", "learn.w", "learn.x", "mixed.u", "inputs.spike_count"],
    },
    Case {
        name: "batch",
        build: batch,
        records: &[("cells.spikes", 1), ("cells[3].drive", 20), ("cells.v", 64)],
        values: &["cells.v", "cells.fatigue", "cells.mark"],
    },
    Case {
        name: "conductances",
        build: conductances,
        records: &[("axons.spikes", 1), ("adapting.spikes", 1)],
        values: &["axons.m", "adapting.w"],
    },
];

fn on_pre(on_pre: &str) -> SynapseModel<'_> {
    SynapseModel { on_pre, ..SynapseModel::default() }
}

fn set(network: &mut Network, values: &[(&str, &str)]) -> Result<()> {
    values.iter().try_for_each(|(path, text)| network.set_text(path, text))
}

/// Shared weights and delays, rows of both kinds, and a weight for each synapse.
fn currents(network: &mut Network) -> Result<()> {
    let model = NeuronModel {
        equations: "dv/dt = (ge + gi - (v + 49))/20 (unless refractory); dge/dt = -ge/5; dgi/dt = -gi/10",
        threshold: "v > -50",
        reset: "v = -60",
        refractory: "5",
        ..NeuronModel::default()
    };
    network.add_neurons("cells", 1501, &model)?;
    network.connect(
        "excite",
        ["cells[:1200]", "cells"],
        Rule::OutDegree(40, true),
        &on_pre("ge += 1.62"),
    )?;
    network.connect(
        "inhibit",
        ["cells[1200:]", "cells"],
        Rule::Probability(0.03, false),
        &on_pre("gi -= w"),
    )?;
    network.connect(
        "kick",
        ["cells[7:99]", "cells[3:]"],
        Rule::InDegree(3, true),
        &on_pre("v += w"),
    )?;
    let values = [("cells.v", "-60 + 10*rand()"), ("inhibit.w", "9"), ("kick.w", "0.5 + rand()")];
    set(network, &values)
        .and_then(|()| set(network, &[("inhibit.delay", "1.3"), ("kick.delay", "0.2")]))
}

/// Sources, learning, a delay for each synapse, and synapses that read and draw.
fn plastic(network: &mut Network) -> Result<()> {
    network.add_poisson("inputs", 700, 40.0)?;
    network.add_spike_list("cue", 3)?;
    network.set_spikes("cue", &[0, 2, 1, 0], &[0.0, 3.3, 3.3, 21.0])?;
    let model = NeuronModel {
        equations: "dv/dt = -v/tau + 0.05*xi; tau : ms",
        threshold: "v > 1",
        reset: "v = 0.2*rand()",
        ..NeuronModel::default()
    };
    network.add_neurons("cells", 1100, &model)?;
    let stdp = SynapseModel { equations: "stdp", ..on_pre("v += 0.3*w") };
    network.connect("learn", ["inputs", "cells"], Rule::InDegree(25, true), &stdp)?;
    let mixed = SynapseModel { equations: "u : 1", ..on_pre("u += 1; v += (0.5 - v)*0.01*rand()") };
    network.connect("mixed", ["cells", "cells"], Rule::OutDegree(9, false), &mixed)?;
    network.connect(
        "prompt",
        ["cue", "cells"],
        Rule::Probability(1.0, true),
        &on_pre("v += 0.4"),
    )?;
    let values =
        [("cells.tau", "10 + i/100"), ("learn.w", "rand()"), ("inputs.hertz", "20 + i/10")];
    set(network, &values)
        .and_then(|()| set(network, &[("learn.delay", "3*rand()"), ("mixed.delay", "0.1*(j % 7)")]))
}

/// Copies with their own parameters, whatever varies in time, and synapses that act backwards.
fn batch(network: &mut Network) -> Result<()> {
    network.set_option("copies", "5")?;
    let model = NeuronModel {
        equations: "dv/dt = (drive - v - fatigue)/5; dfatigue/dt = -fatigue/30; mark : 1
                    drive = gain*(1 + 0.5*sin(t)) + pulse + pattern",
        threshold: "v > 1",
        reset: "v = 0; mark = t + pattern",
        refractory: "1 + 0.1*i",
        each_step: "v += 0.01*poisson(1.5)",
        method: "rk4",
    };
    network.add_neurons("cells", 45, &model)?;
    let both_ways = SynapseModel {
        on_post: "fatigue_pre += 0.002*v_pre",
        ..on_pre("v += J; fatigue_pre += 0.001")
    };
    network.connect("links", ["cells", "cells"], Rule::Probability(0.2, false), &both_ways)?;
    network.set_series("pulse", &[0.0, 0.5, -0.2, 0.1], [4, 1], 7.0)?;
    let pattern = Vec::from_iter((0..3 * 45).map(|at| f64::from(at % 11) / 20.0));
    network.set_series("cells.pattern", &pattern, [3, 45], 9.0)?;
    set(network, &[("gain", "0.6 + copy/5"), ("J", "0.01*copy"), ("links.delay", "0.5")])
}

/// The larger built-in models, and a row too long for one team.
fn conductances(network: &mut Network) -> Result<()> {
    network.add_neurons(
        "axons",
        33,
        &NeuronModel { equations: "hodgkin_huxley", ..NeuronModel::default() },
    )?;
    network.add_neurons(
        "adapting",
        2100,
        &NeuronModel { equations: "adex", ..NeuronModel::default() },
    )?;
    network.connect(
        "wide",
        ["axons", "adapting"],
        Rule::Probability(1.0, true),
        &on_pre("g_e += 0.6"),
    )?;
    set(network, &[("axons.I", "700 + 30*i"), ("adapting.I", "300*rand()")])
}
