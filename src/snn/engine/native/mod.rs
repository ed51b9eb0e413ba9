//! The CPU's engine.
//!
//! Threads take whole copies, or else each takes a *share* of every population: it advances those
//! neurons, and runs the synapses that end on them. So no two write the same number, and they meet
//! only once in a step.

mod bits;
mod carrier;
mod inbox;
mod runner;
mod share;
mod view;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;

use bytemuck::Pod;
use zekit_compiler::trace::Float;
use zekit_kernels::snn::{Input, Layout, Side};

use super::{Engine, visit_nonzero};
use crate::platform::{self, lock};
use crate::runtime::{Cores, Rounds};
use crate::snn::Tuning;
use crate::snn::plan::{Array, Plan, Wires};
use crate::{Device, Result};
use share::{Programs, Share};
use view::View;

/// One operation on a vector of neurons.
const VECTOR_SECONDS: f64 = 0.25e-9;
/// What a routine's loads, stores and spikes cost, in operations.
const ROUTINE_COST: f64 = 6.0;
/// One synaptic event, and how many a synapse is taken to have in a step.
const EVENT_SECONDS: f64 = 2e-9;
const USUAL_EVENTS: f64 = 5e-4;
const STEP_SECONDS: f64 = 50e-9;
/// The least work in a step that is worth meeting another thread for.
const SHARE_SECONDS: f64 = 1.5e-6;
const CACHE_LINE: usize = 64;

/// Numbers that start on a cache line.
struct Aligned<T> {
    room: Vec<T>,
    start: usize,
}

impl<T: Pod> Aligned<T> {
    fn zeros(length: usize) -> Result<Self> {
        let room = platform::zeros::<T>(length + CACHE_LINE)?;
        Ok(Self { start: room.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>(), room })
    }

    fn get(&self) -> &[T] {
        &self.room[self.start..]
    }

    fn get_mut(&mut self) -> &mut [T] {
        &mut self.room[self.start..]
    }
}

pub struct Native<T> {
    device: Device,
    reals: Aligned<T>,
    words: Aligned<u32>,
    wires: Vec<Wires>,
    /// One for each part of a copy, or else for each thread that takes whole copies.
    shares: Vec<Mutex<Share<T>>>,
    is_split: bool,
    /// What one thread takes for a step of a copy.
    step_seconds: f64,
}

fn step_seconds<T>(layout: &Layout, cores: &Cores) -> f64 {
    let lanes = f64::from(cores.level().vector_bytes()) / size_of::<T>() as f64;
    let neurons = layout.populations.iter().filter_map(|population| {
        let update = &population.neurons.as_ref()?.update;
        let draws = update.inputs().iter().filter(|input| matches!(input, Input::Draw(_))).count();
        let cost = update.terms.cost(&update.outputs()) + ROUTINE_COST + 40.0 * draws as f64;
        Some(f64::from(population.size) / lanes * cost * VECTOR_SECONDS)
    });
    let synapses = layout.pathways.iter().map(|it| {
        f64::from(it.rows.entries)
            * USUAL_EVENTS
            * EVENT_SECONDS
            * (1 + it.routine.stores.len()) as f64
    });
    neurons.chain(synapses).sum::<f64>() + STEP_SECONDS
}

/// Whether no synapse reads or adds to its source, which another thread may have.
fn can_split(layout: &Layout) -> bool {
    layout.pathways.iter().all(|pathway| {
        pathway.routine.additions.iter().all(|addition| addition.side == Side::Post)
            && !pathway
                .routine
                .inputs()
                .iter()
                .any(|input| matches!(input, Input::Neuron(Side::Pre, _)))
    })
}

