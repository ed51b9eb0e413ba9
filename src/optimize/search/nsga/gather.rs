//! The survivors' way from one pool to the other.

use std::marker::PhantomData;

use zekit_kernels::optimize::nsga;

use super::stages::{Pool, groups_for};
use crate::pareto::Coordinate;
use crate::runtime::Buffer;
use crate::workspace::{Cost, Host, Input, Launcher, Operation, Output, Slice, Span};
use crate::{Result, Workspace};

/// Makes the first members of `order` the parents of the second pool.
pub fn gather<T: Coordinate>(
    workspace: &Workspace<'_>,
    [population, dimensions, objectives]: [usize; 3],
    order: &Buffer,
    [pool, next]: [&Pool; 2],
) -> Result<()> {
    let members = 2 * population;
    let from = |name, buffer, width| Input::<T>::from(buffer).read(name, members * width);
    let to = |name, buffer, width| {
        Output::<T>::buffer(buffer, 0, population * width).written(name, population * width)
    };
    let arrays = [
        Input::<u32>::from(order).read("order", members),
        from("points", &pool.points, dimensions),
        to("next points", &next.points, dimensions),
        from("costs", &pool.costs, objectives),
        to("next costs", &next.costs, objectives),
        from("violations", &pool.violations, 1),
        to("next violations", &next.violations, 1),
    ];
    workspace.run(Gather::<T> { population, dimensions, objectives, number: PhantomData }, arrays)
}

struct Gather<T> {
    population: usize,
    dimensions: usize,
    objectives: usize,
    number: PhantomData<T>,
}

impl<T: Coordinate> Operation<7> for Gather<T> {
    fn cost(&self) -> Cost {
        let numbers = self.population * (self.dimensions + self.objectives + 1);
        Cost { bytes: (2 * numbers * size_of::<T>()) as f64, ..Cost::default() }
    }

    fn native(&self, _: &mut Host<'_>, [order, arrays @ ..]: [Slice<'_>; 7]) -> Result<()> {
        let (order, mut arrays) = (order.read::<u32>(), arrays.into_iter());
        for width in [self.dimensions, self.objectives, 1] {
            let [from, to] = [(); 2].map(|()| arrays.next().expect("each width has two arrays"));
            let from = from.read::<T>();
            for (row, &member) in to.write::<T>().chunks_exact_mut(width).zip(order) {
                row.copy_from_slice(&from[member as usize * width..][..width]);
            }
        }
        Ok(())
    }

    fn launches(&self, launcher: &mut Launcher<'_>, arrays: [Span; 7]) -> Result<()> {
        let widths = (self.dimensions as u32, self.objectives as u32);
        let kernel = launcher.kernel(widths, |widths| nsga::gather::<T>(widths.0, widths.1))?;
        let groups = groups_for(self.population * self.dimensions.max(self.objectives));
        launcher.launch(&kernel, groups, &arrays, &[self.population as u32])
    }
}
