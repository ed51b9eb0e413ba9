//! Formulas over single numbers, read into [`Terms`].
//!
//! They have no vectors or loops. They have `rand()`, `randn()`, `poisson(mean)` and `exprel(x)`, and
//! the caller says what every name means.

use std::ops::Range;

use super::error::{Mistake, Result, Span};
use super::graph::{SMALL_POWER, whole_power};
use super::meaning::{Builtin, check_arity, find, misspelt};
use super::syntax::{Expression, Form, Name, Operator, Statement, Target, parse};
use super::{Comparison, FormulaError, RealOp, limits};
use crate::math::Function;
use crate::terms::{MAX_SMALL_MEAN, Operation, Symbol, Term, Terms};

/// The functions that other formulas lack, and how many arguments each takes.
const EXTRAS: [(&str, usize); 4] = [("rand", 0), ("randn", 0), ("poisson", 1), ("exprel", 1)];

/// What a statement does to a name.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Gives it this value.
    Set(Term),
    /// Adds this to it: `+=` or `-=`.
    Add(Term),
}

/// What a text's names mean. A refusal is shown at the name.
pub trait Scope<S> {
    /// The value of a name.
    fn value(&mut self, terms: &mut Terms<S>, name: &str) -> std::result::Result<Term, String>;
    /// A new random number: standard normal, or else uniform in `[0, 1)`.
    fn draw(&mut self, terms: &mut Terms<S>, is_normal: bool) -> std::result::Result<Term, String>;
    /// Carries out a statement.
    fn change(
        &mut self,
        _terms: &mut Terms<S>,
        _name: &str,
        _change: Change,
    ) -> std::result::Result<(), String> {
        Err("nothing can be assigned here".into())
    }
}

/// The error that shows `message` at a `place` of `text`.
pub fn refusal(text: &str, place: Range<usize>, message: impl Into<String>) -> FormulaError {
    Span { start: place.start, end: place.end }.mistake(message).render(text)
}

/// `text`, with each comment turned to as many bytes of spaces.
pub fn without_comments(text: &str) -> String {
    let blank = |line: &str| {
        let (code, end) =
            (line.find('#').unwrap_or(line.len()), line.trim_end_matches(['\n', '\r']).len());
        [&line[..code], &" ".repeat(end.saturating_sub(code)), &line[end.max(code)..]].concat()
    };
    text.split_inclusive(['\n', '\r']).map(blank).collect()
}

/// The value of the expression at a `place` of `text`. It may run over several lines.
pub fn value<S: Symbol>(
    terms: &mut Terms<S>,
    scope: &mut dyn Scope<S>,
    text: &str,
    place: Range<usize>,
) -> std::result::Result<Term, FormulaError> {
    let line = without_comments(&text[place.clone()]).replace(['\n', '\r'], " ");
    let mut read = || match &parse(&line)?[..] {
        [Statement::Value(value)] => Reader { terms, scope }.expression(value),
        [.., last] => {
            Err(last.span().mistake("expected one expression").help("to compare, write `==`"))
        }
        [] => Err(Span { start: 0, end: 0 }.mistake("expected a value")),
    };
    read().map_err(|mistake| mistake.shifted(place.start).render(text))
}

/// Carries out the statements of `text`, of which there may be none.
pub fn statements<S: Symbol>(
    terms: &mut Terms<S>,
    scope: &mut dyn Scope<S>,
    text: &str,
) -> std::result::Result<(), FormulaError> {
    let mut reader = Reader { terms, scope };
    let read = parse(text).and_then(|all| all.iter().try_for_each(|each| reader.statement(each)));
    read.map_err(|mistake| mistake.render(text))
}

struct Reader<'a, S> {
    terms: &'a mut Terms<S>,
    scope: &'a mut dyn Scope<S>,
}

fn not_scalar(span: Span) -> Box<Mistake> {
    span.mistake("this works on single numbers, with no vectors or loops")
}

