//! What is to be optimised, and over what.

mod callback;
mod codec;
mod model;
mod variable;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use zekit_compiler::formula::{self, Formula, Part, Role, Symbol, limits};
use zekit_kernels::optimize::Scale;

pub use callback::{Batch, DeviceBatch, MAX_THREADS};
pub(super) use callback::{Callback, PerPoint};
pub(super) use codec::Codec;
pub(super) use model::{Model, Origin};
pub use variable::Variable;

use crate::error::require;
use crate::error::suggestion;
use crate::pareto::MAX_OBJECTIVES;
use crate::{Error, Result, platform};

/// The most coordinates that a problem may have.
pub const MAX_DIMENSIONS: usize = 1 << 24;
/// The most numbers that a problem's data may hold.
pub const MAX_DATA: usize = 1 << 30;
/// The most numbers that a problem's starting points may hold.
const MAX_STARTS: usize = 1 << 30;
/// How far from 0 an equality may be by default, as in the CEC 2006 benchmark.
const TOLERANCE: f64 = 1e-4;

/// What a name stands for: an entry of the variables, or of the data.
#[derive(Clone, Copy)]
enum Named {
    Variable(usize),
    Data(usize),
}

#[derive(Clone)]
struct Text {
    text: Arc<str>,
    role: Role,
    /// How many names there were when it was added.
    symbols: usize,
    assigns: bool,
}

/// Variables with bounds, data, an objective and constraints. A point lists its variables in the
/// order added. Without an objective, points are evaluated through
/// [`ask`](super::Optimizer::ask) and [`tell`](super::Optimizer::tell).
#[derive(Clone, Default)]
pub struct Problem {
    variables: Vec<Variable>,
    data: Vec<Arc<Vec<f64>>>,
    /// The variables and the data, in the order added.
    symbols: Vec<Symbol>,
    names: HashMap<String, Named>,
    dimensions: usize,
    data_length: usize,
    texts: Vec<Text>,
    /// All the texts, compiled.
    formula: OnceLock<Formula>,
    /// How many inequalities and equalities the texts state.
    stated: [usize; 2],
    /// How many the caller's code gives.
    declared: [usize; 2],
    callback: Option<Callback>,
    /// Whether that has no way to give constraints.
    gives_only_values: bool,
    /// How many values it gives for each point, if that was said.
    declared_objectives: Option<usize>,
    maximizes: bool,
    /// The objectives that have a sense of their own.
    senses: HashMap<usize, bool>,
    tolerance: Option<f64>,
    starts: Arc<Vec<f64>>,
}

impl Problem {
    /// A problem with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `length` coordinates, each within `[lower, upper]`. Equal bounds fix them.
    pub fn add_variable(
        &mut self,
        name: &str,
        length: usize,
        lower: f64,
        upper: f64,
    ) -> Result<()> {
        self.require_new(name, length)?;
        require!(
            length <= MAX_DIMENSIONS - self.dimensions,
            "with the {length} of `{name}`, the problem has more than {MAX_DIMENSIONS} coordinates"
        );
        require!(self.starts.is_empty(), "`{name}` must be added before the starting points");
        let (scale, bounds) = (Scale::default(), Arc::new(vec![[lower, upper]]));
        self.variables.push(Variable { name: name.to_owned(), length, scale, bounds }.checked()?);
        self.dimensions += length;
        self.name(name, length, Named::Variable(self.variables.len() - 1));
        Ok(())
    }

    /// Gives each coordinate of a variable bounds of its own.
    pub fn set_bounds(&mut self, name: &str, lower: &[f64], upper: &[f64]) -> Result<()> {
        self.edit(name, |variable| {
            require!(
                [lower.len(), upper.len()] == [variable.length; 2],
                "`{name}` has {} coordinates, but {} lower and {} upper bounds were given",
                variable.length,
                lower.len(),
                upper.len()
            );
            let mut pairs = platform::zeros(lower.len())?;
            pairs.iter_mut().enumerate().for_each(|(at, pair)| *pair = [lower[at], upper[at]]);
            variable.bounds = Arc::new(pairs);
            Ok(())
        })
    }

    /// Makes a variable take only the whole numbers within its bounds, each as likely at first.
    pub fn set_integer(&mut self, name: &str) -> Result<()> {
        self.edit(name, |variable| {
            variable.scale.is_whole = true;
            Ok(())
        })
    }

    /// Makes the search treat each factor of ten of a positive variable alike.
    pub fn set_log_scale(&mut self, name: &str) -> Result<()> {
        self.edit(name, |variable| {
            variable.scale.is_logarithmic = true;
            Ok(())
        })
    }

