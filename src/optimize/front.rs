//! The result of a run with several objectives.

use std::sync::{Arc, Mutex};

use zekit_checkpoint::Archive;

use super::Front;
use super::evaluate::Results;
use super::problem::Model;
use super::search::Search;
use crate::error::require;
use crate::pareto::{Duplicates, Objectives};
use crate::platform::{self, lock};
use crate::{Device, Error, Result, Workspace};

/// Fewer points than this are not worth filtering until somebody reads them.
const UNTIDY: usize = 4096;

/// What a track keeps where there are several objectives.
pub(super) struct Frontier {
    pub collector: SharedCollector,
    /// Whether every point is offered, rather than those of the population.
    keeps_all: bool,
    /// The costs to improve on so as not to stall.
    anchor: Vec<f64>,
}

impl Frontier {
    pub fn new(model: &Arc<Model>, keeps_all: bool) -> Self {
        Self {
            collector: Arc::new(Mutex::new(Collector::new(model))),
            keeps_all,
            anchor: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        lock(&self.collector).clear();
        self.anchor.clear();
    }

    /// Takes a complete batch, if it keeps all points.
    pub fn witness(&self, points: &[f64], results: &Results) -> Result<()> {
        if self.keeps_all { lock(&self.collector).offer_known(points, results) } else { Ok(()) }
    }

    /// A copy that has the known points of an unfinished batch too, and its violation, unless it is empty.
    pub fn with(
        &self,
        points: &[f64],
        results: &Results,
    ) -> Result<Option<(SharedCollector, f64)>> {
        let Collector { ref model, points: ref own, ref costs, violation, tidy } =
            *lock(&self.collector);
        let (own, costs) = (platform::copied(own)?, platform::copied(costs)?);
        let mut copy = Collector { model: model.clone(), points: own, costs, violation, tidy };
        copy.offer_known(points, results)?;
        let violation = copy.violation;
        Ok((copy.len() > 0).then(|| (Arc::new(Mutex::new(copy)), violation)))
    }

    /// Catches up with the search, and returns the front's violation, unless it is empty.
    pub fn update(&self, search: &mut dyn Search) -> Result<Option<f64>> {
        let collector = &mut *lock(&self.collector);
        if !self.keeps_all {
            search.survivors(collector)?;
        }
        Ok((collector.len() > 0).then_some(collector.violation))
    }

    /// Whether some point is better by more than `tolerance`, in some objective, than each point was
    /// when this last said so. After `is_new`, it is.
    pub fn has_advanced(&mut self, tolerance: f64, is_new: bool) -> Result<bool> {
        let collector = &mut *lock(&self.collector);
        collector.filter()?;
        let width = collector.model.objectives();
        let is_covered = |new: &[f64]| {
            let row = |row: usize| &self.anchor[row * width..][..width];
            // Rows are in the order of their first cost, and the nearest are the likeliest.
            let (mut end, mut above) = (0, self.anchor.len() / width);
            while end < above {
                let middle = end.midpoint(above);
                if row(middle)[0] - tolerance <= new[0] { end = middle + 1 } else { above = middle }
            }
            (0..end)
                .rev()
                .any(|old| row(old).iter().zip(new).all(|(old, new)| old - tolerance <= *new))
        };
        let has_advanced = is_new || !collector.costs.chunks(width).all(is_covered);
        if has_advanced {
            platform::convert(&mut self.anchor, &collector.costs, |cost| cost)?;
        }
        Ok(has_advanced)
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        let collector = &mut *lock(&self.collector);
        archive.vector("stall_costs", &mut self.anchor)?;
        archive.require(
            "stall_costs",
            self.anchor.len().is_multiple_of(collector.model.objectives()),
        )?;
        collector.exchange(archive)
    }
}

/// The front of points that each have a row of `x`, a row of `values` and a violation.
pub(super) fn merge(
    model: &Arc<Model>,
    x: &[f64],
    values: &[f64],
    violations: &[f64],
) -> Result<Front> {
    let (count, dimensions, objectives) =
        (violations.len(), model.dimensions(), model.objectives());
    for (name, all, width) in [("coordinates", x, dimensions), ("values", values, objectives)] {
        let length = all.len();
        require!(
            count.checked_mul(width) == Some(length),
            "{count} points need {width} {name} each, not {length} in all"
        );
    }
    let (mut collector, mut costs) = (Collector::new(model), Vec::new());
    for ((point, values), &violation) in
        x.chunks(dimensions).zip(values.chunks(objectives)).zip(violations)
    {
        require!(violation >= 0.0 || violation.is_nan(), "a violation cannot be {violation}");
        platform::convert(&mut costs, values, |value| value)?;
        model.sign(&mut costs);
        if !costs.iter().any(|cost| cost.is_nan()) {
            collector.offer(point, &costs, violation)?;
        }
    }
    if collector.len() == 0 {
        return Err(Error::NoValidPoint("none of the fronts has a point without a NaN".into()));
    }
    collector.front()
}

/// One that a run adds to while others may read it.
pub(super) type SharedCollector = Arc<Mutex<Collector>>;

/// The non-dominated ones among the least-violating points that it is offered.
pub(super) struct Collector {
    model: Arc<Model>,
    points: Vec<f64>,
    /// A row of objectives for each point, all to be minimised.
    costs: Vec<f64>,
    violation: f64,
    /// How many there were when it was last filtered.
    tidy: usize,
}

impl Collector {
    fn new(model: &Arc<Model>) -> Self {
        let (model, (points, costs, tidy)) = (model.clone(), Default::default());
        Self { model, points, costs, violation: f64::INFINITY, tidy }
    }

