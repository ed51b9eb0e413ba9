//! Gives a syntax tree its meaning as a graph, and refuses what has none.

mod constraints;
mod equation;
mod functions;
mod generators;
mod launch;
mod statements;
mod subscripts;

use std::collections::{HashMap, HashSet};
use std::f64::consts;

pub(super) use equation::build_equation;
pub(super) use functions::{Builtin, check_arity, find, misspelt};
pub(super) use launch::build_kernel;

use super::error::{FormulaError, Mistake, Result, Span, closest, quote};
use super::graph::{Comparison, Graph, Id, Nodes, RealOp, Vector};
use super::syntax::{Expression, Form, Link, Operator, Statement, parse};
use super::{Part, Role, Symbol, check_name, limits};
use crate::ir::Reduction;
use crate::math::Function;
use constraints::Constraints;

const CONSTANTS: [(&str, f64); 8] = [
    ("pi", consts::PI),
    ("π", consts::PI),
    ("tau", consts::TAU),
    ("e", consts::E),
    ("inf", f64::INFINITY),
    ("nan", f64::NAN),
    ("True", 1.0),
    ("False", 0.0),
];

/// The graph of a problem's texts.
pub(super) struct Meaning {
    pub nodes: Nodes,
    /// The objectives; and if there are constraints, their violation and then their outputs.
    pub values: Vec<Id>,
    pub objectives: usize,
    /// How many inequalities and equalities there are.
    pub constraints: [u32; 2],
    /// Whether the last text assigned any name.
    pub assigns: bool,
}

/// Builds `parts` in order. Each sees the names that earlier ones assigned, unless they hid symbols.
pub(super) fn build<'a>(
    parts: &[Part<'a>],
    symbols: &'a [Symbol],
) -> std::result::Result<Meaning, FormulaError> {
    let (mut builder, mut constraints) = (Builder::new(Graph::default()), Constraints::default());
    let vectors = builder.declare(symbols).map_err(|fault| Mistake::general(fault).render(""))?;
    let (mut values, mut bound, mut assigns) = (Vec::new(), 0, false);
    for part in parts {
        let stale = if assigns { 0 } else { bound };
        for (symbol, &vector) in symbols.iter().zip(&vectors).take(part.symbols).skip(stale) {
            builder.bind(&symbol.name, vector);
        }
        bound = part.symbols;
        let mut add = || {
            let statements = parse(part.text)?;
            assigns = !matches!(statements[..], [Statement::Value(_)]);
            let last = builder.preamble(&statements)?;
            match part.role {
                Role::Objective => builder.result(last).map(|value| values.push(value)),
                Role::Constraint => builder.constrain(last, &mut constraints),
            }
        };
        add().map_err(|mistake| mistake.render(part.text))?;
    }
    let objectives = values.len();
    if constraints.counts != [0; 2] {
        let tolerance = builder.graph.symbol(symbols.len(), 1).element;
        values.push(builder.violation(&constraints, tolerance));
        values.extend(builder.hand_out(&constraints));
    }
    Ok(Meaning {
        nodes: builder.graph.nodes,
        values,
        objectives,
        constraints: constraints.counts,
        assigns,
    })
}

/// What a name stands for.
#[derive(Clone, Copy)]
enum Binding {
    /// `depth` is how many loops were open when it was set.
    Value { vector: Vector, depth: usize },
    /// It belonged to a loop that has ended.
    Expired,
    /// The parameter at this place: a buffer whose shape is not the launch's.
    Misfit(usize),
}

/// Whether Python would evaluate the text at hand, for every value of the open indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Never,
    Sometimes,
    Always,
}

/// The conditions around the text at hand.
#[derive(Clone, Copy)]
struct Context {
    reach: Reach,
    /// In a kernel, whether they hold for the item.
    guard: Id,
}

struct Builder<'a> {
    graph: Graph,
    names: HashMap<&'a str, Binding>,
    /// How many loops and generators are open.
    depth: usize,
    context: Context,
    launch: Option<launch::Launch<'a>>,
}

