//! The points' shape and the objectives' senses, as kernels take them.

use zekit_compiler::number::{Integer, Mask, Number};
use zekit_compiler::trace::{self, Val};

/// The most objectives.
pub const MAX_OBJECTIVES: usize = 256;
/// Words with a bit for each objective, which is set if it is maximised.
pub const SENSE_WORDS: usize = MAX_OBJECTIVES / 32;

/// The words that describe an array of points.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub points: Val<u32>,
    pub objectives: Val<u32>,
    senses: [Val<u32>; SENSE_WORDS],
}

impl Shape {
    /// Declares them, in the order of the fields.
    pub fn declare() -> Self {
        let [points, objectives] = [(); 2].map(|()| trace::word());
        Self { points, objectives, senses: std::array::from_fn(|_| trace::word()) }
    }

    pub fn coordinates(self) -> Val<u32> {
        self.points * self.objectives
    }

    pub fn is_maximized(self, objective: Val<u32>) -> Val<bool> {
        let word = (1..).zip(&self.senses[1..]).fold(self.senses[0], |word, (index, &senses)| {
            (objective / 32).equals(Val::from(index)).select(senses, word)
        });
        (word.shift_right(objective % 32) & 1).equals(1.into())
    }
}
