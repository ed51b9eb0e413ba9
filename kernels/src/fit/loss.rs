//! What a residual costs.

use zekit_compiler::math::Function;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{Float, Val};

/// A function `ρ` of `z`, the square of a residual over its scale. Near 0 each is `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// `z`.
    Squares,
    /// `2 (sqrt(1 + z) - 1)`.
    SoftL1,
    /// `z` up to 1, and then `2 sqrt(z) - 1`.
    Huber,
    /// `log(1 + z)`.
    Cauchy,
}

pub(super) struct Penalty<T> {
    pub cost: Val<T>,
    /// `ρ'(z)`: with this weight, a square has the cost's slope.
    pub weight: Val<T>,
    /// Half of the cost's second derivative.
    pub curvature: Val<T>,
}

impl Loss {
    /// Every loss.
    pub const ALL: [Self; 4] = [Self::Squares, Self::SoftL1, Self::Huber, Self::Cauchy];
    /// Their names.
    pub const NAMES: [&str; 4] = ["squares", "soft_l1", "huber", "cauchy"];

    pub(super) fn of<T: Float>(self, residual: Val<T>, scale: Val<T>) -> Penalty<T> {
        let [zero, one, two] = [0.0, 1.0, 2.0].map(Val::<T>::of);
        let (square, ratio) = (residual * residual, residual * (one / scale));
        let z = ratio * ratio;
        let (cost, weight, curvature) = match self {
            Self::Squares => (square, one, one),
            Self::SoftL1 => {
                let root = (one + z).sqrt();
                let weight = one / root;
                (two * square / (root + one), weight, weight * weight * weight)
            }
            Self::Huber => {
                let is_near = z.is_at_most(one);
                let cost = is_near.select(square, scale * (two * residual.abs() - scale));
                (cost, is_near.select(one, one / ratio.abs()), is_near.select(one, zero))
            }
            Self::Cauchy => {
                let weight = one / (one + z);
                let cost = scale * scale * Val::math(Function::Log1p, z, z);
                (cost, weight, (one - z) * weight * weight)
            }
        };
        Penalty { cost, weight, curvature }
    }
}
