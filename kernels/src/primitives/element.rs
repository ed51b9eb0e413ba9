//! The types of number that arrays hold.

use std::fmt::Debug;

use bytemuck::Pod;

/// Which [`Element`] an array holds.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl Kind {
    /// Whether it has 64 bits.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::U64 | Self::I64 | Self::F64)
    }

    /// Its size.
    pub fn bytes(self) -> usize {
        if self.is_wide() { 8 } else { 4 }
    }

    /// Whether it is `f32` or `f64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The kind that adds as this one does, so that they can share a kernel.
    pub fn summand(self) -> Self {
        match self {
            Self::I32 => Self::U32,
            Self::I64 => Self::U64,
            other => other,
        }
    }
}

/// `u32`, `i32`, `f32`, `u64`, `i64` or `f64`.
pub trait Element: Pod + Debug + PartialOrd + Send + Sync {
    /// Which it is.
    const KIND: Kind;

    /// Its encoding, extended with zeros.
    fn bits(self) -> u64;
    /// The number that the low bits encode.
    fn with_bits(bits: u64) -> Self;
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
    /// As `as` converts.
    fn from_f64(value: f64) -> Self;
}

macro_rules! elements {
    ($($type:ty: $kind:ident, $bits:ty;)*) => {$(
        impl Element for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn bits(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }
            #[inline(always)]
            fn with_bits(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $bits).to_ne_bytes())
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
elements! {
    u32: U32, u32;
    i32: I32, u32;
    f32: F32, u32;
    u64: U64, u64;
    i64: I64, u64;
    f64: F64, u64;
}

/// Evaluates `$work` with `$type` as the [`Element`] of a [`Kind`].
#[macro_export]
macro_rules! with_element {
    ($kind:expr, $type:ident => $work:expr) => {
        $crate::with_element!(@ $kind, $type, $work, U32 u32, I32 i32, F32 f32, U64 u64, I64 i64, F64 f64)
    };
    (@ $kind:expr, $type:ident, $work:expr, $($($case:ident)|+ $actual:ty),*) => {
        match $kind {
            $($($crate::primitives::Kind::$case)|+ => {
                type $type = $actual;
                $work
            })*
        }
    };
}

/// Evaluates `$work` with `$type` as the [`Summand`](crate::primitives::Summand) of a [`Kind`].
#[macro_export]
macro_rules! with_summand {
    ($kind:expr, $type:ident => $work:expr) => {
        $crate::with_element!(@ $kind, $type, $work, U32 | I32 u32, F32 f32, U64 | I64 u64, F64 f64)
    };
}
