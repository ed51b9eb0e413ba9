//! The schedule of one population: how it shrinks, and how much violation it overlooks.

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::math::Function;

use crate::candidate::exchange_score;
use crate::geometry::within;
use crate::{Allowance, Score};

/// The part of an epoch, and the most generations, in which some violation is overlooked.
const LENIENT_PART: f64 = 0.6;
const LENIENT_GENERATIONS: f64 = 1000.0;

pub(super) struct Epoch {
    /// The population at its start.
    pub size: usize,
    /// The evaluations that it plans for, unless the allowance is less. Infinite to use all of that.
    pub horizon: f64,
    pub evaluations: u64,
    pub generations: u64,
    /// How much of it has passed, from 0 to 1.
    pub progress: f64,
    /// The violation that was overlooked at its start.
    pub first_leniency: f64,
    /// The score of its best individual, and the generations since that improved.
    pub best: Score,
    pub stalled: u64,
}

impl Epoch {
    pub fn new(size: usize, horizon: f64) -> Self {
        Self {
            size,
            horizon,
            evaluations: 0,
            generations: 0,
            progress: 0.0,
            first_leniency: 0.0,
            best: Score::FAILED,
            stalled: 0,
        }
    }

    /// Reckons its progress by whichever limit is nearest.
    pub fn pace(&mut self, left: Allowance) {
        let part = |spent: u64, left: Option<u64>| {
            left.map_or(0.0, |left| spent as f64 / (spent as f64 + left as f64))
        };
        let parts =
            [part(self.evaluations, left.evaluations), part(self.generations, left.batches)];
        let planned = self.evaluations as f64 / self.horizon;
        self.progress = within(parts.into_iter().fold(planned, f64::max), self.progress, 1.0);
    }

    /// The population now, on a straight line down to `least`.
    pub fn population(&self, least: usize) -> usize {
        least + (self.size.saturating_sub(least) as f64 * (1.0 - self.progress)).round() as usize
    }

    /// The violation that counts as none: the ε of Takahama and Sakai (2010).
    pub fn leniency(&self) -> f64 {
        let time =
            (self.progress / LENIENT_PART).max(self.generations as f64 / LENIENT_GENERATIONS);
        if time >= 1.0 || self.first_leniency == 0.0 {
            return 0.0;
        }
        // The power that leaves 1e-5 when a twentieth of the time is left.
        let power = (5.0 + Function::Log10.apply(self.first_leniency, 0.0)) / 1.301;
        self.first_leniency * Function::Pow.apply(1.0 - time, within(power, 3.0, 10.0))
    }

    pub fn exchange(&mut self, archive: &mut Archive, largest: usize) -> Result<(), Damage> {
        archive.within("epoch", |archive| {
            archive.number_in("size", &mut self.size, ..=largest)?;
            archive.number_in("horizon", &mut self.horizon, 0.0..)?;
            archive.number("evaluations", &mut self.evaluations)?;
            archive.number("generations", &mut self.generations)?;
            archive.number_in("progress", &mut self.progress, 0.0..=1.0)?;
            archive.number_in("first_leniency", &mut self.first_leniency, 0.0..=f64::MAX)?;
            archive.number("stalled", &mut self.stalled)?;
            exchange_score("best", &mut self.best, archive)
        })
    }
}
