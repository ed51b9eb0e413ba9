//! What may change between replays of one recording.

use zekit_compiler::number::Real;
use zekit_compiler::trace::{Element, Float, Memory, Val};

use super::{Parameters, draws};

/// The rows of `constants` that the first individuals begin with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Starts {
    /// How many there are.
    pub count: u32,
    /// The element at which they begin, a multiple of four.
    pub first: u32,
}

/// The settings of some generations.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    /// Philox's key.
    pub seed: u64,
    /// An even generation, to which each launch adds its `step`.
    pub base: u32,
    /// How many generations the submission runs.
    pub count: u32,
    /// The algorithm's options.
    pub parameters: Parameters<f64>,
    /// The search is over once a [rank](super::Standing::rank) is below this.
    pub goal: u64,
    /// The user's starting points.
    pub starts: Starts,
}

impl Control {
    /// Elements in the `control` buffer.
    pub const LENGTH: usize = 12;

    /// The contents of the `control` buffer.
    pub fn encode<T: Float>(self) -> [T::Unsigned; Self::LENGTH] {
        let [a, b, c] = self.parameters.map(|parameter| T::of(parameter).encode());
        let [low, high] = draws::key(self.seed).map(u64::from);
        let [base, count, starts, first] =
            [self.base, self.count, self.starts.count, self.starts.first].map(u64::from);
        [low, high, base, count, a, b, c, self.goal, starts, first, 0, 0].map(Element::decode)
    }
}

/// A [`Control`] in a kernel.
pub struct Controls<T: Float> {
    pub seed: [Val<u32>; 2],
    pub base: Val<u32>,
    pub count: Val<u32>,
    pub parameters: Parameters<Val<T>>,
    pub goal: Val<T::Unsigned>,
    /// Their count and their first element.
    pub starts: [Val<u32>; 2],
}

impl<T: Float> Controls<T> {
    pub fn read(control: Memory<T::Unsigned>) -> Self {
        let [words, reals, starts] = [0, 4, 8].map(|at| control.load_many(at.into(), 4));
        let [low, high, base, count] = [0, 1, 2, 3].map(|at| Val::<T>::low_word(words[at]));
        Self {
            seed: [low, high],
            base,
            count,
            parameters: [0, 1, 2].map(|at| Val::from_bits(reals[at])),
            goal: reals[3],
            starts: [0, 1].map(|at| Val::<T>::low_word(starts[at])),
        }
    }
}
