//! What a run found.

use std::sync::{Arc, OnceLock};

use zekit_kernels::fit::{Flag, Outcome, Record, pair};

use super::batch::{Found, Records};
use super::job::Job;
use super::{Report, sweep};
use crate::Result;
use crate::error::require;

/// The results of every set. Parameters' values are counted in the order in which they were added,
/// fixed ones included. A `set` or a `value` that does not exist is a panic.
pub struct Solution {
    job: Arc<Job>,
    found: Found,
    seconds: f64,
}

/// The results of one set.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// How its fit ended.
    pub outcome: Outcome,
    /// See [`Solution::rss`].
    pub rss: f64,
    /// For each value.
    pub parameters: Vec<f64>,
    /// For each value. See [`Solution::covariance`].
    pub errors: Vec<f64>,
    /// For each value.
    pub flags: Vec<Flag>,
}

impl Solution {
    pub(super) fn new(job: Arc<Job>, found: Found, seconds: f64) -> Self {
        Self { job, found, seconds }
    }

    pub(super) fn into_records(self) -> Records {
        self.found.records
    }

    pub(super) fn fetch(&mut self) -> Result<()> {
        self.found.records.fetch(&self.job).map(drop)
    }

    /// Its sizes, and where it ran.
    pub fn report(&self) -> Report<'_> {
        Report {
            values: self.job.model.free + self.job.model.fixed,
            rows: self.job.rows,
            sets: self.job.sets,
            predictors: self.job.predictors.len(),
            device: &self.found.place.device.info().selector,
            precision: self.found.place.precision,
            seconds: self.seconds,
        }
    }

    #[inline]
    fn layout(&self) -> Record {
        Record(self.job.model.free)
    }

    #[inline]
    fn record(&self, set: usize) -> &[f64] {
        let (Records::Host(records) | Records::Device(_, records)) = &self.found.records;
        &records[set * self.layout().width()..][..self.layout().width()]
    }

    /// A value's place among those that are free, or else what it is fixed at.
    #[inline]
    fn place(&self, value: usize) -> Result<usize, f64> {
        let (place, free) = (self.job.model.places[value], self.job.model.free);
        if place < free { Ok(place) } else { Err(self.job.numbers.fixed[place - free]) }
    }

    /// How a set's fit ended.
    pub fn outcome(&self, set: usize) -> Outcome {
        Outcome::ALL[self.record(set)[self.layout().outcome()] as usize]
    }

    /// How often a set's last descent evaluated the model.
    pub fn iterations(&self, set: usize) -> u32 {
        self.record(set)[self.layout().evaluations()] as u32
    }

    /// The sum of a set's squared residuals, each times its weight, whatever the loss.
    pub fn rss(&self, set: usize) -> f64 {
        self.record(set)[self.layout().rss()]
    }

    /// A parameter's value, which is NaN if the set's fit failed.
    pub fn parameter(&self, set: usize, value: usize) -> f64 {
        self.place(value).map_or_else(|fixed| fixed, |place| self.free_parameter(set, place))
    }

    /// In f32, the bounds too were rounded.
    #[inline]
    fn free_parameter(&self, set: usize, place: usize) -> f64 {
        let (lower, upper) = (self.job.numbers.lower[place], self.job.numbers.upper[place]);
        match self.free_flag(set, place) {
            Flag::AtLower => lower,
            Flag::AtUpper => upper,
            _ => self.record(set)[place].clamp(lower, upper),
        }
    }

    #[inline]
    fn free_flag(&self, set: usize, place: usize) -> Flag {
        Flag::ALL[self.record(set)[self.layout().flags()][place] as usize]
    }

    /// Whether a value has a standard error, and if not, why.
    pub fn flag(&self, set: usize, value: usize) -> Flag {
        self.place(value).map_or(Flag::Fixed, |place| self.free_flag(set, place))
    }

    /// The covariance of two values: 0 if either is fixed, and otherwise NaN unless both are
    /// [determined](Flag::Determined).
    pub fn covariance(&self, set: usize, a: usize, b: usize) -> f64 {
        let (covariance, units) = self.covariance_in_units(set, a, b);
        covariance * units[0] * units[1]
    }

    /// An error may be in range where its square is not, so the units are kept apart.
    #[inline]
    fn covariance_in_units(&self, set: usize, a: usize, b: usize) -> (f64, [f64; 2]) {
        let (Ok(a), Ok(b)) = (self.place(a), self.place(b)) else { return (0.0, [1.0; 2]) };
        let units = self.found.error_units.get(&set).map_or([1.0; 2], |it| [it[a], it[b]]);
        (self.record(set)[self.layout().covariance()][pair(a, b)], units)
    }

    /// A value's standard error.
    pub fn error(&self, set: usize, value: usize) -> f64 {
        let (variance, [unit, _]) = self.covariance_in_units(set, value, value);
        variance.sqrt() * unit
    }

    /// The main results of a set.
    pub fn estimate(&self, set: usize) -> Estimate {
        let values = || 0..self.report().values;
        Estimate {
            outcome: self.outcome(set),
            rss: self.rss(set),
            parameters: values().map(|value| self.parameter(set, value)).collect(),
            errors: values().map(|value| self.error(set, value)).collect(),
            flags: values().map(|value| self.flag(set, value)).collect(),
        }
    }

    fn point(&self, set: usize) -> Vec<f64> {
        self.layout().point().map(|place| self.free_parameter(set, place)).collect()
    }

    /// Fills `residuals`, set by set, with the left side less the right, without any weights.
    pub fn residuals(&self, residuals: &mut [f64]) -> Result<()> {
        let (job, given, failure) = (&*self.job, residuals.len(), OnceLock::new());
        let (cores, needed) = (job.host.cores(), job.rows * job.sets);
        require!(given == needed, "there are {needed} residuals, not {given}");
        let sets = residuals.chunks_mut(job.rows).enumerate();
        cores.for_each(0..cores.threads(), sets, |_, (set, residuals)| {
            let at = (&*job.cells_of(set), &*self.point(set));
            let done = sweep::sides(job, at, residuals, |model, response| response - model);
            done.unwrap_or_else(|error| _ = failure.set(error));
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// The left side of the model, as it was written.
    pub fn response(&self) -> &str {
        &self.job.model.equation.response
    }

    /// The columns that the right side reads, in the order in which they were first set.
    pub fn predictors(&self) -> Vec<&str> {
        self.job.predictors.iter().map(|&cell| &*self.job.names[cell]).collect()
    }

    /// Fills `values` with the right side of a set's model in other rows. `predictors` has as many
    /// rows of each of the [predictors](Self::predictors), one column after another.
    pub fn predict(&self, set: usize, predictors: &[f64], values: &mut [f64]) -> Result<()> {
        let (job, rows, given) = (&*self.job, values.len(), predictors.len());
        require!(set < job.sets, "there is no set {set}: the count is {}", job.sets);
        require!(
            given == rows * job.predictors.len(),
            "the predictors need {rows} values for each of {}, not {given} in all",
            self.predictors().join(", ")
        );
        if rows == 0 {
            return Ok(());
        }
        let unread = crate::platform::zeros(rows)?;
        let mut cells = vec![&*unread; job.cells.len()];
        job.predictors.iter().zip(predictors.chunks(rows)).for_each(|(&at, it)| cells[at] = it);
        sweep::sides(job, (&cells, &self.point(set)), values, |model, _| model)
    }
}
