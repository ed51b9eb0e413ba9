//! The one order in which floats are summed.
//!
//! Up to 1,024 terms are dealt to 32 partial sums: term `i` goes to partial `i % 32`, in index
//! order. The partials are then halved: 0 + 16, 1 + 17, …, then 0 + 8, and so on. A longer sum is
//! cut into blocks of 1,024, and the blocks' sums are added by this same rule.
//!
//! The order depends only on the length, and a team of 1, 2, 4, 8, 16 or 32 work-items can follow
//! it, so the schedule never changes a bit. Changing the order would change every result.

use super::{Float, Numeric, Val, Var, for_range, when};
use crate::ir::{Collective, Reduction};
use crate::number::{Number, Real};

const PARTIALS: u32 = 32;
const BLOCK: u32 = 1024;

/// Gives the term at an index. It may be traced several times.
type Term<'a, T> = &'a mut dyn FnMut(Val<u32>) -> Val<T>;

/// Adds to each lane's partial its own term, if there is one, given the first lane's index.
type Deal<'a, T> = &'a mut dyn FnMut(Var<T>, Val<u32>);

/// Neighbouring work-items that share one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Team {
    width: u32,
}

impl Team {
    /// A work-item on its own, which needs no collective and so may be anywhere in a kernel.
    pub const SOLO: Self = Self { width: 1 };
    /// The largest width.
    pub const MAX_WIDTH: u32 = PARTIALS;

    /// How many terms are combined before their result becomes a term itself.
    pub const BLOCK: u32 = BLOCK;

    /// A team of `width` work-items: a power of two, at most the device's sub-group size.
    pub fn new(width: u32) -> Self {
        assert!(width.is_power_of_two() && width <= Self::MAX_WIDTH);
        Self { width }
    }

    /// How many work-items it has.
    pub fn width(self) -> u32 {
        self.width
    }

    /// This work-item's place in its team.
    pub fn lane(self) -> Val<u32> {
        super::local_id() % self.width
    }

    /// The team's place in its group.
    pub fn index(self) -> Val<u32> {
        super::local_id() / self.width
    }

    /// Combines one value from each lane, and gives every lane the result.
    pub fn combine<T: Numeric>(self, reduction: Reduction, value: Val<T>) -> Val<T> {
        self.exchange(Collective::Reduce(reduction), value)
    }

    /// Combines `term(0), …, term(length - 1)` in the fixed order, and gives every lane the result.
    ///
    /// `term` runs on some lanes only, so it may use no team but [`SOLO`](Self::SOLO). About
    /// `copies` copies of it are traced side by side: more cost code, and save loop overhead.
    pub fn reduce<T: Float>(
        self,
        reduction: Reduction,
        length: u32,
        copies: u32,
        term: Term<'_, T>,
    ) -> Val<T> {
        let fold = Fold { team: self, reduction, copies: copies.max(1) };
        fold.spans(0.into(), length, widest_span(length), term)
    }

    /// This lane's part in [`reduce`](Self::reduce) of at most one block, for
    /// [`combine`](Self::combine) to finish. It holds no collective, so it may be in a branch.
    pub fn own_share<T: Float>(
        self,
        reduction: Reduction,
        length: u32,
        copies: u32,
        term: Term<'_, T>,
    ) -> Val<T> {
        assert!(length <= BLOCK);
        Fold { team: self, reduction, copies: copies.max(1) }.own_share(length, term)
    }

    /// As [`reduce`](Self::reduce), and with the same bits, for a length that is known only at
    /// launch. It must be the same throughout the group, and at most `most`: the smaller that is,
    /// the fewer loops are traced.
    pub fn reduce_up_to<T: Float>(
        self,
        reduction: Reduction,
        length: Val<u32>,
        most: u32,
        term: Term<'_, T>,
    ) -> Val<T> {
        let (fold, span) = (Fold { team: self, reduction, copies: 2 }, widest_span(most));
        if span == 1 {
            return fold.open_block(length, most, &mut |total, first| {
                fold.guarded(total, first + self.lane(), length, term);
            });
        }
        // The whole team works on each span, and the lane that holds its partial keeps the result.
        let spans = length.div_ceil(span);
        Fold { copies: 1, ..fold }.open_block(spans, most.div_ceil(span), &mut |total, first| {
            for_range(first, (first + self.width).at_most(spans), 1, |index| {
                let start = index * span;
                let length = (length - start).at_most(span.into());
                let value = self.reduce_up_to(reduction, length, span, &mut |at| term(start + at));
                when(index.equals(first + self.lane()), || fold.accumulate(total, value));
            });
        })
    }
}

/// The power of 1,024 that cuts `length` terms into at most 1,024 spans.
fn widest_span(length: u32) -> u32 {
    BLOCK.pow((length.max(2) - 1).ilog(BLOCK))
}

#[derive(Clone, Copy)]
struct Fold {
    team: Team,
    reduction: Reduction,
    copies: u32,
}

impl Fold {
    fn identity<T: Float>(self) -> Val<T> {
        Val::of(self.reduction.identity())
    }

    fn accumulate<T: Float>(self, total: Var<T>, value: Val<T>) {
        total.set(self.reduction.combine(total.get(), value));
    }

