//! A population's texts, and the step that they make.

use std::collections::BTreeMap;

use zekit_compiler::terms::{Term, Terms};

use super::integrate::{Method, System};
use super::reader::{Derivative, Reader};
use super::{Block, Id, Kind, Model, Role, SPIKE_COUNT, Statements, Symbol, Values, builtin};
use crate::{Error, Result};

/// A kind of neuron, in Brian2's notation. An empty text is left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct NeuronModel<'a> {
    /// Its equations, or the name of a model that brings its own texts and values.
    pub equations: &'a str,
    /// When it fires.
    pub threshold: &'a str,
    /// What happens then.
    pub reset: &'a str,
    /// How long it stays refractory, or a condition that keeps it so.
    pub refractory: &'a str,
    /// Statements for every step, after the threshold's test.
    pub each_step: &'a str,
    /// How the equations are integrated.
    pub method: &'a str,
}

/// What a population's texts say.
pub struct Dynamics {
    pub derivatives: Vec<Derivative>,
    noises: Vec<Symbol>,
    method: Method,
    threshold: Option<Term>,
    refractory: Option<Term>,
    reset: Statements,
    each_step: Statements,
    /// -1 once it has fired. Then it is positive for its [`Rest`], and otherwise 0.
    pub wait: Id,
    pub counts: Id,
}

/// How long a neuron is refractory, and so what its wait holds meanwhile.
enum Rest {
    /// It is 1.
    While(Term),
    /// It counts down from so many steps.
    For(Term),
    /// It counts up to so many steps, which may change meanwhile.
    Until(Term),
}

impl Model {
    pub fn add_neurons(&mut self, name: &str, size: usize, given: &NeuronModel) -> Result<()> {
        let named = builtin::named(given.equations, &builtin::NEURONS)?;
        let base = named.map_or(*given, |it| it.0);
        let [threshold, reset, refractory, each_step, method] = [
            [given.threshold, base.threshold],
            [given.reset, base.reset],
            [given.refractory, base.refractory],
            [given.each_step, base.each_step],
            [given.method, base.method],
        ]
        .map(|texts| texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default());
        let (mut reader, mut terms) = (Reader::new(self, size, None), Terms::default());
        let (counts, wait) = (
            reader.add(SPIKE_COUNT, Role::Counter),
            reader.add("refractory steps", Role::Variable),
        );
        let (derivatives, noises) = reader.equations(&mut terms, base.equations)?;
        let mut optional = |what, text: &str| {
            (!text.is_empty()).then(|| reader.expression(&mut terms, what, text)).transpose()
        };
        let dynamics = Dynamics {
            threshold: optional("`threshold`", threshold)?,
            refractory: optional("`refractory`", refractory)?,
            each_step: reader.statements(&mut terms, "`each_step`", each_step, &[])?,
            reset: reader.statements(&mut terms, "`reset`", reset, &[])?,
            method: Method::named(method.trim())?,
            derivatives,
            noises,
            wait,
            counts,
        };
        if dynamics.threshold.is_some_and(|test| {
            !terms.is_condition(test)
                && !matches!(terms.value(test), Some(0.0 | 1.0))
                && terms.as_symbol(test).is_none()
        }) {
            return Err(Error::Formula(
                "`threshold` must be a condition, such as `v > -50`".into(),
            ));
        } else if dynamics.threshold.is_none() && !(reset.is_empty() && refractory.is_empty()) {
            return Err(Error::InvalidArgument(
                "`reset` and `refractory` need a `threshold`".into(),
            ));
        }
        named
            .into_iter()
            .flat_map(|it| [builtin::COMMON, it.1])
            .for_each(|values| reader.start_with(values));
        let description =
            [base.equations, threshold, reset, refractory, each_step, method].join("\n--\n");
        let block = Block {
            description,
            terms,
            fields: reader.fields,
            ..Block::new(name, size, Kind::Neurons(dynamics))
        };
        self.blocks.push(block);
        // A method that does not suit the equations is refused now.
        let Block { kind: Kind::Neurons(dynamics), terms, .. } =
            &self.blocks[self.blocks.len() - 1]
        else {
            unreachable!()
        };
        let outcome = dynamics.update(self, &mut terms.clone()).map(drop);
        outcome.inspect_err(|_| drop(self.blocks.pop()))
    }
}

