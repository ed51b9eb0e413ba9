//! The traits that let scalar logic be written once.
//!
//! A function generic over [`Real`] or [`Word`] is plain Rust when called with `f32`, `f64` or
//! [`Wrapping`] integers, and IR when called with [traced](crate::trace::Val) values. Keep such
//! functions branch-free and `#[inline(always)]`, so that loops over them vectorise.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

/// The result of a comparison.
pub trait Mask:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// A constant.
    fn of(value: bool) -> Self;

    /// `yes` where this holds, otherwise `no`.
    #[inline(always)]
    fn select<N: Number<Mask = Self>>(self, yes: N, no: N) -> N {
        N::select(self, yes, no)
    }
}

/// What integers and reals share. Integers wrap; comparisons with NaN are false.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// What comparisons give.
    type Mask: Mask;

    /// `self < other`.
    fn is_below(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn is_at_most(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// See [`Mask::select`].
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self > other`.
    #[inline(always)]
    fn is_above(self, other: Self) -> Self::Mask {
        other.is_below(self)
    }

    /// `self >= other`.
    #[inline(always)]
    fn is_at_least(self, other: Self) -> Self::Mask {
        other.is_at_most(self)
    }

    /// `self` if it is below `limit`, otherwise `limit`: a NaN in `self` gives `limit`.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        self.is_below(limit).select(self, limit)
    }

    /// `self` if it is above `limit`, otherwise `limit`: a NaN in `self` gives `limit`.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        self.is_above(limit).select(self, limit)
    }
}

/// An unsigned integer of 32 or 64 bits. Shift counts must be below the width.
pub trait Integer:
    Number
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// A constant, from the low bits of `value`.
    fn of(value: u64) -> Self;
    /// `self << count`.
    fn shift_left(self, count: Self) -> Self;
    /// `self >> count`.
    fn shift_right(self, count: Self) -> Self;
}

/// An unsigned 32-bit integer, which every device has natively.
pub trait Word: Integer + Div<Output = Self> + Rem<Output = Self> {
    /// The high half of the 64-bit product.
    fn mul_high(self, other: Self) -> Self;
    /// How many bits are set.
    fn count_ones(self) -> Self;
    /// How many bits are clear above the highest that is set: 32 for zero.
    fn leading_zeros(self) -> Self;
    /// How many bits are clear below the lowest that is set: 32 for zero.
    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        (!self & (self - Self::of(1))).count_ones()
    }
    /// `table[self]`, which must exist.
    fn look_up(self, table: &'static [u32]) -> Self;
}

/// An IEEE 754 binary32 or binary64 number. Every operation is correctly rounded, but for the
/// three [approximations](crate::ir::Approximation).
///
/// The sign and payload of a NaN differ between devices, so no result may depend on them.
pub trait Real: Number + Div<Output = Self> + Neg<Output = Self> {
    /// True for binary64.
    const IS_DOUBLE: bool;
    /// 32-bit integers, plain or traced as `Self` is.
    type Word: Word<Mask = Self::Mask>;
    /// The integer as wide as `Self`.
    type Bits: Integer<Mask = Self::Mask>;

    /// A constant, rounded to nearest.
    fn of(value: f64) -> Self;
    /// `self * factor + addend`, rounded once.
    fn fma(self, factor: Self, addend: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The greatest whole number that is not above `self`.
    fn floor(self) -> Self;
    /// The nearest whole number, ties to even.
    fn round_even(self) -> Self;
    /// The encoding.
    fn to_bits(self) -> Self::Bits;
    /// The number that `bits` encodes.
    fn from_bits(bits: Self::Bits) -> Self;
    /// The value of `word` read as a signed integer, rounded to nearest.
    fn from_signed(word: Self::Word) -> Self;
    /// The low 32 bits.
    fn low_word(bits: Self::Bits) -> Self::Word;
    /// `word`, extended with zeros.
    fn widen(word: Self::Word) -> Self::Bits;
    /// `rare()` where `mask` holds, otherwise `self`. This branches, so it does not vectorise.
    fn unless(self, mask: Self::Mask, rare: impl FnOnce() -> Self) -> Self;
    /// Applies `step` to `state`, `count` times. This loops, so it does not vectorise.
    fn repeat<const N: usize>(
        count: Self::Word,
        state: [Self; N],
        step: impl FnMut([Self; N]) -> [Self; N],
    ) -> [Self; N];

    /// About `1 / sqrt(self)`: see [`Approximation`](crate::ir::Approximation).
    #[inline(always)]
    fn approx_rsqrt(self) -> Self {
        Self::of(1.0) / self.sqrt()
    }

    /// About `sqrt(self)`: see [`Approximation`](crate::ir::Approximation).
    #[inline(always)]
    fn approx_sqrt(self) -> Self {
        self.sqrt()
    }

    /// About `1 / self`: see [`Approximation`](crate::ir::Approximation).
    #[inline(always)]
    fn approx_recip(self) -> Self {
        Self::of(1.0) / self
    }

    /// True for NaN.
    #[inline(always)]
    fn is_nan(self) -> Self::Mask {
        !self.equals(self)
    }

    /// IEEE 754's `minimum`: NaN if either is NaN, and -0 is below +0.
    #[inline(always)]
    fn minimum(self, other: Self) -> Self {
        // The two orders differ only for zeros and NaN, where merging the bits gives -0 and NaN.
        Self::from_bits(self.at_most(other).to_bits() | other.at_most(self).to_bits())
    }

    /// IEEE 754's `maximum`: NaN if either is NaN, and +0 is above -0.
    #[inline(always)]
    fn maximum(self, other: Self) -> Self {
        -(-self).minimum(-other)
    }
}

impl Mask for bool {
    #[inline(always)]
    fn of(value: bool) -> Self {
        value
    }
}

macro_rules! plain_number {
    ($($type:ty),*) => {$(
        impl Number for $type {
            type Mask = bool;

            #[inline(always)]
            fn is_below(self, other: Self) -> bool {
                self < other
            }
            #[inline(always)]
            fn is_at_most(self, other: Self) -> bool {
                self <= other
            }
            #[inline(always)]
            fn equals(self, other: Self) -> bool {
                self == other
            }
            #[inline(always)]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
        }
    )*};
}
plain_number!(f32, f64, Wrapping<u32>, Wrapping<i32>, Wrapping<u64>);

macro_rules! plain_integer {
    ($($type:ty),*) => {$(
        impl Integer for Wrapping<$type> {
            #[inline(always)]
            fn of(value: u64) -> Self {
                Self(value as $type)
            }
            #[inline(always)]
            fn shift_left(self, count: Self) -> Self {
                self << count.0 as usize
            }
            #[inline(always)]
            fn shift_right(self, count: Self) -> Self {
                self >> count.0 as usize
            }
        }
    )*};
}
plain_integer!(u32, u64);

impl Word for Wrapping<u32> {
    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        Self(((u64::from(self.0) * u64::from(other.0)) >> 32) as u32)
    }
    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(self.0.count_ones())
    }
    #[inline(always)]
    fn leading_zeros(self) -> Self {
        Self(self.0.leading_zeros())
    }
    #[inline(always)]
    fn look_up(self, table: &'static [u32]) -> Self {
        Self(table[self.0 as usize])
    }
}

macro_rules! plain_real {
    ($($type:ident: $bits:ty),*) => {$(
        impl Real for $type {
            const IS_DOUBLE: bool = size_of::<$type>() == 8;
            type Word = Wrapping<u32>;
            type Bits = Wrapping<$bits>;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $type
            }
            #[inline(always)]
            fn fma(self, factor: Self, addend: Self) -> Self {
                #[cfg(target_arch = "wasm32")]
                return crate::fused::Emulated::emulated_fma(self, factor, addend);
                #[cfg(not(target_arch = "wasm32"))]
                self.mul_add(factor, addend)
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                $type::sqrt(self)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                $type::abs(self)
            }
            #[inline(always)]
            fn floor(self) -> Self {
                $type::floor(self)
            }
            #[inline(always)]
            fn round_even(self) -> Self {
                self.round_ties_even()
            }
            #[inline(always)]
            fn to_bits(self) -> Self::Bits {
                Wrapping($type::to_bits(self))
            }
            #[inline(always)]
            fn from_bits(bits: Self::Bits) -> Self {
                $type::from_bits(bits.0)
            }
            #[inline(always)]
            fn from_signed(word: Self::Word) -> Self {
                word.0 as i32 as $type
            }
            #[inline(always)]
            fn low_word(bits: Self::Bits) -> Self::Word {
                Wrapping(bits.0 as u32)
            }
            #[inline(always)]
            fn widen(word: Self::Word) -> Self::Bits {
                Wrapping(word.0.into())
            }
            #[inline(always)]
            fn unless(self, mask: bool, rare: impl FnOnce() -> Self) -> Self {
                if mask { rare() } else { self }
            }
            #[inline(always)]
            fn repeat<const N: usize>(
                count: Self::Word,
                state: [Self; N],
                mut step: impl FnMut([Self; N]) -> [Self; N],
            ) -> [Self; N] {
                (0..count.0).fold(state, |state, _| step(state))
            }
        }
    )*};
}
plain_real!(f32: u32, f64: u64);
