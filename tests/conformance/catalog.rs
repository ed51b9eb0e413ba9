//! Each kernel of the catalog, against other libraries' values and plain loops.

use std::collections::HashSet;
use std::num::Wrapping;
use std::path::Path;

use serde_json::Value;
use zekit::catalog::{self, Origin};
use zekit::runtime::{Argument, Buffer, BuildOptions, Format, Grid, Kernel, Work};
use zekit::{Device, Error};
use zekit_compiler::philox::philox;
use zekit_oracles::functions::{CATALOG, textbook};

use crate::support::{Random, assert_refused};
use crate::{devices, label, reference};

/// Rows and their length: each width of team, with ragged ends.
const SHAPES: [(u32, u32); 6] = [(1031, 1), (259, 3), (67, 30), (35, 129), (4, 1025), (5, 4099)];

pub fn load(device: &Device, name: &str) -> Kernel {
    catalog::load(device, name, None).unwrap().kernel
}

fn numbers(seed: u64, count: u32) -> Vec<f32> {
    let mut random = Random(seed);
    (0..count).map(|_| random.within(3.0) as f32).collect()
}

fn launch(kernel: &Kernel, buffers: &[(&Buffer, usize)], words: &[u32]) -> zekit::Result<()> {
    let buffers = buffers.iter().map(|&(buffer, offset)| Argument::Buffer(buffer, offset));
    let arguments: Vec<_> = buffers.chain(words.iter().map(Argument::value)).collect();
    kernel.device().run(Work::launch(kernel, Grid::linear(words[0].into()), &arguments))
}

/// What the buffers hold afterwards. Each is followed by floats that must not change.
pub fn run<const N: usize>(kernel: &Kernel, data: [&[f32]; N], words: &[u32]) -> [Vec<f32>; N] {
    const FENCE: [f32; 1024] = [-7.0; 1024];
    let buffers = data.map(|data| kernel.device().upload(&[data, &FENCE].concat()).unwrap());
    launch(kernel, &buffers.each_ref().map(|buffer| (buffer, 0)), words).unwrap();
    buffers.map(|buffer| {
        let mut found = vec![0.0; buffer.bytes() / 4];
        buffer.read(0, &mut found).unwrap();
        assert_eq!(found.split_off(found.len() - FENCE.len()), FENCE);
        found
    })
}

/// Runs a kernel on every device, and gives the buffers on which they must all agree.
pub struct Everywhere(Vec<Kernel>);

impl Everywhere {
    pub fn load(name: &str) -> Self {
        Self(devices().iter().map(|device| load(device, name)).collect())
    }

    pub fn run<const N: usize>(
        &self,
        data: [&[f32]; N],
        words: &[usize],
        floats: &[f64],
    ) -> [Vec<f32>; N] {
        self.run_with(data, words, floats, &[])
    }

    /// With more words after the floats.
    pub fn run_with<const N: usize>(
        &self,
        data: [&[f32]; N],
        words: &[usize],
        floats: &[f64],
        last: &[u32],
    ) -> [Vec<f32>; N] {
        let floats =
            floats.iter().map(|&float| (float as f32).to_bits()).chain(last.iter().copied());
        let words = Vec::from_iter(words.iter().map(|&word| word as u32).chain(floats));
        let found = run(&self.0[0], data, &words);
        let bits = |all: &[Vec<f32>]| Vec::from_iter(all.concat().into_iter().map(f32::to_bits));
        for kernel in &self.0[1..] {
            assert!(bits(&run(kernel, data, &words)) == bits(&found), "{}", label(kernel.device()));
        }
        found
    }
}

fn evaluate(kernel: &Kernel, points: &[f32], dimensions: u32) -> Vec<f32> {
    let count = points.len() / dimensions as usize;
    let [_, values] = run(kernel, [points, &vec![f32::NAN; count]], &[count as u32, dimensions]);
    values
}

