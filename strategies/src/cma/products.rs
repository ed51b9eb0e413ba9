//! The products of a generation, in f32: all the work that grows with the population.
//!
//! A matrix of normals has rows of exactly `n` numbers. Loops read it in whole blocks and tiles,
//! so they run over into the next row, or into zeros at its end, and those lanes are ignored.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use zekit_compiler::simd::Level;

use super::triangular::Lower;

pub const LANES: usize = 16;
/// Rows that are sampled at once: a multiple of every tile's height.
pub const PANEL: usize = 8;
/// Rows whose outer products are summed at once, so that they stay in the first-level cache.
const DEPTH: usize = 48;

/// A cache line, and the width of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn at(numbers: &[f32], start: usize) -> Self {
        let mut block = Self::ZERO;
        block.0.copy_from_slice(&numbers[start..start + LANES]);
        block
    }

    #[inline(always)]
    fn times(mut self, factors: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] *= factors.0[lane];
        }
        self
    }

    /// The baseline, whose tiles have two rows, may have to emulate a fused multiply-add.
    #[inline(always)]
    fn add_product<const ROWS: usize>(&mut self, a: Self, b: Self) {
        for lane in 0..LANES {
            let (a, b, sum) = (a.0[lane], b.0[lane], self.0[lane]);
            let is_fused = ROWS > 2 || cfg!(target_arch = "aarch64");
            self.0[lane] = if is_fused { a.mul_add(b, sum) } else { a * b + sum };
        }
    }
}

#[inline(always)]
fn splat(value: f32) -> Block {
    Block([value; LANES])
}

