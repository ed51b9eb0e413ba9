//! The WGSL dialect.

use super::entry_point;
use super::printer::{Dialect, Outline, Vector, table};
use crate::ir::{Array, Atomic, Input, Op, Space, Type};

/// WGSL has no wide product, so this one is put together from 16-bit halves. No sum overflows.
const MUL_HIGH: &str = "\
fn mul_high(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}";

/// Built-in values are separate parameters: a structure of them would be non-uniform as a whole.
const PARAMETERS: &str = "@builtin(local_invocation_index) local_id: u32, \
    @builtin(workgroup_id) group_id: vec3<u32>, @builtin(num_workgroups) group_count: vec3<u32>";

pub struct Wgsl;

fn name_of(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::U32 => "u32",
        Type::I32 => "i32",
        Type::F32 => "f32",
        Type::U64 | Type::F64 => unreachable!("64-bit kernels were refused"),
    }
}

impl Dialect for Wgsl {
    const ZERO: &str = "group_id.z";
    const HAS_ATOMIC_TYPES: bool = true;

    fn opening(outline: &Outline<'_>) -> Vec<String> {
        let kernel = outline.kernel;
        let (mut lines, mut inside, mut bindings) = (vec![MUL_HIGH.to_owned()], Vec::new(), 0..);
        let mut bind = |space: &str, name: &str, ty: &str, inside: &mut Vec<String>| {
            // A pipeline's default layout leaves out what its kernel never mentions.
            inside.push(format!("  _ = &{name};"));
            let binding = bindings.next().expect("the range has no end");
            format!("@group(0) @binding({binding}) var<{space}> {name}: {ty};")
        };
        for (name, Array { element, space, .. }, is_atomic) in outline.arrays() {
            let element = if is_atomic { "atomic<u32>" } else { name_of(element) };
            let sized = |length: u32| format!("{name}: array<{element}, {}>", length.max(1));
            match space {
                Space::Buffer { written } => {
                    let space = if written { "storage, read_write" } else { "storage, read" };
                    lines.push(bind(space, &name, &format!("array<{element}>"), &mut inside));
                }
                Space::Local(length) => lines.push(format!("var<workgroup> {};", sized(length))),
                Space::Private(length) => inside.push(format!("  var {};", sized(length))),
                Space::Table(words) => {
                    lines.push(format!("const {name} = array({});", table::<Self>(words)));
                }
            }
        }
        if kernel.words > 0 {
            let members: Vec<_> = (0..kernel.words).map(|word| format!("w{word}: u32")).collect();
            lines.push(format!("struct Words {{ {} }}", members.join(", ")));
            lines.push(bind("uniform", "words", "Words", &mut inside));
        }
        lines.push(format!("@compute @workgroup_size({})", kernel.group_size));
        lines.push(format!("fn {}({PARAMETERS}) {{", entry_point(kernel)));
        [lines, inside].concat()
    }

    fn value(ty: Type, name: &str) -> String {
        format!("let {name}: {}", name_of(ty))
    }

    fn variable(ty: Type, name: &str) -> String {
        format!("var {name}: {}", name_of(ty))
    }

    fn literal(ty: Type, bits: u64) -> String {
        match ty {
            Type::Bool => (bits != 0).to_string(),
            // The least `i32` has no literal with a suffix.
            Type::I32 => format!("i32({})", bits as i32),
            _ => format!("{bits:#x}u"),
        }
    }

    fn input(input: Input) -> String {
        match input {
            Input::LocalId => "local_id".to_owned(),
            Input::GroupId => "group_id.x".to_owned(),
            Input::GroupCount => "group_count.x".to_owned(),
            Input::Word(position) => format!("words.w{position}"),
        }
    }

    fn bitcast(to: Type, value: &str) -> String {
        format!("bitcast<{}>({value})", name_of(to))
    }

    fn convert(to: Type, value: &str) -> String {
        format!("{}({value})", name_of(to))
    }

    fn select(condition: &str, yes: &str, no: &str) -> String {
        format!("select({no}, {yes}, {condition})")
    }

    fn function(op: Op) -> &'static str {
        match op {
            Op::Abs => "abs",
            Op::RoundEven => "round",
            Op::CountOnes => "countOneBits",
            Op::LeadingZeros => "countLeadingZeros",
            Op::Approximate(_) => "inverseSqrt",
            _ => "mul_high",
        }
    }

    // A binding has one element type, and kernels mix wide accesses with single ones.
    fn vector_at(_: Array, _: &str, _: &str, _: usize) -> Option<Vector> {
        None
    }

    fn atomic(op: Atomic, place: &str, _: bool, values: &[String]) -> String {
        let name = match op {
            Atomic::Load => return format!("atomicLoad(&{place})"),
            Atomic::Store => "Store",
            Atomic::Exchange => "Exchange",
            Atomic::Add => "Add",
            Atomic::Minimum => "Min",
            Atomic::Maximum => "Max",
            Atomic::Or => "Or",
        };
        format!("atomic{name}(&{place}, {})", values[0])
    }

    fn barrier(fences_buffers: bool) -> &'static str {
        if fences_buffers { "storageBarrier(); workgroupBarrier();" } else { "workgroupBarrier();" }
    }
}
