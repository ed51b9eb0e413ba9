//! What formulas cost: the code that they lower to, and the estimates that schedulers rely on.

use zekit_compiler::formula::Formula;
use zekit_compiler::ir::{Op, Operand, Space, Statement, walk};
use zekit_compiler::math::Function;
use zekit_compiler::trace::{self, Memory, Team};

use crate::corpus::CORPUS;
use crate::{compile, inputs, is_close, kernel, run};

const RASTRIGIN: &str = "sum(x^2 - 10*cos(2*pi*x) + 10)";

fn count(formula: &Formula, width: u32, is_counted: impl Fn(&Statement) -> bool) -> usize {
    let mut count = 0;
    let kernel = kernel::<f32>(formula, 2, width);
    walk(&kernel.body, &mut |statement| count += usize::from(is_counted(statement)));
    count
}

fn is_load(statement: &Statement) -> bool {
    matches!(statement, Statement::Load { .. })
}

fn work(text: &str, length: u32, width: u32) -> f64 {
    compile(text, &[("x", length)]).work(width)
}

#[test]
fn a_rastrigin_term_is_one_load_and_its_arithmetic() {
    let formula = compile(RASTRIGIN, &[("x", 32)]);
    let kernel = trace::kernel("term", 32, || {
        let x = Memory::<f32>::buffer("x");
        x.store(0, formula.lower(Team::new(32), &mut |_, at| x.load(at)));
    });
    let ops: Vec<_> = (kernel.body.iter())
        .filter_map(|statement| match statement {
            Statement::Compute { op, .. } => Some(*op),
            _ => None,
        })
        .collect();
    let lane = Op::And;
    assert_eq!(ops, [lane, Op::Mul, Op::Mul, Op::Math(Function::Cos), Op::Mul, Op::Sub, Op::Add]);
    // The local id, the load, the team's sum and the store.
    assert_eq!(kernel.body.len(), ops.len() + 4);
}

#[test]
fn cheap_terms_are_copied_and_costly_ones_are_not() {
    let copies = |text: &str| count(&compile(text, &[("x", 256)]), 32, is_load);
    assert_eq!(copies(RASTRIGIN), 8);
    assert_eq!(copies(&format!("sum({}x{})", "sin(".repeat(20), ")".repeat(20))), 1);
}

#[test]
fn indices_proven_in_range_are_not_checked() {
    let is_check = |statement: &Statement| {
        match statement {
        Statement::Compute { op: Op::Select, arguments, .. } => arguments
            .iter()
            .any(|&a| matches!(a, Operand::Constant(ty, bits) if ty.is_float() && f32::from_bits(bits as u32).is_nan())),
        _ => false,
    }
    };
    let checks = |text| count(&compile(text, &[("x", 50)]), 1, is_check);
    for text in [
        "sum(x[i - 1] + x[(i + 1) % 50] + x[49 - i] + x[i//2] + x[-i] for i in range(50))",
        "sum(x[i]*x[j] for i in range(50) for j in range(i + 1, 50))",
        "sum(x[j] for i in range(50) for j in range(i, -1, -1))",
        "sum(x[7*i + j] + x[abs(i - j)] for i in range(7) for j in range(7))",
    ] {
        assert_eq!(checks(text), 0, "{text}");
    }
    assert_eq!(checks("x[x[0]]"), 1);
}

#[test]
fn an_element_is_read_once_and_a_reduction_is_done_once() {
    let formula = compile("a*x[0] + sin(x[0]*a) + x[-3]^2", &[("x", 3), ("a", 1)]);
    assert_eq!(count(&formula, 1, is_load), 2);
    let formula = compile("sum((x - mean(x))^2) + mean(x)", &[("x", 100)]);
    assert_eq!(
        count(&formula, 8, |statement| matches!(statement, Statement::Collective { .. })),
        2
    );
}

