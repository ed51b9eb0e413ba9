//! Sums and extremes of whole arrays.
//!
//! A team reduces a block of 1,024 terms, and the results are reduced in blocks again. That is the
//! fixed order of [`Team::reduce`], since filling up a block with the identity changes nothing.

pub mod native;
mod rank;

pub use rank::{Extreme, Key, Ranking};
use zekit_compiler::ir::{Kernel, Reduction, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, LongVar, Memory, Team, Val, Var};

use super::Kind;
use super::traced::{Extent, Numbers, Stored, alone, long_word};

/// Words that a block's extreme takes: its rank and its index.
pub const RECORD_WORDS: u32 = 4;
/// Terms that are written out, so that many loads are under way at once.
const COPIES: u32 = 32;

/// What a kernel reduces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// Numbers of a [summand](Kind::summand) kind, to their sum.
    Summands(Kind),
    /// Elements, to a record of the first with the least rank.
    Elements {
        /// Whether they have 64 bits.
        is_wide: bool,
    },
    /// Such records, to one of them.
    Records,
}

/// One round of a reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    /// What it reduces.
    pub terms: Terms,
    /// Who reduces a block.
    pub team: Team,
    /// Work-items in a group.
    pub group_size: u32,
    /// In the last round, the most blocks that its only group reduces, and then their results.
    /// In any other, each team reduces one block.
    pub last_blocks: Option<u32>,
    /// Whether the terms are too many to stay in the cache.
    pub is_streaming: bool,
}

/// What the last round of an extreme stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Answer {
    Index,
    NarrowElement,
    WideElement,
}

/// Takes a piece of the terms, and all the results. Its words are how many terms the piece has and the index of its
/// first (two words), and for an extreme then an [`Answer`] and a [`Ranking`].
pub fn kernel(round: Round) -> Kernel {
    trace::kernel("reduce", round.group_size, || {
        trace::assume_short_indices();
        let (mut terms, results) = (Memory::buffer("terms"), Memory::buffer("results"));
        if round.is_streaming {
            terms = terms.streaming();
        }
        let job = Job { round, terms, results, length: trace::word(), first: long_word() };
        match round.terms {
            Terms::Summands(Kind::F32) => job.run(&Sum(sum_floats::<f32>)),
            Terms::Summands(Kind::F64) => job.run(&Sum(sum_floats::<f64>)),
            Terms::Summands(Kind::U32 | Kind::I32) => job.run(&Sum(sum_integers::<Val<u32>>)),
            Terms::Summands(Kind::U64 | Kind::I64) => job.run(&Sum(sum_integers::<Long>)),
            terms => {
                let (answer, is_wide) =
                    (trace::word(), terms != Terms::Elements { is_wide: false });
                job.run(&Least {
                    answer,
                    ranking: Ranking::read(is_wide, long_word),
                    first: job.first,
                });
            }
        }
    })
}

/// Up to 1,024 terms that one team reduces.
#[derive(Clone, Copy)]
struct Block {
    team: Team,
    terms: Terms,
    memory: Memory<u32>,
    start: Val<u32>,
    /// How many terms it has at most: a power of two.
    size: u32,
    extent: Extent,
    /// Where the group's blocks end, if they may all be whole.
    group_end: Option<Val<u32>>,
}

impl Block {
    /// Traces `work`, and for a group of whole blocks again without tests of the indices. It must
    /// hold no collective: in a branch, that would be a barrier that PoCL miscompiles.
    fn specialised(self, work: impl Fn(Self)) {
        match (self.group_end, self.extent) {
            (Some(end), Extent::Below(length)) => {
                Extent::either(end, length, |extent| work(Self { extent, ..self }));
            }
            _ => work(self),
        }
    }

    /// Visits this lane's share of the block's indices, in order, `width` neighbours at a time.
    fn visit(self, width: u32, mut visit: impl FnMut(Val<u32>)) {
        let step = width * self.team.width();
        let unrolled = (COPIES * self.team.width()).min(self.size);
        trace::for_range(0, self.size, unrolled, |offset| {
            let first = self.start + offset + self.team.lane() * width;
            (0..unrolled).step_by(step as usize).for_each(|at| visit(first + at));
        });
    }

    /// Visits this lane's share of the terms, in order. `filler` stands for any that do not exist.
    fn visit_terms<N: Stored>(self, filler: N, mut visit: impl FnMut(Val<u32>, N)) {
        let numbers = Numbers::<N>::over(self.memory);
        match self.extent {
            Extent::Whole => self.visit(4, |at| {
                (0..)
                    .zip(numbers.load_many::<4>(at))
                    .for_each(|(next, term)| visit(at + next, term));
            }),
            extent => self.visit(1, |at| visit(at, numbers.load_within(at, extent, filler))),
        }
    }
}

/// How one kind of term is reduced.
trait Reducer {
    /// Words in the result of a block.
    fn words(&self) -> u32;
    /// Reduces a block, and where `keeps` holds stores its result at an index of an array.
    fn reduce(&self, block: Block, keeps: Val<bool>, to: (Memory<u32>, Val<u32>));
    /// Stores what the caller asked for, given an array that starts with the result of all.
    fn answer(&self, result: Memory<u32>, to: Memory<u32>);
}

struct Job {
    round: Round,
    terms: Memory<u32>,
    results: Memory<u32>,
    length: Val<u32>,
    first: Long,
}

