//! The data.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::require;
use crate::runtime::Cores;
use crate::{Result, platform};

/// Values that a thread checks or copies at a time.
const SHARE: usize = 1 << 16;

/// The same number of rows for each of some sets.
#[derive(Default)]
pub(super) struct Column {
    pub values: Vec<f64>,
    pub rows: usize,
    pub sets: usize,
}

impl Column {
    /// Refuses `values` unless they make `sets` sets, and are finite and at least `least`.
    pub fn check(cores: &Cores, what: &str, values: &[f64], sets: usize, least: f64) -> Result<()> {
        let count = values.len();
        require!(count > 0 && sets > 0, "{what} has no rows");
        require!(
            count.is_multiple_of(sets),
            "{what} has {count} values, which do not make {sets} sets"
        );
        let (is_good, first) =
            (|value: f64| (value >= least) & (value <= f64::MAX), AtomicUsize::new(count));
        cores.for_each(
            0..cores.threads(),
            values.chunks(SHARE).enumerate(),
            |_, (share, values)| {
                if !values.iter().fold(true, |all, &value| all & is_good(value)) {
                    let place = values.iter().take_while(|&&value| is_good(value)).count();
                    first.fetch_min(share * SHARE + place, Relaxed);
                }
            },
        );
        let (first, rows) = (first.into_inner(), count / sets);
        let set = if sets > 1 { format!(" of set {}", first / rows) } else { String::new() };
        require!(
            first == count,
            "{what} is {} in row {}{set}, counting from 0",
            values[first],
            first % rows
        );
        Ok(())
    }

    /// Makes `column` hold what `convert` makes of `values`, in its own memory if that fits.
    pub fn refill(
        column: &mut Arc<Self>,
        cores: &Cores,
        values: &[f64],
        sets: usize,
        convert: impl Fn(f64) -> f64 + Sync,
    ) -> Result<()> {
        if Arc::get_mut(column).is_none_or(|own| own.values.len() != values.len()) {
            *column = Arc::new(Self { values: platform::zeros(values.len())?, rows: 0, sets });
        }
        let own = Arc::get_mut(column).expect("nothing else has it");
        (own.rows, own.sets) = (values.len() / sets, sets);
        let shares = own.values.chunks_mut(SHARE).zip(values.chunks(SHARE));
        cores.for_each(0..cores.threads(), shares, |_, (to, from)| {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = convert(from));
        });
        Ok(())
    }

    /// Whether each set has rows of its own.
    pub fn is_own(&self) -> bool {
        self.sets > 1
    }

    /// The rows of a set.
    pub fn of(&self, set: usize) -> &[f64] {
        &self.values[if self.is_own() { set * self.rows } else { 0 }..][..self.rows]
    }
}
