//! Fits the sort's kernels to a device, and launches them.

use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Team;
use zekit_kernels::primitives::Kind;
use zekit_kernels::primitives::sort::{
    self as kernels, Counting, DIGITS, Keys, MOST_ITEMS, Tiling,
};

use super::{Cargo, Sort};
use crate::runtime::{DeviceKind, Properties};
use crate::workspace::{Launcher, Span};
use crate::{Error, Result};

/// Each group that scatters a stretch first adds up the counts of all before it.
const MOST_STRETCHES: u32 = 512;
/// Groups with a stretch, for each compute unit.
const STRETCHES_PER_UNIT: u32 = 4;
/// Local memory that leaves room for more than one group on any compute unit.
const PORTABLE_LOCAL_BYTES: u32 = 32 << 10;
/// Words of keys and values for each work-item, which is what Intel's registers hold.
const PORTABLE_WORDS: u32 = 12;
/// Words of keys for each work-item in a sort of very few.
const FEW_WORDS: u32 = 4;

/// The shapes of a sort's kernels on one device.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    tiling: Tiling,
    /// For the survey.
    counting: Counting,
    is_one_launch: bool,
    looks_back: bool,
    is_indices: bool,
    count: u32,
}

impl Schedule {
    /// For `count` keys of `kind`, in launches of at most `max_groups`.
    pub fn new(
        device: &Properties,
        max_groups: u32,
        (kind, cargo): (Kind, Cargo),
        count: usize,
    ) -> Result<Self> {
        let Some(count) = u32::try_from(count).ok().filter(|&count| count <= MOST_ITEMS) else {
            return Err(Error::Unsupported(format!(
                "a GPU sorts at most {MOST_ITEMS} keys, not {count}; the CPU has no such limit"
            )));
        };
        let keys = Keys { words: kind.bytes() as u32 / 4, is_float: kind.is_float() };
        let (value_words, team) = (cargo.words(), Team::new(device.sub_group_size));
        let widest = keys.words.max(value_words);
        let is_long = u64::from(count) * u64::from(widest) > MOST_ITEMS.into();
        let group_size = 1 << device.max_group_size.min(DIGITS).ilog2();
        // A driver for a CPU takes long over each barrier, and has no use for large tiles.
        let items = if device.kind == DeviceKind::Cpu {
            4
        } else {
            PORTABLE_WORDS / (keys.words + value_words)
        };
        let portable =
            Tiling { keys, value_words, group_size, team, items, resident_groups: 1, is_long };

        let mut tiling = fit(portable, device.local_memory.min(PORTABLE_LOCAL_BYTES));
        let mut counting = Counting { keys, group_size, copies: 1 };
        let few = Tiling { items: tiling.items.min(FEW_WORDS / widest), ..tiling };
        let (mut is_one_launch, mut looks_back) = (count <= few.tile(), false);
        if is_one_launch {
            tiling = few;
        } else if device.has_forward_progress {
            // The fastest on an H100: as many keys as the registers of two groups hold.
            let items = match (keys.words, value_words) {
                (1, 0) if !keys.is_float => 24,
                (1, 0 | 1) => 20,
                (2, 0) => 16,
                _ => 14,
            };
            let large = Tiling { group_size: 384, items, resident_groups: 2, ..tiling };
            let is_gpu = device.kind != DeviceKind::Cpu;
            let large = if is_gpu { fit(large, device.local_memory) } else { tiling };
            let tiles = count.div_ceil(large.tile());
            if tiles == 1 {
                (tiling, is_one_launch) = (Tiling { resident_groups: 1, ..large }, true);
            } else if tiles <= max_groups {
                (tiling, looks_back) = (large, true);
                let room = device.local_memory / (4 * DIGITS * keys.passes());
                counting.copies = 1 << room.clamp(1, team.width()).ilog2();
                counting.group_size = device.max_group_size.min(1024);
            }
        }
        Ok(Self {
            tiling,
            counting,
            is_one_launch,
            looks_back,
            is_indices: cargo.is_indices(),
            count,
        })
    }

    /// The kernels that it launches, for validators.
    pub fn kernels(self) -> Vec<Kernel> {
        let Self { tiling, counting, .. } = self;
        if self.is_one_launch {
            return vec![kernels::whole((tiling, self.is_indices))];
        }
        let mut all = vec![kernels::survey(counting), kernels::plan(self.planning())];
        all.extend(self.is_indices.then(|| kernels::number(self.numbering())));
        match self.looks_back {
            true => all.push(kernels::sweep(tiling)),
            false => all.extend([kernels::count(counting), kernels::scatter(tiling)]),
        }
        all
    }

