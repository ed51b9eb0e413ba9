//! Runs a routine on many neurons or synapses at once.

use std::cell::Cell;
use std::num::Wrapping;
use std::ops::Range;

use zekit_compiler::philox::philox;
use zekit_compiler::simd::Level;
use zekit_compiler::terms::{Map, Mapper};
use zekit_compiler::trace::Float;
use zekit_kernels::snn::{Column, Input, Routine, draw};

use super::Aligned;
use super::view::View;
use crate::Result;
use crate::snn::stream::Draws;

/// A column's room, with some to spare for [`Draws::fill`].
const ROOM: usize = Map::BLOCK + Map::CHUNK;

/// A compiled routine, which threads share.
pub struct Program {
    map: Map,
    /// Those that all lanes share come first.
    inputs: Vec<Input>,
    uniforms: usize,
    level: Level,
}

impl Program {
    pub fn new<T: Float>(routine: &Routine, level: Level) -> Self {
        let is_uniform = |input: &Input| matches!(input, Input::Shared(_) | Input::Timed(_));
        let (mut inputs, others): (Vec<_>, Vec<_>) =
            routine.inputs().into_iter().partition(is_uniform);
        let uniforms = inputs.len();
        inputs.extend(others);
        let slots = Vec::from_iter(inputs.iter().map(|input| (*input, is_uniform(input))));
        Self {
            map: Map::new::<T, _>(&routine.terms, &slots, &routine.outputs(), level),
            inputs,
            uniforms,
            level,
        }
    }
}

/// Some neurons, or some synapses and their two ends.
#[derive(Clone, Copy)]
pub struct Subjects<'a> {
    pub elements: &'a [u32],
    pub ends: [&'a [u32]; 2],
}

/// One thread's means to run a [`Program`].
pub struct Runner<T> {
    mapper: Mapper,
    /// Slots and where their values are.
    shared: Vec<(usize, Column)>,
    timed: Vec<(usize, Column)>,
    /// The inputs of the slots from `first_slot` on, which those of the outputs follow.
    inputs: Vec<Input>,
    first_slot: usize,
    stores: Vec<Column>,
    checks: Vec<(usize, u32)>,
    /// The greatest code of a check that has failed, or 0.
    pub fault: u32,
    stamp: Option<Column>,
    /// Room for each of those inputs and outputs.
    columns: Aligned<T>,
    outputs: usize,
    /// A population's room for neurons.
    pitch: u32,
    draws: Draws,
}

impl<T: Float> Runner<T> {
    pub fn new(program: &Program, routine: &Routine, pitch: u32) -> Result<Self> {
        let (uniforms, inputs) = program.inputs.split_at(program.uniforms);
        let (mut shared, mut timed) = (Vec::new(), Vec::new());
        for (slot, input) in uniforms.iter().enumerate() {
            match *input {
                Input::Shared(column) => shared.push((slot, column)),
                Input::Timed(column) => timed.push((slot, column)),
                _ => unreachable!("{input:?} differs by lane"),
            }
        }
        let outputs = routine.stores.len() + routine.additions.len();
        Ok(Self {
            mapper: program.map.mapper(),
            inputs: inputs.to_vec(),
            first_slot: uniforms.len(),
            stores: routine.stores.iter().map(|store| store.0).collect(),
            checks: routine.checks.clone(),
            fault: 0,
            stamp: routine.stamp,
            columns: Aligned::zeros((inputs.len() + outputs) * ROOM)?,
            draws: Draws::new(program.level),
            shared,
            timed,
            outputs,
            pitch,
        })
    }

    /// Readies it for a slice of a copy.
    pub fn start(&mut self, view: &View<T>) {
        self.shared
            .iter()
            .for_each(|&(slot, column)| self.mapper.set(slot, view.row(column)[0].get()));
    }

    /// Readies it for a step.
    #[inline(always)]
    pub fn tick(&mut self, view: &View<T>) {
        for &(slot, column) in &self.timed {
            self.mapper.set(slot, view.row(column)[view.place as usize].get());
        }
    }

