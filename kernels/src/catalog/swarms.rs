//! The steps of fireflies and ants, for those who write the loop themselves.

use zekit_compiler::ir::Reduction;
use zekit_compiler::math::Function;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Memory, Val, Var};

use super::argument::Direction::{In, Out};
use super::argument::{Argument, COUNT, DIMENSIONS, Inputs, Role};
use super::entries::{ROWS, SEED, STEP, buffer, value};
use super::schedule::{self, Row};
use super::{Body, Entry, GROUP_SIZE, updates};
use crate::optimize::draws::{self, Purpose};

const CITIES: &str = "cities";
/// A launch cannot be cut into slices, and with more it could outlast a small GPU's watchdog.
const FIREFLIES: Argument =
    value(COUNT, Role::Size { least: 0, most: 1 << 16 }, "How many fireflies there are.");
/// Fireflies whose attraction is measured before it is added up.
const BLOCK: u32 = 32;

const fn coordinates(most: u32) -> Argument {
    value(DIMENSIONS, Role::Size { least: 1, most }, "Coordinates in a position.")
}

pub const ATTRACTION: Entry = Entry {
    name: "firefly_attraction",
    description: "How far each firefly is drawn towards the brighter ones.",
    arguments: &[
        buffer("positions", In, ROWS, "Where each firefly is."),
        buffer("brightness", In, &[COUNT], "To minimise, pass the negated values."),
        buffer("moves", Out, ROWS, "What to add to each position."),
        FIREFLIES,
        coordinates(1 << 10),
        value("beta", Role::Float, "The attraction at no distance."),
        value("gamma", Role::Float, "How fast it fades; about 1 over the box's diagonal squared."),
    ],
    body: Body::Swarm(Stage::Attraction),
};

pub const COUPLING: Entry = Entry {
    name: "flash_coupling",
    description: "The Kuramoto pull on each firefly's phase by those that flash nearby.",
    arguments: &[
        buffer("positions", In, ROWS, "Where each firefly is."),
        buffer("phases", In, &[COUNT], "In radians."),
        buffer("flashing", In, &[COUNT], "1 if it flashes now, or else 0."),
        buffer("pulls", Out, &[COUNT], "What to add to each phase."),
        FIREFLIES,
        coordinates(16),
        value("coupling", Role::Float, "The strength, K."),
        value("dt", Role::Float, "The length of a step."),
        value("radius", Role::Float, "How far a flash is seen; it may be infinite."),
    ],
    body: Body::Swarm(Stage::Coupling),
};

pub const TRANSITION: Entry = Entry {
    name: "aco_transition",
    description: "Each ant's next city, by roulette. Weights neither overflow nor vanish at any \
        scale. NaN counts as 0, and if the greatest is 0 or infinite, those that have it are equally likely.",
    arguments: &[
        buffer("pheromone", In, &[CITIES, CITIES], "On the way from each city to each other."),
        buffer("heuristic", In, &[CITIES, CITIES], "Usually 1 over the length of that way."),
        buffer("current", In, &[COUNT], "The number of the city where each ant is."),
        buffer("visited", In, &[COUNT, CITIES], "1 where an ant has been, or else 0."),
        buffer("next", Out, &[COUNT], "Its choice; -1 if it has none, or is in no city."),
        value(COUNT, Role::Size { least: 0, most: u32::MAX }, "How many ants there are."),
        value(CITIES, Role::Size { least: 1, most: u16::MAX as u32 }, "How many cities there are."),
        value("alpha", Role::Float, "The power of the pheromone."),
        value("beta", Role::Float, "The power of the heuristic."),
        SEED,
        STEP,
    ],
    body: Body::Swarm(Stage::Transition),
};

/// What an entry computes.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Attraction,
    Coupling,
    Transition,
}

impl Stage {
    pub fn equation(self) -> &'static str {
        match self {
            Self::Attraction => {
                "moves[i] = sum(beta*exp(-gamma*|d|^2)*d) over all j with \
                 brightness[j] > brightness[i], where d = positions[j] - positions[i]"
            }
            Self::Coupling => {
                "pulls[i] = coupling*dt*sum(sin(phases[j] - phases[i])) over all j with \
                 flashing[j] and |positions[j] - positions[i]| <= radius"
            }
            Self::Transition => {
                "next[i] = j with a chance in proportion to pheromone[c, j]^alpha*heuristic[c, j]^beta, \
                 where c = current[i], among all j but c without visited[i, j]"
            }
        }
    }

    /// The groups that give each firefly or ant its own team, for the entry's sizes by name.
    pub fn groups(self, size: impl Fn(&str) -> u32) -> u32 {
        match self {
            Self::Attraction => schedule::groups_for_rows(size(COUNT), size(DIMENSIONS)),
            Self::Coupling | Self::Transition => size(COUNT).div_ceil(GROUP_SIZE),
        }
    }

    pub(super) fn trace(self, inputs: &Inputs, sub_group_size: u32) {
        match self {
            Self::Attraction => attraction(inputs, sub_group_size),
            Self::Coupling => coupling(inputs),
            Self::Transition => transition(inputs),
        }
    }
}

fn apply(function: Function, x: Val<f32>) -> Val<f32> {
    Val::math(function, x, x)
}

