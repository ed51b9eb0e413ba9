//! Sizes submissions from the time that earlier ones took.

/// The most launches in one recording.
const MAX_LAUNCHES: u32 = 256;
/// The model knows little of a device, so the first submission assumes that it is this much slower.
const CAUTION: f64 = 8.0;

/// What one submission covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    /// This many whole rounds.
    Rounds(u32),
    /// This many individuals of one round.
    Individuals(u32),
}

pub struct Pace {
    round_seconds: f64,
    population: u32,
    /// Individuals that take no longer together than one does alone.
    wave: u32,
    is_resident: bool,
}

impl Pace {
    pub fn new(estimate: f64, population: u32, wave: u32, is_resident: bool) -> Self {
        Self { round_seconds: estimate * CAUTION, population, wave, is_resident }
    }

    /// What fits in `seconds`, up to `most` rounds.
    pub fn portion(&self, seconds: f64, most: u32) -> Portion {
        let rounds = seconds / self.round_seconds;
        let individuals =
            ((rounds * f64::from(self.population)) as u32 / self.wave).max(1) * self.wave;
        if self.is_resident {
            Portion::Rounds((rounds as u32).clamp(1, most))
        } else if individuals < self.population {
            Portion::Individuals(individuals)
        } else if f64::from(most) <= rounds.min(MAX_LAUNCHES.into()) {
            Portion::Rounds(most)
        } else {
            // Powers of two, so that the same few recordings come up again.
            Portion::Rounds(1 << (rounds as u32).clamp(1, MAX_LAUNCHES).ilog2())
        }
    }

    pub fn measured(&mut self, portion: Portion, seconds: f64) {
        self.round_seconds = match portion {
            Portion::Rounds(rounds) => seconds / f64::from(rounds),
            Portion::Individuals(count) => {
                seconds * f64::from(self.population) / f64::from(count.max(self.wave))
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::{Pace, Portion};

    #[test]
    fn a_long_round_is_cut_into_whole_waves_and_short_ones_are_batched() {
        let mut pace = Pace::new(1.0, 10_000, 100, false);
        pace.measured(Portion::Individuals(100), 0.02);
        assert_eq!(pace.portion(0.05, 9), Portion::Individuals(200));
        assert_eq!(pace.portion(0.0, 9), Portion::Individuals(100));
        pace.measured(Portion::Rounds(10), 0.01);
        assert_eq!(pace.portion(0.05, 9), Portion::Rounds(9));
        assert_eq!(pace.portion(0.05, 1000), Portion::Rounds(32));
        pace.measured(Portion::Rounds(10), 0.0);
        assert_eq!(pace.portion(0.05, 1000), Portion::Rounds(256));
    }
}
