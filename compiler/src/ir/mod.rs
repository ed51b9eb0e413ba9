//! The intermediate representation: typed values in structured control flow.
//!
//! A value is defined once and is visible in the rest of its block, nested blocks included.
//! Anything that must leave a block or be carried round a loop goes through a variable.

pub mod semantics;

use crate::math::Function;

/// The type of a value.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    U32,
    I32,
    /// Only for the bits of an `F64`: most Intel GPUs emulate it.
    U64,
    F32,
    F64,
}

impl Type {
    /// Bytes in memory. `Bool` is never stored in an array.
    pub fn size(self) -> usize {
        match self {
            Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }

    /// True for `F32` and `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            /// Its place in the kernel's table.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
ids!(
    /// Names an entry of [`Kernel::values`].
    ValueId,
    /// Names an entry of [`Kernel::variables`].
    VariableId,
    /// Names an entry of [`Kernel::arrays`].
    ArrayId
);

/// What an operation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An earlier result.
    Value(ValueId),
    /// An encoding, extended with zeros. True is 1.
    Constant(Type, u64),
}

/// A pure operation. Arguments have one type, which is the result's too, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Floats only.
    Neg,
    /// Floats only.
    Abs,
    /// Floats only; correctly rounded.
    Sqrt,
    /// Floats only.
    Floor,
    /// Floats only: the nearest whole number, ties to even.
    RoundEven,
    /// Floats only: `a * b + c`, rounded once. Nothing else may be fused.
    Fma,
    /// Integers wrap.
    Add,
    /// Integers wrap.
    Sub,
    /// Integers wrap.
    Mul,
    /// Floats are correctly rounded. `U32` and `I32` truncate, and need a positive divisor.
    Div,
    /// The remainder of `Div`, for `U32` and `I32`.
    Rem,
    /// The high half of a `U32` product.
    MulHigh,
    /// Exactly `a < b ? a : b`, also for NaN and zeros.
    AtMost,
    /// Exactly `a > b ? a : b`, also for NaN and zeros.
    AtLeast,
    /// `U32`, `U64` and `Bool`.
    Not,
    /// `U32`, `U64` and `Bool`.
    And,
    /// `U32`, `U64` and `Bool`.
    Or,
    /// `U32`, `U64` and `Bool`.
    Xor,
    /// `U32` and `U64`. A count that is not below the width gives an unspecified value.
    Shl,
    /// As `Shl`; shifts in zeros.
    Shr,
    /// Gives `Bool`, false for NaN.
    Less,
    /// Gives `Bool`, false for NaN.
    LessEqual,
    /// Gives `Bool`, false for NaN.
    Equal,
    /// `a ? b : c`, where `a` is `Bool` and the others are numbers.
    Select,
    /// The same number in another type: `I32` to a float (to nearest) and back (truncating; out
    /// of range is unspecified), `U32` to `U64` and back (the low bits), and `F32` to `F64` and
    /// back (to nearest).
    Convert(Type),
    /// The same bits in another type of the same size.
    Bitcast(Type),
    /// `U32` only: how many bits are set.
    CountOnes,
    /// `U32` only: how many bits are clear above the highest that is set; 32 for zero.
    LeadingZeros,
    /// Floats only.
    Approximate(Approximation),
    /// An elementary function. Emitters see its [expansion](crate::trace::expand).
    Math(Function),
}

/// What GPUs do in one instruction, and so with bits that differ between devices.
///
/// The error is at most [`ULP_BOUND`](Self::ULP_BOUND). A subnormal argument or result may be
/// taken as zero. Zeros, infinities and NaN otherwise give what the exact operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Approximation {
    /// `1 / sqrt(a)`.
    Rsqrt,
    /// `sqrt(a)`.
    Sqrt,
    /// `1 / a`.
    Recip,
}

impl Approximation {
    /// The greatest error in either precision, in units in the last place.
    pub const ULP_BOUND: u32 = 4;
}

/// What a team of neighbouring work-items does together. Lanes count from the team's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Collective {
    /// Combines the lanes' values, first those `width / 2` apart, then `width / 4`, and so on.
    Reduce(Reduction),
    /// Combines the integers of this lane and of those below it.
    Scan(Reduction),
    /// The first argument as the lane has it that the second names, modulo the width.
    Shuffle,
    /// The value of the lane whose number is this one's xor a power of two below the width.
    ShuffleXor(u32),
    /// The value of the lane that is so many below, or this one's own if there is none.
    ShuffleUp(u32),
    /// A `U32` with a bit set for each lane whose `Bool` is true.
    Ballot,
    /// A `U32` with a bit set for each lane whose `U32` agrees with this one's in so many low bits.
    Match(u32),
}

