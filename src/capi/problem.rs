//! Describing what to optimise.

use std::ffi::c_char;
use std::sync::{Arc, Mutex};

use super::arguments::{array, check_array, check_length, entry, fill, put, text};
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::status::{Outcome, zekit_status};
use super::texts::Texts;
use crate::optimize::Problem;
use crate::platform::{lock, zeros};

/// What to optimise: variables with bounds, data, constraints and an objective. A point is the
/// values of all variables, in the order in which they were added. Without an objective, points are
/// evaluated through zekit_optimizer_ask. Any number of threads may use it at once.
#[derive(Default)]
pub struct zekit_problem {
    /// Readers take a snapshot, so that nothing is locked while a callback runs.
    current: Mutex<Arc<Problem>>,
    names: Texts,
}

impl Object for zekit_problem {
    const NAME: &'static str = "zekit_problem";
}

impl From<Problem> for zekit_problem {
    fn from(problem: Problem) -> Self {
        Self { current: Mutex::new(Arc::new(problem)), names: Texts::default() }
    }
}

impl zekit_problem {
    pub(super) fn snapshot(&self) -> Arc<Problem> {
        lock(&self.current).clone()
    }

    pub(super) fn edit(&self, edit: impl FnOnce(&mut Problem) -> crate::Result<()>) -> Outcome {
        Ok(edit(Arc::make_mut(&mut lock(&self.current)))?)
    }
}

/// Makes an empty problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_new(problem: *mut *mut zekit_problem) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(problem, || Ok(zekit_problem::default())) })
}

/// Adds a variable of `length` values, each between `lower` and `upper` inclusive. The bounds must
/// be finite; equal bounds fix the variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_variable(
    problem: *mut zekit_problem,
    name: *const c_char,
    length: usize,
    lower: f64,
    upper: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        handle::get(problem)?.edit(|problem| problem.add_variable(name, length, lower, upper))
    })
}

/// Gives each value of a variable bounds of its own. Both arrays have `length` values, which must
/// be the variable's length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_set_bounds(
    problem: *mut zekit_problem,
    name: *const c_char,
    lower: *const f64,
    upper: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        let (lower, upper) = (array("lower", lower, length)?, array("upper", upper, length)?);
        handle::get(problem)?.edit(|problem| problem.set_bounds(name, lower, upper))
    })
}

/// Makes a variable take only the whole numbers within its bounds, at every evaluation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_set_integer(
    problem: *mut zekit_problem,
    name: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        handle::get(problem)?.edit(|problem| problem.set_integer(name))
    })
}

/// Makes the search treat each factor of ten of a variable alike. Its bounds must be above 0.
/// Formulas, callbacks and results still have the variable itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_set_log_scale(
    problem: *mut zekit_problem,
    name: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        handle::get(problem)?.edit(|problem| problem.set_log_scale(name))
    })
}

/// Adds a constant array that the formula can use by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_data(
    problem: *mut zekit_problem,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (name, values) = (text("name", name)?, array("values", values, length)?);
        handle::get(problem)?.edit(|problem| problem.add_data(name, values))
    })
}

/// Replaces an array from zekit_problem_add_data by as many other values. An optimizer gets them,
/// without compiling anything, from zekit_optimizer_set_problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_set_data(
    problem: *mut zekit_problem,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (name, values) = (text("name", name)?, array("values", values, length)?);
        handle::get(problem)?.edit(|problem| problem.set_data(name, values))
    })
}

/// Adds an objective as a formula, such as "sum(x^2 - 10*cos(2*pi*x) + 10)". It is compiled at
/// once, so add its variables and data first. With more than one, a run gives a zekit_front.
///
/// ZEKIT_INVALID_FORMULA: the message underlines the place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_objective(
    problem: *mut zekit_problem,
    formula: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let formula = text("formula", formula)?;
        handle::get(problem)?.edit(|problem| problem.add_objective(formula))
    })
}

/// Says whether greater values are better. Values and targets keep their own sign either way.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_set_maximize(
    problem: *mut zekit_problem,
    maximize: i32,
) -> zekit_status {
    guard(|| {
        handle::get(problem)?.edit(|problem| {
            problem.set_maximize(maximize != 0);
            Ok(())
        })
    })
}

/// Adds a constraint as a formula, such as "x[0] + x[1] <= 1" or "sum(x) == 1", whatever the
/// objective is. A comparison of arrays is a constraint for each element. It may use the names that
/// earlier formulas assigned.
///
/// ZEKIT_INVALID_FORMULA: the message underlines the place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_constraint(
    problem: *mut zekit_problem,
    formula: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let formula = text("formula", formula)?;
        handle::get(problem)?.edit(|problem| problem.add_constraint(formula))
    })
}

/// Says how many constraints a callback, a kernel or zekit_optimizer_tell gives for each point:
/// first inequalities, which are met where they are at most 0, and then equalities, met where they
/// are 0.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_declare_constraints(
    problem: *mut zekit_problem,
    inequalities: usize,
    equalities: usize,
) -> zekit_status {
    guard(|| {
        handle::get(problem)?.edit(|problem| problem.declare_constraints(inequalities, equalities))
    })
}

/// Says how far from 0 an equality may be and still count as met. The default is 1e-4.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_set_tolerance(
    problem: *mut zekit_problem,
    tolerance: f64,
) -> zekit_status {
    guard(|| handle::get(problem)?.edit(|problem| problem.set_tolerance(tolerance)))
}

