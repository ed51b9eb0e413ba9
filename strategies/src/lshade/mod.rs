//! Differential evolution that adapts its parameters and shrinks its population (Tanabe and
//! Fukunaga, 2014). `docs/lshade.md` describes it.

mod epoch;
mod history;

use zekit_checkpoint::{Archive, Damage};

use crate::candidate::{exchange_score, is_consistent};
use crate::{Allowance, Outcomes, Random, Score, Space, Strategy};
use epoch::Epoch;
use history::{History, Success};

const STREAM: u32 = 0x6c73_6864;
/// The least population with which a mutant can be made.
const LEAST: usize = 4;
/// The paper's settings: the first population per dimension, the part of it that guides the
/// mutants, and the archive's size in populations.
const PER_DIMENSION: usize = 18;
const ELITE: f64 = 0.11;
const ARCHIVE: f64 = 2.6;
/// No population is chosen or grown beyond this many coordinates.
const MOST_COORDINATES: usize = 1 << 21;
/// Evaluations for each individual in a first epoch that has no allowance to follow.
const FIRST_HORIZON: f64 = 120.0;

/// What may be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LShadeOptions {
    /// The first population: at least 4. By default 18 for each dimension, or fewer if the
    /// evaluations are few or the dimensions many.
    pub population: Option<usize>,
}

/// L-SHADE with restarts.
pub struct LShade {
    space: Space,
    options: LShadeOptions,
    /// What a population shrinks to.
    least: usize,
    random: Random,
    history: History,
    epoch: Epoch,
    /// How many epochs have ended, and how many of the last in a row found nothing better.
    epochs: u64,
    fruitless: u64,
    /// The best score of those.
    record: Score,
    /// The population, which is empty between epochs.
    points: Vec<f64>,
    scores: Vec<Score>,
    /// Parents that were replaced.
    archive: Vec<f64>,
    /// The weight and the crossover rate of each trial that is being evaluated.
    parameters: Vec<f64>,
    /// Indices of the population, best first. Like `words`, it is no part of the state.
    order: Vec<usize>,
    words: Vec<u32>,
}

fn usual_population(space: &Space, options: LShadeOptions) -> usize {
    let n = space.dimensions();
    options.population.unwrap_or((PER_DIMENSION * n).min((MOST_COORDINATES / n).max(20))).max(LEAST)
}

fn largest_population(space: &Space, options: LShadeOptions) -> usize {
    let usual = usual_population(space, options);
    usual.saturating_mul(16).min(MOST_COORDINATES / space.dimensions()).max(usual)
}

/// `score` with a violation of up to `leniency` overlooked.
fn pardon(score: Score, leniency: f64) -> Score {
    if score.violation <= leniency { Score { violation: 0.0, ..score } } else { score }
}

impl LShade {
    /// Its first population is the starting points, and uniform ones.
    pub fn new(space: &Space, options: LShadeOptions) -> Self {
        Self {
            space: space.clone(),
            options,
            least: LEAST,
            random: Random::new(space.seed, STREAM, space.level),
            history: History::new(),
            epoch: Epoch::new(0, 0.0),
            epochs: 0,
            fruitless: 0,
            record: Score::FAILED,
            points: Vec::new(),
            scores: Vec::new(),
            archive: Vec::new(),
            parameters: Vec::new(),
            order: Vec::new(),
            words: Vec::new(),
        }
    }

    /// The same, with a population that never falls below `least`, which is at most the first.
    pub(crate) fn shrinking_to(self, least: usize) -> Self {
        Self { least: least.max(LEAST), ..self }
    }

    /// The most memory that it may come to need, its batches included.
    pub fn bytes(space: &Space, options: &LShadeOptions) -> u64 {
        let n = space.dimensions();
        let rows = largest_population(space, *options).saturating_add(space.starts.len() / n);
        // The archive may have twice the room that it uses.
        (rows as u64 + 1).saturating_mul(64 * n as u64 + 96)
    }

