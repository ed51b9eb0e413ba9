//! How rough the objective is, from differences along a short line (Moré and Wild, 2011).

use super::slopes::resolution;
use crate::Space;
use crate::candidate::append;

pub(super) const PROBES: usize = 7;
/// The first spacing of the probes, in steps of the finite differences.
pub(super) const FIRST_SPACING: f64 = 1e-3;
/// A spacing that stands for one that can grow no more.
pub(super) const SPENT: f64 = 1e30;
/// The widest spacing, as a fraction of an axis.
const WIDEST: f64 = 0.03;

/// Appends the probes, which lead away from `point` since a kink may pass through it. Says whether
/// a greater `spacing` would move them.
pub(super) fn propose(
    space: &Space,
    point: &[f64],
    steps: &[f64],
    spacing: f64,
    points: &mut Vec<f64>,
) -> bool {
    let mut can_widen = false;
    for probe in 1..=PROBES {
        let row = append(points, point).iter_mut().zip(&space.axes).zip(steps);
        for ((value, &axis), step) in row.filter(|((_, axis), _)| axis.is_continuous()) {
            let gap = (spacing * step).max(resolution(space, axis, *value));
            can_widen |= gap < WIDEST * axis.width();
            let gap = gap.min(WIDEST * axis.width()).copysign(axis.at(0.5) - *value);
            *value = space.representable(axis, *value + probe as f64 * gap);
        }
    }
    can_widen
}

/// The standard deviation of the noise in the probes' values. Nothing if they are too alike to tell.
pub(super) fn estimate(values: &[f64]) -> Option<f64> {
    if values.windows(2).filter(|pair| pair[0] == pair[1]).count() > PROBES / 2 {
        return None;
    }
    // A third difference removes a parabola, and has 20 times the variance of its terms.
    let thirds = values.windows(4).map(|v| ((v[3] - v[0]) - 3.0 * (v[2] - v[1])).abs());
    let finite: Vec<f64> = thirds.filter(|third| third.is_finite()).collect();
    Some(finite.iter().sum::<f64>() / (3.6 * finite.len().max(1) as f64))
}