impl<'a> Builder<'a> {
    fn new(mut graph: Graph) -> Self {
        let context = Context { reach: Reach::Always, guard: graph.constant(true) };
        Self { graph, names: HashMap::new(), depth: 0, context, launch: None }
    }

    fn declare(&mut self, symbols: &[Symbol]) -> std::result::Result<Vec<Vector>, String> {
        let mut names = HashSet::new();
        let declare = |(place, &Symbol { ref name, length }): (usize, &Symbol)| {
            check_name(name)?;
            if !(1..=limits::LENGTH).contains(&length) {
                let (name, limit) = (quote(name), limits::LENGTH);
                return Err(format!("{name} has {length} elements; it needs from 1 to {limit}"));
            }
            if !names.insert(name.clone()) {
                return Err(format!("{} is declared twice", quote(name)));
            }
            Ok(self.graph.symbol(place, length))
        };
        symbols.iter().enumerate().map(declare).collect()
    }

    /// Gives back what `name` stood for.
    fn bind(&mut self, name: &'a str, vector: Vector) -> Option<Binding> {
        self.names.insert(name, Binding::Value { vector, depth: self.depth })
    }

    fn check_size(&self, span: Span) -> Result<()> {
        if !self.graph.is_too_big() {
            return Ok(());
        }
        let limit = limits::GRAPH_NODES;
        Err(span
            .mistake(format!("the formula grows past the limit of {limit} operations here"))
            .help("write repeated steps as a loop"))
    }

    /// How often text is reached that needs `condition` to be true.
    fn reach_if(&self, condition: Id) -> Reach {
        self.context.reach.min(match self.graph.nodes.known(condition) {
            Some(0.0) => Reach::Never,
            Some(_) => Reach::Always,
            None => Reach::Sometimes,
        })
    }

    /// Builds an expression that matters only where `condition` is true.
    fn guarded(&mut self, condition: Id, expression: &Expression<'a>) -> Result<Vector> {
        let outer = self.context;
        self.narrow(condition);
        let value = self.expression(expression);
        self.context = outer;
        value
    }

    fn expression(&mut self, expression: &Expression<'a>) -> Result<Vector> {
        let span = expression.span;
        let value = match &expression.form {
            &Form::Number(value) => Ok(self.number(value)),
            Form::Name(name) => self.look_up(name, span),
            Form::Library(name) => self.constant(name, span),
            Form::Negate(operand) => {
                self.mapped(operand, |graph, a| graph.arithmetic(RealOp::Negate, &[a]))
            }
            Form::Not(operand) => self.mapped(operand, Graph::not),
            Form::Chain(first, links) if links[0].operator.is_comparison() => {
                self.comparisons(first, links)
            }
            Form::Chain(first, links) => self.chain(first, links),
            Form::Conditional(parts) => self.conditional(parts, span),
            Form::Call(name, arguments) => self.call(*name, arguments, span),
            Form::Subscript(vector, subscript) => match self.named_buffer(vector) {
                Some(buffer) => self.gather(buffer, subscript, span),
                None => self.expression(vector).and_then(|it| self.read(it, subscript, span)),
            },
            Form::List(items) => self.list(items),
            Form::Generator(term, clauses) => self.comprehension(term, clauses, span),
        }?;
        self.check_size(span)?;
        Ok(value)
    }

    fn scalar(&mut self, expression: &Expression<'a>) -> Result<Id> {
        let value = self.expression(expression)?;
        self.only_element(value, expression.span)
    }

    fn only_element(&self, value: Vector, span: Span) -> Result<Id> {
        if self.graph.fixed_length(value) == Some(1) {
            return Ok(value.element);
        }
        Err(span
            .mistake(format!("expected one number, found {}", self.describe(value)))
            .help("combine its elements, as with `sum(…)`, or pick one, as with `[0]`"))
    }