/// Replaces the points, a row each, that a search evaluates first and goes on from. Add all the
/// variables first. A point must be within the bounds, and whole where a variable is an integer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_set_starts(
    problem: *mut zekit_problem,
    points: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let points = array("points", points, length)?;
        handle::get(problem)?.edit(|problem| problem.set_starts(points))
    })
}

/// How many values a point has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_dimensions(
    problem: *const zekit_problem,
    dimensions: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(dimensions, handle::get(problem)?.snapshot().dimensions());
        Ok(())
    })
}

/// How many variables there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_variable_count(
    problem: *const zekit_problem,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(problem)?.snapshot().variables().len());
        Ok(())
    })
}

/// One variable's name, which lasts until the problem is freed, and its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_variable_info(
    problem: *const zekit_problem,
    index: usize,
    name: *mut *const c_char,
    length: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let problem = handle::get(problem)?;
        let snapshot = problem.snapshot();
        let variable = entry("variable", snapshot.variables(), index)?;
        put(name, problem.names.get(&variable.name));
        put(length, variable.length);
        Ok(())
    })
}

/// Whether one variable is an integer, and whether it has a log scale: 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_variable_scale(
    problem: *const zekit_problem,
    index: usize,
    is_integer: *mut i32,
    is_logarithmic: *mut i32,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let problem = handle::get(problem)?.snapshot();
        let variable = entry("variable", problem.variables(), index)?;
        put(is_integer, variable.is_integer().into());
        put(is_logarithmic, variable.is_logarithmic().into());
        Ok(())
    })
}

/// The least and the greatest that each value of one variable can be, which for an integer are
/// whole. Both arrays have `length` values, which must be the variable's length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_variable_bounds(
    problem: *const zekit_problem,
    index: usize,
    lower: *mut f64,
    upper: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let problem = handle::get(problem)?.snapshot();
        let variable = entry("variable", problem.variables(), index)?;
        check_length("lower", lower, length, variable.length)?;
        check_length("upper", upper, length, variable.length)?;
        for (at, [least, most]) in variable.ranges().enumerate() {
            put(lower.add(at), least);
            put(upper.add(at), most);
        }
        Ok(())
    })
}

/// How many inequalities and equalities there are, and how many of all those are declared. Results
/// list the inequalities first, and within each kind those of formulas before the declared ones. A
/// formula's value is its lesser side minus its greater, or its left minus its right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_constraint_count(
    problem: *const zekit_problem,
    inequalities: *mut usize,
    equalities: *mut usize,
    declared: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let problem = handle::get(problem)?.snapshot();
        put(inequalities, problem.constraints()[0]);
        put(equalities, problem.constraints()[1]);
        put(declared, problem.declared_constraints().iter().sum());
        Ok(())
    })
}

/// Evaluates the objective in `precision`, "f32" or "f64", to the same bits as an optimizer would.
/// `points` holds `count` points in rows, so `points_length` is `count` times the dimensions, and
/// `values` receives `count` values. A NULL `device` is ZEKIT_DEVICE, or else the CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_evaluate(
    problem: *const zekit_problem,
    device: *const zekit_device,
    precision: *const c_char,
    points: *const f64,
    points_length: usize,
    values: *mut f64,
    count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        evaluate(problem, device, precision, (points, points_length), (values, count), None)
    })
}

/// As zekit_problem_evaluate, where `constraints` receives a row of all the inequalities and
/// equalities for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_evaluate_all(
    problem: *const zekit_problem,
    device: *const zekit_device,
    precision: *const c_char,
    points: *const f64,
    points_length: usize,
    values: *mut f64,
    count: usize,
    constraints: *mut f64,
    constraints_length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let constraints = Some((constraints, constraints_length));
        evaluate(problem, device, precision, (points, points_length), (values, count), constraints)
    })
}

/// # Safety
/// The header's conventions.
unsafe fn evaluate(
    problem: *const zekit_problem,
    device: *const zekit_device,
    precision: *const c_char,
    (points, points_length): (*const f64, usize),
    (values, count): (*mut f64, usize),
    constraints: Option<(*mut f64, usize)>,
) -> Outcome {
    let (problem, device) = (handle::get(problem)?.snapshot(), handle::get_optional(device)?);
    // SAFETY: the caller's promise.
    let (precision, points) = unsafe {
        (text("precision", precision)?.parse()?, array("points", points, points_length)?)
    };
    let (rows, rows_length) = constraints.unwrap_or_default();
    check_array("values", values, count)?;
    check_array("constraints", rows, rows_length)?;
    // Our own arrays, so that the caller's may overlap `points` and a failure leaves them untouched.
    let (mut own_values, mut own_rows) = (zeros(count)?, zeros(rows_length)?);
    let (device, wanted_rows) =
        (device.as_ref().map(|device| &device.0), constraints.and(Some(&mut *own_rows)));
    problem.evaluate_all(device, precision, points, &mut own_values, wanted_rows)?;
    // SAFETY: the caller's promise.
    unsafe {
        fill("values", values, count, &own_values).and(fill(
            "constraints",
            rows,
            rows_length,
            &own_rows,
        ))
    }
}

/// Frees the handle. Optimizers made from the problem go on working.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_free(problem: *mut zekit_problem) -> zekit_status {
    guard(|| handle::free(problem))
}
