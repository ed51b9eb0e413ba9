//! The functions that a formula can call.

use std::ops::RangeInclusive;

use super::Builder;
use super::generators::Tally;
use super::subscripts::Progression;
use crate::formula::error::{Mistake, Result, Span, closest, quote};
use crate::formula::graph::{RealOp, Vector};
use crate::formula::syntax::{Expression, Name, Operator};
use crate::ir::Reduction;
use crate::math::Function;

#[derive(Clone, Copy)]
pub(in crate::formula) enum Builtin {
    Elementwise(RealOp),
    Reduce(Reduction),
    /// A reduction of one argument, or an elementwise operation on several.
    Extreme(Reduction, RealOp),
    Mean,
    Where,
    Range,
    Arange,
    Linspace,
    Filled(f64),
    Identity,
    Square,
    Clip,
    Dot,
    Norm,
    Len,
    Diff,
}

const fn math(function: Function) -> Builtin {
    Builtin::Elementwise(RealOp::Math(function))
}

/// Each function, under its names in NumPy, Python and C.
const FUNCTIONS: &[(&[&str], Builtin)] = &[
    (&["exp"], math(Function::Exp)),
    (&["exp2"], math(Function::Exp2)),
    (&["expm1"], math(Function::Expm1)),
    (&["log", "ln"], math(Function::Log)),
    (&["log1p"], math(Function::Log1p)),
    (&["log2"], math(Function::Log2)),
    (&["log10"], math(Function::Log10)),
    (&["pow", "power"], math(Function::Pow)),
    (&["cbrt"], math(Function::Cbrt)),
    (&["hypot"], math(Function::Hypot)),
    (&["sin"], math(Function::Sin)),
    (&["cos"], math(Function::Cos)),
    (&["tan"], math(Function::Tan)),
    (&["asin", "arcsin"], math(Function::Asin)),
    (&["acos", "arccos"], math(Function::Acos)),
    (&["atan", "arctan"], math(Function::Atan)),
    (&["atan2", "arctan2"], math(Function::Atan2)),
    (&["sinh"], math(Function::Sinh)),
    (&["cosh"], math(Function::Cosh)),
    (&["tanh"], math(Function::Tanh)),
    (&["asinh", "arcsinh"], math(Function::Asinh)),
    (&["acosh", "arccosh"], math(Function::Acosh)),
    (&["atanh", "arctanh"], math(Function::Atanh)),
    (&["erf"], math(Function::Erf)),
    (&["fmod"], math(Function::Fmod)),
    (&["mod"], Builtin::Elementwise(RealOp::Modulo)),
    (&["sqrt"], Builtin::Elementwise(RealOp::Sqrt)),
    (&["abs", "fabs", "absolute"], Builtin::Elementwise(RealOp::Abs)),
    (&["floor"], Builtin::Elementwise(RealOp::Floor)),
    (&["ceil"], Builtin::Elementwise(RealOp::Ceil)),
    (&["round", "rint"], Builtin::Elementwise(RealOp::Round)),
    (&["trunc", "int"], Builtin::Elementwise(RealOp::Trunc)),
    (&["sign"], Builtin::Elementwise(RealOp::Sign)),
    (&["minimum"], Builtin::Elementwise(RealOp::Minimum)),
    (&["maximum"], Builtin::Elementwise(RealOp::Maximum)),
    (&["min"], Builtin::Extreme(Reduction::Minimum, RealOp::Minimum)),
    (&["max"], Builtin::Extreme(Reduction::Maximum, RealOp::Maximum)),
    (&["sum"], Builtin::Reduce(Reduction::Sum)),
    (&["prod"], Builtin::Reduce(Reduction::Product)),
    (&["mean"], Builtin::Mean),
    (&["where"], Builtin::Where),
    (&["range"], Builtin::Range),
    (&["arange"], Builtin::Arange),
    (&["linspace"], Builtin::Linspace),
    (&["zeros"], Builtin::Filled(0.0)),
    (&["ones"], Builtin::Filled(1.0)),
    (&["array", "asarray", "copy", "float"], Builtin::Identity),
    (&["square"], Builtin::Square),
    (&["clip"], Builtin::Clip),
    (&["dot"], Builtin::Dot),
    (&["norm"], Builtin::Norm),
    (&["len"], Builtin::Len),
    (&["diff"], Builtin::Diff),
];

pub(in crate::formula) fn find(name: &str) -> Option<Builtin> {
    FUNCTIONS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, builtin)| builtin)
}

pub(super) fn exists(name: &str) -> bool {
    find(name).is_some()
}

