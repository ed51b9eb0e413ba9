//! Comparisons as quantities that say by how much they fail.

use super::Builder;
use crate::formula::error::Result;
use crate::formula::graph::{Comparison, Id, RealOp, Vector};
use crate::formula::limits;
use crate::formula::syntax::{Expression, Form, Link, Operator, Statement};
use crate::ir::Reduction;

/// What a strict inequality is missed by when its sides are equal: positive in both precisions.
const TIE: f64 = f32::MIN_POSITIVE as f64;

/// The constraints so far, each a vector of constant length.
#[derive(Default)]
pub(super) struct Constraints {
    /// Met where they are at most 0.
    inequalities: Vec<Vector>,
    /// Met where they are within the tolerance of 0.
    equalities: Vec<Vector>,
    /// How many elements each of the two lists has.
    pub counts: [u32; 2],
}

impl<'a> Builder<'a> {
    /// Adds the comparisons that `last` states.
    pub(super) fn constrain(&mut self, last: &Statement<'a>, all: &mut Constraints) -> Result<()> {
        match last {
            Statement::Value(expression) => self.conjunction(expression, all),
            other => Err((other.span().mistake("a constraint must end with a comparison"))
                .help("write an equality with `==`")),
        }
    }

    fn conjunction(&mut self, expression: &Expression<'a>, all: &mut Constraints) -> Result<()> {
        match &expression.form {
            Form::Chain(first, links) if links[0].operator == Operator::And => {
                self.conjunction(first, all)?;
                links.iter().try_for_each(|link| self.conjunction(&link.operand, all))
            }
            Form::Chain(first, links) if links[0].operator.is_comparison() => {
                self.sides(first, links, all)
            }
            Form::Chain(_, links) if links[0].operator == Operator::Or => {
                Err((expression.span.mistake("a constraint cannot use `or`"))
                    .help("write `a <= 0 or b <= 0` as `min(a, b) <= 0`"))
            }
            _ => Err((expression.span.mistake("a constraint must be a comparison"))
                .help("compare it with a number, as in `x[0] + x[1] <= 1`")),
        }
    }

    fn sides(
        &mut self,
        first: &Expression<'a>,
        links: &[Link<'a>],
        all: &mut Constraints,
    ) -> Result<()> {
        let (mut left, mut start) = (self.expression(first)?, first.span);
        for &Link { operator, ref operand } in links {
            let (right, span) = (self.expression(operand)?, start.to(operand.span));
            let sides = match operator {
                Operator::Greater | Operator::GreaterEqual => [right, left],
                Operator::NotEqual => {
                    return Err((span.mistake("a constraint cannot use `!=`"))
                        .help("say how far apart they must be, as in `abs(a - b) >= 1`"));
                }
                _ => [left, right],
            };
            let mut gap = self.arithmetic(RealOp::Subtract, &sides, span)?;
            if matches!(operator, Operator::Less | Operator::Greater) {
                let graph = &mut self.graph;
                let is_tie = graph.compare(Comparison::Equal, sides[0].element, sides[1].element);
                let tie = graph.constant(TIE);
                gap.element = graph.select(is_tie, tie, gap.element);
            }
            let room = limits::CONSTRAINTS - all.counts[0] - all.counts[1];
            let length = self.graph.fixed_length(gap).filter(|&length| length <= room);
            let length = length.ok_or_else(|| {
                span.mistake(format!("this makes more than {} constraints", limits::CONSTRAINTS))
            })?;
            let is_equality = operator == Operator::Equal;
            all.counts[usize::from(is_equality)] += length;
            if length > 0 {
                if is_equality { &mut all.equalities } else { &mut all.inequalities }.push(gap);
            }
            (left, start) = (right, operand.span);
        }
        Ok(())
    }

    /// The sum of what each constraint is missed by, which is NaN if any of them is.
    pub(super) fn violation(&mut self, all: &Constraints, tolerance: Id) -> Id {
        let graph = &mut self.graph;
        let zero = graph.constant(0.0);
        let mut total = zero;
        for (list, is_equality) in [(&all.inequalities, false), (&all.equalities, true)] {
            for &Vector { length, element: mut gap } in list {
                if is_equality {
                    gap = graph.arithmetic(RealOp::Abs, &[gap]);
                    gap = graph.arithmetic(RealOp::Subtract, &[gap, tolerance]);
                }
                let is_met = graph.compare(Comparison::LessEqual, gap, zero);
                let element = graph.select(is_met, zero, gap);
                let sum = graph.reduce(Reduction::Sum, Vector { length, element });
                total = graph.arithmetic(RealOp::Add, &[total, sum]);
            }
        }
        total
    }

    /// The nodes that hand out every constraint's value, inequalities first.
    pub(super) fn hand_out(&mut self, all: &Constraints) -> Vec<Id> {
        let mut end = 0;
        let output = |&vector: &Vector| {
            let start = end;
            end += self.graph.fixed_length(vector).expect("it was checked when it was added");
            self.graph.output(start, vector)
        };
        all.inequalities.iter().chain(&all.equalities).map(output).collect()
    }
}
