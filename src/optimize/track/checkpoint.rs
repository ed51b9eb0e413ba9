//! Saves a track, and restores it.

use zekit_checkpoint::Archive;
use zekit_strategies::Score;

use super::{Found, Track};
use crate::Result;

impl Found {
    pub fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        archive.array("x", &mut self.x)?;
        archive.array("constraints", &mut self.constraints)?;
        exchange_score(archive, "score", &mut self.score)
    }
}

fn exchange_score(archive: &mut Archive, name: &str, score: &mut Score) -> Result<()> {
    let mut pair = [score.value, score.violation];
    archive.array(name, &mut pair)?;
    *score = Score { value: pair[0], violation: pair[1] };
    Ok(archive.require(name, pair[0].is_nan() == pair[1].is_nan())?)
}

impl Track {
    pub fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        self.read_best()?;
        self.open_proposed()?;
        if self.is_front_behind {
            self.read_front()?;
        }
        archive.number_in("rounds", &mut self.rounds, ..u32::MAX)?;
        archive.number_in("evaluations", &mut self.finished, ..1 << 62)?;
        archive.within("best", |archive| self.best.exchange(archive))?;
        exchange_score(archive, "stall_score", &mut self.anchor.0)?;
        archive.number_in("stall_round", &mut self.anchor.1, ..=self.rounds)?;
        let mut open = self.results.count();
        archive.number("open", &mut open)?;
        self.migrants.exchange(&self.model, archive)?;
        let is_round = !self.migrants.are_arriving();
        // A fused search has no batches, and so makes that generation again.
        open *= usize::from(!is_round || self.search.fused().is_none());
        if let Some(frontier) = &mut self.frontier {
            archive.within("front", |archive| frontier.exchange(archive))?;
        }
        self.round.number = self.rounds;
        if open > 0 {
            archive.number("open_seed", &mut self.round.moves.seed)?;
            archive.array("open_parameters", &mut self.round.moves.parameters)?;
        }
        let proposed = if is_round { open } else { 0 };
        archive.within("search", |archive| self.search.exchange(archive, self.round, proposed))?;
        if !is_round {
            let count = self.fetch_migrants()?.len() / self.model.dimensions();
            let is_between = self.rounds > 0 && self.search.is_between(self.rounds);
            archive.require("open", is_between && (open == count || open == 0))?;
        }
        if open == 0 {
            return Ok(());
        }
        if archive.is_restoring() {
            if is_round {
                self.fetch(open)?;
            }
            self.results.open(open)?;
        }
        archive.within("results", |archive| self.results.exchange(archive))?;
        archive.number_in("issued", &mut self.issued, ..=open)?;
        let mut has_best = self.best_row.is_some();
        archive.flag("holds_best", &mut has_best)?;
        self.best_row = self.results.leader.filter(|_| has_best);
        Ok(())
    }
}
