//! Rewrites the operations that only the interpreter keeps whole.

use super::builder::{self, Region, with_builder};
use super::collective::collective;
use super::{Float, Team, Val};
use crate::ir::{Collective, Kernel, Op, Operand, Reduction, Statement, Type, ValueId};
use crate::math::Function;
use crate::number::{Integer, Mask, Number};
use crate::philox::philox;

/// The same kernel without [`Op::Math`] or [`Statement::Philox`], and with no collective but
/// [`Collective::Shuffle`] and [`Collective::ShuffleXor`].
pub fn expand(kernel: &Kernel) -> Kernel {
    expand_except(kernel, &|_, _, _| false)
}

/// Whether a target has an instruction for a collective of this type and team width.
type IsNative<'a> = &'a dyn Fn(Collective, Type, u32) -> bool;

/// As [`expand`], but keeps the collectives that are native.
pub(crate) fn expand_except(kernel: &Kernel, is_native: IsNative<'_>) -> Kernel {
    super::kernel(kernel.name, kernel.group_size, || {
        with_builder(|builder| {
            builder.kernel.words = kernel.words;
            builder.kernel.hints = kernel.hints;
            builder.kernel.arrays.clone_from(&kernel.arrays);
            builder.kernel.variables.clone_from(&kernel.variables);
        });
        Retrace { source: kernel, is_native, renamed: vec![None; kernel.values.len()] }
            .block(&kernel.body);
    })
}

struct Retrace<'a> {
    source: &'a Kernel,
    is_native: IsNative<'a>,
    renamed: Vec<Option<Operand>>,
}

impl Retrace<'_> {
    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            let operands: Vec<_> = statement.operands().iter().map(|&o| self.operand(o)).collect();
            self.statement(statement, &operands);
        }
    }

    fn operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(value) => self.renamed[value.index()].expect("defined before use"),
            constant => constant,
        }
    }

    fn rename(&mut self, old: ValueId, new: Operand) {
        self.renamed[old.index()] = Some(new);
    }

    fn fresh(&mut self, old: ValueId) -> ValueId {
        let new = with_builder(|builder| builder.define(self.source.values[old.index()]));
        self.rename(old, Operand::Value(new));
        new
    }

    fn statement(&mut self, statement: &Statement, operands: &[Operand]) {
        let copy = match *statement {
            Statement::Input { result, input } => {
                return self.rename(result, with_builder(|builder| builder.input(input)));
            }
            Statement::Compute { result, op, .. } => {
                let value = match (op, self.source.values[result.index()]) {
                    (Op::Math(function), Type::F32) => math::<f32>(function, operands),
                    (Op::Math(function), _) => math::<f64>(function, operands),
                    _ => with_builder(|builder| builder.compute(op, operands)),
                };
                return self.rename(result, value);
            }
            Statement::Philox { results, .. } => {
                let word = |position: usize| Val::<u32>::new(operands[position]);
                let words = philox([0, 1, 2, 3].map(word), [4, 5].map(word));
                for (result, word) in results.into_iter().zip(words) {
                    self.rename(result, word.operand());
                }
                return;
            }
            Statement::Collective { result, op, width, .. } => {
                let team = Lowering { team: Team::new(width), is_native: self.is_native };
                return self.rename(result, team.lower(op, operands));
            }
            Statement::Get { result, variable } => {
                Statement::Get { result: self.fresh(result), variable }
            }
            Statement::Set { variable, .. } => Statement::Set { variable, value: operands[0] },
            Statement::Load { ref results, array, is_streaming, .. } => {
                let results = results.iter().map(|&result| self.fresh(result)).collect();
                Statement::Load { results, array, index: operands[0], is_streaming }
            }
            Statement::Store { array, is_streaming, .. } => {
                let values = operands[1..].to_vec();
                Statement::Store { array, index: operands[0], values, is_streaming }
            }
            Statement::Prefetch { array, .. } => Statement::Prefetch { array, index: operands[0] },
            Statement::Atomic { ref results, op, array, .. } => {
                let results = results.iter().map(|&result| self.fresh(result)).collect();
                let values = operands[1..].to_vec();
                Statement::Atomic { results, op, array, index: operands[0], values }
            }
            Statement::Repeat { ref body, again } => {
                return super::repeat_while(|| {
                    self.block(body);
                    Val::new(self.operand(again))
                });
            }
            Statement::If { ref then, ref otherwise, .. } => Statement::If {
                condition: operands[0],
                then: builder::nested(Region::Branch, || self.block(then)),
                otherwise: builder::nested(Region::Branch, || self.block(otherwise)),
            },
            Statement::For { index, ref body, .. } => {
                let [start, end, step] = [0, 1, 2].map(|position| Val::new(operands[position]));
                return super::for_range(start, end, step, |value| {
                    self.rename(index, value.operand());
                    self.block(body);
                });
            }
            Statement::Barrier(scope) => Statement::Barrier(scope),
        };
        with_builder(|builder| builder.push(copy));
    }
}

