//! A kernel of each kind that zekit builds, for validators and vendors' compilers.

#[path = "networks.rs"]
#[allow(dead_code)]
mod networks;
#[path = "operations.rs"]
mod operations;
#[path = "primitive_kernels.rs"]
mod primitive_kernels;

use std::ops::ControlFlow;

use zekit::backend::webgpu::Limits;
use zekit::fit::Fit;
use zekit::optimize::{Optimizer, Problem};
use zekit::runtime::{DeviceKind, Properties};
use zekit_compiler::formula::FormulaError;
use zekit_compiler::formula::kernel::Interface;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::Float;
use zekit_kernels::elementwise::{Plan, Tuning};
use zekit_kernels::nbody::{Law, direct, energy, mutual, resident};

pub use primitive_kernels::of_primitives;

const RASTRIGIN: &str = "sum(x^2 - 10*cos(2*pi*x) + 10)";
const FIT: &str = "mean((y - x[0]*exp(-x[1]*y) - tanh(x[2]))^2)";
const ODE: &str = "u = x; for t in range(50) { u = u + 0.01*(mean(u) - u*y[t]) }; max(abs(u))";

/// It gets an integer on a log scale, and constraints.
const MIXED: &str = "sum(x^2) + k";

/// A name, the algorithm and its topology, the formula, the dimensions and the population.
type Case = (&'static str, (&'static str, Option<&'static str>), Option<&'static str>, usize, u32);

const PSO: (&str, Option<&str>) = ("pso", None);
const DE: (&str, Option<&str>) = ("de", None);
const FIREFLY: (&str, Option<&str>) = ("firefly", None);
const CASES: &[Case] = &[
    ("pso-small", PSO, Some(RASTRIGIN), 30, 64),
    ("pso-large", PSO, Some(RASTRIGIN), 128, 4096),
    ("pso-ring", ("pso", Some("ring")), Some(RASTRIGIN), 2, 100_003),
    ("pso-callback", PSO, None, 7, 101),
    ("pso-fit", PSO, Some(FIT), 3, 101),
    ("de-small", DE, Some(RASTRIGIN), 30, 64),
    ("de-large", DE, Some(RASTRIGIN), 128, 4096),
    ("de-long", DE, Some(RASTRIGIN), 20_000, 101),
    ("de-callback", DE, None, 33, 101),
    ("de-ode", DE, Some(ODE), 20, 4096),
    ("de-constrained", DE, Some(MIXED), 9, 4096),
    ("firefly-small", FIREFLY, Some(RASTRIGIN), 4, 64),
    ("firefly-large", FIREFLY, Some(RASTRIGIN), 128, 4096),
    ("firefly-callback", FIREFLY, None, 1100, 101),
    ("nsga2", ("nsga2", None), Some(RASTRIGIN), 12, 100),
    ("nsga3", ("nsga3", None), Some(RASTRIGIN), 12, 100),
    ("cmaes", ("cmaes", None), Some(FIT), 3, 101),
];

/// `REAL` stands for the precision.
const PARAMETERS: &str =
    "size n, size m, REAL a, i32 at[n], REAL s[1], u32 c[n, m], f32 x[n, m], REAL y[n, m]";
/// A name, a formula kernel, and whether it is for large sizes.
const FORMULAS: [(&str, &str, bool); 4] = [
    ("axpy", "y = a*x + y", false),
    ("dot", "s = x @ y", false),
    ("gather", "y = x[at[i], j] + sum(x[i, k] for k in range(j)); c = y", false),
    ("whole", "c = c*at[i] % (i - 5) + max(c); y = sum(c)", true),
];

/// A GPU with these limits.
pub fn device(
    compute_units: u32,
    max_group_size: u32,
    local_memory: u32,
    sub_group_size: u32,
) -> Properties {
    let (name, target, kind, memory) = (String::new(), None, DeviceKind::Discrete, 8 << 30);
    Properties {
        name,
        target,
        kind,
        memory,
        max_buffer: memory,
        compute_units,
        max_group_size,
        local_memory,
        sub_group_size,
        f64: true,
        ..Properties::default()
    }
}

