//! The kernels that run a user's formula over buffers, and the launches that they need.
//!
//! Each reduction has one kernel for its terms and one that folds partial results, 1,024 into one,
//! until one is left. Then one kernel stores each item's elements, and one the single numbers.

mod arguments;
mod stores;
mod totals;

use zekit_compiler::formula::FormulaError;
use zekit_compiler::formula::kernel::{Interface, Routine, Routines};
use zekit_compiler::formula::limits;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::{self, Float, Team};

use arguments::Arguments;
pub use arguments::{BufferRole, Half, WordRole};
pub(crate) use arguments::{decode, encode};

/// Up to this many items, and sizes up to this, indices and their sums are computed in 32 bits.
/// No launch of one kernel covers more.
pub const SMALL: u64 = 1 << 30;
/// Bytes that each number takes in the scratch buffer.
pub const SCRATCH_STRIDE: u64 = 8;

const GROUP_SIZE: u32 = 256;

/// What suits a device. It changes no result.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Whether the interpreter runs the kernels, which likes large groups and narrow loads.
    pub is_interpreted: bool,
    /// Work-items in the largest group.
    pub max_group_size: u32,
    /// Groups in the largest launch.
    pub max_groups: u32,
    /// Work-items that can shuffle among themselves.
    pub sub_group_size: u32,
}

impl Tuning {
    /// For a GPU that takes [`sub_group_size`](Self::sub_group_size), and has the usual limits.
    pub fn gpu(sub_group_size: u32) -> Self {
        let max_groups = i32::MAX as u32;
        Self { is_interpreted: false, max_group_size: GROUP_SIZE, max_groups, sub_group_size }
    }

    fn group_size(self, wanted: u32) -> u32 {
        1 << wanted.min(self.max_group_size).ilog2()
    }
}

/// One kernel, and what to pass it.
#[derive(Debug)]
pub struct Pass {
    /// The kernel.
    pub kernel: Kernel,
    /// Its first arguments.
    pub buffers: Vec<BufferRole>,
    /// The rest, of four bytes each.
    pub words: Vec<WordRole>,
    /// How many items a group handles: a power of two.
    pub items_per_group: u32,
}

/// One launch of one pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Its place in [`Plan::passes`].
    pub pass: usize,
    /// How many groups to launch.
    pub groups: u32,
    /// The first item of its piece.
    pub first: u64,
    /// How many items the piece has.
    pub items: u32,
    /// Where a fold's terms are, in numbers from the start of the scratch buffer.
    pub from: u32,
    /// Where a reduction's results go, likewise.
    pub to: u32,
}

/// Everything that a formula launches.
#[derive(Debug)]
pub struct Plan {
    /// Two for each total, and then those that store.
    pub passes: Vec<Pass>,
    /// The parameters that are written.
    pub written: Vec<usize>,
    /// The place in the scratch buffer of each total.
    totals: Vec<u32>,
    /// Whether each of the passes that store runs for one item only.
    are_single: Vec<bool>,
    max_groups: u32,
}

/// What every pass of a plan is traced for.
#[derive(Clone, Copy)]
struct Setting<'a> {
    interface: &'a Interface,
    tuning: Tuning,
    is_large: bool,
}

impl Setting<'_> {
    fn pass(
        self,
        name: &'static str,
        group_size: u32,
        items_per_group: u32,
        body: impl FnOnce(&Arguments),
    ) -> Pass {
        let arguments = Arguments::new(self.interface, self.is_large);
        let kernel = trace::kernel(name, group_size, || body(&arguments));
        let (buffers, words) = arguments.into_roles();
        Pass { kernel, buffers, words, items_per_group }
    }

    fn passes<T: Float>(self, routines: &Routines) -> Vec<Pass> {
        let Routines { totals, each, once } = routines;
        let totals = totals.iter().flat_map(|total| totals::passes::<T>(self, total));
        let each = (!each.targets.is_empty()).then(|| stores::each::<T>(self, each));
        let once = (!once.targets.is_empty()).then(|| stores::once::<T>(self, once));
        totals.chain(each).chain(once).collect()
    }
}

