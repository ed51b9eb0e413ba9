//! Ants must shorten the host's first tour, report the true length, and find what the CPU does.

use zekit::tour::{Cities, Colony, Metric};
use zekit::{Device, Result};

use crate::selftest::check::{List, Subject, Verdict};
use crate::selftest::compare::{near, require, same_bits, scattered};

const CITIES: usize = 151;

pub fn add(list: &mut List) {
    list.add("an ant colony", check);
}

pub fn points(count: usize) -> Vec<f64> {
    scattered(1, 2 * count, 80.0)
}

pub fn colony(device: &Device, points: &[f64], [ants, generations]: [u32; 2]) -> Result<Colony> {
    let colony = Colony::new(Some(device), Cities::from_points(points, 2, Metric::Euclidean)?);
    colony.set("population", ants.into())?;
    colony.set("generations", generations.into())?;
    colony.set("candidates", 6.0)?;
    Ok(colony)
}

fn check(subject: &Subject) -> Verdict {
    let points = points(CITIES);
    let solve = |device: &Device, generations: u32| {
        let colony = colony(device, &points, [9, generations])?;
        colony.run().and_then(|_| colony.best())
    };
    let (scout, tour) = (solve(&subject.device, 0)?, solve(&subject.device, 4)?);
    let mut visited = tour.order.clone();
    visited.sort_unstable();
    same_bits("when sorted, the tour", &visited, &Vec::from_iter(0..CITIES as u32))?;
    let stop = |at: usize| points.as_chunks::<2>().0[tour.order[at % CITIES] as usize];
    let edge = |at: usize| (stop(at)[0] - stop(at + 1)[0]).hypot(stop(at)[1] - stop(at + 1)[1]);
    near("the length", &[tour.length], [((0..CITIES).map(edge).sum(), 1e-9)])?;
    require(tour.length < scout.length, || "no ant found a shorter tour".into())?;
    subject.matches_twin("the tour", &tour.order, |cpu| Ok(solve(cpu, 4)?.order))
}
