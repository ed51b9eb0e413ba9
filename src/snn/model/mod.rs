//! A network as its user described it: named blocks, their texts as terms, and their values.

mod builtin;
mod equations;
mod integrate;
mod neurons;
mod reader;
mod synapses;
mod units;

use std::ops::Range as Span;

pub use neurons::{Dynamics, NeuronModel};
pub use reader::{FORMULA_PURPOSES, formula};
pub use synapses::{Projection, SynapseModel};
pub use units::mentions_unit;
use zekit_compiler::formula::check_name;
use zekit_compiler::terms::{Range, Term, Terms};
use zekit_kernels::snn::{Draw, Side};

use super::sources::Source;
use super::wiring::Order;
use crate::error::{require, suggestion};
use crate::{Error, Result, platform};

/// The most populations and projections, together.
pub const MAX_BLOCKS: usize = 4096;
/// The block of the values that every text may use.
pub const GLOBAL: usize = 0;

/// A population's count of each neuron's spikes.
pub const SPIKE_COUNT: &str = "spike_count";
/// A projection's delays, which its wiring keeps.
pub const DELAY: &str = "delay";

// What a term differs by.
pub const BY_COPY: u8 = 1;
pub const BY_ELEMENT: u8 = 2;
pub const BY_STEP: u8 = 4;
/// Only an engine can tell.
pub const VARYING: u8 = 8;

/// A field of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    pub block: usize,
    pub field: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// With a side, a synapse reads it from one of its neurons.
    Field(Id, Option<Side>),
    /// The neuron's index, or that of a synapse's end.
    Index(Option<Side>),
    Copy,
    Step,
    Draw(Draw),
    /// Steps since the synapse's last event.
    Elapsed,
}

impl Symbol {
    pub fn field(self) -> Option<Id> {
        if let Self::Field(id, _) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Changes as the network runs.
    Variable,
    /// A parameter that the equations declare, and so is 0 at first.
    Declared,
    /// Any other parameter. Without a value of its own, it has the network's, or is a unit.
    External,
    /// A name for a term.
    Expression(Term),
    /// A whole number that the engine keeps.
    Counter,
}

/// Rows of numbers. A single row or column stands for them all.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// `[0, 0]` if there is no value yet.
    pub shape: [usize; 2],
    /// Empty while an engine has the only copy.
    pub data: Vec<f64>,
    /// If rows are times rather than copies, the steps that each lasts.
    pub interval: Option<u32>,
}

impl Table {
    pub fn single(value: f64) -> Self {
        Self { shape: [1, 1], data: vec![value], interval: None }
    }

    pub fn zeros(shape: [usize; 2]) -> Result<Self> {
        Ok(Self {
            shape,
            data: platform::zeros(shape[0].saturating_mul(shape[1]))?,
            interval: None,
        })
    }

    /// Spells out a single row or column, where `shape` has more.
    pub fn widen(&mut self, shape: [usize; 2]) -> Result<()> {
        if shape != self.shape {
            let mut data = platform::zeros(shape[0].saturating_mul(shape[1]))?;
            for (copy, row) in data.chunks_mut(shape[1].max(1)).enumerate() {
                spread(self.row(copy, 0), 0, row);
            }
            (self.data, self.shape) = (data, shape);
        }
        Ok(())
    }

    /// Replaces the columns of `span` by `other`'s, in a table that is to have `size` of them.
    pub fn overlay(&mut self, size: usize, span: Span<usize>, other: &Self) -> Result<()> {
        self.widen([self.shape[0].max(other.shape[0]), size])?;
        for (copy, row) in self.data.chunks_mut(size).enumerate() {
            spread(other.row(copy, 0), 0, &mut row[span.clone()]);
        }
        Ok(())
    }

    /// The row of a copy at a step.
    pub fn row(&self, copy: usize, step: u32) -> &[f64] {
        let row = self.interval.map_or(copy, |interval| (step / interval) as usize);
        &self.data[row.min(self.shape[0] - 1) * self.shape[1]..][..self.shape[1]]
    }
}

/// The entry of a row that may be a single number for all.
pub fn entry(row: &[f64], index: usize) -> f64 {
    row[index.min(row.len() - 1)]
}

/// Fills `out` with the entries from `first` on of such a row.
pub fn spread(row: &[f64], first: usize, out: &mut [f64]) {
    match *row {
        [value] => out.fill(value),
        _ => out.copy_from_slice(&row[first..][..out.len()]),
    }
}

/// What the values that the user gave were like, which sets the scale of synaptic input.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub range: Range,
    /// The least magnitude other than 0.
    pub finest: f64,
}

