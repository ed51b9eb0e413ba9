//! When a run ends.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use zekit_strategies::{Allowance, Score};

use super::options::MAX_GENERATIONS;
use super::problem::Model;
use crate::options::Settings;
use crate::platform::Instant;

const DEFAULT_GENERATIONS: u64 = 1000;
/// A search that decides for itself when to end may take this many evaluations for each coordinate,
/// and so many in all, unless its generations are larger than a thousandth of that.
const PATIENCE: u64 = 100_000;
const MOST_PATIENCE: u64 = 10_000_000;
/// A final polish gets this many evaluations for each coordinate, and one more coordinate's worth.
const POLISH_EVALUATIONS: u64 = 500;
/// It is left a tenth of a budget at most.
const POLISH_SHARE: u64 = 10;

/// How far one search may go. A round is a generation or the first population.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub rounds: u32,
    pub evaluations: u64,
    pub seconds: f64,
    /// A value to be minimised.
    pub target: Option<f64>,
    /// Rounds without an improvement of more than the tolerance.
    pub stall: Option<u32>,
    pub stall_tolerance: f64,
    /// Whether it ends when its algorithm has converged.
    pub trusts_convergence: bool,
    /// Whether the limit on evaluations is only there in case it never does.
    pub is_last_resort: bool,
}

impl Limits {
    /// What the options allow an algorithm. One that `can_converge` needs no budget.
    pub(super) fn new(settings: &Settings, model: &Model, can_converge: bool) -> Self {
        let limits = Self::of_size(settings, model.free, can_converge);
        Self { target: limits.target.map(|target| model.signed(target)), ..limits }
    }

    /// The same, for a search that minimises over so many `free` coordinates or cities.
    pub fn of_size(settings: &Settings, free: usize, can_converge: bool) -> Self {
        let (evaluations, seconds) = (settings.whole("evaluations"), settings.number("seconds"));
        let mut generations = settings.whole("generations");
        let is_open = generations.is_none() && evaluations.is_none() && seconds.is_none();
        let target = settings.number("target");
        let patience = (PATIENCE * free.max(1) as u64)
            .min(MOST_PATIENCE)
            .max(settings.whole("population").unwrap_or(0) * DEFAULT_GENERATIONS);
        // With nothing to search, only a count of generations is a reason to go on.
        let trusts_convergence = can_converge
            && if free == 0 { generations.is_none() } else { is_open && target.is_none() };
        if is_open && !can_converge {
            generations = Some(DEFAULT_GENERATIONS);
        }
        let is_last_resort = is_open && can_converge;
        Self {
            rounds: generations.unwrap_or(MAX_GENERATIONS) as u32 + 1,
            evaluations: evaluations.unwrap_or(if is_last_resort { patience } else { u64::MAX }),
            seconds: seconds.unwrap_or(f64::INFINITY),
            target,
            stall: settings.whole("stall").map(|stall| stall as u32),
            stall_tolerance: settings.number("stall_tolerance").expect("its default is a number"),
            trusts_convergence,
            is_last_resort,
        }
    }

    /// What is left for the main search when a polish is to follow it.
    pub(super) fn before_polish(self, model: &Model, population: u32) -> Self {
        let reserve = match model.objectives() {
            1 => (self.evaluations / POLISH_SHARE).clamp(1, polish_evaluations(model)),
            _ => (self.evaluations / 2).min(population.into()),
        };
        Self {
            evaluations: (self.evaluations - reserve).max(1),
            seconds: self.seconds * (1.0 - 1.0 / POLISH_SHARE as f64),
            ..self
        }
    }

    /// What a polish may take once `spent` evaluations have gone elsewhere.
    pub(super) fn for_polish(self, model: &Model, spent: u64) -> Self {
        Self {
            rounds: u32::MAX,
            evaluations: self.evaluations.saturating_sub(spent).min(polish_evaluations(model)),
            stall: None,
            trusts_convergence: true,
            is_last_resort: false,
            ..self
        }
    }

    pub fn is_on_target(&self, score: Score) -> bool {
        self.target.is_some_and(|target| score.violation == 0.0 && score.value <= target)
    }

    /// What a strategy may plan for, having come this far.
    pub fn allowance(&self, rounds: u32, evaluations: u64) -> Allowance {
        let left = self.evaluations.saturating_sub(evaluations);
        let is_in_sight = match self.is_last_resort {
            true => left < self.evaluations / POLISH_SHARE,
            false => self.evaluations < u64::MAX / 2,
        };
        let has_rounds = u64::from(self.rounds) <= MAX_GENERATIONS;
        Allowance {
            evaluations: is_in_sight.then_some(left),
            batches: has_rounds.then(|| self.rounds.saturating_sub(rounds).into()),
        }
    }

    /// About how many rounds of this size and length there will be.
    pub fn expected_rounds(&self, size: u32, round_seconds: f64) -> f64 {
        let evaluations = self.evaluations / if self.trusts_convergence { 20 } else { 1 };
        let affordable = (evaluations / u64::from(size)) as f64;
        f64::from(self.rounds).min(affordable).min(self.seconds / round_seconds)
    }

    /// How much of it is spent, from 0 to 1.
    pub fn fraction(&self, rounds: u32, evaluations: u64, seconds: f64) -> f64 {
        let counted = evaluations as f64 / self.evaluations as f64;
        (f64::from(rounds) / f64::from(self.rounds))
            .max(counted)
            .max(seconds / self.seconds)
            .min(1.0)
    }
}

fn polish_evaluations(model: &Model) -> u64 {
    if model.objectives() > 1 { u64::MAX } else { POLISH_EVALUATIONS * (model.free as u64 + 1) }
}

/// The time that one step has.
#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    pub start: Instant,
    /// About how long it should take.
    pub seconds: f64,
    /// When even an evaluation that has begun is given up.
    pub limit: f64,
    /// Whether there is no result yet, so that the limit waits for the evaluations that have begun.
    pub needs_result: bool,
    /// Ends it early when set, and is set when a callback asks to stop.
    pub cancel: &'a AtomicBool,
}

impl<'a> Clock<'a> {
    pub fn unlimited(cancel: &'a AtomicBool) -> Self {
        Self {
            start: Instant::now(),
            seconds: f64::INFINITY,
            limit: f64::INFINITY,
            needs_result: false,
            cancel,
        }
    }

    /// Whether the step should end at the next convenient point.
    pub fn is_due(&self) -> bool {
        self.has_used(self.seconds.min(self.limit))
    }

    /// As [`is_due`](Self::is_due), as a test that does no floating-point arithmetic.
    pub fn alarm(&self) -> impl Fn() -> bool {
        let patience = Duration::try_from_secs_f64(self.seconds.min(self.limit).max(0.0)).ok();
        move || self.cancel.load(Relaxed) || patience.is_some_and(|it| self.start.elapsed() >= it)
    }

    /// Whether it should end at once.
    pub fn is_over(&self) -> bool {
        self.has_used(if self.needs_result { f64::INFINITY } else { self.limit })
    }

    fn has_used(&self, seconds: f64) -> bool {
        self.cancel.load(Relaxed)
            || (seconds.is_finite() && self.start.elapsed().as_secs_f64() >= seconds)
    }
}
