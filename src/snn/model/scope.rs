//! What the names in a block's texts mean.

use std::collections::{BTreeMap, HashMap};

use zekit_compiler::formula::FormulaError;
use zekit_compiler::formula::scalar::{self, Change, Scope, refusal};
use zekit_compiler::terms::{Term, Terms};
use zekit_kernels::snn::{Draw, Side};

use super::equations::{self, Form, Line};
use super::{
    DELAY, Field, GLOBAL, Id, Model, Part, Role, Statements, Symbol, Table, Values, builtin,
};
use crate::{Error, Result};

/// The most parameters and variables of one block.
const MAX_FIELDS: usize = 4096;
/// The most calls of `rand()` and its kin in one block's texts.
const MAX_DRAWS: u32 = 4096;
/// The purposes from here on are for formulas that give values.
pub const FORMULA_PURPOSES: u32 = 1 << 30;

type Meaning<T> = std::result::Result<T, String>;

/// Reads the texts of one block.
pub struct Reader<'a> {
    model: &'a Model,
    block: usize,
    pub fields: Vec<Field>,
    /// A projection's populations.
    ends: Option<[usize; 2]>,
    /// The neurons that `i` counts.
    first: usize,
    size: usize,
    /// Whether the text gives values to a finished block, and so adds no parameter to it.
    is_formula: bool,
    draws: u32,
    /// Brian2's `xi` and its kin, while equations are read.
    noises: Option<HashMap<String, Term>>,
    /// What the statements so far have made of each field.
    assigned: BTreeMap<usize, Term>,
    additions: Vec<(Side, Id, Term)>,
    /// Each with whether it was read.
    temporaries: BTreeMap<String, (Term, bool)>,
}

/// A variable's derivative.
#[derive(Clone, Debug)]
pub struct Derivative {
    pub id: Id,
    pub slope: Term,
    /// Whether the variable stands still while its neuron is refractory.
    pub is_held: bool,
}

/// The value of a formula over a block's values. Its `i` and `N` are those of the part.
pub fn formula(model: &Model, part: &Part, terms: &mut Terms<Symbol>, text: &str) -> Result<Term> {
    let own = &model.blocks[part.block];
    let ends = own.projection().map(|projection| projection.ends.each_ref().map(|end| end.block));
    let fields = own.fields.iter().map(|field| Field::new(&field.name, field.role)).collect();
    let mut reader = Reader {
        block: part.block,
        fields,
        first: part.span.start,
        is_formula: true,
        ..Reader::new(model, part.span.len(), ends)
    };
    reader.expression(terms, "the formula", text)
}

/// What a field of such `values` keeps of a number.
fn stored(terms: &mut Terms<Symbol>, values: Values, value: Term) -> Term {
    if values != Values::Integers {
        return value;
    }
    let (zero, opposite) = (terms.constant(0.0), terms.negate(value));
    let [down, up] = [value, opposite].map(|it| terms.floor(it));
    let up = terms.negate(up);
    terms.if_below([value, zero], up, down)
}

fn within(what: &str) -> impl Fn(FormulaError) -> Error {
    move |error| Error::Formula(format!("in {what}: {error}"))
}

impl<'a> Reader<'a> {
    /// For the model's next block.
    pub fn new(model: &'a Model, size: usize, ends: Option<[usize; 2]>) -> Self {
        let (fields, is_formula, draws, noises, assigned, additions, temporaries) =
            Default::default();
        let block = model.blocks.len();
        Self {
            model,
            block,
            fields,
            ends,
            first: 0,
            size,
            is_formula,
            draws,
            noises,
            assigned,
            additions,
            temporaries,
        }
    }

