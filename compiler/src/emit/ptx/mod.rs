//! PTX text, which NVIDIA's driver compiles without the CUDA toolkit.
//!
//! Every float instruction names its rounding, which forbids the driver to fuse it with another.
//! Local arrays are in dynamic shared memory: launch with [`Kernel::local_bytes`] of it.

macro_rules! put {
    ($emitter:expr, $($format:tt)+) => {
        writeln!($emitter.text, $($format)+).expect("a string accepts any text")
    };
}

mod arithmetic;
mod collective;
mod memory;

use std::collections::HashMap;
use std::fmt::Write;

use crate::ir::{Input, Kernel, Op, Operand, Scope, Space, Statement, Type, ValueId, VariableId};
use crate::trace::expand_except;

/// Work-items in a warp.
pub const SUB_GROUP_SIZE: u32 = 32;

/// The oldest GPUs that the text must run on. Newer ones run it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// Compute capability 5.0.
    Maxwell,
    /// 8.0, which reduces a warp's integers in one instruction.
    Ampere,
    /// 9.0, where a kernel may be launched early: it waits for the one before it by itself.
    Hopper,
}

impl Target {
    /// The best target for a compute capability with this major number.
    pub fn for_major(major: i32) -> Option<Self> {
        match major {
            9.. => Some(Self::Hopper),
            8 => Some(Self::Ampere),
            5..8 => Some(Self::Maxwell),
            _ => None,
        }
    }

    fn architecture(self) -> &'static str {
        match self {
            Self::Maxwell => "sm_50",
            Self::Ampere => "sm_80",
            Self::Hopper => "sm_90",
        }
    }
}

/// A module whose one entry point is `kernel`.
pub fn emit(kernel: &Kernel, target: Target) -> String {
    let kernel =
        &expand_except(kernel, &|op, ty, width| collective::is_native(target, op, ty, width));
    let mut emitter =
        Emitter { kernel, target, text: String::new(), labels: 0, sums: HashMap::new() };
    emitter.module();
    emitter.text
}

struct Emitter<'a> {
    kernel: &'a Kernel,
    target: Target,
    text: String,
    labels: u32,
    /// The values that hold a constant which an address could take instead.
    sums: HashMap<ValueId, memory::Sum>,
}

fn suffix(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "pred",
        Type::U32 => "u32",
        Type::I32 => "s32",
        Type::U64 => "u64",
        Type::F32 => "f32",
        Type::F64 => "f64",
    }
}

/// The type of a register, and of an instruction that only moves or combines bits.
fn bits(ty: Type) -> &'static str {
    match (ty, ty.size()) {
        (Type::Bool, _) => "pred",
        (_, 4) => "b32",
        _ => "b64",
    }
}

fn register(ty: Type, number: usize) -> String {
    format!("%{}_{number}", bits(ty))
}

