//! N-body forces and energy, against REBOUND's values and plain loops.

mod leapfrog;
mod plain;

use serde_json::Value;
use zekit::nbody::{Force, Law, Scalar};
use zekit::runtime::{Argument, Grid, Work};
use zekit::workspace::Tuning;
use zekit::{Device, Workspace, catalog};

use crate::support::assert_refused;
use crate::{allocations, devices, label, tuned_workspaces, workspaces};
use plain::{System, able, gravity, wide};

const G: f64 = 6.6743e-11;
const SUN: f64 = 1.9885e30;
const UNITS: [f64; 3] = [1.0; 3];

fn repulsion(constant: f64, softening: f64) -> Force {
    Force { law: Law::Repulsion, constant, softening }
}

#[test]
fn accelerations_match_rebound() {
    fn compare<T: Scalar>(case: &Value, workspaces: &[Workspace<'_>], tolerance: f64) {
        let rows = |key: &str| serde_json::from_value::<Vec<[f64; 3]>>(case[key].clone()).unwrap();
        let masses: Vec<f64> = serde_json::from_value(case["mass"].clone()).unwrap();
        let force = gravity(case["G"].as_f64().unwrap(), case["softening"].as_f64().unwrap());
        let system = System::<T>::new(force, rows("position").as_flattened(), &masses);
        for (workspace, context) in able::<T>(workspaces) {
            let found = wide(&system.accelerations_by(workspace));
            for (found, expected) in found.chunks(3).zip(rows("acceleration")) {
                let length = expected.iter().map(|it| it * it).sum::<f64>().sqrt();
                let is_near = |(a, b): (&f64, f64)| (a - b).abs() <= tolerance * length;
                assert!(found.iter().zip(expected).all(is_near), "{context}: {found:?}");
            }
        }
    }
    let file: Value = serde_json::from_str(include_str!("../../reference/nbody.json")).unwrap();
    let (cases, workspaces) = (file["cases"].as_array().unwrap(), workspaces());
    assert_eq!(cases.len(), 3);
    for case in cases {
        compare::<f32>(case, &workspaces, 3e-6);
        compare::<f64>(case, &workspaces, 1e-14);
    }
}

#[test]
fn counts_around_every_boundary_match_plain_loops() {
    let workspaces = workspaces();
    // Vectors, runs, batches, groups, the kernels' tiles, and the host's numbers of tiles.
    let edges = [1, 4, 7, 16, 32, 64, 128, 256, 512, 768, 1024];
    for count in edges.into_iter().flat_map(|edge| edge - 1..=edge + 1) {
        let softening = if count % 2 == 0 { 0.0 } else { 0.031_25 };
        System::<f32>::random(gravity(1.5, softening), count, UNITS).check(&workspaces);
        if count < 600 {
            System::<f64>::random(gravity(1.5, softening), count, UNITS).check(&workspaces);
            System::<f32>::random(repulsion(0.7, softening), count, UNITS).check(&workspaces);
        }
        if count < 300 {
            System::<f64>::random(repulsion(0.7, softening), count, UNITS).check(&workspaces);
        }
    }
}

/// Enough bodies that each pair is met once, wherever that can be done.
fn crowd(device: &Device) -> usize {
    let properties = device.properties();
    match device.cores() {
        None if properties.has_forward_progress => 1024 * properties.compute_units as usize - 77,
        _ => 4700,
    }
}

#[test]
fn a_crowd_matches_plain_loops_and_keeps_its_momentum() {
    fn compare<T: Scalar>(force: Force, workspaces: &[Workspace<'_>]) {
        for (workspace, context) in able::<T>(workspaces) {
            let system = System::<T>::random(force, crowd(workspace.device().unwrap()), UNITS);
            let found = system.accelerations_by(workspace);
            system.assert_accelerations(&found, &context);
            // The sample misses most bodies, but any that is wrong breaks Newton's third law.
            let found = wide(&found);
            let rows = found.chunks(force.law.dimensions() as usize);
            let pulls: Vec<_> = rows.zip(wide(&system.masses)).map(|(a, m)| a[1] * m).collect();
            let size: f64 = pulls.iter().map(|pull| pull.abs()).sum();
            assert!(pulls.iter().sum::<f64>().abs() < 1e-7 * size, "{context}");
        }
    }
    let workspaces = workspaces();
    compare::<f32>(gravity(1.0, 0.0), &workspaces);
    compare::<f64>(repulsion(1.0, 0.01), &workspaces);
}

#[test]
fn coincident_bodies_add_nothing() {
    let workspaces = workspaces();
    for (count, softening) in [(2, 0.0), (2, 0.5), (40, 0.0), (40, 1e-30)] {
        for place in [0.0, 1.0, -3e38] {
            for force in [gravity(1.0, softening), repulsion(1.0, softening)] {
                let positions = vec![place; count * force.law.dimensions() as usize];
                let system = System::<f32>::new(force, &positions, &vec![1e30; count]);
                for (workspace, context) in able::<f32>(&workspaces) {
                    assert!(
                        system.accelerations_by(workspace).iter().all(|&a| a == 0.0),
                        "{context}"
                    );
                    assert!(
                        softening > 0.0 || system.energy_by(workspace) == [0.0; 2],
                        "{context}"
                    );
                }
            }
        }
    }
}

#[test]
fn si_units_work_in_f32() {
    let (workspaces, pluto) = (workspaces(), [0.0, 0.0, 0.0, 4.4e12, -3.7e12, 1.3e12]);
    let pair = |masses: [f64; 2]| System::<f32>::new(gravity(G, 0.0), &pluto, &masses);
    let systems = [
        pair([SUN, 1.303e22]),
        pair([SUN, 478.0]),
        pair([SUN, 0.0]),
        // Star clusters of a galaxy, with and without softening; and atoms.
        System::random(gravity(G, 0.0), 300, [5e20, 2e5, 1e36]),
        System::random(gravity(G, 2_f64.powi(60)), 300, [5e20, 2e5, 1e36]),
        System::random(gravity(G, 0.0), 300, [1e-9, 500.0, 2e-26]),
        // Megaparsecs, kilograms and seconds, where f32 cannot hold the constant.
        System::random(gravity(2.27e-78, 0.0), 30, [1e-6, 1e-18, 1e37]),
        // The ends of the range.
        System::random(gravity(1e40, 0.0), 30, [3e38, 3e38, 1e38]),
        System::random(gravity(1e-40, 0.0), 30, [1e-34, 1e-30, 1e-34]),
        System::random(repulsion(1.0, 0.0), 30, [1e25, 1.0, 1e20]),
        System::random(repulsion(1.0, 0.0), 30, [1e-25, 1.0, 1e-20]),
    ];
    systems.iter().for_each(|system| system.check(&workspaces));
}

#[test]
fn close_pairs_keep_their_accuracy() {
    let (workspaces, next) = (workspaces(), f64::from(1000_f32.next_up()));
    for spectators in [0, 20] {
        // One ulp apart; and a millimetre apart, with a third body a light year away.
        for [a, b, far] in [[1000.0, next, -1000.0], [0.0, 1e-3, 1e16]] {
            let mut positions = vec![a, 0.0, 0.0, b, 0.0, 0.0];
            positions
                .extend((0..=spectators).flat_map(|it| [far, far * f64::from(it) / 32.0, 0.0]));
            let masses = vec![1.0; positions.len() / 3];
            System::<f32>::new(gravity(1.0, 0.0), &positions, &masses).check(&workspaces);
        }
    }
}

#[test]
fn a_number_that_is_not_finite_makes_every_result_nan() {
    let workspaces = workspaces();
    for (count, bad) in [(3, f32::NAN), (300, f32::INFINITY)] {
        for in_masses in [false, true] {
            let mut system = System::<f32>::random(gravity(1.0, 0.1), count, UNITS);
            let array = if in_masses { &mut system.masses } else { &mut system.positions };
            *array.last_mut().unwrap() = bad;
            for (workspace, context) in able::<f32>(&workspaces) {
                assert!(system.accelerations_by(workspace).iter().all(|a| a.is_nan()), "{context}");
                let [kinetic, potential] = system.energy_by(workspace);
                assert!(potential.is_nan() && kinetic.is_nan() == in_masses, "{context}");
            }
        }
    }
}

#[test]
fn past_the_range_results_are_nan_and_never_wrong() {
    let workspaces = workspaces();
    let line = |[near, far]: [f64; 2], light, count: usize| {
        let mut positions = [far, 0.0, 0.0].repeat(count);
        (positions[0], positions[3 * (count - 1)]) = (0.0, near);
        let mut masses = vec![light; count];
        (masses[0], masses[count - 1]) = (1.0, 1.0);
        System::<f32>::new(gravity(1.0, 0.0), &positions, &masses)
    };
    for (workspace, context) in able::<f32>(&workspaces) {
        for (places, light, count) in
            [([1.0, 1e16], 1e-30, 3), ([1e-30, 1e30], 1.0, 3), ([1.0, 1e30], 1.0, 300)]
        {
            let mut system = line(places, light, count);
            let found = system.accelerations_by(workspace);
            let lost = (0..count).filter(|body| found[3 * body].is_nan());
            assert!(lost.eq([0, count - 1]), "{places:?}, {context}");
            if count == 3 {
                assert!(system.energy_by(workspace)[1].is_nan(), "{places:?}, {context}");
                system.run_by(workspace, 1.0, 1);
                assert!(system.velocities.iter().all(|v| v.is_nan()), "{places:?}, {context}");
            }
        }
        let dust = line([1.0, 2.0], 1e-37, 3).accelerations_by(workspace);
        assert!(dust.iter().all(|a| a.is_nan()), "{context}");
        let faint = System { force: gravity(1.0, 1e-30), ..line([0.0, 1.0], 1.0, 3) };
        assert!(faint.energy_by(workspace)[1].is_nan(), "{context}");
    }
    // The ends of the range; and a tiny coordinate that brings no two bodies close.
    line([1.0, 1e20], 1.0, 3).check(&workspaces);
    line([1.0, 1e9], 1e-34, 3).check(&workspaces);
    let askew = [0.0, 0.0, 0.0, 1.0, 1e-30, 0.0];
    System::<f32>::new(gravity(1.0, 0.0), &askew, &[1.0, 1e-34]).check(&workspaces);
}

#[test]
fn a_pair_that_is_too_close_is_found_in_a_crowd() {
    for (workspace, context) in able::<f32>(&workspaces()) {
        let count = crowd(workspace.device().unwrap());
        let mut system = System::<f32>::random(repulsion(1.0, 0.0), count, UNITS);
        system.positions[..2].copy_from_slice(&[0.0, 0.5]);
        system.positions[2 * count - 2..].copy_from_slice(&[1e-30, 0.5]);
        let found = system.accelerations_by(workspace);
        let lost = (0..count).filter(|body| found[2 * body].is_nan());
        assert!(lost.eq([0, count - 1]), "{context}");
    }
}

#[test]
fn a_mass_that_is_nan_spoils_the_kinetic_energy_at_rest() {
    let mut system = System::<f32>::random(gravity(1.0, 0.0), 2, UNITS);
    (system.velocities, system.masses[1]) = (Vec::new(), f32::NAN);
    for (workspace, context) in able::<f32>(&workspaces()) {
        assert!(system.energy_by(workspace)[0].is_nan(), "{context}");
    }
}

#[test]
fn a_run_that_is_too_long_to_record_is_refused() {
    let tuning = Tuning { interpret: true, ..Tuning::default() };
    let (device, force) = (crate::reference(), gravity(1.0, 0.0));
    let (workspace, mut recorder) = (Workspace::tuned(Some(&device), tuning), device.recorder());
    for (count, steps) in [(2, u64::MAX), (200, 1_000_000_000), (4700, u64::MAX)] {
        let [x, v, m] = [3, 3, 1].map(|it| device.upload(&vec![1_f32; it * count]).unwrap());
        let recorded = workspace.recorded(&mut recorder);
        let result = recorded.nbody_leapfrog::<f32>(force, &x, &v, &m, 1.0, steps);
        assert_refused(result, "to its 0: record less");
    }
    let buffer = device.upload(&[0_u32]).unwrap();
    let mut fill = || recorder.fill((&buffer, 0), 4, &[0; 4]);
    (0..1 << 20).for_each(|_| fill().unwrap());
    assert_refused(fill(), "at most 1048576");
}

#[test]
fn neither_threads_nor_slices_change_a_bit() {
    let results = |workspace: &Workspace<'_>, count| {
        let mut system = System::<f32>::random(gravity(1.0, 0.01), count, UNITS);
        system.run_by(workspace, 1e-3, 3);
        (system.accelerations_by(workspace), system.energy_by(workspace), system.velocities)
    };
    let [one, others @ ..] = [1, 2, 5].map(|threads| {
        results(&Workspace::new(Some(&Device::cpu(Some(threads), None).unwrap())), 1500)
    });
    assert!(others.iter().all(|other| *other == one));

    let brief = Tuning { launch_seconds: Some(1e-9), max_groups: Some(2), ..Tuning::default() };
    for (whole, sliced) in workspaces().iter().zip(tuned_workspaces(brief)) {
        for count in [2, 300] {
            let is_same = results(whole, count) == results(&sliced, count);
            assert!(is_same, "{count} bodies on {}", label(whole.device().unwrap()));
        }
    }
}

#[test]
fn a_recording_follows_data_of_any_magnitude() {
    let force = gravity(G, 0.0);
    let systems = [[1e20, 1.0, 1e36], [1e-9, 1.0, 1e-26]];
    let systems = systems.map(|units| System::<f32>::random(force, 200, units));
    for (workspace, context) in able::<f32>(&workspaces()) {
        let (device, mut found) = (workspace.device().unwrap(), vec![0.0_f32; 600]);
        let [positions, masses, output] =
            [600, 200, 600].map(|it| device.upload(&found[..it]).unwrap());
        let mut recorder = device.recorder();
        let recorded = workspace.recorded(&mut recorder);
        recorded.nbody_accelerations::<f32>(force, &positions, &masses, &output).unwrap();
        drop(recorded);
        let recording = recorder.finish().unwrap();
        for system in &systems {
            positions.write(0, &system.positions).unwrap();
            masses.write(0, &system.masses).unwrap();
            recording.run().unwrap();
            output.read(0, &mut found).unwrap();
            system.assert_accelerations(&found, &context);
        }
    }
}

#[test]
fn repeated_calls_allocate_nothing_and_scratch_is_small() {
    for device in crate::frugal_devices() {
        let (workspace, force) = (Workspace::new(Some(&device)), gravity(1.0, 0.01));
        let system = System::<f32>::random(force, 700, UNITS);
        let arrays = [&system.positions, &system.velocities, &system.masses];
        let [x, v, m] = arrays.map(|array| device.upload(array).unwrap());
        let energy = device.upload(&[0.0_f64; 2]).unwrap();
        let evaluate = || {
            workspace.nbody_accelerations::<f32>(force, &x, &m, &v).unwrap();
            workspace.nbody_energy::<f32>(force, &x, &v, &m, &energy).unwrap();
        };
        assert_eq!(allocations::when_repeated(&device, evaluate), 0, "{}", label(&device));
        assert!(workspace.scratch_bytes() < 1024, "{}", workspace.scratch_bytes());
        let run = || workspace.nbody_leapfrog::<f32>(force, &x, &v, &m, 1e-6, 2).unwrap();
        assert_eq!(allocations::when_repeated(&device, run), 0, "{}", label(&device));
    }
}

#[test]
fn arrays_of_the_wrong_length_are_refused() {
    let (workspace, masses, mut output) = (Workspace::shared(), [1.0_f32; 2], [0.0; 6]);
    let flat = workspace.nbody_accelerations(gravity(1.0, 0.0), &[0.0; 4], &masses, &mut output);
    assert_refused(flat, "`positions` must have 6 elements, not 4");
    let solid = workspace.nbody_accelerations(repulsion(1.0, 0.0), &[0.0; 4], &masses, &mut output);
    assert_refused(solid, "`accelerations` must have 4 elements, not 6");
    let slow =
        workspace.nbody_energy(gravity(1.0, 0.0), &output, &[0.0; 3], &masses, &mut [0.0; 2]);
    assert_refused(slow, "`velocities` must have 6 elements, not 3");
}

#[test]
fn the_catalog_matches_plain_loops_with_the_same_bits_everywhere() {
    let devices = devices();
    for (name, force, count, units) in [
        ("nbody_gravity", gravity(G as f32 as f64, 0.0), 1031, [5e20, 1.0, 1e36]),
        ("nbody_repulsion", repulsion(0.5, 0.125), 77, UNITS),
    ] {
        let system = System::<f32>::random(force, count, units);
        let floats = [force.constant, force.softening].map(|it| (it as f32).to_bits());
        let words = [count as u32, floats[0], floats[1]];
        let results = devices.iter().map(|device| {
            let mut found = vec![f32::NAN; system.positions.len()];
            let kernel = catalog::load(device, name, None).unwrap().kernel;
            let buffers =
                [&system.positions, &system.masses, &found].map(|it| device.upload(it).unwrap());
            let arguments = buffers.iter().map(|buffer| Argument::Buffer(buffer, 0));
            let arguments: Vec<_> = arguments.chain(words.iter().map(Argument::value)).collect();
            device.run(Work::launch(&kernel, Grid::linear(1), &arguments)).unwrap();
            buffers[2].read(0, &mut found).unwrap();
            found
        });
        let results: Vec<_> = results.collect();
        system.assert_accelerations(&results[0], name);
        assert!(results.iter().all(|found| *found == results[0]), "{name}");
    }
}
