//! Small random networks, against a plain f64 loop that takes each step in Brian2's order.

use zekit::snn::{NeuronModel, Rule, SynapseModel, Tuning};

use crate::support::Random;
use crate::{Trial, assert_close, firing, on_pre};

const DT: f64 = 0.5;
const STEPS: u64 = 240;
const EQUATIONS: &str = "dv/dt = (I + g - v)/10 (unless refractory); dg/dt = -g/4";
const RULES: [&str; 3] = ["w : 1", "stdp", "stdp_multiplicative"];

#[derive(Clone, Default)]
struct Cell {
    v: f64,
    g: f64,
    drive: f64,
    refractory_steps: u64,
    spikes: Vec<u64>,
}

impl Cell {
    fn is_refractory(&self, step: u64) -> bool {
        self.spikes.last().is_some_and(|last| step - last < self.refractory_steps)
    }
}

#[derive(Clone)]
struct Synapse {
    /// Among all cells.
    ends: [usize; 2],
    delay_steps: u64,
    w: f64,
    traces: [f64; 2],
}

#[derive(Clone)]
struct Projection {
    rule: &'static str,
    input: &'static str,
    synapses: Vec<Synapse>,
}

/// One copy of a network.
#[derive(Clone)]
struct Plain {
    cells: Vec<Cell>,
    projections: Vec<Projection>,
}

impl Plain {
    fn step(&mut self, step: u64) {
        for cell in &mut self.cells {
            let is_free = !cell.is_refractory(step);
            cell.v += if is_free { DT * (cell.drive + cell.g - cell.v) / 10.0 } else { 0.0 };
            cell.g -= DT * cell.g / 4.0;
            cell.spikes.extend((is_free && cell.v > 1.0).then_some(step));
        }
        for Projection { rule, input, synapses } in &mut self.projections {
            let room = |gap: f64| if *rule == "stdp" { 1.0 } else { gap };
            for Synapse { ends, delay_steps, w, traces: [x, y] } in synapses {
                (*x, *y) = (*x * (-DT / 20.0).exp(), *y * (-DT / 20.0).exp());
                let spikes = &self.cells[ends[0]].spikes;
                let arrives = spikes.iter().any(|spike| spike + *delay_steps == step);
                let target = &mut self.cells[ends[1]];
                match *input {
                    "g" if arrives => target.g += *w,
                    "v" if arrives && !target.is_refractory(step) => target.v -= *w,
                    _ => {}
                }
                if arrives && *rule != RULES[0] {
                    (*x, *w) = (*x + 0.01, (*w - *y * room(*w)).clamp(0.0, 1.0));
                }
                if target.spikes.last() == Some(&step) && *rule != RULES[0] {
                    (*y, *w) = (*y + 0.0105, (*w + *x * room(1.0 - *w)).clamp(0.0, 1.0));
                }
            }
        }
        for cell in self.cells.iter_mut().filter(|cell| cell.spikes.last() == Some(&step)) {
            (cell.v, cell.g) = (cell.v - 1.25, cell.g / 2.0);
        }
    }
}

/// `count` values, which half of the time are one value.
fn own_or_shared(random: &mut Random, count: usize, draw: fn(&mut Random) -> f64) -> Vec<f64> {
    let distinct = if random.below(2) == 0 { 1 } else { count };
    (0..distinct).map(|_| draw(random)).collect()
}

/// Adds a population to the trial, and gives its cells.
fn add_population(trial: &mut Trial, random: &mut Random, name: &str) -> Vec<Cell> {
    let size = 1 + random.below(70);
    let model = firing(EQUATIONS, "v > 1", "v -= 1.25; g /= 2");
    trial.neurons(name, size, NeuronModel { refractory: "steps*dt", method: "euler", ..model });
    let starts = own_or_shared(random, size, |it| it.within(1.0));
    let steps = own_or_shared(random, size, |it| 1.0 + it.below(6) as f64);
    trial.give_each(&format!("{name}.v"), &starts);
    trial.give_each(&format!("{name}.steps"), &steps);
    let cell =
        |(&v, &steps): (&f64, &f64)| Cell { v, refractory_steps: steps as u64, ..Cell::default() };
    starts.iter().cycle().zip(steps.iter().cycle()).take(size).map(cell).collect()
}

