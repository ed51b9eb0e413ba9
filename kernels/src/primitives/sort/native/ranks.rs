//! Keys' ranks, and the loops over them, which all vectorise.

use std::ops::{BitAnd, BitXor, Shl, Shr, Sub};

use bytemuck::Pod;
use zekit_compiler::number::Real;
use zekit_compiler::simd::Level;

use super::network::{self, WINDOW};
use crate::primitives::sort::Ranking;

/// `u32` or `u64`: the bits of a key, or its rank.
pub trait Bits:
    Pod
    + Ord
    + Send
    + Sync
    + From<u32>
    + Into<u64>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// How many there are.
    const WIDTH: u32;
    /// All set.
    const MAX: Self;
    /// The bits of positive infinity.
    const INFINITY: Self;
    /// The bits of a float below its exponent.
    const MANTISSA: u32;
    /// The float of this size.
    type Float: Real + Pod + Into<f64>;
    /// The low bits of `wide`.
    fn truncate(wide: u64) -> Self;
    /// The top bit in every place.
    fn spread_sign(self) -> Self;
    /// The difference, wrapped.
    fn minus(self, other: Self) -> Self;
}

macro_rules! bits {
    ($($type:ty: $signed:ty, $float:ty;)*) => {$(
        impl Bits for $type {
            type Float = $float;
            const WIDTH: u32 = <$type>::BITS;
            const MANTISSA: u32 = <$float>::MANTISSA_DIGITS - 1;
            const MAX: Self = <$type>::MAX;
            const INFINITY: Self = <$float>::INFINITY.to_bits();
            #[inline(always)]
            fn truncate(wide: u64) -> Self {
                wide as Self
            }
            #[inline(always)]
            fn spread_sign(self) -> Self {
                (self as $signed >> (Self::WIDTH - 1)) as Self
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
bits! {
    u32: i32, f32;
    u64: i64, f64;
}

/// The ranks from `least` to `most`, both included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds<K> {
    pub(super) least: K,
    pub(super) most: K,
}

impl<K: Bits> Bounds<K> {
    /// How far to shift a rank's distance from `least` for it to fit in `bits` bits.
    pub(super) fn shift_to_fit(self, bits: u32) -> u32 {
        (u64::BITS - (self.most - self.least).into().leading_zeros()).saturating_sub(bits)
    }
}

/// A [`Ranking`] and the instruction set to apply it with.
#[derive(Clone, Copy, Debug)]
pub struct Ranker<K> {
    pub(super) level: Level,
    pub(super) is_float: bool,
    pub(super) flip: K,
}

/// Runs `$work` with `$ranker` at its level, compiled apart for floats and for integers.
macro_rules! vectorised {
    ($this:expr, $ranker:ident => $work:expr) => {
        $this.level.run(
            #[inline(always)]
            move || {
                if $this.is_float {
                    let $ranker = Ranker { is_float: true, ..$this };
                    $work
                } else {
                    let $ranker = Ranker { is_float: false, ..$this };
                    $work
                }
            },
        )
    };
}

pub(super) use vectorised;

impl<K: Bits> Ranker<K> {
    /// Applies `ranking` to keys of this size.
    pub fn new(ranking: Ranking, level: Level) -> Self {
        let flip = K::truncate(ranking.flip >> (u64::BITS - K::WIDTH));
        Self { level, is_float: ranking.is_float, flip }
    }

    /// Inverts a negative float's magnitude, which a second call undoes.
    #[inline(always)]
    fn fold(self, bits: K) -> K {
        if self.is_float { bits ^ (bits.spread_sign() >> 1) } else { bits }
    }

    #[inline(always)]
    pub(super) fn rank(self, key: K) -> K {
        let is_nan = self.is_float && key & (K::MAX >> 1) > K::INFINITY;
        if is_nan { K::MAX } else { self.fold(key) ^ self.flip }
    }

    /// Whether keys within `bounds` can be made again from their ranks. NaN cannot.
    pub(super) fn is_reversible(self, bounds: Bounds<K>) -> bool {
        !self.is_float || bounds.most != K::MAX
    }

    /// The least and greatest rank of some keys.
    pub(super) fn bounds(self, keys: &[K]) -> Bounds<K> {
        vectorised!(self, ranker => {
            let (mut least, mut most) = (K::MAX, K::zeroed());
            for &key in keys {
                let rank = ranker.rank(key);
                (least, most) = (least.min(rank), most.max(rank));
            }
            Bounds { least, most }
        })
    }

    /// Whether no key comes before the one to its left. This returns early if one does.
    pub fn is_sorted(self, keys: &[K]) -> bool {
        self.count_descents(keys, |descents, _| descents == 0)
    }

    /// Whether every key comes before the one to its left.
    pub(super) fn is_reversed(self, keys: &[K]) -> bool {
        self.count_descents(keys, |descents, pairs| descents == pairs)
    }

    /// Whether `accept` holds for each block's number of descents and of neighbouring pairs.
    fn count_descents(self, keys: &[K], accept: fn(usize, usize) -> bool) -> bool {
        // The first block is short, as most inputs fail at once.
        let (mut rest, mut block) = (keys, 8);
        while rest.len() > 1 {
            let pairs = block.min(rest.len() - 1);
            let (left, right) = (&rest[..pairs], &rest[1..=pairs]);
            let descents = vectorised!(self, ranker => {
                let mut descents = 0;
                for (&left, &right) in left.iter().zip(right) {
                    descents += u32::from(ranker.rank(right) < ranker.rank(left));
                }
                descents
            });
            if !accept(descents as usize, pairs) {
                return false;
            }
            (rest, block) = (&rest[pairs..], 1024);
        }
        true
    }

    /// For 32-bit keys, the bits to invert if the top one is set, and those to invert always.
    #[inline(always)]
    pub(super) fn masks(self) -> (u32, u32) {
        (if self.is_float { u32::MAX >> 1 } else { 0 }, self.flip.into() as u32)
    }

    /// Sorts a window of 32-bit keys, none of them NaN.
    pub(super) fn sort_window(self, keys: &mut [K; WINDOW]) {
        let words: &mut [u32] = bytemuck::cast_slice_mut(keys);
        let (fold, flip) = self.masks();
        network::sort(self.level, words.try_into().expect("keys are words"), fold, flip);
    }

    /// A key that has `rank`.
    pub(super) fn key(self, rank: K) -> K {
        self.fold(rank ^ self.flip)
    }

    /// Sorts the places of the first `count` keys, which lie within `bounds`. Each word of
    /// `window` gets a place in its low bits, below as much of that key's rank as fits.
    pub(super) fn sort_places(
        self,
        keys: &[K; WINDOW],
        count: usize,
        bounds: Bounds<K>,
        window: &mut [u32; WINDOW],
    ) {
        const PLACE_BITS: u32 = WINDOW.ilog2();
        let shift = bounds.shift_to_fit(u32::BITS - PLACE_BITS);
        let words = &mut *window;
        vectorised!(self, ranker => {
            for (place, (word, &key)) in (0..).zip(words.iter_mut().zip(keys)) {
                let head = (ranker.rank(key).minus(bounds.least) >> shift).into() as u32;
                let head = if place < count as u32 { head } else { u32::MAX };
                *word = head << PLACE_BITS | place;
            }
        });
        network::sort(self.level, window, 0, 0);
        let is_tie = |one: &u32, other: &u32| (one ^ other) >> PLACE_BITS == 0;
        let words = &*window;
        let has_ties = shift > 0
            && self.level.run(
                #[inline(always)]
                || {
                    let mut ties = 0;
                    for (place, (one, other)) in (1..).zip(words.iter().zip(&words[1..])) {
                        ties += u32::from(is_tie(one, other) & (place < count as u32));
                    }
                    ties > 0
                },
            );
        if has_ties {
            for tied in window[..count].chunk_by_mut(is_tie) {
                tied.sort_unstable_by_key(|&word| (self.rank(keys[word as usize % WINDOW]), word));
            }
        }
    }
}
