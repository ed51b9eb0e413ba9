//! A network's variables and parameters, by their paths.

mod formula;
mod get;
mod set;

use std::ops::Range;

use super::Network;
use super::model::{DELAY, GLOBAL, Id, Part};
use crate::{Error, Result};

impl Network {
    /// How many copies there are, and how many neurons or synapses a part or a path has in each.
    pub fn shape(&self, path: &str) -> Result<[usize; 2]> {
        let is_part = !path.contains('.') && self.model.blocks[GLOBAL].find(path.trim()).is_none();
        if is_part {
            return Ok([self.model.copies, self.model.part(path)?.span.len()]);
        }
        let (part, name) = self.model.split(path)?;
        self.field(&part, name).map(|_| [self.model.copies, part.span.len()])
    }

    /// The neurons or synapses that a path such as `cells[10:20].spikes` covers.
    pub fn span(&self, path: &str) -> Result<Range<usize>> {
        self.model.split(path).map(|(part, _)| part.span)
    }

    /// None for a projection's delays.
    pub(super) fn field(&self, part: &Part, name: &str) -> Result<Option<Id>> {
        let block = &self.model.blocks[part.block];
        match block.find(name).filter(|_| !name.contains(' ')) {
            Some(field) => Ok(Some(Id { block: part.block, field })),
            None if name == DELAY && block.projection().is_some() => Ok(None),
            None => {
                let owner = if part.block == GLOBAL {
                    "the network".into()
                } else {
                    format!("`{}`", block.name)
                };
                Err(Error::InvalidArgument(format!(
                    "{owner} has no `{name:.64}`{}",
                    block.suggestion(name)
                )))
            }
        }
    }
}
