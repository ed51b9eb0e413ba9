//! The steps of a small spiking network, for those who write the loop themselves.

use zekit_compiler::math::Function;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Val, Var};

use super::argument::Direction::{In, InOut, Out};
use super::argument::{Argument, COUNT, Inputs, Role};
use super::entries::{buffer, value};
use super::{Body, Entry, GROUP_SIZE, schedule};

const TARGETS: &str = "targets";
const STEPS: &str = "steps";
/// A launch cannot be cut into slices, and with more it could outlast a small GPU's watchdog.
const MAX_TRAINS: u32 = 1 << 10;
const MAX_STEPS: u32 = 1 << 16;

const DT: Argument = value("dt", Role::Float, "The length of a step.");
const TAU: Argument = value("tau", Role::Float, "The time constant, in the same unit.");

const fn size(name: &'static str, most: u32, description: &'static str) -> Argument {
    value(name, Role::Size { least: 0, most }, description)
}

pub const NEURONS: Entry = Entry {
    name: "snn_neuron_update",
    description: "One exact step of leaky integrate-and-fire neurons.",
    arguments: &[
        buffer("potentials", InOut, &[COUNT], "Each neuron's membrane potential."),
        buffer("waits", InOut, &[COUNT], "Steps until each is free again; 0 at the start."),
        buffer("inputs", In, &[COUNT], "Each one's current times its resistance."),
        buffer("spikes", Out, &[COUNT], "1 if it fired, or else 0."),
        size(COUNT, u32::MAX, "How many neurons there are."),
        DT,
        TAU,
        value("rest", Role::Float, "Where a potential settles without input."),
        value("threshold", Role::Float, "A neuron fires when it is above this."),
        value("reset", Role::Float, "The potential after a spike."),
        value("refractory", Role::Float, "The shortest time between spikes, to the nearest step."),
    ],
    body: Body::Spiking(Stage::Neurons),
};

pub const TRACES: Entry = Entry {
    name: "stdp_trace_decay",
    description: "One exact step of the traces that spikes leave.",
    arguments: &[
        buffer("traces", InOut, &[COUNT], "Each neuron's trace."),
        buffer("spikes", In, &[COUNT], "1 if it fired in this step, or else 0."),
        size(COUNT, u32::MAX, "How many neurons there are."),
        DT,
        TAU,
    ],
    body: Body::Spiking(Stage::Traces),
};

pub const PLASTICITY: Entry = Entry {
    name: "stdp_plasticity",
    description: "One step of additive STDP, from traces that include this step's spikes. \
        Spikes in the same step count as the source's first.",
    arguments: &[
        buffer("weights", InOut, &[COUNT, TARGETS], "From each source to each target."),
        buffer("pre_spikes", In, &[COUNT], "1 if a source fired in this step, or else 0."),
        buffer("pre_traces", In, &[COUNT], "The sources' traces, from `stdp_trace_decay`."),
        buffer("post_spikes", In, &[TARGETS], "The targets' spikes."),
        buffer("post_traces", In, &[TARGETS], "The targets' traces."),
        size(COUNT, u32::MAX, "How many sources there are."),
        size(TARGETS, u32::MAX, "How many targets there are."),
        value("potentiation", Role::Float, "The gain if a target fires just after its source."),
        value("depression", Role::Float, "The loss if it fires just before."),
        value("lowest", Role::Float, "The lower bound of a weight."),
        value("highest", Role::Float, "The upper bound."),
    ],
    body: Body::Spiking(Stage::Plasticity),
};

pub const CORRELATION: Entry = Entry {
    name: "snn_correlation",
    description: "The coincidences between every two spike trains, within a window.",
    arguments: &[
        buffer("spikes", In, &[STEPS, COUNT], "Each train's spikes in each step: whole numbers."),
        buffer("coincidences", Out, &[COUNT, COUNT], "Pairs of spikes; exact up to 2^24."),
        size(COUNT, MAX_TRAINS, "How many trains there are."),
        size(STEPS, MAX_STEPS, "How long they are."),
        value("window", Role::Word, "The most steps between two spikes that coincide."),
    ],
    body: Body::Spiking(Stage::Correlation),
};

/// What an entry computes.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Neurons,
    Traces,
    Plasticity,
    Correlation,
}

impl Stage {
    pub fn equation(self) -> &'static str {
        match self {
            Self::Neurons => {
                "waits[i] = max(waits[i] - 1, 0); if that is 0, potentials[i] += \
                 (rest + inputs[i] - potentials[i])*(1 - exp(-dt/tau)), and if it is then above \
                 threshold, spikes[i] = 1, potentials[i] = reset and waits[i] = round(refractory/dt)"
            }
            Self::Traces => "traces[i] = traces[i]*exp(-dt/tau) + spikes[i]",
            Self::Plasticity => {
                "if pre_spikes[i], weights[i, j] -= depression*(post_traces[j] - post_spikes[j]); \
                 then if post_spikes[j], weights[i, j] += potentiation*pre_traces[i]; \
                 each change is clipped to [lowest, highest]"
            }
            Self::Correlation => {
                "coincidences[i, j] = sum(spikes[s, i]*spikes[t, j]) over abs(s - t) <= window"
            }
        }
    }

    /// The groups that give each work-item one piece or pair, for the entry's sizes by name.
    pub fn groups(self, size: impl Fn(&str) -> u32) -> u32 {
        match self {
            Self::Neurons | Self::Traces => schedule::groups_for_elements(size(COUNT)),
            Self::Plasticity => (size(COUNT) * size(TARGETS)).div_ceil(GROUP_SIZE),
            Self::Correlation => (size(COUNT) * size(COUNT)).div_ceil(GROUP_SIZE),
        }
    }

    pub(super) fn trace(self, inputs: &Inputs) {
        match self {
            Self::Neurons => neurons(inputs),
            Self::Traces => traces(inputs),
            Self::Plasticity => plasticity(inputs),
            Self::Correlation => correlation(inputs),
        }
    }
}

