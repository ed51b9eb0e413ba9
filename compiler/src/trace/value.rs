//! Traced values and their arithmetic.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops;

use bytemuck::Pod;

use super::builder::with_builder;
use super::{Memory, Var};
use crate::ir::{Approximation, Op, Operand, Type};
use crate::math::Function;
use crate::number::{Integer, Mask, Number, Real, Word};

/// A Rust type that a [`Val`] can stand for.
pub trait Element: Copy + Debug + Send + Sync + 'static {
    /// Its type in the IR.
    const TYPE: Type;
    /// Its encoding, extended with zeros.
    fn encode(self) -> u64;
    /// The inverse of [`encode`](Self::encode).
    fn decode(bits: u64) -> Self;
}

/// Every [`Element`] but `bool`.
pub trait Numeric: Element + Pod {}

/// The elements that are unsigned integers.
pub trait Unsigned: Numeric {}

/// `f32` or `f64`: the precision that a kernel is generic over.
pub trait Float:
    Numeric + Real<Mask = bool, Word = Wrapping<u32>, Bits: Pod + Send + Sync> + PartialOrd + Into<f64>
{
    /// The integer of the same size.
    type Unsigned: Unsigned;
}

macro_rules! elements {
    ($($type:ty: $name:ident, $encode:expr, $decode:expr;)*) => {$(
        impl Element for $type {
            const TYPE: Type = Type::$name;
            fn encode(self) -> u64 {
                $encode(self)
            }
            fn decode(bits: u64) -> Self {
                $decode(bits)
            }
        }
    )*};
}
elements! {
    bool: Bool, u64::from, |bits| bits != 0;
    u32: U32, u64::from, |bits| bits as u32;
    i32: I32, |value| u64::from(value as u32), |bits| bits as i32;
    u64: U64, u64::from, u64::from;
    f32: F32, |value| u64::from(f32::to_bits(value)), |bits| f32::from_bits(bits as u32);
    f64: F64, f64::to_bits, f64::from_bits;
}

impl Numeric for u32 {}
impl Numeric for i32 {}
impl Numeric for u64 {}
impl Numeric for f32 {}
impl Numeric for f64 {}
impl Unsigned for u32 {}
impl Unsigned for u64 {}
impl Float for f32 {
    type Unsigned = u32;
}
impl Float for f64 {
    type Unsigned = u64;
}

/// A `T` that a work-item will compute. Constants convert with `into`.
#[derive(Clone, Copy, Debug)]
pub struct Val<T>(Operand, PhantomData<T>);

impl<T: Element> From<T> for Val<T> {
    fn from(value: T) -> Self {
        Self::new(Operand::Constant(T::TYPE, value.encode()))
    }
}

impl<T: Element> Val<T> {
    pub(super) fn new(operand: Operand) -> Self {
        Self(operand, PhantomData)
    }

    /// Its identity: equal operands are equal values.
    pub fn operand(self) -> Operand {
        self.0
    }

    /// The value, if it is known while tracing.
    pub fn known(self) -> Option<T> {
        match self.0 {
            Operand::Constant(_, bits) => Some(T::decode(bits)),
            Operand::Value(_) => None,
        }
    }

    /// The same bits as another type of the same size.
    pub fn bitcast<U: Numeric>(self) -> Val<U> {
        assert_eq!(size_of::<T>(), size_of::<U>());
        compute(Op::Bitcast(U::TYPE), &[self.0])
    }

    fn convert<U: Numeric>(self) -> Val<U> {
        match T::TYPE == U::TYPE {
            true => Val::new(self.0),
            false => compute(Op::Convert(U::TYPE), &[self.0]),
        }
    }
}

impl Val<u32> {
    /// The quotient rounded up, which never overflows.
    pub fn div_ceil(self, divisor: u32) -> Self {
        self / divisor + (self % divisor).at_most(1.into())
    }
}

impl<T: Float> Val<T> {
    /// An elementary function, kept as one operation. One of a single argument ignores `y`.
    pub fn math(function: Function, x: Self, y: Self) -> Self {
        compute(Op::Math(function), &[x.0, y.0][..function.arity()])
    }

    /// The nearest number of another precision.
    pub fn to_precision<U: Float>(self) -> Val<U> {
        self.convert()
    }

    /// The whole part, which must fit.
    pub fn truncate(self) -> Val<i32> {
        self.convert()
    }
}

fn compute<T: Element>(op: Op, arguments: &[Operand]) -> Val<T> {
    Val::new(with_builder(|builder| builder.compute(op, arguments)))
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident for [$($generics:tt)*] $element:ty;)*) => {$(
        impl<$($generics)*> ops::$trait for Val<$element> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                compute(Op::$op, &[self.0, other.0])
            }
        }
        impl<$($generics)*> ops::$trait<$element> for Val<$element> {
            type Output = Self;
            fn $method(self, other: $element) -> Self {
                ops::$trait::$method(self, Self::from(other))
            }
        }
    )*};
}
operators! {
    Add add Add for [T: Numeric] T;
    Sub sub Sub for [T: Numeric] T;
    Mul mul Mul for [T: Numeric] T;
    Div div Div for [T: Numeric] T;
    Rem rem Rem for [] u32;
    Rem rem Rem for [] i32;
    BitAnd bitand And for [T: Unsigned] T;
    BitOr bitor Or for [T: Unsigned] T;
    BitXor bitxor Xor for [T: Unsigned] T;
    BitAnd bitand And for [] bool;
    BitOr bitor Or for [] bool;
    BitXor bitxor Xor for [] bool;
}

