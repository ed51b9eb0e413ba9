//! Lays a model out in memory.

mod routine;
mod scales;

use std::collections::HashMap;
use std::sync::Arc;

use zekit_compiler::simd::Level;
use zekit_kernels::snn::{
    Addition, Channel, Column, Delays, FAULT, Layout, Neurons, Pathway, Population, Probe, Routine,
    Rows, SEED, Side,
};

pub use routine::Coefficients;
pub use scales::{Scales, Sizes};

use super::model::{Dynamics, Id, Kind, Model, Projection, Role};
use super::wiring::Adjacency;
use crate::precision::Precision;
use crate::{Error, Result};

/// Rows start on a multiple of this, so that a vector or a team never straddles two.
const ALIGNMENT: usize = 32;
/// The gap after a long column, which keeps equal places in different ones out of one cache set.
const SKEW: usize = 96;
const MAX_SLICE: usize = 1024;
/// About the most that a slice's spikes and samples take.
const SLICE_BYTES: usize = 16 << 20;
/// The most entries in an array, which leaves room for a group's overshoot.
const MAX_LENGTH: usize =
    if usize::BITS > 32 { u32::MAX as usize - (1 << 20) } else { usize::MAX / 16 };

/// One of a [`Layout`]'s arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Array {
    Reals,
    Words,
    Wiring,
    Sums,
}

/// Where an engine has a field's table.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    pub array: Array,
    pub column: Column,
    pub rows: usize,
}

/// What a pathway has in `wiring`.
#[derive(Clone)]
pub struct Wires {
    pub adjacency: Arc<Adjacency>,
    /// Its different delays in order, unless all its synapses share one.
    pub delays: Vec<u32>,
}

/// What the records ask of an engine.
#[derive(Default)]
pub struct Watched {
    /// The blocks whose spikes are read after each slice.
    pub spikes: Vec<usize>,
    /// Variables of neurons, with the steps between samples.
    pub probes: Vec<(Id, std::ops::Range<u32>, u32)>,
}

pub struct Plan {
    pub layout: Layout,
    /// The block of each population.
    pub populations: Vec<usize>,
    /// Those of each pathway.
    pub wires: Vec<Wires>,
    pub homes: HashMap<Id, Home>,
    pub coefficients: Vec<Coefficients>,
    pub scales: Scales,
    /// As they were when the channels got their widths.
    pub sizes: Sizes,
    /// Where `reals` has their numbers.
    pub scale_row: Column,
    /// For each of [`Watched::probes`].
    pub probes: Vec<Probe>,
    /// What each fault's code, less one, means.
    pub faults: Vec<String>,
}

struct Planner<'a> {
    model: &'a Model,
    level: Level,
    plan: Plan,
    lengths: [usize; 4],
}

fn padded(size: usize) -> usize {
    size.next_multiple_of(ALIGNMENT)
}

impl Plan {
    pub fn new(
        model: &Model,
        watched: &Watched,
        precision: Precision,
        level: Level,
    ) -> Result<Self> {
        let scales = Scales::new(model)?;
        let (copies, has_own_noise) = (model.copies as u32, model.has_own_noise);
        let plan = Self {
            layout: Layout {
                copies,
                has_own_noise,
                slice: slice(model, watched),
                ..Layout::default()
            },
            populations: (0..model.blocks.len())
                .filter(|&it| model.blocks[it].is_population())
                .collect(),
            wires: Vec::new(),
            homes: HashMap::new(),
            coefficients: Vec::new(),
            sizes: scales.sizes(model, precision)?,
            scales,
            scale_row: Column::default(),
            probes: Vec::new(),
            faults: Vec::new(),
        };
        let mut planner =
            Planner { model, level, plan, lengths: [1, SEED as usize + 2, 1, FAULT as usize + 1] };
        planner.lay_out(watched)?;
        let Planner { mut plan, lengths, .. } = planner;
        if let Some(length) = lengths.into_iter().find(|&length| length > MAX_LENGTH) {
            return Err(Error::OutOfMemory(format!(
                "the network needs an array of {length} numbers, and one holds at most {MAX_LENGTH}"
            )));
        }
        plan.layout.lengths = lengths.map(|length| length as u32);
        Ok(plan)
    }

    /// The number of a block's population.
    pub fn population(&self, block: usize) -> usize {
        self.populations.partition_point(|&other| other < block)
    }
}