    /// Keys that a group holds at once.
    pub fn tile(self) -> usize {
        self.tiling.tile() as usize
    }

    fn planning(self) -> (u32, Team) {
        (self.counting.group_size.min(DIGITS), self.tiling.team)
    }

    fn numbering(self) -> (u32, u32) {
        (self.counting.group_size, self.tiling.value_words)
    }

    /// The length of a stretch of whole tiles, and how many there are: at most `groups`.
    fn stretches(self, groups: u32) -> (u32, u32) {
        let unit = self.tiling.tile().next_multiple_of(4);
        // Two tiles keep each stretch's row of counts to a few per cent of its keys.
        let least = if self.looks_back { unit } else { 2 * unit };
        let length = self.count.div_ceil(groups).next_multiple_of(unit).max(least);
        (length, self.count.div_ceil(length))
    }
}

/// Shrinks `tiling` until it fits in `bytes` of local memory.
fn fit(mut tiling: Tiling, bytes: u32) -> Tiling {
    let items = tiling.items;
    while tiling.local_bytes() > bytes {
        if tiling.items > items.div_ceil(2) {
            tiling.items -= 1;
        } else if tiling.group_size > tiling.team.width() {
            tiling =
                Tiling { group_size: tiling.group_size.next_power_of_two() / 2, items, ..tiling };
        } else {
            break;
        }
    }
    tiling
}

pub(super) fn emit(sort: Sort, launcher: &mut Launcher<'_>, arrays: [Span; 2]) -> Result<()> {
    let (device, max_groups) = (launcher.properties(), launcher.max_groups());
    let schedule = Schedule::new(device, max_groups, (sort.kind, sort.cargo), sort.count)?;
    let Schedule { tiling, counting, count, .. } = schedule;
    let (flip, [mut keys, values]) = ((sort.ranking().flip >> 32) as u32, arrays);
    let columns = if sort.cargo == Cargo::Nothing { 1 } else { 2 };
    if schedule.is_one_launch {
        let whole = launcher.kernel((tiling, schedule.is_indices), kernels::whole)?;
        return launcher.launch(&whole, 1, &arrays[..columns], &[flip, count]);
    }

    // All that can fail for want of memory or of a kernel comes before anything is moved.
    let units = device.compute_units.max(1);
    let most_stretches = (units * STRETCHES_PER_UNIT).min(MOST_STRETCHES).min(max_groups);
    let (stretch, stretches) = schedule.stretches(most_stretches);
    let (counter, mover, groups) = match schedule.looks_back {
        true => (None, launcher.kernel(tiling, kernels::sweep)?, count.div_ceil(tiling.tile())),
        false => {
            let counter = launcher.kernel(counting, kernels::count)?;
            (Some(counter), launcher.kernel(tiling, kernels::scatter)?, stretches)
        }
    };
    let survey = launcher.kernel(counting, kernels::survey)?;
    let planner = launcher.kernel(schedule.planning(), kernels::plan)?;
    let passes = tiling.keys.passes();
    let plan = launcher.zeros::<u32>((passes * (DIGITS + 2)) as usize)?;
    let books = launcher.scratch::<u32>((groups as usize + 1) * DIGITS as usize)?;
    let mut like = |span: Span| launcher.scratch::<u32>(span.bytes() / 4);
    let (other_keys, other_values) = (like(keys)?, like(values)?);
    if schedule.is_indices {
        let given = std::mem::replace(&mut keys, like(arrays[0])?);
        let number = launcher.kernel(schedule.numbering(), kernels::number)?;
        launcher.copy(given, keys)?;
        launcher.launch(&number, stretches, &[values], &[count])?;
    }

    // With many copies of the counters, one group fills a compute unit.
    let surveyed = if counting.copies > 1 { units.min(max_groups) } else { most_stretches };
    let (length, surveyed) = schedule.stretches(surveyed);
    launcher.launch(&survey, surveyed, &[keys, plan], &[flip, count, length])?;
    launcher.launch(&planner, 1, &[plan], &[passes, count])?;
    if schedule.looks_back {
        launcher.fill(books, kernels::STALE)?;
    }
    let mut buffers = [plan, books, keys, other_keys, values, other_values];
    for turn in 0..passes {
        let words = &[flip, count, turn, stretch][..if schedule.looks_back { 3 } else { 4 }];
        if let Some(counter) = &counter {
            launcher.launch(counter, groups, &buffers[..3], words)?;
        }
        launcher.launch(&mover, groups, &buffers[..2 + 2 * columns], words)?;
        launcher.pace(1, sort.pass_cost())?;
        buffers.swap(2, 3);
        buffers.swap(4, 5);
    }
    Ok(())
}
