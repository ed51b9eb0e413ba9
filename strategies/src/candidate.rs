//! A point together with what evaluating it gave.

use zekit_checkpoint::{Archive, Damage, FINITE};

use crate::{Outcomes, Score, Space};

/// A row of a batch, and its results.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub point: &'a [f64],
    pub score: Score,
    pub constraints: &'a [f64],
}

impl<'a> Row<'a> {
    /// Every row of a batch.
    pub fn all(
        space: &Space,
        points: &'a [f64],
        outcomes: Outcomes<'a>,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let count = space.constraints();
        let rows = points.chunks_exact(space.dimensions()).zip(outcomes.scores).enumerate();
        rows.map(move |(index, (point, &score))| Self {
            point,
            score,
            constraints: &outcomes.constraints[index * count..][..count],
        })
    }

    /// Whether all its results are numbers that arithmetic can use.
    pub fn is_finite(self) -> bool {
        self.score.value.is_finite() && self.constraints.iter().all(|value| value.is_finite())
    }
}

/// A [`Row`] that is kept.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub point: Vec<f64>,
    pub score: Score,
    pub constraints: Vec<f64>,
}

impl Candidate {
    /// The centre of the box, as if evaluating it had failed.
    pub fn new(space: &Space) -> Self {
        Self {
            point: space.axes.iter().map(|axis| axis.at(0.5)).collect(),
            score: Score::FAILED,
            constraints: vec![f64::NAN; space.constraints()],
        }
    }

    pub fn row(&self) -> Row<'_> {
        Row { point: &self.point, score: self.score, constraints: &self.constraints }
    }

    pub fn set(&mut self, row: Row<'_>) {
        self.point.copy_from_slice(row.point);
        self.score = row.score;
        self.constraints.copy_from_slice(row.constraints);
    }

    /// Becomes the best of `rows` if that is better, and says whether it was.
    pub fn improve<'a>(&mut self, rows: impl IntoIterator<Item = Row<'a>>) -> bool {
        let best = rows.into_iter().reduce(|a, b| if b.score.beats(a.score) { b } else { a });
        best.filter(|row| row.score.beats(self.score)).map(|row| self.set(row)).is_some()
    }

    pub fn exchange(&mut self, name: &str, archive: &mut Archive) -> Result<(), Damage> {
        archive.within(name, |archive| {
            archive.array_in("point", &mut self.point, FINITE)?;
            archive.array("constraints", &mut self.constraints)?;
            exchange_score("score", &mut self.score, archive)
        })
    }
}

/// Saves or restores a score as its value and its violation.
pub(crate) fn exchange_score(
    name: &str,
    score: &mut Score,
    archive: &mut Archive,
) -> Result<(), Damage> {
    let mut pair = [score.value, score.violation];
    archive.array(name, &mut pair)?;
    *score = Score { value: pair[0], violation: pair[1] };
    archive.require(name, is_consistent(*score))
}

/// Whether evaluating can give this score. Others have no place in the order of scores.
pub(crate) fn is_consistent(score: Score) -> bool {
    if score.has_failed() { score.violation.is_nan() } else { score.violation >= 0.0 }
}

/// Appends a copy of `point` to a batch, and lends it out to be changed.
pub(crate) fn append<'a>(points: &'a mut Vec<f64>, point: &[f64]) -> &'a mut [f64] {
    let start = points.len();
    points.extend_from_slice(point);
    &mut points[start..]
}
