//! The pull of better neighbours, in the order and so with the bits of the kernel's.

use std::num::Wrapping;

use bytemuck::cast_slice;
use zekit_compiler::number::Number;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::Float;

use super::{Population, Tile, View};
use crate::optimize::attraction::{NEIGHBOURS, gain, neighbour, scale, square, weight};
use crate::optimize::{Rule, Shape};
use crate::primitives::reduce::native::sum;

/// Pulls are found for about this many coordinates at once, which stay in the first-level cache.
const ELEMENTS: usize = 2048;

/// One thread's room for pulls. It is empty for a rule that has none.
pub struct Pulls<T> {
    /// A row for each of some individuals.
    pub rows: Vec<T>,
    scales: Vec<T>,
    squares: Vec<T>,
}

impl<T: Float> Pulls<T> {
    pub fn new<U: Rule>(shape: Shape) -> Self {
        let room = |length: usize| vec![T::zeroed(); if U::IS_ATTRACTED { length } else { 0 }];
        let (stride, dimensions) = (shape.stride as usize, shape.dimensions as usize);
        Self {
            rows: room(ELEMENTS.max(stride)),
            scales: room(dimensions),
            squares: room(dimensions),
        }
    }
}

fn total<T: Float>(level: Level, terms: &[T]) -> T {
    T::of(match T::IS_DOUBLE {
        true => sum::<f64>(level, cast_slice(terms)),
        false => sum::<f32>(level, cast_slice(terms)).into(),
    })
}

impl<T: Float, U: Rule> Population<'_, T, U> {
    /// Finds the pull on each individual of the tile.
    ///
    /// # Safety
    /// As for [`propose`](Self::propose).
    #[inline(always)]
    pub(super) unsafe fn attract(&self, tile: &Tile, view: &View<'_, T>, pulls: &mut Pulls<T>) {
        let (Pulls { rows, scales, squares }, stride) = (pulls, self.shape.stride as usize);
        for ((to, &lower), &upper) in scales.iter_mut().zip(self.bounds[0]).zip(self.bounds[1]) {
            *to = scale(lower, upper);
        }
        // SAFETY: nobody writes a best row in the generation that reads it.
        let point =
            |row: Wrapping<u32>| unsafe { self.points.part(row.0 as usize * stride, stride) };
        for (individual, pull) in tile.individuals.clone().zip(rows.chunks_exact_mut(stride)) {
            let seat = [individual as u32, tile.generation, self.size as u32].map(Wrapping);
            let (own, mut count) = (view.standings[individual], Wrapping(0));
            pull.fill(T::zeroed());
            for place in 0..NEIGHBOURS.min(self.size as u32) {
                let other = view.standings[neighbour(seat, Wrapping(place)).0 as usize];
                if !other.rank.is_below(own.rank) {
                    continue;
                }
                let pairs = || point(own.row()).iter().zip(point(other.row()));
                for ((to, &scale), (&own, &other)) in squares.iter_mut().zip(&*scales).zip(pairs())
                {
                    *to = square(own, other, scale);
                }
                let squares = total(self.level, squares);
                let weight = weight::<T, U>(squares, self.shape.dimensions, self.parameters);
                for (total, (&own, &other)) in pull.iter_mut().zip(pairs()) {
                    *total = weight.fma(other - own, *total);
                }
                count += 1;
            }
            let gain = gain::<T>(count);
            pull.iter_mut().for_each(|total| *total = *total * gain);
        }
    }
}