/// `roots`, with the new `values` of some variables.
fn after(terms: &mut Terms<Symbol>, values: &[(Id, Term)], roots: &[Term]) -> Vec<Term> {
    terms.substitute(roots, |_, symbol| {
        values.iter().find(|it| symbol == Symbol::Field(it.0, None)).map(|it| it.1)
    })
}

impl Dynamics {
    /// Without `refractory`, a neuron is never so, even in the step of its spike.
    pub fn is_held(&self, id: Id) -> bool {
        self.refractory.is_some() && self.derivatives.iter().any(|it| it.id == id && it.is_held)
    }

    fn rest(&self, model: &Model, terms: &mut Terms<Symbol>) -> Option<Rest> {
        let given = self.refractory?;
        let is_flag = terms
            .as_symbol(given)
            .and_then(Symbol::field)
            .is_some_and(|id| model[id].values == Values::Truths);
        if is_flag || terms.is_condition(given) {
            return Some(Rest::While(given));
        }
        // As `Model::steps_within`.
        let [dt, slack] = [model.dt, 1e-3].map(|value| terms.constant(value));
        let steps = terms.divide(given, dt);
        let steps = terms.add(steps, slack);
        let steps = terms.floor(steps);
        let moves = |symbol| match symbol {
            Symbol::Field(id, _) => model[id].changes(),
            _ => matches!(symbol, Symbol::Step | Symbol::Draw(_)),
        };
        Some(if terms.symbols(&[given]).into_iter().any(moves) {
            Rest::Until(steps)
        } else {
            Rest::For(steps)
        })
    }

    /// What a step stores, up to the delivery of its spikes.
    pub fn update(&self, model: &Model, terms: &mut Terms<Symbol>) -> Result<Vec<(Id, Term)>> {
        let [zero, one, fired] = [0.0, 1.0, -1.0].map(|value| terms.constant(value));
        let wait = terms.symbol(Symbol::Field(self.wait, None));
        let left = match self.rest(model, terms) {
            Some(Rest::While(condition)) => terms.select(condition, wait, zero),
            Some(Rest::For(_)) => terms.subtract(wait, one),
            Some(Rest::Until(steps)) => {
                let next = terms.add(wait, one);
                let next = terms.if_below([wait, steps], next, zero);
                terms.select(wait, next, zero)
            }
            None => zero,
        };
        let mut system = System {
            model,
            terms,
            derivatives: &self.derivatives,
            noises: &self.noises,
            wait: left,
        };
        let advanced = system.advance(self.method).map_err(|cause| {
            Error::Formula(format!(
                "`{}` cannot be integrated: {cause}",
                model.blocks[self.wait.block].name
            ))
        })?;
        let hold = |(derivative, new): (&Derivative, Term)| {
            let old = terms.symbol(Symbol::Field(derivative.id, None));
            (
                derivative.id,
                if derivative.is_held { terms.if_below([zero, left], old, new) } else { new },
            )
        };
        let integrated: Vec<_> = self.derivatives.iter().zip(advanced).map(hold).collect();
        let mut stores: BTreeMap<_, _> =
            integrated.iter().map(|&(id, value)| (id.field, value)).collect();
        let mut wait = zero;
        if let Some(threshold) = self.threshold {
            let threshold = after(terms, &integrated, &[threshold])[0];
            let free = terms.select(threshold, fired, zero);
            wait = terms.if_below([zero, left], left, free);
            stores.insert(self.wait.field, wait);
        }
        for &(id, value) in &self.each_step.stores {
            let new = after(terms, &integrated, &[value])[0];
            stores.insert(
                id.field,
                if self.is_held(id) { terms.select(wait, stores[&id.field], new) } else { new },
            );
        }
        Ok(stores.into_iter().map(|(field, value)| (Id { field, ..self.wait }, value)).collect())
    }

    /// What a spike stores.
    pub fn reset(&self, model: &Model, terms: &mut Terms<Symbol>) -> Vec<(Id, Term)> {
        let [zero, one] = [0.0, 1.0].map(|value| terms.constant(value));
        let wait = match self.rest(model, terms) {
            Some(Rest::While(_) | Rest::Until(_)) => one,
            Some(Rest::For(steps)) => terms.if_below([zero, steps], steps, zero),
            None => zero,
        };
        self.reset.stores.iter().copied().chain([(self.wait, wait)]).collect()
    }
}
