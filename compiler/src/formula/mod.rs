//! The formula language: what a NumPy user would type, compiled into a kernel.
//!
//! Text becomes a syntax tree (`syntax`), then a typed array graph (`meaning`, `graph`). Each node
//! is given a place in a nest of loops (`schedule`), and that nest is traced into the IR (`lower`).
//!
//! ```
//! use zekit_compiler::formula::{Formula, Symbol};
//! use zekit_compiler::trace::{self, Memory, Team};
//!
//! let symbols = [Symbol { name: "x".into(), length: 30 }];
//! let formula = Formula::compile("sum(x^2 - 10*cos(2*pi*x) + 10)", &symbols)?;
//! let kernel = trace::kernel("evaluate", 64, || {
//!     let (points, values) = (Memory::<f32>::buffer("points"), Memory::buffer("values"));
//!     let row = trace::local_id();
//!     values.store(row, formula.lower(Team::SOLO, &mut |_, at| points.load(row * 30 + at)));
//! });
//! # Ok::<(), zekit_compiler::formula::FormulaError>(())
//! ```

mod equation;
mod error;
mod graph;
pub mod kernel;
pub mod limits;
mod lower;
mod meaning;
pub mod scalar;
mod schedule;
mod syntax;

use std::sync::Arc;

pub use equation::Equation;
pub use error::{FormulaError, closest};
pub(crate) use graph::{Comparison, RealOp};
pub use syntax::check_name;

use crate::trace::{Float, Team, Val};
use meaning::Meaning;
use schedule::Schedule;

/// A variable or a data array that a formula may name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// What the formula calls it. See [`check_name`].
    pub name: String,
    /// At least 1. A symbol of one element works as a scalar and as a vector.
    pub length: u32,
}

/// What a text says of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its last statement is the value.
    Objective,
    /// Its last statement compares numbers or vectors.
    Constraint,
}

/// One text of a problem.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// What it says.
    pub text: &'a str,
    /// What it is for.
    pub role: Role,
    /// How many of the symbols it may name: at least as many as the part before it.
    pub symbols: usize,
}

/// Gives an element of a symbol, by the symbol's place in the list; the element is always in range.
/// The place after the last is the tolerance of equalities.
pub type Read<'a, T> = &'a mut dyn FnMut(usize, Val<u32>) -> Val<T>;

/// Receives a constraint's place and value.
pub type Write<'a, T> = &'a mut dyn FnMut(Val<u32>, Val<T>);

/// Compiled objectives and constraints, which share their work. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Formula {
    schedule: Arc<Schedule>,
    objectives: usize,
    constraints: [u32; 2],
    assigns: bool,
}

impl Formula {
    /// Compiles `text`, whose last statement is the value. Refuses anything past the [`limits`].
    pub fn compile(text: &str, symbols: &[Symbol]) -> Result<Self, FormulaError> {
        Self::compile_all(&[Part { text, role: Role::Objective, symbols: symbols.len() }], symbols)
    }

    /// Compiles a problem's texts together.
    pub fn compile_all(parts: &[Part<'_>], symbols: &[Symbol]) -> Result<Self, FormulaError> {
        let Meaning { nodes, values, objectives, constraints, assigns } =
            meaning::build(parts, symbols)?;
        match Schedule::new(Arc::new(nodes), values) {
            Ok(schedule) => {
                Ok(Self { schedule: Arc::new(schedule), objectives, constraints, assigns })
            }
            Err(mistake) => Err(mistake.render("")),
        }
    }

    /// Traces one evaluation, and gives every lane of `team` the value. The bits do not depend on
    /// the team's width. Call it where the whole group arrives together.
    pub fn lower<T: Float>(&self, team: Team, read: Read<'_, T>) -> Val<T> {
        self.lower_constrained(team, read, None).0[0]
    }

    /// As [`lower`](Self::lower), with every objective and the sum of what the constraints are missed by, if there are
    /// any. One lane gives each constraint to `write`: the inequalities `g <= 0`, then the `h == 0`.
    pub fn lower_constrained<T: Float>(
        &self,
        team: Team,
        read: Read<'_, T>,
        write: Option<Write<'_, T>>,
    ) -> (Vec<Val<T>>, Option<Val<T>>) {
        let mut values = lower::lower(&self.schedule, team, read, write);
        let violation = values.split_off(self.objectives).pop();
        (values, violation)
    }

    /// How many objectives there are.
    pub fn objectives(&self) -> usize {
        self.objectives
    }

    /// How many inequalities and equalities there are, counting each element of a vector.
    pub fn constraints(&self) -> [u32; 2] {
        self.constraints
    }

    /// Whether its last part assigns names, which a further part might use.
    pub fn assigns(&self) -> bool {
        self.assigns
    }

    /// Roughly how many operations one lane of a team executes in one evaluation.
    pub fn work(&self, team_width: u32) -> f64 {
        self.schedule.work(team_width.max(1))
    }

    /// Roughly what a GPU's driver has to compile, in plain operations.
    pub fn compile_work(&self) -> f64 {
        self.schedule.compile_work()
    }

    /// How many numbers each work-item keeps in private memory.
    pub fn private_elements(&self) -> u32 {
        self.schedule.private_elements
    }
}
