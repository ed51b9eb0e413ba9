//! A formula applied to rows.

use zekit_compiler::formula::Formula;
use zekit_compiler::ir::Kernel;
use zekit_compiler::number::Number;
use zekit_compiler::trace::{self, Float, Memory, Team, Val};

use super::coding::decode_at;
use super::rows::Row;
use super::{Scale, Shape, Standing};

/// Where one of a formula's symbols is.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// In the point, from this coordinate.
    Point(u32, Scale),
    /// In the problem's data, from this element.
    Data(u32),
}

/// A formula and where its symbols are.
#[derive(Clone, Debug)]
pub struct Objective {
    /// The formula.
    pub formula: Formula,
    /// One for each of its symbols, and one for the tolerance.
    pub sources: Vec<Source>,
    /// For each objective, whether greater values are better.
    pub maximizes: Vec<bool>,
}

impl Objective {
    /// The objectives at the coordinates in `point`, each to be minimised, and the violation if there
    /// are constraints, in every lane of the team. The data is in `constants`, after the
    /// [coding](Shape::coding_length).
    pub(super) fn costs<T: Float>(
        &self,
        shape: Shape,
        team: Team,
        point: Row<T>,
        constants: Memory<T>,
    ) -> (Vec<Val<T>>, Option<Val<T>>) {
        let mut read = |symbol: usize, element: Val<u32>| match self.sources[symbol] {
            Source::Point(offset, scale) => {
                let coordinate = point.memory.load(point.start + element + offset);
                decode_at(shape, constants, element + offset, Some(scale), coordinate)
            }
            Source::Data(offset) => constants.load(element + (shape.coding_length() + offset)),
        };
        let (values, violation) = self.formula.lower_constrained(team, &mut read, None);
        let cost = |(value, &maximizes): (Val<T>, &bool)| if maximizes { -value } else { value };
        (values.into_iter().zip(&self.maximizes).map(cost).collect(), violation)
    }

    /// The rank of those [costs](Self::costs), where there is one objective.
    pub(super) fn rank<T: Float>(
        &self,
        shape: Shape,
        team: Team,
        point: Row<T>,
        constants: Memory<T>,
    ) -> Val<T::Unsigned> {
        match self.costs(shape, team, point, constants) {
            (costs, Some(violation)) => Standing::rank_within(costs[0], violation),
            (costs, None) => Standing::rank_of(costs[0]),
        }
    }

    /// A kernel that ranks one row of coordinates with each team. Its buffers are `points`, with a
    /// row for every team, `constants`, and `ranks`, with an element for every work-item.
    pub fn ranking<T: Float>(&self, shape: Shape, team: Team, group_size: u32) -> Kernel {
        trace::kernel("rank", group_size, || {
            let [points, constants] = ["points", "constants"].map(Memory::<T>::buffer);
            let point = Row { memory: points, start: row(team, group_size) * shape.stride };
            let rank = self.rank(shape, team, point, constants);
            Memory::buffer("ranks").store(trace::group_id() * group_size + trace::local_id(), rank);
        })
    }

    /// How many numbers [`measuring`](Self::measuring) gives for each point.
    pub fn outputs(&self) -> u32 {
        let constraints: u32 = self.formula.constraints().iter().sum();
        self.formula.objectives() as u32 + constraints + u32::from(constraints > 0)
    }

    /// A kernel that evaluates one row of values, without padding, with each team. Its buffers are
    /// `points`, `data`, and `outputs`, where each row gets its objectives, and if there are
    /// constraints, their violation and then each of them.
    pub fn measuring<T: Float>(&self, dimensions: u32, team: Team, group_size: u32) -> Kernel {
        trace::kernel("evaluate", group_size, || {
            let [points, data, outputs] = ["points", "data", "outputs"].map(Memory::<T>::buffer);
            let [start, first] = [dimensions, self.outputs()].map(|n| row(team, group_size) * n);
            let mut read = |symbol: usize, element: Val<u32>| match self.sources[symbol] {
                Source::Point(offset, _) => points.load(start + element + offset),
                Source::Data(offset) => data.load(element + offset),
            };
            let mut write = |place: Val<u32>, value| {
                outputs.store(first + place + (self.formula.objectives() as u32 + 1), value)
            };
            let (values, violation) =
                self.formula.lower_constrained(team, &mut read, Some(&mut write));
            trace::when(team.lane().equals(0.into()), || {
                (0..)
                    .zip(values.into_iter().chain(violation))
                    .for_each(|(at, value)| outputs.store(first + at, value));
            });
        })
    }
}

/// The team's row in the launch.
fn row(team: Team, group_size: u32) -> Val<u32> {
    trace::group_id() * (group_size / team.width()) + team.index()
}
