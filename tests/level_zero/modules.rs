//! Users' modules, which clang made of `tests/stand-in/modules`.

use zekit::runtime::{Argument, BuildOptions, Format, Grid, Module, Placement, Work};
use zekit::{Device, Error, Result};

use crate::support::{assert_refused, outcome};
use crate::{FAULT, build, child, contents, gpu, search, square};

/// Runs a kernel whose first argument is `count` zeros, and gives what it left there.
fn run<T: bytemuck::Pod>(
    module: &Module,
    name: &str,
    (count, grid): (usize, Grid),
    others: &[Argument<'_>],
) -> Result<Vec<T>> {
    let out = module.device().buffer(count * size_of::<T>(), Placement::Device)?;
    let arguments = [&[Argument::Buffer(&out, 0)], others].concat();
    module.device().run(Work::launch(&module.kernel(name)?, grid, &arguments))?;
    contents(&out)
}

fn linear(items: usize) -> (usize, Grid) {
    (items, Grid::linear(items as u64))
}

/// Runs `check` on `user.cl`, in a child.
fn with_user_module(check: impl FnOnce(&Module)) {
    child::program(|| check(&build(&gpu().unwrap(), "user").unwrap())).pass("tgllp", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn scalars_of_every_width_arrive() {
    with_user_module(|module| {
        let mut values = [
            Argument::value(&-3_i8),
            Argument::value(&65_000_u16),
            Argument::value(&i32::MIN),
            Argument::value(&(-1_i64 << 40)),
            Argument::value(&8e9_f32),
        ];
        let once = (5, Grid::linear(1));
        let expected = vec![-3, 65_000, i32::MIN.into(), -1 << 40, 8_000_000_000_i64];
        assert_eq!(run(module, "scalars", once, &values), Ok(expected));
        assert_refused(run::<i64>(module, "scalars", once, &values[..4]), "6 arguments, not 5");
        values.swap(0, 1);
        assert_refused(run::<i64>(module, "scalars", once, &values), "not a value of 2 bytes");
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn a_structure_arrives_with_its_padding() {
    with_user_module(|module| {
        // The sign, the offset and the scale, each with any padding in its upper bytes.
        let line = [0x55ff_u64, 1 << 33, 0x55 << 32 | 7];
        let expected = (0..5).map(|i| -(7 * i + (1_i64 << 33))).collect();
        assert_eq!(run(module, "line", linear(5), &[Argument::value(&line)]), Ok(expected));
        let unpadded = [Argument::Value(&[0; 13])];
        assert_refused(run::<i64>(module, "line", linear(5), &unpadded), "24 bytes");
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn local_memory_and_offsets_arrive() {
    with_user_module(|module| {
        let (device, reverse) = (module.device(), module.kernel("reverse").unwrap());
        let x = device.upload(&Vec::from_iter(0..32_i32)).unwrap();
        let y = device.buffer(4 * 32, Placement::Shared).unwrap();
        let launch = |local| {
            let grid = Grid { items: [8, 1, 1], group_size: Some([4, 1, 1]) };
            let arguments = [Argument::Buffer(&x, 64), Argument::Buffer(&y, 64), local];
            device.run(Work::launch(&reverse, grid, &arguments))
        };
        launch(Argument::Local(64 << 10)).unwrap();
        assert_eq!(contents::<i32>(&y).unwrap()[15..25], [0, 19, 18, 17, 16, 23, 22, 21, 20, 0]);
        assert_refused(launch(Argument::Local((64 << 10) + 1)), "the limit is 65536");
        assert_refused(launch(Argument::Buffer(&x, 0)), "must be local memory");
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn a_required_group_size_is_used_and_no_item_is_dropped_or_added() {
    with_user_module(|module| {
        let expected = (0..640_i32).map(|i| i / 64 * 64 + (i + 1) % 64).collect();
        assert_eq!(run(module, "rotate64", linear(640), &[]), Ok(expected));
        assert_refused(run::<i32>(module, "rotate64", linear(650), &[]), "do not divide the 650");
        let wider = Grid { group_size: Some([128, 1, 1]), ..Grid::linear(640) };
        assert_refused(run::<i32>(module, "rotate64", (640, wider), &[]), "groups of 64, not 128");
        assert_eq!(module.kernel("rotate64").unwrap().local_bytes(), 256);
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn every_item_of_a_grid_runs_once() {
    with_user_module(|module| {
        for (items, group_size) in
            [([48, 35, 1], None), ([7, 5, 11], None), ([12, 9, 4], Some([4, 3, 2]))]
        {
            let [width, height, depth] = items.map(|extent| extent as u32);
            let cell = |i: u32| {
                (1 << 24) | (i / width / height) << 16 | (i / width % height) << 8 | (i % width)
            };
            let expected: Vec<u32> = (0..width * height * depth).map(cell).collect();
            let grid = (expected.len(), Grid { items, group_size });
            assert_eq!(run(module, "coordinates", grid, &[]), Ok(expected));
        }
        let too_wide = Grid { items: [32, 32, 1], group_size: Some([32, 32, 1]) };
        assert_refused(run::<u32>(module, "coordinates", (1024, too_wide), &[]), "1 to 512");
    });
}

#[test]
#[ignore = "needs the stand-in"]
fn constants_are_specialised_and_stay_so_in_a_native_binary() {
    let program = child::program(|| {
        let values = |module: &Module| run::<i64>(module, "constants", (2, Grid::linear(1)), &[]);
        let [device, other] = ["level-zero:0", "level-zero:1"].map(|it| Device::open(it).unwrap());
        assert_eq!(values(&build(&device, "user").unwrap()), Ok(vec![10, 20]));
        let constants = vec![(2, (1_i64 << 40).to_ne_bytes().into()), (1, vec![0xff; 4])];
        let options = BuildOptions { constants, ..BuildOptions::default() };
        let special = device.build(Format::Spirv, &child::module("user"), &options).unwrap();
        assert_eq!(values(&special), Ok(vec![-1, 1 << 40]));

        let binary = special.native_binary().unwrap().unwrap();
        let load =
            |on: &Device| on.build(Format::detect(&binary), &binary, &BuildOptions::default());
        let native = load(&device).unwrap();
        assert_eq!(values(&native), Ok(vec![-1, 1 << 40]));
        assert_eq!(native.signatures().len(), special.signatures().len());
        let required = native.kernel("rotate64").unwrap().signature().required_group_size;
        assert_eq!(required, Some([64, 1, 1]));
        let short = run::<i64>(&native, "line", linear(1), &[]);
        let narrow = run::<i64>(&native, "poke", linear(1), &[Argument::value(&0_u32)]);
        assert_refused(narrow, "not a value of 4 bytes");
        assert_refused(short, "takes 2 arguments, not 1");
        assert!(matches!(load(&other), Err(Error::Build(log)) if log.contains("not a binary for")));
    });
    program.pass("dg1,acm-g10", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn five_gibibytes_are_addressed_whole() {
    let program = child::program(|| {
        let device = gpu().unwrap();
        let poke = build(&device, "user").unwrap().kernel("poke").unwrap();
        for placement in [Placement::Device, Placement::Host, Placement::Shared] {
            let cells = device.uncleared_buffer(5 << 30, placement).unwrap();
            let indices = [5_u64, (1 << 30) + 5];
            for index in &indices {
                let arguments = [Argument::Buffer(&cells, 0), Argument::value(index)];
                device.run(Work::launch(&poke, Grid::linear(1), &arguments)).unwrap();
            }
            let mut found = [[0_u32]; 2];
            (0..2).for_each(|i| cells.read(4 * indices[i] as usize, &mut found[i]).unwrap());
            assert_eq!(found, [[5], [1_073_741_829]]);
        }
    });
    program.pass("acm-g10", &[]);
    program.pass("pvc", &[]);
}

/// The stand-in would end the process if it saw either module.
#[test]
#[ignore = "needs the stand-in"]
fn what_the_device_lacks_is_refused_before_the_driver_sees_it() {
    let program = child::program(|| {
        let [tgllp, mtl] = ["level-zero:0", "level-zero:1"].map(|it| Device::open(it).unwrap());
        assert_refused(build(&tgllp, "doubles"), "needs the capability Float64");
        let (x, third) = (mtl.upload(&[1.0_f64]).unwrap(), build(&mtl, "doubles").unwrap());
        let third = third.kernel("third").unwrap();
        mtl.run(Work::launch(&third, Grid::linear(1), &[Argument::Buffer(&x, 0)])).unwrap();
        assert_eq!(contents(&x), Ok(vec![1.0_f64 / 3.0]));

        let mut newer = child::module("user");
        newer[5] = 6;
        let outcome = mtl.build(Format::Spirv, &newer, &BuildOptions::default());
        assert_refused(outcome, "SPIR-V 1.6, and the newest that level-zero:1 takes is 1.4");
    });
    program.pass("tgllp,mtl", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn f64_is_refused_where_it_is_missing_and_f32_runs() {
    let program = child::program(|| {
        let device = gpu().unwrap();
        let refusal = device.load(square::<f64>()).err().expect("tgllp has no f64");
        assert!(matches!(&refusal, Error::Unsupported(why) if why.contains("f64")), "{refusal}");
        let refusal = search(&device, "pso", "precision=f64").run().unwrap_err();
        assert!(matches!(&refusal, Error::Unsupported(why) if why.contains("f64")), "{refusal}");

        let single = |device| outcome(&search(device, "pso", "precision=f32"));
        assert_eq!(single(&device), single(&Device::host().unwrap()));
    });
    program.pass("tgllp", &[]);
}

#[test]
#[ignore = "needs the stand-in"]
fn a_failed_build_gives_its_log_and_the_next_one_works() {
    let program = child::program(|| {
        let device = gpu().unwrap();
        for (name, words) in [("user", "made to fail"), ("unlinked", "defined_nowhere")] {
            let error = build(&device, name).err();
            assert!(matches!(&error, Some(Error::Build(log)) if log.contains(words)), "{error:?}");
        }
        assert!(build(&device, "user").unwrap().kernel("line").is_ok());
    });
    program.pass("pvc", &[(FAULT, "build-failure:zeModuleCreate:1")]);
}
