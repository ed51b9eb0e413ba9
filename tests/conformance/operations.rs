//! Each device gives the bits of plain Rust for every operation.

mod cooperation;
#[path = "../support/operations.rs"]
mod kernels;

use std::num::Wrapping;

use bytemuck::Pod;
use zekit::Device;
use zekit_compiler::ir::{Approximation, Kernel, Reduction};
use zekit_compiler::math::Function;
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::philox::{normal, per_call, uniform};
use zekit_compiler::trace::{self, Float, Memory, Team, Val};

use crate::support::Random;
use crate::{devices, label, least_exact};
use kernels::{GROUP, item};

/// Runs a kernel whose buffers are `input` and an output of `count` zeros.
fn run<T: Pod>(device: &Device, kernel: Kernel, items: usize, input: &[T], count: usize) -> Vec<T> {
    let input = device.upload(input).unwrap();
    let output = device.upload(&vec![T::zeroed(); count]).unwrap();
    let groups = items as u32 / kernel.group_size;
    let (mut recorder, module) = (device.recorder(), device.load(kernel).unwrap());
    recorder.launch_groups(&module, groups, &[&input, &output], &[]).unwrap();
    recorder.finish().unwrap().run().unwrap();
    let mut found = vec![T::zeroed(); count];
    output.read(0, &mut found).unwrap();
    found
}

fn same<T: Float>(a: T, b: T) -> bool {
    a.encode() == b.encode() || (a.is_nan() && b.is_nan())
}

/// All pairs of special values, then pairs of every magnitude, then ordinary ones.
fn pairs<T: Float>() -> Vec<T> {
    let specials = [
        0.0,
        1.0,
        0.5,
        2.5,
        3.0,
        1e-40,
        1e-310,
        1e-20,
        88.5,
        709.5,
        1e7,
        3e38,
        1e308,
        f64::INFINITY,
        f64::NAN,
    ];
    let signed = || specials.into_iter().flat_map(|value| [T::of(value), T::of(-value)]);
    let mut values: Vec<_> = signed().flat_map(|x| signed().flat_map(move |y| [x, y])).collect();
    let mut random = Random(1);
    values.extend((0..4000).map(|_| T::decode(random.bits())));
    values.resize_with(8192, || T::of(random.within(4.0) + random.within(1e-7)));
    values
}

fn arithmetic<R: Real>(x: R, y: R) -> Vec<R> {
    let (one, zero) = (R::of(1.0), R::of(0.0));
    let tests = [x.is_below(y), x.is_at_most(y), x.equals(y)].map(|test| test.select(one, zero));
    let unfused =
        [x * y + x, x * x - y * y, (x + y) - y, x / y, one / x, x / R::of(3.0), x.fma(y, -x)];
    let others = [-x, x.abs(), x.sqrt(), x.floor(), x.round_even(), x + zero, x * zero];
    let extremes = [x.at_most(y), x.at_least(y), x.minimum(y), x.maximum(y)];
    let (factors, first) = ([x, y, x + y, x - y], x * y);
    let chains = [2, 3, 4, 7].map(|length: usize| {
        let start = first + R::of(length as f64);
        (0..length).fold(start, |sum, at| factors[at % 4].fma(factors[at / 2], sum))
    });
    let kept = [x.equals(x).select(x, y), y.equals(-x).select(y, one), y.equals(one).select(x, y)];
    [&tests[..], &unfused, &others, &extremes, &chains, &kept].concat()
}

