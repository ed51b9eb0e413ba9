//! Operations on scalars of any kind: whole where that is exact, real otherwise.

use super::{Comparison, Graph, Id, Kind, Op, RealOp, WholeOp};
use crate::math::Function;
use crate::number::Number;

/// The largest whole exponent that becomes multiplications.
pub(in crate::formula) const SMALL_POWER: f64 = 16.0;

/// `base` to the power `count` by squaring, unless that is 0.
pub(in crate::formula) fn whole_power<N: Copy>(
    base: N,
    count: u32,
    mut multiply: impl FnMut(N, N) -> N,
) -> Option<N> {
    Some((0..count.checked_ilog2()?).rev().fold(base, |power, bit| {
        let square = multiply(power, power);
        if count >> bit & 1 == 1 { multiply(square, base) } else { square }
    }))
}

impl Comparison {
    pub fn apply<N: Number>(self, a: N, b: N) -> N::Mask {
        match self {
            Self::Less => a.is_below(b),
            Self::LessEqual => a.is_at_most(b),
            Self::Equal => a.equals(b),
        }
    }
}

impl Graph {
    /// `op` of one operand or two.
    pub fn arithmetic(&mut self, op: RealOp, operands: &[Id]) -> Id {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let are_known = operands.iter().all(|&id| self.nodes.known(id).is_some());
        let special = match op {
            RealOp::Math(Function::Pow) => self.simple_power(a, b),
            _ if are_known || !self.nodes.is_whole(a) || !self.nodes.is_whole(b) => None,
            RealOp::Add => self.exact_linear(&[(1, a), (1, b)], 0),
            RealOp::Subtract => self.exact_linear(&[(1, a), (-1, b)], 0),
            RealOp::Negate => self.exact_linear(&[(-1, a)], 0),
            RealOp::Multiply => self.exact_whole(WholeOp::Multiply, a, b),
            RealOp::FloorDivide => self.exact_whole(WholeOp::FloorDivide, a, b),
            RealOp::Modulo => self.exact_whole(WholeOp::Modulo, a, b),
            RealOp::Minimum => self.exact_whole(WholeOp::Minimum, a, b),
            RealOp::Maximum => self.exact_whole(WholeOp::Maximum, a, b),
            RealOp::Abs => self.exact_linear(&[(-1, a)], 0).map(|negated| {
                let magnitude = self.whole(WholeOp::Maximum, a, negated);
                self.at_least(magnitude, 0)
            }),
            RealOp::Floor | RealOp::Ceil | RealOp::Round | RealOp::Trunc => Some(a),
            _ => None,
        };
        let may_be_long = self.nodes.is_kernel && !are_known;
        let special = special.or_else(|| may_be_long.then(|| self.exact_long(op, a, b))?);
        special.unwrap_or_else(|| self.make(Op::Real(op), operands))
    }

    fn simple_power(&mut self, base: Id, exponent: Id) -> Option<Id> {
        let exponent = self.nodes.known(exponent)?;
        if exponent == 0.5 {
            return Some(self.arithmetic(RealOp::Sqrt, &[base]));
        }
        // Products of whole constants are exact while they fit, as a length such as 2^20 must be.
        let is_exact = self.nodes.known(base).is_some() && self.nodes.is_whole(base);
        let largest = if is_exact && exponent > 0.0 { 53.0 } else { SMALL_POWER };
        if exponent.fract() != 0.0 || exponent.abs() > largest {
            return None;
        }
        let (count, one) = (exponent.abs() as u32, self.constant(1));
        let multiply = |a, b| self.arithmetic(RealOp::Multiply, &[a, b]);
        let power = whole_power(base, count, multiply).unwrap_or(one);
        Some(if exponent < 0.0 { self.arithmetic(RealOp::Divide, &[one, power]) } else { power })
    }

    pub fn compare(&mut self, comparison: Comparison, a: Id, b: Id) -> Id {
        self.make(Op::Compare(comparison), &[a, b])
    }

    /// Whether `value` is not zero.
    pub fn truth(&mut self, value: Id) -> Id {
        if self.nodes[value].kind == Kind::Mask {
            return value;
        }
        let zero = self.constant(0);
        let is_zero = self.compare(Comparison::Equal, value, zero);
        self.make(Op::Not, &[is_zero])
    }

    pub fn not(&mut self, value: Id) -> Id {
        let mask = self.truth(value);
        self.make(Op::Not, &[mask])
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        let masks = [a, b].map(|value| self.truth(value));
        self.make(Op::And, &masks)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        let masks = [a, b].map(|value| self.truth(value));
        self.make(Op::Or, &masks)
    }

    pub fn select(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        let mask = self.truth(condition);
        self.make(Op::Select, &[mask, yes, no])
    }

    /// `value` where `condition` holds, and NaN elsewhere.
    pub fn or_nan(&mut self, condition: Id, value: Id) -> Id {
        let nan = self.constant(f64::NAN);
        self.select(condition, value, nan)
    }

    pub(super) fn simplify(&mut self, op: &Op, operands: &[Id]) -> Option<Id> {
        let (&a, &b) = (operands.first()?, operands.last()?);
        let [first, last] = [a, b].map(|id| self.nodes.known(id));
        match *op {
            Op::Real(op) => Some(self.constant(op.apply(first?, last?, Function::apply))),
            Op::ToWhole => Some(self.constant(first? as i64 as i32)),
            Op::Compare(comparison) => {
                let holds = match first.zip(last) {
                    Some((a, b)) => comparison.apply(a, b),
                    None => self.decide(comparison, a, b)?,
                };
                Some(self.constant(holds))
            }
            Op::Not if self.nodes[a].op == Op::Not => Some(self.nodes[a].operands[0]),
            Op::Not => Some(self.constant(first? == 0.0)),
            Op::And | Op::Or => {
                let (value, constant, other) =
                    first.map(|v| (v, a, b)).or(last.map(|v| (v, b, a)))?;
                Some(if (value != 0.0) == (*op == Op::Or) { constant } else { other })
            }
            Op::Select if operands[1] == b => Some(b),
            Op::Select => Some(if first? != 0.0 { operands[1] } else { b }),
            Op::Choose => operands.get(1 + first? as usize).copied(),
            Op::Load if self.nodes[a].op == Op::List => {
                self.nodes[a].operands.get(last? as usize).copied()
            }
            _ => None,
        }
    }

    /// The result of comparing whole numbers, if their intervals settle it.
    fn decide(&self, comparison: Comparison, a: Id, b: Id) -> Option<bool> {
        let bounds = [self.nodes.bounds(a)?, self.nodes.bounds(b)?];
        if a == b {
            return Some(comparison != Comparison::Less);
        }
        let [a, b] = bounds;
        let (always, never) = match comparison {
            Comparison::Less => (a.high < b.low, a.low >= b.high),
            Comparison::LessEqual => (a.high <= b.low, a.low > b.high),
            Comparison::Equal => (false, a.high < b.low || a.low > b.high),
        };
        (always || never).then_some(always)
    }
}
