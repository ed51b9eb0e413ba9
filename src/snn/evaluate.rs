//! Computes terms on the host, in f64.

use std::ops::Range;

use zekit_compiler::simd::Level;
use zekit_compiler::terms::{Map, Mapper, Term, Terms};

use super::model::{
    BY_ELEMENT, BY_STEP, FORMULA_PURPOSES, Id, Model, Symbol, Table, VARYING, entry, spread,
};
use super::stream::Draws;

/// A column's room, with a chunk to spare for [`Draws::fill`].
const ROOM: usize = Map::BLOCK + Map::CHUNK;

/// What the lanes of a row are.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Elements,
    Steps,
}

/// What the symbols stand for.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub model: &'a Model,
    pub step: u32,
    /// What only an engine had, each with the element of its first column.
    pub fetched: &'a [(Id, Table, usize)],
    /// Each synapse's ends within their parts, and where those parts start.
    pub ends: (&'a [[u32; 2]], [usize; 2]),
    /// Sets this formula's random numbers apart from those of earlier ones.
    pub serial: u32,
    /// Whether the engine draws the model's own in f32.
    pub is_f32: bool,
}

impl<'a> Scene<'a> {
    pub fn new(model: &'a Model, step: u32) -> Self {
        Self { model, step, fetched: &[], ends: (&[], [0; 2]), serial: 0, is_f32: false }
    }

    fn table(&self, id: Id) -> (&'a Table, usize) {
        let fetched = self.fetched.iter().find(|it| it.0 == id);
        fetched.map_or((&self.model[id].table, 0), |it| (&it.1, it.2))
    }

