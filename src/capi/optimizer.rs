//! Running a search.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::{Arc, Mutex};

use super::arguments::{check_array, fill, fill_wanted, optional_text, put, text};
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::objective::{Foreign, flow};
use super::problem::zekit_problem;
use super::status::{Failure, zekit_status};
use super::texts::lasting_or_null;
use crate::optimize::control::Observer;
use crate::optimize::{DEFAULT_ALGORITHM, Optimizer, Progress, Stop};

/// One algorithm searching one problem. While it runs, other threads and its own callbacks may
/// cancel it, free it, set its progress callback, and read its results, progress and state. Any
/// other call on it then returns ZEKIT_BUSY, except that the progress callback may save it.
pub struct zekit_optimizer {
    pub(super) search: Optimizer,
    /// Held by an ask until it knows why it got no point, which a tell might change.
    pub(super) turn: Mutex<()>,
}

impl Object for zekit_optimizer {
    const NAME: &'static str = "zekit_optimizer";
}

/// Is told that a run has made a step: about a tenth of a second's work, and with an objective
/// that is not a formula, at most one generation. It may read `optimizer` and save it. Return 0 to
/// go on; anything else cancels the run. It is called as a zekit_batch_objective is.
pub type zekit_progress_callback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, optimizer: *mut zekit_optimizer) -> i32>;

/// Why a run stopped, for C.
pub(super) fn stop_name(stop: Option<Stop>) -> *const c_char {
    lasting_or_null(stop.map(Stop::name))
}

/// What calls a progress callback with the handle of its search.
///
/// # Safety
/// `user_data` stays valid for as long as the result may be called.
pub(super) unsafe fn observer<T: 'static>(
    own: *mut T,
    callback: Option<unsafe extern "C" fn(*mut c_void, *mut T) -> i32>,
    user_data: *mut c_void,
) -> Option<Arc<Observer>> {
    let (own, callback) = (own.addr(), Foreign::new(callback?, user_data));
    Some(Arc::new(move |_: &Progress| {
        // SAFETY: the caller's promise.
        flow(callback.call(|function, user_data| unsafe {
            function(user_data, ptr::without_provenance_mut(own))
        }))
    }))
}

/// # Safety
/// Each output is null or writable.
pub(super) unsafe fn put_progress(
    progress: &Progress,
    [generations, evaluations]: [*mut u64; 2],
    [seconds, fraction, best]: [*mut f64; 3],
) {
    // SAFETY: the caller's promise.
    unsafe {
        put(generations, progress.generations);
        put(evaluations, progress.evaluations);
        put(seconds, progress.seconds);
        put(fraction, progress.fraction);
        put(best, progress.best.unwrap_or(f64::NAN));
    }
}

/// Makes an optimizer for the problem as it is now. `algorithm` is "auto", "cmaes", "lshade", "pso",
/// "de" or "firefly"; for several objectives "auto", "nsga2" or "nsga3"; or NULL for the default,
/// which is "auto". With a NULL `device`, zekit follows
/// ZEKIT_DEVICE, or else picks one by the size of the job when the run begins. An objective that is
/// a kernel or works on buffers brings its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_new(
    device: *const zekit_device,
    problem: *const zekit_problem,
    algorithm: *const c_char,
    optimizer: *mut *mut zekit_optimizer,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (device, problem) = (handle::get_optional(device)?, handle::get(problem)?.snapshot());
        let device = device.as_ref().map(|device| &device.0);
        let name = optional_text("algorithm", algorithm)?.unwrap_or(DEFAULT_ALGORITHM);
        handle::create(optimizer, || {
            let search = Optimizer::new(device, &problem, name)?;
            Ok(zekit_optimizer { search, turn: Mutex::default() })
        })
    })
}

/// Sets an option that is a number. Every algorithm has "seed", "population", and the budgets
/// "generations", "evaluations" and "seconds", and stops at a "target" or after a "stall";
/// zekit_option_info lists them all, with their ranges. Those that shape the state, such as
/// "population", are fixed from the first step until a reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_set(
    optimizer: *mut zekit_optimizer,
    name: *const c_char,
    value: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { Ok(handle::get(optimizer)?.search.set(text("name", name)?, value)?) })
}

/// Sets any option from text: a choice, such as "precision" to "f32", or a number, with a decimal
/// point in every locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_set_text(
    optimizer: *mut zekit_optimizer,
    name: *const c_char,
    value: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Ok(handle::get(optimizer)?.search.set_text(text("name", name)?, text("value", value)?)?)
    })
}

/// Starts again on the problem as it is now, keeping the options and the progress callback. If it
/// differs only in data, bounds, tolerance or starting points, nothing is compiled again.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_optimizer_set_problem(
    optimizer: *mut zekit_optimizer,
    problem: *const zekit_problem,
) -> zekit_status {
    guard(|| Ok(handle::get(optimizer)?.search.set_problem(&handle::get(problem)?.snapshot())?))
}

/// Has `callback` called after each step of zekit_optimizer_run and zekit_optimizer_step, the last
/// included. NULL removes it. `user_data` must stay valid until then, and while a call is under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_set_progress_callback(
    optimizer: *mut zekit_optimizer,
    callback: zekit_progress_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        // SAFETY: the header's conventions.
        let observer = unsafe { observer(optimizer, callback, user_data) };
        handle::get(optimizer)?.search.on_progress(observer);
        Ok(())
    })
}

