//! What a family of operations supplies.

use std::any::TypeId;

use super::array::Region;
use super::{Cost, Host, Launcher, Slice, Span};
use crate::Result;

/// An operation with more arrays than this costs allocations.
pub(super) const INLINE_ARRAYS: usize = 8;

/// One call's sizes and options, and the two ways to carry it out on its `N` arrays.
///
/// Neither is called unless some output has elements, but any other array may be empty.
pub trait Operation<const N: usize>: Send + Sync + 'static {
    /// What it has to do.
    fn cost(&self) -> Cost;

    /// What its kernels have to do, if they follow another algorithm than its native code.
    fn kernel_cost(&self) -> Cost {
        self.cost()
    }

    /// How many threads its native code can keep busy.
    fn useful_threads(&self) -> usize {
        usize::MAX
    }

    /// Does it on the host's cores. In a recording this is called at every replay.
    fn native(&self, host: &mut Host<'_>, arrays: [Slice<'_>; N]) -> Result<()>;

    /// Emits its launches.
    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; N]) -> Result<()>;
}

/// An [`Operation`] without its type, so that the rest of this layer is compiled once.
pub(super) trait Job: Send + Sync {
    fn kind(&self) -> TypeId;

    fn kernel_cost(&self) -> Cost;

    fn useful_threads(&self) -> usize;

    /// # Safety
    /// The regions must be those of its checked arrays, and as [`Slice::new`] asks.
    unsafe fn native(&self, host: &mut Host<'_>, regions: &[Region]) -> Result<()>;

    fn launches(&self, launcher: &mut Launcher<'_>, spans: &[Span]) -> Result<()>;
}

pub(super) struct Erased<O, const N: usize>(pub O);

impl<O: Operation<N>, const N: usize> Job for Erased<O, N> {
    fn kind(&self) -> TypeId {
        TypeId::of::<O>()
    }

    fn kernel_cost(&self) -> Cost {
        self.0.kernel_cost()
    }

    fn useful_threads(&self) -> usize {
        self.0.useful_threads()
    }

    #[inline]
    unsafe fn native(&self, host: &mut Host<'_>, regions: &[Region]) -> Result<()> {
        // SAFETY: the caller's promise.
        self.0.native(host, std::array::from_fn(|index| unsafe { Slice::new(regions[index]) }))
    }

    fn launches(&self, launcher: &mut Launcher<'_>, spans: &[Span]) -> Result<()> {
        self.0.launches(launcher, std::array::from_fn(|index| spans[index]))
    }
}
