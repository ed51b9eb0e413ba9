//! Users' modules. Each device either runs one or says that it takes no such format.

use std::path::Path;

use bytemuck::{Pod, Zeroable};
use zekit::runtime::{Argument, BuildOptions, Format, Grid, Module, Placement, Work};
use zekit::{Device, Error};
use zekit_compiler::emit::spirv;

use super::{contents, reverse_and_scale, scale};
use crate::support::assert_refused;
use crate::{devices, label};

const SOURCES: [(Format, &str); 2] =
    [(Format::OpenClC, include_str!("kernels.cl")), (Format::Ptx, include_str!("kernels.ptx"))];

fn build(device: &Device, format: Format, bytes: &[u8], options: &BuildOptions) -> Option<Module> {
    let module = device.build(format, bytes, options);
    if device.properties().formats.contains(&format) {
        return Some(module.unwrap());
    }
    assert!(matches!(module, Err(Error::Unsupported(why)) if why.contains(format.name())));
    None
}

/// The hand-written kernels, in each format on each device that takes it.
fn modules() -> Vec<Module> {
    let plain = BuildOptions::default();
    let on = |device| SOURCES.map(|(format, text)| build(device, format, text.as_bytes(), &plain));
    devices().iter().flat_map(on).flatten().collect()
}

#[test]
fn numbers_of_every_size_and_structures_are_passed() {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Mixed(u8, [u8; 3], u32, u64);

    for module in modules() {
        let (device, kernel) = (module.device().clone(), module.kernel("values").unwrap());
        assert_refused(module.kernel("value"), "`values`");
        drop(module);
        let out = device.buffer(64, Placement::Device).unwrap();
        let mut arguments = [
            Argument::Buffer(&out, 0),
            Argument::value(&0x81_u8),
            Argument::value(&0x8002_u16),
            Argument::value(&0x8000_0003_u32),
            Argument::value(&(u64::MAX - 4)),
            Argument::value(&1.5_f32),
            Argument::value(&Mixed(6, [0xff; 3], 7, 8 << 40)),
        ];
        device.run(Work::launch(&kernel, Grid::linear(1), &arguments)).unwrap();
        let expected = [0x81, 0x8002, 0x8000_0003, u64::MAX - 4, 0x3fc0_0000, 6, 7, 8 << 40];
        assert_eq!(contents::<u64>(&out), expected, "{}", label(&device));
        arguments[3] = Argument::value(&0_u16);
        let launch = Work::launch(&kernel, Grid::linear(1), &arguments);
        assert_refused(device.run(launch), "of 4 bytes, not a value of 2 bytes");
    }
}

#[test]
fn local_memory_is_sized_by_the_launch_and_a_required_group_size_is_used() {
    for module in modules() {
        let (device, kernel) = (module.device(), module.kernel("reverse").unwrap());
        assert_eq!(kernel.signature().required_group_size, Some([64, 1, 1]));
        let data = device.upload(&(0..640).collect::<Vec<u32>>()).unwrap();
        let reverse = |bytes| {
            let mut recorder = device.recorder();
            let arguments = [Argument::Buffer(&data, 0), Argument::Local(bytes)];
            recorder.launch(&kernel, Grid::linear(640), &arguments)?;
            recorder.finish()?.run()
        };
        reverse(256).unwrap();
        let limit = device.properties().local_memory;
        assert_refused(reverse(limit + 1), &format!("local memory, and the limit is {limit}"));
        let expected: Vec<u32> = (0..640).map(|at| at ^ 63).collect();
        assert_eq!(contents::<u32>(&data), expected, "{}", label(device));
    }
}

#[test]
fn each_item_of_a_grid_runs_exactly_once() {
    for module in modules() {
        let (device, kernel) = (module.device(), module.kernel("coordinates").unwrap());
        let launch = |items: [u64; 3], group_size| {
            let out = device
                .buffer(4 * (items.iter().product::<u64>() as usize + 1), Placement::Device)?;
            let arguments = [Argument::Buffer(&out, 0)];
            device.run(Work::launch(&kernel, Grid { items, group_size }, &arguments))?;
            Ok(contents::<u32>(&out))
        };
        for (items, group_size) in [([12, 10, 6], Some([4, 5, 2])), ([7, 97, 3], None)] {
            let [width, height, depth] = items.map(|count| count as u32);
            let code =
                |at| 1 + at % width + 100 * (at / width % height) + 10000 * (at / width / height);
            let expected = (0..width * height * depth).map(code).chain([0]).collect();
            assert!(launch(items, group_size) == Ok(expected), "{}", label(device));
        }
        assert_refused(
            launch([12, 10, 6], Some([4, 4, 2])),
            "10 work-items along axis 1: launch 12",
        );
        assert_refused(launch([12, 10, 6], Some([4, 0, 2])), "not 4 x 0 x 2");
        assert_refused(launch([12, 10, 6], Some([u32::MAX; 3])), "work-items, not 4294967295 x");
    }
}

#[test]
fn spirv_builds_from_a_file_and_again_from_its_native_binary() {
    let bytes: Vec<u8> = bytemuck::cast_slice(&spirv::emit(&reverse_and_scale())).into();
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.spv", std::process::id()));
    std::fs::write(&path, &bytes).unwrap();
    let options = BuildOptions { options: spirv::BUILD_OPTIONS.into(), constants: Vec::new() };
    for device in devices() {
        assert_refused(device.build_file(&path.join("absent"), &options), "cannot read");
        let Some(module) = build(&device, Format::Spirv, &bytes, &options) else { continue };
        let native = module.native_binary().unwrap();
        let again =
            native.map(|bytes| device.build(Format::detect(&bytes), &bytes, &options).unwrap());
        for module in again.into_iter().chain([device.build_file(&path, &options).unwrap()]) {
            let kernel = module.kernel("reverse_and_scale").unwrap();
            let [from, to] = [2_u32, 0].map(|value| device.upload(&[value; 128]).unwrap());
            scale(&device.queue().unwrap(), &kernel, &from, &to, 1);
            assert_eq!(contents::<u32>(&to), [7; 128], "{}", label(&device));
        }
    }
    std::fs::remove_file(path).unwrap();
}

#[test]
fn a_module_that_does_not_build_says_why() {
    let plain = BuildOptions::default();
    let words = spirv::emit(&reverse_and_scale());
    let spirv: &[u8] = bytemuck::cast_slice(&words);
    for device in devices() {
        let takes = |format| device.properties().formats.contains(&format);
        for (format, text) in SOURCES.into_iter().filter(|(format, _)| takes(*format)) {
            let broken = text.replace("10000", "misspelt");
            let Err(Error::Build(log)) = device.build(format, broken.as_bytes(), &plain) else {
                panic!("{} built a broken module", label(&device))
            };
            assert!(log.contains("misspelt"), "{log}");
        }
        if takes(Format::Spirv) {
            let truncated = device.build(Format::Spirv, &spirv[..spirv.len() / 2], &plain);
            assert!(matches!(truncated, Err(Error::Build(_))));
        }
        assert_refused(device.build(Format::Spirv, b"", &plain), "empty");
        assert_refused(
            device.build(Format::Ptx, spirv, &plain),
            "does not begin as PTX does, but as SPIR-V",
        );
        let options = BuildOptions { options: "-D\0".into(), ..plain.clone() };
        assert_refused(device.build(Format::Spirv, spirv, &options), "zero byte");
        let options = BuildOptions { constants: vec![(0, vec![1])], ..plain.clone() };
        assert_refused(device.build(Format::Ptx, b".version", &options), "only SPIR-V has");
    }
}
