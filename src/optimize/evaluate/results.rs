//! The results of one batch, which may come in any order.

use std::ops::Range;
use std::sync::Arc;

use zekit_checkpoint::Archive;
use zekit_strategies::{Outcomes, Score};

use crate::optimize::Precision;
use crate::optimize::problem::{Model, Origin};
use crate::{Result, platform};

pub struct Results {
    model: Arc<Model>,
    precision: Precision,
    /// A row of objectives for each point, as they were given.
    pub values: Vec<f64>,
    /// With several objectives, their value is 0 unless they failed.
    pub scores: Vec<Score>,
    constraints: Vec<f64>,
    /// Constraints in a row.
    width: usize,
    is_known: Vec<bool>,
    /// How many rows are known, and how many of the first all are.
    pub known: usize,
    prefix: usize,
    /// The best known row, and the first of equals.
    pub leader: Option<usize>,
    /// Whether every row has its formulas' constraints, where the objective is no formula.
    pub is_prepared: bool,
}

impl Results {
    pub fn new(model: &Arc<Model>, precision: Precision) -> Self {
        let (values, scores, constraints, is_known) = Default::default();
        let (model, width) = (model.clone(), model.constraints());
        let (known, prefix, leader, is_prepared) = Default::default();
        Self {
            model,
            precision,
            values,
            scores,
            constraints,
            width,
            is_known,
            known,
            prefix,
            leader,
            is_prepared,
        }
    }

    /// Makes room for `count` rows, none of them known.
    pub fn open(&mut self, count: usize) -> Result<()> {
        self.close();
        platform::refill(
            &mut self.values,
            count.saturating_mul(self.model.objectives()),
            f64::NAN,
        )?;
        platform::refill(&mut self.scores, count, Score::FAILED)?;
        platform::refill(&mut self.constraints, count.saturating_mul(self.width), f64::NAN)?;
        platform::refill(&mut self.is_known, count, false)
    }

    pub fn close(&mut self) {
        self.is_known.clear();
        (self.known, self.prefix, self.leader, self.is_prepared) = Default::default();
    }

    /// How many rows there are: 0 between batches.
    pub fn count(&self) -> usize {
        self.is_known.len()
    }

    pub fn is_known(&self, row: usize) -> bool {
        self.is_known[row]
    }

    /// The first unknown row from `first` on and below `end`.
    pub fn next_unknown(&self, first: usize, end: usize) -> Option<usize> {
        (first.max(self.prefix)..end).find(|&row| !self.is_known[row])
    }

    /// The first run of at most `most` unknown rows below `end`.
    pub fn unknown(&self, end: usize, most: usize) -> Option<Range<usize>> {
        let first = self.next_unknown(0, end)?;
        let end = end.min(first.saturating_add(most));
        Some(first..(first..end).find(|&row| self.is_known[row]).unwrap_or(end))
    }

    pub fn constraints(&self, row: usize) -> &[f64] {
        &self.constraints[row * self.width..][..self.width]
    }

    /// Takes the constraints that one origin gives for a row: its inequalities, then its equalities.
    pub fn constrain(&mut self, row: usize, origin: Origin, given: &[f64]) {
        let places = self.model.places(origin).into_iter().flatten();
        for (place, &value) in places.zip(given) {
            self.constraints[row * self.width + place] = value;
        }
    }

    /// Takes a row's values and declared constraints from the caller's code.
    #[inline]
    pub fn settle(&mut self, row: usize, values: &[f64], constraints: &[f64]) {
        self.take_values(row, values);
        if self.width == 0 {
            return self.note(row, 0.0);
        }
        self.constrain(row, Origin::Caller, constraints);
        self.note(row, self.violation(row));
    }

