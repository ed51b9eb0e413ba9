//! Atomics, collectives, open loops and work on words give what plain loops do.

use zekit::Device;
use zekit_compiler::interpreter::{Fault, Program};
use zekit_compiler::ir::Reduction;
use zekit_compiler::number::Number;
use zekit_compiler::simd::Level;
use zekit_compiler::trace::{self, Memory, Team};

use super::kernels::{self, BINS, DIVISORS, GROUP};
use super::run;
use crate::support::Random;
use crate::{devices, label};

fn words(count: usize) -> Vec<u32> {
    let mut random = Random(count as u64);
    (0..count).map(|_| random.bits() as u32).collect()
}

fn sums_before(input: &[u32]) -> Vec<u32> {
    let next = |total: &mut u32, &x| Some(std::mem::replace(total, total.wrapping_add(x)));
    input.iter().scan(0, next).collect()
}

/// A narrow team, and the widest.
fn widths(device: &Device) -> [u32; 2] {
    [4, 32].map(|width| device.properties().sub_group_size.min(width))
}

#[test]
fn bits_are_counted() {
    let mut input: Vec<_> = (0..32).flat_map(|bit| [1 << bit, (1 << bit) - 1, !0 << bit]).collect();
    input.extend(words(32));
    let counts = |x: &u32| [x.count_ones(), x.leading_zeros(), x.trailing_zeros()];
    let expected: Vec<_> = input.iter().flat_map(counts).collect();
    for device in devices() {
        let found = run(&device, kernels::bit_counts(), input.len(), &input, expected.len());
        assert_eq!(found, expected, "{}", label(&device));
    }
}

#[test]
fn division_by_a_constant_is_exact() {
    let multiples = DIVISORS.into_iter().flat_map(|by| [by, u32::MAX / by * by]);
    let mut input: Vec<_> = multiples.flat_map(|x| [x - 1, x, x.wrapping_add(1)]).collect();
    input.extend(words(1024 - input.len()));
    let expected: Vec<_> =
        input.iter().flat_map(|x| DIVISORS.map(|by| [x / by, x % by])).flatten().collect();
    for device in devices() {
        let found = run(&device, kernels::divisions(), input.len(), &input, expected.len());
        assert!(found == expected, "{}", label(&device));
    }
}

#[test]
fn teams_vote_shuffle_and_scan() {
    let input = words(256);
    let row = |team: &[u32], lane: usize| {
        let (x, through) = (team[lane], team[..=lane].iter().copied());
        let lanes = |test: &dyn Fn(u32) -> bool| {
            team.iter().rev().fold(0, |lanes, &other| lanes << 1 | u32::from(test(other)))
        };
        [
            lanes(&|other| other % 3 == 0),
            team.iter().any(|other| other % 32 == 0).into(),
            (1 << lane) - 1,
            lanes(&|other| other % 8 == x % 8),
            team[(x >> 8) as usize % team.len()],
            team[if lane < 3 { lane } else { lane - 3 }],
            through.clone().fold(0, u32::wrapping_add),
            through.clone().map(|other| other | 1).fold(1, u32::wrapping_mul),
            through.clone().max().unwrap(),
            through.min_by_key(|&other| other as i32).unwrap(),
        ]
    };
    for device in devices() {
        for width in [1].into_iter().chain(widths(&device)) {
            let rows = input
                .chunks(width as usize)
                .flat_map(|team| (0..team.len()).map(|lane| row(team, lane)));
            let found = run(&device, kernels::teams(width), input.len(), &input, input.len() * 10);
            for (item, (found, expected)) in found.chunks(10).zip(rows).enumerate() {
                assert_eq!(found, expected, "{}, item {item}, {width} lanes", label(&device));
            }
        }
    }
}

#[test]
fn teams_exchange_64_bit_values() {
    let input: Vec<u64> = bytemuck::pod_collect_to_vec(&words(2 * GROUP as usize));
    let sum = |terms: &[u64]| terms.iter().copied().fold(0, u64::wrapping_add);
    // WGSL has none.
    for device in devices().into_iter().filter(|device| !crate::is_webgpu(device)) {
        let width = device.properties().sub_group_size as usize;
        let row = |item: usize| {
            let first = item / width * width;
            let below = input[item.saturating_sub(1).max(first)];
            [input[item ^ (width - 1)], below, sum(&input[first..=item]), sum(&input[..item])]
        };
        let expected: Vec<_> = (0..input.len()).flat_map(row).collect();
        let found =
            run(&device, kernels::wide_teams(width as u32), input.len(), &input, expected.len());
        assert_eq!(found, expected, "{}", label(&device));
    }
}

#[test]
fn a_group_sums_turn_after_turn() {
    for device in devices() {
        let ([narrow, wide], most) = (widths(&device), device.properties().max_group_size);
        for (group, width) in [(96, wide), (128, narrow), (most.min(1024), wide)] {
            let terms = words(5 * group as usize);
            let input = [&[terms.len() as u32], &terms[..]].concat();
            let found = run(
                &device,
                kernels::running_sum(group, width),
                group as usize,
                &input,
                terms.len(),
            );
            assert!(found == sums_before(&terms), "{}, {group} by {width}", label(&device));
        }
    }
}

