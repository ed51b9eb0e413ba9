//! Pareto dominance between points whose coordinates are all minimised.

use zekit_compiler::ir::Reduction;
use zekit_compiler::number::{Mask, Number};
use zekit_compiler::trace::{self, Team, Val, Var};

use super::argument::Direction::{In, Out};
use super::argument::{Argument, COUNT, DIMENSIONS, Inputs, Role};
use super::entries::{buffer, value};
use super::{Body, Entry, GROUP_SIZE, schedule};
use crate::pareto::MAX_OBJECTIVES;

/// A launch cannot be cut into slices, and with more it could outlast a small GPU's watchdog.
const MAX_POINTS: u32 = 1 << 16;

pub const COUNTS: Entry = Entry {
    name: "dominance_count",
    description: "How many points dominate each, when every objective is minimised.",
    arguments: &arguments(buffer("counts", Out, &[COUNT], "Whole numbers; 0 in the first front.")),
    body: Body::Dominance(Form::Counts),
};

pub const MATRIX: Entry = Entry {
    name: "dominance_matrix",
    description: "Which points dominate which, when every objective is minimised.",
    arguments: &arguments(buffer("dominates", Out, &[COUNT, COUNT], "Each is 1 or 0.")),
    body: Body::Dominance(Form::Matrix),
};

const fn arguments(results: Argument) -> [Argument; 4] {
    let objectives = Role::Size { least: 1, most: MAX_OBJECTIVES as u32 };
    [
        buffer("points", In, &[COUNT, DIMENSIONS], "The objectives. NaN counts as infinity."),
        results,
        value(COUNT, Role::Size { least: 0, most: MAX_POINTS }, "How many points there are."),
        value(DIMENSIONS, objectives, "Objectives of a point."),
    ]
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Counts,
    Matrix,
}

impl Form {
    pub fn equation(self) -> String {
        let dominates = "all(points[i] <= points[j]) and any(points[i] < points[j])";
        match self {
            Self::Counts => format!("counts[j] = sum({dominates}) over all i"),
            Self::Matrix => format!("dominates[i, j] = {dominates}"),
        }
    }

    pub fn groups(self, count: u32) -> u32 {
        match self {
            Self::Counts => count.div_ceil(GROUP_SIZE / Team::MAX_WIDTH),
            Self::Matrix => (count * count).div_ceil(GROUP_SIZE),
        }
    }

    pub(super) fn trace(self, inputs: &Inputs, sub_group_size: u32) {
        let [count, objectives] = [COUNT, DIMENSIONS].map(|name| inputs.word(name));
        let team = Team::new(sub_group_size);
        let dominates = |pair: [Val<u32>; 2]| {
            // 1 once the first is better in something, and below 0 once it is worse.
            let verdict = Var::new(Val::from(0.0_f32));
            trace::for_range(0, objectives, 1, |objective| {
                let [own, other] = pair.map(|point| {
                    let coordinate = inputs.buffer("points").load(point * objectives + objective);
                    coordinate.at_most(f32::INFINITY.into())
                });
                let is_first_win = own.is_below(other) & verdict.get().equals(0.0.into());
                let unless_worse = is_first_win.select(1.0.into(), verdict.get());
                verdict.set(other.is_below(own).select((-1.0).into(), unless_worse));
            });
            verdict.get().at_least(0.0.into())
        };
        match self {
            Self::Counts => schedule::for_each_tile(count, GROUP_SIZE / team.width(), |first| {
                let (point, total) = (first + team.index(), Var::new(Val::from(0.0)));
                let is_own = point.is_below(count);
                trace::for_range(
                    team.lane(),
                    is_own.select(count, 0.into()),
                    team.width(),
                    |rival| {
                        total.set(total.get() + dominates([rival, point]));
                    },
                );
                let total = team.combine(Reduction::Sum, total.get());
                trace::when(is_own & team.lane().equals(0.into()), || {
                    inputs.buffer("counts").store(point, total);
                });
            }),
            Self::Matrix => schedule::for_each_tile(count * count, GROUP_SIZE, |first| {
                let pair = first + trace::local_id();
                trace::when(pair.is_below(count * count), || {
                    inputs.buffer("dominates").store(pair, dominates([pair / count, pair % count]));
                });
            }),
        }
    }
}