fn compare<T: Float>(
    device: &Device,
    traced: impl Fn(Val<T>, Val<T>) -> Vec<Val<T>>,
    plain: impl Fn(T, T) -> Vec<T>,
    names: &[String],
) {
    let (input, count) = (pairs::<T>(), plain(T::of(1.0), T::of(1.0)).len());
    let kernel = trace::kernel("operations", GROUP, || {
        let [input, output] = ["input", "output"].map(Memory::<T>::buffer);
        let pair = input.load_many(item() * 2, 2);
        for (place, result) in (0..).zip(traced(pair[0], pair[1])) {
            output.store(item() * count as u32 + place, result);
        }
    });
    let found = run(device, kernel, input.len() / 2, &input, input.len() / 2 * count);
    let is_small = |x: T| x.abs().is_below(T::of(least_exact(device)));
    let mut wrong = Vec::new();
    for (pair, found) in input.chunks(2).zip(found.chunks(count)) {
        if pair.iter().any(|&x| is_small(x) && !x.equals(T::of(0.0))) {
            continue;
        }
        for (place, (&found, expected)) in found.iter().zip(plain(pair[0], pair[1])).enumerate() {
            let name = names.get(place).cloned().unwrap_or(format!("operation {place}"));
            let is_flushed = is_small(found) && is_small(expected) && !found.equals(expected);
            if !same(found, expected) && !is_flushed {
                wrong.push(format!("{name} of {pair:?}: {found:?}, not {expected:?}"));
            }
        }
    }
    let some: Vec<_> = wrong.iter().step_by(1 + wrong.len() / 30).collect();
    assert!(wrong.is_empty(), "{}: {} are wrong: {some:#?}", label(device), wrong.len());
}

#[test]
fn arithmetic_is_correctly_rounded_and_never_fused() {
    for device in devices() {
        compare::<f32>(&device, arithmetic, arithmetic, &[]);
        if device.properties().f64 {
            compare::<f64>(&device, arithmetic, arithmetic, &[]);
        }
    }
}

#[test]
fn elementary_functions_give_the_same_bits() {
    fn check<T: Float>(device: &Device, functions: &[Function]) {
        let names: Vec<_> = functions.iter().map(|function| format!("{function:?}")).collect();
        let traced = |x, y| functions.iter().map(|&function| Val::math(function, x, y)).collect();
        compare::<T>(
            device,
            traced,
            |x, y| functions.iter().map(|f| f.apply(x, y)).collect(),
            &names,
        );
    }
    for device in devices() {
        for functions in Function::ALL.chunks(9) {
            check::<f32>(&device, functions);
            if device.properties().f64 {
                check::<f64>(&device, functions);
            }
        }
    }
}

#[test]
fn philox_gives_the_same_words() {
    let mut random = Random(2);
    let input: Vec<u32> = (0..6 * 256).map(|_| random.bits() as u32).collect();
    let words = |six: &[u32]| {
        let word = |place: usize| Wrapping(six[place]);
        zekit_compiler::philox::philox([0, 1, 2, 3].map(word), [4, 5].map(word)).map(|word| word.0)
    };
    let expected: Vec<u32> = input.chunks(6).flat_map(words).collect();
    let kernel = trace::kernel("philox", GROUP, || {
        let [input, output] = ["input", "output"].map(Memory::<u32>::buffer);
        let word = |place: u32| input.load(item() * 6 + place);
        output.store_many(item() * 4, &trace::philox([0, 1, 2, 3].map(word), [4, 5].map(word)));
    });
    for device in devices() {
        assert!(run(&device, kernel.clone(), 256, &input, 1024) == expected, "{}", label(&device));
    }
}

#[test]
fn approximations_keep_their_bound_and_their_special_values() {
    fn check<T: Float>(device: &Device, least_normal: f64, epsilon: f64) {
        let input = pairs::<T>();
        let found =
            run(device, kernels::approximations::<T>(), input.len(), &input, input.len() * 3);
        let flushed = |x: f64| if x.abs() < least_normal { 0.0_f64.copysign(x) } else { x };
        for (&x, found) in input.iter().zip(found.chunks(3)) {
            let exact: [fn(f64) -> f64; 3] = [|x| 1.0 / x.sqrt(), f64::sqrt, f64::recip];
            for (place, (exact, &found)) in exact.into_iter().zip(found).enumerate() {
                let is_right = |x: f64| {
                    let (found, exact): (f64, f64) = (found.into(), T::of(exact(x)).into());
                    let ulp = f64::from_bits(exact.to_bits() & f64::INFINITY.to_bits())
                        .max(least_normal)
                        * epsilon;
                    let is_near =
                        (found - exact).abs() <= f64::from(Approximation::ULP_BOUND) * ulp;
                    same(found, exact)
                        || same(found, flushed(exact))
                        || (is_near && exact.is_finite() && exact != 0.0)
                };
                assert!(
                    is_right(x.into()) || is_right(flushed(x.into())),
                    "{}: approximation {place} of {x:?} is {found:?}",
                    label(device)
                );
            }
        }
    }
    for device in devices() {
        check::<f32>(&device, f32::MIN_POSITIVE.into(), f32::EPSILON.into());
        if device.properties().f64 {
            check::<f64>(&device, f64::MIN_POSITIVE, f64::EPSILON);
        }
    }
}

