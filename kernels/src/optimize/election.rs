//! Finding the best standing, in a kernel.

use std::marker::PhantomData;

use zekit_compiler::ir::{Kernel, Reduction, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val, Var};

use super::control::Controls;
use super::{Shape, Standing};

pub type Traced<T> = Standing<Val<T>>;

/// Standings in an array of words: the rank's, low first, then the tag.
#[derive(Clone, Copy)]
pub struct Table<T> {
    memory: Memory<u32>,
    /// Standings that come before this table.
    start: Val<u32>,
    precision: PhantomData<T>,
}

impl<T: Float> Table<T> {
    const WORDS: u32 = size_of::<Standing<T>>() as u32 / 4;

    pub fn new(memory: Memory<u32>) -> Self {
        Self { memory, start: 0.into(), precision: PhantomData }
    }

    pub fn local(name: &'static str, count: u32) -> Self {
        Self::new(Memory::local(name, count * Self::WORDS))
    }

    pub fn get(self, index: Val<u32>) -> Traced<T> {
        let (at, widen) = ((self.start + index) * Self::WORDS, Val::<T>::widen);
        if T::IS_DOUBLE {
            let [low, high, tag] = [0, 1, 2].map(|word| self.memory.load(at + word));
            return Standing { rank: widen(high) << 32 | widen(low), tag };
        }
        let pair = self.memory.load_many(at, 2);
        Standing { rank: widen(pair[0]), tag: pair[1] }
    }

    pub fn set(self, index: Val<u32>, Standing { rank, tag }: Traced<T>) {
        let (at, low_word) = ((self.start + index) * Self::WORDS, Val::<T>::low_word);
        if !T::IS_DOUBLE {
            return self.memory.store_many(at, &[low_word(rank), tag]);
        }
        for (word, value) in (0..).zip([low_word(rank), low_word(rank >> 32), tag]) {
            self.memory.store(at + word, value);
        }
    }

    /// The part from `index` on.
    pub fn from(self, index: Val<u32>) -> Self {
        Self { start: self.start + index, ..self }
    }

    /// The best of the standings `first, first + step, …` below `count`.
    fn best_among(self, first: Val<u32>, count: Val<u32>, step: u32) -> Traced<T> {
        let best = Held::new(Standing::last());
        trace::for_range(first, count, step, |index| best.offer(self.get(index)));
        best.get()
    }

    /// The best of the first `count` standings, which each team finds for itself.
    pub fn best(self, team: Team, count: Val<u32>) -> Traced<T> {
        best_in(team, self.best_among(team.lane(), count, team.width()))
    }
}

/// A standing in variables.
#[derive(Clone, Copy)]
pub struct Held<T: Float>(Var<T::Unsigned>, Var<u32>);

impl<T: Float> Held<T> {
    pub fn new(standing: Traced<T>) -> Self {
        Self(Var::new(standing.rank), Var::new(standing.tag))
    }

    pub fn get(self) -> Traced<T> {
        Standing { rank: self.0.get(), tag: self.1.get() }
    }

    pub fn set(self, standing: Traced<T>) {
        self.0.set(standing.rank);
        self.1.set(standing.tag);
    }

    /// Keeps the better one.
    pub fn offer(self, standing: Traced<T>) {
        self.set(standing.better(self.get()));
    }
}

/// The best of one standing from each lane.
fn best_in<T: Float>(team: Team, own: Traced<T>) -> Traced<T> {
    let rank = team.combine(Reduction::Minimum, own.rank);
    let tag = own.rank.equals(rank).select(own.tag, Traced::<T>::last().tag);
    Standing { rank, tag: team.combine(Reduction::Minimum, tag) }
}

/// The best of one standing from each work-item of the group.
pub fn best_in_group<T: Float>(sub_group: Team, group_size: u32, own: Traced<T>) -> Traced<T> {
    let count = group_size / sub_group.width();
    let table = Table::<T>::local("winners", count);
    let winner = best_in(sub_group, own);
    trace::when(sub_group.lane().equals(0.into()), || table.set(sub_group.index(), winner));
    trace::barrier(Scope::Group);
    table.best(sub_group, count.into())
}

/// Entries at the start of the `standings` buffer, where each step leaves the best standing that it
/// began with. A submission has fewer steps than this.
pub const TRAIL: u32 = 4096;

/// A kernel for one group that copies out the best point, and the trail with its standing added.
///
/// Its buffers are `points`, `standings`, `control`, `point` and `trail`. Its words are the
/// population, how many standings come before the current ones, and the submission's first step.
pub fn report<T: Float>(shape: Shape, sub_group: Team, group_size: u32) -> Kernel {
    trace::kernel("report", group_size, || {
        let (points, standings) = (Memory::<T>::buffer("points"), Memory::buffer("standings"));
        let count = Controls::<T>::read(Memory::buffer("control")).count;
        let (point, trail) = (Memory::<T>::buffer("point"), Table::new(Memory::buffer("trail")));
        let [population, current, first] = [(); 3].map(|()| trace::word());
        let (standings, lane) = (Table::<T>::new(standings), trace::local_id());
        let own = standings.from(current).best_among(lane, population, group_size);
        let best = best_in_group(sub_group, group_size, own);
        trace::for_range(lane, shape.dimensions, group_size, |at| {
            point.store(at, points.load(best.row() * shape.stride + at));
        });
        trace::for_range(lane + 1, count, group_size, |step| {
            trail.set(step - 1, standings.get(first + step));
        });
        trace::when(lane.equals(0.into()), || trail.set(count - 1, best));
    })
}
