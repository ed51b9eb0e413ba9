//! Every portable kernel is valid WGSL, by naga and by the uniformity rules that naga leaves out, and
//! fits WebGPU's default limits.

#[allow(dead_code)]
#[path = "../compiler/tests/formula_corpus.rs"]
mod corpus;
#[path = "support/kernels.rs"]
mod kernels;
mod support;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, StorageAccess};
use zekit_compiler::emit::text::{self, NotPortable};
use zekit_compiler::formula::{Formula, Symbol};
use zekit_compiler::ir::{Kernel, Reduction, Scope};
use zekit_compiler::math::Function;
use zekit_compiler::number::{Integer, Mask, Number, Real, Word};
use zekit_compiler::trace::{self, Memory, Team, Val, Var};

use support::Random;

fn parse(name: &str, source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)))
}

fn validate(name: &str, kernel: &Kernel) -> naga::Module {
    let source = text::wgsl(kernel).unwrap_or_else(|error| panic!("{name}: {error}"));
    let module = parse(name, &source);
    if let Err(error) =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)
    {
        panic!("{name}: {}", error.emit_to_string(&source));
    }
    let entry = &module.entry_points[0];
    assert_eq!(entry.name, text::entry_point(kernel));
    assert_eq!(entry.workgroup_size, [kernel.group_size, 1, 1]);
    let (own, budget) = (kernel.local_bytes() as u32, kernels::portable_device().local_memory);
    assert!(own <= budget, "{name} needs {own} bytes of local memory, of {budget}");
    assert!(workgroup_bytes(&module) <= own + (16 << 10) - budget, "{name} has uncounted memory");
    module
}

/// As WebGPU counts them against `maxComputeWorkgroupStorageSize`.
fn workgroup_bytes(module: &naga::Module) -> u32 {
    (module.global_variables.iter())
        .filter(|(_, variable)| variable.space == AddressSpace::WorkGroup)
        .map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()).next_multiple_of(16))
        .sum()
}

#[test]
fn the_optimisers_are_valid() {
    for (name, kernel) in kernels::of_optimizers(&kernels::portable_device(), "f32").unwrap() {
        validate(&name, &kernel);
    }
}

#[test]
fn formula_kernels_are_valid() {
    for (name, kernel) in kernels::of_formulas(&kernels::portable_device(), "f32").unwrap() {
        validate(&name, &kernel);
    }
}

#[test]
fn atomics_collectives_and_open_loops_are_valid_unless_they_are_wide() {
    for (name, kernel) in kernels::of_operations(&kernels::portable_device(), "f32") {
        validate(&name, &kernel);
    }
    let mut wide = kernels::portable_device();
    wide.atomics_64 = true;
    for (name, kernel) in kernels::of_operations(&wide, "f64") {
        assert_eq!(text::wgsl(&kernel), Err(NotPortable::WideNumbers), "{name}");
    }
}

#[test]
fn the_primitives_are_valid() {
    for (name, kernel) in kernels::of_primitives(&kernels::portable_device(), "f32") {
        validate(&name, &kernel);
    }
}

#[test]
fn the_hypervolumes_estimate_is_valid() {
    for (name, kernel) in kernels::of_indicators("f32") {
        validate(&name, &kernel);
    }
}

#[test]
fn ants_are_valid() {
    for (name, kernel) in kernels::of_tours(&kernels::portable_device()) {
        validate(&name, &kernel);
    }
}

#[test]
fn distance_kernels_are_valid() {
    for (name, kernel) in kernels::of_distances(&kernels::portable_device(), "f32") {
        validate(&name, &kernel);
    }
}

#[test]
fn nbody_kernels_are_valid() {
    for (name, kernel) in kernels::of_nbody(&kernels::portable_device(), "f32") {
        validate(&name, &kernel);
    }
}

#[test]
fn network_kernels_are_valid() {
    for (name, kernel) in kernels::of_networks(&kernels::portable_device(), "f32").unwrap() {
        validate(&name, &kernel);
    }
}

#[test]
fn pareto_kernels_are_valid() {
    for (name, kernel) in kernels::of_pareto(&kernels::portable_device(), "f32") {
        validate(&name, &kernel);
    }
}

