//! The normal equations, and their solution without branches.

use std::ops::{Div, Neg};

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{Float, Val};

/// What the normal equations are solved in. It may be wider than the model's own numbers.
pub trait Scalar: Number + Div<Output = Self> + Neg<Output = Self> {
    /// The distance from 1 to the model's next number.
    const EPSILON: f64;
    /// A pivot below this share of its diagonal is rounding.
    const PIVOT: f64;
    /// The least pivot that can be inverted.
    const TINY: f64;
    /// Variances that correlation inflates by more than this have too few digits left.
    const TRUSTED: f64;

    /// A constant.
    fn constant(value: f64) -> Self;
    /// The square root, to the model's precision.
    fn root(self) -> Self;
    /// The nearest number that the model can be given.
    fn rounded(self) -> Self;

    /// `self + a * b`.
    fn plus_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }
}

impl<T: Float> Scalar for Val<T> {
    const EPSILON: f64 = if T::IS_DOUBLE { f64::EPSILON } else { f32::EPSILON as f64 };
    const PIVOT: f64 = 16.0 * Self::EPSILON;
    const TINY: f64 = if T::IS_DOUBLE { 1e-300 } else { 1e-36 };
    const TRUSTED: f64 = if T::IS_DOUBLE { 1e10 } else { 1e4 };

    fn constant(value: f64) -> Self {
        Real::of(value)
    }

    fn root(self) -> Self {
        self.sqrt()
    }

    fn rounded(self) -> Self {
        self
    }

    fn plus_product(self, a: Self, b: Self) -> Self {
        a.fma(b, self)
    }
}

/// Where the lower triangle of a symmetric matrix, stored by rows, has the element `(i, j)`.
pub fn pair(i: usize, j: usize) -> usize {
    let (row, column) = (i.max(j), i.min(j));
    row * (row + 1) / 2 + column
}

/// The rows and columns of that triangle, in order.
pub fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

pub(super) fn dot<S: Scalar>(terms: impl IntoIterator<Item = (S, S)>) -> S {
    let mut terms = terms.into_iter();
    let first = terms.next().map_or(S::constant(0.0), |(a, b)| a * b);
    terms.fold(first, |sum, (a, b)| sum.plus_product(a, b))
}

/// What the rows add up to at one point, with residuals `r` and the model's slopes `J`.
#[derive(Clone)]
pub struct Sums<S> {
    /// What is minimised.
    pub cost: S,
    /// `Jᵀr`, which points downhill.
    pub pull: Vec<S>,
    /// `JᵀJ`, by [`pair`].
    pub gram: Vec<S>,
}

impl<S: Scalar> Sums<S> {
    /// Those of no rows, for `size` parameters.
    pub fn zero(size: usize) -> Self {
        let zero = S::constant(0.0);
        Self { cost: zero, pull: vec![zero; size], gram: vec![zero; pair(size, 0)] }
    }

    /// Every number.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut S> {
        [&mut self.cost].into_iter().chain(&mut self.pull).chain(&mut self.gram)
    }

    pub(super) fn diagonal(&self, place: usize) -> S {
        self.gram[pair(place, place)]
    }

    /// Whether nothing is infinite or NaN. The diagonal and the cost bound the rest.
    pub(super) fn are_finite(&self) -> S::Mask {
        let total = (0..self.pull.len()).fold(self.cost, |total, it| total + self.diagonal(it));
        total.is_below(S::constant(f64::INFINITY))
    }

    /// Those of the parameters at `places` alone.
    pub(super) fn among(&self, places: &[usize]) -> Self {
        Self {
            cost: self.cost,
            pull: places.iter().map(|&place| self.pull[place]).collect(),
            gram: pairs(places.len()).map(|(i, j)| self.gram[pair(places[i], places[j])]).collect(),
        }
    }

    /// `Jᵀr` after a `step`, if the model is linear.
    pub(super) fn pull_after(&self, step: &[S]) -> Vec<S> {
        let change = |i| dot(step.iter().enumerate().map(|(j, &it)| (self.gram[pair(i, j)], it)));
        self.pull.iter().enumerate().map(|(i, &pull)| pull - change(i)).collect()
    }
}

/// `L D Lᵀ`. An unknown that is held, or that earlier ones account for, is left out: it solves to 0.
pub(super) struct Factor<S> {
    /// `-L`, by [`pair`]. Its diagonal is not used.
    lower: Vec<S>,
    /// `1 / D`, and 0 for what is left out.
    pub inverses: Vec<S>,
}

impl<S: Scalar> Factor<S> {
    /// Of `gram`, with `damping` added to its diagonal unless that is empty.
    pub fn new(gram: &[S], damping: &[S], held: &[S::Mask]) -> Self {
        let (zero, one) = (S::constant(0.0), S::constant(1.0));
        let mut factor = Self { lower: gram.to_vec(), inverses: Vec::with_capacity(held.len()) };
        for (i, &is_held) in held.iter().enumerate() {
            let diagonal = damping.get(i).map_or(gram[pair(i, i)], |&it| gram[pair(i, i)] + it);
            let (row, mut pivot) = (factor.forward(&gram[pair(i, 0)..pair(i, i)]), diagonal);
            for (j, entry) in row.into_iter().enumerate() {
                factor.lower[pair(i, j)] = -entry * factor.inverses[j];
                pivot = pivot.plus_product(factor.lower[pair(i, j)], entry);
            }
            let least = S::constant(S::TINY).plus_product(diagonal, S::constant(S::PIVOT));
            factor.inverses.push((pivot.is_above(least) & !is_held).select(one / pivot, zero));
        }
        factor
    }

    /// `L⁻¹ right`, which may be only its first elements.
    fn forward(&self, right: &[S]) -> Vec<S> {
        let mut solved = right.to_vec();
        for (i, j) in pairs(right.len()).filter(|(i, j)| i != j) {
            solved[i] = solved[i].plus_product(self.lower[pair(i, j)], solved[j]);
        }
        solved
    }

    pub fn solve(&self, right: &[S]) -> Vec<S> {
        let mut solved = self.forward(right);
        for j in (0..solved.len()).rev() {
            solved[j] = (j + 1..solved.len()).fold(solved[j] * self.inverses[j], |sum, i| {
                sum.plus_product(self.lower[pair(i, j)], solved[i])
            });
        }
        solved
    }

    /// `right · solve(right)`, which is never negative.
    pub fn gain(&self, right: &[S]) -> S {
        let solved = self.forward(right);
        dot(solved.iter().zip(&self.inverses).map(|(&it, &inverse)| (it, it * inverse)))
    }

    /// `L⁻¹`, by [`pair`]. The row of an unknown that earlier ones account for says how they do.
    pub fn inverse_of_lower(&self) -> Vec<S> {
        let mut inverse = vec![S::constant(1.0); self.lower.len()];
        for (i, j) in pairs(self.inverses.len()).filter(|(i, j)| i != j) {
            inverse[pair(i, j)] =
                dot((j..i).map(|k| (self.lower[pair(i, k)], inverse[pair(k, j)])));
        }
        inverse
    }
}
