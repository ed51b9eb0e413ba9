//! What others need to know of an individual.

use std::num::Wrapping;

use bytemuck::{Pod, Zeroable};
use zekit_compiler::number::{Integer, Mask, Number, Real};
use zekit_compiler::trace::{Element, Float};

/// Bits of a tag that belong to the algorithm.
const NOTE_BITS: usize = 4;

/// The largest population whose rows fit in a tag.
pub const MAX_POPULATION: u32 = 1 << (32 - NOTE_BITS - 2);

/// An individual's best value and where its points are.
///
/// Standings are ordered by rank, then by tag, which breaks ties by index.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Standing<R: Real> {
    /// The best value, as an integer that sorts as values do, with NaN last.
    pub rank: R::Bits,
    /// The row of the best point, then the algorithm's own note.
    pub tag: R::Word,
}

// SAFETY: both fields are valid as zeros, by the bound.
unsafe impl<R: Real<Bits: Zeroable, Word: Zeroable>> Zeroable for Standing<R> {}

// SAFETY: both fields are plain integers, and packing leaves no gap between them.
unsafe impl<T: Float> Pod for Standing<T> {}

impl<T: Float> Standing<T> {
    /// Its rank and its tag as plain integers.
    pub fn encode(self) -> (u64, u32) {
        (bytemuck::cast::<_, T::Unsigned>(self.rank).encode(), self.tag.0)
    }

    /// The inverse of [`encode`](Self::encode).
    pub fn decode(rank: u64, tag: u32) -> Self {
        Self { rank: T::Bits::of(rank), tag: Wrapping(tag) }
    }
}

impl<R: Real> Standing<R> {
    /// A standing whose best point is in `row`.
    #[inline(always)]
    pub fn new(rank: R::Bits, row: R::Word, note: R::Word) -> Self {
        Self { rank, tag: row << NOTE_BITS | note }
    }

    /// Worse than any individual's.
    #[inline(always)]
    pub fn last() -> Self {
        Self { rank: R::Bits::of(u64::MAX), tag: R::Word::of(u64::MAX) }
    }

    /// The rank of `value`.
    #[inline(always)]
    pub fn rank_of(value: R) -> R::Bits {
        let (bits, sign) = (value.to_bits(), Self::sign());
        let ordered = bits.is_below(sign).select(bits | sign, !bits);
        value.is_nan().select(Self::last().rank, ordered)
    }

    /// The rank of a point that misses its constraints by `violation`: after every point that
    /// meets them, and in the order of violation (Deb, 2000).
    ///
    /// Such ranks are the encodings that NaN leaves free, so they tell violations apart to 15 bits
    /// in f32 and 41 in f64.
    #[inline(always)]
    pub fn rank_within(value: R, violation: R) -> R::Bits {
        let excess = violation.abs().to_bits() >> Self::DROPPED_BITS;
        let infeasible = Self::first_infeasible() + excess;
        let rank = violation.is_above(R::of(0.0)).select(infeasible, Self::rank_of(value));
        (value.is_nan() | violation.is_nan()).select(Self::last().rank, rank)
    }

    /// The violation that the rank stands for, rounded up so that it is 0 only if that was.
    #[inline(always)]
    pub fn violation(self) -> R {
        let (rank, first) = (self.rank, Self::first_infeasible());
        let violation = R::from_bits((rank - first + R::Bits::of(1)) << Self::DROPPED_BITS);
        let violation = violation.at_most(R::of(f64::INFINITY));
        let violation = rank.equals(Self::last().rank).select(R::of(f64::NAN), violation);
        rank.is_below(first).select(R::of(0.0), violation)
    }

    const DROPPED_BITS: usize = if R::IS_DOUBLE { 11 } else { 8 };

    #[inline(always)]
    fn first_infeasible() -> R::Bits {
        Self::rank_of(R::of(f64::INFINITY)) + R::Bits::of(1)
    }

    /// The best value, which is NaN unless the constraints are met.
    #[inline(always)]
    pub fn value(self) -> R {
        let (rank, sign) = (self.rank, Self::sign());
        R::from_bits(rank.is_below(sign).select(!rank, rank ^ sign))
    }

    /// The row of the best point.
    #[inline(always)]
    pub fn row(self) -> R::Word {
        self.tag >> NOTE_BITS
    }

    /// The algorithm's own four bits.
    #[inline(always)]
    pub fn note(self) -> R::Word {
        self.tag & R::Word::of((1 << NOTE_BITS) - 1)
    }

    /// `yes` where `mask` holds, otherwise `no`.
    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self { rank: mask.select(yes.rank, no.rank), tag: mask.select(yes.tag, no.tag) }
    }

    /// Whichever comes first.
    #[inline(always)]
    pub fn better(self, other: Self) -> Self {
        let wins_tie = self.rank.equals(other.rank) & self.tag.is_below(other.tag);
        Self::select(self.rank.is_below(other.rank) | wins_tie, self, other)
    }

    #[inline(always)]
    fn sign() -> R::Bits {
        R::Bits::of(if R::IS_DOUBLE { 1 << 63 } else { 1 << 31 })
    }
}
