//! The SIMD loops for statements that touch only registers.

use std::num::Wrapping;

use bytemuck::Pod;

use super::frame::{CHUNK, File, Step};
use super::registers::{Register, Scalar};
use crate::ir::semantics::{Lane, Pure, Visitor};
use crate::ir::{Reduction, Type};
use crate::math::Elementary;
use crate::number::{Integer, Mask, Number, Real};
use crate::philox::philox;
use crate::simd::Level;

type Chunk<A> = [<A as Lane>::Stored; CHUNK];

/// How a group's loops run.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub level: Level,
    /// Zero for a uniform operation, which has one lane.
    pub chunks: usize,
}

impl Lanes {
    pub fn count(self) -> usize {
        self.chunks * CHUNK
    }

    /// A step that cannot fail. `work` must be `#[inline(always)]`.
    pub fn step(self, work: impl Fn(File) + Pure) -> Step {
        Box::new(move |frame| {
            let file = frame.file;
            self.level.run(
                #[inline(always)]
                || work(file),
            );
            Ok(())
        })
    }

    /// Gives every lane `scalar`.
    pub fn spread<T: Pod>(self, to: Register, scalar: Scalar) -> Step {
        self.step(
            #[inline(always)]
            move |file| {
                let value = [file.get::<T>(scalar); CHUNK];
                (0..self.chunks).for_each(|chunk| file.write(to, chunk, value));
            },
        )
    }

    pub fn philox(self, results: [Register; 4], arguments: [Register; 6]) -> Step {
        self.step(
            #[inline(always)]
            move |file| {
                for chunk in 0..self.chunks {
                    let [a, b, c, d, k0, k1] =
                        arguments.map(|from| file.read::<[Wrapping<u32>; CHUNK]>(from, chunk));
                    let mut words = [[Wrapping(0); CHUNK]; 4];
                    for i in 0..CHUNK {
                        [words[0][i], words[1][i], words[2][i], words[3][i]] =
                            philox([a[i], b[i], c[i], d[i]], [k0[i], k1[i]]);
                    }
                    for (to, words) in results.into_iter().zip(words) {
                        file.write(to, chunk, words);
                    }
                }
            },
        )
    }

    pub fn team_reduce(self, ty: Type, reduction: Reduction, teams: Teams) -> Step {
        match ty {
            Type::F32 => self.reduce_reals::<f32>(reduction, teams),
            Type::F64 => self.reduce_reals::<f64>(reduction, teams),
            Type::U32 => self.reduce_integers::<Wrapping<u32>>(reduction, teams),
            Type::I32 => self.reduce_integers::<Wrapping<i32>>(reduction, teams),
            Type::U64 => self.reduce_integers::<Wrapping<u64>>(reduction, teams),
            Type::Bool => panic!("teams combine only numbers"),
        }
    }

    fn reduce_reals<R: Pod + Real>(self, reduction: Reduction, teams: Teams) -> Step {
        match reduction {
            Reduction::Minimum => self.reduce(teams, R::minimum),
            Reduction::Maximum => self.reduce(teams, R::maximum),
            _ => self.reduce_integers::<R>(reduction, teams),
        }
    }

    fn reduce_integers<N: Pod + Number>(self, reduction: Reduction, teams: Teams) -> Step {
        match reduction {
            Reduction::Sum => self.reduce(teams, N::add),
            Reduction::Product => self.reduce(teams, N::mul),
            Reduction::Minimum => self.reduce(teams, N::at_most),
            Reduction::Maximum => self.reduce(teams, N::at_least),
        }
    }

    fn reduce<T: Pod>(self, teams: Teams, combine: impl Fn(T, T) -> T + Pure) -> Step {
        self.step(
            #[inline(always)]
            move |file| match teams.width {
                2 => teams.reduce::<T, 2>(file, self.count(), combine),
                4 => teams.reduce::<T, 4>(file, self.count(), combine),
                8 => teams.reduce::<T, 8>(file, self.count(), combine),
                16 => teams.reduce::<T, 16>(file, self.count(), combine),
                _ => teams.reduce::<T, 32>(file, self.count(), combine),
            },
        )
    }
}

/// The operands of a collective.
#[derive(Clone, Copy)]
pub struct Teams {
    pub to: Register,
    pub from: Register,
    pub width: u32,
}

