//! Sorts one tile by one digit, in local memory.
//!
//! Each team owns a stretch of the tile and has a counter for each digit. Teams count their digits,
//! the counts become places, and then each team hands out its places in order.

use zekit_compiler::ir::Scope;
use zekit_compiler::number::{Number, Word};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use super::key::{Column, Held, Keys, Words};
use super::{DIGIT_BITS, DIGITS};

/// How a group holds a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    /// The keys.
    pub keys: Keys,
    /// Words in a value: 0, 1 or 2.
    pub value_words: u32,
    /// Work-items in a group: a multiple of the team's width, and a power of two if below 256.
    pub group_size: u32,
    /// Work-items that rank their keys together.
    pub team: Team,
    /// Keys for each work-item.
    pub items: u32,
    /// Groups that should fit a compute unit at once.
    pub resident_groups: u32,
    /// Whether an array may have 2³¹ words or more.
    pub is_long: bool,
}

impl Tiling {
    /// Keys in a tile.
    pub fn tile(self) -> u32 {
        self.group_size * self.items
    }

    /// Bytes of local memory that a group takes at most.
    pub fn local_bytes(self) -> u32 {
        let sums = self.teams().next_multiple_of(8);
        4 * ((self.teams() + 1) * DIGITS + self.tile() * self.widest() + sums + 16)
    }

    fn teams(self) -> u32 {
        self.group_size / self.team.width()
    }

    fn widest(self) -> u32 {
        self.keys.words.max(self.value_words)
    }
}

/// The digits that a work-item does the group's bookkeeping for: some neighbours, one or none.
#[derive(Clone, Copy)]
pub(super) struct Owned {
    group_size: u32,
}

impl Owned {
    pub fn new(group_size: u32) -> Self {
        Self { group_size }
    }

    fn most(self) -> u32 {
        DIGITS.div_ceil(self.group_size)
    }

    /// A zero for each.
    pub fn zeros(self) -> Vec<Var<u32>> {
        (0..self.most()).map(|_| Var::new(0.into())).collect()
    }

    /// Calls `visit` with the number of each among this work-item's own, and the digit.
    pub fn each(self, mut visit: impl FnMut(usize, Val<u32>)) {
        let has_any = match self.group_size > DIGITS {
            true => trace::local_id().is_below(DIGITS.into()),
            false => true.into(),
        };
        trace::when(has_any, || {
            for own in 0..self.most() {
                visit(own as usize, trace::local_id() * self.most() + own);
            }
        });
    }

    /// The sum of the `counts` of all lower digits, for each of these. It holds a barrier.
    pub fn starts(self, team: Team, counts: &[Var<u32>]) -> Vec<Val<u32>> {
        let counts: Vec<_> = counts.iter().map(|count| count.get()).collect();
        let own = counts.iter().fold(Val::from(0), |sum, &count| sum + count);
        let mut next = team.group_sums(own).before;
        let mut advance = |count| {
            let start = next;
            next = next + count;
            start
        };
        counts.into_iter().map(&mut advance).collect()
    }
}

/// A group's local memory.
pub(super) struct Tile {
    tiling: Tiling,
    pub owned: Owned,
    counters: Memory<u32>,
    exchange: Memory<u32>,
}

impl Tile {
    pub fn new(tiling: Tiling) -> Self {
        trace::resident_groups(tiling.resident_groups);
        if !tiling.is_long {
            trace::assume_short_indices();
        }
        Self {
            tiling,
            owned: Owned::new(tiling.group_size),
            counters: Memory::local("counters", tiling.teams() * DIGITS),
            exchange: Memory::local("exchange", tiling.tile() * tiling.widest()),
        }
    }

    /// Where elements of so many words are put in order.
    pub fn exchange(&self, words: u32) -> Column {
        Column { memory: self.exchange, words }
    }

    /// The places in the tile of the keys that this work-item ranks.
    pub fn sources(&self) -> Vec<Val<u32>> {
        let Tiling { team, items, .. } = self.tiling;
        let first = team.index() * (team.width() * items) + team.lane();
        (0..items).map(|item| first + item * team.width()).collect()
    }

    /// This work-item's elements of a tile that has `length` of them from `start`, and `padding`.
    pub fn load(&self, from: Column, start: Val<u32>, length: Val<u32>, padding: Words) -> Held {
        let (held, sources) =
            (Held::new(&vec![padding; self.tiling.items as usize]), self.sources());
        self.guarded(length, |is_within| {
            for (item, &source) in sources.iter().enumerate() {
                trace::when(is_within(source), || held.set(item, &from.load(start + source)));
            }
        });
        held
    }

    /// Traces `access` with a test for being among the first `length`, and apart for a full tile.
    pub fn guarded(&self, length: Val<u32>, access: impl Fn(&dyn Fn(Val<u32>) -> Val<bool>)) {
        trace::branch(
            length.is_at_least(self.tiling.tile().into()),
            || access(&|_| true.into()),
            || access(&|place| place.is_below(length)),
        );
    }

    /// Zeroes the counters. A barrier must follow.
    pub fn clear(&self) {
        let (words, size) = (self.tiling.teams() * DIGITS, self.tiling.group_size);
        for first in (0..words).step_by(4 * size as usize) {
            self.counters.store_many(trace::local_id() * 4 + first, &[0.into(); 4]);
        }
    }

    /// Counts the tile's `digits`, and returns how many there are of each that this work-item owns.
    pub fn count(&self, digits: &[Val<u32>]) -> Vec<Var<u32>> {
        for &digit in digits {
            self.counters.atomic_add(self.tiling.team.index() * DIGITS + digit, 1.into());
        }
        trace::barrier(Scope::Group);
        let counts = self.owned.zeros();
        self.owned.each(|own, digit| {
            let of_team = |team| self.counters.load(digit + team * DIGITS);
            counts[own]
                .set((0..self.tiling.teams()).fold(0.into(), |sum, team| sum + of_team(team)));
        });
        counts
    }

    /// Turns the counters into places, and returns where each owned digit starts in the tile.
    pub fn lay_out(&self, counts: &[Var<u32>]) -> Vec<Val<u32>> {
        let starts = self.owned.starts(self.tiling.team, counts);
        self.owned.each(|own, digit| {
            let counters = (0..self.tiling.teams()).map(|team| digit + team * DIGITS);
            let counters: Vec<_> = counters.map(|at| (at, self.counters.load(at))).collect();
            counters.into_iter().fold(starts[own], |next, (counter, count)| {
                self.counters.store(counter, next);
                next + count
            });
        });
        trace::barrier(Scope::Group);
        starts
    }

    /// Stores `keys` in the exchange in the order of their `digits`, and returns their places.
    pub fn arrange(&self, keys: &[Words], digits: &[Val<u32>]) -> Vec<Val<u32>> {
        let (team, exchange) = (self.tiling.team, self.exchange(self.tiling.keys.words));
        let place = |(key, &digit): (&Words, &Val<u32>)| {
            let counter = team.index() * DIGITS + digit;
            let peers = team.matching(digit, DIGIT_BITS);
            let before = (peers & team.lanes_below()).count_ones();
            // The last of the lanes with this digit takes places for them all.
            let last = Val::from(31) - peers.leading_zeros();
            let first_place = Var::new(Val::from(0));
            trace::when(team.lane().equals(last), || {
                first_place.set(self.counters.atomic_add(counter, before + 1));
            });
            let place = team.shuffle(first_place.get(), last) + before;
            exchange.store(place, key);
            place
        };
        keys.iter().zip(digits).map(place).collect()
    }
}
