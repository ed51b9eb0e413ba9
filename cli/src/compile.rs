//! `zekit compile`: a formula kernel as files for other programs.

use std::convert::Infallible;
use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use zekit::{Error, Result};
use zekit_compiler::emit::{ptx, spirv, text};
use zekit_compiler::formula::kernel::Interface;
use zekit_compiler::formula::{FormulaError, limits};
use zekit_compiler::ir::Kernel;
use zekit_kernels::elementwise::{BufferRole, Half, Pass, Plan, SMALL, Step, Tuning, WordRole};

use crate::{Report, SUCCESS};

#[derive(clap::Args)]
pub struct Arguments {
    /// What the kernel takes, such as 'size n, f32 a, f32 x[n], f32 y[n]'
    parameters: String,
    /// What one item does, such as 'y = a*x + y'
    formula: String,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Spirv)]
    format: Format,
    /// The files' path, without an extension
    #[arg(long, short)]
    output: PathBuf,
    /// List the launches for this many items
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=limits::ITEMS))]
    items: Option<u64>,
    /// Allow sizes above 2^30, as --items above that does too
    #[arg(long)]
    large: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For Level Zero and OpenCL
    Spirv,
    /// For CUDA
    Ptx,
    /// OpenCL C 1.2
    OpenclC,
    /// For WebGPU
    Wgsl,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::Spirv => "spv",
            Self::Ptx => "ptx",
            Self::OpenclC => "cl",
            Self::Wgsl => "wgsl",
        }
    }

    fn tuning(self) -> Tuning {
        match self {
            Self::Spirv => Tuning::gpu(spirv::SUB_GROUP_SIZE),
            Self::Ptx => Tuning::gpu(ptx::SUB_GROUP_SIZE),
            Self::OpenclC => Tuning::gpu(text::SUB_GROUP_SIZE),
            Self::Wgsl => {
                Tuning { max_groups: u16::MAX.into(), ..Tuning::gpu(text::SUB_GROUP_SIZE) }
            }
        }
    }

    /// The code, and the name of its entry point.
    fn emit(self, kernel: &Kernel) -> Result<(Vec<u8>, String)> {
        let unsupported = |error: text::NotPortable| Error::Unsupported(error.to_string());
        Ok(match self {
            Self::Spirv => {
                let words = spirv::emit(kernel).into_iter();
                (words.flat_map(u32::to_le_bytes).collect(), kernel.name.into())
            }
            Self::Ptx => (ptx::emit(kernel, ptx::Target::Maxwell).into(), kernel.name.into()),
            Self::OpenclC => (text::opencl_c(kernel).into(), text::entry_point(kernel)),
            Self::Wgsl => {
                (text::wgsl(kernel).map_err(unsupported)?.into(), text::entry_point(kernel))
            }
        })
    }

    fn advice(self) -> String {
        match self {
            Self::Spirv | Self::OpenclC => format!("Build with {}.\n", spirv::BUILD_OPTIONS),
            Self::Ptx => String::new(),
            Self::Wgsl => {
                "Bind the buffers in order in group 0, then one uniform of the words.\n".into()
            }
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { format, items, .. } = *arguments;
    let refusal = |error: FormulaError| Error::Formula(error.to_string());
    let interface = Interface::parse(&arguments.parameters).map_err(refusal)?;
    let is_large = arguments.large || items > Some(SMALL);
    let plan =
        Plan::new(&interface, &arguments.formula, is_large, format.tuning()).map_err(refusal)?;
    let emitted: Vec<_> =
        plan.passes.iter().map(|pass| format.emit(&pass.kernel)).collect::<Result<_>>()?;

    let (mut text, mut passes) = (String::new(), Vec::new());
    for (place, (pass, (code, entry))) in plan.passes.iter().zip(emitted).enumerate() {
        let number = if plan.passes.len() > 1 { format!("-{place}") } else { String::new() };
        let mut path = arguments.output.clone().into_os_string();
        path.push(format!("{number}.{}", format.extension()));
        let file = path.to_string_lossy();
        std::fs::write(&path, code)
            .map_err(|error| Error::InvalidArgument(format!("cannot write {file}: {error}")))?;
        let (group_size, per_group) = (pass.kernel.group_size, pass.items_per_group);
        let _ = writeln!(text, "Pass {place}: `{entry}` in {file}");
        let _ = writeln!(
            text,
            "  a group of {group_size} work-items handles up to {per_group} of the items"
        );
        let described = describe(&interface, pass);
        for (index, (name, meaning)) in described.iter().enumerate() {
            let _ = writeln!(text, "  {index:>2}  {name:<14}{meaning}");
        }
        let names: Vec<_> = described.into_iter().map(|argument| argument.0).collect();
        passes.push(json!({
            "file": file, "entry": entry, "group_size": group_size, "items_per_group": per_group,
            "buffers": names[..pass.buffers.len()], "words": names[pass.buffers.len()..],
        }));
    }
    text += &format.advice();
    let mut json = json!({ "passes": passes });
    match items {
        Some(items) => list_launches(&plan, items, &mut text, &mut json),
        None => text += "Give --items to list the launches for a size.\n",
    }
    Ok(Report { text, json, status: SUCCESS })
}

/// The name and the meaning of each argument.
fn describe(interface: &Interface, pass: &Pass) -> Vec<(String, String)> {
    let buffers = pass.buffers.iter().map(|&role| match role {
        BufferRole::Piece(symbol) | BufferRole::Whole(symbol) => {
            let parameter = &interface.parameters[symbol];
            let start = if role == BufferRole::Piece(symbol) { " + @first" } else { "" };
            (format!("{}{start}", parameter.name), format!("buffer of {}", parameter.type_name()))
        }
        BufferRole::Scratch => ("@scratch".into(), "buffer for reductions".into()),
        BufferRole::Faults => (
            "@faults".into(),
            "buffer of a zeroed u32 for each parameter, which a fault sets to 1".into(),
        ),
    });
    let words = pass.words.iter().map(|&role| {
        let (name, half, meaning) = match role {
            WordRole::Parameter(symbol, half) => {
                let parameter = &interface.parameters[symbol];
                (parameter.name.as_str(), half, format!("bits of the {}", parameter.type_name()))
            }
            WordRole::Count(half) => ("@count", half, "how many items there are in all".into()),
            WordRole::First(half) => ("@first", half, "the first item of this launch".into()),
            WordRole::Items => ("@items", Half::Low, "how many items this launch has".into()),
            WordRole::From => ("@from", Half::Low, "where in @scratch it reads".into()),
            WordRole::To => ("@to", Half::Low, "where in @scratch it writes".into()),
        };
        let shift = if half == Half::High { " >> 32" } else { "" };
        (format!("{name}{shift}"), format!("u32: {meaning}"))
    });
    buffers.chain(words).collect()
}

fn list_launches(plan: &Plan, count: u64, text: &mut String, json: &mut Value) {
    let (scratch, mut launches) = (plan.scratch_bytes(count), Vec::new());
    let _ = writeln!(text, "For {count} items, with {scratch} bytes of @scratch, launch in order:");
    let Ok(()) = plan.steps(count, |Step { pass, groups, first, items, from, to }| {
        let _ = write!(text, "  pass {pass}, {groups} groups: @first {first}, @items {items}");
        let _ = match plan.passes[pass].words.contains(&WordRole::To) {
            true => writeln!(text, ", @from {from}, @to {to}"),
            false => writeln!(text),
        };
        launches.push(json!({
            "pass": pass, "groups": groups,
            "@first": first, "@items": items, "@from": from, "@to": to, "@count": count,
        }));
        Ok::<_, Infallible>(())
    });
    (json["scratch_bytes"], json["launches"]) = (scratch.into(), launches.into());
}
