//! Every distance, a block for each task.

use fearless_simd::Simd;
use zekit_compiler::simd::Level;
use zekit_compiler::with_simd;
use zekit_kernels::distance::pair::RUN;
use zekit_kernels::distance::{Layout, Metric};

use super::block::{self, Block, GRAIN, Plan};
use super::output::{self, Output};
use super::vector::{self, Coordinate, QUAD};
use super::{BLOCK_BYTES, Sets};

/// With fewer dimensions, computing a distance again is quicker than transposing it.
const MIRRORED_DIMENSIONS: usize = 8;
/// A larger result would leave little else in the caches, and would not stay there itself.
const STREAMED_BYTES: usize = 16 << 20;
/// Columns that are transposed together, so that whole cache lines are read.
const BAND: usize = 16;
/// How many rows ahead the cache lines that are shared with other blocks are asked for.
const AHEAD: usize = 8;

pub struct Matrix<'a, T> {
    sets: Sets<'a, T>,
    layout: Layout,
    plan: Plan,
    distances: Output<'a, T>,
    is_streamed: bool,
}

impl<'a, T: Coordinate> Matrix<'a, T> {
    /// Neither set is empty, and `distances` has the length that they need.
    pub fn new(
        sets: Sets<'a, T>,
        is_condensed: bool,
        distances: &'a mut [T],
        threads: usize,
    ) -> Self {
        let (Sets { metric, dimensions, .. }, [rows, columns]) = (sets, sets.counts);
        let layout = match sets.is_one && dimensions >= MIRRORED_DIMENSIONS && rows > GRAIN {
            _ if is_condensed => Layout::Condensed,
            true => Layout::Mirrored,
            false => Layout::Rectangle,
        };
        let mut side = BLOCK_BYTES / size_of::<T>();
        while threads > 1
            && side > GRAIN
            && rows.div_ceil(side) * columns.div_ceil(side) < 6 * threads
        {
            side /= 2;
        }
        // Memory takes long lines best, and short points leave room for them in the cache.
        let stretch = match layout {
            Layout::Rectangle if side == BLOCK_BYTES / size_of::<T>() => {
                (RUN / 4 / dimensions).clamp(1, 4)
            }
            _ => 1,
        };
        let (rows, columns) = (rows.min(side / stretch), columns.min(side * stretch));
        let is_kept = layout == Layout::Mirrored;
        let plan = Plan { metric, dimensions, rows, columns, is_kept, is_lazy: false };
        let is_streamed = size_of_val(distances) >= STREAMED_BYTES;
        Self { sets, layout, plan, distances: Output::new(distances), is_streamed }
    }

    /// Elements that each thread needs.
    pub fn scratch(&self) -> usize {
        self.plan.scratch() + self.band()
    }

    fn band(&self) -> usize {
        if self.plan.is_kept { BAND * self.plan.stride() + GRAIN } else { 0 }
    }

    /// Blocks down and across.
    fn blocks(&self) -> [usize; 2] {
        let [rows, columns] = self.sets.counts;
        [rows.div_ceil(self.plan.rows), columns.div_ceil(self.plan.columns)]
    }

    pub fn tasks(&self) -> usize {
        let [down, across] = self.blocks();
        if self.layout == Layout::Rectangle { down * across } else { down * (down + 1) / 2 }
    }

    /// The first row and column of a task's block.
    fn corner(&self, task: usize) -> [usize; 2] {
        let [down, across] = self.blocks();
        let [row, column] = match (task / (down + 1), task % (down + 1)) {
            _ if self.layout == Layout::Rectangle => [task / across, task % across],
            // A row of blocks from the top and its match from the bottom have one length together.
            (row, along) if along < down - row => [row, row + along],
            (row, along) => [down - 1 - row, along - 1],
        };
        [row * self.plan.rows, column * self.plan.columns]
    }

    /// # Safety
    /// No task may be done twice at once.
    pub unsafe fn task(&self, level: Level, scratch: &mut [T], task: usize) {
        with_simd!(level, simd => self.fill(simd, scratch, self.corner(task)));
        if self.is_streamed {
            output::fence();
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, scratch: &mut [T], [top, left]: [usize; 2]) {
        let (sets, plan) = (&self.sets, &self.plan);
        let [rows, columns] = sets.counts;
        let [height, width] = [plan.rows.min(rows - top), plan.columns.min(columns - left)];
        let is_upper = self.layout != Layout::Rectangle && top == left;
        let block = Block::of(sets, top..top + height, left..left + width, is_upper);
        let (band, scratch) = scratch.split_at_mut(self.band());
        let has_zeros = sets.is_one && sets.metric != Metric::Dot;
        let kept = block.for_each_row(
            simd,
            plan,
            scratch,
            #[inline(always)]
            |row, distances, _| {
                if has_zeros && (left..left + width).contains(&(top + row)) {
                    distances[top + row - left] = T::of(0.0);
                }
                let skipped =
                    if is_upper { row + usize::from(self.layout == Layout::Condensed) } else { 0 };
                self.store(simd, top + row, left + skipped, &distances[skipped..]);
            },
        );
        if self.layout != Layout::Mirrored {
            return;
        }
        let (band, stride) = (block::aligned(band), plan.stride());
        for first in (0..width).step_by(BAND) {
            let reach = if is_upper { height.min(first + BAND) } else { height };
            for row in (0..reach).step_by(QUAD) {
                let line = |place: usize| &kept[(row + place) * stride + first..][..BAND];
                vector::transpose(
                    simd,
                    [line(0), line(1), line(2), line(3)],
                    &mut band[row..],
                    stride,
                );
            }
            for column in first..width.min(first + BAND) {
                let length = if is_upper { column } else { height };
                self.store(simd, left + column, top, &band[(column - first) * stride..][..length]);
            }
        }
    }

    #[inline(always)]
    fn index(&self, row: usize, column: usize) -> usize {
        let full = row as u64 * self.sets.counts[1] as u64 + column as u64;
        let missing = (row as u64 + 1) * (row as u64 + 2) / 2;
        (if self.layout == Layout::Condensed { full.wrapping_sub(missing) } else { full }) as usize
    }

    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, row: usize, column: usize, distances: &[T]) {
        let start = self.index(row, column);
        // SAFETY: each element belongs to one block or to its mirror image, and so to one task.
        let to = unsafe { self.distances.part(start..start + distances.len()) };
        if self.is_streamed {
            let later = self.index(row + AHEAD, column);
            self.distances.prefetch_ends(later..later.wrapping_add(distances.len()));
            // SAFETY: the task ends with a fence, and nothing reads the result before that.
            unsafe { output::stream(simd, distances, to) };
        } else {
            to.copy_from_slice(distances);
        }
    }
}
