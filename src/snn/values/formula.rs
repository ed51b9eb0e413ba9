//! Computes a formula over the values that a network has now.

use zekit_compiler::terms::{Term, Terms};

use crate::precision::Precision;
use crate::snn::Network;
use crate::snn::evaluate::{Axis, Evaluator, Scene};
use crate::snn::model::{BY_COPY, BY_ELEMENT, Part, Symbol, Table, VARYING};
use crate::{Result, platform};

impl Network {
    /// A term's value now, with no more rows or columns than differ.
    pub(super) fn evaluate(
        &self,
        part: &Part,
        terms: &mut Terms<Symbol>,
        root: Term,
        draws_by_copy: bool,
    ) -> Result<Table> {
        let (model, block) = (&self.model, &self.model.blocks[part.block]);
        let root = model.resolve(terms, &[root])?[0];
        let (mut fetched, mut traits, mut needs_ends) = (Vec::new(), 0, false);
        for symbol in terms.symbols(&[root]) {
            let is_by_copy = match symbol {
                Symbol::Field(id, _) => {
                    model[id].table.shape[0] > 1 && model[id].table.interval.is_none()
                }
                _ => matches!(symbol, Symbol::Draw(_)) && draws_by_copy,
            };
            traits |= model.traits(symbol) | (BY_COPY * u8::from(is_by_copy));
            needs_ends |= matches!(symbol, Symbol::Field(_, Some(_)) | Symbol::Index(Some(_)));
            if let (Symbol::Field(id, side), Some(binding)) = (symbol, &self.binding)
                && binding.has(model, id)
            {
                let span =
                    if side.is_none() { part.span.clone() } else { 0..model.blocks[id.block].size };
                fetched.push((id, binding.fetch(model, id, span.clone())?, span.start));
            }
        }
        let (mut ends, mut starts) = (Vec::new(), [0; 2]);
        if let Some(projection) = block.projection().filter(|_| needs_ends) {
            (ends, starts) = (
                platform::zeros(block.size)?,
                projection.ends.each_ref().map(|end| end.span.start),
            );
            projection.wiring.for_each(&part.span, |number, own, _| ends[number] = own)?;
        }
        let rows = if traits & BY_COPY == 0 { 1 } else { model.copies };
        let columns = if traits & (BY_ELEMENT | VARYING) == 0 { 1 } else { part.span.len() };
        let (mut table, mut evaluator) = (
            Table::zeros([rows, columns])?,
            Evaluator::new(model, terms, &[root], Axis::Elements, self.cores().level()),
        );
        let scene = Scene {
            fetched: &fetched,
            ends: (&ends, starts),
            serial: self.formulas,
            is_f32: self.choose_precision() == Ok(Precision::F32),
            ..Scene::new(model, self.steps)
        };
        for (copy, out) in table.data.chunks_mut(columns.max(1)).enumerate() {
            evaluator.run(scene, copy, part.span.start..part.span.start + columns, out, 0);
        }
        Ok(table)
    }
}
