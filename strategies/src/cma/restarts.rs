//! What follows a run, and when to stop trying: IPOP (Auger and Hansen, 2005) and BIPOP (Hansen, 2009).

use zekit_checkpoint::{Archive, Damage};

use super::progress::Ending;
use super::rates::{exp, ln};
use super::run::{Run, epsilon};
use crate::{Allowance, Random, Score, Space};

/// The population grows by at most 2 to this power.
const MOST_DOUBLINGS: u32 = 9;
/// It does not grow past this many coordinates in a batch.
const MOST_COORDINATES: usize = 1 << 22;
/// Nor so far that the budget leaves a run fewer generations than this.
const FEWEST_GENERATIONS: u64 = 100;
/// Two runs found the same optimum if their values are within this many tolerances.
const AGREEMENT: f64 = 100.0;
/// How many runs must find an optimum to confirm it.
const WITNESSES: u64 = 3;

/// How the population changes from run to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Restarts {
    /// [`Same`](Self::Same) if a population was given, and otherwise [`Bipop`](Self::Bipop).
    #[default]
    Auto,
    /// It never does.
    Same,
    /// It doubles.
    Ipop,
    /// It doubles. Once runs disagree, small local ones get half of the evaluations.
    Bipop,
}

/// The sizes of the next run.
pub struct Plan {
    pub population: usize,
    /// What the usual first step is multiplied by.
    pub narrowing: f64,
}

pub struct Schedule {
    restarts: Restarts,
    first_population: usize,
    pub most_population: usize,
    /// How many runs have ended.
    pub runs: u64,
    doublings: u32,
    is_small: bool,
    /// Evaluations in large runs, and in small ones.
    spent: [u64; 2],
    best: Score,
    /// Runs that converged on the best.
    witnesses: u64,
    /// Where it is, and whether some of them found its value elsewhere.
    place: Vec<f64>,
    is_scattered: bool,
    /// Large runs since the best was found.
    fruitless: u64,
}

impl Schedule {
    pub fn new(dimensions: usize, population: Option<usize>, restarts: Restarts) -> Self {
        Self { place: vec![0.0; dimensions], ..Self::placeless(dimensions, population, restarts) }
    }

    /// The largest population of any run. This allocates nothing.
    pub fn most_population(
        dimensions: usize,
        population: Option<usize>,
        restarts: Restarts,
    ) -> usize {
        Self::placeless(dimensions, population, restarts).most_population
    }

    fn placeless(dimensions: usize, population: Option<usize>, restarts: Restarts) -> Self {
        let first_population = population.unwrap_or(Run::default_population(dimensions)).max(2);
        let restarts = match (restarts, population) {
            (Restarts::Auto, Some(_)) => Restarts::Same,
            (Restarts::Auto, None) => Restarts::Bipop,
            (chosen, _) => chosen,
        };
        let growth = if restarts == Restarts::Same { 1 } else { 1 << MOST_DOUBLINGS };
        let most_population =
            first_population.saturating_mul(growth).min(MOST_COORDINATES / dimensions);
        Self {
            restarts,
            first_population,
            most_population: most_population.max(first_population),
            runs: 0,
            doublings: 0,
            is_small: false,
            spent: [0; 2],
            best: Score::FAILED,
            witnesses: 0,
            place: Vec::new(),
            is_scattered: false,
            fruitless: 0,
        }
    }

    pub fn first_population(&self) -> usize {
        self.first_population
    }

