//! Arithmetic on points and vectors.

use crate::{Axis, Grid, Space};

/// The most coordinates in a batch whose size nobody asked for: 8 MiB of them.
const BATCH_COORDINATES: usize = 1 << 20;

impl Axis {
    /// The value that is `fraction` of the way from the lower bound to the upper.
    pub(crate) fn at(self, fraction: f64) -> f64 {
        self.clamp(self.lower + fraction * self.width())
    }

    /// The nearest value that is within the bounds and on the grid.
    pub(crate) fn snap(self, value: f64) -> f64 {
        self.clamp(self.step(self.clamp(value), 0.0))
    }

    pub(crate) fn is_continuous(self) -> bool {
        self.grid == Grid::None
    }
}

impl Space {
    pub(crate) fn has_integers(&self) -> bool {
        self.axes.iter().any(|axis| !axis.is_continuous())
    }

    /// The relative spacing of the numbers in which points are evaluated.
    pub(crate) fn epsilon(&self) -> f64 {
        if self.is_single { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// `value` within the bounds and as the objective will see it, so that differences are exact.
    pub(crate) fn representable(&self, axis: Axis, value: f64) -> f64 {
        axis.clamp(if self.is_single { f64::from(value as f32) } else { value })
    }

    /// Brings every row within the bounds. A NaN becomes the lower bound.
    pub(crate) fn confine(&self, points: &mut [f64]) {
        for row in points.chunks_exact_mut(self.dimensions()) {
            row.iter_mut().zip(&self.axes).for_each(|(value, axis)| *value = axis.clamp(*value));
        }
    }

    /// The most rows in a batch that can as well be split.
    pub(crate) fn batch_rows(&self) -> usize {
        (BATCH_COORDINATES / self.dimensions()).max(8)
    }

    /// The greatest difference between two points in any coordinate, as a fraction of its axis.
    pub(crate) fn separation(&self, a: &[f64], b: &[f64]) -> f64 {
        let gaps = self.axes.iter().zip(a).zip(b).map(|((axis, a), b)| (a - b) / axis.width());
        gaps.fold(0.0, |most, gap| gap.abs().max(most))
    }
}

/// The inner product, summed in an order that vectorises and is the same everywhere.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    a_rest.iter().zip(b_rest).fold(sum, |sum, (a, b)| sum + a * b)
}

/// Adds `factor` times `vector` to `sum`.
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// The greatest magnitude.
pub(crate) fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// `value` within two limits. Unlike `f64::clamp` it never panics, and NaN gives `least`.
pub(crate) fn within(value: f64, least: f64, most: f64) -> f64 {
    value.max(least).min(most)
}
