//! Proposing and selecting as native SIMD loops, a tile of individuals at a time.
//!
//! The CPU could interpret the [`Generation`](super::Generation) kernel, but gathering rows lane
//! by lane is several times slower than walking along them.

mod attraction;
mod genes;
mod memory;
mod random;

use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::Range;

use zekit_compiler::number::Number;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::Float;

pub use memory::Rows;

use super::draws::{self, Purpose, Ration};
use super::rule::{Peers, Plan};
use super::{Control, Parameters, Rule, Shape, Standing};
use attraction::Pulls;
use genes::{Brood, Pedigree, copy};
use memory::Shared;
use random::{BATCH, Batch, Dealer};

type Word = Wrapping<u32>;

/// A population that several threads advance, each its own individuals.
pub struct Population<'a, T: Float, U> {
    level: Level,
    shape: Shape,
    size: usize,
    points: Shared<'a, T>,
    standings: Shared<'a, Standing<T>>,
    bounds: [&'a [T]; 2],
    /// The rows that the first individuals begin with.
    starts: &'a [T],
    seed: u64,
    parameters: Parameters<T>,
    rule: PhantomData<U>,
}

/// The individuals that one thread advances at once.
#[derive(Clone)]
pub struct Tile {
    /// Which generation they are in.
    pub generation: u32,
    /// Which they are.
    pub individuals: Range<usize>,
}

impl Tile {
    /// Tiles of at most `size` individuals, each with how many come before it.
    fn split(&self, size: usize) -> impl Iterator<Item = (usize, Self)> {
        let Self { generation, individuals: Range { start, end } } = *self;
        (start..end).step_by(size).map(move |first| {
            (first - start, Self { generation, individuals: first..end.min(first + size) })
        })
    }
}

/// One thread's room for random words, plans and pulls.
pub struct Scratch<T> {
    starts: Dealer,
    genes: Dealer,
    choices: Dealer,
    plans: Vec<Pedigree>,
    pulls: Pulls<T>,
}

impl<T: Float> Scratch<T> {
    /// Room for points of this shape.
    pub fn new<U: Rule>(level: Level, shape: Shape) -> Self {
        Self {
            starts: Dealer::new(level, shape.stride as usize, Ration::Word),
            genes: Dealer::new(level, shape.stride as usize, U::RATION),
            choices: Dealer::new(level, 1, Ration::Word),
            plans: vec![Pedigree::default(); BATCH],
            pulls: Pulls::new::<U>(shape),
        }
    }
}

struct View<'a, T: Float> {
    standings: &'a [Standing<T>],
    dimensions: u32,
    leader: Standing<T>,
}

impl<T: Float> Peers<T> for View<'_, T> {
    #[inline(always)]
    fn population(&self) -> Word {
        Wrapping(self.standings.len() as u32)
    }
    #[inline(always)]
    fn dimensions(&self) -> u32 {
        self.dimensions
    }
    #[inline(always)]
    fn standing(&self, individual: Word) -> Standing<T> {
        self.standings[individual.0 as usize]
    }
    #[inline(always)]
    fn leader(&self) -> Standing<T> {
        self.leader
    }
}

impl<'a, T: Float, U: Rule> Population<'a, T, U> {
    /// Borrows `U::ROWS` rows and two standings for each individual, and the kernels' `constants`.
    pub fn new(
        level: Level,
        shape: Shape,
        (points, standings): (&'a mut [T], &'a mut [Standing<T>]),
        constants: &'a [T],
        Control { seed, parameters, starts, .. }: Control,
    ) -> Self {
        let stride = shape.stride as usize;
        assert_eq!(points.len(), standings.len() / 2 * U::ROWS as usize * stride);
        Self {
            level,
            shape,
            size: standings.len() / 2,
            points: Shared::new(points),
            standings: Shared::new(standings),
            bounds: [&constants[..stride], &constants[stride..2 * stride]],
            starts: &constants[starts.first as usize..][..starts.count as usize * stride],
            seed,
            parameters: parameters.map(T::of),
            rule: PhantomData,
        }
    }

