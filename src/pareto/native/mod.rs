//! Pareto analysis on the host's cores.
//!
//! Points are first put in lexicographic order, where only an earlier one can dominate a later one
//! and the first objective has no more to say. Each then gets a *value* from the earlier ones that
//! are as good in all the others: their number, or one more than their highest value.
//!
//! | Points | Objectives | Method | Time |
//! |---|---|---|---|
//! | Few | Any | Compare [all pairs](pairs) | `n²` |
//! | Many | 2 | One [sweep](sweeps) | `n log n` |
//! | Many | 3 | Halve, and sweep each first half over its second | `n log² n` |
//! | Many | More | Intersect [sets of bits](bitsets) | `n² / 512` |

mod bitsets;
mod crowding;
mod order;
mod pairs;
mod sweeps;

use bytemuck::Pod;
use fearless_simd::{Simd, SimdBase, SimdElement};
use zekit_kernels::pareto::Question;

pub use crowding::crowding;

use super::points::Set;
use super::{Coordinate, Objectives};
use crate::Result;
use crate::workspace::{Cost, Host};
use order::Orderer;
use pairs::Block;

/// Up to this many points, comparing all pairs takes less time than sorting each objective.
const FEW: usize = 512;
/// What the cost model takes a nanosecond to be.
const NANOSECOND_OPERATIONS: f64 = 32.0;

/// A number that vectors hold.
#[doc(hidden)]
pub trait Lane: Pod + SimdElement + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// The same whole number.
    fn from_whole(value: i32) -> Self;
    fn to_whole(self) -> i32;
}

macro_rules! lanes {
    ($($type:ty: $vector:ident),*) => {$(
        impl Lane for $type {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn from_whole(value: i32) -> Self {
                value as Self
            }
            #[inline(always)]
            fn to_whole(self) -> i32 {
                self as i32
            }
        }
    )*};
}
lanes!(i32: i32s, f32: f32s, f64: f64s);

/// How a point's value comes from those of the points that dominate it.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Rank,
    Count,
}

impl Rule {
    /// What a point gives to each that it dominates.
    #[inline(always)]
    fn gift<L: Lane>(self, value: L) -> L {
        if self == Self::Rank { value + L::from_whole(1) } else { L::from_whole(1) }
    }

    #[inline(always)]
    fn join(self, value: i32, gift: i32) -> i32 {
        if self == Self::Rank { value.max(gift) } else { value + gift }
    }

    #[inline(always)]
    fn join_vectors<S: Simd, V: SimdBase<S>>(self, values: V, gifts: V) -> V {
        if self == Self::Rank { values.max(gifts) } else { values + gifts }
    }
}

/// Evaluates `$work` compiled for a level, whose token is `$simd`, and for a constant `$rule`.
macro_rules! specialised {
    ($level:expr, $simd:ident, $rule:ident => $work:expr) => {
        zekit_compiler::with_simd!($level, $simd => match $rule {
            Rule::Rank => { let $rule = Rule::Rank; $work }
            Rule::Count => { let $rule = Rule::Count; $work }
        })
    };
}
use specialised;

#[derive(Clone, Copy)]
pub struct Points<'a, T> {
    coordinates: &'a [T],
    objectives: &'a Objectives,
}

impl<'a, T: Coordinate> Points<'a, T> {
    pub fn new(coordinates: &'a [T], objectives: &'a Objectives) -> Self {
        Self { coordinates, objectives }
    }

    /// Gives a point's coordinate as a number that is lower where it is better, and is never -0.
    /// NaN becomes infinity.
    #[inline(always)]
    fn column(self, objective: usize) -> impl Fn(u32) -> T {
        let sign = T::of(if self.objectives.is_maximized(objective) { -1.0 } else { 1.0 });
        let (column, width) = (&self.coordinates[objective..], self.objectives.count());
        move |point| {
            (column[point as usize * width] * sign).at_most(T::of(f64::INFINITY)) + T::of(0.0)
        }
    }
}

/// Of sorting each objective.
pub fn sorting_cost<T: Coordinate>(set: &Set<T>) -> Cost {
    let nanoseconds = set.coordinates() as f64 * if set.count <= FEW { 4.0 } else { 12.0 };
    Cost { operations: nanoseconds * NANOSECOND_OPERATIONS, ..Cost::default() }
}

