//! What an entry takes.

use zekit_compiler::inspect::{Parameter, ParameterKind, ValueClass};
use zekit_compiler::trace::{self, Memory, Val};

/// The size that counts rows. Every entry has it.
pub(super) const COUNT: &str = "count";
/// The size that counts the elements of a row, unless they are a fixed number.
pub(super) const DIMENSIONS: &str = "dimensions";

/// The size of a condensed triangle, which follows from `count`.
pub(super) const PAIRS: &str = "count*(count - 1)/2";

/// The length of an axis of a shape, given the entry's sizes by name.
pub(super) fn extent(axis: &str, size: impl Fn(&str) -> u128) -> u128 {
    match axis {
        PAIRS => size(COUNT) * size(COUNT).saturating_sub(1) / 2,
        _ => axis.parse().unwrap_or_else(|_| size(axis)),
    }
}

/// One argument of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// What the equation calls it.
    pub name: &'static str,
    /// What must be passed.
    pub role: Role,
    /// What it means.
    pub description: &'static str,
}

/// What must be passed for an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A buffer of `f32`.
    Buffer {
        /// Whether it is read, written or both.
        direction: Direction,
        /// The sizes of its axes, as names or numbers. The last is contiguous, and nothing is padded.
        shape: &'static [&'static str],
    },
    /// A `u32` that says how large buffers are.
    Size {
        /// The smallest that makes sense.
        least: u32,
        /// The largest that the kernel serves.
        most: u32,
    },
    /// Any `u32`.
    Word,
    /// Any `f32`.
    Float,
}

/// Which way an argument's data goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The kernel only reads it.
    In,
    /// The kernel overwrites it.
    Out,
    /// The kernel updates it.
    InOut,
}

impl Direction {
    /// `in`, `out` or `inout`.
    pub fn name(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
        }
    }
}

impl Argument {
    /// The type of the value, or of a buffer's elements: `f32` or `u32`.
    pub fn element_type(&self) -> &'static str {
        match self.role {
            Role::Buffer { .. } | Role::Float => "f32",
            Role::Size { .. } | Role::Word => "u32",
        }
    }

    /// Which way its data goes.
    pub fn direction(&self) -> Direction {
        match self.role {
            Role::Buffer { direction, .. } => direction,
            _ => Direction::In,
        }
    }

    /// The sizes of a buffer's axes, by name. A value has none.
    pub fn shape(&self) -> &'static [&'static str] {
        match self.role {
            Role::Buffer { shape, .. } => shape,
            _ => &[],
        }
    }

    /// Its type as C would write an array's, such as `f32[count][dimensions]`.
    pub fn layout(&self) -> String {
        self.shape().iter().fold(self.element_type().into(), |ty, axis| format!("{ty}[{axis}]"))
    }

    pub(super) fn parameter(&self) -> Parameter {
        let value = |class| ParameterKind::Value { bytes: 4, class };
        let kind = match self.role {
            Role::Buffer { direction, .. } => {
                ParameterKind::Buffer { written: direction != Direction::In }
            }
            Role::Size { .. } | Role::Word => value(ValueClass::Integer),
            Role::Float => value(ValueClass::Float),
        };
        Parameter { name: Some(self.name.into()), kind }
    }
}

/// An entry's arguments while it is traced. They are declared from the table, so the kernel cannot
/// disagree with it.
pub(super) struct Inputs {
    buffers: Vec<(&'static str, Memory<f32>)>,
    words: Vec<(&'static str, Val<u32>)>,
}

impl Inputs {
    pub fn declare(arguments: &[Argument]) -> Self {
        let mut inputs = Self { buffers: Vec::new(), words: Vec::new() };
        for &Argument { name, role, .. } in arguments {
            match role {
                Role::Buffer { .. } => inputs.buffers.push((name, Memory::buffer(name))),
                _ => inputs.words.push((name, trace::word())),
            }
        }
        inputs
    }

    pub fn buffer(&self, name: &str) -> Memory<f32> {
        find(&self.buffers, name)
    }

    pub fn word(&self, name: &str) -> Val<u32> {
        find(&self.words, name)
    }

    pub fn float(&self, name: &str) -> Val<f32> {
        self.word(name).bitcast()
    }
}

fn find<T: Copy>(items: &[(&str, T)], name: &str) -> T {
    items.iter().find(|item| item.0 == name).expect("a kernel reads only its own arguments").1
}