impl<S: Symbol> Reader<'_, S> {
    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Assign { targets, values } if targets.len() == values.len() => {
                let values = self.all(values)?;
                let mut pairs = targets.iter().zip(values);
                pairs.try_for_each(|(target, value)| self.change(target, Change::Set(value)))
            }
            Statement::Update { target, operator, value } => {
                let value = self.expression(value)?;
                let change = match operator {
                    Operator::Add => Change::Add(value),
                    Operator::Subtract => Change::Add(self.terms.negate(value)),
                    _ => {
                        let old = self.name(target.name)?;
                        Change::Set(self.binary(*operator, old, value, target.span)?)
                    }
                };
                self.change(target, change)
            }
            Statement::Value(value) => {
                Err(value.span.mistake("this value is never used").help("assign it to a variable"))
            }
            other => Err(not_scalar(other.span())),
        }
    }

    fn change(&mut self, target: &Target, change: Change) -> Result<()> {
        if target.subscript.is_some() {
            return Err(not_scalar(target.span));
        }
        let outcome = self.scope.change(self.terms, target.name.text, change);
        outcome.map_err(|message| target.span.mistake(message))
    }

    fn name(&mut self, Name { text, span }: Name) -> Result<Term> {
        self.scope.value(self.terms, text).map_err(|message| span.mistake(message))
    }

    fn all(&mut self, expressions: &[Expression]) -> Result<Vec<Term>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn expression(&mut self, expression: &Expression) -> Result<Term> {
        let span = expression.span;
        if self.terms.is_too_big() {
            let limit = limits::GRAPH_NODES;
            return Err(span.mistake(format!("the model grows past {limit} operations here")));
        }
        match &expression.form {
            &Form::Number(value) => Ok(self.terms.constant(value)),
            &Form::Name(text) | &Form::Library(text) => self.name(Name { text, span }),
            Form::Negate(operand) => self.expression(operand).map(|it| self.terms.negate(it)),
            Form::Not(operand) => {
                let (operand, [no, yes]) = (self.expression(operand)?, self.truths());
                Ok(self.terms.select(operand, no, yes))
            }
            Form::Chain(first, links) => {
                let (mut left, mut all) = (self.expression(first)?, self.truths()[1]);
                for link in links {
                    let right = self.expression(&link.operand)?;
                    left = self.binary(link.operator, left, right, span)?;
                    if link.operator.is_comparison() {
                        (all, left) = (self.binary(Operator::And, left, all, span)?, right);
                    }
                }
                Ok(if links[0].operator.is_comparison() { all } else { left })
            }
            Form::Conditional(parts) => {
                self.all(&parts[..]).map(|parts| self.terms.select(parts[0], parts[1], parts[2]))
            }
            Form::Call(name, arguments) => self.call(*name, arguments, span),
            Form::Subscript(..) | Form::List(_) | Form::Generator(..) => Err(not_scalar(span)),
        }
    }

    fn truths(&mut self) -> [Term; 2] {
        [0.0, 1.0].map(|value| self.terms.constant(value))
    }

    fn real(&mut self, op: RealOp, operands: &[Term]) -> Term {
        let (base, one) = (operands[0], self.truths()[1]);
        match (op, self.terms.value(operands[operands.len() - 1])) {
            (RealOp::Math(Function::Pow), Some(0.5)) => self.real(RealOp::Sqrt, &[base]),
            (RealOp::Math(Function::Pow), Some(count))
                if count.fract() == 0.0 && count.abs() <= SMALL_POWER =>
            {
                let multiply = |a, b| self.terms.multiply(a, b);
                let power = whole_power(base, count.abs() as u32, multiply).unwrap_or(one);
                if count < 0.0 { self.terms.divide(one, power) } else { power }
            }
            (RealOp::Trunc, _) if self.terms.is_condition(base) => base,
            _ => self.terms.apply(Operation::Real(op), operands),
        }
    }

    fn binary(&mut self, operator: Operator, a: Term, b: Term, span: Span) -> Result<Term> {
        let [no, yes] = self.truths();
        let mut choose = |comparison, operands: [Term; 4]| {
            Ok(self.terms.apply(Operation::Choose(comparison), &operands))
        };
        let op = match operator {
            Operator::Less => return choose(Comparison::Less, [a, b, yes, no]),
            Operator::LessEqual => return choose(Comparison::LessEqual, [a, b, yes, no]),
            Operator::Greater => return choose(Comparison::Less, [b, a, yes, no]),
            Operator::GreaterEqual => return choose(Comparison::LessEqual, [b, a, yes, no]),
            Operator::Equal => return choose(Comparison::Equal, [a, b, yes, no]),
            Operator::NotEqual => return choose(Comparison::Equal, [a, b, no, yes]),
            Operator::And | Operator::Or => {
                let first = self.terms.select(a, yes, no);
                let sides = if operator == Operator::And { [first, no] } else { [yes, first] };
                return Ok(self.terms.select(b, sides[0], sides[1]));
            }
            Operator::Dot => return Err(not_scalar(span)),
            Operator::Add => RealOp::Add,
            Operator::Subtract => RealOp::Subtract,
            Operator::Multiply => RealOp::Multiply,
            Operator::Divide => RealOp::Divide,
            Operator::FloorDivide => RealOp::FloorDivide,
            Operator::Modulo => RealOp::Modulo,
            Operator::Power => RealOp::Math(Function::Pow),
        };
        Ok(self.real(op, &[a, b]))
    }

    fn call(&mut self, name: Name, arguments: &[Expression], span: Span) -> Result<Term> {
        if let Some(&(_, arity)) = EXTRAS.iter().find(|extra| extra.0 == name.text) {
            check_arity(name, arity..=arity, arguments.len(), span)?;
            let values = self.all(arguments)?;
            return self.extra(name, &values);
        }
        let builtin = find(name.text).ok_or_else(|| misspelt(name, &EXTRAS.map(|it| it.0)))?;
        check_arity(name, builtin.arity(), arguments.len(), span)?;
        Ok(match (builtin, &self.all(arguments)?[..]) {
            (Builtin::Elementwise(op), values) => self.real(op, values),
            (Builtin::Extreme(_, op), [first, others @ ..]) if !others.is_empty() => {
                others.iter().fold(*first, |best, &next| self.real(op, &[best, next]))
            }
            (Builtin::Where, &[condition, yes, no]) => self.terms.select(condition, yes, no),
            (Builtin::Clip, &[x, low, high]) => {
                let raised = self.real(RealOp::Maximum, &[x, low]);
                self.real(RealOp::Minimum, &[raised, high])
            }
            (Builtin::Square, &[x]) => self.terms.multiply(x, x),
            (Builtin::Identity, &[x]) => x,
            _ => return Err(not_scalar(span)),
        })
    }

    fn extra(&mut self, Name { text, span }: Name, values: &[Term]) -> Result<Term> {
        if text == "exprel" {
            return Ok(self.terms.exprel(values[0]));
        }
        let drawn = self.scope.draw(self.terms, text == "randn").map_err(|it| span.mistake(it))?;
        let &[mean] = values else { return Ok(drawn) };
        let terms = &mut *self.terms;
        let [zero, most, nan] = [0.0, MAX_SMALL_MEAN, f64::NAN].map(|value| terms.constant(value));
        let exponent = terms.negate(mean);
        let chance = terms.math(Function::Exp, exponent);
        let chance = terms.if_below([mean, zero], nan, chance);
        let chance = terms.if_below([most, mean], nan, chance);
        Ok(terms.apply(Operation::Poisson, &[drawn, mean, chance]))
    }
}
