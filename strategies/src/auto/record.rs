//! The best point, and the evidence that there is no better one.

use zekit_checkpoint::{Archive, Damage};

use crate::candidate::Candidate;
use crate::{Score, Space};

/// Points that are nearer than this, as a fraction of every axis, are in the same basin.
pub(super) const SAME_BASIN: f64 = 1e-3;

pub(super) struct Record {
    pub best: Candidate,
    /// Whether a descent found it to be a smooth minimum.
    pub is_stationary: bool,
    /// Whether the last descent to end at the best point stopped on a kink or in noise.
    pub is_rough: bool,
    /// The best point as it was at the last advance that was more than rounding.
    milestone: Candidate,
    /// Evaluations in all, and at that advance.
    pub evaluations: f64,
    advanced_at: f64,
    /// The median of the first sample's values.
    typical: f64,
    /// Searches from independent starts that have ended since the best basin was found, and how
    /// many of them ended in it.
    trials: f64,
    agreements: f64,
}

impl Record {
    pub fn new(space: &Space) -> Self {
        Self {
            best: Candidate::new(space),
            is_stationary: false,
            is_rough: false,
            milestone: Candidate::new(space),
            evaluations: 0.0,
            advanced_at: 0.0,
            typical: 0.0,
            trials: 0.0,
            agreements: 0.0,
        }
    }

    /// Takes the objective's scale from a sample of the whole box.
    pub fn calibrate(&mut self, scores: &[Score]) {
        let mut values: Vec<f64> =
            scores.iter().map(|score| score.value).filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        self.typical = values.get(values.len() / 2).copied().unwrap_or(0.0);
    }

    /// Whether the best point has got better by more than the last digits since this last said so.
    pub fn take_advance(&mut self, space: &Space) -> bool {
        let (new, old) = (self.best.score, self.milestone.score);
        let digits = if space.is_single { 1e-5 } else { 1e-11 };
        let distance = space.separation(&self.best.point, &self.milestone.point);
        let is_slight = if new.violation > 0.0 {
            old.violation - new.violation < 1e-6 * new.violation
        } else {
            old.violation == 0.0 && old.value - new.value < digits * new.value.abs()
        };
        if !new.beats(old) || is_slight || (distance < 1e-8 && old.violation == 0.0) {
            return false;
        }
        if distance > SAME_BASIN && !self.matches(old) {
            (self.trials, self.agreements) = (0.0, 0.0);
        }
        self.milestone.set(self.best.row());
        self.advanced_at = self.evaluations;
        true
    }

    /// How much the objective varies over the box.
    pub fn range(&self) -> f64 {
        (self.typical - self.best.score.value).abs()
    }

    /// Whether `score` is as good as the best, for all practical purposes.
    fn matches(&self, score: Score) -> bool {
        let best = self.best.score;
        if best.violation > 0.0 {
            return score.violation < 1.001 * best.violation;
        }
        // On one great plateau nothing matches, as it says nothing of what a dip may hold.
        let range = self.range();
        let tolerance = (1e-6 * range).min(1e-6 * best.value.abs() + 1e-14 * range);
        score.violation == 0.0 && score.value - best.value < tolerance
    }

    /// Notes where a search from an independent start has ended.
    pub fn witness(&mut self, score: Score, is_home: bool) {
        self.trials += 1.0;
        self.agreements += f64::from(u8::from(is_home || self.matches(score)));
    }

    /// Whether the best point is a smooth minimum that another search has found too.
    pub fn is_confirmed(&self) -> bool {
        self.is_stationary && self.agreements > 0.0
    }

    /// Whether so long has passed without an advance that none is likely.
    pub fn is_settled(&self, space: &Space) -> bool {
        let n = space.dimensions() as f64;
        let patience =
            if self.agreements >= 3.0 && self.trials - self.agreements <= 0.1 * self.trials {
                1000.0 + 100.0 * n
            } else if self.agreements >= 4.0 {
                1500.0 * n
            } else {
                (10_000.0 * n).min(200_000.0 + 300.0 * n)
            };
        self.evaluations - self.advanced_at >= patience.max(self.advanced_at)
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        self.best.exchange("best", archive)?;
        archive.flag("is_stationary", &mut self.is_stationary)?;
        archive.flag("is_rough", &mut self.is_rough)?;
        self.milestone.exchange("milestone", archive)?;
        archive.number_in("evaluations", &mut self.evaluations, 0.0..)?;
        archive.number("advanced_at", &mut self.advanced_at)?;
        archive.number("typical", &mut self.typical)?;
        archive.number("trials", &mut self.trials)?;
        archive.number("agreements", &mut self.agreements)
    }
}
