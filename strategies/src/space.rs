//! Where a strategy searches.

use zekit_compiler::math::Function;
use zekit_compiler::simd::Level;

/// Which values of a coordinate differ to the objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    /// All of them.
    None,
    /// It sees the nearest whole number.
    Linear,
    /// The coordinate is a logarithm, and it sees the whole number nearest to its exponential.
    Logarithmic,
}

/// One coordinate, in the user's units or as their logarithm. Axes may differ in width by any
/// factor, and be far from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// Below `upper`, by a finite distance. With a grid, nearly half a step below its first value.
    pub lower: f64,
    /// With a grid, nearly half a step above its last value.
    pub upper: f64,
    /// Which values differ.
    pub grid: Grid,
}

impl Axis {
    /// From bound to bound.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The nearest value within the bounds.
    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.lower).min(self.upper)
    }

    /// The value of the grid that is `steps` from the nearest one, which may be out of bounds.
    pub fn step(self, value: f64, steps: f64) -> f64 {
        match self.grid {
            Grid::None => value,
            Grid::Linear => value.round_ties_even() + steps,
            Grid::Logarithmic => {
                let whole = Function::Exp.apply(value, 0.0).round_ties_even();
                Function::Log.apply((whole + steps).max(0.0), 0.0)
            }
        }
    }
}

/// A problem as a strategy sees it: to be minimised, and without its fixed coordinates.
#[derive(Clone, Debug)]
pub struct Space {
    /// At least one.
    pub axes: Vec<Axis>,
    /// How many constraints of the form `g <= 0` there are.
    pub inequalities: usize,
    /// How many of the form `h = 0` there are.
    pub equalities: usize,
    /// How far from 0 an equality may be.
    pub tolerance: f64,
    /// Rows within the bounds where the user expects good values. The first batch begins with them.
    pub starts: Vec<f64>,
    /// Philox's key.
    pub seed: u64,
    /// Whether points are rounded to f32, and evaluated in it.
    pub is_single: bool,
    /// The instruction set to use.
    pub level: Level,
}

impl Space {
    /// How many coordinates a point has.
    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    /// How many constraints there are.
    pub fn constraints(&self) -> usize {
        self.inequalities + self.equalities
    }
}
