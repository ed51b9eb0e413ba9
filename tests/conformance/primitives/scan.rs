use zekit::primitives::{Element, Prefix};
use zekit::workspace::Output;
use zekit_oracles::primitives::ordered_scan;

use super::{Subject, assert_same_bits, lengths, numbers, subjects};
use crate::support::{Random, assert_refused};

/// A run, a CPU's batch, a block, tiles, a piece, and 16 tiles, which is also a thread's chunk.
const BOUNDARIES: [usize; 7] = [16, 64, 256, 4096, 8192, 3 * 8192, 65_536];

fn inclusive<T: Element>(subject: &Subject, values: &[T]) -> Vec<T> {
    // One more at each end shows that nothing else is written, and spoils the alignment.
    let mut sums = vec![T::with_bits(7); values.len() + 2];
    subject.workspace.scan(Prefix::Inclusive, values, &mut sums[1..=values.len()]).unwrap();
    assert_eq!([sums.remove(0), sums.pop().unwrap()].map(T::bits), [7, 7]);
    sums
}

fn exclusive_in_place<T: Element>(subject: &Subject, values: &[T]) -> Vec<T> {
    let mut sums = values.to_vec();
    let (input, output) = Output::in_place(&mut sums);
    subject.workspace.scan(Prefix::Exclusive, input, output).unwrap();
    sums
}

fn check<T: Element>(subjects: &[Subject], values: &[T], is_essential: bool) {
    let mut expected = [&[T::zeroed()], values].concat();
    ordered_scan(&mut expected[1..]);
    expected
        .iter_mut()
        .filter(|it| it.to_f64().is_nan())
        .for_each(|it| *it = T::from_f64(f64::NAN));
    for subject in subjects.iter().filter(|it| it.takes::<T>() && (is_essential || it.gets_all())) {
        if subject.gets_all() || T::KIND.is_float() {
            assert_same_bits(&inclusive(subject, values), &expected[1..], &subject.name);
        }
        if subject.gets_all() || !T::KIND.is_float() {
            assert_same_bits(
                &exclusive_in_place(subject, values),
                &expected[..values.len()],
                &subject.name,
            );
        }
    }
}

#[test]
fn scans_follow_the_fixed_order_and_integers_wrap() {
    let (subjects, random) = (subjects(), &mut Random(4));
    for length in lengths(&BOUNDARIES, random).into_iter().chain([3 * 65_536 + 8200]) {
        check(&subjects, &numbers::<f32>(length, random), true);
        check(&subjects, &numbers::<i32>(length, random), false);
    }
    for length in lengths(&[4096], random).into_iter().chain([3 * 65_536 + 9]) {
        check(&subjects, &numbers::<u64>(length, random), true);
        check(&subjects, &numbers::<f64>(length, random), false);
    }
    check(&subjects, &[-0.0, -0.0, 1.0, f32::INFINITY, 2.0, f32::NEG_INFINITY, 3.0], true);
    check(&subjects, &[1.0, -f32::NAN, 1.0], true);
}

#[test]
fn a_long_scan_is_accurate_and_never_decreases() {
    // Mostly terms that are lost in rounding, as they are what could make a sum fall back.
    let random = &mut Random(5);
    let mut term = || {
        (random.within(1.0).abs() * if random.bits().is_multiple_of(5) { 1.0 } else { 1e-7 }) as f32
    };
    let values: Vec<_> = (0..(1 << 22) + 70_001).map(|_| term()).collect();
    let mut expected = values.clone();
    ordered_scan(&mut expected);
    assert!(expected.is_sorted());
    let mut exact = 0.0;
    for (&value, &sum) in values.iter().zip(&expected) {
        exact += f64::from(value);
        assert!((f64::from(sum) - exact).abs() <= 5.0 * f64::from(f32::EPSILON) * exact);
    }
    for Subject { workspace, name } in subjects() {
        let mut sums = vec![0.0; values.len()];
        workspace.scan(Prefix::Inclusive, &values, &mut sums).unwrap();
        assert_same_bits(&sums, &expected, name);
    }
}

#[test]
fn a_scan_across_many_groups_is_the_same_each_time() {
    let (ones, expected): (_, Vec<_>) = (vec![1_u32; 100_003], (1..=100_003).collect());
    for workspace in crate::workspaces() {
        for _ in 0..50 {
            let mut sums = vec![0; ones.len()];
            workspace.scan(Prefix::Inclusive, &ones, &mut sums).unwrap();
            assert!(sums == expected);
        }
        let short = workspace.scan(Prefix::Inclusive, &ones, &mut [0; 3]);
        assert_refused(short, "`sums` must have 100003 elements, not 3");
    }
}