    /// Writes a row of `candidates` for each individual of the tile. Nothing that lasts changes,
    /// so a tile whose evaluation was interrupted can simply be proposed again.
    ///
    /// # Safety
    /// Meanwhile, other threads may work only on other individuals of the same generation.
    pub unsafe fn propose(
        &self,
        tile: &Tile,
        leader: Standing<T>,
        scratch: &mut Scratch<T>,
        candidates: &mut [T],
    ) {
        let stride = self.shape.stride as usize;
        // SAFETY: this generation writes only the other half.
        let standings = unsafe { self.standings.part(self.half(tile.generation), self.size) };
        let view = View { standings, dimensions: self.shape.dimensions, leader };
        let most = if U::IS_ATTRACTED { scratch.pulls.rows.len() / stride } else { BATCH };
        for (place, tile) in tile.split(most.min(BATCH)) {
            let candidates = &mut candidates[place * stride..];
            if tile.generation > 0 {
                self.plan(&tile, &view, scratch);
                if U::IS_ATTRACTED {
                    self.level.run(
                        #[inline(always)]
                        // SAFETY: by the caller's promise.
                        || unsafe { self.attract(&tile, &view, &mut scratch.pulls) },
                    );
                }
                let brood = Brood {
                    pulls: &scratch.pulls.rows,
                    points: self.points.start(),
                    pedigrees: &scratch.plans[..tile.individuals.len()],
                    bounds: self.bounds,
                    parameters: self.parameters,
                };
                scratch.genes.sweep(self.seed, Purpose::Candidate, &tile, |batch| {
                    self.level.run(
                        #[inline(always)]
                        // SAFETY: `plan` checked the rows. Others write only destinations, which are nobody else's parents.
                        || unsafe { brood.breed::<U>(&batch, candidates) },
                    )
                });
                continue;
            }
            scratch.starts.sweep(self.seed, Purpose::Candidate, &tile, |batch| {
                for place in batch.places.clone() {
                    self.scatter(&batch, place, &mut candidates[place * stride..]);
                }
            });
            let given = self.starts.chunks(stride).take(tile.individuals.end);
            for (row, start) in
                candidates.chunks_mut(stride).zip(given.skip(tile.individuals.start))
            {
                row.copy_from_slice(start);
            }
            if U::REMEMBERS_PATH {
                scratch.starts.sweep(self.seed, Purpose::Origin, &tile, |batch| {
                    for place in batch.places.clone() {
                        let origin =
                            U::unborn::<T>(Wrapping((tile.individuals.start + place) as u32));
                        // SAFETY: the row is the individual's own, and generation 0 reads none.
                        let row = unsafe {
                            self.points.part_mut(origin.row().0 as usize * stride, stride)
                        };
                        self.scatter(&batch, place, row);
                    }
                });
            }
        }
    }

    /// Gives each individual of the tile its next standing, and returns the best of them. `rank`
    /// is asked for the candidate at each place, and has none for an individual that is through.
    ///
    /// # Safety
    /// As for [`propose`](Self::propose).
    pub unsafe fn select(
        &self,
        tile: &Tile,
        candidates: &[T],
        rank: impl Fn(usize) -> Option<T::Bits>,
    ) -> Standing<T> {
        let (stride, first, count) =
            (self.shape.stride as usize, tile.individuals.start, tile.individuals.len());
        // SAFETY: this generation only reads one half, and these individuals are this thread's.
        let (before, after) = unsafe {
            (
                self.standings.part(self.half(tile.generation) + first, count),
                self.standings.part_mut(self.half(tile.generation + 1) + first, count),
            )
        };
        let is_first = tile.generation == 0;
        self.level.run(
            #[inline(always)]
            || {
                let mut best = Standing::last();
                for place in 0..count {
                    let individual = Wrapping((first + place) as u32);
                    let own = if is_first { U::unborn(individual) } else { before[place] };
                    if let Some(rank) = rank(place) {
                        let is_adopted;
                        (after[place], is_adopted) = U::select(individual, own, rank, is_first);
                        if U::REMEMBERS_PATH || is_adopted {
                            let row = U::destination(individual, own).0 as usize;
                            // SAFETY: nobody else reads an individual's destination.
                            let home = unsafe { self.points.part_mut(row * stride, stride) };
                            copy(home, &candidates[place * stride..][..stride]);
                        }
                    }
                    let next = after[place];
                    // Individuals come in order, so the earlier one wins a tie.
                    if next.rank.is_below(best.rank) || place == 0 {
                        best = next;
                    }
                }
                best
            },
        )
    }

    /// Where the standings that `generation` reads begin.
    fn half(&self, generation: u32) -> usize {
        generation as usize % 2 * self.size
    }

    fn plan(&self, tile: &Tile, view: &View<'_, T>, scratch: &mut Scratch<T>) {
        let Scratch { plans, choices, .. } = scratch;
        let (stride, rows) = (self.shape.stride as usize, self.size * U::ROWS as usize);
        let mut plan_all = |choices: &[[u32; 4]]| {
            for ((individual, plan), choices) in
                tile.individuals.clone().zip(&mut *plans).zip(choices)
            {
                let individual = Wrapping(individual as u32);
                let Plan { parents, marked } =
                    U::plan(individual, view.standing(individual), choices.map(Wrapping), view);
                assert!(parents.iter().all(|row| (row.0 as usize) < rows));
                *plan = Pedigree {
                    parents: parents.map(|row| row.0 as usize * stride),
                    marked: marked.0,
                };
            }
        };
        match U::PLANS_AT_RANDOM {
            true => choices.sweep(self.seed, Purpose::Plan, tile, |batch| plan_all(batch.calls)),
            false => plan_all(&[[0; 4]; BATCH]),
        }
    }

    fn scatter(&self, batch: &Batch<'_>, place: usize, row: &mut [T]) {
        let [lower, upper] = self.bounds.map(|bound| &bound[batch.columns.clone()]);
        let genes =
            row[batch.columns.clone()].iter_mut().zip(batch.words(place)).zip(lower).zip(upper);
        self.level.run(
            #[inline(always)]
            || {
                for (((x, &word), &lower), &upper) in genes {
                    *x = draws::uniform(Wrapping(word), lower, upper);
                }
            },
        );
    }
}
