//! Children, by binary tournaments, simulated binary crossover (Deb and Agrawal, 1995) and polynomial
//! mutation (Deb and Goyal, 1996). A value past a bound is put on it.

use std::num::Wrapping;

use zekit_compiler::ir::Kernel;
use zekit_compiler::math::{Elementary, Exponential, NaturalLog};
use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::philox::{Grid, philox};
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Float, Memory, Val};

use super::{GROUP_SIZE, for_each};
use crate::optimize::control::Controls;
use crate::optimize::draws::{self, Purpose};
use crate::optimize::{Control, Parameters, Shape};

/// How children differ from their parents.
#[derive(Clone, Copy, Debug)]
pub struct Variation {
    /// The chance that two parents are crossed at all.
    pub crossover: f64,
    /// The larger, the nearer children are to their parents.
    pub crossover_index: f64,
    /// The chance that a coordinate mutates.
    pub mutation: f64,
    /// The larger, the smaller a mutation is.
    pub mutation_index: f64,
}

/// How many values the 24 random bits of a choice take.
const RANGE: f64 = (1 << 24) as f64;

impl Variation {
    /// For the kernel's [`Control`].
    pub fn parameters(self) -> Parameters<f64> {
        let mutating = (self.mutation * RANGE).ceil();
        [1.0 / (self.crossover_index + 1.0), 1.0 / (self.mutation_index + 1.0), mutating]
    }

    /// The kernel's last word.
    pub fn crossing(self) -> u32 {
        (self.crossover * RANGE) as u32
    }
}

/// `base`, which is positive and normal, to a power between 0 and 1.
#[inline(always)]
fn root<R: Real>(base: R, power: R) -> R {
    let exponent = NaturalLog::common(base, base) * power;
    Exponential::common(exponent, exponent)
}

/// A number between 0 and 1, from the upper 23 bits of a word.
#[inline(always)]
fn unit<R: Real>(random: R::Word) -> R {
    R::from_signed(random >> 8 | R::Word::of(1)) * R::of(1.0 / RANGE)
}

/// How far one child moves towards the other's parent, as a share of their distance, and the other
/// as far back. Half of the coordinates stay, and half of the rest change sides.
#[inline(always)]
fn shift<R: Real>(random: R::Word, [power, ..]: Parameters<R>) -> R {
    let (bit, one) = (|bit| (random & R::Word::of(bit)).equals(R::Word::of(0)), R::of(1.0));
    let spread = root(unit::<R>(random), bit(1).select(power, -power));
    bit(2).select(R::of(0.0), (one - bit(4).select(spread, -spread)) * R::of(0.5))
}

#[inline(always)]
fn mutates<R: Real>(random: R::Word, [.., mutating]: Parameters<R>) -> R::Mask {
    R::from_signed(random >> 8).is_below(mutating)
}

/// A mutation, as a share of the range. `size` has random upper bits, and `sign` a random lowest one.
#[inline(always)]
fn mutation<R: Real>(size: R::Word, sign: R::Word, [_, power, _]: Parameters<R>) -> R {
    let step = R::of(1.0) - root(unit::<R>(size), power);
    (sign & R::Word::of(1)).equals(R::Word::of(0)).select(step, -step)
}

/// One coordinate of two children, from that of their parents.
#[inline(always)]
fn cross<R: Real>([a, b]: [R; 2], shift: R, [lower, upper]: [R; 2]) -> [R; 2] {
    [
        shift.fma(b - a, a).at_least(lower).at_most(upper),
        shift.fma(a - b, b).at_least(lower).at_most(upper),
    ]
}

/// That of child `child` after its mutation, if it has one.
#[inline(always)]
fn mutate<R: Real>(
    x: R,
    child: usize,
    random: [R::Word; 4],
    [lower, upper]: [R; 2],
    parameters: Parameters<R>,
) -> R {
    let chance = random[1 + child];
    x.unless(mutates(chance, parameters), || {
        let step = mutation(random[3] << (16 * child), chance, parameters);
        step.fma(upper - lower, x).at_least(lower).at_most(upper)
    })
}

/// The two parents, each the better of two since the population is in order, and whether they cross.
#[inline(always)]
fn couple<W: Word>(random: [W; 4], population: W, crossing: W) -> ([W; 2], W::Mask) {
    let winner = |a: W, b: W| a.at_most(b).mul_high(population);
    let byte = |at: usize| (random[at] & W::of(0xFF)) << (8 * at);
    let parents = [winner(random[0], random[1]), winner(random[2], random[3])];
    (parents, (byte(0) | byte(1) | byte(2)).is_below(crossing))
}