    /// The best score of the epoch that has just ended, if one has.
    pub(crate) fn ending(&self) -> Option<Score> {
        (self.scores.is_empty() && self.epochs > 0).then_some(self.epoch.best)
    }

    fn begin_epoch(&mut self, left: Allowance, points: &mut Vec<f64>) {
        let (usual, is_first) = (usual_population(&self.space, self.options), self.epochs == 0);
        let grown =
            if is_first { usual } else { self.epoch.size.saturating_add(self.epoch.size / 2) };
        let mut size = grown.min(largest_population(&self.space, self.options));
        if let Some(left) =
            left.evaluations.filter(|_| !is_first || self.options.population.is_none())
        {
            size = size.min((left / 25).clamp(8, 1 << 30) as usize);
        }
        size = size.max(self.least);
        let horizon = match is_first {
            true if left != Allowance::default() => f64::INFINITY,
            true => FIRST_HORIZON * size as f64,
            false => (2.0 * self.epoch.evaluations as f64).max(FIRST_HORIZON * size as f64),
        };
        (self.epoch, self.history) = (Epoch::new(size, horizon), History::new());
        self.archive.clear();
        if is_first {
            points.extend(&self.space.starts);
        }
        while points.len() < size * self.space.dimensions() {
            points.extend(self.space.axes.iter().map(|axis| axis.at(self.random.uniform())));
        }
    }

    /// Ranks the population, and drops those that the schedule has no room for.
    fn rank(&mut self) {
        let (n, leniency) = (self.space.dimensions(), self.epoch.leniency());
        let score = |index: usize| pardon(self.scores[index], leniency);
        self.order.clear();
        self.order.extend(0..self.scores.len());
        self.order.sort_unstable_by(|&a, &b| score(a).compare(score(b)).then(a.cmp(&b)));
        let size = self.epoch.population(self.least).min(self.scores.len());
        let (kept, dropped) = self.order.split_at_mut(size);
        let holes = dropped.iter().filter(|&&index| index < size);
        for (index, &hole) in kept.iter_mut().filter(|index| **index >= size).zip(holes) {
            self.points.copy_within(*index * n..(*index + 1) * n, hole * n);
            self.scores[hole] = self.scores[*index];
            *index = hole;
        }
        self.points.truncate(size * n);
        self.scores.truncate(size);
        while self.archive.len() / n > self.archive_size() {
            let (last, hole) = (self.archive.len() - n, self.random.below(self.archive.len() / n));
            self.archive.copy_within(last.., hole * n);
            self.archive.truncate(last);
        }
    }

    fn archive_size(&self) -> usize {
        (ARCHIVE * self.scores.len() as f64).round() as usize
    }

    /// Makes a trial for each individual by current-to-pbest/1/bin.
    fn breed(&mut self, trials: &mut Vec<f64>) {
        let (n, size) = (self.space.dimensions(), self.scores.len());
        let elite = ((ELITE * size as f64).round() as usize).max(2);
        let mut normals = vec![0.0; size];
        self.random.fill_normal(&mut normals);
        self.words.resize(size * n, 0);
        self.random.fill_words(&mut self.words);
        self.parameters.clear();
        trials.resize(size * n, 0.0);
        let row = |index: usize| match index.checked_sub(size) {
            None => &self.points[index * n..][..n],
            Some(index) => &self.archive[index * n..][..n],
        };
        let draws = self.words.chunks_exact_mut(n).zip(normals);
        for (index, (trial, (words, normal))) in trials.chunks_exact_mut(n).zip(draws).enumerate() {
            let random = &mut self.random;
            let [weight, rate] = self.history.draw(random, normal.into());
            self.parameters.extend([weight, rate]);
            let skip = |draw: usize, taken: usize| draw + usize::from(draw >= taken);
            let first = skip(random.below(size - 1), index);
            let second = random.below(size + self.archive.len() / n - 2);
            let second = skip(skip(second, index.min(first)), index.max(first));
            let (own, guide) = (row(index), row(self.order[random.below(elite)]));
            let (first, second, axes) = (row(first), row(second), &self.space.axes[..n]);
            words[random.below(n)] = 0;
            let threshold = (rate * f64::from(u32::MAX)) as u32;
            for i in 0..n {
                let mutant =
                    own[i] + weight * (guide[i] - own[i]) + weight * (first[i] - second[i]);
                let inside = axes[i].clamp(mutant);
                let repaired =
                    if inside == mutant { mutant } else { own[i] + 0.5 * (inside - own[i]) };
                trial[i] = if words[i] <= threshold { repaired } else { own[i] };
            }
        }
    }

