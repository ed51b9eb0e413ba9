//! Forces and energy in SIMD loops, as tasks that threads can share.

#![allow(clippy::needless_range_loop, reason = "an axis indexes several short arrays at once")]

mod pairs;
mod vector;

pub use vector::Scalar;

use std::num::Wrapping;
use std::ops::Range;

use zekit_compiler::simd::Level;
use zekit_compiler::with_simd;

use super::law::Pair;
use super::rounds::opponents;
use super::{Field, Law, Scale, Survey, Total};
use pairs::{Forces, Potential};

/// The most bodies whose pairs are taken one by one.
const FEW: usize = 4;
/// The most lanes in a vector. Tiles start at multiples of it.
const WIDEST: usize = 16;
/// Bytes of one coordinate of a tile. Seven times this stays in a level 1 cache.
const TILE_BYTES: usize = 4096;
/// The same, with what uneven division may add.
const MAX_TILE_BYTES: usize = TILE_BYTES + 256;

/// Bodies that are ready for an evaluation.
pub struct System<'a, T: Scalar> {
    level: Level,
    law: Law,
    positions: &'a [T],
    masses: &'a [T],
    scale: Scale<T>,
    may_blur: bool,
    tiles: usize,
}

/// How many tasks a round has, for `count` bodies. It does not depend on the threads, so no result
/// does. It is a power of two, as numbers of cores tend to be.
pub fn tasks<T>(count: usize) -> usize {
    // Longer tiles cost less to copy, and shorter ones feed more threads.
    let tile = (4 * count.isqrt()).clamp(128, TILE_BYTES / size_of::<T>());
    count.div_ceil(2 * tile).next_power_of_two()
}

#[inline(always)]
fn survey<T: Scalar>(rows: &[T], masses: &[T]) -> Survey<T> {
    let survey = rows.iter().fold(Survey::empty(), |survey, &x| survey.with_coordinate(x));
    masses.iter().fold(survey, |survey, &mass| survey.with_mass(mass))
}

impl<'a, T: Scalar> System<'a, T> {
    /// Chooses working units. There must be a row of `positions` for each mass.
    pub fn new(level: Level, field: Field<T>, positions: &'a [T], masses: &'a [T]) -> Self {
        let survey = survey(positions, masses);
        let scale = Scale::new(survey, field);
        let tiles = 2 * tasks::<T>(masses.len()) - 1;
        Self {
            level,
            law: field.law,
            positions,
            masses,
            scale,
            may_blur: scale.may_blur(survey),
            tiles,
        }
    }

    /// Its working units.
    pub fn scale(&self) -> Scale<T> {
        self.scale
    }

    /// The pairs that are too close for its working units.
    fn blurred(&self, even_equal: bool) -> impl Iterator<Item = [usize; 2]> {
        let rows = move || self.positions.chunks_exact(self.law.dimensions() as usize).enumerate();
        let is_suspect = move |row: &[T]| even_equal || self.scale.may_blur(survey(row, &[]));
        rows().filter(move |(_, row)| is_suspect(row)).flat_map(move |(own, from)| {
            let blurs = move |to| self.scale.blurs(from, to, even_equal);
            let others = rows().filter(move |&(other, to)| blurs(to) && other != own);
            others.map(move |(other, _)| [own, other])
        })
    }

    /// Sets to NaN the sums of bodies that are too close to another for its working units.
    #[inline]
    pub fn mark_blurred(&self, sums: &mut [T]) {
        if self.may_blur {
            let width = self.law.dimensions() as usize;
            let bodies = self.blurred(false).flatten();
            bodies.for_each(|body| sums[body * width..][..width].fill(T::of(f64::NAN)));
        }
    }

    /// Whether some pair is too close for its potential energy to be found.
    pub fn is_potential_blurred(&self) -> bool {
        let is_faint = self.scale.is_faint();
        (self.may_blur || is_faint) && self.blurred(is_faint).next().is_some()
    }

    /// How many rounds an evaluation has.
    pub fn rounds(&self) -> usize {
        self.tiles
    }

    /// The bodies of a task's two tiles.
    fn tiles(&self, round: usize, task: usize) -> [Range<usize>; 2] {
        let count = self.masses.len();
        if self.tiles == 1 {
            return [0..count, 0..count];
        }
        let (vectors, tiles) = (count.div_ceil(WIDEST) as u64, self.tiles as u64);
        let edge = |tile: u32| ((vectors * u64::from(tile) / tiles) as usize * WIDEST).min(count);
        let [tiles, round, task] = [self.tiles, round, task].map(|number| Wrapping(number as u32));
        opponents(tiles, round, task).map(|Wrapping(tile)| edge(tile)..edge(tile + 1))
    }

