//! Stable sorts.

use std::ffi::{c_char, c_void};

use super::arguments::{not_one_of, text};
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::primitives::sort::{Index, Order};

/// What moves with the keys, and the name of its type.
enum Cargo {
    Nothing,
    Values(*const c_char, Given),
    Indices(*const c_char, Given),
}

/// # Safety
/// The header's conventions.
unsafe fn sort(
    workspace: *const zekit_workspace,
    (element_type, keys): (*const c_char, Given),
    cargo: Cargo,
    count: usize,
    order: *const c_char,
) -> Outcome {
    /// # Safety
    /// As above.
    unsafe fn carrying<V: Index>(
        workspace: *const zekit_workspace,
        (element_type, keys): (*const c_char, &Given),
        cargo: &Cargo,
        count: usize,
        order: Order,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe {
            with_element!(element_type, K => match cargo {
                Cargo::Nothing => {
                    let keys = keys.output::<K>(count)?;
                    with_workspace(workspace, |workspace| workspace.sort(keys, order))
                }
                Cargo::Values(_, values) => {
                    let (keys, values) = (keys.output::<K>(count)?, values.output::<V>(count)?);
                    with_workspace(workspace, |workspace| workspace.sort_pairs(keys, values, order))
                }
                Cargo::Indices(_, indices) => {
                    let (keys, indices) = (keys.input::<K>(count)?, indices.output::<V>(count)?);
                    with_workspace(workspace, |workspace| workspace.argsort(keys, indices, order))
                }
            })
        }
    }
    // SAFETY: the caller's promise.
    unsafe {
        let order = match text("order", order)? {
            "ascending" => Order::Ascending,
            "descending" => Order::Descending,
            other => return Err(not_one_of("order", other, ["ascending", "descending"])),
        };
        let is_wide = match cargo {
            Cargo::Nothing => false,
            Cargo::Values(name, _) => {
                let types = ["u32", "i32", "f32", "u64", "i64", "f64"];
                is_wide("value type", text("value_type", name)?, types)?
            }
            Cargo::Indices(name, _) => {
                is_wide("index type", text("index_type", name)?, ["u32", "u64"])?
            }
        };
        let carrying = if is_wide { carrying::<u64> } else { carrying::<u32> };
        carrying(workspace, (element_type, &keys), &cargo, count, order)
    }
}

/// Whether `name`, which must be one of `types`, has 64 bits.
fn is_wide<const N: usize>(what: &str, name: &str, types: [&'static str; N]) -> Outcome<bool> {
    if types.contains(&name) {
        Ok(name.ends_with("64"))
    } else {
        Err(not_one_of(what, name, types))
    }
}

/// Sorts `count` keys in place. `order` is "ascending" or "descending". In both, equal keys keep
/// their order, and NaNs come last and count as equal. -0 is less than +0. No key's bits change, and
/// every device gives the same result. A GPU takes at most 2,147,418,112 keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_sort(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *mut c_void,
    count: usize,
    order: *const c_char,
) -> zekit_status {
    let keys = (element_type, Given::host("keys", keys));
    // SAFETY: the header's conventions.
    guard(|| unsafe { sort(workspace, keys, Cargo::Nothing, count, order) })
}

/// As zekit_sort, in a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_sort_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *mut zekit_buffer,
    keys_offset: usize,
    count: usize,
    order: *const c_char,
) -> zekit_status {
    guard(|| {
        let keys = (element_type, Given::buffer("keys", keys, keys_offset)?);
        // SAFETY: the header's conventions.
        unsafe { sort(workspace, keys, Cargo::Nothing, count, order) }
    })
}

/// As zekit_sort, and moves each of `count` values with its key. `value_type` is any element type.
/// Only its size matters, so "u64" does for pointers too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_sort_pairs(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *mut c_void,
    value_type: *const c_char,
    values: *mut c_void,
    count: usize,
    order: *const c_char,
) -> zekit_status {
    let keys = (element_type, Given::host("keys", keys));
    let values = Cargo::Values(value_type, Given::host("values", values));
    // SAFETY: the header's conventions.
    guard(|| unsafe { sort(workspace, keys, values, count, order) })
}

/// As zekit_sort_pairs, in two buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_sort_pairs_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *mut zekit_buffer,
    keys_offset: usize,
    value_type: *const c_char,
    values: *mut zekit_buffer,
    values_offset: usize,
    count: usize,
    order: *const c_char,
) -> zekit_status {
    guard(|| {
        let keys = (element_type, Given::buffer("keys", keys, keys_offset)?);
        let values = Cargo::Values(value_type, Given::buffer("values", values, values_offset)?);
        // SAFETY: the header's conventions.
        unsafe { sort(workspace, keys, values, count, order) }
    })
}

/// Writes the `count` indices that put the keys in the order of zekit_sort, and leaves the keys as
/// they are: keys[indices[0]] would come first. `index_type` is "u32" or "u64".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_argsort(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *const c_void,
    count: usize,
    order: *const c_char,
    index_type: *const c_char,
    indices: *mut c_void,
) -> zekit_status {
    let keys = (element_type, Given::host("keys", keys));
    let indices = Cargo::Indices(index_type, Given::host("indices", indices));
    // SAFETY: the header's conventions.
    guard(|| unsafe { sort(workspace, keys, indices, count, order) })
}

/// As zekit_argsort, in two buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_argsort_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    keys: *const zekit_buffer,
    keys_offset: usize,
    count: usize,
    order: *const c_char,
    index_type: *const c_char,
    indices: *mut zekit_buffer,
    indices_offset: usize,
) -> zekit_status {
    guard(|| {
        let keys = (element_type, Given::buffer("keys", keys, keys_offset)?);
        let indices =
            Cargo::Indices(index_type, Given::buffer("indices", indices, indices_offset)?);
        // SAFETY: the header's conventions.
        unsafe { sort(workspace, keys, indices, count, order) }
    })
}
