//! One set's fit on the host, in f64 and with the accuracy of QR.

use zekit_kernels::fit::rows::Terms;
use zekit_kernels::fit::{
    Descent, Doubt, Ending, Flag, Numbers, Record, Rules, Sums, TOTALS, summarize,
};

use super::job::Job;
use super::noise::Noise;
use super::sweep::Sweep;
use super::wide::Wide;
use super::{sample, search, triangle};
use crate::{Error, Result, platform};

/// A loss's scale has settled when a fit changes it by less than this share.
const SETTLED: f64 = 1e-3;
const MOST_RESCALINGS: usize = 30;
/// The kernels cannot tell a linear term from the others if only this share of it is its own.
const BLURRED: f64 = 1e-13;
/// Points that are then sampled here.
const WIDE_SAMPLES: usize = 2048;
/// How far parameters are pushed off a saddle, each way. Zero has no size to go by, so it gets all
/// of these, and other values only the first as a share of themselves.
const NUDGES: [f64; 5] = [1.0, 1e-3, 1e3, 1e-6, 1e6];
/// A later nudge must leave less than this share of an earlier one's cost.
const PLAINLY_LOWER: f64 = 0.99;
/// Evaluations in which a nudge must gain.
const NUDGE_LIMIT: u32 = 16;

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
        self.conclude(best)
    }

    /// The set's record, at the minimum nearest to `start`.
    pub fn refine(mut self, start: &[f64]) -> Result<Vec<f64>> {
        let best = self.widely_searched(self.descend(start)?)?;
        self.conclude(best)
    }

    /// The record of `best`, or of the minimum below it if it is on a saddle.
    fn conclude(&mut self, mut best: Finish) -> Result<Vec<f64>> {
        for _ in 0..self.job.model.free {
            let record = self.record(&best)?;
            let Some(lower) = self.off_saddle(&best, &record)? else { return Ok(record) };
            best = self.descend(&lower)?;
            if self.job.finds_scale {
                best = self.rescaled(best)?;
            }
        }
        self.record(&best)
    }

    /// Slopes can vanish or coincide at a start, as at `a = k = 0` in `a*sin(k*t)`. This looks for
    /// a lower point by moving the started parameters that `record` has no error for.
    fn off_saddle(&self, best: &Finish, record: &[f64]) -> Result<Option<Vec<f64>>> {
        let (Self { job, rules, .. }, layout) = (self, Record(self.job.model.free));
        if !best.is_over || !layout.has_doubt(record, Doubt::Minimum) {
            return Ok(None);
        }
        let (point, flags) = (&record[layout.point()], &record[layout.flags()]);
        let loose = Vec::from_iter(layout.point().filter(|at| {
            let is_started = !rules.linear.contains(at) && !job.sampled.contains(at);
            is_started && flags[*at] as u8 != Flag::Determined as u8
        }));
        let has_zero = loose.iter().any(|&at| point[at] == 0.0);
        let sizes = if has_zero { NUDGES.len() } else { loose.len().min(1) };
        let Descent { point: wide, sums, .. } = &best.descent;
        let mut bar = sums.cost.0 - 4.0 * rules.negligible(wide, sums).0;
        let mut lower = None;
        for nudge in NUDGES[..sizes].iter().flat_map(|&size| [size, -size]) {
            let mut start = point.to_vec();
            for (order, &at) in loose.iter().enumerate() {
                // Equal parameters must part.
                let share = (order + 1) as f64 / (2 * loose.len()) as f64;
                let size = if point[at] == 0.0 { nudge } else { point[at] * nudge.signum() };
                start[at] += share * size;
            }
            let Descent { point, sums, .. } = self.descend_within(&start, NUDGE_LIMIT)?.descent;
            if sums.cost.0 < bar {
                (bar, lower) = (sums.cost.0 * PLAINLY_LOWER, Some(narrowed(&point)));
            }
        }
        Ok(lower)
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

    /// Fits with the scale that the residuals have. If most rows lie on the curve that shrinks to
    /// nothing, which is right for exact data, and shows what rounding does to any other.
    fn rescaled(&mut self, best: Finish) -> Result<Finish> {
        let point = narrowed(&best.descent.point);
        let noise = Noise::new(self.job, self.set, &point)?;
        let best = self.settled(best, &noise, 0.0)?;
        let point = narrowed(&best.descent.point);
        let rounding = noise.rounding(&point)?;
        let is_coarse = rounding > 0.0 && rounding > noise.scale(&point)?;
        if is_coarse { self.settled(best, &noise, rounding) } else { Ok(best) }
    }

    /// Fits again and again, each time with the last fit's scale, or `least` if that is more.
    fn settled(&mut self, mut best: Finish, noise: &Noise<'_>, least: f64) -> Result<Finish> {
        for _ in 0..MOST_RESCALINGS {
            let point = narrowed(&best.descent.point);
            let scale = noise.scale(&point)?.max(least);
            if !scale.is_normal() || (scale / self.numbers.scale - 1.0).abs() < SETTLED {
                break;
            }
            self.numbers.scale = scale;
            best = self.descend(&point)?;
        }
        Ok(best)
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
        self.descend_within(start, self.job.limit)
    }

    fn descend_within(&self, start: &[f64], limit: u32) -> Result<Finish> {
        let mut sweep = Sweep::new(self.job, Terms::Slopes, &self.cells);
        let descent = Descent::new(&widened(start), &self.rules);
        let mut finish = Finish { descent, is_over: false, evaluations: 0 };
        while !finish.is_over && finish.evaluations < limit {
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
        let residuals =
            self.job.sides(&self.cells, self.job.start(self.set), |model, y| y - model)?;
        let is_bad = |(size, root): (&f64, f64)| root > 0.0 && !size.is_finite();
        let row = residuals.iter().zip(self.job.roots(self.set)).position(is_bad);
        let place = match self.job.sampled.is_empty() {
            true => "at the start",
            false => "at any point that was tried",
        };
        Ok(Error::NoValidPoint(match row {
            Some(row) => {
                format!("the residual is not finite {place}: see row {row}, counting from 0")
            }
            None => format!("the residuals or their slopes are too large to square {place}"),
        }))
    }
}