#[test]
fn uniforms_and_normals_give_the_same_bits() {
    fn draws<R: Real>(x: R, y: R) -> Vec<R> {
        // The sign and payload of a NaN differ between devices.
        let [x, y] = [x, y].map(|value| value.is_nan().select(R::of(1.0), value).to_bits());
        let words = [x, y, !y, x ^ y].map(R::low_word);
        [uniform(words), normal(words)]
            .iter()
            .flat_map(|draws| &draws[..per_call::<R>()])
            .copied()
            .collect()
    }
    for device in devices() {
        compare::<f32>(&device, draws, draws, &[]);
        if device.properties().f64 {
            compare::<f64>(&device, draws, draws, &[]);
        }
    }
}

#[test]
fn a_negation_survives_a_chain_of_extremes() {
    fn chains<N: Number>(x: &[N], [zero, minus_one]: [N; 2]) -> [N; 4] {
        let [a, b, c] = [1, 2, 3].map(|place| zero - x[place]);
        let [d, e, f] = [1, 2, 3].map(|place| (x[place] + x[0]) * minus_one);
        [
            x[0].at_least(a).at_least(b).at_least(c),
            x[0].at_most(a).at_most(b).at_most(c),
            x[0].at_least(d).at_least(e).at_least(f),
            x[0].at_most(d).at_most(e).at_most(f),
        ]
    }
    macro_rules! check {
        ($integer:ty) => {{
            let (mut random, constants): (_, [$integer; 2]) = (Random(1), [0, !0]);
            let input: Vec<_> = (0..256).map(|_| random.bits() as $integer).collect();
            let wrapped: Vec<_> = input.iter().copied().map(Wrapping).collect();
            let plain = wrapped.chunks(4).flat_map(|x| chains(x, constants.map(Wrapping)));
            let expected: Vec<_> = plain.map(|number| number.0).collect();
            let kernel = trace::kernel("chains", GROUP, || {
                let [input, output] = ["input", "output"].map(Memory::<$integer>::buffer);
                let x = input.load_many(item() * 4, 4);
                output.store_many(item() * 4, &chains(&x, constants.map(Val::from)));
            });
            for device in devices() {
                let found = run(&device, kernel.clone(), 64, &input, 256);
                assert_eq!(found, expected, "{}", label(&device));
            }
        }};
    }
    check!(u32);
    check!(i32);
}

#[test]
fn signed_arithmetic_wraps() {
    let edges = [0, 1, -1, 46_341, i32::MAX, i32::MIN, i32::MAX - 1, i32::MIN + 1];
    let input: Vec<i32> = edges.iter().flat_map(|&a| edges.map(|b| [a, b])).flatten().collect();
    // A compiler that took overflow for impossible would settle each comparison without it.
    fn wrapped<N: Number>(a: N, b: N) -> [N; 4] {
        [(a + b).at_most(a), (a - b).at_least(a), (a * a).at_least(a - a), a * b]
    }
    let plain = |pair: &[i32]| wrapped(Wrapping(pair[0]), Wrapping(pair[1])).map(|number| number.0);
    let expected: Vec<i32> = input.chunks(2).flat_map(plain).collect();
    let kernel = trace::kernel("signed", GROUP, || {
        let [input, output] = ["input", "output"].map(Memory::<i32>::buffer);
        let pair = input.load_many(item() * 2, 2);
        output.store_many(item() * 4, &wrapped(pair[0], pair[1]));
    });
    for device in devices() {
        assert_eq!(run(&device, kernel.clone(), 64, &input, 256), expected, "{}", label(&device));
    }
}

