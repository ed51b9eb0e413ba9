//! The WGSL dialect.

use super::printer::{Dialect, Outline, Vector, table};
use super::rounding::{self, Origin};
use super::{WgslTarget, entry_point};
use crate::ir::{Array, Atomic, Collective, Input, Kernel, Op, Operand, Space, Type};

/// Built-in values are separate parameters: a structure of them would be non-uniform as a whole.
const PARAMETERS: &str = "@builtin(local_invocation_index) local_id: u32, \
    @builtin(workgroup_id) group_id: vec3<u32>, @builtin(num_workgroups) group_count: vec3<u32>";

/// What `verdict` takes of a group's memory: WebGPU rounds each variable up to this.
pub const VERDICT_BYTES: u32 = 16;

pub struct Wgsl {
    target: WgslTarget,
    origins: Vec<Origin>,
}

impl Wgsl {
    pub fn new(kernel: &Kernel, target: WgslTarget) -> Self {
        Self { target, origins: rounding::origins(kernel) }
    }

    fn functions(&self) -> String {
        let (opening, fused) = match self.target.fuses_in_f64 {
            true => ("enable wgpu_f64;\n", "f32(f64(a) * f64(b) + f64(c))"),
            false => ("", "fma(a, b, c)"),
        };
        let fused = format!("fn fused(a: f32, b: f32, c: f32) -> f32 {{\n  return {fused};\n}}\n");
        [opening, include_str!("arithmetic.wgsl"), "\n", &fused].concat()
    }
}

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

    fn opening(&self, outline: &Outline<'_>) -> Vec<String> {
        let kernel = outline.kernel;
        let (mut lines, mut inside, mut bindings) = (vec![self.functions()], Vec::new(), 0..);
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
        lines.push("var<workgroup> verdict: bool;".to_owned());
        let words = kernel.words + u32::from(self.target.is_folded);
        if words > 0 {
            let members: Vec<_> = (0..words).map(|word| format!("w{word}: u32")).collect();
            lines.push(format!("struct Words {{ {} }}", members.join(", ")));
            lines.push(bind("uniform", "words", "Words", &mut inside));
        }
        lines.push(format!("@compute @workgroup_size({})", kernel.group_size));
        lines.push(format!("fn {}({PARAMETERS}) {{", entry_point(kernel)));
        inside.push(match self.target.is_folded {
            true => format!(
                "  let groups = words.w{};\n  let group = group_id.y * group_count.x + group_id.x;\n  \
                 if (group >= groups) {{ return; }}",
                kernel.words
            ),
            false => "  let groups = group_count.x;\n  let group = group_id.x;".to_owned(),
        });
        [lines, inside].concat()
    }

    fn float_operation(&self, op: Op, operands: &[Operand], names: &[String]) -> Option<String> {
        let is_exposed =
            |origin| origin == Origin::Product || (origin == Origin::Computed && op != Op::Fma);
        let pinned = |place: usize| match operands[place] {
            Operand::Value(id) if is_exposed(self.origins[id.index()]) => {
                format!("pin({}, zero)", names[place])
            }
            _ => names[place].clone(),
        };
        let compare = |sign: &str| {
            let unknown = operands.iter().zip(names).filter(|(operand, _)| match operand {
                Operand::Constant(_, bits) => f32::from_bits(*bits as u32).is_nan(),
                Operand::Value(_) => true,
            });
            let tests = unknown.map(|(_, name)| format!(" & is_number({name})"));
            format!("({} {sign} {}){}", names[0], names[1], String::from_iter(tests))
        };
        Some(match op {
            Op::Add => format!("{} + {}", pinned(0), pinned(1)),
            // Otherwise an infinity less itself could be taken for zero.
            Op::Sub if operands[0] == operands[1] => format!("pin({0}, zero) - {0}", names[0]),
            Op::Sub => format!("{} - {}", pinned(0), pinned(1)),
            Op::Mul => format!("{} * {}", pinned(0), pinned(1)),
            Op::Div => format!("quotient({}, {}, zero)", names[0], names[1]),
            Op::Sqrt => format!("root({}, zero)", names[0]),
            Op::Fma => format!("fused({}, {}, {})", pinned(0), pinned(1), pinned(2)),
            Op::Less => compare("<"),
            Op::LessEqual => compare("<="),
            Op::Equal => compare("=="),
            Op::AtMost => Self::select(&compare("<"), &names[0], &names[1]),
            Op::AtLeast => Self::select(&compare(">"), &names[0], &names[1]),
            _ => return None,
        })
    }

    fn agreed(condition: String) -> (Option<String>, String) {
        let vote = format!("if (local_id == 0u) {{ verdict = {condition}; }}");
        (Some(vote), "workgroupUniformLoad(&verdict)".to_owned())
    }

    fn has_sub_groups(&self) -> bool {
        self.target.has_sub_groups
    }

    fn sub_group_operation(&self, op: Collective, width: u32, names: &[String]) -> String {
        let (own, last) = (&names[0], width - 1);
        let first = format!("(local_id & {}u)", 32 - width);
        match op {
            Collective::Shuffle => {
                format!("subgroupShuffle({own}, {first} | ({} & {last}u))", names[1])
            }
            Collective::ShuffleXor(mask) => format!("subgroupShuffleXor({own}, {mask}u)"),
            Collective::Ballot => {
                format!("(subgroupBallot({own}).x >> {first}) & {:#x}u", u32::MAX >> (32 - width))
            }
            _ => unreachable!("the kernel was expanded"),
        }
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
            Input::GroupId => "group".to_owned(),
            Input::GroupCount => "groups".to_owned(),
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
