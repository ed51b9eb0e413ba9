//! Takes in the points of other searches, and gives them its own.

use super::Track;
use crate::optimize::migration;
use crate::optimize::search::Arrivals;
use crate::{Result, platform};

impl Track {
    /// Whether the open batch is one of migrants, or the next one will be.
    pub(super) fn are_migrants_next(&self) -> bool {
        let is_between = || {
            self.rounds > 0
                && !self.is_open()
                && self.trail.is_empty()
                && self.search.is_between(self.rounds)
        };
        self.migrants.are_arriving() || (self.migrants.are_waiting() && is_between())
    }

    /// Makes the arriving migrants the batch's points, and returns their coordinates.
    pub(super) fn fetch_migrants(&mut self) -> Result<Vec<f64>> {
        self.migrants.batch(&self.model, self.best.precision, &mut self.points)
    }

    /// Offers the evaluated migrants to the search. They count as no round.
    pub(super) fn admit(&mut self) -> Result<()> {
        let coordinates = &self.fetch_migrants()?;
        let arrivals = Arrivals { coordinates, results: &self.results, record: self.best_row };
        self.search.admit(self.round, arrivals)?;
        self.migrants.dismiss();
        // A batch that stays on the device has none here.
        self.points.clear();
        Ok(())
    }

    /// Rows of up to `most` points for other searches.
    pub fn emigrants(&mut self, most: usize) -> Result<Vec<f64>> {
        self.read_best()?;
        let (dimensions, mut rows) = (self.model.dimensions(), Vec::new());
        if self.best.score.has_failed() || most == 0 {
            return Ok(rows);
        }
        if let Some(frontier) = &self.frontier {
            let all = platform::lock(&frontier.collector).front()?.x;
            for place in migration::spread(all.len() / dimensions, most, self.rounds) {
                platform::append(&mut rows, &all[place * dimensions..][..dimensions])?;
            }
            return Ok(rows);
        }
        let elite =
            if self.rounds > 0 { self.search.elite(self.rounds, most)? } else { Vec::new() };
        let others = elite.chunks(dimensions).filter(|point| *point != self.best.x);
        for point in std::iter::once(&self.best.x[..]).chain(others).take(most) {
            platform::append(&mut rows, point)?;
        }
        Ok(rows)
    }
}
