//! Reductions, scans, compaction and histograms.

use std::ffi::{c_char, c_void};

use super::arguments::choice;
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::primitives::Prefix;
use crate::workspace::Output;

#[derive(Clone, Copy)]
enum Reduction {
    Sum,
    Min,
    Max,
    Argmin,
    Argmax,
}

const REDUCTIONS: [(&str, Reduction); 5] = [
    ("sum", Reduction::Sum),
    ("min", Reduction::Min),
    ("max", Reduction::Max),
    ("argmin", Reduction::Argmin),
    ("argmax", Reduction::Argmax),
];
const PREFIXES: [(&str, Prefix); 2] =
    [("inclusive", Prefix::Inclusive), ("exclusive", Prefix::Exclusive)];
/// Whether each type of flag is a byte.
const FLAG_TYPES: [(&str, bool); 2] = [("u8", true), ("u32", false)];

/// Reduces `count` values to one `result`. `operation` is "sum", "min" or "max", whose result is an
/// element, or "argmin" or "argmax", whose result is a uint64_t: the lowest index of that element.
///
/// Integer sums wrap, and float sums have the same bits on every device. Any NaN is the minimum and
/// the maximum, and -0 is below +0. With no values the sum is 0, the minimum is the type's greatest
/// number and the maximum its least, and an index is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_reduce(
    workspace: *mut zekit_workspace,
    operation: *const c_char,
    element_type: *const c_char,
    values: *const c_void,
    count: usize,
    result: *mut c_void,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        reduce(
            workspace,
            operation,
            element_type,
            Given::host("values", values),
            count,
            Given::host("result", result),
        )
    })
}

/// As zekit_reduce, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_reduce_buffers(
    workspace: *mut zekit_workspace,
    operation: *const c_char,
    element_type: *const c_char,
    values: *const zekit_buffer,
    values_offset: usize,
    count: usize,
    result: *mut zekit_buffer,
    result_offset: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        reduce(
            workspace,
            operation,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            Given::buffer("result", result, result_offset)?,
        )
    })
}

unsafe fn reduce(
    workspace: *const zekit_workspace,
    operation: *const c_char,
    element_type: *const c_char,
    values: Given,
    count: usize,
    result: Given,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let operation = choice("operation", operation, &REDUCTIONS)?;
        with_element!(element_type, T => {
            let values = values.input::<T>(count)?;
            let (element, index) = match operation {
                Reduction::Argmin | Reduction::Argmax => (Output::empty(), result.output(1)?),
                _ => (result.output(1)?, Output::empty()),
            };
            with_workspace(workspace, |workspace| match operation {
                Reduction::Sum => workspace.sum(values, element),
                Reduction::Min => workspace.min(values, element),
                Reduction::Max => workspace.max(values, element),
                Reduction::Argmin => workspace.argmin(values, index),
                Reduction::Argmax => workspace.argmax(values, index),
            })
        })
    }
}

/// The running sums of `count` values. It can work in place. `prefix` is "inclusive", or "exclusive"
/// for the same sums one place later, after a 0.
///
/// Integers wrap. Floats have the same bits on every device, and never decrease unless a value is
/// negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_scan(
    workspace: *mut zekit_workspace,
    prefix: *const c_char,
    element_type: *const c_char,
    values: *const c_void,
    count: usize,
    sums: *mut c_void,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        scan(
            workspace,
            prefix,
            element_type,
            Given::host("values", values),
            count,
            Given::host("sums", sums),
        )
    })
}

/// As zekit_scan, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_scan_buffers(
    workspace: *mut zekit_workspace,
    prefix: *const c_char,
    element_type: *const c_char,
    values: *const zekit_buffer,
    values_offset: usize,
    count: usize,
    sums: *mut zekit_buffer,
    sums_offset: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        scan(
            workspace,
            prefix,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            Given::buffer("sums", sums, sums_offset)?,
        )
    })
}

unsafe fn scan(
    workspace: *const zekit_workspace,
    prefix: *const c_char,
    element_type: *const c_char,
    values: Given,
    count: usize,
    sums: Given,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let prefix = choice("prefix", prefix, &PREFIXES)?;
        with_element!(element_type, T => {
            let (values, sums) = (values.input::<T>(count)?, sums.output(count)?);
            with_workspace(workspace, |workspace| workspace.scan(prefix, values, sums))
        })
    }
}

/// Copies the values whose flags are not 0 to the start of `kept`, in order, and sets `kept_count`.
/// `flag_type` is "u8" or "u32". `kept` has room for all `count` values, which must take under 16 GiB,
/// and the rest of it may hold anything afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_compact(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *const c_void,
    flag_type: *const c_char,
    flags: *const c_void,
    count: usize,
    kept: *mut c_void,
    kept_count: *mut u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        compact(
            workspace,
            element_type,
            Given::host("values", values),
            flag_type,
            Given::host("flags", flags),
            count,
            Given::host("kept", kept),
            Given::host("kept_count", kept_count),
        )
    })
}

