//! Ready-made binary32 kernels, and the one table that describes them.
//!
//! Sizes are arguments, so one compiled kernel serves every problem. Groups share the work out
//! among themselves, so the result is the same however many are launched.

mod argument;
mod covariance;
mod distances;
mod dominance;
mod entries;
mod forces;
mod functions;
mod indicators;
mod schedule;
mod spiking;
mod swarms;
mod updates;

pub use argument::{Argument, Direction, Role};
pub use entries::ENTRIES;
pub use functions::{TEST_FUNCTIONS, TestFunction};
pub use schedule::{GROUP_SIZE, MAX_DIMENSIONS};

use zekit_compiler::emit::spirv;
use zekit_compiler::inspect::Signature;
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace;

use argument::{COUNT, DIMENSIONS, Inputs};

/// One kernel of the catalog.
#[derive(Debug)]
pub struct Entry {
    /// Its name, which is also that of its entry point and of its file.
    pub name: &'static str,
    /// What it is for, in a sentence.
    pub description: &'static str,
    /// What it takes, in order: buffers, then values of four bytes.
    pub arguments: &'static [Argument],
    body: Body,
}

#[derive(Clone, Copy, Debug)]
enum Body {
    Evaluation(&'static TestFunction),
    Velocity,
    Mutation,
    Covariance,
    Distance(distances::Measure),
    Dominance(dominance::Form),
    Forces(crate::nbody::Law),
    Indicator(indicators::Indicator),
    Spiking(spiking::Stage),
    Swarm(swarms::Stage),
}

impl Entry {
    /// The entry with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.name == name)
    }

    /// What it computes.
    pub fn equation(&self) -> String {
        match self.body {
            Body::Evaluation(function) => {
                format!("values[i] = {}, where x = points[i]", function.formula())
            }
            Body::Velocity => updates::VELOCITY_EQUATION.into(),
            Body::Mutation => updates::MUTATION_EQUATION.into(),
            Body::Covariance => covariance::EQUATION.into(),
            Body::Distance(measure) => measure.equation().into(),
            Body::Dominance(form) => form.equation(),
            Body::Forces(law) => forces::equation(law),
            Body::Indicator(indicator) => indicator.equation().into(),
            Body::Spiking(stage) => stage.equation().into(),
            Body::Swarm(stage) => stage.equation().into(),
        }
    }

    /// What a launch is checked against.
    pub fn signature(&self) -> Signature {
        Signature {
            name: self.name.into(),
            parameters: self.arguments.iter().map(Argument::parameter).collect(),
            required_group_size: Some([GROUP_SIZE, 1, 1]),
        }
    }

    /// Traces it for a device. The sub-group size changes no bit of any result.
    pub fn kernel(&self, sub_group_size: u32) -> Kernel {
        trace::kernel(self.name, GROUP_SIZE, || {
            let inputs = Inputs::declare(self.arguments);
            match self.body {
                Body::Evaluation(function) => function.trace(&inputs, sub_group_size),
                Body::Velocity => updates::velocity(&inputs),
                Body::Mutation => updates::mutation(&inputs),
                Body::Covariance => covariance::update(&inputs),
                Body::Distance(measure) => measure.trace(&inputs, sub_group_size),
                Body::Dominance(form) => form.trace(&inputs, sub_group_size),
                Body::Forces(law) => forces::trace(law, &inputs),
                Body::Indicator(indicator) => indicator.trace(&inputs),
                Body::Spiking(stage) => stage.trace(&inputs),
                Body::Swarm(stage) => stage.trace(&inputs, sub_group_size),
            }
        })
    }

    /// Traces it and writes it as a SPIR-V module.
    pub fn emit_spirv(&self) -> Vec<u8> {
        let words = spirv::emit_as(&self.kernel(spirv::SUB_GROUP_SIZE), &self.signature());
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Checks that a launch stays within its buffers, and gives the number of groups that runs it
    /// fastest, which is at least 1.
    ///
    /// `sizes` has an item for each argument: the bytes that a buffer has, or a value's bits.
    pub fn plan(&self, sizes: &[u64]) -> Result<u32, String> {
        let name = self.name;
        if sizes.len() != self.arguments.len() {
            let (wanted, given) = (self.arguments.len(), sizes.len());
            return Err(format!("`{name}` takes {wanted} arguments, not {given}"));
        }
        let given = || self.arguments.iter().zip(sizes.iter().copied());
        let size = |wanted: &str| {
            let found = given().find(|(argument, _)| argument.name == wanted);
            u128::from(found.expect("shapes name their entry's own sizes").1)
        };
        for (Argument { name: argument, role, .. }, given) in given() {
            match *role {
                Role::Size { least, most } if !(least.into()..=most.into()).contains(&given) => {
                    return Err(format!(
                        "`{name}` needs `{argument}` to be from {least} to {most}, not {given}"
                    ));
                }
                Role::Buffer { shape, .. } => {
                    let size = |axis| argument::extent(axis, size);
                    let elements: u128 = shape.iter().copied().map(size).product();
                    let spelled = || {
                        let factors = shape.iter().map(|&axis| match axis.parse::<u32>() {
                            Ok(_) => axis.to_owned(),
                            Err(_) => format!("{axis} = {}", size(axis)),
                        });
                        factors.collect::<Vec<_>>().join(" times ")
                    };
                    let need = || format!("`{name}` needs {elements} floats in `{argument}`");
                    if elements > u32::MAX.into() {
                        let limit = u32::MAX;
                        return Err(format!("{} ({}); the limit is {limit}", need(), spelled()));
                    }
                    if elements > (given / 4).into() {
                        let room = given / 4;
                        return Err(format!("{} ({}), which holds {room}", need(), spelled()));
                    }
                }
                _ => {}
            }
        }
        let size = |name: &str| size(name) as u32;
        let (count, dimensions) = (size(COUNT), || size(DIMENSIONS));
        let groups = match self.body {
            Body::Velocity => schedule::groups_for_elements(count * dimensions()),
            Body::Indicator(_) => size(indicators::PROBES).div_ceil(GROUP_SIZE),
            Body::Covariance => covariance::groups(dimensions()),
            Body::Distance(measure) => measure.groups(count, dimensions()),
            Body::Dominance(form) => form.groups(count),
            Body::Forces(_) => forces::groups(count),
            Body::Spiking(stage) => stage.groups(size),
            Body::Swarm(stage) => stage.groups(size),
            Body::Evaluation(_) | Body::Mutation => schedule::groups_for_rows(count, dimensions()),
        };
        Ok(groups.max(1))
    }
}

#[cfg(test)]
mod tests;
