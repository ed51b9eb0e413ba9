//! Formulas give the values that Python and plain Rust give.

use zekit_compiler::math::Function;

use crate::corpus::CORPUS;
use crate::{compile, inputs, is_close, is_same, run, value_at};

const WIDTHS: [u32; 6] = [1, 2, 4, 8, 16, 32];

#[track_caller]
fn check(x: &[f64], cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        let value = value_at(text, x);
        assert!(is_same(value, expected), "{text} gave {value}, not {expected}");
    }
}

#[test]
fn the_corpus_matches_plain_rust_at_every_width() {
    for (seed, case) in (1..).zip(CORPUS) {
        let (formula, inputs) = (compile(case.text, case.symbols), inputs(case.symbols, seed));
        let expected = (case.expected)(&inputs);
        for (run, tolerance) in [(run::<f32> as fn(_, _, _) -> _, 2e-5), (run::<f64>, 1e-13)] {
            let values = WIDTHS.map(|width| run(&formula, &inputs[..], width));
            assert!(
                is_close(values[0], expected, tolerance),
                "{}: {values:?}, not {expected}",
                case.name
            );
            assert!(
                values.iter().all(|&value| is_same(value, values[0])),
                "{}: {values:?}",
                case.name
            );
        }
    }
}

#[test]
fn sums_of_any_length_do_not_depend_on_the_width() {
    for length in [1, 2, 3, 17, 31, 32, 33, 63, 65, 257, 1023, 1024, 1025, 2048, 5000] {
        let symbols = [("x", length)];
        let (formula, inputs) = (compile("sum(x^3/3)", &symbols), inputs(&symbols, length.into()));
        let values = WIDTHS.map(|width| run::<f32>(&formula, &inputs, width));
        let expected = inputs[0].iter().map(|x| x.powi(3) / 3.0).sum();
        assert!(is_close(values[0], expected, 1e-4), "{length}: {values:?}, not {expected}");
        assert!(values.iter().all(|&value| is_same(value, values[0])), "{length}: {values:?}");
    }
}

#[test]
fn a_sum_has_one_order_however_it_is_written() {
    let x = &inputs(&[("x", 13)], 5)[0];
    let items: Vec<_> = (0..13).map(|i| format!("x[{i}]/3")).collect();
    let list = format!("sum([{}])", items.join(", "));
    let expected = value_at("sum(x/3)", x);
    check(x, &[("sum(v/3 for v in x)", expected), (&list, expected)]);
    let in_order = x.iter().fold(0.0, |sum, x| sum + x / 3.0);
    check(x, &[("max(sum(x[:i]/3) if i == 13 else -inf for i in range(14))", in_order)]);
}

