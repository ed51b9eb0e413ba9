//! Writes pairs of kernels that give different results, yet that Intel's compiler would build to
//! the same instructions if the emitter let it. `scripts/check-intel.sh` checks that it does not.
//!
//! `cargo run --example emit_lookalikes -- DIR` writes `NAME-TYPE.a.spv` and `NAME-TYPE.b.spv`.

use std::io;
use std::path::{Path, PathBuf};

use zekit_compiler::emit::spirv;
use zekit_compiler::ir::{Collective, Kernel, Reduction, Statement};
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val};

type Expression<T> = fn(Val<T>, Val<T>) -> Val<T>;

fn kernel<T: Float>(expression: Expression<T>) -> Kernel {
    trace::kernel("lookalike", 64, || {
        let [x, y, result] = ["x", "y", "result"].map(Memory::<T>::buffer);
        let i = trace::local_id();
        result.store(i, expression(x.load(i), y.load(i)));
    })
}

fn pairs<T: Float>() -> Vec<(&'static str, [Kernel; 2])> {
    fn of<T: Float>(value: f64) -> Val<T> {
        Real::of(value)
    }
    fn below<T: Float>(x: Val<T>, limit: f64, yes: Val<T>, no: Val<T>) -> Val<T> {
        Number::select(x.is_below(of(limit)), yes, no)
    }
    let expressions: [(_, [Expression<T>; 2]); 7] = [
        ("offset", [|x, y| below(x + of(1.0), 3.0, x, y), |x, y| below(x, 2.0, x, y)]),
        ("quotient", [|x, y| x / y * y + y, |x, y| x + y]),
        ("root", [|x, y| x.sqrt() * x.sqrt() + y, |x, y| x + y]),
        (
            "clamp",
            [
                |x, _| x.at_least(of(0.0)).at_most(of(1.0)),
                |x, _| x.at_most(of(1.0)).at_least(of(0.0)),
            ],
        ),
        ("negation", [|x, _| of::<T>(0.0) - x, |x, _| -x]),
        (
            "magnitude",
            [|x, _| below(x, 0.0, -x, x), |x, _| Number::select(x.is_at_most(of(0.0)), -x, x)],
        ),
        ("zero", [|x, y| below(x, 5.0, y, of(-0.0)), |x, y| below(x, 5.0, y, of(0.0))]),
    ];
    let mut pairs = expressions.map(|(name, pair)| (name, pair.map(kernel))).to_vec();

    let far_first = trace::expand(&kernel::<T>(|x, _| Team::new(8).combine(Reduction::Sum, x)));
    let mut near_first = far_first.clone();
    for statement in &mut near_first.body {
        if let Statement::Collective { op: Collective::ShuffleXor(mask), .. } = statement {
            *mask = 4 / *mask;
        }
    }
    pairs.push(("team", [far_first, near_first]));
    pairs
}

fn write<T: Float>(folder: &Path) -> io::Result<()> {
    for (name, kernels) in pairs::<T>() {
        for (side, kernel) in ["a", "b"].iter().zip(&kernels) {
            let file = format!("{name}-{}.{side}.spv", std::any::type_name::<T>());
            std::fs::write(folder.join(file), bytemuck::cast_slice(&spirv::emit(kernel)))?;
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let folder = folder.ok_or_else(|| io::Error::other("usage: emit_lookalikes DIR"))?;
    std::fs::create_dir_all(&folder)?;
    write::<f32>(&folder)?;
    write::<f64>(&folder)
}