    /// Takes note of a run that has ended.
    pub fn note(&mut self, run: &Run, space: &Space) {
        let mut place = vec![0.0; space.dimensions()];
        run.centre(&mut place);
        let (mut distance, mut size) = (0_f64, 0_f64);
        for ((&a, &b), axis) in place.iter().zip(&self.place).zip(&space.axes) {
            distance = distance.max((axis.step(a, 0.0) - axis.step(b, 0.0)).abs() / axis.width());
            size = size.max(a.abs() / axis.width());
        }
        // On a steep objective, the last digits of one place give values that are far from alike.
        let is_same_place = distance <= (1e3 * epsilon(space) * size).min(1e-6);

        let (found, best, slack) = (run.best(), self.best, AGREEMENT * run.tolerance());
        let is_near = |a: f64, b: f64, slack: f64| a == b || (a - b).abs() <= slack;
        let agrees = if found.violation > 0.0 {
            is_near(found.violation, best.violation, 1e-6 * found.violation)
        } else {
            best.violation == 0.0 && (is_near(found.value, best.value, slack) || is_same_place)
        };
        let is_witness = u64::from(run.ending() == Some(Ending::Converged));
        if found.beats(best) && !agrees {
            (self.best, self.witnesses, self.fruitless) = (found, is_witness, 0);
            (self.place, self.is_scattered) = (place, false);
        } else {
            self.is_scattered |= distance > 1e-3;
            self.witnesses = self.witnesses.saturating_add(is_witness * u64::from(agrees));
            self.fruitless = self.fruitless.saturating_add((!self.is_small).into());
        }
        self.runs = self.runs.saturating_add(1);
        let spent = &mut self.spent[usize::from(self.is_small)];
        *spent = spent.saturating_add(run.generations().saturating_mul(run.population() as u64));
    }

    pub fn plan(&mut self, left: Allowance, random: &mut Random) -> Plan {
        let is_rugged = self.witnesses < self.runs;
        self.is_small =
            self.restarts == Restarts::Bipop && is_rugged && self.spent[1] < self.spent[0];
        self.doublings = (self.doublings + u32::from(!self.is_small)).min(MOST_DOUBLINGS);
        let (mut growth, mut narrowing) = (f64::from(1 << self.doublings), 1.0);
        if self.is_small {
            let share = random.uniform();
            growth = exp(share * share * ln(growth));
            narrowing = exp(random.uniform() * ln(0.01));
        }
        let affordable = left.evaluations.unwrap_or(u64::MAX) / FEWEST_GENERATIONS;
        let population = (self.first_population as f64 * growth).min(affordable as f64) as usize;
        Plan {
            population: population.clamp(self.first_population, self.most_population),
            narrowing,
        }
    }

    /// Whether every run found the same optimum, or many in a row found no better.
    pub fn is_exhausted(&self) -> bool {
        let is_confirmed = self.witnesses >= WITNESSES;
        let patience = match (self.restarts == Restarts::Same, is_confirmed) {
            (false, true) => 5,
            (false, false) => 6,
            (true, true) => 20,
            (true, false) => 50,
        };
        // Equal values in different places may be a valley, or the symmetry of local optima.
        let quorum = if self.is_scattered { 2 * WITNESSES } else { WITNESSES };
        let is_unanimous =
            self.witnesses >= quorum && self.witnesses == self.runs && self.best.violation == 0.0;
        is_unanimous || self.fruitless >= patience
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.check("first_population", self.first_population)?;
        let kind = match self.restarts {
            Restarts::Same => "same",
            Restarts::Ipop => "ipop",
            Restarts::Auto | Restarts::Bipop => "bipop",
        };
        archive.check_text("kind", kind)?;
        archive.number("runs", &mut self.runs)?;
        archive.number_in("doublings", &mut self.doublings, ..=MOST_DOUBLINGS)?;
        archive.flag("is_small", &mut self.is_small)?;
        archive.array("spent", &mut self.spent)?;
        archive.number("best_value", &mut self.best.value)?;
        archive.number("best_violation", &mut self.best.violation)?;
        archive.number("witnesses", &mut self.witnesses)?;
        archive.array("best_point", &mut self.place)?;
        archive.flag("is_scattered", &mut self.is_scattered)?;
        archive.number("fruitless", &mut self.fruitless)
    }
}
