//! The boxes between points and the reference point, as the algorithms take them.

use smallvec::SmallVec;

use crate::Result;
use crate::error::require;
use crate::pareto::{Coordinate, Objectives};

pub type Point = SmallVec<[f64; 16]>;

/// Sides are left alone while their product is within about two to this power of 1.
const SAFE_EXPONENT: usize = 256;
const TOO_UNEVEN: &str =
    "the points' distances from `reference` differ too much for f64 to hold their products";

/// The points that are better than the reference point in every objective: minimised, finite, and
/// scaled by powers of two so that volumes neither overflow nor vanish.
pub struct Boxes<'a> {
    pub points: &'a mut [f64],
    /// A row is as long as this.
    pub reference: Point,
    /// Whether a finite number stands in for an infinite coordinate.
    pub is_unbounded: bool,
    /// The power of two by which volumes are too small.
    exponent: i32,
}

/// A checked reference point.
pub struct Corner {
    signs: Point,
    minimized: Point,
    /// Whether large boxes are scaled down, under which the smallest volumes may vanish.
    pub may_shrink: bool,
}

impl Corner {
    pub fn new(objectives: Objectives, reference: &[f64]) -> Result<Self> {
        let (width, given) = (objectives.count(), reference.len());
        require!(given == width, "`reference` must have {width} elements, not {given}");
        for (objective, value) in reference.iter().enumerate() {
            require!(
                value.is_finite(),
                "`reference` must be finite, and is {value} in objective {objective}"
            );
        }
        let signs = signs(objectives);
        let minimized = reference.iter().zip(&signs).map(|(value, sign)| value * sign).collect();
        Ok(Self { signs, minimized, may_shrink: true })
    }

    /// Whether `point` is better in every objective.
    pub fn admits<T: Coordinate>(&self, point: &[T]) -> bool {
        self.oriented(point).zip(&self.minimized).all(|(value, &limit)| value < limit)
    }

    /// The coordinates of `point`, negated where they are maximised.
    pub fn oriented<T: Coordinate>(&self, point: &[T]) -> impl Iterator<Item = f64> {
        point.iter().zip(&self.signs).map(|(&value, sign)| Into::<f64>::into(value) * sign)
    }

    /// Gathers the boxes in `memory`. Any objectives added to make up `width` have sides of 1.
    pub fn boxes<'a, T: Coordinate>(
        &self,
        points: &[T],
        width: usize,
        memory: &'a mut [f64],
    ) -> Result<Boxes<'a>> {
        let (objectives, mut reference) = (self.signs.len(), self.minimized.clone());
        reference.resize(width, 1.0);
        let (mut length, mut is_unbounded) = (0, false);
        for point in points.chunks_exact(objectives).filter(|point| self.admits(point)) {
            let values = self.oriented(point).chain(std::iter::repeat(0.0));
            for (to, value) in memory[length..][..width].iter_mut().zip(values) {
                *to = value;
                is_unbounded |= value == f64::NEG_INFINITY;
            }
            length += width;
        }
        let mut boxes =
            Boxes { points: &mut memory[..length], reference, is_unbounded, exponent: 0 };
        if is_unbounded {
            boxes.bound();
        }
        boxes.rescale(self.may_shrink).map(|()| boxes)
    }
}

/// 1 for each objective that is minimised, and -1 for the others.
pub fn signs(objectives: Objectives) -> Point {
    (0..objectives.count()).map(|at| if objectives.is_maximized(at) { -1.0 } else { 1.0 }).collect()
}

/// About the base-2 logarithm of a magnitude: from -1023 for zero to 1024 for infinity.
pub fn exponent_of(value: f64) -> i32 {
    (value.abs().to_bits() >> 52) as i32 - 1023
}

/// `value` times two to any power.
pub fn scaled(mut value: f64, mut exponent: i32) -> f64 {
    while exponent != 0 {
        let step = exponent.clamp(-1000, 1000);
        value *= f64::from_bits(((step + 1023) as u64) << 52);
        exponent -= step;
    }
    value
}

impl Boxes<'_> {
    pub fn count(&self) -> usize {
        self.points.len() / self.reference.len()
    }

    /// The least finite coordinate of any point or of the reference point.
    pub fn lowest(&self, objective: usize) -> f64 {
        let column = self.points.iter().copied().skip(objective).step_by(self.reference.len());
        column.filter(|value| value.is_finite()).fold(self.reference[objective], f64::min)
    }

    /// A volume of these boxes, in the caller's units.
    pub fn restore(&self, volume: f64) -> Result<f64> {
        require!(volume.is_finite(), "{TOO_UNEVEN}");
        Ok(scaled(volume, self.exponent))
    }

    /// Puts each infinity below all the finite values of its objective.
    fn bound(&mut self) {
        let width = self.reference.len();
        for objective in 0..width {
            let lowest = self.lowest(objective);
            let floor = (lowest - lowest.abs().max(1.0)).max(f64::MIN);
            let column = self.points.iter_mut().skip(objective).step_by(width);
            column.for_each(|value| *value = value.max(floor));
        }
    }

    /// Makes the largest box about a unit cube, if it is far from one.
    fn rescale(&mut self, may_shrink: bool) -> Result<()> {
        let (width, reference) = (self.reference.len(), &self.reference[..]);
        let exponent = |(low, high): (&f64, &f64)| exponent_of(high - low);
        let size = |point: &&[f64]| point.iter().zip(reference).map(exponent).sum::<i32>();
        let Some(largest) = self.points.chunks_exact(width).max_by_key(size) else { return Ok(()) };
        let exponents: SmallVec<[i32; 16]> = largest.iter().zip(reference).map(exponent).collect();
        if exponents.iter().map(|it| it.unsigned_abs() as usize).sum::<usize>() > SAFE_EXPONENT
            && (may_shrink || exponents.iter().sum::<i32>() <= SAFE_EXPONENT as i32)
        {
            let values = self.points.iter_mut().chain(&mut self.reference);
            values
                .zip(exponents.iter().cycle())
                .for_each(|(value, by)| *value = scaled(*value, -by));
            self.exponent = exponents.iter().sum();
            require!(self.points.iter().all(|value| value.is_finite()), "{TOO_UNEVEN}");
        }
        Ok(())
    }
}
