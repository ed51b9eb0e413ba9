//! How large a set's ordinary residuals are, which a robust loss must know to tell the outliers.

use super::job::Job;
use crate::{Result, platform};

/// A loss's scale, over the median size of the residuals. For normal noise it is 1.35 deviations.
const SCALE_OVER_MEDIAN: f64 = 2.0;
/// Below this share of its peak, a model has died away.
const DIED_AWAY: f64 = 1e-3;
/// A row within this many of the data's steps from the curve is no outlier.
const NEAR_STEPS: f64 = 1.5;
/// How far from a whole number of steps a gap may be.
const STEP_SLACK: f64 = 1e-3;
/// The most digits that count as rounded. With more, any number looks so in f32.
const MOST_DIGITS: i32 = 6;

pub(super) struct Noise<'a> {
    job: &'a Job,
    set: usize,
    cells: Vec<&'a [f64]>,
    responses: Vec<f64>,
}

impl<'a> Noise<'a> {
    /// Any `point` will do.
    pub fn new(job: &'a Job, set: usize, point: &[f64]) -> Result<Self> {
        let cells = job.cells_of(set);
        let responses = job.sides(&cells, point, |_, response| response)?;
        Ok(Self { job, set, cells, responses })
    }

    /// Each row that has any weight, and the root of that.
    fn rows(&self) -> impl Iterator<Item = (usize, f64)> {
        (0..self.job.rows).zip(self.job.roots(self.set)).filter(|&(_, root)| root > 0.0)
    }

    /// The scale by the median residual. Two kinds of row say nothing of the noise: zeros where the
    /// model has died away, and as many as the parameters could be fitted through exactly.
    pub fn scale(&self, point: &[f64]) -> Result<f64> {
        let mut sizes = self.job.sides(&self.cells, point, |model, _| model)?;
        let peak = self.rows().fold(0.0, |peak, (row, _)| sizes[row].abs().max(peak));
        let mut count = 0;
        for (row, root) in self.rows() {
            let (model, response) = (sizes[row], self.responses[row]);
            if response != 0.0 || model.abs() >= DIED_AWAY * peak {
                sizes[count] = (response - model).abs() * root;
                count += 1;
            }
        }
        let Some(last) = count.checked_sub(1) else { return Ok(0.0) };
        let middle = last.min((count + point.len()) / 2);
        Ok(SCALE_OVER_MEDIAN * *sizes[..count].select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    /// The largest residual that the rounding of a measured column accounts for.
    pub fn rounding(&self, point: &[f64]) -> Result<f64> {
        let (job, mut largest) = (self.job, 0.0);
        for &column in &job.measured {
            let mut values = platform::copied(self.cells[column])?;
            let mut roots = job.roots(self.set);
            values.retain(|_| roots.next().is_some_and(|root| root > 0.0));
            let reach = NEAR_STEPS * step(values);
            if reach == 0.0 {
                continue;
            }
            // The left side may be any function of the column.
            let (mut moved, mut cells) = (Vec::new(), self.cells.clone());
            platform::convert(&mut moved, cells[column], |value| value + reach)?;
            cells[column] = &moved;
            let beside = job.sides(&cells, point, |_, response| response)?;
            let sizes = job.sides(&self.cells, point, |model, y| (y - model).abs())?;
            for (row, root) in self.rows() {
                if sizes[row] <= (beside[row] - self.responses[row]).abs() {
                    largest = f64::max(largest, sizes[row] * root);
                }
            }
        }
        Ok(largest)
    }
}

/// What `values` were rounded to a multiple of, or else 0.
fn step(mut values: Vec<f64>) -> f64 {
    let count = values.len();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let has_ties = values.len() < count;
    decimal_step(&values).max(if has_ties { even_step(&values) } else { 0.0 })
}

/// The last decimal place that any of `values` uses, but at most 1.
fn decimal_step(values: &[f64]) -> f64 {
    let peak = values.iter().fold(0.0, |peak, value| value.abs().max(peak));
    let divides = |step: &f64| {
        let mut counts = values.iter().map(|value| value / step);
        counts.all(|count| (count - count.round()).abs() <= count.abs() * f64::from(f32::EPSILON))
    };
    let finest = peak / 10_f64.powi(MOST_DIGITS);
    let steps = std::iter::successors(Some(1.0), |step| Some(step / 10.0));
    steps.take_while(|&step| step > finest).find(divides).unwrap_or(0.0)
}

/// The step of an instrument's `levels`, which are in order. One gap alone may be an outlier's.
fn even_step(levels: &[f64]) -> f64 {
    let gaps = || levels.windows(2).map(|pair| pair[1] - pair[0]);
    let least = gaps().fold(f64::INFINITY, f64::min);
    let counts = || gaps().map(|gap| gap / least);
    let is_even = counts().all(|count| (count - count.round()).abs() < STEP_SLACK)
        && counts().filter(|count| count.round() == 1.0).count() > 1;
    if is_even { least } else { 0.0 }
}
