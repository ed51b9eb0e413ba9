//! A network's variables and parameters.

use std::ffi::c_char;

use super::{with, zekit_network};
use crate::capi::arguments::{array, array_mut, put, text};
use crate::capi::status::zekit_status;

/// How many copies there are, and how many neurons or synapses a population, a projection or a
/// path has in each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_shape(
    network: *const zekit_network,
    path: *const c_char,
    copies: *mut usize,
    size: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let [rows, columns] = it.shape(text("path", path)?)?;
        put(copies, rows);
        put(size, columns);
        Ok(())
    })
}

/// Sets a variable or a parameter, before or between runs. `values` has 1 row or one for each copy,
/// and 1 column or one for each neuron or synapse. A single row or column serves them all, and takes
/// no more memory than that if it is a parameter's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set(
    network: *mut zekit_network,
    path: *const c_char,
    values: *const f64,
    rows: usize,
    columns: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let values = array("values", values, rows.saturating_mul(columns))?;
        Ok(it.set(text("path", path)?, values, [rows, columns])?)
    })
}

/// As zekit_network_set, to what a formula gives now: "20*ms", or "Vr + (Vt - Vr)*rand()". It may
/// use other values, `rand()`, `randn()`, `copy`, the size `N`, and `i`: the neuron's index, or with
/// `j` those of a synapse's ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set_text(
    network: *mut zekit_network,
    path: *const c_char,
    formula: *const c_char,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.set_text(text("path", path)?, text("formula", formula)?)?) })
}

/// Makes a parameter of a whole population vary in time. Row `r` of `values` holds from
/// `r * interval` ms after the network's start, and the last for ever. It has 1 column, or one for
/// each neuron. All copies share it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_set_series(
    network: *mut zekit_network,
    path: *const c_char,
    values: *const f64,
    rows: usize,
    columns: usize,
    interval: f64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let values = array("values", values, rows.saturating_mul(columns))?;
        Ok(it.set_series(text("path", path)?, values, [rows, columns], interval)?)
    })
}

/// Reads a variable, a parameter, a named expression, or a population's "spike_count", which each
/// neuron keeps. `values` receives a row for each copy, and `length` must be what zekit_network_shape
/// gives, multiplied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_get(
    network: *const zekit_network,
    path: *const c_char,
    values: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        Ok(it.get(text("path", path)?, array_mut("values", values, length)?)?)
    })
}