impl Emitter<'_> {
    fn module(&mut self) {
        let Self { kernel, target, .. } = *self;
        put!(self, ".version 7.8\n.target {}\n.address_size 64", target.architecture());
        put!(self, ".extern .shared .align 32 .b8 local_memory[];");
        let mut parameters = Vec::new();
        for (id, array) in kernel.arrays.iter().enumerate() {
            match array.space {
                Space::Table(words) => {
                    let list = words.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
                    put!(self, ".global .align 4 .u32 array{id}[{}] = {{{list}}};", words.len());
                }
                Space::Buffer { .. } => parameters.push(format!(".param .u64 array{id}")),
                Space::Local(_) | Space::Private(_) => {}
            }
        }
        parameters.extend((0..kernel.words).map(|word| format!(".param .u32 word{word}")));
        put!(self, ".visible .entry {}({})", kernel.name, parameters.join(", "));
        let resident = kernel.hints.resident_groups.max(1);
        put!(self, ".maxntid {}, 1, 1\n.minnctapersm {resident}\n{{", kernel.group_size);
        let registers = kernel.values.len() + kernel.variables.len() + 1;
        for class in ["pred", "b32", "b64"] {
            put!(self, ".reg .{class} %{class}_<{registers}>;");
        }
        put!(self, ".reg .pred %false, %true, %done;\n.reg .b32 %low, %high;");
        put!(self, ".reg .b64 %address, %wide, %seed, %error, %term;");
        put!(self, "setp.ne.u32 %false, 0, 0;\nsetp.eq.u32 %true, 0, 0;");
        self.array_bases();
        if target >= Target::Hopper {
            put!(self, "griddepcontrol.wait;\ngriddepcontrol.launch_dependents;");
        }
        self.block(&kernel.body);
        put!(self, "ret;\n}}");
    }

    fn value(&self, value: ValueId) -> String {
        register(self.kernel.values[value.index()], value.index())
    }

    fn variable(&self, variable: VariableId) -> (&'static str, String) {
        let ty = self.kernel.variables[variable.index()];
        (suffix(ty), register(ty, self.kernel.values.len() + variable.index()))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(value) => self.value(value),
            Operand::Constant(Type::Bool, bits) => format!("%{}", bits != 0),
            Operand::Constant(Type::F32, bits) => format!("0f{bits:08X}"),
            Operand::Constant(Type::F64, bits) => format!("0d{bits:016X}"),
            Operand::Constant(Type::I32, bits) => (bits as i32).to_string(),
            Operand::Constant(_, bits) => format!("{bits}U"),
        }
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("L{}", self.labels)
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let operands: Vec<_> = statement.operands().iter().map(|&o| self.operand(o)).collect();
        let results: Vec<_> = statement.results().iter().map(|&value| self.value(value)).collect();
        let to = results.first().map_or("", String::as_str);
        let a = operands.first().map_or("", String::as_str);
        match *statement {
            Statement::Input { input, .. } => match input {
                Input::LocalId => put!(self, "mov.u32 {to}, %tid.x;"),
                Input::GroupId => put!(self, "mov.u32 {to}, %ctaid.x;"),
                Input::GroupCount => put!(self, "mov.u32 {to}, %nctaid.x;"),
                Input::Word(word) => put!(self, "ld.param.u32 {to}, [word{word}];"),
            },
            Statement::Compute { result, op, ref arguments } => {
                self.note_sum(result, op, arguments);
                let ty = self.kernel.type_of(arguments[arguments.len() - 1]);
                match (op, &arguments[..]) {
                    (Op::Div | Op::Rem, &[_, Operand::Constant(Type::U32, divisor @ 2..)]) => {
                        self.divide(op, to, a, divisor as u32);
                    }
                    (Op::Sub, &[Operand::Constant(Type::U32 | Type::I32, 0), _]) => {
                        self.negate(to, &operands[1]);
                    }
                    (Op::Mul, &[_, Operand::Constant(Type::U32 | Type::I32, factor)])
                        if factor as u32 == u32::MAX =>
                    {
                        self.negate(to, a);
                    }
                    _ => self.compute(op, ty, to, &operands),
                }
            }
            Statement::Collective { op, width, ref arguments, .. } => {
                self.collective(op, width, self.kernel.type_of(arguments[0]), to, &operands);
            }
            Statement::Get { variable, .. } => {
                let (ty, from) = self.variable(variable);
                put!(self, "mov.{ty} {to}, {from};");
            }
            Statement::Set { variable, .. } => {
                let (ty, to) = self.variable(variable);
                put!(self, "mov.{ty} {to}, {a};");
            }
            Statement::Load { array, index, is_streaming, .. } => {
                for (kind, address, values) in self.transfers(array, index, is_streaming, &results)
                {
                    put!(self, "ld.{kind} {values}, {address};");
                }
            }
            Statement::Prefetch { array, index } => self.prefetch(array, index),
            Statement::Store { array, index, is_streaming, .. } => {
                for (kind, address, values) in
                    self.transfers(array, index, is_streaming, &operands[1..])
                {
                    put!(self, "st.{kind} {address}, {values};");
                }
            }
            Statement::Atomic { op, array, index, .. } => {
                self.atomic(op, array, index, &results, &operands[1..]);
            }
            Statement::Repeat { ref body, again } => {
                let (top, again) = (self.label(), self.operand(again));
                put!(self, "{top}:");
                self.block(body);
                put!(self, "@{again} bra {top};");
            }
            Statement::If { ref then, ref otherwise, .. } => {
                let (skip, end) = (self.label(), self.label());
                put!(self, "@!{a} bra {skip};");
                self.block(then);
                put!(self, "bra {end};\n{skip}:");
                self.block(otherwise);
                put!(self, "{end}:");
            }
            Statement::For { ref body, .. } => {
                let (top, end) = (self.label(), self.label());
                let test = format!("setp.ge.u32 %done, {to}, {};", operands[1]);
                put!(self, "mov.u32 {to}, {a};\n{test}\n@%done bra {end};\n{top}:");
                self.block(body);
                put!(
                    self,
                    "add.u32 {to}, {to}, {};\n{test}\n@!%done bra {top};\n{end}:",
                    operands[2]
                );
            }
            Statement::Barrier(Scope::Group) => put!(self, "bar.sync 0;"),
            Statement::Barrier(Scope::SubGroup) => put!(self, "bar.warp.sync -1;"),
            Statement::Philox { .. } => unreachable!("it was expanded"),
        }
    }
}
