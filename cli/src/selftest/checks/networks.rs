//! Spiking networks.

use zekit::optimize::Precision;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel};
use zekit::{Device, Result};

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{require, same_bits};

pub fn add(list: &mut List) {
    in_both!(list, "driven neurons fire on time", driven);
    in_both!(list, "delays, noise and learning", learning);
}

fn empty(device: &Device, precision: Precision) -> Result<Network> {
    let mut network = Network::new(Some(device))?;
    network.set_option("precision", precision.name())?;
    Ok(network)
}

fn on_pre(on_pre: &str) -> SynapseModel<'_> {
    SynapseModel { on_pre, ..SynapseModel::default() }
}

fn values(network: &Network, path: &str) -> Result<Vec<f64>> {
    let mut values = vec![0.0; network.shape(path)?.iter().product()];
    network.get(path, &mut values).map(|()| values)
}

/// Vogels and Abbott's network of excitatory and inhibitory currents.
pub fn currents(device: &Device, precision: Precision, size: usize) -> Result<Network> {
    let mut network = empty(device, precision)?;
    let model = NeuronModel {
        equations: "dv/dt = (ge + gi - (v + 49))/20 (unless refractory)
                    dge/dt = -ge/5; dgi/dt = -gi/10",
        threshold: "v > -50",
        reset: "v = -60",
        refractory: "5",
        ..NeuronModel::default()
    };
    network.add_neurons("cells", size, &model)?;
    network.set_text("cells.v", "-60 + 10*rand()")?;
    let (split, rule) = (size * 4 / 5, || Rule::OutDegree(80, true));
    let [some, rest] = [format!("cells[:{split}]"), format!("cells[{split}:]")];
    network.connect("excite", [&some, "cells"], rule(), &on_pre("ge += 1.62"))?;
    network.connect("inhibit", [&rest, "cells"], rule(), &on_pre("gi -= 9"))?;
    Ok(network)
}

/// Neuron `i` is driven so that it crosses its threshold in the middle of step `i + 1` after each
/// reset, and a second population counts the spikes that reach it.
fn driven<T: Number>(subject: &Subject) -> Verdict {
    const SIZE: u32 = 301;
    const STEPS: u32 = 400;
    let mut network = empty(&subject.device, T::PRECISION)?;
    let (equations, none) = ("dv/dt = (drive - v)/20", NeuronModel::default());
    let model = NeuronModel { equations, threshold: "v > 1", reset: "v = 0", ..none };
    network.add_neurons("cells", SIZE as usize, &model)?;
    network.set_text("cells.drive", "1/(1 - exp(-(i + 0.5)*0.1/20))")?;
    let counter = NeuronModel { equations: "heard : 1", ..NeuronModel::default() };
    network.add_neurons("counters", SIZE as usize, &counter)?;
    network.connect("wires", ["cells", "counters"], Rule::OneToOne, &on_pre("heard += 1"))?;
    network.step(STEPS.into())?;
    let expected = Vec::from_iter((1..=SIZE).map(|period| f64::from(STEPS / period)));
    same_bits("spikes fired", &values(&network, "cells.spike_count")?, &expected)?;
    same_bits("spikes received", &values(&network, "counters.heard")?, &expected)
}

fn learning<T: Number>(subject: &Subject) -> Verdict {
    let simulate = |device: &Device| -> Result<_> {
        let mut network = currents(device, T::PRECISION, 601)?;
        network.add_poisson("inputs", 101, 40.0)?;
        let stdp = SynapseModel { equations: "stdp", ..on_pre("ge += w") };
        network.connect("learn", ["inputs", "cells"], Rule::InDegree(9, true), &stdp)?;
        network.set_text("learn.w", "0.5")?;
        network.set_text("learn.delay", "3*rand()")?;
        network.step(200)?;
        Ok([values(&network, "learn.w")?, values(&network, "cells.v")?])
    };
    let [weights, potentials] = simulate(&subject.device)?;
    let has_learnt = weights.iter().any(|&w| w > 0.5) && weights.iter().any(|&w| w < 0.5);
    require(has_learnt, || "the weights did not move both ways".into())?;
    let found = [weights, potentials].concat();
    subject.matches_twin("weights and potentials", &found, |cpu| Ok(simulate(cpu)?.concat()))
}
