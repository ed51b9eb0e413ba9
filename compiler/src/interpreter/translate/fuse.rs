//! Gathers plain operations into runs, each of which becomes one loop of machine code.

use super::Translator;
use crate::formula::Comparison;
use crate::interpreter::analysis::Shape;
use crate::interpreter::frame::Step;
use crate::interpreter::registers::{Register, Scalar};
use crate::ir::{Op, Operand, Type};
use crate::machine::{Instruction, Loops, Plain, Rounding, Slot};

/// Past this, one turn of a loop no longer overlaps the next in the CPU.
const LONGEST: usize = 128;

/// The loops so far, and the operations that are not yet in one.
pub struct Fuser {
    pub loops: Loops,
    run: Vec<Instruction>,
    /// Bytes in the run's lanes, once an operation has settled that.
    width: Option<usize>,
}

impl Fuser {
    pub fn new(loops: Loops) -> Self {
        Self { loops, run: Vec::new(), width: None }
    }

    pub fn writes(&self, register: Register) -> bool {
        self.run.iter().any(|it| it.result.index == register.offset())
    }

    pub fn touches(&self, register: Register) -> bool {
        let mut operands = self.run.iter().flat_map(|it| it.operands);
        self.writes(register) || operands.any(|slot| slot.index == register.offset())
    }
}

pub fn column(register: Register, ty: Type) -> Slot {
    Slot { index: register.offset(), size: ty.size() as u8, is_uniform: false }
}

pub fn shared(scalar: Scalar, ty: Type) -> Slot {
    Slot { is_uniform: true, ..column(scalar.0, ty) }
}

/// What `op` is on arguments of type `ty`, and the constant that it takes before them.
fn plain(op: Op, ty: Type) -> Option<(Plain, Option<u64>)> {
    let bits = 8 * ty.size();
    let operation = match op {
        Op::Neg => return Some((Plain::Xor, Some(1 << (bits - 1)))),
        Op::Abs => return Some((Plain::AndNot, Some(1 << (bits - 1)))),
        Op::Not => return Some((Plain::Xor, Some(u64::MAX >> (64 - bits)))),
        Op::Bitcast(to) if to == ty || to != Type::Bool => Plain::Copy,
        Op::Select => Plain::Select,
        Op::And => Plain::And,
        Op::Or => Plain::Or,
        Op::Xor => Plain::Xor,
        Op::Add if matches!(ty, Type::U32 | Type::I32) => Plain::AddWords,
        _ if !ty.is_float() => return None,
        Op::Add => Plain::Add,
        Op::Sub => Plain::Subtract,
        Op::Mul => Plain::Multiply,
        Op::Div => Plain::Divide,
        Op::Sqrt => Plain::Sqrt,
        Op::Fma => Plain::Fma,
        Op::AtMost => Plain::AtMost,
        Op::AtLeast => Plain::AtLeast,
        Op::Floor => Plain::Round(Rounding::Down),
        Op::RoundEven => Plain::Round(Rounding::Nearest),
        Op::Less => Plain::Compare(Comparison::Less),
        Op::LessEqual => Plain::Compare(Comparison::LessEqual),
        Op::Equal => Plain::Compare(Comparison::Equal),
        _ => return None,
    };
    Some((operation, None))
}

impl Translator<'_> {
    pub(super) fn can_fuse(&self, op: Op, ty: Type) -> bool {
        self.fuser.is_some() && plain(op, ty).is_some()
    }

    pub(super) fn slot(&mut self, operand: Operand) -> Slot {
        let ty = self.kernel.type_of(operand);
        match self.analysis.shape(operand) {
            Shape::Uniform => shared(self.scalar(operand), ty),
            _ => column(self.register(operand), ty),
        }
    }

    /// Adds an operation that [can be fused](Self::can_fuse) to the run.
    pub(super) fn fuse(&mut self, op: Op, ty: Type, to: Register, from: &[Slot]) {
        let (operation, constant) = plain(op, ty).expect("it can be fused");
        let operands = match constant {
            Some(bits) => [self.slot(Operand::Constant(ty, bits)), from[0], from[0], from[0]],
            None => [0, 1, 2, 3].map(|place| from[place.min(from.len() - 1)]),
        };
        // Masks and words fit lanes of either width.
        let width = (ty.is_float() || ty.size() == 8).then_some(ty.size());
        let fits = |it: &Fuser| it.run.len() < LONGEST && it.width.or(width) == width.or(it.width);
        if !self.fuser.as_ref().is_some_and(fits) {
            self.end_run();
        }
        let fuser = self.fuser.as_mut().expect("it can be fused");
        fuser.width = fuser.width.or(width);
        fuser.run.push(Instruction { operation, result: column(to, op.result_type(ty)), operands });
    }

    /// Adds a step that must follow everything so far.
    pub(super) fn push(&mut self, step: Step) {
        self.end_run();
        self.steps.push(step);
    }

    /// Makes the run a step, which stores only to registers that are still in use.
    pub(super) fn end_run(&mut self) {
        let Some(fuser) = self.fuser.as_mut().filter(|it| !it.run.is_empty()) else { return };
        let (allocator, lanes) = (&self.allocator, self.lanes.count());
        let code = fuser.loops.add(&fuser.run, |slot| !allocator.is_free(slot.index));
        fuser.run.clear();
        fuser.width = None;
        self.steps.push(Box::new(move |frame| {
            // SAFETY: each slot is a register of its type in this file, with so many lanes.
            unsafe { code.run(frame.file.start(), lanes) };
            Ok(())
        }));
    }
}
