//! The three operations as kernels.

use zekit_kernels::nbody::{GROUP_SIZE, direct, energy, mutual, phase, resident};

use super::plan::{self, Batches, Tiles};
use super::{Scalar, System};
use crate::Result;
use crate::runtime::Kernel;
use crate::workspace::{Launcher, Span};

/// About how many instructions a body takes in the kernels that have a work-item for each.
const BODY: f64 = 100.0;

impl<T: Scalar> System<T> {
    fn plan(self, launcher: &Launcher<'_>) -> (Batches, Option<Tiles>) {
        let batches = Batches::new::<T>(self.count(), launcher.properties());
        (batches, Tiles::new(self.count(), batches, launcher.properties()))
    }

    /// Launches `groups` groups in short pieces, each of which is told its first before `rest`.
    fn spread(
        self,
        launcher: &mut Launcher<'_>,
        (kernel, buffers): (&Kernel, &[Span]),
        (groups, each): (usize, f64),
        rest: [u32; 2],
    ) -> Result<()> {
        launcher.in_pieces(groups, plan::cost::<T>(each), |launcher, piece| {
            let words = self.0.words([piece.start as u32, rest[0], rest[1]]);
            launcher.launch(kernel, piece.len() as u32, buffers, &words)
        })?;
        launcher.pace(1, plan::cost::<f32>(plan::launch(launcher.properties())))
    }

    /// The groups that give each body a work-item, and the work of one.
    fn each_body(self) -> (usize, f64) {
        (self.count().div_ceil(GROUP_SIZE as usize), BODY * f64::from(GROUP_SIZE))
    }

    /// Fills `survey` and `sums`, meeting each pair once.
    fn meet(self, launcher: &mut Launcher<'_>, tiles: Tiles, buffers: [Span; 4]) -> Result<()> {
        let [_, _, survey, _] = buffers;
        let prepare = launcher.kernel(self.law(), mutual::prepare::<T>)?;
        let kernel = launcher.kernel(self.law(), mutual::round::<T>)?;
        launcher.fill(survey, 0_u32)?;
        self.spread(launcher, (&prepare, &buffers), self.each_body(), [0; 2])?;
        (0..tiles.count).try_for_each(|round| {
            let tasks = (tiles.tasks(), tiles.each());
            self.spread(launcher, (&kernel, &buffers), tasks, [round, tiles.length])
        })
    }

    pub(super) fn launch_accelerations(
        self,
        launcher: &mut Launcher<'_>,
        arrays @ [positions, masses, output]: [Span; 3],
    ) -> Result<()> {
        let (batches, tiles) = self.plan(launcher);
        let Some(tiles) = tiles else {
            let kernel = launcher.kernel(self.law(), direct::accelerations::<T>)?;
            let groups = (batches.count, batches.each);
            return self.spread(launcher, (&kernel, &arrays), groups, [batches.bits, 0]);
        };
        let restore = launcher.kernel(self.law(), mutual::restore::<T>)?;
        let survey = launcher.scratch::<u32>(mutual::SURVEY_WORDS)?;
        self.meet(launcher, tiles, [positions, masses, survey, output])?;
        self.spread(launcher, (&restore, &[survey, output]), self.each_body(), [0; 2])
    }

    pub(super) fn launch_energy(
        self,
        launcher: &mut Launcher<'_>,
        [positions, velocities, masses, output]: [Span; 4],
    ) -> Result<()> {
        if self.count() == 0 {
            return launcher.fill(output, 0_u32);
        }
        let batches = Batches::new::<T>(self.count(), launcher.properties());
        let potentials = launcher.kernel(self.law(), energy::potentials::<T>)?;
        let totals = launcher.kernel(self.law(), energy::totals::<T>)?;
        let partials = launcher.scratch::<T>(batches.count)?;
        let (buffers, groups) = ([positions, masses, partials], (batches.count, batches.each));
        self.spread(
            launcher,
            (&potentials, &buffers),
            groups,
            [batches.bits, batches.count as u32],
        )?;
        let moving = if velocities.is_empty() { 0 } else { self.count() as u32 };
        let words = self.0.words([batches.count as u32, moving, 0]);
        launcher.launch(&totals, 1, &[positions, masses, velocities, partials, output], &words)
    }