/// The kernel that writes a pool's children, which in generation 0 are the starts or else uniform.
///
/// Its buffers are `points`, in rows without padding, `constants` and `control`. Its words are the
/// population, the step that it adds to the control's generation, and [`Variation::crossing`].
pub fn breed<T: Float>(shape: Shape) -> Kernel {
    trace::kernel("breed", GROUP_SIZE, || {
        let [points, constants] = ["points", "constants"].map(Memory::<T>::buffer);
        let control = Controls::<T>::read(Memory::buffer("control"));
        let [population, step, crossing] = [(); 3].map(|()| trace::word());
        let (generation, dimensions) = (control.base + step, shape.dimensions);
        for_each(population.div_ceil(2) * dimensions, |item| {
            let (pair, at) = (item / dimensions, item % dimensions);
            let draw = |purpose, call| {
                trace::philox(draws::counter(purpose, generation, pair, call), control.seed)
            };
            let (random, bounds) = (
                draw(Purpose::Candidate, at),
                [0, shape.stride].map(|row| constants.load(at + row)),
            );
            let for_both = |make: &dyn Fn(usize, Val<u32>) -> Val<T>| {
                for child in 0..2 {
                    let row = pair * 2 + child as u32;
                    trace::when(row.is_below(population), || {
                        points.store((population + row) * dimensions + at, make(child, row))
                    });
                }
            };
            let scatter = |child: usize, row: Val<u32>| {
                let [count, first] = control.starts;
                let given = || constants.load(first + row * shape.stride + at);
                draws::uniform(random[child], bounds[0], bounds[1])
                    .unless(row.is_below(count), given)
            };
            trace::branch(
                generation.equals(0.into()),
                || for_both(&scatter),
                || {
                    let (parents, crosses) =
                        couple(draw(Purpose::Plan, 0.into()), population, crossing);
                    let shift = crosses.select(shift(random[0], control.parameters), Real::of(0.0));
                    let crossed =
                        cross(parents.map(|row| points.load(row * dimensions + at)), shift, bounds);
                    for_both(&|child, _| {
                        mutate(crossed[child], child, random, bounds, control.parameters)
                    });
                },
            );
        });
    })
}

/// [`breed`] as native loops, for the generations after the first.
pub struct Nursery<T> {
    level: Level,
    shape: Shape,
    /// The coordinates and the pairs that are bred at once.
    block: [usize; 2],
    grid: Grid,
    shifts: Vec<T>,
}

impl<T: Float> Nursery<T> {
    /// Calls of Philox in a block, whose words then stay in the first-level cache.
    const CALLS: usize = 384;

    /// Room for points of this shape.
    pub fn new(level: Level, shape: Shape) -> Self {
        let columns = Self::CALLS.min(shape.dimensions as usize);
        let (grid, shifts) =
            (Grid::new(level, columns, Self::CALLS), vec![T::zeroed(); Self::CALLS]);
        Self { level, shape, block: [columns, Self::CALLS / columns], grid, shifts }
    }

    /// Writes the children of a pool's `points` in `generation`.
    pub fn breed(
        &mut self,
        points: &mut [T],
        constants: &[T],
        (control, generation): (&Control, u32),
        crossing: u32,
    ) {
        let Self { level, shape, block: [columns, pairs], ref mut grid, ref mut shifts } = *self;
        let (dimensions, key, parameters) =
            (shape.dimensions as usize, draws::key(control.seed), control.parameters.map(T::of));
        let (parents, children) = points.split_at_mut(points.len() / 2);
        let population = Wrapping((parents.len() / dimensions) as u32);
        let counter = |purpose, pair: usize, call: usize| {
            draws::counter(
                purpose,
                Wrapping(generation),
                Wrapping(pair as u32),
                Wrapping(call as u32),
            )
        };
        for (block, children) in children.chunks_mut(2 * pairs * dimensions).enumerate() {
            for first in (0..dimensions).step_by(columns) {
                let calls = children.len().div_ceil(2 * dimensions) * columns;
                let words = grid.fill(
                    counter(Purpose::Candidate, block * pairs, first).map(|word| word.0),
                    key,
                    calls,
                );
                let length = columns.min(dimensions - first);
                let [lower, upper] =
                    [0, shape.stride as usize].map(|row| &constants[row + first..][..length]);
                level.run(
                    #[inline(always)]
                    || {
                        for (to, random) in shifts.iter_mut().zip(words) {
                            *to = shift(Wrapping(random[0]), parameters);
                        }
                        for (place, twins) in children.chunks_mut(2 * dimensions).enumerate() {
                            let plan = philox(
                                counter(Purpose::Plan, block * pairs + place, 0),
                                key.map(Wrapping),
                            );
                            let (rows, crosses) = couple(plan, population, Wrapping(crossing));
                            let [a, b] = rows.map(|row| {
                                &parents[row.0 as usize * dimensions + first..][..length]
                            });
                            let (shifts, words) = (
                                &shifts[place * columns..][..length],
                                &words[place * columns..][..length],
                            );
                            for (child, row) in twins.chunks_mut(dimensions).enumerate() {
                                let (row, [own, other]) = (
                                    &mut row[first..][..length],
                                    if child == 0 { [a, b] } else { [b, a] },
                                );
                                for at in 0..length {
                                    let (shift, bounds) = (
                                        crosses.select(shifts[at], T::of(0.0)),
                                        [lower[at], upper[at]],
                                    );
                                    let crossed = cross([own[at], other[at]], shift, bounds)[0];
                                    row[at] = mutate(
                                        crossed,
                                        child,
                                        words[at].map(Wrapping),
                                        bounds,
                                        parameters,
                                    );
                                }
                            }
                        }
                    },
                );
            }
        }
    }
}
