//! Devices, buffers, modules, queues, events and recordings.
//!
//! ```
//! use zekit::runtime::{Argument, Grid};
//! use zekit_compiler::trace::{self, Memory};
//!
//! let device = zekit::Device::host()?;
//! let square = device.load(trace::kernel("square", 4, || {
//!     let (x, i) = (Memory::<f32>::buffer("x"), trace::local_id());
//!     x.store(i, x.load(i) * x.load(i));
//! }))?;
//! let mut numbers = [1.0_f32, 2.0, 3.0, 4.0];
//! let (x, queue) = (device.upload(&numbers)?, device.queue()?);
//! queue.launch(&square, Grid::linear(4), &[Argument::Buffer(&x, 0)])?;
//! x.read(0, &mut numbers)?;
//! assert_eq!(numbers, [1.0, 4.0, 9.0, 16.0]);
//! # Ok::<(), zekit::Error>(())
//! ```
//!
//! All validation and lifetime tracking is here, once, above the back ends. Objects may be shared
//! between threads and dropped in any order. Kernels are trusted to stay within their buffers,
//! which the CPU device checks and a GPU does not.
//!
//! Each piece of work is checked (`work`), ordered after whatever else uses its buffers (`ledger`),
//! and numbered on its queue, which holds what it uses until it is seen to finish (`timeline`).
//!
//! Locks are taken in this order, and never two of a kind: a recording; a timeline's head; the
//! device's lent views; a buffer's side; any other. Only the first two are held while work runs.

mod buffer;
mod choice;
mod description;
mod device;
mod discovery;
mod kernel;
mod launch;
mod ledger;
mod module;
mod native;
mod probe;
mod queue;
mod recording;
mod scratch;
#[cfg(test)]
mod tests;
mod timeline;
mod view;
mod work;

pub use buffer::Buffer;
pub(crate) use choice::{Offers, faster_gpus, release_gpus};
pub use description::Property;
pub use device::{Device, Needs};
pub use discovery::{
    DeviceInfo, Missing, all_devices, devices, is_gpu_available, missing_backends,
};
pub use kernel::Kernel;
pub use launch::{Argument, Grid, TRACED_ALIGNMENT};
pub(crate) use ledger::Access;
pub use module::{BuildOptions, Module};
pub(crate) use module::{read_module, unreadable};
pub use queue::{Event, Queue};
pub use recording::{Recorder, Recording};
pub(crate) use scratch::Scratch;
pub use timeline::UNTIL_DONE;
pub use view::View;
pub use work::Work;
pub use zekit_compiler::inspect::{Format, Parameter, ParameterKind, Signature, ValueClass};

pub use crate::backend::cpu::{Cores, Rounds};
pub use crate::backend::{DeviceKind, Native, NativeDevice, Placement, Properties};
