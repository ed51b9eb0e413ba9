//! Kernels for the kinetic and potential energy.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Integer, Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::bodies::{Bodies, GROUP_SIZE, Rows, Settings};
use super::direct::{Batch, Run};
use super::law::shifted_log;
use super::{Field, Law, Scale, Survey, Total, Unit};

/// A [`Total`] that loops add to.
#[derive(Clone, Copy)]
struct Running<T>([Var<T>; 2]);

impl<T: Float> Running<T> {
    fn zero() -> Self {
        Self([Real::of(0.0); 2].map(Var::new))
    }

    fn get(self) -> Total<Val<T>> {
        Total { rounded: self.0[0].get(), lost: self.0[1].get() }
    }

    fn add(self, term: Val<T>) {
        let Total { rounded, lost } = self.get().plus(term);
        self.0[0].set(rounded);
        self.0[1].set(lost);
    }
}

/// The sum of a term from each work-item, which only the first gets. It overwrites an element of the
/// local memory `terms` for each.
fn group_total<T: Float>(term: Val<T>, terms: Memory<T>) -> Val<T> {
    const SIDE: u32 = GROUP_SIZE.isqrt();
    let item = trace::local_id();
    [GROUP_SIZE, SIDE].into_iter().fold(term, |term, length| {
        let total = Running::zero();
        trace::barrier(Scope::Group);
        trace::when(item.is_below(length.into()), || terms.store(item, term));
        trace::barrier(Scope::Group);
        trace::when(item.is_below((length / SIDE).into()), || {
            trace::for_range(item, length, length / SIDE, |place| total.add(terms.load(place)));
        });
        total.get().value()
    })
}

/// Each batch's potential energy with the bodies before its own, in working units. Takes
/// `positions`, `masses` and a `partial` for each batch; and the first group, the bits of a batch
/// and the number of batches. Groups count down, so that the longest start first.
pub fn potentials<T: Float>(law: Law) -> Kernel {
    trace::kernel("potentials", GROUP_SIZE, || {
        let (settings, [first, bits, batches]) = Settings::<Val<T>>::declare(law);
        let (bodies, partials) = (Bodies::declare(settings), Memory::<T>::buffer("partials"));
        let (number, survey) = (batches - 1 - first - trace::group_id(), bodies.whole_survey());
        let scale = Scale::new(survey, settings.field);
        let batch = Batch::new(number, bits);
        let (own, total) = (bodies.load(batch.index, &scale), Running::zero());
        let is_suspect =
            (scale.may_blur(survey) | scale.is_faint()) & batch.index.is_below(bodies.count);
        let suspects = is_suspect.select(batch.index, 0.into());
        total.add(batch.blur((bodies, &scale), suspects, scale.is_faint()));
        let end = (number + 1).shift_left(bits).at_most(bodies.count);
        let visit = |first: Val<u32>, others: Run<'_, T>| {
            let earlier = batch.index - first.at_most(batch.index);
            total.add((0..).zip(others).fold(Real::of(0.0), |sum, (place, other)| {
                let square = own.sees(other, &scale).square;
                let depth = match law {
                    Law::Gravity => square.approx_rsqrt(),
                    Law::Repulsion => shifted_log(square, scale.stretch + scale.stretch),
                };
                let counts = earlier.is_above(place.into()) & square.is_above(Scale::floor());
                counts.select(depth.fma(other.mass, sum), sum)
            }));
        };
        batch.for_each_run((bodies, &scale), end, visit, || {});
        let partial = group_total(total.get().value() * own.mass, batch.tile);
        trace::when(trace::local_id().equals(0.into()), || partials.store(number, partial));
    })
}

/// For one group. Takes `positions`, `masses`, `velocities`, the `partials` and `energy`, which gets
/// the kinetic and the potential energy in binary64; and the number of partials, and that of the
/// velocities: all or none.
pub fn totals<T: Float>(law: Law) -> Kernel {
    trace::kernel("energy", GROUP_SIZE, || {
        let (settings, [batches, moving, _]) = Settings::<Val<T>>::declare(law);
        let bodies = Bodies::declare(settings);
        let velocities = Rows::buffer("velocities", law);
        let (partials, item) = (Memory::<T>::buffer("partials"), trace::local_id());
        let energy = Memory::<u32>::buffer("energy");

        let motion = Bodies { positions: velocities, count: moving, ..bodies };
        // The masses count even if there are no velocities.
        let (survey, [fastest, ..]) = (bodies.whole_survey(), motion.whole_survey().maxima);
        let [_, heaviest, lightness, _] = survey.maxima;
        let speeds = Scale::new(
            Survey { maxima: [fastest, heaviest, lightness, 0.into()] },
            Field::new(law, Real::of(1.0), Real::of(0.0)),
        );
        let (kinetic, potential) = (Running::zero(), Running::zero());
        trace::for_range(item, moving, GROUP_SIZE, |index| {
            let body = motion.load(index, &speeds);
            let speeds = law.axes().map(|axis| body.position[axis]);
            kinetic.add(speeds.fold(Real::of(0.0), |sum, speed| speed.fma(speed, sum)) * body.mass);
        });
        trace::for_range(item, batches, GROUP_SIZE, |batch| potential.add(partials.load(batch)));

        let units = [speeds.kinetic(), Scale::new(survey, settings.field).potential()];
        let terms = Memory::local("terms", GROUP_SIZE);
        let sums = [kinetic, potential].map(|sum| group_total(sum.get().value(), terms));
        trace::when(item.equals(0.into()), || {
            let words = [0, 1].map(|part| binary64(units[part], sums[part]));
            energy.store_many(0.into(), words.as_flattened());
        });
    })
}

/// The low and high words of a sum in the caller's units, even on a device without binary64. Joules
/// are far outside the range of binary32 for a galaxy, and for a molecule.
fn binary64<T: Float>(unit: Unit<Val<T>>, sum: Val<T>) -> [Val<u32>; 2] {
    if T::IS_DOUBLE {
        let bits = unit.restore(sum).to_bits();
        return [bits, bits >> 32].map(Val::<T>::low_word);
    }
    const OFFSET: u32 = 1 << 16;
    let value = sum * unit.mantissa;
    let bits = Val::<T>::low_word(value.to_bits());
    let narrow = bits >> 23 & 0xFF;
    let field = (narrow + unit.exponent + (OFFSET + 1023 - 127)).at_least(OFFSET.into()) - OFFSET;
    let field = narrow.equals(0.into()).select(0.into(), field.at_most(0x7FF.into()));
    let fraction = (field - 1).is_below(0x7FE.into()).select(bits & 0x7F_FFFF, 0.into());
    let high = bits & 1 << 31 | field << 20 | fraction >> 3;
    [fraction << 29, value.is_nan().select(0x7FF8_0000.into(), high)]
}
