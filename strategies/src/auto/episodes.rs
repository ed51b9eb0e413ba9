//! How each arm begins an episode, carries it on, and ends it.

use zekit_compiler::math::Function;

use super::cloud::Ending;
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
            left.evaluations.map_or(usize::MAX, |left| (left / 10).min(1 << 30) as usize);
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
            // Where a descent along a kink gets stuck is a matter of luck, so try it again.
            Arm::Finish if self.is_polished() => {
                let mut start = best.point.clone();
                for (value, axis) in start.iter_mut().zip(&space.axes) {
                    *value += SAME_BASIN * axis.width() * (self.random.uniform() - 0.5);
                }
                self.finish.restart(&start, None, false);
                self.holder = Arm::Finish;
            }
            Arm::Finish => {
                // What an unfinished descent has learnt still holds nearby.
                let is_near = space.separation(&self.finish.best().point, &best.point) < 0.05;
                let metric =
                    (is_near && !self.finish.has_ended() && !self.finish.metric().is_fresh())
                        .then(|| self.finish.metric().clone());
                self.finish.restart(&best.point, metric.as_ref(), true);
                (self.holder, self.finished_at) = (Arm::Finish, self.record.evaluations);
            }
            Arm::Restart => {
                let usual =
                    1 + self.random.below((2 * space.dimensions()).min(40).min(space.batch_rows()));
                self.sample(self.options.population.unwrap_or(usual).max(1), points);
            }
            Arm::Hop => {
                // The best landing is no guide where the best basin may have an infeasible rim.
                let usual = (14 + space.dimensions() / 2).min(24).min(space.batch_rows());
                let count = if space.constraints() > 0 {
                    1
                } else {
                    self.options.population.unwrap_or(usual).max(usual)
                };
                self.hop.propose(space, &best.point, &self.basins, count, &mut self.random, points);
                self.is_sampling = true;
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
            ((2.0 + space.dimensions() as f64 / 3.0).min(8.0) * power(2.0, account.episodes), 0.2)
        } else {
            let is_early = account.episodes == 0.0;
            let step = if is_early { 0.1 } else { 0.1 * power(0.01, self.random.uniform()) };
            (power(1.0 + account.episodes.min(4.0), self.random.uniform()), step)
        };
        // A run that the budget cuts short is wasted.
        let generations = 60.0 + 6.0 * space.dimensions() as f64;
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
        // Now and then a run may take its time, as a thin valley needs.
        let is_brief = self.arm == Arm::Wide || account.episodes % 6.0 != 2.0;
        if self.arm == Arm::Wide { &mut self.wide } else { &mut self.narrow }
            .begin(space, &start, is_brief);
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

    /// Whether this is one of the restarts that may take their time, as a thin valley needs.
    fn is_patient(&self) -> bool {
        self.arm == Arm::Restart && self.account(self.arm).episodes % 4.0 == 1.0
    }

    /// Sets the arm's descent off from a point of its sample, unless none will do.
    pub(super) fn pick_start(&mut self, points: &[f64], outcomes: Outcomes<'_>) -> bool {
        let rows: Vec<Row<'_>> = Row::all(&self.space, points, outcomes).collect();
        if self.arm == Arm::Hop {
            let start = self.hop.select(&self.space, self.record.best.row(), &rows);
            return start
                .map(|row| self.hopper.resume(row, self.hop.survey.metric(), false))
                .is_some();
        }
        let start = rows.into_iter().min_by(|a, b| a.score.compare(b.score));
        let is_careful = self.arm == Arm::Finish || self.is_patient();
        let start = start.filter(|row| row.is_finite());
        start.map(|row| self.descent().resume(row, None, is_careful)).is_some()
    }

    /// Hands a batch's results to its arm, and says whether the episode has ended.
    pub(super) fn learn(&mut self, points: &[f64], outcomes: Outcomes<'_>) -> bool {
        let rows = Row::all(&self.space, points, outcomes);
        let ending = match self.arm {
            Arm::Finish | Arm::Restart | Arm::Hop => {
                self.descent().select(points, outcomes);
                return self.review_descent();
            }
            Arm::Scan => return self.scan.select(&self.space, rows),
            Arm::Narrow => self.narrow.select(&self.space, outcomes, &self.record, false),
            Arm::Wide => self.wide.select(&self.space, outcomes, &self.record, true),
            Arm::Evolution => {
                self.evolution.select(points, outcomes);
                let score = self.evolution.ending();
                score.inspect(|&score| self.record.witness(score, false));
                return score.is_some();
            }
        };
        let Some(Ending { score, centre, is_home }) = ending else { return false };
        self.accounts[self.arm as usize].note(if is_home { self.record.best.score } else { score });
        self.basins.insert(&self.space, &centre, score);
        if self.arm == Arm::Wide {
            self.hop.favour_blends();
            self.record.witness(score, is_home);
        }
        true
    }

    /// Gives up a descent that is going nowhere new, and says whether it has ended.
    fn review_descent(&mut self) -> bool {
        let (space, best, is_hop) = (&self.space, &self.record.best, self.arm == Arm::Hop);
        // The steps that it is sure of, and how many more at its pace may be needed to catch up.
        let is_patient = self.is_patient();
        let (grace, reach) = match self.arm {
            Arm::Hop if space.constraints() > 0 => (2, 3.0),
            Arm::Hop => (1, 1.5),
            _ if is_patient => (5 + space.dimensions() as u64, 1e3),
            _ => (3, 30.0),
        };
        let polish = match self.arm {
            Arm::Restart => &mut self.restart,
            Arm::Hop => &mut self.hopper,
            _ => &mut self.finish,
        };
        let home = if is_hop { 0.2 * self.hop.length } else { SAME_BASIN };
        if let Some(outlook) = polish.outlook().filter(|_| self.holder != self.arm) {
            let gap = outlook.merit - best.score.value;
            let is_slow = outlook.iterations >= grace && gap > reach * outlook.pace;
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
        let is_home = end.is_finite() && space.separation(end.point, &best.point) < 2.0 * home;
        let account = &mut self.accounts[self.arm as usize];
        account.note(if is_home { best.score } else { end.score });
        if is_hop {
            self.hop.learn(space, end.point, is_home, account.unpaid < account.episode);
            if space.has_integers() {
                self.basins.insert(space, end.point, end.score);
            }
        } else if self.arm == Arm::Restart {
            // One that was given up early may have been on its way home.
            if is_home || is_patient || space.has_integers() {
                self.record.witness(end.score, is_home);
            }
            self.basins.insert(space, end.point, end.score);
        }
        if has_paid {
            self.record.is_stationary |= polish.is_stationary(self.record.range());
            self.record.is_rough = !self.record.is_stationary;
            if !polish.metric().is_fresh() {
                self.hop.survey.adopt(space, end.point, polish.metric());
            }
        }
        true
    }
}