impl Teams {
    #[inline(always)]
    fn reduce<T: Pod, const WIDTH: usize>(self, file: File, lanes: usize, f: impl Fn(T, T) -> T) {
        for team in 0..lanes / WIDTH {
            let mut values: [T; WIDTH] = file.read(self.from, team);
            let mut half = WIDTH / 2;
            while half > 0 {
                for lane in 0..half {
                    values[lane] = f(values[lane], values[lane + half]);
                }
                half /= 2;
            }
            file.write(self.to, team, [values[0]; WIDTH]);
        }
    }
}

/// Turns one operation into a step. Unused arguments repeat the last one.
#[derive(Clone, Copy)]
pub struct Operation {
    pub lanes: Lanes,
    pub result: Register,
    pub arguments: [Register; 3],
}

impl Operation {
    pub fn map<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B, B) -> R + Pure) -> Step {
        let Self { lanes, result, arguments: [a, b, c] } = self;
        lanes.step(
            #[inline(always)]
            move |file| {
                if lanes.chunks == 0 {
                    let (a, b, c) = (file.read(a, 0), file.read(b, 0), file.read(c, 0));
                    file.write(result, 0, f(A::unpack(a), B::unpack(b), B::unpack(c)).pack());
                }
                for chunk in 0..lanes.chunks {
                    let a: Chunk<A> = file.read(a, chunk);
                    let (b, c): (Chunk<B>, Chunk<B>) = (file.read(b, chunk), file.read(c, chunk));
                    let mut out: Chunk<R> = bytemuck::Zeroable::zeroed();
                    for i in 0..CHUNK {
                        out[i] = f(A::unpack(a[i]), B::unpack(b[i]), B::unpack(c[i])).pack();
                    }
                    file.write(result, chunk, out);
                }
            },
        )
    }
}

impl Visitor for Operation {
    type Output = Step;

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R + Pure) -> Step {
        self.map(
            #[inline(always)]
            move |a: A, _: A, _| f(a),
        )
    }

    fn binary<A: Lane, R: Lane>(self, f: impl Fn(A, A) -> R + Pure) -> Step {
        self.map(
            #[inline(always)]
            move |a: A, b: A, _| f(a, b),
        )
    }

    fn ternary<A: Lane, B: Lane>(self, f: impl Fn(A, B, B) -> B + Pure) -> Step {
        self.map(f)
    }

    fn elementary<R: Lane + Real<Mask = bool>, E: Elementary>(self) -> Step {
        let Self { lanes, result, arguments: [x, y, _] } = self;
        assert!(result != x && result != y, "the rare path reads the arguments again");
        // A uniform value is one lane of the same loop.
        let count = lanes.count().max(1);
        Box::new(move |frame| {
            let file = frame.file;
            // SAFETY: the result is another register than the arguments, as asserted.
            let (out, x, y) = unsafe {
                (file.lanes_mut(result, count), file.lanes(x, count), file.lanes(y, count))
            };
            elementary_loop::<R, E>(lanes.level, out, x, y);
            Ok(())
        })
    }
}

/// An elementary function of each `x`, or of each `x` and `y`.
#[inline(never)]
pub fn elementary_loop<R: Lane + Real<Mask = bool>, E: Elementary>(
    level: Level,
    out: &mut [R::Stored],
    x: &[R::Stored],
    y: &[R::Stored],
) {
    level.run(
        #[inline(always)]
        || elementary::<R, E>(out, x, y),
    );
}

#[inline(always)]
fn elementary<R: Lane + Real<Mask = bool>, E: Elementary>(
    out: &mut [R::Stored],
    x: &[R::Stored],
    y: &[R::Stored],
) {
    let (x, y) = (&x[..out.len()], &y[..out.len()]);
    // A count as wide as the lanes costs one instruction a vector, where a flag costs three.
    let (none, one) = (R::Bits::of(0), R::Bits::of(1));
    let mut rare = none;
    for i in 0..out.len() {
        let (x, y) = (R::unpack(x[i]), R::unpack(y[i]));
        out[i] = E::common(x, y).pack();
        rare = rare + E::is_rare(x, y).select(one, none);
    }
    if !rare.equals(none) {
        for i in 0..out.len() {
            let (x, y) = (R::unpack(x[i]), R::unpack(y[i]));
            if E::RARE_VECTORISES || E::is_rare(x, y) {
                out[i] = E::is_rare(x, y).select(E::rare(x, y), R::unpack(out[i])).pack();
            }
        }
    }
}