    fn adopt(&mut self, points: &[f64], scores: &[Score]) {
        self.points.extend(points);
        self.scores.extend(scores);
        let mut violations: Vec<f64> =
            scores.iter().map(|score| score.violation).filter(|sum| sum.is_finite()).collect();
        violations.sort_unstable_by(f64::total_cmp);
        self.epoch.first_leniency = violations.get(violations.len() / 5).copied().unwrap_or(0.0);
    }

    /// Lets each trial replace its parent, unless it is worse.
    fn compete(&mut self, trials: &[f64], scores: &[Score]) {
        let (n, leniency, room) =
            (self.space.dimensions(), self.epoch.leniency(), self.archive_size());
        let mut successes = Vec::with_capacity(scores.len());
        let parents = self.points.chunks_exact_mut(n).zip(&mut self.scores);
        let trials = trials.chunks_exact(n).zip(scores).zip(self.parameters.as_chunks().0);
        for ((parent, old), ((trial, &new), &[weight, rate])) in parents.zip(trials) {
            let (before, after) = (pardon(*old, leniency), pardon(new, leniency));
            if before.beats(after) {
                continue;
            }
            if after.beats(before) {
                let relief = before.violation - after.violation;
                let gain = if relief == 0.0 { before.value - after.value } else { relief };
                successes.push(Success { weight, rate, gain });
                if self.archive.len() / n < room {
                    self.archive.extend(&*parent);
                } else {
                    self.archive[self.random.below(room) * n..][..n].copy_from_slice(parent);
                }
            }
            parent.copy_from_slice(trial);
            *old = new;
        }
        self.history.learn(&successes);
    }

    /// Whether the population has nothing more to give.
    fn has_collapsed(&self) -> bool {
        let (n, epoch, epsilon) = (self.space.dimensions(), &self.epoch, self.space.epsilon());
        let is_alike = |score: &Score| is_close(*score, epoch.best, 8.0 * epsilon);
        let is_here = |point| self.space.separation(point, &self.points[..n]) <= 1e-14;
        let patience = 50 + 10 * n as u64;
        epoch.stalled > 20 && self.scores.iter().all(is_alike)
            || self.points.chunks_exact(n).all(is_here)
            || epoch.stalled > patience && epoch.progress >= 1.0
            || epoch.stalled > 20 * patience
            || epoch.evaluations as f64 > 2.0 * epoch.horizon
    }

    fn end_epoch(&mut self) {
        let (best, tolerance) = (self.epoch.best, self.space.epsilon().sqrt());
        let scale = Score { value: best.value + 1e-12, ..best };
        let is_fruitful = scale.beats(self.record) && !is_close(best, self.record, tolerance);
        self.fruitless = if is_fruitful { 0 } else { self.fruitless.saturating_add(1) };
        if best.beats(self.record) {
            self.record = best;
        }
        self.epochs = self.epochs.saturating_add(1);
        self.points.clear();
        self.scores.clear();
    }
}

/// Whether two scores differ by no more than `tolerance` times their size.
fn is_close(a: Score, b: Score, tolerance: f64) -> bool {
    let close = |a: f64, b: f64| a == b || (a - b).abs() <= tolerance * a.abs().min(b.abs());
    close(a.violation, b.violation) && (a.violation > 0.0 || close(a.value, b.value))
}

