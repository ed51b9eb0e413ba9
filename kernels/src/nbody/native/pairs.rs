//! The pairs between two tiles.
//!
//! One tile is copied to the stack as vectors, in working units, and the bodies of the other pass
//! over it.

use std::mem::MaybeUninit;
use std::num::Wrapping;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::vector::{Scalar, Vector, falloff, gain};
use super::{System, Task};
use crate::nbody::law::shifted_log;
use crate::nbody::{Scale, Total};

/// Bodies that pass over a tile together, sharing its loads and stores. No vector has fewer lanes.
const ABREAST: usize = 2;

/// Neighbouring bodies, one in each lane. Spare lanes have no mass.
#[derive(Clone, Copy)]
struct Block<V, const D: usize> {
    position: [V; D],
    mass: V,
    sum: [V; D],
}

/// Room for one tile's blocks, whatever their vectors. Small systems do not pay to clear it.
#[repr(align(64))]
struct Room(
    #[expect(dead_code, reason = "it is reached as blocks")] [u8; 7 * super::MAX_TILE_BYTES],
);

/// The first `count` blocks of `room`, cleared.
#[inline(always)]
fn cleared<T: Scalar, S: Simd, const D: usize>(
    simd: S,
    room: &mut MaybeUninit<Room>,
    count: usize,
) -> &mut [Block<Vector<T, S>, D>] {
    let zero = Vector::<T, S>::splat(simd, T::of(0.0));
    let empty = Block { position: [zero; D], mass: zero, sum: [zero; D] };
    assert!(count * size_of_val(&empty) <= size_of::<Room>());
    assert!(align_of_val(&empty) <= align_of::<Room>());
    let first = room.as_mut_ptr().cast::<Block<Vector<T, S>, D>>();
    // SAFETY: the room is borrowed, and is large and aligned enough. Each block is written first.
    unsafe {
        (0..count).for_each(|place| first.add(place).write(empty));
        std::slice::from_raw_parts_mut(first, count)
    }
}

impl<T: Scalar> System<'_, T> {
    #[inline(always)]
    fn pack<S: Simd, const D: usize>(
        &self,
        tile: Range<usize>,
        blocks: &mut [Block<Vector<T, S>, D>],
    ) {
        let lanes = Vector::<T, S>::LEN;
        let positions = self.positions.as_chunks::<D>().0[tile.clone()].chunks(lanes);
        for ((block, positions), masses) in
            blocks.iter_mut().zip(positions).zip(self.masses[tile].chunks(lanes))
        {
            for (lane, (position, &mass)) in positions.iter().zip(masses).enumerate() {
                for axis in 0..D {
                    block.position[axis][lane] = position[axis] * self.scale.length;
                }
                block.mass[lane] = mass * self.scale.mass;
            }
        }
    }

    /// One body in every lane.
    #[inline(always)]
    fn spread<S: Simd, const D: usize>(&self, simd: S, body: usize) -> Block<Vector<T, S>, D> {
        let zero = Vector::<T, S>::splat(simd, T::of(0.0));
        let mass = Vector::<T, S>::splat(simd, self.masses[body] * self.scale.mass);
        let mut block = Block { position: [zero; D], mass, sum: [zero; D] };
        for axis in 0..D {
            let coordinate = self.positions[body * D + axis] * self.scale.length;
            block.position[axis] = Vector::<T, S>::splat(simd, coordinate);
        }
        block
    }
}

/// The offsets from `own` to `other`, and `s^2`.
#[inline(always)]
fn separation<S: Simd, V: SimdFloat<S>, const D: usize>(
    own: &Block<V, D>,
    other: &Block<V, D>,
    softening: V,
) -> ([V; D], V) {
    let (mut offset, mut square) = (other.position, softening);
    for axis in 0..D {
        offset[axis] -= own.position[axis];
        square = offset[axis].mul_add(offset[axis], square);
    }
    (offset, square)
}

/// Adds the forces between two tiles to their sums.
pub struct Forces<'a, T: Scalar, const D: usize>(pub Task<'a, T>);

