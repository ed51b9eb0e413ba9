//! Splits terms into what an engine must compute, and what the host can give it.

use std::collections::{BTreeMap, HashMap};

use zekit_compiler::terms::{Term, Terms};
use zekit_kernels::snn::{Column, Input, Routine, Series};

use super::{Array, Planner, padded};
use crate::Result;
use crate::error::require;
use crate::snn::evaluate::{Axis, Evaluator};
use crate::snn::model::{BY_COPY, BY_ELEMENT, BY_STEP, Id, Kind, Symbol, VARYING};

/// Terms that the host computes, and that all differ in the same way.
pub struct Coefficients {
    pub evaluator: Evaluator,
    pub is_timed: bool,
    /// A row has each term's lanes in turn.
    pub column: Column,
    pub rows: usize,
    pub terms: usize,
    /// How many lanes a term has, and its room.
    pub lanes: usize,
    pub pitch: usize,
    /// The fields that they depend on.
    pub sources: Vec<Id>,
}

impl Planner<'_> {
    /// The routine that does `stores`, and what `amounts` are among its terms.
    pub(super) fn routine(
        &mut self,
        block: usize,
        terms: &mut Terms<Symbol>,
        stores: &[(Id, Term)],
        amounts: &[Term],
    ) -> Result<(Routine, Vec<Term>)> {
        let roots =
            Vec::from_iter(stores.iter().map(|store| store.1).chain(amounts.iter().copied()));
        let roots = self.model.resolve(terms, &roots)?;
        let traits = terms.traits(&roots, |symbol| self.model.traits(symbol));
        let is_hoisted =
            |term| traits[&term] & VARYING == 0 && !traits[&term] & (BY_ELEMENT | BY_STEP) != 0;
        let mut rest = Terms::default();
        let roots = rest.import(terms, &roots, is_hoisted, |rest, term| rest.symbol(term));
        let (mut inputs, mut groups) = (HashMap::new(), BTreeMap::<u8, Vec<Term>>::new());
        for leaf in rest.symbols(&roots) {
            match terms.as_symbol(leaf).filter(|_| !is_hoisted(leaf)) {
                Some(symbol) => _ = inputs.insert(leaf, self.input(block, symbol)?),
                None => groups.entry(traits[&leaf]).or_default().push(leaf),
            }
        }
        for (traits, group) in groups {
            inputs.extend(group.iter().copied().zip(self.hoist(block, terms, &group, traits)));
        }
        let mut own = Terms::default();
        let input = |own: &mut Terms<Input>, leaf| {
            own.symbol(inputs[&rest.as_symbol(leaf).expect("a leaf")])
        };
        let roots = own.import(&rest, &roots, |_| false, input);
        let mut stored = own.fuse(&roots);
        let amounts = stored.split_off(stores.len());
        let checks = self.checks(stores);
        let stores =
            stores.iter().zip(stored).map(|(store, value)| (self.home(store.0), value)).collect();
        Ok((
            Routine { terms: own, stores, checks, additions: Vec::new(), stamp: self.times(block) },
            amounts,
        ))
    }

    /// A NaN fails every comparison, and so would silence a neuron unseen. What is integrated changes
    /// at every step, and is checked only when it is tidied.
    fn checks(&mut self, stores: &[(Id, Term)]) -> Vec<(usize, u32)> {
        let model = self.model;
        let is_checked = |id: Id| match &model.blocks[id.block].kind {
            Kind::Neurons(it) => id != it.wait && it.derivatives.iter().all(|it| it.id != id),
            _ => true,
        };
        let checked = stores.iter().enumerate().filter(|(_, store)| is_checked(store.0));
        let message = |id| format!("a statement has made {} NaN", model.path(id));
        checked.map(|(place, store)| (place, self.fault(message(store.0)))).collect()
    }

    /// Where a projection keeps the step of each synapse's last event, if anything decays.
    fn times(&mut self, block: usize) -> Option<Column> {
        Some(self.home(self.model.blocks[block].projection()?.times?))
    }

    fn input(&mut self, block: usize, symbol: Symbol) -> Result<Input> {
        let model = self.model;
        Ok(match symbol {
            Symbol::Field(id, side) => match (model[id].table.interval, side) {
                (None, None) => Input::Own(self.home(id)),
                (None, Some(side)) => Input::Neuron(side, self.home(id)),
                (Some(interval), _) => {
                    require!(
                        side.is_none(),
                        "a synapse cannot use {}, which has a series for each neuron",
                        model.path(id)
                    );
                    Input::Series(Series {
                        offset: self.home(id).offset,
                        rows: model[id].table.shape[0] as u32,
                        interval,
                    })
                }
            },
            Symbol::Draw(draw) => Input::Draw(draw),
            Symbol::Elapsed => Input::Elapsed(self.times(block).expect("something decays")),
            Symbol::Index(_) | Symbol::Copy | Symbol::Step => {
                unreachable!("the host knows {symbol:?}")
            }
        })
    }

    fn hoist(
        &mut self,
        block: usize,
        terms: &Terms<Symbol>,
        group: &[Term],
        traits: u8,
    ) -> Vec<Input> {
        let (size, slice) = (self.model.blocks[block].size, self.plan.layout.slice as usize);
        let (input, lanes, pitch): (fn(Column) -> Input, _, _) = match traits & !BY_COPY {
            BY_ELEMENT => (Input::Own, size, padded(size)),
            BY_STEP => (Input::Timed, slice, slice),
            _ => (Input::Shared, 1, 1),
        };
        let (rows, is_timed) =
            (if traits & BY_COPY == 0 { 1 } else { self.model.copies }, traits & BY_STEP != 0);
        let column = self.take(Array::Reals, rows, group.len() * pitch);
        let axis = if is_timed { Axis::Steps } else { Axis::Elements };
        self.plan.coefficients.push(Coefficients {
            evaluator: Evaluator::new(self.model, terms, group, axis, self.level),
            sources: terms.symbols(group).into_iter().filter_map(Symbol::field).collect(),
            terms: group.len(),
            is_timed,
            column,
            rows,
            lanes,
            pitch,
        });
        let place = |at: usize| Column {
            offset: column.offset.wrapping_add((at * pitch) as u32),
            ..column
        };
        (0..group.len()).map(|at| input(place(at))).collect()
    }
}
