//! The search for one set's best minima: many descents side by side, from sampled points.

use std::sync::OnceLock;

use zekit_compiler::interpreter::{Buffer, Launch, Program, Runner};
use zekit_kernels::fit::Numbers;
use zekit_kernels::fit::sets::{self, Layout, Shape, Stage, Words};

use super::job::Job;
use super::sample::{self, ATTEMPT_LIMIT, ATTEMPT_TOLERANCE, CONFIRMATIONS};
use crate::{Result, platform};

/// Attempts that run in lockstep.
const GROUP: usize = 64;
/// Attempts between two looks at whether to stop, and the most that there are unless told.
const WAVE: usize = 1024;
const MOST_ATTEMPTS: usize = 4096;
/// Costs that are within this share of each other are of one minimum.
const ALIKE: f64 = 1e-4;
/// How many minima go on to be refined with every row.
pub(super) const CANDIDATES: usize = 4;

struct Minimum {
    point: Vec<f64>,
    cost: f64,
    count: usize,
}

/// The most promising points, best first. There are none if nothing is sampled, or nothing finite.
pub(super) fn candidates(
    job: &Job,
    numbers: &Numbers<f64>,
    cells: &[&[f64]],
    start: &[f64],
) -> Result<Vec<Vec<f64>>> {
    if job.sampled.is_empty() {
        return Ok(Vec::new());
    }
    let stage = Stage::Search { sampled: job.sampled.clone(), has_own_samples: true };
    let (width, is_own) = (stage.width(&job.model), vec![false; cells.len()]);
    let shape = Shape { stage, group: GROUP as u32, is_own, layout: Layout::ByRow };
    let (cores, shared) = (job.host.cores(), some_rows(job, cells)?);
    let program = Program::new(&sets::kernel::<f64>(&job.model, &shape), cores.level());
    let numbers = Numbers { tolerance: ATTEMPT_TOLERANCE, ..numbers.clone() }.packed::<f64>();
    let words = Words {
        items: GROUP as u32,
        rows: (shared.len() / cells.len()) as u32,
        limit: ATTEMPT_LIMIT,
        ..Words::default()
    };
    let attempt = |runner: &mut Runner, group: usize, results: &mut [f64]| {
        let samples = sample::count(group);
        let mut random = sample::random(job, 1 + group as u32);
        let points = sample::points(job, &mut random, GROUP * samples as usize)?;
        let [numbers, shared, own, start, points] =
            [&numbers, &shared, &[][..], start, &points].map(Buffer::reading);
        let [results, doubts] = [results, &mut []].map(Buffer::writing);
        let launch = Launch {
            groups: 1,
            buffers: &[numbers, shared, own, start, points, results, doubts],
            words: &Words { samples, ..words }.packed(),
            interrupt: Some(&|| job.canceller.is_set()),
        };
        runner.run(0..1, launch).map_err(|fault| job.fault(fault))
    };

    let wanted = job.settings.whole("attempts").map(|attempts| attempts as usize);
    let groups = wanted.unwrap_or(MOST_ATTEMPTS).div_ceil(GROUP);
    let mut runners =
        Vec::from_iter((0..cores.threads().min(WAVE / GROUP)).map(|_| program.runner()));
    let mut minima = Vec::<Minimum>::new();
    for first in (0..groups).step_by(WAVE / GROUP) {
        let mut results = vec![0.0; WAVE.min((groups - first) * GROUP) * width];
        let (wave, failure) = ((first..).zip(results.chunks_mut(GROUP * width)), OnceLock::new());
        cores.for_each(runners.iter_mut(), wave, |runner, (group, results)| {
            attempt(runner, group, results).unwrap_or_else(|error| _ = failure.set(error));
        });
        failure.into_inner().map_or_else(|| job.canceller.check(), Err)?;
        results.chunks(width).for_each(|result| note(&mut minima, &result[..=job.model.free]));
        if wanted.is_none() && minima.first().is_some_and(|best| best.count >= CONFIRMATIONS) {
            break;
        }
    }
    Ok(minima.into_iter().map(|minimum| minimum.point).collect())
}

/// Keeps the best few distinct minima, in order.
fn note(minima: &mut Vec<Minimum>, result: &[f64]) {
    let Some((&cost, point)) = result.split_last().filter(|(cost, _)| cost.is_finite()) else {
        return;
    };
    match minima.iter_mut().find(|known| (known.cost - cost).abs() <= ALIKE * cost) {
        Some(known) if cost < known.cost => {
            *known = Minimum { point: point.to_vec(), cost, count: known.count + 1 };
        }
        Some(known) => known.count += 1,
        None => minima.push(Minimum { point: point.to_vec(), cost, count: 1 }),
    }
    minima.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    minima.truncate(CANDIDATES);
}

/// The cells of the rows that the search sees, column by column: a random one from each of equal
/// runs of those that have weight. Even steps could beat with a period in the data.
pub(super) fn some_rows(job: &Job, cells: &[&[f64]]) -> Result<Vec<f64>> {
    let counts = |row: &usize| cells.get(job.model.columns).is_none_or(|roots| roots[*row] > 0.0);
    let (total, mut rows) = ((0..job.rows).filter(counts).count(), (0..job.rows).filter(counts));
    let kept = total.min(job.settings.whole("search_rows").expect("it is a number") as usize);
    let (mut values, mut random) = (platform::zeros(kept * cells.len())?, sample::random(job, 0));
    let edge = |run: usize| (run as u64 * total as u64 / kept as u64) as usize;
    let mut passed = 0;
    for run in 0..kept {
        let chosen = edge(run) + random.below(edge(run + 1) - edge(run));
        let row = rows.nth(chosen - passed).expect("it is below the total");
        passed = chosen + 1;
        cells.iter().enumerate().for_each(|(at, column)| values[at * kept + run] = column[row]);
    }
    Ok(values)
}
