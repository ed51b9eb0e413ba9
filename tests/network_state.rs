//! A spiking network's checkpoints, and the memory that it holds.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use support::{Random, assert_refused};
use zekit::Device;
use zekit::snn::{Network, NeuronModel, Rule, SynapseModel, Tuning};

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Weighing;

// SAFETY: the system's allocator does the work, and counting needs no allocation of its own.
unsafe impl GlobalAlloc for Weighing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Weighing = Weighing;

const LIF: NeuronModel = NeuronModel {
    equations: "lif",
    threshold: "",
    reset: "",
    refractory: "",
    each_step: "",
    method: "",
};

#[test]
fn a_static_synapse_takes_4_bytes_or_10_with_its_own_weight_and_delay() {
    const NEURONS: usize = 2000;
    let device = Device::cpu(Some(1), None).unwrap();
    let bytes = |degree, [weight, delay]: [&str; 2], interpret| {
        let before = LIVE_BYTES.get();
        let mut network =
            Network::tuned(Some(&device), Tuning { interpret, ..Tuning::default() }).unwrap();
        network.set_option("precision", "f32").unwrap();
        network.add_neurons("cells", NEURONS, &LIF).unwrap();
        let model = SynapseModel { on_pre: "I_e += w", ..SynapseModel::default() };
        network.connect("links", ["cells"; 2], Rule::OutDegree(degree, true), &model).unwrap();
        network.set_text("links.w", weight).and(network.set_text("links.delay", delay)).unwrap();
        network.step(0).unwrap();
        (LIVE_BYTES.get() - before) as f64
    };
    // Kernels have their own copy of the connections, besides the host's.
    for (values, native, with_kernels) in
        [(["1", "1"], 4.0, 8.0), (["rand()", "2*rand()"], 10.0, 16.0)]
    {
        for (interpret, expected) in [(false, native), (true, with_kernels)] {
            let each = (bytes(1500, values, interpret) - bytes(500, values, interpret))
                / (1000 * NEURONS) as f64;
            assert!((each - expected).abs() < 0.1, "{values:?}, {interpret}: {each} bytes");
        }
    }
}

/// It has something of every kind that a checkpoint holds.
fn small(seed: &str) -> Network {
    let mut network = Network::new(None).unwrap();
    network.set_option("seed", seed).and(network.set_option("copies", "2")).unwrap();
    network.add_poisson("noise", 20, 200.0).unwrap();
    network.add_spike_list("cue", 2).unwrap();
    network.add_neurons("cells", 10, &LIF).unwrap();
    let stdp = SynapseModel { equations: "stdp", on_pre: "I_e += gain*w", on_post: "" };
    network.connect("learn", ["noise", "cells"], Rule::InDegree(5, true), &stdp).unwrap();
    let kick = SynapseModel { on_pre: "v += 30", ..SynapseModel::default() };
    network.connect("kick", ["cue", "cells[:2]"], Rule::OneToOne, &kick).unwrap();
    network
        .set_text("learn.delay", "0.1*(i + j)")
        .and(network.set_text("kick.delay", "3"))
        .unwrap();
    network
}

fn paused() -> Network {
    let mut network = small("1");
    network.set_text("gain", "100 + 50*copy").and(network.set_text("learn.w", "rand()")).unwrap();
    network.set_series("cells.I", &[0.0, 100.0, 50.0], [3, 1], 30.0).unwrap();
    network.set_spikes("cue", &[0, 1], &[49.0, 70.0]).unwrap();
    network.run(50.0).unwrap();
    network
}

fn finished(mut network: Network) -> Vec<u8> {
    network.record("cells.spikes", 1).unwrap();
    network.run(50.0).unwrap();
    let kicked = |neuron, time: f64| {
        let mut spikes = network.spikes("cells.spikes").unwrap();
        spikes.any(|spike| spike.neuron == neuron && (spike.time - time).abs() < 0.01)
    };
    assert!(kicked(0, 52.1) && kicked(1, 73.1), "a spike in flight or to come was lost");
    network.save().unwrap()
}

#[test]
fn a_checkpoint_of_format_1_opens_whole() {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/checkpoints/network-1.safetensors");
    let mut network = small("1");
    network.restore_file(path.as_ref()).unwrap();
    assert_eq!(network.steps(), 500);
    assert!(finished(network) == finished(paused()));
}

#[test]
fn a_restore_undoes_whatever_was_set_since() {
    let (mut network, saved) = (paused(), paused().save().unwrap());
    for (path, text) in
        [("gain", "7 + copy"), ("cells.tau_e", "1 + i"), ("extra", "1"), ("noise.hertz", "5")]
    {
        network.set_text(path, text).and(network.run(5.0)).unwrap();
        network.restore(&saved).and(network.run(0.0)).unwrap();
        assert!(network.save().unwrap() == saved, "{path}");
    }
    assert!(finished(network) == finished(paused()));
}

#[test]
fn another_networks_checkpoint_is_refused_by_its_cause() {
    let saved = paused().save().unwrap();
    assert_refused(small("2").restore(&saved), "other synapses or delays");
    let mut narrow = small("1");
    narrow.set_option("precision", "f32").unwrap();
    assert_refused(narrow.restore(&saved), "made in f64");
    narrow.add_poisson("more", 1, 1.0).unwrap();
    assert_refused(narrow.restore(&saved), "`parts`");
}

#[test]
fn a_damaged_checkpoint_changes_nothing() {
    let (mut network, mut random) = (paused(), Random(3));
    let (saved, early) = (network.save().unwrap(), small("1").save().unwrap());
    for _ in 0..200 {
        let (mut damaged, at) = (early.clone(), random.bits() as usize % early.len());
        assert!(network.restore(&damaged[..at]).is_err());
        damaged[at] ^= 1 << (random.bits() % 8);
        assert!(network.restore(&damaged).is_err(), "byte {at}");
    }
    assert!(network.save().unwrap() == saved);
}

#[test]
fn copies_need_no_projection() {
    let mut network = Network::new(None).unwrap();
    network.set_option("copies", "2").unwrap();
    network.add_neurons("cells", 1, &LIF).unwrap();
    network.set("cells.I", &[0.0, 400.0], [2, 1]).and(network.run(20.0)).unwrap();
    let mut counts = [0.0; 2];
    network.get("cells.spike_count", &mut counts).unwrap();
    // 40 mV of drive crosses 20 after 20 ln 2 = 13.9 ms.
    assert_eq!(counts, [0.0, 1.0]);
}