impl Builtin {
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Elementwise(op) => op.arity()..=op.arity(),
            Self::Extreme(..) => 1..=usize::MAX,
            Self::Range | Self::Arange => 1..=3,
            Self::Linspace => 2..=3,
            Self::Dot => 2..=2,
            Self::Where | Self::Clip => 3..=3,
            _ => 1..=1,
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn call(
        &mut self,
        name: Name,
        arguments: &[Expression<'a>],
        span: Span,
    ) -> Result<Vector> {
        let builtin = find(name.text).ok_or_else(|| self.unknown_function(name))?;
        check_arity(name, builtin.arity(), arguments.len(), span)?;
        match (builtin, arguments) {
            (Builtin::Reduce(reduction), [terms]) => {
                let total = self.tally(reduction, terms)?.total;
                Ok(self.graph.scalar(total))
            }
            (Builtin::Extreme(reduction, _), [terms]) => {
                let total = self.tally_some(name, reduction, terms)?.total;
                Ok(self.graph.scalar(total))
            }
            (Builtin::Mean, [terms]) => {
                let Tally { total, count } = self.tally_some(name, Reduction::Sum, terms)?;
                let mean = self.graph.arithmetic(RealOp::Divide, &[total, count]);
                Ok(self.graph.scalar(mean))
            }
            (Builtin::Len, [vector]) => match self.named_buffer(vector) {
                Some(buffer) => Ok(self.first_axis(buffer)),
                None => {
                    let value = self.expression(vector)?;
                    self.check_is_vector(value, vector.span)?;
                    Ok(self.graph.scalar(value.length))
                }
            },
            (Builtin::Where, _) => self.conditional(&arguments.as_chunks().0[0], span),
            (Builtin::Range, _) => self.range(arguments, span),
            (Builtin::Arange, _) => self.arange(arguments, span),
            (Builtin::Linspace, _) => self.linspace(arguments),
            (Builtin::Filled(value), [length]) => {
                Ok(Vector { length: self.length(length)?, element: self.graph.constant(value) })
            }
            _ => {
                let values: Vec<_> =
                    arguments.iter().map(|a| self.expression(a)).collect::<Result<_>>()?;
                self.apply(builtin, &values, span)
            }
        }
    }

    /// A reduction that means nothing without terms.
    fn tally_some(
        &mut self,
        name: Name,
        reduction: Reduction,
        terms: &Expression<'a>,
    ) -> Result<Tally> {
        let tally = self.tally(reduction, terms)?;
        if self.graph.nodes.known(tally.count) == Some(0.0)
            && self.context.reach != super::Reach::Never
        {
            return Err(terms
                .span
                .mistake(format!("this is empty, so it has no {}", quote(name.text))));
        }
        Ok(tally)
    }

    /// Calls a function that needs only the values of its arguments.
    fn apply(&mut self, builtin: Builtin, values: &[Vector], span: Span) -> Result<Vector> {
        let first = values[0];
        match builtin {
            Builtin::Elementwise(op) => self.arithmetic(op, values, span),
            Builtin::Extreme(_, op) => values[1..]
                .iter()
                .try_fold(first, |best, &next| self.arithmetic(op, &[best, next], span)),
            Builtin::Square => self.arithmetic(RealOp::Multiply, &[first, first], span),
            Builtin::Clip => {
                let raised = self.arithmetic(RealOp::Maximum, &values[..2], span)?;
                self.arithmetic(RealOp::Minimum, &[raised, values[2]], span)
            }
            Builtin::Dot => self.binary(Operator::Dot, first, values[1], span),
            Builtin::Norm => {
                let squares = self.binary(Operator::Dot, first, first, span)?;
                self.arithmetic(RealOp::Sqrt, &[squares], span)
            }
            Builtin::Diff => {
                self.check_is_vector(first, span)?;
                let count = self.graph.linear(&[(1, first.length)], -1);
                let count = self.graph.at_least(count, 0);
                let neighbours = [1, 0].map(|start| {
                    let start = self.graph.constant(start);
                    self.take(first, Progression { start, step: 1, count })
                });
                self.arithmetic(RealOp::Subtract, &neighbours, span)
            }
            _ => Ok(first),
        }
    }

    fn unknown_function(&self, Name { text, span }: Name) -> Box<Mistake> {
        if self.names.contains_key(text) {
            let mistake = span.mistake(format!("{} is not a function", quote(text)));
            return mistake.help("to index, write `x[i]`; to multiply, write `*`");
        }
        if matches!(text, "zip" | "enumerate") {
            let mistake = span.mistake(format!("`{text}` cannot be used like this"));
            return mistake.help("write `for a, b in zip(x, y)` or `for i, a in enumerate(x)`");
        }
        misspelt(Name { text, span }, &[])
    }
}

/// The refusal of a function that is not one of those here, nor of the `others`.
pub(in crate::formula) fn misspelt(Name { text, span }: Name, others: &[&str]) -> Box<Mistake> {
    let mistake = span.mistake(format!("unknown function {}", quote(text)));
    let known = FUNCTIONS.iter().flat_map(|(names, _)| names.iter().copied());
    match closest(text, others.iter().copied()).or_else(|| closest(text, known)) {
        Some(near) => mistake.help(format!("did you mean `{near}`?")),
        None => mistake,
    }
}

pub(in crate::formula) fn check_arity(
    name: Name,
    arity: RangeInclusive<usize>,
    found: usize,
    span: Span,
) -> Result<()> {
    let wanted = match arity.into_inner() {
        (least, most) if (least..=most).contains(&found) => return Ok(()),
        (1, 1) => "1 argument".into(),
        (least, usize::MAX) => format!("{least} or more arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    Err(span.mistake(format!("{} takes {wanted}, found {found}", quote(name.text))))
}
