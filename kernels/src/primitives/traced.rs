//! Numbers of any [`Kind`](super::Kind) in kernels. Every array is one of words, so 64-bit integers
//! need no 64-bit type.

use std::marker::PhantomData;

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, LongVar, Memory, Val};

use crate::elementwise::{decode, encode};

/// The most elements that one launch may be given, so that every word's index is below 2³¹.
pub const MAX_PIECE: usize = 1 << 29;

/// A traced number that arrays can hold.
pub(super) trait Stored: Number<Mask = Val<bool>> {
    /// One or two.
    const WORDS: u32;
    const IS_FLOAT: bool = false;

    /// A number of one word takes the low one.
    fn decode(bits: Long) -> Self;
    fn encode(self) -> Long;

    /// For floats, +0.
    fn zero() -> Self {
        Self::decode(0.into())
    }

    /// The same, with any NaN replaced by the one that callers see.
    fn canonical(self) -> Self {
        self
    }
}

impl Stored for Val<u32> {
    const WORDS: u32 = 1;

    fn decode(bits: Long) -> Self {
        bits.low
    }
    fn encode(self) -> Long {
        Long::unsigned(self)
    }
}

impl Stored for Long {
    const WORDS: u32 = 2;

    fn decode(bits: Long) -> Self {
        bits
    }
    fn encode(self) -> Long {
        self
    }
}

macro_rules! stored_floats {
    ($($type:ty),*) => {$(
        impl Stored for Val<$type> {
            const WORDS: u32 = size_of::<$type>() as u32 / 4;
            const IS_FLOAT: bool = true;

            fn decode(bits: Long) -> Self {
                decode(bits)
            }
            fn encode(self) -> Long {
                encode(self)
            }
            fn canonical(self) -> Self {
                canonical(self)
            }
        }
    )*};
}
stored_floats!(f32, f64);

fn canonical<T: Float>(value: Val<T>) -> Val<T> {
    value.is_nan().select(Real::of(f64::NAN), value)
}

/// Evaluates `$work` with `$type` as the [`Stored`] type that adds as a kind does.
macro_rules! with_stored {
    ($kind:expr, $type:ident => $work:expr) => {{
        use zekit_compiler::trace::{Long, Val};
        $crate::with_element!(@ $kind, $type, $work, U32 | I32 Val<u32>, F32 Val<f32>, U64 | I64 Long, F64 Val<f64>)
    }};
}
pub(super) use with_stored;

/// The words for an argument that a kernel declares with [`long_word`].
pub fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

/// Declares the kernel's next two word arguments.
pub(super) fn long_word() -> Long {
    Long { low: trace::word(), high: trace::word() }
}

/// A buffer or a local array of `N`.
#[derive(Clone, Copy)]
pub(super) struct Numbers<N> {
    pub words: Memory<u32>,
    number: PhantomData<N>,
}

impl<N: Stored> Numbers<N> {
    pub fn over(words: Memory<u32>) -> Self {
        Self { words, number: PhantomData }
    }

    pub fn buffer(name: &'static str) -> Self {
        Self::over(Memory::buffer(name))
    }

    pub fn local(name: &'static str, length: u32) -> Self {
        Self::over(Memory::local(name, length * N::WORDS))
    }

    /// See [`Memory::streaming`].
    pub fn streaming_if(self, is_streaming: bool) -> Self {
        if is_streaming { Self::over(self.words.streaming()) } else { self }
    }

    pub fn load(self, index: impl Into<Val<u32>>) -> N {
        self.load_many::<1>(index.into())[0]
    }

    pub fn store(self, index: impl Into<Val<u32>>, value: N) {
        self.store_many(index.into(), [value]);
    }

    /// Reads neighbours, from an index that is a multiple of their number: a power of two.
    pub fn load_many<const COUNT: usize>(self, index: Val<u32>) -> [N; COUNT] {
        let total = COUNT as u32 * N::WORDS;
        let load = |at| self.words.load_many(index * N::WORDS + at, total.min(4));
        let words: Vec<_> = (0..total).step_by(4).flat_map(load).collect();
        std::array::from_fn(|at| match N::WORDS {
            1 => N::decode(Long::unsigned(words[at])),
            _ => N::decode(Long { low: words[2 * at], high: words[2 * at + 1] }),
        })
    }

    /// Writes as [`load_many`](Self::load_many) reads.
    pub fn store_many<const COUNT: usize>(self, index: Val<u32>, values: [N; COUNT]) {
        let words = values.map(N::encode).map(|Long { low, high }| [low, high]);
        let words: Vec<_> = words.iter().flat_map(|it| &it[..N::WORDS as usize]).copied().collect();
        for (at, words) in (0..).step_by(4).zip(words.chunks(4)) {
            self.words.store_many(index * N::WORDS + at, words);
        }
    }

    /// The element at `index` if it exists, and otherwise `filler`.
    pub fn load_within(self, index: Val<u32>, extent: Extent, filler: N) -> N {
        let Extent::Below(length) = extent else { return self.load(index) };
        let value = LongVar::new(filler.encode());
        trace::when(index.is_below(length), || value.set(self.load(index).encode()));
        N::decode(value.get())
    }

    /// As [`load_many`](Self::load_many), with `filler` for those that do not exist.
    pub fn load_quad(self, index: Val<u32>, extent: Extent, filler: N) -> [N; 4] {
        match extent {
            Extent::Whole => self.load_many(index),
            Extent::Below(_) => [0, 1, 2, 3].map(|at| self.load_within(index + at, extent, filler)),
        }
    }

    /// Writes as [`load_quad`](Self::load_quad) reads.
    pub fn store_quad(self, index: Val<u32>, extent: Extent, values: [N; 4]) {
        let Extent::Below(length) = extent else { return self.store_many(index, values) };
        for (at, value) in (0..).zip(values) {
            trace::when((index + at).is_below(length), || self.store(index + at, value));
        }
    }
}

/// Which of the elements that some code visits exist.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Whole,
    Below(Val<u32>),
}

impl Extent {
    /// Traces `body` twice, so that only work that ends past `length` tests its indices.
    pub fn either(end: Val<u32>, length: Val<u32>, body: impl Fn(Self)) {
        trace::branch(end.is_at_most(length), || body(Self::Whole), || body(Self::Below(length)));
    }

    pub fn has(self, index: Val<u32>) -> Val<bool> {
        match self {
            Self::Whole => true.into(),
            Self::Below(length) => index.is_below(length),
        }
    }
}

/// Shares `0..count` among a group's work-items.
pub(super) fn share(count: u32, group_size: u32, mut body: impl FnMut(Val<u32>)) {
    let own = trace::local_id();
    if count == group_size {
        body(own);
    } else if count < group_size {
        trace::when(own.is_below(count.into()), || body(own));
    } else {
        trace::for_range(own, count, group_size, body);
    }
}

/// Runs `body` on the group's first work-item.
pub(super) fn alone(body: impl FnOnce()) {
    trace::when(trace::local_id().equals(0.into()), body);
}

/// 1 where `mask` holds, and otherwise 0.
pub(super) fn bit(mask: Val<bool>) -> Val<u32> {
    mask.select(1.into(), 0.into())
}
