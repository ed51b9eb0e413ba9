//! A problem that is complete, as runs see it.

use std::ops::Range;

use zekit_checkpoint::Archive;
use zekit_compiler::formula::Role;
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Objective, Scale, Shape, Source};

use super::{Callback, Named, Problem, TOLERANCE};
use crate::error::require;
use crate::optimize::Precision;
use crate::{Result, platform};

/// Who gives a constraint's value.
#[derive(Clone, Copy)]
pub enum Origin {
    Formula,
    Caller,
}

pub struct Model {
    pub problem: Problem,
    /// All the problem's texts, if it has any.
    pub formula: Option<Objective>,
    /// Whether they include the objective.
    pub is_all_formula: bool,
    pub shape: Shape,
    /// How many coordinates are not fixed.
    pub free: usize,
    /// For each objective, whether greater values are better.
    maximizes: Vec<bool>,
}

impl Model {
    pub fn new(problem: &Problem) -> Result<Self> {
        require!(problem.dimensions > 0, "the problem has no variable");
        let is_all_formula = problem.stated_objectives() > 0;
        require!(
            !is_all_formula || problem.declared == [0; 2],
            "constraints are declared, but the objective is a formula, so nothing would give them"
        );
        require!(
            !problem.gives_only_values || (problem.declared == [0; 2] && problem.objectives() == 1),
            "constraints or objectives are declared, but a batch objective gives one value: use a batch callback"
        );
        // Bounds may have changed since the points were set.
        problem.check_points("starting point", &problem.starts)?;
        let is_coded = problem.variables.iter().any(|variable| variable.scale != Scale::default());
        Ok(Self {
            formula: (!problem.texts.is_empty()).then(|| objective(problem)).transpose()?,
            is_all_formula,
            shape: Shape { is_coded, ..Shape::new(problem.dimensions as u32) },
            free: problem.coordinates().filter(|(.., [least, most])| least < most).count(),
            maximizes: senses(problem),
            problem: problem.clone(),
        })
    }

    pub fn dimensions(&self) -> usize {
        self.problem.dimensions
    }

    pub fn callback(&self) -> Option<&Callback> {
        self.problem.callback.as_ref()
    }

    /// Whether its points are evaluated through ask and tell.
    pub fn is_asked(&self) -> bool {
        !self.is_all_formula && self.problem.callback.is_none()
    }

    /// How many constraints there are.
    pub fn constraints(&self) -> usize {
        self.problem.constraints().iter().sum()
    }

    /// How many constraints the caller's code gives.
    pub fn declared(&self) -> usize {
        self.problem.declared.iter().sum()
    }

    /// Where the inequalities and the equalities of one origin are among all the constraints.
    pub fn places(&self, origin: Origin) -> [Range<usize>; 2] {
        let Problem { stated, declared, .. } = self.problem;
        let starts = [0, stated[0] + declared[0]];
        [0, 1].map(|kind| {
            let middle = starts[kind] + stated[kind];
            match origin {
                Origin::Formula => starts[kind]..middle,
                Origin::Caller => middle..middle + declared[kind],
            }
        })
    }

    /// Rounded down, so that the user's own always holds.
    pub fn tolerance(&self, precision: Precision) -> f64 {
        precision.round_down(self.problem.tolerance.unwrap_or(TOLERANCE))
    }

    pub fn objectives(&self) -> usize {
        self.maximizes.len()
    }

    /// Turns a value of the first objective into one to be minimised, and back.
    pub fn signed(&self, value: f64) -> f64 {
        if self.maximizes[0] { -value } else { value }
    }

    /// The same for a value of each objective.
    pub fn sign<T: Float>(&self, values: &mut [T]) {
        values
            .iter_mut()
            .zip(&self.maximizes)
            .filter(|pair| *pair.1)
            .for_each(|(value, _)| *value = -*value);
    }

