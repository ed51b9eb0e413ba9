//! The IR's pure operations.

use rspirv::spirv::{Op as Opcode, OpenclStd100Op as Library, Word as Id};

use super::Emitter;
use super::writer::Shape;
use crate::ir::{Approximation, Op, Operand, Type};

impl Emitter<'_> {
    pub(super) fn compute(&mut self, op: Op, operands: &[Operand]) -> Id {
        let ty = self.kernel.type_of(operands[operands.len() - 1]);
        let read = match op {
            Op::Less | Op::LessEqual | Op::Equal | Op::AtMost | Op::AtLeast => Self::comparand,
            _ => Self::operand,
        };
        let arguments: Vec<_> = operands.iter().map(|&operand| read(self, operand)).collect();
        let result = self.operation(op, ty, &arguments);
        if matches!(op, Op::Div | Op::Sqrt) { self.disguised(ty, result) } else { result }
    }

    /// `op` on arguments of which the last has type `ty`.
    fn operation(&mut self, op: Op, ty: Type, arguments: &[Id]) -> Id {
        let out = &mut self.out;
        match (op, arguments) {
            (Op::Abs, _) => out.call(Library::fabs, ty, arguments),
            (Op::Sqrt, _) => out.call(Library::sqrt, ty, arguments),
            (Op::Floor, _) => out.call(Library::floor, ty, arguments),
            (Op::RoundEven, _) => out.call(Library::rint, ty, arguments),
            (Op::Fma, _) => out.call(Library::fma, ty, arguments),
            (Op::CountOnes, _) => out.call(Library::popcount, ty, arguments),
            (Op::LeadingZeros, _) => out.call(Library::clz, ty, arguments),
            (Op::Approximate(function), _) => match (function, ty) {
                (Approximation::Rsqrt, Type::F32) => out.call(Library::native_rsqrt, ty, arguments),
                (Approximation::Sqrt, Type::F32) => out.call(Library::native_sqrt, ty, arguments),
                (Approximation::Recip, Type::F32) => out.call(Library::native_recip, ty, arguments),
                (Approximation::Rsqrt, _) => out.call(Library::rsqrt, ty, arguments),
                (Approximation::Sqrt, _) => out.call(Library::sqrt, ty, arguments),
                (Approximation::Recip, _) => {
                    let one = out.constant(ty, 1.0_f64.to_bits());
                    out.value(Opcode::FDiv, ty, &[one, arguments[0]])
                }
            },
            // Not `fmin` and `fmax`, which drop a NaN and may give either zero.
            (Op::AtMost | Op::AtLeast, &[a, b]) => {
                let keeps_first = out.value(opcode(op, ty), Type::Bool, arguments);
                out.value(Opcode::Select, ty, &[keeps_first, a, b])
            }
            (Op::MulHigh, &[a, b]) => self.high_half(a, b),
            (Op::Mul, &[a, b]) => match self.low_halves.get(&[out.current_block(), a, b]) {
                Some(&product) => product,
                None => out.value(opcode(op, ty), ty, arguments),
            },
            // An oversized count must give some value, but would license a driver to assume that
            // the code never runs. The hardware masks counts anyway, so this is free.
            (Op::Shl | Op::Shr, &[value, count]) => {
                let mask = out.constant(ty, ty.size() as u64 * 8 - 1);
                let count = out.value(Opcode::BitwiseAnd, ty, &[count, mask]);
                out.value(opcode(op, ty), ty, &[value, count])
            }
            (Op::Bitcast(to), &[value]) if out.type_id(to) == out.type_id(ty) => value,
            _ => out.value(opcode(op, ty), op.result_type(ty), arguments),
        }
    }

    /// Philox wants both halves of each product. Intel's compiler multiplies once for the two only
    /// if they come from one 64-bit product, and stays in 32 bits only if that is split as a vector.
    fn high_half(&mut self, a: Id, b: Id) -> Id {
        let out = &mut self.out;
        let factors = [a, b].map(|factor| out.value(Opcode::UConvert, Type::U64, &[factor]));
        let product = out.value(Opcode::IMul, Type::U64, &factors);
        let halves = out.value(Opcode::Bitcast, Shape::Vector(Type::U32, 2), &[product]);
        let [low, high] = [0, 1].map(|position| out.extract(Type::U32, halves, position));
        self.low_halves.insert([out.current_block(), a, b], low);
        high
    }
}

/// The one instruction that does `op` on `ty`; for `AtMost` and `AtLeast`, their comparison.
fn opcode(op: Op, ty: Type) -> Opcode {
    let by_type = |float, signed, unsigned| match ty {
        Type::F32 | Type::F64 => float,
        Type::I32 => signed,
        _ => unsigned,
    };
    let by_logic = |logical, bitwise| if ty == Type::Bool { logical } else { bitwise };
    match op {
        Op::Neg => Opcode::FNegate,
        Op::Add => by_type(Opcode::FAdd, Opcode::IAdd, Opcode::IAdd),
        Op::Sub => by_type(Opcode::FSub, Opcode::ISub, Opcode::ISub),
        Op::Mul => by_type(Opcode::FMul, Opcode::IMul, Opcode::IMul),
        Op::Div => by_type(Opcode::FDiv, Opcode::SDiv, Opcode::UDiv),
        Op::Rem => by_type(Opcode::FRem, Opcode::SRem, Opcode::UMod),
        Op::Less | Op::AtMost => {
            by_type(Opcode::FOrdLessThan, Opcode::SLessThan, Opcode::ULessThan)
        }
        // This way round, Intel's compiler can merge the comparison with its selection.
        Op::AtLeast => by_type(Opcode::FOrdGreaterThan, Opcode::SGreaterThan, Opcode::UGreaterThan),
        Op::LessEqual => {
            by_type(Opcode::FOrdLessThanEqual, Opcode::SLessThanEqual, Opcode::ULessThanEqual)
        }
        Op::Equal => by_type(Opcode::FOrdEqual, Opcode::IEqual, Opcode::IEqual),
        Op::Not => by_logic(Opcode::LogicalNot, Opcode::Not),
        Op::And => by_logic(Opcode::LogicalAnd, Opcode::BitwiseAnd),
        Op::Or => by_logic(Opcode::LogicalOr, Opcode::BitwiseOr),
        Op::Xor => by_logic(Opcode::LogicalNotEqual, Opcode::BitwiseXor),
        Op::Shl => Opcode::ShiftLeftLogical,
        Op::Shr => Opcode::ShiftRightLogical,
        Op::Select => Opcode::Select,
        Op::Convert(result) if result.is_float() && ty.is_float() => Opcode::FConvert,
        Op::Convert(_) => by_type(Opcode::ConvertFToS, Opcode::ConvertSToF, Opcode::UConvert),
        Op::Bitcast(_) => Opcode::Bitcast,
        Op::Abs
        | Op::Sqrt
        | Op::Floor
        | Op::RoundEven
        | Op::Fma
        | Op::MulHigh
        | Op::CountOnes
        | Op::LeadingZeros
        | Op::Approximate(_)
        | Op::Math(_) => {
            unreachable!("{op:?} is not one instruction")
        }
    }
}
