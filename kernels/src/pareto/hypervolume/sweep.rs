//! Up to three objectives, in O(n log n). Only positive terms are added, so nothing cancels.
//!
//! The volume is the sweep of Beume, Fonseca, López-Ibáñez, Paquete and Vahrenhold, "On the
//! complexity of computing the hypervolume indicator".

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::staircase::{Staircase, Step};

/// The area that points dominate in their first two coordinates, given their order by the first.
pub fn area(points: &[[f64; 3]], by_x: &[u64], [right, mut top, _]: [f64; 3]) -> f64 {
    let mut area = 0.0;
    for &row in by_x {
        let [x, y, _] = points[row as usize];
        if y < top {
            area += (right - x) * (top - y);
            top = y;
        }
    }
    area
}

/// A plane that rises through points. It stops early, with no useful result, once cancelled.
pub struct Sweep<'a> {
    points: &'a [[f64; 3]],
    reference: [f64; 3],
    by_x: &'a [u64],
    by_z: &'a [u64],
    /// Each row's place in `by_x`, from 1.
    slots: &'a [u32],
    is_cancelled: &'a AtomicBool,
}

impl<'a> Sweep<'a> {
    /// The memory that the volume needs. Contributions need twice as much.
    pub fn words(count: usize) -> usize {
        Staircase::words(count)
    }

    /// `slots` has room for each point.
    pub fn new(
        (points, reference): (&'a [[f64; 3]], [f64; 3]),
        [by_x, by_z]: [&'a [u64]; 2],
        slots: &'a mut [u32],
        is_cancelled: &'a AtomicBool,
    ) -> Self {
        by_x.iter().zip(1..).for_each(|(&row, slot)| slots[row as usize] = slot);
        Self { points, reference, by_x, by_z, slots, is_cancelled }
    }

    fn staircase<'m>(&self, memory: &'m mut [u64]) -> Staircase<'m> {
        Staircase::new(self.points.len(), [self.reference[0], self.reference[1]], memory)
    }

    /// Visits each point and its `z`, from the lowest.
    #[inline]
    fn rise(&self, mut visit: impl FnMut(Step, f64)) {
        // Gathered apart from the visits, whose branches would expose each miss of the cache.
        let mut batch = [(Step::default(), 0.0); 128];
        for rows in self.by_z.chunks(batch.len()).take_while(|_| !self.is_cancelled.load(Relaxed)) {
            for (entry, &row) in batch.iter_mut().zip(rows) {
                let [x, y, z] = self.points[row as usize];
                *entry = (Step { slot: self.slots[row as usize] as usize, x, y }, z);
            }
            batch[..rows.len()].iter().for_each(|&(point, z)| visit(point, z));
        }
    }

    /// The volume that the points dominate.
    pub fn volume(&self, memory: &mut [u64]) -> f64 {
        let (mut covered, mut volume) = (self.staircase(memory), 0.0);
        self.rise(|point, z| volume += covered.cover(point) * (self.reference[2] - z));
        volume
    }

    /// The volume that each point alone dominates.
    ///
    /// One staircase bounds what is covered, and another what is covered twice. An area is a
    /// point's own from that point's height until it passes behind the second staircase.
    pub fn contributions(&self, memory: &mut [u64], contributions: &mut [f64]) {
        let (first, second) = memory.split_at_mut(memory.len() / 2);
        let [mut once, mut twice] = [first, second].map(|memory| self.staircase(memory));
        let wall = self.points.len() + 1;
        contributions.fill(0.0);
        let mut share = |owner: Step, other: Step, z: f64| {
            let later = if owner.slot > other.slot { owner } else { other };
            let area = twice.cover(Step { y: owner.y.max(other.y), ..later });
            let row = self.by_x[owner.slot - 1] as usize;
            // An area that overflowed still adds nothing over no height.
            if z > self.points[row][2] {
                contributions[row] += area * (z - self.points[row][2]);
            }
        };
        self.rise(|point, z| {
            let mut step = once.spanning(point.slot);
            if step.slot != 0 {
                share(step, point, z);
            }
            while step.y >= point.y && once.after(step).slot != wall {
                step = once.after(step);
                share(step, point, z);
            }
            once.cover(point);
        });
        let mut step = once.after(once.spanning(0));
        while step.slot != wall {
            share(step, step, self.reference[2]);
            step = once.after(step);
        }
    }
}