#[test]
fn atomics_lose_nothing() {
    let (input, bins) = (words(1 << 15), BINS as usize);
    let mut expected = vec![0_u32; 4 * bins];
    for &x in &input {
        let [sum, least, most, union] = expected
            .get_disjoint_mut([0, 1, 2, 3].map(|part| part * bins + x as usize % bins))
            .unwrap();
        (*sum, *least, *most) = (sum.wrapping_add(x), (*least).max(!x), (*most).max(x));
        if x % 5 == 0 {
            *union |= x & (x >> 3) & (x >> 9) & (x >> 14);
        }
    }
    expected.push(input.len() as u32);
    for device in devices() {
        for through_local in [false, true] {
            let count = 4 * bins + 2 + 2 * input.len();
            let found = run(&device, kernels::atomics(through_local), input.len(), &input, count);
            let context = format!("{}, through local memory: {through_local}", label(&device));
            assert_eq!(found[..=4 * bins], expected, "{context}");
            // Each ticket is given once, and each word that was exchanged comes out once.
            for (first, count) in [(2, input.len()), (1, input.len() + 1)] {
                let mut given: Vec<_> =
                    found[4 * bins + first..].iter().step_by(2).copied().collect();
                given.sort_unstable();
                assert!(given.into_iter().eq(0..count as u32), "{context}");
            }
        }
    }
}

#[test]
fn an_atomic_pair_is_never_torn() {
    let input = words(1 << 15);
    for device in devices().iter().filter(|device| device.properties().atomics_64) {
        let found = run(device, kernels::atomic_pairs(), input.len(), &input, 5);
        assert_eq!(found[4], 0, "{}", label(device));
        for (parity, pair) in (0..).zip(found[..4].chunks(2)) {
            let was_stored = input.contains(&pair[0]) && pair[0] % 2 == parity;
            assert!(was_stored && pair[1] == !pair[0], "{}: {pair:?}", label(device));
        }
    }
}

#[test]
fn lanes_leave_open_loops_at_different_turns() {
    let input: Vec<u32> = (0..2 * GROUP).collect();
    let next = |&x: &u32| (x > 1).then_some(if x % 2 == 0 { x / 2 } else { 3 * x + 1 });
    let steps = |&x: &u32| std::iter::successors(Some(x), next).count() as u32 - 1;
    for device in devices() {
        let found = run(&device, kernels::collatz(), input.len(), &input, input.len());
        assert_eq!(found, input.iter().map(steps).collect::<Vec<_>>(), "{}", label(&device));
    }
}

#[test]
fn constants_in_indices_reach_the_same_elements() {
    let (input, group) = (words(2 * GROUP as usize), GROUP as usize);
    let tile: Vec<_> = input.rchunks(2).flatten().copied().collect();
    let row = |id: usize| {
        [tile[2 * group - 1 - id], tile[id], input[group + 2 - id - id % 4], input[group + id - 1]]
    };
    let expected: Vec<_> = (0..group).rev().flat_map(row).collect();
    for device in devices() {
        for is_short in [false, true] {
            let found = run(&device, kernels::offsets(is_short), group, &input, expected.len());
            assert_eq!(found, expected, "{}", label(&device));
        }
    }
}

#[test]
fn groups_wait_for_those_before_them() {
    for device in devices().iter().filter(|device| device.properties().has_forward_progress) {
        // More groups than can run at once.
        let groups = 100 * device.properties().compute_units as usize;
        let input = words(groups * GROUP as usize);
        let kernel = kernels::look_back(device.properties().sub_group_size);
        let found = run(device, kernel, input.len(), &input, input.len() + 2 * groups + 1);
        assert!(found[..input.len()] == sums_before(&input), "{}", label(device));
    }
}

#[test]
fn the_interpreter_refuses_what_a_gpu_would_get_wrong() {
    let fault = |body: fn(Memory<u32>)| {
        let kernel = trace::kernel("wrong", GROUP, || body(Memory::buffer("words")));
        let mut words = [0_u64; 3];
        let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..20];
        Program::new(&kernel, Level::Baseline).run(1, &mut [bytes], &[]).unwrap_err()
    };
    let outside = Fault::OutOfBounds { array: "words", index: 5, length: 5 };
    assert_eq!(fault(|words| _ = words.atomic_add(trace::local_id(), 1.into())), outside);
    assert_eq!(fault(|words| words.atomic_store_pair(4, [1.into(); 2])), outside);
    let misaligned = Fault::Misaligned { array: "words", index: 1 };
    assert_eq!(fault(|words| words.atomic_store_pair(1, [1.into(); 2])), misaligned);
    let part_of_a_team = |words: Memory<u32>| {
        trace::when(trace::local_id().is_below(6.into()), || {
            words.store(0, Team::new(4).scan(Reduction::Sum, trace::local_id()));
        });
    };
    assert_eq!(fault(part_of_a_team), Fault::DivergentTeam);
}

#[test]
fn a_group_that_fails_releases_those_that_wait_for_it() {
    let kernel = trace::kernel("abandoned", 1, || {
        let words = Memory::<u32>::buffer("words");
        trace::when(words.atomic_add(0, 1.into()).equals(0.into()), || {
            // Leaves time for the other thread to start waiting.
            trace::for_range(0, 100_000, 1, |turn| words.store(2, turn));
            words.store(3, 1.into());
        });
        trace::repeat_while(|| words.atomic_load(1).equals(0.into()));
    });
    let device = Device::cpu(Some(2), None).unwrap();
    let (kernel, words) = (device.load(kernel).unwrap(), device.upload(&[0_u32; 3]).unwrap());
    let mut recorder = device.recorder();
    recorder.launch_groups(&kernel, 1000, &[&words], &[]).unwrap();
    let message = recorder.finish().unwrap().run().unwrap_err().to_string();
    assert!(message.contains("index 3 is outside `words`"), "{message}");
}
