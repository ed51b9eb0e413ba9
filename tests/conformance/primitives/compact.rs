use zekit::primitives::{Element, Flag};
use zekit::runtime::Placement;

use super::{Subject, assert_same_bits, contents, lengths, numbers, subjects};
use crate::support::{Random, assert_refused};

/// A word of flags, a CPU's batch, a tile, a piece, a thread's chunk, and 16 tiles.
const BOUNDARIES: [usize; 6] = [4, 64, 4096, 3 * 4096, 32_768, 65_536];

/// Stretches of no flags, few, half and all. Each that is set has just one bit.
fn flags<F: Flag + TryFrom<u32>>(length: usize, random: &mut Random) -> Vec<F> {
    let mut share = 0;
    let flag = |index: usize| {
        if index == 0 || random.bits().is_multiple_of(3000) {
            share = [0, 2, 32, 64][random.bits() as usize % 4];
        }
        let bit = u32::from(random.bits() % 64 < share)
            << (random.bits() as usize % (8 * size_of::<F>()));
        F::try_from(bit).ok().unwrap()
    };
    (0..length).map(flag).collect()
}

fn set<F: Flag>(flags: &[F]) -> impl Iterator<Item = usize> {
    (0..flags.len()).filter(|&at| flags[at] != F::default())
}

fn check_values<T: Element, F: Flag>(
    Subject { workspace, name }: &Subject,
    values: &[T],
    flags: &[F],
) {
    let (mut kept, mut count) = (vec![T::zeroed(); values.len()], [u64::MAX]);
    workspace.compact(values, flags, &mut kept, &mut count).unwrap();
    let expected: Vec<_> = set(flags).map(|at| values[at]).collect();
    assert_same_bits(&kept[..count[0] as usize], &expected, (values.len(), name));
}

/// In buffers of exactly the arrays' sizes, so that reading past the flags is caught.
fn check_indices<F: Flag>(subject: &Subject, flags: &[F]) {
    let device = subject.device();
    let [indices, count] =
        [4 * flags.len(), 8].map(|bytes| device.buffer(bytes, Placement::Device).unwrap());
    subject
        .workspace
        .compact_indices::<F>(&device.upload(flags).unwrap(), &indices, &count)
        .unwrap();
    let (count, expected): (_, Vec<_>) =
        (contents::<u64>(&count)[0], set(flags).map(|at| at as u32).collect());
    assert_same_bits(
        &contents(&indices)[..count as usize],
        &expected,
        (flags.len(), &subject.name),
    );
}

#[test]
fn compaction_keeps_the_order() {
    let (subjects, random) = (subjects(), &mut Random(6));
    for length in lengths(&BOUNDARIES, random).into_iter().chain([200_001]) {
        let (bytes, words) = (flags::<u8>(length, random), flags::<u32>(length, random));
        let (narrow, wide) = (numbers::<f32>(length, random), numbers::<i64>(length, random));
        for subject in &subjects {
            check_values(subject, &wide, &bytes);
            if subject.gets_all() && length > 0 {
                check_values(subject, &narrow, &words);
                check_indices(subject, &bytes);
            }
        }
    }
    for subject in subjects.iter().filter(|it| it.gets_all()) {
        check_indices(subject, &[0_u32; 9000]);
        check_indices(subject, &[1_u32; 9000]);
        let uneven = subject.workspace.compact(&[1_u32, 2], &[1_u8], &mut [0; 2], &mut [0]);
        assert_refused(uneven, "`flags` must have 2 elements, not 1");
    }
}
