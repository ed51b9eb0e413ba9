//! Sums and extremes.

use zekit_compiler::trace::Team;
use zekit_kernels::primitives::reduce::native::{self, BLOCK};
use zekit_kernels::primitives::reduce::{
    self, Answer, Extreme, Key, RECORD_WORDS, Ranking, Round, Terms,
};
use zekit_kernels::primitives::{Element, Kind, Summand, halves};
use zekit_kernels::{with_element, with_summand};

use super::pieces::{GROUP_SIZE, group_size, in_pieces, is_streamed};
use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// Blocks in one task of a thread.
const TASK_BLOCKS: usize = 32;
/// One group finishes as much as it can in about the time that another launch would take.
const LAST_GROUP_SIZE: u32 = 1024;
const LAST_BLOCKS_PER_TEAM: u32 = 2;

impl Workspace<'_> {
    /// The sum of `values`, or 0 if there are none.
    ///
    /// Integers wrap. Floats are added in the fixed order, as a formula's `sum` adds them.
    pub fn sum<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        result: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        self.reduce(Goal::Sum, values.into(), result.into())
    }

    /// The least of `values`: NaN if any is, and -0 rather than +0. Of none, it is the greatest `T`.
    pub fn min<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        result: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        self.reduce(Goal::Element(Extreme::Minimum), values.into(), result.into())
    }

    /// The greatest of `values`: NaN if any is, and +0 rather than -0. Of none, it is the least `T`.
    pub fn max<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        result: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        self.reduce(Goal::Element(Extreme::Maximum), values.into(), result.into())
    }

    /// The lowest index that holds the [`min`](Self::min). An empty array is refused.
    pub fn argmin<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        result: impl Into<Output<'a, u64>>,
    ) -> Result<()> {
        self.reduce(Goal::Index(Extreme::Minimum), values.into(), result.into())
    }

    /// The lowest index that holds the [`max`](Self::max). An empty array is refused.
    pub fn argmax<'a, T: Element>(
        &self,
        values: impl Into<Input<'a, T>>,
        result: impl Into<Output<'a, u64>>,
    ) -> Result<()> {
        self.reduce(Goal::Index(Extreme::Maximum), values.into(), result.into())
    }

    fn reduce<T: Element, R: Element>(
        &self,
        goal: Goal,
        values: Input<'_, T>,
        result: Output<'_, R>,
    ) -> Result<()> {
        let length = values.len();
        require!(
            length > 0 || !matches!(goal, Goal::Index(_)),
            "`values` is empty, so no index can be given"
        );
        let arrays = [values.read("values", length), result.written("result", 1)];
        self.run(Reduce { kind: T::KIND, goal, length }, arrays)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Sum,
    Element(Extreme),
    Index(Extreme),
}

struct Reduce {
    kind: Kind,
    goal: Goal,
    length: usize,
}

impl Reduce {
    fn cost_of(&self, length: usize) -> Cost {
        let (length, is_sum) = (length as f64, self.goal == Goal::Sum);
        let operations = if is_sum { length } else { 6.0 * length };
        Cost {
            bytes: self.kind.bytes() as f64 * length,
            operations,
            f64: is_sum && self.kind == Kind::F64,
        }
    }

    /// The bits of the result for no values.
    fn of_nothing(&self) -> u64 {
        let number = match self.goal {
            Goal::Element(Extreme::Minimum) => f64::INFINITY,
            Goal::Element(Extreme::Maximum) => f64::NEG_INFINITY,
            _ => 0.0,
        };
        with_element!(self.kind, T => T::from_f64(number).bits())
    }

    /// The bits of the extreme, or its index.
    fn extreme_on_host<T: Key>(
        &self,
        host: &mut Host<'_>,
        values: &[T],
        extreme: Extreme,
    ) -> Result<u64> {
        let (level, ranking) = (host.level(), Ranking::new(self.kind, extreme));
        let (rank, start) = match host.threads() {
            1 => native::least(level, values, ranking),
            threads => {
                let bests = host.scratch::<[i64; 2]>(threads)?;
                bests.fill([i64::MAX; 2]);
                let tasks = values.chunks(TASK_BLOCKS * BLOCK).enumerate();
                host.cores().for_each(bests.iter_mut(), tasks, |best, (task, values)| {
                    let (rank, start) = native::least(level, values, ranking);
                    **best = (**best).min([rank, (task * TASK_BLOCKS * BLOCK + start) as i64]);
                });
                let [rank, start] = *bests.iter().min().expect("there are threads");
                (rank, start as usize)
            }
        };
        Ok(match self.goal {
            Goal::Index(_) => (start + native::position(&values[start..], ranking, rank)) as u64,
            _ => ranking.element(rank) as u64 >> (64 - 8 * size_of::<T>()),
        })
    }
}

