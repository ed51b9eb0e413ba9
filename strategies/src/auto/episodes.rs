//! How each arm begins an episode, carries it on, and ends it.

use zekit_compiler::math::Function;

use super::ledger::Arm;
use super::record::SAME_BASIN;
use super::{Auto, AutoOptions, cloud};
use crate::candidate::Row;
use crate::cma::{Constraints, Run, Start};
use crate::{Allowance, Outcomes, Polish, Space, Strategy};

/// The first population of CMA-ES.
fn least_population(space: &Space, options: AutoOptions) -> usize {
    options.population.unwrap_or(Run::default_population(space.dimensions())).max(4)
}

/// What restarts may grow it to.
pub(super) fn largest_population(space: &Space, options: AutoOptions) -> usize {
    let usual = Run::default_population(space.dimensions());
    (256 * usual).min(space.batch_rows()).max(least_population(space, options))
}

impl Auto {
    /// The first batch.
    pub(super) fn open(&mut self, left: Allowance, points: &mut Vec<f64>) {
        let n = self.space.dimensions();
        let affordable =
            left.evaluations.map_or(usize::MAX, |left| (left / 8).min(1 << 30) as usize);
        let usual = (10 + 2 * n).min(64).min(self.space.batch_rows()).min(affordable);
        let rows = self.options.population.unwrap_or(usual).max(1);
        points.extend(&self.space.starts);
        if points.len() < rows * n {
            points.extend(self.space.axes.iter().map(|axis| axis.at(0.5)));
        }
        self.sample(rows.saturating_sub(points.len() / n), points);
    }

    /// Appends a Latin hypercube, for the arm to descend from the best point of the batch.
    fn sample(&mut self, rows: usize, points: &mut Vec<f64>) {
        let (n, start) = (self.space.dimensions(), points.len());
        points.resize(start + rows * n, 0.0);
        for (index, axis) in self.space.axes.iter().enumerate() {
            for row in 0..rows {
                let place = |row: usize| start + row * n + index;
                points[place(row)] = axis.at((row as f64 + self.random.uniform()) / rows as f64);
                points.swap(place(row), place(self.random.below(row + 1)));
            }
        }
        self.is_sampling = true;
    }

    /// Sets the arm up, which may already give its first batch.
    pub(super) fn begin_episode(&mut self, left: Allowance, points: &mut Vec<f64>) {
        let (space, best) = (&self.space, &self.record.best);
        match self.arm {
            Arm::Finish => {
                self.finish.restart(&best.point, None, true);
                (self.holder, self.finished_at) = (Arm::Finish, self.record.evaluations);
            }
            Arm::Restart => {
                let usual =
                    1 + self.random.below((2 * space.dimensions()).min(40).min(space.batch_rows()));
                self.sample(self.options.population.unwrap_or(usual).max(1), points);
            }
            Arm::Hop => {
                let start = self.hop.start(space, &best.point, &mut self.random);
                self.hopper.restart(&start, self.hop.metric(), false);
            }
            Arm::Scan => self.scan.begin(space, best),
            Arm::Wide | Arm::Narrow => self.begin_cloud(left),
            Arm::Evolution => {}
        }
    }

    fn begin_cloud(&mut self, left: Allowance) {
        let (space, best) = (&self.space, &self.record.best);
        let account = *self.account(self.arm);
        let (least, largest) =
            (least_population(space, self.options), largest_population(space, self.options));
        let power = |base: f64, exponent: f64| Function::Pow.apply(base, exponent);
        let mut mean = best.point.clone();
        let (growth, step) = if self.arm == Arm::Wide {
            for (value, axis) in mean.iter_mut().zip(&space.axes) {
                *value = axis.at(0.5 + 0.6 * (self.random.uniform() - 0.5));
            }
            (2.0 * power(2.0, account.episodes), 0.2)
        } else {
            let is_early = account.episodes == 0.0;
            let step = if is_early { 0.1 } else { 0.1 * power(0.01, self.random.uniform()) };
            (power(1.0 + account.episodes.min(4.0), self.random.uniform()), step)
        };
        // A run that the budget cuts short is wasted.
        let generations = 100.0 + 15.0 * space.dimensions() as f64;
        let affordable = left.evaluations.map_or(f64::MAX, |left| 0.5 * left as f64 / generations);
        let population = (growth * least as f64).min(affordable).min(largest as f64) as usize;
        let is_lagrangian = account.episodes % 2.0 == 0.0;
        let start = Start {
            step,
            population: (population / least).max(1) * least,
            covariance: cloud::covariance(space),
            constraints: if is_lagrangian {
                Constraints::Lagrangian
            } else {
                Constraints::FeasibilityFirst
            },
            stream: self.random.bits() as u32,
            ..Start::new(&mean)
        };
        if self.arm == Arm::Wide { &mut self.wide } else { &mut self.narrow }.begin(space, &start);
    }

