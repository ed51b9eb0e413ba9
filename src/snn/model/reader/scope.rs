//! What the names in a block's texts mean.

use zekit_compiler::formula::scalar::{Change, Scope};
use zekit_compiler::terms::{Term, Terms};
use zekit_kernels::snn::{Draw, Side};

use super::{Meaning, Reader, stored};
use crate::error::suggestion;
use crate::snn::model::{DELAY, Field, GLOBAL, Id, Kind, Role, Symbol};

/// The most parameters and variables of one block.
const MAX_FIELDS: usize = 4096;
/// The most calls of `rand()` and its kin in one block's texts.
const MAX_DRAWS: u32 = 4096;
/// The purposes from here on are for formulas that give values.
pub const FORMULA_PURPOSES: u32 = 1 << 30;

impl Reader<'_> {
    /// The neuron's field that a synapse's text names. It must pass `is_meant`, so that a
    /// constant such as `tau_pre` is not taken for a neuron's `tau`.
    fn neuron_field(
        &self,
        name: &str,
        is_meant: fn(&Field) -> bool,
    ) -> Meaning<Option<(Side, Id)>> {
        let Some(ends) = self.ends else { return Ok(None) };
        let find = |side: Side, name| {
            let block = ends[side as usize];
            self.model.blocks[block].find(name).map(|field| (side, Id { block, field }))
        };
        let suffixed = [("_pre", Side::Pre), ("_post", Side::Post)];
        let is_meant = |found: &(Side, Id)| is_meant(&self.model[found.1]);
        let is_plain = self.is_formula && self.model.blocks[GLOBAL].find(name).is_none();
        let found =
            suffixed.iter().find_map(|&(suffix, side)| find(side, name.strip_suffix(suffix)?));
        let found = found.filter(|it| is_plain || is_meant(it));
        let Some((side, id)) = found.or(find(Side::Post, name).filter(is_meant)) else {
            return Ok(None);
        };
        let is_source = matches!(self.model.blocks[id.block].kind, Kind::Source(_));
        match !self.is_formula && (is_source || self.model[id].role == Role::Counter) {
            true => Err(format!("a synapse cannot use {}", self.model.path(id))),
            false => Ok(Some((side, id))),
        }
    }

    fn neuron_value(&self, terms: &mut Terms<Symbol>, side: Side, id: Id) -> Meaning<Term> {
        let (neurons, mut fault) = (&self.model.blocks[id.block].terms, None);
        let mut leaf = |terms: &mut Terms<Symbol>, symbol| {
            match symbol {
                Symbol::Field(id, _)
                    if self.additions.iter().any(|it| (it.0, it.1) == (side, id)) =>
                {
                    fault = Some(
                        "input reaches a neuron after all of a step's statements, so read this before adding to it",
                    );
                }
                Symbol::Index(_) | Symbol::Draw(_) => {
                    fault = Some("a synapse cannot use an expression of `i` or of random numbers")
                }
                _ => {}
            }
            terms.symbol(if let Symbol::Field(id, _) = symbol {
                Symbol::Field(id, Some(side))
            } else {
                symbol
            })
        };
        let value = match self.model[id].role {
            Role::Expression(term) => terms.import(
                neurons,
                &[term],
                |_| false,
                |terms, it| leaf(terms, neurons.as_symbol(it).expect("a leaf")),
            )[0],
            _ => leaf(terms, Symbol::Field(id, None)),
        };
        fault.map_or(Ok(value), |fault| Err(fault.into()))
    }

    fn is_series(&self, field: &Field) -> bool {
        let global = &self.model.blocks[GLOBAL];
        let inherited = global.find(&field.name).filter(|_| !field.has_value());
        inherited.map_or(field, |at| &global.fields[at]).table.interval.is_some()
    }

    fn own_value(&self, terms: &mut Terms<Symbol>, field: usize) -> Meaning<Term> {
        let value = match self.fields[field].role {
            Role::Counter if !self.is_formula => {
                return Err("only a formula that gives values can use this".into());
            }
            Role::Expression(term) => term,
            _ => terms.symbol(Symbol::Field(Id { block: self.block, field }, None)),
        };
        let now = |_: &mut Terms<Symbol>, symbol| match symbol {
            Symbol::Field(id, None) => self.assigned.get(&id.field).copied(),
            _ => None,
        };
        Ok(terms.substitute(&[value], now)[0])
    }

    fn special(&mut self, terms: &mut Terms<Symbol>, name: &str) -> Meaning<Option<Term>> {
        let (dt, is_synapse) = (terms.constant(self.model.dt), self.ends.is_some());
        let step = terms.symbol(Symbol::Step);
        Ok(Some(match name {
            "dt" => dt,
            "t" => terms.multiply(step, dt),
            "t_in_timesteps" => step,
            "copy" => terms.symbol(Symbol::Copy),
            "i" | "j" | "N" | DELAY if is_synapse && (!self.is_formula || name == DELAY) => {
                return Err(format!("`{name}` cannot be used here: give a parameter its value"));
            }
            "N" => terms.constant(self.size as f64),
            "i" if is_synapse => terms.symbol(Symbol::Index(Some(Side::Pre))),
            "i" => {
                let (index, first) =
                    (terms.symbol(Symbol::Index(None)), terms.constant(self.first as f64));
                terms.subtract(index, first)
            }
            "j" if is_synapse => terms.symbol(Symbol::Index(Some(Side::Post))),
            _ if name == "xi" || name.starts_with("xi_") => {
                let noises = self
                    .noises
                    .as_ref()
                    .filter(|_| !is_synapse)
                    .ok_or("only a neuron's equations can have noise")?;
                if let Some(&noise) = noises.get(name) {
                    return Ok(Some(noise));
                }
                let (normal, scale) =
                    (self.draw(terms, true)?, terms.constant(1.0 / self.model.dt.sqrt()));
                *self
                    .noises
                    .get_or_insert_default()
                    .entry(name.into())
                    .or_insert(terms.multiply(normal, scale))
            }
            _ => return Ok(None),
        }))
    }
}

