//! Forces, energy and leapfrog steps, within the errors that the manual allows.

use zekit::nbody::{Force, Law};
use zekit_oracles::nbody::{Bodies, tolerance};

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, scattered, wide};

pub fn add(list: &mut List) {
    in_both!(list, "gravity and its energy", forces, Law::Gravity);
    in_both!(list, "repulsion and its energy", forces, Law::Repulsion);
    in_both!(list, "leapfrog in one group", leapfrog, 33);
    in_both!(list, "leapfrog", leapfrog, 131);
}

/// The force; the positions, velocities and masses; and all those for the plain loops.
fn system<T: Number>(law: Law, count: usize) -> (Force, [Vec<T>; 3], Bodies) {
    let (constant, softening) = (1.5, 0.125);
    let [x, v] = [1, 2].map(|seed| scattered::<T>(seed, count * law.dimensions() as usize, 1.0));
    let mass = |draw: f64| T::of((1.0 + draw) / count as f64);
    let arrays = [x, v, scattered(3, count, 0.5).into_iter().map(mass).collect()];
    let [positions, velocities, masses] = arrays.each_ref().map(|array| wide(array));
    let plain = Bodies { law, constant, softening, positions, velocities, masses };
    (Force { law, constant, softening }, arrays, plain)
}

fn forces<T: Number>(subject: &Subject, law: Law) -> Verdict {
    let (force, [x, v, masses], plain) = system::<T>(law, 301);
    let (mut accelerations, mut energy) = (vec![T::of(f64::NAN); x.len()], [f64::NAN; 2]);
    subject.workspace().nbody_accelerations(force, &x, &masses, &mut accelerations)?;
    subject.workspace().nbody_energy(force, &x, &v, &masses, &mut energy)?;
    let row = |body: usize| {
        let (row, size) = plain.acceleration(body);
        row.map(|it| (it, tolerance::<T>() * size)).into_iter().take(law.dimensions() as usize)
    };
    near("accelerations", &accelerations, (0..masses.len()).flat_map(row))?;
    near("energy", &energy, plain.energy().map(|(it, size)| (it, tolerance::<T>() * size)))
}

fn leapfrog<T: Number>(subject: &Subject, count: usize) -> Verdict {
    let (force, [mut x, mut v, masses], mut plain) = system::<T>(Law::Gravity, count);
    subject.workspace().nbody_leapfrog(force, &mut x, &mut v, &masses, 0.0625, 3)?;
    (0..3).for_each(|_| plain.leapfrog(0.0625));
    let with_error = |value: f64| (value, 10.0 * tolerance::<T>());
    near("positions", &x, plain.positions.into_iter().map(with_error))?;
    near("velocities", &v, plain.velocities.into_iter().map(with_error))
}