impl Extent {
    pub fn of(values: &[f64]) -> Self {
        let single = |&value: &f64| Self {
            range: Range::point(value),
            finest: if value == 0.0 { f64::INFINITY } else { value.abs() },
        };
        values.iter().map(single).reduce(Self::with).unwrap_or_else(|| single(&0.0))
    }

    pub fn with(self, other: Self) -> Self {
        Self { range: self.range.hull(other.range), finest: self.finest.min(other.finest) }
    }
}

/// What a field's unit says of its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Values {
    Reals,
    Integers,
    Truths,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// One with a space in it is zekit's own.
    pub name: String,
    pub role: Role,
    pub table: Table,
    pub extent: Extent,
    pub values: Values,
    /// Whether it was last set by a formula with a unit.
    pub has_unit: bool,
}

impl Field {
    pub fn new(name: &str, role: Role) -> Self {
        let has_value = !matches!(role, Role::External | Role::Expression(_));
        let table = if has_value { Table::single(0.0) } else { Table::default() };
        Self {
            name: name.into(),
            role,
            table,
            extent: Extent::of(&[]),
            values: Values::Reals,
            has_unit: false,
        }
    }

    pub fn has_value(&self) -> bool {
        self.table.shape[0] > 0
    }

    pub fn changes(&self) -> bool {
        matches!(self.role, Role::Variable | Role::Counter)
    }

    pub fn replace(&mut self, table: Table) {
        (self.extent, self.table) = (Extent::of(&table.data), table);
    }

    /// A parameter without a value of its own starts from the network's, or else from 0.
    fn make_variable(&mut self, global: &Block) {
        self.role = Role::Variable;
        if !self.has_value() {
            self.replace(
                global
                    .find(&self.name)
                    .map_or(Table::single(0.0), |at| global.fields[at].table.clone()),
            );
        }
    }
}

/// What some statements do, in terms of the values from before them.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    pub stores: Vec<(Id, Term)>,
    pub additions: Vec<(Side, Id, Term)>,
}

pub enum Kind {
    Global,
    Neurons(Dynamics),
    Source(Source),
    Projection(Projection),
}

/// A population or a projection.
pub struct Block {
    pub name: String,
    /// Its neurons or synapses.
    pub size: usize,
    /// Its texts, which a checkpoint must match.
    pub description: String,
    pub terms: Terms<Symbol>,
    pub fields: Vec<Field>,
    pub kind: Kind,
    /// While no engine has them, the rows of spikes that may still be on their way, oldest first.
    pub recent: Vec<u32>,
}

impl Block {
    pub fn new(name: &str, size: usize, kind: Kind) -> Self {
        let (description, terms, fields, recent) = Default::default();
        Self { name: name.into(), size, description, terms, fields, kind, recent }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn projection(&self) -> Option<&Projection> {
        if let Kind::Projection(projection) = &self.kind { Some(projection) } else { None }
    }

    /// Where a span of synapses is kept, unless that is at the span itself.
    pub fn order(&self, span: &Span<usize>) -> Result<Option<Order<'_>>> {
        self.projection().map_or(Ok(None), |projection| projection.wiring.order(span))
    }

    pub fn is_population(&self) -> bool {
        matches!(self.kind, Kind::Neurons(_) | Kind::Source(_))
    }

    /// The end of a message about a name that it lacks.
    pub fn suggestion(&self, name: &str) -> String {
        suggestion(name, self.fields.iter().map(|it| &*it.name).filter(|it| !it.contains(' ')))
    }
}

/// Some of a block's neurons or synapses.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub block: usize,
    pub span: Span<usize>,
}

pub struct Model {
    pub blocks: Vec<Block>,
    pub dt: f64,
    pub copies: usize,
    pub has_own_noise: bool,
    pub seed: u64,
}

impl std::ops::Index<Id> for Model {
    type Output = Field;
    fn index(&self, id: Id) -> &Field {
        &self.blocks[id.block].fields[id.field]
    }
}

impl std::ops::IndexMut<Id> for Model {
    fn index_mut(&mut self, id: Id) -> &mut Field {
        &mut self.blocks[id.block].fields[id.field]
    }
}

impl Model {
    /// Philox's key.
    pub fn key(&self) -> [u32; 2] {
        [self.seed as u32, (self.seed >> 32) as u32]
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        let counts: Vec<_> = self.blocks.iter().map(|block| block.fields.len()).collect();
        counts
            .into_iter()
            .enumerate()
            .flat_map(|(block, count)| (0..count).map(move |field| Id { block, field }))
    }

