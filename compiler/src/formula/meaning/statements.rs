//! Assignments and loops.

use std::collections::BTreeMap;

use super::{Binding, Builder};
use crate::formula::error::{Mistake, Result, Span, quote};
use crate::formula::graph::{Id, Vector};
use crate::formula::syntax::{Expression, Form, Header, Statement, Target};

impl<'a> Builder<'a> {
    /// Runs all the statements but the last, which it returns.
    pub(super) fn preamble<'s>(&mut self, all: &'s [Statement<'a>]) -> Result<&'s Statement<'a>> {
        let Some((last, earlier)) = all.split_last() else {
            return Err(Mistake::general("the formula is empty".into()));
        };
        earlier.iter().try_for_each(|statement| self.statement(statement))?;
        Ok(last)
    }

    /// The value of a formula's last statement.
    pub(super) fn result(&mut self, last: &Statement<'a>) -> Result<Id> {
        match last {
            Statement::Value(value) => return self.scalar(value),
            Statement::Assign { targets, values } => {
                if let ([Target { subscript: None, name, .. }], [value]) =
                    (&targets[..], &values[..])
                {
                    let value = self.scalar(value)?;
                    let vector = self.graph.scalar(value);
                    self.bind(name.text, vector);
                    return Ok(value);
                }
            }
            _ => {}
        }
        Err((last.span().mistake("the formula ends without a value"))
            .help("put the value last, as in `s = 0; for i in range(3) { s += i }; s`"))
    }

    pub(super) fn statement(&mut self, statement: &Statement<'a>) -> Result<()> {
        match statement {
            Statement::Value(value) if self.launch.is_some() => {
                Err(value.span.mistake("this value is never used").help("assign it to a buffer"))
            }
            Statement::Value(value) => Err(value.span.mistake("this value is never used").help(
                "only the last statement, outside any loop, is the formula's value; \
                 to continue a line, end it with an operator",
            )),
            Statement::Assign { targets, values } => {
                let values = self.unpack(targets.len(), values)?;
                targets
                    .iter()
                    .zip(values)
                    .try_for_each(|(target, value)| self.assign(target, value))
            }
            Statement::Update { target, operator, value } => {
                let mut old = self.look_up(target.name.text, target.name.span)?;
                if let (Some(subscript), None) = (&target.subscript, self.buffer(target.name.text))
                {
                    old = self.read(old, subscript, target.span)?;
                }
                let change = self.expression(value)?;
                let new = self.binary(*operator, old, change, target.span.to(value.span))?;
                self.assign(target, new)
            }
            Statement::Loop { header, body } => self.for_loop(header, body),
        }
    }

    /// The right side of an assignment to `count` targets.
    fn unpack(&mut self, count: usize, values: &[Expression<'a>]) -> Result<Vec<Vector>> {
        let span = values[0].span.to(values[values.len() - 1].span);
        let found = match values {
            _ if values.len() == count => {
                return values.iter().map(|value| self.expression(value)).collect();
            }
            [Expression { form: Form::List(items), .. }] if items.len() == count => {
                return self.unpack(count, items);
            }
            [only] => {
                let vector = self.expression(only)?;
                if self.graph.fixed_length(vector) == Some(count as u32) {
                    let elements = self.graph.elements(vector, count as u32);
                    return Ok(elements.into_iter().map(|id| self.graph.scalar(id)).collect());
                }
                self.describe(vector)
            }
            _ => values.len().to_string(),
        };
        let wanted = if count == 1 { "one value".into() } else { format!("{count} values") };
        Err(span.mistake(format!("expected {wanted} to assign, found {found}")))
    }

    fn assign(&mut self, target: &Target<'a>, mut value: Vector) -> Result<()> {
        if let Some(buffer) = self.buffer(target.name.text) {
            self.store(buffer, target, value)?;
        } else if let Some(subscript) = &target.subscript {
            let old = self.look_up(target.name.text, target.name.span)?;
            value = self.write(old, subscript, value, target.span)?;
        }
        self.bind(target.name.text, value);
        self.check_size(target.span)
    }

    fn value_of(&self, name: &str) -> Option<Vector> {
        match self.names.get(name)? {
            &Binding::Value { vector, .. } => Some(vector),
            Binding::Expired | Binding::Misfit(_) => None,
        }
    }

    /// A loop carries each name that has a value before it and is assigned inside it.
    fn for_loop(&mut self, header: &Header<'a>, body: &[Statement<'a>]) -> Result<()> {
        let iteration = self.enter(header)?;
        let (count, index) = (iteration.count, iteration.index);
        let (mut names, mut carried, mut locals) = (Vec::new(), Vec::new(), Vec::new());
        for (name, span) in assigned(header, body) {
            let Some(first) = self.value_of(name) else {
                locals.push(name);
                continue;
            };
            let length = self.graph.fixed_length(first).ok_or_else(|| {
                span.mistake(format!("a loop cannot carry {}, whose length varies", quote(name)))
            })?;
            let state = self.graph.carry(index, &carried, first, length);
            self.bind(name, state.current);
            self.check_size(span)?;
            names.push((name, span));
            carried.push(state);
        }
        body.iter().try_for_each(|statement| self.statement(statement))?;

        let mut next = Vec::new();
        for (&(name, span), state) in names.iter().zip(&carried) {
            let value = self.value_of(name).unwrap_or(state.current);
            if value.length != state.current.length {
                let (name, [old, new]) =
                    (quote(name), [state.current, value].map(|v| self.describe(v)));
                return Err(span
                    .mistake(format!("{name} is {old} before the loop, and becomes {new}"))
                    .help(
                        "start it at its final length, as with `zeros(n)`, or use another name",
                    ));
            }
            next.push(value);
        }
        let finals = self.graph.repeat(count, index, &carried, &next);
        self.leave(iteration);
        for ((name, _), value) in names.into_iter().zip(finals) {
            self.bind(name, value);
        }
        self.names.extend(locals.into_iter().map(|name| (name, Binding::Expired)));
        self.check_size(header.source.span)
    }
}

/// The names that a loop assigns, apart from its own, each with its last assignment.
fn assigned<'a>(header: &Header<'a>, body: &[Statement<'a>]) -> BTreeMap<&'a str, Span> {
    let mut names = BTreeMap::new();
    let entry = |target: &Target<'a>| (target.name.text, target.span);
    for statement in body {
        match statement {
            Statement::Value(_) => {}
            Statement::Assign { targets, .. } => names.extend(targets.iter().map(entry)),
            Statement::Update { target, .. } => names.extend([entry(target)]),
            Statement::Loop { header, body } => names.extend(assigned(header, body)),
        }
    }
    for name in &header.names {
        names.remove(name.text);
    }
    names
}
