//! Formulas as kernels.

use zekit::elementwise::FormulaKernel;
use zekit::runtime::{Argument, Placement};
use zekit::{Device, Result};
use zekit_oracles::primitives::ordered_sum;

use crate::selftest::check::{List, Number, Subject, Verdict, in_both};
use crate::selftest::compare::{contents, require, same_bits, scattered};

const COUNT: usize = 33_001;

pub fn add(list: &mut List) {
    in_both!(list, "a sum over the launch", reduction);
    in_both!(list, "a loop, a condition and indices", stencil);
    list.add("an index out of range is reported", fault);
}

/// Runs `text` with the inputs `x` and `y`, and gives its outputs. All are as long as `n`.
pub fn run<T: Number>(
    device: &Device,
    text: &str,
    [x, y]: [&[T]; 2],
    outputs: &[String],
) -> Result<Vec<Vec<T>>> {
    let names = ["x", "y"].into_iter().chain(outputs.iter().map(String::as_str));
    let declared = names.map(|name| format!(", {} {name}[n]", T::PRECISION.name()));
    let kernel =
        FormulaKernel::new(device, &format!("size n{}", String::from_iter(declared)), text)?;
    let mut buffers = vec![device.upload(x)?, device.upload(y)?];
    for _ in outputs {
        buffers.push(device.buffer(size_of_val(x), Placement::Device)?);
    }
    let count = x.len() as u64;
    let mut arguments = vec![Argument::value(&count)];
    arguments.extend(buffers.iter().map(|buffer| Argument::Buffer(buffer, 0)));
    kernel.run(&arguments)?;
    buffers[2..].iter().map(contents).collect()
}

fn run_for_z<T: Number>(device: &Device, text: &str, inputs: [&[T]; 2]) -> Result<Vec<T>> {
    Ok(run(device, text, inputs, &["z".into()])?.concat())
}

fn reduction<T: Number>(subject: &Subject) -> Verdict {
    let [x, y] = [1, 2].map(|seed| scattered::<T>(seed, COUNT, 2.0));
    let dot = ordered_sum(&Vec::from_iter(x.iter().zip(&y).map(|(&x, &y)| x * y)));
    let found = run_for_z(&subject.device, "z = x - sum(x*y)", [&x, &y])?;
    subject.reproduces("z", &found, &Vec::from_iter(x.iter().map(|&x| x - dot)))
}

/// Of small whole numbers, so that every sum is exact.
fn stencil<T: Number>(subject: &Subject) -> Verdict {
    let [x, y] = [3, 4].map(|seed| scattered::<i32>(seed, COUNT, 50.0));
    let plain = |i: usize| match y[i] > 0 {
        true => (0..i % 7).map(|k| x[(i + k) % COUNT] * y[k]).sum(),
        false => x[COUNT - 1 - i],
    };
    let text =
        "z = 0.5 + (sum(x[(i + k) % n]*y[k] for k in range(i % 7)) if y > 0 else x[n - 1 - i])";
    let [xs, ys] = [&x, &y].map(|it| Vec::from_iter(it.iter().map(|&it| T::of(it.into()))));
    let expected = Vec::from_iter((0..COUNT).map(|i| T::of(0.5 + f64::from(plain(i)))));
    same_bits("z", &run_for_z(&subject.device, text, [&xs, &ys])?, &expected)
}

fn fault(Subject { device, .. }: &Subject) -> Verdict {
    let gather = |indices: &[f32]| run_for_z(device, "z = x[y]", [&[5.0, 6.0, 7.0], indices]);
    same_bits("z", &gather(&[2.0, 0.0, 1.0])?, &[7.0, 5.0, 6.0])?;
    match gather(&[2.0, 3.0, 1.0]) {
        Err(zekit::Error::InvalidArgument(why)) => require(why.contains("`x`"), || why.clone()),
        other => {
            let z = other?;
            require(false, || format!("x[3] of three elements was read as {:?}", z[1]))
        }
    }
}
