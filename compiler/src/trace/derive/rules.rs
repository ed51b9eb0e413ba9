//! The derivative of each operation.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LOG2_E, LOG10_E};

use super::Slopes;
use crate::ir::{Op, Operand};
use crate::math::Function;
use crate::number::{Mask, Number, Real};
use crate::trace::{Float, Val};

/// The slopes of `result`, which is `op(arguments)`, given those of the arguments.
pub(super) fn slopes<T: Float>(
    op: Op,
    arguments: &[Operand],
    result: Operand,
    mut given: Vec<Slopes<T>>,
) -> Slopes<T> {
    if given.iter().all(Slopes::is_empty) {
        return Slopes::new();
    }
    let last = arguments.len() - 1;
    let [a, b, value] = [arguments[0], arguments[last], result].map(Val::<T>::new);
    let one = Val::<T>::of(1.0);
    let partials = match op {
        Op::Select => return choose(Val::new(arguments[0]), &given[1], &given[2]),
        Op::AtMost => return choose(a.is_below(b), &given[0], &given[1]),
        Op::AtLeast => return choose(a.is_above(b), &given[0], &given[1]),
        // Only `minimum` works on bits: it merges two numbers that are equal, but for zeros and NaN.
        Op::Bitcast(_) | Op::Or => return given.swap_remove(0),
        Op::Floor | Op::RoundEven | Op::Convert(_) | Op::Less | Op::LessEqual | Op::Equal => {
            return Slopes::new();
        }
        Op::Add => [one, one],
        Op::Sub => [one, -one],
        Op::Neg => [-one; 2],
        Op::Mul => [b, a],
        Op::Div => [one / b, value * (-one / b)],
        Op::Abs => [a.is_below(Real::of(0.0)).select(-one, one); 2],
        Op::Sqrt => [steep(value + value); 2],
        Op::Math(function) => elementary(function, a, b, value),
        _ => unreachable!("a formula does not apply {op:?} to real numbers"),
    };
    let mut total = Slopes::new();
    for (slopes, partial) in given.into_iter().zip(partials) {
        for (place, slope) in slopes {
            let term = slope * partial;
            total.entry(place).and_modify(|sum| *sum = *sum + term).or_insert(term);
        }
    }
    total
}

/// As for values, a NaN on the side that is not chosen does no harm.
fn choose<T: Float>(mask: Val<bool>, yes: &Slopes<T>, no: &Slopes<T>) -> Slopes<T> {
    let chosen = |&place: &usize| {
        let [yes, no] = [yes, no].map(|side| side.get(&place).copied().unwrap_or(Real::of(0.0)));
        (place, mask.select(yes, no))
    };
    yes.keys().chain(no.keys()).map(chosen).collect()
}

/// `1 / run`. A vertical tangent is given the slope 1, which keeps its direction and lets the
/// square root of something that is always 0 have the slope 0.
fn steep<T: Float>(run: Val<T>) -> Val<T> {
    let one = Val::<T>::of(1.0);
    one / run.equals(Real::of(0.0)).select(one, run)
}

/// The derivatives of `value`, which is `function(a, b)`, by `a` and by `b`.
fn elementary<T: Float>(function: Function, a: Val<T>, b: Val<T>, value: Val<T>) -> [Val<T>; 2] {
    let (of, at) = (Val::<T>::of, |function, x| Val::math(function, x, x));
    let (zero, one) = (of(0.0), of(1.0));
    let only = match function {
        Function::Pow => {
            let at_zero = (b.is_above(one) | b.equals(zero)).select(zero, one);
            return [
                a.equals(zero).select(at_zero, b * value / a),
                value.equals(zero).select(zero, value * at(Function::Log, a)),
            ];
        }
        Function::Hypot => return [a * steep(value), b * steep(value)],
        Function::Atan2 => return [b, -a].map(|side| side * steep(a * a + b * b)),
        Function::Fmod => return [one, (value - a) / b],
        Function::Exp => value,
        Function::Exp2 => value * of(LN_2),
        Function::Expm1 => at(Function::Exp, a),
        Function::Log => one / a,
        Function::Log1p => one / (one + a),
        Function::Log2 => of(LOG2_E) / a,
        Function::Log10 => of(LOG10_E) / a,
        Function::Cbrt => steep(value * value * of(3.0)),
        Function::Sin => at(Function::Cos, a),
        Function::Cos => -at(Function::Sin, a),
        Function::Tan => one + value * value,
        Function::Asin => steep(((one - a) * (one + a)).sqrt()),
        Function::Acos => -steep(((one - a) * (one + a)).sqrt()),
        Function::Atan => one / (one + a * a),
        Function::Sinh => at(Function::Cosh, a),
        Function::Cosh => at(Function::Sinh, a),
        Function::Tanh => (one - value) * (one + value),
        Function::Asinh => one / Val::math(Function::Hypot, a, one),
        Function::Acosh => steep(((a - one) * (a + one)).sqrt()),
        Function::Atanh => one / ((one - a) * (one + a)),
        Function::Erf => at(Function::Exp, -(a * a)) * of(FRAC_2_SQRT_PI),
    };
    [only; 2]
}