/// Within a few roundings of terms that total about `scale`.
#[track_caller]
fn assert_near(found: f32, expected: f64, scale: f64, context: &str) {
    let is_near = (f64::from(found) - expected).abs() <= 1e-6 * (scale + expected.abs());
    assert!(is_near, "{context}: {found} is not {expected}");
}

#[test]
fn functions_match_other_libraries() {
    let file: Value =
        serde_json::from_str(include_str!("../reference/single_objective.json")).unwrap();
    for device in devices() {
        for (name, function) in CATALOG {
            let (kernel, context) = (load(&device, name), format!("{name} on {}", label(&device)));
            let cases = file["cases"].as_array().unwrap().iter();
            let cases: Vec<_> = cases.filter(|case| case["function"] == function).collect();
            assert_eq!(cases.len(), 3);
            for case in cases {
                let rows: Vec<Vec<f32>> = serde_json::from_value(case["x"].clone()).unwrap();
                let values = evaluate(&kernel, &rows.concat(), rows[0].len() as u32);
                for (place, (row, found)) in rows.iter().zip(values).enumerate() {
                    let expected = case["f"][place].as_f64().unwrap();
                    assert_near(found, expected, textbook(function, row).1, &context);
                }
            }
        }
    }
}

#[test]
fn functions_match_plain_loops_with_the_same_bits_everywhere() {
    let devices = devices();
    for (name, function) in CATALOG {
        let (host, kernels) = (load(&reference(), name), devices.iter().map(|it| load(it, name)));
        let kernels: Vec<_> = kernels.collect();
        for (count, dimensions) in SHAPES {
            let points = numbers(1, count * dimensions);
            let values = evaluate(&host, &points, dimensions);
            for (row, &found) in points.chunks(dimensions as usize).zip(&values) {
                let (expected, scale) = textbook(function, row);
                assert_near(found, expected, scale, &format!("{name}, {dimensions} dimensions"));
            }
            for kernel in &kernels {
                let is_same = evaluate(kernel, &points, dimensions) == values;
                assert!(is_same, "{name}, {dimensions} dimensions, {}", label(kernel.device()));
            }
        }
    }
}

#[test]
fn the_longest_row_is_summed_whole() {
    // Every partial sum is a whole number below 2^24, and so exact.
    let row: Vec<_> = (0..catalog::MAX_DIMENSIONS).map(|at| (at % 5) as f32).collect();
    let expected = row.iter().map(|x| x * x).sum::<f32>();
    for device in devices().iter().filter(|it| it.cores().is_none()).chain([&reference()]) {
        let found = evaluate(&load(device, "fitness_eval"), &row, catalog::MAX_DIMENSIONS);
        assert_eq!(found, [expected], "{}", label(device));
    }
}

#[test]
fn velocities_follow_their_equation() {
    let ([inertia, cognitive, social], [seed, step]) = ([0.7_f32, 1.4, 1.6], [11, 5]);
    let kernels: Vec<_> = devices().iter().map(|it| load(it, "pso_velocity")).collect();
    for (count, dimensions) in SHAPES {
        let [old, x, bests] = [1, 2, 3].map(|seed| numbers(seed, count * dimensions));
        let leader = numbers(4, dimensions);
        let floats = [inertia, cognitive, social].map(f32::to_bits);
        let words = [&[count, dimensions][..], &floats, &[seed, step]].concat();
        let next = |kernel| run(kernel, [&old, &x, &bests, &leader], &words)[0].clone();
        let found = next(&kernels[0]);
        for at in 0..old.len() {
            let counter = [at as u32 / 4, 0, step, 0].map(Wrapping);
            let word = philox(counter, [seed, 0].map(Wrapping))[at % 4].0;
            let [r1, r2] = [word >> 16, word & 0xFFFF].map(|half| f64::from(half) / 65536.0);
            let towards = |goal: f32| f64::from(goal) - f64::from(x[at]);
            let expected = f64::from(inertia) * f64::from(old[at])
                + f64::from(cognitive) * r1 * towards(bests[at])
                + f64::from(social) * r2 * towards(leader[at % leader.len()]);
            assert_near(found[at], expected, 3.0, &format!("element {at} of {count} rows"));
        }
        kernels.iter().for_each(|it| assert!(next(it) == found, "{}", label(it.device())));
    }
}

