//! The optimisers' own update rules, over plain arrays.

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Team, Val};

use super::argument::{COUNT, DIMENSIONS, Inputs};
use super::schedule::{self, Row};
use crate::optimize::draws::{self, HALF_RANGE, Purpose, QUAD};
use crate::optimize::{De, Rule, de, pso};

pub const VELOCITY_EQUATION: &str = "velocities[i] = inertia*velocities[i] \
    + cognitive*r1*(bests[i] - positions[i]) + social*r2*(leader - positions[i]), \
    where r1 and r2 are uniform in [0, 1) for each coordinate";

pub const MUTATION_EQUATION: &str = "mutants[i] = points[a] + weight*(points[b] - points[c]), \
    where a, b and c are random rows that differ from i and from each other";

pub fn draw(
    inputs: &Inputs,
    purpose: Purpose,
    individual: Val<u32>,
    call: Val<u32>,
) -> [Val<u32>; 4] {
    let counter = draws::counter(purpose, inputs.word("step"), individual, call);
    trace::philox(counter, [inputs.word("seed"), 0.into()])
}

/// Rows are not padded, so the arrays are walked as one long row, whose loads can be wide.
pub fn velocity(inputs: &Inputs) {
    let [velocities, positions, bests, leader] =
        ["velocities", "positions", "bests", "leader"].map(|name| inputs.buffer(name));
    let pull = |name| inputs.float(name) * Val::<f32>::of(1.0 / HALF_RANGE);
    let parameters = [inputs.float("inertia"), pull("cognitive"), pull("social")];
    let dimensions = inputs.word(DIMENSIONS);
    schedule::for_each_piece(inputs.word(COUNT) * dimensions, |piece| {
        let words = draw(inputs, Purpose::Candidate, 0.into(), piece.first / QUAD);
        let random = |place: usize| match piece.length {
            QUAD => words[place],
            // A last few elements never reach the fourth word.
            _ => [1, 2].into_iter().fold(words[0], |other, place| {
                (piece.first % QUAD).equals(place.into()).select(words[place as usize], other)
            }),
        };
        let [old, x, best] = [velocities, positions, bests].map(|memory| piece.load(memory));
        // This may be lifted out of the loop, and so run when there are no dimensions.
        let mut column = piece.first % dimensions.at_least(1.into());
        let next = |at: usize| {
            let guide = leader.load(column);
            column = (column + 1).equals(dimensions).select(0.into(), column + 1);
            pso::next_velocity(old[at], [x[at], best[at], guide], random(at), parameters)
        };
        velocities.store_many(piece.first, &(0..old.len()).map(next).collect::<Vec<_>>());
    });
}

pub fn mutation(inputs: &Inputs) {
    let [points, mutants] = ["points", "mutants"].map(|name| inputs.buffer(name));
    let [count, dimensions] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
    let mutate = |Row { team, index, is_own, .. }| {
        let random = draw(inputs, Purpose::Plan, index, 0.into());
        let donors = de::donors(index, count, random).map(|donor| donor * dimensions);
        trace::when(is_own, || {
            trace::for_range(team.lane(), dimensions, team.width(), |at| {
                let donors = donors.map(|start| points.load(start + at));
                mutants.store(index * dimensions + at, de::mutant(donors, inputs.float("weight")));
            });
        });
    };
    // These teams exchange nothing, so they need not fit in a sub-group.
    trace::when(count.is_at_least(De::MIN_POPULATION.into()), || {
        schedule::for_each_row(count, dimensions, Team::MAX_WIDTH, mutate);
    });
}