    pub(super) fn continue_episode(&mut self, left: Allowance, points: &mut Vec<f64>) {
        match self.arm {
            Arm::Finish => self.finish.propose(left, points),
            Arm::Restart => self.restart.propose(left, points),
            Arm::Hop => self.hopper.propose(left, points),
            Arm::Scan => self.scan.propose(&self.space, &mut self.random, points),
            Arm::Wide | Arm::Narrow => {
                let cloud = if self.arm == Arm::Wide { &mut self.wide } else { &mut self.narrow };
                if let Some(run) = &mut cloud.run {
                    return run.propose(points);
                }
                self.begin_cloud(left);
                self.continue_episode(left, points);
            }
            Arm::Evolution => self.evolution.propose(Allowance::default(), points),
        }
    }

    fn descent(&mut self) -> &mut Polish {
        match self.arm {
            Arm::Restart => &mut self.restart,
            Arm::Hop => &mut self.hopper,
            _ => &mut self.finish,
        }
    }

    /// Hands a batch's results to its arm, and says whether the episode has ended.
    pub(super) fn learn(&mut self, points: &[f64], outcomes: Outcomes<'_>) -> bool {
        let rows = Row::all(&self.space, points, outcomes);
        if std::mem::take(&mut self.is_sampling) {
            let start = rows.min_by(|a, b| a.score.compare(b.score)).filter(|row| row.is_finite());
            let is_careful = self.arm == Arm::Finish && 1.0 > 0.0;
            return start.map(|row| self.descent().resume(row, is_careful)).is_none();
        }
        let rival = self.record.best.score;
        let ending = match self.arm {
            Arm::Finish | Arm::Restart | Arm::Hop => {
                self.descent().select(points, outcomes);
                return self.review_descent();
            }
            Arm::Scan => return self.scan.select(&self.space, rows),
            Arm::Narrow => return self.narrow.select(outcomes, rival).is_some(),
            Arm::Wide => self.wide.select(outcomes, rival),
            Arm::Evolution => {
                self.evolution.select(points, outcomes);
                self.evolution.ending()
            }
        };
        ending.map(|score| self.record.witness(&self.space, score, None)).is_some()
    }

    /// Gives up a descent that is going nowhere new, and says whether it has ended.
    fn review_descent(&mut self) -> bool {
        let (space, best, is_hop) = (&self.space, &self.record.best, self.arm == Arm::Hop);
        let polish = match self.arm {
            Arm::Restart => &mut self.restart,
            Arm::Hop => &mut self.hopper,
            _ => &mut self.finish,
        };
        let home = if is_hop { 0.15 * self.hop.length } else { SAME_BASIN };
        if let Some(outlook) = polish.outlook().filter(|_| self.holder != self.arm) {
            let gap = outlook.merit - best.score.value;
            let least = if is_hop { 1.0 } else { 3.0 };
            let is_slow = outlook.iterations as f64 >= least
                && gap > if is_hop { 3.0 } else { 30.0 } * outlook.pace;
            let is_hopeless = best.score.violation == 0.0
                && gap > 0.0
                && gap.is_finite()
                && (is_slow || outlook.is_struggling);
            if is_hopeless || (gap > 0.0 && space.separation(outlook.point, &best.point) < home) {
                polish.give_up();
            }
        }
        if !polish.has_ended() {
            return false;
        }
        let (end, has_paid) = (polish.best().row(), self.holder == self.arm);
        if is_hop {
            let is_new = has_paid
                && self.leader == Arm::Hop
                && self.accounts[Arm::Hop as usize].unpaid
                    < self.accounts[Arm::Hop as usize].episode;
            self.hop.learn(space.separation(end.point, &best.point) < home, is_new);
        } else if self.arm == Arm::Restart {
            self.record.witness(space, end.score, Some(end));
        }
        if has_paid && !polish.metric().is_fresh() {
            self.hop.adopt(polish.metric());
        }
        true
    }
}
