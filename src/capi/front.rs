//! Problems with several objectives, and the fronts that searches find for them.

use std::ffi::c_char;

use super::arguments::{entry, fill_wanted, put, text};
use super::guard::guard;
use super::handle::{self, Object};
use super::optimizer::zekit_optimizer;
use super::problem::zekit_problem;
use super::status::zekit_status;
use super::texts::lasting;
use crate::optimize::{BUILTINS, Front, Problem};

/// The points of a run that no other dominates, as they were when it was made.
pub struct zekit_front {
    pub(super) front: Front,
    pub(super) dimensions: usize,
}

impl Object for zekit_front {
    const NAME: &'static str = "zekit_front";
}

/// Says how many values a callback, a kernel or zekit_optimizer_tell gives for each point. The
/// default is 1. For formulas, call zekit_problem_add_objective once for each instead.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_declare_objectives(
    problem: *mut zekit_problem,
    count: usize,
) -> zekit_status {
    guard(|| handle::get(problem)?.edit(|problem| problem.declare_objectives(count)))
}

/// As zekit_problem_set_maximize, for the one objective at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_problem_set_maximize_objective(
    problem: *mut zekit_problem,
    index: usize,
    maximize: i32,
) -> zekit_status {
    guard(|| {
        handle::get(problem)?.edit(|problem| problem.set_maximize_objective(index, maximize != 0))
    })
}

/// How many objectives there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_objective_count(
    problem: *const zekit_problem,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(problem)?.snapshot().objectives());
        Ok(())
    })
}

/// How many built-in problems there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_builtin_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, BUILTINS.len());
        Ok(())
    })
}

/// One built-in problem's name, such as "zdt1" or "dtlz2", and its description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_builtin_info(
    index: usize,
    name: *mut *const c_char,
    description: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let builtin = entry("built-in problem", BUILTINS, index)?;
        put(name, lasting(builtin.name));
        put(description, lasting(builtin.description));
        Ok(())
    })
}

/// Makes a built-in problem, whose variable is "x". For `dimensions` and `objectives`, 0 means the
/// usual number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_new_builtin(
    name: *const c_char,
    dimensions: usize,
    objectives: usize,
    problem: *mut *mut zekit_problem,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let [dimensions, objectives] = [dimensions, objectives].map(|it| (it > 0).then_some(it));
        let builtin = Problem::builtin(text("name", name)?, dimensions, objectives)?;
        handle::create(problem, || Ok(zekit_problem::from(builtin)))
    })
}

/// The front as of the last generation, in the order of the first objective from best to worst.
/// With one objective it has just the best point. This works during a run too.
///
/// ZEKIT_NO_VALID_POINT: there is none yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_front(
    optimizer: *const zekit_optimizer,
    front: *mut *mut zekit_front,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let search = &handle::get(optimizer)?.search;
        handle::create(front, || {
            Ok(zekit_front { front: search.front()?, dimensions: search.problem().dimensions() })
        })
    })
}

/// How many points a front has, and what each misses the constraints by: 0, unless no feasible
/// point was found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_front_info(
    front: *const zekit_front,
    count: *mut usize,
    violation: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let zekit_front { front, dimensions } = &*handle::get(front)?;
        put(count, front.x.len() / dimensions);
        put(violation, front.violation);
        Ok(())
    })
}

/// Copies out a row of coordinates and a row of objectives for each point. Either length is the
/// count times that of a row, or 0 to leave the array out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_front_read(
    front: *const zekit_front,
    x: *mut f64,
    x_length: usize,
    values: *mut f64,
    values_length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let front = &handle::get(front)?.front;
        fill_wanted([
            ("x", x, x_length, &front.x),
            ("values", values, values_length, &front.values),
        ])
    })
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_front_free(front: *mut zekit_front) -> zekit_status {
    guard(|| handle::free(front))
}
