//! What whole number a distance costs an ant.
//!
//! Costs have 30 bits. People bar or force an edge with a number such as ±1e18, which must not
//! flatten all the others, so the two extremes may have costs of their own. With more such numbers
//! the first tour is coarse, but it shows which edges are too long for any shorter one.

use zekit_kernels::tour::MAX_COST;

use crate::precision::power_below;

/// An edge outweighs a whole tour of the next dearest, or this many.
const MOST_PENALTY: usize = 1024;
/// A new tariff is worth its preparation if it is this much finer.
const WORTHWHILE: f64 = 16.0;
/// It is looked for whenever what a tour could still lose has shrunk by this factor.
const SHRINKAGE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Tariff {
    /// The shortest edge, and the longest that is not barred.
    extremes: [f64; 2],
    /// The edges whose costs are in proportion.
    ordinary: [f64; 2],
    /// The cost of the first of those, and of a unit more.
    base: f64,
    scale: f64,
    /// The cost of the longest edge, if it is not among them.
    dearest: u32,
    has_barred: bool,
    /// How much longer than the shortest an edge of a better tour could be, when last looked at.
    slack: f64,
}

impl Tariff {
    /// For a matrix of `count` rows.
    pub fn new(distances: &[f64], count: usize) -> Self {
        Self::within(distances, count, f64::INFINITY)
    }

    /// A finer tariff for the same matrix, if a tour of this `length` allows one.
    pub fn refined(&mut self, distances: &[f64], count: usize, length: f64) -> Option<Self> {
        let ([least, greatest], edges) = (self.extremes, count as f64);
        let rounding = edges * f64::EPSILON * (length.abs() + edges * least.abs());
        let slack = length - edges * least + rounding;
        if slack * SHRINKAGE >= self.slack || (least + slack >= greatest && !self.has_barred) {
            return None;
        }
        self.slack = slack;
        Some(Self::within(distances, count, slack)).filter(|it| it.scale >= WORTHWHILE * self.scale)
    }

    fn within(distances: &[f64], count: usize, slack: f64) -> Self {
        // Between one element of the diagonal and the next lie `count` that are off it.
        let edges = || distances[1..].chunks(count + 1).flat_map(|run| &run[..count]).copied();
        let least_above = |limit| edges().filter(|&it| it > limit).fold(f64::MAX, f64::min);
        let greatest_below = |limit| edges().filter(|&it| it < limit).fold(f64::MIN, f64::max);
        let least = least_above(f64::NEG_INFINITY);
        let greatest = greatest_below((least + slack).next_up());
        let has_barred = edges().any(|it| it > greatest);

        let (next_least, next_greatest) = (least_above(least), greatest_below(greatest));
        let is_dwarfed = |span: f64| span > 0.0 && greatest - least > span * count as f64;
        let is_high = is_dwarfed(next_greatest - least);
        let is_low = !is_high && is_dwarfed(greatest - next_least);
        let ordinary = [
            if is_low { next_least } else { least },
            if is_high { next_greatest } else { greatest },
        ];

        let outweighs = (2 * count.min(MOST_PENALTY)) as f64;
        let barring = outweighs.min(2.0 * slack / (greatest - least)).max(2.0);
        let dearest = f64::from(MAX_COST) / if has_barred { barring } else { 1.0 };
        let room = if is_high || is_low { dearest / outweighs } else { dearest };
        let scale = power_below(room / (ordinary[1] - ordinary[0]));
        let base = if is_low { (dearest - room).floor() } else { 0.0 };
        let (extremes, dearest) = ([least, greatest], dearest as u32);
        Self { extremes, ordinary, base, scale, dearest, has_barred, slack }
    }

    pub fn cost(&self, distance: f64) -> u32 {
        let [low, high] = self.ordinary;
        match distance {
            _ if distance > self.extremes[1] => MAX_COST,
            _ if distance > high => self.dearest,
            _ if distance < low => 0,
            _ => (self.base + (distance - low) * self.scale + 0.5) as u32,
        }
    }
}
