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
    /// Whether greater values are better.
    pub maximizes: bool,
}

impl Objective {
    /// The rank of the coordinates in `point`, in every lane of the team. The data is in
    /// `constants`, after the [coding](Shape::coding_length).
    pub(super) fn rank<T: Float>(
        &self,
        shape: Shape,
        team: Team,
        point: Row<T>,
        constants: Memory<T>,
    ) -> Val<T::Unsigned> {
        let mut read = |symbol: usize, element: Val<u32>| match self.sources[symbol] {
            Source::Point(offset, scale) => {
                let coordinate = point.memory.load(point.start + element + offset);
                decode_at(shape, constants, element + offset, Some(scale), coordinate)
            }
            Source::Data(offset) => constants.load(element + (shape.coding_length() + offset)),
        };
        let (value, violation) = self.formula.lower_constrained(team, &mut read, None);
        let value = if self.maximizes { -value } else { value };
        match violation {
            Some(violation) => Standing::rank_within(value, violation),
            None => Standing::rank_of(value),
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
        1 + self.formula.constraints().iter().sum::<u32>()
    }

    /// A kernel that evaluates one row of values, without padding, with each team. Its buffers are
    /// `points`, `data`, and `outputs`, where each row gets its objective and then its constraints.
    pub fn measuring<T: Float>(&self, dimensions: u32, team: Team, group_size: u32) -> Kernel {
        trace::kernel("evaluate", group_size, || {
            let [points, data, outputs] = ["points", "data", "outputs"].map(Memory::<T>::buffer);
            let [start, first] = [dimensions, self.outputs()].map(|n| row(team, group_size) * n);
            let mut read = |symbol: usize, element: Val<u32>| match self.sources[symbol] {
                Source::Point(offset, _) => points.load(start + element + offset),
                Source::Data(offset) => data.load(element + offset),
            };
            let mut write = |place: Val<u32>, value| outputs.store(first + place + 1, value);
            let (value, _) = self.formula.lower_constrained(team, &mut read, Some(&mut write));
            trace::when(team.lane().equals(0.into()), || outputs.store(first, value));
        })
    }
}

/// The team's row in the launch.
fn row(team: Team, group_size: u32) -> Val<u32> {
    trace::group_id() * (group_size / team.width()) + team.index()
}