#[test]
fn fit_kernels_are_valid() {
    for (name, kernel) in kernels::of_fits("f32").unwrap() {
        validate(&name, &kernel);
    }
}

#[test]
fn sort_kernels_are_valid() {
    for (name, kernel) in kernels::of_sorts(&kernels::portable_device()) {
        validate(&name, &kernel);
    }
}

#[test]
fn the_catalog_is_valid() {
    for entry in &zekit_kernels::catalog::ENTRIES {
        validate(entry.name, &entry.kernel(text::SUB_GROUP_SIZE));
    }
}

#[test]
fn every_function_is_valid() {
    for function in Function::ALL {
        let kernel = trace::kernel("function", 64, || {
            let (numbers, i) = (Memory::<f32>::buffer("numbers"), trace::local_id());
            numbers.store(i, Val::math(function, numbers.load(i), numbers.load(i + 64)));
        });
        validate(&format!("{function:?}"), &kernel);
    }
}

#[test]
fn every_formula_is_valid_for_any_team() {
    for case in corpus::CORPUS {
        let symbol = |&(name, length): &(&str, u32)| Symbol { name: name.into(), length };
        let symbols: Vec<_> = case.symbols.iter().map(symbol).collect();
        let formula = Formula::compile(case.text, &symbols).unwrap();
        for width in [1, 4, text::SUB_GROUP_SIZE] {
            let kernel = trace::kernel("formula", 64, || {
                let (numbers, team) = (Memory::<f32>::buffer("numbers"), Team::new(width));
                let value = formula.lower(team, &mut |symbol, element| {
                    numbers.load(team.index() + element + symbol as u32)
                });
                numbers.store(trace::local_id(), value);
            });
            validate(&format!("{} with {width} lanes", case.name), &kernel);
        }
    }
}

#[test]
fn constants_that_wgsl_would_refuse_are_hidden_from_it() {
    // `filter` is reserved in WGSL.
    let kernel = trace::kernel("filter", 16, || {
        let (floats, words) = (Memory::<f32>::buffer("floats"), Memory::<u32>::buffer("words"));
        let (signed, small) = (Memory::<i32>::buffer("signed"), Memory::<u32>::private("small", 2));
        let (x, word) = (floats.load(0), words.load(0));
        for (place, special) in (0..).zip([f32::NAN, f32::INFINITY, -0.0, f32::MAX, 1e-45]) {
            floats.store(place, special.into());
            floats.store(place + 8, (x / Val::from(special)).fma(special.into(), special.into()));
        }
        signed.store(0, signed.load(1) * Val::from(i32::MIN) - Val::from(-1));
        trace::when(word.equals(7.into()) ^ x.is_nan(), || {
            small.store(2, word / 0 + word % 0);
            words.store(u32::MAX, small.load(5) + word.shift_left(32.into()));
            words.store(1, Val::from(u32::MAX).shift_left(word).shift_right(40.into()));
        });
        words.store(2, (!x.is_below(0.0.into())).select(word.mul_high(u32::MAX.into()), 0.into()));
    });
    validate("traps", &kernel);
}

#[test]
fn buffers_are_bound_in_order_with_their_access_and_then_the_words() {
    let kernel = trace::kernel("bindings", 1, || {
        let [_, written, read] = ["unused", "written", "read"].map(Memory::<u32>::buffer);
        written.store(trace::word(), read.load(trace::word()));
    });
    let module = validate("bindings", &kernel);
    let found: Vec<_> = (module.global_variables.iter())
        .filter_map(|(_, variable)| Some((variable.binding?.binding, variable.space)))
        .collect();
    let [read, written] = [StorageAccess::LOAD, StorageAccess::LOAD | StorageAccess::STORE]
        .map(|access| AddressSpace::Storage { access });
    assert_eq!(found, [(0, read), (1, written), (2, read), (3, AddressSpace::Uniform)]);
}

