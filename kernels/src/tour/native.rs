//! An ant on one of the host's cores.

use std::cell::Cell;
use std::num::Wrapping;

use super::ant::{self, Arrays, Orders, SCRATCH_ARRAYS};
use super::atlas::{Atlas, Chart};
use super::machine::{Machine, Variable};
use super::trails::{MAX_CANDIDATES, Trails};

/// A look at the clock costs about as much as a turn of an ant's loops.
const TURNS_PER_LOOK: u32 = 256;

type Word = Wrapping<u32>;

/// Sends out the ant with this `number`, and gives the cost of its tour, which is at the start of
/// `scratch`. That has [`SCRATCH_ARRAYS`] words for each city. Once `is_late`, the ant finishes its
/// tour in a hurry.
pub fn native(
    atlas: &Atlas,
    trails: &Trails,
    orders: Orders<u32>,
    number: u32,
    scratch: &mut [u32],
    is_late: &dyn Fn() -> bool,
) -> u64 {
    let cities = atlas.cities as usize;
    let scratch = Cell::from_mut(scratch).as_slice_of_cells();
    let arrays = Arrays {
        weights: trails.weights(),
        guide: trails.guide(),
        scratch: std::array::from_fn::<_, SCRATCH_ARRAYS, _>(|at| {
            &scratch[at * cities..][..cities]
        }),
    };
    let thread = Thread { turns: &Cell::new(0), is_late };
    let [low, high] =
        ant::run(thread, chart(atlas), arrays, orders.map(Wrapping), Wrapping(number));
    u64::from(high.0) << 32 | u64::from(low.0)
}

#[inline(always)]
pub(super) fn chart(atlas: &Atlas) -> Chart<Thread<'_>> {
    Chart {
        shape: atlas.shape,
        cities: Wrapping(atlas.cities),
        width: Wrapping(atlas.width),
        table: &atlas.table,
        candidates: &atlas.candidates,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Thread<'a> {
    turns: &'a Cell<u32>,
    is_late: &'a dyn Fn() -> bool,
}

impl Variable<Word> for Cell<Word> {
    #[inline(always)]
    fn get(&self) -> Word {
        Cell::get(self)
    }

    #[inline(always)]
    fn set(&self, value: Word) {
        Cell::set(self, value);
    }
}

impl<'a> Machine for Thread<'a> {
    type Word = Word;
    type Real = f32;
    type Variable = Cell<Word>;
    type Table = &'a [u32];
    type Scratch = &'a [Cell<u32>];

    #[inline(always)]
    fn variable(value: Word) -> Cell<Word> {
        Cell::new(value)
    }

    #[inline(always)]
    fn read(table: &[u32], index: Word) -> Word {
        Wrapping(table[index.0 as usize])
    }

    #[inline(always)]
    fn load(scratch: &[Cell<u32>], index: Word) -> Word {
        Wrapping(scratch[index.0 as usize].get())
    }

    #[inline(always)]
    fn store(scratch: &[Cell<u32>], index: Word, value: Word) {
        scratch[index.0 as usize].set(value.0);
    }

    #[inline(always)]
    fn whole(number: f32) -> Word {
        Wrapping(number as u32)
    }

    #[inline(always)]
    fn branch(condition: bool, then: impl FnOnce(), otherwise: impl FnOnce()) {
        if condition { then() } else { otherwise() }
    }

    #[inline(always)]
    fn repeat_while(mut body: impl FnMut() -> bool) {
        while body() {}
    }

    #[inline(always)]
    fn has_time(self) -> bool {
        // Once it is late the count stands still, so that every later call says so too.
        let turns = self.turns.get().wrapping_add(1);
        let has_time = !(turns.is_multiple_of(TURNS_PER_LOOK) && (self.is_late)());
        self.turns.set(turns.wrapping_sub((!has_time).into()));
        has_time
    }

    #[inline(always)]
    fn lane(self) -> Self {
        self
    }

    #[inline(always)]
    fn alone(self, body: impl FnOnce()) {
        body();
    }

    #[inline(always)]
    fn spread(self, count: Word, body: impl Fn(Word)) {
        for index in 0..count.0 {
            body(Wrapping(index));
        }
    }

    #[inline(always)]
    fn first(self, count: Word, find: impl Fn(Word) -> Word) -> Word {
        for index in 0..count.0 {
            let found = find(Wrapping(index));
            if found.0 != 0 {
                return found;
            }
        }
        Wrapping(0)
    }

    #[inline(always)]
    fn least(self, count: Word, term: impl Fn(Word) -> Word) -> Word {
        (0..count.0).fold(Wrapping(u32::MAX), |least, index| least.min(term(Wrapping(index))))
    }

    #[inline(always)]
    fn sum(self, count: Word, term: impl Fn(Word) -> Word) -> [Word; 2] {
        let sum: u64 = (0..count.0).map(|index| u64::from(term(Wrapping(index)).0)).sum();
        [sum, sum >> 32].map(|word| Wrapping(word as u32))
    }

    #[inline(always)]
    fn roulette(self, count: Word, random: Word, weight: impl Fn(Word) -> Word) -> Word {
        let (mut sums, mut total) = ([0; MAX_CANDIDATES as usize], 0);
        let sums = &mut sums[..count.0 as usize];
        for (index, sum) in (0..).zip(&mut *sums) {
            total += weight(Wrapping(index)).0;
            *sum = total;
        }
        let ball = ((u64::from(random.0) * u64::from(total)) >> 32) as u32;
        Wrapping(sums.iter().map(|&sum| u32::from(sum <= ball)).sum())
    }
}
