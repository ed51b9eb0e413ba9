//! The three operations on the host's cores.

use zekit_kernels::nbody::native::{self, Scalar};
use zekit_kernels::nbody::{Stride, Total, Unit};

use super::System;
use crate::Result;
use crate::workspace::Host;

impl<T: Scalar> System<T> {
    /// Sets `sums` to the accelerations in the unit that it returns.
    fn evaluate(self, host: &Host<'_>, positions: &[T], masses: &[T], sums: &mut [T]) -> Unit<T> {
        let system = native::System::new(host.level(), self.0.field, positions, masses);
        sums.fill(T::of(0.0));
        let threads = if system.rounds() == 1 { 1 } else { host.threads() };
        for round in 0..system.rounds() {
            host.cores().for_each(0..threads, system.tasks(round, sums), |_, task| task.run());
        }
        system.mark_blurred(sums);
        system.scale().acceleration()
    }

    pub(super) fn accelerate(
        self,
        host: &Host<'_>,
        positions: &[T],
        masses: &[T],
        output: &mut [T],
    ) {
        let unit = self.evaluate(host, positions, masses, output);
        output.iter_mut().for_each(|sum| *sum = unit.restore(*sum));
    }

    pub(super) fn energy(
        self,
        host: &mut Host<'_>,
        positions: &[T],
        velocities: &[T],
        masses: &[T],
    ) -> Result<[f64; 2]> {
        let system = native::System::new(host.level(), self.0.field, positions, masses);
        let shares = host.scratch::<f64>(native::tasks::<T>(masses.len()))?;
        host.cores().for_each(
            0..host.threads(),
            shares.iter_mut().enumerate(),
            |_, (task, share)| {
                *share = system.potential(task);
            },
        );
        let sum = shares.iter().copied().fold(Total::default(), Total::plus).value();
        let sum = if system.is_potential_blurred() { f64::NAN } else { sum };
        let kinetic = native::kinetic(self.law(), velocities, masses);
        Ok([kinetic, system.scale().potential().widened().restore(sum)])
    }

    pub(super) fn run(
        self,
        host: &mut Host<'_>,
        [positions, velocities]: [&mut [T]; 2],
        masses: &[T],
        steps: u64,
    ) -> Result<()> {
        let sums = host.scratch::<T>(positions.len())?;
        for done in 0..=steps {
            let unit = self.evaluate(host, positions, masses, sums);
            let stride = Stride { step: self.0.step, closes: done > 0, opens: done < steps };
            host.level().run(
                #[inline(always)]
                || {
                    for ((position, velocity), &sum) in
                        positions.iter_mut().zip(&mut *velocities).zip(&*sums)
                    {
                        [*position, *velocity] =
                            stride.advance(*position, *velocity, unit.restore(sum));
                    }
                },
            );
        }
        Ok(())
    }
}