fn math<T: Float>(function: Function, operands: &[Operand]) -> Operand {
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    function.apply(Val::<T>::new(x), Val::new(y)).operand()
}

fn compute(op: Op, arguments: &[Operand]) -> Operand {
    with_builder(|builder| builder.compute(op, arguments))
}

fn combine(reduction: Reduction, ty: Type, a: Operand, b: Operand) -> Operand {
    match ty {
        Type::F32 => reduction.combine::<Val<f32>>(Val::new(a), Val::new(b)).operand(),
        Type::F64 => reduction.combine::<Val<f64>>(Val::new(a), Val::new(b)).operand(),
        _ => compute(reduction.integer_op(), &[a, b]),
    }
}

/// Builds each collective from those that a target has.
#[derive(Clone, Copy)]
struct Lowering<'a> {
    team: Team,
    is_native: IsNative<'a>,
}

impl Lowering<'_> {
    fn lower(self, op: Collective, arguments: &[Operand]) -> Operand {
        let (team, value) = (self.team, arguments[0]);
        let ty = with_builder(|builder| builder.kernel.type_of(value));
        let distances = (0..team.width().ilog2()).map(|level| 1_u32 << level);
        let reaches = |distance: u32| team.lane().is_at_least(distance.into());
        match op {
            _ if (self.is_native)(op, ty, team.width()) => collective(op, team.width(), arguments),
            Collective::Shuffle | Collective::ShuffleXor(_) => {
                collective(op, team.width(), arguments)
            }
            Collective::Reduce(reduction) => distances.rev().fold(value, |value, mask| {
                combine(reduction, ty, value, self.lower(Collective::ShuffleXor(mask), &[value]))
            }),
            Collective::Scan(reduction) => distances.fold(value, |value, distance| {
                let below = self.lower(Collective::ShuffleUp(distance), &[value]);
                let combined = combine(reduction, ty, below, value);
                compute(Op::Select, &[reaches(distance).operand(), combined, value])
            }),
            Collective::ShuffleUp(distance) => {
                let lane = reaches(distance).select(team.lane() - distance, team.lane());
                self.lower(Collective::Shuffle, &[value, lane.operand()])
            }
            Collective::Ballot => {
                let own = Val::<bool>::new(value)
                    .select(Val::from(1_u32).shift_left(team.lane()), 0.into());
                self.lower(Collective::Reduce(Reduction::Sum), &[own.operand()])
            }
            Collective::Match(bits) => {
                let agreeing = (0..bits).map(|bit| {
                    let is_clear = (Val::<u32>::new(value) & (1 << bit)).equals(0.into());
                    let clear =
                        Val::<u32>::new(self.lower(Collective::Ballot, &[is_clear.operand()]));
                    is_clear.select(clear, !clear)
                });
                agreeing.fold(Val::from(team.all_lanes()), |all, lanes| all & lanes).operand()
            }
        }
    }
}
