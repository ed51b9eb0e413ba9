//! The result of a run with several objectives.

use std::sync::{Arc, Mutex};

use zekit_checkpoint::Archive;

use super::Front;
use super::problem::Model;
use crate::{Result, pareto, platform};

/// Fewer points than this are not worth filtering until somebody reads them.
const UNTIDY: usize = 4096;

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
    pub fn shared(model: &Arc<Model>) -> SharedCollector {
        let (model, (points, costs, tidy)) = (model.clone(), Default::default());
        Arc::new(Mutex::new(Self { model, points, costs, violation: f64::INFINITY, tidy }))
    }

    fn len(&self) -> usize {
        self.costs.len() / self.model.objectives()
    }

    pub fn clear(&mut self) {
        self.points.clear();
        self.costs.clear();
        (self.violation, self.tidy) = (f64::INFINITY, 0);
    }

    /// Takes a point whose evaluation did not fail, unless its violation is NaN.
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

    /// Keeps the first of each non-dominated row of costs, in their lexicographic order. What is
    /// kept in the end does not depend on when this is called.
    fn filter(&mut self) -> Result<()> {
        if self.tidy == self.len() {
            return Ok(());
        }
        let (dimensions, objectives) = (self.model.dimensions(), self.model.objectives());
        let costs = |row: usize| &self.costs[row * objectives..][..objectives];
        let mut rows = pareto::non_dominated_rows(&self.costs, objectives)?;
        rows.sort_by(|&a, &b| costs(a).partial_cmp(costs(b)).expect("none is NaN"));
        rows.dedup_by_key(|row| costs(*row));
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

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<()> {
        self.filter()?;
        archive.vector("x", &mut self.points)?;
        archive.vector("costs", &mut self.costs)?;
        archive.number_in("violation", &mut self.violation, 0.0..)?;
        let lengths = [self.model.dimensions(), self.model.objectives()].map(|it| it * self.len());
        let is_whole = lengths == [self.points.len(), self.costs.len()];
        Ok(archive.require("costs", is_whole && !self.costs.iter().any(|cost| cost.is_nan()))?)
    }
}
