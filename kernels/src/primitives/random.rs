//! Random fills.
//!
//! A seed names an endless sequence for each distribution and size of element. Each call of Philox
//! makes a few neighbours of it. The key is the seed, and the counter is the call's number (two
//! words), the bytes in an element, and 256 plus the [`Shape`].

use std::num::Wrapping;

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number, Real, Word};
use zekit_compiler::philox::{self, Row};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Float, Long, Memory, Val};

use super::traced::{Stored, long_word};
use super::{Element, halves};

/// Keeps these counters apart from the optimisers'.
const FIRST_PURPOSE: u32 = 256;

/// A family of distributions, with what its three parameters are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Floats: the least, the width of the range, and the greatest.
    Uniform,
    /// Floats: the mean and the standard deviation.
    Normal,
    /// Integers: the least, and how far above it the greatest is.
    Integers,
}

/// All that a fill's kernel depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distribution {
    /// Its family.
    pub shape: Shape,
    /// Whether elements have 64 bits.
    pub is_wide: bool,
}

impl Distribution {
    fn element_words(self) -> u32 {
        1 + u32::from(self.is_wide)
    }

    /// Words that a call gives. An integer takes twice its size, so that no value is favoured.
    fn call_words(self) -> u32 {
        if self.shape == Shape::Integers { 2 } else { 4 }
    }

    /// Elements that a call gives.
    pub fn per_call(self) -> u32 {
        self.call_words() / self.element_words()
    }

    fn counter<W: From<u32>>(self, [low, high]: [W; 2]) -> [W; 4] {
        [low, high, (4 * self.element_words()).into(), (FIRST_PURPOSE + self.shape as u32).into()]
    }
}

/// One sequence.
#[derive(Clone, Copy, Debug)]
pub struct Sequence {
    /// What its elements are.
    pub distribution: Distribution,
    /// The bits of the distribution's parameters, which have the elements' type.
    pub parameters: [u64; 3],
    /// Which sequence.
    pub seed: u64,
}

#[inline(always)]
fn reals<R: Real>(shape: Shape, words: [R::Word; 4], [origin, scale, greatest]: [R; 3]) -> [R; 4] {
    let mut numbers =
        if shape == Shape::Normal { philox::normal::<R>(words) } else { philox::uniform(words) };
    for number in &mut numbers {
        *number = *number * scale + origin;
        if shape == Shape::Uniform {
            // Rounding could reach the open end.
            *number = number.at_most(greatest);
        }
    }
    numbers
}

/// `a * b + c + d`, which always fits two words. The low one comes first.
#[inline(always)]
fn multiply_add<W: Word>(a: W, b: W, c: W, d: W) -> [W; 2] {
    let carry = |sum: W, term: W| sum.is_below(term).select(W::of(1), W::of(0));
    let (first, second) = (a * b + c, a * b + c + d);
    [second, a.mul_high(b) + carry(first, c) + carry(second, d)]
}

/// The words of a call's integers: the least, plus a random fraction of the number of choices.
#[inline(always)]
fn integers<W: Word>(is_wide: bool, random: [W; 4], least: [W; 2], span: [W; 2]) -> [W; 2] {
    let zero = W::of(0);
    // The choices may not fit, so the product is fraction * span + fraction.
    if !is_wide {
        let one = |low: W, high: W| {
            multiply_add(high, span[0], high, multiply_add(low, span[0], low, zero)[1])[1]
        };
        return [one(random[0], random[1]) + least[0], one(random[2], random[3]) + least[0]];
    }
    let mut product = [random[0], random[1], random[2], random[3], zero, zero];
    for (shift, factor) in span.into_iter().enumerate() {
        let mut carry = zero;
        for (place, word) in random.into_iter().enumerate() {
            [product[shift + place], carry] =
                multiply_add(word, factor, product[shift + place], carry);
        }
        product[shift + 4] = carry;
    }
    let [low, carry] = multiply_add(zero, zero, product[4], least[0]);
    [low, product[5] + least[1] + carry]
}

impl Sequence {
    /// What the kernel takes to fill `length` elements with those from `offset`.
    pub fn words(&self, offset: u64, length: u32) -> [u32; 12] {
        let per_call = u64::from(self.distribution.per_call());
        let [a, b, c] = self.parameters;
        let extent = (offset % per_call) << 32 | u64::from(length);
        bytemuck::cast([extent, offset / per_call, self.seed, a, b, c].map(halves))
    }

