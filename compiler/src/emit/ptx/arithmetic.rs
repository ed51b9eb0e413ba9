//! The IR's pure operations.

use std::fmt::Write;

use super::{Emitter, bits, suffix};
use crate::ir::{Approximation, Op, Type};

const ONE: &str = "0d3FF0000000000000";
const HALF: &str = "0d3FE0000000000000";
const THREE_EIGHTHS: &str = "0d3FD8000000000000";

impl Emitter<'_> {
    pub(super) fn compute(&mut self, op: Op, ty: Type, to: &str, arguments: &[String]) {
        let (t, b, all) = (suffix(ty), bits(ty), arguments.join(", "));
        let rounded = if ty.is_float() { ".rn" } else { "" };
        let instruction = match op {
            Op::Neg => format!("neg.{t}"),
            Op::Abs => format!("abs.{t}"),
            Op::Sqrt => format!("sqrt.rn.{t}"),
            Op::Floor => format!("cvt.rmi.{t}.{t}"),
            Op::RoundEven => format!("cvt.rni.{t}.{t}"),
            Op::Fma => format!("fma.rn.{t}"),
            Op::Add => format!("add{rounded}.{t}"),
            Op::Sub => format!("sub{rounded}.{t}"),
            Op::Mul if ty.is_float() => format!("mul.rn.{t}"),
            Op::Mul => format!("mul.lo.{t}"),
            Op::MulHigh => format!("mul.hi.{t}"),
            Op::Div => format!("div{rounded}.{t}"),
            Op::Rem => format!("rem.{t}"),
            // PTX's own min and max treat NaN and zeros differently.
            Op::AtMost | Op::AtLeast if ty.is_float() => {
                let test = if op == Op::AtMost { "lt" } else { "gt" };
                return put!(self, "setp.{test}.{t} %done, {all};\nselp.{t} {to}, {all}, %done;");
            }
            Op::AtMost => format!("min.{t}"),
            Op::AtLeast => format!("max.{t}"),
            Op::Not => format!("not.{b}"),
            Op::And => format!("and.{b}"),
            Op::Or => format!("or.{b}"),
            Op::Xor => format!("xor.{b}"),
            Op::Shl | Op::Shr => {
                let shift = if op == Op::Shl { "shl" } else { "shr" };
                put!(self, "cvt.u32.{t} %low, {};", arguments[1]);
                return put!(self, "{shift}.{b} {to}, {}, %low;", arguments[0]);
            }
            Op::Less => format!("setp.lt.{t}"),
            Op::LessEqual => format!("setp.le.{t}"),
            Op::Equal => format!("setp.eq.{t}"),
            Op::Select => {
                let [condition, yes, no] = arguments else { unreachable!("it takes three") };
                return put!(self, "selp.{t} {to}, {yes}, {no}, {condition};");
            }
            // Widening is exact, and may not name a rounding.
            Op::Convert(Type::F64) if ty == Type::F32 => "cvt.f64.f32".into(),
            Op::Convert(result) if result.is_float() => format!("cvt.rn.{}.{t}", suffix(result)),
            Op::Convert(result) if ty.is_float() => format!("cvt.rzi.{}.{t}", suffix(result)),
            Op::Convert(result) => format!("cvt.{}.{t}", suffix(result)),
            Op::Bitcast(_) => format!("mov.{b}"),
            Op::CountOnes => "popc.b32".into(),
            Op::LeadingZeros => "clz.b32".into(),
            Op::Approximate(function) if ty == Type::F64 => return self.refine(function, to, &all),
            Op::Approximate(Approximation::Rsqrt) => "rsqrt.approx.ftz.f32".into(),
            Op::Approximate(Approximation::Sqrt) => "sqrt.approx.ftz.f32".into(),
            Op::Approximate(Approximation::Recip) => "rcp.approx.ftz.f32".into(),
            Op::Math(_) => unreachable!("it was expanded"),
        };
        put!(self, "{instruction} {to}, {all};");
    }

    /// Minus a 32-bit integer. CUDA 13.0 loses a plain negation when it joins two minima or maxima
    /// into Hopper's instruction of three inputs.
    pub(super) fn negate(&mut self, to: &str, x: &str) {
        put!(self, "sub.u32 %low, {x}, 1;\nnot.b32 {to}, %low;");
    }

    /// `Div` or `Rem` by a constant above 1. The driver would work out its reciprocal at run time.
    ///
    /// The method is Granlund and Montgomery's, from "Division by invariant integers using
    /// multiplication".
    pub(super) fn divide(&mut self, op: Op, to: &str, x: &str, divisor: u32) {
        let (shift, wide) = ((divisor - 1).ilog2(), u128::from(divisor));
        let factor = (1_u128 << (32 + shift)).div_ceil(wide);
        if factor * wide - (1 << (32 + shift)) <= 1 << shift {
            put!(self, "mul.hi.u32 {to}, {x}, {factor}U;");
        } else {
            // One more bit makes a factor of 33, whose top bit is added by halves.
            let factor = (1_u128 << (33 + shift)).div_ceil(wide) as u32;
            put!(self, "mul.hi.u32 {to}, {x}, {factor}U;\nsub.u32 %low, {x}, {to};");
            put!(self, "shr.u32 %low, %low, 1;\nadd.u32 {to}, {to}, %low;");
        }
        put!(self, "shr.u32 {to}, {to}, {shift};");
        if op == Op::Rem {
            put!(self, "mad.lo.u32 {to}, {to}, {}U, {x};", divisor.wrapping_neg());
        }
    }

    /// Binary64 from the hardware's 20 bits, by one step that cubes their error.
    ///
    /// For a zero or an infinity the seed is already right, but its error is not finite. Read as
    /// binary32, the error's high word is then NaN, which is cheap to find or to replace.
    fn refine(&mut self, function: Approximation, to: &str, x: &str) {
        put!(self, "mov.f64 %wide, {x};");
        if function == Approximation::Recip {
            put!(self, "rcp.approx.ftz.f64 %seed, %wide;");
        } else {
            put!(self, "rsqrt.approx.ftz.f64 %seed, %wide;\nmul.rn.f64 %wide, %wide, %seed;");
        }
        put!(self, "neg.f64 %error, %wide;\nfma.rn.f64 %error, %error, %seed, {ONE};");
        put!(self, "mov.b64 {{%low, %high}}, %error;");
        if function != Approximation::Sqrt {
            put!(self, "min.f32 %high, %high, 0f3F800000;\nmov.b64 %error, {{%low, %high}};");
        }
        if function == Approximation::Recip {
            put!(self, "fma.rn.f64 %error, %error, %error, %error;");
            return put!(self, "fma.rn.f64 {to}, %seed, %error, %seed;");
        }
        // 1 / sqrt(1 - e) is 1 + e/2 + 3e²/8 + …
        let rough = if function == Approximation::Sqrt { "%wide" } else { "%seed" };
        put!(self, "fma.rn.f64 %term, %error, {THREE_EIGHTHS}, {HALF};");
        put!(self, "mul.rn.f64 %error, %error, {rough};\nfma.rn.f64 {to}, %term, %error, {rough};");
        if function == Approximation::Sqrt {
            put!(self, "setp.nan.f32 %done, %high, %high;\n@%done rcp.approx.ftz.f64 {to}, %seed;");
        }
    }
}
