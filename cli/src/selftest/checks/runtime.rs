//! Buffers, launches, events and recordings.

use zekit::Device;
use zekit::runtime::{Argument, Buffer, Grid, Kernel, Placement, UNTIL_DONE, Work};
use zekit_compiler::ir::Scope;
use zekit_compiler::trace::{self, Memory};
use zekit_oracles::Random;
use zekit_oracles::primitives::numbers;

use crate::selftest::check::{List, Subject, Verdict};
use crate::selftest::compare::{contents, require, same_bits};

const GROUP: u32 = 64;
const ITEMS: usize = 301 * GROUP as usize;
const BYTES: usize = 4 * ITEMS;
const GRID: Grid = Grid { items: [ITEMS as u64, 1, 1], group_size: None };

pub fn add(list: &mut List) {
    use Placement::{Device, Host, Shared};
    for (name, placement) in [("device", Device), ("host", Host), ("shared", Shared)] {
        list.add(&format!("{name} memory: writes, fills and copies"), move |subject| {
            transfers(&subject.device, placement)
        });
        list.add(&format!("{name} memory: a launch"), move |it| launch(&it.device, placement));
    }
    list.add("work on three queues keeps its order", queues);
    list.add("events and their times", events);
    list.add("a recording", recording);
}

fn words() -> Vec<u32> {
    numbers(ITEMS, &mut Random(1))
}

/// Reverses each group's words through local memory, triples them and adds a word.
fn mirror(device: &Device) -> zekit::Result<Kernel> {
    device.load(trace::kernel("mirror", GROUP, || {
        let [from, to] = ["from", "to"].map(Memory::<u32>::buffer);
        let (tile, lane) = (Memory::local("tile", GROUP), trace::local_id());
        let at = trace::group_id() * GROUP + lane;
        tile.store(lane ^ (GROUP - 1), from.load(at));
        trace::barrier(Scope::Group);
        to.store(at, tile.load(lane) * 3 + trace::word());
    }))
}

fn mirrored(from: Vec<u32>, word: u32) -> Vec<u32> {
    let reversed = from.chunks(GROUP as usize).flat_map(|group| group.iter().rev());
    reversed.map(|it| it.wrapping_mul(3).wrapping_add(word)).collect()
}

fn arguments<'a>(from: &'a Buffer, to: &'a Buffer, word: &'a u32) -> [Argument<'a>; 3] {
    [Argument::Buffer(from, 0), Argument::Buffer(to, 0), Argument::value(word)]
}

fn transfers(device: &Device, placement: Placement) -> Verdict {
    let (buffer, mut expected) = (device.buffer(BYTES, placement)?, vec![0_u8; BYTES]);
    let compare = |what: &str, expected: &[u8]| {
        let words = expected.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
        same_bits(what, &contents(&buffer)?, &Vec::from_iter(words))
    };
    compare("when new, words", &expected)?;
    let noise = Vec::from_iter(words().into_iter().map(|word| word as u8));
    buffer.write(7, &noise)?;
    expected[7..][..noise.len()].copy_from_slice(&noise);
    compare("after a write, words", &expected)?;
    for length in [16, 8, 4, 2, 1] {
        let (pattern, offset) = (&noise[length..2 * length], 3 * length);
        buffer.fill(offset, 111 * length, pattern)?;
        expected[offset..][..111 * length].copy_from_slice(&pattern.repeat(111));
    }
    compare("after fills, words", &expected)?;
    buffer.copy_to(1, (&buffer, BYTES / 2), noise.len() - 1)?;
    expected.copy_within(1..noise.len(), BYTES / 2);
    compare("after a copy, words", &expected)
}

fn launch(device: &Device, placement: Placement) -> Verdict {
    let (from, to) = (device.buffer(BYTES, placement)?, device.buffer(BYTES, placement)?);
    from.write(0, &words())?;
    device.run(Work::launch(&mirror(device)?, GRID, &arguments(&from, &to, &5)))?;
    same_bits("words", &contents(&to)?, &mirrored(words(), 5))
}

fn queues(Subject { device, .. }: &Subject) -> Verdict {
    let (kernel, queues) = (mirror(device)?, [device.queue()?, device.queue()?, device.queue()?]);
    let buffers = [device.upload(&words())?, device.buffer(BYTES, Placement::Shared)?];
    for step in 0..20 {
        let (from, to, word) = (&buffers[step % 2], &buffers[1 - step % 2], step as u32);
        queues[step % 3].launch(&kernel, GRID, &arguments(from, to, &word))?;
    }
    same_bits("words", &contents(&buffers[0])?, &(0..20).fold(words(), mirrored))
}

fn events(Subject { device, .. }: &Subject) -> Verdict {
    let (kernel, [first, second]) = (mirror(device)?, [device.queue()?, device.queue()?]);
    let (a, b) = (device.upload(&words())?, device.buffer(BYTES, Placement::Device)?);
    let launch = first.time(Work::launch(&kernel, GRID, &arguments(&a, &b, &1)))?;
    second.wait_for(&first.mark()?)?;
    let copy = second.time(Work::copy((&b, 0), (&a, 0), BYTES))?;
    require(copy.wait(UNTIL_DONE)?, || "a wait to the end gave up".into())?;
    for (work, seconds) in [("launch", launch.seconds()?), ("copy", copy.seconds()?)] {
        require(seconds > 0.0 && seconds < 60.0, || format!("a small {work} took {seconds} s"))?;
    }
    same_bits("words", &contents(&a)?, &mirrored(words(), 1))
}

fn recording(Subject { device, .. }: &Subject) -> Verdict {
    let (kernel, mut recorder) = (mirror(device)?, device.recorder());
    let (a, b) = (device.upload(&words())?, device.buffer(BYTES, Placement::Device)?);
    recorder.launch(&kernel, GRID, &arguments(&a, &b, &1))?;
    recorder.fill((&b, 8), 4, &9_u32.to_ne_bytes())?;
    recorder.copy((&b, 0), (&a, 0), BYTES)?;
    let (recording, queue, mut expected) = (recorder.finish()?, device.queue()?, words());
    for _ in 0..3 {
        queue.replay(&recording)?;
        expected = mirrored(expected, 1);
        expected[2] = 9;
    }
    same_bits("words", &contents(&a)?, &expected)
}
