//! Prefix sums, and the one order in which floats are scanned.
//!
//! A *run* of 16 elements is scanned by halves: each half by itself, and then the first half's total
//! is added to all of the second (Sklansky's network). 16 runs make a block, 16 blocks a larger one,
//! and so on. Each part of a block has an *offset*: +0 plus the totals of the parts before it, from
//! left to right. An element's result is its sum within its run, plus the run's offset, plus that
//! of each block around it, from the smallest to the largest.
//!
//! So a result depends on nothing after it, and its error grows with the number of levels. An offset
//! is exactly the last result of the part before, and rounding is monotonic, so sums of numbers that
//! are not negative never decrease. For the same reason, adding the offsets to zero gives the
//! inclusive sum just before, which is how exclusive sums are found without looking at a neighbour.

pub mod native;
mod tile;

pub(super) use tile::Tile;
pub use tile::{Schedule, Stage, merge_kernel};
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::{self, LongVar};

use super::Kind;
use super::traced::{Extent, Stored, with_stored};

/// Elements in a run, and parts in a block.
const RADIX: usize = 16;

/// Which sums a scan gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    /// Of each element and those before it.
    Inclusive,
    /// Of those before it.
    Exclusive,
}

/// All that a scan's kernel depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// A [summand](Kind::summand).
    pub kind: Kind,
    /// How the groups work.
    pub schedule: Schedule,
    /// The sums to store, or `None` in [`Stage::Totals`].
    pub prefix: Option<Prefix>,
    /// Whether the sums replace the values.
    pub is_in_place: bool,
}

/// Takes the [arguments of a tile](Schedule), then the values, and the sums if they are another array.
pub fn kernel(key: Key) -> Kernel {
    trace::kernel("scan", key.schedule.group_size, || with_stored!(key.kind, N => scan::<N>(key)))
}

fn scan<N: Stored>(Key { schedule, prefix, is_in_place, .. }: Key) {
    trace::assume_short_indices();
    let tile = Tile::<N>::take(schedule);
    let values = tile.buffer::<N>("values");
    let held: Vec<_> = tile.quads().map(|_| [(); 4].map(|()| LongVar::new(0.into()))).collect();
    Extent::either(tile.end(), tile.length, |extent| {
        for (at, held) in tile.quads().zip(&held) {
            let quad = values.load_quad(at, extent, N::zero());
            held.iter().zip(quad).for_each(|(held, value)| held.set(value.encode()));
        }
    });
    let quads: Vec<_> =
        held.iter().map(|it| tile::by_halves(it.map(|it| N::decode(it.get())))).collect();
    tile.prefetch(values.words, 4 * N::WORDS);
    tile.scan(quads.iter().map(|quad| quad[3]));
    let Some(prefix) = prefix else { return };
    let sums = if is_in_place { values } else { tile.buffer("sums") };
    let outer = tile.offsets();
    Extent::either(tile.end(), tile.length, |extent| {
        for (row, (at, &[a, b, c, d])) in (0..).zip(tile.quads().zip(&quads)) {
            let own = if prefix == Prefix::Inclusive { [a, b, c, d] } else { [N::zero(), a, b, c] };
            let offsets = tile.offsets_of_quad(row, &outer);
            let finish = |own: N| offsets.iter().fold(own, |sum, &offset| sum + offset).canonical();
            sums.store_quad(at, extent, own.map(finish));
        }
    });
}
