//! From spikes to the synapses that they reach.

use std::collections::HashMap;

use zekit_compiler::number::{Integer, Mask, Number, Word};
use zekit_compiler::trace::{self, Float, Val, Var};

use super::memory::{Network, Subject};
use super::{Delays, Input, Launch, Layout, Pathway, Schedule, Side, bits_within};

/// A team that went through a longer row alone would hold up the step.
const LONGEST_OWNED_ROW: u32 = 2048;
/// How many synapses a work-item fetches at once, if its routine is small.
const UNROLL: u32 = 4;
const SMALL_ROUTINE: f64 = 8.0;
/// A launch of this many work-items fills any GPU, so more only add empty ones.
const ENOUGH_ITEMS: u64 = 1 << 20;

/// The work-items that share some spikes.
#[derive(Clone, Copy)]
pub struct Crew {
    pub copy: Val<u32>,
    pub lane: Val<u32>,
    pub lanes: u32,
}

impl Pathway {
    /// Whether the team that finds a spike delivers it too, which saves a launch in each step.
    pub(super) fn is_owned(&self) -> bool {
        let reads_neurons = self.routine.inputs().iter().any(|it| matches!(it, Input::Neuron(..)));
        let is_short = self.rows.longest <= LONGEST_OWNED_ROW;
        self.side == Side::Pre
            && matches!(self.delays, Delays::Shared(_))
            && is_short
            && !reads_neurons
    }

    fn delay_count(&self) -> u32 {
        if let Delays::Each { count, .. } = self.delays { count } else { 1 }
    }

    /// Its words of spikes, at each delay and in each copy. A kernel has a crew for each.
    pub fn crews(&self, layout: &Layout) -> u64 {
        u64::from(self.words().len() as u32)
            * u64::from(self.delay_count())
            * u64::from(layout.copies)
    }

    /// The words of a row of bits that have its neurons.
    pub fn words(&self) -> std::ops::Range<u32> {
        self.neurons.start / 32..self.neurons.end.div_ceil(32)
    }

    /// How many synapses a spike reaches in one step, on average.
    fn mean_run(&self) -> u32 {
        self.rows.entries.div_ceil(self.neurons.len() as u32).div_ceil(self.delay_count())
    }

    /// The entries of a row that have this delay.
    fn run<T: Float>(&self, network: Network<T>, row: Val<u32>, delay: Val<u32>) -> [Val<u32>; 2] {
        let [start, end] = [row, row + 1].map(|row| match self.rows.starts {
            Some(starts) => network.wiring.load(row + starts),
            None => row * self.rows.longest,
        });
        let Delays::Each { offset, .. } = self.delays else { return [start, end] };
        // Two searches in step, so that their loads overlap.
        let found = [start, start].map(Var::new);
        trace::for_range(0, self.rows.longest.ilog2() + 1, 1, |turn| {
            let reach = Val::from(1_u32 << self.rows.longest.ilog2()).shift_right(turn);
            for (found, least) in found.into_iter().zip([delay, delay + 1]) {
                let (at, fits) = (found.get(), reach.is_at_most(end - found.get()));
                let last = fits.select(at + reach - 1, 0.into());
                let own =
                    network.wiring.load(last / 2 + offset).shift_right((last & 1) * 16) & 0xffff;
                found.set((fits & own.is_below(least)).select(at + reach, at));
            }
        });
        found.map(Var::get)
    }

