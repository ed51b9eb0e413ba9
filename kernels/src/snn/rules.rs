//! The arithmetic that every engine shares, on plain or traced numbers.

use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::philox;

use super::{Column, Draw, Layout, Population, Probe, Series};

/// Variables are tidied at the start of each step whose number is a multiple of this.
pub const TIDY_STEPS: u32 = 64;

/// `value`, or zero if it has decayed nearly to where many CPUs are a hundred times slower; and
/// whether it is finite.
#[inline(always)]
pub fn tidy<R: Real>(value: R) -> (R, R::Mask) {
    let tiny = R::of(if R::IS_DOUBLE { 1e-290 } else { 1e-30 });
    let magnitude = value.abs();
    (magnitude.is_below(tiny).select(R::of(0.0), value), magnitude.is_below(R::of(f64::INFINITY)))
}

/// `value` after `quanta` of input, unless it `is_blocked`.
#[inline(always)]
pub fn receive<R: Real>(value: R, quanta: R, quantum: R, is_blocked: R::Mask) -> R {
    (is_blocked | quanta.equals(R::of(0.0))).select(value, quanta.fma(quantum, value))
}

/// The number at `element` of a [`Draw`], from the words of its call.
#[inline(always)]
pub fn draw<R: Real>(words: [R::Word; 4], is_normal: bool, element: R::Word) -> R {
    let [a, b, c, d] = draws::<R>(words, is_normal);
    let has_bit = |bit| !(element & R::Word::of(bit)).equals(R::Word::of(0));
    let first = has_bit(1).select(b, a);
    if R::IS_DOUBLE { first } else { has_bit(2).select(has_bit(1).select(d, c), first) }
}

/// The numbers of one call, which serve [`philox::per_call`] neighbouring elements.
#[inline(always)]
pub fn draws<R: Real>(words: [R::Word; 4], is_normal: bool) -> [R; 4] {
    if is_normal { philox::normal(words) } else { philox::uniform(words) }
}

impl Draw {
    /// Philox's counter for the call that serves `element`.
    #[inline(always)]
    pub fn counter<R: Real>(
        self,
        has_own_noise: bool,
        [element, step, copy]: [R::Word; 3],
    ) -> [R::Word; 4] {
        let copy = if has_own_noise { copy } else { R::Word::of(0) };
        [
            element >> philox::per_call::<R>().ilog2() as usize,
            step,
            copy,
            R::Word::of(self.purpose.into()),
        ]
    }
}

#[inline(always)]
fn word<W: Integer>(value: u32) -> W {
    W::of(value.into())
}

impl Column {
    /// Where a copy's row starts.
    #[inline(always)]
    pub fn start<W: Integer>(self, copy: W) -> W {
        copy * word(self.stride) + word(self.offset)
    }
}

impl Series {
    /// Where a step's row starts, among rows of `pitch`.
    #[inline(always)]
    pub fn start<W: Word>(self, step: W, pitch: u32) -> W {
        (step / word(self.interval)).at_most(word(self.rows - 1)) * word(pitch) + word(self.offset)
    }
}

impl Population {
    /// Where a copy's bits for a step start. A step before the first wraps round, to zeros.
    #[inline(always)]
    pub fn row<W: Integer>(&self, layout: &Layout, step: W, copy: W) -> W {
        let slot = step & word(self.history_steps - 1);
        (slot * word(layout.copies) + copy) * word(self.words()) + word(self.history)
    }
}

impl Probe {
    /// Where a copy's sample starts, for the step at `place` in its slice.
    #[inline(always)]
    pub fn row<W: Word>(&self, layout: &Layout, place: W, copy: W) -> W {
        let row = place / word(self.every) * word(layout.copies) + copy;
        row * word(self.neurons.len() as u32) + word(self.offset)
    }
}

/// The bits of the word at `index` that are for `neurons`.
#[inline(always)]
pub fn bits_within<W: Integer>(neurons: &std::ops::Range<u32>, index: W) -> W {
    let (first, last) = (neurons.start, neurons.end - 1);
    let (all, none) = (word::<W>(u32::MAX), word::<W>(0));
    let from = index.is_above(word(first / 32)).select(all, none);
    let from = index.equals(word(first / 32)).select(word(u32::MAX << (first % 32)), from);
    let to = index.is_below(word(last / 32)).select(all, none);
    from & index.equals(word(last / 32)).select(word(u32::MAX >> (31 - last % 32)), to)
}
