//! The products of a generation, in f32: all the work that grows with the population.
//!
//! A matrix of normals has rows of exactly `n` numbers. Loops read it in whole blocks and tiles,
//! so they run over into the next row, or into zeros at its end, and those lanes are ignored.

use bytemuck::{Pod, Zeroable};
use zekit_compiler::simd::Level;

use super::triangular::Lower;

pub const LANES: usize = 16;
/// Rows that are sampled at once: a multiple of every tile's height.
pub const PANEL: usize = 8;
/// Rows whose outer products are summed at once, so that they stay in the first-level cache.
const DEPTH: usize = 44;
/// The most rows that are made orthogonal, which takes the square of their number.
pub const MOST_ORTHOGONAL: usize = 16;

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

    /// 1 in the first `count` lanes, and 0 in the rest.
    #[inline(always)]
    fn first_lanes(count: usize) -> Self {
        Self::at(const { &[[1.0; LANES], [0.0; LANES]] }.as_flattened(), LANES - count)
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

/// Repeats `body` for each row of a tile. As a loop, AVX-512 would vectorise it across the rows,
/// with gathers.
macro_rules! each_row {
    ($row:ident, $body:expr) => {
        each_row!($row, $body, 0 1 2 3 4 5 6 7)
    };
    ($row:ident, $body:expr, $($index:literal)*) => {
        $(if $index < ROWS {
            let $row = $index % ROWS;
            $body;
        })*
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
            let mut rows = [&normals[..length]; ROWS];
            for row in 0..ROWS {
                rows[row] = &normals[(first + row) * n..][..length];
            }
            let mut sums = [Block::ZERO; ROWS];
            for column in 0..length {
                each_row!(
                    row,
                    sums[row].add_product::<ROWS>(strip[column], splat(rows[row][column]))
                );
            }
            each_row!(row, out[(first + row) * width + place] = sums[row]);
        }
    }
}

/// A sum of outer products, of which only the lower triangle is kept up.
pub struct Scatter {
    n: usize,
    /// A square by rows, whose side is `n` rounded up to whole blocks.
    sum: Vec<Block>,
    /// The rows that are being added, block by block.
    packed: Vec<[Block; DEPTH]>,
}

impl Scatter {
    pub fn new(n: usize) -> Self {
        let width = n.div_ceil(LANES);
        Self {
            n,
            sum: vec![Block::ZERO; width * width * LANES],
            packed: vec![[Block::ZERO; DEPTH]; width],
        }
    }

    /// Adds each row's outer product, times its weight.
    pub fn add(&mut self, level: Level, normals: &[f32], weights: &[f32]) {
        for (part, weights) in weights.chunks(DEPTH).enumerate() {
            let normals = &normals[part * DEPTH * self.n..];
            tiled!(
                level,
                add_outer_products(self.n, normals, weights, &mut self.packed, &mut self.sum)
            );
        }
    }

    /// A column, from the diagonal down.
    #[inline(always)]
    pub fn column(&mut self, index: usize) -> impl Iterator<Item = &mut f32> {
        let width = self.packed.len();
        let rows = self.sum[index * width..self.n * width].chunks_exact_mut(width);
        rows.map(move |row| &mut row[index / LANES].0[index % LANES])
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.sum.fill(Block::ZERO);
    }
}

#[inline(always)]
fn add_outer_products<const ROWS: usize>(
    n: usize,
    normals: &[f32],
    weights: &[f32],
    packed: &mut [[Block; DEPTH]],
    sum: &mut [Block],
) {
    let (width, depth) = (packed.len(), weights.len().min(DEPTH));
    for (place, blocks) in packed.iter_mut().enumerate() {
        for (sample, block) in blocks[..depth].iter_mut().enumerate() {
            *block = Block::at(normals, sample * n + place * LANES);
        }
    }

    let mut weighted = [Block::ZERO; DEPTH];
    for place in 0..width {
        for sample in 0..depth {
            weighted[sample] = packed[place][sample].times(splat(weights[sample]));
            // Keeps this loop too from being vectorised across its rows.
            std::hint::black_box(());
        }
        for tile in place * LANES / ROWS..n.div_ceil(ROWS) {
            let (first, factors) = (tile * ROWS, &packed[tile * ROWS / LANES]);
            let mut sums = [Block::ZERO; ROWS];
            each_row!(row, sums[row] = sum[(first + row) * width + place]);
            for (&block, factors) in weighted[..depth].iter().zip(factors) {
                let factors = &factors.0.as_chunks::<ROWS>().0[tile % (LANES / ROWS)];
                each_row!(row, sums[row].add_product::<ROWS>(block, splat(factors[row])));
            }
            each_row!(row, sum[(first + row) * width + place] = sums[row]);
        }
    }
}

/// The dot product of the rows that `a` and `b` begin with.
#[inline(always)]
pub fn row_product(n: usize, a: &[f32], b: &[f32]) -> f32 {
    let whole = n / LANES * LANES;
    let mut sums =
        Block::at(a, whole).times(Block::at(b, whole)).times(Block::first_lanes(n % LANES));
    for (&a, &b) in a[..whole].as_chunks().0.iter().zip(b.as_chunks().0) {
        sums.add_product::<0>(Block(a), Block(b));
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums.0[lane] += sums.0[lane + half];
        }
    }
    sums.0[0]
}

/// Makes the first `rows` rows orthogonal, and keeps their lengths.
#[inline(always)]
pub fn orthogonalise(n: usize, rows: usize, normals: &mut [f32]) {
    let (mut squares, mut shares) = ([0.0; MOST_ORTHOGONAL], [0.0; MOST_ORTHOGONAL]);
    for row in 0..rows {
        let start = row * n;
        squares[row] = row_product(n, &normals[start..], &normals[start..]) + f32::MIN_POSITIVE;
        let mut rest = squares[row];
        for earlier in 0..row {
            let product = row_product(n, &normals[start..], &normals[earlier * n..]);
            shares[earlier] = product / squares[earlier];
            rest -= product * shares[earlier];
        }
        // What is left of a row that nearly depends on the others is mostly rounding.
        if rest < 1e-3 * squares[row] {
            return;
        }
        let scale = (squares[row] / rest).sqrt();
        for first in (0..n).step_by(LANES) {
            let mut block = Block::at(normals, start + first);
            let mut change = block.times(splat(scale - 1.0));
            for (earlier, share) in shares[..row].iter().enumerate() {
                change.add_product::<0>(
                    Block::at(normals, earlier * n + first),
                    splat(-scale * share),
                );
            }
            block.add_product::<0>(change, Block::first_lanes(LANES.min(n - first)));
            normals[start + first..][..LANES].copy_from_slice(&block.0);
        }
    }
}

/// Sums the rows with the first of the `weights`, and their squares with the second.
#[inline(always)]
pub fn moments(
    n: usize,
    normals: &[f32],
    weights: [&[f32]; 2],
    [means, squares]: &mut [Vec<Block>; 2],
) {
    for (place, (mean, square)) in means.iter_mut().zip(squares).enumerate() {
        let mut sums = [Block::ZERO; 2];
        for (sample, (&first, &second)) in weights[0].iter().zip(weights[1]).enumerate() {
            let block = Block::at(normals, sample * n + place * LANES);
            sums[0].add_product::<0>(block, splat(first));
            sums[1].add_product::<0>(block.times(block), splat(second));
        }
        [*mean, *square] = sums;
    }
}
