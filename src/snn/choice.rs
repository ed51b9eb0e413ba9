//! Which device runs a network whose user has named none.
//!
//! It starts on the CPU, which shows what a step costs, and moves to a GPU once that would pay.

use zekit_kernels::snn::Layout;

use crate::Device;
use crate::precision::Precision;
use crate::runtime::{self, Properties};
use crate::workspace::Cost;

const LAUNCH_SECONDS: f64 = 2e-6;
/// Submitting a slice and waiting for it.
const SLICE_SECONDS: f64 = 20e-6;

/// How a network has been running on the CPU, and what is to come.
pub struct Outlook {
    pub step_seconds: f64,
    pub threads: usize,
    /// The steps to come, in all and in each slice.
    pub steps: u64,
    pub slice: u32,
}

/// The GPUs that should be faster and give the same spikes, best first.
pub fn faster_gpus(
    layout: &Layout,
    precision: Precision,
    outlook: &Outlook,
) -> impl Iterator<Item = Device> + use<> {
    let (mut cost, copies) =
        (Cost { f64: precision == Precision::F64, ..Cost::default() }, f64::from(layout.copies));
    let mut code = 0.0;
    for (size, update) in
        layout.populations.iter().filter_map(|it| Some((it.size, &it.neurons.as_ref()?.update)))
    {
        let numbers = update.inputs().len() + update.stores.len();
        let operations = update.terms.cost(&update.outputs());
        code += operations;
        cost.operations += copies * f64::from(size) * operations;
        cost.bytes += copies * f64::from(size) * numbers as f64 * f64::from(precision.bytes());
    }
    let (steps, host_seconds) = (outlook.steps as f64, outlook.steps as f64 * outlook.step_seconds);
    let seconds = |gpu: &Properties| {
        // A compute unit delivers spikes about as fast as one of the host's cores.
        let scaled = outlook.step_seconds * outlook.threads as f64 / f64::from(gpu.compute_units);
        let fixed = LAUNCH_SECONDS * f64::from(layout.launches())
            + SLICE_SECONDS / f64::from(outlook.slice);
        let moved = layout.lengths.iter().map(|&length| length as usize * 8).sum();
        Some(
            steps * (fixed + scaled.max(cost.kernel_seconds(gpu)))
                + Cost::default().staged_seconds(gpu, moved),
        )
    };
    let kernels = (layout.lengths, cost.operations.to_bits());
    runtime::faster_gpus(kernels, code, host_seconds, cost.f64, seconds).reproducible()
}
