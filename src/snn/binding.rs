//! A model's values on a device.

use std::ops::Range;

use zekit_compiler::simd::Level;
use zekit_kernels::snn::{Column, SEED};

use super::Tuning;
use super::engine;
use super::evaluate::Scene;
use super::model::{Id, Model, Table, entry, spread};
use super::plan::{Array, Home, Plan, Sizes, Watched};
use super::store::Store;
use crate::precision::Precision;
use crate::{Device, Result, platform};

pub struct Binding {
    pub plan: Plan,
    pub store: Store,
    pub device: Device,
    level: Level,
    /// The fields that were set since what depends on them was computed.
    changed: Vec<Id>,
    /// Room for a slice of a source's spikes.
    emitted: Vec<u32>,
}

impl Binding {
    /// Copies the model's values to a device, for a run from `step` on. Once [`keep`](Self::keep) is
    /// called, it has the only copy of those that change.
    pub fn new(
        model: &Model,
        watched: &Watched,
        (device, precision): (&Device, Precision),
        level: Level,
        tuning: Tuning,
        step: u32,
    ) -> Result<Self> {
        let plan = Plan::new(model, watched, precision, level)?;
        let store = Store { engine: engine::new(&plan, device, precision, tuning)?, precision };
        let mut binding = Self {
            plan,
            store,
            device: device.clone(),
            level,
            changed: Vec::new(),
            emitted: Vec::new(),
        };
        binding.load(model, step).map(|()| binding)
    }

    fn load(&mut self, model: &Model, step: u32) -> Result<()> {
        self.store.write(Array::Words, SEED as usize, &model.key().map(f64::from))?;
        for id in Vec::from_iter(self.plan.homes.keys().copied()) {
            self.put(model, id, 0..model.blocks[id.block].size, &model[id].table)?;
        }
        self.compute(model, |_| true)?;
        self.write_scales(model)?;
        for block in self.plan.populations.clone() {
            for (offset, words) in self.recent_rows(model, block, step) {
                let given = model.blocks[block].recent.get(words.clone());
                let rows = given.map_or_else(|| platform::zeros(words.len()), platform::copied)?;
                self.store.engine.write(Array::Words, offset * 4, bytemuck::cast_slice(&rows))?;
            }
        }
        self.changed.clear();
        self.store.engine.jump(step)
    }

    /// Takes all of the model's values anew, which have the same [forms](Model::forms) as before.
    /// Returns whether the plan still holds.
    pub fn reload(&mut self, model: &mut Model, step: u32) -> Result<bool> {
        let holds = self.rescale(model)?;
        if holds {
            self.load(model, step)?;
            self.keep(model);
        }
        Ok(holds)
    }

    /// Finds the scales for the present values. Returns whether the channels' widths suit them.
    fn rescale(&mut self, model: &Model) -> Result<bool> {
        let Sizes { are_wide, numbers } = self.plan.scales.sizes(model, self.store.precision)?;
        self.plan.sizes.numbers = numbers;
        Ok(are_wide == self.plan.sizes.are_wide)
    }

    /// Frees what the model no longer needs.
    pub fn keep(&self, model: &mut Model) {
        for id in self.held(model) {
            let shape = [self.plan.homes[&id].rows, model.blocks[id.block].size];
            model[id].table = Table { shape, ..Table::default() };
        }
        model.blocks.iter_mut().for_each(|block| block.recent = Vec::new());
    }

    /// Gives the model back all that [`keep`](Self::keep) took.
    pub fn give_back(&self, model: &mut Model, step: u32) -> Result<()> {
        for id in self.held(model) {
            model[id].table = self.fetch(model, id, 0..model.blocks[id.block].size)?;
        }
        for &block in &self.plan.populations {
            model.blocks[block].recent = self.recent(model, block, step)?;
        }
        Ok(())
    }

    /// Whether it has the only copy of a field.
    pub fn has(&self, model: &Model, id: Id) -> bool {
        model.is_resident(id) && self.plan.homes.contains_key(&id)
    }

    fn held(&self, model: &Model) -> Vec<Id> {
        model.ids().filter(|&id| self.has(model, id)).collect()
    }

    /// The stretches of history that have the spikes in flight: where each starts, and its words
    /// among those of the whole.
    fn recent_rows(&self, model: &Model, block: usize, step: u32) -> Vec<(usize, Range<usize>)> {
        let population = &self.plan.layout.populations[self.plan.population(block)];
        let (steps, row) =
            (model.longest_delay(block) as usize, model.copies * population.words() as usize);
        let (start, ring) = (population.history as usize, population.history_steps as usize);
        let oldest = (step as usize + ring - steps) % ring;
        let first = steps.min(ring - oldest);
        let stretches = [(start + oldest * row, 0..first * row), (start, first * row..steps * row)];
        stretches.into_iter().filter(|stretch| !stretch.1.is_empty()).collect()
    }

    /// The rows of a population's spikes that may still be on their way, oldest first.
    pub fn recent(&self, model: &Model, block: usize, step: u32) -> Result<Vec<u32>> {
        let stretches = self.recent_rows(model, block, step);
        let mut recent = platform::zeros::<u32>(stretches.last().map_or(0, |last| last.1.end))?;
        for (offset, words) in stretches {
            self.store.engine.read(
                Array::Words,
                offset * 4,
                bytemuck::cast_slice_mut(&mut recent[words]),
            )?;
        }
        Ok(recent)
    }