    /// The value of a symbol that all neurons or synapses share.
    pub fn single(&self, symbol: Symbol, copy: usize, step: u32) -> f64 {
        match symbol {
            Symbol::Field(id, _) => self.model[id].table.row(copy, step)[0],
            Symbol::Copy => copy as f64,
            _ => step.into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Leaf {
    /// The same in every lane.
    Uniform(Term),
    Lanes(Symbol),
}

/// Computes rows of lanes. What all the lanes of a row share is computed once.
pub struct Evaluator {
    axis: Axis,
    /// The inputs of `shared`, whose outputs are the first inputs of `each`.
    singles: Vec<Symbol>,
    shared: Mapper,
    uniforms: Vec<[f64; Map::CHUNK]>,
    /// The other inputs of `each`.
    symbols: Vec<Symbol>,
    each: Mapper,
    /// Those inputs, and then the outputs.
    columns: Vec<[f64; ROOM]>,
    draws: Draws,
}

impl Evaluator {
    pub fn new(
        model: &Model,
        terms: &Terms<Symbol>,
        roots: &[Term],
        axis: Axis,
        level: Level,
    ) -> Self {
        let traits = terms.traits(roots, |symbol| model.traits(symbol));
        let differing = if axis == Axis::Steps { BY_STEP } else { BY_ELEMENT | VARYING };
        let is_uniform = |term| traits[&term] & differing == 0;
        let mut lanes = Terms::default();
        let outputs = lanes.import(terms, roots, is_uniform, |lanes, term| {
            let symbol = terms.as_symbol(term).filter(|_| !is_uniform(term));
            lanes.symbol(symbol.map_or(Leaf::Uniform(term), Leaf::Lanes))
        });
        let (mut uniforms, mut symbols) = (Vec::new(), Vec::new());
        for leaf in lanes.symbols(&outputs) {
            match leaf {
                Leaf::Uniform(term) => uniforms.push(term),
                Leaf::Lanes(symbol) => symbols.push(symbol),
            }
        }
        let singles = terms.symbols(&uniforms);
        let inputs = Vec::from_iter(singles.iter().map(|&symbol| (symbol, true)));
        let leaves = uniforms.iter().map(|&term| (Leaf::Uniform(term), true));
        let leaves =
            Vec::from_iter(leaves.chain(symbols.iter().map(|&it| (Leaf::Lanes(it), false))));
        Self {
            axis,
            shared: Map::new::<f64, _>(terms, &inputs, &uniforms, level).mapper(),
            each: Map::new::<f64, _>(&lanes, &leaves, &outputs, level).mapper(),
            uniforms: vec![[0.0; Map::CHUNK]; uniforms.len()],
            columns: vec![[0.0; ROOM]; symbols.len() + outputs.len()],
            draws: Draws::new(level),
            singles,
            symbols,
        }
    }

    /// Puts each root's values for `lanes` in `out`, one root every `pitch`.
    pub fn run(
        &mut self,
        scene: Scene,
        copy: usize,
        lanes: Range<usize>,
        out: &mut [f64],
        pitch: usize,
    ) {
        for (slot, &symbol) in self.singles.iter().enumerate() {
            self.shared.set(slot, scene.single(symbol, copy, scene.step));
        }
        // SAFETY: each output is bound to a chunk of our own.
        unsafe { run(&mut self.shared, self.singles.len(), &mut self.uniforms, 1) };
        self.uniforms.iter().enumerate().for_each(|(slot, chunk)| self.each.set(slot, chunk[0]));
        for first in lanes.clone().step_by(Map::BLOCK) {
            let count = Map::BLOCK.min(lanes.end - first);
            (0..self.symbols.len())
                .for_each(|input| self.fill(scene, copy, input, first..first + count));
            // SAFETY: each column is our own, and has room for a block.
            unsafe { run(&mut self.each, self.uniforms.len(), &mut self.columns, count) };
            for (root, column) in self.columns[self.symbols.len()..].iter().enumerate() {
                out[root * pitch + first - lanes.start..][..count]
                    .copy_from_slice(&column[..count]);
            }
        }
    }

    fn fill(&mut self, scene: Scene, copy: usize, input: usize, lanes: Range<usize>) {
        let (symbol, column, (ends, starts)) =
            (self.symbols[input], &mut self.columns[input], scene.ends);
        let mut each = |value: &dyn Fn(usize) -> f64| {
            column.iter_mut().zip(lanes.clone()).for_each(|(out, lane)| *out = value(lane));
        };
        match symbol {
            _ if self.axis == Axis::Steps => each(&|step| scene.single(symbol, copy, step as u32)),
            Symbol::Index(None) => each(&|element| element as f64),
            Symbol::Index(Some(side)) => each(&|synapse| ends[synapse][side as usize].into()),
            Symbol::Field(id, Some(side)) => {
                let (row, side) = (scene.table(id).0.row(copy, scene.step), side as usize);
                each(&|synapse| entry(row, starts[side] + ends[synapse][side] as usize));
            }
            Symbol::Field(id, None) => {
                let (table, first) = scene.table(id);
                spread(
                    table.row(copy, scene.step),
                    lanes.start - first,
                    &mut column[..lanes.len()],
                );
            }
            Symbol::Draw(draw) => {
                let (is_models, noise) = (
                    draw.purpose < FORMULA_PURPOSES,
                    (scene.model.key(), scene.model.has_own_noise),
                );
                let first = [
                    lanes.start as u32,
                    if is_models { scene.step } else { scene.serial },
                    copy as u32,
                ];
                if is_models && scene.is_f32 {
                    let mut narrow = [0.0_f32; ROOM];
                    self.draws.fill(draw, noise, first, lanes.len(), &mut narrow);
                    *column = narrow.map(f64::from);
                } else {
                    self.draws.fill(draw, noise, first, lanes.len(), column);
                }
            }
            Symbol::Copy | Symbol::Step | Symbol::Elapsed => {
                unreachable!("no formula has lanes of {symbol:?}")
            }
        }
    }
}

/// Runs a mapper whose slots from `first` on are `columns`.
///
/// # Safety
/// Those must be all of its columns, and have room for `lanes` in whole chunks.
unsafe fn run<const N: usize>(
    mapper: &mut Mapper,
    first: usize,
    columns: &mut [[f64; N]],
    lanes: usize,
) {
    (first..).zip(columns).for_each(|(slot, column)| mapper.bind(slot, column.as_mut_ptr()));
    // SAFETY: the caller's promise.
    unsafe { mapper.run(lanes) }
}
