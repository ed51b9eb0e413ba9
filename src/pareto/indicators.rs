//! Indicators of how close points are to a reference set.

use zekit_kernels::pareto::GROUP_SIZE;
use zekit_kernels::pareto::indicators::{BATCH, Gap};

use super::hypervolume::boxes::{exponent_of, scaled, signs};
use super::{Coordinate, Objectives};
use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Error, Result, Workspace, platform};

/// The largest coordinate is scaled to about this power of two. No sum of squares then overflows,
/// and the squares of differences have the most room below.
const TOP_EXPONENT: i32 = 500;
/// With fewer targets than this, the points are cut in parts to keep a device busy.
const BUSY: usize = 1 << 17;
const LEAST_PART: usize = 256;
/// The most coordinates that a work-item meets in one launch.
const STINT: usize = 1 << 16;
/// Kernels index with 32 bits.
const MAX_KERNEL_COORDINATES: usize = 1 << 31;

/// A measure of how far points `a` are from a reference set `r`. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indicator {
    /// Generational distance: the mean over `a` of the distance to the nearest `r`.
    Gd,
    /// Inverted generational distance: the mean over `r` of the distance to the nearest `a`.
    Igd,
    /// As `Igd`, counting only the objectives in which `a` is worse.
    IgdPlus,
    /// The least by which all `a` must improve in every objective to dominate or equal each `r`.
    AdditiveEpsilon,
}

impl Indicator {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Gd, Self::Igd, Self::IgdPlus, Self::AdditiveEpsilon];

    /// Its name in C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gd => "gd",
            Self::Igd => "igd",
            Self::IgdPlus => "igd_plus",
            Self::AdditiveEpsilon => "epsilon_additive",
        }
    }

    fn gap(self) -> Gap {
        match self {
            Self::Gd | Self::Igd => Gap::Squared,
            Self::IgdPlus => Gap::SquaredShortfall,
            Self::AdditiveEpsilon => Gap::Worst,
        }
    }
}

impl Workspace<'_> {
    /// Measures `points` against `reference_set`, in `f64` and with the same bits on every device.
    /// The CPU stands in for a device without `f64`. This waits, and cannot be recorded.
    pub fn indicator<'a, T: Coordinate>(
        &self,
        indicator: Indicator,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        reference_set: impl Into<Input<'a, T>>,
    ) -> Result<f64> {
        let points = self.fetch_points("points", points.into(), objectives)?;
        let reference_set = self.fetch_points("reference_set", reference_set.into(), objectives)?;
        require!(!reference_set.is_empty(), "`reference_set` has no points");
        if points.is_empty() {
            require!(indicator != Indicator::Gd, "`points` has none, so GD is a mean of nothing");
            return Ok(f64::INFINITY);
        }
        let (targets, others) = match indicator {
            Indicator::Gd => (points, reference_set),
            _ => (reference_set, points),
        };
        let (gap, widen) = (indicator.gap(), Into::<f64>::into);
        let finite = targets.iter().chain(&*others).copied().map(widen).filter(|it| it.is_finite());
        let exponent = match gap {
            Gap::Worst => 0,
            _ => TOP_EXPONENT - finite.map(exponent_of).max().unwrap_or(0),
        };
        // Scaling down would lose the short distances, which matter unless a long one overflows.
        let sets = [&*targets, &*others];
        match self.measure_gaps(gap, sets, objectives, exponent.max(0))? {
            f64::INFINITY if exponent < 0 => self.measure_gaps(gap, sets, objectives, exponent),
            measure => Ok(measure),
        }
    }

    /// Combines each target's least gap to the others, working at two to the `exponent` times their size.
    fn measure_gaps<T: Coordinate>(
        &self,
        gap: Gap,
        [targets, others]: [&[T]; 2],
        objectives: Objectives,
        exponent: i32,
    ) -> Result<f64> {
        let (signs, width, widen) = (signs(objectives), objectives.count(), Into::<f64>::into);
        let convert =
            |value: T, objective: usize| scaled(widen(value) * signs[objective], exponent);

        let job = Gaps::new(gap, width, targets.len() / width, others.len() / width);
        let mut batches = platform::zeros::<[f64; BATCH]>(job.targets / BATCH * width)?;
        for (row, target) in targets.chunks_exact(width).enumerate() {
            for (objective, &value) in target.iter().enumerate() {
                batches[row / BATCH * width + objective][row % BATCH] = convert(value, objective);
            }
        }
        let mut rows = platform::zeros(others.len())?;
        let values = others.iter().zip((0..width).cycle());
        rows.iter_mut().zip(values).for_each(|(to, (&value, at))| *to = convert(value, at));

        let gaps = self.gaps(job, batches.as_flattened(), &rows)?;
        let least = (0..targets.len() / width).map(|target| {
            gaps[target..].iter().step_by(job.targets).copied().fold(f64::INFINITY, f64::min)
        });
        Ok(match gap {
            Gap::Worst => least.fold(f64::NEG_INFINITY, f64::max),
            _ => scaled(mean(least.map(f64::sqrt)), -exponent),
        })
    }

    fn gaps(&self, job: Gaps, targets: &[f64], points: &[f64]) -> Result<Vec<f64>> {
        let length = job.parts() * job.targets;
        let mut gaps = platform::zeros(length)?;
        let arrays = [
            Input::from(targets).read("targets", targets.len()),
            Input::from(points).read("points", points.len()),
            Output::from(&mut gaps).written("gaps", length),
        ];
        match self.run(job, arrays) {
            Err(Error::Unsupported(_)) => self.on_cores(job.cost(), |host| {
                job.on_host(host, targets, points, &mut gaps);
                Ok(())
            }),
            outcome => outcome,
        }?;
        Ok(gaps)
    }
}