    /// Delivers the spikes that are `bits` of word `index`, and `delay` steps old.
    pub(super) fn deliver<T: Float>(
        &self,
        network: Network<T>,
        crew: Crew,
        [index, bits]: [Val<u32>; 2],
        delay: Val<u32>,
    ) {
        let routine = &self.routine;
        let is_small = routine.terms.cost(&routine.outputs()) <= SMALL_ROUTINE;
        let unroll =
            if is_small { self.mean_run().div_ceil(crew.lanes).clamp(1, UNROLL) } else { 1 };
        let left = Var::new(bits & bits_within(&self.neurons, index));
        trace::while_loop(
            || !left.get().equals(0.into()),
            || {
                let bits = left.get();
                left.set(bits & (bits - 1));
                let neuron = index * 32 + bits.trailing_zeros();
                let [start, end] = self.run(network, neuron - self.neurons.start, delay);
                trace::for_range(start + crew.lane, end, crew.lanes * unroll, |first| {
                    let entries = (0..unroll).map(|turn| first + turn * crew.lanes);
                    let fetch = |entry: Val<u32>| {
                        (entry, self.fetch(network, crew, neuron, entry.at_most(end - 1)))
                    };
                    for (turn, (entry, (subject, known))) in
                        entries.map(fetch).collect::<Vec<_>>().into_iter().enumerate()
                    {
                        let read = |input| {
                            known
                                .get(&input)
                                .copied()
                                .unwrap_or_else(|| network.read(input, subject))
                        };
                        let is_there = if turn == 0 { true.into() } else { entry.is_below(end) };
                        trace::when(is_there, || network.fire(routine, subject, read));
                    }
                });
            },
        );
    }

    /// An entry's synapse, and those of its inputs that nothing writes.
    fn fetch<T: Float>(
        &self,
        network: Network<T>,
        crew: Crew,
        neuron: Val<u32>,
        entry: Val<u32>,
    ) -> (Subject, HashMap<Input, Val<T>>) {
        let other = network.wiring.load(entry + self.rows.ends);
        let subject = Subject {
            copy: crew.copy,
            element: self.rows.synapses.map_or(entry, |list| network.wiring.load(entry + list)),
            ends: if self.side == Side::Pre { [neuron, other] } else { [other, neuron] },
            pitch: 0,
        };
        let is_fixed = |input: &Input| match input {
            Input::Own(column) => self.routine.stores.iter().all(|store| store.0 != *column),
            _ => matches!(input, Input::Shared(_)),
        };
        let fixed = self.routine.inputs().into_iter().filter(is_fixed);
        (subject, fixed.map(|input| (input, network.read(input, subject))).collect())
    }
}

impl Layout {
    /// How many launches a step takes.
    pub fn launches(&self) -> u32 {
        let is_apart = |side| self.pathways.iter().any(|it| it.side == side && !it.is_owned());
        1 + u32::from(is_apart(Side::Pre)) + u32::from(is_apart(Side::Post))
    }
}

/// The kernel for one side's pathways that no team owns, if there are any.
///
/// A crew takes one word of spikes at one delay, and is about as large as a spike's run of synapses.
pub fn kernel<T: Float>(layout: &Layout, schedule: Schedule, is_post: bool) -> Option<Launch> {
    let is_here = |it: &&Pathway| (it.side == Side::Post) == is_post && !it.is_owned();
    let (pathways, mut groups) = (Vec::from_iter(layout.pathways.iter().filter(is_here)), 0_u32);
    let name = if is_post { "snn_on_post" } else { "snn_on_pre" };
    let kernel = trace::kernel(name, schedule.group_size, || {
        let network = Network::<T>::declare(layout);
        for pathway in &pathways {
            let (first_word, words) = (pathway.words().start, pathway.words().len() as u32);
            let (delays, crews) = (pathway.delay_count(), pathway.crews(layout));
            let affordable = 1 << (ENOUGH_ITEMS / crews).max(8).ilog2();
            let lanes = pathway.mean_run().clamp(1, affordable).next_power_of_two();
            let items = (crews * u64::from(lanes)) as u32;
            let (group, own) = (trace::group_id() - groups, items.div_ceil(schedule.group_size));
            let item = group * schedule.group_size + trace::local_id();
            groups = groups.saturating_add(own);
            trace::when(group.is_below(own.into()) & item.is_below(items.into()), || {
                let (index, rest) = (item / lanes % words + first_word, item / lanes / words);
                let delay = match pathway.delays {
                    Delays::Shared(delay) => delay.into(),
                    Delays::Each { distinct, .. } => network.wiring.load(rest % delays + distinct),
                };
                let crew = Crew { copy: rest / delays, lane: item % lanes, lanes };
                let row = layout.populations[pathway.population].row(
                    layout,
                    network.step - delay,
                    crew.copy,
                );
                pathway.deliver(network, crew, [index, network.words.load(row + index)], delay);
            });
        }
    });
    (groups > 0).then_some((kernel, groups))
}
