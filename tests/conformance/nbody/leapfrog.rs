//! The integrator, against plain loops and Kepler's orbit.

use std::f64::consts::TAU;

use zekit::Workspace;
use zekit::nbody::{Force, Scalar};

use super::plain::{System, able, gravity, wide};
use super::{UNITS, crowd, repulsion};
use crate::{devices, workspaces};

fn state<T: Scalar>(system: &System<T>) -> Vec<f64> {
    [wide(&system.positions), wide(&system.velocities)].concat()
}

#[test]
fn a_run_follows_plain_loops_however_it_is_split() {
    fn compare<T: Scalar>(force: Force, count: usize, workspaces: &[Workspace<'_>]) {
        let start = System::<T>::random(force, count, [1.0, 1.0, 1.0 / count as f64]);
        let mut plain = start.plain();
        (0..5).for_each(|_| plain.leapfrog(0.0625));
        let expected = [plain.positions, plain.velocities].concat();
        let tolerance = if T::IS_DOUBLE { 1e-13 } else { 2e-5 };
        for (workspace, context) in able::<T>(workspaces) {
            let (mut whole, mut split) = (start.clone(), start.clone());
            whole.run_by(workspace, 0.0625, 5);
            [2, 0, 1, 2].into_iter().for_each(|steps| split.run_by(workspace, 0.0625, steps));
            assert!(state(&whole) == state(&split), "{count} bodies, {context}");
            let is_near = |(a, b): (f64, f64)| (a - b).abs() < tolerance;
            let mut pairs = state(&whole).into_iter().zip(expected.iter().copied());
            assert!(pairs.all(is_near), "{count} bodies, {context}");
        }
    }
    let workspaces = workspaces();
    for count in [1, 2, 9, 16, 127, 128, 129, 257] {
        compare::<f32>(gravity(1.0, 0.125), count, &workspaces);
    }
    for count in [3, 130] {
        compare::<f64>(repulsion(1.0, 0.125), count, &workspaces);
    }
}

#[test]
fn a_run_that_is_long_enough_to_be_replayed_has_the_same_bits() {
    let start = System::<f32>::random(gravity(1.0, 0.125), 129, [1.0, 1.0, 0.01]);
    for device in devices() {
        let (workspace, mut whole, mut split) =
            (Workspace::new(Some(&device)), start.clone(), start.clone());
        whole.run_by(&workspace, 1e-3, 1100);
        (0..2).for_each(|_| split.run_by(&workspace, 1e-3, 550));
        assert!(state(&whole) == state(&split) && state(&whole) != state(&start));
    }
}

#[test]
fn a_crowd_is_kicked_by_its_accelerations() {
    for (workspace, context) in able::<f32>(&workspaces()) {
        let count = crowd(workspace.device().unwrap());
        let start = System::<f32>::random(gravity(1.0, 0.0), count, UNITS);
        let mut end = start.clone();
        end.run_by(workspace, 0.125, 1);
        let [before, after] = [&start, &end].map(|system| system.accelerations_by(workspace));
        for at in 0..before.len() {
            let midway = before[at].mul_add(0.0625, start.velocities[at]);
            assert_eq!(end.positions[at], midway.mul_add(0.125, start.positions[at]), "{context}");
            assert_eq!(end.velocities[at], after[at].mul_add(0.0625, midway), "{context}");
        }
    }
}

#[test]
fn splitting_changes_no_bit_while_a_system_outgrows_its_units() {
    let positions = [0.0, 0.0, 0.0, 1e-12, 0.0, 0.0];
    let mut start = System::<f32>::new(gravity(1e-3, 0.0), &positions, &[1e-20; 2]);
    start.velocities[4] = 1e8;
    for (workspace, context) in able::<f32>(&workspaces()) {
        let (mut whole, mut split) = (start.clone(), start.clone());
        whole.run_by(workspace, 1.0, 40);
        (0..8).for_each(|_| split.run_by(workspace, 1.0, 5));
        assert!(state(&whole) == state(&split) && whole.positions[4] > 3.9e9, "{context}");
    }
}

/// The worst relative error in the energy of an orbit of eccentricity 0.5 and period 2π.
fn orbit_error(workspace: &Workspace<'_>, periods: u64, steps: u64) -> f64 {
    // At pericentre, the two are 0.5 apart and pass at the square root of 3.
    let positions = [-0.125, 0.0, 0.0, 0.375, 0.0, 0.0];
    let mut system = System::<f64>::new(gravity(1.0, 0.0), &positions, &[0.75, 0.25]);
    (system.velocities[1], system.velocities[4]) = (-0.25 * 3_f64.sqrt(), 0.75 * 3_f64.sqrt());
    let exact = -0.75 * 0.25 / 2.0;
    let errors = (0..periods * 4).map(|_| {
        system.run_by(workspace, TAU / steps as f64, steps / 4);
        (system.energy_by(workspace).iter().sum::<f64>() / exact - 1.0).abs()
    });
    let worst = errors.max_by(f64::total_cmp).unwrap();
    assert!((system.positions[3] - 0.375).hypot(system.positions[4]) < 0.01);
    worst
}

#[test]
fn an_eccentric_orbit_keeps_its_energy_for_a_hundred_periods() {
    let workspaces: Vec<_> = devices().iter().map(|device| Workspace::new(Some(device))).collect();
    for (workspace, context) in able::<f64>(&workspaces) {
        let error = orbit_error(workspace, 100, 20_000);
        assert!(error < 1e-6, "{context}: {error:e}");
    }
}

#[test]
fn halving_the_step_quarters_the_error() {
    for (workspace, context) in able::<f64>(&workspaces()) {
        let ratio = orbit_error(workspace, 1, 1000) / orbit_error(workspace, 1, 2000);
        assert!((ratio - 4.0).abs() < 0.01, "{context}: {ratio}");
    }
}
