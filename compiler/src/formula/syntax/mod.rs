//! The syntax tree, and the way to it from text.

mod declarations;
mod expressions;
mod lexer;
mod parser;

pub(super) use declarations::{Axis, Declaration, parse_declarations};
pub(super) use expressions::one_dimension;
pub use lexer::check_name;
pub(super) use parser::{parse, parse_equation};

use super::error::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Statement<'a> {
    Value(Expression<'a>),
    /// `a, b = c, d`.
    Assign {
        targets: Vec<Target<'a>>,
        values: Vec<Expression<'a>>,
    },
    /// `a += b` and its kin.
    Update {
        target: Target<'a>,
        operator: Operator,
        value: Expression<'a>,
    },
    Loop {
        header: Header<'a>,
        body: Vec<Statement<'a>>,
    },
}

impl Statement<'_> {
    /// Where a message about it points.
    pub fn span(&self) -> Span {
        match self {
            Self::Value(value) => value.span,
            Self::Assign { targets, .. } => targets[0].span,
            Self::Update { target, .. } => target.span,
            Self::Loop { header, .. } => header.names[0].span.to(header.source.span),
        }
    }
}

/// What an assignment sets.
#[derive(Debug)]
pub(super) struct Target<'a> {
    pub name: Name<'a>,
    pub subscript: Option<Subscript<'a>>,
    pub span: Span,
}

/// `for names in source`.
#[derive(Debug)]
pub(super) struct Header<'a> {
    pub names: Vec<Name<'a>>,
    pub source: Expression<'a>,
}

/// One `for` of a generator, with the `if`s that follow it.
#[derive(Debug)]
pub(super) struct Clause<'a> {
    pub header: Header<'a>,
    pub filters: Vec<Expression<'a>>,
}

#[derive(Debug)]
pub(super) enum Subscript<'a> {
    Index(Box<Expression<'a>>),
    /// An index for each axis of a buffer.
    Several(Vec<Expression<'a>>),
    /// Start, stop and step.
    Slice([Option<Box<Expression<'a>>>; 3]),
}

#[derive(Debug)]
pub(super) struct Expression<'a> {
    pub form: Form<'a>,
    pub span: Span,
    /// The height of the tree, which bounds every recursion over it.
    height: u32,
    is_bracketed: bool,
}

#[derive(Debug)]
pub(super) enum Form<'a> {
    Number(f64),
    Name(&'a str),
    /// A name after `np.` or `math.`, which the user's names do not hide.
    Library(&'a str),
    Negate(Box<Expression<'a>>),
    Not(Box<Expression<'a>>),
    /// Operators of one precedence, applied from the left. Flat, so that long sums need no stack.
    Chain(Box<Expression<'a>>, Vec<Link<'a>>),
    /// The condition, the value where it holds, and the value elsewhere.
    Conditional(Box<[Expression<'a>; 3]>),
    Call(Name<'a>, Vec<Expression<'a>>),
    Subscript(Box<Expression<'a>>, Subscript<'a>),
    List(Vec<Expression<'a>>),
    /// Also a list comprehension.
    Generator(Box<Expression<'a>>, Vec<Clause<'a>>),
}

#[derive(Debug)]
pub(super) struct Link<'a> {
    pub operator: Operator,
    pub operand: Expression<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Dot,
    Power,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(self, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
    }
}

impl Subscript<'_> {
    fn height(&self) -> u32 {
        match self {
            Self::Index(index) => index.height,
            Self::Several(indices) => tallest(indices.iter()),
            Self::Slice(parts) => tallest(parts.iter().flatten().map(|part| &**part)),
        }
    }
}

impl Form<'_> {
    fn height(&self) -> u32 {
        1 + match self {
            Self::Number(_) | Self::Name(_) | Self::Library(_) => 0,
            Self::Negate(operand) | Self::Not(operand) => operand.height,
            Self::Chain(first, links) => {
                first.height.max(tallest(links.iter().map(|link| &link.operand)))
            }
            Self::Conditional(parts) => tallest(parts.iter()),
            Self::Call(_, items) | Self::List(items) => tallest(items.iter()),
            Self::Subscript(vector, subscript) => vector.height.max(subscript.height()),
            Self::Generator(term, clauses) => {
                let parts = clauses.iter().flat_map(|c| c.filters.iter().chain([&c.header.source]));
                term.height.max(tallest(parts)) + clauses.len() as u32
            }
        }
    }
}

fn tallest<'a>(expressions: impl Iterator<Item = &'a Expression<'a>>) -> u32 {
    expressions.map(|expression| expression.height).max().unwrap_or(0)
}
