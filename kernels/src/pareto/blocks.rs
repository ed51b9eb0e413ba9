//! Ranks and counts, a block of [ordered](super::levels) points at a time.
//!
//! A rank is one more than the highest among the points that dominate it, which all come earlier.
//! So each block in turn is [settled](settle) by one group, from its [`links`], and then
//! [spread] over all later points by the whole device. The launches are the same however many
//! fronts there are. Counts need only be spread.

use std::array::from_fn;

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Word};
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::{GROUP_SIZE, bit, for_each_item};

/// Neighbouring points whose rivals one work-item looks for.
pub const TARGETS: u32 = 4;
/// How many rivals it tries at once.
const SOURCES: u32 = 8;
/// How many it tries in all when spreading.
pub const SLICE: u32 = 32;

/// First, for each place, how many places from 0 may dominate it; then each objective's levels.
#[derive(Clone, Copy)]
struct Columns {
    memory: Memory<u32>,
    objectives: Val<u32>,
    stride: Val<u32>,
}

impl Columns {
    fn declare() -> Self {
        trace::assume_short_indices();
        Self { memory: Memory::buffer("columns"), objectives: trace::word(), stride: trace::word() }
    }

    /// For each target from `target`, whether each source from `source` dominates it.
    fn compare(
        self,
        source: Val<u32>,
        target: Val<u32>,
    ) -> [[Val<bool>; SOURCES as usize]; TARGETS as usize] {
        // A margin's top bit is set once any difference is negative. That takes fewer instructions
        // than comparing, and no register of flags.
        let reaches = self.memory.load_many(target, TARGETS);
        let margins: [[Var<u32>; _]; _] =
            from_fn(|row| from_fn(|at| Var::new(reaches[row] - source - (at as u32 + 1))));
        trace::for_range(1, self.objectives + 1, 1, |column| {
            let start = column * self.stride;
            let (targets, sources) =
                (self.memory.load_many(start + target, TARGETS), load(self.memory, start + source));
            for (margins, &target) in margins.iter().zip(&targets) {
                for (margin, &source) in margins.iter().zip(&sources) {
                    margin.set(margin.get() | (target - source));
                }
            }
        });
        margins.map(|row| row.map(|margin| margin.get().is_below((1 << 31).into())))
    }
}

/// The elements of [`SOURCES`] sources.
fn load(memory: Memory<u32>, first: Val<u32>) -> Vec<Val<u32>> {
    (0..SOURCES).step_by(4).flat_map(|at| memory.load_many(first + at, 4)).collect()
}

/// Writes a bit for each two points of a block, which says whether the first dominates the second.
/// A block's links are a word for each of its points about its first 32, then about the next 32.
///
/// It takes the columns and the links; the number of objectives and the columns' length; the size
/// of a block; the first block; and how many.
pub fn links((): ()) -> Kernel {
    trace::kernel("pareto_links", GROUP_SIZE, || {
        let (columns, links) = (Columns::declare(), Memory::<u32>::buffer("links"));
        let [size, first, blocks] = [(); 3].map(|()| trace::word());
        for_each_item(blocks * (size / 32) * (size / TARGETS), |item| {
            let (target, row) = (item * TARGETS % size, item * TARGETS / size);
            let (start, source) = ((first + row / (size / 32)) * size, row % (size / 32) * 32);
            let words = [(); TARGETS as usize].map(|()| Var::new(Val::from(0)));
            let end = source.is_at_most(target).select(Val::from(32), 0.into());
            trace::for_range(0, end, SOURCES, |shift| {
                let rows = columns.compare(start + source + shift, start + target);
                for (word, row) in words.iter().zip(rows) {
                    let bits = (0..).zip(row).fold(Val::from(0), |all, (at, is)| all | bit(is, at));
                    word.set(word.get() | bits.shift_left(shift));
                }
            });
            links.store_many(item * TARGETS, &words.map(Var::get));
        });
    })
}