fn optimizer(
    &(_, (algorithm, topology), formula, dimensions, population): &Case,
) -> zekit::Result<Optimizer> {
    let mut problem = Problem::new();
    problem.add_variable("x", dimensions, -5.12, 5.12)?;
    problem.add_data("y", &[1.0; 2000])?;
    if formula == Some(MIXED) {
        problem.add_variable("k", 1, 1.0, 99.0)?;
        problem.set_integer("k").and(problem.set_log_scale("k"))?;
        problem.add_constraint("x[1:] > x[:-1] and sum(x) == k")?;
    }
    match formula {
        Some(formula) => problem.add_objective(formula)?,
        None => problem.add_batch_objective(|_, _| ControlFlow::Continue(()))?,
    }
    if algorithm.starts_with("nsga") {
        (0..4).try_for_each(|at| problem.add_objective(&format!("x[{at}]")))?;
    }
    let optimizer = Optimizer::new(None, &problem, algorithm)?;
    optimizer.set("population", population.into())?;
    topology.map(|topology| optimizer.set_text("topology", topology)).transpose()?;
    Ok(optimizer)
}

/// A GPU with the limits that WebGPU guarantees, which suit OpenCL too.
pub fn portable_device() -> Properties {
    let least = Limits::default().properties();
    device(32, least.max_group_size, least.local_memory, least.sub_group_size)
}

/// The optimisers' kernels for `device` in `f32` or `f64`, each with a name.
pub fn of_optimizers(device: &Properties, precision: &str) -> zekit::Result<Vec<(String, Kernel)>> {
    let mut kernels = Vec::new();
    for (place, case) in CASES.iter().enumerate() {
        let optimizer = optimizer(case)?;
        optimizer.set_text("precision", precision)?;
        for (stage, kernel) in optimizer.kernels(device)?.into_iter().enumerate() {
            let name = match (kernel.name, stage) {
                // It depends only on the shape.
                ("report", _) if place > 0 => continue,
                ("report", _) => "report".to_owned(),
                (_, 0) => case.0.to_owned(),
                _ => format!("{}-{stage}", case.0),
            };
            kernels.push((name, kernel));
        }
    }
    Ok(kernels)
}

/// The tests of single operations that suit `device` and `precision`, each with a name.
pub fn of_operations(device: &Properties, precision: &str) -> Vec<(String, Kernel)> {
    let width = device.sub_group_size;
    let kernels = match precision {
        "f32" => vec![
            operations::approximations::<f32>(),
            operations::bit_counts(),
            operations::divisions(),
            operations::teams(width),
            operations::running_sum(256, 4),
            operations::atomics(true),
            operations::collatz(),
            operations::offsets(true),
        ],
        _ => vec![
            operations::approximations::<f64>(),
            operations::wide_teams(width),
            operations::atomic_pairs(),
            operations::look_back(width),
        ],
    };
    let suits = |kernel: &Kernel| device.atomics_64 || !kernel.uses_atomic_pairs();
    kernels.into_iter().filter(suits).map(|kernel| (kernel.name.to_owned(), kernel)).collect()
}

/// The N-body kernels for `device` in `f32` or `f64`, each with a name.
pub fn of_nbody(device: &Properties, precision: &str) -> Vec<(String, Kernel)> {
    fn of<T: Float>(law: Law, device: &Properties) -> Vec<Kernel> {
        let mut traces: Vec<fn(Law) -> Kernel> =
            vec![direct::accelerations::<T>, direct::leap::<T>];
        traces.extend([energy::potentials::<T>, energy::totals::<T>]);
        if device.max_group_size >= mutual::ROUND_SIZE {
            traces.extend([mutual::prepare::<T>, mutual::round::<T>]);
            traces.extend([mutual::restore::<T>, mutual::leap::<T>]);
        }
        let orbits = [2, resident::MAX_BODIES].map(|size| resident::run::<T>((law, size)));
        traces.into_iter().map(|trace| trace(law)).chain(orbits).collect()
    }
    let named = |law: Law| {
        let kernels =
            if precision == "f32" { of::<f32>(law, device) } else { of::<f64>(law, device) };
        let name = move |it: &Kernel| format!("{}-{}-{}", law.name(), it.name, it.group_size);
        kernels.into_iter().map(move |kernel| (name(&kernel), kernel))
    };
    Law::ALL.into_iter().flat_map(named).collect()
}

