//! Each run of plain arithmetic on the tape as one loop of machine code.

use std::collections::HashSet;

use super::{Home, Instruction, Slot, Step, portable};
use crate::formula::RealOp;
use crate::ir::Type;
use crate::machine::{self, Addressing, Loops, Plain, Rounding};
use crate::simd::Level;
use crate::terms::Operation;

/// None without such instructions, or where a process may not make code.
pub fn steps(tape: &[Instruction], homes: &[Home], ty: Type, level: Level) -> Option<Vec<Step>> {
    let (mut loops, mut steps) = (Loops::new(level, Addressing::Table)?, Vec::new());
    let mut read_later = HashSet::new();
    for run in tape.chunk_by(|a, b| plain(a, ty).and(plain(b, ty)).is_some()).rev() {
        let is_kept =
            |it: machine::Slot| homes[it.index] == Home::Given || read_later.contains(&it.index);
        steps.push(match run.iter().map(|it| plain(it, ty)).collect::<Option<Vec<_>>>() {
            None => portable::step(run[0], ty, level),
            Some(run) => {
                let code = loops.add(&run, is_kept);
                // SAFETY: `Mapper::run` demands whole vectors in each slot of the table.
                Box::new(move |table: &[*mut u8], lanes| unsafe {
                    code.run(table.as_ptr().cast_mut().cast(), lanes);
                })
            }
        });
        for instruction in run.iter().rev() {
            read_later.remove(&instruction.result.index);
            read_later.extend(instruction.operands.map(|slot| slot.index));
        }
    }
    steps.reverse();
    loops.finish().map(|()| steps)
}

fn plain(instruction: &Instruction, ty: Type) -> Option<machine::Instruction> {
    let slot =
        |Slot { index, is_uniform }| machine::Slot { index, size: ty.size() as u8, is_uniform };
    let mut operands = instruction.operands.map(slot);
    let operation = match instruction.operation {
        None => Plain::Copy,
        Some(Operation::Fma) => Plain::Fma,
        Some(Operation::Choose(comparison)) => Plain::Choose(comparison),
        Some(Operation::Poisson) => return None,
        Some(Operation::Real(operation)) => match operation {
            RealOp::Add => Plain::Add,
            RealOp::Subtract => Plain::Subtract,
            RealOp::Multiply => Plain::Multiply,
            RealOp::Divide => Plain::Divide,
            RealOp::Sqrt => Plain::Sqrt,
            RealOp::Minimum => Plain::Minimum,
            // The tape gives these two the sign bit as their second operand.
            RealOp::Negate => Plain::Xor,
            RealOp::Abs => {
                operands.swap(0, 1);
                Plain::AndNot
            }
            RealOp::Round => Plain::Round(Rounding::Nearest),
            RealOp::Floor => Plain::Round(Rounding::Down),
            RealOp::Ceil => Plain::Round(Rounding::Up),
            RealOp::Trunc => Plain::Round(Rounding::TowardZero),
            _ => return None,
        },
    };
    Some(machine::Instruction { operation, result: slot(instruction.result), operands })
}
