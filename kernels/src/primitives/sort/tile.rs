//! Sorts one tile by one digit, in local memory.
//!
//! Each team owns a stretch of the tile and has a counter for each digit. Teams count their digits,
//! the counts become places, and then each team hands out its places in order.

use zekit_compiler::ir::Scope;
use zekit_compiler::number::{Mask, Number, Word};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use super::key::{Column, Held, Keys, Words};
use super::{DIGIT_BITS, DIGITS};

/// The bits in half a word, which is enough for any place in a tile.
const HALF: usize = 16;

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
        4 * ((self.teams() + 1) * DIGITS + self.exchange_words() + sums + 16)
    }

    fn teams(self) -> u32 {
        self.group_size / self.team.width()
    }

    /// Whether a counter, once it is a place, has room below that for a bit for each lane. Devices
    /// with such teams also have few registers, so their kernels roll loops and hold little.
    pub(super) fn is_narrow(self) -> bool {
        self.team.width() as usize <= HALF
    }

    /// Values lie behind the keys if teams are narrow. Otherwise they take the keys' place in turn.
    fn exchange_words(self) -> u32 {
        let (keys, values) = (self.keys.words, self.value_words);
        match self.is_narrow() {
            true => (self.tile() * keys).next_multiple_of(2) + self.tile() * values,
            false => self.tile() * keys.max(values),
        }
    }
}

/// The digits that a work-item does the group's bookkeeping for: some neighbours, one or none.
#[derive(Clone, Copy)]
pub(super) struct Owned {
    id: Val<u32>,
    group_size: u32,
}

impl Owned {
    pub fn new(group_size: u32) -> Self {
        Self { id: trace::local_id(), group_size }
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
            true => self.id.is_below(DIGITS.into()),
            false => true.into(),
        };
        trace::when(has_any, || {
            for own in 0..self.most() {
                visit(own as usize, self.id * self.most() + own);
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
#[derive(Clone, Copy)]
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
            exchange: Memory::local("exchange", tiling.exchange_words()),
        }
    }

    /// The same, for the body of a loop whose `counter` is below 2³¹. Compilers would otherwise work
    /// out every address before the loop, and run out of registers to keep them in.
    pub fn in_loop(self, counter: Val<u32>) -> Self {
        Self { owned: Owned { id: self.id() + (counter >> 31), ..self.owned }, ..self }
    }

    /// This work-item's place in its group.
    pub fn id(&self) -> Val<u32> {
        self.owned.id
    }

    fn team_index(&self) -> Val<u32> {
        self.id() / self.tiling.team.width()
    }

    /// Where elements of so many words are put in order.
    pub fn exchange(&self, words: u32) -> Column {
        Column { memory: self.exchange, words }
    }

    /// Where a narrow team's first value goes in the exchange.
    pub fn first_value(&self) -> u32 {
        (self.tiling.tile() * self.tiling.keys.words).div_ceil(self.tiling.value_words)
    }

    /// The places in the tile of the keys that this work-item ranks.
    pub fn sources(&self) -> Vec<Val<u32>> {
        let Tiling { team, items, .. } = self.tiling;
        let first = self.team_index() * (team.width() * items) + team.lane();
        (0..items).map(|item| first + item * team.width()).collect()
    }

    /// This work-item's elements of a tile that has `length` of them from `start`, and `padding`.
    pub fn load(&self, from: Column, start: Val<u32>, length: Val<u32>, padding: Words) -> Held {
        if self.tiling.is_narrow() {
            let load = |source: Val<u32>| {
                let words = from.load(start + source.at_most(length - 1)).into_iter().zip(&padding);
                words
                    .map(|(word, &padding)| source.is_below(length).select(word, padding))
                    .collect()
            };
            return Held::new(&self.sources().into_iter().map(load).collect::<Vec<_>>());
        }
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
            self.counters.store_many(self.id() * 4 + first, &[0.into(); 4]);
        }
    }