#[test]
fn a_mutant_comes_from_three_other_rows() {
    const WEIGHT: f64 = 0.625;
    let kernels: Vec<_> = devices().iter().map(|it| load(it, "de_mutation")).collect();
    for (count, dimensions) in [(4, 1025), (19, 3), (19, 30), (19, 129)] {
        let points = numbers(5, count * dimensions);
        let mutate = |kernel, seed, step| {
            let words = [count, dimensions, (WEIGHT as f32).to_bits(), seed, step];
            run(kernel, [&points, &vec![f32::NAN; points.len()]], &words)[1].clone()
        };
        let found = mutate(&kernels[0], 1, 2);
        let (count, rows) = (count as usize, Vec::from_iter(points.chunks(dimensions as usize)));
        for (own, mutant) in found.chunks(dimensions as usize).enumerate() {
            let triples =
                (0..count.pow(3)).map(|n| [n % count, n / count % count, n / count / count]);
            let mut others = triples.filter(|&[a, b, c]| HashSet::from([own, a, b, c]).len() == 4);
            let explains = |donors: [usize; 3]| {
                mutant.iter().enumerate().all(|(at, &found)| {
                    let [a, b, c] = donors.map(|donor| f64::from(rows[donor][at]));
                    (f64::from(found) - (a + WEIGHT * (b - c))).abs() < 1e-6
                })
            };
            assert!(others.any(explains), "row {own} of {count} by {dimensions}");
        }
        assert!(mutate(&kernels[0], 3, 2) != found && mutate(&kernels[0], 1, 3) != found);
        kernels.iter().for_each(|it| assert!(mutate(it, 1, 2) == found, "{}", label(it.device())));
    }
}

#[test]
fn a_covariance_follows_its_equation_and_stays_symmetric() {
    let rates = [0.8_f32, 0.05, 0.15];
    let kernels: Vec<_> = devices().iter().map(|it| load(it, "cmaes_covariance_update")).collect();
    for (count, dimensions) in [(0, 2), (1, 1), (7, 3), (19, 33), (64, 102)] {
        let [steps, weights, path] = [(1, count * dimensions), (2, count), (3, dimensions)]
            .map(|(seed, length)| numbers(seed, length));
        let n = dimensions as usize;
        let old: Vec<_> = (0..n * n).map(|at| 1.0 / (1 + at / n + at % n) as f32).collect();
        let words = [&[count, dimensions][..], &rates.map(f32::to_bits)].concat();
        let next = |kernel| run(kernel, [&old, &steps, &weights, &path], &words)[0].clone();
        let found = next(&kernels[0]);
        for (i, j) in (0..n * n).map(|at| (at / n, at % n)) {
            let product = |row: &[f32]| f64::from(row[i]) * f64::from(row[j]);
            let terms = steps
                .chunks(n)
                .zip(&weights)
                .map(|(step, &weight)| f64::from(weight) * product(step));
            let parts = [f64::from(old[i * n + j]), product(&path), terms.sum()];
            let expected = parts.iter().zip(rates).map(|(part, rate)| part * f64::from(rate)).sum();
            assert_near(
                found[i * n + j],
                expected,
                f64::from(count + 1),
                &format!("({i}, {j}) of {n}"),
            );
            assert_eq!(found[i * n + j], found[j * n + i]);
        }
        kernels.iter().for_each(|it| assert!(next(it) == found, "{}", label(it.device())));
    }
}

/// The kernel, from its name and from its bytes.
fn both_ways(device: &Device, name: &str) -> [Kernel; 2] {
    let bytes = catalog::spirv(name, Some("bmg-g21")).unwrap();
    let module = device.build(Format::Spirv, bytes, &BuildOptions::default()).unwrap();
    [load(device, name), module.kernel(name).unwrap()]
}