impl Strategy for LShade {
    fn propose(&mut self, left: Allowance, points: &mut Vec<f64>) {
        points.clear();
        if self.scores.is_empty() {
            return self.begin_epoch(left, points);
        }
        self.epoch.pace(left);
        self.rank();
        self.breed(points);
    }

    fn select(&mut self, points: &[f64], outcomes: Outcomes<'_>) {
        let scores = outcomes.scores;
        if !self.scores.is_empty() {
            self.compete(points, scores);
        } else if scores.len() >= LEAST {
            self.adopt(points, scores);
        } else {
            return;
        }
        let epoch = &mut self.epoch;
        epoch.evaluations = epoch.evaluations.saturating_add(scores.len() as u64);
        epoch.generations = epoch.generations.saturating_add(1);
        // Feasible points may be lost while violation is overlooked, so that is no stall.
        epoch.stalled = if epoch.leniency() > 0.0 { 0 } else { epoch.stalled.saturating_add(1) };
        for &score in scores {
            if score.beats(epoch.best) {
                (epoch.best, epoch.stalled) = (score, 0);
            }
        }
        if self.has_collapsed() {
            self.end_epoch();
        }
    }

    fn elite(&self, most: usize) -> Vec<f64> {
        let rows = self.scores.iter().zip(self.points.chunks_exact(self.space.dimensions()));
        let mut members = Vec::from_iter(rows.filter(|member| !member.0.has_failed()));
        members.sort_by(|a, b| a.0.compare(*b.0));
        members.into_iter().take(most).flat_map(|member| member.1).copied().collect()
    }

    /// Each replaces the worst individual if it is better, unless its score marks it as a copy.
    fn admit(&mut self, points: &[f64], outcomes: Outcomes<'_>, _: Option<usize>) {
        let n = self.space.dimensions();
        for (point, &score) in points.chunks_exact(n).zip(outcomes.scores) {
            let worst = self.scores.iter().enumerate().max_by(|a, b| a.1.compare(*b.1));
            let Some((index, _)) = worst.filter(|worst| score.beats(*worst.1)) else { continue };
            if !self.scores.contains(&score) {
                self.points[index * n..][..n].copy_from_slice(point);
                self.scores[index] = score;
            }
            if score.beats(self.epoch.best) {
                (self.epoch.best, self.epoch.stalled) = (score, 0);
            }
        }
    }

    fn has_converged(&self) -> bool {
        self.fruitless >= 2
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("lshade", |archive| {
            self.random.exchange(archive)?;
            self.history.exchange(archive)?;
            self.epoch.exchange(archive, largest_population(&self.space, self.options))?;
            archive.number("epochs", &mut self.epochs)?;
            archive.number("fruitless", &mut self.fruitless)?;
            exchange_score("record", &mut self.record, archive)?;
            let mut pairs: Vec<f64> =
                self.scores.iter().flat_map(|score| [score.value, score.violation]).collect();
            archive.vector("scores", &mut pairs)?;
            let scores = pairs.as_chunks().0.iter();
            self.scores = scores.map(|&[value, violation]| Score { value, violation }).collect();
            let size = self.scores.len();
            let is_valid = self.scores.iter().all(|&score| is_consistent(score));
            archive.require("scores", is_valid && (size == 0 || size >= LEAST))?;
            let axes = &self.space.axes;
            for (name, rows) in [("points", &mut self.points), ("archive", &mut self.archive)] {
                archive.vector(name, rows)?;
                let mut values = rows.iter().zip(axes.iter().cycle());
                let is_inside = values.all(|(&value, axis)| axis.clamp(value) == value);
                archive.require(name, is_inside && rows.len().is_multiple_of(axes.len()))?;
            }
            archive.require("points", self.points.len() / axes.len() == size)?;
            archive.vector("parameters", &mut self.parameters)?;
            archive.require("parameters", self.parameters.iter().all(|p| (0.0..=1.0).contains(p)))
        })
    }
}