    /// A round's tasks, each with its own rows of `sums`.
    pub fn tasks<'s>(
        &'s self,
        round: usize,
        sums: &'s mut [T],
    ) -> impl Iterator<Item = Task<'s, T>> + Send {
        let width = self.law.dimensions() as usize;
        // The ring of tiles, cut before this round's own. Tasks take from its two ends.
        let (before, after) = sums.split_at_mut(self.tiles(round, 0)[0].start * width);
        let mut ring = [after, before];
        (0..self.tiles.div_ceil(2)).map(move |task| {
            let tiles = self.tiles(round, task);
            let [own, other] = [0, 1].map(|side| tiles[side].len() * width);
            let front = &mut ring[usize::from(ring[0].is_empty())];
            let own_sums = front.split_off_mut(..own).expect("there is a row for each body");
            let back = &mut ring[usize::from(!ring[1].is_empty())];
            let other_sums = (task > 0).then(|| back.split_off_mut(back.len() - other..)).flatten();
            Task { system: self, tiles, own_sums, other_sums }
        })
    }

    /// Filling vectors would take longer than these few pairs do.
    fn add_few<const D: usize>(&self, sums: &mut [T]) {
        let law = if D == 3 { Law::Gravity } else { Law::Repulsion };
        let (positions, sums) = (self.positions.as_chunks::<D>().0, sums.as_chunks_mut::<D>().0);
        let Scale { length, mass, softening, .. } = self.scale;
        self.level.run(
            #[inline(always)]
            || {
                for own in 0..positions.len() {
                    for other in 0..own {
                        let [from, to] = [positions[own], positions[other]];
                        let along = |axis: usize| to[axis] * length - from[axis] * length;
                        let pair = Pair::new(law, softening, along);
                        let falloff = pair.exact_falloff();
                        let pull = falloff * (self.masses[other] * mass);
                        let reaction = falloff * (self.masses[own] * mass);
                        for axis in 0..D {
                            sums[own][axis] += pair.offset[axis] * pull;
                            sums[other][axis] -= pair.offset[axis] * reaction;
                        }
                    }
                }
            },
        );
    }

    /// One task's share of the potential energy over all rounds, in working units.
    pub fn potential(&self, task: usize) -> f64 {
        let add = |total, round| {
            let (system, tiles) = (self, self.tiles(round, task));
            match self.law {
                Law::Gravity => {
                    with_simd!(self.level, simd => Potential::<T, 3> { system, tiles, total }.run(simd))
                }
                Law::Repulsion => {
                    with_simd!(self.level, simd => Potential::<T, 2> { system, tiles, total }.run(simd))
                }
            }
        };
        (0..self.rounds()).fold(Total::default(), add).value()
    }
}

/// Two tiles, and their sums in working units.
pub struct Task<'a, T: Scalar> {
    system: &'a System<'a, T>,
    tiles: [Range<usize>; 2],
    own_sums: &'a mut [T],
    /// Absent if the two tiles are the same.
    other_sums: Option<&'a mut [T]>,
}

impl<T: Scalar> Task<'_, T> {
    /// Adds the forces between the tiles to their sums.
    pub fn run(self) {
        let system = self.system;
        match (system.law, system.masses.len() <= FEW) {
            (Law::Gravity, true) => system.add_few::<3>(self.own_sums),
            (Law::Repulsion, true) => system.add_few::<2>(self.own_sums),
            (Law::Gravity, false) => {
                with_simd!(system.level, simd => Forces::<T, 3>(self).run(simd))
            }
            (Law::Repulsion, false) => {
                with_simd!(system.level, simd => Forces::<T, 2>(self).run(simd))
            }
        }
    }
}

/// The kinetic energy of bodies with these rows of `velocities`.
pub fn kinetic<T: Scalar>(law: Law, velocities: &[T], masses: &[T]) -> f64 {
    let scale = Scale::new(survey(velocities, masses), Field::new(law, T::of(1.0), T::of(0.0)));
    let term = |(velocity, &mass): (&[T], &T)| {
        let speeds = velocity.iter().map(|&speed| (speed * scale.length).into());
        speeds.map(|speed: f64| speed * speed).sum::<f64>() * (mass * scale.mass).into()
    };
    let terms = velocities.chunks_exact(law.dimensions() as usize).zip(masses).map(term);
    scale.kinetic().widened().restore(terms.fold(Total::default(), Total::plus).value())
}
