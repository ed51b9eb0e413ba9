//! Fitting a model to data by least squares, with or without a starting guess.
//!
//! ```
//! use zekit::fit::Fit;
//!
//! let mut fit = Fit::new(None, "y = a*exp(-k*t)");
//! fit.add_parameter("a", 1, f64::NEG_INFINITY, f64::INFINITY)?;
//! fit.add_parameter("k", 1, 0.0, 100.0)?;
//! fit.set_data("t", &[0.0, 1.0, 2.0, 3.0], 1)?;
//! fit.set_data("y", &[8.1, 3.9, 2.0, 1.05], 1)?;
//! fit.run()?;
//! let found = fit.solution()?.estimate(0);
//! assert!((found.parameters[1] - 0.7).abs() < 2.0 * found.errors[1]);
//! # Ok::<(), zekit::Error>(())
//! ```

mod batch;
mod column;
mod job;
mod noise;
mod options;
mod sample;
mod search;
mod single;
mod solution;
mod sweep;
mod triangle;
mod units;
mod wide;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use zekit_compiler::formula::check_name;
use zekit_compiler::ir::Kernel;

pub use options::OPTIONS;
pub use solution::{Estimate, Solution};
pub use zekit_kernels::fit::{Flag, Outcome};

use crate::error::{require, suggestion};
use crate::options::Settings;
use crate::platform::{self, Instant};
use crate::precision::Precision;
use crate::runtime::Cores;
use crate::{Device, Error, Result};
use batch::Resident;
use column::Column;
use job::Job;

/// The most values that all the parameters have, fixed ones included.
pub const MAX_VALUES: usize = 256;
/// The most of those that are free.
pub const MAX_FREE: usize = zekit_compiler::trace::MAX_SLOPES;
/// The most columns.
pub const MAX_COLUMNS: usize = 256;

/// A model, its parameters and data, and what the last run found. Any change forgets that.
pub struct Fit {
    device: Option<Device>,
    model: String,
    parameters: Vec<Parameter>,
    columns: Vec<(String, Arc<Column>)>,
    /// Their square roots.
    weights: Option<Arc<Column>>,
    settings: Settings,
    canceller: Canceller,
    /// What another run can use again.
    job: Option<Arc<Job>>,
    resident: Option<Resident>,
    solution: Option<Solution>,
    /// The memory of forgotten results, which takes longer to get than to fill.
    spare: Vec<f64>,
}

struct Parameter {
    name: String,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// None, one for each value, or that for each set.
    start: Vec<f64>,
}

/// Ends a fit's run from another thread.
#[derive(Clone, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Has the run in progress, or else the next one, fail with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    fn is_set(&self) -> bool {
        platform::share_thread();
        self.0.load(Relaxed)
    }

    fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::Cancelled("the fit was cancelled".into())) } else { Ok(()) }
    }
}

/// The device's cores if it is the CPU, or else the host's.
#[derive(Clone)]
struct Host(Device);

impl Host {
    fn beside(device: Option<&Device>) -> Result<Self> {
        let cpu = device.filter(|device| device.cores().is_some());
        cpu.cloned().map_or_else(Device::host, Ok).map(Self)
    }

    fn cores(&self) -> &Cores {
        self.0.cores().expect("it is the CPU")
    }
}

impl Fit {
    /// A fit of `model`, such as `y = a*exp(-b*x)`, which is compiled by [`run`](Self::run).
    /// Batches run on `device`, or the one that `ZEKIT_DEVICE` names, or else one that suits them.
    pub fn new(device: Option<&Device>, model: &str) -> Self {
        Self {
            device: device.cloned(),
            model: model.into(),
            parameters: Vec::new(),
            columns: Vec::new(),
            weights: None,
            settings: Settings::new(OPTIONS.iter()),
            canceller: Canceller::default(),
            job: None,
            resident: None,
            solution: None,
            spare: Vec::new(),
        }
    }

    fn forget(&mut self) {
        (self.job, self.resident) = (None, None);
        self.forget_solution();
    }

    fn forget_solution(&mut self) {
        if let Some(solution) = self.solution.take() {
            self.spare = solution.into_records().into_memory();
        }
    }

    fn require_new_name(&self, name: &str) -> Result<()> {
        check_name(name).map_err(Error::InvalidArgument)?;
        require!(
            self.parameters.iter().all(|it| it.name != name),
            "`{name}` is a parameter already"
        );
        require!(self.columns.iter().all(|it| it.0 != name), "`{name}` is a column already");
        Ok(())
    }

    fn parameter(&mut self, name: &str) -> Result<&mut Parameter> {
        let Some(place) = self.parameters.iter().position(|it| it.name == name) else {
            let hint = suggestion(name, self.parameters.iter().map(|it| &*it.name));
            return Err(Error::InvalidArgument(format!("there is no parameter `{name}`{hint}")));
        };
        Ok(&mut self.parameters[place])
    }

    /// Adds a parameter of `length` values. Bounds may be infinite, and equal ones fix it.
    pub fn add_parameter(
        &mut self,
        name: &str,
        length: usize,
        lower: f64,
        upper: f64,
    ) -> Result<()> {
        self.require_new_name(name)?;
        let room = MAX_VALUES - self.parameters.iter().map(|it| it.lower.len()).sum::<usize>();
        require!(length > 0, "`{name}` needs at least one value");
        require!(
            length <= room,
            "`{name}` takes the parameters past the limit of {MAX_VALUES} values"
        );
        check_bounds(name, lower, upper)?;
        let [lower, upper] = [lower, upper].map(|bound| vec![bound; length]);
        self.parameters.push(Parameter { name: name.into(), lower, upper, start: Vec::new() });
        self.forget();
        Ok(())
    }

