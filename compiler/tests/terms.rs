//! Terms: read from text, rearranged, and run in each way.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use zekit_compiler::formula::scalar::{self, Scope};
use zekit_compiler::interpreter::Program;
use zekit_compiler::simd::Level;
use zekit_compiler::terms::{Map, Range, Term, Terms};
use zekit_compiler::trace::{self, Float, Memory};

/// The names `x0`, `x1`, … are symbols, and `rand()` is `x0`.
struct Numbered;

impl Scope<usize> for Numbered {
    fn value(&mut self, terms: &mut Terms<usize>, name: &str) -> Result<Term, String> {
        name[1..].parse().map(|number| terms.symbol(number)).map_err(|_| "no such name".into())
    }
    fn draw(&mut self, terms: &mut Terms<usize>, _: bool) -> Result<Term, String> {
        Ok(terms.symbol(0))
    }
}

fn read(terms: &mut Terms<usize>, text: &str) -> Term {
    scalar::value(terms, &mut Numbered, text, 0..text.len()).unwrap()
}

const LANES: usize = 96;
/// Symbols from this one on are uniform.
const COLUMNS: usize = 6;

/// The outputs replace the first columns.
fn mapped<T: Float>(
    terms: &Terms<usize>,
    roots: &[Term],
    level: Level,
    x: &[Vec<T>],
) -> Vec<Vec<T>> {
    let inputs: Vec<_> = (0..x.len()).map(|symbol| (symbol, symbol >= COLUMNS)).collect();
    let (mut mapper, mut x) = (Map::new::<T, _>(terms, &inputs, roots, level).mapper(), x.to_vec());
    let starts: Vec<_> = x.iter_mut().map(Vec::as_mut_ptr).collect();
    (0..COLUMNS).for_each(|slot| mapper.bind(slot, starts[slot]));
    (COLUMNS..x.len()).for_each(|slot| mapper.set(slot, x[slot][0]));
    (0..roots.len()).for_each(|place| mapper.bind(x.len() + place, starts[place]));
    // SAFETY: each column has whole chunks, and outlives the run.
    unsafe { mapper.run(LANES) };
    x.truncate(roots.len());
    x
}

fn interpreted<T: Float>(terms: &Terms<usize>, roots: &[Term], x: &[Vec<T>]) -> Vec<Vec<T>> {
    let kernel = trace::kernel("terms", LANES as u32, || {
        let (from, to) = (Memory::<T>::buffer("x"), Memory::buffer("y"));
        let place = |column: usize| trace::local_id() + (column * LANES) as u32;
        let values = terms.trace(roots, |symbol| from.load(place(symbol)));
        values.into_iter().enumerate().for_each(|(column, value)| to.store(place(column), value));
    });
    let (mut x, mut y) = (x.concat(), vec![T::of(0.0); roots.len() * LANES]);
    let buffers = &mut [bytemuck::cast_slice_mut(&mut x), bytemuck::cast_slice_mut(&mut y)];
    Program::new(&kernel, Level::Baseline).run(1, buffers, &[]).unwrap();
    y.chunks(LANES).map(<[T]>::to_vec).collect()
}

fn columns<T: Float>(count: usize) -> Vec<Vec<T>> {
    let special = [0.0, -0.0, 1.0, -2.5, f64::INFINITY, f64::NAN, 0.5];
    let value = |column: usize, lane: usize| match (
        column < COLUMNS,
        special.get((lane + 3 * column) % 19),
    ) {
        (true, Some(&value)) => value,
        (true, None) => 4.0 * ((lane * 31 + column * 17) as f64).sin(),
        (false, _) => 3.0 * (column as f64).cos(),
    };
    (0..count).map(|column| (0..LANES).map(|lane| T::of(value(column, lane))).collect()).collect()
}

fn all_agree<T: Float>(terms: &Terms<usize>, roots: &[Term], x: &[Vec<T>]) {
    let bits = |all: Vec<Vec<T>>| -> Vec<_> {
        let values = all.concat().into_iter().map(Into::<f64>::into);
        values.map(|value| (!value.is_nan()).then(|| value.to_bits())).collect()
    };
    let expected = bits(interpreted(terms, roots, x));
    for level in Level::available() {
        assert_eq!(bits(mapped(terms, roots, level, x)), expected, "{}", level.name());
    }
}

