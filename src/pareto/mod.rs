//! Pareto analysis: which points dominate which, and how crowded each front is.
//!
//! A set of points is an array with each point's objectives together. One point *dominates* another
//! if it is no worse in every objective and better in one. `docs/pareto.md` has the details.
//!
//! ```
//! use zekit::{Workspace, pareto::Objectives};
//!
//! let (points, mut ranks) = ([1.0_f32, 4.0, 3.0, 3.0, 2.0, 2.0, 4.0, 4.0], [0; 4]);
//! Workspace::shared().pareto_ranks(&points, Objectives::minimized(2)?, &mut ranks)?;
//! assert_eq!(ranks, [0, 1, 0, 2]);
//! # Ok::<(), zekit::Error>(())
//! ```

mod crowding;
mod dominance;
mod estimate;
mod hypervolume;
mod indicators;
mod native;
mod objectives;
mod points;

pub use estimate::{Estimate, MAX_SAMPLES};
pub use hypervolume::Cancellation;
pub use indicators::Indicator;
pub use objectives::{MAX_OBJECTIVES, Objectives, Sense};
pub use points::{Coordinate, MAX_POINTS};

use zekit_kernels::pareto::Question;

use crate::workspace::{Input, Output};
use crate::{Result, Workspace};
use crowding::Crowding;
use dominance::Dominance;

/// Which of several equal points a filter keeps, if none dominates them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Duplicates {
    /// The one with the lowest index, as moocore does by default.
    #[default]
    First,
    /// All, so that it keeps exactly the points of rank 0.
    All,
}

/// Each of these refuses NaN, except in a buffer when the work is queued or recorded. There it
/// counts as the worst infinity.
impl Workspace<'_> {
    /// Each point's front: 0 if none dominates it, or else one more than the highest rank among
    /// those that do. Equal points share a rank.
    pub fn pareto_ranks<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        ranks: impl Into<Output<'a, u32>>,
    ) -> Result<()> {
        self.ask(Question::Rank, points.into(), objectives, ("ranks", ranks.into()))
    }

    /// 1 for each point that none dominates, and 0 for the rest.
    pub fn non_dominated<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        duplicates: Duplicates,
        flags: impl Into<Output<'a, u32>>,
    ) -> Result<()> {
        let question = match duplicates {
            Duplicates::First => Question::IsFirstOptimal,
            Duplicates::All => Question::IsOptimal,
        };
        self.ask(question, points.into(), objectives, ("flags", flags.into()))
    }

    /// How many points dominate each.
    pub fn dominance_counts<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        counts: impl Into<Output<'a, u32>>,
    ) -> Result<()> {
        self.ask(Question::Count, points.into(), objectives, ("counts", counts.into()))
    }

    /// Each point's crowding distance among those of equal rank, or among all if `ranks` is empty.
    ///
    /// Each objective adds the gap between the point's neighbours over the front's range: infinity
    /// at either end, and 0 if there is no range. In a front of one or two it is infinite.
    pub fn crowding<'a, T: Coordinate>(
        &self,
        points: impl Into<Input<'a, T>>,
        objectives: Objectives,
        ranks: impl Into<Input<'a, u32>>,
        distances: impl Into<Output<'a, T>>,
    ) -> Result<()> {
        let ((set, points), ranks) =
            (self.admit("points", points.into(), objectives)?, ranks.into());
        let ranks = ranks.read("ranks", if ranks.is_empty() { 0 } else { set.count });
        self.run(Crowding(set), [points, ranks, distances.into().written("distances", set.count)])
    }

    fn ask<'a, T: Coordinate>(
        &self,
        question: Question,
        points: Input<'a, T>,
        objectives: Objectives,
        (name, answers): (&'static str, Output<'a, u32>),
    ) -> Result<()> {
        let (set, points) = self.admit("points", points, objectives)?;
        self.run(Dominance { set, question }, [points, answers.written(name, set.count)])
    }
}
