//! Derivatives by finite differences, in coordinates where every axis has width 1.

use zekit_checkpoint::{Archive, Damage};

use crate::candidate::{Candidate, Row, append};
use crate::geometry::{add_scaled, dot, largest, within};
use crate::{Axis, Space};

/// A central step is sized so that its second difference is this many times the noise.
const SIGNAL: f64 = 1e3;
/// The longest step, as a fraction of its axis.
const LONGEST: f64 = 0.1;

pub(super) struct Slopes {
    /// Whether each axis gets two probes.
    pub is_central: bool,
    /// How far the probes go along each axis, in its own units.
    pub steps: Vec<f64>,
    /// Whether the last probes found every step about right.
    pub is_settled: bool,
    /// Whether none of them changed the objective.
    pub is_blind: bool,
    /// The first axis that is yet to be probed.
    cursor: usize,
    /// The objective's gradient, and then each constraint's.
    jacobian: Vec<f64>,
    /// The Lagrangian's second derivative along each axis, or 0 where it is unknown.
    curvatures: Vec<f64>,
    /// For each axis, whether a probe failed below the point, and whether one did above it.
    walls: Vec<bool>,
}

/// The least change of a coordinate that counts.
pub(super) fn resolution(space: &Space, axis: Axis, value: f64) -> f64 {
    2.0 * space.epsilon() * value.abs().max(1e-4 * axis.width())
}

/// The step that balances rounding against truncation in a forward difference.
fn forward_step(space: &Space, axis: Axis, value: f64) -> f64 {
    let size = value.abs().max(0.05 * axis.width());
    (space.epsilon() * size).sqrt() * size.min(axis.width()).sqrt()
}

impl Slopes {
    pub fn new(space: &Space) -> Self {
        let n = space.dimensions();
        Self {
            is_central: false,
            steps: vec![0.0; n],
            is_settled: false,
            is_blind: false,
            cursor: 0,
            jacobian: vec![0.0; (1 + space.constraints()) * n],
            curvatures: vec![0.0; n],
            walls: vec![false; 2 * n],
        }
    }

    pub fn gradient(&self) -> &[f64] {
        &self.jacobian[..self.steps.len()]
    }

    /// The constraints' gradients.
    pub fn normals(&self) -> &[f64] {
        &self.jacobian[self.steps.len()..]
    }

    pub fn lagrangian_gradient(&self, multipliers: &[f64]) -> Vec<f64> {
        let mut gradient = self.gradient().to_vec();
        for (normal, &multiplier) in self.normals().chunks_exact(self.steps.len()).zip(multipliers)
        {
            add_scaled(&mut gradient, multiplier, normal);
        }
        gradient
    }

    /// How far a coordinate may go down and up, short of the bounds and of failed probes.
    pub fn room(&self, index: usize, axis: Axis, value: f64) -> [f64; 2] {
        let ends = [axis.lower, axis.upper];
        [0, 1].map(|side| {
            if self.walls[2 * index + side] { 0.0 } else { (ends[side] - value) / axis.width() }
        })
    }

    /// The greatest curvature along an axis.
    pub fn sharpest(&self) -> f64 {
        largest(&self.curvatures)
    }

    pub fn has_walls(&self) -> bool {
        self.walls.contains(&true)
    }

    /// A guess at the Hessian's diagonal, with which no step crosses more than `reach` of an axis.
    pub fn diagonal(&self, reach: f64) -> Vec<f64> {
        let steepest = largest(self.gradient());
        let unknown = if steepest.is_normal() { steepest / reach } else { 1.0 };
        let guess = |(curvature, slope): (&f64, &f64)| {
            if curvature.is_normal() { curvature.abs().max(slope.abs() / reach) } else { unknown }
        };
        self.curvatures.iter().zip(self.gradient()).map(guess).collect()
    }

    /// Sets every step to `factor` times that of a forward difference.
    pub fn size_steps(&mut self, space: &Space, point: &[f64], factor: f64) {
        for ((step, &axis), &value) in self.steps.iter_mut().zip(&space.axes).zip(point) {
            *step = (factor * forward_step(space, axis, value)).min(LONGEST * axis.width());
        }
    }

    /// Multiplies the steps by `factor`, and makes them at least the fraction `least` of their axes.
    pub fn lengthen(&mut self, space: &Space, factor: f64, least: f64) {
        for (step, axis) in self.steps.iter_mut().zip(&space.axes) {
            *step = (*step * factor).min(LONGEST * axis.width()).max(least * axis.width());
        }
    }

    /// Makes the next probes reach past `step`, to find the axes along which it met a failure.
    pub fn feel_for_walls(&mut self, space: &Space, step: &[f64]) {
        self.is_central = true;
        for ((probe, axis), step) in self.steps.iter_mut().zip(&space.axes).zip(step) {
            *probe = probe.max((3.0 * step.abs()).min(0.01) * axis.width());
        }
    }

    pub fn has_begun(&self) -> bool {
        self.cursor > 0
    }

    pub fn rewind(&mut self) {
        self.cursor = 0;
    }

    /// Takes the axes that are yet to be probed as flat.
    pub fn cut_short(&mut self) {
        for row in self.jacobian.chunks_exact_mut(self.steps.len()) {
            row[self.cursor..].fill(0.0);
        }
        self.cursor = 0;
    }

    fn probes_per_axis(&self) -> usize {
        1 + usize::from(self.is_central)
    }

