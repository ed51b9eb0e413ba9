//! Random fills.

use std::ffi::{c_char, c_void};

use super::arguments::array;
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::primitives::{Draws, Element};

/// Fills `count` values of type "f32" or "f64" uniformly from `low` up to, but not including, `high`.
///
/// Value i is number `position` + i of the seed's sequence, with the same bits on every device. So
/// an array can be filled in parts, and advancing `position` by `count` gives fresh numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_uniform(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut c_void,
    count: usize,
    low: f64,
    high: f64,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_uniform(
            workspace,
            element_type,
            Given::host("values", values),
            count,
            low,
            high,
            seed,
            position,
        )
    })
}

/// As zekit_random_uniform, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_uniform_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut zekit_buffer,
    values_offset: usize,
    count: usize,
    low: f64,
    high: f64,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_uniform(
            workspace,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            low,
            high,
            seed,
            position,
        )
    })
}

#[expect(clippy::too_many_arguments, reason = "they are those of the C functions")]
unsafe fn random_uniform(
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    values: Given,
    count: usize,
    low: f64,
    high: f64,
    seed: u64,
    position: u64,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let draws = Draws { seed, offset: position };
        with_element!(element_type, [f32, f64], T => {
            let (values, range) = (values.output(count)?, T::from_f64(low)..T::from_f64(high));
            with_workspace(workspace, |workspace| workspace.fill_uniform(values, range, draws))
        })
    }
}

/// As zekit_random_uniform, from a normal distribution.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_normal(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut c_void,
    count: usize,
    mean: f64,
    deviation: f64,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_normal(
            workspace,
            element_type,
            Given::host("values", values),
            count,
            mean,
            deviation,
            seed,
            position,
        )
    })
}

/// As zekit_random_normal, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_normal_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut zekit_buffer,
    values_offset: usize,
    count: usize,
    mean: f64,
    deviation: f64,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_normal(
            workspace,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            mean,
            deviation,
            seed,
            position,
        )
    })
}

#[expect(clippy::too_many_arguments, reason = "they are those of the C functions")]
unsafe fn random_normal(
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    values: Given,
    count: usize,
    mean: f64,
    deviation: f64,
    seed: u64,
    position: u64,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let draws = Draws { seed, offset: position };
        with_element!(element_type, [f32, f64], T => {
            let (values, [mean, deviation]) = (values.output(count)?, [mean, deviation].map(T::from_f64));
            with_workspace(workspace, |it| it.fill_normal(values, mean, deviation, draws))
        })
    }
}

/// As zekit_random_uniform, for the four integer types. `range` points to two elements on the host,
/// the least and the greatest to give, or is NULL for all that the type has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_integers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut c_void,
    count: usize,
    range: *const c_void,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_integers(
            workspace,
            element_type,
            Given::host("values", values),
            count,
            range,
            seed,
            position,
        )
    })
}

/// As zekit_random_integers, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_random_integers_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *mut zekit_buffer,
    values_offset: usize,
    count: usize,
    range: *const c_void,
    seed: u64,
    position: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        random_integers(
            workspace,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            range,
            seed,
            position,
        )
    })
}

unsafe fn random_integers(
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    values: Given,
    count: usize,
    range: *const c_void,
    seed: u64,
    position: u64,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let draws = Draws { seed, offset: position };
        with_element!(element_type, [u32, i32, u64, i64], T => {
            let ends = if range.is_null() { &[T::MIN, T::MAX] } else { array("range", range.cast(), 2)? };
            let (range, values) = (ends[0]..=ends[1], values.output::<T>(count)?);
            with_workspace(workspace, |workspace| workspace.fill_integers(values, range, draws))
        })
    }
}
