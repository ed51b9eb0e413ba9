//! Source text: OpenCL C 1.2 and WGSL, as two dialects of one printer.
//!
//! A text has one kernel, named by [`entry_point`], which must be launched along the first axis
//! only. Neither dialect has sub-groups, so a collective goes through local memory, at a cost of up to
//! [`scratch_bytes`], and every barrier holds the whole group.

mod opencl;
mod printer;
mod uniformity;
mod wgsl;

use crate::ir::{Collective, Kernel, Type};
use crate::trace;

/// The sub-group size to report. Any would work, but each doubling adds a barrier to a reduction.
pub const SUB_GROUP_SIZE: u32 = 16;

/// The most buffers that every WebGPU device can bind.
pub const MAX_WGSL_BUFFERS: usize = 8;

/// Why a kernel has no WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotPortable {
    /// It uses `F64`, `U64` or an atomic pair.
    #[error("the kernel uses 64-bit numbers, which WGSL lacks")]
    WideNumbers,
    /// It has this many buffers.
    #[error("the kernel has {0} buffers, and WebGPU binds at most {MAX_WGSL_BUFFERS}")]
    TooManyBuffers(usize),
    /// WGSL's rules cannot show that the whole group reaches each barrier.
    #[error(
        "a barrier or a team's operation is under a condition or loop bound that depends on the \
         local id, on local memory or on a written buffer, which WGSL forbids"
    )]
    DivergentBarrier,
}

/// The kernel's name in its text. The prefix keeps it clear of keywords and built-in functions.
pub fn entry_point(kernel: &Kernel) -> String {
    format!("zekit_{}", kernel.name)
}

/// The most local memory that a text needs besides [`Kernel::local_bytes`].
pub const fn scratch_bytes(group_size: u32) -> u32 {
    (printer::SCRATCH_SIDES * group_size * 8).next_multiple_of(32)
}

/// Keeps the collectives that need one barrier whole, and several when expanded.
fn expand(kernel: &Kernel) -> Kernel {
    trace::expand_except(kernel, &|op, _, _| {
        matches!(op, Collective::Scan(_) | Collective::Ballot | Collective::Match(_))
    })
}

/// OpenCL C 1.2, whose parameters are the buffers and then the words.
///
/// It gives the interpreter's bits on a device that has denormals and takes
/// [`BUILD_OPTIONS`](super::spirv::BUILD_OPTIONS).
pub fn opencl_c(kernel: &Kernel) -> String {
    printer::print::<opencl::OpenClC>(&expand(kernel))
}

/// WGSL. Group 0 binds the buffers in order and then, if there are any words, a uniform that holds
/// them four bytes apart.
///
/// Integers give the interpreter's bits. Floats need not: WGSL lets a device split `fma`, divide
/// inexactly, flush denormals, and assume that nothing is NaN or infinite.
pub fn wgsl(kernel: &Kernel) -> Result<String, NotPortable> {
    let kernel = &expand(kernel);
    let elements = kernel.arrays.iter().map(|array| &array.element);
    let mut types = kernel.values.iter().chain(&kernel.variables).chain(elements);
    if types.any(|ty| matches!(ty, Type::F64 | Type::U64)) || kernel.uses_atomic_pairs() {
        return Err(NotPortable::WideNumbers);
    }
    match kernel.buffers().count() {
        count if count > MAX_WGSL_BUFFERS => Err(NotPortable::TooManyBuffers(count)),
        _ if !uniformity::barriers_are_uniform(kernel) => Err(NotPortable::DivergentBarrier),
        _ => Ok(printer::print::<wgsl::Wgsl>(kernel)),
    }
}
