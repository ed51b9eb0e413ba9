//! The kernels and CPU loops of the building blocks on whole arrays.

pub mod compact;
mod element;
pub mod histogram;
pub mod random;
pub mod reduce;
pub mod scan;
pub mod sort;
mod traced;
mod vector;

pub use element::{Element, Kind};
pub use traced::{MAX_PIECE, halves};
pub use vector::Summand;
