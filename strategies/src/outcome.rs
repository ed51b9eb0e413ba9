//! What evaluating a point gave.

use std::cmp::Ordering;

/// How good a point is. A failed evaluation has NaN for both numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The objective, to be minimised. It may be infinite.
    pub value: f64,
    /// The sum of what each constraint is missed by, beyond the tolerance. 0 is feasible.
    pub violation: f64,
}

impl Score {
    /// Worse than any other.
    pub const FAILED: Self = Self { value: f64::NAN, violation: f64::NAN };

    /// Whether the evaluation failed.
    pub fn has_failed(self) -> bool {
        self.value.is_nan()
    }

    /// Best first: by violation, then by value, with failures last (Deb, 2000).
    pub fn compare(self, other: Self) -> Ordering {
        let key = |score: Self| (score.violation, score.value);
        (key(self).partial_cmp(&key(other)))
            .unwrap_or_else(|| self.has_failed().cmp(&other.has_failed()))
    }

    /// Whether it is strictly better.
    pub fn beats(self, other: Self) -> bool {
        self.compare(other) == Ordering::Less
    }
}

/// The results of a batch, in its order.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes<'a> {
    /// One for each point.
    pub scores: &'a [Score],
    /// For each point a row: the inequalities `g`, met where `g <= 0`, and then the equalities `h`,
    /// met where `|h|` is at most the [tolerance](crate::Space::tolerance).
    pub constraints: &'a [f64],
}
