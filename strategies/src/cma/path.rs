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
    gain: f64,
}

impl Path {
    /// Steps are averages of as many normals as `parents`, and fade at `rate`.
    pub fn new(dimensions: usize, rate: f64, parents: f64) -> Self {
        let gain = (rate * (2.0 - rate) * parents).sqrt();
        Self { sum: vec![0.0; dimensions], variance: 0.0, rate, gain }
    }

    /// Fades, and adds `step` if it `counts`.
    #[inline(always)]
    pub fn follow(&mut self, step: &[f32], counts: bool) {
        let (kept, share) = (1.0 - self.rate, f64::from(counts));
        for (sum, &step) in self.sum.iter_mut().zip(step) {
            *sum = kept * *sum + share * self.gain * f64::from(step);
        }
        self.variance = kept * kept * self.variance + share * (1.0 - kept * kept);
    }

    pub fn exchange(&mut self, name: &str, archive: &mut Archive) -> Result<(), Damage> {
        archive.within(name, |archive| {
            archive.array_in("sum", &mut self.sum, -LONGEST..=LONGEST)?;
            archive.number_in("variance", &mut self.variance, 0.0..2.0)
        })
    }
}
