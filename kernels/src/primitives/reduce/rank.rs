//! One order for every kind, so that all extremes are found as the least of signed integers.

use bytemuck::Pod;
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{Long, Val};

use crate::primitives::{Kind, halves};

/// Which end of the order is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extreme {
    /// The least.
    Minimum,
    /// The greatest.
    Maximum,
}

/// Gives each element a rank that is lower the more extreme it is. Every NaN has the lowest, and
/// -0 is less than +0. An element of 32 bits, and its rank, take the high half of 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking<T = i64> {
    /// Bits to invert if the sign is set.
    magnitude: T,
    /// Bits to invert always.
    flip: T,
    /// Added, which wraps the NaNs at the top round to those at the bottom.
    rotation: T,
    /// The least rank.
    pub(super) floor: T,
    /// The element that has it.
    lowest: T,
}

impl Ranking {
    /// How many words a kernel takes it in.
    pub const WORDS: usize = 10;

    /// The ranks under which the least is the `extreme`.
    pub fn new(kind: Kind, extreme: Extreme) -> Self {
        let unit: i64 = if kind.is_wide() { 1 } else { 1 << 32 };
        let sign = if matches!(kind, Kind::U32 | Kind::U64) { i64::MIN } else { 0 };
        let flip = if extreme == Extreme::Minimum { sign } else { sign ^ -unit };
        let (digits, nan) = match kind {
            Kind::F32 => (f32::MANTISSA_DIGITS, i64::from(f32::NAN.to_bits()) << 32),
            Kind::F64 => (f64::MANTISSA_DIGITS, f64::NAN.to_bits() as i64),
            _ => {
                let (floor, lowest) = (i64::MIN, i64::MIN ^ flip);
                return Self { magnitude: 0, flip, rotation: 0, floor, lowest };
            }
        };
        // There are so many NaNs of each sign.
        let rotation = ((1 << (digits - 1)) - 1) * unit;
        let floor = i64::MIN + 2 * rotation - unit;
        Self { magnitude: i64::MAX & -unit, flip, rotation, floor, lowest: nan }
    }

    /// The rank of an element.
    pub fn rank(&self, element: i64) -> i64 {
        element.rotated(self).max(self.floor)
    }

    /// The element with a rank.
    pub fn element(&self, rank: i64) -> i64 {
        let bits = rank.wrapping_sub(self.rotation) ^ self.flip;
        if rank == self.floor { self.lowest } else { bits ^ (bits >> 63 & self.magnitude) }
    }

    /// As a kernel takes it.
    pub fn words(&self) -> [u32; Self::WORDS] {
        let parts = [self.magnitude, self.flip, self.rotation, self.floor, self.lowest];
        bytemuck::cast(parts.map(|part| halves(part as u64)))
    }
}

/// The bits of an element, as the CPU ranks them.
pub trait Key: Pod + Ord + Send + Sync {
    /// The highest rank.
    const MAX: Self;
    /// Its rank, or for NaN something no higher.
    fn rotated(self, ranking: &Ranking) -> Self;
    /// In the high bits of 64.
    fn widen(self) -> i64;
}

macro_rules! keys {
    ($($type:ty),*) => {$(
        impl Key for $type {
            const MAX: Self = Self::MAX;

            #[inline(always)]
            fn rotated(self, ranking: &Ranking) -> Self {
                let narrow = |bits: i64| (bits >> (64 - Self::BITS)) as Self;
                let inverted = self >> (Self::BITS - 1) & narrow(ranking.magnitude);
                (self ^ inverted ^ narrow(ranking.flip)).wrapping_add(narrow(ranking.rotation))
            }
            #[inline(always)]
            fn widen(self) -> i64 {
                i64::from(self) << (64 - Self::BITS)
            }
        }
    )*};
}
keys!(i32, i64);

fn xor(a: Long, b: Long) -> Long {
    Long { low: a.low ^ b.low, high: a.high ^ b.high }
}

impl Ranking<Long> {
    /// From its [words](Ranking::words), which `next` gives in pairs.
    pub(in crate::primitives) fn read(is_wide: bool, mut next: impl FnMut() -> Long) -> Self {
        let [magnitude, flip, rotation, floor, lowest] = [(); 5].map(|()| {
            let Long { low, high } = next();
            Long { low: if is_wide { low } else { 0.into() }, high }
        });
        Self { magnitude, flip, rotation, floor, lowest }
    }

    fn invert_if_negative(&self, bits: Long) -> Long {
        let sign = Val::from(0) - (bits.high >> 31);
        xor(bits, Long { low: sign & self.magnitude.low, high: sign & self.magnitude.high })
    }

    pub(in crate::primitives) fn rank(&self, element: Long) -> Long {
        (xor(self.invert_if_negative(element), self.flip) + self.rotation).at_least(self.floor)
    }

    pub(super) fn element(&self, rank: Long) -> Long {
        let element = self.invert_if_negative(xor(rank - self.rotation, self.flip));
        rank.equals(self.floor).select(self.lowest, element)
    }
}
