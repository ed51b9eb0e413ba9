//! Forces, energy and leapfrog steps, in f64.

use zekit_compiler::trace::Float;
use zekit_kernels::nbody::Law;

/// What a sum may be off by, as a share of the sum of its terms' sizes.
pub fn tolerance<T: Float>() -> f64 {
    if T::IS_DOUBLE { 1e-14 } else { 2e-6 }
}

/// Bodies under one force.
pub struct Bodies {
    /// The force's law.
    pub law: Law,
    /// Its constant.
    pub constant: f64,
    /// Its softening length.
    pub softening: f64,
    /// A row for each body.
    pub positions: Vec<f64>,
    /// A row for each body.
    pub velocities: Vec<f64>,
    /// One for each body.
    pub masses: Vec<f64>,
}

impl Bodies {
    fn width(&self) -> usize {
        self.law.dimensions() as usize
    }

    /// The offset from one body to another and their softened distance, unless that is 0.
    fn pair(&self, from: usize, to: usize) -> Option<([f64; 3], f64)> {
        let (mut offset, width) = ([0.0; 3], self.width());
        for (axis, offset) in offset[..width].iter_mut().enumerate() {
            let [from, to] = [from, to].map(|it| self.positions[it * width + axis]);
            *offset = to - from;
        }
        let square = offset.iter().map(|it| it * it).sum::<f64>() + self.softening.powi(2);
        (square > 0.0).then(|| (offset, square.sqrt()))
    }

    /// One body's acceleration, and the sum of its terms' lengths.
    pub fn acceleration(&self, body: usize) -> ([f64; 3], f64) {
        let (mut sum, mut lost, mut size) = ([0.0; 3], [0.0; 3], 0.0);
        for (other, &mass) in self.masses.iter().enumerate() {
            let Some((offset, distance)) = self.pair(body, other) else { continue };
            let pull = match self.law {
                Law::Gravity => self.constant * mass / distance.powi(3),
                Law::Repulsion => -self.constant * mass / distance.powi(2),
            };
            // Kahan's sum, or a crowd's rounding here would be above the tolerance.
            for ((sum, lost), offset) in sum.iter_mut().zip(&mut lost).zip(offset) {
                let (before, term) = (*sum, pull * offset - *lost);
                *sum += term;
                *lost = (*sum - before) - term;
            }
            size += pull.abs() * offset.iter().map(|it| it * it).sum::<f64>().sqrt();
        }
        (sum, size)
    }

    /// The kinetic and potential energy, each with the sum of its terms' sizes.
    pub fn energy(&self) -> [(f64, f64); 2] {
        let Self { masses, velocities, .. } = self;
        let moving = velocities.chunks(self.width()).zip(masses);
        let kinetic =
            moving.map(|(v, mass)| mass * v.iter().map(|v| v * v).sum::<f64>() / 2.0).sum();
        let (mut potential, mut size) = (0.0, 0.0);
        for (body, mass) in masses.iter().enumerate() {
            let mut own = 0.0;
            for (other, others) in masses[..body].iter().enumerate() {
                let Some((_, distance)) = self.pair(body, other) else { continue };
                let (depth, least) = match self.law {
                    Law::Gravity => (1.0 / distance, 0.0),
                    Law::Repulsion => (distance.ln(), 1.0),
                };
                let factor = self.constant * mass * others;
                own -= factor * depth;
                size += factor.abs() * depth.abs().max(least);
            }
            potential += own;
        }
        [(kinetic, kinetic), (potential, size)]
    }

    /// Kick, drift, kick.
    pub fn leapfrog(&mut self, step: f64) {
        self.kick(step / 2.0);
        self.positions.iter_mut().zip(&self.velocities).for_each(|(x, v)| *x += v * step);
        self.kick(step / 2.0);
    }

    fn kick(&mut self, time: f64) {
        let width = self.width();
        for body in 0..self.masses.len() {
            let (acceleration, _) = self.acceleration(body);
            let velocity = &mut self.velocities[body * width..][..width];
            velocity.iter_mut().zip(acceleration).for_each(|(v, a)| *v += a * time);
        }
    }
}
