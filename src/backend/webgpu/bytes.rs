//! Fills and copies of any bytes. WebGPU itself only clears and copies whole words, and never
//! copies within one buffer.
//!
//! Both kernels take the whole destination as their first buffer.

use std::ops::Range;

use zekit_compiler::ir::Kernel;
use zekit_compiler::number::{Integer, Mask, Number};
use zekit_compiler::trace::{self, Memory, Val};

const GROUP_SIZE: u32 = 64;

/// A launch of one of the kernels.
pub struct Launch {
    /// How many groups.
    pub groups: u32,
    /// Its words.
    pub words: Vec<u32>,
}

/// Whether WebGPU's own commands take these offsets and sizes.
pub fn are_words(numbers: &[usize]) -> bool {
    numbers.iter().all(|number| number.is_multiple_of(4))
}

/// The bytes of the words that a range touches.
pub fn enclosing(offset: usize, bytes: usize) -> Range<usize> {
    offset / 4 * 4..(offset + bytes).next_multiple_of(4)
}

fn launch(offset: usize, bytes: usize, own: &[u32]) -> Launch {
    let groups = (enclosing(offset, bytes).len() / 4).div_ceil(GROUP_SIZE as usize) as u32;
    Launch { groups, words: [&[offset as u32, (offset + bytes - 1) as u32], own].concat() }
}

/// The place of a work-item's word in the destination, and among the words that are written.
struct Place {
    word: Val<u32>,
    item: Val<u32>,
}

/// Traces a kernel that writes its range from the words of `source`, which declares its arguments.
fn writer<F: FnOnce(Place) -> Val<u32>>(name: &'static str, source: impl FnOnce() -> F) -> Kernel {
    trace::kernel(name, GROUP_SIZE, || {
        let (to, [first, last]) = (Memory::<u32>::buffer("to"), [(); 2].map(|()| trace::word()));
        let (source, item) = (source(), trace::group_id() * GROUP_SIZE + trace::local_id());
        let (word, all) = (first / 4 + item, Val::from(u32::MAX));
        trace::when(word.is_at_most(last / 4), || {
            let head = word.equals(first / 4).select(all.shift_left(first % 4 * 8), all);
            let tail = word.equals(last / 4).select(all.shift_right(!last % 4 * 8), all);
            let kept = !(head & tail);
            to.store(word, to.load(word) & kept | source(Place { word, item }) & !kept);
        });
    })
}

/// What [`fill`] launches.
pub fn fill_kernel() -> Kernel {
    writer("fill_bytes", || {
        let [a, b, c, d] = [(); 4].map(|()| trace::word());
        move |Place { word, .. }| {
            let is_clear = |bit: u32| (word & Val::from(bit)).equals(0.into());
            is_clear(2).select(is_clear(1).select(a, b), is_clear(1).select(c, d))
        }
    })
}

/// Does a [`Fill`](crate::backend::Command::Fill).
pub fn fill(offset: usize, bytes: usize, pattern: &[u8]) -> Launch {
    let period: [u8; 16] = std::array::from_fn(|place| pattern[place % pattern.len()]);
    launch(offset, bytes, &bytemuck::cast::<_, [u32; 4]>(period))
}

/// What [`splice`] launches. Its second buffer is the source.
pub fn splice_kernel() -> Kernel {
    writer("splice_bytes", || {
        let (from, [lead, last]) = (Memory::<u32>::buffer("from"), [(); 2].map(|()| trace::word()));
        move |Place { item, .. }| {
            // A word outside the source gives only bytes that are not written, so any will do.
            let (next, shift) = (item + lead / 4, lead % 4 * 8);
            let [low, high] = [next - Val::from(1), next].map(|at| from.load(at.at_most(last)));
            // Two shifts, since one of 32 bits is not defined.
            low.shift_right(shift) | (high << 8).shift_left(Val::from(24) - shift)
        }
    })
}

/// Copies `bytes` to `offset` from another buffer, where they follow `skipped` bytes: at most 3.
pub fn splice(skipped: usize, offset: usize, bytes: usize) -> Launch {
    let (lead, last) = (4 + skipped - offset % 4, (skipped + bytes - 1) / 4);
    launch(offset, bytes, &[lead as u32, last as u32])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Device;
    use crate::runtime::Buffer;

    #[test]
    fn every_alignment_changes_just_its_own_bytes() {
        let device = Device::cpu(Some(1), None).unwrap();
        let (source, pattern) = (Vec::from_iter(100..140_u8), Vec::from_iter(1..=16_u8));
        let from = device.upload(&source).unwrap();
        let check = |kernel, launch: Launch, from: &[&Buffer], offset: usize, written: &[u8]| {
            let (mut expected, mut found) = ([0xee_u8; 64], [0_u8; 64]);
            let (to, mut recorder) = (device.upload(&expected).unwrap(), device.recorder());
            let (kernel, buffers) = (device.load(kernel).unwrap(), [&[&to], from].concat());
            recorder.launch_groups(&kernel, launch.groups, &buffers, &launch.words).unwrap();
            recorder.finish().unwrap().run().unwrap();
            to.read(0, &mut found).unwrap();
            expected[offset..][..written.len()].copy_from_slice(written);
            assert_eq!(found, expected);
        };
        for (skipped, offset) in (0..32).map(|case| (case % 4, case / 4)) {
            for bytes in [1, 2, 3, 4, 5, 8, 37] {
                let launch = splice(skipped, offset, bytes);
                check(splice_kernel(), launch, &[&from], offset, &source[skipped..][..bytes]);
            }
        }
        for (length, first, count) in (0..30).map(|it| (1 << (it % 5), it / 5 % 2, 1 + it / 10)) {
            let (offset, pattern) = (first * length, &pattern[..length]);
            let launch = fill(offset, count * length, pattern);
            check(fill_kernel(), launch, &[], offset, &pattern.repeat(count));
        }
    }
}
