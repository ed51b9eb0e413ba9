//! From distances to the whole numbers that ants work with.

use zekit_kernels::tour::{Atlas, Costs, MAX_COST, POINT_WORDS, Shape};

use super::cities::Given;
use super::metric::Point;
use super::neighbours::{Tree, bounds};
use super::tariff::Tariff;
use super::{Cities, Metric};
use crate::precision::power_below;
use crate::runtime::Cores;
use crate::{Error, Result, platform};

/// For more points than this, measuring an edge is quicker than finding it in a matrix.
const MOST_TABULATED: usize = 2048;
/// A matrix is indexed in 32 bits.
const MOST_ROWS: usize = u16::MAX as usize;
/// `f32` tells whole numbers from halves up to here.
const MOST_ROUNDED: f64 = (1 << 22) as f64;
/// What a survey needs for each city, beside its matrix and candidates: copies of points, and a tree.
const WORKING_BYTES: u64 = 256;

/// With up to so many `candidates` for each city. Points need no `tariff`.
pub fn survey(
    cities: &Cities,
    tariff: Option<Tariff>,
    candidates: usize,
    cores: &Cores,
) -> Result<Atlas> {
    let (count, width) = (cities.count(), candidates.min(cities.count() - 1));
    platform::require_memory(count as u64 * WORKING_BYTES)?;
    let points = match &cities.given {
        Given::Points(points, metric) => Some((normalized(points, *metric), *metric)),
        Given::Matrix(_) => None,
    };
    let (costs, table) = match &points {
        Some(((points, unit), metric)) if count > MOST_TABULATED => {
            (Costs::Points(metric.norm()), packed(points, *unit, *metric))
        }
        _ => (Costs::Matrix, matrix(cities, tariff, cores)?),
    };
    let is_mirrored =
        |from| (0..from).all(|to| table[from * count + to] == table[to * count + from]);
    let shape = Shape { costs, is_symmetric: points.is_some() || (0..count).all(is_mirrored) };
    let atlas =
        Atlas { shape, cities: count as u32, width: width as u32, table, candidates: Vec::new() };
    let tree = points.as_ref().map(|((points, _), _)| Tree::new(points));
    let mut candidates: Vec<u32> = platform::zeros(2 * count * width)?;
    let rows = (0..atlas.cities).zip(candidates.chunks_mut(2 * width.max(1)));
    cores.for_each(0..cores.threads(), rows, |_, (city, row)| {
        let others = || (0..atlas.cities).filter(|&other| other != city).collect();
        let near = tree.as_ref().map_or_else(others, |tree| tree.candidates(city, width));
        // Among equals, each city prefers those just after itself, so that not all choose the same.
        let rank = |&other: &u32| (atlas.cost(city, other), other.wrapping_sub(city));
        let mut near = Vec::from_iter(near.iter().map(rank));
        near.select_nth_unstable(width - 1);
        near[..width].sort_unstable();
        for (pair, (cost, offset)) in row.as_chunks_mut().0.iter_mut().zip(near) {
            *pair = [city.wrapping_add(offset), cost];
        }
    });
    Ok(Atlas { candidates, ..atlas })
}

/// The points in space, within ±1 about the origin, and how long a unit there is.
fn normalized(points: &[Point], metric: Metric) -> (Vec<Point>, f64) {
    let points = Vec::from_iter(points.iter().map(|&point| metric.embed(point)));
    let [low, high] = bounds(points.iter().copied());
    let unit = power_below((0..3).map(|at| high[at] - low[at]).fold(0.0, f64::max));
    let centred =
        |point: &Point| [0, 1, 2].map(|at| (point[at] - (low[at] + high[at]) / 2.0) / unit);
    (points.iter().map(centred).collect(), unit)
}

fn packed(points: &[Point], unit: f64, metric: Metric) -> Vec<u32> {
    let is_whole = metric.is_rounded() && unit < MOST_ROUNDED;
    // No two points are more than 6 apart, by any norm.
    let scale = if is_whole { unit } else { f64::from(MAX_COST / 8) };
    let radius = (scale / unit).min(1e30);
    let words = |&[x, y, z]: &Point| -> [u32; POINT_WORDS] {
        [x * scale, y * scale, z * scale, radius].map(|it| (it as f32).to_bits())
    };
    points.iter().flat_map(words).collect()
}

fn matrix(cities: &Cities, tariff: Option<Tariff>, cores: &Cores) -> Result<Vec<u32>> {
    let measured;
    let count = cities.count();
    if count > MOST_ROWS {
        return Err(Error::Unsupported(format!(
            "a matrix has at most {MOST_ROWS} cities, not {count}"
        )));
    }
    let distances = match &cities.given {
        Given::Matrix(distances) => distances,
        Given::Points(..) => {
            let mut distances: Vec<f64> = platform::zeros(count * count)?;
            cores.for_each(
                0..cores.threads(),
                distances.chunks_mut(count).enumerate(),
                |_, (from, row)| {
                    row.iter_mut()
                        .enumerate()
                        .for_each(|(to, cell)| *cell = cities.distance(from, to));
                },
            );
            measured = distances;
            &measured
        }
    };
    let tariff = tariff.unwrap_or_else(|| Tariff::new(distances, count));
    let mut table = Vec::new();
    platform::convert(&mut table, distances, |distance| tariff.cost(distance))?;
    table.iter_mut().step_by(count + 1).for_each(|own| *own = 0);
    Ok(table)
}
