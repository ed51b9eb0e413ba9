//! Ranks, counts and the filter, as an operation.

use zekit_kernels::pareto::blocks::{self, SLICE, TARGETS};
use zekit_kernels::pareto::{GROUP_SIZE, Question, few, levels};
use zekit_kernels::primitives::Kind;

use super::points::{Set, launch_over};
use super::{Coordinate, native};
use crate::Result;
use crate::primitives::sort;
use crate::runtime::Properties;
use crate::workspace::{Cost, Host, Launcher, Operation, Slice, Span};

/// The sizes of the one group that takes few points. Beyond that, the whole device is faster.
const FEW: [u32; 2] = [256, 512];
/// The most points in a block.
const BLOCK: u32 = 1024;
/// The most blocks whose links are held at once.
const LINKED_BLOCKS: usize = 128;

pub struct Dominance<T> {
    pub set: Set<T>,
    pub question: Question,
}

/// Points in an order in which none dominates an earlier one.
#[derive(Clone, Copy)]
struct Ordered {
    order: Span,
    columns: Span,
    /// A rank or a count for each place, and padding to a whole block.
    values: Span,
}

impl<T: Coordinate> Dominance<T> {
    /// The size of a group that can hold all the points.
    fn one_group(&self, device: &Properties) -> Option<u32> {
        let Set { count, objectives, .. } = self.set;
        let bytes = count.next_multiple_of(32) * objectives.count() * size_of::<T>();
        let fits = bytes <= 4 * few::KEY_WORDS as usize && few::LOCAL_BYTES <= device.local_memory;
        FEW.into_iter()
            .find(|&size| fits && count <= size as usize && size <= device.max_group_size)
    }

    /// Of a kernel that compares so many pairs.
    fn pairs_cost(&self, pairs: f64) -> Cost {
        let operations = pairs * (2 * self.set.objectives.count() + 4) as f64;
        Cost { operations, ..Cost::default() }
    }

    fn order(&self, launcher: &mut Launcher<'_>, points: Span, block: usize) -> Result<Ordered> {
        let (Set { count, objectives, .. }, shape) = (self.set, self.set.words(&[])?);
        let stride = count.next_multiple_of(block);
        let (order, values) = (launcher.scratch::<u32>(count)?, launcher.scratch::<u32>(stride)?);
        let columns = launcher.scratch::<u32>(stride * (objectives.count() + 1))?;
        let (keys, sums) = (launcher.scratch::<T>(points.len())?, launcher.scratch::<u64>(count)?);
        let rows = launcher.scratch::<u32>(points.len())?;

        let kernel = launcher.kernel(T::IS_DOUBLE, levels::keys)?;
        launch_over(launcher, (&kernel, points.len()), &[points, keys], &shape)?;
        sort::launch(launcher, if T::IS_DOUBLE { Kind::I64 } else { Kind::I32 }, keys, None)?;
        let kernel = launcher.kernel(T::IS_DOUBLE, levels::levels)?;
        launch_over(launcher, (&kernel, count), &[points, keys, rows, sums, order], &shape)?;
        sort::launch(launcher, Kind::U64, sums, Some(order))?;
        let kernel = launcher.kernel((), levels::arrange)?;
        let words = [count, objectives.count(), stride, self.question as usize].map(|it| it as u32);
        launch_over(launcher, (&kernel, stride), &[rows, sums, order, columns, values], &words)?;
        Ok(Ordered { order, columns, values })
    }

    /// Ranks the points, a block at a time.
    fn rank(&self, launcher: &mut Launcher<'_>, ordered: &Ordered, size: usize) -> Result<()> {
        let (Ordered { columns, values, .. }, count) = (*ordered, self.set.count);
        let (blocks, each) = (count.div_ceil(size), self.pairs_cost((size * size / 2) as f64));
        let batch = launcher.fitting(each).min(LINKED_BLOCKS).min(blocks);
        let (linker, settler) =
            (launcher.kernel((), blocks::links)?, launcher.kernel(size as u32, blocks::settle)?);
        let links = launcher.scratch::<u32>(batch * size * size / 32)?;
        for block in 0..blocks {
            if block % batch == 0 {
                let linked = batch.min(blocks - block);
                let items = linked * size * size / 32 / TARGETS as usize;
                let words = [self.set.objectives.count(), values.len(), size, block, linked];
                launch_over(
                    launcher,
                    (&linker, items),
                    &[columns, links],
                    &words.map(|it| it as u32),
                )?;
                launcher.pace(linked, each)?;
            }
            let first = block * size;
            let words = [block % batch, first, size.min(count - first)].map(|it| it as u32);
            launcher.launch(&settler, 1, &[links, values], &words)?;
            self.spread(launcher, ordered, (first, size), first + size)?;
        }
        Ok(())
    }

    /// Has `size` sources from `first` act on all points from `target`.
    fn spread(
        &self,
        launcher: &mut Launcher<'_>,
        &Ordered { columns, values, .. }: &Ordered,
        (first, size): (usize, usize),
        target: usize,
    ) -> Result<()> {
        let (tile, slices) = ((GROUP_SIZE * TARGETS) as usize, size / SLICE as usize);
        let groups = self.set.count.saturating_sub(target).div_ceil(tile) * slices;
        let kernel = launcher.kernel(self.question != Question::Rank, blocks::spread)?;
        let each = self.pairs_cost((tile * SLICE as usize) as f64);
        launcher.in_pieces(groups, each, |launcher, groups| {
            let objectives = self.set.objectives.count();
            let words = [objectives, values.len(), first, slices, target, groups.start];
            launcher.launch(
                &kernel,
                groups.len() as u32,
                &[columns, values],
                &words.map(|it| it as u32),
            )
        })
    }
}

impl<T: Coordinate> Operation<2> for Dominance<T> {
    fn cost(&self) -> Cost {
        native::dominance_cost(&self.set, self.question)
    }

    fn kernel_cost(&self) -> Cost {
        self.pairs_cost((self.set.count as f64).powi(2) / 2.0)
    }

    /// Sweeps are serial, as is the settling of each block among more objectives.
    fn useful_threads(&self) -> usize {
        if self.set.objectives.count() <= 3 { 1 } else { 4 }
    }

    fn native(&self, host: &mut Host<'_>, [points, answers]: [Slice<'_>; 2]) -> Result<()> {
        let points = native::Points::<T>::new(points.read(), &self.set.objectives);
        native::dominance(host, points, self.question, answers.write())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [points, answers]: [Span; 2]) -> Result<()> {
        let (device, count, question) =
            (launcher.properties(), self.set.count, self.question as u32);
        if let Some(size) = self.one_group(device) {
            let kernel = launcher.kernel((T::IS_DOUBLE, size), few::kernel)?;
            return launcher.launch(&kernel, 1, &[points, answers], &self.set.words(&[question])?);
        }
        let size = 1 << device.max_group_size.min(BLOCK).ilog2();
        let ordered = self.order(launcher, points, size)?;
        match self.question {
            Question::Rank => self.rank(launcher, &ordered, size)?,
            _ => (0..count)
                .step_by(size)
                .try_for_each(|first| self.spread(launcher, &ordered, (first, size), first))?,
        }
        let kernel = launcher.kernel((), levels::answer)?;
        let buffers = [ordered.order, ordered.values, answers];
        launch_over(launcher, (&kernel, count), &buffers, &[count as u32, question])
    }
}
