//! Four objectives and more, by sweeping the last and asking what each point adds in the others.
//!
//! What a point adds depends only on the other points clipped to its box, few of which stay
//! non-dominated: While, Bradstreet and Barone, "A fast way of calculating exact hypervolumes"
//! (WFG). Each level keeps its points in the order that the next sweeps, so nothing is sorted again.
//! Three objectives take one pass, as in Guerreiro, Fonseca and Emmerich's HV4D.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::unrolled;

/// Up to this many objectives, a point's own volume is a sum of positive terms. With more, there
/// would be too many of those, and what other points cover is subtracted instead.
const MOST_ADDED: usize = 5;
/// No row.
const NONE: usize = usize::MAX;

#[inline(always)]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Whether `a` is nowhere above `b`.
#[inline(always)]
fn covers(a: &[f64], b: &[f64]) -> bool {
    // One comparison makes one branch. The coordinates are far from overflowing.
    (1..a.len()).fold(a[0] - b[0], |most, k| max(most, a[k] - b[k])) <= 0.0
}

/// How many rows, from the first, have a last coordinate that `is_low`.
#[inline(always)]
fn rows_where(rows: &[f64], width: usize, is_low: impl Fn(f64) -> bool) -> usize {
    let (mut first, mut count) = (0, rows.len() / width + 1);
    while count > 1 {
        let middle = first + count / 2;
        first = select_unpredictable(is_low(rows[middle * width - 1]), middle, first);
        count -= count / 2;
    }
    first
}

/// The rows up to `floor` from the highest down, and then the rest. Of points that do not cover each
/// other, those nearest below tend to hide most of the others.
#[inline(always)]
fn outwards(rows: &[f64], width: usize, floor: f64) -> impl Iterator<Item = usize> {
    let low = rows_where(rows, width, |level| level <= floor);
    (0..rows.len() / width).map(move |turn| if turn < low { low - 1 - turn } else { turn })
}

/// Points none of which covers another, by rising last coordinate.
struct Front<'a> {
    memory: &'a mut [f64],
    length: usize,
}

impl Front<'_> {
    #[inline(always)]
    fn rows(&self) -> &[f64] {
        &self.memory[..self.length]
    }

    #[inline(always)]
    fn covers(&self, point: &[f64]) -> bool {
        self.rows().chunks_exact(point.len()).any(|row| covers(row, point))
    }

    /// Adds a point that it does not cover, and drops those that the point covers.
    #[inline(always)]
    fn insert(&mut self, point: &[f64]) {
        let (width, last) = (point.len(), point.len() - 1);
        let place = width * rows_where(self.rows(), width, |level| level < point[last]);
        let later = self.rows()[place..].chunks_exact(width);
        let has_covered = later.fold(false, |any, row| any | covers(&point[..last], row));
        self.memory.copy_within(place..self.length, place + width);
        self.memory[place..][..width].copy_from_slice(point);
        self.length += width;
        if has_covered {
            let (mut from, mut to) = (place + width, place + width);
            while from < self.length {
                let is_kept = !covers(point, &self.memory[from..][..width]);
                self.memory.copy_within(from..from + width, to);
                (from, to) = (from + width, to + width * usize::from(is_kept));
            }
            self.length = to;
        }
    }
}

/// Points by rising last coordinate. Once cancelled, every result comes soon and means nothing.
#[derive(Clone, Copy)]
pub struct Slices<'a> {
    /// The rows.
    pub points: &'a [f64],
    /// It has at least four coordinates.
    pub reference: &'a [f64],
    /// Whether to give up.
    pub is_cancelled: &'a AtomicBool,
}

/// One thread's progress through the points.
pub struct Cursor<'a> {
    /// The points before `row`, without their last coordinate.
    front: Front<'a>,
    row: usize,
    spare: &'a mut [f64],
}

