//! Exact hypervolume, on the CPU.
//!
//! Points are rows of finite numbers, each below the reference point's, and all are minimised.
//! Nothing here allocates.

mod order;
pub mod slices;
mod staircase;
pub mod sweep;

pub use order::sort_rows;

/// Evaluates `$work` with `$width` as a constant, if it is one of those listed.
macro_rules! unrolled {
    ($given:expr, $width:ident => $work:expr) => {
        unrolled!($given, $width => $work, 3 4 5 6 7)
    };
    ($given:expr, $width:ident => $work:expr, $($small:literal)*) => {
        match $given {
            $($small => {
                let $width = $small;
                $work
            })*
            $width => $work,
        }
    };
}
pub(super) use unrolled;