#[test]
fn what_webgpu_lacks_is_refused() {
    let wide = trace::kernel("wide", 1, || Memory::<f64>::buffer("x").store(0, 1.0.into()));
    assert_eq!(text::wgsl(&wide), Err(NotPortable::WideNumbers));
    let with_buffers = |count| {
        trace::kernel("many", 1, || (0..count).for_each(|_| _ = Memory::<f32>::buffer("x")))
    };
    validate("eight buffers", &with_buffers(8));
    assert_eq!(text::wgsl(&with_buffers(9)), Err(NotPortable::TooManyBuffers(9, 8)));
}

/// The expectations are those of the WGSL specification's section on uniformity.
#[test]
fn barriers_must_be_in_uniform_control_flow() {
    fn stored_in(memory: Memory<u32>, value: Val<u32>) -> Val<u32> {
        memory.store(0, value);
        memory.load(0)
    }
    fn set_when(condition: Val<u32>) -> Val<u32> {
        let variable = Var::new(0.into());
        trace::when(condition.equals(0.into()), || variable.set(1.into()));
        variable.get()
    }
    type Bound = fn() -> Val<u32>;
    let bounds: [(&str, bool, Bound); 12] = [
        ("a word", true, trace::word),
        ("the group", true, || trace::group_id() + trace::group_count()),
        ("the local id", false, || trace::local_id() / 1000),
        ("a read-only buffer", true, || Memory::buffer("x").load(trace::word())),
        ("each one's own element", false, || Memory::buffer("x").load(trace::local_id())),
        ("a written buffer", false, || stored_in(Memory::buffer("x"), 1.into())),
        ("local memory", false, || stored_in(Memory::local("x", 1), 1.into())),
        ("private memory", true, || stored_in(Memory::private("x", 1), trace::word())),
        ("a variable set by all", true, || set_when(trace::word())),
        ("a variable set by some", false, || set_when(trace::local_id())),
        ("an atomic's result", false, || Memory::buffer("x").atomic_add(0, 1.into())),
        ("a team's result", false, || Team::new(2).combine(Reduction::Sum, trace::word())),
    ];
    let meetings: [fn(); 2] = [
        || trace::barrier(Scope::Group),
        || Memory::buffer("sum").store(0, Team::new(2).combine(Reduction::Sum, trace::local_id())),
    ];
    for (name, is_uniform, bound) in bounds {
        for (meet, is_barrier) in meetings.into_iter().zip([true, false]) {
            let inside = [
                trace::kernel("branch", 16, || trace::when(bound().equals(1.into()), meet)),
                trace::kernel("repeat", 16, || trace::for_range(0, bound(), 1, |_| meet())),
                trace::kernel("open", 16, || {
                    trace::repeat_while(|| {
                        meet();
                        bound().equals(1.into())
                    });
                }),
            ];
            for kernel in inside {
                // The group takes its first work-item's word for when to end such a loop.
                if is_barrier && kernel.name == "open" {
                    validate(name, &kernel);
                    continue;
                }
                let expected = (!is_uniform).then_some(NotPortable::DivergentBarrier);
                assert_eq!(text::wgsl(&kernel).err(), expected, "{name}");
            }
            let after = trace::kernel("after", 16, || {
                let marks = Memory::<u32>::buffer("marks");
                trace::for_range(0, bound(), 1, |index| marks.store(index, index));
                meet();
            });
            validate(name, &after);
        }
    }
}

/// naga evaluates the emitted function's own lines as constants, and refuses a false assertion.
#[test]
fn the_high_half_of_a_product_is_right() {
    let source = text::wgsl(&trace::kernel("empty", 1, || {})).unwrap();
    let function = source.split_once("fn mul_high").unwrap().1;
    let body = &function[function.find('{').unwrap() + 1..function.find('}').unwrap()];
    let body = body.replace("let ", "const ").replace("return", "const high =");
    let edges = [0, 1, 0xffff, 0x1_0000, 0xffff_0000, u32::MAX];
    let mut random = Random(5);
    let pairs = edges.iter().flat_map(|&a| edges.map(|b| [a, b]));
    for [a, b] in pairs.chain((0..100).map(|_| bytemuck::cast(random.bits()))) {
        let high = (u64::from(a) * u64::from(b)) >> 32;
        let claim = format!("const a = {a}u; const b = {b}u; {body} const_assert high == {high}u;");
        parse("mul_high", &claim);
    }
}
