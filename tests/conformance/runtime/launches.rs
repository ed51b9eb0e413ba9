//! What a launch of a traced kernel is checked against.

use zekit::runtime::{Argument, Grid};
use zekit_compiler::number::Number;
use zekit_compiler::trace::{self, Memory};

use super::{contents, reverse_and_scale};
use crate::support::assert_refused;
use crate::{devices, label, reference};

#[test]
fn a_required_group_size_is_honoured_and_no_item_is_dropped_or_added() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let [from, to] = [1_u32, 0].map(|value| device.upload(&[value; 704]).unwrap());
        let arguments = [Argument::Buffer(&from, 0), Argument::Buffer(&to, 0), Argument::value(&2)];
        let launch =
            |items, group_size| queue.launch(&kernel, Grid { items, group_size }, &arguments);
        launch([640, 1, 1], None).unwrap();
        launch([704, 0, 1], None).unwrap();
        assert_refused(
            launch([650, 1, 1], None),
            "divide the 650 work-items along axis 0: launch 704",
        );
        assert_refused(launch([640, 1, 1], Some([128, 1, 1])), "requires groups of 64, not 128");
        assert_refused(launch([64, 2, 1], None), "one axis, not over 64 x 2");
        assert_refused(launch([1 << 60, 1, 1], None), "18014398509481984 groups of 64");
        assert_refused(launch([u64::MAX, 1, 1], None), "launch 18446744073709551616");
        assert!(contents::<u32>(&to) == [&[5; 640][..], &[0; 64]].concat(), "{}", label(&device));
    }
}

#[test]
fn a_buffer_argument_may_start_at_an_offset() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let step =
            (device.properties().offset_alignment as usize).max(zekit::runtime::TRACED_ALIGNMENT);
        let numbers: Vec<u32> = (0..64 + step as u32).collect();
        let [from, to] = [(); 2].map(|()| device.upload(&numbers).unwrap());
        let arguments =
            [Argument::Buffer(&from, step), Argument::Buffer(&to, 3 * step), Argument::value(&0)];
        queue.launch(&kernel, Grid::linear(64), &arguments).unwrap();
        let mut expected = numbers.clone();
        (0..64).for_each(|at| expected[3 * step / 4 + at] = 3 * numbers[step / 4 + 63 - at]);
        assert_eq!(contents::<u32>(&to), expected, "{}", label(&device));
    }
}

#[test]
fn launches_at_many_offsets_may_alternate_with_work_on_the_whole_buffer() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let step = (device.properties().offset_alignment as usize).max(256);
        let from = device.upload(&[5_u32; 64]).unwrap();
        let to = device.buffer(100 * step, zekit::runtime::Placement::Device).unwrap();
        for part in (0..100).cycle().take(300) {
            let at = Argument::Buffer(&to, part * step);
            let arguments = [Argument::Buffer(&from, 0), at, Argument::value(&0)];
            queue.launch(&kernel, Grid::linear(64), &arguments).unwrap();
            let mut found = [0_u32; 64];
            to.read(part * step, &mut found).unwrap();
            assert_eq!(found, [15; 64], "part {part} on {}", label(&device));
            queue.fill((&to, 0), 100 * step, &[0]).unwrap();
        }
    }
}

#[test]
fn wrong_arguments_are_refused_before_a_driver_sees_them() {
    let foreign = reference().upload(&[0_u32; 64]).unwrap();
    let foreign_kernel = foreign.device().load(reverse_and_scale()).unwrap();
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        let buffers = [(); 2].map(|()| device.upload(&[0_u32; 64]).unwrap());
        let [a, b] = buffers.each_ref().map(|buffer| Argument::Buffer(buffer, 0));
        let (word, grid) = (Argument::value(&0_u32), Grid::linear(64));
        let mut cases = vec![
            (vec![a, word], "takes 3 arguments, not 2"),
            (vec![a, b, Argument::value(&0_u64)], "a value of 4 bytes, not a value of 8 bytes"),
            (vec![a, word, word], "argument 1 (`to`) of `reverse_and_scale` must be a buffer"),
            (vec![a, b, a], "not a buffer"),
            (vec![a, b, Argument::Local(4)], "not local memory"),
            (vec![a, a, word], "cannot be another argument too"),
            (vec![Argument::Buffer(&foreign, 0), b, word], "another device"),
            (vec![Argument::Buffer(&buffers[0], 256), b, word], "offset 256 of a buffer of 256"),
        ];
        if device.properties().offset_alignment > 1 {
            cases.push((vec![Argument::Buffer(&buffers[0], 1), b, word], "needs a multiple of"));
        }
        for (arguments, cause) in cases {
            assert_refused(queue.launch(&kernel, grid, &arguments), cause);
            assert_refused(device.recorder().launch(&kernel, grid, &arguments), cause);
        }
        assert_refused(
            queue.launch(&foreign_kernel, grid, &[a, b, word]),
            "kernel belongs to another",
        );
        assert_refused(device.load(trace::kernel("wide", 1 << 20, || {})), "work-items");
    }
}

#[test]
fn the_cpu_reports_an_index_out_of_range_unless_its_lane_is_idle() {
    let device = reference();
    let kernel = trace::kernel("clear", 64, || {
        let (data, at) = (Memory::<u32>::buffer("data"), trace::local_id());
        trace::when(at.is_below(trace::word()), || data.store(at, 0.into()));
    });
    let (module, data) = (device.load(kernel).unwrap(), device.upload(&[1_u32; 10]).unwrap());
    let clear = |count| {
        let mut recorder = device.recorder();
        recorder.launch_groups(&module, 1, &[&data], &[count])?;
        recorder.finish()?.run()
    };
    assert_eq!(clear(10), Ok(()));
    assert_eq!(
        clear(11).unwrap_err().to_string(),
        "index 10 is outside `data`, which has 10 elements"
    );
}
