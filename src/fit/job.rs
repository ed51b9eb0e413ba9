//! A fit as it is about to run: checked, compiled, and reduced to its free parameters.

use std::sync::Arc;

use zekit_compiler::formula::{Equation, Symbol};
use zekit_compiler::interpreter::{Fault, Program};
use zekit_kernels::fit::rows::{self, Terms};
use zekit_kernels::fit::{Loss, Model, Numbers};

use super::column::Column;
use super::{Canceller, Fit, Host, MAX_FREE, Parameter, sample, sweep};
use crate::error::require;
use crate::options::Settings;
use crate::precision::Precision;
use crate::{Device, Error, Result, platform};

pub(super) struct Job {
    pub text: String,
    pub model: Model,
    pub numbers: Numbers<f64>,
    /// The model's cells.
    pub cells: Vec<Arc<Column>>,
    /// The names of those that are columns.
    pub names: Vec<String>,
    /// The places among them of those that the model's right side reads.
    pub predictors: Vec<usize>,
    /// And of those that its left side reads.
    pub measured: Vec<usize>,
    pub rows: usize,
    pub sets: usize,
    /// A point for all the sets, or for each.
    pub starts: Vec<f64>,
    /// The places of the parameters that the search samples. Without any there is no search.
    pub sampled: Vec<usize>,
    /// Whether the starts are the caller's, and so worth a descent of their own.
    pub is_started: bool,
    /// Whether the loss's scale comes from the residuals.
    pub finds_scale: bool,
    /// The most evaluations in a set's last descent.
    pub limit: u32,
    pub settings: Settings,
    /// The device that the caller or the environment names.
    pub device: Option<Device>,
    pub host: Host,
    pub canceller: Canceller,
    programs: [std::sync::OnceLock<Program>; 3],
}

/// One value of a parameter.
#[derive(Clone, Copy)]
struct Value<'a> {
    parameter: &'a Parameter,
    element: usize,
}

impl Value<'_> {
    fn bounds(self) -> [f64; 2] {
        [self.parameter.lower[self.element], self.parameter.upper[self.element]]
    }

    fn is_fixed(self) -> bool {
        self.bounds()[0] == self.bounds()[1]
    }

    fn is_boxed(self) -> bool {
        self.bounds().iter().all(|bound| bound.is_finite())
    }

    fn is_started(self) -> bool {
        !self.parameter.start.is_empty()
    }

    fn label(self) -> String {
        match self.parameter.lower.len() {
            1 => format!("`{}`", self.parameter.name),
            _ => format!("`{}[{}]`", self.parameter.name, self.element),
        }
    }

    /// Where it starts in a set. If the caller has not said, anywhere that is allowed will do.
    fn start(self, set: usize, is_linear: bool) -> Result<f64> {
        let (given, [lower, upper]) = (&self.parameter.start, self.bounds());
        if given.is_empty() {
            return Ok(if is_linear {
                0_f64.clamp(lower, upper)
            } else {
                sample::middle(lower, upper)
            });
        }
        let start = given[(set * self.parameter.lower.len() + self.element) % given.len()];
        require!(
            (lower..=upper).contains(&start),
            "{} starts at {start}, outside its bounds {lower} and {upper}",
            self.label()
        );
        Ok(start)
    }
}

