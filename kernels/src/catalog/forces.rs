//! The N-body entries, which are traced from the same functions as the library's own.

use zekit_compiler::trace;

use super::argument::Direction::{In, Out};
use super::argument::{Argument, COUNT, Inputs, Role};
use super::entries::{buffer, value};
use super::{Body, Entry};
use crate::nbody::bodies::{Bodies, Rows};
use crate::nbody::{Field, Law, direct};

/// A launch cannot be cut into slices, and with more it could outlast a small GPU's watchdog.
const MAX_BODIES: u32 = 1 << 18;

pub const GRAVITY: Entry = Entry {
    name: "nbody_gravity",
    description: "Each body's acceleration by softened gravity, in three dimensions.",
    arguments: &arguments(&[COUNT, "3"]),
    body: Body::Forces(Law::Gravity),
};

pub const REPULSION: Entry = Entry {
    name: "nbody_repulsion",
    description: "Each body's acceleration by the repulsion of graph layout, in two dimensions.",
    arguments: &arguments(&[COUNT, "2"]),
    body: Body::Forces(Law::Repulsion),
};

const fn arguments(rows: &'static [&'static str]) -> [Argument; 6] {
    [
        buffer("positions", In, rows, "Where each body is."),
        buffer("masses", In, &[COUNT], "How strongly each acts on the others."),
        buffer("accelerations", Out, rows, "The force on each, over its mass."),
        value(COUNT, Role::Size { least: 0, most: MAX_BODIES }, "How many bodies there are."),
        value("strength", Role::Float, "The law's constant."),
        value("softening", Role::Float, "Plummer's softening length, which may be 0."),
    ]
}

pub fn equation(law: Law) -> String {
    let (sign, power) = if law == Law::Gravity { ("", "^1.5") } else { ("-", "") };
    format!(
        "accelerations[i] = {sign}strength*sum(masses[j]*d/(|d|^2 + softening^2){power}) \
         over all j, where d = positions[j] - positions[i] is not zero"
    )
}

pub fn trace(law: Law, inputs: &Inputs) {
    trace::assume_short_indices();
    let rows = |name| Rows { memory: inputs.buffer(name), law };
    let (masses, count) = (inputs.buffer("masses"), inputs.word(COUNT));
    let field = Field::new(law, inputs.float("strength"), inputs.float("softening"));
    let bodies = Bodies { positions: rows("positions"), masses, count };
    direct::portable(bodies, field, rows("accelerations"));
}

/// The groups that give each batch its own.
pub fn groups(count: u32) -> u32 {
    count.div_ceil(1 << direct::portable_bits(std::num::Wrapping(count)).0)
}
