//! A pass's arguments, each declared when it is first used, and typed access to them.

use std::cell::RefCell;

use zekit_compiler::formula::kernel::{Interface, Quantity, Request, Source};
use zekit_compiler::ir::Type;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, LongVar, Memory, Val, Var};

use super::Step;

/// What a buffer argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferRole {
    /// This parameter, from the element of the piece's first item.
    Piece(usize),
    /// This parameter, from its start.
    Whole(usize),
    /// Memory for reductions.
    Scratch,
    /// A `u32` for each parameter. It is set to 1 if an index misses that buffer, or if a number
    /// does not fit its elements.
    Faults,
}

/// Four of a number's eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// Bits 0 to 31.
    Low,
    /// Bits 32 to 63.
    High,
}

/// What a word argument is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordRole {
    /// The bits of this parameter.
    Parameter(usize, Half),
    /// How many items there are in all.
    Count(Half),
    /// [`Step::first`].
    First(Half),
    /// [`Step::items`].
    Items,
    /// [`Step::from`].
    From,
    /// [`Step::to`].
    To,
}

impl WordRole {
    /// Its value in one step over `count` items. `values` has the bits of each parameter.
    pub fn value(self, step: &Step, count: u64, values: &[u64]) -> u32 {
        let part = |bits: u64, half| (if half == Half::Low { bits } else { bits >> 32 }) as u32;
        match self {
            Self::Parameter(symbol, half) => part(values[symbol], half),
            Self::Count(half) => part(count, half),
            Self::First(half) => part(step.first, half),
            Self::Items => step.items,
            Self::From => step.from,
            Self::To => step.to,
        }
    }
}

#[derive(Clone, Copy)]
enum Array {
    F32(Memory<f32>),
    F64(Memory<f64>),
    /// Signed or not.
    Words(Memory<u32>),
}

const SIGN: u32 = 1 << 31;

pub(super) struct Arguments<'a> {
    interface: &'a Interface,
    is_large: bool,
    buffers: RefCell<Vec<(BufferRole, Array)>>,
    words: RefCell<Vec<(WordRole, Val<u32>)>>,
}

fn declared<R: Copy + PartialEq, V: Copy>(
    known: &RefCell<Vec<(R, V)>>,
    role: R,
    declare: impl FnOnce() -> V,
) -> V {
    let mut known = known.borrow_mut();
    let place = known.iter().position(|entry| entry.0 == role).unwrap_or_else(|| {
        known.push((role, declare()));
        known.len() - 1
    });
    known[place].1
}

/// The float whose encoding is `bits`.
pub(crate) fn decode<T: Float>(bits: Long) -> Val<T> {
    let [low, high] = [bits.low, bits.high].map(Val::<T>::widen);
    Val::from_bits(if T::IS_DOUBLE { high << 32 | low } else { low })
}

/// The inverse of [`decode`].
pub(crate) fn encode<T: Float>(value: Val<T>) -> Long {
    let high = if T::IS_DOUBLE { Val::<T>::low_word(value.to_bits() >> 32) } else { 0.into() };
    Long { low: Val::<T>::low_word(value.to_bits()), high }
}

impl<'a> Arguments<'a> {
    pub fn new(interface: &'a Interface, is_large: bool) -> Self {
        Self { interface, is_large, buffers: RefCell::default(), words: RefCell::default() }
    }

    pub fn into_roles(self) -> (Vec<BufferRole>, Vec<WordRole>) {
        let (buffers, words) = (self.buffers.into_inner(), self.words.into_inner());
        (buffers.iter().map(|entry| entry.0).collect(), words.iter().map(|entry| entry.0).collect())
    }

    pub fn word(&self, role: WordRole) -> Val<u32> {
        declared(&self.words, role, trace::word)
    }

    fn pair(&self, role: impl Fn(Half) -> WordRole, has_high: bool) -> Long {
        let low = self.word(role(Half::Low));
        Long { low, high: if has_high { self.word(role(Half::High)) } else { 0.into() } }
    }

    fn ty(&self, role: BufferRole) -> Type {
        match role {
            BufferRole::Piece(symbol) | BufferRole::Whole(symbol) => {
                self.interface.parameters[symbol].ty
            }
            BufferRole::Scratch | BufferRole::Faults => Type::U32,
        }
    }

    fn array(&self, role: BufferRole) -> Array {
        declared(&self.buffers, role, || match self.ty(role) {
            Type::F32 => Array::F32(Memory::buffer("reals")),
            Type::F64 => Array::F64(Memory::buffer("reals")),
            _ => Array::Words(Memory::buffer("words")),
        })
    }

    fn own_words(&self, role: BufferRole) -> Memory<u32> {
        let Array::Words(words) = self.array(role) else { unreachable!("it is no parameter") };
        words
    }

    /// The bits of a number in the scratch buffer.
    pub fn recall(&self, place: Val<u32>) -> Long {
        let words = self.own_words(BufferRole::Scratch).load_many(place * 2, 2);
        Long { low: words[0], high: words[1] }
    }

    pub fn keep(&self, place: Val<u32>, bits: Long) {
        self.own_words(BufferRole::Scratch).store_many(place * 2, &[bits.low, bits.high]);
    }

    fn report(&self, symbol: usize, is_wrong: Val<bool>) {
        trace::when(is_wrong, || {
            self.own_words(BufferRole::Faults).atomic_store(symbol as u32, 1.into())
        });
    }

