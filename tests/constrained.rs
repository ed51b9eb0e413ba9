//! With its defaults, `auto` solves the constrained problems g01 to g13 of CEC 2006 (Liang and
//! others), and the pressure vessel with plates of whole sixteenths (Sandgren, 1990).

use zekit::Device;
use zekit::optimize::{Optimizer, Problem};

const SEEDS: u32 = 10;
const TOLERANCE: f64 = 1e-4;

/// `bounds` gives runs of coordinates of `x`: how many, and their range.
fn problem(bounds: &[(usize, f64, f64)], objective: &str, constraints: &[&str]) -> Problem {
    let each = || bounds.iter().flat_map(|&(count, lower, upper)| vec![(lower, upper); count]);
    let (lower, upper): (Vec<f64>, Vec<f64>) = each().unzip();
    let mut problem = Problem::new();
    problem.add_variable("x", lower.len(), 0.0, 1.0).unwrap();
    problem.set_bounds("x", &lower, &upper).unwrap();
    with_formulas(problem, objective, constraints)
}

fn with_formulas(mut problem: Problem, objective: &str, constraints: &[&str]) -> Problem {
    problem.add_objective(objective).unwrap();
    constraints.iter().for_each(|constraint| problem.add_constraint(constraint).unwrap());
    problem
}

#[track_caller]
fn check(problem: &Problem, optimum: f64) {
    let solves = |seed: u32| {
        let run = Optimizer::new(Some(&Device::host().unwrap()), problem, "auto").unwrap();
        run.set("evaluations", 500_000.0).unwrap();
        run.set("target", optimum + TOLERANCE).unwrap();
        run.set("seed", seed.into()).unwrap();
        run.run().unwrap();
        let best = run.best().unwrap();
        println!("seed {seed}: {} after {} evaluations", best.value, run.progress().evaluations);
        // Beating the published optimum would show that the problem is not the published one.
        best.is_feasible() && (best.value - optimum).abs() <= TOLERANCE
    };
    let misses: Vec<u32> = (0..SEEDS).filter(|&seed| !solves(seed)).collect();
    assert!(misses.len() <= 1, "seeds {misses:?} miss {optimum}");
}

#[test]
fn g01() {
    let constraints = [
        "2*x[0] + 2*x[1] + x[9] + x[10] <= 10",
        "2*x[0] + 2*x[2] + x[9] + x[11] <= 10",
        "2*x[1] + 2*x[2] + x[10] + x[11] <= 10",
        "x[9] <= 8*x[0]",
        "x[10] <= 8*x[1]",
        "x[11] <= 8*x[2]",
        "x[9] <= 2*x[3] + x[4]",
        "x[10] <= 2*x[5] + x[6]",
        "x[11] <= 2*x[7] + x[8]",
    ];
    let bounds = [(9, 0.0, 1.0), (3, 0.0, 100.0), (1, 0.0, 1.0)];
    check(&problem(&bounds, "5*sum(x[:4] - x[:4]^2) - sum(x[4:])", &constraints), -15.0);
}

#[test]
fn g02() {
    let objective = "-abs(sum(cos(x)^4) - 2*prod(cos(x)^2)) / sqrt(sum(arange(1, 21)*x^2))";
    let constraints = ["prod(x) >= 0.75", "sum(x) <= 150"];
    check(&problem(&[(20, 0.0, 10.0)], objective, &constraints), -0.803_619_104_1);
}

#[test]
fn g03() {
    check(&problem(&[(10, 0.0, 1.0)], "-1e5*prod(x)", &["sum(x^2) == 1"]), -1.000_500_1);
}

#[test]
fn g04() {
    let u = "85.334407 + 0.0056858*x[1]*x[4] + 0.0006262*x[0]*x[3] - 0.0022053*x[2]*x[4]";
    let v = "80.51249 + 0.0071317*x[1]*x[4] + 0.0029955*x[0]*x[1] + 0.0021813*x[2]^2";
    let w = "9.300961 + 0.0047026*x[2]*x[4] + 0.0012547*x[0]*x[2] + 0.0019085*x[2]*x[3]";
    let sides = [(u, 0, 92), (v, 90, 110), (w, 20, 25)].map(|(middle, least, most)| {
        [format!("{middle} >= {least}"), format!("{middle} <= {most}")]
    });
    let constraints: Vec<&str> = sides.iter().flatten().map(String::as_str).collect();
    let objective = "5.3578547*x[2]^2 + 0.8356891*x[0]*x[4] + 37.293239*x[0] - 40792.141";
    let bounds = [(1, 78.0, 102.0), (1, 33.0, 45.0), (3, 27.0, 45.0)];
    check(&problem(&bounds, objective, &constraints), -30_665.538_671_783);
}

#[test]
fn g05() {
    let constraints = [
        "x[2] - x[3] <= 0.55",
        "x[3] - x[2] <= 0.55",
        "1000*sin(-x[2] - 0.25) + 1000*sin(-x[3] - 0.25) + 894.8 == x[0]",
        "1000*sin(x[2] - 0.25) + 1000*sin(x[2] - x[3] - 0.25) + 894.8 == x[1]",
        "1000*sin(x[3] - 0.25) + 1000*sin(x[3] - x[2] - 0.25) + 1294.8 == 0",
    ];
    let objective = "3*x[0] + 1e-6*x[0]^3 + 2*x[1] + 2e-6/3*x[1]^3";
    let bounds = [(2, 0.0, 1200.0), (2, -0.55, 0.55)];
    check(&problem(&bounds, objective, &constraints), 5_126.496_714_007);
}

