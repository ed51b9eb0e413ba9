//! One thread's neurons, and the order of what happens to them in a step.

use std::cell::Cell;
use std::num::Wrapping;
use std::ops::Range;

use fearless_simd::Simd;
use zekit_compiler::simd::Level;
use zekit_compiler::terms::Map;
use zekit_compiler::trace::Float;
use zekit_compiler::with_simd;
use zekit_kernels::snn::{Layout, Neurons, Population, TIDY_STEPS, tidy};

use super::bits;
use super::carrier::Carrier;
use super::inbox::Inbox;
use super::runner::{Program, Runner, Subjects};
use super::view::View;
use crate::snn::plan::Wires;
use crate::{Result, platform};

/// Shares meet at multiples of this many neurons, whose spikes fill a cache line.
const GRAIN: u64 = 512;

/// A network's compiled routines.
pub struct Programs {
    /// The update and the reset of each population that has them.
    populations: Vec<Option<[Program; 2]>>,
    pathways: Vec<Program>,
}

impl Programs {
    pub fn new<T: Float>(layout: &Layout, level: Level) -> Self {
        let both =
            |it: &Neurons| [&it.update, &it.reset].map(|routine| Program::new::<T>(routine, level));
        Self {
            populations: layout
                .populations
                .iter()
                .map(|it| it.neurons.as_ref().map(both))
                .collect(),
            pathways: layout
                .pathways
                .iter()
                .map(|it| Program::new::<T>(&it.routine, level))
                .collect(),
        }
    }
}

/// A share's neurons of one population.
struct Group<T> {
    population: usize,
    neurons: Range<u32>,
    update: Runner<T>,
    reset: Runner<T>,
    /// Those that fired in this step.
    fired: Vec<u32>,
}

pub struct Share<T> {
    groups: Vec<Group<T>>,
    /// One for each pathway, and for each channel.
    carriers: Vec<Carrier<T>>,
    inboxes: Vec<Inbox<T>>,
    /// The copy and the step that would carry on from its last slice.
    next: Option<[u32; 2]>,
    fault: u32,
}

impl<T: Float> Share<T> {
    pub fn new(
        layout: &Layout,
        programs: &Programs,
        wires: &[Wires],
        [part, parts]: [usize; 2],
    ) -> Result<Self> {
        let own = |(number, population): (usize, &Population)| {
            // Small populations go to different shares.
            let (size, part) = (u64::from(population.size), ((part + number) % parts) as u64);
            let edge =
                |part: u64| (size.div_ceil(GRAIN) * part / parts as u64 * GRAIN).min(size) as u32;
            edge(part)..edge(part + 1)
        };
        let own = Vec::from_iter(layout.populations.iter().enumerate().map(own));
        let (mut groups, mut inboxes) = (Vec::new(), Vec::new());
        for (number, (population, programs)) in
            layout.populations.iter().zip(&programs.populations).enumerate()
        {
            let (Some(model), Some([update, reset])) = (&population.neurons, programs) else {
                continue;
            };
            let (neurons, pitch) = (own[number].clone(), population.words() * 32);
            for &channel in &model.channels {
                inboxes.push((channel.number, Inbox::new(channel, model.wait, &neurons)?));
            }
            if !neurons.is_empty() {
                let (update, reset) = (
                    Runner::new(update, &model.update, pitch)?,
                    Runner::new(reset, &model.reset, pitch)?,
                );
                let fired = platform::room_for(neurons.len())?;
                groups.push(Group { population: number, neurons, update, reset, fired });
            }
        }
        inboxes.sort_by_key(|inbox| inbox.0);
        let carriers = layout.pathways.iter().zip(&programs.pathways).zip(wires);
        let carriers = carriers.map(|((pathway, program), wires)| {
            Carrier::new(pathway, program, wires, (parts > 1).then_some(&own))
        });
        let (carriers, inboxes) =
            (carriers.collect::<Result<_>>()?, inboxes.into_iter().map(|inbox| inbox.1).collect());
        Ok(Self { groups, carriers, inboxes, next: None, fault: 0 })
    }

    /// How many bytes one step may allocate.
    pub fn growth(&self) -> u64 {
        self.carriers.iter().map(Carrier::growth).sum()
    }

    /// Forgets the spikes in flight, so that the next slice finds them in the history.
    pub fn forget(&mut self) {
        self.next = None;
    }

    /// The greatest code of a fault since the last call, or 0.
    pub fn take_fault(&mut self) -> u32 {
        let runners = self.groups.iter_mut().flat_map(|it| [&mut it.update, &mut it.reset]);
        let faults = runners.map(|runner| std::mem::take(&mut runner.fault));
        faults.fold(std::mem::take(&mut self.fault), u32::max)
    }

