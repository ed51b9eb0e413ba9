//! Who leaves a rule's population for other runs, and who gives way to their migrants.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Shape, Standing};

use super::{Arrivals, rule};
use crate::optimize::problem::Codec;
use crate::{Result, platform};

/// The `most` individuals with the least keys, in order.
fn first<T: Float, K: Ord>(
    standings: &[Standing<T>],
    most: usize,
    key: impl Fn((u64, u32)) -> K,
) -> Result<Vec<usize>> {
    let (mut individuals, key) = (0.., |&at: &usize| key(standings[at].encode()));
    let mut order = platform::filled(standings.len(), || individuals.next().unwrap_or(0))?;
    if most < order.len() {
        order.select_nth_unstable_by_key(most, key);
        order.truncate(most);
    }
    order.sort_unstable_by_key(key);
    Ok(order)
}

/// The values of up to `most` of the best points, in order. `read` copies from an element of the rows.
pub fn elite<T: Float>(
    standings: &[Standing<T>],
    most: usize,
    (shape, codec): (Shape, &Codec<T>),
    mut read: impl FnMut(usize, &mut [T]) -> Result<()>,
) -> Result<Vec<f64>> {
    let (mut best, dimensions) = (first(standings, most, |key| key)?, shape.dimensions as usize);
    best.retain(|&at| !rule::score(standings[at]).has_failed());
    let (mut row, mut points) =
        (platform::zeros(dimensions)?, platform::zeros(best.len() * dimensions)?);
    for (at, point) in best.into_iter().zip(points.chunks_mut(dimensions)) {
        read(standings[at].row().0 as usize * shape.stride as usize, &mut row)?;
        codec.decode(&row, point);
    }
    Ok(points)
}

/// Gives the best migrant the place of the worst individual if it is better, and so on, and returns
/// the best standing. `write` copies to an element of the rows.
///
/// A migrant that ranks exactly as an individual does is taken for its copy. One that is let in fills
/// all its `rows`, and so is at rest.
pub fn admit<T: Float>(
    standings: &mut [Standing<T>],
    Arrivals { coordinates, results, .. }: Arrivals<'_>,
    (shape, rows): (Shape, u32),
    mut write: impl FnMut(usize, &[T]) -> Result<()>,
) -> Result<Standing<T>> {
    let (dimensions, stride) = (shape.dimensions as usize, shape.stride as usize);
    let mut migrants = BTreeMap::new();
    for (&score, point) in results.scores.iter().zip(coordinates.chunks(dimensions)) {
        migrants.entry(rule::encoded::<T>(rule::rank::<T>(score))).or_insert(point);
    }
    for standing in &*standings {
        migrants.remove(&standing.encode().0);
    }
    let mut own = platform::zeros::<T>(rows as usize * stride)?;
    for (at, (rank, point)) in first(standings, migrants.len(), Reverse)?.into_iter().zip(migrants)
    {
        let (old, tag) = standings[at].encode();
        if rank < old {
            for row in own.chunks_mut(stride) {
                row.iter_mut().zip(point).for_each(|(to, &from)| *to = T::of(from));
            }
            write(at * own.len(), &own)?;
            standings[at] = Standing::decode(rank, tag);
        }
    }
    Ok(standings.iter().fold(Standing::last(), |best, &other| best.better(other)))
}