/// Whether `routine` is so short that memory limits its speed, and copies of it are cheap.
fn is_light(routine: &Routine, largest_size: u64) -> bool {
    routine.size() <= largest_size && !routine.has_loops()
}

impl Plan {
    /// Compiles `text`. Unless `is_large`, no size and no count of items may be above [`SMALL`].
    pub fn new(
        interface: &Interface,
        text: &str,
        is_large: bool,
        tuning: Tuning,
    ) -> Result<Self, FormulaError> {
        let routines =
            Routines::compile(interface, text, if is_large { limits::ITEMS } else { SMALL })?;
        let setting = Setting { interface, tuning, is_large };
        let stores = [(&routines.each.targets, false), (&routines.once.targets, true)];
        Ok(Self {
            passes: match interface.is_double() {
                true => setting.passes::<f64>(&routines),
                false => setting.passes::<f32>(&routines),
            },
            written: stores.iter().flat_map(|each| each.0).map(|target| target.symbol).collect(),
            totals: routines.totals.iter().map(|total| total.symbol as u32).collect(),
            are_single: stores
                .iter()
                .filter(|each| !each.0.is_empty())
                .map(|each| each.1)
                .collect(),
            max_groups: tuning.max_groups,
        })
    }

    /// Whether any pass takes such a buffer.
    pub fn takes(&self, role: BufferRole) -> bool {
        self.passes.iter().any(|pass| pass.buffers.contains(&role))
    }

    /// Bytes of scratch memory that `count` items need.
    pub fn scratch_bytes(&self, count: u64) -> u64 {
        let Some(&last) = self.totals.last() else { return 0 };
        (u64::from(last) + 1 + levels(count).skip(1).sum::<u64>()) * SCRATCH_STRIDE
    }

    /// Calls `launch` with each launch that `count` items need, in order.
    pub fn steps<E>(
        &self,
        count: u64,
        mut launch: impl FnMut(Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let partials = self.totals.last().map_or(0, |last| last + 1);
        for (place, &total) in self.totals.iter().enumerate() {
            let (mut pass, mut from, mut free) = (2 * place, 0, partials);
            for terms in levels(count) {
                let blocks = terms.div_ceil(Team::BLOCK.into()) as u32;
                let to = if blocks <= 1 { total } else { free };
                for step in self.pieces(pass, terms) {
                    let from = if pass == 2 * place { 0 } else { from + step.first as u32 };
                    let to = to + (step.first / u64::from(Team::BLOCK)) as u32;
                    launch(Step { from, to, ..step })?;
                }
                (pass, from, free) = (2 * place + 1, to, free + blocks);
            }
        }
        for (pass, &is_single) in (2 * self.totals.len()..).zip(&self.are_single) {
            let pieces = self.pieces(pass, if is_single { 1 } else { count });
            pieces.filter(|step| step.items > 0).try_for_each(&mut launch)?;
        }
        Ok(())
    }

    /// Cuts `count` items into pieces that one launch can cover. There is at least one.
    fn pieces(&self, pass: usize, count: u64) -> impl Iterator<Item = Step> {
        let per_group = self.passes[pass].items_per_group;
        // A power of two, so that every piece of a buffer is aligned.
        let length = (u64::from(per_group) << self.max_groups.ilog2()).min(SMALL);
        (0..count.div_ceil(length).max(1)).map(move |piece| {
            let items = length.min(count - piece * length) as u32;
            let groups = items.div_ceil(per_group).max(1);
            Step { pass, groups, first: piece * length, items, from: 0, to: 0 }
        })
    }
}

/// How many terms each round of a reduction of `count` has.
fn levels(count: u64) -> impl Iterator<Item = u64> {
    let block = u64::from(Team::BLOCK);
    std::iter::successors(Some(count), move |&terms| (terms > block).then(|| terms.div_ceil(block)))
}
