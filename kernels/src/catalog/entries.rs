//! The table.

use super::argument::Direction::{self, In, InOut, Out};
use super::argument::{Argument, COUNT, DIMENSIONS, PAIRS, Role};
use super::distances::Measure;
use super::functions::{ACKLEY, GRIEWANK, RASTRIGIN, ROSENBROCK, SPHERE};
use super::{Body, Entry, MAX_DIMENSIONS, TestFunction};
use crate::distance::Layout;
use crate::optimize::{De, Rule};

/// Every kernel of the catalog.
pub static ENTRIES: [Entry; 26] = [
    evaluation("fitness_eval", "The sphere function of each point.", &SPHERE),
    evaluation("rastrigin", "Rastrigin's function of each point.", &RASTRIGIN),
    evaluation("ackley", "Ackley's function of each point.", &ACKLEY),
    evaluation("rosenbrock", "Rosenbrock's function of each point.", &ROSENBROCK),
    evaluation("griewank", "Griewank's function of each point.", &GRIEWANK),
    Entry {
        name: "pso_velocity",
        description: "The next velocity of each particle of a swarm, with an inertia weight.",
        arguments: &[
            buffer("velocities", InOut, ROWS, "Each particle's velocity."),
            buffer("positions", In, ROWS, "Where each particle is."),
            buffer("bests", In, ROWS, "The best point that each particle has found."),
            buffer("leader", In, &[DIMENSIONS], "The best point that any has found."),
            count(0),
            ROW_LENGTH,
            value("inertia", Role::Float, "How much of its velocity a particle keeps."),
            value("cognitive", Role::Float, "The pull towards its own best point."),
            value("social", Role::Float, "The pull towards the leader."),
            SEED,
            STEP,
        ],
        body: Body::Velocity,
    },
    Entry {
        name: "de_mutation",
        description: "A rand/1 mutant for each individual of differential evolution.",
        arguments: &[
            buffer("points", In, ROWS, "The population."),
            buffer("mutants", Out, ROWS, "Each individual's mutant."),
            count(De::MIN_POPULATION),
            ROW_LENGTH,
            value("weight", Role::Float, "The differential weight, F."),
            SEED,
            STEP,
        ],
        body: Body::Mutation,
    },
    Entry {
        name: "cmaes_covariance_update",
        description: "The rank-one and rank-mu update of CMA-ES's covariance matrix.",
        arguments: &[
            buffer("covariance", InOut, &[DIMENSIONS, DIMENSIONS], "It stays exactly symmetric."),
            buffer("steps", In, ROWS, "Each point less the old mean, over the step size."),
            buffer("weights", In, &[COUNT], "Each step's weight; negative in an active update."),
            buffer("path", In, &[DIMENSIONS], "The evolution path."),
            count(0),
            ROW_LENGTH,
            value("retention", Role::Float, "Usually 1 - rank_one - rank_mu*sum(weights)."),
            value("rank_one", Role::Float, "The rate of learning from the path."),
            value("rank_mu", Role::Float, "The rate of learning from the steps."),
        ],
        body: Body::Covariance,
    },
    Entry {
        name: "pairwise_distance",
        description: "The Euclidean distance between every two points, as a condensed triangle.",
        arguments: &[
            buffer("points", In, ROWS, "The points."),
            buffer("distances", Out, &[PAIRS], "What lies above the diagonal, by rows."),
            count(0),
            ROW_LENGTH,
        ],
        body: Body::Distance(Measure::Pairwise(Layout::Condensed)),
    },
    Entry {
        name: "pairwise_distance_matrix",
        description: "The Euclidean distance between every two points, as a full matrix.",
        arguments: &[
            buffer("points", In, ROWS, "The points."),
            buffer("distances", Out, &[COUNT, COUNT], "Symmetric, with zeros on the diagonal."),
            count(0),
            ROW_LENGTH,
        ],
        body: Body::Distance(Measure::Pairwise(Layout::Mirrored)),
    },
    Entry {
        name: "cosine_similarity",
        description: "The cosine of the angle between the two vectors of each pair; NaN if one is zero.",
        arguments: VECTOR_PAIRS,
        body: Body::Distance(Measure::Cosine),
    },
    Entry {
        name: "dot_product",
        description: "The dot product of the two vectors of each pair.",
        arguments: VECTOR_PAIRS,
        body: Body::Distance(Measure::Dot),
    },
    super::forces::GRAVITY,
    super::forces::REPULSION,
    super::indicators::MIN_DISTANCE,
    super::indicators::IGD_PLUS,
    super::indicators::HYPERVOLUME,
    super::dominance::COUNTS,
    super::dominance::MATRIX,
    super::spiking::NEURONS,
    super::spiking::TRACES,
    super::spiking::PLASTICITY,
    super::spiking::CORRELATION,
    super::swarms::ATTRACTION,
    super::swarms::COUPLING,
    super::swarms::TRANSITION,
];

pub(super) const ROWS: &[&str] = &[COUNT, DIMENSIONS];
const ROW_LENGTH: Argument =
    value(DIMENSIONS, Role::Size { least: 1, most: MAX_DIMENSIONS }, "Coordinates in a point.");
pub(super) const SEED: Argument = value("seed", Role::Word, "Chooses the random numbers of a run.");
pub(super) const STEP: Argument =
    value("step", Role::Word, "Change it for each launch, to draw new ones.");

const VECTOR_PAIRS: &[Argument] = &[
    buffer("a", In, ROWS, "The first vector of each pair."),
    buffer("b", In, ROWS, "The second."),
    buffer("values", Out, &[COUNT], "The result for each pair."),
    count(0),
    ROW_LENGTH,
];

const EVALUATION: &[Argument] = &[
    buffer("points", In, ROWS, "The points."),
    buffer("values", Out, &[COUNT], "The function's value at each."),
    count(0),
    ROW_LENGTH,
];

const fn evaluation(
    name: &'static str,
    description: &'static str,
    function: &'static TestFunction,
) -> Entry {
    Entry { name, description, arguments: EVALUATION, body: Body::Evaluation(function) }
}

const fn count(least: u32) -> Argument {
    value(COUNT, Role::Size { least, most: u32::MAX }, "How many points there are.")
}

pub(super) const fn value(name: &'static str, role: Role, description: &'static str) -> Argument {
    Argument { name, role, description }
}

pub(super) const fn buffer(
    name: &'static str,
    direction: Direction,
    shape: &'static [&'static str],
    description: &'static str,
) -> Argument {
    Argument { name, role: Role::Buffer { direction, shape }, description }
}