    pub fn add(&mut self, name: &str, role: Role) -> Id {
        self.fields.push(Field::new(name, role));
        Id { block: self.block, field: self.fields.len() - 1 }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn start_with(&mut self, defaults: builtin::Defaults) {
        for &(name, value) in defaults {
            // The network's own value of a parameter comes before a model's.
            let is_given = self.model.blocks[GLOBAL].find(name).is_some();
            let is_left = |&field: &usize| !is_given || self.fields[field].role != Role::External;
            if let Some(field) = self.find(name).filter(is_left) {
                self.fields[field].replace(Table::single(value));
            }
        }
    }

    /// Declares what `text` defines. Gives the derivatives, and the white noises that they use.
    pub fn equations(
        &mut self,
        terms: &mut Terms<Symbol>,
        text: &str,
    ) -> Result<(Vec<Derivative>, Vec<Symbol>)> {
        self.noises = Some(HashMap::new());
        let derivatives = self.read_lines(terms, text).map_err(within("`equations`"))?;
        let noises = self.noises.take().unwrap_or_default();
        Ok((derivatives, terms.symbols(&Vec::from_iter(noises.into_values()))))
    }

    fn read_lines(
        &mut self,
        terms: &mut Terms<Symbol>,
        text: &str,
    ) -> std::result::Result<Vec<Derivative>, FormulaError> {
        let (lines, first) = (equations::lines(text)?, self.fields.len());
        for line in &lines {
            self.check_line(line).map_err(|fault| refusal(text, line.place.clone(), fault))?;
            let id = self.add(
                &line.name,
                if line.form == Form::Derivative { Role::Variable } else { Role::Declared },
            );
            self.fields[id.field].values = line.values;
        }
        let mut values = BTreeMap::new();
        for (field, line) in (first..).zip(&lines).filter(|it| it.1.form != Form::Parameter) {
            let value = scalar::value(terms, self, text, line.value.clone())?;
            values.insert(field, stored(terms, line.values, value));
        }
        // Expressions come in any order, so each is put into the others once all have been read.
        for (field, line) in (first..).zip(&lines).filter(|it| it.1.form == Form::Expression) {
            let (own, value) =
                (Symbol::Field(Id { block: self.block, field }, None), values[&field]);
            let all = Vec::from_iter(values.values().copied());
            if terms.symbols(&[value]).contains(&own) || terms.is_too_big() {
                let fault = if terms.is_too_big() {
                    "makes the model too large"
                } else {
                    "depends on itself"
                };
                return Err(refusal(text, line.place.clone(), format!("`{}` {fault}", line.name)));
            }
            let all = terms.substitute(&all, |_, symbol| (symbol == own).then_some(value));
            values.values_mut().zip(all).for_each(|(old, new)| *old = new);
        }
        let mut derivatives = Vec::new();
        for (field, value) in values {
            let (line, id) = (&lines[field - first], Id { block: self.block, field });
            self.check_flags(line, &terms.symbols(&[value]))
                .map_err(|fault| refusal(text, line.place.clone(), fault))?;
            match line.form {
                Form::Expression => {
                    self.fields[field] = Field::new(&line.name, Role::Expression(value))
                }
                _ => derivatives.push(Derivative {
                    id,
                    slope: value,
                    is_held: line.flags.contains(&equations::HELD),
                }),
            }
        }
        Ok(derivatives)
    }

    fn check_line(&self, line: &Line) -> Meaning<()> {
        let (is_derivative, is_synapse) = (line.form == Form::Derivative, self.ends.is_some());
        let is_event_driven = line.flags.contains(&equations::EVENT_DRIVEN);
        Err(match () {
            () if self.find(&line.name).is_some() || (is_synapse && line.name == DELAY) => {
                format!("`{}` is zekit's own name", line.name)
            }
            () if is_derivative && is_synapse && !is_event_driven => {
                "a synapse's equations are solved only at its spikes: mark this `(event-driven)`"
                    .into()
            }
            () if is_event_driven && !(is_derivative && is_synapse) => {
                "only a synapse's derivative can be event-driven".into()
            }
            () if line.flags.contains(&equations::HELD) && (is_synapse || !is_derivative) => {
                "only a neuron's derivative can be `(unless refractory)`".into()
            }
            () => return Ok(()),
        })
    }

    /// Refuses a flag that would make Brian2 compute something else from these `symbols`.
    fn check_flags(&self, line: &Line, symbols: &[Symbol]) -> Meaning<()> {
        let moves = |symbol: &Symbol| match *symbol {
            Symbol::Field(id, side) => side.is_some() || self.fields[id.field].changes(),
            _ => *symbol == Symbol::Step,
        };
        if line.flags.contains(&equations::SHARED)
            && symbols.iter().any(|it| matches!(it, Symbol::Draw(_)))
        {
            Err("neurons cannot share a random number: give a parameter a series of them".into())
        } else if line.flags.contains(&equations::ONCE_A_STEP) && symbols.iter().any(moves) {
            Err("an expression of variables or of `t` is never held for a step: leave out `constant over dt`".into())
        } else {
            Ok(())
        }
    }

    pub fn expression(
        &mut self,
        terms: &mut Terms<Symbol>,
        what: &str,
        text: &str,
    ) -> Result<Term> {
        scalar::value(terms, self, text, 0..text.len()).map_err(within(what))
    }

    /// Reads statements that follow the assignments `first`.
    pub fn statements(
        &mut self,
        terms: &mut Terms<Symbol>,
        what: &str,
        text: &str,
        first: &[(Id, Term)],
    ) -> Result<Statements> {
        self.assigned = first.iter().map(|&(id, value)| (id.field, value)).collect();
        scalar::statements(terms, self, text).map_err(within(what))?;
        if let Some((name, _)) = std::mem::take(&mut self.temporaries).iter().find(|it| !it.1.1) {
            let hint = crate::optimize::suggestion(
                name,
                self.fields.iter().map(|it| &*it.name).filter(|it| !it.contains(' ')),
            );
            return Err(Error::Formula(format!(
                "in {what}: `{name}` is assigned, but is no variable and is never used{hint}"
            )));
        }
        let stores = std::mem::take(&mut self.assigned).into_iter();
        let stores =
            stores.map(|(field, value)| (Id { block: self.block, field }, value)).collect();
        Ok(Statements { stores, additions: std::mem::take(&mut self.additions) })
    }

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
        let is_source = matches!(self.model.blocks[id.block].kind, super::Kind::Source(_));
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
                    crate::optimize::suggestion(name, known.map(|it| &*it.name))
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
