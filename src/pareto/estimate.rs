//! A Monte Carlo estimate of the hypervolume.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use zekit_kernels::pareto::estimate::{GROUP_SAMPLES, MAX_KERNEL_OBJECTIVES, Table};
use zekit_kernels::pareto::hypervolume::sort_rows;

use super::hypervolume::boxes::{Boxes, Corner, Point};
use super::{Coordinate, Objectives};
use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace, platform};

/// The most samples in one estimate.
pub const MAX_SAMPLES: u64 = u32::MAX as u64;
/// A work-item may meet every point, and with more it could outlast a GPU's watchdog.
const MAX_KERNEL_POINTS: usize = 1 << 18;
/// Samples in one task of a thread.
const TASK: u32 = 3 << 10;

/// An estimate of a hypervolume, which is not its exact value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The sampled box's volume, times the share of the samples that are dominated.
    pub volume: f64,
    /// The standard error of that volume. It is rough unless many samples hit and many miss.
    pub standard_error: f64,
    /// How many samples are dominated.
    pub hits: u64,
}

impl Workspace<'_> {
    /// Estimates the [hypervolume](Self::hypervolume) from uniform samples of the box between
    /// `reference` and the best value of each objective. A seed gives the same result on every
    /// device. This waits, and cannot be recorded.
    pub fn hypervolume_estimate<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        reference: &[f64],
        samples: u64,
        seed: u64,
    ) -> Result<Estimate> {
        require!(
            (1..=MAX_SAMPLES).contains(&samples),
            "`samples` must be from 1 to {MAX_SAMPLES}, not {samples}"
        );
        let corner = Corner::new(objectives, reference)?;
        let points = self.fetch_points("points", points.into(), objectives)?;
        let (width, mut memory) = (objectives.count(), platform::zeros(points.len())?);
        let boxes = corner.boxes(&points, width, &mut memory)?;
        if boxes.count() == 0 || boxes.is_unbounded {
            let volume = if boxes.is_unbounded { f64::INFINITY } else { 0.0 };
            return Ok(Estimate { volume, standard_error: 0.0, hits: 0 });
        }
        let (shape, key) = (Table { objectives: width }, [seed as u32, (seed >> 32) as u32]);
        let job = Sampling { shape, count: boxes.count(), samples: samples as u32, key };
        let ((table, whole), mut hits) = (tabulate(&boxes, shape)?, 0);
        if width <= MAX_KERNEL_OBJECTIVES && job.count <= MAX_KERNEL_POINTS {
            let table = Input::from(&table).read("table", table.len());
            self.run(job, [table, Output::one(&mut hits).written("hits", 1)])?;
        } else {
            hits = self.on_cores(job.cost(), |host| job.hits(host, &table))?;
        }
        let share = f64::from(hits) / samples as f64;
        // That all samples hit, or that none did, is no more certain than if one had differed.
        let rarer = share.min(1.0 - share).max(1.0 / (samples as f64 + 1.0));
        let is_exact = boxes.count() == 1 || width == 1;
        let deviation =
            if is_exact { 0.0 } else { (rarer * (1.0 - rarer) / samples as f64).sqrt() };
        let [volume, error] = [share, deviation].map(|part| boxes.restore(whole * part));
        Ok(Estimate { volume: volume?, standard_error: error?, hits: hits.into() })
    }
}

/// The table of the boxes, and the volume of the box around them all.
fn tabulate(boxes: &Boxes<'_>, shape: Table) -> Result<(Vec<[u32; 4]>, f64)> {
    let (count, width, reference) = (boxes.count(), shape.objectives, &boxes.reference);
    let volume =
        |low: &[f64]| low.iter().zip(reference).map(|(low, high)| high - low).product::<f64>();
    // The largest come first, as they end most searches.
    let (mut sizes, mut order) = (platform::zeros::<f64>(count)?, platform::zeros(count)?);
    sizes.iter_mut().zip(boxes.points.chunks(width)).for_each(|(size, it)| *size = -volume(it));
    sort_rows(&sizes, 1, 0, &mut order);

    let lowest: Point = (0..width).map(|objective| boxes.lowest(objective)).collect();
    let mut table = platform::zeros(shape.length(count))?;
    shape.fill(&mut table, count, |point, objective| {
        let (value, low) =
            (boxes.points[order[point] as usize * width + objective], lowest[objective]);
        (value - low) / (reference[objective] - low)
    });
    Ok((table, volume(&lowest)))
}

struct Sampling {
    shape: Table,
    count: usize,
    samples: u32,
    key: [u32; 2],
}

impl Sampling {
    fn cost_of(&self, samples: u32) -> Cost {
        let each = self.shape.objectives * (64 + 16 * Table::blocks(self.count));
        Cost { operations: f64::from(samples) * each as f64, ..Cost::default() }
    }

    fn hits(&self, host: &mut Host<'_>, table: &[[u32; 4]]) -> Result<u32> {
        let (level, each, hits) = (host.level(), self.shape.scratch(), AtomicU32::new(0));
        let workers = host.scratch(each * host.threads())?.chunks_mut(each);
        host.cores().for_each(
            workers,
            (0..self.samples).step_by(TASK as usize),
            |scratch, first| {
                let samples = first..first.saturating_add(TASK).min(self.samples);
                hits.fetch_add(
                    self.shape.hits(table, (self.key, samples), level, scratch),
                    Relaxed,
                );
            },
        );
        Ok(hits.into_inner())
    }
}

impl Operation<2> for Sampling {
    fn cost(&self) -> Cost {
        self.cost_of(self.samples)
    }

    fn native(&self, host: &mut Host<'_>, [table, hits]: [Slice<'_>; 2]) -> Result<()> {
        hits.write()[0] = self.hits(host, table.read())?;
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [table, hits]: [Span; 2]) -> Result<()> {
        let kernel = launcher.kernel(self.shape, Table::kernel)?;
        let (blocks, [low, high]) = (Table::blocks(self.count) as u32, self.key);
        launcher.fill(hits, 0_u32)?;
        let groups = self.samples.div_ceil(GROUP_SAMPLES) as usize;
        launcher.in_pieces(groups, self.cost_of(GROUP_SAMPLES), |launcher, range| {
            let first = range.start as u32 * GROUP_SAMPLES;
            let words = [blocks, first, self.samples - first, low, high];
            launcher.launch(&kernel, range.len() as u32, &[table, hits], &words)
        })
    }
}
