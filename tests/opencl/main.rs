//! What only the OpenCL back end does, on PoCL. The conformance tests cover the rest.
#![cfg(target_os = "linux")]

mod failures;
mod rig;
#[path = "../support/mod.rs"]
mod support;

use std::ptr::null_mut;
use std::time::Duration;

use zekit::Error;
use zekit::backend::{Argument, Code, Command, NativeDevice, Placement, Work};
use zekit_compiler::inspect::{Format, ParameterKind, ValueClass};
use zekit_compiler::trace::{self, Memory};

use rig::{LONG, adapter, at, build, isolated, launch, on_pocl, read, run, symbol};
use support::assert_refused;

const NUMBER: &str = "kernel void number(global uint *x, uint first) { x[get_global_id(0)] = first + get_global_id(0); }";

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn signatures_give_each_parameters_kind_and_size() {
    const SOURCE: &str = "
        typedef struct { char a; double b; } padded;
        struct large { float x[1000]; };
        typedef short narrow;
        kernel __attribute__((reqd_work_group_size(4, 2, 1)))
        void first(global float *out, global const int *in, constant int *table, local int *tile,
                   unsigned char a, long b, double c, float3 d, padded e, struct large f, narrow g) {}
        kernel void second(read_only image2d_t image, sampler_t sampler) {} // No last newline.";
    on_pocl(|| {
        let mut found =
            build(&*adapter().open().unwrap(), SOURCE, "").unwrap().signatures().unwrap();
        found.sort_by_key(|signature| signature.name.clone());
        let value = |bytes, class| ParameterKind::Value { bytes, class };
        let expected = [
            ("out", ParameterKind::Buffer { written: true }),
            ("in", ParameterKind::Buffer { written: false }),
            ("table", ParameterKind::Buffer { written: false }),
            ("tile", ParameterKind::Local),
            ("a", value(1, ValueClass::Integer)),
            ("b", value(8, ValueClass::Integer)),
            ("c", value(8, ValueClass::Float)),
            ("d", value(16, ValueClass::Other)),
            ("e", value(16, ValueClass::Other)),
            ("f", value(4000, ValueClass::Other)),
            ("g", value(2, ValueClass::Other)),
            ("image", ParameterKind::Unsupported("image2d_t".into())),
            ("sampler", ParameterKind::Unsupported("sampler_t".into())),
        ];
        let parameters = found.iter().flat_map(|signature| &signature.parameters);
        let parameters = parameters.map(|it| (it.name.as_deref().unwrap(), it.kind.clone()));
        assert_eq!(parameters.collect::<Vec<_>>(), expected);
        let sizes: Vec<_> = found.iter().map(|it| (&*it.name, it.required_group_size)).collect();
        assert_eq!(sizes, [("first", Some([4, 2, 1])), ("second", None)]);
    });
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn a_failed_build_gives_its_log() {
    let printed = isolated(
        |child, _| _ = child.env("POCL_KERNEL_CACHE", "0"),
        || {
            let device = adapter().open().unwrap();
            let log = |source, options| match build(&*device, source, options).map(drop) {
                Err(Error::Build(log)) => log,
                other => panic!("{other:?}"),
            };
            build(&*device, "#warning harmless\nkernel void k() {}", "").unwrap();
            assert!(log("kernel void k() { misspelt(); }", "").contains("misspelt"));
            assert!(log("#warning fatal\nkernel void k() {}", "-Werror").contains("fatal"));
            assert!(log(NUMBER, "-no-such-option").contains("-no-such-option"));
            assert_eq!(rig::references(), 2, "only the context and its own queue are left");
        },
    );
    // PoCL's compiler counts errors aloud, whatever it is told.
    assert!(printed.lines().all(|line| line == "1 error generated."), "{printed}");
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn spirv_is_taken() {
    on_pocl(|| {
        let adapter = adapter();
        assert_eq!(adapter.properties().formats, [Format::Spirv, Format::OpenClC]);
        let kernel = trace::kernel("triple", 4, || {
            Memory::buffer("x").store(trace::local_id(), trace::local_id() * 3);
        });
        let (device, words) = (adapter.open().unwrap(), zekit_compiler::emit::spirv::emit(&kernel));
        let bytes = bytemuck::cast_slice(&words);
        let code = Code { format: Format::Spirv, bytes, options: "", constants: &[] };
        let program = device.build(&code).unwrap().program("triple").unwrap();
        let (x, mut queue) =
            (device.allocate(16, Placement::Device).unwrap(), device.queue().unwrap());
        run(&mut *queue, launch(&*program, 4, &[Argument::Buffer(at(&*x, 0))])).unwrap();
        assert_eq!(read(&mut *queue, at(&*x, 0)), Ok([0, 3, 6, 9]));
    });
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn a_callers_context_queue_and_sub_buffer_are_used_and_survive() {
    on_pocl(|| {
        let adapter = adapter();
        let step = adapter.properties().offset_alignment as usize;
        let (owner, stranger) = (adapter.open().unwrap(), adapter.open().unwrap());
        let (whole, native) =
            (owner.allocate(4 * step, Placement::Device).unwrap(), owner.native());
        // SAFETY: the types are OpenCL's, and each object outlives its wrappers.
        unsafe {
            type Release = extern "C" fn(usize) -> i32;
            let new_queue: extern "C" fn(usize, usize, u64, &mut i32) -> usize =
                symbol("clCreateCommandQueue");
            let new_part: extern "C" fn(usize, u64, u32, &[usize; 2], &mut i32) -> usize =
                symbol("clCreateSubBuffer");
            let [plain, unordered] =
                [0, 1].map(|flags| new_queue(native.context, native.device, flags, &mut 0));
            let part = new_part(whole.native(), 0, 0x1220, &[step, 2 * step], &mut 0);

            assert!(adapter.adopt(NativeDevice { device: 0, ..native }).unwrap().is_none());
            let device = adapter.adopt(native).unwrap().unwrap();
            assert_refused(device.wrap_queue(unordered), "out of order");
            assert_refused(stranger.wrap_queue(plain), "another context");
            assert_refused(stranger.wrap(part, 4), "another context");
            assert_refused(device.wrap(part, 2 * step + 1), "holds");

            let (mut queue, x) =
                (device.wrap_queue(plain).unwrap(), device.wrap(part, 2 * step).unwrap());
            let program = build(&*device, NUMBER, "").unwrap().program("number").unwrap();
            let arguments =
                [Argument::Buffer(at(&*x, step)), Argument::Value(bytemuck::bytes_of(&7))];
            let command = launch(&*program, 2, &arguments);
            assert_refused(queue.submit(Work::Command(command), true), "PROFILING");
            run(&mut *queue, command).unwrap();
            drop((queue, x, program, device));

            assert_eq!(read(&mut *owner.queue().unwrap(), at(&*whole, 2 * step)), Ok([7, 8]));
            assert_eq!(
                [plain, unordered].map(|queue| symbol::<Release>("clReleaseCommandQueue")(queue)),
                [0; 2]
            );
            assert_eq!(symbol::<Release>("clReleaseMemObject")(part), 0);
        }
    });
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn waits_end_while_work_is_held_up_and_a_terminated_command_loses_the_device() {
    on_pocl(|| {
        let device = adapter().open().unwrap();
        for status in [0, -5] {
            let [mut first, mut second] = [(); 2].map(|()| device.queue().unwrap());
            // SAFETY: the types are OpenCL's, and the event is alive until it is released.
            unsafe {
                let new_gate: extern "C" fn(usize, &mut i32) -> usize = symbol("clCreateUserEvent");
                let hold: extern "C" fn(usize, u32, &usize, *mut usize) -> i32 =
                    symbol("clEnqueueBarrierWithWaitList");
                let gate = new_gate(device.native().context, &mut 0);
                assert_eq!(hold(first.native(), 1, &gate, null_mut()), 0);
                let event = first.mark().unwrap();
                second.wait_for(&*event).unwrap();
                for timeout in [Duration::ZERO, Duration::from_millis(20)] {
                    let waits = [event.wait(timeout), first.wait(timeout), second.wait(timeout)];
                    assert_eq!(waits, [Ok(false), Ok(false), Ok(false)]);
                }
                symbol::<extern "C" fn(usize, i32) -> i32>("clSetUserEventStatus")(gate, status);
                for outcome in [event.wait(LONG), second.wait(LONG), second.wait(Duration::ZERO)] {
                    assert!(matches!(
                        (status, outcome),
                        (0, Ok(true)) | (-5, Err(Error::DeviceLost(_)))
                    ));
                }
                symbol::<extern "C" fn(usize) -> i32>("clReleaseEvent")(gate);
            }
        }
    });
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn dropping_a_queue_waits_for_what_others_added_to_it() {
    on_pocl(|| {
        let device = zekit::Device::open("opencl").unwrap();
        let (queue, is_open) = (device.queue().unwrap(), std::sync::OnceLock::new());
        // SAFETY: the types are OpenCL's, and the event is alive until it is released.
        unsafe {
            let new_gate: extern "C" fn(usize, &mut i32) -> usize = symbol("clCreateUserEvent");
            let hold: extern "C" fn(usize, u32, &usize, *mut usize) -> i32 =
                symbol("clEnqueueBarrierWithWaitList");
            let open: extern "C" fn(usize, i32) -> i32 = symbol("clSetUserEventStatus");
            let gate = new_gate(device.native().context, &mut 0);
            assert_eq!(hold(queue.native().unwrap(), 1, &gate, null_mut()), 0);
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(Duration::from_millis(50));
                    is_open.set(()).map(|()| open(gate, 0))
                });
                drop(queue);
                assert!(is_open.get().is_some());
            });
            symbol::<extern "C" fn(usize) -> i32>("clReleaseEvent")(gate);
        }
    });
}

#[test]
#[ignore = "needs PoCL under ZEKIT_TOOLS"]
fn a_forked_child_gets_errors_and_leaves_the_parents_objects_alone() {
    on_pocl(|| {
        let adapter = adapter();
        let device = adapter.open().unwrap();
        let (x, mut queue) =
            (device.allocate(4, Placement::Shared).unwrap(), device.queue().unwrap());
        x.acquire_for_host().unwrap();
        let fill = Command::Fill { to: at(&*x, 0), bytes: 4, pattern: &[1] };
        // SAFETY: the child only allocates, which the C library allows, and ends without unwinding.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let (before, mut outcomes) = (rig::references(), vec![x.release_to_device()]);
                outcomes.extend([adapter.open().map(drop), run(&mut *queue, fill)]);
                outcomes.push(queue.wait(LONG).map(drop));
                drop((x, queue, device));
                let is_refused = |outcome: &_| format!("{outcome:?}").contains("forked");
                libc::_exit(i32::from(
                    !outcomes.iter().all(is_refused) || rig::references() != before,
                ));
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
        }
        x.release_to_device().unwrap();
        run(&mut *queue, fill).unwrap();
        assert_eq!(read(&mut *queue, at(&*x, 0)), Ok([0x0101_0101]));
    });
}