    /// Reads `count` neighbouring elements.
    pub fn load<T: Float>(&self, role: BufferRole, at: Val<u32>, count: u32) -> Vec<Quantity<T>> {
        fn reals<S: Float, T: Float>(values: Vec<Val<S>>) -> Vec<Quantity<T>> {
            values.into_iter().map(|value| Quantity::Real(value.to_precision())).collect()
        }
        match self.array(role) {
            Array::F32(memory) => reals(memory.load_many(at, count)),
            Array::F64(memory) => reals(memory.load_many(at, count)),
            Array::Words(memory) => {
                let words = memory.load_many(at, count).into_iter();
                words.map(|word| extended(self.ty(role), word)).collect()
            }
        }
    }

    /// Writes neighbouring elements. See [`to_word`] for `is_accumulated`.
    pub fn store<T: Float>(
        &self,
        role: BufferRole,
        at: Val<u32>,
        values: &[Quantity<T>],
        is_accumulated: bool,
    ) {
        fn reals<S: Float, T: Float>(values: &[Quantity<T>]) -> Vec<Val<S>> {
            values.iter().map(|value| value.real().to_precision()).collect()
        }
        let (BufferRole::Piece(symbol) | BufferRole::Whole(symbol)) = role else {
            unreachable!("only parameters hold a formula's values")
        };
        let word = |value: &Quantity<T>| match *value {
            Quantity::Whole(long) => long.low,
            Quantity::Real(real) => {
                let (word, fits) = to_word(real, self.ty(role), is_accumulated);
                self.report(symbol, !fits);
                word
            }
        };
        match self.array(role) {
            Array::F32(memory) => memory.store_many(at, &reals(values)),
            Array::F64(memory) => memory.store_many(at, &reals(values)),
            Array::Words(memory) => {
                memory.store_many(at, &values.iter().map(word).collect::<Vec<_>>());
            }
        }
    }

    /// Answers a routine that runs for the item at `at` in the piece.
    pub fn fetch<T: Float>(&self, request: Request, at: Val<u32>) -> Quantity<T> {
        let symbol = request.symbol;
        match request.source {
            Source::Item => {
                // A piece never straddles a multiple of 2^32, so nothing is carried.
                let first = self.pair(WordRole::First, self.is_large);
                Quantity::Whole(Long { low: first.low + at, ..first })
            }
            Source::Count => Quantity::Whole(self.pair(WordRole::Count, self.is_large)),
            Source::Parameter => self.single(symbol),
            Source::Own => self.load(BufferRole::Piece(symbol), at, 1)[0],
            Source::Gather => self.gather(request),
            Source::Total => match self.recall((symbol as u32).into()) {
                bits if request.is_whole => Quantity::Whole(bits),
                bits => Quantity::Real(decode(bits)),
            },
        }
    }

    fn single<T: Float>(&self, symbol: usize) -> Quantity<T> {
        let parameter = &self.interface.parameters[symbol];
        let bits = |has_high| self.pair(|half| WordRole::Parameter(symbol, half), has_high);
        match parameter.ty {
            _ if parameter.is_buffer() => self.load(BufferRole::Whole(symbol), 0.into(), 1)[0],
            Type::F32 => Quantity::Real(decode::<f32>(bits(false)).to_precision()),
            Type::F64 => Quantity::Real(decode(bits(true))),
            Type::U64 => Quantity::Whole(bits(self.is_large)),
            ty => extended(ty, bits(false).low),
        }
    }

    /// An element that may not exist, in whose place is NaN or 0.
    fn gather<T: Float>(&self, request: Request) -> Quantity<T> {
        let Request { symbol, index, is_inside, is_wanted, is_whole, .. } = request;
        let load = || self.load::<T>(BufferRole::Whole(symbol), index, 1)[0];
        if is_inside.known() == Some(true) {
            return load();
        }
        self.report(symbol, is_wanted & !is_inside);
        if is_whole {
            let value = LongVar::new(0.into());
            trace::when(is_inside, || value.set(load().whole()));
            return Quantity::Whole(value.get());
        }
        let value = Var::new(Real::of(f64::NAN));
        trace::when(is_inside, || value.set(load().real()));
        Quantity::Real(value.get())
    }
}

fn extended<T>(ty: Type, word: Val<u32>) -> Quantity<T> {
    Quantity::Whole(if ty == Type::I32 { Long::signed(word) } else { Long::unsigned(word) })
}

/// The whole part of `value` as an `I32` or a `U32`, and whether it fits; if not, 0. One that
/// `is_accumulated` fits only while `T` counts in ones.
fn to_word<T: Float>(value: Val<T>, ty: Type, is_accumulated: bool) -> (Val<u32>, Val<bool>) {
    let number = |value: f64| Val::from(T::of(value));
    let half = f64::from(SIGN);
    let [mut below, mut above] =
        if ty == Type::I32 { [-half - 1.0, half] } else { [-1.0, 2.0 * half] };
    if !T::IS_DOUBLE {
        let exact = if is_accumulated { f64::from(1 << f32::MANTISSA_DIGITS) } else { f64::MAX };
        // Just below the least `I32`, the next `f32` is 256 away.
        let reach = if ty == Type::I32 { half + 256.0 } else { 1.0 };
        (below, above) = (-reach.min(exact), above.min(exact));
    }
    let fits = value.is_above(number(below)) & value.is_below(number(above));
    let value = fits.select(value, number(0.0));
    let is_high = value.is_at_least(number(half));
    let word = is_high.select(value - number(half), value).truncate().bitcast::<u32>();
    (is_high.select(word | SIGN, word), fits)
}