impl<T: Scalar, const D: usize> Forces<'_, T, D> {
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S) {
        let Task { system, tiles: [own, other], own_sums, other_sums } = self.0;
        let (lanes, gain) = (Vector::<T, S>::LEN, gain::<T, S, D>(simd));
        let softening = Vector::<T, S>::splat(simd, system.scale.softening);
        let mut room = MaybeUninit::uninit();
        let blocks = cleared::<T, S, D>(simd, &mut room, other.len().div_ceil(lanes));
        system.pack::<S, D>(other, blocks);
        for (turn, sums) in own_sums.as_chunks_mut::<D>().0.chunks_mut(ABREAST).enumerate() {
            let place = turn * ABREAST;
            let mut bodies = [system.spread::<S, D>(simd, own.start + place); ABREAST];
            for (next, body) in bodies.iter_mut().enumerate().skip(1) {
                match next < sums.len() {
                    true => *body = system.spread::<S, D>(simd, own.start + place + next),
                    false => body.mass = Vector::<T, S>::splat(simd, T::of(0.0)),
                }
            }
            let mut mutual = blocks.len();
            if other_sums.is_none() {
                // Within a body's own block, each pair is met from both ends.
                mutual = place / lanes;
                sweep::<T, S, D>(simd, &mut bodies, &mut [blocks[mutual]], softening);
            }
            sweep::<T, S, D>(simd, &mut bodies, &mut blocks[..mutual], softening);
            for (body, sums) in bodies.iter().zip(sums) {
                for axis in 0..D {
                    sums[axis] += body.sum[axis].reduce_sum() * gain;
                }
            }
        }
        let other_sums = other_sums.unwrap_or(own_sums).as_chunks_mut::<D>().0;
        for (block, sums) in blocks.iter().zip(other_sums.chunks_mut(lanes)) {
            for (lane, sums) in sums.iter_mut().enumerate() {
                for axis in 0..D {
                    sums[axis] -= block.sum[axis][lane] * gain;
                }
            }
        }
    }
}

/// Adds each pair to both of its ends, with the sign that is right for `bodies`.
#[inline(always)]
fn sweep<T: Scalar, S: Simd, const D: usize>(
    simd: S,
    bodies: &mut [Block<Vector<T, S>, D>; ABREAST],
    blocks: &mut [Block<Vector<T, S>, D>],
    softening: Vector<T, S>,
) {
    for block in blocks {
        let (mut offsets, mut strengths) = ([block.position; ABREAST], [softening; ABREAST]);
        for (place, body) in bodies.iter().enumerate() {
            let (offset, square) = separation(body, block, softening);
            (offsets[place], strengths[place]) = (offset, falloff::<T, S, D>(simd, square));
        }
        for ((body, offset), strength) in bodies.iter_mut().zip(offsets).zip(strengths) {
            let (pull, reaction) = (strength * block.mass, strength * body.mass);
            for axis in 0..D {
                body.sum[axis] = offset[axis].mul_add(pull, body.sum[axis]);
                block.sum[axis] = offset[axis].mul_add(reaction, block.sum[axis]);
            }
        }
    }
}

/// Adds the potential energy between two tiles, which may be the same, to a total.
pub struct Potential<'a, T: Scalar, const D: usize> {
    pub system: &'a System<'a, T>,
    pub tiles: [Range<usize>; 2],
    pub total: Total<f64>,
}

impl<T: Scalar, const D: usize> Potential<'_, T, D> {
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S) -> Total<f64> {
        let Self { system, tiles: [own, other], mut total } = self;
        let (lanes, is_diagonal) = (Vector::<T, S>::LEN, own == other);
        let gain: f64 = if D == 3 { gain::<T, S, 1>(simd).into() } else { 1.0 };
        let softening = Vector::<T, S>::splat(simd, system.scale.softening);
        let shift = system.scale.stretch + system.scale.stretch;
        let mut room = MaybeUninit::uninit();
        let blocks = cleared::<T, S, D>(simd, &mut room, other.len().div_ceil(lanes));
        system.pack::<S, D>(other, blocks);
        for (place, index) in own.enumerate() {
            let body = system.spread::<S, D>(simd, index);
            let (mut sum, mut earlier) = (body.sum[0], blocks.len());
            if is_diagonal {
                earlier = place / lanes;
                let mut neighbours = blocks[earlier];
                neighbours.mass.as_mut_slice()[place % lanes..].fill(T::of(0.0));
                sum = well::<T, S, D>(simd, &body, &neighbours, softening, shift);
            }
            for block in &blocks[..earlier] {
                sum += well::<T, S, D>(simd, &body, block, softening, shift);
            }
            let [sum, mass]: [f64; 2] = [sum.reduce_sum().into(), body.mass[0].into()];
            total = total.plus(sum * mass * gain);
        }
        total
    }
}

/// The masses of `block`, each over `s` or times `log(s^2)`.
#[inline(always)]
fn well<T: Scalar, S: Simd, const D: usize>(
    simd: S,
    body: &Block<Vector<T, S>, D>,
    block: &Block<Vector<T, S>, D>,
    softening: Vector<T, S>,
    shift: Wrapping<u32>,
) -> Vector<T, S> {
    let (_, square) = separation(body, block, softening);
    let mut depth = square;
    if D == 3 {
        depth = falloff::<T, S, 1>(simd, square);
    } else {
        for lane in depth.as_mut_slice() {
            *lane = shifted_log(*lane, shift);
        }
    }
    let zero = Vector::<T, S>::splat(simd, T::of(0.0));
    square.simd_gt(Scale::<T>::floor()).select(depth * block.mass, zero)
}
