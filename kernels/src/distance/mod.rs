//! Distances between points, and nearest neighbours.
//!
//! Distances are found one [`Tile`] of pairs at a time. [`Matrix`] stores them, and [`Search`] keeps
//! the few least; [`Selection`] picks many from stored rows. Sizes are arguments, so no kernel
//! depends on a count or a dimension.

mod matrix;
mod merge;
mod nearest;
pub mod pair;
mod points;
mod select;
mod tile;

pub use matrix::{Layout, Matrix, Output};
pub use merge::{MERGED_LISTS, merge};
pub use nearest::Search;
pub use pair::Metric;
pub use points::{NORMALIZING_TEAM, Points, Span, normalize, normalizers};
pub use select::Selection;
pub use tile::{GROUP_SIZE, Tile};
