//! Finds nearest neighbours.
//!
//! On a device the points are cut into segments, so that few queries still fill it and no group
//! runs for long. Each segment gives a sorted list, and rounds of merging make those one.

use std::ops::Range;

use zekit_kernels::distance::{self, GROUP_SIZE, MERGED_LISTS, Search};

use super::pairs::{Arguments, Pairs, REACH, Staged};
use super::{Coordinate, native};
use crate::runtime::Properties;
use crate::workspace::{Cost, Host, Launcher, Operation, Slice, Span};
use crate::{Error, Result};

/// Groups for each compute unit that keep it busy.
const RESIDENT_GROUPS: usize = 4;
/// The most points, and the most coordinates, in a segment.
const SEGMENT_LIMITS: [usize; 2] = [1 << 16, 1 << 24];
/// One work-item sorts a list, so it has at most this many neighbours.
const LONGEST_LIST: usize = 4096;
/// The most bytes of lists that are spent only to fill the device.
const SPARE_BYTES: usize = 16 << 20;
/// Lists take at most this share of the device's memory, unless one query's need more.
const MEMORY_SHARE: u64 = 256;
/// Operations that could be done while a neighbour is put in its place.
const NEIGHBOR_OPERATIONS: f64 = 1000.0;

pub struct Nearest<T> {
    pub pairs: Pairs<T>,
    pub k: usize,
}

/// Each query's lists.
#[derive(Clone, Copy)]
struct Lists {
    count: usize,
    length: usize,
    /// Distances and indices, each with the element at which the first query's start.
    arrays: ([Span; 2], usize),
}

impl Lists {
    fn add_to(&self, arguments: &mut Arguments, launcher: &Launcher<'_>) {
        let (spans, start) = self.arrays;
        spans.into_iter().for_each(|span| arguments.add_span(launcher, span, start));
    }
}

impl<T: Coordinate> Nearest<T> {
    const NEIGHBOR_BYTES: usize = size_of::<T>() + size_of::<u32>();

    fn shape(&self, device: &Properties) -> Search {
        let shape = |share| Search { tile: self.pairs.tile(share) };
        let usual = shape(if self.pairs.counts[0] > 32 { [4, 4] } else { [1, 4] });
        if usual.local_bytes::<T>() <= device.local_memory as usize { usual } else { shape([1, 4]) }
    }

    /// Points in a segment.
    fn segment(&self, device: &Properties, shape: Search) -> usize {
        let ([queries, points], [height, width]) =
            (self.pairs.counts, shape.tile.size().map(|it| it as usize));
        let filling = RESIDENT_GROUPS * device.compute_units as usize / queries.div_ceil(height);
        let affordable = match self.k > LONGEST_LIST / 16 && queries <= height {
            // Long lists are slow to make, and so worth sharing out at any price.
            true => filling,
            false => SPARE_BYTES / Self::NEIGHBOR_BYTES / queries / self.k,
        };
        let most = match self.k > LONGEST_LIST {
            true => LONGEST_LIST,
            false => SEGMENT_LIMITS[0],
        };
        let most = most.min(SEGMENT_LIMITS[1] / self.pairs.dimensions);
        points.div_ceil(filling.min(affordable).max(1)).min(most).next_multiple_of(width)
    }

    /// Operations spent on the neighbours that one query takes up among so many points.
    fn selecting(&self, points: usize) -> f64 {
        let kept = self.k.min(points) as f64;
        kept * (1.0 + (points as f64 / kept).ln()) * NEIGHBOR_OPERATIONS
    }

