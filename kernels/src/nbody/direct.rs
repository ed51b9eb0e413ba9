//! Kernels in which a group takes a batch of bodies past all the others.
//!
//! Every pair is met from both ends, but one launch does it all. A batch has from 8 to 256 bodies.
//! Below 256, several work-items share each body and split the others between them, so that a
//! small system still fills a GPU.

use std::ops::RangeInclusive;

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::trace::{self, Float, Memory, Val};

use super::bodies::{self, Bodies, Body, GROUP_SIZE, Point, Rows, Settings, Sum};
use super::law::Pair;
use super::{Field, Law, Scale, Survey};

/// The logarithms of the sizes that a batch may have.
pub const BATCH_BITS: RangeInclusive<u32> = 3..=GROUP_SIZE.ilog2();

/// Neighbouring bodies that a work-item takes in one turn. More would spill on Intel's GPUs.
pub(super) const fn run_length<T: Float>() -> u32 {
    if T::IS_DOUBLE { 4 } else { 8 }
}

/// Bodies that are loaded as they are asked for.
pub(super) type Run<'a, T> = &'a mut dyn Iterator<Item = Body<T>>;

/// What one work-item of a group has to do.
#[derive(Clone, Copy)]
pub(super) struct Batch<T> {
    /// Its body, which may be past the end.
    pub index: Val<u32>,
    /// Which of the work-items that share that body it is.
    share: Val<u32>,
    bits: Val<u32>,
    /// Local memory, which is free again once the whole group has been through the runs.
    pub tile: Memory<T>,
}

/// Bodies in local memory at once. They fill nearly all that WebGPU guarantees.
const fn tile_length<T: Float>() -> u32 {
    if T::IS_DOUBLE { GROUP_SIZE } else { 3 * GROUP_SIZE }
}

impl<T: Float> Batch<T> {
    const RUN: u32 = run_length::<T>();

    /// Batch number `batch`, where each has `2^bits` bodies.
    pub fn new(batch: Val<u32>, bits: Val<u32>) -> Self {
        let item = trace::local_id();
        let index = batch.shift_left(bits) + (item & (bodies::two_to(bits) - 1));
        // A spare slot after each run puts the runs that a sub-group reads in different banks.
        let tile = Memory::local("tile", tile_length::<T>() / Self::RUN * (Self::RUN + 1) * 4);
        Self { index, share: item.shift_right(bits), bits, tile }
    }

    /// Gives `visit` this work-item's share of the runs of bodies below `end`, each with the index
    /// of its first. `tile_done` follows every few hundred bodies.
    pub fn for_each_run(
        self,
        (bodies, scale): (Bodies<T>, &Scale<Val<T>>),
        end: Val<u32>,
        visit: impl FnOnce(Val<u32>, Run<'_, T>),
        tile_done: impl FnOnce(),
    ) {
        let (length, shares) = (tile_length::<T>(), Val::from(GROUP_SIZE).shift_right(self.bits));
        trace::for_range(0, end, length, |first| {
            let places = (0..length).step_by(GROUP_SIZE as usize).map(|it| trace::local_id() + it);
            let staged: Vec<_> = places.map(|it| (it, bodies.load(first + it, scale))).collect();
            trace::barrier(Scope::Group);
            for (place, body) in staged {
                body.store(self.tile, place + place / Self::RUN);
            }
            trace::barrier(Scope::Group);
            let runs = (end - first).at_most(length.into()).div_ceil(Self::RUN);
            trace::for_range(self.share, runs, shares, |run| {
                let load = |at| Body::load(self.tile, run * (Self::RUN + 1) + at);
                visit(first + run * Self::RUN, &mut (0..Self::RUN).map(load));
            });
            tile_done();
        });
    }

    /// NaN if its body [blurs](Scale::blurs) with its share of those below `end`, and otherwise 0.
    pub fn blur(
        self,
        (bodies, scale): (Bodies<T>, &Scale<Val<T>>),
        end: Val<u32>,
        even_equal: Val<bool>,
    ) -> Val<T> {
        let others = [self.share, end, Val::from(GROUP_SIZE).shift_right(self.bits)];
        let blurs = bodies.blurs((self.index, scale), others, even_equal);
        blurs.select(Real::of(f64::NAN), Real::of(0.0))
    }

    /// Adds the shares of each body, and has one work-item `finish` it.
    fn gather(self, bodies: Bodies<T>, share: Point<T>, finish: impl FnOnce(Point<T>)) {
        let (item, size) = (trace::local_id(), bodies::two_to(self.bits));
        trace::barrier(Scope::Group);
        Body { position: share, mass: Real::of(0.0) }.store(self.tile, item);
        trace::barrier(Scope::Group);
        trace::when(item.is_below(size) & self.index.is_below(bodies.count), || {
            let sum = Sum::new(share);
            trace::for_range(item + size, GROUP_SIZE, size, |other| {
                sum.add(bodies.positions.law, Body::load(self.tile, other).position);
            });
            finish(sum.get());
        });
    }
}

/// How a pair's `1 / s^dimensions` is found.
type Falloff<T> = fn(Pair<Val<T>>) -> Val<T>;

/// Gives `finish` each body of a batch, with its acceleration.
fn accelerate<T: Float>(
    (bodies, survey, field): (Bodies<T>, Survey<Val<T>>, Field<Val<T>>),
    batch: Batch<T>,
    falloff: Falloff<T>,
    finish: impl FnOnce(Point<T>),
) {
    let scale = &Scale::new(survey, field);
    let suspects = scale.may_blur(survey).select(bodies.count, 0.into());
    let blur = batch.blur((bodies, scale), suspects, Mask::of(false));
    let own = bodies.load(batch.index, scale);
    // Two levels keep the rounding of a long sum small.
    let (recent, total) = (Sum::zero(), Sum::new([blur; 3]));
    let visit = |_, others: Run<'_, T>| {
        recent.set(others.fold(recent.get(), |sum, other| {
            let pair = own.sees(other, scale);
            pair.added(falloff(pair) * other.mass, sum)
        }));
    };
    batch.for_each_run((bodies, scale), bodies.count, visit, || {
        total.add(scale.law(), recent.get());
        recent.set([Real::of(0.0); 3]);
    });
    let unit = scale.acceleration();
    batch.gather(bodies, total.get(), |sum| finish(sum.map(|part| unit.restore(part))));
}

