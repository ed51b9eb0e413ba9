//! Systems to test on, and their comparison with plain loops.

use zekit::Workspace;
use zekit::nbody::{Force, Law, Scalar};
use zekit_oracles::nbody::{Bodies, tolerance};

use crate::label;
use crate::support::Random;

/// Bodies whose numbers are rounded to `T`.
#[derive(Clone)]
pub struct System<T> {
    pub force: Force,
    pub positions: Vec<T>,
    pub velocities: Vec<T>,
    pub masses: Vec<T>,
}

pub fn gravity(constant: f64, softening: f64) -> Force {
    Force { law: Law::Gravity, constant, softening }
}

pub fn wide<T: Scalar>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

impl<T: Scalar> System<T> {
    /// At rest.
    pub fn new(force: Force, positions: &[f64], masses: &[f64]) -> Self {
        let narrow = |values: &[f64]| values.iter().map(|&value| T::of(value)).collect::<Vec<_>>();
        let velocities = vec![T::of(0.0); positions.len()];
        Self { force, positions: narrow(positions), velocities, masses: narrow(masses) }
    }

    /// With coordinates within `±length`, speeds within `±speed` and masses up to twice `mass`. Of
    /// five or more, one has no mass and two coincide.
    pub fn random(force: Force, count: usize, [length, speed, mass]: [f64; 3]) -> Self {
        let (mut random, width) = (Random(count as u64), force.law.dimensions() as usize);
        let mut draw = |count, limit: f64, offset: f64| -> Vec<T> {
            (0..count).map(|_| T::of((random.within(1.0) + offset) * limit)).collect()
        };
        let [mut positions, velocities] = [length, speed].map(|it| draw(count * width, it, 0.0));
        let mut masses = draw(count, mass, 1.0);
        if count >= 5 {
            masses[2] = T::of(0.0);
            positions.copy_within(width..2 * width, (count - 1) * width);
        }
        Self { force, positions, velocities, masses }
    }

    fn width(&self) -> usize {
        self.force.law.dimensions() as usize
    }

    pub fn plain(&self) -> Bodies {
        let Force { law, constant, softening } = self.force;
        let [positions, velocities, masses] =
            [&self.positions, &self.velocities, &self.masses].map(|it| wide(it));
        Bodies { law, constant, softening, positions, velocities, masses }
    }

    pub fn accelerations_by(&self, workspace: &Workspace<'_>) -> Vec<T> {
        let mut found = vec![T::of(f64::NAN); self.positions.len()];
        workspace
            .nbody_accelerations(self.force, &self.positions, &self.masses, &mut found)
            .unwrap();
        found
    }

    pub fn energy_by(&self, workspace: &Workspace<'_>) -> [f64; 2] {
        let (Self { force, positions, velocities, masses }, mut found) = (self, [f64::NAN; 2]);
        workspace.nbody_energy(*force, positions, velocities, masses, &mut found).unwrap();
        found
    }

    pub fn run_by(&mut self, workspace: &Workspace<'_>, step: f64, steps: u64) {
        let Self { force, positions, velocities, masses } = self;
        workspace.nbody_leapfrog(*force, positions, velocities, &*masses, step, steps).unwrap();
    }

    /// Compares every body of a small system, and a sample of a large one.
    #[track_caller]
    pub fn assert_accelerations(&self, found: &[T], context: &str) {
        self.assert_accelerations_above(0.0, found, context);
    }

    /// The same, where a number below `least` may be taken for zero.
    #[track_caller]
    fn assert_accelerations_above(&self, least: f64, found: &[T], context: &str) {
        let (count, plain) = (self.masses.len(), self.plain());
        let sample = (0..count).rev().step_by(if count > 1100 { count / 97 } else { 1 });
        for body in sample {
            let (expected, size) = plain.acceleration(body);
            let found = wide(&found[body * self.width()..][..self.width()]);
            let is_near = |(a, b): (&f64, f64)| {
                (a - b).abs() <= tolerance::<T>() * size || (*a == 0.0 && b.abs() < least)
            };
            assert!(
                found.iter().zip(expected).all(is_near),
                "body {body} of {count}, {:?}, {context}: {found:?} is not {expected:?}",
                self.force
            );
        }
    }

    /// Checks the accelerations and the energy on each of `workspaces` that has the precision.
    #[track_caller]
    pub fn check(&self, workspaces: &[Workspace<'_>]) {
        let energy = self.plain().energy();
        for (workspace, context) in able::<T>(workspaces) {
            let least = crate::least_exact(workspace.device().unwrap());
            self.assert_accelerations_above(least, &self.accelerations_by(workspace), &context);
            for (found, (expected, size)) in self.energy_by(workspace).into_iter().zip(energy) {
                assert!(
                    (found - expected).abs() <= tolerance::<T>() * size,
                    "{} bodies, {:?}, {context}: an energy of {found:e} is not {expected:e}",
                    self.masses.len(),
                    self.force
                );
            }
        }
    }
}

/// The workspaces that have the precision, each with a name.
pub fn able<'a, 'w, T: Scalar>(
    workspaces: &'a [Workspace<'w>],
) -> Vec<(&'a Workspace<'w>, String)> {
    let named = |(place, workspace): (usize, &'a Workspace<'w>)| {
        let (device, bits) = (workspace.device()?, 8 * size_of::<T>());
        let name = format!("f{bits} on workspace {place}, {}", label(device));
        (device.properties().f64 || !T::IS_DOUBLE).then_some((workspace, name))
    };
    workspaces.iter().enumerate().filter_map(named).collect()
}