/// `exp(-dt/tau) - 1`, which keeps its digits however short the step is.
fn leak(inputs: &Inputs) -> Val<f32> {
    let exponent = -(inputs.float("dt") / inputs.float("tau"));
    Val::math(Function::Expm1, exponent, exponent)
}

fn neurons(inputs: &Inputs) {
    let [potentials, waits, drives, spikes] =
        ["potentials", "waits", "inputs", "spikes"].map(|name| inputs.buffer(name));
    let [rest, threshold, reset] = ["rest", "threshold", "reset"].map(|name| inputs.float(name));
    let pause = (inputs.float("refractory") / inputs.float("dt")).round_even();
    let ([zero, one], leak) = ([0.0, 1.0].map(Val::<f32>::of), leak(inputs));
    schedule::for_each_piece(inputs.word(COUNT), |piece| {
        let [old, waited, drive] = [potentials, waits, drives].map(|memory| piece.load(memory));
        let next = Vec::from_iter((0..old.len()).map(|at| {
            let wait = (waited[at] - one).at_least(zero);
            let is_free = wait.equals(zero);
            let moved = (old[at] - (rest + drive[at])).fma(leak, old[at]);
            let fires = is_free & moved.is_above(threshold);
            let potential = fires.select(reset, is_free.select(moved, old[at]));
            [potential, fires.select(pause, wait), fires.select(one, zero)]
        }));
        for (place, memory) in [potentials, waits, spikes].into_iter().enumerate() {
            memory.store_many(piece.first, &Vec::from_iter(next.iter().map(|it| it[place])));
        }
    });
}

fn traces(inputs: &Inputs) {
    let ([traces, spikes], leak) = (["traces", "spikes"].map(|it| inputs.buffer(it)), leak(inputs));
    schedule::for_each_piece(inputs.word(COUNT), |piece| {
        let pairs = piece.load(traces).into_iter().zip(piece.load(spikes));
        let next = Vec::from_iter(pairs.map(|(old, spike)| old.fma(leak, old) + spike));
        traces.store_many(piece.first, &next);
    });
}

/// Visits each element of a matrix, with its row and column.
fn for_each_pair([rows, columns]: [Val<u32>; 2], visit: impl FnOnce(Val<u32>, [Val<u32>; 2])) {
    schedule::for_each_tile(rows * columns, GROUP_SIZE, |first| {
        let pair = first + trace::local_id();
        trace::when(pair.is_below(rows * columns), || {
            // The division may be lifted out of the loop, and so run when there are no columns.
            let row = pair / columns.at_least(1.into());
            visit(pair, [row, pair - row * columns]);
        });
    });
}

/// Only the weights of neurons that fired are touched.
fn plasticity(inputs: &Inputs) {
    let (weights, read) = (inputs.buffer("weights"), |name, at| inputs.buffer(name).load(at));
    let [potentiation, depression, lowest, highest] =
        ["potentiation", "depression", "lowest", "highest"].map(|name| inputs.float(name));
    let clip = |weight: Val<f32>| weight.maximum(lowest).minimum(highest);
    for_each_pair([COUNT, TARGETS].map(|name| inputs.word(name)), |pair, [source, target]| {
        let spikes = [read("pre_spikes", source), read("post_spikes", target)];
        let [pre_fired, post_fired] = spikes.map(|spike| spike.is_above(Real::of(0.0)));
        trace::when(pre_fired | post_fired, || {
            let (old, earlier) = (weights.load(pair), read("post_traces", target) - spikes[1]);
            let lowered = pre_fired.select(clip((-depression).fma(earlier, old)), old);
            let raised = clip(potentiation.fma(read("pre_traces", source), lowered));
            weights.store(pair, post_fired.select(raised, lowered));
        });
    });
}

/// The window slides along the second train, so its width costs nothing.
fn correlation(inputs: &Inputs) {
    let [count, steps] = [COUNT, STEPS].map(|name| inputs.word(name));
    let (window, zero) = (inputs.word("window").at_most(steps), Val::<f32>::of(0.0));
    for_each_pair([count; 2], |pair, [own, other]| {
        // A step before the first has wrapped round, and so is past the last too.
        let spikes = |step: Val<u32>, train: Val<u32>| {
            let there = inputs.buffer("spikes").load(step.at_most(steps - 1) * count + train);
            step.is_below(steps).select(there, zero)
        };
        let (nearby, total) = (Var::new(zero), Var::new(zero));
        trace::for_range(0, window, 1, |step| nearby.set(nearby.get() + spikes(step, other)));
        trace::for_range(0, steps, 1, |step| {
            let within = nearby.get() + spikes(step + window, other);
            total.set(spikes(step, own).fma(within, total.get()));
            nearby.set(within - spikes(step - window, other));
        });
        inputs.buffer("coincidences").store(pair, total.get());
    });
}
