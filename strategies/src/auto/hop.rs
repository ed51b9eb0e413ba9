//! Where to start again near the best point: monotonic basin hopping (Leary, 2000).
//!
//! A descent costs many gradients, so a hop first tries a batch of landings and takes the best.

use zekit_checkpoint::{Archive, Damage};

use super::basins::Basins;
use super::survey::Survey;
use crate::candidate::{Row, append};
use crate::geometry::{largest, within};
use crate::polish::Metric;
use crate::{Random, Space};

/// The least number of landings in a line.
const LINE: usize = 32;
const RADII: std::ops::RangeInclusive<f64> = 1e-6..=0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// One coordinate takes any value.
    Axial,
    /// All of them move a little.
    Round,
    /// To the middle of the best basins, or with integers mostly by the way from one to another.
    Blend,
    /// No hop, but probes of the curvature.
    Survey,
}

const KINDS: [(&str, Kind); 4] = [
    ("axial", Kind::Axial),
    ("round", Kind::Round),
    ("blend", Kind::Blend),
    ("survey", Kind::Survey),
];

pub(super) struct Hop {
    pub survey: Survey,
    /// How far a round hop goes, as a fraction of the axes.
    radius: f64,
    /// How likely each kind is, which rises when it pays.
    odds: [f64; 3],
    /// The kind of the last hop, how many of its landings came before the best point if they were
    /// in a line, where it landed, and how far that is.
    kind: Kind,
    before: usize,
    landing: Vec<f64>,
    pub length: f64,
    /// How far descents have been moving from their landings, in lengths of their hops.
    mobility: f64,
}

impl Hop {
    pub fn new(space: &Space) -> Self {
        Self {
            survey: Survey::new(space),
            radius: 0.1,
            odds: [1.0; 3],
            kind: Kind::Round,
            before: 0,
            landing: vec![0.0; space.dimensions()],
            length: 0.0,
            mobility: 1.0,
        }
    }

    /// Whether descents get stuck almost where they begin.
    pub fn is_rugged(&self) -> bool {
        self.mobility < 0.15
    }

    /// Makes blends likely, as there is a new basin to blend.
    pub fn favour_blends(&mut self) {
        self.odds[Kind::Blend as usize] = self.odds[Kind::Blend as usize].max(4.0);
    }

    /// Appends `count` landings around `home`.
    pub fn propose(
        &mut self,
        space: &Space,
        home: &[f64],
        basins: &Basins,
        count: usize,
        random: &mut Random,
        points: &mut Vec<f64>,
    ) {
        let [axial, round, blend] = self.odds;
        let draw =
            random.uniform() * (axial + round + if basins.count() > 2 { blend } else { 0.0 });
        self.kind = KINDS[usize::from(draw >= axial) + usize::from(draw >= axial + round)].1;
        if self.shape(space).is_some() && !self.is_rugged() && self.survey.is_due(space) {
            self.kind = Kind::Survey;
        }
        match self.kind {
            Kind::Survey => Survey::propose(space, home, points),
            Kind::Axial if count == 1 => propose_change(space, home, random, points),
            Kind::Axial => self.propose_line(
                space,
                home,
                count.max(LINE.min(space.batch_rows())),
                random,
                points,
            ),
            Kind::Round => self.propose_round(space, home, count, random, points),
            Kind::Blend if space.has_integers() && basins.count() > 1 && random.below(4) > 0 => {
                (0..count).for_each(|_| basins.stride(home, random, points));
            }
            Kind::Blend => {
                let members = 3 + random.below(basins.count().saturating_sub(2));
                (0..count).for_each(|_| basins.blend(home, members, random, points));
            }
        }
        for row in points.chunks_exact_mut(home.len()) {
            row.iter_mut().zip(&space.axes).for_each(|(value, axis)| *value = axis.snap(*value));
        }
    }

    /// The curvature says nothing of integers, and little beside constraints.
    fn shape(&self, space: &Space) -> Option<&Metric> {
        let is_plain = space.constraints() > 0 || space.has_integers();
        self.survey.metric().filter(|_| !is_plain)
    }

    /// Landings across one axis. A random half of the other coordinates follow along the valley.
    fn propose_line(
        &mut self,
        space: &Space,
        home: &[f64],
        count: usize,
        random: &mut Random,
        points: &mut Vec<f64>,
    ) {
        let index = random.below(home.len());
        let (axis, mut direction) = (space.axes[index], vec![0.0; home.len()]);
        direction[index] = 1.0;
        if let Some(metric) = self.shape(space) {
            let mut free: Vec<usize> = (0..home.len()).collect();
            match random.below(3) {
                0 => free.retain(|&other| other >= index),
                1 => free.retain(|&other| other <= index),
                _ => free.retain(|&other| other == index || random.below(2) == 0),
            }
            if let Some(factor) = metric.factor(&free) {
                direction = factor.colour(&factor.whiten(&direction));
            }
        }
        let phase = random.uniform();
        self.before = 0;
        for row in 0..count {
            let shift = (axis.at((row as f64 + phase) / count as f64) - home[index]) / axis.width();
            self.before += usize::from(shift < 0.0);
            displace(space, append(points, home), shift / direction[index], &direction);
        }
    }

