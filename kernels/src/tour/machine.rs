//! Branches, loops and memory, for logic that is to be both plain Rust and IR.

use zekit_compiler::number::{Integer, Number, Real, Word};

/// The result of a machine's comparisons.
pub type Truth<M> = <<M as Machine>::Word as Number>::Mask;

/// A variable, which carries a value out of a branch or round a loop.
pub trait Variable<W> {
    fn get(&self) -> W;
    fn set(&self, value: W);
}

/// Runs one ant: a thread, a work-item, or a team of work-items that all take the same branches.
pub trait Machine: Copy {
    type Word: Word;
    type Real: Real<Word = Self::Word, Bits = Self::Word, Mask = Truth<Self>>;
    type Variable: Variable<Self::Word>;
    /// An array that nothing writes.
    type Table: Copy;
    /// An array of the ant's own. It is written only within [`spread`](Self::spread) and
    /// [`alone`](Self::alone).
    type Scratch: Copy;

    fn variable(value: Self::Word) -> Self::Variable;
    fn read(table: Self::Table, index: Self::Word) -> Self::Word;
    fn load(scratch: Self::Scratch, index: Self::Word) -> Self::Word;
    fn store(scratch: Self::Scratch, index: Self::Word, value: Self::Word);
    /// The whole part of a number from 0 to 2³⁰.
    fn whole(number: Self::Real) -> Self::Word;

    fn branch(condition: Truth<Self>, then: impl FnOnce(), otherwise: impl FnOnce());
    /// Runs `body` once, and again for as long as it returns true.
    fn repeat_while(body: impl FnMut() -> Truth<Self>);
    /// Whether the ant may go on. It is asked often.
    fn has_time(self) -> Truth<Self>;

    /// The same machine for use within `spread`, `first` and `fold`, where lanes part ways.
    fn lane(self) -> Self;
    /// Runs `body` once, however many lanes there are.
    fn alone(self, body: impl FnOnce());
    /// Runs `body` for each index below `count`, in any order.
    fn spread(self, count: Self::Word, body: impl Fn(Self::Word));
    /// The first of `find(0), …, find(count - 1)` that is not 0, or else 0.
    fn first(self, count: Self::Word, find: impl Fn(Self::Word) -> Self::Word) -> Self::Word;
    /// The least of `term(0), …, term(count - 1)`.
    fn least(self, count: Self::Word, term: impl Fn(Self::Word) -> Self::Word) -> Self::Word;
    /// Their sum, as its low and high word.
    fn sum(self, count: Self::Word, term: impl Fn(Self::Word) -> Self::Word) -> [Self::Word; 2];
    /// An index below `count`, with a chance that follows its weight, or `count` if all are 0. The
    /// weights' sum must fit a word.
    fn roulette(
        self,
        count: Self::Word,
        random: Self::Word,
        weight: impl Fn(Self::Word) -> Self::Word,
    ) -> Self::Word;

    #[inline(always)]
    fn of(value: u32) -> Self::Word {
        Integer::of(value.into())
    }

    #[inline(always)]
    fn when(condition: Truth<Self>, then: impl FnOnce()) {
        Self::branch(condition, then, || {});
    }

    /// `then()` where `condition` holds, which is computed only there, and elsewhere `otherwise`.
    #[inline(always)]
    fn only_if(
        condition: Truth<Self>,
        otherwise: Self::Word,
        then: impl FnOnce() -> Self::Word,
    ) -> Self::Word {
        let result = Self::variable(otherwise);
        Self::when(condition, || result.set(then()));
        result.get()
    }
}
