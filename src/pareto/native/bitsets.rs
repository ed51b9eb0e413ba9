//! Four objectives and more.
//!
//! Each block of points in turn is settled, and gets a bit for each. The points of the block that
//! beat a later one in one objective are a prefix of their order there, so that set is looked up.
//! Those that dominate it are the sets' intersection. Bits go by falling value, and so the first
//! that is left gives the rank.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::pairs::Block;
use super::{Rule, specialised};
use crate::Result;
use crate::workspace::Host;

/// Points in a block. A set of them is a cache line.
pub const BITS: usize = 512;
/// Later points that one task takes.
const TASK: usize = 2048;
/// After so many objectives, it pays to ask whether any point is left.
const PATIENCE: usize = 16;

type Bits = [u32; BITS / 32];

/// Which of 32 places in one objective are the block's, and how many before them are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Marks {
    bits: u32,
    before: u32,
}

/// How many marked places are below `place`.
#[inline(always)]
fn marked_below(marks: &[Marks], place: i32) -> usize {
    let Marks { bits, before } = marks[place as usize / 32];
    (before + (bits & !(u32::MAX << (place & 31))).count_ones()) as usize
}

/// A block, as later points ask about it.
struct Index<'a> {
    /// For each objective, `words` of them.
    marks: &'a mut [Marks],
    words: usize,
    /// For each objective and each number, the set of so many of the best.
    sets: &'a mut [[Bits; BITS + 1]],
    /// For each bit. The last is for no bit at all.
    gifts: [i32; BITS + 1],
}

impl Index<'_> {
    /// Of a whole block, whose points have `values` and whose places `row` gives.
    #[inline(always)]
    fn build<'r>(&mut self, rule: Rule, values: &[i32], row: impl Fn(usize) -> &'r [i32]) {
        let mut ranked: [u64; BITS] =
            std::array::from_fn(|at| (!values[at] as u64) << 32 | at as u64);
        ranked.sort_unstable();
        let points = ranked.map(|key| key as u32 as usize);
        self.gifts
            .iter_mut()
            .zip(points)
            .for_each(|(gift, point)| *gift = rule.gift(values[point]));
        let rows = points.map(row);
        let columns = self.marks.chunks_exact_mut(self.words).zip(self.sets.iter_mut());
        for (column, (marks, sets)) in columns.enumerate() {
            marks.fill(Marks::zeroed());
            for row in rows {
                marks[row[column] as usize / 32].bits |= 1 << (row[column] & 31);
            }
            let mut total = 0;
            for marks in marks.iter_mut() {
                (marks.before, total) = (total, total + marks.bits.count_ones());
            }
            sets.fill(Bits::zeroed());
            for (bit, row) in rows.iter().enumerate() {
                sets[marked_below(marks, row[column]) + 1][bit / 32] = 1 << (bit % 32);
            }
            let mut union = Bits::zeroed();
            for set in sets {
                union.iter_mut().zip(&*set).for_each(|(union, word)| *union |= word);
                *set = union;
            }
        }
    }

    /// All that the block gives to the point with these places.
    #[inline(always)]
    fn gift_to<S: Simd>(&self, simd: S, rule: Rule, row: &[i32]) -> i32 {
        let (mut rivals, mut marks) = (u32x16::splat(simd, u32::MAX), &*self.marks);
        for (column, (&place, sets)) in row.iter().zip(&*self.sets).enumerate() {
            rivals &= u32x16::from_slice(simd, &sets[marked_below(marks, place)]);
            marks = &marks[self.words..];
            if column % PATIENCE == PATIENCE - 1 && rivals.simd_eq(0).all_true() {
                return 0;
            }
        }
        if rule == Rule::Count {
            return rivals.iter().map(|word| word.count_ones() as i32).sum();
        }
        // Without any, this is the last word, and its 32 zeros lead past the last bit.
        let word = (!rivals.simd_eq(0).to_bitmask() | 1 << 15).trailing_zeros() as usize;
        self.gifts[word * 32 + rivals[word].trailing_zeros() as usize]
    }
}

/// Takes the points' `places` in the objectives after the first, by rows, and spoils `live`, which
/// has an element for each point. A filter drops each point as soon as it is dominated.
pub fn evaluate(
    host: &mut Host<'_>,
    (live, places): (&mut [u32], &[i32]),
    (rule, is_filter): (Rule, bool),
    results: &mut [i32],
) -> Result<()> {
    let (mut count, level, threads) = (results.len(), host.level(), host.threads());
    let (columns, words) = (places.len() / count, count.div_ceil(32));
    let row = |point: u32| &places[point as usize * columns..][..columns];
    let (marks, sets) = (host.scratch(columns * words)?, host.scratch(columns)?);
    let mut index = Index { marks, words, sets, gifts: [0; BITS + 1] };
    let (mut block, values) = (Block::new(host, BITS, columns)?, host.scratch(count)?);
    live.iter_mut().zip(0..).for_each(|(point, index)| *point = index);
    values.fill(0);

    let mut start = 0;
    loop {
        let end = count.min(start + BITS);
        let (points, (own, later)) =
            (&live[start..end], values[start..count].split_at_mut(end - start));
        for column in 0..columns {
            block.set_column(column, points.iter().map(|&point| row(point)[column]));
        }
        block.settle(rule, own);
        if later.is_empty() {
            break;
        }
        level.run(
            #[inline(always)]
            || index.build(rule, own, |at| row(points[at])),
        );
        let tasks = later.chunks_mut(TASK).zip(live[end..count].chunks(TASK));
        host.cores().for_each(0..threads, tasks, |_, (values, points)| {
            specialised!(level, simd, rule => {
                for (value, &point) in values.iter_mut().zip(points) {
                    *value = rule.join(*value, index.gift_to(simd, rule, row(point)));
                }
            });
        });
        if is_filter {
            let mut kept = end;
            for at in end..count {
                live[kept] = live[at];
                kept += usize::from(std::mem::take(&mut values[at]) == 0);
            }
            count = kept;
        }
        start = end;
    }
    results.fill(1);
    live[..count].iter().zip(values).for_each(|(&point, value)| results[point as usize] = *value);
    Ok(())
}
