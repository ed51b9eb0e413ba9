//! An evolution path: a fading sum of the mean's steps.

use zekit_checkpoint::{Archive, Damage};

/// Far beyond what normals can add up to, and far from overflow.
const LONGEST: f64 = 1e6;

/// It is kept in the space of the normals, where it needs no inverse of the covariance.
pub struct Path {
    pub sum: Vec<f64>,
    /// Of each coordinate, were selection random. It rises from 0 to 1.
    pub variance: f64,
    rate: f64,
}

impl Path {
    pub fn new(dimensions: usize, rate: f64) -> Self {
        Self { sum: vec![0.0; dimensions], variance: 0.0, rate }
    }

    /// Fades, and adds `step`. Its `gain` gives it the variance 1, or is 0 to leave it out.
    #[inline(always)]
    pub fn follow(&mut self, step: &[f32], gain: f64) {
        let (kept, fresh) = (1.0 - self.rate, self.rate * (2.0 - self.rate));
        let share = gain * fresh.sqrt();
        for (sum, &step) in self.sum.iter_mut().zip(step) {
            *sum = kept * *sum + share * f64::from(step);
        }
        self.variance = kept * kept * self.variance + if gain > 0.0 { fresh } else { 0.0 };
    }

    pub fn exchange(&mut self, name: &str, archive: &mut Archive) -> Result<(), Damage> {
        archive.within(name, |archive| {
            archive.array_in("sum", &mut self.sum, -LONGEST..=LONGEST)?;
            archive.number_in("variance", &mut self.variance, 0.0..2.0)
        })
    }
}
