//! Where the distribution is and how wide, and how its samples become points within the bounds.
//!
//! Samples live on a line that is folded at each bound, with the crease rounded into a parabola.
//! So nothing is clipped or penalised, and an optimum on a bound is a smooth minimum like any other.

use zekit_checkpoint::{Archive, Damage, FINITE};
use zekit_compiler::number::Number;

use super::rates::ln;
use crate::{Axis, Grid};

/// The most that a crease's rounding reaches to either side of a bound, as a share of the width.
const MARGIN: f64 = 0.05;
/// The greatest deviation, as a share of the width. More would only sample reflections.
const WIDEST: f64 = 1.0 / 3.0;
/// The least deviation: far from underflow, and enough to grow from.
const NARROWEST: f64 = 1e-280;
/// A mean this many deviations from a crease is not heading for its bound.
const CLEARANCE: f64 = 20.0;

/// Coordinates are in a unit of their own, near the axis's width. It is a power of two and there
/// is no offset, so they resolve exactly what the user's numbers do.
pub struct Frame {
    axes: Vec<Axis>,
    units: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// The parabola spans from this far outside a bound, where the crease is, to as far inside.
    margins: Vec<f64>,
    mean: Vec<f64>,
    /// These include the step size. Reflecting the mean at a crease changes the sign.
    deviations: Vec<f64>,
    /// How far from the mean a sample may be, to either side, and need no folding.
    room: Vec<f64>,
    /// The least deviation of a whole number, in steps of its grid.
    grid_floor: f64,
}

/// How far the distribution has shrunk, apart from whole numbers.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The least and the greatest deviation, roughly as shares of the width.
    pub narrowest: f64,
    pub widest: f64,
    /// The greatest deviation, in units of its coordinate's last place.
    pub ulps: f64,
}

impl Frame {
    /// A distribution around `centre`, whose deviations are the share `step` of the widths.
    pub fn new(axes: &[Axis], centre: &[f64], step: f64) -> Self {
        let power_of_two = |width: f64| f64::from_bits(width.to_bits() >> 52 << 52);
        let units: Vec<_> =
            axes.iter().map(|axis| power_of_two(axis.width().max(f64::MIN_POSITIVE))).collect();
        let each = |value: &dyn Fn(Axis) -> f64| -> Vec<f64> {
            (0..axes.len()).map(|index| value(axes[index]) / units[index]).collect()
        };
        // About one sample in eight changes some whole number.
        let grids = axes.iter().filter(|axis| axis.grid != Grid::None).count();
        // This is within 3% of the normal distribution's quantile.
        let half_step_in_deviations = (2.0 * ln(8.0 * grids.max(1) as f64)).sqrt() - 0.48;
        let mut frame = Self {
            axes: axes.to_vec(),
            lower: each(&|axis| folds(axis)[0]),
            upper: each(&|axis| folds(axis)[1]),
            margins: vec![0.0; axes.len()],
            room: vec![0.0; axes.len()],
            mean: vec![0.0; axes.len()],
            deviations: each(&|axis| axis.width()).into_iter().map(|width| step * width).collect(),
            grid_floor: 0.5 / half_step_in_deviations,
            units,
        };
        frame.move_to(centre);
        frame
    }

    /// Makes `centre` the mean, and rounds the creases to suit.
    pub fn move_to(&mut self, centre: &[f64]) {
        for (index, &value) in centre.iter().enumerate().take(self.axes.len()) {
            let (axis, unit) = (self.axes[index], self.units[index]);
            self.mean[index] = axis.clamp(value) / unit;
            if axis.grid == Grid::None {
                let (bound, inward) = self.nearer_bound(index);
                let (depth, deviation) =
                    ((self.mean[index] - bound).abs(), self.deviations[index].abs());
                let margin =
                    depth.max(deviation).max(NARROWEST).min(MARGIN * (axis.width() / unit));
                self.margins[index] = margin;
                if depth < margin {
                    let from_crease = 2.0 * margin * (depth / margin).sqrt();
                    self.mean[index] = bound + inward * (from_crease - margin);
                }
            }
            self.settle(index);
        }
    }

