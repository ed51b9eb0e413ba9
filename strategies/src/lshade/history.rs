//! The weights and crossover rates that have been succeeding.

use zekit_checkpoint::{Archive, Damage};

use crate::Random;

const SLOTS: usize = 6;
/// A remembered rate that stands for 0 from then on.
const TERMINAL: f64 = -1.0;

pub(super) struct History {
    weights: [f64; SLOTS],
    rates: [f64; SLOTS],
    /// The slot to be written next.
    slot: usize,
}

/// The parameters of a trial that beat its parent, and by how much.
pub(super) struct Success {
    pub weight: f64,
    pub rate: f64,
    pub gain: f64,
}

impl History {
    pub fn new() -> Self {
        Self { weights: [0.5; SLOTS], rates: [0.5; SLOTS], slot: 0 }
    }

    /// A weight and a crossover rate. `normal` is a standard normal.
    pub fn draw(&self, random: &mut Random, normal: f64) -> [f64; 2] {
        let slot = random.below(SLOTS);
        let rate = if self.rates[slot] < 0.0 { 0.0 } else { self.rates[slot] + 0.1 * normal };
        loop {
            let weight = self.weights[slot] + 0.1 * random.cauchy();
            if weight > 0.0 {
                return [weight.min(1.0), rate.clamp(0.0, 1.0)];
            }
        }
    }

    /// Remembers the Lehmer means of a generation's successes, weighted by their gains.
    pub fn learn(&mut self, successes: &[Success]) {
        // Leaving a failure or an infinity behind counts as much as the greatest finite gain.
        let finite = successes.iter().map(|success| success.gain).filter(|gain| gain.is_finite());
        let greatest = finite.fold(f64::MIN_POSITIVE, f64::max);
        let mean = |parameter: fn(&Success) -> f64| {
            let (squares, sum) = successes.iter().fold((0.0, 0.0), |(squares, sum), success| {
                let weighted = (success.gain / greatest).min(1.0) * parameter(success);
                (squares + weighted * parameter(success), sum + weighted)
            });
            (sum > 0.0).then(|| f64::min(squares / sum, 1.0))
        };
        let Some(weight) = mean(|success| success.weight) else { return };
        self.weights[self.slot] = weight;
        let rate = &mut self.rates[self.slot];
        *rate = mean(|success| success.rate).filter(|_| *rate >= 0.0).unwrap_or(TERMINAL);
        self.slot = (self.slot + 1) % SLOTS;
    }

    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.within("history", |archive| {
            archive.array_in("weights", &mut self.weights, 0.0..=1.0)?;
            archive.array_in("rates", &mut self.rates, TERMINAL..=1.0)?;
            archive.number_in("slot", &mut self.slot, ..SLOTS)
        })
    }
}
