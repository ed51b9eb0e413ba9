//! Exact hypervolumes and contributions.

pub(super) mod boxes;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use zekit_kernels::pareto::hypervolume::slices::Slices;
use zekit_kernels::pareto::hypervolume::sort_rows;
use zekit_kernels::pareto::hypervolume::sweep::{self, Sweep};

use super::{Coordinate, Objectives};
use crate::workspace::{Cost, Host, Input, Output};
use crate::{Error, Result, Workspace};
use boxes::{Boxes, Corner};

/// The objectives of a sweep. Fewer are padded to so many.
const SWEPT: usize = 3;
/// With few objectives a point is quickly done, so a thread takes several at a time.
const FEW_OBJECTIVES: usize = 5;
const SEVERAL_POINTS: usize = 8;

/// Lets another thread end the calls that are given it, which then fail with [`Error::Cancelled`].
#[derive(Debug, Default)]
pub struct Cancellation(AtomicBool);

impl Cancellation {
    /// Ends those calls, and any later ones.
    pub fn request(&self) {
        self.0.store(true, Relaxed);
    }
}

/// These compute in `f64` on the CPU, whatever the device. They wait, and cannot be recorded.
///
/// `reference` is finite. A point that is not better than it in every objective adds nothing.
impl Workspace<'_> {
    /// The volume that the points dominate, up to `reference`.
    pub fn hypervolume<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        reference: &[f64],
        cancellation: Option<&Cancellation>,
    ) -> Result<f64> {
        let corner = Corner::new(objectives, reference)?;
        let points = self.fetch_points("points", points.into(), objectives)?;
        self.measure((&points, objectives), &corner, cancellation, |exact, host| exact.volume(host))
    }

    /// What the hypervolume would lose without each point. That is 0 for one that another dominates
    /// or equals, and dominated points count among those that remain.
    pub fn hypervolume_contributions<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        reference: &[f64],
        cancellation: Option<&Cancellation>,
        contributions: impl Into<Output<'a, f64>>,
    ) -> Result<()> {
        let mut corner = Corner::new(objectives, reference)?;
        corner.may_shrink = false;
        let points = self.fetch_points("points", points.into(), objectives)?;
        let rows = points.chunks_exact(objectives.count());
        let mut output = contributions.into().written("contributions", rows.len());
        self.settle(&mut output)?;
        self.measure((&points, objectives), &corner, cancellation, |exact, host| {
            let (all, mut found) = (host.scratch(rows.len())?, exact.contributions(host)?.iter());
            for (to, point) in all.iter_mut().zip(rows) {
                *to = match corner.admits(point).then(|| found.next()).flatten() {
                    None | Some(0.0) => 0.0,
                    Some(_) if corner.oriented(point).any(f64::is_infinite) => f64::INFINITY,
                    Some(&volume) => exact.boxes.restore(volume)?,
                };
            }
            self.deliver::<f64>(output, all)
        })
    }

    /// The points on the host, in whole rows and without NaN.
    pub(super) fn fetch_points<'a, T: Coordinate>(
        &self,
        name: &'static str,
        points: Input<'a, T>,
        objectives: Objectives,
    ) -> Result<std::borrow::Cow<'a, [T]>> {
        super::points::Set::<T>::of(name, points.len(), objectives)?;
        let points = self.fetch(name, points)?;
        self.admit(name, Input::from(&*points), objectives)?;
        Ok(points)
    }

    fn measure<T: Coordinate, R>(
        &self,
        (points, objectives): (&[T], Objectives),
        corner: &Corner,
        cancellation: Option<&Cancellation>,
        work: impl FnOnce(&Exact<'_>, &mut Host<'_>) -> Result<R>,
    ) -> Result<R> {
        let (count, width) = (points.len() / objectives.count(), objectives.count().max(SWEPT));
        let never = Cancellation::default();
        let is_cancelled = &cancellation.unwrap_or(&never).0;
        // Only the choice of threads depends on this.
        let operations = 300.0 * count as f64 * 4_f64.powi((width - SWEPT).min(8) as i32);
        self.on_cores(Cost { operations, f64: true, ..Cost::default() }, |host| {
            let boxes = corner.boxes(points, width, host.scratch(count.saturating_mul(width))?)?;
            let exact = Exact { boxes, objectives: objectives.count(), is_cancelled };
            exact.check()?;
            work(&exact, host)
        })
    }
}

struct Exact<'a> {
    boxes: Boxes<'a>,
    objectives: usize,
    is_cancelled: &'a AtomicBool,
}

