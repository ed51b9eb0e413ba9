//! Convex quadratic programs, by the dual active-set method of Goldfarb and Idnani (1983).

use super::metric::Factor;
use crate::geometry::{add_scaled, dot, largest};

/// A normal that keeps less of its squared length beside the active ones depends on them.
const DEPENDENT: f64 = 1e-22;

/// The values that a linear function of the step may take.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub least: f64,
    pub most: f64,
    /// How far outside them is near enough.
    pub slack: f64,
}

/// Minimise `gradient · d + d B d / 2`.
pub(super) struct Program<'a> {
    pub factor: &'a Factor,
    pub gradient: &'a [f64],
    /// A row for each of the first intervals, which confines the row's product with `d`.
    pub normals: &'a [f64],
    /// Those beyond the normals confine the coordinates of `d`, in order.
    pub intervals: &'a [Interval],
}

pub(super) struct Solution {
    pub step: Vec<f64>,
    /// For each normal: positive at the top of its interval, and negative at the bottom.
    pub multipliers: Vec<f64>,
}

/// A constraint that holds as an equality.
struct Active {
    index: usize,
    /// 1 at the top of its interval, and -1 at the bottom.
    side: f64,
    multiplier: f64,
    /// Whitened, and pointing outwards.
    normal: Vec<f64>,
}

/// The QR factors of the active normals.
#[derive(Default)]
struct Basis {
    vectors: Vec<Vec<f64>>,
    columns: Vec<Vec<f64>>,
}

impl Basis {
    /// The part of `normal` outside the basis, and its coordinates within it.
    fn split(&self, normal: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (mut outside, mut inside) = (normal.to_vec(), vec![0.0; self.vectors.len()]);
        // The second pass removes what rounding left of the first.
        for _ in 0..2 {
            for (vector, inside) in self.vectors.iter().zip(&mut inside) {
                let along = dot(vector, &outside);
                add_scaled(&mut outside, -along, vector);
                *inside += along;
            }
        }
        (outside, inside)
    }

    fn push(&mut self, (mut outside, mut inside): (Vec<f64>, Vec<f64>)) {
        let length = dot(&outside, &outside).sqrt();
        outside.iter_mut().for_each(|value| *value /= length);
        inside.push(length);
        self.vectors.push(outside);
        self.columns.push(inside);
    }

    /// Takes out a column, and makes R triangular again with Givens rotations.
    fn remove(&mut self, index: usize) {
        self.columns.remove(index);
        for i in index..self.columns.len() {
            let (a, b) = (self.columns[i][i], self.columns[i][i + 1]);
            let length = (a * a + b * b).sqrt();
            let (cos, sin) = (a / length, b / length);
            let turn = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
            for column in &mut self.columns[i..] {
                (column[i], column[i + 1]) = turn(column[i], column[i + 1]);
            }
            self.columns[i].pop();
            let (before, after) = self.vectors.split_at_mut(i + 1);
            before[i].iter_mut().zip(&mut after[0]).for_each(|(a, b)| (*a, *b) = turn(*a, *b));
        }
        self.vectors.pop();
    }

    /// How much of each active normal makes up a vector with these coordinates.
    fn shares(&self, inside: &[f64]) -> Vec<f64> {
        let mut shares = inside.to_vec();
        for (i, column) in self.columns.iter().enumerate().rev() {
            let share = shares[i] / column[i];
            add_scaled(&mut shares[..i], -share, column);
            shares[i] = share;
        }
        shares
    }
}

impl Program<'_> {
    /// Nothing if the constraints contradict each other.
    pub fn solve(&self) -> Option<Solution> {
        let rows: Vec<&[f64]> = self.normals.chunks_exact(self.gradient.len()).collect();
        let sizes: Vec<f64> = rows.iter().map(|row| largest(row)).collect();
        let mut z = self.factor.whiten(self.gradient);
        z.iter_mut().for_each(|value| *value = -*value);
        let (mut active, mut basis) = (Vec::<Active>::new(), Basis::default());
        let mut is_active = vec![false; self.intervals.len()];

        for _ in 0..8 + 4 * self.intervals.len() {
            let step = self.factor.colour(&z);
            let (mut worst, mut distance) = (None, 0.0);
            for (index, interval) in self.intervals.iter().enumerate() {
                let value =
                    rows.get(index).map_or_else(|| step[index - rows.len()], |row| dot(row, &step));
                let miss = (value - interval.most).max(interval.least - value);
                let size = sizes.get(index).unwrap_or(&1.0);
                if miss > interval.slack && !is_active[index] && miss / size > distance {
                    distance = miss / size;
                    worst = Some((index, if value > interval.most { 1.0 } else { -1.0 }, miss));
                }
            }
            let Some((index, side, miss)) = worst else {
                return self.finish(step, &active, rows.len());
            };
            let mut normal = match rows.get(index) {
                Some(row) => self.factor.whiten(row),
                None => {
                    let mut unit = vec![0.0; step.len()];
                    unit[index - rows.len()] = 1.0;
                    self.factor.whiten(&unit)
                }
            };
            normal.iter_mut().for_each(|value| *value *= side);
            let entering = Active { index, side, multiplier: 0.0, normal };
            admit(entering, miss, &mut z, &mut active, &mut basis)?;
            is_active.fill(false);
            active.iter().for_each(|constraint| is_active[constraint.index] = true);
        }
        None
    }

    fn finish(&self, mut step: Vec<f64>, active: &[Active], rows: usize) -> Option<Solution> {
        let mut multipliers = vec![0.0; rows];
        for &Active { index, side, multiplier, .. } in active {
            let Interval { least, most, .. } = self.intervals[index];
            match multipliers.get_mut(index) {
                Some(signed) => *signed = side * multiplier,
                None => step[index - rows] = if side > 0.0 { most } else { least },
            }
        }
        let is_finite = step.iter().chain(&multipliers).all(|value| value.is_finite());
        is_finite.then_some(Solution { step, multipliers })
    }
}

/// Moves `z` onto a constraint that it misses, and releases those whose multipliers fall to 0.
fn admit(
    mut entering: Active,
    mut miss: f64,
    z: &mut [f64],
    active: &mut Vec<Active>,
    basis: &mut Basis,
) -> Option<()> {
    loop {
        let (outside, inside) = basis.split(&entering.normal);
        let (shares, room) = (basis.shares(&inside), dot(&outside, &outside));
        let is_free = room > DEPENDENT * dot(&entering.normal, &entering.normal);
        let (mut length, mut leaving) = (if is_free { miss / room } else { f64::INFINITY }, None);
        for (position, (constraint, &share)) in active.iter().zip(&shares).enumerate() {
            if share > 0.0 && constraint.multiplier / share < length {
                (length, leaving) = (constraint.multiplier / share, Some(position));
            }
        }
        if !length.is_finite() {
            return None;
        }
        add_scaled(z, -length, &outside);
        miss -= length * room;
        entering.multiplier += length;
        for (constraint, share) in active.iter_mut().zip(shares) {
            constraint.multiplier = (constraint.multiplier - length * share).max(0.0);
        }
        let Some(position) = leaving else {
            basis.push((outside, inside));
            active.push(entering);
            return Some(());
        };
        active.remove(position);
        basis.remove(position);
    }
}