fn formulas() -> impl Strategy<Value = String> {
    const FORMS: [&str; 24] = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "(A*B + C)",
        "(A + B*C)",
        "(-A)",
        "abs(A)",
        "sqrt(A)",
        "floor(A)",
        "ceil(A)",
        "round(A)",
        "int(A)",
        "sign(A)",
        "min(A, B)",
        "clip(A, B, C)",
        "(A % B)",
        "where(A < B, C, A)",
        "where(A >= B, C, B)",
        "(A == B or A > C)",
        "(not A)",
        "exp(A)",
        "(A^3)",
        "pow(A, B)",
    ];
    let leaf = prop_oneof![3 => (0..COLUMNS).prop_map(|at| format!("x{at}")), 2 => (COLUMNS..40).prop_map(|at| format!("x{at}"))];
    leaf.prop_recursive(5, 60, 3, |inner| {
        (prop::sample::select(&FORMS[..]), [inner.clone(), inner.clone(), inner])
            .prop_map(|(form, [a, b, c])| form.replace('A', &a).replace('B', &b).replace('C', &c))
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), cases: 200, ..Config::default() })]

    #[test]
    fn maps_give_the_bits_of_kernels(texts in prop::collection::vec(formulas(), 1..=COLUMNS)) {
        let mut terms = Terms::default();
        let roots: Vec<_> = texts.iter().map(|text| read(&mut terms, text)).collect();
        let roots = terms.fuse(&roots);
        all_agree::<f32>(&terms, &roots, &columns(40));
        all_agree::<f64>(&terms, &roots, &columns(40));
    }

    #[test]
    fn a_range_holds_every_value(text in formulas()) {
        let mut terms = Terms::default();
        let root = read(&mut terms, &text);
        let mut x = columns::<f64>(40);
        x.iter_mut().flatten().filter(|value| !value.is_finite()).for_each(|value| *value = 0.25);
        let hull = |symbol: usize| x[symbol].iter().map(|&it| Range::point(it)).reduce(Range::hull).unwrap();
        let Range { low, high } = terms.ranges(&[root], hull)[0];
        let traits = terms.traits(&[root], |_| 0);
        let mut parts: Vec<_> = traits.into_keys().collect();
        parts.sort();
        let values: Vec<_> = parts.iter().map(|&part| interpreted(&terms, &[part], &x).remove(0)).collect();
        for lane in (0..LANES).filter(|&lane| values.iter().all(|part| !part[lane].is_nan())) {
            let value = values[parts.len() - 1][lane];
            prop_assert!(low <= value && value <= high, "{value} is outside {low}..{high}");
        }
    }
}

#[test]
fn more_values_than_registers_are_spilt() {
    let mut terms = Terms::default();
    let x = [0, 1].map(|symbol| terms.symbol(symbol));
    let scaled = |terms: &mut Terms<usize>, symbol| {
        let factor = terms.symbol(symbol);
        terms.multiply_add(x[0], factor, x[1])
    };
    let parts: Vec<_> = (COLUMNS..60).map(|symbol| scaled(&mut terms, symbol)).collect();
    let sum = parts.iter().copied().reduce(|a, b| terms.add(a, b)).unwrap();
    let rest = parts.iter().rev().fold(sum, |a, &b| terms.divide(b, a));
    all_agree::<f32>(&terms, &[x[1], x[0], rest], &columns(60));
    all_agree::<f64>(&terms, &[x[1], x[0], rest], &columns(60));
}