/// Of numbers that are not negative, by Kahan's sum.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let (count, mut sum, mut excess) = (values.len() as f64, 0.0, 0.0);
    for value in values {
        if value.is_infinite() {
            return value;
        }
        let (term, before) = (value - excess, sum);
        sum += term;
        excess = (sum - before) - term;
    }
    sum / count
}

/// The least gap from each target to each part of the points.
#[derive(Clone, Copy)]
struct Gaps {
    gap: Gap,
    width: usize,
    /// Whole batches.
    targets: usize,
    points: usize,
    part_length: usize,
}

impl Gaps {
    fn new(gap: Gap, width: usize, targets: usize, points: usize) -> Self {
        let targets = targets.next_multiple_of(BATCH);
        let part_length = points.div_ceil(BUSY.div_ceil(targets)).max(LEAST_PART).min(points);
        Self { gap, width, targets, points, part_length }
    }

    fn parts(&self) -> usize {
        self.points.div_ceil(self.part_length)
    }

    fn cost_of(&self, targets: usize, points: usize) -> Cost {
        let operations = 5.0 * targets as f64 * points as f64 * self.width as f64;
        Cost { operations, f64: true, ..Cost::default() }
    }

    fn on_host(&self, host: &Host<'_>, targets: &[f64], points: &[f64], gaps: &mut [f64]) {
        let (level, batches) = (host.level(), targets.as_chunks().0.chunks(self.width));
        let parts = points.chunks(self.part_length * self.width);
        let tasks = parts.flat_map(|part| batches.clone().map(move |batch| (batch, part)));
        let tasks = gaps.as_chunks_mut().0.iter_mut().zip(tasks);
        host.cores().for_each(0..host.threads(), tasks, |_, (gaps, (batch, part))| {
            *gaps = self.gap.least(level, batch, part);
        });
    }
}

impl Operation<3> for Gaps {
    fn cost(&self) -> Cost {
        self.cost_of(self.targets, self.points)
    }

    fn native(&self, host: &mut Host<'_>, [targets, points, gaps]: [Slice<'_>; 3]) -> Result<()> {
        self.on_host(host, targets.read(), points.read(), gaps.write());
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        if arrays.iter().any(|array| array.len() > MAX_KERNEL_COORDINATES) {
            return Err(Error::Unsupported("the sets are too large for a kernel".into()));
        }
        let (kernel, stint) = (launcher.kernel(self.gap, Gap::kernel)?, STINT / self.width);
        let groups = self.targets.div_ceil(GROUP_SIZE as usize) * self.parts();
        launcher.fill(arrays[2], f64::INFINITY)?;
        (0..self.part_length).step_by(stint).try_for_each(|from| {
            let (Self { targets, points, width, part_length, .. }, to) =
                (*self, self.part_length.min(from + stint));
            let each = self.cost_of(GROUP_SIZE as usize, to - from);
            launcher.in_pieces(groups, each, |launcher, range| {
                let words = [range.start, targets, points, width, part_length, from, to];
                launcher.launch(&kernel, range.len() as u32, &arrays, &words.map(|it| it as u32))
            })
        })
    }
}
