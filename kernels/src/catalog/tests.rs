use std::collections::HashSet;

use zekit_compiler::formula::{Formula, Symbol};
use zekit_compiler::inspect::{self, ParameterKind, Signature};
use zekit_compiler::interpreter::Program;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{Memory, Team};

use super::*;

/// The buffers of a launch, each exactly as large as its shape, and its words.
fn launch(entry: &Entry, count: u32, dimensions: u32) -> (Vec<Vec<f32>>, Vec<u32>) {
    let size = |name: &str| if name == COUNT { count } else { dimensions };
    let (mut buffers, mut words) = (Vec::new(), Vec::new());
    for (salt, argument) in (1_u32..).zip(entry.arguments) {
        let element = |at: u32| ((at + 99 * salt).wrapping_mul(0x9E37_79B9) as f32 / 1e9) - 2.0;
        match argument.role {
            Role::Buffer { shape, .. } => {
                let elements =
                    shape.iter().map(|axis| argument::extent(axis, |it| size(it).into()));
                let elements = elements.product::<u128>() as u32;
                buffers.push((0..elements).map(element).collect());
            }
            Role::Size { .. } => words.push(size(argument.name)),
            Role::Word | Role::Float => words.push(element(0).to_bits()),
        }
    }
    (buffers, words)
}

/// The interpreter checks every index.
fn run(
    program: &Program,
    groups: u32,
    (mut buffers, words): (Vec<Vec<f32>>, Vec<u32>),
) -> Vec<u32> {
    let mut bytes: Vec<_> = buffers.iter_mut().map(|each| bytemuck::cast_slice_mut(each)).collect();
    program.run(groups, &mut bytes, &words).unwrap();
    buffers.concat().into_iter().map(f32::to_bits).collect()
}

fn program(kernel: &Kernel) -> Program {
    Program::new(kernel, Level::best())
}

fn sizes(entry: &Entry, count: u32, dimensions: u32) -> Vec<u64> {
    let (buffers, words) = launch(entry, count, dimensions);
    let bytes = buffers.iter().map(|buffer| 4 * buffer.len() as u64);
    bytes.chain(words.into_iter().map(u64::from)).collect()
}

#[test]
fn the_table_is_what_the_kernels_and_their_spirv_declare() {
    let is_buffer = |kind: &ParameterKind| matches!(kind, ParameterKind::Buffer { .. });
    for entry in &ENTRIES {
        let (listed, traced) = (entry.signature(), Signature::of(&entry.kernel(1)));
        assert_eq!(listed.parameters.len(), traced.parameters.len());
        for (listed, traced) in listed.parameters.iter().zip(&traced.parameters) {
            assert!(listed == traced || !is_buffer(&listed.kind) && !is_buffer(&traced.kind));
        }
        let module = inspect::spirv(&entry.emit_spirv()).unwrap();
        assert_eq!(module.kernels, [listed]);
        assert!(!module.capabilities.contains(&"Float64".into()));
    }
    assert_eq!(HashSet::<_>::from_iter(ENTRIES.iter().map(|e| e.name)).len(), ENTRIES.len());
}

#[test]
fn no_size_leaves_its_buffers_and_no_schedule_changes_a_bit() {
    for entry in &ENTRIES {
        let programs = [1, 8, 32].map(|width| program(&entry.kernel(width)));
        let shapes =
            [(0, 0), (0, 3), (5, 0), (1, 1), (3, 2), (259, 3), (67, 5), (19, 33), (4, 1027)];
        for (count, dimensions) in shapes {
            let [first, others @ ..] = [(0, 1), (1, 2), (2, 5)].map(|(program, groups)| {
                run(&programs[program], groups, launch(entry, count, dimensions))
            });
            let is_same = others.iter().all(|other| *other == first);
            assert!(is_same, "{} of {count} by {dimensions}", entry.name);
        }
    }
}

#[test]
fn a_function_gives_the_bits_of_its_formula() {
    for entry in &ENTRIES {
        let Body::Evaluation(function) = entry.body else { continue };
        let catalog = program(&entry.kernel(16));
        for dimensions in [1, 2, 3, 4, 5, 16, 17, 32, 33, 100, 1024, 1025, 1026, 40_001] {
            let x = [Symbol { name: "x".into(), length: dimensions }];
            let formula = Formula::compile(&function.formula(), &x).unwrap();
            let fixed = trace::kernel("fixed", 3, || {
                let [points, values] = ["points", "values"].map(Memory::<f32>::buffer);
                let row = trace::local_id();
                let read = &mut |_, at| points.load(row * dimensions + at);
                values.store(row, formula.lower(Team::SOLO, read));
            });
            let (buffers, words) = launch(entry, 3, dimensions);
            let expected = run(&program(&fixed), 1, (buffers.clone(), Vec::new()));
            let is_same = run(&catalog, 1, (buffers, words)) == expected;
            assert!(is_same, "{} in {dimensions} dimensions", entry.name);
        }
    }
}

#[test]
fn a_buffer_one_byte_short_is_refused_by_name() {
    for entry in &ENTRIES {
        let exact = sizes(entry, 6, 7);
        assert_eq!(entry.plan(&exact), Ok(1));
        let buffers = entry.arguments.iter().enumerate().filter(|(_, a)| !a.shape().is_empty());
        for (place, argument) in buffers {
            let mut short = exact.clone();
            short[place] -= 1;
            assert!(entry.plan(&short).unwrap_err().contains(&format!("`{}`", argument.name)));
        }
    }
}

#[test]
fn sizes_out_of_range_are_refused() {
    let plan = |name, sizes: &[u64]| Entry::named(name).unwrap().plan(sizes);
    assert_eq!(
        plan("ackley", &[4096, 4096, 1024, 2]).unwrap_err(),
        "`ackley` needs 2048 floats in `points` (count = 1024 times dimensions = 2), \
         which holds 1024"
    );
    // In 32 bits, this product would be 0.
    let wrapping = plan("ackley", &[u64::MAX, u64::MAX, 1 << 16, 1 << 16]).unwrap_err();
    assert!(wrapping.contains("the limit is 4294967295"), "{wrapping}");
    assert_eq!(plan("ackley", &[u64::MAX, u64::MAX, u32::MAX.into(), 1]), Ok(1 << 24));
    assert_eq!(plan("ackley", &[0, 0, 0, 1]), Ok(1));
    assert!(plan("ackley", &[4, 4, 1, 0]).unwrap_err().contains("`dimensions` to be from 1 to"));
    assert!(plan("ackley", &[u64::MAX, 4, 1, (1 << 20) + 1]).unwrap_err().contains("1048576"));
    assert!(plan("ackley", &[4, 4, 1]).unwrap_err().contains("takes 4 arguments"));
    let few = plan("de_mutation", &[12, 12, 3, 1, 0, 0, 0]).unwrap_err();
    assert!(few.contains("`count` to be from 4 to"), "{few}");
}
