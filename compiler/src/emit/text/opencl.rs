//! The OpenCL C 1.2 dialect.

use super::entry_point;
use super::printer::{Dialect, Outline, Vector, table};
use crate::ir::{Array, Atomic, Input, Op, Space, Type};

/// Enough for the widest access: four binary64 numbers.
const ALIGNED: &str = "__attribute__((aligned(32)))";

pub struct OpenClC;

fn name_of(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::U32 => "uint",
        Type::I32 => "int",
        Type::U64 => "ulong",
        Type::F32 => "float",
        Type::F64 => "double",
    }
}

/// What comes before the element's type, in a declaration or a pointer.
fn qualifiers(space: Space) -> &'static str {
    match space {
        Space::Buffer { written: true } => "__global",
        Space::Buffer { written: false } => "__global const",
        Space::Local(_) => "__local",
        Space::Private(_) => "__private",
        Space::Table(_) => "__constant",
    }
}

impl Dialect for OpenClC {
    const ZERO: &str = "(uint)get_group_id(1)";
    // NVIDIA's compiler unrolls a whole nest over a private array, and may then never finish.
    const BEFORE_OUTER_LOOP: Option<&str> = Some("#pragma unroll 1");
    const HAS_ATOMIC_TYPES: bool = false;

    fn opening(&self, outline: &Outline<'_>) -> Vec<String> {
        let kernel = outline.kernel;
        let mut lines = vec!["#pragma OPENCL FP_CONTRACT OFF".to_owned()];
        if kernel.uses_f64() {
            lines.push("#pragma OPENCL EXTENSION cl_khr_fp64 : enable".to_owned());
        }
        if kernel.uses_atomic_pairs() {
            lines.push("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable".to_owned());
        }
        let (mut parameters, mut arrays) = (Vec::new(), Vec::new());
        for (name, Array { element, space, .. }, is_atomic) in outline.arrays() {
            let ty = format!("{} {}", qualifiers(space), name_of(element));
            match space {
                // To LLVM, `restrict` also means that no other work-item writes there, so it would
                // move loads and stores across a barrier.
                Space::Buffer { written: true } if outline.has_barrier || is_atomic => {
                    parameters.push(format!("{ty} *{name}"));
                }
                Space::Buffer { .. } => parameters.push(format!("{ty} *restrict {name}")),
                Space::Local(length) | Space::Private(length) => {
                    // PoCL's optimiser otherwise spoils a collective that two more follow.
                    let volatile = if name == "scratch" { "volatile " } else { "" };
                    arrays.push(format!("  {volatile}{ty} {name}[{}] {ALIGNED};", length.max(1)));
                }
                Space::Table(words) => {
                    lines.push(format!("{ty} {name}[] = {{{}}};", table::<Self>(words)));
                }
            }
        }
        parameters.extend((0..kernel.words).map(|position| format!("uint w{position}")));
        let size = kernel.group_size;
        lines.push(format!("__kernel __attribute__((reqd_work_group_size({size}, 1, 1)))"));
        lines.push(format!("void {}({}) {{", entry_point(kernel), parameters.join(", ")));
        [lines, arrays].concat()
    }

    fn value(ty: Type, name: &str) -> String {
        format!("const {} {name}", name_of(ty))
    }

    fn variable(ty: Type, name: &str) -> String {
        format!("{} {name}", name_of(ty))
    }

    fn literal(ty: Type, bits: u64) -> String {
        match ty {
            Type::Bool => (bits != 0).to_string(),
            Type::U64 => format!("{bits:#x}ul"),
            Type::I32 => format!("as_int({bits:#x}u)"),
            _ => format!("{bits:#x}u"),
        }
    }

    fn input(input: Input) -> String {
        match input {
            Input::LocalId => "(uint)get_local_id(0)".to_owned(),
            Input::GroupId => "(uint)get_group_id(0)".to_owned(),
            Input::GroupCount => "(uint)get_num_groups(0)".to_owned(),
            Input::Word(position) => format!("w{position}"),
        }
    }

    fn bitcast(to: Type, value: &str) -> String {
        format!("as_{}({value})", name_of(to))
    }

    fn convert(to: Type, value: &str) -> String {
        // A float out of range must give some value, but would license a driver to assume that the
        // code never runs.
        let mode = if to == Type::I32 { "_sat" } else { "" };
        format!("convert_{}{mode}({value})", name_of(to))
    }

    fn select(condition: &str, yes: &str, no: &str) -> String {
        format!("{condition} ? {yes} : {no}")
    }

    fn function(op: Op) -> &'static str {
        match op {
            Op::Abs => "fabs",
            Op::RoundEven => "rint",
            Op::CountOnes => "popcount",
            Op::LeadingZeros => "clz",
            // Not `native_rsqrt`, which may have any error.
            Op::Approximate(_) => "rsqrt",
            _ => "mul_hi",
        }
    }

    // Not `vload4`, which promises only an element's alignment and so may be four loads.
    fn vector_at(array: Array, name: &str, index: &str, count: usize) -> Option<Vector> {
        matches!(array.space, Space::Buffer { .. } | Space::Local(_)).then(|| {
            let ty = format!("{}{count}", name_of(array.element));
            let place = format!("*({} {ty} *)({name} + {index})", qualifiers(array.space));
            Vector { ty, place }
        })
    }

    // This version has no atomic load or store.
    fn atomic(op: Atomic, place: &str, is_pair: bool, values: &[String]) -> String {
        let name = match op {
            Atomic::Load | Atomic::Add => "add",
            Atomic::Store | Atomic::Exchange => "xchg",
            Atomic::Minimum => "min",
            Atomic::Maximum => "max",
            Atomic::Or => "or",
        };
        let value = if op == Atomic::Load { "0u".to_owned() } else { values.join(", ") };
        match is_pair {
            true => format!("atom_{name}((__global ulong *)&{place}, as_ulong((uint2)({value})))"),
            false => format!("atomic_{name}(&{place}, {value})"),
        }
    }

    fn barrier(fences_buffers: bool) -> &'static str {
        match fences_buffers {
            true => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            false => "barrier(CLK_LOCAL_MEM_FENCE);",
        }
    }
}
