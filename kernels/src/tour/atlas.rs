//! What ants know of the cities.

use std::num::Wrapping;

use zekit_compiler::math::{Arcsine, Elementary};
use zekit_compiler::number::{Number, Real};

use super::machine::Machine;
use super::native::chart;

/// The cost of the dearest edge. Three of them add up within a word.
pub const MAX_COST: u32 = 1 << 30;
/// A point is three coordinates, and the radius of its sphere.
pub const POINT_WORDS: usize = 4;

/// How far apart two points are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Norm {
    /// In a straight line.
    Euclidean,
    /// The sum over the axes.
    Manhattan,
    /// The greatest over the axes.
    Maximum,
    /// Along the sphere that both lie on.
    Arc,
}

/// Where the cost of an edge comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Costs {
    /// A row for each city, of the costs of going from it.
    Matrix,
    /// [`POINT_WORDS`] `f32` for each city. A cost is their distance, rounded.
    Points(Norm),
}

/// What a kernel is specialised on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// What the atlas's table holds.
    pub costs: Costs,
    /// Whether every edge costs the same both ways.
    pub is_symmetric: bool,
}

/// The costs of edges as whole numbers, and the edges that ants try first.
pub struct Atlas {
    /// What its table is like.
    pub shape: Shape,
    /// At least 2.
    pub cities: u32,
    /// Candidates for each city.
    pub width: u32,
    /// See [`Costs`].
    pub table: Vec<u32>,
    /// For each city, pairs of another city and the cost of going there, cheapest first.
    pub candidates: Vec<u32>,
}

impl Atlas {
    /// The cost of an edge.
    pub fn cost(&self, from: u32, to: u32) -> u32 {
        chart(self).cost(Wrapping(from), Wrapping(to)).0
    }
}

/// An [`Atlas`] on a machine.
#[derive(Clone, Copy)]
pub(super) struct Chart<M: Machine> {
    pub shape: Shape,
    pub cities: M::Word,
    pub width: M::Word,
    pub table: M::Table,
    pub candidates: M::Table,
}

impl<M: Machine> Chart<M> {
    #[inline(always)]
    pub fn cost(&self, from: M::Word, to: M::Word) -> M::Word {
        match self.shape.costs {
            Costs::Matrix => M::read(self.table, from * self.cities + to),
            Costs::Points(norm) => self.measure(norm, from, to),
        }
    }

    fn measure(&self, norm: Norm, from: M::Word, to: M::Word) -> M::Word {
        let part = |city: M::Word, at: u32| {
            M::Real::from_bits(M::read(self.table, city * M::of(POINT_WORDS as u32) + M::of(at)))
        };
        let gap = |axis| (part(from, axis) - part(to, axis)).abs();
        let (x, y, z) = (gap(0), gap(1), gap(2));
        let straight = || (x * x + y * y + z * z).sqrt();
        let distance = match norm {
            Norm::Euclidean => straight(),
            Norm::Manhattan => x + y + z,
            Norm::Maximum => x.at_least(y).at_least(z),
            Norm::Arc => {
                let diameter = part(from, 3) + part(from, 3);
                let sine = (straight() / diameter).at_most(M::Real::of(1.0));
                diameter * Arcsine::apply(sine, sine)
            }
        };
        M::whole(distance + M::Real::of(0.5))
    }

    /// One of a city's candidates, and the cost of going there.
    #[inline(always)]
    pub fn candidate(&self, city: M::Word, rank: M::Word) -> [M::Word; 2] {
        let at = (city * self.width + rank) << 1;
        [M::read(self.candidates, at), M::read(self.candidates, at + M::of(1))]
    }
}
