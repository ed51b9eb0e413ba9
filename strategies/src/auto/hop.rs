//! Where to start again near the best point: monotonic basin hopping (Leary, 2000).

use zekit_checkpoint::{Archive, Damage};

use crate::geometry::{largest, within};
use crate::polish::Metric;
use crate::{Random, Space};

const RADII: std::ops::RangeInclusive<f64> = 1e-6..=0.7;

pub(super) struct Hop {
    /// The curvature at the best point, if `has_metric`.
    metric: Metric,
    has_metric: bool,
    /// How far a hop in all coordinates goes, as a fraction of the axes.
    radius: f64,
    /// Whether the last hop was along one axis.
    is_axial: bool,
    /// How far the last hop went.
    pub length: f64,
    /// The part of the hops that are along one axis.
    axial_share: f64,
}

impl Hop {
    pub fn new(space: &Space) -> Self {
        let metric = Metric::new(space.dimensions());
        Self {
            metric,
            has_metric: false,
            radius: 0.1,
            is_axial: false,
            length: 0.0,
            axial_share: 0.5,
        }
    }

    pub fn metric(&self) -> Option<&Metric> {
        self.has_metric.then_some(&self.metric)
    }

    pub fn adopt(&mut self, metric: &Metric) {
        self.metric.clone_from(metric);
        self.has_metric = true;
    }

    pub fn start(&mut self, space: &Space, home: &[f64], random: &mut Random) -> Vec<f64> {
        let mut point = home.to_vec();
        self.is_axial = random.uniform() < self.axial_share;
        if self.is_axial {
            let index = random.below(point.len());
            let axis = space.axes[index];
            let step = axis.step(home[index], if random.below(2) == 0 { -1.0 } else { 1.0 });
            let is_step = !axis.is_continuous() && random.below(2) == 0;
            point[index] = if is_step { step } else { axis.at(random.uniform()) };
        } else {
            let direction = self.direction(space, random);
            let length = self.radius * (0.5 + random.uniform()) / largest(&direction);
            for ((value, axis), part) in point.iter_mut().zip(&space.axes).zip(direction) {
                *value += length * part * axis.width();
            }
        }
        point.iter_mut().zip(&space.axes).for_each(|(value, axis)| *value = axis.snap(*value));
        self.length = space.separation(&point, home);
        point
    }

    /// A random direction that favours those in which the objective rises slowly.
    fn direction(&self, space: &Space, random: &mut Random) -> Vec<f64> {
        let is_plain =
            space.constraints() > 0 || !space.axes.iter().all(|axis| axis.is_continuous());
        let every: Vec<usize> = (0..space.dimensions()).collect();
        let factor = self.metric().filter(|_| !is_plain).and_then(|metric| metric.factor(&every));
        let mut normals = vec![0.0; factor.as_ref().map_or(every.len(), |factor| factor.rank())];
        random.fill_normal(&mut normals);
        let normals: Vec<f64> = normals.into_iter().map(f64::from).collect();
        factor.map(|factor| factor.colour(&normals)).unwrap_or(normals)
    }

    /// Seeks the radius from which some descents come back and most do not.
    pub fn learn(&mut self, came_back: bool, has_paid: bool) {
        if has_paid {
            self.axial_share += 0.25 * (if self.is_axial { 0.9 } else { 0.1 } - self.axial_share);
        } else if !self.is_axial {
            let factor = if came_back { 1.25 } else { 0.95 };
            self.radius = within(factor * self.radius, *RADII.start(), *RADII.end());
        }
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        self.metric.exchange(archive)?;
        archive.flag("has_metric", &mut self.has_metric)?;
        archive.flag("is_axial", &mut self.is_axial)?;
        archive.number_in("radius", &mut self.radius, RADII)?;
        archive.number("length", &mut self.length)?;
        archive.number("axial_share", &mut self.axial_share)
    }
}