/// The documented order, written plainly.
fn ordered_sum(terms: &[f32]) -> f32 {
    if terms.len() > 1024 {
        return ordered_sum(&terms.chunks(1024).map(ordered_sum).collect::<Vec<_>>());
    }
    let mut partials = [-0.0; 32];
    terms.iter().enumerate().for_each(|(index, term)| partials[index % 32] += term);
    for half in [16, 8, 4, 2, 1] {
        (0..half).for_each(|index| partials[index] += partials[index + half]);
    }
    partials[0]
}

#[test]
fn every_team_sums_in_the_one_order() {
    const LENGTHS: [u32; 12] = [1, 2, 5, 17, 30, 32, 33, 100, 1000, 1024, 1025, 40_001];
    let mut random = Random(3);
    let terms: Vec<f32> = (0..40_001).map(|_| random.within(100.0) as f32).collect();
    let expected = LENGTHS.map(|length| ordered_sum(&terms[..length as usize]));
    for device in devices() {
        for (width, copies) in [(1, 1), (1, 8), (2, 32), (8, 1), (8, 4), (16, 2), (32, 1), (32, 8)]
        {
            if width > device.properties().sub_group_size {
                continue;
            }
            let kernel = trace::kernel("sums", GROUP, || {
                let [terms, sums] = ["terms", "sums"].map(Memory::<f32>::buffer);
                for (place, length) in (0..).zip(LENGTHS) {
                    let sum = Team::new(width)
                        .reduce(Reduction::Sum, length, copies, &mut |at| terms.load(at));
                    sums.store(item() * LENGTHS.len() as u32 + place, sum);
                }
            });
            let found =
                run(&device, kernel, GROUP as usize, &terms, GROUP as usize * LENGTHS.len());
            for sums in found.chunks(LENGTHS.len()) {
                assert_eq!(sums, expected, "{}, {width} lanes, {copies} copies", label(&device));
            }
        }
    }
}

#[test]
fn a_length_given_at_launch_sums_in_the_same_order() {
    let mut random = Random(4);
    let terms: Vec<f32> = (0..(1 << 20) + 2100).map(|_| random.within(100.0) as f32).collect();
    let device = crate::reference();
    for (width, lengths) in [(1, &[1, 33, 1025, 40_001][..]), (32, &[1024, terms.len()])] {
        let kernel = trace::kernel("sum", GROUP, || {
            let [terms, sums] = ["terms", "sums"].map(Memory::<f32>::buffer);
            let (team, length) = (Team::new(width), terms.load(0).bitcast());
            let term = &mut |at| terms.load(at + 1);
            sums.store(
                trace::local_id(),
                team.reduce_up_to(Reduction::Sum, length, u32::MAX, term),
            );
        });
        for &length in lengths {
            let input = [&[f32::from_bits(length as u32)], &terms[..length]].concat();
            let found = run(&device, kernel.clone(), GROUP as usize, &input, GROUP as usize);
            assert_eq!(
                found,
                [ordered_sum(&terms[..length]); GROUP as usize],
                "{length} by {width} lanes"
            );
        }
    }
}

#[test]
fn lanes_may_loop_and_branch_differently() {
    let input: Vec<u32> = (0..GROUP).map(|lane| lane * 7 % 11).collect();
    let plain = |&count: &u32| {
        let mut state = [1_u32, 2, 3];
        (0..count).for_each(|i| match i % 2 {
            0 => state[i as usize % 3] += i + count,
            _ => state[0] *= 2,
        });
        state[count as usize % 3]
    };
    let kernel = trace::kernel("divergent", GROUP, || {
        let [input, output] = ["input", "output"].map(Memory::<u32>::buffer);
        let (state, count) = (Memory::<u32>::private("state", 3), input.load(item()));
        (0..3).for_each(|place| state.store(place, (place + 1).into()));
        trace::for_range(0, count, 1, |i| {
            let add = || state.store(i % 3, state.load(i % 3) + i + count);
            trace::branch((i % 2).equals(0.into()), add, || state.store(0, state.load(0) * 2));
        });
        output.store(item(), state.load(count % 3));
    });
    for device in devices() {
        let found = run(&device, kernel.clone(), input.len(), &input, input.len());
        assert_eq!(found, input.iter().map(plain).collect::<Vec<_>>(), "{}", label(&device));
    }
}
