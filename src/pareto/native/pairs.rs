//! Compares all pairs of a few hundred points, a tile of later ones with one earlier one at a time.

use fearless_simd::prelude::*;
use zekit_compiler::simd::Level;

use super::{Lane, Rule, specialised};
use crate::Result;
use crate::workspace::Host;

/// Vectors in a tile.
const VECTORS: usize = 4;
/// The most points in one.
const WIDEST: usize = 16 * VECTORS;

/// Points in lexicographic order, without their first objective.
pub struct Block<'a, L> {
    level: Level,
    columns: usize,
    /// Points in a tile.
    width: usize,
    /// Each tile's columns in turn.
    tiles: &'a mut [L],
    values: &'a mut [L],
}

impl<'a, L: Lane> Block<'a, L> {
    /// With room for `count` points.
    pub fn new(host: &mut Host<'a>, count: usize, columns: usize) -> Result<Self> {
        let (level, padded) = (host.level(), count.next_multiple_of(WIDEST));
        let width = VECTORS * level.vector_bytes() as usize / size_of::<L>();
        let (values, tiles) = host.scratch(padded * (columns + 1))?.split_at_mut(padded);
        Ok(Self { level, columns, width, tiles, values })
    }

    #[inline(always)]
    pub fn set(&mut self, point: usize, column: usize, coordinate: L) {
        let lane = point & (self.width - 1);
        self.tiles[(point - lane) * self.columns + column * self.width + lane] = coordinate;
    }

    #[inline(always)]
    pub fn set_column(&mut self, column: usize, coordinates: impl Iterator<Item = L>) {
        coordinates.enumerate().for_each(|(point, it)| self.set(point, column, it));
    }

    /// Has each of the first points act on the `values` of the later ones that it dominates.
    pub fn settle(&mut self, rule: Rule, values: &mut [i32]) {
        let count = values.len();
        self.values.iter_mut().zip(&*values).for_each(|(to, &value)| *to = L::from_whole(value));
        self.values[count..].fill(L::default());
        specialised!(self.level, simd, rule => match self.columns {
            2 => self.settle_tiles(simd, rule, count, 2),
            columns => self.settle_tiles(simd, rule, count, columns),
        });
        values.iter_mut().zip(&*self.values).for_each(|(to, value)| *to = value.to_whole());
    }

    #[inline(always)]
    fn settle_tiles<S: Simd>(&mut self, simd: S, rule: Rule, count: usize, columns: usize) {
        let (lanes, zero) = (L::Vector::<S>::LEN, L::Vector::<S>::splat(simd, L::default()));
        let (width, lane) = (
            lanes * VECTORS,
            L::Vector::<S>::from_fn(
                simd,
                #[inline(always)]
                |it| L::from_whole(it as i32),
            ),
        );
        for first in (0..count).step_by(width) {
            let (earlier, rest) = self.values.split_at_mut(first);
            let (values, targets) =
                (&mut rest[..width], &self.tiles[first * columns..][..width * columns]);
            let mut totals = load::<S, L>(simd, values);
            for (tile, values) in earlier.chunks_exact(width).enumerate() {
                let sources = &self.tiles[tile * width * columns..][..width * columns];
                for (source, &value) in values.iter().enumerate() {
                    let gifts = [L::Vector::<S>::splat(simd, rule.gift(value)); VECTORS];
                    give::<S, L>(simd, rule, gifts, (sources, source), (targets, &mut totals));
                }
            }
            for source in 0..width.min(count - first) {
                store::<S, L>(totals, values);
                let mut gifts = [L::Vector::<S>::splat(simd, rule.gift(values[source])); VECTORS];
                for (at, gifts) in gifts.iter_mut().enumerate() {
                    let points = lane + L::from_whole((at * lanes) as i32);
                    *gifts = points.simd_gt(L::from_whole(source as i32)).select(*gifts, zero);
                }
                give::<S, L>(simd, rule, gifts, (targets, source), (targets, &mut totals));
            }
        }
    }
}

/// Gives `gifts` to those of a tile of `targets` that are no better than one point of another.
#[inline(always)]
fn give<S: Simd, L: Lane>(
    simd: S,
    rule: Rule,
    mut gifts: [L::Vector<S>; VECTORS],
    (sources, source): (&[L], usize),
    (targets, totals): (&[L], &mut [L::Vector<S>; VECTORS]),
) {
    let (width, zero) = (L::Vector::<S>::LEN * VECTORS, L::Vector::<S>::splat(simd, L::default()));
    for (sources, targets) in sources.chunks_exact(width).zip(targets.chunks_exact(width)) {
        let targets = load::<S, L>(simd, targets);
        for at in 0..VECTORS {
            gifts[at] = targets[at].simd_lt(sources[source]).select(zero, gifts[at]);
        }
    }
    for at in 0..VECTORS {
        totals[at] = rule.join_vectors(totals[at], gifts[at]);
    }
}

#[inline(always)]
fn load<S: Simd, L: Lane>(simd: S, from: &[L]) -> [L::Vector<S>; VECTORS] {
    let lanes = L::Vector::<S>::LEN;
    let mut vectors = [L::Vector::<S>::splat(simd, L::default()); VECTORS];
    for (at, vector) in vectors.iter_mut().enumerate() {
        *vector = L::Vector::<S>::from_slice(simd, &from[at * lanes..][..lanes]);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd, L: Lane>(vectors: [L::Vector<S>; VECTORS], to: &mut [L]) {
    let lanes = L::Vector::<S>::LEN;
    for (at, vector) in vectors.iter().enumerate() {
        vector.store_slice(&mut to[at * lanes..][..lanes]);
    }
}
