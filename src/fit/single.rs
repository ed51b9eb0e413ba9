//! One set's fit on the host, in f64 and with the accuracy of QR.

use zekit_kernels::fit::rows::Terms;
use zekit_kernels::fit::{Descent, Ending, Numbers, Rules, Sums, TOTALS, summarize};

use super::job::Job;
use super::sweep::{self, Sweep};
use super::wide::Wide;
use super::{sample, search, triangle};
use crate::{Error, Result, platform};

/// A loss's scale, over the median size of the residuals. For normal noise it is 1.35 deviations.
const SCALE_OVER_MEDIAN: f64 = 2.0;
/// That scale has settled when a fit changes it by less than this share.
const SETTLED: f64 = 1e-3;
const MOST_RESCALINGS: usize = 30;
/// The kernels cannot tell a linear term from the others if only this share of it is its own.
const BLURRED: f64 = 1e-13;
/// Points that are then sampled here.
const WIDE_SAMPLES: usize = 2048;

pub(super) struct Single<'a> {
    job: &'a Job,
    set: usize,
    cells: Vec<&'a [f64]>,
    numbers: Numbers<f64>,
    rules: Rules<Wide>,
}

/// A descent that has ended.
struct Finish {
    descent: Descent<Wide>,
    is_over: bool,
    evaluations: u32,
}

fn widened(values: &[f64]) -> Vec<Wide> {
    values.iter().map(|&value| value.into()).collect()
}

fn narrowed(values: &[Wide]) -> Vec<f64> {
    values.iter().map(|value| value.0).collect()
}

impl<'a> Single<'a> {
    pub fn new(job: &'a Job, set: usize) -> Self {
        let rules = Rules {
            lower: widened(&job.numbers.lower),
            upper: widened(&job.numbers.upper),
            is_bounded: job.model.is_bounded,
            linear: job.model.linear.clone(),
            tolerance: job.numbers.tolerance.into(),
            rows: (job.rows as f64).into(),
        };
        Self { job, set, cells: job.cells_of(set), numbers: job.numbers.clone(), rules }
    }

    /// The set's record, from its start and any search.
    pub fn solve(mut self) -> Result<Vec<f64>> {
        let mut best = self.best(self.job.start(self.set))?;
        if self.job.finds_scale {
            best = self.rescaled(best)?;
            // Outliers may have drawn the first search to the wrong minimum.
            if !self.job.sampled.is_empty() {
                let other = self.best(self.job.start(self.set))?;
                if other.descent.sums.cost.0 < best.descent.sums.cost.0 * (1.0 - SETTLED) {
                    best = self.rescaled(other)?;
                }
            }
        }
        self.record(&best)
    }

    /// The set's record, at the minimum nearest to `start`.
    pub fn refine(self, start: &[f64]) -> Result<Vec<f64>> {
        self.record(&self.widely_searched(self.descend(start)?)?)
    }

    fn best(&self, start: &[f64]) -> Result<Finish> {
        let mut starts = search::candidates(self.job, &self.numbers, &self.cells, start)?;
        if self.job.is_started || starts.is_empty() {
            starts.insert(0, start.to_vec());
        }
        self.widely_searched(self.improved(self.descend(&starts[0])?, &starts[1..])?)
    }

    /// The better of `best` and the descents from `starts`.
    fn improved(&self, mut best: Finish, starts: &[Vec<f64>]) -> Result<Finish> {
        for start in starts {
            let other = self.descend(start)?;
            // Where the two have found one minimum, rounding must not choose the unfinished one.
            let margin = if best.is_over && !other.is_over { 1.0 - 1e-9 } else { 1.0 };
            if other.descent.sums.cost.0 < best.descent.sums.cost.0 * margin {
                best = other;
            }
        }
        Ok(best)
    }

