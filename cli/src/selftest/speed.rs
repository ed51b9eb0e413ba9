//! A short benchmark in f32, on the device and on the CPU device.

use std::time::{Duration, Instant};

use zekit::distance::Metric;
use zekit::elementwise::FormulaKernel;
use zekit::nbody::{Force, Law};
use zekit::optimize::{Precision, Problem};
use zekit::pareto::Objectives;
use zekit::primitives::sort::Order;
use zekit::runtime::{Argument, Buffer, Placement};
use zekit::{Device, Result, Workspace};

use super::check::{List, Outcome};
use super::checks::{fits, networks, optimizers, tours};
use super::compare::scattered;

/// After one run to warm up, a workload is repeated for about this long.
const PATIENCE: Duration = Duration::from_millis(100);

/// Sets itself up, and gives the seconds that its work takes.
type Workload = fn(&Device) -> Result<f64>;

const WORKLOADS: [(&str, Workload); 13] = [
    ("a launch and its wait", |device| axpy(device, 1)),
    ("writing 64 MiB to a buffer", write),
    ("y = a*x + y, 2^24 numbers", |device| axpy(device, 1 << 24)),
    ("a sum of 2^24 numbers", sum),
    ("an argsort of 2^21 keys", argsort),
    ("distances, 2,048 points x 64", distances),
    ("gravity, 16,384 bodies", gravity),
    ("Pareto ranks, 10,000 points x 4", ranks),
    ("PSO, 4,096 x 128 x 20 generations", swarm),
    ("NSGA-II, 1,000 x 30 x 10 generations", front),
    ("fits of 10,000 decays", decays),
    ("a network of 20,000 neurons, 500 steps", network),
    ("a tour of 300 cities, 512 ants x 2 generations", tour),
];

pub fn add(list: &mut List) {
    for (name, workload) in WORKLOADS {
        list.add_body(
            name,
            Box::new(move |subject| {
                let (seconds, cpu) = (workload(&subject.device)?, Device::host()?);
                let cpu_seconds = if subject.device.is(&cpu) { seconds } else { workload(&cpu)? };
                Ok(Outcome::Timed { seconds, cpu_seconds })
            }),
        );
    }
}

fn fastest(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    work()?;
    let (start, mut least) = (Instant::now(), f64::INFINITY);
    while least.is_infinite() || start.elapsed() < PATIENCE {
        let before = Instant::now();
        work()?;
        least = least.min(before.elapsed().as_secs_f64());
    }
    Ok(least)
}

fn floats(device: &Device, count: usize) -> Result<Buffer> {
    device.upload(&scattered::<f32>(1, count, 1.0))
}

fn words(device: &Device, count: usize) -> Result<Buffer> {
    device.buffer(4 * count, Placement::Device)
}

fn axpy(device: &Device, count: usize) -> Result<f64> {
    let kernel = FormulaKernel::new(device, "size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y")?;
    let (x, y, length) = (floats(device, count)?, words(device, count)?, count as u64);
    let (n, a) = (Argument::value(&length), Argument::value(&0.5_f32));
    fastest(|| kernel.run(&[n, a, Argument::Buffer(&x, 0), Argument::Buffer(&y, 0)]))
}

fn write(device: &Device) -> Result<f64> {
    let (data, buffer) = (vec![1_u32; 1 << 24], words(device, 1 << 24)?);
    fastest(|| buffer.write(0, &data))
}

fn sum(device: &Device) -> Result<f64> {
    let (values, workspace) = (floats(device, 1 << 24)?, Workspace::new(Some(device)));
    fastest(|| workspace.sum(&values, &mut [0.0_f32]))
}

fn argsort(device: &Device) -> Result<f64> {
    let (keys, indices) = (floats(device, 1 << 21)?, words(device, 1 << 21)?);
    let workspace = Workspace::new(Some(device));
    fastest(|| workspace.argsort::<f32, u32>(&keys, &indices, Order::Ascending))
}

fn distances(device: &Device) -> Result<f64> {
    let (points, matrix) = (floats(device, 2048 * 64)?, words(device, 2048 * 2048)?);
    let workspace = Workspace::new(Some(device));
    fastest(|| workspace.distance_matrix::<f32>(Metric::Euclidean, 64, &points, &matrix))
}

fn gravity(device: &Device) -> Result<f64> {
    const COUNT: usize = 16_384;
    let (positions, masses) = (floats(device, 3 * COUNT)?, device.upload(&vec![1.0_f32; COUNT])?);
    let (accelerations, workspace) = (words(device, 3 * COUNT)?, Workspace::new(Some(device)));
    let force = Force { law: Law::Gravity, constant: 1.0, softening: 0.01 };
    fastest(|| workspace.nbody_accelerations::<f32>(force, &positions, &masses, &accelerations))
}

fn ranks(device: &Device) -> Result<f64> {
    let (points, ranks) = (floats(device, 4 * 10_000)?, words(device, 10_000)?);
    let (objectives, workspace) = (Objectives::minimized(4)?, Workspace::new(Some(device)));
    fastest(|| workspace.pareto_ranks::<f32>(&points, objectives, &ranks))
}

fn search(device: &Device, problem: &Problem, algorithm: &str, size: [u32; 2]) -> Result<f64> {
    let optimizer = optimizers::optimizer(device, problem, algorithm, Precision::F32, size)?;
    fastest(|| optimizer.reset().and_then(|()| optimizer.run().map(drop)))
}

fn swarm(device: &Device) -> Result<f64> {
    let mut problem = Problem::new();
    problem.add_variable("x", 128, -5.12, 5.12)?;
    problem.add_objective("sum(x^2 - 10*cos(2*pi*x) + 10)")?;
    search(device, &problem, "pso", [4096, 20])
}

fn front(device: &Device) -> Result<f64> {
    search(device, &Problem::builtin("zdt1", Some(30), None)?, "nsga2", [1000, 10])
}

fn decays(device: &Device) -> Result<f64> {
    let mut fit = fits::decays(device, Precision::F32, 10_000)?;
    fit.set_start("k", &[1.0])?;
    fastest(|| fit.run())
}

fn network(device: &Device) -> Result<f64> {
    let mut network = networks::currents(device, Precision::F32, 20_000)?;
    fastest(|| network.step(500))
}

fn tour(device: &Device) -> Result<f64> {
    let colony = tours::colony(device, &tours::points(300), [512, 2])?;
    fastest(|| colony.reset().and_then(|()| colony.run().map(drop)))
}
