//! Finds nearest neighbours.
//!
//! On a device the points are cut into segments, so that few queries still fill it and no group
//! runs for long. Each segment gives a list, and rounds of merging make those one.

use std::ops::Range;

use zekit_kernels::distance::{self, GROUP_SIZE, MERGED_LISTS, Search, Selection};

use super::matrix::Matrix;
use super::pairs::{Arguments, Pairs, REACH, Staged};
use super::{Coordinate, native};
use crate::runtime::Properties;
use crate::workspace::{Cost, Host, Launcher, Operation, Slice, Span};
use crate::{Error, Result};

/// With more neighbours, storing some rows and selecting from them is quicker than keeping heaps.
const LARGEST_HEAP: usize = 128;
/// Groups for each compute unit that keep it busy.
const RESIDENT_GROUPS: usize = 4;
/// Where distances outweigh the keeping of heaps, this many times the groups share them more evenly.
const LONG_WAVES: usize = 4;
/// The most points, and the most coordinates, in a segment that heaps serve.
const HEAP_SEGMENT: [usize; 2] = [1 << 16, 1 << 24];
/// The most points in a segment that is selected from.
const STORED_SEGMENT: usize = 1 << 22;
/// The most bytes of lists that are spent only to fill the device.
const SPARE_BYTES: usize = 16 << 20;
/// A batch of queries takes about this share of the device's memory, unless one needs more.
const MEMORY_SHARE: u64 = 256;
/// Operations that could be done while a neighbour is put in its place.
const NEIGHBOR_OPERATIONS: f64 = 1000.0;

pub struct Nearest<T> {
    pub pairs: Pairs<T>,
    pub k: usize,
}

/// Distances and indices, and the element at which both start.
type Arrays = ([Span; 2], usize);

/// Each query's lists.
#[derive(Clone, Copy)]
struct Lists {
    count: usize,
    length: usize,
    arrays: Arrays,
}

impl Lists {
    fn add_to(&self, arguments: &mut Arguments, launcher: &Launcher<'_>) {
        let (spans, start) = self.arrays;
        spans.into_iter().for_each(|span| arguments.add_span(launcher, span, start));
    }
}

impl<T: Coordinate> Nearest<T> {
    const NEIGHBOR_BYTES: usize = size_of::<T>() + size_of::<u32>();

    fn has_heaps(&self) -> bool {
        self.k <= LARGEST_HEAP
    }

    fn shape(&self, device: &Properties) -> Search {
        let [usual, low] = [[4, 4], [1, 4]].map(|share| Search { tile: self.pairs.tile(share) });
        let fits = usual.local_bytes::<T>() <= device.local_memory as usize;
        let has_registers = device.sub_group_size >= 32 || !(T::IS_DOUBLE || usual.tile.is_long);
        if fits && has_registers && self.pairs.counts[0] > 32 { usual } else { low }
    }

    /// Points in a segment.
    fn segment(&self, device: &Properties) -> usize {
        let ([queries, points], tile) = (self.pairs.counts, self.shape(device).tile);
        let groups = RESIDENT_GROUPS * device.compute_units as usize;
        if !self.has_heaps() {
            // Each segment should leave most of its points behind.
            let segments = (groups / queries).min(points / self.k / 8).max(1);
            return points.div_ceil(segments).min(STORED_SEGMENT);
        }
        let [height, width] = tile.size().map(|it| it as usize);
        let filling = groups * if tile.is_long { LONG_WAVES } else { 1 } / queries.div_ceil(height);
        let segments = filling.min(SPARE_BYTES / Self::NEIGHBOR_BYTES / queries / self.k).max(1);
        let most = HEAP_SEGMENT[0].min(HEAP_SEGMENT[1] / self.pairs.dimensions);
        points.div_ceil(segments).min(most).next_multiple_of(width)
    }

    /// How many queries are taken at once.
    fn batch(&self, device: &Properties, segment: usize) -> Result<usize> {
        let ([queries, points], k) = (self.pairs.counts, self.k);
        let listed = points.div_ceil(segment) * k.min(segment);
        // Merging pads the lists, to fewer than so many times as much.
        let padded = listed.saturating_mul(MERGED_LISTS as usize);
        if padded >= u32::MAX as usize {
            return Err(Error::Unsupported(format!(
                "this device cannot keep {k} neighbours among {points} points"
            )));
        }
        let (reach, bytes) = match self.has_heaps() {
            true if segment >= points => (k, 1),
            true => (padded, listed * Self::NEIGHBOR_BYTES),
            false => {
                let rounds = listed.ilog(MERGED_LISTS as usize) as usize + 1;
                (
                    padded.max(points),
                    points * size_of::<T>() + rounds * listed * Self::NEIGHBOR_BYTES,
                )
            }
        };
        let room = (device.memory / MEMORY_SHARE).max(SPARE_BYTES as u64) as usize;
        let height = self.shape(device).tile.size()[0] as usize;
        Ok(match (REACH / reach).min(room / bytes) {
            most if most >= queries || most < height => most.max(1),
            most => most - most % height,
        })
    }

    /// Operations spent on the neighbours that one query takes up among so many points.
    fn keeping(&self, points: usize) -> f64 {
        let kept = self.k.min(points) as f64;
        kept * (1.0 + (points as f64 / kept).ln()) * NEIGHBOR_OPERATIONS
    }
}

/// Some queries, whose neighbours go to `results`.
struct Batch<'a, T> {
    nearest: &'a Nearest<T>,
    sets: &'a Staged,
    segment: usize,
    queries: Range<usize>,
    results: Arrays,
}

