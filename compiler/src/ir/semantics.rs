//! What each [`Op`] computes, stated once for constant folding and for the interpreter.

use std::marker::PhantomData;
use std::num::Wrapping;

use bytemuck::Pod;

use super::{Approximation, Op, Reduction, Type};
use crate::math::{Elementary, FunctionVisitor};
use crate::number::{Integer, Number, Real, Word};

type U32 = Wrapping<u32>;
type I32 = Wrapping<i32>;
type U64 = Wrapping<u64>;

/// A plain Rust value that stands for one of the IR's types.
pub trait Lane: Copy + Send + Sync + 'static {
    /// The unsigned integer that holds it in a register of the interpreter.
    type Stored: Pod + Into<u64> + TryFrom<u64>;
    /// Reads a register's lane.
    fn unpack(stored: Self::Stored) -> Self;
    /// Fills a register's lane.
    fn pack(self) -> Self::Stored;
}

impl Lane for bool {
    type Stored = u32;
    // All ones, as SIMD comparisons give and blends take.
    #[inline(always)]
    fn unpack(stored: u32) -> Self {
        (stored as i32) < 0
    }
    #[inline(always)]
    fn pack(self) -> u32 {
        u32::from(self).wrapping_neg()
    }
}

macro_rules! lanes {
    ($($type:ty: $stored:ty),*) => {$(
        impl Lane for $type {
            type Stored = $stored;
            #[inline(always)]
            fn unpack(stored: $stored) -> Self {
                bytemuck::cast(stored)
            }
            #[inline(always)]
            fn pack(self) -> $stored {
                bytemuck::cast(self)
            }
        }
    )*};
}
lanes!(U32: u32, I32: u32, U64: u64, f32: u32, f64: u64);

/// A function of plain values that can be copied into a loop.
pub trait Pure: Copy + Send + Sync + 'static {}
impl<F: Copy + Send + Sync + 'static> Pure for F {}

/// Receives an operation as a plain Rust function.
pub trait Visitor: Sized {
    /// What the visit gives.
    type Output;
    /// An operation on one argument.
    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R + Pure) -> Self::Output;
    /// An operation on two arguments.
    fn binary<A: Lane, R: Lane>(self, f: impl Fn(A, A) -> R + Pure) -> Self::Output;
    /// An operation on three arguments.
    fn ternary<A: Lane, B: Lane>(self, f: impl Fn(A, B, B) -> B + Pure) -> Self::Output;
    /// An elementary function of the first and the last argument.
    fn elementary<R: Lane + Real<Mask = bool>, E: Elementary>(self) -> Self::Output;
}

/// Calls `visitor` with `op` on arguments of type `ty`; for `Select`, the type of its choices.
///
/// # Panics
/// If `op` is not defined for `ty`.
pub fn visit<V: Visitor>(op: Op, ty: Type, visitor: V) -> V::Output {
    match (op, ty) {
        (Op::Bitcast(_), _) if ty.size() == 4 => visitor.unary(|a: U32| a),
        (Op::Bitcast(_), _) => visitor.unary(|a: U64| a),
        (Op::Select, _) if ty.size() == 4 => visitor.ternary(U32::select),
        (Op::Select, _) => visitor.ternary(U64::select),
        (Op::Convert(Type::F32), Type::I32) => visitor.unary(f32::from_signed),
        (Op::Convert(Type::F64), Type::I32) => visitor.unary(f64::from_signed),
        (Op::Convert(Type::I32), Type::F32) => visitor.unary(|a: f32| Wrapping(a as i32)),
        (Op::Convert(Type::I32), Type::F64) => visitor.unary(|a: f64| Wrapping(a as i32)),
        (Op::Convert(Type::F64), Type::F32) => visitor.unary(|a: f32| f64::from(a)),
        (Op::Convert(Type::F32), Type::F64) => visitor.unary(f32::of),
        (Op::Convert(Type::U64), Type::U32) => visitor.unary(f64::widen),
        (Op::Convert(Type::U32), Type::U64) => visitor.unary(f64::low_word),
        (Op::MulHigh, Type::U32) => visitor.binary(U32::mul_high),
        (Op::CountOnes, Type::U32) => visitor.unary(<U32 as Word>::count_ones),
        (Op::LeadingZeros, Type::U32) => visitor.unary(<U32 as Word>::leading_zeros),
        // Idle lanes hold anything, so a bad divisor must not trap.
        (Op::Div, Type::U32) => visitor.binary(|a: U32, b| a / b.max(Wrapping(1))),
        (Op::Rem, Type::U32) => visitor.binary(|a: U32, b| a % b.max(Wrapping(1))),
        (Op::Div, Type::I32) => visitor.binary(|a: I32, b| a / b.max(Wrapping(1))),
        (Op::Rem, Type::I32) => visitor.binary(|a: I32, b| a % b.max(Wrapping(1))),
        (Op::Not | Op::And | Op::Or | Op::Xor, Type::Bool) | (_, Type::U32) => {
            integer::<U32, V>(op, visitor)
        }
        (_, Type::U64) => integer::<U64, V>(op, visitor),
        (_, Type::I32) => number::<I32, V>(op, visitor),
        (_, Type::F32) => real::<f32, V>(op, visitor),
        (_, Type::F64) => real::<f64, V>(op, visitor),
        (_, Type::Bool) => panic!("{op:?} is not defined for Bool"),
    }
}