/// Joins random parts of two random populations, whose first cells are `firsts`.
fn add_projection(
    trial: &mut Trial,
    random: &mut Random,
    name: &str,
    firsts: &[usize],
) -> Projection {
    let count = 1 + random.below(150);
    let [(source, sources, first_source), (target, targets, first_target)] = [(); 2].map(|()| {
        let population = random.below(firsts.len() - 1);
        let size = firsts[population + 1] - firsts[population];
        let start = random.below(size) * random.below(2);
        let list = Vec::from_iter((0..count).map(|_| random.below(size - start) as u32));
        (format!("cells{population}[{start}:]"), list, firsts[population] + start)
    });
    let (rule, input) = (RULES[random.below(3)], ["g", "v"][random.below(2)]);
    let model =
        SynapseModel { equations: rule, ..on_pre(if input == "g" { "g += w" } else { "v -= w" }) };
    trial.connect(name, [&source, &target], Rule::List(&sources, &targets), &model).unwrap();
    let weights = own_or_shared(random, count, |it| it.within(1.0).abs());
    let delays = own_or_shared(random, count, |it| DT * (it.below(3) * it.below(20)) as f64);
    trial.give_each(&format!("{name}.w"), &weights);
    trial.give_each(&format!("{name}.delay"), &delays);
    let synapse = |at: usize| Synapse {
        ends: [first_source + sources[at] as usize, first_target + targets[at] as usize],
        delay_steps: (delays[at % delays.len()] / DT) as u64,
        w: weights[at % weights.len()],
        traces: [0.0; 2],
    };
    Projection { rule, input, synapses: (0..count).map(synapse).collect() }
}

/// Gives each copy new drives, which its cells may share.
fn drive(trial: &mut Trial, random: &mut Random, copies: &mut [Plain], firsts: &[usize]) {
    for (population, span) in firsts.windows(2).enumerate() {
        let rows = [1, copies.len()][random.below(2)];
        let columns = [1, span[1] - span[0]][random.below(2)];
        let drives = Vec::from_iter((0..rows * columns).map(|_| 2.0 + random.within(1.2)));
        trial.set(&format!("cells{population}.I"), &drives, [rows, columns]).unwrap();
        for (copy, row) in copies.iter_mut().zip(drives.chunks(columns).cycle()) {
            let cells = copy.cells[span[0]..span[1]].iter_mut();
            cells.zip(row.iter().cycle()).for_each(|(cell, &drive)| cell.drive = drive);
        }
    }
}

/// Gives how many spikes there were.
fn compare(seed: u64, tuning: Tuning) -> usize {
    // Shown if the test fails.
    println!("seed {seed}");
    let random = &mut Random(seed);
    let count = [1, 1, 2, 5][random.below(4)];
    let trial = &mut Trial::on(None, tuning, &format!("dt={DT} copies={count}"));
    let (mut cells, mut firsts) = (Vec::new(), vec![0]);
    for name in (0..=random.below(3)).map(|population| format!("cells{population}")) {
        cells.extend(add_population(trial, random, &name));
        firsts.push(cells.len());
        trial.watch(&format!("{name}.spikes"));
    }
    let names = Vec::from_iter((0..random.below(5)).map(|it| format!("links{it}")));
    let projections = names.iter().map(|it| add_projection(trial, random, it, &firsts)).collect();
    let mut copies = vec![Plain { cells, projections }; count];
    while trial.steps() < STEPS {
        let (first, steps) = (trial.steps(), 1 + (random.below(2) * random.below(150)) as u64);
        if first == 0 || random.below(3) == 0 {
            drive(trial, random, &mut copies, &firsts);
        }
        trial.take_steps(steps);
        copies.iter_mut().for_each(|copy| (first..first + steps).for_each(|step| copy.step(step)));
    }
    for (population, span) in firsts.windows(2).enumerate() {
        let cells = || copies.iter().flat_map(|copy| &copy.cells[span[0]..span[1]]);
        let path = |name: &str| format!("cells{population}.{name}");
        assert_eq!(
            trial.trains(&path("spikes")),
            Vec::from_iter(cells().map(|it| it.spikes.clone()))
        );
        assert_close(&trial.read(&path("v")), &Vec::from_iter(cells().map(|it| it.v)), 1e-7);
        assert_close(&trial.read(&path("g")), &Vec::from_iter(cells().map(|it| it.g)), 1e-7);
    }
    for (at, name) in names.iter().enumerate() {
        let weights = copies.iter().flat_map(|copy| &copy.projections[at].synapses).map(|it| it.w);
        assert_close(&trial.read(&format!("{name}.w")), &Vec::from_iter(weights), 1e-12);
    }
    copies.iter().flat_map(|copy| &copy.cells).map(|cell| cell.spikes.len()).sum()
}

#[test]
fn spikes_states_and_weights_are_a_plain_loops() {
    assert!((0..100).map(|seed| compare(seed, Tuning::default())).sum::<usize>() > 50_000);
}

#[test]
fn so_are_those_of_populations_cut_into_parts() {
    let tuning = Tuning { parts: 3.try_into().ok(), ..Tuning::default() };
    assert!((100..140).map(|seed| compare(seed, tuning)).sum::<usize>() > 20_000);
}

#[test]
fn so_are_those_of_the_gpus_kernels() {
    let tuning = Tuning { interpret: true, ..Tuning::default() };
    assert!((140..150).map(|seed| compare(seed, tuning)).sum::<usize>() > 5000);
}