/// The kernels of some spiking networks for `device` in `f32` or `f64`, each with a name.
pub fn of_networks(device: &Properties, precision: &str) -> zekit::Result<Vec<(String, Kernel)>> {
    let mut kernels: Vec<(String, Kernel)> = Vec::new();
    for case in &networks::CASES {
        let mut network = zekit::snn::Network::new(None)?;
        network.set_option("precision", precision)?;
        (case.build)(&mut network)?;
        case.records.iter().try_for_each(|&(path, every)| network.record(path, every))?;
        for kernel in network.kernels(device)? {
            if kernels.iter().all(|(_, known)| *known != kernel) {
                kernels.push((format!("{}-{}", kernel.name, case.name), kernel));
            }
        }
    }
    Ok(kernels)
}

/// The sort's kernels for `device`, each with a name. None of them needs f64.
pub fn of_sorts(device: &Properties) -> Vec<(String, Kernel)> {
    use zekit::primitives::sort::{Cargo, Schedule};
    use zekit_kernels::primitives::Kind;
    let forms = [
        ("u32", Kind::U32, Cargo::Nothing),
        ("f32-pairs", Kind::F32, Cargo::Values { is_wide: false }),
        ("f64-indices", Kind::F64, Cargo::Indices { is_wide: true }),
    ];
    let mut kernels: Vec<(String, Kernel)> = Vec::new();
    for (name, kind, cargo) in forms {
        for count in [100, 5000, 1 << 30] {
            let schedule = Schedule::new(device, u32::MAX, (kind, cargo), count).unwrap();
            for kernel in schedule.kernels() {
                if kernels.iter().all(|(_, known)| *known != kernel) {
                    kernels.push((format!("{}-{name}-{count}", kernel.name), kernel));
                }
            }
        }
    }
    kernels
}

/// The kernels of Pareto analysis for `device` in `f32` or `f64`, each with a name.
pub fn of_pareto(device: &Properties, precision: &str) -> Vec<(String, Kernel)> {
    use zekit_compiler::trace::Team;
    use zekit_kernels::pareto::{blocks, crowding, few, find_nan, levels};

    fn of<T: Float>(team: Team) -> Vec<Kernel> {
        let sorting = [crowding::positions::<T>, crowding::shares::<T>, crowding::add::<T>];
        sorting.map(|trace| trace(())).into_iter().chain([crowding::direct::<T>(team)]).collect()
    }
    let (team, is_wide) = (Team::new(device.sub_group_size), precision == "f64");
    let mut kernels = if is_wide { of::<f64>(team) } else { of::<f32>(team) };
    kernels.extend([find_nan, levels::keys, levels::levels].map(|trace| trace(is_wide)));
    if few::LOCAL_BYTES <= device.local_memory {
        kernels.push(few::kernel((is_wide, device.max_group_size.min(512))));
    }
    if !is_wide {
        let plain = [levels::arrange, levels::answer, blocks::links, crowding::labels];
        kernels.extend(plain.map(|trace| trace(())));
        kernels.extend([false, true].map(blocks::spread));
        kernels.push(blocks::settle(device.max_group_size.min(1024)));
    }
    let named = |(place, kernel): (usize, Kernel)| (format!("{}-{place}", kernel.name), kernel);
    kernels.into_iter().enumerate().map(named).collect()
}

/// The passes of some formula kernels for `device` in `f32` or `f64`, each with a name.
pub fn of_formulas(
    device: &Properties,
    precision: &str,
) -> Result<Vec<(String, Kernel)>, FormulaError> {
    let (interface, mut kernels) =
        (Interface::parse(&PARAMETERS.replace("REAL", precision))?, Vec::new());
    for (name, text, is_large) in FORMULAS {
        let plan = Plan::new(&interface, text, is_large, Tuning::gpu(device.sub_group_size))?;
        let passes = plan.passes.into_iter().enumerate();
        kernels
            .extend(passes.map(|(place, pass)| (format!("formula-{name}-{place}"), pass.kernel)));
    }
    Ok(kernels)
}

