//! Points in a buffer, and what one work-item works out from them alone.

use zekit_compiler::ir::{Kernel, Reduction};
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Numeric, Team, Val, Var};

use super::GROUP_SIZE;
use super::pair::{self, Metric, RUN};

/// The most work-items that share a point in [`normalize`].
pub const NORMALIZING_TEAM: u32 = 8;

/// A buffer from some element on.
#[derive(Clone, Copy)]
pub struct Span<T> {
    /// The buffer.
    pub memory: Memory<T>,
    /// The element that has index 0.
    pub start: Val<u32>,
}

impl<T: Numeric> Span<T> {
    /// Declares the next buffer, and the next word as its start.
    pub(super) fn declare(name: &'static str) -> Self {
        Self { memory: Memory::buffer(name), start: trace::word() }
    }

    pub(super) fn skip(self, count: Val<u32>) -> Self {
        Self { start: self.start + count, ..self }
    }

    pub(super) fn load(self, index: Val<u32>) -> Val<T> {
        self.memory.load(self.start + index)
    }

    pub(super) fn store(self, index: Val<u32>, value: Val<T>) {
        self.memory.store(self.start + index, value);
    }
}

/// One or more points, each with its coordinates together.
#[derive(Clone, Copy)]
pub struct Points<T> {
    /// The coordinates.
    pub coordinates: Span<T>,
    /// For the cosine, two [normalizers](pair::normalizers) for each point.
    pub factors: Option<Span<T>>,
    /// How many points there are.
    pub count: Val<u32>,
    /// How many coordinates each has.
    pub dimensions: Val<u32>,
}

impl<T: Float> Points<T> {
    /// Declares the coordinates of two sets and, for the cosine, their factors; then words for
    /// the two counts and the dimensions.
    pub(super) fn declare_two(metric: Metric) -> [Self; 2] {
        let coordinates = ["rows", "columns"].map(Span::declare);
        let factors = ["row_factors", "column_factors"]
            .map(|name| (metric == Metric::Cosine).then(|| Span::declare(name)));
        let (counts, dimensions) = ([(); 2].map(|()| trace::word()), trace::word());
        [0, 1].map(|set| Self {
            coordinates: coordinates[set],
            factors: factors[set],
            count: counts[set],
            dimensions,
        })
    }

    /// A coordinate as it is stored.
    pub(super) fn given(&self, point: Val<u32>, axis: Val<u32>) -> Val<T> {
        self.coordinates.skip(point * self.dimensions).load(axis)
    }

    /// A point's coordinate as the metric takes it.
    pub(super) fn scaled(&self, point: Val<u32>, given: Val<T>) -> Val<T> {
        self.factors.map_or(given, |it| given * it.load(point * 2) * it.load(point * 2 + 1))
    }

    /// The Euclidean distance that was found to be `doubtful`, from `point` to one of `others`.
    pub(super) fn rescue(
        &self,
        point: Val<u32>,
        others: &Self,
        other: Val<u32>,
        doubtful: Val<T>,
    ) -> Val<T> {
        pair::rescued(doubtful, |factor| {
            squares(Team::SOLO, self.dimensions, |axis| {
                (self.given(point, axis) - others.given(other, axis)) * factor
            })
        })
    }
}

fn squares<T: Float>(team: Team, length: Val<u32>, term: impl Fn(Val<u32>) -> Val<T>) -> Val<T> {
    let (total, span) = (Var::new(Val::of(0.0)), RUN as u32 * team.width());
    trace::for_range(0, length, span, |start| {
        let run = Var::new(Val::of(0.0));
        trace::for_range(start + team.lane(), (start + span).at_most(length), team.width(), |at| {
            let value = term(at);
            run.set(value.fma(value, run.get()));
        });
        total.set(total.get() + run.get());
    });
    team.combine(Reduction::Sum, total.get())
}

/// A point's [normalizers](pair::normalizers), given the `sum` of its squares. It needs no team.
pub fn normalizers<T: Float>(
    sum: Val<T>,
    dimensions: Val<u32>,
    coordinate: impl Fn(Val<u32>) -> Val<T>,
) -> [Val<T>; 2] {
    pair::normalizers(sum, |factor| {
        squares(Team::SOLO, dimensions, |axis| coordinate(axis) * factor)
    })
}

/// Stores the [normalizers](pair::normalizers) of each point, for which it has a team of `width`.
///
/// It takes the points and the factors, each with a start; the count; and the dimensions.
pub fn normalize<T: Float>(width: u32) -> Kernel {
    trace::kernel("normalize", GROUP_SIZE, || {
        let [points, factors] = ["points", "factors"].map(Span::<T>::declare);
        let ([count, dimensions], team) = ([(); 2].map(|()| trace::word()), Team::new(width));
        let point = trace::group_id() * (GROUP_SIZE / width) + team.index();
        let coordinates = points.skip(point.at_most(count - 1) * dimensions);
        let coordinate = |axis| coordinates.load(axis);
        let sum = squares(team, dimensions, coordinate);
        let [power, inverse] = normalizers(sum, dimensions, coordinate);
        trace::when(point.is_below(count) & team.lane().equals(0.into()), || {
            factors.store(point * 2, power);
            factors.store(point * 2 + 1, inverse);
        });
    })
}
