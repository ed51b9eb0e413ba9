//! The QR factor of a tall matrix, a tile of rows at a time. Every instruction set gives its bits.

use zekit_kernels::fit::{Sums, pair, pairs};

use super::wide::Wide;

/// Partial sums in a dot product. A tile is a multiple of this.
pub(super) const LANES: usize = 32;

/// A column whose squares sum to less than this is taken as zeros, so that nothing overflows.
const NEGLIGIBLE: f64 = 1e-290;

#[inline(always)]
fn fold(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    // Kept whole, so that the loop above is vectorised across all the lanes.
    let mut sums = std::hint::black_box(sums);
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

#[inline(always)]
pub(super) fn sum(terms: &[f64]) -> f64 {
    fold(terms, terms, |term, _| term)
}

/// How many numbers a factor has for `free` parameters: `R` of the slopes and the residuals, whose
/// last diagonal element is given over to the cost.
pub(super) fn length(free: usize) -> usize {
    pair(free + 1, 0)
}

/// Adds rows to `factor` by Householder's reflections. `terms` are their slopes, residuals and
/// costs, each `tile` long, and are overwritten.
#[inline(always)]
pub(super) fn absorb(factor: &mut [f64], terms: &mut [f64], tile: usize) {
    let (mut columns, costs) = terms.split_at_mut(terms.len() - tile);
    let free = columns.len() / tile - 1;
    factor[pair(free, free)] += sum(costs);
    for k in 0..free {
        let column;
        (column, columns) = columns.split_at_mut(tile);
        let (squares, diagonal) = (fold(column, column, |a, b| a * b), factor[pair(k, k)]);
        if squares < NEGLIGIBLE {
            continue;
        }
        let norm = (diagonal * diagonal + squares).sqrt().copysign(diagonal);
        let head = diagonal + norm;
        factor[pair(k, k)] = -norm;
        for (j, other) in (k + 1..).zip(columns.chunks_exact_mut(tile)) {
            let along = head * factor[pair(j, k)] + fold(column, other, |a, b| a * b);
            let along = along / (norm * head);
            factor[pair(j, k)] -= along * head;
            for (other, own) in other.iter_mut().zip(&*column) {
                *other -= along * own;
            }
        }
    }
}

/// Adds the normal equations of the rows that `factor` has absorbed.
pub(super) fn add_to(sums: &mut Sums<Wide>, factor: &[f64]) {
    let free = sums.pull.len();
    let add = |sum: &mut Wide, i: usize, j: usize| {
        let term = |k| Wide::from(factor[pair(i, k)]) * factor[pair(j, k)].into();
        *sum = (0..=j).map(term).fold(*sum, |sum, term| sum + term);
    };
    sums.gram.iter_mut().zip(pairs(free)).for_each(|(sum, (i, j))| add(sum, i, j));
    sums.pull.iter_mut().enumerate().for_each(|(j, sum)| add(sum, free, j));
    sums.cost = sums.cost + factor[pair(free, free)].into();
}
