//! Population optimisers: propose, evaluate, select.
//!
//! An algorithm is a [`Rule`]: a few scalar functions, generic over plain and traced numbers. The
//! [`Generation`] kernel and the [`native`] loops are two schedules for the same calls, and so give
//! the same bits.
//!
//! Each individual owns a few rows of one array, and its [`Standing`] says which holds what. A
//! new point goes to a row that nobody reads in this generation, and is adopted by rewriting the
//! standing. So only standings are double-buffered, and no point is ever moved.

mod attraction;
mod coding;
mod control;
pub(crate) mod de;
pub(crate) mod draws;
mod election;
mod firefly;
mod generation;
pub mod native;
pub mod nsga;
mod objective;
pub(crate) mod pso;
mod rows;
mod rule;
mod standing;

pub use attraction::NEIGHBOURS;
pub use coding::{Scale, decode};
pub use control::{Control, Starts};
pub use de::De;
pub use draws::Ration;
pub use election::{TRAIL, report};
pub use firefly::Firefly;
pub use generation::{Generation, Stages, Workplace};
pub use objective::{Objective, Source};
pub use pso::Pso;
pub use rule::{Parameters, Rule};
pub use standing::{MAX_POPULATION, Standing};

/// The size of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Coordinates in a point.
    pub dimensions: u32,
    /// Elements in a row. Those past the coordinates have bounds of zero.
    pub stride: u32,
    /// Whether any coordinate has a [`Scale`] other than the plain one.
    pub is_coded: bool,
}

impl Shape {
    /// Rows are padded for wide loads, unless that costs more than a sixth.
    pub fn new(dimensions: u32) -> Self {
        let padded = dimensions.next_multiple_of(draws::QUAD);
        let stride = if padded - dimensions <= dimensions / 6 { padded } else { dimensions };
        Self { dimensions, stride, is_coded: false }
    }

    /// Elements in the rows that begin the kernels' `constants`: the search's lower and upper
    /// bounds; and if it is coded, the least and greatest values and each scale's number.
    pub fn coding_length(self) -> u32 {
        self.stride * if self.is_coded { 5 } else { 2 }
    }

    /// How many times four elements a row has, rounded up.
    pub fn quads(self) -> u32 {
        self.stride.div_ceil(draws::QUAD)
    }

    /// Elements in the widest load that every row is aligned for.
    fn load_width(self) -> u32 {
        1 << self.stride.trailing_zeros().min(2)
    }
}