impl Job {
    pub fn new(fit: &Fit) -> Result<Self> {
        let Fit { parameters, settings, .. } = fit;
        let values: Vec<_> = (parameters.iter())
            .flat_map(|parameter| {
                (0..parameter.lower.len()).map(move |element| Value { parameter, element })
            })
            .collect();
        let (fixed, free): (Vec<Value>, Vec<Value>) = values.iter().partition(|it| it.is_fixed());
        require!(
            free.len() <= MAX_FREE,
            "{} values of the parameters are free; the limit is {MAX_FREE}",
            free.len()
        );
        let equation = compile(fit, free.len())?;
        let mut used = [&equation.predictors[..], &equation.measured].concat();
        used.sort_unstable();
        used.dedup();
        let cell = |column: &usize| used.binary_search(column).unwrap_or(0);
        let predictors = equation.predictors.iter().map(cell).collect();
        let measured = equation.measured.iter().map(cell).collect();
        let (names, mut cells): (Vec<_>, Vec<_>) =
            used.iter().map(|&column| fit.columns[column].clone()).unzip();
        cells.extend(fit.weights.clone());
        let (rows, sets) = shape(&names, &cells)?;

        let mut next = [0, free.len()];
        let mut place = |value: &Value| {
            let next = &mut next[usize::from(value.is_fixed())];
            std::mem::replace(next, *next + 1)
        };
        let columns = (0..fit.columns.len()).map(|column| values.len() + cell(&column));
        let places: Vec<_> = values.iter().map(&mut place).chain(columns).collect();
        let linear = linear(&equation, &places, &free);
        let sampled = sampled(&free, &linear, settings.word("search") == Some("all"))?;

        let loss = Loss::NAMES.iter().position(|&name| Some(name) == settings.word("loss"));
        let (loss, scale) =
            (Loss::ALL[loss.expect("it is a choice")], settings.number("loss_scale"));
        let [lower, upper] =
            [0, 1].map(|end| Vec::from_iter(free.iter().map(|it| it.bounds()[end])));
        let (limit, tolerance) = if sets > 1 { (200, 1e-10) } else { (2000, 1e-14) };
        let device = Device::named(fit.device.as_ref())?;
        Ok(Self {
            text: fit.model.clone(),
            starts: starts(&free, &linear, sets)?,
            is_started: sampled.iter().all(|&place| free[place].is_started()),
            model: Model {
                equation,
                places,
                free: free.len(),
                fixed: fixed.len(),
                columns: names.len(),
                is_weighted: fit.weights.is_some(),
                is_bounded: lower.iter().chain(&upper).any(|bound| bound.is_finite()),
                linear,
                loss,
                units: None,
            },
            numbers: Numbers {
                // Until it is found, so large that the loss is a square.
                scale: scale.unwrap_or(1e80),
                tolerance: settings.number("tolerance").unwrap_or(tolerance),
                is_absolute: f64::from(settings.word("errors") == Some("absolute")),
                lower,
                upper,
                fixed: fixed.iter().map(|value| value.bounds()[0]).collect(),
            },
            cells,
            names,
            predictors,
            measured,
            rows,
            sets,
            sampled,
            finds_scale: loss != Loss::Squares && scale.is_none(),
            limit: settings.whole("iterations").unwrap_or(limit) as u32,
            settings: settings.clone(),
            host: Host::beside(device.as_ref())?,
            device,
            canceller: fit.canceller(),
            programs: Default::default(),
        })
    }

    /// The same job with another model and numbers, and one start for all the sets.
    pub fn restated(&self, model: Model, numbers: Numbers<f64>, start: Vec<f64>) -> Self {
        Self {
            model,
            numbers,
            starts: start,
            text: self.text.clone(),
            cells: self.cells.clone(),
            names: self.names.clone(),
            predictors: self.predictors.clone(),
            measured: self.measured.clone(),
            sampled: self.sampled.clone(),
            settings: self.settings.clone(),
            device: self.device.clone(),
            host: self.host.clone(),
            canceller: self.canceller.clone(),
            programs: Default::default(),
            ..*self
        }
    }

    /// The precision that the caller insists on.
    pub fn precision(&self) -> Option<Precision> {
        self.settings.word("precision")?.parse().ok()
    }

    /// From one set's start to the next one's.
    pub fn start_stride(&self) -> usize {
        if self.starts.len() > self.model.free { self.model.free } else { 0 }
    }

    pub fn start(&self, set: usize) -> &[f64] {
        &self.starts[set * self.start_stride()..][..self.model.free]
    }

    pub fn cells_of(&self, set: usize) -> Vec<&[f64]> {
        self.cells.iter().map(|column| column.of(set)).collect()
    }

    /// The root of each row's weight in a set.
    pub fn roots(&self, set: usize) -> impl Iterator<Item = f64> + Clone {
        let given = self.cells.get(self.model.columns).map_or(&[][..], |column| column.of(set));
        given.iter().copied().chain(std::iter::repeat(1.0))
    }

