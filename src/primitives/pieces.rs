//! Launches over arrays of any length.

use zekit_kernels::primitives::MAX_PIECE;

use crate::Result;
use crate::workspace::{Cost, Launcher, Span};

/// Work-items in a group, unless a kernel has reason for another number.
pub(super) const GROUP_SIZE: u32 = 256;

/// The part of an array that one launch covers.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub first_group: usize,
    pub groups: u32,
    /// The index of its first element.
    pub first: usize,
    pub length: u32,
}

impl Piece {
    pub fn of(self, array: Span) -> Span {
        array.skip(self.first).take(self.length as usize)
    }
}

/// The largest power of two up to `wanted` that a group can have.
pub(super) fn group_size(launcher: &Launcher<'_>, wanted: u32) -> u32 {
    1 << wanted.min(launcher.properties().max_group_size).ilog2()
}

/// Whether a pass over `array` would only push everything else out of the device's cache.
pub(super) fn is_streamed(launcher: &Launcher<'_>, array: Span) -> bool {
    (1..array.bytes()).contains(&(launcher.properties().cache as usize))
}

/// Has `launch` cover `length` elements, `per_group` to a group, in short launches whose indices
/// fit a word. `cost` is that of so many elements.
pub(super) fn in_pieces(
    launcher: &mut Launcher<'_>,
    (length, per_group): (usize, u32),
    cost: impl FnOnce(usize) -> Cost,
    mut launch: impl FnMut(&mut Launcher<'_>, Piece) -> Result<()>,
) -> Result<()> {
    let per_group = per_group as usize;
    let most = MAX_PIECE / per_group;
    launcher.in_pieces(length.div_ceil(per_group), cost(per_group), |launcher, range| {
        range.clone().step_by(most).try_for_each(|first_group| {
            let (groups, first) = (most.min(range.end - first_group), first_group * per_group);
            let length = (groups * per_group).min(length - first) as u32;
            launch(launcher, Piece { first_group, groups: groups as u32, first, length })
        })
    })
}