impl Exact<'_> {
    fn check(&self) -> Result<()> {
        match self.is_cancelled.load(Relaxed) {
            true => Err(Error::Cancelled("the hypervolume was cancelled".into())),
            false => Ok(()),
        }
    }

    fn volume(&self, host: &mut Host<'_>) -> Result<f64> {
        let count = self.boxes.count();
        let volume = match self.objectives {
            _ if count == 0 => return Ok(0.0),
            _ if self.boxes.is_unbounded => return Ok(f64::INFINITY),
            ..SWEPT => {
                let ((points, reference), [by_x]) = (self.solids(), self.orders(host, [0])?);
                sweep::area(points, by_x, reference)
            }
            SWEPT => self.sweep(host)?.volume(host.scratch(Sweep::words(count))?),
            _ => {
                let ((slices, _), increments) = (self.slices(host)?, host.scratch(count)?);
                let cursors = self.memories(host)?.map(|memory| slices.cursor(memory));
                self.for_each_row(host, cursors, increments, |it, row| slices.increment(it, row));
                increments.iter().sum()
            }
        };
        self.check()?;
        self.boxes.restore(volume)
    }

    /// For each box, in its own units.
    fn contributions<'h>(&self, host: &mut Host<'h>) -> Result<&'h [f64]> {
        let count = self.boxes.count();
        let contributions = host.scratch(count)?;
        if self.objectives <= SWEPT {
            self.sweep(host)?.contributions(host.scratch(2 * Sweep::words(count))?, contributions);
        } else {
            let ((slices, order), sorted) = (self.slices(host)?, host.scratch(count)?);
            let memories = self.memories(host)?;
            self.for_each_row(host, memories, sorted, |it, row| slices.contribution(row, it));
            order.iter().zip(sorted).for_each(|(&row, own)| contributions[row as usize] = *own);
        }
        self.check().map(|()| &*contributions)
    }

    /// The order of the rows by each of `columns`.
    fn orders<'h, const N: usize>(
        &self,
        host: &mut Host<'h>,
        columns: [usize; N],
    ) -> Result<[&'h [u64]; N]> {
        let (count, width) = (self.boxes.count(), self.boxes.reference.len());
        let orders = host.scratch(N * count)?;
        let tasks = orders.chunks_mut(count.max(1)).zip(columns);
        host.cores().for_each(0..host.threads(), tasks, |_, (order, column)| {
            sort_rows(self.boxes.points, width, column, order);
        });
        let orders = &*orders;
        Ok(std::array::from_fn(|at| &orders[at * count..][..count]))
    }

    fn solids(&self) -> (&[[f64; SWEPT]], [f64; SWEPT]) {
        (self.boxes.points.as_chunks().0, std::array::from_fn(|at| self.boxes.reference[at]))
    }

    fn sweep<'s, 'h: 's>(&'s self, host: &mut Host<'h>) -> Result<Sweep<'s>> {
        let (orders, slots) = (self.orders(host, [0, 2])?, host.scratch(self.boxes.count())?);
        Ok(Sweep::new(self.solids(), orders, slots, self.is_cancelled))
    }

    /// The points by their last coordinate, and the row that each came from.
    fn slices<'s, 'h: 's>(&'s self, host: &mut Host<'h>) -> Result<(Slices<'s>, &'h [u64])> {
        let Boxes { points: rows, reference, .. } = &self.boxes;
        let width = reference.len();
        let ([order], points) = (self.orders(host, [width - 1])?, host.scratch::<f64>(rows.len())?);
        for (point, &row) in points.chunks_exact_mut(width).zip(order) {
            point.copy_from_slice(&rows[row as usize * width..][..width]);
        }
        Ok((Slices { points, reference, is_cancelled: self.is_cancelled }, order))
    }

    /// What each thread needs for slices.
    fn memories<'h>(&self, host: &mut Host<'h>) -> Result<std::slice::ChunksMut<'h, f64>> {
        let each = Slices::memory(self.boxes.count(), self.objectives);
        Ok(host.scratch(each.saturating_mul(host.threads()))?.chunks_mut(each))
    }

    /// Each row has a result of its own, so their sum does not depend on the threads.
    fn for_each_row<W>(
        &self,
        host: &Host<'_>,
        workers: impl ExactSizeIterator<Item = W> + Send,
        results: &mut [f64],
        compute: impl Fn(&mut W, usize) -> f64 + Sync,
    ) {
        let batch = if self.objectives <= FEW_OBJECTIVES { SEVERAL_POINTS } else { 1 };
        let tasks =
            results.chunks_mut(batch).enumerate().take_while(|_| !self.is_cancelled.load(Relaxed));
        host.cores().for_each(workers, tasks, |worker, (task, results)| {
            (task * batch..).zip(results).for_each(|(row, result)| *result = compute(worker, row));
        });
    }
}