    /// Adds each team's count of `digit` to `sum`. `visit` gets the counter and the sum before it.
    fn each_counter(&self, digit: Val<u32>, sum: Var<u32>, visit: impl Fn(Val<u32>, Val<u32>)) {
        let teams = self.tiling.teams();
        let batch = if self.tiling.is_narrow() { teams.min(4) } else { teams };
        trace::for_range(0, teams, batch, |first| {
            let counters = (0..batch).map(|team| digit + first * DIGITS + team * DIGITS);
            let counters: Vec<_> = counters.map(|at| (at, self.counters.load(at))).collect();
            for (counter, count) in counters {
                visit(counter, sum.get());
                sum.set(sum.get() + count);
            }
        });
    }

    /// Counts the tile's `digits`, and returns how many there are of each that this work-item owns.
    pub fn count(&self, digits: &[Val<u32>]) -> Vec<Var<u32>> {
        for &digit in digits {
            self.counters.atomic_add(self.team_index() * DIGITS + digit, 1.into());
        }
        trace::barrier(Scope::Group);
        let counts = self.owned.zeros();
        self.owned.each(|own, digit| {
            self.each_counter(digit, counts[own], |_, _| {});
        });
        counts
    }

    /// Turns the counters into places, and returns where each owned digit starts in the tile.
    pub fn lay_out(&self, counts: &[Var<u32>]) -> Vec<Val<u32>> {
        let starts = self.owned.starts(self.tiling.team, counts);
        self.owned.each(|own, digit| {
            self.each_counter(digit, Var::new(starts[own]), |counter, place| {
                self.counters
                    .store(counter, if self.tiling.is_narrow() { place << HALF } else { place });
            });
        });
        trace::barrier(Scope::Group);
        starts
    }

    /// Stores `keys` in the exchange in the order of their `digits`, and returns their places.
    /// Each place is also given to `follow` at once, with the number of its key.
    pub fn arrange(
        &self,
        keys: &[Words],
        digits: &[Val<u32>],
        follow: impl Fn(usize, Val<u32>),
    ) -> Vec<Val<u32>> {
        let place = |(item, (key, &digit)): (usize, (&Words, &Val<u32>))| {
            let counter = self.team_index() * DIGITS + digit;
            let place = match self.tiling.is_narrow() {
                true => self.claim_by_marking(counter),
                false => self.claim_by_matching(counter, digit),
            };
            self.exchange(self.tiling.keys.words).store(place, key);
            follow(item, place);
            place
        };
        keys.iter().zip(digits).enumerate().map(place).collect()
    }

    /// Gives the lanes that share a counter its next places, in their order. Each leaves its bit
    /// in the counter for the others to see, which needs no ballot.
    fn claim_by_marking(&self, counter: Val<u32>) -> Val<u32> {
        let below = self.tiling.team.lanes_below();
        self.counters.atomic_add(counter, below + (1 + (1 << HALF)));
        trace::barrier(Scope::SubGroup);
        let word = self.counters.load(counter);
        trace::barrier(Scope::SubGroup);
        // The complement of the lanes below is this lane's bit, negated.
        self.counters.atomic_add(counter, !below);
        (word >> HALF) - ((word & !below) << HALF).count_ones()
    }

    /// The same by ballots. The last of those lanes takes places for them all.
    fn claim_by_matching(&self, counter: Val<u32>, digit: Val<u32>) -> Val<u32> {
        let team = self.tiling.team;
        let peers = team.matching(digit, DIGIT_BITS);
        let before = (peers & team.lanes_below()).count_ones();
        let (last, first_place) = (Val::from(31) - peers.leading_zeros(), Var::new(Val::from(0)));
        trace::when(team.lane().equals(last), || {
            first_place.set(self.counters.atomic_add(counter, before + 1));
        });
        team.shuffle(first_place.get(), last) + before
    }
}