    /// The projections that have any synapse, each with its block.
    pub fn active_projections(&self) -> impl Iterator<Item = (usize, &Projection)> {
        let blocks = self.blocks.iter().enumerate().filter(|(_, block)| block.size > 0);
        blocks.filter_map(|(at, block)| Some((at, block.projection()?)))
    }

    /// All that a plan takes from the values and options, apart from the scales.
    pub fn forms(&self) -> impl PartialEq + use<> {
        let form = |field: &Field| {
            (
                field.name.clone(),
                (!field.changes()).then_some((field.table.shape, field.table.interval)),
            )
        };
        (self.has_own_noise, Vec::from_iter(self.ids().map(|id| form(&self[id]))))
    }

    /// A field's path, for messages.
    pub fn path(&self, id: Id) -> String {
        let dot = if id.block == GLOBAL { "" } else { "." };
        format!("`{}{dot}{}`", self.blocks[id.block].name, self[id].name)
    }

    pub fn require_new(&self, name: &str) -> Result<()> {
        check_name(name).map_err(Error::InvalidArgument)?;
        require!(self.blocks.iter().all(|it| it.name != name), "there is a `{name}` already");
        require!(
            self.blocks.len() <= MAX_BLOCKS,
            "a network has at most {MAX_BLOCKS} populations and projections"
        );
        Ok(())
    }

    /// The whole steps in a time, by Brian2's rule, which forgives rounding.
    pub fn steps_within(&self, time: f64) -> f64 {
        (time / self.dt + 1e-3).floor()
    }

    /// How many steps a population's spikes can be on their way.
    pub fn longest_delay(&self, population: usize) -> u32 {
        let outgoing = self
            .blocks
            .iter()
            .filter_map(Block::projection)
            .filter(|it| it.ends[0].block == population);
        outgoing.map(|projection| projection.wiring.longest_delay()).max().unwrap_or(0)
    }

    /// Whether an engine has the only copy of it.
    pub fn is_resident(&self, id: Id) -> bool {
        match self.blocks[id.block].kind {
            Kind::Neurons(_) => self[id].changes(),
            Kind::Projection(_) => self[id].changes() || self[id].table.shape[1] > 1,
            Kind::Global | Kind::Source(_) => false,
        }
    }

    /// What a symbol differs by.
    pub fn traits(&self, symbol: Symbol) -> u8 {
        let Symbol::Field(id, side) = symbol else {
            return match symbol {
                Symbol::Index(_) => BY_ELEMENT,
                Symbol::Copy => BY_COPY,
                Symbol::Step => BY_STEP,
                _ => VARYING,
            };
        };
        let Table { shape: [rows, columns], interval, .. } = self[id].table;
        let by_row = if interval.is_some() { BY_STEP } else { BY_COPY * u8::from(rows > 1) };
        match columns > 1 {
            _ if self[id].changes() => VARYING,
            true if side.is_some() || interval.is_some() || self.is_resident(id) => VARYING,
            is_each => by_row | (BY_ELEMENT * u8::from(is_each)),
        }
    }

    /// The network's value of a name, or else the unit's.
    pub fn global(&self, terms: &mut Terms<Symbol>, name: &str) -> Option<Term> {
        match self.blocks[GLOBAL].find(name) {
            Some(field) => Some(terms.symbol(Symbol::Field(Id { block: GLOBAL, field }, None))),
            None => units::value(name).map(|value| terms.constant(value)),
        }
    }

    /// `roots`, with the network's values and units for the parameters that have none of their own.
    pub fn resolve(&self, terms: &mut Terms<Symbol>, roots: &[Term]) -> Result<Vec<Term>> {
        let mut missing = None;
        let resolved = terms.substitute(roots, |terms, symbol| match symbol {
            Symbol::Field(id, _) if !self[id].has_value() => {
                let found = self.global(terms, &self[id].name);
                missing = missing.or(found.is_none().then_some(id));
                found
            }
            _ => None,
        });
        let Some(id) = missing else { return Ok(resolved) };
        let (name, path) = (&self[id].name, self.path(id));
        let given = [id.block, GLOBAL].into_iter().flat_map(|block| &self.blocks[block].fields);
        let near = zekit_compiler::formula::closest(
            name,
            given.filter(|it| it.has_value()).map(|it| &*it.name),
        );
        let hint = near.map(|near| format!("; or did you mean `{near}`?")).unwrap_or_default();
        Err(Error::InvalidArgument(format!(
            "{path} has no value: set it, or `{name}` for the whole network{hint}"
        )))
    }
}
