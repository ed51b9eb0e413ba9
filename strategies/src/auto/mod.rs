//! The default algorithm: several searches that share the budget by what has been paying.
//! `docs/auto.md` describes it.

mod basins;
mod cloud;
mod episodes;
mod hop;
mod ledger;
mod record;
mod scan;
mod survey;

use zekit_checkpoint::{Archive, Damage};

use crate::candidate::Row;
use crate::cma::Run;
use crate::geometry::within;
use crate::polish::Metric;
use crate::{Allowance, LShade, LShadeOptions, Outcomes, Polish, Random, Space, Strategy};
use basins::Basins;
use cloud::Cloud;
use hop::Hop;
use ledger::{ARMS, Account, Arm};
use record::Record;
use scan::Scan;

const STREAM: u32 = 0x6175_746f;

/// What may be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AutoOptions {
    /// How many points can be evaluated at once. The global searches then use at least so many, and
    /// the local ones get fewer turns.
    pub population: Option<usize>,
}

/// A portfolio of local and global searches, which needs no tuning.
pub struct Auto {
    space: Space,
    options: AutoOptions,
    random: Random,
    record: Record,
    accounts: [Account; ARMS.len()],
    /// The arm whose turn it is, and what the turn may still cost.
    arm: Arm,
    turn: f64,
    /// The least that a batch costs.
    toll: f64,
    batches: f64,
    /// The arm that found the best point, or that took it over to polish it.
    holder: Arm,
    /// The last arm but the finish to make an advance.
    leader: Arm,
    /// The evaluations at which the finish last began.
    finished_at: f64,
    /// Whether the batch is one from which the arm will pick a point to descend from.
    is_sampling: bool,
    finish: Polish,
    restart: Polish,
    hopper: Polish,
    hop: Hop,
    basins: Basins,
    scan: Scan,
    wide: Cloud,
    narrow: Cloud,
    evolution: LShade,
}

fn evolution_options(space: &Space, options: AutoOptions) -> LShadeOptions {
    let usual = (20 + 4 * space.dimensions()).min(200).min(space.batch_rows());
    LShadeOptions { population: Some(options.population.unwrap_or(usual)) }
}

impl Auto {
    /// Its first batch is the starting points, the centre of the box, and a sample of it.
    pub fn new(space: &Space, options: AutoOptions) -> Self {
        let record = Record::new(space);
        let polish = || Polish::new(space, &record.best.point);
        let bare = Space { starts: Vec::new(), axes: space.axes.clone(), ..*space };
        let evolution = LShade::new(&bare, evolution_options(space, options));
        Self {
            space: space.clone(),
            options,
            random: Random::new(space.seed, STREAM, space.level),
            accounts: [Account::NEW; ARMS.len()],
            arm: Arm::Finish,
            turn: 0.0,
            toll: 1.0,
            batches: 0.0,
            holder: Arm::Finish,
            leader: Arm::Finish,
            finished_at: 0.0,
            is_sampling: false,
            finish: polish(),
            restart: polish(),
            hopper: polish(),
            hop: Hop::new(space),
            basins: Basins::default(),
            scan: Scan::new(space),
            wide: Cloud::default(),
            narrow: Cloud::default(),
            evolution: evolution.shrinking_to(options.population.unwrap_or(0)),
            record,
        }
    }

    /// The most memory that it may come to need, its batches included.
    pub fn bytes(space: &Space, options: &AutoOptions) -> u64 {
        let population = episodes::largest_population(space, *options);
        let parts = [
            Polish::bytes(space).saturating_mul(3),
            Run::bytes(space, population, cloud::covariance(space)).saturating_mul(2),
            LShade::bytes(space, &evolution_options(space, *options)),
            Scan::bytes(space),
            8 * Metric::numbers(space.dimensions()),
            16 * (basins::capacity(space) + 4) as u64 * space.dimensions() as u64,
        ];
        parts.into_iter().fold(0, u64::saturating_add)
    }

    fn account(&self, arm: Arm) -> &Account {
        &self.accounts[arm as usize]
    }

    /// Whether the best point has been through the polish, to its end.
    fn is_polished(&self) -> bool {
        !self.record.best.row().is_finite()
            || self.holder.is_descent() && !self.account(self.holder).is_busy()
    }

    /// Whether the wide run holds the best point, and has settled on a basin that is new to the polish.
    fn has_homed_in(&self) -> bool {
        let is_narrow = self.wide.run.as_ref().is_some_and(|run| run.spread() < record::SAME_BASIN);
        self.holder == Arm::Wide
            && is_narrow
            && self.space.separation(&self.finish.best().point, &self.record.best.point)
                > 5.0 * record::SAME_BASIN
    }