impl Collective {
    /// The type of the result, given that of the first argument.
    pub fn result_type(self, argument: Type) -> Type {
        if self == Self::Ballot { Type::U32 } else { argument }
    }
}

/// An access to a `U32` that nothing on the device can divide. It orders no other access.
///
/// All but `Load` and `Store` take one value, and can give what the element held before.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    /// Gives one element, or two of a buffer from an even index.
    Load,
    /// Writes as `Load` reads.
    Store,
    Exchange,
    /// Wraps.
    Add,
    Minimum,
    Maximum,
    Or,
}

/// What a work-item is given. All are `U32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The work-item's place in its group.
    LocalId,
    /// The group's place in the launch.
    GroupId,
    /// How many groups were launched.
    GroupCount,
    /// One of the launch's word arguments.
    Word(u32),
}

/// A commutative way to combine two numbers.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    /// For floats, [`Real::minimum`](crate::number::Real::minimum).
    Minimum,
    /// For floats, [`Real::maximum`](crate::number::Real::maximum).
    Maximum,
}

/// Who waits at a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The work-items of one sub-group, and so those of any team.
    SubGroup,
    /// The work-items of one group.
    Group,
}

/// Where an array lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// A buffer argument. Buffers are passed in the order in which the kernel lists them, before
    /// the words. One that is written may not be passed twice.
    Buffer {
        /// Whether the kernel stores to it, or has any atomic access to it.
        written: bool,
    },
    /// This many elements shared by a group, at first undefined.
    Local(u32),
    /// This many elements for each work-item, at first undefined.
    Private(u32),
    /// A read-only table of `U32`.
    Table(&'static [u32]),
}

/// Indexed memory. Buffers and local arrays are aligned to 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// For messages.
    pub name: &'static str,
    /// The type of each element.
    pub element: Type,
    /// Where it lives.
    pub space: Space,
}

/// Statements that run in order.
pub type Block = Vec<Statement>;

/// One step of a work-item.
///
/// A `Barrier` or a `Collective` must be reached by every work-item of the group. Where a device
/// has real sub-groups, all of a sub-group is enough for any but a barrier of the group.
#[allow(missing_docs)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Input {
        result: ValueId,
        input: Input,
    },
    Compute {
        result: ValueId,
        op: Op,
        arguments: Vec<Operand>,
    },
    /// [`philox`](crate::philox::philox) of four counter words and two key words. Emitters see
    /// its expansion.
    Philox {
        results: [ValueId; 4],
        arguments: [Operand; 6],
    },
    /// Done by each team of `width` neighbouring work-items, a power of two up to the sub-group
    /// size. Emitters see the expansion of those that their target lacks.
    Collective {
        result: ValueId,
        op: Collective,
        width: u32,
        arguments: Vec<Operand>,
    },
    Get {
        result: ValueId,
        variable: VariableId,
    },
    Set {
        variable: VariableId,
        value: Operand,
    },
    /// Reads 1, 2 or 4 elements from `index`, a `U32` that is a multiple of their number.
    Load {
        results: Vec<ValueId>,
        array: ArrayId,
        index: Operand,
        /// A hint that they are not worth a place in a cache.
        is_streaming: bool,
    },
    /// Writes as `Load` reads.
    Store {
        array: ArrayId,
        index: Operand,
        values: Vec<Operand>,
        is_streaming: bool,
    },
    /// A hint that an element of a buffer, which must exist, will soon be read by some group.
    Prefetch {
        array: ArrayId,
        index: Operand,
    },
    /// On a buffer or a local array. `results` is empty if nothing uses them.
    Atomic {
        results: Vec<ValueId>,
        op: Atomic,
        array: ArrayId,
        index: Operand,
        values: Vec<Operand>,
    },
    If {
        condition: Operand,
        then: Block,
        otherwise: Block,
    },
    /// Runs `body` for `index = start, start + step, …` while below `end`, all `U32`. The index
    /// must not wrap.
    For {
        index: ValueId,
        start: Operand,
        end: Operand,
        step: Operand,
        body: Block,
    },
    /// Runs `body`, and again while `again` holds at its end. `body` may define that `Bool`.
    Repeat {
        body: Block,
        again: Operand,
    },
    /// Waits for the others in scope, whose stores to buffers and local arrays become visible.
    Barrier(Scope),
}