    /// Some columns of a field that it has, in the user's order.
    pub fn fetch(&self, model: &Model, id: Id, span: Range<usize>) -> Result<Table> {
        let home = self.plan.homes[&id];
        let Some(order) = model.blocks[id.block].order(&span)? else {
            return self.store.read_rows(home, span);
        };
        let stored = self.store.read_rows(home, order.stored.clone())?;
        let mut table = Table::zeros([home.rows, span.len()])?;
        for (copy, out) in table.data.chunks_mut(span.len()).enumerate() {
            let row = stored.row(copy, 0);
            order.places(&span).for_each(|(kept, given)| out[given] = row[kept]);
        }
        Ok(table)
    }

    /// Writes some columns of a field that has a home, from a table in the user's order.
    pub fn put(&mut self, model: &Model, id: Id, span: Range<usize>, table: &Table) -> Result<()> {
        let (home, block) = (self.plan.homes[&id], &model.blocks[id.block]);
        let (is_whole, [rows, columns]) = (span.len() == block.size, table.shape);
        let row = |row: usize| &table.data[row.min(rows - 1) * columns..][..columns];
        let Some(order) = (if is_whole && columns == 1 { None } else { block.order(&span)? })
        else {
            return self.store.write_rows(home, span, is_whole, |at, out| spread(row(at), 0, out));
        };
        let stored = order.stored.clone();
        let old =
            (stored != span).then(|| self.store.read_rows(home, stored.clone())).transpose()?;
        self.store.write_rows(home, stored.clone(), stored.len() == block.size, |at, out| {
            old.iter().for_each(|old| out.copy_from_slice(old.row(at, 0)));
            let row = row(at);
            order.places(&span).for_each(|(kept, given)| out[kept] = entry(row, given));
        })
    }

    /// Notes that a field has new values of the same shape.
    pub fn note(&mut self, id: Id) {
        if !self.changed.contains(&id) {
            self.changed.push(id);
        }
    }

    /// Computes again what depends on fields that were set. Returns whether the plan still holds.
    pub fn refresh(&mut self, model: &Model) -> Result<bool> {
        if self.changed.is_empty() {
            return Ok(true);
        }
        let changed = self.changed.clone();
        let is_stale = |sources: &[Id]| sources.iter().any(|id| changed.contains(id));
        if is_stale(&self.plan.scales.sources) {
            if !self.rescale(model)? {
                return Ok(false);
            }
            self.write_scales(model)?;
        }
        for &id in changed.iter().filter(|&&id| !model.is_resident(id)) {
            if self.plan.homes.contains_key(&id) {
                self.put(model, id, 0..model.blocks[id.block].size, &model[id].table)?;
            }
        }
        self.compute(model, is_stale)?;
        self.changed.clear();
        Ok(true)
    }

    fn write_scales(&mut self, model: &Model) -> Result<()> {
        let (width, numbers) = (self.plan.scales.width(), &self.plan.sizes.numbers);
        let fill = |copy: usize, out: &mut [f64]| {
            out.copy_from_slice(&numbers[copy * width % numbers.len()..][..width])
        };
        self.store.write_rows(reals(self.plan.scale_row, model.copies), 0..width, true, fill)
    }

    /// Computes the coefficients that do not depend on the time, if their sources make them stale.
    fn compute(&mut self, model: &Model, is_stale: impl Fn(&[Id]) -> bool) -> Result<()> {
        for it in
            self.plan.coefficients.iter_mut().filter(|it| !it.is_timed && is_stale(&it.sources))
        {
            self.store.write_rows(
                reals(it.column, it.rows),
                0..it.terms * it.pitch,
                true,
                |copy, out| {
                    it.evaluator.run(Scene::new(model, 0), copy, 0..it.lanes, out, it.pitch);
                },
            )?;
        }
        Ok(())
    }

    /// The words of a population's history for a slice.
    pub fn history(&self, block: usize, steps: &Range<u32>) -> Range<u32> {
        let (layout, population) =
            (&self.plan.layout, &self.plan.layout.populations[self.plan.population(block)]);
        let start =
            population.row(layout, std::num::Wrapping(steps.start), std::num::Wrapping(0)).0;
        start..start + steps.len() as u32 * layout.copies * population.words()
    }

    /// Runs a slice. Gives the message of a fault, if there was one.
    pub fn run(&mut self, model: &mut Model, steps: Range<u32>) -> Result<Option<String>> {
        for it in self.plan.coefficients.iter_mut().filter(|it| it.is_timed) {
            let length = (it.terms - 1) * it.pitch + steps.len();
            self.store.write_rows(reals(it.column, it.rows), 0..length, true, |copy, out| {
                it.evaluator.run(
                    Scene::new(model, steps.start),
                    copy,
                    steps.start as usize..steps.end as usize,
                    out,
                    it.pitch,
                );
            })?;
        }
        for (&block, population) in self.plan.populations.iter().zip(&self.plan.layout.populations)
        {
            if population.neurons.is_none() {
                let words = self.history(block, &steps);
                platform::refill(&mut self.emitted, words.len(), 0)?;
                model.emit(block, self.level, steps.clone(), &mut self.emitted)?;
                self.store.engine.write(
                    Array::Words,
                    words.start as usize * 4,
                    bytemuck::cast_slice(&self.emitted),
                )?;
            }
        }
        let fault = self.store.engine.run(&self.plan.layout, steps)?;
        Ok(fault.checked_sub(1).and_then(|code| self.plan.faults.get(code as usize)).cloned())
    }
}

fn reals(column: Column, rows: usize) -> Home {
    Home { array: Array::Reals, column, rows }
}