    /// Whether what is left should go to polishing the best point.
    fn is_closing(&self, left: Allowance) -> bool {
        let n = self.space.dimensions() as f64;
        let is_short = |left: Option<u64>, spent: f64, most: f64| {
            left.is_some_and(|left| left as f64 <= (spent / 5.0).min(most))
        };
        is_short(left.evaluations, self.record.evaluations, 40.0 * (n + 3.0))
            || is_short(left.batches, self.batches, 60.0)
            || self.record.is_settled(&self.space)
    }

    /// An arm's claim on the budget, which is 0 if it can do nothing useful.
    fn weight(&self, arm: Arm, left: Allowance) -> f64 {
        let (space, best) = (&self.space, &self.record.best);
        let is_busy = self.account(arm).is_busy();
        let is_awkward = space.constraints() > 0 || space.has_integers();
        let affords = |evaluations: usize| {
            is_busy || left.evaluations.is_none_or(|left| left >= evaluations as u64)
        };
        let has_home = best.row().is_finite();
        let n = space.dimensions();
        let account = self.account(arm);
        // Constraints shorten a descent's steps as well.
        let is_rugged =
            self.hop.is_rugged() && space.constraints() == 0 && !self.record.is_confirmed();
        // Where a lone descent can beat CMA-ES, the basins have no trend for it to follow.
        let is_trendless = self.account(Arm::Wide).episodes == 0.0
            || self.account(Arm::Restart).best <= self.account(Arm::Wide).latest;
        let is_cloud_ahead = matches!(self.leader, Arm::Wide | Arm::Narrow);
        let roughness = if self.record.is_rough { 0.3 } else { 1.0 };
        let can_scan = has_home && best.score.violation == 0.0 && !self.scan.is_spent(space, best);
        let weight =
            match arm {
                Arm::Finish if is_busy && self.holder == arm => {
                    if is_rugged || is_cloud_ahead {
                        0.5
                    } else {
                        3.0
                    }
                }
                Arm::Finish if is_busy && !is_rugged && !is_cloud_ahead => 0.5,
                Arm::Finish if !is_busy && self.record.is_rough && self.is_polished() => {
                    1.0 / (1.0 + account.episodes)
                }
                Arm::Scan if is_busy || can_scan => 1.5 / (1.0 + account.episodes),
                Arm::Restart if is_trendless && !is_rugged => roughness * 1.5,
                Arm::Restart => 0.15,
                Arm::Hop if has_home && !is_rugged => roughness * 1.5,
                Arm::Hop if has_home => 0.1,
                Arm::Wide if affords(100 * (n + 2)) || self.toll > 1.0 => {
                    if space.constraints() > 0 { 1.5 } else { 3.0 }
                }
                Arm::Narrow if has_home && is_rugged => 1.0,
                Arm::Narrow if has_home => 0.7,
                Arm::Evolution if affords(1000 * (n + 2)) => {
                    if is_awkward {
                        1.5
                    } else {
                        0.3
                    }
                }
                _ => 0.0,
            };
        // The local searches cannot fill large batches.
        let is_local = arm.is_descent() || arm == Arm::Scan;
        let fill = if is_local { within(4.0 * (n + 2) as f64 / self.toll, 0.3, 1.0) } else { 1.0 };
        fill * weight * (1.0 + 0.3 * account.credit) * if arm == self.leader { 1.2 } else { 1.0 }
    }

    /// Decides whose batch is next.
    fn choose(&mut self, left: Allowance) {
        let (n, holder) = (self.space.dimensions() as f64, *self.account(self.holder));
        if !self.is_polished() {
            let is_closing = self.is_closing(left);
            // The clock may end the run at any time.
            let is_overdue = self.record.evaluations > 3.0 * self.finished_at + 100.0 * n;
            if self.holder.is_descent() {
                // A descent that is ahead is not interrupted, unless it drags on.
                let steps = if self.leader.is_descent() { 150.0 } else { 50.0 };
                let is_young = holder.episode < steps * (n + 4.0).max(self.toll)
                    && left.batches.is_none_or(|left| holder.episode < left as f64 * self.toll);
                if is_young || is_closing {
                    self.arm = self.holder;
                    return;
                }
            } else if is_closing || is_overdue || !holder.is_busy() || self.has_homed_in() {
                self.accounts[Arm::Finish as usize].episode = 0.0;
                (self.arm, self.turn) = (Arm::Finish, 0.0);
                return;
            }
        }
        if self.turn > 0.0 && self.account(self.arm).is_busy() {
            return;
        }
        let claims =
            ARMS.map(|(_, arm)| (arm, (1.0 + self.account(arm).debt()) / self.weight(arm, left)));
        self.arm = claims
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Arm::Restart, |claim| claim.0);
        self.turn = (20.0 * (n + 2.0)).max(0.02 * self.record.evaluations);
    }
}

