//! Sizes a launch of a catalog kernel from its arguments.

use smallvec::SmallVec;

use super::{Entry, GROUP_SIZE};
use crate::runtime::{Argument, Grid, Kernel};
use crate::{Error, Result};

/// The grid for `arguments`, whose kinds have been checked, unless a buffer is too small for them.
pub fn grid(entry: &Entry, kernel: &Kernel, arguments: &[Argument<'_>]) -> Result<Grid> {
    let size = |argument: &Argument<'_>| match *argument {
        Argument::Buffer(buffer, offset) => buffer.bytes().saturating_sub(offset) as u64,
        Argument::Value(&[a, b, c, d]) => u32::from_ne_bytes([a, b, c, d]).into(),
        _ => 0,
    };
    let sizes: SmallVec<[_; 16]> = arguments.iter().map(size).collect();
    let items =
        u64::from(entry.plan(&sizes).map_err(Error::InvalidArgument)?) * u64::from(GROUP_SIZE);
    // An override may want groups of another size.
    let group_size = kernel.signature().required_group_size;
    let width = group_size.map_or(GROUP_SIZE.min(kernel.max_group_size()), |[width, ..]| width);
    let groups =
        items.div_ceil(width.into()).min(kernel.device().properties().max_groups[0].into());
    Ok(Grid { items: [groups * u64::from(width), 1, 1], group_size: Some([width, 1, 1]) })
}
