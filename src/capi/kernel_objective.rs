//! A user's kernel as the objective.

use std::ffi::c_char;
use std::ops::ControlFlow;
use std::sync::Arc;

use zekit_compiler::ir::Type;

use super::arguments::optional_text;
use super::guard::guard;
use super::handle;
use super::kernel::{Settings, zekit_kernel};
use super::problem::zekit_problem;
use super::program::{Destination, Program};
use super::slot::{Given, Setting};
use super::status::zekit_status;
use crate::catalog::Entry;
use crate::elementwise::{Extent, FormulaKernel};
use crate::error::require;
use crate::optimize::DeviceBatch;
use crate::precision::Precision;
use crate::runtime::{Argument, Buffer, ParameterKind, Placement, ValueClass};
use crate::{Error, Result};

/// Gives the objective as a kernel, with the arguments that it has now. Add the variables and
/// declare the constraints first. Runs then use the kernel's device, and `precision`, which is what
/// its buffers hold: "f32", "f64", or NULL unless it is a module's. zekit sets these parameters:
///
///   "points"       a buffer of `count` rows of `dimensions`, to read
///   "values"       a buffer of `count` rows of objectives, to write; NaN says that an evaluation failed
///   "count"        an integer
///   "dimensions"   an integer
///   "constraints"  if any are declared, a buffer with a row of them for each point, to write
///
/// Each is found by its name, or else, in this order, is the first parameter of its kind that is
/// not set. A formula's sizes are those in the shape of its points, which may also be fixed, as in
/// "size n, f32 x[n, 2], f32 y[n]". A module's kernel gets a work-item for each point, rounded up
/// to whole groups if it has a group size.
///
/// The catalog's "fitness_eval" and "ackley" will do as they are. A formula's index out of range
/// makes the run return ZEKIT_INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_kernel_objective(
    problem: *mut zekit_problem,
    kernel: *const zekit_kernel,
    precision: *const c_char,
) -> zekit_status {
    guard(|| {
        let (problem, kernel) = (handle::get(problem)?, handle::get(kernel)?);
        // SAFETY: the header's conventions.
        let precision = unsafe { optional_text("precision", precision) }?;
        let (precision, snapshot) = (precision.map(str::parse).transpose()?, problem.snapshot());
        let widths = [
            snapshot.dimensions(),
            snapshot.objectives(),
            snapshot.declared_constraints().iter().sum(),
        ];
        let objective = Objective::new(&kernel, widths)?;
        let (device, precision) = (&kernel.context().device, objective.precision(precision)?);
        objective.rehearse()?;
        problem.edit(|problem| {
            problem.add_device_callback(device, precision, move |batch| objective.evaluate(&batch))
        })
    })
}

struct Objective {
    program: Arc<Program>,
    settings: Settings,
    places: Places,
    /// The problem's dimensions, objectives and declared constraints, which the kernel was checked against.
    widths: [usize; 3],
}

/// The indices of the parameters that zekit sets.
#[derive(Clone, Copy)]
struct Places {
    points: usize,
    values: usize,
    count: usize,
    dimensions: Option<usize>,
    constraints: Option<usize>,
}

impl Places {
    fn find(program: &Program, settings: &Settings, has_constraints: bool) -> Result<Self> {
        const NAMES: [&str; 5] = ["points", "values", "count", "dimensions", "constraints"];
        let named = |name: &str| program.index_of(name).ok();
        let mut free: Vec<_> = (0..program.slots.len())
            .filter(|&at| settings.arguments[at].is_none() && !NAMES.map(named).contains(&Some(at)))
            .collect();
        let mut take = |name: &str, is_buffer: bool| {
            let kind = |at: usize| &program.slots[at].parameter.kind;
            let is_of_kind = |&at: &usize| match kind(at) {
                ParameterKind::Buffer { .. } => is_buffer,
                ParameterKind::Value { class, .. } => !is_buffer && *class == ValueClass::Integer,
                _ => false,
            };
            let is_unknown = |&at: &usize| matches!(kind(at), ParameterKind::Unknown { .. });
            let by_position = || {
                let position = free.iter().position(is_of_kind);
                position.or_else(|| free.iter().position(is_unknown)).map(|at| free.remove(at))
            };
            named(name).or_else(by_position).ok_or_else(|| {
                let (title, kind) = (program.title(), if is_buffer { "buffer" } else { "integer" });
                Error::InvalidArgument(format!(
                    "{title} has no parameter `{name}`, nor an unset {kind} to stand for it"
                ))
            })
        };
        let (points, values) = (take("points", true)?, take("values", true)?);
        let (count, dimensions) = match program.formula() {
            None => (take("count", false)?, Some(take("dimensions", false)?)),
            Some(formula) => match formula.parameters()[points].shape[..] {
                [Extent::Size(count), Extent::Size(dimensions)] => (count, Some(dimensions)),
                [Extent::Size(count), ..] => (count, named("dimensions")),
                _ => return Err(misshapen(program, points)),
            },
        };
        let constraints = has_constraints.then(|| take("constraints", true)).transpose()?;
        Ok(Self { points, values, count, dimensions, constraints })
    }

    /// The points, the values, and the constraints if there are any.
    fn buffers(self) -> impl Iterator<Item = usize> {
        [self.points, self.values].into_iter().chain(self.constraints)
    }
}

fn misshapen(program: &Program, place: usize) -> Error {
    Error::InvalidArgument(format!("{} must have a row for each point", program.label(place)))
}