    /// Landings in random directions, which favour those in which the objective rises slowly.
    fn propose_round(
        &self,
        space: &Space,
        home: &[f64],
        count: usize,
        random: &mut Random,
        points: &mut Vec<f64>,
    ) {
        let every: Vec<usize> = (0..home.len()).collect();
        let factor = self.shape(space).and_then(|metric| metric.factor(&every));
        let mut normals = vec![0.0; factor.as_ref().map_or(home.len(), |factor| factor.rank())];
        let radius = self.radius * (0.5 + random.uniform());
        for _ in 0..count {
            random.fill_normal(&mut normals);
            let normals: Vec<f64> = normals.iter().copied().map(f64::from).collect();
            let direction =
                factor.as_ref().map(|factor| factor.colour(&normals)).unwrap_or(normals);
            displace(space, append(points, home), radius / largest(&direction), &direction);
        }
    }

    /// The landing to descend from, unless none has a chance.
    pub fn select<'a>(
        &mut self,
        space: &Space,
        home: Row<'_>,
        rows: &[Row<'a>],
    ) -> Option<Row<'a>> {
        if self.kind == Kind::Survey {
            self.survey.select(space, home, rows);
            // The best point must not be left unpolished.
            let best = rows.iter().min_by(|a, b| a.score.compare(b.score));
            return best.filter(|row| row.score.beats(home.score)).copied();
        }
        // In a line, only a dip can be another basin.
        let is_dip = |index: usize| {
            let beside = [index.wrapping_sub(1), index + 1].map(|other| rows.get(other));
            let is_lowest =
                beside.iter().flatten().all(|other| !other.score.beats(rows[index].score));
            is_lowest && index != self.before && index + 1 != self.before
        };
        let is_line = self.kind == Kind::Axial && rows.len() > 2;
        let eligible = rows.iter().enumerate().filter(|&(index, row)| {
            row.is_finite() && (!is_line || is_dip(index) || row.score.beats(home.score))
        });
        let Some(&row) = eligible.map(|(_, row)| row).min_by(|a, b| a.score.compare(b.score))
        else {
            self.learn_odds(false);
            return None;
        };
        self.landing.copy_from_slice(row.point);
        self.length = space.separation(row.point, home.point);
        Some(row)
    }

    /// Seeks the radius from which some descents come back and most do not.
    pub fn learn(&mut self, space: &Space, end: &[f64], came_back: bool, has_paid: bool) {
        self.learn_odds(has_paid);
        if self.kind == Kind::Round {
            let travel = space.separation(end, &self.landing) / self.length;
            self.mobility += 0.3 * (travel.min(1.0) - self.mobility);
            let factor = if came_back && !has_paid { 1.25 } else { 0.95 };
            self.radius = within(factor * self.radius, *RADII.start(), *RADII.end());
        }
    }

    fn learn_odds(&mut self, has_paid: bool) {
        let Some(odds) = self.odds.get_mut(self.kind as usize) else { return };
        // Blends of the same basins are soon used up.
        let (floor, fading) = if self.kind == Kind::Blend { (0.2, 0.8) } else { (1.0, 0.99) };
        *odds = if has_paid { (*odds + 1.0).min(6.0) } else { (*odds * fading).max(floor) };
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("survey", |archive| self.survey.exchange(archive))?;
        archive.number_in("radius", &mut self.radius, RADII)?;
        archive.array_in("odds", &mut self.odds, 0.1..=10.0)?;
        archive.choice("kind", &mut self.kind, &KINDS)?;
        archive.number("before", &mut self.before)?;
        archive.array("landing", &mut self.landing)?;
        archive.number("length", &mut self.length)?;
        archive.number("mobility", &mut self.mobility)
    }
}

/// One landing: an integer steps to its neighbour, a coordinate takes any value or another's
/// place along its axis, or two change places.
fn propose_change(space: &Space, home: &[f64], random: &mut Random, points: &mut Vec<f64>) {
    let [index, other] = [(); 2].map(|()| random.below(home.len()));
    let (axis, point) = (space.axes[index], append(points, home));
    let fraction =
        |index: usize| (home[index] - space.axes[index].lower) / space.axes[index].width();
    let draw = random.below(4);
    if draw < 2 && !axis.is_continuous() {
        point[index] = axis.step(home[index], [-1.0, 1.0][draw]);
    } else if draw > 0 && (fraction(index) - fraction(other)).abs() > 0.05 {
        point[index] = axis.at(fraction(other));
        if draw == 3 {
            point[other] = space.axes[other].at(fraction(index));
        }
    } else {
        point[index] = axis.at(random.uniform());
    }
}

/// Moves `point` by `length` times `direction`, which is in widths of the axes.
fn displace(space: &Space, point: &mut [f64], length: f64, direction: &[f64]) {
    for ((value, axis), part) in point.iter_mut().zip(&space.axes).zip(direction) {
        *value += length * part * axis.width();
    }
}
