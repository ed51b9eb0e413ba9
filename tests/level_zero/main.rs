//! The Level Zero back end, through zekit's public API, on the stand-in driver.
//!
//! Every child must also break none of the stand-in's rules, and leak nothing.

#![cfg(target_os = "linux")]

mod catalog;
#[path = "../stand-in/harness/child.rs"]
mod child;
mod choice;
#[path = "../support/decays.rs"]
mod decays;
mod discovery;
mod faults;
mod fit;
mod modules;
#[path = "../support/nist.rs"]
mod nist;
mod precision;
mod queues;
#[path = "../support/mod.rs"]
mod support;
mod tour;
mod workspace;

use bytemuck::Pod;
use zekit::optimize::Optimizer;
use zekit::runtime::{Argument, Buffer, BuildOptions, Format, Grid, Module, Work};
use zekit::{Device, Result};
use zekit_compiler::ir::Kernel;
use zekit_compiler::trace::{self, Float, Memory};

const FAULT: &str = "ZEKIT_STAND_IN_FAULT";
/// Only hung work ever outlasts a wait on the stand-in, so this depends on no clock.
const IMPATIENT: (&str, &str) = ("ZEKIT_HANG_SECONDS", "0.001");
/// zekit orders and replays work in one way on the first, and in another on the second.
const DRIVERS: [&str; 2] = ["pvc", "old-driver"];
const UNNAMED: [(&str, &str); 2] = [("ZEKIT_THREADS", "1"), ("ZEKIT_DEVICE", "")];
const INPUT: [f32; 4] = [1.0, -2.0, 3.0, 0.5];
const SQUARES: [f32; 4] = [1.0, 4.0, 9.0, 0.25];

fn square<T: Float>() -> Kernel {
    trace::kernel("square", INPUT.len() as u32, || {
        let (x, i) = (Memory::<T>::buffer("x"), trace::local_id());
        x.store(i, x.load(i) * x.load(i));
    })
}

/// A whole job: allocate, upload, compile, launch and download.
fn squares(device: &Device) -> Result<[f32; 4]> {
    let (x, kernel) = (device.upload(&INPUT)?, device.load(square::<f32>())?);
    device.run(Work::launch(&kernel, Grid::linear(4), &[Argument::Buffer(&x, 0)]))?;
    let mut output = [0.0; 4];
    x.read(0, &mut output).map(|()| output)
}

fn contents<T: Pod>(buffer: &Buffer) -> Result<Vec<T>> {
    let mut values = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut values).map(|()| values)
}

/// One of the modules that clang made.
fn build(device: &Device, name: &str) -> Result<Module> {
    device.build(Format::Spirv, &child::module(name), &BuildOptions::default())
}

fn gpu() -> Result<Device> {
    Device::open("level-zero")
}

/// A short search, with more options.
fn search(device: &Device, algorithm: &str, options: &str) -> Optimizer {
    let problem = support::problem("sum(x^2)", 3, -1.0, 2.0);
    let options = format!("population=8 generations=3 seed=1 {options}");
    support::optimizer(device, &problem, (algorithm, ""), &options)
}