impl<T: Coordinate> Batch<'_, T> {
    fn search(&self, launcher: &mut Launcher<'_>) -> Result<()> {
        let Nearest { pairs, k } = *self.nearest;
        let (segments, length) = (pairs.counts[1].div_ceil(self.segment), k.min(self.segment));
        let diagonal = if pairs.is_one { self.queries.start } else { pairs.counts[1] };
        let words = [diagonal, length, self.segment, segments];
        let mut lists;
        if self.nearest.has_heaps() {
            lists = self.lists(launcher, segments, length)?;
            self.keep_heaps(launcher, lists, words)?;
        } else {
            // What is in no order is sorted as lists of one.
            lists = self.lists(launcher, segments * length, 1)?;
            self.select(launcher, lists, words)?;
        }
        while lists.count > 1 {
            lists = self.merge(launcher, lists)?;
        }
        Ok(())
    }

    /// Room for `count` lists for each query. A single one is the result.
    fn lists(&self, launcher: &mut Launcher<'_>, count: usize, length: usize) -> Result<Lists> {
        let arrays = match self.queries.len() * count * length {
            _ if count == 1 => self.results,
            total => ([launcher.scratch::<T>(total)?, launcher.scratch::<u32>(total)?], 0),
        };
        Ok(Lists { count, length, arrays })
    }

    fn keep_heaps(
        &self,
        launcher: &mut Launcher<'_>,
        lists: Lists,
        words: [usize; 4],
    ) -> Result<()> {
        let (pairs, shape) = (self.nearest.pairs, self.nearest.shape(launcher.properties()));
        let mut arguments = self.sets.arguments([&self.queries, &(0..pairs.counts[1])]);
        lists.add_to(&mut arguments, launcher);
        arguments.add_words(words);
        let height = shape.tile.size()[0] as usize;
        let mut each =
            pairs.cost((height * self.segment) as f64, (self.segment * pairs.dimensions) as f64);
        each.operations += height as f64 * self.nearest.keeping(self.segment);
        let kernel = launcher.kernel(shape, |shape| shape.kernel::<T>())?;
        arguments.launch(launcher, &kernel, self.queries.len().div_ceil(height) * lists.count, each)
    }

    fn select(&self, launcher: &mut Launcher<'_>, lists: Lists, words: [usize; 4]) -> Result<()> {
        let (pairs, queries) = (self.nearest.pairs, self.queries.len());
        let (points, rows) = (pairs.counts[1], launcher.scratch::<T>(queries * pairs.counts[1])?);
        let matrix = Matrix { pairs: pairs.with_rows(queries), is_condensed: false };
        matrix.store_band(launcher, self.sets, self.queries.clone(), (rows, 0))?;
        let mut arguments = Arguments::default();
        arguments.add_span(launcher, rows, 0);
        lists.add_to(&mut arguments, launcher);
        arguments.add_words([points]);
        arguments.add_words(words);
        let sub_group_size = launcher.properties().sub_group_size;
        let selection = Selection { is_reversed: pairs.metric.prefers_greater(), sub_group_size };
        let kernel = launcher.kernel(selection, |selection| selection.kernel::<T>())?;
        // It usually reads its segment four times.
        let each = pairs.cost(0.0, 4.0 * self.segment as f64);
        arguments.launch(launcher, &kernel, queries * points.div_ceil(self.segment), each)
    }

    fn merge(&self, launcher: &mut Launcher<'_>, lists: Lists) -> Result<Lists> {
        let (bundled, queries) = (lists.count.min(MERGED_LISTS as usize), self.queries.len());
        let length = self.nearest.k.min(lists.length * bundled);
        let merged = self.lists(launcher, lists.count.div_ceil(bundled), length)?;
        let mut arguments = Arguments::default();
        [lists, merged].iter().for_each(|lists| lists.add_to(&mut arguments, launcher));
        arguments.add_words([queries, lists.count, lists.length, bundled, length]);
        let groups =
            (queries * merged.count * bundled * lists.length).div_ceil(GROUP_SIZE as usize);
        let each =
            Cost { operations: f64::from(GROUP_SIZE) * NEIGHBOR_OPERATIONS, ..Cost::default() };
        let kernel =
            launcher.kernel(self.nearest.pairs.metric.prefers_greater(), distance::merge::<T>)?;
        arguments.launch(launcher, &kernel, groups, each).map(|()| merged)
    }
}

impl<T: Coordinate> Operation<4> for Nearest<T> {
    fn cost(&self) -> Cost {
        let [queries, points] = self.pairs.counts.map(|count| count as f64);
        let mut cost = self.pairs.whole_cost(queries * points, 2.0 * queries * self.k as f64);
        cost.operations += queries * self.keeping(self.pairs.counts[1].max(1)) / 4.0;
        cost
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [queries, points, indices, distances]: [Slice<'_>; 4],
    ) -> Result<()> {
        let sets = self.pairs.on_host(queries, points);
        native::nearest(host, sets, self.k, (indices.write(), distances.write()))
    }

    fn launches(
        &self,
        launcher: &mut Launcher<'_>,
        [queries, points, indices, distances]: [Span; 4],
    ) -> Result<()> {
        let sets = &self.pairs.on_device(launcher, queries, points)?;
        let (segment, count) = (self.segment(launcher.properties()), self.pairs.counts[0]);
        let most = self.batch(launcher.properties(), segment)?;
        (0..count).step_by(most).try_for_each(|first| {
            let (queries, results) =
                (first..count.min(first + most), ([distances, indices], first * self.k));
            launcher.scoped(|launcher| {
                Batch { nearest: self, sets, segment, queries, results }.search(launcher)
            })
        })
    }
}
