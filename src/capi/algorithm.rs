//! Listing algorithms and their options.

use std::ffi::c_char;

use super::arguments::{entry, put};
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::texts::lasting;
use crate::optimize::ALGORITHMS;
use crate::options::OptionInfo;

fn options(algorithm: usize) -> Outcome<Vec<&'static OptionInfo>> {
    Ok(entry("algorithm", ALGORITHMS, algorithm)?.options().collect())
}

/// Writes an option's name, description, values and default.
///
/// # Safety
/// Each output is null or writable.
pub(super) unsafe fn put_option(option: &OptionInfo, outputs: [*mut *const c_char; 4]) {
    let texts = [option.name, option.description, &option.kind.to_string(), option.default];
    for (output, text) in outputs.into_iter().zip(texts) {
        // SAFETY: the caller's promise.
        unsafe { put(output, lasting(text)) };
    }
}

/// How many optimisation algorithms there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_algorithm_count(count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, ALGORITHMS.len());
        Ok(())
    })
}

/// One algorithm's name, for zekit_optimizer_new, and its description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_algorithm_info(
    index: usize,
    name: *mut *const c_char,
    description: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let algorithm = entry("algorithm", ALGORITHMS, index)?;
        put(name, lasting(algorithm.name));
        put(description, lasting(algorithm.description));
        Ok(())
    })
}

/// How many options the algorithm with this index has, those common to all included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_option_count(algorithm: usize, count: *mut usize) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        put(count, options(algorithm)?.len());
        Ok(())
    })
}

/// One option's name, for zekit_optimizer_set, and in words: what it does, the values that it
/// takes, and its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_option_info(
    algorithm: usize,
    index: usize,
    name: *mut *const c_char,
    description: *mut *const c_char,
    values: *mut *const c_char,
    default_value: *mut *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        let option = *entry("option", &options(algorithm)?, index)?;
        put_option(option, [name, description, values, default_value]);
        Ok(())
    })
}
