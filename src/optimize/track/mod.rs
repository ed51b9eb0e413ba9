//! One search, its evaluator, and the best point that they have found.

mod checkpoint;
mod fused;
mod migrants;

use std::sync::Arc;

use zekit_strategies::Score;

use super::budget::{Clock, Limits};
use super::evaluate::{Evaluator, Points, Results};
use super::front::{Frontier, SharedCollector};
use super::history::History;
use super::migration::Migrants;
use super::problem::Model;
use super::search::{Moves, Round, Search};
use super::{Precision, Stop};
use crate::{Device, Result, platform};

/// A point that has been evaluated.
pub(super) struct Found {
    pub x: Vec<f64>,
    pub constraints: Vec<f64>,
    /// Failed until there is a point.
    pub score: Score,
    pub precision: Precision,
}

impl Found {
    pub fn none(model: &Model, precision: Precision) -> Result<Self> {
        let (x, constraints) =
            (platform::zeros(model.dimensions())?, platform::zeros(model.constraints())?);
        Ok(Self { x, constraints, score: Score::FAILED, precision })
    }
}

/// What a track is told for one step.
pub(super) struct Orders<'a> {
    pub limits: Limits,
    pub moves: Moves,
    pub history: &'a mut History,
    /// Evaluations that the run has spent on other tracks.
    pub elsewhere: u64,
    /// The step ends once so many rounds have finished.
    pub pause: u32,
}

pub(super) struct Track {
    model: Arc<Model>,
    search: Box<dyn Search>,
    evaluator: Evaluator,
    /// The size of every round, if only whole rounds are begun.
    population: Option<u32>,
    /// Rounds that have finished, and their evaluations.
    pub rounds: u32,
    finished: u64,
    /// The round whose batch is open, and that batch.
    round: Round,
    points: Vec<f64>,
    /// The size of a batch that the search has proposed, until there is the memory to open it.
    proposed: Option<usize>,
    pub results: Results,
    /// Rows of it that were ever handed out by `ask`, and the next to hand out.
    issued: usize,
    cursor: usize,
    pub best: Found,
    /// Its row, if it is in the open batch.
    best_row: Option<usize>,
    /// With several objectives, the result. Of `best`, only the violation then counts.
    pub frontier: Option<Frontier>,
    /// Whether a failure has kept the last batch out of it.
    is_front_behind: bool,
    /// The score to improve on so as not to stall, and the rounds finished when it was reached.
    anchor: (Score, u32),
    /// What a fused search has reported, until its best point has been read too.
    trail: Vec<Score>,
    pub migrants: Migrants,
}

impl Track {
    /// `size` is about how many points a batch has, and exactly that if `is_fixed`. With several
    /// objectives, its front may be that of all its points.
    pub fn new(
        model: &Arc<Model>,
        mut search: Box<dyn Search>,
        (device, precision): (&Device, Precision),
        (size, is_fixed): (u32, bool),
        keeps_all: bool,
    ) -> Result<Self> {
        let is_fused = search.fused().is_some();
        let mut evaluator =
            Evaluator::new(model, device, precision, if is_fused { 1 } else { size as usize });
        if !is_fused || (model.constraints() > 0 && model.objectives() == 1) {
            evaluator.warm_up()?;
        }
        Ok(Self {
            model: model.clone(),
            search,
            evaluator,
            population: is_fixed.then_some(size),
            rounds: 0,
            finished: 0,
            round: Round::default(),
            points: Vec::new(),
            proposed: None,
            results: Results::new(model, precision),
            issued: 0,
            cursor: 0,
            best: Found::none(model, precision)?,
            best_row: None,
            frontier: (model.objectives() > 1).then(|| Frontier::new(model, keeps_all)),
            is_front_behind: false,
            anchor: (Score::FAILED, 0),
            trail: Vec::new(),
            migrants: Migrants::default(),
        })
    }

    pub fn restart(&mut self) {
        self.search.restart();
        self.results.close();
        (self.proposed, self.is_front_behind) = (None, false);
        self.trail.clear();
        self.migrants = Migrants::default();
        self.frontier.iter_mut().for_each(Frontier::clear);
        (self.rounds, self.finished, self.best_row) = (0, 0, None);
        (self.best.score, self.anchor) = (Score::FAILED, (Score::FAILED, 0));
    }

    pub fn evaluations(&self) -> u64 {
        self.finished + self.results.known as u64
    }

    /// Whether it has anything that starting again would lose.
    pub fn has_begun(&self) -> bool {
        self.rounds > 0 || self.results.known > 0 || (self.is_open() && self.issued > 0)
    }

    fn is_open(&self) -> bool {
        self.results.count() > 0
    }

