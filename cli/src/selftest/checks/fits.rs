//! A batch of fits must find the parameters that made its data, with the CPU's bits.

use zekit::fit::Fit;
use zekit::optimize::Precision;
use zekit::{Device, Result};

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{near, scattered};

const SETS: usize = 67;

pub fn add(list: &mut List) {
    in_both!(list, "a batch without a start", batch);
}

/// `a`, `k` and `c` of each set.
fn truth(sets: usize) -> Vec<f64> {
    let draws = scattered::<f64>(1, 3 * sets, 1.0).into_iter();
    draws.zip([4.0, 1.5, 0.0].into_iter().cycle()).map(|(draw, middle)| middle + draw).collect()
}

pub fn decays(device: &Device, precision: Precision, sets: usize) -> Result<Fit> {
    let (x, truth) = (Vec::from_iter((0..23).map(|row| f64::from(row) / 4.0)), truth(sets));
    let curve = |&[a, k, c]: &[f64; 3]| x.iter().map(move |x| a * (-k * x).exp() + c);
    let mut fit = Fit::new(Some(device), "y = a*exp(-k*x) + c");
    fit.add_parameter("a", 1, f64::NEG_INFINITY, f64::INFINITY)?;
    fit.add_parameter("k", 1, 0.01, 20.0)?;
    fit.add_parameter("c", 1, f64::NEG_INFINITY, f64::INFINITY)?;
    fit.set_data("x", &x, 1)?;
    fit.set_data("y", &Vec::from_iter(truth.as_chunks().0.iter().flat_map(curve)), sets)?;
    fit.set_text("precision", precision.name())?;
    Ok(fit)
}

fn batch<T: Number>(subject: &Subject) -> Verdict {
    let solve = |device: &Device| {
        let mut fit = decays(device, T::PRECISION, SETS)?;
        fit.run()?;
        let solution = fit.solution()?;
        Ok(Vec::from_iter((0..SETS).flat_map(|set| solution.estimate(set).parameters)))
    };
    let found = solve(&subject.device)?;
    near("parameters", &found, truth(SETS).into_iter().map(|it| (it, T::EPSILON.sqrt())))?;
    subject.matches_twin("parameters", &found, solve)
}
