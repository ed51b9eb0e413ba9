//! The best basins that searches from different starts have ended in.

use zekit_checkpoint::{Archive, Damage, FINITE};

use super::record::SAME_BASIN;
use crate::candidate::append;
use crate::geometry::add_scaled;
use crate::{Random, Score, Space};

/// How many are kept. [Strides](Basins::stride) need more to choose from than blends do.
pub(super) fn capacity(space: &Space) -> usize {
    if space.has_integers() { 32 } else { 12 }
}

/// Best first.
#[derive(Default)]
pub(super) struct Basins {
    points: Vec<f64>,
    values: Vec<f64>,
}

impl Basins {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn insert(&mut self, space: &Space, point: &[f64], score: Score) {
        let n = space.dimensions();
        let is_known = self
            .points
            .chunks_exact(n)
            .any(|known| space.separation(known, point) < 3.0 * SAME_BASIN);
        if is_known || score.violation != 0.0 || !score.value.is_finite() {
            return;
        }
        let place = self.values.partition_point(|&value| value <= score.value);
        self.values.insert(place, score.value);
        self.points.splice(place * n..place * n, point.iter().copied());
        self.values.truncate(capacity(space));
        self.points.truncate(self.count() * n);
    }

    /// Appends a random mean of the `count` best. Where basins lie in a funnel, the errors by which
    /// they miss its bottom cancel.
    pub fn blend(&self, home: &[f64], count: usize, random: &mut Random, points: &mut Vec<f64>) {
        let (mut offset, mut total) = (vec![0.0; home.len()], 0.3);
        for point in self.points.chunks_exact(home.len()).take(count) {
            let weight = 0.2 + random.uniform();
            for ((offset, to), from) in offset.iter_mut().zip(point).zip(home) {
                *offset += weight * (to - from);
            }
            total += weight;
        }
        add_scaled(append(points, home), 1.0 / total, &offset);
    }

    /// Appends `home`, moved by the way from one basin to another; there must be two. Where whole
    /// numbers are coupled, such ways are the steps that stay in the valley.
    pub fn stride(&self, home: &[f64], random: &mut Random, points: &mut Vec<f64>) {
        let (point, from) = (append(points, home), random.below(self.count()));
        let to = (from + 1 + random.below(self.count() - 1)) % self.count();
        for (basin, sign) in [(from, -1.0), (to, 1.0)] {
            add_scaled(point, sign, &self.points[basin * home.len()..][..home.len()]);
        }
    }

    pub fn exchange(&mut self, space: &Space, archive: &mut Archive) -> Result<(), Damage> {
        archive.vector("values", &mut self.values)?;
        archive.require("values", self.values.len() <= capacity(space))?;
        self.points.resize(self.values.len() * space.dimensions(), 0.0);
        archive.array_in("points", &mut self.points, FINITE)
    }
}
