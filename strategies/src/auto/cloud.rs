//! Runs of CMA-ES, which are cut short once they are plainly not going to win.

use zekit_checkpoint::{Archive, Damage};

use crate::cma::{Covariance, Run, Start};
use crate::{Outcomes, Score, Space};

/// Generations between looks at a run's prospects.
const REVIEW: u64 = 10;

#[derive(Default)]
pub(super) struct Cloud {
    pub run: Option<Run>,
    /// The best value of the generation that was last reviewed.
    reviewed: f64,
}

impl Cloud {
    pub fn begin(&mut self, space: &Space, start: &Start<'_>) {
        self.run = None;
        self.run = Some(Run::new(space, start));
        self.reviewed = f64::INFINITY;
    }

    /// Learns from a generation, and gives the run's best score if it has ended.
    pub fn select(&mut self, outcomes: Outcomes<'_>, rival: Score) -> Option<Score> {
        let run = self.run.as_mut()?;
        run.select(outcomes);
        let mut has_ended = run.ending().is_some();
        if run.generations().is_multiple_of(REVIEW) && rival.violation == 0.0 {
            let values = outcomes.scores.iter().map(|score| score.value);
            let least = values.clone().fold(f64::INFINITY, f64::min);
            let movement = values.fold(least, f64::max) - least + (self.reviewed - least).abs();
            has_ended |= rival.beats(run.best()) && least - rival.value > 20.0 * movement;
            self.reviewed = least;
        }
        has_ended.then(|| run.best())
    }

    pub fn exchange(&mut self, space: &Space, archive: &mut Archive) -> Result<(), Damage> {
        let mut has_run = self.run.is_some();
        archive.flag("has_run", &mut has_run)?;
        archive.number("reviewed", &mut self.reviewed)?;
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