/// Kernels for distances and neighbours that fit `device`, in `f32` or `f64`, each with a name.
pub fn of_distances(device: &Properties, precision: &str) -> Vec<(String, Kernel)> {
    use zekit_compiler::trace::Float;
    use zekit_kernels::distance::{self, Layout, Matrix, Metric, Search, Tile};

    fn of<T: Float>(device: &Properties) -> Vec<(&'static str, Kernel)> {
        let tile = |metric, share, is_long| Tile { metric, share, is_long, is_exact: false };
        let fits = |bytes| bytes <= device.local_memory as usize;
        let is_narrow = device.sub_group_size < 32;
        let matrix = |metric, is_long, layout| {
            let share = if is_narrow && T::IS_DOUBLE { 2 } else { 4 };
            let usual =
                Matrix { tile: tile(metric, [share; 2], is_long), layout, piece: 16 * share };
            Matrix { piece: if fits(usual.local_bytes::<T>()) { usual.piece } else { 32 }, ..usual }
                .kernel::<T>()
        };
        let search = |metric, is_long| {
            let [usual, small] =
                [[4, 4], [1, 4]].map(|share| Search { tile: tile(metric, share, is_long) });
            let has_registers = !(is_narrow && (T::IS_DOUBLE || is_long));
            if has_registers && fits(usual.local_bytes::<T>()) { usual } else { small }
                .kernel::<T>()
        };
        vec![
            ("mirrored", matrix(Metric::Euclidean, false, Layout::Mirrored)),
            ("condensed", matrix(Metric::Cosine, true, Layout::Condensed)),
            ("nearest", search(Metric::Euclidean, false)),
            ("nearest-long", search(Metric::Euclidean, true)),
            (
                "select",
                distance::Selection { is_reversed: true, sub_group_size: device.sub_group_size }
                    .kernel::<T>(),
            ),
            ("merge", distance::merge::<T>(false)),
            (
                "normalize",
                distance::normalize::<T>(device.sub_group_size.min(distance::NORMALIZING_TEAM)),
            ),
        ]
    }
    let kernels = if precision == "f64" { of::<f64>(device) } else { of::<f32>(device) };
    kernels.into_iter().map(|(name, kernel)| (format!("distance-{name}"), kernel)).collect()
}

/// The kernels of some batches of fits in `f32` or `f64`, each with a name.
pub fn of_fits(precision: &str) -> zekit::Result<Vec<(String, Kernel)>> {
    let mut kernels = Vec::new();
    for (name, model, loss) in [
        ("decay", "y = a*exp(-k*x) + c", "squares"),
        ("peak", "y = a*exp(-((x - k)/c)^2)", "cauchy"),
        ("ode", "u = a; for i in range(20) { u += x*k*(c - u^2) }; y = u", "huber"),
    ] {
        let mut fit = Fit::new(None, model);
        for parameter in ["a", "k", "c"] {
            fit.add_parameter(parameter, 1, 0.1, 9.0)?;
        }
        fit.set_data("x", &[1.0; 8], 1).and(fit.set_data("y", &[1.0; 16], 2))?;
        fit.set_weights(&[1.0; 16][..if loss == "cauchy" { 16 } else { 0 }], 2)?;
        fit.set_text("loss", loss).and(fit.set_text("precision", precision))?;
        kernels.extend(fit.kernels()?.into_iter().map(|it| (format!("{}-{name}", it.name), it)));
    }
    Ok(kernels)
}

/// The kernels of the hypervolume's estimate with `f32`, and of the indicators with `f64`.
pub fn of_indicators(precision: &str) -> Vec<(String, Kernel)> {
    use zekit_kernels::pareto::estimate::{MAX_KERNEL_OBJECTIVES, Table};
    use zekit_kernels::pareto::indicators::Gap;

    if precision == "f64" {
        let gaps = [Gap::Squared, Gap::SquaredShortfall, Gap::Worst];
        return gaps.map(|gap| (format!("gaps-{gap:?}"), gap.kernel())).into();
    }
    let estimate = |objectives| (format!("estimate-{objectives}"), Table { objectives }.kernel());
    [3, MAX_KERNEL_OBJECTIVES].map(estimate).into()
}

/// Ants alone, and in teams if `device` would run them so.
pub fn of_tours(device: &Properties) -> Vec<(String, Kernel)> {
    use zekit_kernels::tour::{Costs, Norm, Shape, kernel};

    let team = if device.has_forward_progress { device.sub_group_size } else { 1 };
    let cases = [
        ("alone", Costs::Matrix, true, 1),
        ("asymmetric", Costs::Matrix, false, team),
        ("plane", Costs::Points(Norm::Euclidean), true, team),
        ("sphere", Costs::Points(Norm::Arc), true, team),
    ];
    let named = |(name, costs, is_symmetric, lanes)| {
        (format!("ants-{name}"), kernel(Shape { costs, is_symmetric }, lanes))
    };
    cases.map(named).into()
}