impl<T: Float> Native<T> {
    pub fn new(plan: &Plan, device: &Device, tuning: Tuning) -> Result<Self> {
        let (layout, cores) = (&plan.layout, device.cores().expect("it is the host"));
        let (step_seconds, copies) = (step_seconds::<T>(layout, cores), layout.copies as usize);
        let worth = ((step_seconds / SHARE_SECONDS) as usize).min(cores.threads());
        let parts =
            tuning.parts.map_or(if worth > copies { worth } else { 1 }, |parts| parts.get().into());
        let (is_split, programs) =
            (parts > 1 && can_split(layout), Programs::new::<T>(layout, cores.level()));
        let share = |part| {
            Share::new(
                layout,
                &programs,
                &plan.wires,
                if is_split { [part, parts] } else { [0, 1] },
            )
            .map(Mutex::new)
        };
        Ok(Self {
            reals: Aligned::zeros(layout.lengths[Array::Reals as usize] as usize)?,
            words: Aligned::zeros(layout.lengths[Array::Words as usize] as usize)?,
            wires: plan.wires.clone(),
            shares: (0..if is_split { parts } else { copies.min(cores.threads()) })
                .map(share)
                .collect::<Result<_>>()?,
            device: device.clone(),
            is_split,
            step_seconds,
        })
    }
}

/// A slice of one copy, with a round before its first step and one after each.
struct Split<'a, T> {
    view: View<'a, T>,
    shares: &'a [Mutex<Share<T>>],
    steps: u32,
}

impl<T: Float> Rounds for Split<'_, T> {
    type Worker = ();

    fn task(&self, (): &mut (), round: u64, task: usize) {
        lock(&self.shares[task]).turn(self.view, round as u32..round as u32 + 1, self.steps);
    }

    fn next(&self, round: u64) -> bool {
        round < self.steps.into()
    }
}

impl<T: Float> Engine for Native<T> {
    fn write(&mut self, array: Array, offset: usize, bytes: &[u8]) -> Result<()> {
        let all: &mut [u8] = match array {
            Array::Reals => bytemuck::cast_slice_mut(self.reals.get_mut()),
            _ => bytemuck::cast_slice_mut(self.words.get_mut()),
        };
        all[offset..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn read(&self, array: Array, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let all: &[u8] = match array {
            Array::Reals => bytemuck::cast_slice(self.reals.get()),
            _ => bytemuck::cast_slice(self.words.get()),
        };
        bytes.copy_from_slice(&all[offset..][..bytes.len()]);
        Ok(())
    }

    fn growth(&self) -> u64 {
        self.shares.iter().map(|share| lock(share).growth()).sum()
    }

    fn jump(&mut self, _: u32) -> Result<()> {
        self.shares.iter().for_each(|share| lock(share).forget());
        Ok(())
    }

    fn run(&mut self, layout: &Layout, steps: Range<u32>) -> Result<u32> {
        let (cores, count) = (self.device.cores().expect("it is the host"), steps.len() as u32);
        let view = View {
            layout,
            wires: &self.wires,
            reals: Cell::from_mut(self.reals.get_mut()).as_slice_of_cells(),
            words: Cell::from_mut(self.words.get_mut()).as_slice_of_cells(),
            level: cores.level(),
            copy: 0,
            step: steps.start,
            place: 0,
        };
        let (shares, slice_seconds) = (&self.shares[..], self.step_seconds * f64::from(count));
        if self.is_split {
            for copy in 0..layout.copies {
                let job = Split { view: view.of(copy), shares, steps: count };
                cores.run(&job, shares.len(), &mut vec![(); shares.len()]);
            }
        } else {
            let threads =
                cores.threads_for(slice_seconds * f64::from(layout.copies)).min(shares.len());
            let together = (4.0 * SHARE_SECONDS / slice_seconds).ceil() as u32;
            cores.for_each(
                shares[..threads].iter(),
                (0..layout.copies).step_by(together as usize),
                |share, first| {
                    let mut share = lock(share);
                    for copy in first..layout.copies.min(first + together) {
                        share.turn(view.of(copy), 0..count + 1, count);
                    }
                },
            );
        }
        let faults =
            self.shares.iter_mut().filter_map(|share| share.get_mut().ok()).map(Share::take_fault);
        Ok(faults.max().unwrap_or(0))
    }

    fn spikes(&mut self, words: Range<u32>, visit: &mut dyn FnMut(u32, u32)) -> Result<()> {
        visit_nonzero(&self.words.get()[words.start as usize..words.end as usize], visit);
        Ok(())
    }
}