    /// Writes the point that is `offsets` deviations from the mean, and its mirror image if there is room.
    #[inline(always)]
    pub fn place_pair<T: Copy + Into<f64>>(&self, offsets: &[T], pair: &mut [f64]) {
        let n = self.axes.len();
        let (mean, deviations, offsets) = (&self.mean[..n], &self.deviations[..n], &offsets[..n]);
        let (room, units) = (&self.room[..n], &self.units[..n]);
        if pair.len() == 2 * n {
            let (point, image) = pair.split_at_mut(n);
            let (image, mut outside) = (&mut image[..n], 0_u64);
            for index in 0..n {
                let step = deviations[index] * offsets[index].into();
                outside |= u64::from(!step.abs().is_below(room[index]));
                point[index] = (mean[index] + step) * units[index];
                image[index] = (mean[index] - step) * units[index];
            }
            if outside == 0 {
                return;
            }
        }
        let (lower, upper, margins) = (&self.lower[..n], &self.upper[..n], &self.margins[..n]);
        for (point, sign) in pair.chunks_exact_mut(n).zip([1.0, -1.0]) {
            for (index, axis) in self.axes.iter().enumerate() {
                let sample = mean[index] + sign * deviations[index] * offsets[index].into();
                let folded =
                    fold(sample, lower[index], upper[index], margins[index]) * units[index];
                point[index] = folded.at_least(axis.lower).at_most(axis.upper);
            }
        }
    }

    /// Writes the mean as a point, on the bounds that it cannot be told from.
    pub fn centre(&self, point: &mut [f64]) {
        for (index, (value, axis)) in point.iter_mut().zip(&self.axes).enumerate() {
            let (mean, margin) = (self.mean[index], self.margins[index]);
            let (bound, inward) = self.nearer_bound(index);
            let reach = (4.0 * self.deviations[index].abs()).min(margin);
            *value = match (inward * (mean - bound) + margin < reach, inward > 0.0) {
                (true, true) => axis.lower,
                (true, false) => axis.upper,
                (false, _) => {
                    let folded = fold(mean, self.lower[index], self.upper[index], margin);
                    axis.clamp(folded * self.units[index])
                }
            };
        }
    }

    /// Moves the mean by `offsets` deviations, and then multiplies those by `factors`.
    #[inline(always)]
    pub fn advance(&mut self, offsets: &[f64], factors: &[f64]) {
        for (index, (offset, factor)) in offsets.iter().zip(factors).enumerate() {
            self.mean[index] += self.deviations[index] * offset;
            self.deviations[index] *= factor;
            self.settle(index);
        }
    }

    /// `epsilon` is the relative spacing of the numbers that points are rounded to.
    pub fn extent(&self, epsilon: f64) -> Extent {
        let mut extent = Extent { narrowest: f64::INFINITY, widest: 0.0, ulps: 0.0 };
        for ((axis, mean), deviation) in self.axes.iter().zip(&self.mean).zip(&self.deviations) {
            if axis.grid == Grid::None {
                let deviation = deviation.abs();
                extent.narrowest = deviation.at_most(extent.narrowest);
                extent.widest = deviation.at_least(extent.widest);
                let ulp = (epsilon * mean.abs()).at_least(8.0 * NARROWEST);
                extent.ulps = (deviation / ulp).at_least(extent.ulps);
            }
        }
        if extent.widest == 0.0 {
            return Extent { narrowest: 0.0, widest: 0.0, ulps: f64::INFINITY };
        }
        extent
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.array_in("mean", &mut self.mean, FINITE)?;
        archive.array_in("deviations", &mut self.deviations, FINITE)?;
        archive.array_in("margins", &mut self.margins, 0.0..=1.0)?;
        (0..self.axes.len()).for_each(|index| self.room[index] = self.room_at(index));
        Ok(())
    }

