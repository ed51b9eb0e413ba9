//! What BFGS has learnt of the Hessian `B`, in coordinates where every axis has width 1.

use zekit_checkpoint::{Archive, Damage};

use crate::geometry::{add_scaled, dot};

/// The most dimensions for which `B` is a matrix.
pub(super) const MOST_DENSE: usize = 128;
/// How many steps are remembered beyond that.
const MEMORY: usize = 16;

#[derive(Clone)]
pub(crate) struct Metric {
    /// The first guess at `B`.
    diagonal: Vec<f64>,
    /// `B`, or nothing in high dimensions.
    matrix: Vec<f64>,
    /// In high dimensions the latest steps, oldest first, each followed by its change of gradient.
    pairs: Vec<f64>,
    /// How many steps it has learnt from.
    updates: u64,
}

impl Metric {
    pub fn new(dimensions: usize) -> Self {
        let side = if dimensions <= MOST_DENSE { dimensions } else { 0 };
        let (diagonal, matrix) = (vec![1.0; dimensions], vec![0.0; side * side]);
        let mut metric = Self { diagonal, matrix, pairs: Vec::new(), updates: 0 };
        metric.forget();
        metric
    }

    /// The most numbers in it and in a [`Factor`] of it.
    pub fn numbers(dimensions: usize) -> u64 {
        let rows = if dimensions <= MOST_DENSE { dimensions } else { 2 * MEMORY };
        2 * (rows as u64 + 2) * dimensions as u64
    }

    pub fn is_dense(&self) -> bool {
        !self.matrix.is_empty()
    }

    pub fn is_fresh(&self) -> bool {
        self.updates == 0
    }

    /// Starts again from a positive diagonal.
    pub fn reset(&mut self, diagonal: &[f64]) {
        self.diagonal.copy_from_slice(diagonal);
        self.forget();
    }

    /// Becomes `matrix`, if that is positive definite.
    pub fn replace(&mut self, matrix: Vec<f64>) {
        let known = std::mem::replace(&mut self.matrix, matrix);
        let every: Vec<usize> = (0..self.diagonal.len()).collect();
        if self.factor(&every).is_none() {
            self.matrix = known;
        }
    }

    fn forget(&mut self) {
        self.matrix.fill(0.0);
        let entries = self.matrix.iter_mut().step_by(self.diagonal.len() + 1);
        entries.zip(&self.diagonal).for_each(|(entry, value)| *entry = *value);
        self.pairs.clear();
        self.updates = 0;
    }

    /// Learns that `step` changed the gradient by `change`. Where the curvature is less than
    /// `least` times what was expected, it is damped (Powell, 1978) to keep `B` positive.
    pub fn update(&mut self, step: &[f64], change: &mut [f64], least: f64) {
        let n = self.diagonal.len();
        let mut expected: Vec<f64> = if self.is_dense() {
            self.matrix.chunks_exact(n).map(|row| dot(row, step)).collect()
        } else {
            self.diagonal.iter().zip(step).map(|(entry, step)| entry * step).collect()
        };
        let (mut curvature, predicted) = (dot(step, change), dot(step, &expected));
        if !(curvature.is_finite() && predicted.is_normal() && predicted > 0.0) {
            return;
        }
        if curvature <= least * predicted {
            let share = 0.8 * predicted / (predicted - curvature);
            change.iter_mut().zip(&expected).for_each(|(y, e)| *y = e + share * (*y - e));
            curvature = 0.2 * predicted;
        }
        if self.is_dense() {
            // BFGS is quick to raise a curvature and slow to lower one, so lower them all.
            let scale =
                (curvature / predicted).min(1.0).max(if self.is_fresh() { 1e-3 } else { 0.7 });
            let (removed, added) = ((scale / predicted).sqrt(), 1.0 / curvature.sqrt());
            expected.iter_mut().for_each(|value| *value *= removed);
            change.iter_mut().for_each(|value| *value *= added);
            for (i, row) in self.matrix.chunks_exact_mut(n).enumerate() {
                for ((entry, y), e) in row.iter_mut().zip(&*change).zip(&expected) {
                    *entry = scale * *entry - expected[i] * e + change[i] * y;
                }
            }
        } else {
            if self.pairs.len() >= 2 * MEMORY * n {
                self.pairs.drain(..2 * n);
            }
            self.pairs.extend(step.iter().chain(&*change));
            let lengths = change.iter().zip(&self.diagonal).zip(step).filter(|(_, s)| **s != 0.0);
            let scale = lengths.map(|((y, entry), _)| y / entry * y).sum::<f64>() / curvature;
            if scale.is_normal() {
                self.diagonal.iter_mut().for_each(|entry| *entry *= scale);
            }
        }
        self.updates = self.updates.saturating_add(1);
    }