    fn pending<'a>(&self, space: &'a Space) -> impl Iterator<Item = usize> + use<'a> {
        (self.cursor..space.dimensions()).filter(|&index| space.axes[index].is_continuous())
    }

    /// Appends probes for at least one axis, and for more while they fit in `rows`.
    pub fn propose(&self, space: &Space, point: &[f64], rows: usize, points: &mut Vec<f64>) {
        for index in self.pending(space).take((rows / self.probes_per_axis()).max(1)) {
            let (axis, value) = (space.axes[index], point[index]);
            let step = self.steps[index].max(2.0 * resolution(space, axis, value));
            let offsets = match (value - step >= axis.lower, value + step <= axis.upper) {
                (true, true) => [step, -step],
                (false, true) => [step, 2.0 * step],
                (true, false) => [-step, -2.0 * step],
                (false, false) if value - axis.lower > axis.upper - value => [-step, step],
                (false, false) => [step, -step],
            };
            for offset in &offsets[..self.probes_per_axis()] {
                append(points, point)[index] = space.representable(axis, value + offset);
            }
        }
    }

    /// Learns from probes around `centre`, and says whether every axis has now had them.
    pub fn select<'a>(
        &mut self,
        space: &Space,
        centre: &Candidate,
        mut rows: impl Iterator<Item = Row<'a>>,
        multipliers: &[f64],
        noise: f64,
    ) -> bool {
        self.is_settled |= self.cursor == 0;
        self.is_blind |= self.cursor == 0;
        for index in self.pending(space) {
            let Some(first) = rows.next() else {
                self.cursor = index;
                return false;
            };
            let second = if self.is_central { rows.next() } else { None };
            self.walls[2 * index..][..2].fill(false);
            let [first, second] = [Some(first), second].map(|row| {
                let row = row?;
                self.is_blind &= row.score.value == centre.score.value;
                let offset = (row.point[index] - centre.point[index]) / space.axes[index].width();
                self.walls[2 * index + usize::from(offset > 0.0)] |= !row.is_finite();
                (row.is_finite() && offset != 0.0).then_some((offset, row))
            });
            let second = second.filter(|second| first.is_none_or(|first| first.0 != second.0));
            self.curvatures[index] = 0.0;
            let n = self.steps.len();
            let mut bend = 0.0;
            for (function, slope) in self.jacobian[index..].iter_mut().step_by(n).enumerate() {
                let value = |row: Row<'_>| match function {
                    0 => row.score.value,
                    _ => row.constraints[function - 1],
                };
                let chord = |(offset, row)| (value(row) - value(centre.row())) / offset;
                *slope = match (first, second) {
                    (Some(a), Some(b)) => {
                        let half = (chord(a) - chord(b)) / (a.0 - b.0);
                        bend +=
                            2.0 * half * function.checked_sub(1).map_or(1.0, |j| multipliers[j]);
                        chord(a) - half * a.0
                    }
                    _ => first.or(second).map_or(0.0, chord),
                };
                if !slope.is_finite() {
                    *slope = 0.0;
                }
            }
            if first.is_some() && second.is_some() {
                self.adapt(space, index, centre, bend, noise);
            } else if self.is_central {
                self.steps[index] *= 0.2;
            }
        }
        self.cursor = 0;
        true
    }

    /// Resizes a central step to the shortest that still stands well clear of the noise.
    fn adapt(&mut self, space: &Space, index: usize, centre: &Candidate, bend: f64, noise: f64) {
        let (axis, value, step) = (space.axes[index], centre.point[index], self.steps[index]);
        let relative = step / axis.width();
        let second = (bend * relative * relative).abs();
        if second > 30.0 * noise {
            self.curvatures[index] = bend;
        } else if space.constraints() == 0 {
            // It is no more than would have shown.
            self.curvatures[index] = 30.0 * noise / (relative * relative);
        }
        let is_clear = (self.jacobian[index] * relative).abs() > SIGNAL * SIGNAL * noise;
        let factor =
            within((SIGNAL * noise / second).sqrt(), 1e-3, if is_clear { 1.0 } else { 30.0 });
        let (mut least, mut most) = (resolution(space, axis, value), LONGEST * axis.width());
        if space.constraints() > 0 {
            // Nothing is known of the constraints' noise, nor of idle ones' curvature.
            least = forward_step(space, axis, value);
            let excess = noise / (space.epsilon() * centre.score.value.abs());
            most = most.min(1e3 * least * within(excess, 1.0, 1e12).sqrt());
        }
        self.steps[index] = within(factor * step, least, most);
        self.is_settled &= self.steps[index] > 0.1 * step;
    }

    /// How far rounding may move a constraint at `point`.
    pub fn rounding(space: &Space, point: &[f64]) -> impl Fn(&[f64]) -> f64 + use<> {
        let axes = space.axes.iter().zip(point);
        let errors: Vec<f64> =
            axes.map(|(&axis, &value)| resolution(space, axis, value) / axis.width()).collect();
        move |normal| dot(&normal.iter().map(|slope| slope.abs()).collect::<Vec<_>>(), &errors)
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("slopes", |archive| {
            archive.flag("is_central", &mut self.is_central)?;
            archive.flag("is_settled", &mut self.is_settled)?;
            archive.flag("is_blind", &mut self.is_blind)?;
            archive.number_in("cursor", &mut self.cursor, ..self.steps.len())?;
            archive.array("steps", &mut self.steps)?;
            archive.array("jacobian", &mut self.jacobian)?;
            archive.array("curvatures", &mut self.curvatures)?;
            archive.array("walls", &mut self.walls)
        })
    }
}
