//! Crowding distance, as an operation.

use zekit_compiler::trace::Team;
use zekit_kernels::pareto::{GROUP_SIZE, crowding};
use zekit_kernels::primitives::Kind;

use super::points::{Set, launch_over};
use super::{Coordinate, native};
use crate::Result;
use crate::primitives::sort;
use crate::workspace::{Cost, Host, Launcher, Operation, Slice, Span};

/// Comparisons that one compute unit makes in the time that the launches of two sorts take.
const DIRECT_COMPARISONS: usize = 1 << 18;
/// So many are made directly on any device.
const FEW_COMPARISONS: usize = 1 << 20;
/// Operations in one of them.
const COMPARISON_OPERATIONS: f64 = 24.0;

pub struct Crowding<T>(pub Set<T>);

impl<T: Coordinate> Crowding<T> {
    fn directly(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        let team = Team::new(launcher.properties().sub_group_size);
        let kernel = launcher.kernel(team, crowding::direct::<T>)?;
        let teams = (GROUP_SIZE / team.width()) as usize;
        let operations = (teams * self.0.coordinates()) as f64 * COMPARISON_OPERATIONS;
        let each = Cost { operations, bytes: 0.0, f64: T::IS_DOUBLE };
        launcher.in_pieces(self.0.count.div_ceil(teams), each, |launcher, groups| {
            let words = self.0.words(&[u32::from(!arrays[1].is_empty()), groups.start as u32])?;
            launcher.launch(&kernel, groups.len() as u32, &arrays, &words)
        })
    }

    fn by_sorting(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        let ([points, ranks, distances], shape) = (arrays, self.0.words(&[])?);
        let (length, [count, objectives]) = (points.len(), [shape[0], shape[1]]);
        let (numbers, order) = (launcher.scratch::<T>(length)?, launcher.scratch::<u32>(length)?);
        let labels = launcher.scratch::<u64>(length)?;

        let kernel = launcher.kernel((), crowding::positions::<T>)?;
        launch_over(launcher, (&kernel, length), &[points, numbers, order], &shape)?;
        sort::launch(launcher, T::KIND, numbers, Some(order))?;
        let kernel = launcher.kernel((), crowding::labels)?;
        let words = [u32::from(!ranks.is_empty()), length as u32, objectives];
        launch_over(launcher, (&kernel, length), &[ranks, order, labels], &words)?;
        sort::launch(launcher, Kind::U64, labels, Some(order))?;
        let kernel = launcher.kernel((), crowding::shares::<T>)?;
        launch_over(launcher, (&kernel, length), &[points, labels, order, numbers], &shape)?;
        let kernel = launcher.kernel((), crowding::add::<T>)?;
        launch_over(launcher, (&kernel, self.0.count), &[numbers, distances], &[count, objectives])
    }
}

impl<T: Coordinate> Operation<3> for Crowding<T> {
    fn cost(&self) -> Cost {
        Cost { f64: T::IS_DOUBLE, ..native::sorting_cost(&self.0) }
    }

    fn useful_threads(&self) -> usize {
        1
    }

    fn native(
        &self,
        host: &mut Host<'_>,
        [points, ranks, distances]: [Slice<'_>; 3],
    ) -> Result<()> {
        let points = native::Points::<T>::new(points.read(), &self.0.objectives);
        native::crowding(host, points, ranks.read(), distances.write())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        let most = launcher.properties().compute_units as usize * DIRECT_COMPARISONS;
        match self.0.count.saturating_mul(self.0.coordinates()) <= most.max(FEW_COMPARISONS) {
            true => self.directly(launcher, arrays),
            false => self.by_sorting(launcher, arrays),
        }
    }
}