/// Calls `function` with the height of tile that fills eight of the level's registers.
macro_rules! tiled {
    ($level:expr, $function:ident $arguments:tt) => {
        match $level.vector_bytes() {
            64 => $level.run(#[inline(always)] || $function::<8> $arguments),
            32 => $level.run(#[inline(always)] || $function::<4> $arguments),
            _ => $function::<2> $arguments,
        }
    };
}

/// How many numbers hold `rows` rows of normals, with the zeros that loops may read after them.
pub fn padded_length(rows: usize, n: usize) -> usize {
    rows.next_multiple_of(PANEL) * n + LANES
}

/// A lower triangular matrix, as strips of [`LANES`] rows that stop at the diagonal.
///
/// The first strip is the one that is partly empty, since it is the shortest.
pub struct Triangle {
    n: usize,
    strips: Vec<Block>,
    panel: Vec<Block>,
}

impl Triangle {
    pub fn new(n: usize) -> Self {
        let strips = vec![Block::ZERO; Self::lengths(n).sum()];
        Self { n, strips, panel: vec![Block::ZERO; PANEL * n.div_ceil(LANES)] }
    }

    #[inline(always)]
    fn lengths(n: usize) -> impl Iterator<Item = usize> {
        (0..n.div_ceil(LANES)).rev().map(move |later| n - later * LANES)
    }

    #[inline(always)]
    pub fn set(&mut self, matrix: &Lower) {
        let mut blocks = self.strips.iter_mut();
        for end in Self::lengths(self.n) {
            let height = end.min(LANES);
            for (column, block) in (0..end).zip(&mut blocks) {
                let column = matrix.column(column);
                let pairs = block.0[LANES - height..].iter_mut().zip(&column[end - height..end]);
                pairs.for_each(|(rounded, &exact)| *rounded = exact as f32);
            }
        }
    }

    /// Its products with the first [`PANEL`] rows of `normals`.
    pub fn times(&mut self, level: Level, normals: &[f32]) -> impl Iterator<Item = &[f32]> {
        let (n, width) = (self.n, self.n.div_ceil(LANES));
        tiled!(level, multiply(n, &self.strips, normals, &mut self.panel));
        (self.panel.chunks_exact(width))
            .map(move |row| &bytemuck::cast_slice(row)[width * LANES - n..])
    }
}

#[inline(always)]
fn multiply<const ROWS: usize>(n: usize, mut strips: &[Block], normals: &[f32], out: &mut [Block]) {
    let width = n.div_ceil(LANES);
    for (place, length) in Triangle::lengths(n).enumerate() {
        let strip;
        (strip, strips) = strips.split_at(length);
        for first in (0..PANEL).step_by(ROWS) {
            let rows: [_; ROWS] = from_fn(|row| &normals[(first + row) * n..][..length]);
            let mut sums = [Block::ZERO; ROWS];
            for column in 0..length {
                for row in 0..ROWS {
                    sums[row].add_product::<ROWS>(strip[column], splat(rows[row][column]));
                }
            }
            for row in 0..ROWS {
                out[(first + row) * width + place] = sums[row];
            }
        }
    }
}

/// Adds each row's outer product, times its weight, to the lower triangle of `sum`. That is a
/// square whose side is `n` rounded up to whole blocks.
pub fn add_outer_products(
    level: Level,
    n: usize,
    normals: &[f32],
    weights: &[f32],
    sum: &mut [Block],
) {
    tiled!(level, outer_products(n, normals, weights, sum));
}

#[inline(always)]
fn outer_products<const ROWS: usize>(
    n: usize,
    normals: &[f32],
    weights: &[f32],
    sum: &mut [Block],
) {
    let width = n.div_ceil(LANES);
    let mut weighted = [Block::ZERO; DEPTH];
    for (part, weights) in weights.chunks(DEPTH).enumerate() {
        let normals = &normals[part * DEPTH * n..];
        let weighted = &mut weighted[..weights.len()];
        for place in 0..width {
            for (sample, (block, &weight)) in weighted.iter_mut().zip(weights).enumerate() {
                *block = Block::at(normals, sample * n + place * LANES).times(splat(weight));
            }
            for first in (place * LANES..n).step_by(ROWS) {
                let mut sums: [_; ROWS] = from_fn(|row| sum[(first + row) * width + place]);
                for (sample, &block) in weighted.iter().enumerate() {
                    let factors = &normals[sample * n + first..][..ROWS];
                    for row in 0..ROWS {
                        sums[row].add_product::<ROWS>(block, splat(factors[row]));
                    }
                }
                for row in 0..ROWS {
                    sum[(first + row) * width + place] = sums[row];
                }
            }
        }
    }
}

/// The squared length of the row that `normals` begins with.
#[inline(always)]
pub fn squared_length(n: usize, normals: &[f32]) -> f32 {
    const MASKS: [[f32; LANES]; 2] = [[1.0; LANES], [0.0; LANES]];
    let whole = n / LANES * LANES;
    let last = Block::at(normals, whole).times(Block::at(MASKS.as_flattened(), LANES - n % LANES));
    let mut sums = last.times(last);
    for &block in normals[..whole].as_chunks().0 {
        sums.add_product::<0>(Block(block), Block(block));
    }
    let halves: [f32; 8] = from_fn(|lane| sums.0[lane] + sums.0[lane + 8]);
    let quarters: [f32; 4] = from_fn(|lane| halves[lane] + halves[lane + 4]);
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// Sums the rows with those weights that are positive, and their squares with all the weights.
#[inline(always)]
pub fn moments(
    n: usize,
    normals: &[f32],
    weights: &[f32],
    means: &mut [Block],
    squares: &mut [Block],
) {
    for (place, (mean, square)) in means.iter_mut().zip(squares).enumerate() {
        let mut sums = [Block::ZERO; 2];
        for (sample, &weight) in weights.iter().enumerate() {
            let block = Block::at(normals, sample * n + place * LANES);
            sums[0].add_product::<0>(block, splat(if weight > 0.0 { weight } else { 0.0 }));
            sums[1].add_product::<0>(block.times(block), splat(weight));
        }
        [*mean, *square] = sums;
    }
}