    #[inline(always)]
    fn room_at(&self, index: usize) -> f64 {
        let mean = self.mean[index];
        (mean - self.lower[index]).at_most(self.upper[index] - mean) - self.margins[index]
    }

    /// The bound that the mean is nearer to, and the sign of the direction away from it.
    #[inline(always)]
    fn nearer_bound(&self, index: usize) -> (f64, f64) {
        let (mean, lower, upper) = (self.mean[index], self.lower[index], self.upper[index]);
        if mean - lower < upper - mean { (lower, 1.0) } else { (upper, -1.0) }
    }

    /// Brings a coordinate's mean and deviation back within their limits, even from NaN.
    #[inline(always)]
    fn settle(&mut self, index: usize) {
        let (lower, upper, deviation) =
            (self.lower[index], self.upper[index], self.deviations[index]);
        let size = deviation.abs().at_least(NARROWEST).at_most(WIDEST * (upper - lower));
        self.deviations[index] = size.copysign(deviation);
        self.room[index] = self.room_at(index);
        if !self.room[index].is_at_least(0.0) {
            self.settle_near_bound(index);
            self.room[index] = self.room_at(index);
        }
        if self.axes[index].grid != Grid::None {
            self.settle_on_grid(index);
        }
    }

    fn settle_near_bound(&mut self, index: usize) {
        let ((bound, inward), margin) = (self.nearer_bound(index), self.margins[index]);
        let from_crease = inward * (self.mean[index] - bound) + margin;
        if !from_crease.is_at_least(0.0) {
            let reflected = bound + inward * (-from_crease - margin);
            self.mean[index] =
                reflected.at_least(self.lower[index] - margin).at_most(self.upper[index] + margin);
            self.deviations[index] *= -1.0;
        } else if from_crease > CLEARANCE * self.deviations[index].abs() {
            // The parabola would only bend valleys and cost digits, so draw it in.
            let slope = from_crease / (2.0 * margin);
            self.mean[index] = bound + inward * margin * slope * slope;
            self.margins[index] *= 0.5 * slope * slope;
            self.deviations[index] *= slope;
        }
    }

    /// Keeps a chance of reaching the neighbouring values, without which a whole number freezes.
    fn settle_on_grid(&mut self, index: usize) {
        let (axis, unit) = (self.axes[index], self.units[index]);
        let mean = axis.clamp(self.mean[index] * unit);
        let [nearest, above] = [0.0, 1.0].map(|steps| axis.step(mean, steps));
        let floor = (self.grid_floor * (above - nearest)).at_most(axis.width()) / unit;
        let deviation = &mut self.deviations[index];
        *deviation = deviation.abs().at_least(floor).copysign(*deviation);
    }
}

/// Where an axis is folded. A grid's end values lie on the folds, so that the mean can rest on
/// them with a neighbour to either side, as on any other value.
fn folds(axis: Axis) -> [f64; 2] {
    let [first, last] = [axis.lower, axis.upper].map(|bound| axis.clamp(axis.step(bound, 0.0)));
    if first < last { [first, last] } else { [axis.lower, axis.upper] }
}

/// Where `sample` is after folding. It passes the far bound only from a whole width outside.
#[inline(always)]
fn fold(sample: f64, lower: f64, upper: f64, margin: f64) -> f64 {
    let (above, below) = (sample - lower, upper - sample);
    let depth = above.at_most(below);
    let from_crease = (depth + margin).abs();
    let rounded = from_crease * (from_crease / (4.0 * margin));
    let height = if from_crease < 2.0 * margin { rounded } else { from_crease - margin };
    let folded = if above < below { lower + height } else { upper - height };
    if depth >= margin { sample } else { folded }
}
