//! The order of keys.
//!
//! Each key has a *rank*: an unsigned integer of its size, which is lower for a key that comes
//! earlier. Ranks are worked out where they are needed. Only keys' own bits are ever stored.

use crate::primitives::Kind;

/// The direction of a sort. In both, equal keys keep their order and NaN comes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// The least first, and -0 before +0.
    #[default]
    Ascending,
    /// The greatest first, and +0 before -0.
    Descending,
}

/// Turns keys into ranks.
///
/// A negative float has its magnitude inverted. Then every key is xor-ed with `flip`. Every NaN
/// has the highest rank, which no other float has.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// Whether keys are floats.
    pub is_float: bool,
    /// For a key of 64 bits. One of 32 takes the high half.
    pub flip: u64,
}

impl Ranking {
    /// The ranks that put keys of `kind` in `order`.
    pub fn new(kind: Kind, order: Order) -> Self {
        let sign = u64::from(!matches!(kind, Kind::U32 | Kind::U64)) << 63;
        let flip = if order == Order::Ascending { sign } else { !sign };
        Self { is_float: kind.is_float(), flip }
    }
}
