//! The pull on an individual by the better ones of its neighbours: the mean, over those, of their
//! [attraction](Rule::attraction) times the way to them.

use zekit_compiler::ir::Reduction;
use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::trace::{self, Float, Memory, Val, Var};

use super::election::{Table, Traced};
use super::rows::{Piece, Row, Walker};
use super::{Parameters, Rule};

/// The most neighbours that an individual has, itself included if it is among them.
pub const NEIGHBOURS: u32 = 64;

/// The individual's neighbour at `place`. They are a run of the population, taken as a ring, that
/// jumps by the golden ratio in each generation. Nearby individuals share it, and so do their loads.
#[inline(always)]
pub fn neighbour<W: Word>([individual, generation, population]: [W; 3], place: W) -> W {
    let jump = (generation * W::of(0x9E37_79B9)).mul_high(population);
    let neighbour = ((individual & !W::of((NEIGHBOURS - 1).into())) + jump) % population + place;
    neighbour.is_below(population).select(neighbour, neighbour - population)
}

/// What turns a coordinate's differences into shares of its range.
#[inline(always)]
pub fn scale<R: Real>(lower: R, upper: R) -> R {
    let least = if R::IS_DOUBLE { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
    R::of(1.0) / (upper - lower).at_least(R::of(least))
}

/// One coordinate's term of a squared distance.
#[inline(always)]
pub fn square<R: Real>(own: R, other: R, scale: R) -> R {
    let share = (other - own) * scale;
    share * share
}

/// A better neighbour's weight: above 0, and so small that the pull cannot overflow as it is added.
#[inline(always)]
pub fn weight<R: Real, U: Rule>(squares: R, dimensions: u32, parameters: Parameters<R>) -> R {
    let mean_square = squares * R::of(1.0 / f64::from(dimensions));
    U::attraction(mean_square, parameters) * R::of(1.0 / f64::from(NEIGHBOURS))
}

/// What turns the weighted sum over `count` better neighbours into the pull.
#[inline(always)]
pub fn gain<R: Real>(count: R::Word) -> R {
    R::of(NEIGHBOURS.into()) / R::from_signed(count.at_least(R::Word::of(1)))
}

/// An individual's better neighbours, in a kernel.
#[derive(Clone, Copy)]
pub struct Lights<T: Float> {
    points: Memory<T>,
    /// Where each one's point starts, and its weight.
    starts: Memory<u32>,
    weights: Memory<T>,
    count: Val<u32>,
}

impl<T: Float> Lights<T> {
    /// The whole group must come here. In generation 0 there are none.
    pub fn find<U: Rule>(
        Walker { shape, team, generation, individual, .. }: Walker,
        (own, standings): (Traced<T>, Table<T>),
        [points, constants]: [Memory<T>; 2],
        (population, is_first): (Val<u32>, Val<bool>),
        parameters: Parameters<Val<T>>,
    ) -> Self {
        let starts = Memory::<u32>::private("lights", NEIGHBOURS);
        let (weights, count) = (Memory::private("weights", NEIGHBOURS), Var::<u32>::new(0.into()));
        let neighbours = is_first.select(0.into(), population.at_most(NEIGHBOURS.into()));
        trace::for_range(0, neighbours, 1, |place| {
            let other = standings.get(neighbour([individual, generation, population], place));
            let [from, to] = [own, other].map(|standing| standing.row() * shape.stride);
            let squares = team.reduce(Reduction::Sum, shape.dimensions, 4, &mut |at| {
                let scale = scale(constants.load(at), constants.load(at + shape.stride));
                square(points.load(from + at), points.load(to + at), scale)
            });
            trace::when(other.rank.is_below(own.rank), || {
                starts.store(count.get(), to);
                weights.store(count.get(), weight::<_, U>(squares, shape.dimensions, parameters));
                count.set(count.get() + 1);
            });
        });
        Self { points, starts, weights, count: count.get() }
    }

    /// The pull on the coordinates `own` of a piece.
    pub fn pull(self, piece: Piece<'_>, own: &[Val<T>]) -> Vec<Val<T>> {
        let totals = Vec::from_iter(own.iter().map(|_| Var::<T>::new(Real::of(0.0))));
        trace::for_range(0, self.count, 1, |light| {
            let other = piece.load(Row { memory: self.points, start: self.starts.load(light) });
            let weight = self.weights.load(light);
            for ((total, &own), other) in totals.iter().zip(own).zip(other) {
                total.set(weight.fma(other - own, total.get()));
            }
        });
        totals.iter().map(|total| total.get() * gain::<Val<T>>(self.count)).collect()
    }
}
