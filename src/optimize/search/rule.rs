//! What the two homes of a rule's population share.

use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Float;
use zekit_kernels::optimize::{Control, Generation, Rule, Standing, Starts};
use zekit_strategies::Score;

use super::{Moves, Round, Search, host, kernels};
use crate::optimize::Precision;
use crate::optimize::job::Job;
use crate::precision::with_float;
use crate::{Device, Error, Result};

/// A [`Rule`] as a value.
#[derive(Clone, Copy)]
pub struct Method {
    pub rows: u32,
    pub min_population: u32,
    pub is_attracted: bool,
    pub(super) is_possible: fn(u32, u32) -> bool,
    pub(super) trace: fn(Generation<'_>, Precision) -> Kernel,
    native: fn(&Device, Job<'_>) -> Result<Box<dyn Search>>,
}

impl Method {
    pub fn of<U: Rule>() -> Self {
        Self {
            rows: U::ROWS,
            min_population: U::MIN_POPULATION,
            is_attracted: U::IS_ATTRACTED,
            is_possible: U::is_possible,
            trace: |generation, precision| with_float!(precision, T => generation.kernel::<T, U>()),
            native: |device, job| with_float!(job.precision, T => Ok(Box::new(host::Host::<T, U>::new(device, job)?))),
        }
    }

    /// A new population for `job` on `device`.
    pub(in crate::optimize) fn start(
        self,
        device: &Device,
        job: Job<'_>,
    ) -> Result<Box<dyn Search>> {
        let (properties, size) = (device.properties(), u64::from(job.precision.bytes()));
        let largest_buffer = properties.max_buffer.min(u64::from(u32::MAX) * size);
        for (bytes, limit) in
            [(job.elements() * size, largest_buffer), (job.bytes(), properties.memory)]
        {
            if bytes > limit {
                return Err(Error::OutOfMemory(format!(
                    "{} points of {} coordinates need {bytes} bytes, and the limit on {} is {limit}",
                    job.population,
                    job.shape.dimensions,
                    device.info().selector
                )));
            }
        }
        match device.cores().is_some() && !job.tuning.interpret {
            true => (self.native)(device, job),
            false => {
                with_float!(job.precision, T => Ok(Box::new(kernels::Kernels::<T>::new(device, job)?)))
            }
        }
    }
}

/// The settings of `count` rounds from `round` on.
pub fn control<T: Float>(round: Round, count: u32, target: Option<f64>, starts: Starts) -> Control {
    let Moves { seed, parameters } = round.moves;
    // Adding 0 makes -0 into +0, which ranks after it.
    let rank = |target| Standing::rank_of(T::of(Precision::of::<T>().round_down(target) + 0.0));
    let goal = target.map_or(0, |target| encoded::<T>(rank(target)) + 1);
    Control { seed, base: round.number & !1, count, parameters, goal, starts }
}

pub fn encoded<T: Float>(rank: T::Bits) -> u64 {
    Standing::<T> { rank, ..Standing::last() }.encode().0
}

/// A score's violation, which is not rounded to none.
#[inline(always)]
pub fn violation<T: Float>(Score { violation, .. }: Score) -> T {
    let least = if violation > 0.0 && !T::IS_DOUBLE { f32::MIN_POSITIVE.into() } else { 0.0 };
    T::of(violation + least)
}

/// A score's place among others.
#[inline(always)]
pub fn rank<T: Float>(score: Score) -> T::Bits {
    Standing::rank_within(T::of(score.value), violation(score))
}

/// What a standing says of its point.
pub fn score<T: Float>(standing: Standing<T>) -> Score {
    match standing.violation().into() {
        0.0 => Score { value: standing.value().into(), violation: 0.0 },
        violation if violation > 0.0 => Score { value: f64::INFINITY, violation },
        _ => Score::FAILED,
    }
}

/// The individual whose candidate has just become the best point, if there is one.
pub fn new_leader<T: Float>(before: Standing<T>, after: Standing<T>, rows: u32) -> Option<usize> {
    (before.row() != after.row()).then(|| (after.row().0 / rows) as usize)
}