    /// Finds the neighbours of `queries`, whose first goes to element `results.1`.
    fn search(
        &self,
        launcher: &mut Launcher<'_>,
        (sets, shape, segment): (&Staged, Search, usize),
        queries: Range<usize>,
        results: ([Span; 2], usize),
    ) -> Result<()> {
        let (points, height) = (self.pairs.counts[1], shape.tile.size()[0] as usize);
        let lists_of =
            |launcher: &mut Launcher<'_>, count: usize, length: usize| -> Result<Lists> {
                let (length, mut arrays) = (length.min(self.k), results);
                if count > 1 {
                    let total = queries.len() * count * length;
                    arrays = ([launcher.scratch::<T>(total)?, launcher.scratch::<u32>(total)?], 0);
                }
                Ok(Lists { count, length, arrays })
            };
        let mut lists = lists_of(launcher, points.div_ceil(segment), segment)?;
        let mut arguments = sets.arguments([&queries, &(0..points)]);
        lists.add_to(&mut arguments, launcher);
        let diagonal = if self.pairs.is_one { queries.start } else { points };
        arguments.add_words([diagonal, lists.length, segment, lists.count]);
        let mut each =
            self.pairs.cost((height * segment) as f64, (segment * self.pairs.dimensions) as f64);
        each.operations += height as f64 * self.selecting(segment);
        let kernel = launcher.kernel(shape, |shape| shape.kernel::<T>())?;
        arguments.launch(launcher, &kernel, queries.len().div_ceil(height) * lists.count, each)?;

        while lists.count > 1 {
            let bundled = lists.count.min(MERGED_LISTS as usize);
            let merged = lists_of(launcher, lists.count.div_ceil(bundled), lists.length * bundled)?;
            let mut arguments = Arguments::default();
            [lists, merged].iter().for_each(|lists| lists.add_to(&mut arguments, launcher));
            arguments.add_words([queries.len(), lists.count, lists.length, bundled, merged.length]);
            let items = queries.len() * merged.count * bundled * lists.length;
            let each =
                Cost { operations: f64::from(GROUP_SIZE) * NEIGHBOR_OPERATIONS, ..Cost::default() };
            let kernel =
                launcher.kernel(self.pairs.metric.prefers_greater(), distance::merge::<T>)?;
            arguments.launch(launcher, &kernel, items.div_ceil(GROUP_SIZE as usize), each)?;
            lists = merged;
        }
        Ok(())
    }
}

impl<T: Coordinate> Operation<4> for Nearest<T> {
    fn cost(&self) -> Cost {
        let [queries, points] = self.pairs.counts;
        let mut cost = self
            .pairs
            .whole_cost(queries as f64 * points as f64, 2.0 * queries as f64 * self.k as f64);
        cost.operations += queries as f64 * self.selecting(points.max(1)) / 4.0;
        cost
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [queries, points, indices, distances]: [Slice<'_>; 4],
    ) -> Result<()> {
        native::nearest(
            host,
            self.pairs.on_host(queries, points),
            self.k,
            (indices.write(), distances.write()),
        )
    }

    fn launches(
        &self,
        launcher: &mut Launcher<'_>,
        [queries, points, indices, distances]: [Span; 4],
    ) -> Result<()> {
        let (sets, device) =
            (self.pairs.on_device(launcher, queries, points)?, launcher.properties());
        let ([queries, points], shape) = (self.pairs.counts, self.shape(device));
        let (segment, height) = (self.segment(device, shape), shape.tile.size()[0] as usize);
        let (segments, k) = (points.div_ceil(segment), self.k);
        let each = segments * k.min(segment);
        // Rounds of merging pad the lists, to less than eight times as many.
        if each > u32::MAX as usize / 8 {
            return Err(Error::Unsupported(format!(
                "this device cannot keep {k} neighbours among {points} points"
            )));
        }
        let room =
            (device.memory / MEMORY_SHARE).max(SPARE_BYTES as u64) as usize / Self::NEIGHBOR_BYTES;
        let batch = match if segments > 1 { room.min(REACH / 8) } else { REACH } / each {
            most if most >= queries || most < height => most.max(1),
            most => most - most % height,
        };
        (0..queries).step_by(batch).try_for_each(|first| {
            let (queries, results) =
                (first..queries.min(first + batch), ([distances, indices], first * k));
            launcher
                .scoped(|launcher| self.search(launcher, (&sets, shape, segment), queries, results))
        })
    }
}
