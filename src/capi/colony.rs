//! Finding a short tour.

use std::ffi::{c_char, c_void};

use super::algorithm::put_option;
use super::arguments::{array, array_mut, entry, optional_text, put, text};
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::optimizer::{observer, put_progress, stop_name};
use super::status::{Failure, Outcome, zekit_status};
use super::texts::lasting_or_null;
use crate::Error;
use crate::optimize::Stop;
use crate::tour::{self, Cities, Colony, Metric};

/// An ant colony that searches for the shortest round trip through some cities. While it runs,
/// other threads and its callback may cancel it, free it, set its progress callback, and read its
/// best tour, progress and state. Any other call on it then returns ZEKIT_BUSY.
pub struct zekit_colony(Colony);

impl Object for zekit_colony {
    const NAME: &'static str = "zekit_colony";
}

/// As a zekit_progress_callback, for a colony.
pub type zekit_colony_callback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, colony: *mut zekit_colony) -> i32>;

/// # Safety
/// `colony` is null or writable.
unsafe fn create(
    device: *const zekit_device,
    cities: impl FnOnce() -> crate::Result<Cities>,
    colony: *mut *mut zekit_colony,
) -> Outcome {
    let device = handle::get_optional(device)?;
    let make = || Ok(zekit_colony(Colony::new(device.as_ref().map(|it| &it.0), cities()?)));
    // SAFETY: the caller's promise.
    unsafe { handle::create(colony, make) }
}

/// Makes a colony for `count` cities, from 1 to 100,000. `points` has a row of 1 to 3 `dimensions`
/// for each. With a NULL `device`, zekit follows ZEKIT_DEVICE, or else picks one by the size of the
/// job. `metric` is one of:
///
///   NULL or "euclidean", "manhattan", "chebyshev"
///   "haversine"  kilometres over the Earth, from latitude and longitude in degrees
///   "tsplib_euc", "tsplib_ceil", "tsplib_man", "tsplib_max", "tsplib_att", "tsplib_geo"
///                the whole numbers that TSPLIB defines
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_from_points(
    device: *const zekit_device,
    points: *const f64,
    count: usize,
    dimensions: usize,
    metric: *const c_char,
    colony: *mut *mut zekit_colony,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Cities::check_count(count)?;
        let points = array("points", points, count.saturating_mul(dimensions))?;
        let metric = Metric::named(optional_text("metric", metric)?)?;
        create(device, || Cities::from_points(points, dimensions, metric), colony)
    })
}

/// As zekit_colony_from_points, where `distances[i*count + j]` is the way from city i to city j. It
/// may differ from the way back, and be negative. INFINITY bars it. The diagonal is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_from_matrix(
    device: *const zekit_device,
    distances: *const f64,
    count: usize,
    colony: *mut *mut zekit_colony,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Cities::check_count(count)?;
        let distances = array("distances", distances, count.saturating_mul(count))?;
        create(device, || Cities::from_matrix(distances, count), colony)
    })
}

/// Sets an option that is a number. It has an optimizer's "seed", "population", "generations",
/// "evaluations", "seconds", "target" and "stall"; zekit_colony_option_info lists them all. From
/// the first step until a reset, only those that end a run can change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_set(
    colony: *mut zekit_colony,
    name: *const c_char,
    value: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe { Ok(handle::get(colony)?.0.set(text("name", name)?, value)?) })
}

/// Sets any option from text, with a decimal point in every locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_set_text(
    colony: *mut zekit_colony,
    name: *const c_char,
    value: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        Ok(handle::get(colony)?.0.set_text(text("name", name)?, text("value", value)?)?)
    })
}

/// How many options a colony has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_option_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, tour::options().count());
        Ok(())
    })
}

/// One option's name, for zekit_colony_set, and in words: what it does, the values that it takes,
/// and its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_option_info(
    index: usize,
    name: *mut *const c_char,
    description: *mut *const c_char,
    values: *mut *const c_char,
    default_value: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let option = *entry("option", &Vec::from_iter(tour::options()), index)?;
        put_option(option, [name, description, values, default_value]);
        Ok(())
    })
}

/// Has `callback` called after each step of zekit_colony_run and zekit_colony_step, the last
/// included. NULL removes it. `user_data` must stay valid until then, and while a call is under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_set_progress_callback(
    colony: *mut zekit_colony,
    callback: zekit_colony_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        // SAFETY: the header's conventions.
        let observer = unsafe { observer(colony, callback, user_data) };
        handle::get(colony)?.0.on_progress(observer);
        Ok(())
    })
}

/// Runs until it has a reason to stop, which zekit_colony_state gives. With no budget, that is when
/// fresh starts find nothing shorter. After a cancel, or with a larger budget, another call carries
/// on.
///
/// ZEKIT_CANCELLED: zekit_colony_cancel or the callback ended it early.
/// ZEKIT_NO_VALID_POINT: every tour that it found takes a barred way.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_colony_run(colony: *mut zekit_colony) -> zekit_status {
    guard(|| match handle::get(colony)?.0.run()? {
        Stop::Cancelled => Err(Error::Cancelled("the run was cancelled".into()).into()),
        _ => Ok(()),
    })
}

/// Runs for about a tenth of a second, or for the first tour of very many cities. `stop` receives
/// NULL while there is more to do, and then the reason, as from zekit_colony_state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_step(
    colony: *mut zekit_colony,
    stop: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(stop, stop_name(handle::get(colony)?.0.step()?));
        Ok(())
    })
}

/// Asks the run in progress, or else the next one, to stop, and returns at once.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_colony_cancel(colony: *mut zekit_colony) -> zekit_status {
    guard(|| {
        handle::get(colony)?.0.cancel();
        Ok(())
    })
}

/// Goes back to before the first step, keeping the options.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_colony_reset(colony: *mut zekit_colony) -> zekit_status {
    guard(|| Ok(handle::get(colony)?.0.reset()?))
}

/// The shortest tour so far, which starts at city 0, and its length with the way back. `count` must
/// be the number of cities.
///
/// ZEKIT_NO_VALID_POINT: there is none yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_best(
    colony: *const zekit_colony,
    tour: *mut u32,
    count: usize,
    length: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let colony = &handle::get(colony)?.0;
        let cities = colony.cities().count();
        if count != cities {
            return Err(Failure::argument(format!(
                "`tour` must hold {cities} cities, not {count}"
            )));
        }
        let (tour, best) = (array_mut("tour", tour, count)?, colony.best()?);
        tour.copy_from_slice(&best.order);
        put(length, best.length);
        Ok(())
    })
}

/// As zekit_optimizer_progress. An evaluation is one ant's tour, and `best` is a length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_progress(
    colony: *const zekit_colony,
    generations: *mut u64,
    evaluations: *mut u64,
    seconds: *mut f64,
    fraction: *mut f64,
    best: *mut f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let progress = handle::get(colony)?.0.progress();
        put_progress(&progress, [generations, evaluations], [seconds, fraction, best]);
        Ok(())
    })
}

/// Why the run stopped, as from zekit_optimizer_state, and the selector of its device. Each is NULL
/// until it is known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_colony_state(
    colony: *const zekit_colony,
    stop: *mut *const c_char,
    device: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let progress = handle::get(colony)?.0.progress();
        put(stop, stop_name(progress.stop));
        put(device, lasting_or_null(progress.device.as_deref()));
        Ok(())
    })
}

/// Frees the handle. A run in progress goes on to its end, so cancel it first.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_colony_free(colony: *mut zekit_colony) -> zekit_status {
    guard(|| handle::free(colony))
}
