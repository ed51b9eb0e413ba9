//! A pool's costs as they are ranked.

use std::marker::PhantomData;

use zekit_kernels::optimize::nsga;

use super::stages::{Pool, groups_for};
use crate::pareto::Coordinate;
use crate::runtime::Buffer;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// Copies the costs to `judged`, with infinities for the members that are not feasible.
pub fn judge<T: Coordinate>(
    workspace: &Workspace<'_>,
    [population, _, objectives]: [usize; 3],
    pool: &Pool,
    judged: &Buffer,
) -> Result<()> {
    let members = 2 * population;
    let arrays = [
        Input::<T>::from(&pool.costs).read("costs", members * objectives),
        Input::<T>::from(&pool.violations).read("violations", members),
        Output::<T>::from(judged).written("judged", members * objectives),
    ];
    workspace.run(Judge::<T> { population, objectives, number: PhantomData }, arrays)
}

struct Judge<T> {
    population: usize,
    objectives: usize,
    number: PhantomData<T>,
}

impl<T: Coordinate> Operation<3> for Judge<T> {
    fn cost(&self) -> Cost {
        let numbers = 2 * self.population * (2 * self.objectives + 1);
        Cost { bytes: (numbers * size_of::<T>()) as f64, ..Cost::default() }
    }

    fn native(&self, _: &mut Host<'_>, [costs, violations, judged]: [Slice<'_>; 3]) -> Result<()> {
        let judged = judged.write::<T>();
        judged.copy_from_slice(costs.read());
        let members = judged.chunks_exact_mut(self.objectives).zip(violations.read::<T>());
        for (row, _) in members.filter(|member| *member.1 != T::of(0.0)) {
            row.fill(T::of(f64::INFINITY));
        }
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 3]) -> Result<()> {
        let kernel = launcher.kernel(self.objectives as u32, nsga::judge::<T>)?;
        let groups = groups_for(2 * self.population * self.objectives);
        launcher.launch(&kernel, groups, &arrays, &[self.population as u32])
    }
}
