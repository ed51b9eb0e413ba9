//! Which search gets the next evaluations.

use zekit_checkpoint::{Archive, Damage};

use crate::Score;

/// One of the searches that share the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arm {
    /// The polish, from the best point.
    Finish,
    /// A global search along each axis.
    Scan,
    /// The polish, from anywhere.
    Restart,
    /// The polish, from near the best point.
    Hop,
    /// CMA-ES over the whole box, with growing populations.
    Wide,
    /// CMA-ES around the best point.
    Narrow,
    /// L-SHADE.
    Evolution,
}

impl Arm {
    pub fn is_descent(self) -> bool {
        matches!(self, Self::Finish | Self::Restart | Self::Hop)
    }
}

pub(super) const ARMS: [(&str, Arm); 7] = [
    ("finish", Arm::Finish),
    ("scan", Arm::Scan),
    ("restart", Arm::Restart),
    ("hop", Arm::Hop),
    ("wide", Arm::Wide),
    ("narrow", Arm::Narrow),
    ("evolution", Arm::Evolution),
];

/// What an arm has cost, in evaluations. A batch costs at least as many as could have run at once.
#[derive(Clone, Copy)]
pub(super) struct Account {
    pub spent: f64,
    /// Since it last improved on the best point.
    pub unpaid: f64,
    /// In its current episode: one descent, scan, run or epoch. 0 between episodes.
    pub episode: f64,
    /// How many episodes have ended.
    pub episodes: f64,
    /// How many of them made an advance, with the older ones fading.
    pub credit: f64,
    /// The least value at which one ended, and the latest.
    pub best: f64,
    pub latest: f64,
}

impl Account {
    pub const NEW: Self = Self {
        spent: 0.0,
        unpaid: 0.0,
        episode: 0.0,
        episodes: 0.0,
        credit: 0.0,
        best: f64::INFINITY,
        latest: f64::INFINITY,
    };

    /// Notes the score at which an episode ended.
    pub fn note(&mut self, ending: Score) {
        self.latest = if ending.violation == 0.0 { ending.value } else { f64::INFINITY };
        self.best = self.best.min(self.latest);
    }

    pub fn charge(&mut self, cost: f64) {
        self.spent += cost;
        self.unpaid += cost;
        self.episode += cost;
    }

    pub fn is_busy(&self) -> bool {
        self.episode > 0.0
    }

    /// The arm whose debt is least for its weight goes next. Success cancels most of a debt, but
    /// not all, so that an arm that creeps cannot starve the others.
    pub fn debt(&self) -> f64 {
        self.unpaid + 0.3 * self.spent
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.number_in("spent", &mut self.spent, 0.0..)?;
        archive.number_in("unpaid", &mut self.unpaid, 0.0..)?;
        archive.number_in("episode", &mut self.episode, 0.0..)?;
        archive.number_in("episodes", &mut self.episodes, 0.0..)?;
        archive.number_in("credit", &mut self.credit, 0.0..)?;
        archive.number("best", &mut self.best)?;
        archive.number("latest", &mut self.latest)
    }
}
