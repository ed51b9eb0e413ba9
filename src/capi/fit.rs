//! Describing and running a fit.

use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, TryLockError};

use super::algorithm::put_option;
use super::arguments::{array, entry, put, text};
use super::device::zekit_device;
use super::guard::guard;
use super::handle::{self, Object};
use super::status::{Failure, Outcome, zekit_status};
use super::texts::Texts;
use crate::Error;
use crate::fit::{self, Canceller, Fit, OPTIONS};

/// A model, its parameters and data, and what the last run found. Any change forgets those results.
/// While it runs, other threads may cancel it or free it, and any other call returns ZEKIT_BUSY.
pub struct zekit_fit {
    fit: Mutex<Fit>,
    is_running: AtomicBool,
    canceller: Canceller,
    pub(super) names: Texts,
}

impl Object for zekit_fit {
    const NAME: &'static str = "zekit_fit";
}

/// Calls `work` with the fit, after any short call on another thread.
pub(super) fn with_fit<R>(
    fit: *const zekit_fit,
    work: impl FnOnce(&mut Fit, &zekit_fit) -> Outcome<R>,
) -> Outcome<R> {
    let object = handle::get(fit)?;
    loop {
        match object.fit.try_lock() {
            Ok(mut fit) => return work(&mut fit, &object),
            Err(TryLockError::Poisoned(fit)) => return work(&mut fit.into_inner(), &object),
            Err(TryLockError::WouldBlock) if object.is_running.load(SeqCst) => {
                return Err(Error::Busy("the fit is running".into()).into());
            }
            Err(TryLockError::WouldBlock) => std::thread::yield_now(),
        }
    }
}

fn edit(fit: *mut zekit_fit, edit: impl FnOnce(&mut Fit) -> crate::Result<()>) -> Outcome {
    with_fit(fit, |fit, _| Ok(edit(fit)?))
}

/// The values of a column, of which there are none if `rows` is 0.
///
/// # Safety
/// As for [`array`].
unsafe fn column<'a>(values: *const f64, rows: usize, sets: usize) -> Outcome<&'a [f64]> {
    if rows > 0 && sets == 0 {
        return Err(Failure::argument("`sets` must be at least 1".into()));
    }
    // SAFETY: the caller's promise.
    unsafe { array("values", values, rows.saturating_mul(sets)) }
}

/// Makes a fit of `model`, a formula for one row that ends in an equation, such as
/// "y = a*exp(-b*x) + c" or "log(y) = a - b*x1*x2". Its left side is made of data. It is compiled by
/// zekit_fit_run, once its names are known.
///
/// One data set is fitted on the CPU's cores. A batch of them runs on `device`; if that is NULL,
/// zekit follows ZEKIT_DEVICE, or else picks one by the size of the job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_new(
    device: *const zekit_device,
    model: *const c_char,
    fit: *mut *mut zekit_fit,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (device, model) = (handle::get_optional(device)?, text("model", model)?);
        handle::create(fit, || {
            let fit = Fit::new(device.as_ref().map(|device| &device.0), model);
            let (canceller, is_running, names) = (fit.canceller(), false.into(), Texts::default());
            Ok(zekit_fit { fit: fit.into(), is_running, canceller, names })
        })
    })
}

/// Adds a parameter of `length` values, each between `lower` and `upper` inclusive. The bounds may
/// be infinite; equal bounds fix it. A parameter in which the model is linear needs nothing more.
/// Any other needs finite bounds, which are then searched, or a start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_add_parameter(
    fit: *mut zekit_fit,
    name: *const c_char,
    length: usize,
    lower: f64,
    upper: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        edit(fit, |fit| fit.add_parameter(name, length, lower, upper))
    })
}

/// Gives each value of a parameter bounds of its own. Both arrays have `length` values, which must
/// be the parameter's length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set_bounds(
    fit: *mut zekit_fit,
    name: *const c_char,
    lower: *const f64,
    upper: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        let (lower, upper) = (array("lower", lower, length)?, array("upper", upper, length)?);
        edit(fit, |fit| fit.set_bounds(name, lower, upper))
    })
}

