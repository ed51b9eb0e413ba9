//! The best value over time.

use zekit_checkpoint::{Archive, Damage};
use zekit_strategies::Score;

use super::Milestone;

/// With this many milestones, every second one is dropped.
const CAPACITY: usize = 1 << 14;

/// Improvements of the best feasible value, which is minimised.
#[derive(Clone, Default)]
pub struct History(Vec<Milestone>);

impl History {
    /// Notes the best score so far, if that is an improvement.
    pub fn observe(&mut self, evaluations: u64, Score { value, violation }: Score) {
        if violation != 0.0 || self.0.last().is_some_and(|last| last.value <= value) {
            return;
        }
        if self.0.len() >= CAPACITY {
            let mut keeps = [true, false].into_iter().cycle();
            self.0.retain(|_| keeps.next() == Some(true));
        }
        self.0.push(Milestone { evaluations, value });
    }

    /// The milestones, ending with the result. Values found in f32 may have looked better than that.
    pub fn ending_with(mut self, evaluations: u64, result: Score) -> Vec<Milestone> {
        self.0.retain(|milestone| result.violation == 0.0 && milestone.value >= result.value);
        self.observe(evaluations, result);
        self.0
    }

    /// Becomes equal to a later state of itself, copying only what is new if it can.
    pub fn catch_up(&mut self, later: &Self) {
        let is_prefix = self.0.last() == later.0.get(self.0.len().wrapping_sub(1));
        self.0.truncate(if is_prefix { self.0.len() } else { 0 });
        self.0.extend(&later.0[self.0.len()..]);
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        let (mut evaluations, mut values): (Vec<_>, Vec<_>) =
            self.0.iter().map(|milestone| (milestone.evaluations, milestone.value)).unzip();
        archive.vector("evaluations", &mut evaluations)?;
        values.resize(evaluations.len(), 0.0);
        archive.array("values", &mut values)?;
        let milestone = |(evaluations, value)| Milestone { evaluations, value };
        self.0 = evaluations.into_iter().zip(values).map(milestone).collect();
        Ok(())
    }
}
