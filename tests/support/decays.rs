//! A batch of decays, and a plain search for each one's least sum of squares.

use zekit::Device;
use zekit::fit::Fit;

use crate::support::Random;

pub const ROWS: usize = 23;

pub struct Decays {
    pub x: Vec<f64>,
    /// Set after set.
    pub y: Vec<f64>,
}

impl Decays {
    pub fn new(sets: usize) -> Self {
        let (x, mut random) = (Vec::from_iter((0..ROWS).map(|row| row as f64 / 4.0)), Random(3));
        let mut y = Vec::new();
        for _ in 0..sets {
            let [a, k, c] = [4.0, 1.5, 0.0].map(|middle| middle + random.within(1.0));
            y.extend(x.iter().map(|x| a * (-k * x).exp() + c + random.within(0.05)));
        }
        Self { x, y }
    }

    /// Its parameters are `a`, `k` and `c`, and have no start.
    pub fn fit(&self, device: &Device) -> Fit {
        let mut fit = Fit::new(Some(device), "y = a*exp(-k*x) + c");
        let any = [f64::NEG_INFINITY, f64::INFINITY];
        for (name, [lower, upper]) in [("a", any), ("k", [0.01, 20.0]), ("c", any)] {
            fit.add_parameter(name, 1, lower, upper).unwrap();
        }
        fit.set_data("x", &self.x, 1).unwrap();
        fit.set_data("y", &self.y, self.y.len() / ROWS).unwrap();
        fit
    }

    /// A set's best `k` and its sum of squares, by thirds over `k` and a regression for the rest.
    pub fn minimum(&self, set: usize) -> [f64; 2] {
        let centred = |values: Vec<f64>| {
            let mean = values.iter().sum::<f64>() / ROWS as f64;
            Vec::from_iter(values.into_iter().map(|value| value - mean))
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let y = centred(self.y[set * ROWS..][..ROWS].to_vec());
        let squares = |k: f64| {
            let u = centred(self.x.iter().map(|x| (-k * x).exp()).collect());
            let a = dot(&u, &y) / dot(&u, &u);
            u.iter().zip(&y).map(|(u, y)| (y - a * u).powi(2)).sum::<f64>()
        };
        let [k, _] = (0..50).fold([0.1, 5.0], |[low, high], _| {
            let [left, right] = [1.0, 2.0].map(|thirds| low + (high - low) * thirds / 3.0);
            if squares(left) < squares(right) { [low, right] } else { [left, high] }
        });
        [k, squares(k)]
    }
}
