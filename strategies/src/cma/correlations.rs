//! The correlation matrix, kept only as its Cholesky factor.
//!
//! A sample is `L z` for a normal `z`. Generations add their evidence to a matrix `Z` in the space
//! of the normals, and then `L` becomes `L chol(I + Z)`. However thin the distribution is, `I + Z`
//! is near the identity: f32 is ample for it, and nothing is ever inverted or squared.

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::simd::Level;

use super::path::Path;
use super::products::{Scatter, Triangle};
use super::rates::Rates;
use super::triangular::Lower;

/// Up to this elongation, rounding to f32 moves a sample by a thousandth of the shortest axis.
const SINGLE_ELONGATION: f64 = 1e4;
/// An update that would shorten an axis to less than this share is scaled down.
const LEAST_PIVOT: f64 = 0.5;
/// The share of the covariance that evidence may amount to before it must be acted on.
const MOST_PENDING: f64 = 0.07;
/// Updates between steps of the power method.
const MEASURING_INTERVAL: u64 = 4;

pub struct Correlations {
    n: usize,
    /// `L`, whose rows have length 1.
    factor: Lower,
    rounded: Triangle,
    /// `Z + decay I`.
    evidence: Scatter,
    decay: f64,
    /// Generations in an update, so that its n³ work stays below theirs.
    interval: u64,
    generations: u64,
    path: Path,
    /// The power method's vectors, for the longest axis and for the shortest.
    extremes: [Vec<f64>; 2],
    /// The ratio of those axes, from below.
    pub elongation: f64,
    /// Room for `I + Z` and its factor.
    change: Lower,
}

impl Correlations {
    pub fn new(n: usize, rates: &Rates) -> Self {
        let factor = Lower::identity(n);
        let mut rounded = Triangle::new(n);
        rounded.set(&factor);
        let (learning, balanced) =
            (rates.correlations, 8.0 * n as f64 / rates.weights.len() as f64);

        Self {
            n,
            factor,
            rounded,
            evidence: Scatter::new(n),
            decay: 0.0,
            interval: (MOST_PENDING / (learning.rank_one + learning.rank_mu)).min(balanced).max(1.0)
                as u64,
            generations: 0,
            path: Path::new(n, learning.path),
            extremes: [(); 2].map(|()| vec![1.0 / (n as f64).sqrt(); n]),
            elongation: 1.0,
            change: Lower::identity(n),
        }
    }

    /// `L` in f32, while that is precise enough.
    pub fn rounded(&mut self) -> Option<&mut Triangle> {
        (self.elongation <= SINGLE_ELONGATION).then_some(&mut self.rounded)
    }

    /// Replaces `vector` with `L` times it.
    #[inline(always)]
    pub fn apply(&self, vector: &mut [f64]) {
        self.factor.apply(vector);
    }

    /// Adds a generation's evidence. Its `normals` and `weights` have one row to spare, for the path.
    #[inline(always)]
    pub fn gather(
        &mut self,
        level: Level,
        rates: &Rates,
        (step, gain): (&[f32], f64),
        normals: &mut [f32],
        weights: &mut [f32],
    ) {
        let (learning, last) = (rates.correlations, weights.len() - 1);
        self.path.follow(step, gain);
        let spare = normals[last * self.n..].iter_mut().zip(&self.path.sum);
        spare.for_each(|(rounded, &exact)| *rounded = exact as f32);
        weights.iter_mut().for_each(|weight| *weight *= learning.rank_mu as f32);
        weights[last] = learning.rank_one as f32;
        self.evidence.add(level, normals, weights);
        self.decay += learning.rank_one * self.path.variance + learning.rank_mu * rates.weight_sum;
        self.generations = self.generations.wrapping_add(1);
    }

    /// When it is time, acts on the evidence. What that does to each coordinate's deviation is
    /// taken out of `L`, and multiplied into `factors`.
    #[inline(always)]
    pub fn update(&mut self, factors: &mut [f64]) {
        if !self.generations.is_multiple_of(self.interval) {
            return;
        }
        let n = self.n;
        // Negative weights can ask for a negative variance.
        let mut share = 1.0;
        while share > 1e-3 {
            for column in 0..n {
                let below = &mut self.change.column_mut(column)[column..];
                for (entry, evidence) in below.iter_mut().zip(self.evidence.column(column)) {
                    *entry = share * f64::from(*evidence);
                }
                below[0] += 1.0 - share * self.decay;
            }
            if self.change.factorise(LEAST_PIVOT) {
                self.factor.multiply_by(&self.change);
                break;
            }
            share *= 0.6;
        }
        self.evidence.clear();
        self.decay = 0.0;

        self.factor.normalise_rows(factors);
        if (self.generations / self.interval).is_multiple_of(MEASURING_INTERVAL) {
            let [longest, shortest] = &mut self.extremes;
            self.elongation = self.factor.condition(longest, shortest).max(1.0);
        }
        let pivots = (0..n).map(|index| self.factor.column(index)[index]);
        self.elongation =
            self.elongation.max(1.0 / pivots.fold(1.0, |least, pivot| pivot.min(least)));
        self.rounded.set(&self.factor);
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        // Triangles are saved by columns, without the padding that they have in memory.
        let (mut factor, mut evidence) = (Vec::new(), Vec::new());
        for column in 0..self.n {
            factor.extend(&self.factor.column(column)[column..]);
            evidence.extend(self.evidence.column(column).map(|entry| *entry));
        }
        archive.array_in("factor", &mut factor, -2.0..=2.0)?;
        archive.array("evidence", &mut evidence)?;
        let mut saved = factor.into_iter().zip(evidence);
        for column in 0..self.n {
            let entries = self.factor.column_mut(column)[column..]
                .iter_mut()
                .zip(self.evidence.column(column));
            entries
                .zip(&mut saved)
                .for_each(|((factor, evidence), saved)| (*factor, *evidence) = saved);
        }
        self.rounded.set(&self.factor);

        archive.number("decay", &mut self.decay)?;
        archive.number("generations", &mut self.generations)?;
        archive.array("longest_axis", &mut self.extremes[0])?;
        archive.array("shortest_axis", &mut self.extremes[1])?;
        archive.number("elongation", &mut self.elongation)?;
        self.path.exchange("path", archive)
    }
}