    fn edit(&mut self, name: &str, edit: impl FnOnce(&mut Variable) -> Result<()>) -> Result<()> {
        let Some(&Named::Variable(place)) = self.names.get(name) else {
            let hint = suggestion(name, self.variables.iter().map(|variable| &*variable.name));
            return Err(Error::InvalidArgument(format!("there is no variable `{name}`{hint}")));
        };
        let mut variable = self.variables[place].clone();
        edit(&mut variable)?;
        self.variables[place] = variable.checked()?;
        Ok(())
    }

    /// Adds a copy of `values` for formulas to read. One value makes a parameter.
    pub fn add_data(&mut self, name: &str, values: &[f64]) -> Result<()> {
        self.require_new(name, values.len())?;
        require!(
            values.len() <= MAX_DATA - self.data_length,
            "with the {} of `{name}`, the problem's data holds more than {MAX_DATA} numbers",
            values.len()
        );
        self.data.push(Arc::new(platform::copied(values)?));
        self.data_length += values.len();
        self.name(name, values.len(), Named::Data(self.data.len() - 1));
        Ok(())
    }

    /// Replaces data by as many other values. Nothing is compiled again.
    pub fn set_data(&mut self, name: &str, values: &[f64]) -> Result<()> {
        let Some(&Named::Data(place)) = self.names.get(name) else {
            let hint = suggestion(name, self.named_data().map(|(name, _)| name));
            return Err(Error::InvalidArgument(format!("there is no data `{name}`{hint}")));
        };
        let length = self.data[place].len();
        require!(values.len() == length, "`{name}` has {length} values, not {}", values.len());
        self.data[place] = Arc::new(platform::copied(values)?);
        Ok(())
    }

    /// Compiles one more objective, which may use the variables and data added so far, and the names
    /// that earlier formulas assigned.
    pub fn add_objective(&mut self, text: &str) -> Result<()> {
        require!(
            self.callback.is_none() && self.declared_objectives.is_none(),
            "the problem has an objective already, from the caller's code"
        );
        require_objectives(self.stated_objectives() + 1)?;
        self.add_text(text, Role::Objective)
    }

    /// Says how many values a callback or `tell` gives for each point. The default is 1.
    pub fn declare_objectives(&mut self, count: usize) -> Result<()> {
        require!(self.stated_objectives() == 0, "the problem's objectives are formulas");
        require_objectives(count)?;
        self.declared_objectives = Some(count);
        Ok(())
    }

    /// Compiles a constraint such as `x[0] + x[1] <= 1`, `0 < x[1:] - x[:-1] < 2` or `sum(x) == 1`.
    /// It may also use the names that earlier formulas assigned.
    pub fn add_constraint(&mut self, text: &str) -> Result<()> {
        self.add_text(text, Role::Constraint)
    }

    /// Says how many constraints a callback or `tell` gives with each value: first inequalities,
    /// met where they are at most 0, and then equalities, met where they are 0.
    pub fn declare_constraints(&mut self, inequalities: usize, equalities: usize) -> Result<()> {
        require_few([inequalities, equalities], self.stated)?;
        self.declared = [inequalities, equalities];
        Ok(())
    }

    /// Says how far from 0 an equality may be and still count as met. The default is 1e-4.
    pub fn set_tolerance(&mut self, tolerance: f64) -> Result<()> {
        require!(
            (0.0..f64::INFINITY).contains(&tolerance),
            "the tolerance must be finite and at least 0, not {tolerance:?}"
        );
        self.tolerance = Some(tolerance);
        Ok(())
    }

    /// Says whether greater values are better, of every objective.
    pub fn set_maximize(&mut self, maximize: bool) {
        (self.maximizes, self.senses) = (maximize, HashMap::new());
    }

    /// Says whether greater values are better, of the objective at `index`.
    pub fn set_maximize_objective(&mut self, index: usize, maximize: bool) -> Result<()> {
        require!(
            index < self.objectives(),
            "there is no objective {index} among {}",
            self.objectives()
        );
        self.senses.insert(index, maximize);
        Ok(())
    }

    /// Replaces the points, a row each, that a search evaluates first and goes on from.
    pub fn set_starts(&mut self, points: &[f64]) -> Result<()> {
        require!(points.len() <= MAX_STARTS, "starting points may hold {MAX_STARTS} numbers");
        self.check_points("starting point", points)?;
        self.starts = Arc::new(platform::copied(points)?);
        Ok(())
    }

    /// Refuses what is not rows of possible values. A message calls each a `noun`.
    pub(super) fn check_points(&self, noun: &str, points: &[f64]) -> Result<()> {
        require!(
            points.len().is_multiple_of(self.dimensions),
            "{} numbers are no whole number of points of {} coordinates",
            points.len(),
            self.dimensions
        );
        for (row, point) in points.chunks(self.dimensions.max(1)).enumerate() {
            for ((variable, index, [least, most]), &value) in self.coordinates().zip(point) {
                require!(
                    (least..=most).contains(&value)
                        && (!variable.is_integer() || value.fract() == 0.0),
                    "{noun} {row} has `{}` = {value:?}, which is not a {} from {least:?} to {most:?}",
                    variable.label(index),
                    if variable.is_integer() { "whole number" } else { "number" }
                );
            }
        }
        Ok(())
    }