#[test]
fn work_grows_no_faster_than_the_job() {
    let linear = [
        "sum((x - mean(x))^2)",
        "sum(x[i]/sum(v^2 for v in x) for i in range(len(x)))",
        "s = 0; for v in x { s += v*max(x) }; s",
        "u = zeros(len(x)); for t in range(1, len(x)) { u[t] = u[t - 1] + x[t] }; sum(u)",
    ];
    let layer = "v = [sum(v*(i + 1)) for i in range(len(x))];";
    let layers = format!("v = x; {} sum(v)", layer.repeat(3));
    let quadratic = [&layers, "sum(x[i]*x[j] for i in range(len(x)) for j in range(i))"];
    for (texts, growth) in [(&linear[..], 10.0), (&quadratic, 100.0)] {
        for text in texts {
            let ratio = work(text, 600, 1) / work(text, 60, 1);
            assert!(is_close(ratio, growth, 0.15), "{text}: {ratio}");
        }
    }
}

#[test]
fn work_counts_triangles_idle_lanes_and_shuffles() {
    let pairs =
        |inner| work(&format!("sum(sin(x[i]*x[j]) for i in range(99) for j in {inner})"), 99, 1);
    for triangle in ["range(i)", "range(i + 1, 99)"] {
        assert!(is_close(pairs(triangle) / pairs("range(99)"), 0.5, 0.1), "{triangle}");
    }
    let term = work(RASTRIGIN, 64, 1) / 64.0;
    assert!(is_close(term, f64::from(Function::Cos.cost()) + 7.0, 0.1), "{term}");
    assert_eq!(work(RASTRIGIN, 33, 32), work(RASTRIGIN, 64, 32));
    assert_eq!(work(RASTRIGIN, 32, 32), term + 2.0 * 5.0);
    assert!(work("sum(x)", 2, 32) > work("sum(x)", 2, 2));
}

#[test]
fn shared_assignments_do_not_multiply() {
    let doubling = format!("a = x[0]; {} a", "a = a*0.5 + a*0.5;".repeat(200));
    assert!(work(&doubling, 1, 1) < 1000.0);

    let symbols = [("x", 60)];
    let x = inputs(&symbols, 3);
    type Neighbour = fn(usize) -> usize;
    let steps: [(&str, Neighbour); 2] =
        [("(i + 1) % 60", |i| (i + 1) % 60), ("(i*i + 7) % 60", |i| (i * i + 7) % 60)];
    for (index, neighbour) in steps {
        let step = format!("v = [(v[i - 1] + v[{index}])/2 for i in range(60)];");
        let formula = compile(&format!("v = x; {} v @ x", step.repeat(40)), &symbols);
        assert!(formula.work(1) < 1e6, "{index}: {}", formula.work(1));
        let step =
            |v: Vec<f64>, _| (0..60).map(|i| (v[(i + 59) % 60] + v[neighbour(i)]) / 2.0).collect();
        let expected = (0..40).fold(x[0].clone(), step).iter().zip(&x[0]).map(|(v, x)| v * x).sum();
        assert!(is_close(run::<f64>(&formula, &x, 4), expected, 1e-13), "{index}");
    }
}

#[test]
fn short_state_needs_no_memory() {
    let private = |length| {
        let text = "u = x; for t in range(9) { u += u[::-1]*u[0] }; sum(u)";
        compile(text, &[("x", length)]).private_elements()
    };
    assert_eq!([16, 17].map(private), [0, 34]);
}

#[test]
fn private_elements_are_what_the_kernel_declares() {
    for case in CORPUS {
        let formula = compile(case.text, case.symbols);
        let arrays = kernel::<f32>(&formula, case.symbols.len(), 1).arrays;
        let lengths = arrays.iter().map(|array| match array.space {
            Space::Private(length) => length,
            _ => 0,
        });
        assert_eq!(lengths.sum::<u32>(), formula.private_elements(), "{}", case.name);
    }
}

#[test]
fn names_do_not_reach_the_kernel() {
    let lowered = |x: &str, u: &str| {
        let text = format!("{u} = {x}; for t in range(3) {{ {u} *= {x} }}; sum({u})");
        kernel::<f32>(&compile(&text, &[(x, 20)]), 1, 4)
    };
    assert_eq!(lowered("x", "u"), lowered("größe", "__kernel"));
}
