//! Spiking networks.
//!
//! A [`Layout`] says where everything lies and what each population and pathway computes. The CPU's
//! engine follows it directly, and [`Kernels`] follow it elsewhere.
//!
//! A step's spikes are a row of bits in their population's *history*. A delay is an earlier row, so
//! nothing else is ever in flight. Input is added up in integers, so its order does not matter.

mod delivery;
mod layout;
mod memory;
mod neurons;
mod pages;
mod rules;

pub use layout::*;
pub use pages::{PAGE_ROOM, PAGE_WORDS, pages_kernel, pages_per_group};
pub use rules::*;

use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::{self, Float, Memory};

/// How kernels share out the work. It changes no result.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Work-items in a group.
    pub group_size: u32,
    /// Work-items that own some neurons together: at most a sub-group.
    pub team_width: u32,
    /// Words of spikes, of 32 neurons each, that a team owns.
    pub team_words: u32,
}

/// A kernel with the number of groups that it needs.
pub type Launch = (Kernel, u32);

/// What runs a slice of steps. All take the buffers `reals`, `words`, `wiring` and `sums`, and then
/// the step's place in its slice.
pub struct Kernels {
    /// Ends the step before, and unless its second word is 0, begins this one.
    pub neurons: Launch,
    /// The `on_pre` statements that `neurons` leaves, and then those of `on_post`.
    pub synapses: Vec<Launch>,
}

impl Kernels {
    /// Each pathway must have fewer [crews](Pathway::crews), so that a word can number their work-items.
    pub const MAX_CREWS: u64 = 1 << 28;

    /// Traces them.
    pub fn new<T: Float>(layout: &Layout, schedule: Schedule) -> Self {
        let apart = [false, true].map(|is_post| delivery::kernel::<T>(layout, schedule, is_post));
        Self {
            neurons: neurons::kernel::<T>(layout, schedule),
            synapses: apart.into_iter().flatten().collect(),
        }
    }
}

/// Ends a slice: moves the clock on by its word, and moves any fault to `report`.
pub fn closing_kernel() -> Kernel {
    trace::kernel("snn_close", 1, || {
        let [words, sums, report] = ["words", "sums", "report"].map(Memory::<u32>::buffer);
        words.store(CLOCK, words.load(CLOCK) + trace::word());
        report.store(0, sums.atomic_exchange(FAULT, 0.into()));
    })
}
