//! A stable radix sort: its kernels, and its [loops for a CPU](native).
//!
//! The kernels sort by one byte of the rank at a time, from the lowest.
//!
//! | Kernel | Launched | Job |
//! |---|---|---|
//! | [`survey`] | Once | Counts the digits of every pass |
//! | [`plan`] | Once | Finds where each digit starts, and lists the passes whose digits vary |
//! | [`sweep`] | For each pass | Moves a tile a group, looking back at earlier tiles for its place |
//! | [`count`], [`scatter`] | For each pass | The same where no group may wait for another |
//! | [`whole`] | Instead of all those | Sorts one tile |
//!
//! The sweep is that of Adinets and Merrill, "Onesweep: A Faster Least Significant Digit Radix Sort
//! for GPUs" (2022). Keys and values of 64 bits are pairs of words throughout.

mod key;
pub mod native;
mod order;
mod pass;
mod survey;
mod tile;
mod whole;

pub use key::Keys;
pub use order::{Order, Ranking};
pub use pass::{MOST_ITEMS, STALE, scatter, sweep};
pub use survey::{Counting, count, number, plan, survey};
pub use tile::Tiling;
pub use whole::whole;

/// How many values a digit has.
pub const DIGITS: u32 = 1 << DIGIT_BITS;
const DIGIT_BITS: u32 = 8;