impl Objective {
    fn new(
        kernel: &zekit_kernel,
        widths @ [dimensions, _, constraints]: [usize; 3],
    ) -> Result<Self> {
        require!(dimensions > 0, "add the variables before the kernel");
        let (program, mut settings) = (kernel.program.clone(), kernel.settings()?);
        let places = Places::find(&program, &settings, constraints > 0)?;
        if let (None, Ok(place)) = (places.constraints, program.index_of("constraints")) {
            let is_set = settings.arguments[place].is_some();
            require!(is_set, "{} is not set: declare the constraints first", program.label(place));
        }
        if let Some(place) = places.dimensions {
            let dimensions = program.accept(place, Given::Integer(dimensions as i64))?;
            settings.arguments[place] = Some(dimensions);
        }
        // The user's own buffers there need not stay alive.
        places.buffers().for_each(|place| settings.arguments[place] = None);
        Ok(Self { program, settings, places, widths })
    }

    /// Each buffer's parameter, and how many numbers it holds for one point.
    fn rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.places.buffers().zip(self.widths)
    }

    /// What the buffers hold, once they are checked as far as the kernel describes them.
    fn precision(&self, asked: Option<Precision>) -> Result<Precision> {
        let (program, title) = (&self.program, self.program.title());
        for place in self.places.buffers().skip(1) {
            let is_read_only =
                program.slots[place].parameter.kind == ParameterKind::Buffer { written: false };
            let is_ignored = program.formula().is_some_and(|formula| !formula.writes(place));
            require!(!is_read_only && !is_ignored, "{} is never written", program.label(place));
        }
        let stated = match (program.formula(), program.entry()) {
            (Some(formula), _) => Some(self.check_formula(formula)?),
            (_, Some(entry)) => Some(self.check_entry(entry)?),
            _ => None,
        };
        if let (Some(asked), Some(stated)) = (asked, stated) {
            require!(asked == stated, "{title} works in {}, not {}", stated.name(), asked.name());
        }
        stated.or(asked).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "`precision` is NULL, and a module does not say what the buffers of {title} hold"
            ))
        })
    }

    fn check_entry(&self, entry: &Entry) -> Result<Precision> {
        let layouts = self.places.buffers().map(|place| entry.arguments[place].layout());
        require!(
            layouts.eq(["f32[count][dimensions]", "f32[count]"]) && self.widths[1] == 1,
            "{} does not compute a value for each point",
            self.program.title()
        );
        Ok(Precision::F32)
    }

    fn check_formula(&self, formula: &FormulaKernel) -> Result<Precision> {
        let (program, Places { points, count, .. }) = (&self.program, self.places);
        require!(!formula.writes(points), "{} must not be written", program.label(points));
        let ty = formula.parameters()[points].ty;
        for (place, wanted) in self.rows() {
            let (declared, label) = (&formula.parameters()[place], program.label(place));
            require!(
                ty.is_float() && declared.ty == ty,
                "{label} holds {}, but points and results must all be f32, or all f64",
                declared.type_name()
            );
            let row = declared.shape.strip_prefix(&[Extent::Size(count)]);
            let row = row.filter(|row| !row.contains(&Extent::Size(count)));
            let mut width = 1_u64;
            for &extent in row.ok_or_else(|| misshapen(program, place))? {
                width = width.saturating_mul(self.length(extent)?);
            }
            require!(width == wanted as u64, "{label} has rows of {width}, and needs {wanted}");
        }
        Ok(if ty == Type::F64 { Precision::F64 } else { Precision::F32 })
    }

    fn length(&self, extent: Extent) -> Result<u64> {
        match extent {
            Extent::Fixed(length) => Ok(length),
            Extent::Size(place) => match &self.settings.arguments[place] {
                Some(Setting::Value(bytes)) => Ok(bytemuck::pod_read_unaligned(bytes)),
                _ => Err(self.program.unset(place)),
            },
        }
    }

    /// Has the runtime check a launch for one point, without running it.
    fn rehearse(&self) -> Result<()> {
        let device = &self.program.context.device;
        let row = |(_, width)| device.uncleared_buffer(width * size_of::<f64>(), Placement::Device);
        let buffers = self.rows().map(row).collect::<Result<Vec<_>>>()?;
        self.launch(Destination::Recorder(&mut device.recorder()), &buffers, 1)
    }

    fn evaluate(&self, batch: &DeviceBatch<'_>) -> Result<ControlFlow<()>> {
        require!(
            [batch.dimensions, batch.objectives, batch.constraint_count] == self.widths,
            "variables were added, or objectives or constraints declared, after the kernel"
        );
        // Only a launch of its own tells a formula's faults from those of other launches.
        let destination = match self.program.formula() {
            Some(_) => Destination::Now(batch.queue.device()),
            None => Destination::Queue(batch.queue),
        };
        let buffers = [batch.points, batch.values].into_iter().chain(batch.constraints);
        self.launch(destination, buffers, batch.count).map(ControlFlow::Continue)
    }

    fn launch<'a>(
        &self,
        destination: Destination<'_>,
        buffers: impl IntoIterator<Item = &'a Buffer>,
        count: usize,
    ) -> Result<()> {
        let (program, mut settings) = (&self.program, self.settings.clone());
        let buffers = buffers.into_iter().map(|buffer| Given::Exact(Argument::Buffer(buffer, 0)));
        let size = (self.places.count, Given::Integer(count as i64));
        for (place, given) in self.places.buffers().zip(buffers).chain([size]) {
            settings.arguments[place] = Some(program.accept(place, given)?);
        }
        if program.formula().is_none() && program.entry().is_none() {
            let required = program.module_kernel()?.signature().required_group_size;
            let [x, y, z] = settings.group_size.or(required).unwrap_or([1; 3]).map(u64::from);
            settings.items = Some([(count as u64).next_multiple_of(x.max(1)), y, z]);
        }
        settings.launch(program, destination).map(drop)
    }
}
