//! A thread's view of the network.

use std::cell::Cell;
use std::num::Wrapping;

use zekit_compiler::simd::Level;
use zekit_kernels::snn::{Column, Layout, Population, SEED};

use crate::snn::plan::Wires;

/// One copy at one step.
#[derive(Clone, Copy)]
pub struct View<'a, T> {
    pub layout: &'a Layout,
    pub wires: &'a [Wires],
    pub reals: &'a [Cell<T>],
    pub words: &'a [Cell<u32>],
    pub level: Level,
    pub copy: u32,
    /// The step's number, and its place in its slice.
    pub step: u32,
    pub place: u32,
}

// SAFETY: a thread writes only the cells of its own copy and share. Of another's it reads only spikes
// of earlier rounds, and the history has room enough that those are not being written over.
unsafe impl<T: Send> Sync for View<'_, T> {}

impl<'a, T: Copy> View<'a, T> {
    /// Another copy.
    pub fn of(self, copy: u32) -> Self {
        Self { copy, ..self }
    }

    /// So many steps on from the first of its slice.
    #[inline(always)]
    pub fn at(self, place: u32) -> Self {
        Self { step: self.step - self.place + place, place, ..self }
    }

    /// The reals from the start of the copy's row on.
    #[inline(always)]
    pub fn row(&self, column: Column) -> &'a [Cell<T>] {
        &self.reals[column.start(Wrapping(self.copy)).0 as usize..]
    }

    /// The same for words.
    #[inline(always)]
    pub fn counters(&self, column: Column) -> &'a [Cell<u32>] {
        &self.words[column.start(Wrapping(self.copy)).0 as usize..]
    }

    /// A population's spikes of `age` steps ago.
    #[inline(always)]
    pub fn history(&self, population: &Population, age: u32) -> &'a [Cell<u32>] {
        let step = Wrapping(self.step) - Wrapping(age);
        &self.words[population.row(self.layout, step, Wrapping(self.copy)).0 as usize..]
    }

    /// Philox's key, and whether copies have their own random numbers.
    #[inline(always)]
    pub fn noise(&self) -> ([u32; 2], bool) {
        (
            [self.words[SEED as usize].get(), self.words[SEED as usize + 1].get()],
            self.layout.has_own_noise,
        )
    }
}