    fn len(&self) -> usize {
        self.costs.len() / self.model.objectives()
    }

    pub fn clear(&mut self) {
        self.points.clear();
        self.costs.clear();
        (self.violation, self.tidy) = (f64::INFINITY, 0);
    }

    /// Takes a point, unless its violation is NaN, as a failure's is.
    pub fn offer(&mut self, point: &[f64], costs: &[f64], violation: f64) -> Result<()> {
        if violation < self.violation {
            self.clear();
            self.violation = violation;
        }
        if violation == self.violation {
            if self.len() >= (2 * self.tidy).max(UNTIDY) {
                self.filter()?;
            }
            platform::append(&mut self.points, point)?;
            let appended = platform::append(&mut self.costs, costs);
            self.points.truncate(self.len() * point.len());
            appended?;
        }
        Ok(())
    }

    fn offer_known(&mut self, points: &[f64], results: &Results) -> Result<()> {
        let (rows, mut costs) =
            (points.chunks(self.model.dimensions()).take(results.count()), Vec::new());
        for (row, point) in rows.enumerate().filter(|&(row, _)| results.is_known(row)) {
            platform::convert(&mut costs, results.values(row), |value| value)?;
            self.model.sign(&mut costs);
            self.offer(point, &costs, results.scores[row].violation)?;
        }
        Ok(())
    }

    /// Keeps the first of each non-dominated row of costs, in their lexicographic order. What is
    /// kept in the end does not depend on when this is called.
    fn filter(&mut self) -> Result<()> {
        if self.tidy == self.len() {
            return Ok(());
        }
        let (dimensions, objectives) = (self.model.dimensions(), self.model.objectives());
        let costs = |row: usize| &self.costs[row * objectives..][..objectives];
        let mut flags = platform::zeros::<u32>(self.len())?;
        Workspace::new(Some(&Device::host()?)).non_dominated(
            &self.costs[..],
            Objectives::minimized(objectives)?,
            Duplicates::First,
            &mut flags[..],
        )?;
        let mut rows = platform::collected((0..flags.len()).filter(|&row| flags[row] != 0))?;
        rows.sort_unstable_by(|&a, &b| costs(a).partial_cmp(costs(b)).expect("none is NaN"));
        let gather = |all: &[f64], width: usize| -> Result<Vec<f64>> {
            let mut kept = platform::zeros(rows.len() * width)?;
            for (to, &row) in kept.chunks_mut(width).zip(&rows) {
                to.copy_from_slice(&all[row * width..][..width]);
            }
            Ok(kept)
        };
        (self.points, self.costs, self.tidy) =
            (gather(&self.points, dimensions)?, gather(&self.costs, objectives)?, rows.len());
        Ok(())
    }

    pub fn front(&mut self) -> Result<Front> {
        self.filter()?;
        let mut values = platform::copied(&self.costs)?;
        values.chunks_mut(self.model.objectives()).for_each(|row| self.model.sign(row));
        Ok(Front { x: platform::copied(&self.points)?, values, violation: self.violation })
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        self.filter()?;
        archive.vector("x", &mut self.points)?;
        archive.vector("costs", &mut self.costs)?;
        archive.number_in("violation", &mut self.violation, 0.0..)?;
        let lengths = [self.model.dimensions(), self.model.objectives()].map(|it| it * self.len());
        let is_whole = lengths == [self.points.len(), self.costs.len()];
        Ok(archive.require("costs", is_whole && !self.costs.iter().any(|cost| cost.is_nan()))?)
    }
}
