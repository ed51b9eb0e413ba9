//! The only places where a caller's pointers are followed. `name` is the argument's, for messages.

use std::ffi::{CStr, c_char, c_void};

use super::status::{Failure, Outcome};
use crate::runtime::Native;

/// A string.
///
/// # Safety
/// `text` is null or a C string that outlives the result.
pub unsafe fn text<'a>(name: &str, text: *const c_char) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(Failure::argument(format!("`{name}` is NULL")));
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|error| Failure::argument(format!("`{name}` is not UTF-8: {error}")))
}

/// As [`text`], where null is allowed.
///
/// # Safety
/// As for [`text`].
pub unsafe fn optional_text<'a>(name: &str, given: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!given.is_null()).then(|| unsafe { text(name, given) }).transpose()
}

/// What a string stands for, among `choices`.
///
/// # Safety
/// As for [`text`].
pub unsafe fn choice<T: Copy>(
    name: &str,
    given: *const c_char,
    choices: &[(&str, T)],
) -> Outcome<T> {
    // SAFETY: the caller's promise.
    let given = unsafe { text(name, given) }?;
    let found = choices.iter().find(|choice| choice.0 == given).map(|choice| choice.1);
    found.ok_or_else(|| not_one_of(name, given, choices.iter().map(|choice| choice.0)))
}

/// The refusal of a string that is none of those `known`.
pub fn not_one_of<'a>(
    name: &str,
    given: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Failure {
    let known = known.into_iter().collect::<Vec<_>>().join(", ");
    Failure::argument(format!("the {name} `{given}` is not one of {known}"))
}

/// A driver's handle or address, from C.
pub fn to_native(handle: *mut c_void) -> Native {
    handle.expose_provenance()
}

/// A driver's handle or address, for C.
pub fn from_native(handle: Native) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(handle)
}

/// An array to read.
///
/// # Safety
/// `start` is null, or points to `length` values that outlive the result unchanged.
pub unsafe fn array<'a, T>(name: &str, start: *const T, length: usize) -> Outcome<&'a [T]> {
    check_array(name, start, length)?;
    // SAFETY: the caller's promise and the check.
    Ok(if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } })
}

/// An array to write.
///
/// # Safety
/// `start` is null, or has room for `length` values that nothing else uses while the result lives.
pub unsafe fn array_mut<'a, T>(name: &str, start: *mut T, length: usize) -> Outcome<&'a mut [T]> {
    check_array(name, start, length)?;
    // SAFETY: the caller's promise and the check.
    Ok(if length == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(start, length) } })
}

/// Fills an array, whose length must be that of `values`.
///
/// # Safety
/// `start` is null, or has room for `length` values.
pub unsafe fn fill(name: &str, start: *mut f64, length: usize, values: &[f64]) -> Outcome {
    check_length(name, start, length, values.len())?;
    if length > 0 {
        // SAFETY: the caller's promise and the check; `values` is ours, so they do not overlap.
        unsafe { start.copy_from_nonoverlapping(values.as_ptr(), length) };
    }
    Ok(())
}

/// Refuses what cannot be an array of `needed` values.
pub fn check_length(name: &str, start: *const f64, length: usize, needed: usize) -> Outcome {
    check_array(name, start, length)?;
    if length != needed {
        return Err(Failure::argument(format!("`{name}` must hold {needed} values, not {length}")));
    }
    Ok(())
}

/// Refuses what cannot be an array.
#[inline]
pub fn check_array<T>(name: &str, start: *const T, length: usize) -> Outcome {
    let fault = match length {
        0 => return Ok(()),
        _ if start.is_null() => "is NULL",
        _ if !start.is_aligned() => "is not aligned for its type",
        _ if length > isize::MAX as usize / size_of::<T>() => "cannot be so long",
        _ => return Ok(()),
    };
    Err(Failure::argument(format!("`{name}`, of length {length}, {fault}")))
}

/// Writes an output, unless the caller does not want it.
///
/// # Safety
/// `output` is null or writable.
pub unsafe fn put<T>(output: *mut T, value: T) {
    if !output.is_null() {
        // SAFETY: the caller's promise.
        unsafe { output.write_unaligned(value) };
    }
}

/// One entry of a list of `what`.
pub fn entry<'a, T>(what: &str, list: &'a [T], index: usize) -> Outcome<&'a T> {
    list.get(index).ok_or_else(|| {
        Failure::argument(format!("there is no {what} {index}: the count is {}", list.len()))
    })
}

/// Fills each array whose length is not 0, or none of them.
///
/// # Safety
/// As for [`fill`].
pub unsafe fn fill_wanted(arrays: [(&str, *mut f64, usize, &[f64]); 2]) -> Outcome {
    let mut wanted = arrays.into_iter().filter(|&(_, _, length, _)| length > 0);
    wanted
        .clone()
        .try_for_each(|(name, start, length, own)| check_length(name, start, length, own.len()))?;
    // SAFETY: the caller's promise.
    wanted.try_for_each(|(name, start, length, own)| unsafe { fill(name, start, length, own) })
}