    /// A whole number that depends only on constants, lengths and loop indices.
    fn whole(&mut self, expression: &Expression<'a>) -> Result<Id> {
        let value = self.scalar(expression)?;
        let value = self.graph.saturated(value);
        let message = match self.graph.nodes.known(value) {
            _ if self.graph.nodes.is_whole(value) => return Ok(value),
            Some(0.0) => return Ok(self.graph.constant(0)),
            Some(known) if known.fract() == 0.0 => {
                format!("{known:e} is too large here; the limit is {}", limits::LENGTH)
            }
            Some(known) => format!("expected a whole number, found {known:?}"),
            None => "expected a whole number made of constants, lengths and loop indices".into(),
        };
        let help =
            "`//` divides whole numbers; to let a variable pick terms, filter them with `if`";
        Err(expression.span.mistake(message).help(help))
    }

    fn describe(&self, value: Vector) -> String {
        match self.graph.fixed_length(value) {
            Some(1) => "one number".into(),
            Some(length) => format!("a vector of {length}"),
            None => "a vector of varying length".into(),
        }
    }

    fn number(&mut self, value: f64) -> Vector {
        let constant = self.graph.constant(value);
        self.graph.scalar(constant)
    }

    fn look_up(&mut self, name: &str, span: Span) -> Result<Vector> {
        match self.names.get(name) {
            Some(&Binding::Value { vector, depth }) if depth < self.depth => {
                Ok(self.graph.for_rereading(vector))
            }
            Some(&Binding::Value { vector, .. }) => Ok(vector),
            Some(Binding::Expired) => Err(span
                .mistake(format!("{} exists only inside its loop", quote(name)))
                .help("to use a value after a loop, assign its name before the loop too")),
            Some(&Binding::Misfit(symbol)) => Err(self.misfit(symbol, span)),
            // In a model, this is nearly always a time constant that was not declared.
            None if name == "tau" => Err(span
                .mistake("unknown name `tau`")
                .help("declare it, or write `math.tau` for 2π")),
            None => self.constant(name, span),
        }
    }

    fn constant(&mut self, name: &str, span: Span) -> Result<Vector> {
        match CONSTANTS.iter().find(|constant| constant.0 == name) {
            Some(&(_, value)) => Ok(self.number(value)),
            None => Err(self.unknown_name(name, span)),
        }
    }

    fn unknown_name(&self, name: &str, span: Span) -> Box<Mistake> {
        const LISTED: usize = 8;
        if functions::exists(name) {
            let mistake = span.mistake(format!("{} is a function", quote(name)));
            return mistake.help(format!("call it, as in `{name}(x)`"));
        }
        let mistake = span.mistake(format!("unknown name {}", quote(name)));
        let live = self.names.iter().filter(|entry| !matches!(entry.1, Binding::Expired));
        let mut known: Vec<_> = live.map(|(&name, _)| name).collect();
        known.sort_unstable();
        let constants = CONSTANTS.iter().map(|constant| constant.0).filter(|&it| it != "tau");
        match closest(name, known.iter().copied()).or_else(|| closest(name, constants)) {
            Some(near) => mistake.help(format!("did you mean {}?", quote(near))),
            None if (1..=LISTED).contains(&known.len()) => {
                let known: Vec<_> = known.into_iter().map(quote).collect();
                mistake.help(format!("the names here are {}", known.join(", ")))
            }
            None => mistake,
        }
    }

