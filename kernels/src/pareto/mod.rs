//! Pareto analysis.
//!
//! Only the kernels of [`crowding`] and [`indicators`] compute with floats. The rest compare
//! integers, and so take `f64` on any device.

pub mod blocks;
pub mod crowding;
pub mod estimate;
pub mod few;
pub mod hypervolume;
pub mod indicators;
mod key;
pub mod levels;
mod objectives;

pub use key::find_nan;
pub use objectives::{MAX_OBJECTIVES, SENSE_WORDS};

use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Val, Var};

/// Work-items in a group, where the work does not decide that.
pub const GROUP_SIZE: u32 = 128;

/// What is asked of each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// How long is the longest chain of points that dominate it?
    Rank,
    /// How many dominate it?
    Count,
    /// Does none? The answer is 1 or 0.
    IsOptimal,
    /// Does none, and is it the first of those that equal it?
    IsFirstOptimal,
}

impl Question {
    /// Whether the answer is 1 or 0.
    pub fn is_filter(self) -> bool {
        matches!(self, Self::IsOptimal | Self::IsFirstOptimal)
    }

    /// Whether a kernel was given this one.
    fn is(self, word: Val<u32>) -> Val<bool> {
        word.equals((self as u32).into())
    }

    /// The answer to the question in `word`, given a rank or a count.
    fn answer(word: Val<u32>, value: Val<u32>) -> Val<u32> {
        let is_filter = Self::IsOptimal.is(word) | Self::IsFirstOptimal.is(word);
        is_filter.select(bit(value.equals(0.into()), 0), value)
    }
}

/// Bit number `place` where `condition` holds.
fn bit(condition: Val<bool>, place: u32) -> Val<u32> {
    condition.select((1 << place).into(), 0.into())
}

/// Shares `count` items among the work-items of any number of groups.
fn for_each_item(count: Val<u32>, visit: impl FnOnce(Val<u32>)) {
    let first = trace::group_id() * GROUP_SIZE + trace::local_id();
    trace::for_range(first, count, trace::group_count() * GROUP_SIZE, visit);
}

/// How many places from 0 satisfy `is_before`, of `count`, which is at least 1.
fn partition_point(count: Val<u32>, is_before: impl Fn(Val<u32>) -> Val<bool>) -> Val<u32> {
    let (low, high) = (Var::new(Val::from(0)), Var::new(count));
    trace::repeat_while(|| {
        let middle = (low.get() + high.get()) / 2;
        let is_before = is_before(middle);
        low.set(is_before.select(middle + 1, low.get()));
        high.set(is_before.select(high.get(), middle));
        low.get().is_below(high.get())
    });
    low.get()
}
