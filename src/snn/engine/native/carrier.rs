//! Takes one pathway's spikes to the synapses that end on a share's neurons.

use std::ops::Range;

use fearless_simd::Simd;
use zekit_compiler::simd::{baseline, prefetch};
use zekit_compiler::terms::Map;
use zekit_compiler::trace::Float;
use zekit_kernels::snn::{Column, Delays, Input, Pathway, Side};

use super::bits;
use super::inbox::Inbox;
use super::runner::{Program, Runner, Subjects};
use super::view::View;
use crate::snn::plan::Wires;
use crate::snn::wiring::Adjacency;
use crate::{Result, platform};

/// Entries in a cache line, and how many lines of a row are asked for ahead of its turn.
const LINE: usize = 16;
const LINES_AHEAD: usize = 8;

/// Entries of one neuron's row.
#[derive(Clone, Copy)]
struct Run {
    neuron: u32,
    start: u32,
    end: u32,
}

impl Run {
    #[inline(always)]
    fn entries(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An amount that needs no arithmetic.
#[derive(Clone, Copy)]
enum Plain<T> {
    Constant(T),
    Shared(Column),
    Own(Column),
}

/// What the synapses do.
enum Work<T> {
    /// They only add these to their targets.
    Add(Vec<Plain<T>>),
    /// With room for a block of synapses, their spiking neurons and their other ends.
    Run(Box<Runner<T>>, Box<[[u32; Map::BLOCK]; 3]>),
}

pub struct Carrier<T> {
    /// Those whose spikes matter.
    neurons: Range<u32>,
    /// The other ends that are the share's, unless all are.
    reach: Option<Range<u32>>,
    fired: Vec<u32>,
    /// What this step's spikes reach.
    runs: Vec<Run>,
    /// If each synapse has its own delay, a ring of steps. Each has the rest of every row whose next
    /// synapse is due then, with the step of its spike.
    flights: Vec<Vec<(Run, u32)>>,
    work: Work<T>,
}

fn plain_amounts<T: Float>(pathway: &Pathway) -> Option<Vec<Plain<T>>> {
    let routine = &pathway.routine;
    let amounts =
        routine.additions.iter().map(|addition| match routine.terms.as_symbol(addition.amount) {
            _ if addition.limit.is_some() || addition.side != Side::Post => None,
            Some(Input::Shared(column)) => Some(Plain::Shared(column)),
            Some(Input::Own(column)) => Some(Plain::Own(column)),
            _ => routine.terms.value(addition.amount).map(|value| Plain::Constant(T::of(value))),
        });
    amounts
        .collect::<Option<_>>()
        .filter(|_| pathway.side == Side::Pre && routine.stores.is_empty())
}

impl<T: Float> Carrier<T> {
    /// `own` has the share's neurons of each population, unless it has them all.
    pub fn new(
        pathway: &Pathway,
        program: &Program,
        wires: &Wires,
        own: Option<&[Range<u32>]>,
    ) -> Result<Self> {
        let work = match plain_amounts(pathway) {
            Some(amounts) => Work::Add(amounts),
            None => Work::Run(
                Box::new(Runner::new(program, &pathway.routine, 0)?),
                Box::new([[0; Map::BLOCK]; 3]),
            ),
        };
        let all = pathway.neurons.clone();
        let (neurons, reach) = match (own, pathway.side) {
            (None, _) => (all, None),
            (Some(own), Side::Pre) if own[pathway.other].is_empty() => (0..0, None),
            (Some(own), Side::Pre) => (all, Some(own[pathway.other].clone())),
            (Some(own), Side::Post) => {
                let own = &own[pathway.population];
                (all.start.max(own.start)..all.end.min(own.end), None)
            }
        };
        // Room for all to fire at once, since a step cannot fail.
        let (fired, runs) =
            (platform::room_for(neurons.len())?, platform::room_for(neurons.len())?);
        let ring =
            wires.delays.last().map_or(0, |&longest| (longest as usize + 1).next_power_of_two());
        let flights = platform::filled(ring, Vec::new)?;
        Ok(Self { neurons, reach, fired, runs, flights, work })
    }

    /// How many bytes the spikes of one step may add to those in flight, in lists that double.
    pub fn growth(&self) -> u64 {
        let rows = if self.flights.is_empty() { 0 } else { self.neurons.len() as u64 };
        2 * rows * (size_of::<(Run, u32)>() + size_of::<Run>()) as u64
    }

    /// Readies it for a slice of a copy. Unless it `follows` the last, it finds what is in flight.
    pub fn start(&mut self, view: &View<T>, pathway: &Pathway, wires: &Wires, follows: bool) {
        if let Work::Run(runner, _) = &mut self.work {
            runner.start(view);
        }
        let Some(&longest) = wires.delays.last().filter(|_| !follows) else { return };
        self.flights.iter_mut().for_each(Vec::clear);
        for age in 1..=longest.min(view.step) {
            self.find(baseline(), view, pathway, &wires.adjacency, age);
            for &run in &self.runs {
                let past = wires.adjacency.delays[run.entries()]
                    .partition_point(|&delay| u32::from(delay) < age);
                launch(
                    &mut self.flights,
                    &wires.adjacency,
                    Run { start: run.start + past as u32, ..run },
                    view.step - age,
                );
            }
        }
    }

    /// Makes `runs` the whole rows of the spikes of `age` steps ago.
    #[inline(always)]
    fn find(
        &mut self,
        simd: impl Simd,
        view: &View<T>,
        pathway: &Pathway,
        adjacency: &Adjacency,
        age: u32,
    ) {
        bits::find(
            simd,
            view.history(&view.layout.populations[pathway.population], age),
            &self.neurons,
            &mut self.fired,
        );
        self.runs.clear();
        for &neuron in &self.fired {
            let (row, longest) = (neuron - pathway.neurons.start, pathway.rows.longest);
            let (start, end) = match pathway.rows.starts {
                Some(_) => (adjacency.starts[row as usize], adjacency.starts[row as usize + 1]),
                None => (row * longest, (row + 1) * longest),
            };
            for entry in (start as usize..end as usize + LINE - 1).step_by(LINE).take(LINES_AHEAD) {
                prefetch(adjacency.ends.as_ptr().wrapping_add(entry));
            }
            self.runs.push(Run { neuron, start, end });
        }
    }

    /// Makes `runs` the synapses that spikes reach in this step.
    #[inline(always)]
    pub fn aim(
        &mut self,
        simd: impl Simd,
        view: &View<T>,
        pathway: &Pathway,
        adjacency: &Adjacency,
    ) {
        if let Delays::Shared(delay) = pathway.delays {
            return self.find(simd, view, pathway, adjacency, delay);
        }
        self.find(simd, view, pathway, adjacency, 0);
        self.runs.drain(..).for_each(|run| launch(&mut self.flights, adjacency, run, view.step));
        let slot = view.step as usize & (self.flights.len() - 1);
        let mut due = std::mem::take(&mut self.flights[slot]);
        for (run, birth) in due.drain(..) {
            let delays = &adjacency.delays[run.entries()];
            let end =
                run.start + delays.iter().take_while(|&&delay| delay == delays[0]).count() as u32;
            self.runs.push(Run { end, ..run });
            launch(&mut self.flights, adjacency, Run { start: end, ..run }, birth);
        }
        self.flights[slot] = due;
    }

    /// Runs the synapses that it has [aimed](Self::aim) at. Gives the greatest code of a fault, or 0.
    #[inline(always)]
    pub fn deliver(
        &mut self,
        view: &View<T>,
        pathway: &Pathway,
        adjacency: &Adjacency,
        inboxes: &mut [Inbox<T>],
    ) -> u32 {
        if let Some(reach) = &self.reach {
            for run in &mut self.runs {
                let ends = &adjacency.ends[run.entries()];
                let before =
                    |neuron: u32| run.start + ends.partition_point(|&end| end < neuron) as u32;
                (run.start, run.end) = (
                    if reach.start == 0 { run.start } else { before(reach.start) },
                    before(reach.end),
                );
            }
        }
        match &mut self.work {
            _ if self.runs.is_empty() => 0,
            Work::Add(amounts) => {
                for (&amount, addition) in amounts.iter().zip(&pathway.routine.additions) {
                    add(view, &self.runs, adjacency, amount, &mut inboxes[addition.channel.number]);
                }
                0
            }
            Work::Run(runner, events) => {
                let (mut count, mut fault) = (0, 0);
                runner.tick(view);
                for run in &self.runs {
                    for entry in run.entries() {
                        events[0][count] =
                            adjacency.synapses.get(entry).copied().unwrap_or(entry as u32);
                        (events[1][count], events[2][count]) = (run.neuron, adjacency.ends[entry]);
                        count += 1;
                        if count == Map::BLOCK {
                            fault = fault.max(fire(
                                view,
                                pathway,
                                runner,
                                events,
                                std::mem::take(&mut count),
                                inboxes,
                            ));
                        }
                    }
                }
                if count > 0 {
                    fault.max(fire(view, pathway, runner, events, count, inboxes))
                } else {
                    fault
                }
            }
        }
    }

    /// Gives the neurons that it has delivered to their input, where those are few.
    #[inline(always)]
    pub fn settle(
        &self,
        view: &View<T>,
        pathway: &Pathway,
        adjacency: &Adjacency,
        inboxes: &mut [Inbox<T>],
    ) {
        for addition in &pathway.routine.additions {
            let inbox = &mut inboxes[addition.channel.number];
            for run in if inbox.is_sparse() { &self.runs[..] } else { &[] } {
                let own = [run.neuron];
                inbox.settle(
                    view,
                    if addition.side == pathway.side {
                        &own
                    } else {
                        &adjacency.ends[run.entries()]
                    },
                );
            }
        }
    }
}

/// Has the rest of a row wait for its first synapse's delay.
#[inline(always)]
fn launch(flights: &mut [Vec<(Run, u32)>], adjacency: &Adjacency, run: Run, birth: u32) {
    if run.start < run.end {
        let due = birth as usize + usize::from(adjacency.delays[run.start as usize]);
        flights[due & (flights.len() - 1)].push((run, birth));
    }
}

#[inline(always)]
fn add<T: Float>(
    view: &View<T>,
    runs: &[Run],
    adjacency: &Adjacency,
    amount: Plain<T>,
    inbox: &mut Inbox<T>,
) {
    let amount = match amount {
        Plain::Constant(amount) => amount,
        Plain::Shared(column) => view.row(column)[0].get(),
        Plain::Own(column) => {
            for run in runs {
                inbox.add(
                    &adjacency.ends[run.entries()],
                    view.row(column)[run.entries()].iter().map(std::cell::Cell::get),
                );
            }
            return;
        }
    };
    for run in runs {
        inbox.add_to_each(&adjacency.ends[run.entries()], amount);
    }
}

#[inline(always)]
fn fire<T: Float>(
    view: &View<T>,
    pathway: &Pathway,
    runner: &mut Runner<T>,
    [elements, own, others]: &[[u32; Map::BLOCK]; 3],
    count: usize,
    inboxes: &mut [Inbox<T>],
) -> u32 {
    let (own, others, mut fault) = (&own[..count], &others[..count], 0);
    let ends = if pathway.side == Side::Pre { [own, others] } else { [others, own] };
    let added = runner.run_listed(view, Subjects { elements: &elements[..count], ends });
    for (addition, amounts) in pathway.routine.additions.iter().zip(added) {
        let (limit, code) = addition
            .limit
            .map_or((T::of(f64::INFINITY), 0), |(limit, code)| (view.row(limit)[0].get(), code));
        let checked = amounts.iter().map(|&amount| {
            let fits = amount.abs() <= limit;
            fault = if fits { fault } else { fault.max(code) };
            if fits { amount } else { T::of(0.0) }
        });
        inboxes[addition.channel.number].add(ends[addition.side as usize], checked);
    }
    fault.max(std::mem::take(&mut runner.fault))
}
