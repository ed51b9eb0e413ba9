//! Drives strategies as the library does.

pub mod state;

use zekit_compiler::simd::Level;
use zekit_strategies::{Allowance, Axis, Grid, Outcomes, Score, Space, Strategy};

/// Gives a point's value, and pushes its constraints.
pub type Objective<'a> = &'a dyn Fn(&[f64], &mut Vec<f64>) -> f64;

pub fn space(bounds: &[(f64, f64)]) -> Space {
    Space {
        axes: bounds
            .iter()
            .map(|&(lower, upper)| Axis { lower, upper, grid: Grid::None })
            .collect(),
        inequalities: 0,
        equalities: 0,
        tolerance: 1e-4,
        starts: Vec::new(),
        seed: 0,
        is_single: false,
        level: Level::best(),
    }
}

pub fn whole(first: f64, last: f64) -> Axis {
    Axis { lower: first - 0.499, upper: last + 0.499, grid: Grid::Linear }
}

pub fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| (x - 1.0).powi(2)).sum()
}

pub fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
}

pub fn rastrigin(x: &[f64]) -> f64 {
    sphere(x) + x.iter().map(|x| 10.0 - 10.0 * (std::f64::consts::TAU * x).cos()).sum::<f64>()
}

/// Drives a search, and checks that every point is within the bounds.
pub struct Search<S> {
    pub space: Space,
    pub strategy: S,
    pub points: Vec<f64>,
    pub evaluations: usize,
    /// The evaluations that the strategy is told it has in all.
    pub budget: Option<usize>,
    pub best: Score,
    pub at: Vec<f64>,
}

impl<S: Strategy> Search<S> {
    pub fn of(space: &Space, strategy: S) -> Self {
        let (space, points, at) = (space.clone(), vec![], vec![]);
        Self { space, strategy, points, evaluations: 0, budget: None, best: Score::FAILED, at }
    }

    pub fn propose(&mut self) {
        let evaluations = self.budget.map(|budget| budget.saturating_sub(self.evaluations) as u64);
        self.strategy.propose(Allowance { evaluations, batches: None }, &mut self.points);
        assert!(!self.points.is_empty());
        for (value, axis) in self.points.iter().zip(self.space.axes.iter().cycle()) {
            assert!((axis.lower..=axis.upper).contains(value), "{value} is outside {axis:?}");
        }
    }

    pub fn select(&mut self, objective: Objective) {
        let (space, mut scores, mut constraints) = (&self.space, Vec::new(), Vec::new());
        let round = |x: f64| if space.is_single { f64::from(x as f32) } else { x };
        for point in self.points.chunks(space.dimensions()) {
            let point: Vec<_> =
                point.iter().zip(&space.axes).map(|(&x, axis)| round(axis.step(x, 0.0))).collect();
            let value = round(objective(&point, &mut constraints));
            let (inequalities, equalities) =
                constraints[scores.len() * space.constraints()..].split_at(space.inequalities);
            let misses = inequalities
                .iter()
                .copied()
                .chain(equalities.iter().map(|h| h.abs() - space.tolerance));
            let violation = misses.fold(0.0, |sum, miss| sum + miss.max(0.0));
            let score = if value.is_nan() { Score::FAILED } else { Score { value, violation } };
            if score.beats(self.best) {
                (self.best, self.at) = (score, point);
            }
            scores.push(score);
        }
        self.evaluations += scores.len();
        self.strategy.select(&self.points, Outcomes { scores: &scores, constraints: &constraints });
    }

    /// Fails unless it `is_done` within `budget` evaluations.
    #[track_caller]
    pub fn until(
        mut self,
        objective: Objective,
        budget: usize,
        is_done: impl Fn(&Self) -> bool,
    ) -> Self {
        while !is_done(&self) {
            assert!(
                self.evaluations < budget,
                "seed {}: {:?} at {:?}",
                self.space.seed,
                self.best,
                self.at
            );
            self.propose();
            self.select(objective);
        }
        self
    }

    #[track_caller]
    pub fn reach(self, objective: Objective, target: f64, budget: usize) -> Self {
        self.until(objective, budget, |search| {
            search.best.violation == 0.0 && search.best.value <= target
        })
    }
}
