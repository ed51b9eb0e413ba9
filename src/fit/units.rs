//! Fitting a set again in other units, if its squares were out of f64's range.

use zekit_kernels::fit::rows::Terms;
use zekit_kernels::fit::{Doubt, Model, Numbers, Record, Units};

use super::job::Job;
use super::single::Single;
use super::sweep::Sweep;
use crate::Result;
use crate::precision::power_below;

/// Sizes up to this, and down to its reciprocal, need no unit.
const ORDINARY: f64 = 1e30;
/// One for the response, and more for parameters whose size shows only in a better fit.
const ROUNDS: usize = 3;

/// Replaces a `record` that other units improve. Its covariance stays in those, which this gives.
pub(super) fn refit(job: &Job, set: usize, record: &mut [f64]) -> Result<Option<Vec<f64>>> {
    let (layout, mut restated) = (Record(job.model.free), None::<Job>);
    for _ in 0..ROUNDS {
        if !layout.has_doubt(record, Doubt::Range) {
            break;
        }
        let (job, has_failed) = (restated.as_ref().unwrap_or(job), layout.has_failed(record));
        let point = if has_failed { job.start(set) } else { &record[layout.point()] };
        let Some(change) = change(job, set, point)? else { break };
        let job = changed(job, set, &change);
        let found = Single::new(&job, set).solve()?;
        if layout.has_failed(&found) && !has_failed {
            break;
        }
        record.copy_from_slice(&found);
        restated = Some(job);
    }
    let Some(Units { response, parameters }) = restated.and_then(|job| job.model.units) else {
        return Ok(None);
    };
    record[layout.point()].iter_mut().zip(&parameters).for_each(|(value, unit)| *value *= unit);
    record[layout.rss()] = record[layout.rss()] * response * response;
    // Absolute errors took the noise to be 1 in the new unit.
    let noise = if job.numbers.is_absolute == 1.0 { response } else { 1.0 };
    Ok(Some(parameters.iter().map(|unit| unit / noise).collect()))
}

/// The unit for something of this `size`.
fn unit(size: f64) -> f64 {
    let is_extreme = size.is_normal() && !(1.0 / ORDINARY..=ORDINARY).contains(&size);
    if is_extreme { power_below(size) } else { 1.0 }
}

/// What to multiply the job's units by, going by the model at `point`, unless they will do.
fn change(job: &Job, set: usize, point: &[f64]) -> Result<Option<Units>> {
    let cells = job.cells_of(set);
    // An image may have many blank pixels, so they get no pass of the model.
    if job.measured.iter().all(|&column| cells[column].iter().all(|&value| value == 0.0)) {
        return Ok(None);
    }
    let sizes = job.sides(&cells, point, |_, response| response.abs())?;
    let weighted = sizes.iter().zip(job.roots(set)).map(|(size, root)| size * root);
    let peak = weighted.fold(0.0, f64::max);
    let (response, slopes) = (unit(peak), peak_slopes(job, &cells, point)?);
    let parameter = |at: usize| {
        let by_slope = peak / slopes[at];
        if job.model.linear.contains(&at) {
            // With the response out of range, the point and its slopes mean little.
            return if response == 1.0 { unit(by_slope) } else { response };
        }
        // A value near 0, or a model that has gone flat, is no evidence by itself.
        let other = if by_slope.is_normal() { by_slope } else { job.start(set)[at].abs() };
        unit(point[at].abs().clamp(other.min(1.0), other.max(1.0)))
    };
    let parameters = Vec::from_iter((0..point.len()).map(parameter));
    let is_change = response != 1.0 || parameters.iter().any(|&unit| unit != 1.0);
    Ok(is_change.then_some(Units { response, parameters }))
}

/// For each parameter, the largest size of a row's weighted slope.
fn peak_slopes(job: &Job, cells: &[&[f64]], point: &[f64]) -> Result<Vec<f64>> {
    let mut sweep = Sweep::new(job, Terms::Slopes, cells);
    let mut shares = vec![vec![0.0; point.len()]; sweep.shares()];
    sweep.run((&job.numbers, point), shares.iter_mut(), |peaks, tile| {
        for (peak, slopes) in peaks.iter_mut().zip(tile.terms.chunks(tile.size)) {
            *peak = slopes.iter().fold(*peak, |peak, slope| slope.abs().max(peak));
        }
    })?;
    Ok((0..point.len()).map(|at| shares.iter().fold(0.0, |peak, it| it[at].max(peak))).collect())
}

/// The job of one set, after a `change` of its units.
fn changed(job: &Job, set: usize, change: &Units) -> Job {
    let convert = |values: &[f64]| -> Vec<f64> {
        let converted = |(value, unit): (&f64, &f64)| match value.is_finite() {
            true => (value / unit).clamp(f64::MIN, f64::MAX),
            false => *value,
        };
        values.iter().zip(&change.parameters).map(converted).collect()
    };
    let (lower, upper) = (convert(&job.numbers.lower), convert(&job.numbers.upper));
    let mut start = convert(job.start(set));
    // Such a start would overflow, and from zero these are solved for.
    job.model.linear.iter().for_each(|&at| {
        if start[at].abs() > ORDINARY {
            start[at] = 0_f64.clamp(lower[at], upper[at]);
        }
    });
    let mut units = change.clone();
    if let Some(earlier) = &job.model.units {
        units.response *= earlier.response;
        units.parameters.iter_mut().zip(&earlier.parameters).for_each(|(unit, it)| *unit *= it);
    }
    let is_given = job.settings.number("loss_scale").is_some();
    let scale = job.numbers.scale / if is_given { change.response } else { 1.0 };
    let model = Model { units: Some(units), ..job.model.clone() };
    job.restated(model, Numbers { scale, lower, upper, ..job.numbers.clone() }, start)
}