    /// The factor for the coordinates `free`, unless rounding has left `B` indefinite.
    pub fn factor(&self, free: &[usize]) -> Option<Factor> {
        let (n, count) = (self.diagonal.len(), free.len());
        if !self.is_dense() {
            let mut factor = Factor::diagonal(&self.diagonal, free);
            for pair in self.pairs.chunks_exact(2 * n) {
                let (mut step, mut change) = (factor.gather(pair), factor.gather(&pair[n..]));
                let root = dot(&step, &change).sqrt();
                if root.is_normal() {
                    step.iter_mut().chain(&mut change).for_each(|value| *value /= root);
                    factor.pairs.push((step, change));
                }
            }
            return Some(factor);
        }
        let mut lower = vec![0.0; count * count];
        let mut scales = Vec::with_capacity(count);
        for (i, &axis) in free.iter().enumerate() {
            let (above, row) = lower.split_at_mut(i * count);
            for j in 0..i {
                let known = dot(&row[..j], &above[j * count..]);
                row[j] = (self.matrix[axis * n + free[j]] - known) * scales[j];
            }
            let pivot = (self.matrix[axis * (n + 1)] - dot(&row[..i], row)).sqrt();
            scales.push(pivot.is_normal().then(|| 1.0 / pivot)?);
        }
        Some(Factor { dimensions: n, free: free.into(), scales, lower, pairs: Vec::new() })
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("metric", |archive| {
            archive.array("diagonal", &mut self.diagonal)?;
            archive.array("matrix", &mut self.matrix)?;
            archive.vector("pairs", &mut self.pairs)?;
            archive.require("pairs", self.pairs.len().is_multiple_of(2 * self.diagonal.len()))?;
            archive.number("updates", &mut self.updates)
        })
    }
}

/// A matrix `J` for which `J Jᵀ` is the inverse of `B` on some coordinates, and 0 on the others.
/// With a step written as `J z`, the quadratic model is round in `z`.
pub(crate) struct Factor {
    dimensions: usize,
    free: Vec<usize>,
    /// The reciprocals of the diagonal of `B`'s Cholesky factor.
    scales: Vec<f64>,
    /// The rest of that factor, or nothing if it is diagonal.
    lower: Vec<f64>,
    /// Steps and changes of gradient, scaled to an inner product of 1. `J` and `Jᵀ` are the two
    /// loops of L-BFGS (Nocedal, 1980), and `z` has one more coordinate for each pair.
    pairs: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Factor {
    pub fn diagonal(diagonal: &[f64], free: &[usize]) -> Self {
        let scales = free.iter().map(|&axis| 1.0 / diagonal[axis].sqrt()).collect();
        let (lower, pairs) = (Vec::new(), Vec::new());
        Self { dimensions: diagonal.len(), free: free.into(), scales, lower, pairs }
    }

    fn gather(&self, vector: &[f64]) -> Vec<f64> {
        self.free.iter().map(|&axis| vector[axis]).collect()
    }

    /// The start of a row of the Cholesky factor, up to its diagonal.
    fn row(&self, index: usize) -> &[f64] {
        let start = index * self.free.len();
        self.lower.get(start..start + index).unwrap_or_default()
    }

    /// `Jᵀ gradient`.
    pub fn whiten(&self, gradient: &[f64]) -> Vec<f64> {
        let (mut z, count) = (self.gather(gradient), self.free.len());
        z.resize(count + self.pairs.len(), 0.0);
        for (index, (step, change)) in self.pairs.iter().enumerate().rev() {
            let along = dot(step, &z);
            add_scaled(&mut z, -along, change);
            z[count + index] = along;
        }
        for (i, scale) in self.scales.iter().enumerate() {
            z[i] = (z[i] - dot(self.row(i), &z)) * scale;
        }
        z
    }

    /// `J z`.
    pub fn colour(&self, z: &[f64]) -> Vec<f64> {
        let (mut free, rest) = (z[..self.free.len()].to_vec(), &z[self.free.len()..]);
        for (i, scale) in self.scales.iter().enumerate().rev() {
            let value = free[i] * scale;
            add_scaled(&mut free, -value, self.row(i));
            free[i] = value;
        }
        for ((step, change), along) in self.pairs.iter().zip(rest) {
            let factor = along - dot(change, &free);
            add_scaled(&mut free, factor, step);
        }
        let mut step = vec![0.0; self.dimensions];
        self.free.iter().zip(free).for_each(|(&axis, value)| step[axis] = value);
        step
    }

    /// The length of `z`.
    pub fn rank(&self) -> usize {
        self.free.len() + self.pairs.len()
    }
}