    /// Combines `length` terms from `first`, as at most 1,024 spans of `span` terms.
    fn spans<T: Float>(self, first: Val<u32>, length: u32, span: u32, term: Term<T>) -> Val<T> {
        if span == 1 {
            return self.block(length, &mut |index| term(first + index));
        }
        let (whole, rest) = (length / span, length % span);
        // The team shares the work inside a span, so every lane walks all the spans.
        let outer = Self { team: Team::SOLO, copies: 1, ..self };
        outer.block(length.div_ceil(span), &mut |index| {
            let mut inner = |length| self.spans(first + index * span, length, span / BLOCK, term);
            let total = Var::new(self.identity());
            let is_whole = if rest == 0 { true.into() } else { index.is_below(whole.into()) };
            when(is_whole, || total.set(inner(span)));
            when(!is_whole, || total.set(inner(rest)));
            total.get()
        })
    }

    /// Combines at most 1,024 terms.
    fn block<T: Float>(self, length: u32, term: Term<T>) -> Val<T> {
        self.team.combine(self.reduction, self.own_share(length, term))
    }

    fn own_share<T: Float>(self, length: u32, term: Term<T>) -> Val<T> {
        let width = self.team.width;
        let partials = length.next_power_of_two().clamp(width, PARTIALS);
        self.tree(Place { base: 0.into(), last: width - 1 }, width, partials, length, term)
    }

    /// Combines this lane's partials `place, place + stride, …` below `partials`.
    fn tree<T: Float>(
        self,
        place: Place,
        stride: u32,
        partials: u32,
        length: u32,
        term: Term<T>,
    ) -> Val<T> {
        if place.base.known().is_some_and(|base| base >= length) {
            return self.identity();
        }
        if stride == partials {
            return self.partial(place, length, term);
        }
        if partials / stride <= self.copies {
            let half = Self { copies: self.copies / 2, ..self };
            let later = Place { base: place.base + stride, last: place.last + stride };
            let [a, b] = [place, later].map(|at| half.tree(at, stride * 2, partials, length, term));
            return self.reduction.combine(a, b);
        }
        let total = Var::new(self.identity());
        for_range(0, stride * 2, stride, |offset| {
            let at = Place { base: place.base + offset, last: place.last + stride };
            self.accumulate(total, self.tree(at, stride * 2, partials, length, term));
        });
        total.get()
    }

    /// Combines the terms `place, place + 32, …` below `length`.
    fn partial<T: Float>(self, place: Place, length: u32, term: Term<T>) -> Val<T> {
        let start = place.base + self.team.lane();
        // Rounds that every lane completes need no test of the index.
        let sure = length.saturating_sub(place.last).div_ceil(PARTIALS);
        let is_ragged = place.base.known().unwrap_or(0) + sure * PARTIALS < length;
        if is_ragged && sure > 0 && self.copies == 1 {
            let total = Var::new(self.identity());
            for_range(0, length, PARTIALS, |offset| {
                self.guarded(total, start + offset, length.into(), term)
            });
            return total.get();
        }
        let mut value = self.identity();
        if sure <= self.copies {
            for round in 0..sure {
                let next = term(start + round * PARTIALS);
                value = if round == 0 { next } else { self.reduction.combine(value, next) };
            }
        } else {
            let total = Var::new(value);
            for_range(0, sure * PARTIALS, PARTIALS, |offset| {
                self.accumulate(total, term(start + offset));
            });
            value = total.get();
        }
        if !is_ragged {
            return value;
        }
        let (total, index) = (Var::new(value), start + sure * PARTIALS);
        when(index.is_below(length.into()), || {
            total.set(self.reduction.combine(value, term(index)))
        });
        total.get()
    }

    fn guarded<T: Float>(self, total: Var<T>, index: Val<u32>, length: Val<u32>, term: Term<T>) {
        when(index.is_below(length), || self.accumulate(total, term(index)));
    }

    /// As [`block`](Self::block), for a length of at most `most` that is not yet known.
    fn open_block<T: Float>(self, length: Val<u32>, most: u32, deal: Deal<T>) -> Val<T> {
        let own = self.open_tree(0.into(), self.team.width, length, most, deal);
        self.team.combine(self.reduction, own)
    }

    /// As [`tree`](Self::tree), from the partial that the first lane holds at `base`.
    fn open_tree<T: Float>(
        self,
        base: Val<u32>,
        stride: u32,
        length: Val<u32>,
        most: u32,
        deal: Deal<T>,
    ) -> Val<T> {
        let partials = most.next_power_of_two().clamp(self.team.width, PARTIALS);
        if partials / stride > self.copies {
            let total = Var::new(self.identity());
            for_range(base, (base + stride * 2).at_most(length), stride, |base| {
                self.accumulate(total, self.open_tree(base, stride * 2, length, most, deal));
            });
            return total.get();
        }
        // The last one or two partials advance together, so that the team reads whole lines.
        let totals: Vec<_> = (0..partials / stride).map(|_| Var::new(self.identity())).collect();
        let mut round = |first: Val<u32>| {
            for (place, &total) in (0..).zip(&totals) {
                deal(total, first + place * stride);
            }
        };
        if most <= PARTIALS {
            round(base);
        } else {
            for_range(base, length, PARTIALS, round);
        }
        let totals = totals.iter().map(|total| total.get());
        totals.reduce(|a, b| self.reduction.combine(a, b)).expect("a lane holds a partial")
    }
}

/// Which partial the team's first lane holds, and the highest that any lane may hold.
#[derive(Clone, Copy)]
struct Place {
    base: Val<u32>,
    last: u32,
}
