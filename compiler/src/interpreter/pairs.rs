//! Two cheap operations in one loop, each rounded as it is alone.
//!
//! A sum or a product takes less time than loading its arguments and storing its result, and such
//! operations are most of a formula.

use super::arithmetic::Operation;
use super::frame::Step;
use super::registers::Register;
use crate::ir::semantics::{Lane, Pure};
use crate::ir::{Op, Operand, Type, ValueId};
use crate::number::Real;

/// An operation that the one after it may take over.
#[derive(Clone, Copy)]
pub struct First {
    pub result: ValueId,
    pub op: Op,
    /// Its first argument.
    pub left: Operand,
    pub arguments: [Register; 2],
}

/// Whether `op` can be part of a pair.
pub fn is_cheap(op: Op, ty: Type) -> bool {
    ty.is_float() && matches!(op, Op::Add | Op::Sub | Op::Mul)
}

/// `a` where it equals `b`, and otherwise `c`. With `a` as `b`, that replaces NaN.
pub fn keep_if_equal(operation: Operation, ty: Type) -> Step {
    match ty {
        Type::F32 => operation.map(|a: f32, b: f32, c| if a == b { a } else { c }),
        _ => operation.map(|a: f64, b: f64, c| if a == b { a } else { c }),
    }
}

/// `second(first(a, b), c)`, or if `is_swapped`, `second(c, first(a, b))`.
pub fn step(operation: Operation, ty: Type, [first, second]: [Op; 2], is_swapped: bool) -> Step {
    match ty {
        Type::F32 => with_first::<f32>(operation, first, second, is_swapped),
        _ => with_first::<f64>(operation, first, second, is_swapped),
    }
}

fn with_first<R: Lane + Real>(
    operation: Operation,
    first: Op,
    second: Op,
    is_swapped: bool,
) -> Step {
    match first {
        Op::Add => with_second(operation, R::add, second, is_swapped),
        Op::Sub => with_second(operation, R::sub, second, is_swapped),
        _ => with_second(operation, R::mul, second, is_swapped),
    }
}

fn with_second<R: Lane + Real>(
    operation: Operation,
    first: impl Fn(R, R) -> R + Pure,
    second: Op,
    is_swapped: bool,
) -> Step {
    match (second, is_swapped) {
        (Op::Add, _) => operation.map(move |a: R, b: R, c| first(a, b) + c),
        (Op::Sub, false) => operation.map(move |a: R, b: R, c| first(a, b) - c),
        (Op::Sub, true) => operation.map(move |a: R, b: R, c| c - first(a, b)),
        _ => operation.map(move |a: R, b: R, c| first(a, b) * c),
    }
}
