//! The curvature at the best point, which shapes the hops from it.

use zekit_checkpoint::{Archive, Damage};

use super::record::SAME_BASIN;
use crate::Space;
use crate::candidate::{Row, append};
use crate::polish::Metric;

/// The most dimensions in which a whole Hessian costs no more than a few descents.
const MOST_MEASURED: usize = 40;
/// How many hops make do with what BFGS learnt, before the Hessian is measured.
const TRUSTED_HOPS: u32 = 3;

pub(super) struct Survey {
    metric: Metric,
    /// Where it holds. Empty if nowhere.
    site: Vec<f64>,
    /// Hops since it was adopted.
    hops: u32,
}

impl Survey {
    pub fn new(space: &Space) -> Self {
        Self { metric: Metric::new(space.dimensions()), site: Vec::new(), hops: 0 }
    }

    pub fn metric(&self) -> Option<&Metric> {
        (!self.site.is_empty()).then_some(&self.metric)
    }

    /// Takes over what a descent has learnt, if it ended in another basin.
    pub fn adopt(&mut self, space: &Space, site: &[f64], metric: &Metric) {
        if self.site.is_empty() || space.separation(site, &self.site) > SAME_BASIN {
            self.metric.clone_from(metric);
            (self.site, self.hops) = (site.to_vec(), 0);
        }
    }

    /// Counts a hop, and says whether it is time to measure instead.
    pub fn is_due(&mut self, space: &Space) -> bool {
        self.hops = self.hops.saturating_add(1);
        self.hops == TRUSTED_HOPS + 1 && (2..=MOST_MEASURED).contains(&space.dimensions())
    }

    /// Appends a step along each axis, and then every sum of two steps.
    pub fn propose(space: &Space, home: &[f64], points: &mut Vec<f64>) {
        let length = if space.is_single { 3e-3 } else { 1e-4 };
        let nudge = |point: &mut [f64], index: usize| {
            let axis = space.axes[index];
            let step = (length * axis.width()).copysign(axis.at(0.5) - home[index]);
            point[index] = axis.clamp(point[index] + step);
        };
        (0..home.len()).for_each(|index| nudge(append(points, home), index));
        for [i, j] in pairs(home.len()) {
            let point = append(points, home);
            nudge(point, i);
            nudge(point, j);
        }
    }

    /// Takes the Hessian that the batch shows, if it is that of a minimum.
    pub fn select(&mut self, space: &Space, home: Row<'_>, rows: &[Row<'_>]) {
        let n = space.dimensions();
        let Some((singles, doubles)) = rows.split_at_checked(n) else { return };
        let step = |i: usize| (singles[i].point[i] - home.point[i]) / space.axes[i].width();
        let rise = |row: &Row<'_>| row.score.value - home.score.value;
        let mut hessian = vec![0.0; n * n];
        for ([i, j], both) in pairs(n).zip(doubles) {
            let entry = (rise(both) - rise(&singles[i]) - rise(&singles[j])) / (step(i) * step(j));
            (hessian[i * n + j], hessian[j * n + i]) = (entry, entry);
        }
        self.metric.replace(hessian);
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        self.metric.exchange(archive)?;
        archive.vector("site", &mut self.site)?;
        archive.number("hops", &mut self.hops)
    }
}

fn pairs(n: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..n).flat_map(|i| (0..=i).map(move |j| [i, j]))
}
