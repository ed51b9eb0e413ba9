//! How long an operation should take. The model only has to rank devices and size launches.

use crate::runtime::{Cores, DeviceKind, Properties};

/// One operation on a vector, on one of the host's cores.
const VECTOR_SECONDS: f64 = 0.25e-9;
/// One byte to or from memory, for one core or compute unit, or over a bus.
const BYTE_SECONDS: f64 = 0.1e-9;
/// About this many cores use all of the host's bandwidth.
const SATURATING_CORES: usize = 8;
/// One operation of one work-item, on a compute unit that has many to run.
const GPU_SECONDS: f64 = 0.8e-9 / 128.0;
const CPU_DRIVER_SECONDS: f64 = 0.2e-9;
/// GPUs are from 2 to 64 times slower in f64, and few say which.
const GPU_F64_FACTOR: f64 = 16.0;
/// Submitting work and hearing that it is done, with the copies on either side.
const TRIP_SECONDS: f64 = 50e-6;
const SLIGHT: f64 = 1e5;

/// What an operation, or part of one, has to do. Within a factor of two is close enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Bytes read from memory and written to it, over all passes.
    pub bytes: f64,
    /// Arithmetic on single numbers, as if it all vectorised.
    pub operations: f64,
    /// Whether kernels compute in f64, so that a device without it is refused.
    pub f64: bool,
}

impl Cost {
    /// Whether it takes any one core a few microseconds at most, and so needs no more thought.
    #[inline]
    pub(super) fn is_slight(&self) -> bool {
        self.bytes + self.operations < SLIGHT
    }

    /// On `threads` of the host's cores.
    #[inline]
    pub(crate) fn host_seconds(self, cores: &Cores, threads: usize) -> f64 {
        let vectors = self.operations * if self.f64 { 8.0 } else { 4.0 };
        let computing = vectors * VECTOR_SECONDS / f64::from(cores.level().vector_bytes());
        let moving = self.bytes * BYTE_SECONDS;
        (computing / threads as f64).max(moving / threads.min(SATURATING_CORES) as f64)
    }

    /// As kernels that fill the device.
    pub(crate) fn kernel_seconds(self, device: &Properties) -> f64 {
        let operation = match device.kind {
            DeviceKind::Cpu => CPU_DRIVER_SECONDS,
            _ if self.f64 => GPU_SECONDS * device.f64_slowdown.map_or(GPU_F64_FACTOR, f64::from),
            _ => GPU_SECONDS,
        };
        let alone = (self.operations * operation).max(self.bytes * BYTE_SECONDS);
        alone / f64::from(device.compute_units.max(1))
    }

    /// As kernels, with `copied` bytes going to the device or back.
    pub(crate) fn staged_seconds(self, device: &Properties, copied: usize) -> f64 {
        TRIP_SECONDS + self.kernel_seconds(device) + copied as f64 * BYTE_SECONDS
    }
}