fn attraction(inputs: &Inputs, sub_group_size: u32) {
    let [positions, brightness, moves] =
        ["positions", "brightness", "moves"].map(|name| inputs.buffer(name));
    let [count, dimensions] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
    let [beta, gamma] = ["beta", "gamma"].map(|name| inputs.float(name));
    let (weights, zero) = (Memory::<f32>::private("weights", BLOCK), Val::<f32>::of(0.0));
    schedule::for_each_row(count, dimensions, sub_group_size, |row| {
        let Row { team, index, is_own, most_dimensions } = row;
        let gap = |other: Val<u32>, at: Val<u32>| {
            positions.load(other * dimensions + at) - positions.load(index * dimensions + at)
        };
        trace::for_range(0, count, BLOCK, |first| {
            let end = (first + BLOCK).at_most(count);
            trace::for_range(first, end, 1, |other| {
                let square = &mut |at| gap(other, at) * gap(other, at);
                let squared =
                    team.reduce_up_to(Reduction::Sum, dimensions, most_dimensions, square);
                let weight = beta * apply(Function::Exp, -(gamma * squared));
                let is_brighter = brightness.load(other).is_above(brightness.load(index));
                weights.store(other - first, is_brighter.select(weight, zero));
            });
            trace::for_range(
                team.lane(),
                is_own.select(dimensions, 0.into()),
                team.width(),
                |at| {
                    let (place, total) = (index * dimensions + at, Var::new(zero));
                    trace::when(first.is_above(0.into()), || total.set(moves.load(place)));
                    trace::for_range(first, end, 1, |other| {
                        let weight = weights.load(other - first);
                        let add = || total.set(weight.fma(gap(other, at), total.get()));
                        trace::when(!weight.equals(zero), add);
                    });
                    moves.store(place, total.get());
                },
            );
        });
    });
}

/// Gives each of `count` things to one work-item.
fn for_each(count: Val<u32>, visit: impl FnOnce(Val<u32>)) {
    schedule::for_each_tile(count, GROUP_SIZE, |first| {
        let index = first + trace::local_id();
        trace::when(index.is_below(count), || visit(index));
    });
}

/// All work-items pass over a dark firefly together, so the time goes by how many flash.
fn coupling(inputs: &Inputs) {
    let [positions, phases, flashing, pulls] =
        ["positions", "phases", "flashing", "pulls"].map(|name| inputs.buffer(name));
    let [count, dimensions] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
    let zero = Val::<f32>::of(0.0);
    for_each(count, |own| {
        let total = Var::new(zero);
        trace::for_range(0, count, 1, |other| {
            trace::when(flashing.load(other).is_above(zero), || {
                let squared = Var::new(zero);
                trace::for_range(0, dimensions, 1, |at| {
                    let [from, to] = [own, other].map(|row| positions.load(row * dimensions + at));
                    squared.set((to - from).fma(to - from, squared.get()));
                });
                trace::when(squared.get().sqrt().is_at_most(inputs.float("radius")), || {
                    let lead = phases.load(other) - phases.load(own);
                    total.set(total.get() + apply(Function::Sin, lead));
                });
            });
        });
        pulls.store(own, inputs.float("coupling") * inputs.float("dt") * total.get());
    });
}

/// Weights are taken as logarithms, and relative to the greatest.
fn transition(inputs: &Inputs) {
    let [zero, one, never] = [0.0, 1.0, f64::NEG_INFINITY].map(Val::<f32>::of);
    let cities = inputs.word(CITIES);
    for_each(inputs.word(COUNT), |ant| {
        let given = inputs.buffer("current").load(ant);
        let is_placed = given.is_at_least(zero) & given.is_below(Val::from_signed(cities));
        let here = is_placed.select(given, zero).truncate().bitcast::<u32>();
        let for_each_way = |visit: &dyn Fn(Val<u32>, Val<f32>)| {
            trace::for_range(0, is_placed.select(cities, 0.into()), 1, |city| {
                let is_visited = inputs.buffer("visited").load(ant * cities + city).is_above(zero);
                trace::when(!is_visited & !city.equals(here), || {
                    let term = |factors, power| {
                        let factor = inputs.buffer(factors).load(here * cities + city);
                        let power = inputs.float(power);
                        power.equals(zero).select(zero, power * apply(Function::Log, factor))
                    };
                    let logarithm = term("pheromone", "alpha") + term("heuristic", "beta");
                    visit(city, logarithm.at_least(never));
                });
            });
        };
        let (greatest, total) = (Var::new(never), Var::new(zero));
        for_each_way(&|_, logarithm| greatest.set(logarithm.at_least(greatest.get())));
        let greatest = greatest.get();
        let weight = |logarithm: Val<f32>| {
            logarithm.equals(greatest).select(one, apply(Function::Exp, logarithm - greatest))
        };
        for_each_way(&|_, logarithm| total.set(total.get() + weight(logarithm)));
        let random = updates::draw(inputs, Purpose::Plan, ant, 0.into())[0];
        let mark = draws::uniform(random, zero, total.get());
        let (passed, choice) = (Var::new(zero), Var::new(-one));
        for_each_way(&|city, logarithm| {
            let weight = weight(logarithm);
            let is_reached = passed.get().is_at_most(mark) & weight.is_above(zero);
            choice.set(is_reached.select(Val::from_signed(city), choice.get()));
            passed.set(passed.get() + weight);
        });
        inputs.buffer("next").store(ant, choice.get());
    });
}
