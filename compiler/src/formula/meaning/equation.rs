//! The meaning of a model to fit, in which a column is one row's number.

use std::collections::HashMap;

use super::Builder;
use crate::formula::Symbol;
use crate::formula::error::{Mistake, Result, Span};
use crate::formula::graph::{Graph, Id, Nodes};
use crate::formula::syntax::{self, Expression, Form, Header, Operator, Statement};

const OF_WHOLE_VECTORS: [&str; 9] =
    ["sum", "prod", "mean", "min", "max", "dot", "norm", "len", "diff"];
const MAKING_VECTORS: [&str; 5] = ["range", "arange", "linspace", "zeros", "ones"];

/// The graph, its model and response, and where the response is written. The symbols after the
/// first `parameters` are columns.
pub(in crate::formula) fn build_equation(
    text: &str,
    symbols: &[Symbol],
    parameters: usize,
) -> Result<(Nodes, [Id; 2], Span)> {
    let (statements, [response, model]) = syntax::parse_equation(text)?;
    let mut builder = Builder::new(Graph::default());
    let (vectors, mut shapes) =
        (builder.declare(symbols).map_err(Mistake::general)?, Shapes::default());
    for (place, (symbol, vector)) in symbols.iter().zip(vectors).enumerate() {
        builder.bind(&symbol.name, vector);
        let shape = if symbol.length > 1 { Shape::Vector } else { Shape::Number };
        shapes.0.insert(&symbol.name, if place < parameters { shape } else { Shape::Row });
    }
    shapes.statements(&statements)?;
    shapes.widest([&response, &model])?;
    statements.iter().try_for_each(|statement| builder.statement(statement))?;
    let sides = [builder.scalar(&model)?, builder.scalar(&response)?];
    Ok((builder.graph.nodes, sides, response.span))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Number,
    /// One number here, which NumPy would have as a whole column.
    Row,
    Vector,
}

/// Refuses `mean(x)` and `x[0]`. A number is a vector of one, so both would quietly be `x`.
#[derive(Default)]
struct Shapes<'a>(HashMap<&'a str, Shape>);

fn not_a_row(shape: Shape, span: Span) -> Result<Shape> {
    if shape != Shape::Row {
        return Ok(Shape::Number);
    }
    Err(span
        .mistake("a model sees one row at a time, and this needs a whole column")
        .help("work it out beforehand, and give it as a fixed parameter or as another column"))
}

impl<'a> Shapes<'a> {
    fn statements(&mut self, statements: &[Statement<'a>]) -> Result<()> {
        for statement in statements {
            match statement {
                Statement::Value(_) => {}
                Statement::Assign { targets, values } => {
                    let shapes: Vec<_> =
                        values.iter().map(|value| self.of(value)).collect::<Result<_>>()?;
                    let whole = targets.iter().zip(shapes).filter(|it| it.0.subscript.is_none());
                    self.0.extend(whole.map(|(target, shape)| (target.name.text, shape)));
                }
                Statement::Update { target, value, .. } => {
                    let shape = self.of(value)?;
                    self.0.entry(target.name.text).and_modify(|old| *old = shape.max(*old));
                }
                Statement::Loop { header, body } => {
                    self.header(header)?;
                    self.statements(body)?;
                }
            }
        }
        Ok(())
    }

    fn header(&self, header: &Header<'a>) -> Result<Shape> {
        not_a_row(self.of(&header.source)?, header.source.span)
    }

    fn widest<'e>(&self, parts: impl IntoIterator<Item = &'e Expression<'a>>) -> Result<Shape>
    where
        'a: 'e,
    {
        parts.into_iter().try_fold(Shape::Number, |widest, part| Ok(widest.max(self.of(part)?)))
    }

    fn of(&self, expression: &Expression<'a>) -> Result<Shape> {
        let span = expression.span;
        match &expression.form {
            Form::Number(_) | Form::Library(_) => Ok(Shape::Number),
            Form::Name(name) => Ok(self.0.get(name).copied().unwrap_or(Shape::Number)),
            Form::Negate(operand) | Form::Not(operand) => self.of(operand),
            Form::Conditional(parts) => self.widest(&**parts),
            Form::Chain(first, links) => links.iter().try_fold(self.of(first)?, |left, link| {
                let both = left.max(self.of(&link.operand)?);
                if link.operator == Operator::Dot { not_a_row(both, span) } else { Ok(both) }
            }),
            Form::Call(name, arguments) => match self.widest(arguments)? {
                shape if matches!(name.text, "min" | "max") && arguments.len() > 1 => Ok(shape),
                shape if OF_WHOLE_VECTORS.contains(&name.text) => not_a_row(shape, span),
                _ if MAKING_VECTORS.contains(&name.text) => Ok(Shape::Vector),
                shape => Ok(shape),
            },
            Form::Subscript(vector, subscript) => {
                let element = not_a_row(self.of(vector)?, span)?;
                let is_slice = matches!(subscript, syntax::Subscript::Slice(_));
                Ok(if is_slice { Shape::Vector } else { element })
            }
            Form::List(items) => self.widest(items).map(|_| Shape::Vector),
            Form::Generator(term, clauses) => {
                for clause in clauses {
                    self.header(&clause.header)?;
                    self.widest(&clause.filters)?;
                }
                self.of(term).map(|_| Shape::Vector)
            }
        }
    }
}
