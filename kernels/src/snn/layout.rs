//! A network as numbers in four arrays, and what to compute on them.
//!
//! `reals` has the variables and parameters. `words` has the clock, the seed, histories, counts and
//! times. `wiring` never changes. `sums` has input that is on its way to the neurons, and is all zeros
//! between slices, so the CPU's engine keeps its own.

use std::ops::Range;

use zekit_compiler::terms::{Term, Terms};

/// Where `words` has the number of the slice's first step.
pub const CLOCK: u32 = 0;
/// Where it has the seed's two halves.
pub const SEED: u32 = 1;
/// Where `sums` has the greatest code of a fault, or 0.
pub const FAULT: u32 = 0;

/// Everything that an engine needs to know.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// How many copies there are.
    pub copies: u32,
    /// Whether each copy has its own random numbers.
    pub has_own_noise: bool,
    /// The most steps in a slice: a power of two. No slice runs past a multiple of it.
    pub slice: u32,
    /// The populations.
    pub populations: Vec<Population>,
    /// Every `on_pre`, and then every `on_post`.
    pub pathways: Vec<Pathway>,
    /// The lengths of `reals`, `words`, `wiring` and `sums`.
    pub lengths: [u32; 4],
}

/// A row of numbers for each copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Column {
    /// Where the first starts.
    pub offset: u32,
    /// From one to the next: 0 if the copies share it.
    pub stride: u32,
}

/// One end of a synapse.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Pre,
    Post,
}

/// Where a routine gets a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The neuron's or the synapse's own.
    Own(Column),
    /// That of one of the synapse's neurons.
    Neuron(Side, Column),
    /// The only one of its row.
    Shared(Column),
    /// The one at the step's place in its slice.
    Timed(Column),
    /// The neuron's own, in the row of the step.
    Series(Series),
    /// A [random number](super::draw).
    Draw(Draw),
    /// The steps since the synapse's last event, which this column of `words` keeps.
    Elapsed(Column),
}

/// Rows of a number for each neuron, of which the last holds for ever.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Series {
    pub offset: u32,
    pub rows: u32,
    /// The steps that a row lasts.
    pub interval: u32,
}

/// One call of `rand()` or `randn()` in a text.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    pub is_normal: bool,
    /// Differs from that of every other.
    pub purpose: u32,
}

/// What to compute for a neuron or a synapse. Everything is read before anything is written.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// The terms that the rest name.
    pub terms: Terms<Input>,
    /// New values of its own.
    pub stores: Vec<(Column, Term)>,
    /// The places among those that must not be NaN, each with its fault's code.
    pub checks: Vec<(usize, u32)>,
    /// What a synapse gives its neurons.
    pub additions: Vec<Addition>,
    /// The column of `words` that gets the step, as that of the synapse's last event.
    pub stamp: Option<Column>,
}

impl Routine {
    /// What it stores, and then what it adds.
    pub fn outputs(&self) -> Vec<Term> {
        self.stores
            .iter()
            .map(|store| store.1)
            .chain(self.additions.iter().map(|it| it.amount))
            .collect()
    }

    /// What it reads.
    pub fn inputs(&self) -> Vec<Input> {
        self.terms.symbols(&self.outputs())
    }
}

/// An amount for a neuron's variable.
#[derive(Clone, Copy, Debug)]
pub struct Addition {
    /// Whose it is.
    pub side: Side,
    /// Where it goes.
    pub channel: Channel,
    /// How much.
    pub amount: Term,
    /// Unless it is sure to fit: the greatest magnitude that does, and the fault's code.
    pub limit: Option<(Column, u32)>,
}

/// The input to one variable of a population, in whole quanta.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// Its place among all of the network's.
    pub number: usize,
    /// The variable.
    pub variable: Column,
    /// Whether a refractory neuron ignores it.
    pub is_held: bool,
    /// Whether a sum has two words.
    pub is_wide: bool,
    /// The quantum, and after it its inverse.
    pub scale: Column,
    /// Its sums for even steps, and then those for odd ones.
    pub sums: Column,
}

/// Neurons of one kind.
#[derive(Clone, Debug)]
pub struct Population {
    /// How many each copy has.
    pub size: u32,
    /// Rows of bits in `words`: for each step, those of each copy.
    pub history: u32,
    /// How many steps it keeps: a power of two.
    pub history_steps: u32,
    /// None if the host writes its history.
    pub neurons: Option<Neurons>,
}

impl Population {
    /// The words in one copy's row of bits. Its columns have room for as many whole words.
    pub fn words(&self) -> u32 {
        self.size.div_ceil(32)
    }
}

/// What a population with a state does.
#[derive(Clone, Debug)]
pub struct Neurons {
    /// Advances a neuron by a step, and makes its `wait` negative if it fires.
    pub update: Routine,
    /// Ends the step of one that fired.
    pub reset: Routine,
    /// Zero unless it has just fired, or is refractory.
    pub wait: Column,
    /// Its spikes so far, in `words`.
    pub counts: Column,
    /// Its input.
    pub channels: Vec<Channel>,
    /// The variables to [tidy](super::tidy), each with its fault's code.
    pub integrated: Vec<(Column, u32)>,
    /// What is sampled at the start of a step.
    pub probes: Vec<Probe>,
}

/// Samples of a variable: a row for each sample of the slice, in it for each copy, of `neurons`.
#[allow(missing_docs)]
#[derive(Clone, Debug)]
pub struct Probe {
    pub variable: Column,
    pub neurons: Range<u32>,
    /// A step is sampled if its number is a multiple of this.
    pub every: u32,
    pub offset: u32,
}

/// What the spikes of some neurons do to one projection's synapses.
#[derive(Clone, Debug)]
pub struct Pathway {
    /// Whose spikes.
    pub side: Side,
    /// The population that they come from.
    pub population: usize,
    /// That at the synapses' other end.
    pub other: usize,
    /// Its neurons that have a row of synapses.
    pub neurons: Range<u32>,
    /// Those rows.
    pub rows: Rows,
    /// When a spike reaches each synapse.
    pub delays: Delays,
    /// What it does there.
    pub routine: Routine,
}

/// Rows of synapses, in `wiring`.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    /// Where each row's first entry is listed, and last the count; unless all are `longest`.
    pub starts: Option<u32>,
    /// Where each entry's other neuron is listed.
    pub ends: u32,
    /// Where each entry's synapse is listed, unless that is the entry's own number.
    pub synapses: Option<u32>,
    /// Entries in the longest row.
    pub longest: u32,
    /// Entries in all.
    pub entries: u32,
}

/// Delays, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delays {
    /// One for all.
    Shared(u32),
    /// One for each synapse, in order within a row.
    Each {
        /// Where `wiring` has them, two to a word.
        offset: u32,
        /// Where it lists those that differ.
        distinct: u32,
        /// How many those are.
        count: u32,
    },
}