    /// Fills the words of `out` with the elements from `offset`, on one CPU core.
    pub fn fill(&self, level: Level, offset: u64, mut out: &mut [u32]) {
        let distribution = self.distribution;
        let (per_call, call_words) =
            (u64::from(distribution.per_call()), distribution.call_words() as usize);
        let mut skipped = (offset % per_call) as usize * distribution.element_words() as usize;
        let (mut call, mut row, mut made) =
            (offset / per_call, Row::new(level), [0; 4 * Row::CALLS]);
        while !out.is_empty() {
            // A row does not carry from the counter's first word.
            let before_carry = (1 << 32) - call % (1 << 32);
            let calls = (skipped + out.len())
                .div_ceil(call_words)
                .min(before_carry.min(Row::CALLS as u64) as usize);
            let random = row.fill(distribution.counter(halves(call)), halves(self.seed), calls);
            self.convert(level, random, &mut made);
            let words = (calls * call_words - skipped).min(out.len());
            let filled = out.split_off_mut(..words).expect("it has so many");
            filled.copy_from_slice(&made[skipped..][..words]);
            (call, skipped) = (call.wrapping_add(calls as u64), 0);
        }
    }

    fn convert(&self, level: Level, random: &[[u32; 4]], out: &mut [u32]) {
        macro_rules! each {
            ($words:ident => $made:expr) => {
                level.run(
                    #[inline(always)]
                    || {
                        for (out, &[a, b, c, d]) in out.as_chunks_mut().0.iter_mut().zip(random) {
                            let $words = [Wrapping(a), Wrapping(b), Wrapping(c), Wrapping(d)];
                            *out = $made;
                        }
                    },
                )
            };
        }
        let (narrow, wide) =
            (self.parameters.map(f32::with_bits), self.parameters.map(f64::with_bits));
        let [least, span, _] = self.parameters.map(|bits| halves(bits).map(Wrapping));
        match (self.distribution.shape, self.distribution.is_wide) {
            (Shape::Uniform, false) => {
                each!(words => narrow_words(reals(Shape::Uniform, words, narrow)))
            }
            (Shape::Normal, false) => {
                each!(words => narrow_words(reals(Shape::Normal, words, narrow)))
            }
            (Shape::Uniform, true) => {
                each!(words => wide_words(reals(Shape::Uniform, words, wide)))
            }
            (Shape::Normal, true) => each!(words => wide_words(reals(Shape::Normal, words, wide))),
            (Shape::Integers, false) => {
                each!(words => plain_words(integers(false, words, least, span)))
            }
            (Shape::Integers, true) => {
                each!(words => plain_words(integers(true, words, least, span)))
            }
        }
    }
}

#[inline(always)]
fn narrow_words([a, b, c, d]: [f32; 4]) -> [u32; 4] {
    [a.to_bits(), b.to_bits(), c.to_bits(), d.to_bits()]
}

#[inline(always)]
fn wide_words([a, b, ..]: [f64; 4]) -> [u32; 4] {
    bytemuck::cast([a, b])
}

#[inline(always)]
fn plain_words([a, b]: [Wrapping<u32>; 2]) -> [u32; 2] {
    [a.0, b.0]
}

/// Takes the array and the [words](Sequence::words). Any number of groups will do.
pub fn kernel((distribution, group_size): (Distribution, u32)) -> Kernel {
    trace::kernel("random", group_size, || {
        let out = Memory::<u32>::buffer("values");
        let (length, skipped) = (trace::word(), trace::word());
        let (first_call, seed) = (long_word(), long_word());
        let parameters = [(); 3].map(|()| long_word());
        let [end, skipped] = [length, skipped].map(|count| count * distribution.element_words());
        let call_words = distribution.call_words();
        let (calls, items) =
            ((skipped + end).div_ceil(call_words), trace::group_count() * group_size);
        trace::for_range(
            trace::group_id() * group_size + trace::local_id(),
            calls,
            items,
            |call| {
                let Long { low, high } = first_call + Long::unsigned(call);
                let random =
                    trace::philox(distribution.counter([low, high]), [seed.low, seed.high]);
                let made = match distribution {
                    Distribution { shape: Shape::Integers, is_wide } => {
                        let [least, span, _] = parameters.map(|it| [it.low, it.high]);
                        integers(is_wide, random, least, span).to_vec()
                    }
                    Distribution { shape, is_wide: false } => {
                        traced_reals::<f32>(shape, random, parameters)
                    }
                    Distribution { shape, is_wide: true } => {
                        traced_reals::<f64>(shape, random, parameters)
                    }
                };
                let at = call * call_words;
                let one_by_one = || {
                    for (next, &word) in (0..).zip(&made) {
                        // Before the array's start, this wraps to beyond its end.
                        let at = at + next - skipped;
                        trace::when(at.is_below(end), || out.store(at, word));
                    }
                };
                let is_aligned = skipped.equals(0.into()) & (at + call_words).is_at_most(end);
                trace::branch(is_aligned, || out.store_many(at, &made), one_by_one);
            },
        );
    })
}

fn traced_reals<T: Float>(
    shape: Shape,
    random: [Val<u32>; 4],
    parameters: [Long; 3],
) -> Vec<Val<u32>>
where
    Val<T>: Stored + Real<Word = Val<u32>>,
{
    let numbers = reals::<Val<T>>(shape, random, parameters.map(Stored::decode));
    let words = |number: Val<T>| {
        let Long { low, high } = number.encode();
        [low, high].into_iter().take(size_of::<T>() / 4)
    };
    numbers.into_iter().flat_map(words).take(4).collect()
}
