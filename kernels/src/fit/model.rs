//! What one row gives.

use zekit_compiler::formula::Equation;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{Differentiable, Float, Memory, Val};

use super::{Loss, TOTALS};

/// All of a fit that its kernels are specialised on.
#[derive(Clone, Debug)]
pub struct Model {
    /// The formula.
    pub equation: Equation,
    /// As [`Equation::function`] takes them: the inputs are the free parameters, the fixed ones
    /// and the columns.
    pub places: Vec<usize>,
    /// How many parameters are free.
    pub free: usize,
    /// How many are fixed.
    pub fixed: usize,
    /// How many columns the kernels are given. Any weights' square roots follow them.
    pub columns: usize,
    /// Whether there are weights.
    pub is_weighted: bool,
    /// Whether any bound is finite.
    pub is_bounded: bool,
    /// The places of the free parameters in which it is linear.
    pub linear: Vec<usize>,
    /// What a residual costs.
    pub loss: Loss,
    /// For data whose own squares would not fit.
    pub units: Option<Units>,
}

/// What kernels count in, if not in the caller's own units. Powers of two cost no digit.
#[derive(Clone, Debug)]
pub struct Units {
    /// Of both sides of the model.
    pub response: f64,
    /// For each free parameter.
    pub parameters: Vec<f64>,
}

/// The numbers that all rows and sets share, which kernels take in one buffer.
#[derive(Clone, Debug)]
pub struct Numbers<N> {
    /// Of the loss.
    pub scale: N,
    /// See [`Rules`](super::Rules).
    pub tolerance: N,
    /// 1 if the weights are the inverse variances themselves, or 0 if only in proportion to them.
    pub is_absolute: N,
    /// For each free parameter.
    pub lower: Vec<N>,
    /// For each free parameter.
    pub upper: Vec<N>,
    /// The fixed parameters.
    pub fixed: Vec<N>,
}

impl Numbers<f64> {
    /// The buffer's contents.
    pub fn packed<T: Float>(&self) -> Vec<T> {
        let single = [self.scale, self.tolerance, self.is_absolute];
        let all = [&single[..], &self.lower, &self.upper, &self.fixed].concat();
        all.into_iter().map(T::of).collect()
    }
}

/// A model, inside a kernel.
pub(super) struct Traced<'a, T> {
    pub model: &'a Model,
    pub numbers: Numbers<Val<T>>,
    function: Differentiable<T>,
}

/// One row of a weighted linear problem.
pub(super) struct Row<T> {
    pub slopes: Vec<Val<T>>,
    pub residual: Val<T>,
    pub cost: Val<T>,
}

impl Model {
    /// How many columns a row has, with its weight.
    pub fn cells(&self) -> usize {
        self.columns + usize::from(self.is_weighted)
    }

    /// Roughly how many operations a row takes in one step of a descent.
    pub fn work(&self) -> f64 {
        2.0 * self.equation.work() + ((self.free + 1) * (self.free + 6) / 2) as f64
    }

    /// The [`TOTALS`], if they follow from the cost and the number of rows.
    pub fn plain_totals<S: Copy>(&self, cost: S, rows: S) -> Option<[S; TOTALS]> {
        (!self.is_weighted && self.loss == Loss::Squares).then_some([cost, rows, cost, rows, rows])
    }

    /// Declares the buffer of [`Numbers`], and reads it.
    pub(super) fn traced<T: Float>(&self) -> Traced<'_, T> {
        let (buffer, mut places) = (Memory::<T>::buffer("numbers"), 0_u32..);
        let mut take = |count| places.by_ref().take(count).map(|at| buffer.load(at)).collect();
        let [single, lower, upper, fixed]: [Vec<_>; 4] =
            [3, self.free, self.free, self.fixed].map(&mut take);
        let [scale, tolerance, is_absolute] = [0, 1, 2].map(|at| single[at]);
        Traced {
            model: self,
            numbers: Numbers { scale, tolerance, is_absolute, lower, upper, fixed },
            function: self.equation.function(&self.places, self.free),
        }
    }
}

impl<T: Float> Traced<'_, T> {
    /// `value` times a `factor` of the units, if there are any.
    fn converted(&self, value: Val<T>, factor: impl FnOnce(&Units) -> f64) -> Val<T> {
        self.model.units.as_ref().map_or(value, |units| value * Val::<T>::of(factor(units)))
    }

    /// The model and the response, and the model's slopes at the places `wanted`.
    fn apply(
        &self,
        point: &[Val<T>],
        cells: &[Val<T>],
        wanted: &[usize],
    ) -> ([Val<T>; 2], Vec<Val<T>>) {
        let input = |at: usize| self.converted(point[at], |units| units.parameters[at]);
        let point = Vec::from_iter((0..point.len()).map(input));
        let sides = self.function.apply(&[&point, &self.numbers.fixed, cells].concat(), wanted);
        let side = |at: usize| self.converted(sides[at].value, |units| 1.0 / units.response);
        let slope = |&at: &usize| {
            self.converted(sides[0].slope(at), |units| units.parameters[at] / units.response)
        };
        ([0, 1].map(side), wanted.iter().map(slope).collect())
    }

    /// The model and the response.
    pub fn sides(&self, point: &[Val<T>], cells: &[Val<T>]) -> [Val<T>; 2] {
        self.apply(point, cells, &[]).0
    }

    /// `value` times the root of the row's weight. A row of no weight may hold anything.
    fn weighed(&self, value: Val<T>, cells: &[Val<T>]) -> Val<T> {
        let (Some(&root), zero) = (cells.get(self.model.columns), Real::of(0.0)) else {
            return value;
        };
        root.equals(zero).select(zero, value * root)
    }

    /// The row, with slopes for the free parameters at the places `wanted`.
    pub fn row(&self, point: &[Val<T>], cells: &[Val<T>], wanted: &[usize]) -> Row<T> {
        let ([model, response], slopes) = self.apply(point, cells, wanted);
        let residual = self.weighed(response - model, cells);
        let penalty = self.model.loss.of(residual, self.numbers.scale);
        let root = penalty.weight.sqrt();
        let slope = |(&place, slope): (&usize, Val<T>)| {
            let slope = self.weighed(slope, cells) * root;
            // Where a model levels off through an infinity, as 1/(1 + (k/x)^n) does at x = 0, the
            // chain rule gives 0 × ∞.
            match self.model.linear.contains(&place) {
                true => slope,
                false => slope.equals(slope).select(slope, Real::of(0.0)),
            }
        };
        let slopes = wanted.iter().zip(slopes).map(slope).collect();
        Row { slopes, residual: residual * root, cost: penalty.cost }
    }

    /// The row's terms of the [`TOTALS`].
    pub fn totals(&self, point: &[Val<T>], cells: &[Val<T>]) -> [Val<T>; TOTALS] {
        let [model, response] = self.sides(point, cells);
        let (residual, zero) = (self.weighed(response - model, cells), Real::of(0.0));
        let count = self.weighed(Real::of(1.0), cells).equals(zero).select(zero, Real::of(1.0));
        let penalty = self.model.loss.of(residual, self.numbers.scale);
        let pull = residual * penalty.weight;
        [residual * residual, count, pull * pull, penalty.weight * count, penalty.curvature * count]
    }
}
