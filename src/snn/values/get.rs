//! Reads values, from the model or from the device that has them.

use std::borrow::Cow;

use crate::Result;
use crate::error::require;
use crate::snn::Network;
use crate::snn::model::{Id, Part, Role, Symbol, Table, spread};

impl Network {
    /// Reads a variable, a parameter, a named expression or a population's `spike_count`, as a row for
    /// each copy.
    pub fn get(&self, path: &str, values: &mut [f64]) -> Result<()> {
        let (part, name) = self.model.split(path)?;
        let (id, needed) = (self.field(&part, name)?, self.model.copies * part.span.len());
        require!(values.len() == needed, "`{path}` has {needed} values, not {}", values.len());
        self.read(&part, id, values)
    }

    /// `id` is as [`field`](Self::field) gives it.
    pub(in crate::snn) fn read(
        &self,
        part: &Part,
        id: Option<Id>,
        values: &mut [f64],
    ) -> Result<()> {
        let (model, block, owned) =
            (&self.model, &self.model.blocks[part.block], |table| (Cow::Owned(table), 0));
        let (table, first) = match (id, &self.binding) {
            _ if values.is_empty() => return Ok(()),
            (None, _) => {
                let mut delays = Table::zeros([1, block.size])?;
                let wiring = &block.projection().expect("only a projection has delays").wiring;
                wiring.for_each(&part.span, |number, _, delay| {
                    delays.data[number] = self.time_of(delay.into())
                })?;
                (Cow::Owned(delays), part.span.start)
            }
            (Some(id), Some(binding)) if binding.has(model, id) => {
                owned(binding.fetch(model, id, part.span.clone())?)
            }
            (Some(id), _) if model[id].has_value() => {
                (Cow::Borrowed(&model[id].table), part.span.start)
            }
            (Some(id), _) => {
                let mut terms = block.terms.clone();
                let root = if let Role::Expression(term) = model[id].role {
                    term
                } else {
                    terms.symbol(Symbol::Field(id, None))
                };
                owned(self.evaluate(part, &mut terms, root, model.has_own_noise)?)
            }
        };
        values
            .chunks_mut(part.span.len())
            .enumerate()
            .for_each(|(copy, out)| spread(table.row(copy, self.steps), first, out));
        Ok(())
    }
}
