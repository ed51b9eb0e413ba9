//! Writes every kind of kernel as SPIR-V, PTX, OpenCL C and WGSL, for validators and vendors'
//! compilers.
//!
//! `cargo run --example emit_kernels -- DIR`. Names end in `-f32` or `-f64`.

#[path = "../tests/support/kernels.rs"]
mod kernels;

use std::error::Error;
use std::path::Path;

use kernels::{device, portable_device};
use zekit::runtime::Properties;
use zekit_compiler::emit::text::{self, NotPortable};
use zekit_compiler::emit::{ptx, spirv};
use zekit_compiler::ir::Kernel;

type Emit<'a> = &'a dyn Fn(&Kernel) -> Result<Vec<u8>, NotPortable>;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: emit_kernels DIR")?;
    std::fs::create_dir_all(&folder)?;
    let as_spirv = |kernel: &Kernel| Ok(bytemuck::cast_slice(&spirv::emit(kernel)).to_vec());
    let as_ptx = |target| move |kernel: &Kernel| Ok(ptx::emit(kernel, target).into_bytes());
    let as_opencl = |kernel: &Kernel| Ok(text::opencl_c(kernel).into_bytes());
    let as_wgsl = |kernel: &Kernel| text::wgsl(kernel).map(String::into_bytes);
    let nvidia = |compute_units, local_memory| Properties {
        atomics_64: true,
        has_forward_progress: true,
        ..device(compute_units, 1024, local_memory, ptx::SUB_GROUP_SIZE)
    };
    let (hopper, maxwell) = (nvidia(132, 227 << 10), nvidia(16, 48 << 10));
    let formats: [(&str, &str, Properties, Emit<'_>); 5] = [
        ("", "spv", device(32, 256, 64 << 10, spirv::SUB_GROUP_SIZE), &as_spirv),
        ("", "ptx", hopper, &as_ptx(ptx::Target::Hopper)),
        ("maxwell-", "ptx", maxwell, &as_ptx(ptx::Target::Maxwell)),
        ("", "cl", portable_device(), &as_opencl),
        ("", "wgsl", Properties { f64: false, ..portable_device() }, &as_wgsl),
    ];
    for (prefix, extension, device, emit) in &formats {
        for precision in &["f32", "f64"][..1 + usize::from(device.f64)] {
            let mut formulas = kernels::of_formulas(device, precision)?;
            formulas.extend(kernels::of_operations(device, precision));
            formulas.extend(kernels::of_primitives(device, precision));
            formulas.extend(kernels::of_indicators(precision));
            formulas.extend(kernels::of_distances(device, precision));
            formulas.extend(kernels::of_nbody(device, precision));
            formulas.extend(kernels::of_networks(device, precision)?);
            formulas.extend(kernels::of_pareto(device, precision));
            formulas.extend(kernels::of_fits(precision)?);
            formulas.extend(kernels::of_tours(device).into_iter().filter(|_| *precision == "f32"));
            formulas.extend(kernels::of_sorts(device).into_iter().filter(|_| *precision == "f32"));
            for (name, kernel) in
                kernels::of_optimizers(device, precision)?.into_iter().chain(formulas)
            {
                let file = format!("{prefix}{name}-{precision}.{extension}");
                std::fs::write(Path::new(&folder).join(file), emit(&kernel)?)?;
            }
        }
        for entry in zekit::catalog::entries() {
            let code = match *extension {
                "spv" => zekit::catalog::spirv(entry.name, None)?.to_vec(),
                _ => emit(&entry.kernel(device.sub_group_size))?,
            };
            let file = format!("{prefix}{}-f32.{extension}", entry.name);
            std::fs::write(Path::new(&folder).join(file), code)?;
        }
    }
    Ok(())
}