fn sum_on_host<T: Summand + Element>(host: &mut Host<'_>, values: &[T]) -> Result<u64> {
    let level = host.level();
    let sum = match host.threads() {
        1 => native::sum(level, values),
        threads => {
            let sums = host.scratch::<T>(values.len().div_ceil(BLOCK))?;
            let tasks = values.chunks(TASK_BLOCKS * BLOCK).zip(sums.chunks_mut(TASK_BLOCKS));
            host.cores().for_each(0..threads, tasks, |_, (values, sums)| {
                native::sum_blocks(level, values, sums)
            });
            native::sum(level, sums)
        }
    };
    Ok(if sum.to_f64().is_nan() { T::NAN } else { sum }.bits())
}

impl Operation<2> for Reduce {
    fn cost(&self) -> Cost {
        self.cost_of(self.length)
    }

    fn native(&self, host: &mut Host<'_>, [values, result]: [Slice<'_>; 2]) -> Result<()> {
        let bits = match self.goal {
            _ if self.length == 0 => self.of_nothing(),
            Goal::Sum => with_summand!(self.kind, T => sum_on_host::<T>(host, values.read())?),
            Goal::Element(extreme) | Goal::Index(extreme) => match self.kind.is_wide() {
                true => self.extreme_on_host::<i64>(host, values.read(), extreme)?,
                false => self.extreme_on_host::<i32>(host, values.read(), extreme)?,
            },
        };
        result.write::<u32>().iter_mut().zip(halves(bits)).for_each(|(word, half)| *word = half);
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, [values, result]: [Span; 2]) -> Result<()> {
        let is_wide = self.kind.is_wide();
        if self.length == 0 {
            let bits = self.of_nothing();
            return if is_wide {
                launcher.fill(result, bits)
            } else {
                launcher.fill(result, bits as u32)
            };
        }
        let mut words = [0; 4 + Ranking::WORDS];
        let (mut terms, taken) = match self.goal {
            Goal::Sum => (Terms::Summands(self.kind.summand()), 3),
            Goal::Element(extreme) | Goal::Index(extreme) => {
                words[3] = match self.goal {
                    Goal::Index(_) => Answer::Index,
                    _ if is_wide => Answer::WideElement,
                    _ => Answer::NarrowElement,
                } as u32;
                words[4..].copy_from_slice(&Ranking::new(self.kind, extreme).words());
                (Terms::Elements { is_wide }, words.len())
            }
        };
        let team = Team::new(launcher.properties().sub_group_size);
        let (usual, largest) =
            (group_size(launcher, GROUP_SIZE), group_size(launcher, LAST_GROUP_SIZE));
        let last_blocks = LAST_BLOCKS_PER_TEAM * largest / team.width();
        let mut from = values;
        while from.len() > last_blocks as usize * BLOCK {
            let is_streaming = is_streamed(launcher, from);
            let round = Round { terms, team, group_size: usual, last_blocks: None, is_streaming };
            let (kernel, teams) = (launcher.kernel(round, reduce::kernel)?, usual / team.width());
            let blocks = from.len().div_ceil(BLOCK);
            let (to, next) = match terms {
                Terms::Summands(_) if is_wide => (launcher.scratch::<u64>(blocks)?, terms),
                Terms::Summands(_) => (launcher.scratch::<u32>(blocks)?, terms),
                _ => (launcher.scratch::<[u32; RECORD_WORDS as usize]>(blocks)?, Terms::Records),
            };
            in_pieces(
                launcher,
                (from.len(), teams * Team::BLOCK),
                |length| self.cost_of(length),
                |launcher, piece| {
                    let [low, high] = halves(piece.first as u64);
                    words[..3].copy_from_slice(&[piece.length, low, high]);
                    launcher.launch(&kernel, piece.groups, &[piece.of(from), to], &words[..taken])
                },
            )?;
            (from, terms) = (to, next);
        }
        let round = Round {
            terms,
            team,
            group_size: largest,
            last_blocks: Some(last_blocks),
            is_streaming: false,
        };
        let kernel = launcher.kernel(round, reduce::kernel)?;
        words[..3].copy_from_slice(&[from.len() as u32, 0, 0]);
        launcher.launch(&kernel, 1, &[from, result], &words[..taken])
    }
}