    /// Runs in place on a block of neighbouring neurons, which starts at a multiple of 32.
    #[inline(always)]
    pub fn run_block(&mut self, view: &View<T>, neurons: Range<usize>) {
        let room = neurons.start..neurons.end.next_multiple_of(Map::CHUNK);
        let start = |row: &[Cell<T>]| row[room.clone()].as_ptr().cast_mut().cast::<T>();
        for (at, &input) in self.inputs.iter().enumerate() {
            let column = match input {
                Input::Own(column) => start(view.row(column)),
                Input::Series(series) => {
                    start(&view.reals[series.start(Wrapping(view.step), self.pitch).0 as usize..])
                }
                Input::Draw(draw) => {
                    let (column, first) =
                        (&mut self.columns.get_mut()[at * ROOM..][..ROOM], neurons.start as u32);
                    self.draws.fill(
                        draw,
                        view.noise(),
                        [first, view.step, view.copy],
                        neurons.len(),
                        column,
                    );
                    column.as_mut_ptr()
                }
                _ => unreachable!("a neuron has no such input"),
            };
            self.mapper.bind(self.first_slot + at, column);
        }
        for (slot, &column) in (self.first_slot + self.inputs.len()..).zip(&self.stores) {
            self.mapper.bind(slot, start(view.row(column)));
        }
        // SAFETY: every column is bound to whole chunks, of this thread's neurons or of their padding.
        // Two columns are the same or do not overlap.
        unsafe { self.mapper.run(neurons.len()) };
        for &(place, code) in &self.checks {
            let values = &view.row(self.stores[place])[neurons.clone()];
            self.fault = self.fault.max(fault_if_nan(values.iter().map(Cell::get), code));
        }
    }

    /// Runs on up to a block of subjects, of which no two are the same. Gives each addition's amounts.
    #[inline(always)]
    pub fn run_listed(&mut self, view: &View<T>, subjects: Subjects) -> &[[T; ROOM]] {
        let (elements, (columns, _)) =
            (subjects.elements, self.columns.get_mut().as_chunks_mut::<ROOM>());
        let columns = &mut columns[..self.inputs.len() + self.outputs];
        for (&input, column) in self.inputs.iter().zip(&mut *columns) {
            gather(view, input, subjects, self.pitch, column);
        }
        for (slot, column) in (self.first_slot..).zip(&mut *columns) {
            self.mapper.bind(slot, column.as_mut_ptr());
        }
        // SAFETY: every column is bound to room of its own for a block.
        unsafe { self.mapper.run(elements.len()) };
        let (stored, added) = columns[self.inputs.len()..].split_at(self.stores.len());
        for (&column, values) in self.stores.iter().zip(stored) {
            let row = view.row(column);
            for (&element, &value) in elements.iter().zip(values) {
                row[element as usize].set(value);
            }
        }
        for &(place, code) in &self.checks {
            let values = &stored[place][..elements.len()];
            self.fault = self.fault.max(fault_if_nan(values.iter().copied(), code));
        }
        if let Some(column) = self.stamp {
            let times = view.counters(column);
            for &element in elements {
                times[element as usize].set(view.step);
            }
        }
        added
    }
}

/// It does not stop early, so that it vectorises.
#[inline(always)]
fn fault_if_nan<T: Float>(values: impl Iterator<Item = T>, code: u32) -> u32 {
    if values.fold(false, |found, value| found | value.is_nan()) { code } else { 0 }
}

#[inline(always)]
fn gather<T: Float>(view: &View<T>, input: Input, subjects: Subjects, pitch: u32, out: &mut [T]) {
    let (row, indices) = match input {
        Input::Own(column) => (view.row(column), subjects.elements),
        Input::Neuron(side, column) => (view.row(column), subjects.ends[side as usize]),
        Input::Series(series) => {
            (&view.reals[series.start(Wrapping(view.step), pitch).0 as usize..], subjects.elements)
        }
        Input::Draw(which) => {
            let (key, has_own_noise) = view.noise();
            for (out, &element) in out.iter_mut().zip(subjects.elements) {
                let counter = which
                    .counter::<T>(has_own_noise, [element, view.step, view.copy].map(Wrapping));
                *out = draw(philox(counter, key.map(Wrapping)), which.is_normal, Wrapping(element));
            }
            return;
        }
        Input::Elapsed(column) => {
            let times = view.counters(column);
            for (out, &element) in out.iter_mut().zip(subjects.elements) {
                *out =
                    T::from_signed(Wrapping(view.step) - Wrapping(times[element as usize].get()));
            }
            return;
        }
        Input::Shared(_) | Input::Timed(_) => unreachable!("all lanes share it"),
    };
    for (out, &index) in out.iter_mut().zip(indices) {
        *out = row[index as usize].get();
    }
}
