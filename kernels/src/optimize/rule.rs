//! What an algorithm must say.

use zekit_compiler::number::{Integer, Real};

use super::Standing;
use super::draws::Ration;

/// An algorithm's numeric options, in the form that its [`Rule::coordinate`] wants.
pub type Parameters<R> = [R; 3];

/// The population as it stood when the generation began.
pub trait Peers<R: Real> {
    /// How many individuals there are.
    fn population(&self) -> R::Word;
    /// How many coordinates a point has.
    fn dimensions(&self) -> u32;
    /// Any individual's standing.
    fn standing(&self, individual: R::Word) -> Standing<R>;
    /// The best standing.
    fn leader(&self) -> Standing<R>;
}

/// What one candidate is made from.
#[derive(Clone, Copy)]
pub struct Plan<W> {
    /// Four rows.
    pub parents: [W; 4],
    /// One coordinate that the rule may treat specially.
    pub marked: W,
}

/// What one coordinate of a candidate is made from.
#[derive(Clone, Copy)]
pub struct Gene<R: Real> {
    /// That coordinate of each parent.
    pub parents: [R; 4],
    /// The [pull](super::attraction) on the first parent, if the rule [has one](Rule::IS_ATTRACTED).
    pub pull: R,
    /// The lower bound.
    pub lower: R,
    /// The upper bound. Its distance from the lower one is finite.
    pub upper: R,
    /// Its [ration](Rule::RATION) of random bits, extended with zeros.
    pub random: R::Word,
    /// Whether this is [`Plan::marked`].
    pub is_marked: R::Mask,
}

/// An algorithm. Generation 0 needs no rule: its candidates are uniform, and all are adopted.
pub trait Rule: Send + Sync + 'static {
    /// The name of its kernel.
    const NAME: &'static str;
    /// Rows for each individual, at most four: individual `i` owns those from `i * ROWS`.
    const ROWS: u32;
    /// The smallest population that it works with.
    const MIN_POPULATION: u32;
    /// How many random bits it needs for a coordinate.
    const RATION: Ration;
    /// Whether [`plan`](Self::plan) reads its random words.
    const PLANS_AT_RANDOM: bool;
    /// Whether later generations read a candidate that was not adopted. If so, generation 0 also
    /// fills each individual's first row with a uniform point, as where it came from.
    const REMEMBERS_PATH: bool;
    /// Whether better neighbours pull on an individual's best point, which is then its first parent.
    const IS_ATTRACTED: bool = false;

    /// The note that an individual starts with, when its best row is its first.
    const FIRST_NOTE: u64;

    /// The row for the next candidate: never the best row, nor a parent of anybody else.
    fn destination<R: Real>(individual: R::Word, own: Standing<R>) -> R::Word;

    /// Chooses the parents.
    fn plan<R: Real>(
        individual: R::Word,
        own: Standing<R>,
        random: [R::Word; 4],
        peers: &impl Peers<R>,
    ) -> Plan<R::Word>;

    /// How strongly a better neighbour pulls, above 0 and at most 1, given the mean square of their
    /// differences as shares of each coordinate's range.
    #[inline(always)]
    fn attraction<R: Real>(_mean_square: R, _: Parameters<R>) -> R {
        R::of(1.0)
    }

    /// One coordinate of the candidate, within its bounds.
    fn coordinate<R: Real>(gene: Gene<R>, parameters: Parameters<R>) -> R;

    /// Whether a candidate of this rank replaces the best point.
    fn adopts<R: Real>(own: Standing<R>, rank: R::Bits) -> R::Mask;

    /// The note once the candidate is in the individual's `slot`th row.
    fn next_note<R: Real>(own: Standing<R>, slot: R::Word) -> R::Word;

    /// Whether a standing from outside is one that this individual could have.
    fn is_possible(individual: u32, tag: u32) -> bool {
        let own = Standing::<f32>::decode(0, tag);
        own.row().0 / Self::ROWS == individual && Self::is_note(own.note().0)
    }

    /// Whether [`next_note`](Self::next_note) can give this.
    fn is_note(note: u32) -> bool;

    /// The first of an individual's rows.
    #[inline(always)]
    fn first_row<R: Real>(individual: R::Word) -> R::Word {
        individual * R::Word::of(Self::ROWS.into())
    }

    /// An individual's standing before generation 0.
    #[inline(always)]
    fn unborn<R: Real>(individual: R::Word) -> Standing<R> {
        let note = R::Word::of(Self::FIRST_NOTE);
        Standing::new(Standing::<R>::last().rank, Self::first_row::<R>(individual), note)
    }

    /// The selection stage: the next standing, and whether the candidate was adopted.
    #[inline(always)]
    fn select<R: Real>(
        individual: R::Word,
        own: Standing<R>,
        rank: R::Bits,
        is_first: R::Mask,
    ) -> (Standing<R>, R::Mask) {
        let row = Self::destination(individual, own);
        let note = Self::next_note(own, row - Self::first_row::<R>(individual));
        let adopted = is_first | Self::adopts(own, rank);
        let kept = Standing::new(own.rank, own.row(), note);
        (Standing::select(adopted, Standing::new(rank, row, note), kept), adopted)
    }
}
