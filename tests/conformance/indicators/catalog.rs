//! The catalog's kernels for fronts.

use zekit::pareto::Indicator;

use super::{exact, narrowed, plain, sphere};
use crate::catalog::{load, run};
use crate::devices;

#[test]
fn distances_to_a_set_follow_their_equations() {
    let rows = sphere(37 + 300, 3);
    let (points, targets) = rows.split_at(37);
    for (name, indicator) in
        [("min_distance_to_set", Indicator::Igd), ("igd_plus", Indicator::IgdPlus)]
    {
        for device in devices() {
            let buffers = [&narrowed(points)[..], &narrowed(targets), &[-1.0; 300]];
            let [.., found] = run(&load(&device, name), buffers, &[37, 3, 300]);
            for (found, target) in found.into_iter().zip(targets.chunks(1)) {
                let expected = plain::indicator(indicator, points, target);
                assert!(
                    (f64::from(found) - expected).abs() < 1e-6,
                    "{name}: {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn the_mean_of_the_samples_is_near_the_hypervolume() {
    const SAMPLES: usize = 10_001;
    let (points, mut first) = (sphere(37, 3), None);
    for device in devices() {
        let kernel = load(&device, "monte_carlo_hypervolume");
        let sample = |seed| {
            let buffers =
                [&narrowed(&points)[..], &[-0.25, 0.0, 0.0], &[1.25; 3], &[-1.0; SAMPLES]];
            run(&kernel, buffers, &[37, 3, SAMPLES as u32, seed])[3].clone()
        };
        let found = sample(1);
        let mean = found.iter().copied().map(f64::from).sum::<f64>() / SAMPLES as f64;
        // Four standard errors.
        assert!((mean - exact(&points, &[1.25; 3]).0).abs() < 0.047, "{mean}");
        assert!(sample(2) != found && *first.get_or_insert(found.clone()) == found);
    }
}