/// Runs until it has a reason to stop, which zekit_optimizer_state gives. After a cancel, or with a
/// larger budget, another call carries on.
///
/// ZEKIT_CANCELLED: zekit_optimizer_cancel or a callback ended it early.
/// ZEKIT_NO_VALID_POINT: every evaluation failed, with NaN.
/// ZEKIT_INFEASIBLE: no point met the constraints. The best point is the one that came nearest.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_optimizer_run(optimizer: *mut zekit_optimizer) -> zekit_status {
    guard(|| {
        let search = &handle::get(optimizer)?.search;
        let (stop, Progress { violation, evaluations, .. }) = (search.run()?, search.progress());
        let (status, message) = match stop {
            Stop::Cancelled => (zekit_status::ZEKIT_CANCELLED, "the run was cancelled".to_owned()),
            _ if violation == 0.0 => return Ok(()),
            _ => (
                zekit_status::ZEKIT_INFEASIBLE,
                format!(
                    "no feasible point was found in {evaluations} evaluations: the nearest misses its constraints by {violation:.3e}"
                ),
            ),
        };
        Err(Failure { status, message })
    })
}

/// Runs for well under a second, as far as the objective allows. `stop` receives NULL while there
/// is more to do, and then the reason, as from zekit_optimizer_state. Stepping to the end gives the
/// same result as zekit_optimizer_run; zekit_optimizer_solution then says whether it is feasible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_step(
    optimizer: *mut zekit_optimizer,
    stop: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(stop, stop_name(handle::get(optimizer)?.search.step()?));
        Ok(())
    })
}

/// Asks the run in progress, or else the next one, to stop, and returns at once. Not for signal
/// handlers: there, set a flag that a loop over zekit_optimizer_step reads.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_optimizer_cancel(optimizer: *mut zekit_optimizer) -> zekit_status {
    guard(|| {
        handle::get(optimizer)?.search.cancel();
        Ok(())
    })
}

/// Goes back to before the first generation, keeping the options, the memory and the compiled code.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_optimizer_reset(optimizer: *mut zekit_optimizer) -> zekit_status {
    guard(|| Ok(handle::get(optimizer)?.search.reset()?))
}

/// The best point so far, and its value. `length` must be the problem's dimensions. While no point
/// has met the constraints, it is the one that came nearest.
///
/// ZEKIT_NO_VALID_POINT: there is none yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_best(
    optimizer: *const zekit_optimizer,
    x: *mut f64,
    length: usize,
    value: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let best = handle::get(optimizer)?.search.best()?;
        fill("x", x, length, &best.x)?;
        put(value, best.value);
        Ok(())
    })
}

/// As zekit_optimizer_best, with the point's constraints, as zekit_problem_constraint_count orders
/// them, and its violation: the sum of what they are missed by, which is 0 if it is feasible. Give
/// a length of 0 for an array that you do not want.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_solution(
    optimizer: *const zekit_optimizer,
    x: *mut f64,
    length: usize,
    constraints: *mut f64,
    constraints_length: usize,
    value: *mut f64,
    violation: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let best = handle::get(optimizer)?.search.best()?;
        fill_wanted([
            ("x", x, length, &best.x),
            ("constraints", constraints, constraints_length, &best.constraints),
        ])?;
        put(value, best.value);
        put(violation, best.violation);
        Ok(())
    })
}

/// How many entries zekit_optimizer_history has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_history_count(
    optimizer: *const zekit_optimizer,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(optimizer)?.search.history().len());
        Ok(())
    })
}

/// For each generation that improved the best feasible value: the evaluations made by its end, and
/// that value. Both arrays have room for `capacity` entries. They receive the latest that fit,
/// oldest first, and `count` how many that is. Past 16,384 entries, older ones are thinned out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_history(
    optimizer: *const zekit_optimizer,
    evaluations: *mut u64,
    values: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let history = handle::get(optimizer)?.search.history();
        check_array("evaluations", evaluations, capacity)?;
        check_array("values", values, capacity)?;
        let latest = &history[history.len().saturating_sub(capacity)..];
        for (at, milestone) in latest.iter().enumerate() {
            put(evaluations.add(at), milestone.evaluations);
            put(values.add(at), milestone.value);
        }
        put(count, latest.len());
        Ok(())
    })
}

/// How far the run has come: generations, evaluations, seconds spent, the fraction of its budget
/// from 0 to 1, and the best value, which is NaN while there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_progress(
    optimizer: *const zekit_optimizer,
    generations: *mut u64,
    evaluations: *mut u64,
    seconds: *mut f64,
    fraction: *mut f64,
    best: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let progress = handle::get(optimizer)?.search.progress();
        put_progress(&progress, [generations, evaluations], [seconds, fraction, best]);
        Ok(())
    })
}

/// Why the run stopped, the selector of its device, and the precision of its best value ("f32" or
/// "f64"). Each is NULL until it is known. The reasons are:
///
///   "generations", "evaluations", "seconds"  that budget is spent
///   "target"     a feasible point reached it
///   "stall"      the best point stopped improving, which says nothing of how good it is
///   "converged"  with no budget set, the algorithm expects no better feasible point
///   "cancelled"
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_state(
    optimizer: *const zekit_optimizer,
    stop: *mut *const c_char,
    device: *mut *const c_char,
    precision: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let progress = handle::get(optimizer)?.search.progress();
        put(stop, stop_name(progress.stop));
        put(device, lasting_or_null(progress.device.as_deref()));
        put(precision, lasting_or_null(progress.precision.map(|precision| precision.name())));
        Ok(())
    })
}

/// Which precisions the run has used and why, in words for people. NULL before the first step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_precision_note(
    optimizer: *const zekit_optimizer,
    note: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(note, lasting_or_null(handle::get(optimizer)?.search.progress().precision_note));
        Ok(())
    })
}

/// Frees the handle. A run in progress goes on to its end, so cancel it first.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_optimizer_free(optimizer: *mut zekit_optimizer) -> zekit_status {
    guard(|| handle::free(optimizer))
}