impl<T: Float> ops::Neg for Val<T> {
    type Output = Self;
    fn neg(self) -> Self {
        compute(Op::Neg, &[self.0])
    }
}

impl ops::Not for Val<bool> {
    type Output = Self;
    fn not(self) -> Self {
        compute(Op::Not, &[self.0])
    }
}

impl<T: Unsigned> ops::Not for Val<T> {
    type Output = Self;
    fn not(self) -> Self {
        compute(Op::Not, &[self.0])
    }
}

impl<T: Unsigned> ops::Shl<usize> for Val<T> {
    type Output = Self;
    fn shl(self, count: usize) -> Self {
        self.shift_left(Self::of(count as u64))
    }
}

impl<T: Unsigned> ops::Shr<usize> for Val<T> {
    type Output = Self;
    fn shr(self, count: usize) -> Self {
        self.shift_right(Self::of(count as u64))
    }
}

impl Mask for Val<bool> {
    fn of(value: bool) -> Self {
        value.into()
    }
}

impl<T: Numeric> Number for Val<T> {
    type Mask = Val<bool>;

    fn is_below(self, other: Self) -> Val<bool> {
        compute(Op::Less, &[self.0, other.0])
    }
    fn is_at_most(self, other: Self) -> Val<bool> {
        compute(Op::LessEqual, &[self.0, other.0])
    }
    fn equals(self, other: Self) -> Val<bool> {
        compute(Op::Equal, &[self.0, other.0])
    }
    fn select(mask: Val<bool>, yes: Self, no: Self) -> Self {
        compute(Op::Select, &[mask.0, yes.0, no.0])
    }
    fn at_most(self, limit: Self) -> Self {
        compute(Op::AtMost, &[self.0, limit.0])
    }
    fn at_least(self, limit: Self) -> Self {
        compute(Op::AtLeast, &[self.0, limit.0])
    }
}

impl<T: Unsigned> Integer for Val<T> {
    fn of(value: u64) -> Self {
        T::decode(value).into()
    }
    fn shift_left(self, count: Self) -> Self {
        compute(Op::Shl, &[self.0, count.0])
    }
    fn shift_right(self, count: Self) -> Self {
        compute(Op::Shr, &[self.0, count.0])
    }
}

impl Word for Val<u32> {
    fn mul_high(self, other: Self) -> Self {
        compute(Op::MulHigh, &[self.0, other.0])
    }
    fn count_ones(self) -> Self {
        compute(Op::CountOnes, &[self.0])
    }
    fn leading_zeros(self) -> Self {
        compute(Op::LeadingZeros, &[self.0])
    }
    fn look_up(self, table: &'static [u32]) -> Self {
        Memory::table(table).load(self)
    }
}

impl<T: Float> Real for Val<T> {
    const IS_DOUBLE: bool = T::IS_DOUBLE;
    type Word = Val<u32>;
    type Bits = Val<T::Unsigned>;

    fn of(value: f64) -> Self {
        Self::from(T::of(value))
    }
    fn fma(self, factor: Self, addend: Self) -> Self {
        compute(Op::Fma, &[self.0, factor.0, addend.0])
    }
    fn sqrt(self) -> Self {
        compute(Op::Sqrt, &[self.0])
    }
    fn approx_rsqrt(self) -> Self {
        compute(Op::Approximate(Approximation::Rsqrt), &[self.0])
    }
    fn approx_sqrt(self) -> Self {
        compute(Op::Approximate(Approximation::Sqrt), &[self.0])
    }
    fn approx_recip(self) -> Self {
        compute(Op::Approximate(Approximation::Recip), &[self.0])
    }
    fn abs(self) -> Self {
        compute(Op::Abs, &[self.0])
    }
    fn floor(self) -> Self {
        compute(Op::Floor, &[self.0])
    }
    fn round_even(self) -> Self {
        compute(Op::RoundEven, &[self.0])
    }
    fn to_bits(self) -> Self::Bits {
        self.bitcast()
    }
    fn from_bits(bits: Self::Bits) -> Self {
        bits.bitcast()
    }
    fn from_signed(word: Val<u32>) -> Self {
        word.bitcast::<i32>().convert()
    }
    fn low_word(bits: Self::Bits) -> Val<u32> {
        bits.convert()
    }
    fn widen(word: Val<u32>) -> Self::Bits {
        word.convert()
    }
    fn unless(self, mask: Val<bool>, rare: impl FnOnce() -> Self) -> Self {
        if mask.known() == Some(false) {
            return self;
        }
        let result = Var::new(self);
        super::when(mask, || result.set(rare()));
        result.get()
    }
    fn repeat<const N: usize>(
        count: Val<u32>,
        state: [Self; N],
        mut step: impl FnMut([Self; N]) -> [Self; N],
    ) -> [Self; N] {
        let carried = state.map(Var::new);
        super::for_range(0, count, 1, |_| {
            for (variable, value) in carried.iter().zip(step(carried.map(Var::get))) {
                variable.set(value);
            }
        });
        carried.map(Var::get)
    }
}
