//! Runs of CMA-ES, which are cut short once they are plainly not going to win.

use zekit_checkpoint::{Archive, Damage};

use super::record::{Record, SAME_BASIN};
use crate::cma::{Covariance, Run, Start};
use crate::{Outcomes, Score, Space};

/// Generations between looks at a run's prospects.
const REVIEW: u64 = 10;

/// Where a run ended.
pub(super) struct Ending {
    pub score: Score,
    pub centre: Vec<f64>,
    /// Whether it was closing in on the best point.
    pub is_home: bool,
}

#[derive(Default)]
pub(super) struct Cloud {
    pub run: Option<Run>,
    /// The best value of the generation that was last reviewed.
    reviewed: f64,
    /// The least spread that was a good deal less than the one before, and its generation.
    narrowest: f64,
    narrowed_at: u64,
    /// Whether the run ends once it stops narrowing. Otherwise it may follow a long valley.
    is_brief: bool,
}

impl Cloud {
    pub fn begin(&mut self, space: &Space, start: &Start<'_>, is_brief: bool) {
        self.is_brief = is_brief;
        self.run = None;
        self.run = Some(Run::new(space, start));
        (self.reviewed, self.narrowest, self.narrowed_at) = (f64::INFINITY, f64::INFINITY, 0);
    }

    /// Learns from a generation. A run that `is_wide` does not repeat the work of the polish.
    pub fn select(
        &mut self,
        space: &Space,
        outcomes: Outcomes<'_>,
        record: &Record,
        is_wide: bool,
    ) -> Option<Ending> {
        let (run, rival) = (self.run.as_mut()?, record.best.score);
        run.select(outcomes);
        if run.ending().is_none() && !run.generations().is_multiple_of(REVIEW) {
            return None;
        }
        let values = outcomes.scores.iter().map(|score| score.value);
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let movement = values.fold(least, f64::max) - least + (self.reviewed - least).abs();
        self.reviewed = least;
        let is_behind = rival.violation == 0.0 && rival.beats(run.best());
        let is_hopeless = is_behind && least - rival.value > 8.0 * movement;

        let (spread, mut centre) = (run.spread(), vec![0.0; space.dimensions()]);
        run.centre(&mut centre);
        let is_home =
            spread < SAME_BASIN && space.separation(&centre, &record.best.point) < SAME_BASIN;
        let is_redundant = is_wide && is_home && is_behind && record.is_stationary;

        if spread < 0.5 * self.narrowest {
            (self.narrowest, self.narrowed_at) = (spread, run.generations());
        }
        let n = space.dimensions() as f64;
        let patience = 30.0 + n * (2.0 + 30.0 / run.population() as f64);
        let patience = patience * if self.narrowest < 1e-5 { 1.5 } else { 4.0 };
        let is_stuck =
            run.generations().saturating_sub(self.narrowed_at) as f64 > patience && self.is_brief;
        let has_ended = run.ending().is_some() || is_hopeless || is_redundant || is_stuck;
        has_ended.then(|| Ending { score: run.best(), centre, is_home })
    }

    pub fn exchange(&mut self, space: &Space, archive: &mut Archive) -> Result<(), Damage> {
        let mut has_run = self.run.is_some();
        archive.flag("has_run", &mut has_run)?;
        archive.number("reviewed", &mut self.reviewed)?;
        archive.number("narrowest", &mut self.narrowest)?;
        archive.number("narrowed_at", &mut self.narrowed_at)?;
        archive.flag("is_brief", &mut self.is_brief)?;
        if has_run && self.run.is_none() {
            let centre: Vec<f64> = space.axes.iter().map(|axis| axis.at(0.5)).collect();
            self.run = Some(Run::new(
                space,
                &Start { covariance: covariance(space), ..Start::new(&centre) },
            ));
        }
        self.run
            .as_mut()
            .map_or(Ok(()), |run| archive.within("run", |archive| run.exchange(archive)))
    }
}

/// The polish learns correlations far sooner than CMA-ES can in many dimensions.
pub(super) fn covariance(space: &Space) -> Covariance {
    if space.dimensions() <= 100 { Covariance::Full } else { Covariance::Diagonal }
}
