//! Counts the random samples that some point dominates.
//!
//! A sample is a random word for each objective, and a point is a threshold for each, so every
//! device counts the same. Points are in blocks. For each objective and each value of a word's top
//! bits, a block has a mask of the points that may lie below; few are in all of a sample's masks.

use std::ops::Range;

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Word};
use zekit_compiler::philox::Row;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::GROUP_SIZE;
use super::hypervolume::unrolled;

/// Points in a block: a bit for each, in four words.
const BLOCK: usize = 128;
const BUCKETS: usize = 64;
const BUCKET_SHIFT: usize = 32 - BUCKETS.ilog2() as usize;
/// Samples for each work-item.
const TURNS: u32 = 4;
/// Samples for each group.
pub const GROUP_SAMPLES: u32 = GROUP_SIZE * TURNS;
/// A kernel holds a sample in registers, which have room for this many objectives.
pub const MAX_KERNEL_OBJECTIVES: usize = 32;

/// The shape of a table of points. Each block has its masks, and then its thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    /// At least one.
    pub objectives: usize,
}

impl Table {
    fn quads(self) -> usize {
        self.objectives.div_ceil(4)
    }

    fn masks(self) -> usize {
        self.objectives * BUCKETS
    }

    /// Its length for each block, in quads.
    fn stride(self) -> usize {
        self.masks() + BLOCK * self.quads()
    }

    /// How many blocks `count` points need.
    pub fn blocks(count: usize) -> usize {
        count.div_ceil(BLOCK)
    }

    /// Its length for `count` points, in quads.
    pub fn length(self, count: usize) -> usize {
        Self::blocks(count).saturating_mul(self.stride())
    }

    /// Fills a table of zeros. `fraction(point, objective)` is from 0 to 1 across the sampled box.
    pub fn fill(
        self,
        table: &mut [[u32; 4]],
        count: usize,
        fraction: impl Fn(usize, usize) -> f64,
    ) {
        for (block, first) in table.chunks_mut(self.stride()).zip((0..count).step_by(BLOCK)) {
            let (masks, thresholds) = block.split_at_mut(self.masks());
            for (point, own) in thresholds.chunks_mut(self.quads()).enumerate().take(count - first)
            {
                for (objective, masks) in masks.chunks_mut(BUCKETS).enumerate() {
                    let steps = fraction(first + point, objective) * (1_u64 << 32) as f64;
                    let threshold = (steps + 0.5) as u32;
                    own[objective / 4][objective % 4] = threshold;
                    masks[threshold as usize >> BUCKET_SHIFT][point / 32] |= 1 << (point % 32);
                }
            }
            for masks in masks.chunks_mut(BUCKETS) {
                for bucket in 1..BUCKETS {
                    masks[bucket] =
                        std::array::from_fn(|at| masks[bucket][at] | masks[bucket - 1][at]);
                }
            }
        }
    }

    /// The quads of scratch that [`hits`](Self::hits) needs.
    pub fn scratch(self) -> usize {
        Row::CALLS * self.quads()
    }

    /// How many of `samples` are dominated, on the CPU.
    pub fn hits(
        self,
        table: &[[u32; 4]],
        (key, samples): ([u32; 2], Range<u32>),
        level: Level,
        scratch: &mut [[u32; 4]],
    ) -> u32 {
        let (mut row, quads, mut hits) = (Row::new(level), self.quads(), 0);
        for first in samples.clone().step_by(Row::CALLS) {
            let count = Row::CALLS.min((samples.end - first) as usize);
            for quad in 0..quads {
                let words = row.fill([first, quad as u32, 0, 0], key, count);
                scratch
                    .chunks_exact_mut(quads)
                    .zip(words)
                    .for_each(|(to, words)| to[quad] = *words);
            }
            let samples = &scratch[..count * quads];
            hits += unrolled!(self.objectives, objectives => {
                Self { objectives }.dominated(table, samples)
            }, 2 3 4 5 6 7 8 9 10);
        }
        hits
    }

