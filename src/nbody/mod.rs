//! Forces between every two bodies, their energy, and the leapfrog integrator.
//!
//! Positions, velocities and accelerations have a row of [`Law::dimensions`] numbers for each mass.
//!
//! ```
//! use zekit::Workspace;
//! use zekit::nbody::{Force, Law};
//!
//! let gravity = Force { law: Law::Gravity, constant: 1.0, softening: 0.0 };
//! let (positions, masses) = ([0.0, 0.0, 0.0, 2.0, 0.0, 0.0], [8.0, 0.0]);
//! let mut accelerations = [0.0_f64; 6];
//! Workspace::shared().nbody_accelerations(gravity, &positions, &masses, &mut accelerations)?;
//! assert!((accelerations[3] + 2.0).abs() < 1e-14);
//! # Ok::<(), zekit::Error>(())
//! ```

mod launches;
mod native;
mod plan;

use std::num::Wrapping;

pub use zekit_kernels::nbody::Law;
pub use zekit_kernels::nbody::native::Scalar;
use zekit_kernels::nbody::{Field, Settings, resident};

use crate::error::require;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// The most bodies in a system. One evaluation of so many has 10^14 pairs.
pub const MAX_BODIES: usize = 1 << 24;

/// What acts between the bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Force {
    /// How it depends on distance.
    pub law: Law,
    /// Its strength, such as Newton's G. Any finite number will do in either precision.
    pub constant: f64,
    /// Plummer's softening length, which may be 0.
    pub softening: f64,
}

impl Workspace<'_> {
    /// Each body's acceleration: the force on it over its mass, which may be 0.
    pub fn nbody_accelerations<'a, T: Scalar>(
        &self,
        force: Force,
        positions: impl Into<Input<'a, T>>,
        masses: impl Into<Input<'a, T>>,
        accelerations: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        let masses = masses.into();
        let system = System::<T>::new(force, masses.len(), 0.0)?;
        let arrays = [
            positions.into().read("positions", system.coordinates()),
            masses.read("masses", system.count()),
            accelerations.into().written("accelerations", system.coordinates()),
        ];
        self.run(Accelerations(system), arrays)
    }

    /// The kinetic and then the potential energy. `velocities` may be empty, for bodies at rest.
    pub fn nbody_energy<'a, T: Scalar>(
        &self,
        force: Force,
        positions: impl Into<Input<'a, T>>,
        velocities: impl Into<Input<'a, T>>,
        masses: impl Into<Input<'a, T>>,
        energy: impl Into<Output<'a, f64>>,
    ) -> Result<()> {
        let (velocities, masses) = (velocities.into(), masses.into());
        let system = System::<T>::new(force, masses.len(), 0.0)?;
        let speeds = if velocities.is_empty() { 0 } else { system.coordinates() };
        let arrays = [
            positions.into().read("positions", system.coordinates()),
            velocities.read("velocities", speeds),
            masses.read("masses", system.count()),
            energy.into().written("energy", 2),
        ];
        self.run(Energy(system), arrays)
    }

    /// Takes `steps` kick-drift-kick steps, each of the time `step`, which may be negative.
    /// On one device, splitting a run into several calls changes no bit. Where none is named, the
    /// choice of device depends on `steps`.
    pub fn nbody_leapfrog<'a, T: Scalar>(
        &self,
        force: Force,
        positions: impl Into<Output<'a, T>>,
        velocities: impl Into<Output<'a, T>>,
        masses: impl Into<Input<'a, T>>,
        step: f64,
        steps: u64,
    ) -> Result<()> {
        let masses = masses.into();
        let system = System::<T>::new(force, masses.len(), step)?;
        let arrays = [
            positions.into().updated("positions", system.coordinates()),
            velocities.into().updated("velocities", system.coordinates()),
            masses.read("masses", system.count()),
        ];
        self.run(Leapfrog { system, steps }, arrays)
    }
}

/// A call's settings, once they are checked.
#[derive(Clone, Copy)]
struct System<T: Scalar>(Settings<T>);

impl<T: Scalar> System<T> {
    fn new(Force { law, constant, softening }: Force, count: usize, step: f64) -> Result<Self> {
        require_count(count)?;
        require!(constant.is_finite(), "`constant` must be finite, not {constant}");
        require!(softening >= 0.0, "`softening` must be at least 0, not {softening}");
        for (name, value) in [("softening", softening), ("step", step)] {
            let (rounded, bits): (f64, _) = (T::of(value).into(), 8 * size_of::<T>());
            require!(
                rounded.is_finite() && (rounded == 0.0) == (value == 0.0),
                "`{name}` must be a finite number that f{bits} can hold, not {value:e}"
            );
        }
        let field = Field::new(law, constant, softening).rounded();
        Ok(Self(Settings { field, count: Wrapping(count as u32), step: T::of(step) }))
    }

    fn law(self) -> Law {
        self.0.field.law
    }

    fn count(self) -> usize {
        self.0.count.0 as usize
    }

    fn coordinates(self) -> usize {
        self.count() * self.law().dimensions() as usize
    }

    fn cost(self, evaluations: f64) -> Cost {
        let pairs = self.count() as f64 * self.count() as f64 / 2.0;
        plan::cost::<T>(evaluations * pairs * plan::MUTUAL_PAIR)
    }
}

/// Refuses more than [`MAX_BODIES`].
pub(crate) fn require_count(count: usize) -> Result<()> {
    require!(count <= MAX_BODIES, "there are {count} bodies, and the limit is {MAX_BODIES}");
    Ok(())
}

struct Accelerations<T: Scalar>(System<T>);

impl<T: Scalar> Operation<3> for Accelerations<T> {
    fn cost(&self) -> Cost {
        self.0.cost(1.0)
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [positions, masses, output]: [Slice<'_>; 3],
    ) -> Result<()> {
        self.0.accelerate(host, positions.read(), masses.read(), output.write());
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        self.0.launch_accelerations(launcher, arrays)
    }
}

struct Energy<T: Scalar>(System<T>);

impl<T: Scalar> Operation<4> for Energy<T> {
    fn cost(&self) -> Cost {
        self.0.cost(1.0)
    }

    fn native(&self, host: &mut Host<'_>, arrays: [Slice<'_>; 4]) -> Result<()> {
        let [positions, velocities, masses, output] = arrays;
        let energy = self.0.energy(host, positions.read(), velocities.read(), masses.read())?;
        output.write().copy_from_slice(&energy);
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 4]) -> Result<()> {
        self.0.launch_energy(launcher, arrays)
    }
}

struct Leapfrog<T: Scalar> {
    system: System<T>,
    steps: u64,
}

impl<T: Scalar> Operation<3> for Leapfrog<T> {
    fn cost(&self) -> Cost {
        // However long its run, a system that leaves a GPU idle gains nothing by moving there.
        let is_small = self.system.count() <= resident::MAX_BODIES as usize;
        self.system.cost(if is_small { 1.0 } else { self.steps as f64 })
    }

    fn native(&self, host: &mut Host<'_>, arrays: [Slice<'_>; 3]) -> Result<()> {
        let [positions, velocities, masses] = arrays;
        match self.steps {
            0 => Ok(()),
            steps => {
                self.system.run(host, [positions.write(), velocities.write()], masses.read(), steps)
            }
        }
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        match self.steps {
            0 => Ok(()),
            steps => self.system.launch_run(launcher, arrays, steps),
        }
    }
}
