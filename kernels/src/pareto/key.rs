//! Coordinates as signed integers, which are lower where the coordinate is better.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Long, Memory, Val};

use super::objectives::Shape;
use super::{GROUP_SIZE, for_each_item};

const SIGN: u32 = 1 << 31;

/// A float's magnitude, with its sign, so that the two zeros are equal.
pub(super) trait Key: Number<Mask = Val<bool>> {
    const WORDS: u32;
    /// The high word of infinity.
    const INFINITY: u32;

    /// From its words, the low one first.
    fn join(words: &[Val<u32>]) -> Self;
    fn split(self) -> Vec<Val<u32>>;

    fn with_high(high: u32) -> Self {
        Self::join(&[0.into(), high.into()][2 - Self::WORDS as usize..])
    }

    fn load(memory: Memory<u32>, index: Val<u32>) -> Self {
        Self::join(&memory.load_many(index * Self::WORDS, Self::WORDS))
    }

    fn store(self, memory: Memory<u32>, index: Val<u32>) {
        memory.store_many(index * Self::WORDS, &self.split());
    }

    /// The magnitude of a float, and whether its sign is set.
    fn of_float(points: Memory<u32>, index: Val<u32>) -> (Self, Val<bool>) {
        let mut words = points.load_many(index * Self::WORDS, Self::WORDS);
        let high = words.pop().expect("a float has a word");
        words.push(high & !SIGN);
        (Self::join(&words), high.is_at_least(SIGN.into()))
    }

    /// The key of one coordinate. NaN has that of the worst infinity.
    fn read(points: Memory<u32>, shape: Shape, point: Val<u32>, objective: Val<u32>) -> Self {
        let (magnitude, is_negative) = Self::of_float(points, point * shape.objectives + objective);
        let (infinity, is_good) =
            (Self::with_high(Self::INFINITY), is_negative ^ shape.is_maximized(objective));
        let key = is_good.select(Self::with_high(0) - magnitude, magnitude);
        magnitude.is_above(infinity).select(infinity, key)
    }
}

impl Key for Val<i32> {
    const WORDS: u32 = 1;
    const INFINITY: u32 = f32::INFINITY.to_bits();

    fn join(words: &[Val<u32>]) -> Self {
        words[0].bitcast()
    }

    fn split(self) -> Vec<Val<u32>> {
        vec![self.bitcast()]
    }
}

impl Key for Long {
    const WORDS: u32 = 2;
    const INFINITY: u32 = (f64::INFINITY.to_bits() >> 32) as u32;

    fn join(words: &[Val<u32>]) -> Self {
        Self { low: words[0], high: words[1] }
    }

    fn split(self) -> Vec<Val<u32>> {
        vec![self.low, self.high]
    }
}

/// Evaluates `$work` with `$key` as the [`Key`] of `f64` if `$is_wide`, or else of `f32`.
macro_rules! with_key {
    ($is_wide:expr, $key:ident => $work:expr) => {
        if $is_wide {
            type $key = zekit_compiler::trace::Long;
            $work
        } else {
            type $key = zekit_compiler::trace::Val<i32>;
            $work
        }
    };
}
pub(super) use with_key;

/// Lowers the one element of `first` to the index of each NaN. It takes the points, `first`, and the
/// number of coordinates.
pub fn find_nan(is_wide: bool) -> Kernel {
    trace::kernel("pareto_find_nan", GROUP_SIZE, || {
        let [points, first] = ["points", "first"].map(Memory::<u32>::buffer);
        for_each_item(trace::word(), |index| {
            let is_nan = with_key!(is_wide, K => {
                K::of_float(points, index).0.is_above(K::with_high(K::INFINITY))
            });
            trace::when(is_nan, || _ = first.atomic_min(0, index));
        });
    })
}