    /// Does some rounds of a slice. Each ends the step before it, and begins its own.
    pub fn turn(&mut self, view: View<T>, rounds: Range<u32>, steps: u32) {
        if rounds.start == 0 {
            self.start(&view, steps);
        }
        with_simd!(view.level, simd => for round in rounds {
            if round > 0 {
                self.end(simd, &view.at(round - 1));
            }
            if round < steps {
                self.begin(simd, &view.at(round));
            }
        });
    }

    fn start(&mut self, view: &View<T>, steps: u32) {
        let follows =
            self.next.replace([view.copy, view.step + steps]) == Some([view.copy, view.step]);
        self.groups
            .iter_mut()
            .flat_map(|it| [&mut it.update, &mut it.reset])
            .for_each(|runner| runner.start(view));
        self.inboxes.iter_mut().for_each(|inbox| inbox.start(view));
        for ((carrier, pathway), wires) in
            self.carriers.iter_mut().zip(&view.layout.pathways).zip(view.wires)
        {
            carrier.start(view, pathway, wires, follows);
        }
    }

    /// Advances the neurons, and finds their spikes.
    #[inline(always)]
    fn begin(&mut self, simd: impl Simd, view: &View<T>) {
        for group in &mut self.groups {
            let population = &view.layout.populations[group.population];
            let model = population.neurons.as_ref().expect("a group has neurons");
            let neurons = group.neurons.start as usize..group.neurons.end as usize;
            if view.step.is_multiple_of(TIDY_STEPS) {
                for &(column, code) in &model.integrated {
                    let is_finite = tidy_all(
                        &view.row(column)[neurons.start..neurons.end.next_multiple_of(32)],
                        neurons.len(),
                    );
                    self.fault = self.fault.max(if is_finite { 0 } else { code });
                }
            }
            sample(view, model, &group.neurons);
            group.update.tick(view);
            let (waits, history) = (view.row(model.wait), view.history(population, 0));
            for first in neurons.clone().step_by(Map::BLOCK) {
                let end = neurons.end.min(first + Map::BLOCK);
                group.update.run_block(view, first..end);
                bits::mark(simd, waits, first as u32..end as u32, history, &mut group.fired);
            }
        }
    }

    /// Delivers the spikes that are due, and resets the neurons that fired.
    #[inline(always)]
    fn end(&mut self, simd: impl Simd, view: &View<T>) {
        let pathways = || view.layout.pathways.iter().zip(view.wires);
        // Every row is on its way from memory before any is needed.
        for (carrier, (pathway, wires)) in self.carriers.iter_mut().zip(pathways()) {
            carrier.aim(simd, view, pathway, &wires.adjacency);
        }
        for (carrier, (pathway, wires)) in self.carriers.iter_mut().zip(pathways()) {
            self.fault =
                self.fault.max(carrier.deliver(view, pathway, &wires.adjacency, &mut self.inboxes));
        }
        for (carrier, (pathway, wires)) in self.carriers.iter().zip(pathways()) {
            carrier.settle(view, pathway, &wires.adjacency, &mut self.inboxes);
        }
        for inbox in &mut self.inboxes {
            inbox.finish(view);
        }
        for group in &mut self.groups {
            let population = &view.layout.populations[group.population];
            for elements in group.fired.chunks(Map::BLOCK) {
                group.reset.tick(view);
                group.reset.run_listed(view, Subjects { elements, ends: [elements; 2] });
                let counts =
                    view.counters(population.neurons.as_ref().expect("a group has neurons").counts);
                elements.iter().for_each(|&neuron| {
                    counts[neuron as usize].update(|count| count.wrapping_add(1))
                });
            }
            group.fired.clear();
        }
    }
}

/// Whether the first `count` are finite. The rest are padding, which must not grow slow either.
#[inline(always)]
fn tidy_all<T: Float>(values: &[Cell<T>], count: usize) -> bool {
    values[count..].iter().for_each(|padding| padding.set(T::of(0.0)));
    let mut are_finite = true;
    for value in values {
        let (tidied, is_finite) = tidy(value.get());
        value.set(tidied);
        are_finite &= is_finite;
    }
    are_finite
}

#[inline(always)]
fn sample<T: Float>(view: &View<T>, model: &Neurons, own: &Range<u32>) {
    for probe in model.probes.iter().filter(|probe| view.step.is_multiple_of(probe.every)) {
        let (first, end) = (probe.neurons.start.max(own.start), probe.neurons.end.min(own.end));
        if first < end {
            let row = probe.row(view.layout, Wrapping(view.place), Wrapping(view.copy)).0 + first
                - probe.neurons.start;
            let values = &view.row(probe.variable)[first as usize..end as usize];
            view.reals[row as usize..]
                .iter()
                .zip(values)
                .for_each(|(sample, value)| sample.set(value.get()));
        }
    }
}