#[test]
fn poisson_inverts_its_distribution() {
    let mut terms = Terms::default();
    let root = read(&mut terms, "poisson(x1)");
    for mean in [0.0, 0.03, 2.5, 79.0] {
        let mut x = columns::<f64>(COLUMNS);
        (x[0], x[1]) =
            ((0..LANES).map(|at| (at as f64 + 0.5) / LANES as f64).collect(), vec![mean; LANES]);
        all_agree(&terms, &[root], &x);
        let chance = |k: i32| match mean {
            0.0 => f64::from(k == 0),
            _ => (f64::from(k) * mean.ln() - mean - libm::lgamma(f64::from(k + 1))).exp(),
        };
        let quantile =
            |u: f64| (0..).find(|&count| (0..=count).map(chance).sum::<f64>() > u).unwrap();
        let expected: Vec<f64> = x[0].iter().map(|&u| quantile(u).into()).collect();
        assert_eq!(mapped(&terms, &[root], Level::best(), &x)[0], expected);
    }
    all_agree::<f32>(&terms, &[root], &columns(COLUMNS));
}

#[test]
fn poisson_with_a_large_mean_gives_each_count_its_chance() {
    fn counts<T: Float>(mean: f64, uniforms: &[f64]) -> Vec<f64> {
        let (mut terms, mut x) = (Terms::default(), columns::<T>(COLUMNS));
        let root = read(&mut terms, "poisson(x1)");
        (x[0], x[1]) = (uniforms.iter().map(|&u| T::of(u)).collect(), vec![T::of(mean); LANES]);
        all_agree(&terms, &[root], &x);
        mapped(&terms, &[root], Level::best(), &x)[0].iter().map(|&count| count.into()).collect()
    }
    for mean in [80.0625, 80.96875, 333.5, 1e4, 1e6_f64] {
        // Each lane's number lies just inside one end of a count's share.
        let (mut uniforms, mut expected, mut taken) = (Vec::new(), Vec::new(), 0.0);
        let stride = (mean.sqrt() / 7.0) as usize;
        let offsets = (1..).flat_map(|distance| [1 - distance, distance]);
        for (at, offset) in offsets.take(LANES / 2 * stride).enumerate() {
            let count = mean.floor() + f64::from(offset);
            let chance = (count * mean.ln() - mean - libm::lgamma(count + 1.0)).exp();
            if at % stride == 0 {
                uniforms.extend([taken + 1e-7, taken + chance - 1e-7]);
                expected.extend([count; 2]);
            }
            taken += chance;
        }
        assert_eq!(counts::<f64>(mean, &uniforms), expected, "{mean}");
        let middles = Vec::from_iter(uniforms.chunks(2).flat_map(|it| [(it[0] + it[1]) / 2.0; 2]));
        assert_eq!(counts::<f32>(mean, &middles)[..LANES - 12], expected[..LANES - 12], "{mean}");
    }
    for mean in [-1.0, 1.1e6, f64::NAN] {
        assert!(counts::<f64>(mean, &[0.5; LANES]).iter().all(|count| count.is_nan()), "{mean}");
    }
}

#[test]
fn a_linear_term_splits_into_slope_and_rest() {
    let mut terms = Terms::default();
    let root = read(&mut terms, "(x1*(x2 - x0) - x0 + where(x1 > 0, x0, 7))/x3");
    let parts = terms.affine(root, 0).unwrap();
    let values = HashMap::from([(1, 3.0), (2, 5.0), (3, 2.0)]);
    let parts = terms.substitute(&parts, |terms, symbol| Some(terms.constant(values[&symbol])));
    assert_eq!([terms.value(parts[0]), terms.value(parts[1])], [Some(-1.5), Some(7.5)]);
    for text in ["x0*x0", "x1/x0", "exp(x0)", "where(x0 > 0, 1, 2)"] {
        let root = read(&mut terms, text);
        assert_eq!(terms.affine(root, 0), None, "{text}");
    }
}

#[test]
fn a_mistake_is_shown_in_the_whole_text() {
    let text = "dv/dt = 1\ndw/dt = (x0 # decays\n  + epx(x1)) : volt";
    let place = text.find('(').unwrap()..text.find(':').unwrap();
    let message =
        scalar::value(&mut Terms::default(), &mut Numbered, text, place).unwrap_err().to_string();
    assert!(message.contains("unknown function `epx` (line 3, column 5)"), "{message}");
}