    pub fn starts(&self) -> std::slice::ChunksExact<'_, f64> {
        self.problem.starts.chunks_exact(self.dimensions())
    }

    /// Numbers that the formula reads: the data, and then the tolerance.
    pub fn data_length(&self) -> usize {
        self.problem.data_length + 1
    }

    /// Those numbers.
    pub fn data<T: Float>(&self) -> Result<Vec<T>> {
        let mut data = platform::zeros(self.data_length())?;
        self.write_data(&mut data).map(|()| data)
    }

    pub(super) fn write_data<T: Float>(&self, into: &mut [T]) -> Result<()> {
        let precision = Precision::of::<T>();
        into[self.problem.data_length] = T::of(self.tolerance(precision));
        let mut slots = into.iter_mut();
        for (name, values) in self.problem.named_data() {
            for ((index, &value), slot) in values.iter().enumerate().zip(&mut slots) {
                require!(
                    precision.round(value).is_finite() || !value.is_finite(),
                    "{name}[{index}] is {value:e}, which is too large for {}",
                    precision.name()
                );
                *slot = T::of(value);
            }
        }
        Ok(())
    }

    /// What f32 is too coarse for even to find the neighbourhood of an optimum, if anything.
    pub fn blur(&self) -> Option<String> {
        /// Rounding may move a number by this share of the range that it lies in.
        const SHARE: f64 = 1.0 / 8192.0;
        let step = |value: f64| f64::from((value.abs() as f32).next_up() - value.abs() as f32);
        for (variable, index, [least, most]) in self.problem.coordinates() {
            let is_coarse = step(least).max(step(most)) / 2.0 > (most - least) * SHARE;
            if least < most && is_coarse && !variable.is_integer() {
                let name = variable.label(index);
                return Some(format!("`{name}` between {least:?} and {most:?}"));
            }
        }
        self.problem.named_data().find_map(|(name, values)| {
            let finite = || values.iter().copied().filter(|value| value.is_finite());
            let (least, most) = (finite().reduce(f64::min)?, finite().reduce(f64::max)?);
            let range = if least < most { most - least } else { most.abs() };
            let is_moved = |value: f64| (Precision::F32.round(value) - value).abs() > range * SHARE;
            let merges = |pair: &&[f64]| pair[0] != pair[1] && pair[0] as f32 == pair[1] as f32;
            let is_blurred = finite().any(is_moved)
                || values.windows(2).filter(merges).count() > values.len() / 4;
            is_blurred.then(|| format!("the data `{name}`, from {least:?} to {most:?}"))
        })
    }

    /// Fails unless the host has the memory to make kernels of its formulas.
    pub fn require_memory_to_compile(&self) -> Result<()> {
        platform::require_memory_to_compile(self.problem.texts.iter().map(|it| &*it.text))
    }

    /// Saves what the problem is, or refuses a checkpoint of another. Callbacks cannot be compared.
    pub fn identify(&self, archive: &mut Archive) -> Result<()> {
        let problem = &self.problem;
        let variables = problem.variables.iter().map(|variable| {
            let scale =
                ["", " integer", " log", " log integer"][usize::from(variable.scale.number())];
            format!("{}[{}]{scale}", variable.name, variable.length)
        });
        archive.check_text("variables", &variables.collect::<Vec<_>>().join(", "))?;
        for (name, side) in [("lower", 0), ("upper", 1)] {
            let bounds = platform::collected(problem.coordinates().map(|(.., range)| range[side]))?;
            archive.check_array(name, &bounds)?;
        }
        for (name, role) in [("objective", Role::Objective), ("constraints", Role::Constraint)] {
            let texts = problem.texts.iter().filter(|text| text.role == role);
            archive
                .check_text(name, &texts.map(|text| &*text.text).collect::<Vec<_>>().join("\n"))?;
        }
        archive.check_array("declared_constraints", &problem.declared)?;
        archive.check_array("maximize", &self.maximizes)?;
        archive.check("tolerance", self.tolerance(Precision::F64))?;
        archive.check_array("starts", &problem.starts)?;
        archive.check("data_arrays", problem.data.len())?;
        Ok(archive.within("data_crc32", |archive| {
            problem.named_data().try_for_each(|(name, values)| {
                archive.check(name, crc32fast::hash(bytemuck::cast_slice(values)))
            })
        })?)
    }
}

fn senses(problem: &Problem) -> Vec<bool> {
    (0..problem.objectives()).map(|index| problem.maximizes(index)).collect()
}

fn objective(problem: &Problem) -> Result<Objective> {
    let formula = match problem.formula.get() {
        Some(formula) => formula,
        None => {
            let formula = problem.compile(problem.texts.iter())?;
            problem.formula.get_or_init(|| formula)
        }
    };
    let (mut coordinates, mut data) = (0, 0);
    let mut sources: Vec<_> = (problem.symbols.iter())
        .map(|symbol| match problem.names[&symbol.name] {
            Named::Variable(place) => {
                coordinates += symbol.length;
                Source::Point(coordinates - symbol.length, problem.variables[place].scale)
            }
            Named::Data(_) => {
                data += symbol.length;
                Source::Data(data - symbol.length)
            }
        })
        .collect();
    sources.push(Source::Data(data));
    Ok(Objective { formula: formula.clone(), sources, maximizes: senses(problem) })
}
