//! The covariance matrix adaptation evolution strategy. `docs/cmaes.md` describes it.
//!
//! A [`Run`] is one descent, which other strategies may use too. [`Cma`] restarts it.

mod correlations;
mod frame;
mod lagrangian;
mod path;
mod products;
mod progress;
mod ranking;
mod rates;
mod restarts;
mod run;
mod triangular;

use zekit_checkpoint::{Archive, Damage};

pub use progress::Ending;
pub use ranking::Constraints;
pub use restarts::Restarts;
use restarts::Schedule;
pub use run::{Covariance, Run, Start};

use crate::{Allowance, Outcomes, Random, Space, Strategy};

/// The first step around a starting point, as a share of each width.
const STEP_FROM_START: f64 = 0.1;

/// What may be chosen. The defaults suit most problems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CmaOptions {
    /// Points in a generation of the first run: at least 2, and by default 4 + 3 ln n.
    pub population: Option<usize>,
    /// The first run's first deviation, as a share of each width: by default 0.1 around a starting
    /// point, and 0.2 without one.
    pub step: Option<f64>,
    /// What is learnt.
    pub covariance: Covariance,
    /// How the population changes from run to run.
    pub restarts: Restarts,
}

/// CMA-ES with restarts.
pub struct Cma {
    space: Space,
    options: CmaOptions,
    random: Random,
    schedule: Schedule,
    run: Run,
    /// Whether the starting points are still to be evaluated.
    has_starts: bool,
    constraints: Constraints,
}

impl Cma {
    /// It begins at the best starting point, or else in the middle of the box.
    pub fn new(space: &Space, options: CmaOptions) -> Self {
        let schedule = Schedule::new(space.dimensions(), options.population, options.restarts);
        let middle: Vec<_> =
            space.axes.iter().map(|axis| axis.lower + axis.width() / 2.0).collect();
        let mean = space.starts.get(..middle.len()).unwrap_or(&middle);
        Self {
            space: space.clone(),
            options,
            random: Random::new(space.seed, 0, space.level),
            run: first_run(space, options, &schedule, mean),
            schedule,
            has_starts: !space.starts.is_empty(),
            constraints: Constraints::Lagrangian,
        }
    }

    /// The most memory that it may come to need.
    pub fn bytes(space: &Space, options: &CmaOptions) -> u64 {
        let most =
            Schedule::most_population(space.dimensions(), options.population, options.restarts);
        // A run is made before the last one is dropped.
        let runs = Run::bytes(space, most, options.covariance).saturating_mul(2);
        runs.saturating_add(2 * size_of_val(&space.starts[..]) as u64)
    }

    fn restart(&mut self, left: Allowance) {
        let plan = self.schedule.plan(left, &mut self.random);
        let axes = self.space.axes.iter();
        let mean: Vec<_> = axes
            .map(|axis| axis.lower + axis.width() * (0.1 + 0.8 * self.random.uniform()))
            .collect();
        // Multipliers do not exist where nothing is feasible, nor at some cusps.
        self.constraints = match self.constraints {
            Constraints::Lagrangian if self.run.best().violation > 0.0 => {
                Constraints::FeasibilityFirst
            }
            _ => Constraints::Lagrangian,
        };
        let usual = Start::new(&mean);
        let start = Start {
            step: usual.step * plan.narrowing,
            population: plan.population,
            covariance: self.options.covariance,
            constraints: self.constraints,
            stream: (self.schedule.runs as u32).saturating_add(2),
            ..usual
        };
        self.run = Run::new(&self.space, &start);
    }
}

fn first_run(space: &Space, options: CmaOptions, schedule: &Schedule, mean: &[f64]) -> Run {
    let (usual, has_starts) = (Start::new(mean), !space.starts.is_empty());
    let start = Start {
        includes_mean: has_starts,
        step: options.step.unwrap_or(if has_starts { STEP_FROM_START } else { usual.step }),
        population: schedule.first_population(),
        covariance: options.covariance,
        stream: 1,
        ..usual
    };
    Run::new(space, &start)
}

impl Strategy for Cma {
    fn propose(&mut self, left: Allowance, points: &mut Vec<f64>) {
        if self.run.ending().is_some() {
            self.restart(left);
        }
        self.run.propose(points);
        if self.has_starts {
            let starts = &self.space.starts;
            points.splice(..starts.len().min(points.len()), starts.iter().copied());
        }
    }

    fn select(&mut self, points: &[f64], outcomes: Outcomes<'_>) {
        let n = self.space.dimensions();
        if std::mem::take(&mut self.has_starts) && self.space.starts.len() > n {
            let starts =
                points.chunks_exact(n).zip(outcomes.scores).take(self.space.starts.len() / n);
            if let Some((best, _)) = starts.min_by(|a, b| a.1.compare(*b.1)) {
                self.run = first_run(&self.space, self.options, &self.schedule, best);
            }
            return;
        }
        self.run.select(outcomes);
        if self.run.ending().is_some() {
            self.schedule.note(&self.run, &self.space);
        }
    }

    /// Following anything less than a record would end every restart where the others are.
    fn admit(&mut self, points: &[f64], _: Outcomes<'_>, record: Option<usize>) {
        let n = self.space.dimensions();
        if let Some(row) = record.filter(|_| self.run.ending().is_none()) {
            self.run.move_to(&points[row * n..][..n]);
        }
    }

    fn has_converged(&self) -> bool {
        self.run.ending().is_some() && self.schedule.is_exhausted()
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("cma", |archive| {
            self.random.exchange(archive)?;
            archive.flag("has_starts", &mut self.has_starts)?;
            self.constraints.exchange(archive)?;
            archive.within("restarts", |archive| self.schedule.exchange(archive))?;
            archive.within("run", |archive| self.run.exchange(archive))?;
            archive
                .require("run.population", self.run.population() <= self.schedule.most_population)
        })
    }
}
