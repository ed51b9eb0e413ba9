//! Follows a search that evaluates its own points, many rounds at a time.

use zekit_kernels::optimize::TRAIL;

use super::{Orders, Track};
use crate::Result;
use crate::optimize::budget::Clock;
use crate::optimize::evaluate::Points;
use crate::optimize::search::{Round, Slice};

impl Track {
    pub(super) fn advance_fused(
        &mut self,
        orders: &mut Orders<'_>,
        clock: &Clock<'_>,
    ) -> Result<()> {
        let (limits, size) = (orders.limits, u64::from(self.population.expect("a rule has one")));
        let affordable =
            (limits.evaluations.saturating_sub(self.finished) / size).clamp(1, (TRAIL - 2).into());
        // No stall can come sooner than this, so none is overrun.
        let patience = limits.stall.map_or(u32::MAX, |stall| stall - (self.rounds - self.anchor.1));
        // A front is compared after every round.
        let patience = if self.frontier.is_some() && limits.stall.is_some() { 1 } else { patience };
        let most =
            (affordable as u32).min(limits.rounds.min(orders.pause) - self.rounds).min(patience);
        // Migrants wait only for the round that is under way.
        let most = if self.migrants.are_waiting() { 1 } else { most };
        // A first population always finishes, but what follows it is on the clock.
        let most = if self.rounds == 0 && limits.seconds.is_finite() { 1 } else { most };
        let round = Round { number: self.rounds, moves: orders.moves, ..Round::default() };
        let fused = self.search.fused().expect("the caller asked");
        fused.advance(
            Slice { round, most, target: limits.target, clock: *clock },
            &mut self.trail,
        )?;
        for place in 0..self.trail.len() {
            self.rounds += 1;
            self.end_batch(size, self.trail[place], orders);
        }
        Ok(())
    }

    /// A standing has only a point's rank, so its constraints are evaluated once more.
    pub(super) fn read_best(&mut self) -> Result<()> {
        let Some(&score) = self.trail.last() else { return Ok(()) };
        self.search.fused().expect("it has advanced").best(&mut self.best.x)?;
        self.best.score = score;
        self.read_front()?;
        if self.model.constraints() > 0 && !score.has_failed() {
            self.results.open(1)?;
            let points = Points { on_host: &self.best.x, on_device: None };
            let evaluated = self.evaluator.evaluate(
                points,
                &mut self.results,
                1,
                &Clock::unlimited(&false.into()),
            );
            self.best.constraints.copy_from_slice(self.results.constraints(0));
            self.best.score = self.results.scores[0];
            self.results.close();
            evaluated?;
        }
        self.trail.clear();
        Ok(())
    }
}
