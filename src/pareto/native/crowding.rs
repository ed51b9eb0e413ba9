//! Crowding distance, a front at a time.

use zekit_kernels::pareto::crowding::{SPARSE, position, share};

use super::order::Orderer;
use super::{Coordinate, Points};
use crate::Result;
use crate::workspace::Host;

pub fn crowding<T: Coordinate>(
    host: &mut Host<'_>,
    points: Points<'_, T>,
    ranks: &[u32],
    distances: &mut [T],
) -> Result<()> {
    let (count, width) = (distances.len(), points.objectives.count());
    let mut orderer = Orderer::<T>::new(host, count)?;
    let (mut members, order) = (host.scratch::<u32>(count)?, host.scratch(count)?);
    members.iter_mut().zip(0..).for_each(|(point, index)| *point = index);
    let fronts = host.scratch::<u32>(count)?;
    match ranks.is_empty() {
        true => fronts.fill(0),
        false => fronts.copy_from_slice(ranks),
    }
    orderer.sorter.sort(fronts, members);

    distances.fill(T::of(0.0));
    for size in fronts.chunk_by(u32::eq).map(<[u32]>::len) {
        let front = members.split_off_mut(..size).expect("each member has a front");
        if size <= SPARSE as usize {
            front.iter().for_each(|&point| distances[point as usize] = T::of(f64::INFINITY));
            continue;
        }
        for objective in 0..width {
            let (order, is_maximized) =
                (&mut order[..size], points.objectives.is_maximized(objective));
            order.copy_from_slice(front);
            let coordinate = |point| points.coordinates[point as usize * width + objective];
            let positions = orderer.sort(order, |point| position(coordinate(point), is_maximized));
            let ends = [positions[0], positions[size - 1]];
            for (&point, around) in order[1..].iter().zip(positions.windows(3)) {
                distances[point as usize] += share([around[0], around[2]], ends, false);
            }
            for point in [order[0], order[size - 1]] {
                distances[point as usize] += share(ends, ends, true);
            }
        }
    }
    Ok(())
}
