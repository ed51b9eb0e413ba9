//! Traced keys and values, as words, and the digits of keys' ranks.

use zekit_compiler::number::{Integer, Mask, Number};
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::{DIGIT_BITS, DIGITS};

const PASSES_PER_WORD: u32 = u32::BITS / DIGIT_BITS;
const MAGNITUDE: u32 = u32::MAX >> 1;

/// A key or a value, its low word first.
pub(super) type Words = Vec<Val<u32>>;

/// What a kernel has to know of its keys. Signs and directions differ only in an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keys {
    /// Words in each: 1 or 2.
    pub words: u32,
    /// Whether they are floats.
    pub is_float: bool,
}

impl Keys {
    /// How many digits each has.
    pub fn passes(self) -> u32 {
        self.words * PASSES_PER_WORD
    }
}

/// A traced [`Ranking`](super::Ranking).
#[derive(Clone, Copy)]
pub(super) struct Digits {
    keys: Keys,
    high_flip: Val<u32>,
    low_flip: Val<u32>,
}

impl Digits {
    /// Declares the kernel's next word: the high half of the ranking's `flip`.
    pub fn new(keys: Keys) -> Self {
        let high_flip = trace::word();
        Self { keys, high_flip, low_flip: Val::from(0) - (high_flip & 1) }
    }

    /// A key whose every digit is the highest, so that it stays behind all others.
    pub fn last_key(self) -> Words {
        match (self.keys.is_float, self.keys.words) {
            (true, words) => vec![u32::MAX.into(); words as usize],
            (false, 1) => vec![!self.high_flip],
            (false, _) => vec![!self.low_flip, !self.high_flip],
        }
    }

    /// The digit of `key` that `pass` sorts by.
    pub fn of(self, key: &[Val<u32>], pass: Val<u32>) -> Val<u32> {
        let (low, high) = (key[0], key[key.len() - 1]);
        let of_half = |low: Val<u32>, high| match self.keys.words {
            1 => high,
            _ => pass.is_below(PASSES_PER_WORD.into()).select(low, high),
        };
        let (word, flip) = (of_half(low, high), of_half(self.low_flip, self.high_flip));
        let shift = pass % PASSES_PER_WORD * DIGIT_BITS;
        if !self.keys.is_float {
            return (word.shift_right(shift) ^ flip.shift_right(shift)) & (DIGITS - 1);
        }
        let fold = (Val::from(0) - (high >> 31)) & of_half(u32::MAX.into(), MAGNITUDE.into());
        let is_nan = match self.keys.words {
            1 => (high & MAGNITUDE).is_above(f32::INFINITY.to_bits().into()),
            _ => (high & MAGNITUDE | low.at_most(1.into()))
                .is_above(((f64::INFINITY.to_bits() >> 32) as u32).into()),
        };
        is_nan.select(u32::MAX.into(), word ^ fold ^ flip).shift_right(shift) & (DIGITS - 1)
    }
}

/// An array of keys or of values.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub memory: Memory<u32>,
    pub words: u32,
}

impl Column {
    /// Declares the kernel's next buffer.
    pub fn buffer(name: &'static str, words: u32) -> Self {
        Self { memory: Memory::buffer(name), words }
    }

    pub fn load(self, index: Val<u32>) -> Words {
        self.memory.load_many(index * self.words, self.words)
    }

    pub fn store(self, index: Val<u32>, words: &[Val<u32>]) {
        self.memory.store_many(index * self.words, words);
    }
}

/// A work-item's keys or values, carried out of a block or round a loop.
pub(super) struct Held(Vec<Vec<Var<u32>>>);

impl Held {
    pub fn new(elements: &[Words]) -> Self {
        Self(elements.iter().map(|words| words.iter().copied().map(Var::new).collect()).collect())
    }

    pub fn get(&self) -> Vec<Words> {
        self.0.iter().map(|words| words.iter().copied().map(Var::get).collect()).collect()
    }

    pub fn set(&self, item: usize, words: &[Val<u32>]) {
        self.0[item].iter().zip(words).for_each(|(variable, &word)| variable.set(word));
    }
}
