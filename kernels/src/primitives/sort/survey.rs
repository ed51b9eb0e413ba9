//! Counts digits, and plans the passes.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use super::DIGITS;
use super::key::{Column, Digits, Keys};
use super::tile::Owned;

/// Words in one load, and loads that a work-item has under way at once.
const VECTOR: u32 = 4;
const LOADS: u32 = 4;

/// How a group counts digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counting {
    /// The keys.
    pub keys: Keys,
    /// Work-items in a group.
    pub group_size: u32,
    /// Copies of each counter, a power of two. With one for each bank, lanes never collide.
    pub copies: u32,
}

/// The items of one group.
pub(super) struct Stretch {
    pub start: Val<u32>,
    pub end: Val<u32>,
}

impl Stretch {
    /// Declares the kernel's next word: how many of `count` items each group has, a multiple of 4.
    pub fn new(count: Val<u32>) -> Self {
        let length = trace::word();
        let start = trace::group_id() * length;
        Self { start, end: (start + length).at_most(count).at_least(start) }
    }
}

/// One launch's part in the plan.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    plan: Memory<u32>,
    pub number: Val<u32>,
    pub pass: Val<u32>,
    pub is_needed: Val<bool>,
}

impl Turn {
    /// Declares the kernel's next word: the turn's number.
    pub fn new(plan: Memory<u32>, keys: Keys) -> Self {
        let number = trace::word();
        let pass = plan.load(number + keys.passes() * DIGITS);
        Self { plan, number, pass, is_needed: pass.is_below(keys.passes().into()) }
    }

    /// How many items have a lower digit.
    pub fn start(self, digit: Val<u32>) -> Val<u32> {
        self.plan.load(self.pass * DIGITS + digit)
    }
}

impl Counting {
    /// Counts the digits of `passes` over a stretch. `report` is given each count and its number.
    fn tally(
        self,
        (keys, digits): (Column, Digits),
        stretch: Stretch,
        passes: &[Val<u32>],
        report: impl FnOnce(Val<u32>, Val<u32>),
    ) {
        let (lane, size, copies) = (trace::local_id(), self.group_size, self.copies);
        let bins = passes.len() as u32 * DIGITS;
        let counters = Memory::<u32>::local("counters", bins * copies);
        trace::for_range(lane, bins * copies, size, |at| counters.store(at, 0.into()));
        trace::barrier(Scope::Group);
        let add = |key: &[Val<u32>]| {
            for (row, &pass) in (0..).zip(passes) {
                let bin = digits.of(key, pass) + row * DIGITS;
                counters.atomic_add(bin * copies + lane % copies, 1.into());
            }
        };
        let chunk = size * LOADS * VECTOR / keys.words;
        let rest = stretch.end - (stretch.end - stretch.start) % chunk;
        trace::for_range(stretch.start, rest, chunk, |start| {
            let first = start * keys.words + lane * VECTOR;
            let load = |load| keys.memory.load_many(first + load * size * VECTOR, VECTOR);
            let words: Vec<_> = (0..LOADS).flat_map(load).collect();
            words.chunks(keys.words as usize).for_each(add);
        });
        trace::for_range(rest + lane, stretch.end, size, |at| add(&keys.load(at)));
        trace::barrier(Scope::Group);
        trace::for_range(lane, bins, size, |bin| {
            let of_copy = |copy| counters.load(bin * copies + (lane + copy) % copies);
            report(bin, (0..copies).fold(0.into(), |sum, copy| sum + of_copy(copy)));
        });
    }
}

/// Adds to `totals` how many keys have each digit in each pass. It takes `keys` and `totals`, and
/// the ranking's flip, the number of keys and the length of a group's stretch.
pub fn survey(counting: Counting) -> Kernel {
    trace::kernel("sort_survey", counting.group_size, || {
        let keys = Column::buffer("keys", counting.keys.words);
        let (totals, digits) = (Memory::<u32>::buffer("totals"), Digits::new(counting.keys));
        let passes: Vec<_> = (0..counting.keys.passes()).map(Val::from).collect();
        counting.tally((keys, digits), Stretch::new(trace::word()), &passes, |bin, count| {
            trace::when(count.is_above(0.into()), || _ = totals.atomic_add(bin, count));
        });
    })
}

/// Counts each stretch's digits for [`scatter`](super::scatter). It takes that kernel's first three
/// buffers and its words.
pub fn count(counting: Counting) -> Kernel {
    trace::kernel("sort_count", counting.group_size, || {
        let (plan, counts) = (Memory::buffer("plan"), Memory::<u32>::buffer("counts"));
        let keys = Column::buffer("keys", counting.keys.words);
        let (digits, count) = (Digits::new(counting.keys), trace::word());
        let turn = Turn::new(plan, counting.keys);
        let stretch = Stretch::new(turn.is_needed.select(count, 0.into()));
        counting.tally((keys, digits), stretch, &[turn.pass], |digit, count| {
            counts.store(trace::group_id() * DIGITS + digit, count);
        });
    })
}

/// In one group, turns the [survey]'s totals into where each digit starts, and lists after them the
/// pass for each turn. Its words are the number of passes and of items.
///
/// A pass in which all digits agree gets no turn, unless one is needed to bring the items back to
/// their own array. So the arrays of each turn are known without reading anything back.
///
/// After the totals, the buffer has two zeros for each pass.
pub fn plan((group_size, team): (u32, Team)) -> Kernel {
    trace::kernel("sort_plan", group_size, || {
        let (plan, owned) = (Memory::<u32>::buffer("plan"), Owned::new(group_size));
        let (passes, count) = (trace::word(), trace::word());
        let is_uniform = |pass| passes * (DIGITS + 1) + pass;
        trace::for_range(0, passes, 1, |pass| {
            let totals = owned.zeros();
            owned.each(|own, digit| totals[own].set(plan.load(pass * DIGITS + digit)));
            let starts = owned.starts(team, &totals);
            owned.each(|own, digit| {
                plan.store(pass * DIGITS + digit, starts[own]);
                let has_all = totals[own].get().equals(count);
                trace::when(has_all, || plan.store(is_uniform(pass), 1.into()));
            });
        });
        trace::barrier(Scope::Group);
        trace::when(trace::local_id().equals(0.into()), || {
            let (turns, spare) = (Var::new(Val::from(0)), Var::new(Val::from(0)));
            let give_turn = |pass| {
                plan.store(passes * DIGITS + turns.get(), pass);
                turns.set(turns.get() + 1);
            };
            trace::for_range(0, passes, 1, |pass| {
                let varies = plan.load(is_uniform(pass)).equals(0.into());
                trace::branch(varies, || give_turn(pass), || spare.set(pass));
            });
            trace::when((turns.get() % 2).equals(1.into()), || give_turn(spare.get()));
            trace::for_range(turns.get(), passes, 1, |_| give_turn(passes));
        });
    })
}

/// Sets each of some indices, of so many words, to its own place. Its word is their number.
pub fn number((group_size, words): (u32, u32)) -> Kernel {
    trace::kernel("sort_number", group_size, || {
        let indices = Column::buffer("indices", words);
        let first = trace::group_id() * group_size + trace::local_id();
        trace::for_range(first, trace::word(), trace::group_count() * group_size, |index| {
            indices.store(index, &[index, 0.into()][..words as usize]);
        });
    })
}
