//! Reading what a fit found.

use std::ffi::c_char;

use super::arguments::{array, array_mut, entry, put};
use super::fit::{with_fit, zekit_fit};
use super::guard::guard;
use super::status::{Failure, zekit_status};
use super::texts::lasting;
use crate::fit::{self, Flag, Solution};

/// How the fit of one data set ended.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum zekit_fit_outcome {
    /// At a minimum, where every free parameter has a standard error.
    ZEKIT_FIT_CONVERGED = 0,
    /// At a minimum, where some parameter is undetermined or on a bound.
    ZEKIT_FIT_FLAGGED = 1,
    /// Still improving when the iterations ran out. The results are those of the best point.
    ZEKIT_FIT_UNFINISHED = 2,
    /// The model was not finite at any point that was tried. The results are NaN.
    ZEKIT_FIT_FAILED = 3,
}

/// What a fit says of one value of a parameter.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum zekit_fit_flag {
    /// It has a standard error.
    ZEKIT_FIT_DETERMINED = 0,
    /// The data cannot determine it, so its standard error is NaN.
    ZEKIT_FIT_UNDETERMINED = 1,
    /// It is on its lower bound, so its standard error is NaN.
    ZEKIT_FIT_AT_LOWER = 2,
    /// It is on its upper bound, so its standard error is NaN.
    ZEKIT_FIT_AT_UPPER = 3,
    /// Its bounds are equal, and its standard error is 0.
    ZEKIT_FIT_FIXED = 4,
}

/// Fills an array that has, for each set, an element for each value to the power `rank`.
///
/// # Safety
/// `start` is null, or has room for `length` values.
unsafe fn read<T>(
    fit: *const zekit_fit,
    (name, start, length): (&str, *mut T, usize),
    rank: u32,
    element: impl Fn(&Solution, usize, usize) -> T,
) -> zekit_status {
    guard(|| {
        with_fit(fit, |fit, _| {
            let solution = fit.solution()?;
            let report = solution.report();
            let (each, sets) = (report.values.pow(rank), report.sets);
            if length != each * sets {
                let message = format!("`{name}` must hold {} values, not {length}", each * sets);
                return Err(Failure::argument(message));
            }
            // SAFETY: the caller's promise.
            let elements =
                unsafe { array_mut(name, start.cast::<std::mem::MaybeUninit<T>>(), length) }?;
            for (set, elements) in elements.chunks_mut(each.max(1)).enumerate() {
                for (at, place) in elements.iter_mut().enumerate() {
                    place.write(element(solution, set, at));
                }
            }
            Ok(())
        })
    })
}

/// The sizes of the last run's results: how many values all the parameters have, fixed ones
/// included; the rows in a set; the sets; and how many columns the model's right side reads. Every
/// array of results has each set's part in turn, with values in the order in which their parameters
/// were added, and its length must be exact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_shape(
    fit: *const zekit_fit,
    values: *mut usize,
    rows: *mut usize,
    sets: *mut usize,
    predictors: *mut usize,
) -> zekit_status {
    guard(|| {
        // SAFETY: the header's conventions.
        with_fit(fit, |fit, _| unsafe {
            let report = fit.report()?;
            put(values, report.values);
            put(rows, report.rows);
            put(sets, report.sets);
            put(predictors, report.predictors);
            Ok(())
        })
    })
}

/// The selector of the device that did most of the last run, the precision of its results ("f32" or
/// "f64"), and how long it took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_state(
    fit: *const zekit_fit,
    device: *mut *const c_char,
    precision: *mut *const c_char,
    seconds: *mut f64,
) -> zekit_status {
    guard(|| {
        // SAFETY: the header's conventions.
        with_fit(fit, |fit, _| unsafe {
            let report = fit.report()?;
            put(device, lasting(report.device));
            put(precision, lasting(report.precision.name()));
            put(seconds, report.seconds);
            Ok(())
        })
    })
}

/// The fitted parameters. `length` is sets * values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_parameters(
    fit: *const zekit_fit,
    parameters: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("parameters", parameters, length), 1, Solution::parameter) }
}

