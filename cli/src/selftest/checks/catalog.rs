//! Every kernel of the catalog, on inputs made from its table of arguments.

use zekit::catalog::{self, Direction, Entry, Role};
use zekit::runtime::{Argument, Grid, Work};
use zekit::{Device, Result};
use zekit_oracles::functions::{CATALOG, textbook};

use crate::selftest::check::{List, Objection, Subject, Verdict};
use crate::selftest::compare::{contents, near, require, scattered};

const COUNT: u32 = 67;
/// Of any other axis.
const WIDTH: u32 = 5;

pub fn add(list: &mut List) {
    for entry in catalog::entries() {
        list.add(entry.name, move |subject| check(subject, entry));
    }
}

fn check(subject: &Subject, entry: &Entry) -> Verdict {
    let found = run(&subject.device, entry)?;
    if let Some((_, function)) = CATALOG.iter().find(|it| it.0 == entry.name) {
        let points = input(&entry.arguments[0]);
        let expected = points.chunks(WIDTH as usize).map(|point| textbook(function, point));
        let with_error = |(value, scale): (f64, f64)| (value, 1e-6 * (scale + value.abs()));
        near("values", &found, expected.map(with_error))?;
    } else if subject.twin.is_none() {
        return Err(Objection::Skip("this CPU has no second instruction set to compare".into()));
    }
    // Two devices would agree on outputs that said nothing.
    require(found.iter().any(|it| it.is_finite() && *it != found[0]), || {
        format!("every output is {:?} or not finite", found[0])
    })?;
    subject.matches_twin("outputs", &found, |cpu| run(cpu, entry))
}

fn size(axis: &str) -> u32 {
    match axis {
        "count" => COUNT,
        "count*(count - 1)/2" => COUNT * (COUNT - 1) / 2,
        _ => axis.parse().unwrap_or(WIDTH),
    }
}

/// What a buffer holds at first: zeros and ones where it has flags or indices.
fn input(argument: &catalog::Argument) -> Vec<f32> {
    let count = argument.shape().iter().map(|axis| size(axis) as usize).product();
    let seed = argument.name.bytes().map(u64::from).sum();
    let is_whole = argument.name.ends_with("spikes")
        || ["waits", "flashing", "current", "visited"].contains(&argument.name);
    let convert = |value: f32| match argument.name {
        _ if argument.direction() == Direction::Out => f32::NAN,
        _ if is_whole => f32::from(value > 0.0),
        "lower" => 0.0,
        "reference" => 2.0,
        _ => value + 1.0,
    };
    scattered(seed, count, 1.0).into_iter().map(convert).collect()
}

/// Everything that the kernel writes.
fn run(device: &Device, entry: &Entry) -> Result<Vec<f32>> {
    let kernel = catalog::load(device, entry.name, None)?.kernel;
    let (mut buffers, mut words) = (Vec::new(), Vec::new());
    for (place, argument) in entry.arguments.iter().enumerate() {
        match argument.role {
            Role::Buffer { .. } => buffers.push(device.upload(&input(argument))?),
            Role::Size { .. } => words.push(size(argument.name)),
            Role::Word => words.push(2),
            Role::Float => words.push((place as f32 / 7.0).to_bits()),
        }
    }
    let arguments = buffers.iter().map(|buffer| Argument::Buffer(buffer, 0));
    let arguments = Vec::from_iter(arguments.chain(words.iter().map(Argument::value)));
    device.run(Work::launch(&kernel, Grid::linear(1), &arguments))?;
    let written =
        buffers.iter().zip(entry.arguments).filter(|it| it.1.direction() != Direction::In);
    Ok(written.map(|(buffer, _)| contents(buffer)).collect::<Result<Vec<_>>>()?.concat())
}