impl Scope<Symbol> for Reader<'_> {
    fn value(&mut self, terms: &mut Terms<Symbol>, name: &str) -> Meaning<Term> {
        if let Some((value, is_read)) = self.temporaries.get_mut(name) {
            *is_read = true;
            return Ok(*value);
        } else if let Some(field) = self.find(name) {
            return self.own_value(terms, field);
        } else if let Some((side, id)) =
            self.neuron_field(name, |field| field.role != Role::External)?
        {
            return self.neuron_value(terms, side, id);
        } else if let Some(value) = self.special(terms, name)? {
            return Ok(value);
        } else if self.is_formula {
            let unknown = || {
                format!(
                    "unknown name `{name:.64}`{}",
                    self.model.blocks[self.block].suggestion(name)
                )
            };
            return self.model.global(terms, name).ok_or_else(unknown);
        } else if self.fields.len() >= MAX_FIELDS {
            return Err(format!("there are more than {MAX_FIELDS} parameters and variables"));
        }
        let id = self.add(name, Role::External);
        Ok(terms.symbol(Symbol::Field(id, None)))
    }

    fn draw(&mut self, terms: &mut Terms<Symbol>, is_normal: bool) -> Meaning<Term> {
        if self.draws == MAX_DRAWS {
            return Err(format!("there are more than {MAX_DRAWS} random numbers"));
        }
        let first = if self.is_formula { FORMULA_PURPOSES } else { self.block as u32 * MAX_DRAWS };
        self.draws += 1;
        Ok(terms.symbol(Symbol::Draw(Draw { is_normal, purpose: first + self.draws - 1 })))
    }

    fn change(&mut self, terms: &mut Terms<Symbol>, name: &str, change: Change) -> Meaning<()> {
        let (field, is_temporary) = (self.find(name), self.temporaries.contains_key(name));
        let neuron =
            if field.is_some() || is_temporary { None } else { self.neuron_field(name, |_| true)? };
        let target = field.map(|field| &self.fields[field]).or(neuron.map(|it| &self.model[it.1]));
        if target.is_some_and(|it| {
            matches!(it.role, Role::Expression(_) | Role::Counter) || self.is_series(it)
        }) {
            return Err(format!("`{name}` is not a variable"));
        }
        let value = match (change, neuron) {
            (Change::Add(amount), Some((side, id))) => {
                self.additions.push((side, id, amount));
                return Ok(());
            }
            (Change::Set(_), Some(_)) => {
                return Err(
                    "a synapse can only add to a neuron's variable, with `+=` or `-=`".into()
                );
            }
            (Change::Set(value), None) => value,
            (Change::Add(_), None) if target.is_none() && !is_temporary => {
                let post =
                    self.ends.map_or(&self.fields, |ends| &self.model.blocks[ends[1]].fields);
                let known =
                    post.iter().filter(|it| it.role == Role::Variable && !it.name.contains(' '));
                return Err(format!(
                    "there is no variable `{name:.64}`{}",
                    suggestion(name, known.map(|it| &*it.name))
                ));
            }
            (Change::Add(amount), None) => {
                let old = self.value(terms, name)?;
                terms.add(old, amount)
            }
        };
        match field {
            Some(field) => {
                self.fields[field].make_variable(&self.model.blocks[GLOBAL]);
                let value = stored(terms, self.fields[field].values, value);
                self.assigned.insert(field, value);
            }
            None => _ = self.temporaries.insert(name.into(), (value, false)),
        }
        Ok(())
    }
}
