//! Telling when a run has nothing more to give.

use zekit_checkpoint::{Archive, Damage};

use super::frame::Extent;
use crate::Score;

/// Values this close are alike, unless the objective's own scale is below 1.
const ABSOLUTE_TOLERANCE: f64 = 1e-11;
/// Small differences mean convergence only once some direction is this narrow.
const NARROW: f64 = 1e-5;
/// The ratio of the longest axis to the shortest at which rounding swamps the shortest.
const WORST_ELONGATION: f64 = 1e13;

/// Why a run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its values agree to within their tolerance, or its steps no longer change a coordinate.
    Converged,
    /// It has long neither improved nor narrowed, as happens with noise.
    Stagnated,
    /// Its distribution is too thin for f64.
    IllConditioned,
    /// It has seen one value only, or nothing but failures.
    Flat,
}

/// What a generation shows.
pub struct Generation {
    pub best: Score,
    /// The least and the median of the numbers that it was ranked by.
    pub least: f64,
    pub median: f64,
    pub extent: Extent,
    /// The ratio of the longest axis of the correlations to the shortest.
    pub elongation: f64,
}

pub struct Progress {
    relative_tolerance: f64,
    /// Generations of like values that show convergence.
    window: u64,
    /// Generations without a record that show stagnation.
    patience: u64,
    pub generations: u64,
    pub best: Score,
    pub ending: Option<Ending>,
    /// The first difference between merits that was seen, but at most 1. 0 before that.
    scale: f64,
    /// The range of the least merits of the last `steady` generations.
    band: [f64; 2],
    steady: u64,
    /// The least median merit, and the least width, that counted as a record.
    records: [f64; 2],
    last_record: u64,
}

impl Progress {
    pub fn new(dimensions: usize, population: usize, is_single: bool) -> Self {
        let (n, lambda) = (dimensions as f64, population as f64);
        Self {
            relative_tolerance: if is_single {
                4.0 * f64::from(f32::EPSILON)
            } else {
                64.0 * f64::EPSILON
            },
            window: 10 + (30.0 * n / lambda) as u64,
            patience: 100 + (100.0 * n * n.sqrt() / lambda) as u64,
            generations: 0,
            best: Score::FAILED,
            ending: None,
            scale: 0.0,
            band: [f64::NAN; 2],
            steady: 0,
            records: [f64::INFINITY; 2],
            last_record: 0,
        }
    }

    /// How far from `value` another may be, and be alike.
    pub fn tolerance(&self, value: f64) -> f64 {
        let relative = if value.is_finite() { self.relative_tolerance * value.abs() } else { 0.0 };
        relative.max(ABSOLUTE_TOLERANCE * self.scale)
    }

    /// Takes note of a generation. The first ending stands.
    pub fn note(&mut self, generation: &Generation) {
        let &Generation { best, least, median, extent, elongation } = generation;
        self.generations = self.generations.saturating_add(1);
        if self.scale == 0.0 {
            let difference = (median - least).max((least - self.band[0]).abs());
            self.scale = if difference > 0.0 { difference.min(1.0) } else { 0.0 };
        }
        let is_narrow = extent.narrowest < NARROW * elongation;
        let tolerance = if is_narrow { self.tolerance(least) } else { 0.0 };
        let [low, high] = [self.band[0].min(least), self.band[1].max(least)];
        (self.band, self.steady) = if low == high || high - low <= tolerance {
            ([low, high], self.steady.saturating_add(1))
        } else {
            ([least; 2], 0)
        };

        let has_improved = best.beats(Score { value: self.best.value - tolerance, ..self.best });
        let records = [median < self.records[0] - tolerance, extent.widest < 0.5 * self.records[1]];
        for ((record, is_new), value) in
            self.records.iter_mut().zip(records).zip([median, extent.widest])
        {
            *record = if is_new { value } else { *record };
        }
        if has_improved || records.contains(&true) {
            self.last_record = self.generations;
        }
        if best.beats(self.best) {
            self.best = best;
        }

        let idle = self.generations.saturating_sub(self.last_record);
        let is_idle = idle > self.patience.max(self.generations / 5);
        // Rounding acts as noise once the shortest axis is down to the last places.
        let is_unresolved = extent.ulps < if is_idle { 100.0 * elongation } else { 0.25 };
        self.ending = self.ending.or(if self.steady >= self.window && self.scale == 0.0 {
            Some(Ending::Flat)
        } else if self.steady >= self.window || is_unresolved {
            Some(Ending::Converged)
        } else if elongation > WORST_ELONGATION {
            Some(Ending::IllConditioned)
        } else {
            is_idle.then_some(Ending::Stagnated)
        });
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        let endings = [
            ("none", None),
            ("converged", Some(Ending::Converged)),
            ("stagnated", Some(Ending::Stagnated)),
            ("ill_conditioned", Some(Ending::IllConditioned)),
            ("flat", Some(Ending::Flat)),
        ];
        archive.choice("ending", &mut self.ending, &endings)?;
        archive.number("generations", &mut self.generations)?;
        archive.number("best_value", &mut self.best.value)?;
        archive.number("best_violation", &mut self.best.violation)?;
        archive.number_in("value_scale", &mut self.scale, 0.0..=1.0)?;
        archive.array("band", &mut self.band)?;
        archive.number("steady", &mut self.steady)?;
        archive.array("records", &mut self.records)?;
        archive.number("last_record", &mut self.last_record)
    }
}