fn number<N: Lane + Number<Mask = bool>, V: Visitor>(op: Op, visitor: V) -> V::Output {
    match op {
        Op::Add => visitor.binary(N::add),
        Op::Sub => visitor.binary(N::sub),
        Op::Mul => visitor.binary(N::mul),
        Op::AtMost => visitor.binary(N::at_most),
        Op::AtLeast => visitor.binary(N::at_least),
        Op::Less => visitor.binary(N::is_below),
        Op::LessEqual => visitor.binary(N::is_at_most),
        Op::Equal => visitor.binary(N::equals),
        _ => panic!("{op:?} is not defined for {}", std::any::type_name::<N>()),
    }
}

fn integer<I: Lane + Integer<Mask = bool>, V: Visitor>(op: Op, visitor: V) -> V::Output {
    match op {
        Op::Not => visitor.unary(I::not),
        Op::And => visitor.binary(I::bitand),
        Op::Or => visitor.binary(I::bitor),
        Op::Xor => visitor.binary(I::bitxor),
        Op::Shl => visitor.binary(I::shift_left),
        Op::Shr => visitor.binary(I::shift_right),
        _ => number::<I, V>(op, visitor),
    }
}

fn real<R: Lane + Real<Mask = bool>, V: Visitor>(op: Op, visitor: V) -> V::Output {
    struct Forward<R, V>(V, PhantomData<R>);
    impl<R: Lane + Real<Mask = bool>, V: Visitor> FunctionVisitor for Forward<R, V> {
        type Output = V::Output;
        fn visit<E: Elementary>(self) -> V::Output {
            self.0.elementary::<R, E>()
        }
    }
    match op {
        Op::Neg => visitor.unary(R::neg),
        Op::Abs => visitor.unary(R::abs),
        Op::Sqrt | Op::Approximate(Approximation::Sqrt) => visitor.unary(R::sqrt),
        Op::Approximate(Approximation::Rsqrt) => visitor.unary(R::approx_rsqrt),
        Op::Approximate(Approximation::Recip) => visitor.unary(R::approx_recip),
        Op::Floor => visitor.unary(R::floor),
        Op::RoundEven => visitor.unary(R::round_even),
        Op::Div => visitor.binary(R::div),
        Op::Fma => visitor.ternary(R::fma),
        Op::Math(function) => function.visit(Forward::<R, V>(visitor, PhantomData)),
        _ => number::<R, V>(op, visitor),
    }
}

impl Op {
    /// The type of the result, given that of the last argument.
    pub fn result_type(self, argument: Type) -> Type {
        match self {
            Self::Less | Self::LessEqual | Self::Equal => Type::Bool,
            Self::Convert(ty) | Self::Bitcast(ty) => ty,
            _ => argument,
        }
    }

    /// The result for one set of arguments, all as the interpreter stores them.
    pub(crate) fn evaluate(self, ty: Type, arguments: &[u64]) -> u64 {
        visit(self, ty, Evaluate(arguments))
    }
}

impl Reduction {
    /// Combines two floats.
    #[inline(always)]
    pub fn combine<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Sum => a + b,
            Self::Product => a * b,
            Self::Minimum => a.minimum(b),
            Self::Maximum => a.maximum(b),
        }
    }

    /// The float that changes nothing when combined. For sums that is -0, since -0 + +0 is +0.
    pub fn identity(self) -> f64 {
        match self {
            Self::Sum => -0.0,
            Self::Product => 1.0,
            Self::Minimum => f64::INFINITY,
            Self::Maximum => f64::NEG_INFINITY,
        }
    }

    /// The operation that combines two integers.
    pub fn integer_op(self) -> Op {
        match self {
            Self::Sum => Op::Add,
            Self::Product => Op::Mul,
            Self::Minimum => Op::AtMost,
            Self::Maximum => Op::AtLeast,
        }
    }
}

/// A constant's encoding as the interpreter stores it.
pub(crate) fn stored(ty: Type, bits: u64) -> u64 {
    if ty == Type::Bool { (bits != 0).pack().into() } else { bits }
}

struct Evaluate<'a>(&'a [u64]);

impl Evaluate<'_> {
    fn argument<A: Lane>(&self, position: usize) -> A {
        let stored = self.0[position].try_into().ok();
        A::unpack(stored.expect("a constant fits its type"))
    }
}

impl Visitor for Evaluate<'_> {
    type Output = u64;

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R) -> u64 {
        f(self.argument(0)).pack().into()
    }
    fn binary<A: Lane, R: Lane>(self, f: impl Fn(A, A) -> R) -> u64 {
        f(self.argument(0), self.argument(1)).pack().into()
    }
    fn ternary<A: Lane, B: Lane>(self, f: impl Fn(A, B, B) -> B) -> u64 {
        f(self.argument(0), self.argument(1), self.argument(2)).pack().into()
    }
    fn elementary<R: Lane + Real<Mask = bool>, E: Elementary>(self) -> u64 {
        E::apply::<R>(self.argument(0), self.argument(self.0.len() - 1)).pack().into()
    }
}
