//! Source text: OpenCL C 1.2 and WGSL, as two dialects of one printer.
//!
//! A text has one kernel, named by [`entry_point`], which must be launched along the first axis
//! only, unless it is [folded](WgslTarget::is_folded). Without sub-groups a collective goes through
//! local memory, at a cost of up to [`scratch_bytes`] or [`wgsl_scratch_bytes`]. Every barrier holds
//! the whole group.

mod opencl;
mod printer;
mod rounding;
mod uniformity;
mod wgsl;

use crate::ir::{Collective, Kernel, Type};
use crate::trace;

/// The sub-group size to report. Any would work, but each doubling adds a barrier to a reduction.
pub const SUB_GROUP_SIZE: u32 = 16;

/// The most buffers that every WebGPU device can bind.
pub const MAX_WGSL_BUFFERS: usize = 8;

/// What WGSL is written for. The default suits any device, and launches along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WgslTarget {
    /// The most buffers that it can bind.
    pub max_buffers: usize,
    /// Whether groups lie in rows on two axes, of which the last may have some too many. One more
    /// word then follows the kernel's own: the number of groups.
    pub is_folded: bool,
    /// Whether it has sub-groups, all of 32 neighbouring work-items. A browser needs the line
    /// `enable subgroups;` before the text.
    pub has_sub_groups: bool,
    /// Whether `fma` is done in naga's `f64`, for a device that would round it twice.
    pub fuses_in_f64: bool,
}

impl Default for WgslTarget {
    fn default() -> Self {
        let max_buffers = MAX_WGSL_BUFFERS;
        Self { max_buffers, is_folded: false, has_sub_groups: false, fuses_in_f64: false }
    }
}

/// Why a kernel has no WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotPortable {
    /// It uses `F64`, `U64` or an atomic pair.
    #[error("the kernel uses 64-bit numbers, which WGSL lacks")]
    WideNumbers,
    /// It has this many buffers, and the target binds that many.
    #[error("the kernel has {0} buffers, and WebGPU binds at most {1}")]
    TooManyBuffers(usize, usize),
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

/// The most local memory that OpenCL C needs besides [`Kernel::local_bytes`].
pub const fn scratch_bytes(group_size: u32) -> u32 {
    (printer::SCRATCH_SIDES * group_size * 8).next_multiple_of(32)
}

/// The same for WGSL, whose numbers are half as wide, and whose groups vote on ending a loop.
pub const fn wgsl_scratch_bytes(group_size: u32, has_sub_groups: bool) -> u32 {
    wgsl::VERDICT_BYTES + if has_sub_groups { 0 } else { scratch_bytes(group_size) / 2 }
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
    printer::print(&expand(kernel), opencl::OpenClC)
}

/// WGSL. Group 0 binds the buffers in order and then, if there are any words, a uniform that holds
/// them four bytes apart.
///
/// Integers give the interpreter's bits. So do floats other than denormals, on a device that rounds
/// sums, products and `fma` to nearest, although WGSL promises none of that.
pub fn wgsl(kernel: &Kernel) -> Result<String, NotPortable> {
    wgsl_for(kernel, WgslTarget::default())
}

/// As [`wgsl`], for one device.
pub fn wgsl_for(kernel: &Kernel, target: WgslTarget) -> Result<String, NotPortable> {
    let kernel = &match target.has_sub_groups {
        true => trace::expand_except(kernel, &|op, _, _| op == Collective::Ballot),
        false => expand(kernel),
    };
    let elements = kernel.arrays.iter().map(|array| &array.element);
    let mut types = kernel.values.iter().chain(&kernel.variables).chain(elements);
    if types.any(|ty| matches!(ty, Type::F64 | Type::U64)) || kernel.uses_atomic_pairs() {
        return Err(NotPortable::WideNumbers);
    }
    match kernel.buffers().count() {
        count if count > target.max_buffers => {
            Err(NotPortable::TooManyBuffers(count, target.max_buffers))
        }
        _ if !uniformity::barriers_are_uniform(kernel) => Err(NotPortable::DivergentBarrier),
        _ => Ok(printer::print(kernel, wgsl::Wgsl::new(kernel, target))),
    }
}
