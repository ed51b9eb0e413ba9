//! Names such as `cells[10:20].v`.

use std::ops::Range;

use super::model::{GLOBAL, Model, Part};
use crate::error::{require, suggestion};
use crate::{Error, Result};

/// A text without the brackets at its end, and what is in them.
fn subscripted(text: &str) -> (&str, Option<&str>) {
    let parts = text.trim().strip_suffix(']').and_then(|rest| rest.split_once('['));
    parts.map_or((text.trim(), None), |(name, inside)| (name.trim(), Some(inside)))
}

/// What an index or a slice selects of `size`, as in Python, unless it is empty or reaches outside.
fn span(subscript: &str, size: usize) -> Option<Range<usize>> {
    let index = |text: &str| match text.trim().parse::<isize>().ok()? {
        index @ ..0 => size.checked_add_signed(index),
        index => Some(index as usize),
    };
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { index(text) };
    let span = match subscript.split_once(':') {
        Some((start, stop)) => end(start, 0)?..end(stop, size)?,
        None => index(subscript)?..index(subscript)? + 1,
    };
    (span.start < span.end && span.end <= size).then_some(span)
}

impl Model {
    pub fn block_named(&self, name: &str) -> Result<usize> {
        let names = self.blocks[GLOBAL + 1..].iter().map(|block| &*block.name);
        names.clone().position(|known| known == name).map(|at| GLOBAL + 1 + at).ok_or_else(|| {
            let hint = suggestion(name, names);
            Error::InvalidArgument(format!(
                "there is no population or projection `{name:.64}`{hint}"
            ))
        })
    }

    fn select(&self, name: &str, subscript: Option<&str>) -> Result<Part> {
        let block = self.block_named(name)?;
        let size = self.blocks[block].size;
        let Some(subscript) = subscript else { return Ok(Part { block, span: 0..size }) };
        span(subscript, size).map(|span| Part { block, span }).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "`[{subscript:.64}]` is not an index, or a slice such as `[10:20]`, that selects some of the {size} of `{name}`"
            ))
        })
    }

    /// What `cells` or `cells[10:20]` names.
    pub fn part(&self, text: &str) -> Result<Part> {
        let (name, subscript) = subscripted(text);
        self.select(name, subscript)
    }

    /// The part and the name in `cells[10:20].v`, `cells.v[10:20]` or `tau`.
    pub fn split<'a>(&self, path: &'a str) -> Result<(Part, &'a str)> {
        let Some((part, name)) = path.rsplit_once('.') else {
            return Ok((Part { block: GLOBAL, span: 0..1 }, path.trim()));
        };
        let ((block, before), (name, after)) = (subscripted(part), subscripted(name));
        require!(before.is_none() || after.is_none(), "`{path:.128}` has two subscripts");
        Ok((self.select(block, before.or(after))?, name))
    }
}