#[test]
fn test_functions_match_pygmo_and_pymoo() {
    let reference = include_str!("../../../tests/reference/single_objective.json");
    let reference: serde_json::Value = serde_json::from_str(reference).unwrap();
    let cases = reference["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 18);
    for case in cases {
        let text = match case["function"].as_str().unwrap() {
            "sphere" => "sum(x^2)",
            "rastrigin" => "sum(x^2 - 10*cos(2*pi*x) + 10)",
            "rosenbrock" => "sum(100*(x[1:] - x[:-1]^2)^2 + (1 - x[:-1])^2)",
            "ackley" => "20 + e - 20*exp(-0.2*sqrt(mean(x^2))) - exp(mean(cos(2*pi*x)))",
            "griewank" => "1 + sum(x^2)/4000 - prod(cos(x/sqrt(arange(1, len(x) + 1))))",
            "schwefel" => "sum(418.9828872724338 - x*sin(sqrt(abs(x))))",
            other => panic!("no formula for {other}"),
        };
        let points: Vec<Vec<f64>> = serde_json::from_value(case["x"].clone()).unwrap();
        let values: Vec<f64> = serde_json::from_value(case["f"].clone()).unwrap();
        let formula = compile(text, &[("x", points[0].len() as u32)]);
        // Near its optimum, Schwefel's function is a difference of numbers near 419.
        let scale = if case["function"] == "schwefel" { 200.0 } else { 1.0 };
        for (x, expected) in points.into_iter().zip(values) {
            let x = [x];
            let (single, double) = (run::<f32>(&formula, &x, 4), run::<f64>(&formula, &x, 4));
            assert!(is_close(single, expected, 1e-5 * scale), "{text}: {single}, not {expected}");
            assert!(is_close(double, expected, 1e-13 * scale), "{text}: {double}, not {expected}");
        }
    }
}

#[test]
fn each_name_calls_its_function() {
    type Unary = fn(f64) -> f64;
    let unary: &[(&str, Unary)] = &[
        ("exp", f64::exp),
        ("exp2", f64::exp2),
        ("expm1", f64::exp_m1),
        ("log ln", f64::ln),
        ("log1p", f64::ln_1p),
        ("log2", f64::log2),
        ("log10", f64::log10),
        ("cbrt", f64::cbrt),
        ("sqrt", f64::sqrt),
        ("sin", f64::sin),
        ("cos", f64::cos),
        ("tan", f64::tan),
        ("asin arcsin", f64::asin),
        ("acos arccos", f64::acos),
        ("atan arctan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
        ("asinh arcsinh", f64::asinh),
        ("atanh arctanh", f64::atanh),
        ("erf", |x| Function::Erf.apply(x, x)),
        ("square", |x| x * x),
        ("abs fabs absolute array asarray copy float", |x| x),
    ];
    let binary = [
        ("pow power", 0.3_f64.powf(1.7)),
        ("hypot", 0.3_f64.hypot(1.7)),
        ("atan2 arctan2", 0.3_f64.atan2(1.7)),
        ("minimum min mod fmod", 0.3),
        ("maximum max", 1.7),
    ];
    let calls = (unary.iter().map(|&(names, function)| (names, "{0}", function(0.3))))
        .chain([("acosh arccosh", "{1}", 1.7_f64.acosh())])
        .chain(binary.map(|(names, value)| (names, "{0}, {1}", value)));
    for (names, arguments, expected) in calls {
        for (name, [a, b]) in
            names.split(' ').flat_map(|n| [(n, ["x[0]", "x[1]"]), (n, ["0.3", "1.7"])])
        {
            let text = format!("{name}({})", arguments.replace("{0}", a).replace("{1}", b));
            assert!(is_close(value_at(&text, &[0.3, 1.7]), expected, 1e-15), "{text}");
        }
    }
}

#[test]
fn precedence_is_pythons() {
    check(
        &[3.0],
        &[
            ("-x^2", -9.0),
            ("2^x^2", 512.0),
            ("2**-2*x", 0.75),
            ("2*-x", -6.0),
            ("12/x/2", 2.0),
            ("10 - x - 2", 5.0),
            ("not x == 2", 1.0),
            ("1 or x and 0", 1.0),
            ("1 < x < 2", 0.0),
            ("1 < x != 2", 1.0),
            ("1 if x < 2 else 2 if x < 4 else 3", 2.0),
            ("(x > 0) | (x > 5) & (x > 9)", 1.0),
            ("1_0.e-1 + .5 + 1E1", 11.5),
        ],
    );
}

#[test]
fn division_and_remainder_are_pythons_for_constants_variables_and_indices() {
    let cases = [
        ("A/B", 7, 2, 3.5),
        ("A/B", -7, 2, -3.5),
        ("A%B", -7, 3, 2.0),
        ("A%B", 7, -3, -2.0),
        ("A%B", -7, -3, -1.0),
        ("A%B", -6, 3, 0.0),
        ("A//B", -7, 2, -4.0),
        ("A//B", 7, -2, -4.0),
        ("A//B", -6, 2, -3.0),
        ("A//B", 1, 0, f64::INFINITY),
        ("A%B", 1, 0, f64::NAN),
        ("fmod(A, B)", -7, 3, -1.0),
    ];
    for (form, a, b, expected) in cases {
        let with = |a: &str, b: &str| form.replace('A', a).replace('B', b);
        let (constants, variables) =
            (with(&format!("({a})"), &format!("({b})")), with("x[0]", "x[1]"));
        let indices =
            format!("sum({} for i in range(-9, 9) if i == {a})", with("i", &format!("({b})")));
        check(
            &[a.into(), b.into()],
            &[&constants, &variables, &indices].map(|text| (&**text, expected)),
        );
    }
}

#[test]
fn negative_bases_and_large_arguments_are_fine() {
    check(&[-3.0, 2.0], &[("x[0]^2", 9.0), ("x[0]^3", -27.0), ("x[0]^x[1]", 9.0), ("x[0]^0", 1.0)]);
    check(&[200.0], &[("tanh(x)", 1.0), ("tanh(200)", 1.0)]);
    check(&[0.0], &[("max(0.25,x)*1.5", 0.375)]);
}

#[test]
fn nan_spreads_unless_it_is_not_chosen() {
    let spreading =
        ["min(x)", "max(x)", "max(0, x[1])", "min(x[1], 0)", "clip(x[1], 0, 1)", "sign(x[1])"];
    check(&[1.0, f64::NAN, 2.0], &spreading.map(|text| (text, f64::NAN)));
    check(
        &[1.0, f64::NAN, 2.0],
        &[("sum(where(x == x, x, 0))", 3.0), ("sum(v for v in x if v > 0)", 3.0)],
    );
}

#[test]
fn constants_are_folded_in_f64_and_rounded_once() {
    let formula = compile("x*((1e8 + 1.25) - 1e8) + 1e-50*1e50", &[("x", 1)]);
    assert_eq!(run::<f32>(&formula, &[vec![1.0]], 1), 2.25);
}

#[test]
fn whole_numbers_never_wrap() {
    check(
        &[0.0],
        &[
            ("max(i^4 for i in range(1001))", 1e12),
            ("max(2000000000 + i*100000000 for i in range(11))", 3e9),
            ("min(-i*i for i in range(0, 100001, 50000))", -1e10),
        ],
    );
}

#[test]
fn an_index_that_proves_bad_at_run_time_gives_nan() {
    let at = |text, index| value_at(text, &[index, 10.0, 20.0]);
    assert_eq!([1.0, 2.0, -1.0, -2.0].map(|index| at("x[x[0]]", index)), [10.0, 20.0, 20.0, 10.0]);
    for index in [3.0, -4.0, 0.5, 1e10, -1e300, f64::INFINITY, f64::NAN] {
        assert!(at("x[x[0]]", index).is_nan(), "{index}");
        assert!(at("u = x; u[x[0]] = 1; u[1]", index).is_nan(), "{index}");
    }
    check(&[1.0, 2.0], &[("sum(x[i:][0] for i in range(3))", f64::NAN)]);
}

#[test]
fn empty_ranges_and_untaken_branches_are_not_out_of_range() {
    check(
        &[5.0],
        &[
            ("sum(x[i + 1] for i in range(len(x) - 1))", 0.0),
            ("sum(x[1:] - x[:-1]) + prod(x[1:])", 1.0),
            ("x[3] if len(x) > 3 else x[0]", 5.0),
            ("len(x) > 1 and x[1] > 0", 0.0),
            ("s = x; for i in range(0) { s += x[9] }; s", 5.0),
        ],
    );
}

#[test]
fn loops_carry_what_they_assign() {
    check(
        &[1.0, 2.0, 3.0],
        &[
            ("a, b = 0, 1; for i in range(10) { a, b = b, a + b }; a", 55.0),
            ("s = 0\nfor v in x: s *= 10; s += v\ns", 123.0),
            ("s = 0; for i in range(2, -1, -1) { s = 10*s + x[i] }; s", 321.0),
            ("u, v = zeros(20), ones(20); for i in range(3) { u, v = v, u }; sum(u) - v[0]", 20.0),
            ("u = arange(20); for i in range(3) { u = u[::-1] + 1 }; u[0]", 22.0),
            ("u = zeros(20); for i in range(4) { u[i] = 1; u[2] += 5 }; u[2]", 11.0),
            ("u = zeros(20); for v in x { u[v] += v }; u @ arange(20)", 14.0),
            ("u = ones(20); v = u; for i in range(5) { u[i] = 0 }; sum(u) + sum(v)", 35.0),
            (
                "s = 0; for i in range(3) { u = zeros(20); for j in range(i) { u[j] = 1 }; s += sum(u) }; s",
                3.0,
            ),
            ("i = 7; s = 0; for i in range(3) { i *= 2; s += i }; s + i", 13.0),
            ("a, b, c = x; f = a + b*c", 7.0),
        ],
    );
}

#[test]
fn tau_is_a_constant_only_as_the_library_s() {
    let formula = compile("tau*math.tau", &[("tau", 1)]);
    assert_eq!(run::<f64>(&formula, &[vec![2.0]], 1), 4.0 * std::f64::consts::PI);
}

#[test]
fn symbols_may_hide_constants_and_functions() {
    let formula =
        compile("e + mean*mean([gamma, 5]) + np.e*0", &[("e", 1), ("mean", 1), ("gamma", 1)]);
    assert_eq!(run::<f64>(&formula, &[vec![1.0], vec![2.0], vec![3.0]], 1), 9.0);
}

#[test]
fn pasted_text_works() {
    check(
        &[3.0],
        &[
            ("\u{feff}a = 2\u{a0}×\u{a0}x\r\n\r\na \u{2212} 1 # five\r\n", 5.0),
            ("α₁ = x·2; größe = α₁ ÷ 4; größe ≤ π", 1.0),
            ("x +\n  1 \\\r\n + (2\n + 3)", 9.0),
        ],
    );
}

#[test]
fn the_manuals_examples_work() {
    let symbols = [("x", 10), ("a", 1), ("b", 1), ("t", 50), ("y", 50)];
    let blocks = include_str!("../../../docs/formulas.md").split("```python\n").skip(1);
    let blocks = blocks.map(|block| block.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n\n")).collect();
    assert!(examples.len() > 5);
    for text in examples {
        assert!(
            run::<f64>(&compile(text, &symbols), &inputs(&symbols, 1), 1).is_finite(),
            "{text}"
        );
    }
}
