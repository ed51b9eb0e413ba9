//! Parses statements.

use super::lexer::{self, Kind, Token};
use super::{Expression, Form, Header, Name, Operator, Statement, Target};
use crate::formula::error::{Mistake, Result, Span, quote};
use crate::formula::limits;

const LOOP_FORM: &str = "write `for t in range(n) { … }`, or `for t in range(n):` and indent";

pub(in crate::formula) fn parse(text: &str) -> Result<Vec<Statement<'_>>> {
    parse_all(Parser::new(text)?)
}

fn parse_all(mut parser: Parser<'_>) -> Result<Vec<Statement<'_>>> {
    let statements = parser.statements(|_| Ok(true))?;
    match parser.peek().kind {
        Kind::End => Ok(statements),
        _ => Err(parser.expected("a statement")),
    }
}

/// Statements, and the two sides of the equation that ends them. Either may be any expression.
pub(in crate::formula) fn parse_equation(
    text: &str,
) -> Result<(Vec<Statement<'_>>, [Expression<'_>; 2])> {
    let missing = || {
        Mistake::general("the model does not end in an equation".into())
            .help("put the measured column on the left, as in `y = a*exp(-b*x)`")
    };
    let mut parser = Parser::new(text)?;
    let sign = parser.tokens.iter_mut().rfind(|token| token.kind == Kind::Mark("="));
    let sign = sign.ok_or_else(missing)?;
    sign.kind = Kind::Mark(";");
    let (at, mut statements) = (sign.span.start, parse_all(parser)?);
    match (statements.pop(), statements.pop()) {
        (Some(Statement::Value(right)), Some(Statement::Value(left)))
            if (left.span.end..right.span.start).contains(&at) =>
        {
            Ok((statements, [left, right]))
        }
        _ => Err(missing()),
    }
}