impl Slices<'_> {
    /// The numbers that one thread needs.
    pub fn memory(count: usize, width: usize) -> usize {
        (count + 3).saturating_mul(width * width / 2)
    }

    /// A cursor before the first point.
    pub fn cursor<'m>(&self, memory: &'m mut [f64]) -> Cursor<'m> {
        let (count, width) = (self.points.len() / self.reference.len(), self.reference.len() - 1);
        let (memory, spare) = memory.split_at_mut(count * width);
        Cursor { front: Front { memory, length: 0 }, row: 0, spare }
    }

    /// What point `row` adds to the volume of those before it. A cursor only goes forward.
    pub fn increment(&self, cursor: &mut Cursor<'_>, row: usize) -> f64 {
        let (front, spare, mut added) = (&mut cursor.front, &mut *cursor.spare, 0.0);
        unrolled!(self.reference.len() - 1, width => {
            while cursor.row <= row && !self.is_cancelled.load(Relaxed) {
                let (point, last) = self.points[cursor.row * (width + 1)..].split_at(width);
                if cursor.row == row {
                    let height = self.reference[width] - last[0];
                    added = self.own(point, front.rows(), NONE, spare) * height;
                }
                if added != 0.0 || !front.covers(point) {
                    front.insert(point);
                }
                cursor.row += 1;
            }
        });
        added
    }

    /// What point `row` alone dominates, which is 0 only if another covers it.
    pub fn contribution(&self, row: usize, memory: &mut [f64]) -> f64 {
        let width = self.reference.len();
        let point = &self.points[row * width..][..width];
        let mut others = self.points.chunks_exact(width).enumerate();
        if others.any(|(at, other)| covers(other, point) && at != row) {
            return 0.0;
        }
        max(f64::MIN_POSITIVE, self.own(point, self.points, row, memory))
    }

    /// The volume that `corner` dominates and `others` do not, leaving out their row `skipped`.
    fn own(&self, corner: &[f64], others: &[f64], skipped: usize, spare: &mut [f64]) -> f64 {
        match *corner {
            _ if others.is_empty() => {
                corner.iter().zip(self.reference).map(|(low, high)| high - low).product()
            }
            [x, y, z] => self.own_solid([x, y, z], others.as_chunks().0, spare.as_chunks_mut().0),
            _ => unrolled!(corner.len() - 1, width => {
                self.own_sliced(&corner[..width + 1], others, skipped, spare)
            }),
        }
    }

    #[inline(always)]
    fn own_sliced(&self, corner: &[f64], others: &[f64], skipped: usize, spare: &mut [f64]) -> f64 {
        let (&floor, base) = corner.split_last().expect("it has coordinates");
        let (width, ceiling) = (base.len(), self.reference[base.len()]);
        let (clipped, spare) = spare.split_at_mut(width);
        let (walls, spare) = spare.split_at_mut(width);
        let (memory, spare) = spare.split_at_mut(others.len() / (width + 1) * width);
        let mut front = Front { memory, length: 0 };
        walls.copy_from_slice(&self.reference[..width]);

        let (is_added, mut volume, mut whole) = (corner.len() <= MOST_ADDED, 0.0, None);
        for row in outwards(others, width + 1, floor) {
            let other = &others[row * (width + 1)..][..width + 1];
            let (other, level) = (&other[..width], other[width]);
            let beyond =
                (1..width).fold(other[0] - walls[0], |most, k| max(most, other[k] - walls[k]));
            if beyond >= 0.0 || row == skipped {
                continue;
            }
            (0..width).for_each(|k| clipped[k] = max(other[k], base[k]));
            if front.covers(clipped) {
                continue;
            }
            if self.is_cancelled.load(Relaxed) {
                return 0.0;
            }
            if level > floor {
                let area = self.own(clipped, front.rows(), NONE, spare);
                if is_added {
                    volume += area * (level - floor);
                } else {
                    whole.get_or_insert_with(|| self.own(base, front.rows(), NONE, spare));
                    volume -= area * (ceiling - level);
                }
            }
            match (0..width).filter(|&k| other[k] > base[k]).count() {
                0 => return volume + whole.unwrap_or(0.0) * (ceiling - floor),
                // Such a point covers all beyond it, so one comparison dismisses most others.
                1 => (0..width).filter(|&k| other[k] > base[k]).for_each(|k| walls[k] = other[k]),
                _ => {}
            }
            front.insert(clipped);
        }
        let area = whole.unwrap_or_else(|| self.own(base, front.rows(), NONE, spare));
        volume + area * (ceiling - floor)
    }

    /// As [`own`](Self::own), in three objectives. The steps fall as `x` rises, between two walls.
    fn own_solid(&self, corner: [f64; 3], others: &[[f64; 3]], steps: &mut [[f64; 2]]) -> f64 {
        let [left, bottom, floor] = corner;
        (steps[0], steps[1]) = ([left, self.reference[1]], [self.reference[0], bottom]);
        let (mut count, mut volume) = (2, 0.0);
        let [mut right, mut back] = [self.reference[0], self.reference[1]];
        for row in outwards(others.as_flattened(), 3, floor) {
            let [x, y, z] = others[row];
            if max(x - right, y - back) >= 0.0 {
                continue;
            }
            let (x, y) = (max(x, left), max(y, bottom));
            let after = steps[..count].partition_point(|step| step[0] <= x);
            let (mut from, mut top, mut end, mut area) = (x, steps[after - 1][1], after, 0.0);
            if top <= y {
                continue;
            }
            while end < count {
                area += (steps[end][0] - from) * (top - y);
                if steps[end][1] < y {
                    break;
                }
                ([from, top], end) = (steps[end], end + 1);
            }
            volume += area * max(z - floor, 0.0);
            let place = after - usize::from(steps[after - 1][0] == x);
            if end != place + 1 {
                steps.copy_within(end..count, place + 1);
            }
            (steps[place], count) = ([x, y], count + place + 1 - end);
            if count == 1 {
                return volume;
            }
            [right, back] = [steps[count - 1][0], steps[0][1]];
        }
        let strip = |pair: &[[f64; 2]]| (pair[1][0] - pair[0][0]) * (pair[0][1] - bottom);
        volume + steps[..count].windows(2).map(strip).sum::<f64>() * (self.reference[2] - floor)
    }
}