/// Takes `positions`, `masses` and `accelerations`; and the first batch and the bits of a batch.
pub fn accelerations<T: Float>(law: Law) -> Kernel {
    trace::kernel("accelerations", GROUP_SIZE, || {
        let (settings, [first, bits, _]) = Settings::<Val<T>>::declare(law);
        let (bodies, output) = (Bodies::declare(settings), Rows::buffer("accelerations", law));
        let batch = Batch::new(first + trace::group_id(), bits);
        let system = (bodies, bodies.whole_survey(), settings.field);
        accelerate(system, batch, Pair::falloff, |it| output.store(batch.index, it));
    })
}

/// One evaluation of a leapfrog run. Takes `positions`, `masses`, `velocities` and the `next`
/// positions; and the first batch, the bits of a batch and the [phase](super::phase).
pub fn leap<T: Float>(law: Law) -> Kernel {
    trace::kernel("leap", GROUP_SIZE, || {
        let (settings, [first, bits, phase]) = Settings::<Val<T>>::declare(law);
        let bodies = Bodies::declare(settings);
        let [velocities, next] = ["velocities", "next"].map(|name| Rows::buffer(name, law));
        let batch = Batch::new(first + trace::group_id(), bits);
        accelerate(
            (bodies, bodies.whole_survey(), settings.field),
            batch,
            Pair::falloff,
            |acceleration| {
                let state = [bodies.positions.load(batch.index), velocities.load(batch.index)];
                let stride = bodies::stride(settings.step, phase);
                let [position, velocity] =
                    bodies::advance(stride, [state[0], state[1], acceleration]);
                next.store(batch.index, position);
                velocities.store(batch.index, velocity);
            },
        );
    })
}

/// The bits of the catalog's batches. They fix the order of its sums, so they depend on no device.
#[inline(always)]
pub(crate) fn portable_bits<W: Word>(count: W) -> W {
    let [least, most] = [BATCH_BITS.start(), BATCH_BITS.end()].map(|&bits| W::of(bits.into()));
    // From 256 to 511 batches, where there are enough bodies.
    (W::of(31) - ((count >> 8) | W::of(1)).leading_zeros()).at_least(least).at_most(most)
}

/// Accelerations with the same bits on every device, from any number of groups.
pub(crate) fn portable(bodies: Bodies<f32>, field: Field<Val<f32>>, output: Rows<f32>) {
    let (survey, bits) = (bodies.whole_survey(), portable_bits(bodies.count));
    let batches = (bodies.count + bodies::two_to(bits) - 1).shift_right(bits);
    let step = trace::group_count().at_most(batches).at_least(1.into());
    trace::for_range(trace::group_id(), batches, step, |batch| {
        let batch = Batch::new(batch, bits);
        accelerate((bodies, survey, field), batch, Pair::exact_falloff, |it| {
            output.store(batch.index, it)
        });
    });
}
