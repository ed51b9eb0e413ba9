//! Where a term's value can lie.

use super::{Operation, Symbol, Term, Terms, poisson};
use crate::formula::RealOp;
use crate::math::Function;

/// The numbers from `low` to `high`.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// Every number.
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// One number.
    pub fn point(value: f64) -> Self {
        if value.is_nan() { Self::ALL } else { Self { low: value, high: value } }
    }

    /// The least range that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The greatest magnitude.
    pub fn most(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// The least magnitude.
    pub fn least(self) -> f64 {
        self.low.max(-self.high).max(0.0)
    }
}

fn bound(operation: Operation, operands @ [a, b, c, d]: [Range; 4]) -> Range {
    use Function::*;
    // Enough for whatever is monotonic in each operand.
    let corners = |op: RealOp, a: Range| {
        let at = |x: f64, y: f64| match op {
            // An infinite end stands for large numbers, whose product with 0 is 0.
            RealOp::Multiply if x == 0.0 || y == 0.0 => Range::point(0.0),
            _ => Range::point(Operation::Real(op).plain([x, y, y, y])),
        };
        at(a.low, b.low).hull(at(a.low, b.high)).hull(at(a.high, b.low)).hull(at(a.high, b.high))
    };
    match operation {
        _ if operands.iter().all(|range| range.low == range.high) => {
            Range::point(operation.plain(operands.map(|range| range.low)))
        }
        Operation::Choose(_) => c.hull(d),
        Operation::Poisson => Range { low: 0.0, high: poisson::most(b.high) },
        Operation::Fma => {
            bound(Operation::Real(RealOp::Add), [corners(RealOp::Multiply, a), c, c, c])
        }
        Operation::Real(op) => match op {
            RealOp::Abs => Range { low: a.least(), high: a.most() },
            RealOp::Divide | RealOp::FloorDivide if b.least() == 0.0 => Range::ALL,
            RealOp::Modulo | RealOp::Math(Fmod) => Range { low: -b.most(), high: b.most() },
            RealOp::Math(Sin | Cos) => Range { low: -1.0, high: 1.0 },
            RealOp::Math(Pow) if a.low < 0.0 => Range::ALL,
            RealOp::Math(Tan | Cosh | Hypot | Atan2) => Range::ALL,
            RealOp::Sqrt => corners(op, Range { low: a.low.max(0.0), ..a }),
            _ => corners(op, a),
        },
    }
}

impl<S: Symbol> Terms<S> {
    /// A range for each of `roots` that holds its value, but for rounding and NaN.
    pub fn ranges(&self, roots: &[Term], symbol: impl FnMut(S) -> Range) -> Vec<Range> {
        let ranges = self.fold(roots, Range::point, symbol, bound);
        roots.iter().map(|root| ranges[root]).collect()
    }
}