    fn list(&mut self, items: &[Expression<'a>]) -> Result<Vector> {
        let items: Vec<_> = items.iter().map(|item| self.scalar(item)).collect::<Result<_>>()?;
        Ok(self.graph.list(&items))
    }

    fn mapped(
        &mut self,
        operand: &Expression<'a>,
        map: fn(&mut Graph, Id) -> Id,
    ) -> Result<Vector> {
        let Vector { length, element } = self.expression(operand)?;
        Ok(Vector { length, element: map(&mut self.graph, element) })
    }

    /// The length of an operation on the elements of `values`, among which scalars spread.
    fn common_length(&mut self, values: &[Vector], span: Span) -> Result<Id> {
        let one = self.graph.constant(1);
        let mut vectors = values.iter().filter(|value| value.length != one);
        let Some(&first) = vectors.next() else { return Ok(one) };
        match vectors.find(|other| other.length != first.length) {
            Some(&other) => Err(self.mismatch(first, other, span)),
            None => Ok(first.length),
        }
    }

    fn mismatch(&self, a: Vector, b: Vector, span: Span) -> Box<Mistake> {
        span.mistake(format!("the lengths differ: {} and {}", self.describe(a), self.describe(b)))
    }

    fn arithmetic(&mut self, op: RealOp, values: &[Vector], span: Span) -> Result<Vector> {
        let length = self.common_length(values, span)?;
        let elements: Vec<_> = values.iter().map(|value| value.element).collect();
        Ok(Vector { length, element: self.graph.arithmetic(op, &elements) })
    }

    fn conditional(&mut self, parts: &[Expression<'a>; 3], span: Span) -> Result<Vector> {
        let condition = self.expression(&parts[0])?;
        let otherwise = self.graph.not(condition.element);
        let yes = self.guarded(condition.element, &parts[1])?;
        let no = self.guarded(otherwise, &parts[2])?;
        Ok(Vector {
            length: self.common_length(&[condition, yes, no], span)?,
            element: self.graph.select(condition.element, yes.element, no.element),
        })
    }

    fn chain(&mut self, first: &Expression<'a>, links: &[Link<'a>]) -> Result<Vector> {
        let mut left = self.expression(first)?;
        for Link { operator, operand } in links {
            let is_needed = match operator {
                Operator::And => left.element,
                Operator::Or => self.graph.not(left.element),
                _ => self.graph.constant(true),
            };
            let right = self.guarded(is_needed, operand)?;
            left = self.binary(*operator, left, right, first.span.to(operand.span))?;
        }
        Ok(left)
    }

    /// `a < b < c` is `a < b and b < c`.
    fn comparisons(&mut self, first: &Expression<'a>, links: &[Link<'a>]) -> Result<Vector> {
        let (mut left, mut all) = (self.expression(first)?, self.number(1.0));
        for Link { operator, operand } in links {
            let (right, span) = (self.guarded(all.element, operand)?, first.span.to(operand.span));
            let holds = self.binary(*operator, left, right, span)?;
            (left, all) = (right, self.binary(Operator::And, all, holds, span)?);
        }
        Ok(all)
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: Vector,
        right: Vector,
        span: Span,
    ) -> Result<Vector> {
        let length = self.common_length(&[left, right], span)?;
        let (graph, a, b) = (&mut self.graph, left.element, right.element);
        let element = match operator {
            Operator::Or => graph.or(a, b),
            Operator::And => graph.and(a, b),
            Operator::Less => graph.compare(Comparison::Less, a, b),
            Operator::LessEqual => graph.compare(Comparison::LessEqual, a, b),
            Operator::Greater => graph.compare(Comparison::Less, b, a),
            Operator::GreaterEqual => graph.compare(Comparison::LessEqual, b, a),
            Operator::Equal => graph.compare(Comparison::Equal, a, b),
            Operator::NotEqual => {
                let are_equal = graph.compare(Comparison::Equal, a, b);
                graph.not(are_equal)
            }
            Operator::Add => graph.arithmetic(RealOp::Add, &[a, b]),
            Operator::Subtract => graph.arithmetic(RealOp::Subtract, &[a, b]),
            Operator::Multiply => graph.arithmetic(RealOp::Multiply, &[a, b]),
            Operator::Divide => graph.arithmetic(RealOp::Divide, &[a, b]),
            Operator::FloorDivide => graph.arithmetic(RealOp::FloorDivide, &[a, b]),
            Operator::Modulo => graph.arithmetic(RealOp::Modulo, &[a, b]),
            Operator::Power => graph.arithmetic(RealOp::Math(Function::Pow), &[a, b]),
            Operator::Dot if left.length != right.length => {
                return Err(self.mismatch(left, right, span));
            }
            Operator::Dot => {
                let element = graph.arithmetic(RealOp::Multiply, &[a, b]);
                let total = self.reduce(Reduction::Sum, Vector { length, element }, span)?.total;
                return Ok(self.graph.scalar(total));
            }
        };
        Ok(Vector { length, element })
    }
}