impl Job {
    fn run(&self, reducer: &dyn Reducer) {
        let Round { terms, team, group_size, last_blocks, .. } = self.round;
        let (teams, leads) = (group_size / team.width(), team.lane().equals(0.into()));
        let reduce_from = |first: Val<u32>, to: Memory<u32>, first_result: Val<u32>| {
            let (number, size, extent) =
                (first + team.index(), Team::BLOCK, Extent::Below(self.length));
            let (start, group_end) = (number * size, Some((first + teams) * size));
            let block = Block { team, terms, memory: self.terms, start, size, extent, group_end };
            reducer.reduce(block, leads & extent.has(start), (to, first_result + number));
        };
        let Some(most) = last_blocks else {
            let shift = Team::BLOCK.ilog2() as usize;
            let first_block = self.first.high << (32 - shift) | self.first.low >> shift;
            return reduce_from(trace::group_id() * teams, self.results, first_block);
        };
        let (parts, whole) = (
            Memory::local("parts", most * reducer.words()),
            Memory::local("whole", reducer.words()),
        );
        let blocks = self.length.div_ceil(Team::BLOCK);
        let next = Var::new(Val::from(0));
        trace::repeat_while(|| {
            let first = next.get();
            reduce_from(first, parts, 0.into());
            next.set(first + teams);
            (first + teams).is_below(blocks)
        });
        trace::barrier(Scope::Group);
        let terms = if matches!(terms, Terms::Summands(_)) { terms } else { Terms::Records };
        let (size, extent) = (most.next_power_of_two().max(team.width()), Extent::Below(blocks));
        let block =
            Block { team, terms, memory: parts, start: 0.into(), size, extent, group_end: None };
        reducer.reduce(block, trace::local_id().equals(0.into()), (whole, 0.into()));
        alone(|| reducer.answer(whole, self.results));
    }
}

struct Sum<N>(fn(Block) -> N);

impl<N: Stored> Reducer for Sum<N> {
    fn words(&self) -> u32 {
        N::WORDS
    }

    fn reduce(&self, block: Block, keeps: Val<bool>, (to, index): (Memory<u32>, Val<u32>)) {
        let sum = self.0(block);
        trace::when(keeps, || Numbers::over(to).store(index, sum));
    }

    fn answer(&self, result: Memory<u32>, to: Memory<u32>) {
        Numbers::over(to).store(0, Numbers::<N>::over(result).load(0).canonical());
    }
}

fn sum_floats<T: Float>(block: Block) -> Val<T>
where
    Val<T>: Stored + Real<Mask = Val<bool>>,
{
    let (numbers, nothing) = (Numbers::over(block.memory), Real::of(Reduction::Sum.identity()));
    let own = Var::new(nothing);
    block.specialised(|Block { team, start, size, extent, .. }| {
        let term = &mut |at| numbers.load_within(start + at, extent, nothing);
        own.set(team.own_share(Reduction::Sum, size, COPIES, term));
    });
    block.team.combine(Reduction::Sum, own.get())
}

fn sum_integers<N: Stored>(block: Block) -> N {
    let own = LongVar::new(0.into());
    block.specialised(|block| {
        block.visit_terms(N::zero(), |_, term| own.set((N::decode(own.get()) + term).encode()));
    });
    N::decode(match N::WORDS {
        1 => Long::unsigned(block.team.combine(Reduction::Sum, own.get().low)),
        _ => own.get().across(block.team, Reduction::Sum),
    })
}

struct Least {
    answer: Val<u32>,
    ranking: Ranking<Long>,
    /// The index of the piece's first element.
    first: Long,
}

impl Reducer for Least {
    fn words(&self) -> u32 {
        RECORD_WORDS
    }

    fn reduce(&self, block: Block, keeps: Val<bool>, (to, index): (Memory<u32>, Val<u32>)) {
        let is_wide = block.terms != Terms::Elements { is_wide: false };
        let trimmed = |rank: Long| Long { low: if is_wide { rank.low } else { 0.into() }, ..rank };
        let (highest, records) = (trimmed(i64::MAX.into()), Numbers::<Long>::over(block.memory));
        // If nothing is below the highest rank, the block's first term has it.
        let (least, place) = (LongVar::new(highest), Var::new(block.start));
        block.specialised(|block| {
            let offer = |at: Val<u32>, rank: Long| {
                let before = trimmed(least.get());
                let wins = rank.is_below(before) & block.extent.has(at);
                least.set(wins.select(rank, before));
                place.set(wins.select(at, place.get()));
            };
            let ranked = |at, element| offer(at, self.ranking.rank(element));
            match block.terms {
                Terms::Elements { is_wide: true } => block.visit_terms(Long::zero(), ranked),
                Terms::Elements { .. } => {
                    block.visit_terms(Stored::zero(), |at, high| {
                        ranked(at, Long { low: 0.into(), high })
                    });
                }
                _ => block.visit(1, |at| {
                    let extent = match block.extent {
                        Extent::Below(length) => Extent::Below(length * 2),
                        whole => whole,
                    };
                    offer(at, records.load_within(at * 2, extent, highest));
                }),
            }
        });
        let own = trimmed(least.get());
        let rank = trimmed(own.across(block.team, Reduction::Minimum));
        let place = own.equals(rank).select(place.get(), u32::MAX.into());
        let place = block.team.combine(Reduction::Minimum, place);
        trace::when(keeps, || {
            let found = match block.terms {
                Terms::Records => records.load(place * 2 + 1),
                _ => self.first + Long::unsigned(place),
            };
            Numbers::over(to).store_many(index * 2, [rank, found]);
        });
    }

    fn answer(&self, result: Memory<u32>, to: Memory<u32>) {
        let [rank, index] = Numbers::<Long>::over(result).load_many(0.into());
        let (element, is) =
            (self.ranking.element(rank), |it: Answer| self.answer.equals((it as u32).into()));
        trace::branch(
            is(Answer::NarrowElement),
            || to.store(0, element.high),
            || Numbers::over(to).store(0, is(Answer::Index).select(index, element)),
        );
    }
}
