//! Searches that exchange points.

use std::ffi::c_char;

use super::arguments::{array, array_mut, check_length, put};
use super::front::zekit_front;
use super::guard::guard;
use super::handle;
use super::optimizer::{stop_name, zekit_optimizer};
use super::status::zekit_status;

/// Runs until `generation` generations have finished, and pauses there. Unlike a budget, that
/// changes nothing of the run. `stop` receives NULL if it has paused, and otherwise why it has
/// ended, as from zekit_optimizer_step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_run_until(
    optimizer: *mut zekit_optimizer,
    generation: u64,
    stop: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(stop, stop_name(handle::get(optimizer)?.search.run_until(generation)?));
        Ok(())
    })
}

/// Copies out up to `capacity` points for other searches, a row each, so `points_length` is
/// `capacity` times the dimensions. `count` receives how many there are. They are the best, in
/// order, or with several objectives are spread over the front. "auto" and "cmaes" have only one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_send_migrants(
    optimizer: *mut zekit_optimizer,
    capacity: usize,
    points: *mut f64,
    points_length: usize,
    count: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let search = &handle::get(optimizer)?.search;
        let dimensions = search.problem().dimensions();
        check_length("points", points, points_length, capacity.saturating_mul(dimensions))?;
        let rows = search.send_migrants(capacity)?;
        array_mut("points", points, rows.len())?.copy_from_slice(&rows);
        put(count, rows.len() / dimensions);
        Ok(())
    })
}

/// Takes rows of points, or none, from other searches of the same variables. They are evaluated
/// before the next generation, within the budget, and the good ones take the places of the worst.
/// The run must have begun. Checkpoints hold those that wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_receive_migrants(
    optimizer: *mut zekit_optimizer,
    points: *const f64,
    points_length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let search = &handle::get(optimizer)?.search;
        Ok(search.receive_migrants(array("points", points, points_length)?)?)
    })
}

/// How often zekit_optimizer_receive_migrants has succeeded in this run. Checkpoints keep the
/// count, so islands can tell which of theirs belong together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_migrations(
    optimizer: *const zekit_optimizer,
    count: *mut u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, handle::get(optimizer)?.search.progress().migrations);
        Ok(())
    })
}

/// Makes one front of `count` points from the fronts of several searches of this problem: those that
/// no other dominates, among those of the least violation. Each has a row of `x`, a row of `values`
/// and a violation. With one objective that leaves the best point. The optimizer does not change.
///
/// ZEKIT_NO_VALID_POINT: there is no point without a NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_merge_fronts(
    optimizer: *const zekit_optimizer,
    x: *const f64,
    x_length: usize,
    values: *const f64,
    values_length: usize,
    violations: *const f64,
    count: usize,
    front: *mut *mut zekit_front,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let search = &handle::get(optimizer)?.search;
        let (x, values) = (array("x", x, x_length)?, array("values", values, values_length)?);
        let violations = array("violations", violations, count)?;
        handle::create(front, || {
            let front = search.merge_fronts(x, values, violations)?;
            Ok(zekit_front { front, dimensions: search.problem().dimensions() })
        })
    })
}
