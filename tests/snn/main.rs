//! What users may rely on from spiking networks, on the device that ZEKIT_DEVICE names or zekit
//! picks. `tests/conformance` compares the devices.

mod brian;
mod edges;
mod inputs;
mod integrators;
mod plain_loop;
mod porting;
mod published;
mod refusals;
mod rules;
#[path = "../support/mod.rs"]
mod support;
mod synapses;

use std::ops::{Deref, DerefMut};

use zekit::Device;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel, Tuning};

const PRECISIONS: [&str; 2] = ["precision=f64", "precision=f32"];
const ALL_TO_ALL: Rule = Rule::Probability(1.0, true);

fn equations(equations: &str) -> NeuronModel<'_> {
    NeuronModel { equations, ..NeuronModel::default() }
}

fn firing<'a>(text: &'a str, threshold: &'a str, reset: &'a str) -> NeuronModel<'a> {
    NeuronModel { threshold, reset, ..equations(text) }
}

fn on_pre(on_pre: &str) -> SynapseModel<'_> {
    SynapseModel { on_pre, ..SynapseModel::default() }
}

/// A network, with short forms of the calls that must succeed.
struct Trial(Network);

impl Deref for Trial {
    type Target = Network;
    fn deref(&self) -> &Network {
        &self.0
    }
}

impl DerefMut for Trial {
    fn deref_mut(&mut self) -> &mut Network {
        &mut self.0
    }
}

impl Trial {
    /// `options` is a list such as `copies=2 seed=1`.
    fn new(options: &str) -> Self {
        Self::on(None, Tuning::default(), options)
    }

    fn on(device: Option<&Device>, tuning: Tuning, options: &str) -> Self {
        let mut network = Network::tuned(device, tuning).unwrap();
        for (name, value) in options.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            network.set_option(name, value).unwrap();
        }
        Self(network)
    }

    #[track_caller]
    fn neurons(&mut self, name: &str, size: usize, model: NeuronModel) {
        self.add_neurons(name, size, &model).unwrap();
    }

    /// A source for each list of times.
    #[track_caller]
    fn sources(&mut self, name: &str, trains: &[impl AsRef<[f64]>]) {
        let spikes = (0..).zip(trains).flat_map(|(i, it)| it.as_ref().iter().map(move |&t| (i, t)));
        let (neurons, times): (Vec<u32>, Vec<f64>) = spikes.unzip();
        self.add_spike_list(name, trains.len()).unwrap();
        self.set_spikes(name, &neurons, &times).unwrap();
    }

    /// Adds the projection `links`.
    #[track_caller]
    fn link(&mut self, ends: [&str; 2], rule: Rule, model: SynapseModel) {
        self.connect("links", ends, rule, &model).unwrap();
    }

    /// `values` is a list such as `tau = 20; cells.v = rand()`.
    #[track_caller]
    fn give(&mut self, values: &str) {
        for (path, formula) in values.split(';').map(|it| it.split_once('=').unwrap()) {
            self.set_text(path.trim(), formula.trim()).unwrap();
        }
    }

    #[track_caller]
    fn give_each(&mut self, path: &str, values: &[f64]) {
        self.set(path, values, [1, values.len()]).unwrap();
    }

    #[track_caller]
    fn watch(&mut self, path: &str) {
        self.record(path, 1).unwrap();
    }

    #[track_caller]
    fn take_steps(&mut self, steps: u64) {
        self.step(steps).unwrap();
    }

    #[track_caller]
    fn read(&self, path: &str) -> Vec<f64> {
        let [copies, size] = self.shape(path).unwrap();
        let mut values = vec![f64::NAN; copies * size];
        self.get(path, &mut values).unwrap();
        values
    }

    /// The two ends of each synapse.
    #[track_caller]
    fn pairs(&self, name: &str) -> Vec<(u32, u32)> {
        let count = self.shape(name).unwrap()[1];
        let (mut sources, mut targets) = (vec![0; count], vec![0; count]);
        self.synapses(name, &mut sources, &mut targets).unwrap();
        sources.into_iter().zip(targets).collect()
    }

    /// The steps of each neuron's spikes, copy by copy, from a record that starts at neuron 0.
    #[track_caller]
    fn trains(&self, path: &str) -> Vec<Vec<u64>> {
        let record = self.recorded(path).unwrap();
        let [copies, size] = record.shape;
        let mut trains = vec![Vec::new(); copies * size];
        for (spike, &step) in self.spikes(path).unwrap().zip(&record.steps) {
            trains[spike.copy as usize * size + spike.neuron as usize].push(step);
        }
        trains
    }

    #[track_caller]
    fn sampled(&self, path: &str) -> Vec<f64> {
        self.samples(path).unwrap().values.to_vec()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / values.len() as f64
}

fn intervals(train: &[u64]) -> Vec<f64> {
    train.windows(2).map(|pair| (pair[1] - pair[0]) as f64).collect()
}

/// The mean coefficient of variation of the intervals: 0 for clocks, and 1 for Poisson's process.
fn irregularity(trains: &[Vec<u64>]) -> f64 {
    let each = trains.iter().filter(|train| train.len() > 3).map(|train| intervals(train));
    mean(&Vec::from_iter(each.map(|gaps| variance(&gaps).sqrt() / mean(&gaps))))
}

/// Asserts that each value is within `distance` of the one expected.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], distance: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= distance, "value {at} is {found}, not {expected}");
    }
}

/// Asserts that `found` successes are within five standard deviations of their mean.
#[track_caller]
fn assert_binomial(found: f64, trials: f64, chance: f64) {
    assert_close(&[found], &[trials * chance], 5.0 * (trials * chance * (1.0 - chance)).sqrt());
}
