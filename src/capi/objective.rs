//! Objectives that are the caller's own functions.

use std::ffi::{c_char, c_void};
use std::ops::ControlFlow;
use std::ptr;

use super::arguments::text;
use super::buffer::zekit_buffer;
use super::context::Context;
use super::device::zekit_device;
use super::float_mode;
use super::guard::guard;
use super::handle::{self, Loan};
use super::problem::zekit_problem;
use super::queue::zekit_queue;
use super::status::{self, Failure, Outcome, zekit_status};
use crate::optimize::{Batch, DeviceBatch};
use crate::runtime::Buffer;
use crate::{Error, Result};

/// An objective written in C. `points` holds `count` rows of `dimensions` values. Write each row's
/// objective to `values`, which comes filled with NaN, the worst value. Return 0 to go on; anything
/// else counts this batch and then cancels the run.
///
/// It runs on the thread that called zekit, in that thread's floating-point mode, with nothing
/// locked, and may call zekit. It must return: no longjmp, and no exception.
pub type zekit_batch_objective = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        points: *const f64,
        count: usize,
        dimensions: usize,
        values: *mut f64,
    ) -> i32,
>;

/// As a zekit_batch_objective, with constraints. `values` has a row of `objective_count` for each
/// point, which is 1 for a problem with one objective. `constraints` has a row of the
/// `constraint_count` declared ones. Both come filled with NaN, and a NaN that is left in either
/// says that the point's evaluation failed. With "pso" and "de", `count` is the population, or what
/// is left of it. Other algorithms, and a polish, vary it.
pub type zekit_batch_callback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        points: *const f64,
        count: usize,
        dimensions: usize,
        values: *mut f64,
        objective_count: usize,
        constraints: *mut f64,
        constraint_count: usize,
    ) -> i32,
>;

/// As a zekit_batch_callback, for the one point `x`. Once one has returned anything but 0, the
/// calls under way finish and are counted, and the run is cancelled. zekit's own threads call it
/// in the floating-point mode of the thread that runs the optimizer.
pub type zekit_point_callback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        x: *const f64,
        dimensions: usize,
        values: *mut f64,
        objective_count: usize,
        constraints: *mut f64,
        constraint_count: usize,
    ) -> i32,
>;

/// As a zekit_batch_callback, on buffers that hold floats or doubles and may be longer than needed.
/// `constraints` is NULL if there are none. Never write to `points`. The handles are zekit's, and
/// last until the callback returns.
///
/// Add work to `queue`, or to its zekit_queue_native: zekit waits for it. To use the buffers'
/// zekit_buffer_native in any other way, call zekit_queue_finish first, and end that use before
/// returning.
///
/// Return 0 to go on, or ZEKIT_CANCELLED to count this batch and then cancel the run. Anything
/// else, such as the status of a launch that failed, makes the run return ZEKIT_OBJECTIVE_FAILED.
/// The batch then does not count, and the next run offers it again.
pub type zekit_device_callback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        queue: *mut zekit_queue,
        points: *const zekit_buffer,
        count: usize,
        dimensions: usize,
        values: *mut zekit_buffer,
        objective_count: usize,
        constraints: *mut zekit_buffer,
        constraint_count: usize,
    ) -> i32,
>;

/// A caller's function and its `user_data`, which any thread may call.
#[derive(Clone, Copy)]
pub struct Foreign<F> {
    function: F,
    user_data: usize,
}

impl<F: Copy> Foreign<F> {
    pub fn new(function: F, user_data: *mut c_void) -> Self {
        Self { function, user_data: user_data.expose_provenance() }
    }

    fn required(name: &str, function: Option<F>, user_data: *mut c_void) -> Outcome<Self> {
        let function = function.ok_or_else(|| Failure::argument(format!("`{name}` is NULL")))?;
        Ok(Self::new(function, user_data))
    }

    /// Has `call` pass the arguments, in the host's floating-point mode.
    #[inline]
    pub fn call(self, call: impl FnOnce(F, *mut c_void) -> i32) -> i32 {
        float_mode::hosts(|| self.call_as_is(call))
    }

    /// The same, for a thread that is in that mode already.
    #[inline]
    fn call_as_is(self, call: impl FnOnce(F, *mut c_void) -> i32) -> i32 {
        call(self.function, ptr::with_exposed_provenance_mut(self.user_data))
    }
}

/// What a callback's result asks of the run.
pub fn flow(verdict: i32) -> ControlFlow<()> {
    if verdict == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// The start of an array for C, which is NULL if it is empty.
fn start(array: &mut [f64]) -> *mut f64 {
    if array.is_empty() { ptr::null_mut() } else { array.as_mut_ptr() }
}

/// Gives the objective as a function. `user_data` is passed to it untouched, and must stay valid
/// while the problem, or an optimizer made from it, is evaluated or run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_batch_objective(
    problem: *mut zekit_problem,
    objective: zekit_batch_objective,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        let objective = Foreign::required("objective", objective, user_data)?;
        let evaluate = move |points: &[f64], values: &mut [f64]| {
            let count = values.len();
            let dimensions = points.len().checked_div(count).unwrap_or(0);
            // SAFETY: the arrays are as `zekit_batch_objective` describes, and the caller promised
            // that `user_data` is still valid.
            flow(objective.call(|function, user_data| unsafe {
                function(user_data, points.as_ptr(), count, dimensions, values.as_mut_ptr())
            }))
        };
        handle::get(problem)?.edit(|problem| problem.add_batch_objective(evaluate))
    })
}

