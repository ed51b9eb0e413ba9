//! Reads a block's equations, expressions and statements into terms.

mod scope;

use std::collections::{BTreeMap, HashMap};

pub use scope::FORMULA_PURPOSES;
use zekit_compiler::formula::FormulaError;
use zekit_compiler::formula::scalar::{self, refusal};
use zekit_compiler::terms::{Term, Terms};
use zekit_kernels::snn::Side;

use super::equations::{self, Form, Line};
use super::{
    DELAY, Field, GLOBAL, Id, Model, Part, Role, Statements, Symbol, Table, Values, builtin,
};
use crate::error::suggestion;
use crate::{Error, Result, platform};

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
    platform::require_memory_to_compile([text])?;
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
        platform::require_memory_to_compile([text])?;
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
        platform::require_memory_to_compile([text])?;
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
        platform::require_memory_to_compile([text])?;
        self.assigned = first.iter().map(|&(id, value)| (id.field, value)).collect();
        scalar::statements(terms, self, text).map_err(within(what))?;
        if let Some((name, _)) = std::mem::take(&mut self.temporaries).iter().find(|it| !it.1.1) {
            let hint = suggestion(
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
}