impl Statement {
    /// The values that it defines.
    pub fn results(&self) -> &[ValueId] {
        match self {
            Self::Input { result, .. }
            | Self::Compute { result, .. }
            | Self::Collective { result, .. }
            | Self::Get { result, .. }
            | Self::For { index: result, .. } => std::slice::from_ref(result),
            Self::Philox { results, .. } => results,
            Self::Load { results, .. } | Self::Atomic { results, .. } => results,
            Self::Set { .. }
            | Self::Store { .. }
            | Self::Prefetch { .. }
            | Self::If { .. }
            | Self::Repeat { .. }
            | Self::Barrier(_) => &[],
        }
    }

    /// What it reads before any of its blocks runs.
    pub fn operands(&self) -> Vec<Operand> {
        match self {
            Self::Input { .. } | Self::Get { .. } | Self::Repeat { .. } | Self::Barrier(_) => {
                Vec::new()
            }
            Self::Compute { arguments, .. } | Self::Collective { arguments, .. } => {
                arguments.clone()
            }
            Self::Philox { arguments, .. } => arguments.to_vec(),
            Self::Set { value, .. }
            | Self::Load { index: value, .. }
            | Self::Prefetch { index: value, .. }
            | Self::If { condition: value, .. } => vec![*value],
            Self::Store { index, values, .. } | Self::Atomic { index, values, .. } => {
                [&[*index], &values[..]].concat()
            }
            Self::For { start, end, step, .. } => vec![*start, *end, *step],
        }
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::For { body, .. } | Self::Repeat { body, .. } => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

/// Calls `visit` on every statement of `block`, nested ones after their parent.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().for_each(|inner| walk(inner, visit));
    }
}

/// Whether `test` holds for any statement of `block`, nested ones included.
pub fn contains(block: &[Statement], test: impl Fn(&Statement) -> bool) -> bool {
    let mut found = false;
    walk(block, &mut |statement| found |= test(statement));
    found
}

/// What a kernel tells emitters so that they make better code. None of it changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hints {
    /// How many groups should fit one compute unit at once, if more than one.
    pub resident_groups: u32,
    /// Whether every index into a buffer is below 2³¹.
    pub has_short_indices: bool,
}

/// A function that a one-dimensional launch runs once for each work-item.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// The entry point's name: a C identifier, and never a user's text.
    pub name: &'static str,
    /// Work-items in a group. With collectives, a multiple of the device's sub-group size.
    pub group_size: u32,
    /// How many word arguments follow the buffers.
    pub words: u32,
    /// Buffer arguments and the kernel's own arrays.
    pub arrays: Vec<Array>,
    /// The type of each variable. Each is set before it is read.
    pub variables: Vec<Type>,
    /// The type of each value, some of which may no longer be defined.
    pub values: Vec<Type>,
    /// For emitters.
    pub hints: Hints,
    /// What each work-item does.
    pub body: Block,
}

impl Kernel {
    /// The type of `operand`.
    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.values[value.index()],
            Operand::Constant(ty, _) => ty,
        }
    }

    /// The buffer arguments, in order.
    pub fn buffers(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(|array| matches!(array.space, Space::Buffer { .. }))
    }

    /// Bytes of local memory that a group needs.
    pub fn local_bytes(&self) -> usize {
        let bytes = |array: &Array| match array.space {
            Space::Local(length) => (length as usize * array.element.size()).next_multiple_of(32),
            _ => 0,
        };
        self.arrays.iter().map(bytes).sum()
    }

    /// Whether it has an atomic access to `array`.
    pub fn is_atomic(&self, array: ArrayId) -> bool {
        contains(
            &self.body,
            |each| matches!(each, Statement::Atomic { array: id, .. } if *id == array),
        )
    }

    /// Whether it needs a device with 64-bit atomics.
    pub fn uses_atomic_pairs(&self) -> bool {
        contains(
            &self.body,
            |each| matches!(each, Statement::Atomic { results, values, .. } if results.len() == 2 || values.len() == 2),
        )
    }

    /// Whether it needs a device with binary64.
    pub fn uses_f64(&self) -> bool {
        let elements = self.arrays.iter().map(|array| &array.element);
        self.values.iter().chain(&self.variables).chain(elements).any(|&ty| ty == Type::F64)
    }
}
