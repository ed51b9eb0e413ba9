//! The definitions, by brute force. All objectives are minimised.

use zekit::pareto::Indicator;
pub use zekit_oracles::pareto::by_cells;

/// The hypervolume of a few finite points, by inclusion and exclusion.
pub fn by_subsets(points: &[Vec<f64>], reference: &[f64]) -> f64 {
    let term = |subset: u32| {
        let members = || (0..).zip(points).filter(|(row, _)| subset >> row & 1 == 1);
        let side = |(at, &limit): (usize, &f64)| {
            members().map(|(_, point)| limit - point[at]).fold(f64::INFINITY, f64::min).max(0.0)
        };
        let sign = if subset.count_ones() % 2 == 1 { 1.0 } else { -1.0 };
        sign * reference.iter().enumerate().map(side).product::<f64>()
    };
    (1..1 << points.len()).map(term).sum()
}

pub fn indicator(indicator: Indicator, points: &[Vec<f64>], reference_set: &[Vec<f64>]) -> f64 {
    let gap = |a: &Vec<f64>, r: &Vec<f64>| {
        let excess = a.iter().zip(r).map(|(a, r)| if a == r { 0.0 } else { a - r });
        match indicator {
            Indicator::AdditiveEpsilon => excess.fold(f64::NEG_INFINITY, f64::max),
            Indicator::IgdPlus => excess.fold(0.0, |norm, it| it.max(0.0).hypot(norm)),
            _ => excess.fold(0.0, f64::hypot),
        }
    };
    let (targets, others) =
        if indicator == Indicator::Gd { (points, reference_set) } else { (reference_set, points) };
    let least = |target| others.iter().map(|it| gap(it, target)).fold(f64::INFINITY, f64::min);
    match indicator {
        Indicator::AdditiveEpsilon => targets.iter().map(least).fold(f64::NEG_INFINITY, f64::max),
        _ => targets.iter().map(least).sum::<f64>() / targets.len() as f64,
    }
}
