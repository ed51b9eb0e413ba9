//! CMA-ES's update of its covariance matrix.

use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Val, Var};

use super::GROUP_SIZE;
use super::argument::{COUNT, DIMENSIONS, Inputs};
use super::schedule::for_each_tile;

pub const EQUATION: &str = "covariance[i][j] = retention*covariance[i][j] \
    + rank_one*path[i]*path[j] + rank_mu*sum(weights[k]*steps[k][i]*steps[k][j])";

/// Entries of a column that one work-item sums, sharing their loads. Neighbouring work-items take
/// neighbouring columns.
const ROWS: u32 = 4;

pub fn groups(dimensions: u32) -> u32 {
    (dimensions.div_ceil(ROWS) * dimensions).div_ceil(GROUP_SIZE)
}

/// Coordinates are multiplied with each other first, so that a symmetric matrix stays exactly so.
pub fn update(inputs: &Inputs) {
    let [covariance, steps, weights, path] =
        ["covariance", "steps", "weights", "path"].map(|name| inputs.buffer(name));
    let [retention, rank_one, rank_mu] =
        ["retention", "rank_one", "rank_mu"].map(|name| inputs.float(name));
    let [count, dimensions] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
    let items = dimensions.div_ceil(ROWS) * dimensions;
    for_each_tile(items, GROUP_SIZE, |first| {
        let item = first + trace::local_id();
        trace::when(item.is_below(items), || {
            // The division may be lifted out of the loop, and so run when there are no dimensions.
            let band = item / dimensions.at_least(1.into());
            let column = item - band * dimensions;
            let rows: Vec<_> =
                (0..ROWS).map(|row| (band * ROWS + row, Var::new(Val::<f32>::of(0.0)))).collect();
            trace::for_range(0, count, 1, |step| {
                let coordinate = |index: Val<u32>| steps.load(step * dimensions + index);
                let (weight, own) = (weights.load(step), coordinate(column));
                for &(row, sum) in &rows {
                    let product = coordinate(row.at_most(dimensions - 1)) * own;
                    sum.set(weight.fma(product, sum.get()));
                }
            });
            for &(row, sum) in &rows {
                trace::when(row.is_below(dimensions), || {
                    let place = row * dimensions + column;
                    let learnt =
                        rank_one.fma(path.load(row) * path.load(column), rank_mu * sum.get());
                    covariance.store(place, retention.fma(covariance.load(place), learnt));
                });
            }
        });
    });
}