#[test]
fn a_launch_cannot_leave_its_buffers() {
    for device in devices() {
        let [points, values] = [(); 2].map(|()| device.upload(&[1.0_f32; 4096]).unwrap());
        let (whole, offset) = ([(&points, 0), (&values, 0)], 4096);
        for kernel in both_ways(&device, "fitness_eval") {
            assert_eq!(kernel.signature(), &catalog::entry("fitness_eval").unwrap().signature());
            assert_eq!(evaluate(&kernel, &[3.0, 4.0], 2), [25.0]);
            launch(&kernel, &whole, &[4096, 1]).unwrap();
            launch(&kernel, &whole, &[0, 1]).unwrap();
            assert_refused(launch(&kernel, &whole, &[1025, 4]), "4100 floats in `points`");
            assert_refused(launch(&kernel, &whole, &[1 << 16, 1 << 16]), "the limit is");
            let shifted = [(&points, 0), (&values, offset)];
            assert_refused(launch(&kernel, &shifted, &[4096, 1]), "holds 3072");
            let askew = [(&points, 16), (&values, 0)];
            assert_refused(launch(&kernel, &askew, &[1, 1]), "a multiple of");
            assert_refused(launch(&kernel, &[(&points, 0); 2], &[1, 1]), "another argument");
        }
    }
}

#[test]
fn an_explicit_file_must_be_there_and_hold_the_kernel() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("spirv");
    let [ackley, absent] = ["ackley.spv", "absent.spv"].map(|file| folder.join(file));
    for device in devices() {
        let loaded = catalog::load(&device, "ackley", Some(&ackley)).unwrap();
        assert_eq!(loaded.origin, Origin::Explicit(ackley.clone()));
        assert_eq!(evaluate(&loaded.kernel, &[0.0; 7], 7), [0.0]);
        assert_refused(catalog::load(&device, "ackley", Some(&absent)), "absent.spv");
        assert_refused(catalog::load(&device, "ackley", Some(&folder)), "cannot read");
        assert_refused(catalog::load(&device, "griewank", Some(&ackley)), "ackley.spv: ");
        let origin = catalog::load(&device, "ackley", None).unwrap().origin;
        assert_eq!(
            origin == Origin::BuiltIn,
            !device.properties().formats.contains(&Format::Spirv)
        );
    }
}

#[test]
fn a_wrong_name_is_answered_with_the_right_one() {
    assert_refused(catalog::load(&reference(), "rastrigen", None), "did you mean `rastrigin`?");
    assert_refused(catalog::spirv("ackley", Some("bmg-g2")), "did you mean `bmg-g21`?");
    assert_refused(catalog::spirv("../../ackley", None), "the catalog has no kernel");
}

#[test]
fn the_documented_override_runs_where_its_format_does() {
    let page = include_str!("../../docs/catalog.md");
    let (source, _) = page.split_once("```c\n").unwrap().1.split_once("```").unwrap();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.cl", std::process::id()));
    for device in devices() {
        let load = |old, new| {
            std::fs::write(&file, source.replace(old, new)).unwrap();
            catalog::load(&device, "fitness_eval", Some(&file)).map(|loaded| loaded.kernel)
        };
        // Cubes show that it is the override that runs.
        let cubes = load("], 2)", "], 3)");
        if !device.properties().formats.contains(&Format::OpenClC) {
            assert!(matches!(cubes, Err(Error::Unsupported(_))), "{}", label(&device));
            continue;
        }
        let cubes = cubes.unwrap();
        let values = evaluate(&cubes, &[2.0; 3000], 3);
        values.into_iter().for_each(|found| assert_near(found, 24.0, 0.0, &label(&device)));
        let [points, values] = [(); 2].map(|()| device.upload(&[0.0_f32; 4]).unwrap());
        assert_refused(launch(&cubes, &[(&points, 0), (&values, 0)], &[5, 1]), "`points`");
        assert_refused(load("uint count", "float count"), "argument 2 (`count`)");
    }
    std::fs::remove_file(file).unwrap();
}