/// Their standard errors. One is NaN where zekit_fit_flags says that there can be none. `length` is
/// sets * values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_errors(
    fit: *const zekit_fit,
    errors: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("errors", errors, length), 1, Solution::error) }
}

/// Their covariance matrix. An element is 0 if either value is fixed, and otherwise NaN if either
/// has no standard error. `length` is sets * values * values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_covariance(
    fit: *const zekit_fit,
    covariance: *mut f64,
    length: usize,
) -> zekit_status {
    let element = |solution: &Solution, set, at: usize| {
        let values = solution.report().values;
        solution.covariance(set, at / values, at % values)
    };
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("covariance", covariance, length), 2, element) }
}

/// Whether each value has a standard error, and if not, why. `length` is sets * values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_flags(
    fit: *const zekit_fit,
    flags: *mut zekit_fit_flag,
    length: usize,
) -> zekit_status {
    let element = |solution: &Solution, set, at| match solution.flag(set, at) {
        Flag::Determined => zekit_fit_flag::ZEKIT_FIT_DETERMINED,
        Flag::Undetermined => zekit_fit_flag::ZEKIT_FIT_UNDETERMINED,
        Flag::AtLower => zekit_fit_flag::ZEKIT_FIT_AT_LOWER,
        Flag::AtUpper => zekit_fit_flag::ZEKIT_FIT_AT_UPPER,
        Flag::Fixed => zekit_fit_flag::ZEKIT_FIT_FIXED,
    };
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("flags", flags, length), 1, element) }
}

/// How each set's fit ended. `length` is sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_outcomes(
    fit: *const zekit_fit,
    outcomes: *mut zekit_fit_outcome,
    length: usize,
) -> zekit_status {
    let element = |solution: &Solution, set, _| match solution.outcome(set) {
        fit::Outcome::Converged => zekit_fit_outcome::ZEKIT_FIT_CONVERGED,
        fit::Outcome::Flagged => zekit_fit_outcome::ZEKIT_FIT_FLAGGED,
        fit::Outcome::Unfinished => zekit_fit_outcome::ZEKIT_FIT_UNFINISHED,
        fit::Outcome::Failed => zekit_fit_outcome::ZEKIT_FIT_FAILED,
    };
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("outcomes", outcomes, length), 0, element) }
}

/// How often each set's last descent evaluated the model. `length` is sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_iterations(
    fit: *const zekit_fit,
    iterations: *mut u32,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("iterations", iterations, length), 0, |it, set, _| it.iterations(set)) }
}

/// Each set's sum of squared residuals, each times its weight, whatever the loss. `length` is sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_rss(
    fit: *const zekit_fit,
    rss: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    unsafe { read(fit, ("rss", rss, length), 0, |solution, set, _| solution.rss(set)) }
}

/// The model's left side less its right side in each row, without any weights. `length` is
/// sets * rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_residuals(
    fit: *const zekit_fit,
    residuals: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let residuals = array_mut("residuals", residuals, length)?;
        with_fit(fit, |fit, _| Ok(fit.solution()?.residuals(residuals)?))
    })
}

/// The name of one of the columns that the model's right side reads. They are in the order in which
/// they were first set, and zekit_fit_shape counts them. The name lasts as long as the fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_predictor(
    fit: *const zekit_fit,
    index: usize,
    name: *mut *const c_char,
) -> zekit_status {
    guard(|| {
        // SAFETY: the header's conventions.
        with_fit(fit, |fit, object| unsafe {
            put(name, object.names.get(entry("predictor", &fit.solution()?.predictors(), index)?));
            Ok(())
        })
    })
}

/// The right side of the model, with the parameters of one set, in `rows` new rows. `predictors` has
/// that many values for each zekit_fit_predictor, one column after another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_fit_predict(
    fit: *const zekit_fit,
    set: usize,
    predictors: *const f64,
    predictors_length: usize,
    values: *mut f64,
    rows: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        // A copy, as the values may replace the predictors.
        let predictors =
            crate::platform::copied(array("predictors", predictors, predictors_length)?)?;
        let values = array_mut("values", values, rows)?;
        with_fit(fit, |fit, _| Ok(fit.solution()?.predict(set, &predictors, values)?))
    })
}