    /// Why it must stop after `seconds` of the run. Only the clock's reasons depend on where steps end.
    pub fn stop(&self, limits: &Limits, seconds: f64) -> Option<Stop> {
        if !self.trail.is_empty() || self.is_front_behind {
            return None;
        }
        let is_between = !self.is_open();
        let is_spent = match self.population {
            Some(size) if is_between => self.finished + u64::from(size) > limits.evaluations,
            _ => self.evaluations() >= limits.evaluations,
        };
        let is_late = seconds >= limits.seconds && self.evaluations() > 0;
        let has_stalled = limits.stall.is_some_and(|stall| self.rounds - self.anchor.1 >= stall);
        let has_converged = limits.trusts_convergence && self.search.has_converged();
        let reasons = [
            (
                limits.is_on_target(self.best.score) && (is_between || is_spent || is_late),
                Stop::Target,
            ),
            (self.rounds >= limits.rounds, Stop::Generations),
            (is_spent && self.evaluations() > 0, Stop::Evaluations),
            (is_between && has_converged && self.best.score.violation == 0.0, Stop::Converged),
            (is_between && (has_stalled || has_converged), Stop::Stall),
            (is_late, Stop::Seconds),
        ];
        reasons.into_iter().find_map(|(holds, stop)| holds.then_some(stop))
    }

    /// Goes on until the clock is due or it must stop. The caller's code gets a step for each
    /// generation, so that it can read the best point so far.
    pub fn advance(&mut self, orders: &mut Orders<'_>, clock: &Clock<'_>) -> Result<()> {
        if self.is_front_behind {
            return self.update_front(&orders.limits);
        }
        let is_fused = self.search.fused().is_some();
        if is_fused && !self.are_migrants_next() {
            if self.trail.is_empty() {
                self.advance_fused(orders, clock)?;
            }
            self.read_best()?;
            return self.watch_front(&orders.limits);
        }
        loop {
            let end = self.open(orders)?;
            let on_device = self.search.on_device().filter(|_| !self.migrants.are_arriving());
            let points = Points { on_host: &self.points, on_device };
            let evaluated = self.evaluator.evaluate(points, &mut self.results, end, clock);
            self.review(orders).and(evaluated)?;
            if !self.model.is_all_formula
                || is_fused
                || self.rounds >= orders.pause
                || self.stop(&orders.limits, 0.0).is_some()
                || clock.is_due()
            {
                return Ok(());
            }
        }
    }

    /// Opens a batch unless one is open, and returns how many of its rows the budget covers.
    fn open(&mut self, Orders { limits, moves, .. }: &Orders<'_>) -> Result<usize> {
        if !self.is_open() && self.proposed.is_none() {
            let left = limits.allowance(self.rounds, self.finished);
            self.round = Round { number: self.rounds, moves: *moves, left };
            if self.are_migrants_next() {
                self.migrants.call()?;
                let count = self.fetch_migrants()?.len() / self.model.dimensions();
                self.open_rows(count)?;
            } else {
                self.proposed = Some(self.search.propose(self.round)?);
            }
        }
        self.open_proposed()?;
        let room = limits.evaluations.saturating_sub(self.finished);
        // A run always gets its first population.
        let room = self.population.filter(|_| self.rounds == 0).map_or(room, u64::from);
        Ok(room.min(self.results.count() as u64) as usize)
    }

    /// Proposing moves a search on, so after a failure this is repeated without it.
    fn open_proposed(&mut self) -> Result<()> {
        let Some(count) = self.proposed else { return Ok(()) };
        self.fetch(count)?;
        self.open_rows(count)
    }

    fn open_rows(&mut self, count: usize) -> Result<()> {
        self.results.open(count)?;
        (self.proposed, self.issued, self.cursor) = (None, 0, 0);
        Ok(())
    }

    fn fetch(&mut self, count: usize) -> Result<()> {
        if self.search.on_device().is_some() && !self.evaluator.needs_host() {
            return Ok(());
        }
        platform::resize(&mut self.points, count * self.model.dimensions(), 0.0)?;
        self.search.fetch(0, &mut self.points)
    }

