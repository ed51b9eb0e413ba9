//! A leapfrog run of a system that fits one group, inside one launch.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::bodies::{self, Bodies, Body, Rows, Settings, Sum};
use super::direct::run_length;
use super::law::Pair;
use super::{Law, Scale, Stride, Survey};

/// The most bodies for which this beats a launch for each step.
pub const MAX_BODIES: u32 = 128;

/// For one group, whose `size` is a power of two with a work-item for each body. Takes
/// `positions`, `masses` and `velocities`; and the number of steps.
pub fn run<T: Float>((law, size): (Law, u32)) -> Kernel {
    trace::kernel("orbit", size, || {
        let (settings, [steps, ..]) = Settings::<Val<T>>::declare(law);
        let (bodies, velocities) = (Bodies::declare(settings), Rows::buffer("velocities", law));
        let (item, count, run) = (trace::local_id(), settings.count, run_length::<T>().min(size));
        let (index, is_own) = (item.at_most(count - 1), item.is_below(count));
        // Steps use the two halves in turn, so that one barrier for each is enough.
        let board = Memory::<T>::local("board", 2 * size * 4);
        let extents = Memory::<u32>::local("extents", 2 * size);
        let end = if size == run { size.into() } else { count };

        let weighed = Survey::<Val<T>>::empty().maxima.map(Var::new);
        trace::for_range(0, count, 1, |other| {
            let survey = Survey { maxima: weighed.map(Var::get) };
            let maxima = survey.with_mass(bodies.masses.load(other)).maxima;
            weighed.into_iter().zip(maxima).for_each(|(it, maximum)| it.set(maximum));
        });
        let [_, heaviest, lightness, _] = weighed.map(Var::get);
        let scale_for = |extent| {
            Scale::<Val<T>>::new(
                Survey { maxima: [extent, heaviest, lightness, 0.into()] },
                settings.field,
            )
        };
        let mass = bodies.load(item, &scale_for(0.into())).mass;

        let blurred = Memory::<u32>::local("blurred", 1);
        trace::when(item.equals(0.into()), || blurred.atomic_store(Val::from(0), 0.into()));

        // A spare work-item follows the last body, without its mass.
        let state = [bodies.positions, velocities].map(|rows| Sum::new(rows.load(index)));
        trace::for_range(0, steps + 1, 1, |step| {
            let (half, [position, velocity]) = ((step & 1) * size, state.map(Sum::get));
            let own =
                law.axes().fold(Survey::empty(), |it, axis| it.with_coordinate(position[axis]));
            Body { position, mass }.store(board, half + item);
            extents.store(half + item, own.maxima[0]);
            trace::barrier(Scope::Group);

            let extent = Var::new(own.maxima[0]);
            trace::for_range(0, end, run, |first| {
                let places = (0..run).step_by(4).map(|place| half + first + place);
                let others = places.flat_map(|place| extents.load_many(place, run.min(4)));
                extent.set(others.fold(extent.get(), Number::at_least));
            });
            let (scale, sum) = (scale_for(extent.get()), Sum::zero());
            trace::for_range(0, scale.may_blur(own).select(count, 0.into()), 1, |other| {
                let other = Body::load(board, half + other).position;
                let [own, other] = [&position, &other].map(|it| &it[law.axes()]);
                trace::when(scale.blurs(own, other, Mask::of(false)), || {
                    blurred.atomic_max(Val::from(0), 1.into());
                });
            });
            let origin = position.map(|coordinate| -(coordinate * scale.length));
            trace::for_range(0, end, run, |first| {
                sum.set((0..run).fold(sum.get(), |sum, place| {
                    let other = Body::load(board, half + first + place);
                    let along = |axis: usize| other.position[axis].fma(scale.length, origin[axis]);
                    let pair = Pair::new(law, scale.softening, along);
                    pair.added(pair.falloff() * other.mass, sum)
                }));
            });

            let acceleration = sum.get().map(|part| scale.acceleration().restore(part));
            let (closes, opens) = (step.is_above(0.into()), step.is_below(steps));
            let stride = Stride { step: settings.step, closes, opens };
            let next = bodies::advance(stride, [position, velocity, acceleration]);
            state.into_iter().zip(next).for_each(|(state, next)| state.set(next));
        });
        trace::barrier(Scope::Group);
        trace::when(blurred.atomic_load(Val::from(0)).is_above(0.into()), || {
            state.into_iter().for_each(|state| state.set([Real::of(f64::NAN); 3]));
        });
        trace::when(is_own, || {
            bodies.positions.store(item, state[0].get());
            velocities.store(item, state[1].get());
        });
    })
}
