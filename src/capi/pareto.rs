//! Pareto ranks, counts, the filter and crowding distance.

use std::ffi::{c_char, c_void};

use super::arguments::{choice, text};
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::distance::matrix_length;
use crate::pareto::{Duplicates, Objectives};

/// The arguments that every function starts with.
struct Call {
    workspace: *const zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
}

/// What is wanted of each point.
enum Wanted {
    Rank,
    Count,
    Flag { duplicates: *const c_char },
    Crowding { ranks: Given },
}

/// `count` objectives, as the argument `senses` describes them.
///
/// # Safety
/// The header's conventions.
pub(super) unsafe fn objectives(senses: *const c_char, count: usize) -> Outcome<Objectives> {
    if senses.is_null() {
        return Ok(Objectives::minimized(count)?);
    }
    // SAFETY: the caller's promise.
    Ok(Objectives::parse(unsafe { text("senses", senses) }?, count)?)
}

impl Call {
    /// # Safety
    /// The header's conventions.
    unsafe fn run(
        &self,
        (points, count): (Given, usize),
        wanted: Wanted,
        results: Given,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe {
            let objectives = objectives(self.senses, self.objectives)?;
            let length = matrix_length([count, self.objectives], false)?;
            with_element!(self.element_type, [f32, f64], T => {
                let (points, on) = (points.input::<T>(length)?, self.workspace);
                match &wanted {
                    Wanted::Rank => {
                        let ranks = results.output(count)?;
                        with_workspace(on, |it| it.pareto_ranks(points, objectives, ranks))
                    }
                    Wanted::Count => {
                        let counts = results.output(count)?;
                        with_workspace(on, |it| it.dominance_counts(points, objectives, counts))
                    }
                    &Wanted::Flag { duplicates } => {
                        let known = [("first", Duplicates::First), ("all", Duplicates::All)];
                        let kept = choice("duplicates", duplicates, &known)?;
                        let flags = results.output(count)?;
                        with_workspace(on, |it| it.non_dominated(points, objectives, kept, flags))
                    }
                    Wanted::Crowding { ranks } => {
                        let ranks = ranks.input(if ranks.is_null() { 0 } else { count })?;
                        let distances = results.output::<T>(count)?;
                        with_workspace(on, |it| it.crowding(points, objectives, ranks, distances))
                    }
                }
            })
        }
    }
}

/// Writes the front of each of `count` points: 0 if no other dominates it, or else one more than
/// the highest rank among those that do. One point dominates another if it is no worse in every
/// objective and better in one, so equal points share a rank.
///
/// `points` has a row of from 1 to 256 `objectives` for each, in "f32" or "f64". `senses` is "min" or
/// "max", or a list such as "min,max,min"; NULL means "min". Infinities are allowed, and -0 equals +0.
/// NaN is refused, except in a buffer when the work is queued or recorded: there it counts as the
/// worst infinity. Every device gives the same result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_pareto_ranks(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    ranks: *mut u32,
) -> zekit_status {
    let call = Call { workspace, element_type, senses, objectives };
    let (points, ranks) = (Given::host("points", points), Given::host("ranks", ranks));
    // SAFETY: the header's conventions.
    guard(|| unsafe { call.run((points, count), Wanted::Rank, ranks) })
}

/// As zekit_pareto_ranks, in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_pareto_ranks_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    ranks: *mut zekit_buffer,
    ranks_offset: usize,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives };
        let points = Given::buffer("points", points, points_offset)?;
        let ranks = Given::buffer("ranks", ranks, ranks_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.run((points, count), Wanted::Rank, ranks) }
    })
}

/// Writes 1 for each point that no other dominates, and 0 for the rest. `duplicates` says which of
/// several equal points get a 1: "first" or "all". The other arguments are as for zekit_pareto_ranks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_non_dominated(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    duplicates: *const c_char,
    flags: *mut u32,
) -> zekit_status {
    let call = Call { workspace, element_type, senses, objectives };
    let (points, flags) = (Given::host("points", points), Given::host("flags", flags));
    // SAFETY: the header's conventions.
    guard(|| unsafe { call.run((points, count), Wanted::Flag { duplicates }, flags) })
}

/// As zekit_non_dominated, in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_non_dominated_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    duplicates: *const c_char,
    flags: *mut zekit_buffer,
    flags_offset: usize,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives };
        let points = Given::buffer("points", points, points_offset)?;
        let flags = Given::buffer("flags", flags, flags_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.run((points, count), Wanted::Flag { duplicates }, flags) }
    })
}

/// Writes how many points dominate each. The arguments are as for zekit_pareto_ranks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_dominance_counts(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    counts: *mut u32,
) -> zekit_status {
    let call = Call { workspace, element_type, senses, objectives };
    let (points, counts) = (Given::host("points", points), Given::host("counts", counts));
    // SAFETY: the header's conventions.
    guard(|| unsafe { call.run((points, count), Wanted::Count, counts) })
}

/// As zekit_dominance_counts, in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_dominance_counts_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    counts: *mut zekit_buffer,
    counts_offset: usize,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives };
        let points = Given::buffer("points", points, points_offset)?;
        let counts = Given::buffer("counts", counts, counts_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.run((points, count), Wanted::Count, counts) }
    })
}

/// Writes each point's crowding distance among those of equal rank, or among all if `ranks` is NULL.
/// Each objective adds the gap between the point's two neighbours over the front's range: infinity
/// at either end, and 0 if there is no range. In a front of one or two points it is infinite. It is
/// never NaN. `distances` has the points' type, and the rest is as for zekit_pareto_ranks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_crowding(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const c_void,
    count: usize,
    ranks: *const u32,
    distances: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, senses, objectives };
    let (points, distances) = (Given::host("points", points), Given::host("distances", distances));
    let ranks = Given::host("ranks", ranks);
    // SAFETY: the header's conventions.
    guard(|| unsafe { call.run((points, count), Wanted::Crowding { ranks }, distances) })
}

/// As zekit_crowding, in buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_crowding_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    senses: *const c_char,
    objectives: usize,
    points: *const zekit_buffer,
    points_offset: usize,
    count: usize,
    ranks: *const zekit_buffer,
    ranks_offset: usize,
    distances: *mut zekit_buffer,
    distances_offset: usize,
) -> zekit_status {
    guard(|| {
        let call = Call { workspace, element_type, senses, objectives };
        let points = Given::buffer("points", points, points_offset)?;
        let ranks = Given::buffer("ranks", ranks, ranks_offset)?;
        let distances = Given::buffer("distances", distances, distances_offset)?;
        // SAFETY: the header's conventions.
        unsafe { call.run((points, count), Wanted::Crowding { ranks }, distances) }
    })
}
