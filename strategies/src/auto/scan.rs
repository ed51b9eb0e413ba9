//! A global search along each axis at once: Brent-STEP (Baudiš and Pošík, 2015).
//!
//! What is known of one axis stays true when another moves, so long as their effects add up. That
//! is checked whenever several move together, and the samples are dropped if it fails.

use zekit_checkpoint::{Archive, Damage};

use crate::candidate::{Candidate, Row, append};
use crate::{Axis, Random, Space};

/// The most axes that are scanned together, and the most samples along one.
const BLOCK: usize = 256;
const DEPTH: usize = 256;

/// Positions along one axis in rising order, each with its value less the base's.
#[derive(Clone, Default)]
struct Profile(Vec<[f64; 2]>);

impl Profile {
    fn insert(&mut self, position: f64, rise: f64) {
        let place = self.0.partition_point(|sample| sample[0] < position);
        self.0.insert(place, [position, rise]);
    }

    /// Where to sample next, unless every value of the grid has been tried.
    fn next(&self, axis: Axis, may_refine: bool, random: &mut Random) -> Option<f64> {
        let rises = self.0.iter().map(|sample| sample[1]).filter(|rise| rise.is_finite());
        let highest = rises.fold(f64::MIN_POSITIVE, f64::max);
        let vertex = may_refine.then(|| self.lowest_vertex(axis, 1e-7 * highest)).flatten();
        vertex.or_else(|| self.easiest_gap(axis, highest, random))
    }

    /// The bottom of the lowest parabola through three samples in a row, if it promises `gain`.
    fn lowest_vertex(&self, axis: Axis, gain: f64) -> Option<f64> {
        let (mut lowest, mut vertex) = (-gain, None);
        for triple in self.0.windows(3) {
            let [[x0, y0], [x1, y1], [x2, y2]] = [triple[0], triple[1], triple[2]];
            if y1 < y0 && y1 < y2 {
                let (before, after) = ((x1 - x0) / (x2 - x0), (x2 - x1) / (x2 - x0));
                let bend = (y2 - y1) / after + (y0 - y1) / before;
                let offset = 0.5 * (after - (y2 - y1) / after / bend);
                let (value, position) = (y1 - bend * offset * offset, x1 + offset * (x2 - x0));
                if value < lowest && ![x0, x1, x2].contains(&axis.snap(position)) {
                    (lowest, vertex) = (value, Some(axis.snap(position)));
                }
            }
        }
        vertex
    }

    /// A point in the gap where the least curvature would hide a better value.
    fn easiest_gap(&self, axis: Axis, highest: f64, random: &mut Random) -> Option<f64> {
        let gain = 1e-4 * highest;
        let depth = |rise: f64| (rise.min(highest).max(0.0) + gain).sqrt();
        let fraction = 0.4 + 0.2 * random.uniform();
        let (first, last) = (self.0.first()?, self.0.last()?);
        // The bounds are taken to be as high as the samples beside them.
        let (mut from, mut from_depth) = (axis.lower, depth(first[1]));
        let (mut easiest, mut choice) = (0.0, None);
        for &[to, rise] in self.0.iter().chain([&[axis.upper, last[1]]]) {
            let to_depth = depth(rise);
            let ease = (to - from) / axis.width() / (from_depth + to_depth);
            if ease > easiest {
                let position = axis.snap(from + fraction * (to - from));
                if from < position && position < to {
                    (easiest, choice) = (ease, Some(position));
                }
            }
            (from, from_depth) = (to, to_depth);
        }
        choice
    }
}

pub(super) struct Scan {
    /// The point that the lines pass through.
    base: Candidate,
    /// The first axis of the block that is being scanned, and a profile for each of its axes.
    first: usize,
    profiles: Vec<Profile>,
    /// Rounds in this block, and the last of them that moved the base.
    rounds: usize,
    fruitful: usize,
    /// How many more rounds than twice that a block gets.
    patience: usize,
    /// The point that joins a round's improvements, if it is to be evaluated, and the value that it
    /// has if they add up.
    combined: Vec<f64>,
    expected: f64,
}

impl Scan {
    pub fn new(space: &Space) -> Self {
        Self {
            base: Candidate::new(space),
            first: 0,
            profiles: Vec::new(),
            rounds: 0,
            fruitful: 0,
            patience: 0,
            combined: Vec::new(),
            expected: 0.0,
        }
    }

    pub fn bytes(space: &Space) -> u64 {
        let n = space.dimensions();
        (n.min(BLOCK) * 4 * DEPTH * 16 + 16 * n + 8 * space.constraints()) as u64
    }

    /// Whether a scan from `best` would only repeat the last.
    pub fn is_spent(&self, space: &Space, best: &Candidate) -> bool {
        self.patience >= DEPTH / 2 && space.separation(&self.base.point, &best.point) < 1e-3
    }

