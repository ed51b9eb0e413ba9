//! Searches whose points the caller evaluates.

use std::ffi::c_char;

use super::arguments::{array, array_mut, put};
use super::guard::guard;
use super::handle;
use super::optimizer::{stop_name, zekit_optimizer};
use super::status::zekit_status;
use crate::platform::lock;

/// Hands out up to `capacity` points of a problem that has no objective: an id in `ids` and a row
/// in `points` for each, so `points_length` is `capacity` times the dimensions. `count` receives
/// how many there are, and `stop` is as for zekit_optimizer_step:
///
///   count > 0             evaluate them, and tell the results
///   count 0, stop NULL    the next generation needs results that have not been told
///   count 0, stop given   the run has ended
///
/// Several threads may ask and tell at once. The time between calls counts towards "seconds".
/// After zekit_optimizer_cancel, one ask gives "cancelled", and later ones carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_ask(
    optimizer: *mut zekit_optimizer,
    ids: *mut u64,
    capacity: usize,
    points: *mut f64,
    points_length: usize,
    count: *mut usize,
    stop: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let optimizer = handle::get(optimizer)?;
        let (ids, points) =
            (array_mut("ids", ids, capacity)?, array_mut("points", points, points_length)?);
        let _turn = lock(&optimizer.turn);
        let given = optimizer.search.ask(ids, points)?;
        put(count, given);
        put(stop, stop_name(if given == 0 { optimizer.search.progress().stop } else { None }));
        Ok(())
    })
}

/// Takes the results of `count` points that were asked for, in any order and any portions.
/// `values` has a row of objectives for each, so with one objective `values_length` is `count`.
/// `constraints` has a row of the declared ones. NaN in either says that an evaluation failed.
///
/// ZEKIT_INVALID_ARGUMENT: an id awaits no result, say. None of the results was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_optimizer_tell(
    optimizer: *mut zekit_optimizer,
    ids: *const u64,
    count: usize,
    values: *const f64,
    values_length: usize,
    constraints: *const f64,
    constraints_length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let optimizer = handle::get(optimizer)?;
        let (ids, values) = (array("ids", ids, count)?, array("values", values, values_length)?);
        let constraints = array("constraints", constraints, constraints_length)?;
        let _turn = lock(&optimizer.turn);
        Ok(optimizer.search.tell(ids, values, constraints)?)
    })
}