/// As zekit_problem_add_batch_objective, for a function that also gives the declared constraints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_batch_callback(
    problem: *mut zekit_problem,
    callback: zekit_batch_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        let callback = Foreign::required("callback", callback, user_data)?;
        let evaluate = move |Batch { points, values, constraints, objectives }: Batch<'_>| {
            let count = values.len() / objectives;
            let [dimensions, width] =
                [points.len(), constraints.len()].map(|all| all.checked_div(count).unwrap_or(0));
            let (points, values, constraints) =
                (points.as_ptr(), start(values), start(constraints));
            // SAFETY: the arrays are as `zekit_batch_callback` describes, and the caller promised
            // that `user_data` is still valid.
            flow(callback.call(|function, data| unsafe {
                function(data, points, count, dimensions, values, objectives, constraints, width)
            }))
        };
        handle::get(problem)?.edit(|problem| problem.add_batch_callback(evaluate))
    })
}

/// As zekit_problem_add_batch_callback, for a function of one point, which up to `threads` threads
/// call at once. 1 is only the thread that called zekit, and 0 is one for each core. Their number
/// changes no result. Each generation starts its own, which pays from about 0.1 ms a call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_point_callback(
    problem: *mut zekit_problem,
    threads: usize,
    callback: zekit_point_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        let callback = Foreign::required("callback", callback, user_data)?;
        let evaluate = move |Batch { points: x, values, constraints, objectives }: Batch<'_>| {
            let width = constraints.len();
            let (values, constraints) = (values.as_mut_ptr(), start(constraints));
            // SAFETY: the arrays are as `zekit_point_callback` describes, and the caller promised
            // that `user_data` is still valid, for so many threads.
            flow(callback.call_as_is(|function, user_data| unsafe {
                function(user_data, x.as_ptr(), x.len(), values, objectives, constraints, width)
            }))
        };
        handle::get(problem)?.edit(|problem| {
            problem.add_point_callback_within(|work| float_mode::hosts(work), threads, evaluate)
        })
    })
}

/// As zekit_problem_add_batch_callback, for a function that works on a device's buffers, which hold
/// `precision`: "f32" or "f64". Runs then use that device and precision, and "pso" and "de" keep
/// their points on it. A NULL `device` is the default one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_problem_add_device_callback(
    problem: *mut zekit_problem,
    device: *const zekit_device,
    precision: *const c_char,
    callback: zekit_device_callback,
    user_data: *mut c_void,
) -> zekit_status {
    guard(|| {
        let (problem, callback) =
            (handle::get(problem)?, Foreign::required("callback", callback, user_data)?);
        // SAFETY: the header's conventions.
        let precision = unsafe { text("precision", precision) }?.parse()?;
        let context = Context::get(device)?;
        let device = context.device.clone();
        let evaluate = move |batch: DeviceBatch<'_>| {
            let DeviceBatch { count, dimensions, objectives, constraint_count: width, .. } = batch;
            let lend = |buffer: &Buffer| {
                Loan::new(zekit_buffer { buffer: buffer.clone(), context: context.clone() })
            };
            let queue =
                Loan::new(zekit_queue { queue: batch.queue.clone(), context: context.clone() })?;
            let (points, values) = (lend(batch.points)?, lend(batch.values)?);
            let constraints = batch.constraints.map(lend).transpose()?;
            let (queue, points, values) = (queue.handle(), points.handle(), values.handle());
            let constraints = constraints.as_ref().map_or(ptr::null_mut(), Loan::handle);
            // SAFETY: the handles are as `zekit_device_callback` describes, and the caller promised
            // that `user_data` is still valid.
            let call = |function: unsafe extern "C" fn(_, _, _, _, _, _, _, _, _) -> _, data| unsafe {
                function(
                    data,
                    queue,
                    points.cast_const(),
                    count,
                    dimensions,
                    values,
                    objectives,
                    constraints,
                    width,
                )
            };
            let (verdict, cause) = status::with_cause(|| callback.call(call));
            device_flow(verdict, cause)
        };
        problem.edit(|problem| problem.add_device_callback(&device, precision, evaluate))
    })
}

fn device_flow(verdict: i32, cause: Option<String>) -> Result<ControlFlow<()>> {
    if verdict == 0 || verdict == zekit_status::ZEKIT_CANCELLED as i32 {
        return Ok(flow(verdict));
    }
    let cause = cause.map_or(String::new(), |cause| format!(", after this failure: {cause}"));
    Err(Error::Objective(format!("the objective returned {verdict}{cause}")))
}
