//! The few things that are done with lower triangular matrices in f64.
//!
//! These are not left to a general library, which would allocate while it multiplies.

use std::array::from_fn;

/// The sides of a tile, whose sums stay in registers.
const HEIGHT: usize = 8;
const WIDTH: usize = 4;

type Piece = [f64; HEIGHT];

/// A lower triangular matrix by columns, with zeros above its diagonal and up to whole tiles.
pub struct Lower {
    n: usize,
    /// Pieces in a column.
    pieces: usize,
    entries: Vec<Piece>,
    /// Room for what a tile's columns are multiplied by.
    factors: Vec<[f64; WIDTH]>,
}

impl Lower {
    pub fn identity(n: usize) -> Self {
        let pieces = n.div_ceil(HEIGHT);
        let entries = vec![[0.0; HEIGHT]; pieces * pieces * HEIGHT];
        let mut matrix = Self { n, pieces, entries, factors: vec![[0.0; WIDTH]; n] };
        (0..n).for_each(|index| matrix.column_mut(index)[index] = 1.0);
        matrix
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> &[f64] {
        &self.entries[index * self.pieces..].as_flattened()[..self.n]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.entries[index * self.pieces..].as_flattened_mut()[..self.n]
    }

    /// Replaces the lower triangle of a symmetric matrix with its Cholesky factor. Gives up if a
    /// pivot would be below `least`.
    #[inline(always)]
    pub fn factorise(&mut self, least: f64) -> bool {
        let pieces = self.pieces;
        for first in (0..self.n).step_by(WIDTH) {
            let top = first / HEIGHT;
            for (factors, column) in
                self.factors[..first].iter_mut().zip(self.entries.chunks_exact(pieces))
            {
                *factors = column[top].as_chunks().0[first % HEIGHT / WIDTH];
            }
            for piece in top..pieces {
                let sums = self.combine(piece, 0, &self.factors[..first]);
                for (column, sum) in (first..).zip(sums) {
                    add_multiple(&mut self.entries[column * pieces + piece], sum, -1.0);
                }
            }
            let end = self.n.min(first + WIDTH);
            for column in first..end {
                let square = self.column(column)[column];
                if square.is_nan() || square < least * least {
                    return false;
                }
                let (done, later) = self.entries.split_at_mut((column + 1) * pieces);
                let (done, scale) =
                    (done[column * pieces + top..].as_flattened_mut(), 1.0 / square.sqrt());
                done[..column % HEIGHT].fill(0.0);
                done.iter_mut().for_each(|entry| *entry *= scale);
                for next in column + 1..end {
                    let factor = done[next % HEIGHT];
                    let entries = later[(next - column - 1) * pieces + top..].as_flattened_mut();
                    entries
                        .iter_mut()
                        .zip(&*done)
                        .for_each(|(entry, done)| *entry -= factor * done);
                }
            }
        }
        true
    }

    /// Multiplies it by `other`, from the right.
    #[inline(always)]
    pub fn multiply_by(&mut self, other: &Self) {
        let side = self.pieces * HEIGHT;
        for first in (0..self.n).step_by(WIDTH) {
            for (place, column) in other.entries.as_flattened()[first * side..]
                .chunks_exact(side)
                .take(WIDTH)
                .enumerate()
            {
                let pairs = self.factors[first..].iter_mut().zip(&column[first..]);
                pairs.for_each(|(factors, &entry)| factors[place] = entry);
            }
            for piece in first / HEIGHT..self.pieces {
                let end = self.n.min((piece + 1) * HEIGHT);
                let sums = self.combine(piece, first, &self.factors[first..end]);
                for (column, sum) in (first..).zip(sums) {
                    self.entries[column * self.pieces + piece] = sum;
                }
            }
        }
    }

    /// Replaces `vector` with the matrix times it.
    #[inline(always)]
    pub fn apply(&self, vector: &mut [f64]) {
        for piece in (0..self.pieces).rev() {
            let end = self.n.min((piece + 1) * HEIGHT);
            let [sum] = self.combine(piece, 0, vector[..end].as_chunks().0);
            vector[piece * HEIGHT..end].iter_mut().zip(sum).for_each(|(entry, sum)| *entry = sum);
        }
    }

    /// Gives each row the length 1, and multiplies `lengths` by what they were.
    #[inline(always)]
    pub fn normalise_rows(&mut self, lengths: &mut [f64]) {
        for (piece, lengths) in lengths.chunks_mut(HEIGHT).enumerate() {
            let (pieces, end) = (self.pieces, piece * HEIGHT + lengths.len());
            let mut squares = [f64::MIN_POSITIVE; HEIGHT];
            for column in 0..end {
                let entries = self.entries[column * pieces + piece];
                squares = from_fn(|row| squares[row] + entries[row] * entries[row]);
            }
            let norms = squares.map(f64::sqrt);
            let scales = norms.map(|norm| 1.0 / norm);
            for column in 0..end {
                let entries = &mut self.entries[column * pieces + piece];
                *entries = from_fn(|row| entries[row] * scales[row]);
            }
            lengths.iter_mut().zip(norms).for_each(|(length, norm)| *length *= norm);
        }
    }

    /// The ratio of its greatest singular value to its least, from below. This takes one step of
    /// the power method for each, from the unit vectors that the last call left.
    #[inline(always)]
    pub fn condition(&self, longest: &mut [f64], shortest: &mut [f64]) -> f64 {
        for index in 0..self.n {
            let column = &self.column(index)[index..];
            longest[index] = dot(column, &longest[index..]);
            let solved = shortest[index] / column[0];
            shortest[index..]
                .iter_mut()
                .zip(column)
                .for_each(|(rest, entry)| *rest -= solved * entry);
            shortest[index] = solved;
        }
        self.apply(longest);
        for index in (0..self.n).rev() {
            let column = &self.column(index)[index..];
            shortest[index] =
                (shortest[index] - dot(&column[1..], &shortest[index + 1..])) / column[0];
        }
        (normalise(longest) * normalise(shortest)).sqrt()
    }

    /// Sums of one piece of the columns from `first` on, each with its own `factors`.
    #[inline(always)]
    fn combine<const SUMS: usize>(
        &self,
        piece: usize,
        first: usize,
        factors: &[[f64; SUMS]],
    ) -> [Piece; SUMS] {
        let mut sums = [[0.0; HEIGHT]; SUMS];
        for (column, factors) in
            self.entries[first * self.pieces..].chunks_exact(self.pieces).zip(factors)
        {
            for sum in 0..SUMS {
                add_multiple(&mut sums[sum], column[piece], factors[sum]);
            }
        }
        sums
    }
}

#[inline(always)]
fn add_multiple(sum: &mut Piece, entries: Piece, factor: f64) {
    for row in 0..HEIGHT {
        sum[row] += entries[row] * factor;
    }
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gives `vector` the length 1, and returns what that was.
#[inline(always)]
fn normalise(vector: &mut [f64]) -> f64 {
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|entry| *entry /= length);
    length
}
