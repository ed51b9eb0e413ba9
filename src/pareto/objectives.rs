//! How many objectives there are, and which way each is better.

pub use zekit_kernels::pareto::MAX_OBJECTIVES;
use zekit_kernels::pareto::SENSE_WORDS;

use crate::Result;
use crate::error::require;

/// Which way an objective is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    /// Lower.
    #[default]
    Minimize,
    /// Higher.
    Maximize,
}

/// The senses of from 1 to [`MAX_OBJECTIVES`] objectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Objectives {
    count: usize,
    /// A bit for each.
    pub(super) maximized: [u32; SENSE_WORDS],
}

impl Objectives {
    /// `count` objectives, all better when lower.
    pub fn minimized(count: usize) -> Result<Self> {
        require!(
            (1..=MAX_OBJECTIVES).contains(&count),
            "there must be from 1 to {MAX_OBJECTIVES} objectives, not {count}"
        );
        Ok(Self { count, maximized: [0; SENSE_WORDS] })
    }

    /// One objective for each of `senses`.
    pub fn new(
        senses: impl IntoIterator<Item = Sense, IntoIter: ExactSizeIterator>,
    ) -> Result<Self> {
        let senses = senses.into_iter();
        let mut objectives = Self::minimized(senses.len())?;
        for (objective, sense) in senses.enumerate() {
            let bit = u32::from(sense == Sense::Maximize) << (objective % 32);
            objectives.maximized[objective / 32] |= bit;
        }
        Ok(objectives)
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether higher is better in `objective`, which is below the count.
    #[inline]
    pub fn is_maximized(&self, objective: usize) -> bool {
        self.maximized[objective / 32] >> (objective % 32) & 1 == 1
    }
}