/// Whether the host reads or writes a population's spikes, a slice at a time.
fn is_exchanged(model: &Model, watched: &Watched, block: usize) -> bool {
    matches!(model.blocks[block].kind, Kind::Source(_)) || watched.spikes.contains(&block)
}

fn slice(model: &Model, watched: &Watched) -> u32 {
    let exchanged = (0..model.blocks.len()).filter(|&block| is_exchanged(model, watched, block));
    let spikes: usize = exchanged.map(|block| padded(model.blocks[block].size) / 8).sum();
    let samples: usize =
        watched.probes.iter().map(|(_, neurons, every)| 8 * neurons.len() / *every as usize).sum();
    // The rest is for whatever depends on the time.
    let step_bytes = (spikes + samples + 32).saturating_mul(model.copies);
    1 << (SLICE_BYTES / step_bytes).clamp(1, MAX_SLICE).ilog2()
}

impl Planner<'_> {
    /// Room for `rows` rows of `pitch`. Lengths are checked once all is laid out.
    fn take(&mut self, array: Array, rows: usize, pitch: usize) -> Column {
        let (offset, length) = (padded(self.lengths[array as usize]), rows.saturating_mul(pitch));
        let end =
            offset.saturating_add(length).saturating_add(if length >= 512 { SKEW } else { 0 });
        self.lengths[array as usize] = end.min(usize::MAX / 2);
        Column { offset: offset as u32, stride: if rows > 1 { pitch as u32 } else { 0 } }
    }

    fn home(&mut self, id: Id) -> Column {
        if let Some(home) = self.plan.homes.get(&id) {
            return home.column;
        }
        let field = &self.model[id];
        let array = if field.role == Role::Counter { Array::Words } else { Array::Reals };
        let rows = if field.changes() { self.model.copies } else { field.table.shape[0] };
        let column = self.take(array, rows, padded(self.model.blocks[id.block].size));
        self.plan.homes.insert(id, Home { array, column, rows });
        column
    }

    fn fault(&mut self, message: String) -> u32 {
        self.plan.faults.push(message);
        self.plan.faults.len() as u32
    }

    fn scale(&self, place: usize) -> Column {
        Column {
            offset: self.plan.scale_row.offset.wrapping_add(place as u32),
            ..self.plan.scale_row
        }
    }

    fn lay_out(&mut self, watched: &Watched) -> Result<()> {
        let model = self.model;
        self.plan.scale_row = self.take(Array::Reals, model.copies, self.plan.scales.width());
        let channels: Vec<_> =
            (0..self.plan.scales.variables.len()).map(|number| self.channel(number)).collect();
        for (id, neurons, every) in watched.probes.iter().cloned() {
            let samples = self.plan.layout.slice.div_ceil(every) as usize * model.copies;
            let (variable, offset) =
                (self.home(id), self.take(Array::Reals, samples, neurons.len()).offset);
            self.plan.probes.push(Probe { variable, neurons, every, offset });
        }
        for block in self.plan.populations.clone() {
            let (size, slice) = (model.blocks[block].size, self.plan.layout.slice);
            let ahead = if is_exchanged(model, watched, block) { slice } else { 1 };
            let history_steps = (ahead + model.longest_delay(block) + 1).next_power_of_two();
            let history = self
                .take(Array::Words, history_steps as usize * model.copies, size.div_ceil(32))
                .offset;
            let neurons = match &model.blocks[block].kind {
                Kind::Neurons(dynamics) => Some(self.neurons(block, dynamics, &channels, watched)?),
                _ => None,
            };
            self.plan.layout.populations.push(Population {
                size: size as u32,
                history,
                history_steps,
                neurons,
            });
        }
        for side in [Side::Pre, Side::Post] {
            for (block, projection) in model.active_projections() {
                self.pathway(block, projection, side, &channels)?;
            }
        }
        Ok(())
    }

    fn channel(&mut self, number: usize) -> Channel {
        let (id, is_wide) = (self.plan.scales.variables[number], self.plan.sizes.are_wide[number]);
        let block = &self.model.blocks[id.block];
        Channel {
            number,
            variable: self.home(id),
            is_held: matches!(&block.kind, Kind::Neurons(dynamics) if dynamics.is_held(id)),
            is_wide,
            scale: self.scale(2 * number),
            sums: self.take(
                Array::Sums,
                2 * self.model.copies,
                padded(block.size) << usize::from(is_wide),
            ),
        }
    }

    fn neurons(
        &mut self,
        block: usize,
        dynamics: &Dynamics,
        channels: &[Channel],
        watched: &Watched,
    ) -> Result<Neurons> {
        let (model, mut terms) = (self.model, self.model.blocks[block].terms.clone());
        let [update, reset] =
            [dynamics.update(model, &mut terms)?, dynamics.reset(model, &mut terms)];
        let mut integrated = Vec::new();
        for derivative in &dynamics.derivatives {
            let path = model.path(derivative.id);
            let message = format!(
                "{path} is no longer finite: the equations may need a shorter `dt` or another method"
            );
            integrated.push((self.home(derivative.id), self.fault(message)));
        }
        let Plan { scales, probes, .. } = &self.plan;
        let channels = channels
            .iter()
            .filter(|it| scales.variables[it.number].block == block)
            .copied()
            .collect();
        let probes = watched
            .probes
            .iter()
            .zip(probes)
            .filter(|it| it.0.0.block == block)
            .map(|it| it.1.clone())
            .collect();
        Ok(Neurons {
            update: self.routine(block, &mut terms, &update, &[])?.0,
            reset: self.routine(block, &mut terms, &reset, &[])?.0,
            wait: self.home(dynamics.wait),
            counts: self.home(dynamics.counts),
            channels,
            integrated,
            probes,
        })
    }

    fn pathway(
        &mut self,
        block: usize,
        projection: &Projection,
        side: Side,
        channels: &[Channel],
    ) -> Result<()> {
        let (model, statements) = (self.model, &projection.statements[side as usize]);
        if statements.stores.is_empty() && statements.additions.is_empty() {
            return Ok(());
        }
        let amounts = Vec::from_iter(statements.additions.iter().map(|it| it.2));
        let (routine, amounts) = self.routine(
            block,
            &mut model.blocks[block].terms.clone(),
            &statements.stores,
            &amounts,
        )?;
        let mut additions = Vec::new();
        for (place, (&(to, id, _), amount)) in statements.additions.iter().zip(amounts).enumerate()
        {
            let (channel, limit) = self.plan.scales.places(block, side, place);
            let limit = limit.map(|limit| {
                let (name, path) = (&model.blocks[block].name, model.path(id));
                let message = format!("`{name}` added NaN to {path}, or more than its input can hold: bound the amount with `clip`");
                (self.scale(limit), self.fault(message))
            });
            additions.push(Addition { side: to, channel: channels[channel], amount, limit });
        }
        let wiring = &projection.wiring;
        let adjacency =
            if side == Side::Pre { wiring.forward.clone() } else { Arc::new(wiring.backward()?) };
        let wires = Wires { delays: adjacency.distinct_delays(), adjacency };
        let (own, other) = (&projection.ends[side as usize], &projection.ends[1 - side as usize]);
        let (rows, delays) =
            self.wire(&wires, if side == Side::Pre { wiring.shared_delay } else { 0 });
        self.plan.layout.pathways.push(Pathway {
            side,
            population: self.plan.population(own.block),
            other: self.plan.population(other.block),
            neurons: own.span.start as u32..own.span.end as u32,
            rows,
            delays,
            routine: Routine { additions, ..routine },
        });
        self.plan.wires.push(wires);
        Ok(())
    }

    fn wire(&mut self, Wires { adjacency, delays }: &Wires, shared_delay: u16) -> (Rows, Delays) {
        let mut take = |length| self.take(Array::Wiring, 1, length).offset;
        let (longest, entries) = (adjacency.longest(), adjacency.ends.len());
        let rows = Rows {
            starts: adjacency
                .rows()
                .any(|row| row.len() != longest)
                .then(|| take(adjacency.starts.len())),
            ends: take(entries),
            synapses: (!adjacency.synapses.is_empty()).then(|| take(entries)),
            longest: longest as u32,
            entries: entries as u32,
        };
        let delays = match delays.len() {
            0 => Delays::Shared(shared_delay.into()),
            count => Delays::Each {
                offset: take(entries.div_ceil(2)),
                distinct: take(count),
                count: count as u32,
            },
        };
        (rows, delays)
    }
}