    /// Takes note of new results, and ends the round if they complete its batch.
    pub fn review(&mut self, orders: &mut Orders<'_>) -> Result<()> {
        if self.is_front_behind {
            self.update_front(&orders.limits)?;
        }
        if let Some(row) = self.results.leader.filter(|&row| self.best_row != Some(row))
            && self.frontier.is_none()
            && (self.best_row.is_some() || self.results.scores[row].beats(self.best.score))
        {
            self.promote(row)?;
        }
        if !self.is_open() || self.results.known < self.results.count() {
            return Ok(());
        }
        self.frontier.iter().try_for_each(|it| it.witness(&self.points, &self.results))?;
        let is_round = !self.migrants.are_arriving();
        let chosen = match is_round {
            true => self.search.select(self.round, &self.results)?,
            false => self.admit().map(|()| None)?,
        };
        if let Some(row) = chosen.filter(|&row| self.best_row != Some(row))
            && self.results.scores.get(row) == Some(&self.best.score)
        {
            self.promote(row)?;
        }
        let count = self.results.count() as u64;
        self.results.close();
        self.best_row = None;
        self.rounds += u32::from(is_round);
        self.end_batch(count, self.best.score, orders);
        self.update_front(&orders.limits)
    }

    fn update_front(&mut self, limits: &Limits) -> Result<()> {
        self.is_front_behind = true;
        self.read_front()?;
        self.watch_front(limits)?;
        self.is_front_behind = false;
        Ok(())
    }

    /// The front and its violation, if a batch is unfinished and its known points are to count.
    pub fn front_with_open_batch(&self) -> Result<Option<(SharedCollector, f64)>> {
        let frontier = self.frontier.as_ref().filter(|_| self.results.known > 0);
        Ok(frontier.map(|it| it.with(&self.points, &self.results)).transpose()?.flatten())
    }

    fn read_front(&mut self) -> Result<()> {
        if let Some(frontier) = &self.frontier {
            let violation = frontier.update(&mut *self.search)?;
            self.best.score =
                violation.map_or(Score::FAILED, |violation| Score { value: 0.0, violation });
        }
        Ok(())
    }

    /// What [`end_batch`](Self::end_batch) does about stalling, for several objectives.
    fn watch_front(&mut self, limits: &Limits) -> Result<()> {
        let Some(frontier) = &mut self.frontier else { return Ok(()) };
        let is_new = self.rounds == 1 || self.best.score.beats(self.anchor.0);
        if limits.stall.is_none() || frontier.has_advanced(limits.stall_tolerance, is_new)? {
            self.anchor = (self.best.score, self.rounds);
        }
        Ok(())
    }

    fn promote(&mut self, row: usize) -> Result<()> {
        let dimensions = self.best.x.len();
        match self.points.get(row * dimensions..(row + 1) * dimensions) {
            Some(point) => self.best.x.copy_from_slice(point),
            None => self.search.fetch(row, &mut self.best.x)?,
        }
        self.best.constraints.copy_from_slice(self.results.constraints(row));
        (self.best.score, self.best_row) = (self.results.scores[row], Some(row));
        Ok(())
    }

    fn end_batch(&mut self, evaluations: u64, best: Score, orders: &mut Orders<'_>) {
        self.finished += evaluations;
        if self.frontier.is_some() {
            return;
        }
        orders.history.observe(orders.elsewhere + self.finished, best);
        let bar =
            Score { value: self.anchor.0.value - orders.limits.stall_tolerance, ..self.anchor.0 };
        if self.rounds == 1 || best.beats(bar) {
            self.anchor = (best, self.rounds);
        }
    }

    /// Hands out points that await a result, each with its number among the track's evaluations.
    pub fn ask(
        &mut self,
        orders: &Orders<'_>,
        numbers: &mut [u64],
        points: &mut [f64],
    ) -> Result<usize> {
        let (end, dimensions) = (self.open(orders)?, self.model.dimensions());
        let mut count = 0;
        for (number, point) in numbers.iter_mut().zip(points.chunks_exact_mut(dimensions)) {
            let Some(row) = self.results.next_unknown(self.cursor, end) else { break };
            *number = self.finished + row as u64;
            point.copy_from_slice(&self.points[row * dimensions..][..dimensions]);
            (self.cursor, self.issued, count) = (row + 1, self.issued.max(row + 1), count + 1);
        }
        Ok(count)
    }

    /// Gives the open batch its formulas' constraints, ahead of the caller's results.
    pub fn prepare(&mut self) -> Result<()> {
        self.evaluator
            .prepare(&self.points, &mut self.results, &Clock::unlimited(&false.into()))
            .map(drop)
    }

    /// Evaluations that are finished or were handed out.
    pub fn issued(&self) -> u64 {
        self.finished + if self.is_open() { self.issued.max(self.results.known) as u64 } else { 0 }
    }

    /// The row of an evaluation that was handed out and awaits its result.
    pub fn awaited(&self, number: u64) -> Option<usize> {
        let row = usize::try_from(number.checked_sub(self.finished)?).ok()?;
        (self.is_open() && row < self.issued && !self.results.is_known(row)).then_some(row)
    }
}