/// Says where a parameter starts, within its bounds, which are then not searched unless the option
/// "search" is "all". `length` is the parameter's length; or that times the number of sets, to give
/// each set in turn a start of its own; or 0, to take the start away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set_start(
    fit: *mut zekit_fit,
    name: *const c_char,
    values: *const f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (name, values) = (text("name", name)?, array("values", values, length)?);
        edit(fit, |fit| fit.set_start(name, values))
    })
}

/// Adds or replaces a column of data. `values` has `rows` values for each of `sets` independent
/// data sets, one set after another. `sets` is 1 for a single fit, and for a column that all the
/// sets of a batch share. A NaN or an infinity is refused, with its row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set_data(
    fit: *mut zekit_fit,
    name: *const c_char,
    values: *const f64,
    rows: usize,
    sets: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (name, values) = (text("name", name)?, column(values, rows, sets)?);
        edit(fit, |fit| fit.set_data(name, values, sets))
    })
}

/// Sets what each squared residual is multiplied by, which for a standard deviation s is 1/(s*s).
/// The layout is that of zekit_fit_set_data. A weight of 0 leaves its row out, and 0 `rows` take
/// the weights away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set_weights(
    fit: *mut zekit_fit,
    values: *const f64,
    rows: usize,
    sets: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let values = column(values, rows, sets)?;
        edit(fit, |fit| fit.set_weights(values, sets))
    })
}

/// Sets an option that is a number, such as "loss_scale" or "seed". zekit_fit_option_info lists
/// them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set(
    fit: *mut zekit_fit,
    name: *const c_char,
    value: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let name = text("name", name)?;
        edit(fit, |fit| fit.set(name, value))
    })
}

/// Sets any option from text: a choice, such as "loss" to "huber" or "errors" to "absolute", or a
/// number, with a decimal point in every locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_set_text(
    fit: *mut zekit_fit,
    name: *const c_char,
    value: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let (name, value) = (text("name", name)?, text("value", value)?);
        edit(fit, |fit| fit.set_text(name, value))
    })
}

/// How many options a fit has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_option_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, OPTIONS.len());
        Ok(())
    })
}

/// One option's name, for zekit_fit_set, and in words: what it does, the values that it takes, and
/// its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_option_info(
    index: usize,
    name: *mut *const c_char,
    description: *mut *const c_char,
    values: *mut *const c_char,
    default_value: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let option = entry("option", OPTIONS, index)?;
        put_option(option, [name, description, values, default_value]);
        Ok(())
    })
}

/// Fits every data set. A batch succeeds whatever becomes of its sets: see zekit_fit_outcomes.
///
/// ZEKIT_INVALID_FORMULA: the model does not compile. The message underlines the place.
/// ZEKIT_CANCELLED: zekit_fit_cancel ended it, and there are no results.
/// ZEKIT_NO_VALID_POINT: there is one set, and the model was not finite at any point that was tried.
/// ZEKIT_NOT_CONVERGED: there is one set, and its iterations ran out. The results can be read.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_fit_run(fit: *mut zekit_fit) -> zekit_status {
    /// Says that the run is over, even after a panic.
    struct Running<'a>(&'a AtomicBool);
    impl Drop for Running<'_> {
        fn drop(&mut self) {
            self.0.store(false, SeqCst);
        }
    }
    guard(|| {
        with_fit(fit, |fit, object| {
            object.is_running.store(true, SeqCst);
            let _running = Running(&object.is_running);
            fit.run()?;
            if fit.report()?.sets > 1 || fit.solution()?.outcome(0) != fit::Outcome::Unfinished {
                return Ok(());
            }
            let iterations = fit.solution()?.iterations(0);
            let message = format!("the fit was still improving after {iterations} iterations");
            Err(Failure { status: zekit_status::ZEKIT_NOT_CONVERGED, message })
        })
    })
}

/// Asks the run in progress, or else the next one, to stop, and returns at once.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_fit_cancel(fit: *mut zekit_fit) -> zekit_status {
    guard(|| {
        handle::get(fit)?.canceller.cancel();
        Ok(())
    })
}

/// Frees the handle. A run in progress goes on to its end, so cancel it first.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_fit_free(fit: *mut zekit_fit) -> zekit_status {
    guard(|| handle::free(fit))
}
