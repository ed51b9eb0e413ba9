//! What a network records.

use std::ffi::c_char;

use super::{with, zekit_network};
use crate::capi::arguments::{fill, put, text};
use crate::capi::status::{Failure, Outcome, zekit_status};

/// Writes the first `count` of `values`, unless `start` is null.
///
/// # Safety
/// `start` is null, or has room for `count` values.
unsafe fn put_first<T>(start: *mut T, count: usize, values: impl Iterator<Item = T>) {
    for (at, value) in values.take(if start.is_null() { 0 } else { count }).enumerate() {
        // SAFETY: the caller's promise.
        unsafe { put(start.add(at), value) };
    }
}

fn require_recorded(count: usize, recorded: usize, what: &str) -> Outcome {
    match count <= recorded {
        true => Ok(()),
        false => Err(Failure::argument(format!("{recorded} {what} were recorded, not {count}"))),
    }
}

/// Records from now on, until the records are cleared or the host's memory is full.
///
///   "cells.spikes"   Every spike. `every` must be 1.
///   "cells.rate"     The mean rate in Hz, over each `every` steps
///   "cells[:10].v"   Anything that zekit_network_get reads, at the start of each step whose
///                    number is a multiple of `every`
///
/// With `every` 0 it stops, and forgets the record. Other calls name a record by the same path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_record(
    network: *mut zekit_network,
    path: *const c_char,
    every: u64,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe { Ok(it.record(text("path", path)?, every)?) })
}

/// How many spikes or samples a record has, and the shape of a sample: a row for each copy, and a
/// column for each neuron or synapse, or just one for a rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_record_shape(
    network: *const zekit_network,
    path: *const c_char,
    count: *mut usize,
    rows: *mut usize,
    columns: *mut usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let record = it.recorded(text("path", path)?)?;
        put(count, record.steps.len());
        put(rows, record.shape[0]);
        put(columns, record.shape[1]);
        Ok(())
    })
}

/// The first `count` spikes of a record such as "cells.spikes", in order of time, copy and neuron.
/// Neurons count from the start of the population. Any array may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_spikes(
    network: *const zekit_network,
    path: *const c_char,
    times: *mut f64,
    neurons: *mut u32,
    copies: *mut u32,
    count: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let spikes = it.spikes(text("path", path)?)?;
        require_recorded(count, spikes.len(), "spikes")?;
        put_first(times, count, spikes.clone().map(|spike| spike.time));
        put_first(neurons, count, spikes.clone().map(|spike| spike.neuron));
        put_first(copies, count, spikes.map(|spike| spike.copy));
        Ok(())
    })
}

/// The first `count` samples of any other record, and their times, for which `times` may be NULL. A
/// rate's time is the start of its steps. `length` must be `count` times a sample's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_network_samples(
    network: *const zekit_network,
    path: *const c_char,
    times: *mut f64,
    count: usize,
    values: *mut f64,
    length: usize,
) -> zekit_status {
    // SAFETY: the header's conventions.
    with(network, |it| unsafe {
        let record = it.samples(text("path", path)?)?;
        require_recorded(count, record.steps.len(), "samples")?;
        let needed = count * record.shape[0] * record.shape[1];
        fill("values", values, length, &record.values[..needed])?;
        put_first(times, count, record.steps.iter().map(|&step| it.time_of(step)));
        Ok(())
    })
}

/// Empties every record. Recording goes on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_network_clear_records(network: *mut zekit_network) -> zekit_status {
    with(network, |it| {
        it.clear_records();
        Ok(())
    })
}
