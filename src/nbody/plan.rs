//! How an evaluation is cut up for a device. Times are in instructions of one work-item.

use zekit_kernels::nbody::direct::BATCH_BITS;
use zekit_kernels::nbody::{GROUP_SIZE, mutual};

use super::Scalar;
use crate::runtime::Properties;
use crate::workspace::Cost;

/// One end of a pair, and a whole one.
const DIRECT_PAIR: f64 = 15.0;
pub const MUTUAL_PAIR: f64 = 19.0;
/// What a group spends on surveying and staging each body.
const PASSING: f64 = 35.0;
/// What a compute unit could do in the gap between two launches.
const LAUNCH: f64 = 850e3;
/// The longest tile, in multiples of the shortest. A longer one would save too few launches to matter.
const MAX_TILE: u32 = 16;

pub fn cost<T: Scalar>(operations: f64) -> Cost {
    Cost { bytes: 0.0, operations, f64: T::IS_DOUBLE }
}

/// The bodies in batches, each of which one group takes past all the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batches {
    pub bits: u32,
    pub count: usize,
    /// The work of one.
    pub each: f64,
}

impl Batches {
    /// The size that should finish first, among those whose groups are short enough for a watchdog.
    pub fn new<T: Scalar>(bodies: usize, device: &Properties) -> Self {
        let most_pairs: u64 = if T::IS_DOUBLE { 1 << 26 } else { 1 << 28 };
        let is_short =
            |&bits: &u32| bits == *BATCH_BITS.start() || (bodies as u64) << bits <= most_pairs;
        let sized = |bits: u32| {
            let each = bodies as f64 * (f64::from(1 << bits) * DIRECT_PAIR + PASSING);
            Self { bits, count: bodies.div_ceil(1 << bits), each }
        };
        let sizes = BATCH_BITS.filter(is_short).map(sized);
        sizes.min_by(|a, b| a.time(device).total_cmp(&b.time(device))).expect("one is short")
    }

    fn time(self, device: &Properties) -> f64 {
        // A compute unit with few groups cannot hide their waits.
        (waves(self.count, device) + 0.5) * self.each
    }
}

/// The bodies in tiles, which meet in rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiles {
    /// Bodies in each.
    pub length: u32,
    /// Tiles, and so rounds.
    pub count: u32,
}

impl Tiles {
    /// The length that should finish first, if any beats `batches`.
    pub fn new(bodies: usize, batches: Batches, device: &Properties) -> Option<Self> {
        let sized = |length: u32| Self { length, count: (bodies as u32).div_ceil(length) | 1 };
        let has_room = device.max_group_size >= mutual::ROUND_SIZE
            && device.local_memory >= mutual::ROUND_BYTES;
        if !(has_room && device.has_forward_progress && device.sub_group_size == mutual::LANES) {
            return None;
        }
        let sizes = (1..=MAX_TILE).map(|multiple| sized(multiple * GROUP_SIZE));
        let best = sizes.min_by(|a, b| a.time(device).total_cmp(&b.time(device)))?;
        (best.time(device) < batches.time(device)).then_some(best)
    }

    /// Tasks in a round.
    pub fn tasks(self) -> usize {
        self.count.div_ceil(2) as usize
    }

    /// The work of one task.
    pub fn each(self) -> f64 {
        f64::from(self.length).powi(2) * MUTUAL_PAIR
    }

    fn time(self, device: &Properties) -> f64 {
        // Preparing and restoring are three more launches.
        f64::from(self.count) * (waves(self.tasks(), device) * self.each() + LAUNCH) + 3.0 * LAUNCH
    }
}

/// How many of `groups` the busiest compute unit gets.
fn waves(groups: usize, device: &Properties) -> f64 {
    groups.div_ceil(device.compute_units.max(1) as usize) as f64
}

/// One step of a system in one group. It is mostly waiting, and the other compute units are idle.
pub fn resident_step(size: u32, device: &Properties) -> f64 {
    (f64::from(size * size) * DIRECT_PAIR + LAUNCH / 16.0) * f64::from(device.compute_units)
}

/// Keeps many short launches from seeming free.
pub fn launch(device: &Properties) -> f64 {
    LAUNCH * f64::from(device.compute_units)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nbody::MAX_BODIES;

    fn gpu() -> Properties {
        let (compute_units, sub_group_size) = (132, mutual::LANES);
        Properties {
            compute_units,
            sub_group_size,
            has_forward_progress: true,
            max_group_size: 1024,
            local_memory: 48 << 10,
            ..Default::default()
        }
    }

    #[test]
    fn a_thousand_bodies_fill_a_gpu_and_a_million_meet_once() {
        let plan = |bodies, device: &Properties| {
            let batches = Batches::new::<f32>(bodies, device);
            (batches, Tiles::new(bodies, batches, device))
        };
        let (batches, tiles) = plan(1000, &gpu());
        assert_eq!((batches.count, tiles), (125, None));
        let tiles = plan(1_000_000, &gpu()).1.unwrap();
        assert!(tiles.count * tiles.length >= 1_000_000 && tiles.tasks() % 132 > 120, "{tiles:?}");
        assert_eq!(plan(1_000_000, &Properties { has_forward_progress: false, ..gpu() }).1, None);
    }

    /// The conformance suite counts on this to reach those kernels.
    #[test]
    fn the_suites_crowds_meet_once() {
        for (compute_units, bodies) in [(2, 4700), (132, 132 * 1024 - 77)] {
            let device = Properties { compute_units, ..gpu() };
            assert!(Tiles::new(bodies, Batches::new::<f32>(bodies, &device), &device).is_some());
        }
    }

    #[test]
    fn no_group_of_the_largest_system_is_long() {
        assert_eq!(Batches::new::<f64>(MAX_BODIES, &gpu()).bits, 3);
        assert!(Batches::new::<f32>(MAX_BODIES, &gpu()).bits <= 4);
    }
}
