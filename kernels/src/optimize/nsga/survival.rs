//! From a pool's results to the next parents.
//!
//! Each member has a row of `costs`, which are minimised, and a violation, which is NaN if its
//! evaluation failed. Each kernel's first word is the population, which is half of the pool.

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val};

use super::{GROUP_SIZE, for_each, store_key, words};
use crate::optimize::rows::Row;
use crate::optimize::{Objective, Shape};

/// The violation of the parents of generation 0, which come after every child.
pub const UNBORN: f64 = -1.0;

/// Evaluates the children, with a team for each. Its buffers are `points`, `constants`, `costs` and
/// `violations`.
pub fn evaluate<T: Float>(objective: &Objective, shape: Shape, team: Team) -> Kernel {
    trace::kernel("evaluate_children", GROUP_SIZE, || {
        let [points, constants, costs, violations] =
            ["points", "constants", "costs", "violations"].map(Memory::<T>::buffer);
        let (population, teams) = (trace::word(), GROUP_SIZE / team.width());
        trace::for_range(
            trace::group_id() * teams,
            population,
            trace::group_count() * teams,
            |first| {
                let member = population + (first + team.index()).at_most(population - 1);
                let point = Row { memory: points, start: member * shape.dimensions };
                let (values, violation) = objective.costs(shape, team, point, constants);
                let has_failed =
                    values.iter().fold(Val::from(false), |any, value| any | value.is_nan());
                let violation =
                    has_failed.select(Real::of(f64::NAN), violation.unwrap_or(Real::of(0.0)));
                trace::when(
                    (first + team.index()).is_below(population) & team.lane().equals(0.into()),
                    || {
                        (0..).zip(&values).for_each(|(at, &value)| {
                            costs.store(member * values.len() as u32 + at, value)
                        });
                        violations.store(member, violation);
                    },
                );
            },
        );
    })
}

/// Copies the costs for ranking, with infinities for the members that are not feasible. Its buffers
/// are `costs`, `violations` and `judged`.
pub fn judge<T: Float>(objectives: u32) -> Kernel {
    trace::kernel("judge", GROUP_SIZE, || {
        let [costs, violations, judged] =
            ["costs", "violations", "judged"].map(Memory::<T>::buffer);
        for_each(trace::word() * (2 * objectives), |at| {
            let is_feasible = violations.load(at / objectives).equals(Real::of(0.0));
            judged.store(at, is_feasible.select(costs.load(at), Real::of(f64::INFINITY)));
        });
    })
}

/// NSGA-II's keys: by rank, and then from the least crowded to the most. Its buffers are `ranks`,
/// `crowding`, `violations` and `keys`.
pub fn crowding_keys<T: Float>() -> Kernel {
    trace::kernel("crowding_keys", GROUP_SIZE, || {
        let ranks = Memory::<u32>::buffer("ranks");
        let [crowding, violations] = ["crowding", "violations"].map(Memory::<T>::buffer);
        let keys = Memory::buffer("keys");
        for_each(trace::word() * 2, |member| {
            let own = [ranks.load(member), !words(crowding.load(member))[0]];
            store_key(keys, member, own, violations.load(member));
        });
    })
}

/// Puts the members from a place of `order` on, which is its second word, in a last front of their
/// own, so that they crowd no others. Its buffers are `order` and `ranks`.
pub fn prune() -> Kernel {
    trace::kernel("prune", GROUP_SIZE, || {
        let [order, ranks] = ["order", "ranks"].map(Memory::<u32>::buffer);
        let (members, kept) = (trace::word() * 2, trace::word());
        for_each(members - kept, |place| ranks.store(order.load(kept + place), members - 1));
    })
}

/// Makes the first members of `order` the parents of another pool. Its buffers are `order`, and
/// then `points`, `costs` and `violations`, each of this pool and of the other.
pub fn gather<T: Float>(dimensions: u32, objectives: u32) -> Kernel {
    trace::kernel("gather", GROUP_SIZE, || {
        let (order, population) = (Memory::<u32>::buffer("order"), trace::word());
        let arrays = [
            (["points", "next_points"], dimensions),
            (["costs", "next_costs"], objectives),
            (["violations", "next_violations"], 1),
        ];
        for (names, width) in arrays {
            let [from, to] = names.map(Memory::<T>::buffer);
            for_each(population * width, |at| {
                to.store(at, from.load(order.load(at / width) * width + at % width))
            });
        }
    })
}