impl Strategy for Auto {
    fn propose(&mut self, left: Allowance, points: &mut Vec<f64>) {
        points.clear();
        let usual_toll = if left.batches.is_some() { 32 } else { 1 };
        self.toll = self.options.population.unwrap_or(usual_toll).max(1) as f64;
        if self.batches == 0.0 {
            return self.open(left, points);
        }
        self.choose(left);
        if !self.account(self.arm).is_busy() {
            self.begin_episode(left, points);
        }
        if points.is_empty() {
            self.continue_episode(left, points);
        }
    }

    fn select(&mut self, points: &[f64], outcomes: Outcomes<'_>) {
        let (arm, rows) = (self.arm, outcomes.scores.len() as f64);
        if self.batches == 0.0 {
            self.record.calibrate(outcomes.scores);
        }
        self.batches += 1.0;
        self.record.evaluations += rows;
        self.turn -= rows.max(self.toll);
        self.accounts[arm as usize].charge(rows.max(self.toll));
        // A hop judges its landings against the point that it left.
        let has_no_start = self.is_sampling && !self.pick_start(points, outcomes);
        let was_sampling = std::mem::take(&mut self.is_sampling);
        if self.record.best.improve(Row::all(&self.space, points, outcomes)) {
            self.holder = arm;
            if self.record.take_advance(&self.space) {
                self.accounts[arm as usize].unpaid = 0.0;
                self.record.is_stationary = false;
                if arm != Arm::Finish {
                    self.leader = arm;
                }
            }
        }
        if has_no_start || !was_sampling && self.learn(points, outcomes) {
            let account = &mut self.accounts[arm as usize];
            let has_paid = arm != Arm::Finish && account.unpaid < account.episode;
            account.episode = 0.0;
            account.episodes += 1.0;
            if has_paid {
                self.accounts.iter_mut().for_each(|account| account.credit *= 0.7);
                self.accounts[arm as usize].credit += 1.0;
            }
            // The arm's next descent will not be ahead, and the best point needs no more polish.
            if arm == self.holder && arm.is_descent() {
                self.holder = Arm::Finish;
                self.accounts[Arm::Finish as usize].episode = 0.0;
            }
        }
    }

    /// A better point is taken as if the evolution had found it, and so gets polished.
    fn admit(&mut self, points: &[f64], outcomes: Outcomes<'_>, record: Option<usize>) {
        self.evolution.admit(points, outcomes, record);
        if self.record.best.improve(Row::all(&self.space, points, outcomes)) {
            self.holder = Arm::Evolution;
            if self.record.take_advance(&self.space) {
                self.record.is_stationary = false;
            }
        }
    }

    fn has_converged(&self) -> bool {
        // CMA-ES sees through ruggedness that stops everything else, but is too slow to wait for
        // in many dimensions.
        let has_looked = self.account(Arm::Wide).episodes > 0.0 || self.space.dimensions() > 40;
        has_looked && self.is_polished() && self.record.is_settled(&self.space)
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("auto", |archive| {
            self.random.exchange(archive)?;
            archive.within("record", |archive| self.record.exchange(archive))?;
            for ((name, _), account) in ARMS.iter().zip(&mut self.accounts) {
                archive.within(&format!("accounts.{name}"), |archive| account.exchange(archive))?;
            }
            archive.choice("arm", &mut self.arm, &ARMS)?;
            archive.choice("holder", &mut self.holder, &ARMS)?;
            archive.choice("leader", &mut self.leader, &ARMS)?;
            archive.number("turn", &mut self.turn)?;
            archive.number_in("toll", &mut self.toll, 1.0..)?;
            archive.number_in("batches", &mut self.batches, 0.0..)?;
            archive.number("finished_at", &mut self.finished_at)?;
            archive.flag("is_sampling", &mut self.is_sampling)?;
            archive.within("finish", |archive| self.finish.exchange(archive))?;
            archive.within("restart", |archive| self.restart.exchange(archive))?;
            archive.within("hopper", |archive| self.hopper.exchange(archive))?;
            archive.within("hop", |archive| self.hop.exchange(archive))?;
            archive.within("basins", |archive| self.basins.exchange(&self.space, archive))?;
            archive.within("scan", |archive| self.scan.exchange(&self.space, archive))?;
            archive.within("wide", |archive| self.wide.exchange(&self.space, archive))?;
            archive.within("narrow", |archive| self.narrow.exchange(&self.space, archive))?;
            self.evolution.exchange(archive)
        })
    }
}