    /// A search by the kernels is blind to a term such as `b*t` beside `a`, where `t` holds
    /// timestamps. If `best` has one, this samples again in wide numbers.
    fn widely_searched(&self, best: Finish) -> Result<Finish> {
        let Self { job, rules, .. } = self;
        if job.sampled.is_empty() || !rules.has_close_terms(&best.descent.sums, BLURRED) {
            return Ok(best);
        }
        let rows = search::some_rows(job, &self.cells)?;
        let cells = Vec::from_iter(rows.chunks(rows.len() / self.cells.len()));
        let (mut sweep, mut found) = (Sweep::new(job, Terms::Slopes, &cells), Vec::new());
        let samples = sample::points(job, &mut sample::random(job, 0), WIDE_SAMPLES)?;
        for sample in samples.chunks(job.model.free) {
            let mut point = job.start(self.set).to_vec();
            job.sampled.iter().for_each(|&at| point[at] = sample[at]);
            let (point, cost) =
                rules.best_linear(&widened(&point), &self.sums(&mut sweep, &point)?);
            found.extend(cost.0.is_finite().then(|| (cost.0, narrowed(&point))));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let starts = found.into_iter().take(search::CANDIDATES).map(|(_, point)| point);
        self.improved(best, &Vec::from_iter(starts))
    }

    /// Fits again and again, each time with the scale that the last fit's residuals have.
    fn rescaled(&mut self, mut best: Finish) -> Result<Finish> {
        for _ in 0..MOST_RESCALINGS {
            let point = narrowed(&best.descent.point);
            let scale = SCALE_OVER_MEDIAN * self.median_residual(&point)?;
            if !scale.is_normal() || (scale / self.numbers.scale - 1.0).abs() < SETTLED {
                break;
            }
            self.numbers.scale = scale;
            best = self.descend(&point)?;
        }
        Ok(best)
    }

    fn residuals(&self, point: &[f64]) -> Result<Vec<f64>> {
        let mut sizes = platform::zeros(self.job.rows)?;
        sweep::sides(self.job, (&self.cells, point), &mut sizes, |model, y| (y - model).abs())?;
        Ok(sizes)
    }

    fn weights(&self) -> impl Iterator<Item = f64> {
        let roots = self.cells.get(self.job.model.columns).copied().unwrap_or_default();
        roots.iter().copied().chain(std::iter::repeat(1.0))
    }

    /// The rows that the parameters could be fitted through exactly say nothing of the noise.
    fn median_residual(&self, point: &[f64]) -> Result<f64> {
        let (mut sizes, mut roots) = (self.residuals(point)?, self.weights());
        sizes.retain_mut(|size| roots.next().is_some_and(|root| (*size *= root, root > 0.0).1));
        let Some(last) = sizes.len().checked_sub(1) else { return Ok(0.0) };
        let middle = last.min((sizes.len() + point.len()) / 2);
        Ok(*sizes.select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    fn sums(&self, sweep: &mut Sweep<'_>, point: &[f64]) -> Result<Sums<Wide>> {
        let (level, length) = (self.job.host.cores().level(), triangle::length(point.len()));
        let mut factors = platform::zeros(sweep.shares() * length)?;
        sweep.run((&self.numbers, point), factors.chunks_mut(length), |factor, tile| {
            level.run(
                #[inline(always)]
                || triangle::absorb(factor, tile.terms, tile.size),
            );
        })?;
        let mut sums = Sums::zero(point.len());
        factors.chunks(length).for_each(|factor| triangle::add_to(&mut sums, factor));
        Ok(sums)
    }

    fn descend(&self, start: &[f64]) -> Result<Finish> {
        let mut sweep = Sweep::new(self.job, Terms::Slopes, &self.cells);
        let descent = Descent::new(&widened(start), &self.rules);
        let mut finish = Finish { descent, is_over: false, evaluations: 0 };
        while !finish.is_over && finish.evaluations < self.job.limit {
            let sums = self.sums(&mut sweep, &narrowed(&finish.descent.trial))?;
            finish.is_over = finish.descent.advance(sums, &self.rules);
            finish.evaluations += 1;
        }
        Ok(finish)
    }

    fn record(&self, finish: &Finish) -> Result<Vec<f64>> {
        let Finish { ref descent, is_over, evaluations } = *finish;
        let totals = match self.job.model.plain_totals(descent.sums.cost, self.rules.rows) {
            Some(totals) => totals,
            None => self.totals(&narrowed(&descent.point))?,
        };
        let (evaluations, is_absolute) =
            (f64::from(evaluations).into(), self.numbers.is_absolute.into());
        let ending = Ending { is_over, evaluations, totals, is_absolute };
        Ok(narrowed(&summarize(descent, &self.rules, ending)))
    }

    fn totals(&self, point: &[f64]) -> Result<[Wide; TOTALS]> {
        let mut sweep = Sweep::new(self.job, Terms::Totals, &self.cells);
        let mut shares: Vec<[f64; TOTALS]> = platform::zeros(sweep.shares())?;
        sweep.run((&self.numbers, point), shares.iter_mut(), |totals, tile| {
            for (total, terms) in totals.iter_mut().zip(tile.terms.chunks(tile.size)) {
                *total += triangle::sum(terms);
            }
        })?;
        Ok(std::array::from_fn(|at| shares.iter().map(|share| share[at]).sum::<f64>().into()))
    }

    /// Why the set's fit has failed.
    pub fn failure(&self) -> Result<Error> {
        let residuals = self.residuals(self.job.start(self.set))?;
        let is_bad = |(size, root): (&f64, f64)| root > 0.0 && !size.is_finite();
        let row = residuals.iter().zip(self.weights()).position(is_bad);
        let place = match self.job.sampled.is_empty() {
            true => "at the start",
            false => "at any point that was tried",
        };
        Ok(Error::NoValidPoint(match row {
            Some(row) => {
                format!("the residual is not finite {place}: see row {row}, counting from 0")
            }
            None => format!("the sums of squares are not finite {place}: rescale the data"),
        }))
    }
}