    /// The host only adds launches: nothing is read back until the run is over.
    pub(super) fn launch_run(
        self,
        launcher: &mut Launcher<'_>,
        [positions, velocities, masses]: [Span; 3],
        steps: u64,
    ) -> Result<()> {
        let most = resident::MAX_BODIES.min(launcher.properties().max_group_size);
        if self.count().next_power_of_two() <= most as usize {
            return self.launch_resident(launcher, [positions, masses, velocities], steps);
        }
        let (batches, tiles) = self.plan(launcher);
        let each = tiles.map_or(1, |tiles| u64::from(tiles.count) + 3);
        launcher.require_room(steps.saturating_add(1).saturating_mul(each))?;
        let spare = launcher.scratch::<T>(self.coordinates())?;
        let Some(tiles) = tiles else {
            return self.launch_leaps(
                launcher,
                batches,
                [positions, masses, velocities, spare],
                steps,
            );
        };
        let kernel = launcher.kernel(self.law(), mutual::leap::<T>)?;
        let survey = launcher.scratch::<u32>(mutual::SURVEY_WORDS)?;
        (0..=steps).map(|done| phase(done > 0, done < steps)).try_for_each(|phase| {
            self.meet(launcher, tiles, [positions, masses, survey, spare])?;
            let buffers = [positions, velocities, survey, spare];
            self.spread(launcher, (&kernel, &buffers), self.each_body(), [phase, 0])
        })
    }

    /// A launch for each evaluation, which moves the positions to the other of two arrays.
    fn launch_leaps(
        self,
        launcher: &mut Launcher<'_>,
        batches: Batches,
        [positions, masses, velocities, spare]: [Span; 4],
        steps: u64,
    ) -> Result<()> {
        let kernel = launcher.kernel(self.law(), direct::leap::<T>)?;
        let (out, back) = ([positions, spare], [spare, positions]);
        let leap = |launcher: &mut Launcher<'_>, [now, next]: [Span; 2], phase| {
            let (buffers, groups) =
                ([now, masses, velocities, next], (batches.count, batches.each));
            self.spread(launcher, (&kernel, &buffers), groups, [batches.bits, phase])
        };
        let (midway, both) = (phase(true, true), 2.0 * batches.count as f64 * batches.each);
        leap(launcher, out, phase(false, true))?;
        launcher.repeat((steps - 1) / 2, plan::cost::<T>(both), |launcher| {
            leap(launcher, back, midway).and_then(|()| leap(launcher, out, midway))
        })?;
        leap(launcher, back, phase(true, steps.is_multiple_of(2)))?;
        match steps.is_multiple_of(2) {
            // The last evaluation only kicks, so the positions stay right where they are.
            true => leap(launcher, out, phase(true, false)),
            false => Ok(()),
        }
    }

    fn launch_resident(
        self,
        launcher: &mut Launcher<'_>,
        buffers: [Span; 3],
        steps: u64,
    ) -> Result<()> {
        let size = self.count().next_power_of_two() as u32;
        let kernel = launcher.kernel((self.law(), size), resident::run::<T>)?;
        let each = plan::cost::<T>(plan::resident_step(size, launcher.properties()));
        let (most, mut left) = (launcher.fitting(each).min(1 << 30) as u64, steps);
        launcher.require_room(steps.div_ceil(most))?;
        while left > 0 {
            let count = left.min(most);
            launcher.launch(&kernel, 1, &buffers, &self.0.words([count as u32, 0, 0]))?;
            launcher.pace(count as usize, each)?;
            left -= count;
        }
        Ok(())
    }
}
