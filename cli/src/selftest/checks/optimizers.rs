//! Each algorithm must find a known optimum, report its true value, and give the CPU's bits.

use std::f64::consts::TAU;

use zekit::optimize::{Optimizer, Precision, Problem};
use zekit::{Device, Result};
use zekit_oracles::pareto::answers;

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, require};

pub fn add(list: &mut List) {
    for algorithm in ["pso", "de", "firefly", "lshade", "cmaes", "auto"] {
        in_both!(list, algorithm, single, algorithm, [32, 80]);
    }
    in_both!(list, "pso in many groups", single, "pso", [4001, 12]);
    for algorithm in ["nsga2", "nsga3"] {
        in_both!(list, algorithm, several, algorithm);
    }
}

pub fn optimizer(
    device: &Device,
    problem: &Problem,
    algorithm: &str,
    precision: Precision,
    [population, generations]: [u32; 2],
) -> Result<Optimizer> {
    let optimizer = Optimizer::new(Some(device), problem, algorithm)?;
    optimizer.set_text("precision", precision.name())?;
    optimizer.set("population", population.into())?;
    optimizer.set("generations", generations.into())?;
    Ok(optimizer)
}

fn problem(objectives: &[&str]) -> Result<Problem> {
    let mut problem = Problem::new();
    problem.add_variable("x", 3, -2.0, 3.0)?;
    objectives.iter().try_for_each(|text| problem.add_objective(text))?;
    Ok(problem)
}

/// A bowl with ripples, whose least value is 0, where every coordinate is 1.
fn single<T: Number>(subject: &Subject, algorithm: &str, size: [u32; 2]) -> Verdict {
    let problem = problem(&["sum((x - 1)^2 + (1 - cos(2*pi*x))/20)"])?;
    let solve = |device: &Device| {
        let optimizer = optimizer(device, &problem, algorithm, T::PRECISION, size)?;
        let best = optimizer.run().and_then(|_| optimizer.best())?;
        Ok([best.x, vec![best.value]].concat())
    };
    let found = solve(&subject.device)?;
    let (x, value) = found.split_at(3);
    let plain = x.iter().map(|x| (x - 1.0).powi(2) + (1.0 - (TAU * x).cos()) / 20.0).sum();
    near("the value", value, [(plain, 4.0 * T::EPSILON)])?;
    near("x", x, [(1.0, 0.03); 3])?;
    subject.matches_twin("x and the value", &found, solve)
}

/// The squared distances from two corners of a cube. Their roots add up to its diagonal on the
/// true front, and to more elsewhere.
fn several<T: Number>(subject: &Subject, algorithm: &str) -> Verdict {
    let problem = problem(&["sum(x^2)", "sum((x - 1)^2)"])?;
    let solve = |device: &Device| {
        let optimizer = optimizer(device, &problem, algorithm, T::PRECISION, [37, 30])?;
        optimizer.run().and_then(|_| optimizer.front())
    };
    let front = solve(&subject.device)?;
    let plain = |x: &[f64]| [0.0, 1.0].map(|at| x.iter().map(|x| (x - at).powi(2)).sum::<f64>());
    let expected = front.x.chunks(3).flat_map(plain).map(|it| (it, 4.0 * T::EPSILON * it));
    near("values", &front.values, expected)?;
    let ranks = answers(&front.values, 2).ranks;
    require(ranks.len() > 20, || format!("the front has only {} points", ranks.len()))?;
    require(ranks.iter().all(|&rank| rank == 0), || "the front has a dominated point".into())?;
    let detour = front.values.iter().map(|it| it.sqrt()).sum::<f64>() / ranks.len() as f64;
    near("the mean way between the corners", &[detour], [(3_f64.sqrt(), 0.1)])?;
    subject.matches_twin("values", &front.values, |cpu| Ok(solve(cpu)?.values))
}
