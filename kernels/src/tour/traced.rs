//! Ants as a kernel.

use zekit_compiler::ir::{Kernel, Reduction, Scope};
use zekit_compiler::number::{Mask, Number, Word as _};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use super::ant::{self, Arrays, Orders, SCRATCH_ARRAYS};
use super::atlas::{Chart, Shape};
use super::machine::{Machine, Variable};

/// Ants in a group, where each is one work-item.
const LONE_ANTS: u32 = 32;

type Word = Val<u32>;

/// Runs an ant on each team of `lanes` work-items, which is 1 or a power of two up to the size of a
/// sub-group. A wider team is a whole group, and needs a device with forward progress.
///
/// Its buffers are the atlas's table and candidates, the trails' weights and guide,
/// [`SCRATCH_ARRAYS`] words for each ant and city, and two words for each ant's cost. Its words are
/// the atlas's cities and width, the [`Orders`], the first ant's number, and how many there are.
pub fn kernel(shape: Shape, lanes: u32) -> Kernel {
    let group_size = if lanes == 1 { LONE_ANTS } else { lanes };
    trace::kernel("ants", group_size, || {
        let [table, candidates, weights, guide, scratch, costs] =
            ["table", "candidates", "weights", "guide", "scratch", "costs"].map(Memory::buffer);
        let [cities, width] = [(); 2].map(|()| trace::word());
        let orders = Orders::<()>::default().map(|()| trace::word());
        let [first, count] = [(); 2].map(|()| trace::word());
        let machine = Lanes(Team::new(lanes));
        let place = match lanes {
            1 => trace::group_id() * LONE_ANTS + trace::local_id(),
            _ => trace::group_id(),
        };
        trace::when(place.is_below(count), || {
            let start = |at| (place * SCRATCH_ARRAYS as u32 + at as u32) * cities;
            let scratch = std::array::from_fn(|at| (scratch, start(at)));
            let chart = Chart { shape, cities, width, table, candidates };
            let arrays = Arrays { weights, guide, scratch };
            let [low, high] = ant::run(machine, chart, arrays, orders, first + place);
            machine.alone(|| {
                costs.store(place * 2, low);
                costs.store(place * 2 + 1, high);
            });
        });
    })
}

#[derive(Clone, Copy)]
struct Lanes(Team);

impl Lanes {
    /// Orders `body` after all that the team has read, and before all that it will.
    fn fenced(self, body: impl FnOnce()) {
        let fence = || (self.0.width() > 1).then(|| trace::barrier(Scope::SubGroup));
        fence();
        body();
        fence();
    }

    fn each(self, count: Word, body: impl FnOnce(Word)) {
        trace::for_range(self.0.lane(), count, self.0.width(), body);
    }

    /// Has `round` see each lane's term, a team's width at a time, for as long as it returns true.
    /// It also gets the first lane's index. Terms from `count` on are 0.
    fn rounds(
        self,
        count: Word,
        term: impl Fn(Word) -> Word,
        round: impl FnOnce(Word, Word) -> Val<bool>,
    ) {
        let next = Var::new(0.into());
        trace::repeat_while(|| {
            let (start, index) = (next.get(), next.get() + self.0.lane());
            let own = Self::only_if(index.is_below(count), 0.into(), || term(index));
            next.set(start + self.0.width());
            round(start, own) & next.get().is_below(count)
        });
    }
}

impl Variable<Word> for Var<u32> {
    fn get(&self) -> Word {
        Var::get(*self)
    }

    fn set(&self, value: Word) {
        Var::set(*self, value);
    }
}

impl Machine for Lanes {
    type Word = Word;
    type Real = Val<f32>;
    type Variable = Var<u32>;
    type Table = Memory<u32>;
    /// A buffer, and where the array starts in it.
    type Scratch = (Memory<u32>, Word);

    fn variable(value: Word) -> Var<u32> {
        Var::new(value)
    }

    fn read(table: Memory<u32>, index: Word) -> Word {
        table.load(index)
    }

    fn load((buffer, start): Self::Scratch, index: Word) -> Word {
        buffer.load(start + index)
    }

    fn store((buffer, start): Self::Scratch, index: Word, value: Word) {
        buffer.store(start + index, value);
    }

    fn whole(number: Val<f32>) -> Word {
        number.truncate().bitcast()
    }

    fn branch(condition: Val<bool>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        trace::branch(condition, then, otherwise);
    }

    fn repeat_while(body: impl FnMut() -> Val<bool>) {
        trace::repeat_while(body);
    }

    fn has_time(self) -> Val<bool> {
        true.into()
    }

    fn lane(self) -> Self {
        Self(Team::SOLO)
    }

    fn alone(self, body: impl FnOnce()) {
        self.fenced(|| trace::when(self.0.lane().equals(0.into()), body));
    }

    fn spread(self, count: Word, body: impl Fn(Word)) {
        self.fenced(|| self.each(count, body));
    }

    fn first(self, count: Word, find: impl Fn(Word) -> Word) -> Word {
        let found = Var::new(0.into());
        self.rounds(count, find, |_, own| {
            // If no lane has found anything, any lane's 0 will do.
            let finders = self.0.ballot(!own.equals(0.into()));
            found.set(self.0.shuffle(own, finders.trailing_zeros()));
            finders.equals(0.into())
        });
        found.get()
    }

    fn least(self, count: Word, term: impl Fn(Word) -> Word) -> Word {
        let least = Var::new(u32::MAX.into());
        self.each(count, |index| least.set(term(index).at_most(least.get())));
        self.0.combine(Reduction::Minimum, least.get())
    }

    fn sum(self, count: Word, term: impl Fn(Word) -> Word) -> [Word; 2] {
        let add = |[low, high]: [Word; 2], term: Word| {
            [low + term, (low + term).is_below(term).select(high + 1, high)]
        };
        let [low, high] = [(); 2].map(|()| Var::new(Word::from(0)));
        self.each(count, |index| {
            let sum = add([low.get(), high.get()], term(index));
            low.set(sum[0]);
            high.set(sum[1]);
        });
        // In halves, the lanes' low words cannot overflow.
        let [lower, upper, high] = [low.get() & 0xffff, low.get() >> 16, high.get()]
            .map(|part| self.0.combine(Reduction::Sum, part));
        add([upper << 16, high + (upper >> 16)], lower)
    }

    fn roulette(self, count: Word, random: Word, weight: impl Fn(Word) -> Word) -> Word {
        let [total, before, passed] = [(); 3].map(|()| Var::new(Word::from(0)));
        self.each(count, |index| total.set(total.get() + weight(index)));
        let ball = random.mul_high(self.0.combine(Reduction::Sum, total.get()));
        self.rounds(count, weight, |start, own| {
            let through = before.get() + self.0.scan(Reduction::Sum, own);
            passed.set(start + self.0.ballot(through.is_at_most(ball)).count_ones());
            before.set(self.0.shuffle(through, self.0.width() - 1));
            before.get().is_at_most(ball)
        });
        passed.get().at_most(count)
    }
}