/// Finishes the ranks of a block of `size` points, which already allow for all earlier blocks.
///
/// It takes the links and the ranks; the block's number among those of the links; and its first
/// place and number of points.
pub fn settle(size: u32) -> Kernel {
    trace::kernel("pareto_settle", size, || {
        let [links, values] = ["links", "values"].map(Memory::<u32>::buffer);
        let ([block, first, count], own) = ([(); 3].map(|()| trace::word()), trace::local_id());
        // A point's `near` links are those among its own 32. It is `needy` if it has any.
        let [ranks, near] = ["ranks", "near"].map(|name| Memory::<u32>::local(name, size));
        let needy = Memory::<u32>::local("needy", size / 32);
        let links_to = |word: Val<u32>| links.load((block * (size / 32) + word) * size + own);
        let raise = |point: Val<u32>, word: Val<u32>, bits: Val<u32>| {
            let (rank, bits) = (Var::new(ranks.load(point)), Var::new(bits));
            trace::repeat_while(|| {
                let last = Val::from(31) - bits.get().leading_zeros();
                rank.set(rank.get().at_least(ranks.load(word * 32 + last) + 1));
                // Those that dominate this one have lower ranks, so a chain takes one turn.
                bits.set(bits.get() & !(one(last) | near.load(word * 32 + last)));
                is_any(bits.get())
            });
            ranks.store(point, rank.get());
        };

        let (own_near, coming) = (links_to(own / 32), Var::new(links_to(0.into())));
        ranks.store(own, values.load(first + own));
        near.store(own, own_near);
        trace::when(own.is_below((size / 32).into()), || needy.store(own, 0.into()));
        trace::barrier(Scope::Group);
        trace::when(is_any(own_near), || _ = needy.atomic_or(own / 32, one(own % 32)));
        trace::barrier(Scope::Group);
        trace::for_range(0, count.div_ceil(32), 1, |word| {
            let next = links_to((word + 1).at_most((size / 32 - 1).into()));
            let pending = Var::new(own.equals(0.into()).select(needy.load(word), 0.into()));
            trace::while_loop(
                || is_any(pending.get()),
                || {
                    let point = word * 32 + pending.get().trailing_zeros();
                    raise(point, word, near.load(point));
                    pending.set(pending.get() & (pending.get() - 1));
                },
            );
            trace::barrier(Scope::Group);
            let bits = coming.get();
            trace::when(word.is_below(own / 32) & is_any(bits), || raise(own, word, bits));
            trace::barrier(Scope::Group);
            coming.set(next);
        });
        values.store(first + own, ranks.load(own));
    })
}

/// Raises the ranks of the targets that some sources dominate or, if `is_counting`, their counts.
/// A group takes [`TARGETS`] targets for each work-item, and one [`SLICE`] of the sources.
///
/// It takes the columns and the values; the number of objectives and the columns' length; the first
/// source and the number of slices; the first target; and the first group's number.
pub fn spread(is_counting: bool) -> Kernel {
    trace::kernel("pareto_spread", GROUP_SIZE, || {
        let (columns, values) = (Columns::declare(), Memory::<u32>::buffer("values"));
        let [sources, slices, targets, first] = [(); 4].map(|()| trace::word());
        let group = first + trace::group_id();
        let target = targets + (group / slices * GROUP_SIZE + trace::local_id()) * TARGETS;
        let start = sources + group % slices * SLICE;
        trace::when(target.is_below(columns.stride), || {
            let totals = [(); TARGETS as usize].map(|()| Var::new(Val::from(0)));
            trace::for_range(start, start + SLICE, SOURCES, |source| {
                let gifts = match is_counting {
                    true => vec![1.into(); SOURCES as usize],
                    false => load(values, source).into_iter().map(|rank| rank + 1).collect(),
                };
                for (total, row) in totals.iter().zip(columns.compare(source, target)) {
                    total.set(row.iter().zip(&gifts).fold(total.get(), |total, (is, &gift)| {
                        is.select(
                            if is_counting { total + gift } else { total.at_least(gift) },
                            total,
                        )
                    }));
                }
            });
            for (at, total) in (0_u32..).zip(totals.map(Var::get)) {
                trace::when(is_any(total), || match is_counting {
                    true => _ = values.atomic_add(target + at, total),
                    false => _ = values.atomic_max(target + at, total),
                });
            }
        });
    })
}

fn one(place: Val<u32>) -> Val<u32> {
    Val::from(1).shift_left(place)
}

fn is_any(bits: Val<u32>) -> Val<bool> {
    !bits.equals(0.into())
}