    pub fn begin(&mut self, space: &Space, best: &Candidate) {
        let is_again = self.patience > 0 && space.separation(&self.base.point, &best.point) < 1e-3;
        self.patience = if is_again { DEPTH / 2 } else { DEPTH / 8 };
        self.base.set(best.row());
        self.begin_block(space, 0);
    }

    fn begin_block(&mut self, space: &Space, first: usize) {
        (self.first, self.rounds, self.fruitful) = (first, 0, 0);
        let count = (space.dimensions() - first).min(BLOCK).min(space.batch_rows());
        self.profiles.resize(count, Profile::default());
        self.forget(space);
    }

    fn forget(&mut self, space: &Space) {
        for (index, profile) in (self.first..).zip(&mut self.profiles) {
            profile.0 = vec![[space.axes[index].snap(self.base.point[index]), 0.0]];
        }
    }

    pub fn propose(&mut self, space: &Space, random: &mut Random, points: &mut Vec<f64>) {
        points.extend(&self.combined);
        if points.is_empty() {
            for (index, profile) in (self.first..).zip(&self.profiles) {
                if let Some(position) =
                    profile.next(space.axes[index], self.rounds % 4 != 3, random)
                {
                    append(points, &self.base.point)[index] = position;
                }
            }
        }
        if points.is_empty() {
            self.rounds = DEPTH;
            points.extend(&self.base.point);
        }
        space.confine(points);
    }

    /// Learns from a batch, and says whether the scan has ended.
    pub fn select<'a>(&mut self, space: &Space, rows: impl Iterator<Item = Row<'a>>) -> bool {
        if self.combined.is_empty() {
            self.sample(rows);
        } else {
            self.combined.clear();
            let before = self.base.score.value;
            self.base.improve(rows);
            let (gain, expected) = (before - self.base.score.value, before - self.expected);
            let rounding = 1e3 * space.epsilon() * before.abs();
            if (gain - expected).abs() > 0.1 * expected + rounding {
                self.forget(space);
            }
        }
        if !self.combined.is_empty() || self.rounds < (2 * self.fruitful + self.patience).min(DEPTH)
        {
            return false;
        }
        self.begin_block(space, self.first + self.profiles.len());
        self.profiles.is_empty()
    }

    fn sample<'a>(&mut self, rows: impl Iterator<Item = Row<'a>>) {
        let base = self.base.score;
        let (mut best, mut moves) = (None::<Row<'_>>, Vec::new());
        self.expected = base.value;
        for row in rows {
            let mut axes = (self.first..).zip(&mut self.profiles);
            let Some((index, profile)) = axes.find(|(i, _)| row.point[*i] != self.base.point[*i])
            else {
                continue;
            };
            let is_usable = row.is_finite() && row.score.violation == 0.0;
            let rise = if is_usable { row.score.value - base.value } else { f64::INFINITY };
            profile.insert(row.point[index], rise);
            if rise < 0.0 {
                profile.0.iter_mut().for_each(|sample| sample[1] -= rise);
                self.expected += rise;
                moves.push((index, row.point[index]));
                best = best.filter(|best| best.score.beats(row.score)).or(Some(row));
            }
        }
        self.rounds += 1;
        if self.base.improve(best) {
            self.fruitful = self.rounds;
        }
        if moves.len() > 1 {
            self.combined.clone_from(&self.base.point);
            moves.into_iter().for_each(|(index, position)| self.combined[index] = position);
        }
    }

    pub fn exchange(&mut self, space: &Space, archive: &mut Archive) -> Result<(), Damage> {
        let n = space.dimensions();
        self.base.exchange("base", archive)?;
        archive.number_in("first", &mut self.first, ..=n)?;
        archive.number_in("rounds", &mut self.rounds, ..=2 * DEPTH)?;
        archive.number_in("fruitful", &mut self.fruitful, ..=2 * DEPTH)?;
        archive.number_in("patience", &mut self.patience, ..=DEPTH)?;
        archive.number("expected", &mut self.expected)?;
        archive.vector("combined", &mut self.combined)?;
        archive.require("combined", [0, n].contains(&self.combined.len()))?;

        let mut counts: Vec<u32> =
            self.profiles.iter().map(|profile| profile.0.len() as u32).collect();
        let mut samples: Vec<f64> =
            self.profiles.iter().flat_map(|profile| profile.0.as_flattened()).copied().collect();
        archive.vector("counts", &mut counts)?;
        archive.vector("samples", &mut samples)?;
        archive.require("counts", counts.len() <= n - self.first)?;
        let mut pairs = samples.as_chunks().0.iter().copied();
        let profile = |&count: &u32| Profile(pairs.by_ref().take(count as usize).collect());
        self.profiles = counts.iter().map(profile).collect();
        Ok(())
    }
}
