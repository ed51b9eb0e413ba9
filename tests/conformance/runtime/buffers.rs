//! Moving bytes in and out.

use zekit::Error;
use zekit::runtime::{Argument, Grid, Placement, UNTIL_DONE, Work};
use zekit_compiler::trace::{self, Memory};

use super::{PLACEMENTS, contents, reverse_and_scale, scale};
use crate::support::assert_refused;
use crate::{devices, label, reference};

fn noise(bytes: usize) -> Vec<u8> {
    let period: Vec<_> =
        (0..4099_u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    period.repeat(bytes.div_ceil(period.len()))[..bytes].into()
}

#[test]
fn transfers_keep_every_byte_at_any_offset_and_between_devices() {
    let data = noise((17 << 20) + 5);
    for device in devices() {
        for placement in PLACEMENTS {
            let buffer = device.buffer(data.len() + 3, placement).unwrap();
            let far = reference().upload(&data).unwrap();
            buffer.write(0, &[7_u8; 3]).unwrap();
            far.copy_to(0, (&buffer, 3), data.len()).unwrap();
            let mut back = vec![0_u8; data.len() + 2];
            buffer.read(1, &mut back).unwrap();
            assert!(back[..2] == [7, 7] && back[2..] == data, "{}", label(&device));
            buffer.copy_to(4, (&far, 0), data.len() - 1).unwrap();
            assert!(contents::<u8>(&far)[..data.len() - 1] == data[1..], "{}", label(&device));
        }
    }
}

#[test]
fn a_new_buffer_holds_zeros_even_in_used_memory() {
    for device in devices() {
        for (placement, bytes) in PLACEMENTS.into_iter().flat_map(|it| [(it, 3), (it, 4099)]) {
            for _ in 0..3 {
                let buffer = device.buffer(bytes, placement).unwrap();
                assert!(contents::<u8>(&buffer) == vec![0; bytes], "{}", label(&device));
                buffer.fill(0, bytes, &[0xff]).unwrap();
            }
        }
    }
}

#[test]
fn fills_and_copies_touch_just_their_ranges() {
    for device in devices() {
        for placement in PLACEMENTS {
            let (buffer, mut expected) = (device.buffer(400, placement).unwrap(), vec![0; 400]);
            for length in [16, 8, 4, 2, 1] {
                let (pattern, offset) = (&noise(20 + length)[20..], 3 * length);
                buffer.fill(offset, 11 * length, pattern).unwrap();
                expected[offset..][..11 * length].copy_from_slice(&pattern.repeat(11));
            }
            buffer.copy_to(1, (&buffer, 200), 199).unwrap();
            expected.copy_within(1..200, 200);
            assert_eq!(contents::<u8>(&buffer), expected, "{}", label(&device));
        }
    }
}

#[test]
fn transfers_can_be_queued() {
    let data = noise(5000);
    for device in devices() {
        let (queue, mut back) = (device.queue().unwrap(), vec![0; data.len()]);
        for placement in PLACEMENTS {
            let buffer = device.buffer(data.len() + 1, placement).unwrap();
            back.fill(0);
            // SAFETY: both vectors are left alone until the queue has finished.
            unsafe {
                queue.submit(Work::write(data.as_ptr(), (&buffer, 1), data.len())).unwrap();
                queue.submit(Work::read((&buffer, 1), back.as_mut_ptr(), data.len())).unwrap();
            }
            drop(buffer);
            assert!(queue.finish(UNTIL_DONE).unwrap() && back == data, "{}", label(&device));
        }
    }
}

#[test]
fn a_view_keeps_its_buffer_and_its_address_across_launches() {
    for device in devices() {
        let (kernel, queue) = (device.load(reverse_and_scale()).unwrap(), device.queue().unwrap());
        for placement in [Placement::Host, Placement::Shared] {
            let [from, to] =
                [(); 2].map(|()| device.buffer(256, placement).unwrap().map().unwrap());
            let [input, output] = [&from, &to].map(|view| view.as_ptr().cast::<[u32; 64]>());
            for round in 0..4 {
                // SAFETY: all work on the buffer has been waited for.
                unsafe { input.write([round; 64]) };
                scale(&queue, &kernel, from.buffer(), to.buffer(), 1);
                let has_finished = match round % 2 {
                    0 => queue.finish(UNTIL_DONE),
                    _ => queue.mark().unwrap().wait(UNTIL_DONE),
                };
                assert_eq!(has_finished, Ok(true));
                // SAFETY: as above.
                assert_eq!(unsafe { output.read() }, [3 * round + 1; 64], "{}", label(&device));
            }
        }
    }
}

#[test]
fn wrong_ranges_and_sizes_are_refused() {
    for device in devices() {
        let [a, b] = [(); 2].map(|()| device.buffer(256, Placement::Device).unwrap());
        assert_refused(
            a.copy_to(1, (&b, 0), 256),
            "256 bytes at offset 1 do not fit in a buffer of 256",
        );
        assert_refused(a.copy_to(0, (&a, 99), 100), "overlap");
        assert_refused(a.write(usize::MAX, &[0_u8; 2]), "do not fit");
        assert_refused(a.read(257, &mut [0_u8; 0]), "do not fit");
        assert_refused(a.fill(0, 12, &[0; 3]), "not 3");
        assert_refused(a.fill(0, 0, &[]), "not 0");
        assert_refused(a.fill(2, 8, &[0; 4]), "must divide the offset, 2,");
        assert_refused(a.map(), "cannot be mapped");
        assert_refused(device.buffer(0, Placement::Device), "at least one byte");
        assert_refused(device.buffer(usize::MAX, Placement::Device), "is more than");
        // SAFETY: null is never followed.
        assert_refused(unsafe { device.wrap_buffer(0, 4) }, "null");
    }
}

#[test]
#[ignore = "needs 6 GiB"]
fn a_buffer_of_five_gibibytes_is_computed_on() {
    const ELEMENTS: u32 = 5 << 28;
    const PIECES: u32 = 20;
    let number = trace::kernel("number", 256, || {
        let at = trace::word() + trace::group_id() * 256 + trace::local_id();
        Memory::buffer("out").store(at, at);
    });
    let mut devices = devices();
    devices.dedup_by(|a, b| a.info().selector == b.info().selector);
    for device in devices {
        let (bytes, limit) = (ELEMENTS as usize * 4, device.properties().max_buffer);
        let buffer = match device.uncleared_buffer(bytes, Placement::Device) {
            Err(Error::OutOfMemory(why)) if limit < bytes as u64 => {
                assert!(why.contains(&limit.to_string()), "{why}");
                println!("{why}");
                continue;
            }
            buffer => buffer.unwrap(),
        };
        let (kernel, queue) = (device.load(number.clone()).unwrap(), device.queue().unwrap());
        for first in (0..PIECES).map(|piece| piece * (ELEMENTS / PIECES)) {
            let arguments = [Argument::Buffer(&buffer, 0), Argument::value(&first)];
            queue.launch(&kernel, Grid::linear((ELEMENTS / PIECES).into()), &arguments).unwrap();
            assert_eq!(queue.finish(UNTIL_DONE), Ok(true));
        }
        for at in [5, (1 << 29) + 5, (1 << 30) + 5, ELEMENTS - 1] {
            let mut found = [0_u32];
            buffer.read(at as usize * 4, &mut found).unwrap();
            assert_eq!(found, [at], "{}", label(&device));
        }
        println!("{} computed on {bytes} bytes", label(&device));
    }
}
