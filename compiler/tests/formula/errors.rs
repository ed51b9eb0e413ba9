//! Mistakes get messages that name the cause.

use zekit_compiler::formula::{check_name, closest};

use crate::{compile, refusal, run};

const SYMBOLS: &[(&str, u32)] = &[("x", 5), ("alpha", 1), ("data", 9)];

#[test]
fn a_message_underlines_the_place_and_suggests_a_name() {
    let expected = "\
unknown name `alhpa` (line 2, column 7)
  |
2 | sum(r*alhpa)
  |       ^^^^^
  |
  = help: did you mean `alpha`?";
    assert_eq!(refusal("r = x^2\r\nsum(r*alhpa)\r\n", SYMBOLS), expected);
}

#[test]
fn long_lines_are_trimmed_around_the_place() {
    let terms = "α + ".repeat(5000);
    let message = refusal(&format!("α = 1; {terms}oops + {terms}1"), SYMBOLS);
    assert!(message.len() < 500 && message.contains("column 20008"), "{message}");
    let column = |line: usize, mark| {
        let line = message.lines().nth(line).unwrap();
        line[..line.find(mark).unwrap()].chars().count()
    };
    assert_eq!(column(2, "oops"), column(3, "^^^^"));
    assert!(refusal(&"y".repeat(100_000), SYMBOLS).len() < 500);
}

#[test]
fn each_mistake_names_its_cause() {
    let cases = [
        (" # nothing\n", "the formula is empty"),
        ("x^2", "found a vector of 5"),
        ("x^2", "`sum(…)`"),
        ("sum(x + data)", "a vector of 5 and a vector of 9"),
        ("x @ alpha", "the lengths differ"),
        ("sum(sum(x[:i]*x) for i in range(5))", "a vector of varying length"),
        ("x[5]", "index 5 is out of range for a vector of 5"),
        ("x[-6]", "index -6 is out of range"),
        ("x[1e30]", "out of range"),
        ("x[1/2]", "0.5 is not a whole number"),
        ("sum(x[i + 1] for i in range(5))", "the index reaches 5"),
        ("u = x; for t in range(9) { u[t] = 1 }; u[0]", "the index reaches 8"),
        ("sum(x[x > 0])", "a condition cannot pick elements"),
        ("sum(x[arange(5) < 9])", "a condition cannot pick elements"),
        ("x[0, 1]", "one dimension"),
        ("x(1)", "`x` is not a function"),
        ("sum(x[::0])", "a step cannot be zero"),
        ("sum(range(2.5))", "expected a whole number, found 2.5"),
        ("sum(range(alpha))", "made of constants, lengths and loop indices"),
        ("sum(zeros(-1))", "cannot be negative"),
        ("min(x[5:])", "empty"),
        ("mean(v for v in [])", "empty"),
        ("sqr(alpha)", "did you mean `sqrt`?"),
        ("np.Sum(x)", "did you mean `sum`?"),
        ("Pi", "did you mean `pi`?"),
        ("y", "the names here are `alpha`, `data`, `x`"),
        ("2*sin", "`sin` is a function"),
        ("atan2(1)", "takes 2 arguments, found 1"),
        ("max()", "1 or more arguments"),
        ("sum(x, axis=0)", "passed by position"),
        ("x.sum()", "no methods"),
        ("2alpha", "write `*`"),
        ("(alpha + 1)(alpha - 1)", "write `*`"),
        ("0,5*alpha", "decimal mark"),
        ("sum((x + 1)", "no closing `)` (line 1, column 4)"),
        ("alpha +", "expected a value, found the end of the formula"),
        ("alpha)", "found `)`"),
        ("alpha²", "`x^2`"),
        ("alpha — 1", "U+2014"),
        ("alpha\0", "U+0000"),
        ("“alpha”", "quotation marks"),
        ("alpha > 0 && alpha < 1", "`and`"),
        ("sum(x > 0 & x < 1)", "bind more tightly"),
        ("alpha\n+ 1", "never used"),
        ("def f(x): x", "only assignments"),
        ("f(x) = x", "cannot define functions"),
        ("alpha + 1 = 2", "`==`"),
        ("a, b = x; a", "expected 2 values to assign, found a vector of 5"),
        ("s += 1; s", "unknown name `s`"),
        ("exp(-alpha/tau)", "write `math.tau`"),
        ("u = x; u[1:] = data; u[0]", "a vector of 4 and a vector of 9"),
        ("s = 0; for v in x { s += v }", "ends without a value"),
        ("s = 0; for v in x s += v; s", "for t in range(n) { … }"),
        ("s = 0\nfor v in x:\ns += v\ns", "an indented line"),
        ("s = 0\nfor v in x:\n    s += v\n  s", "indentation"),
        ("for v in x { s = v }; s", "only inside its loop"),
        (
            "s = 0; for v in x { s += x }; s[0]",
            "one number before the loop, and becomes a vector of 5",
        ),
        ("sum(a for a, b in x)", "expected 1 before `in`, found 2"),
        ("norm([v for v in x if v > 0])", "no `if` filter"),
    ];
    for (text, cause) in cases {
        let message = refusal(text, SYMBOLS);
        assert!(message.contains(cause), "{text}\n{message}");
    }
}

#[test]
fn bad_symbols_are_refused() {
    assert!(refusal("1", &[("x", 0)]).contains("`x` has 0 elements"));
    assert!(refusal("1", &[("x", u32::MAX)]).contains("from 1 to 2147483647"));
    assert!(refusal("1", &[("x", 1), ("x", 2)]).contains("declared twice"));
    assert!(refusal("1", &[("x y", 1)]).contains("a space"));
}

#[test]
fn names_are_checked() {
    for name in ["x", "_b2", "e", "pi", "gamma", "mean", "lambda", "np", "θ₁", "温度"] {
        assert_eq!(check_name(name), Ok(()));
        assert_eq!(run::<f64>(&compile(name, &[(name, 1)]), &[vec![7.0]], 1), 7.0);
    }
    let bad = [
        ("", "empty"),
        ("2x", "must start"),
        ("x[0]", "`[`"),
        ("in", "keyword"),
        ("a\n", "U+000A"),
    ];
    for (name, reason) in bad {
        assert!(check_name(name).unwrap_err().contains(reason), "{name}");
    }
}

#[test]
fn only_near_names_are_suggested() {
    let suggest = |name| closest(name, ["population", "precision", "generations", "seed", "x"]);
    for (name, expected) in
        [("popluation", "population"), ("pop", "population"), ("X", "x"), ("sed", "seed")]
    {
        assert_eq!(suggest(name), Some(expected));
    }
    assert_eq!(["y", "", "tolerance"].map(suggest), [None; 3]);
}