pub fn dominance_cost<T: Coordinate>(set: &Set<T>, question: Question) -> Cost {
    let (count, sorting) = (set.count as f64, sorting_cost(set));
    let nanoseconds = match set.objectives.count() {
        _ if set.count <= FEW => 0.0,
        1 | 2 => 10.0 * count,
        3 if question.is_filter() => 10.0 * count,
        3 => 7.0 * count * f64::from((set.count / FEW).ilog2() + 2),
        objectives => {
            // A filter drops what is dominated, which in few objectives is usually almost all.
            let kept = if question.is_filter() { (objectives as f64 / 16.0).min(1.0) } else { 1.0 };
            let lookups = (count * kept * kept).powi(2) / (2 * bitsets::BITS) as f64;
            lookups * (4.0 + 1.5 * objectives.min(32) as f64)
        }
    };
    Cost { operations: sorting.operations + nanoseconds * NANOSECOND_OPERATIONS, ..sorting }
}

pub fn dominance<T: Coordinate>(
    host: &mut Host<'_>,
    points: Points<'_, T>,
    question: Question,
    answers: &mut [u32],
) -> Result<()> {
    let mut orderer = Orderer::<T>::new(host, answers.len())?;
    let (order, is_new) = (host.scratch(answers.len())?, host.scratch(answers.len())?);
    orderer.lexicographic(points, order, is_new);

    // Equal points count one each, but for any other question one can stand for all.
    let is_counting = question == Question::Count;
    let mut count = 0;
    for (&point, &is_new) in order.iter().zip(&*is_new) {
        answers[count] = point;
        count += usize::from(is_counting | (is_new != 0));
    }
    let values = host.scratch(count)?;
    values.fill(0);
    evaluate(host, &mut orderer, (points, &answers[..count]), question, values)?;

    let (mut place, mut value) = (0, 0);
    for (&point, &is_new) in order.iter().zip(&*is_new) {
        let is_new = is_new != 0;
        if is_new {
            value = values[place] as u32;
        }
        place += usize::from(is_counting | is_new);
        answers[point as usize] = match question {
            Question::Rank | Question::Count => value,
            Question::IsOptimal => u32::from(value == 0),
            Question::IsFirstOptimal => u32::from(value == 0 && is_new),
        };
    }
    Ok(())
}

/// Finds the values of `members`, which start at 0. A filter learns only which of them stay so.
fn evaluate<T: Coordinate>(
    host: &mut Host<'_>,
    orderer: &mut Orderer<'_, T>,
    (points, members): (Points<'_, T>, &[u32]),
    question: Question,
    values: &mut [i32],
) -> Result<()> {
    let rule = if question == Question::Count { Rule::Count } else { Rule::Rank };
    let (count, columns) = (members.len(), points.objectives.count() - 1);
    if columns == 0 {
        values.iter_mut().zip(0..).for_each(|(value, place)| *value = place);
        return Ok(());
    }
    if count <= FEW {
        let mut block = Block::<T>::new(host, count, columns)?;
        for column in 0..columns {
            let coordinate = points.column(column + 1);
            block.set_column(column, members.iter().map(|&point| coordinate(point)));
        }
        block.settle(rule, values);
        return Ok(());
    }
    // Ties go by the lexicographic order, so an earlier point is as good just if its place is lower.
    let (order, places) = (host.scratch(count)?, host.scratch::<i32>(count * columns)?);
    for column in (0..columns).rev() {
        let coordinate = points.column(column + 1);
        order.iter_mut().zip(0..).for_each(|(member, place)| *member = place);
        orderer.sort(order, |member| coordinate(members[member as usize]));
        for (&member, place) in order.iter().zip(0..) {
            places[member as usize * columns + column] = place;
        }
    }
    match columns {
        1 => sweeps::in_plane(host, places, rule, values),
        2 if question.is_filter() => sweeps::filter_in_space(host, places, values),
        2 => sweeps::in_space(host, (order, places), rule, values),
        _ => bitsets::evaluate(host, (order, places), (rule, question.is_filter()), values),
    }
}
