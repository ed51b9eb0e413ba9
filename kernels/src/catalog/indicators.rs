//! The entries that measure a front. All objectives are minimised.

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::philox::uniform;
use zekit_compiler::trace::{self, Val, Var};

use super::argument::Direction::{In, Out};
use super::argument::{Argument, COUNT, DIMENSIONS, Inputs, Role};
use super::entries::{buffer, value};
use super::{Body, Entry, GROUP_SIZE, schedule};
use crate::pareto::MAX_OBJECTIVES;
use crate::pareto::indicators::Gap;

/// A work-item meets every point, and with more it could outlast a small GPU's watchdog.
const MAX_POINTS: u32 = 1 << 16;
/// The size that counts targets or samples, each of which has a work-item.
pub const PROBES: &str = "probes";
/// Points that share the drawing of a sample.
const ABREAST: u32 = 16;

const POINTS: Argument = buffer("points", In, &[COUNT, DIMENSIONS], "The points.");
const POINT_COUNT: Argument =
    value(COUNT, Role::Size { least: 0, most: MAX_POINTS }, "How many points there are.");
const OBJECTIVES: Argument = value(
    DIMENSIONS,
    Role::Size { least: 1, most: MAX_OBJECTIVES as u32 },
    "Coordinates in a point.",
);

const fn probes(description: &'static str) -> Argument {
    value(PROBES, Role::Size { least: 0, most: 1 << 20 }, description)
}

const NEAREST: &[Argument] = &[
    POINTS,
    buffer("targets", In, &[PROBES, DIMENSIONS], "Such as a reference set."),
    buffer("distances", Out, &[PROBES], "For each target; infinite if there are no points."),
    POINT_COUNT,
    OBJECTIVES,
    probes("How many targets there are."),
];

pub const MIN_DISTANCE: Entry = Entry {
    name: "min_distance_to_set",
    description: "The distance from each target to the nearest point. Their mean is the IGD.",
    arguments: NEAREST,
    body: Body::Indicator(Indicator::Nearest(Gap::Squared)),
};

pub const IGD_PLUS: Entry = Entry {
    name: "igd_plus",
    description: "The distance from each target to what the points dominate. Their mean is the IGD+.",
    arguments: NEAREST,
    body: Body::Indicator(Indicator::Nearest(Gap::SquaredShortfall)),
};

pub const HYPERVOLUME: Entry = Entry {
    name: "monte_carlo_hypervolume",
    description: "Random samples whose mean is an estimate of the hypervolume of minimised points.",
    arguments: &[
        POINTS,
        buffer("lower", In, &[DIMENSIONS], "A corner that no point is below in any coordinate."),
        buffer("reference", In, &[DIMENSIONS], "The reference point, which is above that corner."),
        buffer("volumes", Out, &[PROBES], "For each sample, the box's volume or 0."),
        POINT_COUNT,
        OBJECTIVES,
        probes("How many samples to draw."),
        value("seed", Role::Word, "Chooses the samples."),
    ],
    body: Body::Indicator(Indicator::Hypervolume),
};

/// What an entry computes.
#[derive(Clone, Copy, Debug)]
pub enum Indicator {
    Nearest(Gap),
    Hypervolume,
}

impl Indicator {
    pub fn equation(self) -> &'static str {
        match self {
            Self::Nearest(Gap::Squared) => {
                "distances[i] = min(norm(points[j] - targets[i])) over all j"
            }
            Self::Nearest(_) => {
                "distances[i] = min(norm(max(points[j] - targets[i], 0))) over all j"
            }
            Self::Hypervolume => {
                "volumes[i] = prod(reference - lower) if some points[j] <= s in every coordinate, \
                 or else 0, where s is uniform between lower and reference"
            }
        }
    }

    pub(super) fn trace(self, inputs: &Inputs) {
        let [count, dimensions, probes] = [COUNT, DIMENSIONS, PROBES].map(|name| inputs.word(name));
        schedule::for_each_tile(probes, GROUP_SIZE, |first| {
            let probe = first + trace::local_id();
            trace::when(probe.is_below(probes), || match self {
                Self::Nearest(gap) => {
                    let points = (inputs.buffer("points"), dimensions);
                    let target = |at| inputs.buffer("targets").load(probe * dimensions + at);
                    let least = gap.trace_least(points, [0.into(), count], target);
                    inputs.buffer("distances").store(probe, least.sqrt());
                }
                Self::Hypervolume => inputs.buffer("volumes").store(probe, sample(inputs, probe)),
            });
        });
    }
}

/// The box's volume if a point dominates sample number `probe`, or else 0.
fn sample(inputs: &Inputs, probe: Val<u32>) -> Val<f32> {
    let [count, dimensions, seed] = [COUNT, DIMENSIONS, "seed"].map(|name| inputs.word(name));
    let [points, lower, reference] = ["points", "lower", "reference"].map(|it| inputs.buffer(it));
    let (zero, side) = (Val::from(0_u32), |at: Val<u32>| reference.load(at) - lower.load(at));
    let (first, hits) = (Var::new(zero), Var::new(zero));
    let is_open = || first.get().is_below(count) & hits.get().equals(zero);
    trace::while_loop(is_open, || {
        let left = Var::new(Val::from((1_u32 << ABREAST) - 1));
        trace::for_range(0, dimensions, 1, |at| {
            let words = trace::philox([probe, at, zero, zero], [seed, zero]);
            let coordinate = uniform::<Val<f32>>(words)[0].fma(side(at), lower.load(at));
            let below = (0..ABREAST).fold(zero, |below, offset| {
                let row = (first.get() + offset).at_most(count - 1);
                let is_below = points.load(row * dimensions + at).is_at_most(coordinate);
                below | is_below.select((1 << offset).into(), zero)
            });
            left.set(left.get() & below);
        });
        hits.set(left.get());
        first.set(first.get() + ABREAST);
    });
    let volume = Var::new(Val::<f32>::of(1.0));
    trace::for_range(0, dimensions, 1, |at| volume.set(volume.get() * side(at)));
    hits.get().equals(zero).select(Real::of(0.0), volume.get())
}
