//! Arithmetic, against the host's, and functions, against the platform's.

use std::f64::consts::FRAC_2_SQRT_PI;

use zekit::Device;
use zekit_oracles::Random;

use super::formulas;
use crate::selftest::check::{List, Number, Objection, Subject, Verdict, in_both};
use crate::selftest::compare::near;

/// A formula of `x` and `y`, and the same in Rust.
type Function<T> = (&'static str, fn(T, T) -> T);

/// Each family is one kernel, within the eight buffers that every device allows.
const FAMILIES: [(&str, [Function<f64>; 5]); 5] = [
    (
        "powers",
        [
            ("exp(x)", |x, _| x.exp()),
            ("exp2(x)", |x, _| x.exp2()),
            ("expm1(x)", |x, _| x.exp_m1()),
            ("pow(x, y)", f64::powf),
            ("cbrt(x)", |x, _| x.cbrt()),
        ],
    ),
    (
        "logarithms and erf",
        [
            ("log(x)", |x, _| x.ln()),
            ("log1p(x)", |x, _| x.ln_1p()),
            ("log2(x)", |x, _| x.log2()),
            ("log10(x)", |x, _| x.log10()),
            ("erf(x)", |x, _| erf(x)),
        ],
    ),
    (
        "trigonometry, hypot and fmod",
        [
            ("sin(x)", |x, _| x.sin()),
            ("cos(x)", |x, _| x.cos()),
            ("tan(x)", |x, _| x.tan()),
            ("hypot(x, y)", f64::hypot),
            ("fmod(x, y)", |x, y| x % y),
        ],
    ),
    (
        "inverse trigonometry and asinh",
        [
            ("asin(x)", |x, _| x.asin()),
            ("acos(x)", |x, _| x.acos()),
            ("atan(x)", |x, _| x.atan()),
            ("atan2(x, y)", f64::atan2),
            ("asinh(x)", |x, _| x.asinh()),
        ],
    ),
    (
        "hyperbolic functions",
        [
            ("sinh(x)", |x, _| x.sinh()),
            ("cosh(x)", |x, _| x.cosh()),
            ("tanh(x)", |x, _| x.tanh()),
            // Rust's own two lose digits near 1 and -1.
            ("acosh(x)", |x, _| (x - 1.0 + (x - 1.0).sqrt() * (x + 1.0).sqrt()).ln_1p()),
            ("atanh(x)", |x, _| x.abs().atanh().copysign(x)),
        ],
    ),
];

/// The largest bound of docs/maths.md, and as much again for the platform's functions.
const ULPS: f64 = 8.0;

pub fn add_probe(list: &mut List) {
    list.add("is reproducible", |subject| match subject.device.is_reproducible()? {
        true => Ok(()),
        false => Err(Objection::Skip(
            "it flushes denormals or rounds otherwise, so it need not give the CPU's bits".into(),
        )),
    });
}

pub fn add(list: &mut List) {
    in_both!(list, "arithmetic", arithmetic);
    in_both!(list, "what compilers like to simplify", rewrites);
    for (name, functions) in FAMILIES {
        in_both!(list, name, family, functions);
    }
}

/// By the series whose terms are all positive, summed from its small end.
fn erf(x: f64) -> f64 {
    let series = (1..200).rev().fold(1.0, |sum, n| 1.0 + sum * 2.0 * x * x / f64::from(2 * n + 1));
    if x.abs() > 2.0 { erf_by_fraction(x.abs()).copysign(x) } else { gauss(x) * x * series }
}

/// By Laplace's continued fraction, for `x` above 2.
fn erf_by_fraction(x: f64) -> f64 {
    1.0 - gauss(x) / 2.0 / (1..200).rev().fold(x, |tail, n| x + f64::from(n) / 2.0 / tail)
}

fn gauss(x: f64) -> f64 {
    FRAC_2_SQRT_PI * (-x * x).exp()
}

/// Numbers of many sizes with full mantissas, then those of the rare paths. No result is denormal.
fn operands<T: Number>() -> [Vec<T>; 2] {
    let special = [0.0, -0.0, 1.0, -1.0, -3.0, 88.5, 3e5, 3e18, f64::INFINITY, f64::NAN];
    let mut random = Random(1);
    let mut draw = |limit: f64| {
        let scale = 0.5_f64.powi(random.below(12) as i32);
        T::of((random.within(limit) + random.within(1e-7)) * scale)
    };
    let x = Vec::from_iter((0..1001).map(|_| draw(30.0)).chain(special.map(T::of)));
    let y = Vec::from_iter((0..1001).map(|_| draw(3.0)).chain(special.map(|_| T::of(2.0))));
    [x, y]
}

fn evaluate<T: Number>(device: &Device, texts: [&str; 5]) -> zekit::Result<Vec<Vec<T>>> {
    let outputs = Vec::from_iter((0..texts.len()).map(|at| format!("z{at}")));
    let lines = outputs.iter().zip(texts).map(|(output, text)| format!("{output} = {text}\n"));
    let [x, y] = operands();
    formulas::run(device, &String::from_iter(lines), [&x, &y], &outputs)
}

fn exact<T: Number>(subject: &Subject, functions: [Function<T>; 5]) -> Verdict {
    let ([x, y], found) = (operands::<T>(), evaluate(&subject.device, functions.map(|it| it.0))?);
    functions.iter().zip(found).try_for_each(|((text, plain), found)| {
        let expected = Vec::from_iter(x.iter().zip(&y).map(|(&x, &y)| plain(x, y)));
        subject.reproduces(&format!("`{text}`"), &found, &expected)
    })
}

fn arithmetic<T: Number>(subject: &Subject) -> Verdict {
    let functions: [Function<T>; 5] = [
        ("x + y", |x, y| x + y),
        ("x*y - x", |x, y| x * y - x),
        ("x/y", |x, y| x / y),
        ("sqrt(x)", |x, _| x.sqrt()),
        ("round(x)", |x, _| T::of(x.to_f64().round_ties_even())),
    ];
    exact(subject, functions)
}

/// Intel's compiler makes some of these rewrites unless the emitter hides the chance.
fn rewrites<T: Number>(subject: &Subject) -> Verdict {
    let functions: [Function<T>; 5] = [
        ("(x/y)*y", |x, y| x / y * y),
        ("sqrt(x)*sqrt(x)", |x, _| x.sqrt() * x.sqrt()),
        ("(x + y) - y", |x, y| x + y - y),
        ("clip(x, 0, 1) + y", |x, y| T::of(x.to_f64().clamp(0.0, 1.0)) + y),
        ("x*0", |x, _| x * T::of(0.0)),
    ];
    exact(subject, functions)
}

fn family<T: Number>(subject: &Subject, functions: [Function<f64>; 5]) -> Verdict {
    let ([x, y], texts) = (operands::<T>(), functions.map(|it| it.0));
    let found = evaluate::<T>(&subject.device, texts)?;
    for ((text, plain), found) in functions.iter().zip(&found) {
        let expected = x.iter().zip(&y).map(|(x, y)| plain(x.to_f64(), y.to_f64()));
        let expected = expected.map(|value| (value, ULPS * T::EPSILON * value.abs()));
        near(&format!("`{text}`"), found, expected)?;
    }
    subject.matches_twin("values", &found.concat(), |cpu| Ok(evaluate(cpu, texts)?.concat()))
}