pub(super) fn too_deep(span: Span) -> Box<Mistake> {
    span.mistake(format!("the formula is nested more than {} levels deep", limits::NESTING))
        .help("assign the inner parts to names")
}

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    nesting: u32,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        if text.len() > limits::TEXT_BYTES {
            let (size, limit) = (text.len(), limits::TEXT_BYTES);
            let message = format!("the formula has {size} bytes of text; the limit is {limit}");
            return Err(Mistake::general(message).help("pass long lists of numbers as data"));
        }
        Ok(Self { tokens: lexer::tokens(text)?, next: 0, nesting: 0 })
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    pub fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        span
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].span)
    }

    pub fn at(&self, mark: &'static str) -> bool {
        self.peek().kind == Kind::Mark(mark)
    }

    pub fn eat(&mut self, mark: &'static str) -> bool {
        let found = self.at(mark);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, mark: &'static str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&quote(mark))) }
    }

    pub fn skip_newlines(&mut self) {
        while self.peek().kind == Kind::Newline {
            self.next += 1;
        }
    }

    pub fn expected(&self, wanted: &str) -> Box<Mistake> {
        let token = self.peek();
        let found = match token.kind {
            Kind::Number(_) => "a number".into(),
            Kind::Name(text) | Kind::Mark(text) => quote(text),
            Kind::Newline => "the end of the line".into(),
            Kind::End => "the end of the formula".into(),
        };
        let mistake = token.span.mistake(format!("expected {wanted}, found {found}"));
        let previous = self.tokens[self.next.saturating_sub(1)].kind;
        match (previous, token.kind) {
            (Kind::Name("def" | "lambda" | "import" | "from" | "while" | "return"), _) => {
                mistake.help("a formula has only assignments, `for` loops and a final value")
            }
            (
                Kind::Number(_) | Kind::Name(_) | Kind::Mark(")" | "]"),
                Kind::Number(_) | Kind::Name(_) | Kind::Mark("("),
            ) => mistake.help("to multiply, write `*`"),
            (_, Kind::Mark("&" | "|")) => mistake.help("write `and` or `or`"),
            (_, Kind::Mark("if")) => mistake.help("write `a if condition else b`"),
            (_, Kind::Mark("=")) => {
                mistake.help("arguments are passed by position; to compare, write `==`")
            }
            _ => mistake,
        }
    }

    /// Runs a step that may recurse.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == limits::NESTING {
            return Err(too_deep(self.peek().span));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    pub fn name(&mut self) -> Result<Name<'a>> {
        match self.peek().kind {
            Kind::Name(text) => Ok(Name { text, span: self.advance() }),
            _ => Err(self.expected("a name")),
        }
    }

    /// What follows `for`.
    pub fn header(&mut self) -> Result<Header<'a>> {
        let is_bracketed = self.eat("(");
        let names = self.separated(Self::name)?;
        if is_bracketed {
            self.expect(")")?;
        }
        self.expect("in")?;
        Ok(Header { names, source: self.condition()? })
    }

    pub fn separated<T>(&mut self, parse: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.eat(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// Statements up to a `}`, the end, or a line whose first token does not `belong`.
    fn statements(
        &mut self,
        belongs: impl Fn(Token) -> Result<bool>,
    ) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        loop {
            while matches!(self.peek().kind, Kind::Newline | Kind::Mark(";")) {
                self.next += 1;
            }
            let token = self.peek();
            if matches!(token.kind, Kind::End | Kind::Mark("}")) || !belongs(token)? {
                return Ok(statements);
            }
            statements.push(self.statement()?);
        }
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        if self.at("for") {
            return self.nested(Self::for_loop);
        }
        let statement = self.simple_statement()?;
        match self.peek().kind {
            Kind::Newline | Kind::End | Kind::Mark(";" | "}") => Ok(statement),
            _ => Err(self.expected("an operator or the end of the statement")),
        }
    }

    fn simple_statement(&mut self) -> Result<Statement<'a>> {
        let start = self.peek().span;
        let mut left = self.separated(Self::expression)?;
        if self.eat("=") {
            self.skip_newlines();
            let targets = left.into_iter().map(target).collect::<Result<_>>()?;
            return Ok(Statement::Assign { targets, values: self.separated(Self::expression)? });
        }
        let (Some(first), true) = (left.pop(), left.is_empty()) else {
            let mistake = self.since(start).mistake("expected one value, found several");
            return Err(mistake.help("the decimal mark is a point, as in `0.5`"));
        };
        let operator = match self.peek().kind {
            Kind::Mark("+=") => Operator::Add,
            Kind::Mark("-=") => Operator::Subtract,
            Kind::Mark("*=") => Operator::Multiply,
            Kind::Mark("/=") => Operator::Divide,
            Kind::Mark("//=") => Operator::FloorDivide,
            Kind::Mark("%=") => Operator::Modulo,
            Kind::Mark("^=" | "**=") => Operator::Power,
            _ => return Ok(Statement::Value(first)),
        };
        self.advance();
        Ok(Statement::Update { target: target(first)?, operator, value: self.expression()? })
    }

    fn for_loop(&mut self) -> Result<Statement<'a>> {
        let outer = self.peek().indent;
        self.advance();
        let header = self.header()?;
        let body = if self.eat(":") {
            self.python_block(outer)?
        } else {
            self.skip_newlines();
            self.expect("{").map_err(|mistake| mistake.help(LOOP_FORM))?;
            let body = self.statements(|_| Ok(true))?;
            self.expect("}")?;
            body
        };
        Ok(Statement::Loop { header, body })
    }

    /// What follows the colon of a loop whose line is indented by `outer`.
    fn python_block(&mut self, outer: usize) -> Result<Vec<Statement<'a>>> {
        if self.peek().kind != Kind::Newline {
            let mut body = vec![self.statement()?];
            while self.eat(";") && !matches!(self.peek().kind, Kind::Newline | Kind::End) {
                body.push(self.statement()?);
            }
            return Ok(body);
        }
        self.skip_newlines();
        let inner = self.peek().indent;
        if inner <= outer {
            return Err(self.expected("an indented line").help(LOOP_FORM));
        }
        self.statements(|token| match token.indent {
            indent if indent == inner => Ok(true),
            indent if indent <= outer => Ok(false),
            _ => Err(token.span.mistake("this line's indentation matches no line above it")),
        })
    }
}

fn target(expression: Expression<'_>) -> Result<Target<'_>> {
    let span = expression.span;
    let (named, subscript) = match expression.form {
        Form::Subscript(vector, subscript) => (*vector, Some(subscript)),
        _ => (expression, None),
    };
    match named.form {
        Form::Name(text) => Ok(Target { name: Name { text, span: named.span }, subscript, span }),
        Form::Call(..) => Err(span.mistake("a formula cannot define functions")),
        _ => Err(span
            .mistake("only a name, an element or a slice can be assigned")
            .help("to compare, write `==`")),
    }
}