    /// Gives each value of a parameter bounds of its own.
    pub fn set_bounds(&mut self, name: &str, lower: &[f64], upper: &[f64]) -> Result<()> {
        let parameter = self.parameter(name)?;
        let length = parameter.lower.len();
        for given in [lower.len(), upper.len()] {
            require!(given == length, "the length of `{name}` is {length}, not {given}");
        }
        lower
            .iter()
            .zip(upper)
            .try_for_each(|(&lower, &upper)| check_bounds(name, lower, upper))?;
        (parameter.lower, parameter.upper) = (lower.to_vec(), upper.to_vec());
        self.forget();
        Ok(())
    }

    /// Says where a parameter starts: in every set, or set by set. No values take that back.
    pub fn set_start(&mut self, name: &str, values: &[f64]) -> Result<()> {
        let parameter = self.parameter(name)?;
        let (length, given) = (parameter.lower.len(), values.len());
        require!(given.is_multiple_of(length), "the length of `{name}` is {length}, not {given}");
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            return Err(Error::InvalidArgument(format!("`{name}` cannot start at {value}")));
        }
        parameter.start = platform::copied(values)?;
        self.forget();
        Ok(())
    }

    /// Adds or replaces a column. It holds the rows of `sets` data sets, one set after another.
    /// All sets share a column that has only one.
    pub fn set_data(&mut self, name: &str, values: &[f64], sets: usize) -> Result<()> {
        let place = self.columns.iter().position(|column| column.0 == name);
        if place.is_none() {
            self.require_new_name(name)?;
            require!(self.columns.len() < MAX_COLUMNS, "a fit has at most {MAX_COLUMNS} columns");
        }
        let host = Host::beside(self.device.as_ref())?;
        Column::check(host.cores(), &format!("`{name}`"), values, sets, f64::MIN)?;
        self.forget();
        let mut column =
            place.map_or_else(Arc::default, |at| std::mem::take(&mut self.columns[at].1));
        let filled = Column::refill(&mut column, host.cores(), values, sets, |value| value);
        match place {
            Some(place) => self.columns[place].1 = column,
            None => self.columns.extend(filled.is_ok().then(|| (name.into(), column))),
        }
        filled
    }

    /// Sets what each squared residual is multiplied by, laid out as a column. A weight of 0 leaves
    /// its row out, and no values take the weights away.
    pub fn set_weights(&mut self, values: &[f64], sets: usize) -> Result<()> {
        if values.is_empty() {
            self.forget();
            self.weights = None;
            return Ok(());
        }
        let host = Host::beside(self.device.as_ref())?;
        Column::check(host.cores(), "the weight", values, sets, 0.0)?;
        self.forget();
        let mut column = self.weights.take().unwrap_or_default();
        let filled = Column::refill(&mut column, host.cores(), values, sets, f64::sqrt);
        self.weights = Some(column).filter(|column| column.rows > 0);
        filled
    }

    /// Sets one of the [`OPTIONS`] that is a number.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        self.settings.set(name, value).map(|()| self.forget())
    }

    /// Sets any of the [`OPTIONS`].
    pub fn set_text(&mut self, name: &str, value: &str) -> Result<()> {
        self.settings.set_text(name, value).map(|()| self.forget())
    }

    /// What another thread can cancel its runs with.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Fits every set. With only one, it is an error if the model is nowhere finite.
    pub fn run(&mut self) -> Result<()> {
        let result = self.canceller.check().and_then(|()| self.solve());
        if matches!(result, Err(Error::Cancelled(_))) {
            self.canceller.0.store(false, Relaxed);
        }
        result
    }

    fn solve(&mut self) -> Result<()> {
        let began = Instant::now();
        self.forget_solution();
        let job = match &self.job {
            Some(job) => job.clone(),
            None => self.job.insert(Arc::new(Job::new(self)?)).clone(),
        };
        let found = batch::run(&job, &mut self.resident, std::mem::take(&mut self.spare))?;
        self.solution = Some(Solution::new(job, found, began.elapsed().as_secs_f64()));
        Ok(())
    }

    /// The kernels that a batch would load on a GPU, for validators.
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        Ok(batch::kernels(&Job::new(self)?))
    }

    /// What the last run found, without waiting for anything to be copied from its device.
    pub fn report(&self) -> Result<Report<'_>> {
        self.solution.as_ref().map(Solution::report).ok_or_else(no_solution)
    }

    /// What the last run found.
    pub fn solution(&mut self) -> Result<&Solution> {
        let solution = self.solution.as_mut().ok_or_else(no_solution)?;
        solution.fetch()?;
        Ok(solution)
    }
}

/// The sizes of a run, and how it went.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// How many values the parameters have.
    pub values: usize,
    /// Rows in a set.
    pub rows: usize,
    /// How many sets there are.
    pub sets: usize,
    /// How many columns the right side of the model reads.
    pub predictors: usize,
    /// The selector of the device that did most of it.
    pub device: &'a str,
    /// What it computed its results in.
    pub precision: Precision,
    /// How long it took.
    pub seconds: f64,
}

fn no_solution() -> Error {
    Error::InvalidArgument("the fit has not run since it was last changed".into())
}

fn check_bounds(name: &str, lower: f64, upper: f64) -> Result<()> {
    require!(
        lower <= upper && lower < f64::INFINITY && upper > f64::NEG_INFINITY,
        "no number lies between the bounds of `{name}`, {lower} and {upper}"
    );
    Ok(())
}