/// As zekit_compact, on buffers. The count is a uint64_t in a buffer too, so nothing need wait for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_compact_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *const zekit_buffer,
    values_offset: usize,
    flag_type: *const c_char,
    flags: *const zekit_buffer,
    flags_offset: usize,
    count: usize,
    kept: *mut zekit_buffer,
    kept_offset: usize,
    kept_count: *mut zekit_buffer,
    kept_count_offset: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        compact(
            workspace,
            element_type,
            Given::buffer("values", values, values_offset)?,
            flag_type,
            Given::buffer("flags", flags, flags_offset)?,
            count,
            Given::buffer("kept", kept, kept_offset)?,
            Given::buffer("kept_count", kept_count, kept_count_offset)?,
        )
    })
}

#[expect(clippy::too_many_arguments, reason = "they are those of the C functions")]
unsafe fn compact(
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    values: Given,
    flag_type: *const c_char,
    flags: Given,
    count: usize,
    kept: Given,
    kept_count: Given,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let (are_bytes, kept_count) =
            (choice("flag_type", flag_type, &FLAG_TYPES)?, kept_count.output(1)?);
        with_element!(element_type, T => {
            let (values, kept) = (values.input::<T>(count)?, kept.output(count)?);
            if are_bytes {
                let flags = flags.input::<u8>(count)?;
                with_workspace(workspace, |it| it.compact(values, flags, kept, kept_count))
            } else {
                let flags = flags.input::<u32>(count)?;
                with_workspace(workspace, |it| it.compact(values, flags, kept, kept_count))
            }
        })
    }
}

/// As zekit_compact, keeping the indices of the flags that are not 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_compact_indices(
    workspace: *mut zekit_workspace,
    flag_type: *const c_char,
    flags: *const c_void,
    count: usize,
    indices: *mut u32,
    kept_count: *mut u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        compact_indices(
            workspace,
            flag_type,
            Given::host("flags", flags),
            count,
            Given::host("indices", indices),
            Given::host("kept_count", kept_count),
        )
    })
}

/// As zekit_compact_indices, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_compact_indices_buffers(
    workspace: *mut zekit_workspace,
    flag_type: *const c_char,
    flags: *const zekit_buffer,
    flags_offset: usize,
    count: usize,
    indices: *mut zekit_buffer,
    indices_offset: usize,
    kept_count: *mut zekit_buffer,
    kept_count_offset: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        compact_indices(
            workspace,
            flag_type,
            Given::buffer("flags", flags, flags_offset)?,
            count,
            Given::buffer("indices", indices, indices_offset)?,
            Given::buffer("kept_count", kept_count, kept_count_offset)?,
        )
    })
}

unsafe fn compact_indices(
    workspace: *const zekit_workspace,
    flag_type: *const c_char,
    flags: Given,
    count: usize,
    indices: Given,
    kept_count: Given,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        let (indices, kept_count) = (indices.output(count)?, kept_count.output(1)?);
        if choice("flag_type", flag_type, &FLAG_TYPES)? {
            let flags = flags.input::<u8>(count)?;
            with_workspace(workspace, |it| it.compact_indices(flags, indices, kept_count))
        } else {
            let flags = flags.input::<u32>(count)?;
            with_workspace(workspace, |it| it.compact_indices(flags, indices, kept_count))
        }
    }
}

/// Counts values in `bin_count` equal bins from `low` to `high`, as NumPy's histogram does. A bin has
/// its lower edge, and the last its upper one too. NaN and values outside are not counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_histogram(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *const c_void,
    count: usize,
    low: f64,
    high: f64,
    counts: *mut u64,
    bin_count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        histogram(
            workspace,
            element_type,
            Given::host("values", values),
            count,
            low,
            high,
            Given::host("counts", counts),
            bin_count,
        )
    })
}

/// As zekit_histogram, on buffers. Each count is a uint64_t.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_histogram_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    values: *const zekit_buffer,
    values_offset: usize,
    count: usize,
    low: f64,
    high: f64,
    counts: *mut zekit_buffer,
    counts_offset: usize,
    bin_count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        histogram(
            workspace,
            element_type,
            Given::buffer("values", values, values_offset)?,
            count,
            low,
            high,
            Given::buffer("counts", counts, counts_offset)?,
            bin_count,
        )
    })
}

#[expect(clippy::too_many_arguments, reason = "they are those of the C functions")]
unsafe fn histogram(
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    values: Given,
    count: usize,
    low: f64,
    high: f64,
    counts: Given,
    bin_count: usize,
) -> Outcome {
    // SAFETY: the header's conventions.
    unsafe {
        with_element!(element_type, T => {
            let (values, counts) = (values.input::<T>(count)?, counts.output(bin_count)?);
            with_workspace(workspace, |workspace| workspace.histogram(values, low..=high, counts))
        })
    }
}