    /// As [`settle`](Self::settle), for one or more rows together.
    pub fn settle_all(&mut self, rows: Range<usize>, values: &[f64], constraints: &[f64]) {
        let (objectives, width) = (self.model.objectives(), self.model.declared());
        if objectives > 1 || self.width > 0 {
            for ((place, row), values) in rows.enumerate().zip(values.chunks_exact(objectives)) {
                self.settle(row, values, &constraints[place * width..][..width]);
            }
            return;
        }
        // Row by row, this would cost a cheap objective a tenth of its time.
        let (precision, sign) = (self.precision, self.model.signed(1.0));
        let (own, scores) = (&mut self.values[rows.clone()], &mut self.scores[rows.clone()]);
        let (mut best, mut least) = (None, f64::INFINITY);
        for (place, &value) in values[..own.len()].iter().enumerate() {
            if value.is_nan() {
                (own[place], scores[place]) = (f64::NAN, Score::FAILED);
                continue;
            }
            own[place] = precision.round(value);
            let value = sign * own[place];
            scores[place] = Score { value, violation: 0.0 };
            if value < least || best.is_none() {
                (best, least) = (Some(place), value);
            }
        }
        self.is_known[rows.clone()].fill(true);
        self.known += rows.len();
        self.prefix += if self.prefix == rows.start { rows.len() } else { 0 };
        self.challenge_leader(rows.start + best.unwrap_or(0));
    }

    /// Takes a row's outputs from the formula. Its violation has the bits that a fused kernel's has.
    #[inline]
    pub fn settle_measured(&mut self, row: usize, outputs: &[f64]) {
        let (values, rest) = outputs.split_at(self.model.objectives());
        self.take_values(row, values);
        let Some((&violation, constraints)) = rest.split_first() else {
            return self.note(row, 0.0);
        };
        self.constrain(row, Origin::Formula, constraints);
        self.note(row, violation);
    }

    #[inline]
    fn take_values(&mut self, row: usize, values: &[f64]) {
        for (to, &value) in self.values[row * values.len()..].iter_mut().zip(values) {
            // Devices disagree on the bits of NaN, so callers see only one.
            *to = if value.is_nan() { f64::NAN } else { self.precision.round(value) };
        }
    }

    pub fn values(&self, row: usize) -> &[f64] {
        &self.values[row * self.model.objectives()..][..self.model.objectives()]
    }

    #[inline]
    fn note(&mut self, row: usize, violation: f64) {
        let score = match *self.values(row) {
            ref values if violation.is_nan() || values.iter().any(|value| value.is_nan()) => {
                Score::FAILED
            }
            [value] => Score { value: self.model.signed(value), violation },
            _ => Score { value: 0.0, violation },
        };
        (self.scores[row], self.is_known[row]) = (score, true);
        self.known += 1;
        self.prefix += usize::from(self.prefix == row);
        self.challenge_leader(row);
    }

    #[inline]
    fn challenge_leader(&mut self, row: usize) {
        let score = self.scores[row];
        let loses_to =
            |leader: usize| score.compare(self.scores[leader]).then(row.cmp(&leader)).is_gt();
        if !self.leader.is_some_and(loses_to) {
            self.leader = Some(row);
        }
    }

    fn violation(&self, row: usize) -> f64 {
        let tolerance = self.model.tolerance(self.precision);
        let (inequalities, equalities) =
            self.constraints(row).split_at(self.model.problem.constraints()[0]);
        let gaps =
            inequalities.iter().copied().chain(equalities.iter().map(|h| h.abs() - tolerance));
        gaps.fold(0.0, |sum, gap| if gap <= 0.0 { sum } else { sum + gap })
    }

    pub fn outcomes(&self) -> Outcomes<'_> {
        Outcomes { scores: &self.scores, constraints: &self.constraints }
    }

    /// To restore, it must have been opened with as many rows.
    pub fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        let mut is_known = platform::copied(&self.is_known)?;
        archive.array("is_known", &mut is_known)?;
        archive.array("values", &mut self.values)?;
        archive.array("constraints", &mut self.constraints)?;
        let mut violations = platform::collected(self.scores.iter().map(|score| score.violation))?;
        archive.array("violations", &mut violations)?;
        if archive.is_restoring() {
            for row in (0..is_known.len()).filter(|&row| is_known[row]) {
                self.note(row, violations[row].abs());
            }
        }
        Ok(())
    }
}