    /// How many coordinates a point has.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The variables, in the order of their coordinates.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// How many inequalities and equalities there are. Results list the inequalities first, and
    /// among each kind those of formulas, element by element, before the declared ones.
    pub fn constraints(&self) -> [usize; 2] {
        [0, 1].map(|kind| self.stated[kind] + self.declared[kind])
    }

    /// How many of those are [declared](Self::declare_constraints).
    pub fn declared_constraints(&self) -> [usize; 2] {
        self.declared
    }

    /// How many values a point has.
    pub fn objectives(&self) -> usize {
        self.declared_objectives.unwrap_or(self.stated_objectives().max(1))
    }

    /// Whether greater values of the objective at `index` are better.
    pub fn maximizes(&self, index: usize) -> bool {
        self.senses.get(&index).copied().unwrap_or(self.maximizes)
    }

    /// Each coordinate's variable, its index in that, and its least and greatest value.
    fn coordinates(&self) -> impl Iterator<Item = (&Variable, usize, [f64; 2])> {
        self.variables.iter().flat_map(|variable| {
            variable.ranges().enumerate().map(move |(index, range)| (variable, index, range))
        })
    }

    fn named_data(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.symbols.iter().filter_map(|Symbol { name, .. }| match self.names[name] {
            Named::Data(place) => Some((&**name, &self.data[place][..])),
            Named::Variable(_) => None,
        })
    }

    fn name(&mut self, name: &str, length: usize, named: Named) {
        self.symbols.push(Symbol { name: name.to_owned(), length: length as u32 });
        self.names.insert(name.to_owned(), named);
        self.formula.take();
    }

    /// Checks a text beside only those whose names it may use, so that adding many stays quick.
    fn add_text(&mut self, text: &str, role: Role) -> Result<()> {
        let mut text =
            Text { text: text.into(), role, symbols: self.symbols.len(), assigns: false };
        let earlier: Vec<_> = self.texts.iter().filter(|text| text.assigns).collect();
        let formula = self.compile(earlier.iter().copied().chain([&text]))?;
        let mut stated = self.stated;
        if role == Role::Constraint {
            let before = self.compile(earlier.iter().copied())?.constraints();
            stated =
                [0, 1].map(|at| stated[at] + (formula.constraints()[at] - before[at]) as usize);
            require_few(stated, self.declared)?;
        }
        text.assigns = formula.assigns();
        self.formula =
            if earlier.len() == self.texts.len() { formula.into() } else { OnceLock::new() };
        self.stated = stated;
        self.texts.push(text);
        Ok(())
    }

    /// What its kernels are specialised on.
    pub(super) fn form(&self) -> impl std::hash::Hash {
        (self.dimensions, Vec::from_iter(self.texts.iter().map(|it| &it.text)))
    }

    fn compile<'a>(&self, texts: impl Iterator<Item = &'a Text>) -> Result<Formula> {
        let part =
            |text: &'a Text| Part { text: &text.text, role: text.role, symbols: text.symbols };
        let parts: Vec<_> = texts.map(part).collect();
        platform::require_memory_to_compile(parts.iter().map(|part| part.text))?;
        Formula::compile_all(&parts, &self.symbols)
            .map_err(|error| Error::Formula(error.to_string()))
    }

    fn stated_objectives(&self) -> usize {
        self.texts.iter().filter(|text| text.role == Role::Objective).count()
    }

    fn require_no_objective(&self) -> Result<()> {
        let has_objective = self.callback.is_some() || self.stated_objectives() > 0;
        require!(!has_objective, "the problem has an objective already");
        Ok(())
    }

    fn require_new(&self, name: &str, length: usize) -> Result<()> {
        formula::check_name(name).map_err(Error::InvalidArgument)?;
        require!(!self.names.contains_key(name), "the name `{name}` is taken");
        require!(length > 0, "`{name}` needs at least one element");
        Ok(())
    }
}

fn require_objectives(count: usize) -> Result<()> {
    require!(
        (1..=MAX_OBJECTIVES).contains(&count),
        "a problem has from 1 to {MAX_OBJECTIVES} objectives, not {count}"
    );
    Ok(())
}

fn require_few(some: [usize; 2], others: [usize; 2]) -> Result<()> {
    let count = some.into_iter().chain(others).fold(0, usize::saturating_add);
    let limit = limits::CONSTRAINTS as usize;
    require!(count <= limit, "{count} constraints are more than the {limit} allowed");
    Ok(())
}