    #[inline(always)]
    fn dominated(self, table: &[[u32; 4]], samples: &[[u32; 4]]) -> u32 {
        let mut hits = 0;
        'samples: for sample in samples.chunks_exact(self.quads()) {
            let sample = sample.as_flattened();
            for block in table.chunks_exact(self.stride()) {
                let (masks, thresholds) = block.split_at(self.masks());
                let mut common = [u32::MAX; 4];
                for (masks, &word) in masks.as_chunks::<BUCKETS>().0.iter().zip(sample) {
                    let mask = masks[word as usize >> BUCKET_SHIFT];
                    common = std::array::from_fn(|at| common[at] & mask[at]);
                }
                let mut left = common.iter().rfold(0, |all, &word| all << 32 | u128::from(word));
                while left != 0 {
                    let own = &thresholds[left.trailing_zeros() as usize * self.quads()..];
                    let pairs = own[..self.quads()].as_flattened().iter().zip(sample);
                    if pairs.fold(true, |all, (threshold, word)| all & (threshold <= word)) {
                        hits += 1;
                        continue 'samples;
                    }
                    left &= left - 1;
                }
            }
        }
        hits
    }

    /// Adds the hits to the one element of its second buffer; the first is the table. Its words are
    /// the blocks, the launch's first sample, how many it has, and the key.
    pub fn kernel(self) -> Kernel {
        trace::kernel("hypervolume_estimate", GROUP_SIZE, || {
            trace::assume_short_indices();
            let [table, total] = ["table", "hits"].map(Memory::<u32>::buffer);
            let [blocks, first, count, key @ ..] = [(); 5].map(|()| trace::word());
            let (shared, hits) = (Memory::<u32>::local("own hits", 1), Var::new(Val::from(0)));
            let is_leader = trace::local_id().equals(0.into());
            trace::when(is_leader, || shared.store(0, 0.into()));
            trace::barrier(Scope::Group);

            let start = trace::group_id() * GROUP_SAMPLES;
            let own = (count - start).at_most(GROUP_SAMPLES.into());
            trace::for_range(trace::local_id(), own, GROUP_SIZE, |at| {
                let draw = |quad: u32| {
                    trace::philox([first + start + at, quad.into(), 0.into(), 0.into()], key)
                };
                let sample: Vec<_> = (0..self.quads() as u32).flat_map(draw).collect();
                hits.set(hits.get() + self.trace_hit(table, blocks, &sample[..self.objectives]));
            });
            shared.atomic_add(0, hits.get());
            trace::barrier(Scope::Group);
            trace::when(is_leader, || _ = total.atomic_add(0, shared.load(0)));
        })
    }

    /// 1 if a point dominates `sample`, or else 0. There is at least one block.
    fn trace_hit(self, table: Memory<u32>, blocks: Val<u32>, sample: &[Val<u32>]) -> Val<u32> {
        let (zero, load) = (Val::from(0_u32), |quad: Val<u32>| table.load_many(quad * 4, 4));
        let (block, hit) = (Var::new(zero), Var::new(zero));
        trace::repeat_while(|| {
            let start = block.get() * self.stride() as u32;
            let masks = (0..)
                .step_by(BUCKETS)
                .zip(sample)
                .map(|(first, &word): (u32, _)| load(start + (word >> BUCKET_SHIFT) + first));
            let common = masks.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a & b).collect());
            let left: Vec<_> = common.into_iter().flatten().map(Var::new).collect();
            let is_open = || {
                let any = left.iter().fold(zero, |any, word| any | word.get());
                !any.equals(zero) & hit.get().equals(zero)
            };
            trace::while_loop(is_open, || {
                let (place, word) = (0..4_u32).rfold((zero, zero), |(place, word), at| {
                    let own = left[at as usize].get();
                    let is_empty = own.equals(zero);
                    (is_empty.select(place, at.into()), is_empty.select(word, own))
                });
                let bit = word.trailing_zeros();
                let rest = word ^ Val::from(1_u32).shift_left(bit);
                for (at, own) in (0_u32..).zip(&left) {
                    own.set(place.equals(at.into()).select(rest, own.get()));
                }
                let own = start + (place * 32 + bit) * self.quads() as u32 + self.masks() as u32;
                let thresholds = (0..self.quads() as u32).flat_map(|quad| load(own + quad));
                let is_hit =
                    thresholds.zip(sample).fold(Val::from(true), |all, (threshold, &word)| {
                        all & threshold.is_at_most(word)
                    });
                hit.set(is_hit.select(1.into(), zero));
            });
            block.set(block.get() + 1);
            block.get().is_below(blocks) & hit.get().equals(zero)
        });
        hit.get()
    }
}
