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
            objectives.set(objective, sense == Sense::Maximize);
        }
        Ok(objectives)
    }

    /// `count` objectives whose `senses` are all `min`, all `max`, or a list such as `min,max`.
    pub fn parse(senses: &str, count: usize) -> Result<Self> {
        let mut objectives = Self::minimized(count)?;
        let words = senses.split(',').map(str::trim);
        let given = words.clone().count();
        require!(given == 1 || given == count, "there are {given} senses for {count} objectives");
        for (objective, word) in words.cycle().take(count).enumerate() {
            require!(matches!(word, "min" | "max"), "a sense is `min` or `max`, not `{word}`");
            objectives.set(objective, word == "max");
        }
        Ok(objectives)
    }

    fn set(&mut self, objective: usize, is_maximized: bool) {
        self.maximized[objective / 32] |= u32::from(is_maximized) << (objective % 32);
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
