//! Hypervolumes, and distances to a reference set.

use std::ffi::{c_char, c_void};

use super::arguments::{array, choice, put};
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::handle::{self, Object};
use super::pareto::objectives;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::distance::matrix_length;
use crate::pareto::{Cancellation, Indicator};

/// Lets another thread end the exact hypervolumes that are given it.
pub struct zekit_cancellation(Cancellation);

impl Object for zekit_cancellation {
    const NAME: &'static str = "zekit_cancellation";
}

/// The arguments that every function has.
struct Call {
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    count: usize,
}

/// What is wanted of the points, with the other arguments that it needs.
enum Wanted {
    Volume {
        reference: *const f64,
        cancellation: *const zekit_cancellation,
        volume: *mut f64,
    },
    Contributions {
        reference: *const f64,
        cancellation: *const zekit_cancellation,
        contributions: Given,
    },
    Estimate {
        reference: *const f64,
        samples: u64,
        seed: u64,
        results: [*mut f64; 2],
    },
    Indicator {
        indicator: *const c_char,
        set: (Given, usize),
        value: *mut f64,
    },
}

impl Call {
    /// # Safety
    /// The header's conventions.
    unsafe fn run(&self, points: Given, wanted: Wanted) -> Outcome {
        let (on, width) = (self.workspace, self.objectives);
        // SAFETY: the caller's promise.
        unsafe {
            let objectives = objectives(self.senses, width)?;
            with_element!(self.element_type, [f32, f64], T => {
                let points = points.input::<T>(matrix_length([self.count, width], false)?)?;
                match wanted {
                    Wanted::Volume { reference, cancellation, volume } => {
                        let reference = array("reference", reference, width)?;
                        let own = handle::get_optional(cancellation)?;
                        with_workspace(on, |it| {
                            let cancellation = own.as_ref().map(|own| &own.0);
                            let found = it.hypervolume(points, objectives, reference, cancellation);
                            found.map(|found| put(volume, found))
                        })
                    }
                    Wanted::Contributions { reference, cancellation, ref contributions } => {
                        let corner = array("reference", reference, width)?;
                        let own = handle::get_optional(cancellation)?;
                        let output = contributions.output(self.count)?;
                        with_workspace(on, |it| {
                            let stop = own.as_ref().map(|own| &own.0);
                            it.hypervolume_contributions(points, objectives, corner, stop, output)
                        })
                    }
                    Wanted::Estimate { reference, samples, seed, results: [volume, error] } => {
                        let corner = array("reference", reference, width)?;
                        with_workspace(on, |it| {
                            let found =
                                it.hypervolume_estimate(points, objectives, corner, samples, seed)?;
                            put(volume, found.volume);
                            put(error, found.standard_error);
                            Ok(())
                        })
                    }
                    Wanted::Indicator { indicator, set: (ref set, count), value } => {
                        let known = Indicator::ALL.map(|it| (it.name(), it));
                        let indicator = choice("indicator", indicator, &known)?;
                        let set = set.input(matrix_length([count, width], false)?)?;
                        with_workspace(on, |it| {
                            it.indicator(indicator, points, objectives, set).map(|it| put(value, it))
                        })
                    }
                }
            })
        }
    }
}

/// Makes a cancellation that is not yet requested.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_cancellation_new(
    cancellation: *mut *mut zekit_cancellation,
) -> zekit_status {
    let make = || Ok(zekit_cancellation(Cancellation::default()));
    // SAFETY: the header's conventions.
    guard(|| unsafe { handle::create(cancellation, make) })
}

/// Makes the calls that are given it, now or later, return ZEKIT_CANCELLED and write nothing. Any
/// thread may call this, but a signal handler may not.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_cancellation_request(
    cancellation: *mut zekit_cancellation,
) -> zekit_status {
    guard(|| handle::get(cancellation).map(|own| own.0.request()))
}

/// Frees the handle. Calls that were given it go on.
#[unsafe(no_mangle)]
pub extern "C" fn zekit_cancellation_free(cancellation: *mut zekit_cancellation) -> zekit_status {
    guard(|| handle::free(cancellation))
}

/// The exact volume that `count` points dominate, up to `reference`, which has a finite value for
/// each objective. A point that is not better than it in every objective adds nothing. The points
/// are as for zekit_pareto_ranks, and NaN is always refused. `cancellation` may be NULL.
///
/// It is computed in f64 on the CPU, whatever the device. The call waits, and cannot be recorded.
/// The time grows steeply with the objectives: see zekit_hypervolume_estimate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    reference: *const f64,
    cancellation: *const zekit_cancellation,
    volume: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::host("points", points);
        let wanted = Wanted::Volume { reference, cancellation, volume };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// As zekit_hypervolume, with `points` in a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    reference: *const f64,
    cancellation: *const zekit_cancellation,
    volume: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::buffer("points", points, points_offset)?;
        let wanted = Wanted::Volume { reference, cancellation, volume };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// Writes what zekit_hypervolume would lose without each point. That is 0 for one that another
/// dominates or equals, and dominated points count among those that remain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume_contributions(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    reference: *const f64,
    cancellation: *const zekit_cancellation,
    contributions: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::host("points", points);
        let contributions = Given::host("contributions", contributions);
        let wanted = Wanted::Contributions { reference, cancellation, contributions };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// As zekit_hypervolume_contributions, with `points` and `contributions` in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume_contributions_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    reference: *const f64,
    cancellation: *const zekit_cancellation,
    contributions: *mut zekit_buffer,
    contributions_offset: usize,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::buffer("points", points, points_offset)?;
        let contributions = Given::buffer("contributions", contributions, contributions_offset)?;
        let wanted = Wanted::Contributions { reference, cancellation, contributions };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// An estimate of zekit_hypervolume, and its standard error, from 1 to 4294967295 uniform `samples`
/// of the box between `reference` and the best value of each objective. A `seed` gives the same
/// result on every device. The call waits, and cannot be recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume_estimate(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    reference: *const f64,
    samples: u64,
    seed: u64,
    estimate: *mut f64,
    standard_error: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::host("points", points);
        let wanted =
            Wanted::Estimate { reference, samples, seed, results: [estimate, standard_error] };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// As zekit_hypervolume_estimate, with `points` in a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_hypervolume_estimate_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    reference: *const f64,
    samples: u64,
    seed: u64,
    estimate: *mut f64,
    standard_error: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::buffer("points", points, points_offset)?;
        let wanted =
            Wanted::Estimate { reference, samples, seed, results: [estimate, standard_error] };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// How far `count` points are from a reference set of at least one point. `indicator` is "gd",
/// "igd", "igd_plus" or "epsilon_additive". Both sets are as for zekit_pareto_ranks, and NaN is always
/// refused. Every device gives the same bits, in f64. The call waits, and cannot be recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_indicator(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    reference_set: *const c_void,
    reference_count: usize,
    indicator: *const c_char,
    value: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::host("points", points);
        let reference_set = Given::host("reference_set", reference_set);
        let wanted = Wanted::Indicator { indicator, set: (reference_set, reference_count), value };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}

/// As zekit_indicator, with `points` and `reference_set` in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_indicator_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    reference_set: *const zekit_buffer,
    reference_set_offset: usize,
    reference_count: usize,
    indicator: *const c_char,
    value: *mut f64,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives, count };
        let points = Given::buffer("points", points, points_offset)?;
        let reference_set = Given::buffer("reference_set", reference_set, reference_set_offset)?;
        let wanted = Wanted::Indicator { indicator, set: (reference_set, reference_count), value };
        // SAFETY: the header's conventions.
        unsafe { call.run(points, wanted) }
    })
}
