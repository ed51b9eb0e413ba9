//! One instruction as one loop.

use std::marker::PhantomData;
use std::slice;

use super::{Instruction, Map, Slot, Step};
use crate::formula::{Comparison, RealOp};
use crate::interpreter::elementary_loop;
use crate::ir::Type;
use crate::ir::semantics::{Lane, Pure};
use crate::math::{Elementary, FunctionVisitor};
use crate::simd::Level;
use crate::terms::Operation;
use crate::terms::poisson::{Search, complete};
use crate::trace::Float;

type Chunk<T> = [T; Map::CHUNK];

pub fn step(instruction: Instruction, ty: Type, level: Level) -> Step {
    if ty == Type::F32 {
        typed::<f32>(instruction, level)
    } else {
        typed::<f64>(instruction, level)
    }
}

fn typed<T: Float + Lane>(instruction: Instruction, level: Level) -> Step {
    use RealOp::*;
    // The commonest operations each get a loop that vectorises.
    macro_rules! known {
        ($($operation:expr),*) => {$(
            if instruction.operation == Some($operation) {
                return each_lane::<T>(instruction, |operands| $operation.plain(operands));
            }
        )*};
    }
    known!(Operation::Real(Add), Operation::Real(Subtract), Operation::Real(Multiply));
    known!(Operation::Real(Divide), Operation::Real(Negate), Operation::Real(Minimum));
    known!(Operation::Fma, Operation::Choose(Comparison::Less));
    known!(Operation::Choose(Comparison::LessEqual), Operation::Choose(Comparison::Equal));
    match instruction.operation {
        None => each_lane::<T>(instruction, |[value, ..]| value),
        Some(Operation::Real(Math(function))) => {
            function.visit(Looped::<T>(instruction, level, PhantomData))
        }
        Some(Operation::Poisson) => Box::new(move |table, lanes| {
            level.run(
                #[inline(always)]
                || each_chunk(instruction, table, lanes, poisson::<T>),
            );
        }),
        Some(operation) => each_lane::<T>(instruction, move |operands| operation.plain(operands)),
    }
}

#[inline(always)]
fn each_chunk<T: Float>(
    Instruction { result, operands: [a, b, c, d], .. }: Instruction,
    table: &[*mut u8],
    lanes: usize,
    compute: impl Fn([Chunk<T>; 4]) -> Chunk<T>,
) {
    let start = |slot: Slot| (table[slot.index].cast::<Chunk<T>>(), usize::from(!slot.is_uniform));
    let (result, a, b, c, d) = (start(result).0, start(a), start(b), start(c), start(d));
    for chunk in 0..lanes.div_ceil(Map::CHUNK) {
        // SAFETY: each column has whole chunks, as `Mapper::run` demands, and a uniform has one.
        unsafe {
            let read = |(start, stride): (*mut Chunk<T>, usize)| start.add(chunk * stride).read();
            result.add(chunk).write(compute([read(a), read(b), read(c), read(d)]));
        }
    }
}

fn each_lane<T: Float>(instruction: Instruction, compute: impl Fn([T; 4]) -> T + Pure) -> Step {
    Box::new(move |table, lanes| {
        each_chunk(instruction, table, lanes, |[a, b, c, d]| {
            std::array::from_fn(|at| compute([a[at], b[at], c[at], d[at]]))
        });
    })
}

/// The lanes that still search are all at the same count, so they share its inverse.
#[inline(always)]
fn poisson<T: Float>([mut rests, means, mut chances, _]: [Chunk<T>; 4]) -> Chunk<T> {
    let mut counts = chances;
    for at in 0..Map::CHUNK {
        counts[at] = Search::new(rests[at], means[at], chances[at]).count;
    }
    for next in 1.. {
        let (inverse, mut searching) = (T::of(1.0) / T::of(next.into()), 0_u32);
        for at in 0..Map::CHUNK {
            let now =
                Search { rest: rests[at], chance: chances[at], count: counts[at], mean: means[at] };
            let (goes_on, then) = (now.goes_on(), now.next(inverse));
            rests[at] = if goes_on { then.rest } else { now.rest };
            chances[at] = if goes_on { then.chance } else { now.chance };
            counts[at] = if goes_on { then.count } else { now.count };
            searching += u32::from(goes_on);
        }
        if searching == 0 {
            break;
        }
    }
    if counts.iter().fold(false, |found, count| found | count.is_nan()) {
        // Such a lane has not searched, and so still has its uniform number.
        counts = std::array::from_fn(|at| complete(counts[at], rests[at], means[at]));
    }
    counts
}

struct Looped<T>(Instruction, Level, PhantomData<T>);

impl<T: Float + Lane> FunctionVisitor for Looped<T> {
    type Output = Step;

    fn visit<E: Elementary>(self) -> Step {
        let Self(Instruction { result, operands: [x, y, ..], .. }, level, _) = self;
        // SAFETY: all three are columns of at least `lanes`, and the result is not an operand.
        Box::new(move |table, lanes| unsafe {
            let [x, y] = [x, y].map(|slot| slice::from_raw_parts(table[slot.index].cast(), lanes));
            let out = slice::from_raw_parts_mut(table[result.index].cast(), lanes);
            elementary_loop::<T, E>(level, out, x, y);
        })
    }
}