    /// What `combine` makes of the model and the response in each row of a set's `cells`.
    pub fn sides(
        &self,
        cells: &[&[f64]],
        point: &[f64],
        combine: impl Fn(f64, f64) -> f64 + Sync,
    ) -> Result<Vec<f64>> {
        let mut values = platform::zeros(self.rows)?;
        sweep::sides(self, (cells, point), &mut values, combine).map(|()| values)
    }

    /// The code for a [tile](sweep::tile) of a set's rows.
    pub fn program(&self, terms: Terms) -> &Program {
        self.programs[terms as usize].get_or_init(|| {
            let kernel = rows::kernel(&self.model, terms, sweep::tile(self.rows) as u32);
            Program::new(&kernel, self.host.cores().level())
        })
    }

    /// Why the interpreter stopped.
    pub fn fault(&self, fault: Fault) -> Error {
        self.canceller.check().err().unwrap_or_else(|| Error::Internal(fault.to_string()))
    }
}

fn compile(fit: &Fit, free: usize) -> Result<Equation> {
    let symbol = |it: &Parameter| Symbol { name: it.name.clone(), length: it.lower.len() as u32 };
    let symbols: Vec<_> = fit.parameters.iter().map(symbol).collect();
    let columns: Vec<_> = fit.columns.iter().map(|column| &*column.0).collect();
    platform::require_memory_to_compile([&*fit.model])?;
    Equation::compile(&fit.model, &symbols, &columns, free)
        .map_err(|error| Error::Formula(error.to_string()))
}

/// The rows and sets that all the cells agree on. The last may be the weights.
fn shape(names: &[String], cells: &[Arc<Column>]) -> Result<(usize, usize)> {
    let label = |at: usize| names.get(at).map_or("the weights".into(), |name| format!("`{name}`"));
    let widest = (0..cells.len()).max_by_key(|&at| cells[at].sets).expect("there is a response");
    let Column { rows, sets, .. } = *cells[widest];
    for (at, column) in cells.iter().enumerate() {
        let (own, other) = (label(at), label(widest));
        require!(
            column.rows == rows,
            "the rows differ: {} in {own} and {rows} in {other}",
            column.rows
        );
        require!(
            [1, sets].contains(&column.sets),
            "the sets differ: {} in {own} and {sets} in {other}",
            column.sets
        );
    }
    Ok((rows, sets))
}

/// Where not all can be, as in `a*b*x`, those that the caller says least about are the linear ones.
fn linear(equation: &Equation, places: &[usize], free: &[Value]) -> Vec<usize> {
    let mut candidates = Vec::from_iter(0..free.len());
    candidates.sort_by_key(|&place| (free[place].is_started(), free[place].is_boxed()));
    let mut linear = equation.function::<f64>(places, free.len()).linear(candidates);
    linear.sort_unstable();
    linear
}

fn sampled(free: &[Value], linear: &[usize], searches_all: bool) -> Result<Vec<usize>> {
    let mut sampled = Vec::new();
    for (place, value) in free.iter().enumerate().filter(|(place, _)| !linear.contains(place)) {
        require!(
            value.is_boxed() || value.is_started(),
            "{} needs a start or finite bounds, as the model is not linear in it",
            value.label()
        );
        sampled
            .extend((value.is_boxed() && (searches_all || !value.is_started())).then_some(place));
    }
    Ok(sampled)
}

fn starts(free: &[Value], linear: &[usize], sets: usize) -> Result<Vec<f64>> {
    let mut count = 1;
    for Value { parameter: Parameter { name, start, lower, .. }, .. } in free {
        let given = start.len() / lower.len();
        require!(given <= 1 || given == sets, "`{name}` has {given} starts, for {sets} sets");
        count = count.max(given);
    }
    let mut starts = platform::zeros(count * free.len())?;
    for (place, value) in free.iter().enumerate() {
        let is_linear = linear.contains(&place);
        for set in 0..count {
            starts[set * free.len() + place] = value.start(set, is_linear)?;
        }
    }
    Ok(starts)
}
