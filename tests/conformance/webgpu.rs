//! What WebGPU is apt to get wrong, on every device, and users' WGSL.

use zekit::elementwise::FormulaKernel;
use zekit::runtime::{self, Argument, BuildOptions, DeviceKind, Format, Grid, Placement, Work};
use zekit::{Device, Error, Workspace};
use zekit_compiler::trace::{self, Memory};

use crate::support::assert_refused;
use crate::{devices, is_webgpu, label};

const SOURCE: &str = include_str!("runtime/kernels.wgsl");

/// `text` of one `x` and one `y`, which no compiler can see.
fn evaluate(device: &Device, text: &str, x: f32, y: f32) -> f32 {
    let parameters = "f32 x, f32 y, f32 z[1]";
    let kernel = FormulaKernel::new(device, parameters, &format!("z = {text}")).unwrap();
    let (z, mut found) = (device.upload(&[0.0_f32]).unwrap(), [0.0]);
    kernel.run(&[Argument::value(&x), Argument::value(&y), Argument::Buffer(&z, 0)]).unwrap();
    z.read(0, &mut found).unwrap();
    found[0]
}

#[test]
fn a_power_of_a_negative_base_and_tanh_of_a_large_value_are_numbers() {
    for device in devices() {
        for (text, x, expected) in
            [("x^2", -3.0, 9.0), ("x^3", -3.0, -27.0), ("x^y", -3.0, 9.0), ("tanh(x)", 200.0, 1.0)]
        {
            assert_eq!(evaluate(&device, text, x, 2.0), expected, "{text} on {}", label(&device));
        }
    }
}

#[test]
fn nan_is_made_and_recognised() {
    for device in devices() {
        for (text, x) in
            [("x == x", f32::NAN), ("x - x <= y", f32::INFINITY), ("sqrt(x) < y", -1.0)]
        {
            assert_eq!(evaluate(&device, text, x, 2.0), 0.0, "{text} on {}", label(&device));
        }
    }
}

#[test]
fn a_sum_of_more_ones_than_65535_groups_have_work_items_is_exact() {
    let ones = vec![1_u32; (1 << 24) + 1];
    for device in devices() {
        let mut sum = [0_u32];
        Workspace::new(Some(&device)).sum(&ones, &mut sum).unwrap();
        assert_eq!(sum, [16_777_217], "{}", label(&device));
    }
}

#[test]
fn each_of_more_than_65535_groups_runs_once_and_knows_their_number() {
    let count = trace::kernel("count", 1, || {
        let (out, group) = (Memory::<u32>::buffer("out"), trace::group_id());
        out.store(group, out.load(group) + trace::group_count());
    });
    for device in devices() {
        let kernel = device.load(count.clone()).unwrap();
        for groups in [65_535, 65_537, 200_003] {
            let mut found = vec![0_u32; groups + 4];
            let out = device.upload(&found).unwrap();
            let (grid, arguments) = (Grid::linear(groups as u64), [Argument::Buffer(&out, 0)]);
            device.run(Work::launch(&kernel, grid, &arguments)).unwrap();
            out.read(0, &mut found).unwrap();
            let expected = [vec![groups as u32; groups], vec![0; 4]].concat();
            assert!(found == expected, "{groups} groups on {}", label(&device));
        }
    }
}

#[test]
fn a_driver_for_the_cpu_is_never_preferred_to_our_own_device() {
    let all = runtime::all_devices();
    let first = all.iter().find(|info| info.properties.kind == DeviceKind::Cpu).unwrap();
    assert_eq!(first.backend, "cpu");
    let mut software = all.iter().filter(|info| info.properties.name.contains("llvmpipe"));
    assert!(software.all(|info| info.properties.kind == DeviceKind::Cpu));
}

#[test]
fn wgsl_takes_its_bindings_in_order_and_its_overrides_as_options() {
    let options = BuildOptions { options: "width=32 gain=3".into(), constants: Vec::new() };
    // As an editor on Windows saves it.
    let saved = format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"));
    assert_eq!(Format::detect(saved.as_bytes()), Format::Wgsl);
    for device in devices() {
        let module = device.build(Format::Wgsl, saved.as_bytes(), &options);
        if !is_webgpu(&device) {
            assert_refused(module, "the module is WGSL, but");
            continue;
        }
        let kernel = module.unwrap().kernel("affine").unwrap();
        let parameters = kernel.signature().parameters.iter();
        let parameters = parameters.map(|it| format!("{}: {}", it.name.as_ref().unwrap(), it.kind));
        assert_eq!(
            Vec::from_iter(parameters).join(", "),
            "x: a read-only buffer, slope: a float of 4 bytes, y: a buffer, window: a value of 8 bytes"
        );
        assert_eq!(kernel.signature().required_group_size, Some([32, 1, 1]));
        let x = device.upload(&Vec::from_iter((0..64_u8).map(f32::from))).unwrap();
        let (y, mut found) = (device.buffer(256, Placement::Shared).unwrap(), [0.0_f32; 64]);
        let launch = |items, x| {
            let [x, y] = [x, &y].map(|buffer| Argument::Buffer(buffer, 0));
            let arguments = [x, Argument::value(&0.5_f32), y, Argument::value(&[2_u32, 60])];
            device.run(Work::launch(&kernel, Grid::linear(items), &arguments))
        };
        assert_refused(launch(32 << 16, &x), "65536 groups along axis 0");
        assert_refused(launch(64, &y), "conflicting usages");
        launch(64, &x).unwrap();
        y.read(0, &mut found).unwrap();
        let expected = |at| if (2..60).contains(&at) { 0.5 * at as f32 + 3.0 } else { 0.0 };
        assert_eq!(found, std::array::from_fn(expected));
    }
}

#[test]
fn wgsl_runs_over_three_axes() {
    for device in devices().into_iter().filter(is_webgpu) {
        let module = device.build(Format::Wgsl, SOURCE.as_bytes(), &BuildOptions::default());
        let (kernel, mut found) = (module.unwrap().kernel("coordinates").unwrap(), [0_u32; 720]);
        let (out, grid) =
            (device.upload(&found).unwrap(), Grid { items: [12, 10, 6], group_size: None });
        device.run(Work::launch(&kernel, grid, &[Argument::Buffer(&out, 0)])).unwrap();
        out.read(0, &mut found).unwrap();
        let code = |at| 1 + at % 12 + 100 * (at / 12 % 10) + 10000 * (at / 120);
        assert!(found.into_iter().eq((0..720_u32).map(code)));
    }
}

#[test]
fn wgsl_that_cannot_run_says_why() {
    for device in devices().into_iter().filter(is_webgpu) {
        let build = |text: &str, options: &str| {
            let options = BuildOptions { options: options.into(), constants: Vec::new() };
            device.build(Format::Wgsl, text.as_bytes(), &options)?.kernel("affine")
        };
        assert_refused(build(SOURCE, "-O2"), "`-O2` does not");
        assert_refused(build(SOURCE, "depth=2"), "depth");
        assert_refused(build(SOURCE, "width=100000"), "orkgroup size");
        assert_refused(build("fn lonely() {}", ""), "has no kernels");
        assert_refused(build(&SOURCE.replace("@group(2)", "@group(4000000000)"), ""), "@group");
        assert_refused(build(&SOURCE.replace("10000", "misspelt"), ""), "misspelt");
        let mistyped = build(&SOURCE.replace("slope * x", "window * x"), "");
        assert!(matches!(mistyped, Err(Error::Build(_))));
        build(SOURCE, "").unwrap();
    }
}