#[test]
fn g06() {
    let constraints =
        ["(x[0] - 5)^2 + (x[1] - 5)^2 >= 100", "(x[0] - 6)^2 + (x[1] - 5)^2 <= 82.81"];
    let bounds = [(1, 13.0, 100.0), (1, 0.0, 100.0)];
    check(&problem(&bounds, "(x[0] - 10)^3 + (x[1] - 20)^3", &constraints), -6_961.813_875_58);
}

#[test]
fn g07() {
    let objective = "x[0]^2 + x[1]^2 + x[0]*x[1] - 14*x[0] - 16*x[1] + 45 + \
                     sum([1, 4, 1, 2, 5, 7, 2, 1]*(x[2:] - [10, 5, 3, 1, 0, 11, 10, 7])^2)";
    let constraints = [
        "4*x[0] + 5*x[1] - 3*x[6] + 9*x[7] <= 105",
        "10*x[0] - 8*x[1] - 17*x[6] + 2*x[7] <= 0",
        "-8*x[0] + 2*x[1] + 5*x[8] - 2*x[9] <= 12",
        "3*(x[0] - 2)^2 + 4*(x[1] - 3)^2 + 2*x[2]^2 - 7*x[3] <= 120",
        "5*x[0]^2 + 8*x[1] + (x[2] - 6)^2 - 2*x[3] <= 40",
        "x[0]^2 + 2*(x[1] - 2)^2 - 2*x[0]*x[1] + 14*x[4] - 6*x[5] <= 0",
        "0.5*(x[0] - 8)^2 + 2*(x[1] - 4)^2 + 3*x[4]^2 - x[5] <= 30",
        "-3*x[0] + 6*x[1] + 12*(x[8] - 8)^2 - 7*x[9] <= 0",
    ];
    check(&problem(&[(10, -10.0, 10.0)], objective, &constraints), 24.306_209_068);
}

#[test]
fn g08() {
    let objective = "-sin(2*pi*x[0])^3*sin(2*pi*x[1]) / (x[0]^3*(x[0] + x[1]))";
    let constraints = ["x[0]^2 + 1 <= x[1]", "1 + (x[1] - 4)^2 <= x[0]"];
    check(&problem(&[(2, 0.0, 10.0)], objective, &constraints), -0.095_825_041_4);
}

#[test]
fn g09() {
    let objective = "(x[0] - 10)^2 + 5*(x[1] - 12)^2 + x[2]^4 + 3*(x[3] - 11)^2 + 10*x[4]^6 + \
                     7*x[5]^2 + x[6]^4 - 4*x[5]*x[6] - 10*x[5] - 8*x[6]";
    let constraints = [
        "2*x[0]^2 + 3*x[1]^4 + x[2] + 4*x[3]^2 + 5*x[4] <= 127",
        "7*x[0] + 3*x[1] + 10*x[2]^2 + x[3] - x[4] <= 282",
        "23*x[0] + x[1]^2 + 6*x[5]^2 - 8*x[6] <= 196",
        "4*x[0]^2 + x[1]^2 - 3*x[0]*x[1] + 2*x[2]^2 + 5*x[5] - 11*x[6] <= 0",
    ];
    check(&problem(&[(7, -10.0, 10.0)], objective, &constraints), 680.630_057_374);
}

#[test]
fn g10() {
    let constraints = [
        "0.0025*(x[3] + x[5]) <= 1",
        "0.0025*(x[4] + x[6] - x[3]) <= 1",
        "0.01*(x[7] - x[4]) <= 1",
        "100*x[0] - x[0]*x[5] + 833.33252*x[3] <= 83333.333",
        "x[1]*x[3] - x[1]*x[6] - 1250*x[3] + 1250*x[4] <= 0",
        "x[2]*x[4] - x[2]*x[7] - 2500*x[4] + 1250000 <= 0",
    ];
    let bounds = [(1, 100.0, 1e4), (2, 1e3, 1e4), (5, 10.0, 1e3)];
    check(&problem(&bounds, "sum(x[:3])", &constraints), 7_049.248_020_529);
}

#[test]
fn g11() {
    check(&problem(&[(2, -1.0, 1.0)], "x[0]^2 + (x[1] - 1)^2", &["x[1] == x[0]^2"]), 0.7499);
}

/// Feasible within any of 729 balls, and so within the nearest. The optimum is the centre of the
/// box, which `auto` tries first, so a lopsided box is solved too.
#[test]
fn g12() {
    let constraints = ["sum((x - clip(round(x), 1, 9))^2) <= 0.0625"];
    for upper in [10.0, 13.0] {
        check(&problem(&[(3, 0.0, upper)], "0.01*sum((x - 5)^2) - 1", &constraints), -1.0);
    }
}

#[test]
fn g13() {
    let constraints = ["sum(x^2) == 10", "x[1]*x[2] == 5*x[3]*x[4]", "x[0]^3 + x[1]^3 == -1"];
    let bounds = [(2, -2.3, 2.3), (3, -3.2, 3.2)];
    check(&problem(&bounds, "exp(prod(x))", &constraints), 0.053_941_514);
}

#[test]
fn pressure_vessel() {
    let mut vessel = Problem::new();
    for plate in ["shell", "head"] {
        vessel.add_variable(plate, 1, 1.0, 99.0).unwrap();
        vessel.set_integer(plate).unwrap();
    }
    for size in ["r", "l"] {
        vessel.add_variable(size, 1, 10.0, 200.0).unwrap();
    }
    let objective = "s = shell/16; 0.6224*s*r*l + 1.7781*head/16*r^2 + 3.1661*s^2*l + 19.84*s^2*r";
    let constraints = [
        "shell/16 >= 0.0193*r",
        "head/16 >= 0.00954*r",
        "pi*r^2*l + 4/3*pi*r^3 >= 1296000",
        "l <= 240",
    ];
    check(&with_formulas(vessel, objective, &constraints), 6_059.714_335);
}
