use std::cmp::Ordering;

use zekit::elementwise::FormulaKernel;
use zekit::primitives::Element;
use zekit::runtime::{Argument, Placement};
use zekit_oracles::primitives::{first_extreme, ordered_sum};

use super::{Subject, assert_same_bits, contents, lengths, numbers, subjects};
use crate::support::{Random, assert_refused};

/// A round of partial sums, a block, a group, what one launch finishes, and a thread's task.
const BOUNDARIES: [usize; 6] = [32, 1024, 8192, 16_384, 32_768, 65_536];

fn sum<T: Element>(subject: &Subject, values: &[T]) -> T {
    let mut sum = [T::with_bits(7)];
    subject.workspace.sum(values, &mut sum).unwrap();
    sum[0]
}

fn check_sums<T: Element>(subjects: &[Subject], is_essential: bool) {
    let random = &mut Random(1);
    for length in lengths(&BOUNDARIES, random) {
        let values = numbers::<T>(length, random);
        let expected = ordered_sum(&values);
        for subject in
            subjects.iter().filter(|it| it.takes::<T>() && (is_essential || it.gets_all()))
        {
            assert_same_bits(&[sum(subject, &values)], &[expected], (length, &subject.name));
        }
    }
}

#[test]
fn sums_follow_the_fixed_order_and_integers_wrap() {
    let subjects = subjects();
    check_sums::<f32>(&subjects, true);
    check_sums::<i64>(&subjects, true);
    check_sums::<u32>(&subjects, false);
    check_sums::<f64>(&subjects, false);
    for subject in &subjects {
        let found = [&[-0.0, -0.0][..], &[f32::INFINITY, f32::NEG_INFINITY], &[1.0, -f32::NAN]]
            .map(|it| sum(subject, it));
        assert_same_bits(&found, &[-0.0, f32::NAN, f32::NAN], &subject.name);
    }
}

#[test]
fn a_long_sum_has_the_bits_of_a_formulas() {
    let (values, device) = (numbers::<f32>((1 << 20) + 3000, &mut Random(2)), crate::reference());
    let kernel = FormulaKernel::new(&device, "size n, f32 x[n], f32 s[1]", "s = sum(x)").unwrap();
    let (x, s) = (device.upload(&values).unwrap(), device.buffer(4, Placement::Device).unwrap());
    let length = values.len() as u64;
    kernel
        .run(&[Argument::value(&length), Argument::Buffer(&x, 0), Argument::Buffer(&s, 0)])
        .unwrap();
    let expected = contents::<f32>(&s);
    assert_same_bits(&expected, &[ordered_sum(&values)], "the formula");
    for subject in subjects() {
        assert_same_bits(&[sum(&subject, &values)], &expected, &subject.name);
    }
}

#[test]
fn more_ones_than_a_float_can_count_are_counted() {
    let ones = vec![1_u32; (1 << 24) + 1];
    for workspace in crate::workspaces() {
        let mut sum = [0];
        workspace.sum(&ones, &mut sum).unwrap();
        assert_eq!(sum, [16_777_217]);
    }
}

fn check_extremes_of<T: Element>(subjects: &[Subject], values: &[T]) {
    let places = [Ordering::Less, Ordering::Greater].map(|end| first_extreme(values, end));
    let expected = places
        .map(|at| if values[at].to_f64().is_nan() { T::from_f64(f64::NAN) } else { values[at] });
    for Subject { workspace, name } in subjects {
        let (mut found, mut indices) = ([T::zeroed(); 2], [0; 2]);
        workspace.min(values, &mut found[..1]).unwrap();
        workspace.max(values, &mut found[1..]).unwrap();
        workspace.argmin(values, &mut indices[..1]).unwrap();
        workspace.argmax(values, &mut indices[1..]).unwrap();
        assert_same_bits(&found, &expected, (values.len(), name));
        assert_same_bits(&indices, &places.map(|at| at as u64), (T::KIND, values.len(), name));
    }
}

fn check_extremes<T: Element>(subjects: &[Subject], boundaries: &[usize]) {
    let random = &mut Random(3);
    let (sign, infinity) = (1 << (8 * size_of::<T>() - 1), T::from_f64(f64::INFINITY).bits());
    // Zeros, the ends of each type, and the first and last NaN of each sign.
    let special = [
        0,
        sign,
        infinity,
        infinity ^ sign,
        infinity.wrapping_add(1),
        infinity.wrapping_add(1) ^ sign,
        !0,
        !sign,
    ]
    .map(T::with_bits);
    for (&a, &b) in special.iter().zip(special.iter().cycle().skip(1)) {
        check_extremes_of(subjects, &[a, a]);
        check_extremes_of(subjects, &[a, b, a, b]);
    }
    for length in lengths(boundaries, random).into_iter().filter(|&length| length > 0) {
        let mut values = numbers::<T>(length, random);
        // Ties far apart, sometimes of special values, and sometimes at the very end.
        let end = [Ordering::Less, Ordering::Greater][random.bits() as usize % 2];
        let usual = values[first_extreme(&values, end)];
        let tied = special.get(random.bits() as usize % 16).copied().unwrap_or(usual);
        for _ in 0..random.bits() % 4 {
            values[random.bits() as usize % length] = tied;
        }
        values[length - 1] = tied;
        check_extremes_of(subjects, &values);
    }
    let ends = [f64::INFINITY, f64::NEG_INFINITY].map(T::from_f64);
    check_extremes_of(subjects, &[ends[0]].repeat(70_000));
    for Subject { workspace, name } in subjects {
        let (none, mut found): (&[T], _) = (&[], [T::zeroed(); 2]);
        workspace.min(none, &mut found[..1]).unwrap();
        workspace.max(none, &mut found[1..]).unwrap();
        assert_same_bits(&found, &ends, name);
        assert_refused(workspace.argmin(none, &mut [0]), "`values` is empty");
    }
}

#[test]
fn extremes_are_the_first_of_their_kind() {
    let subjects = subjects();
    check_extremes::<f32>(&subjects, &BOUNDARIES);
    check_extremes::<i64>(&subjects, &[1024, 65_536]);
    check_extremes::<u32>(&subjects, &[]);
    check_extremes::<i32>(&subjects, &[]);
    check_extremes::<u64>(&subjects, &[]);
    check_extremes::<f64>(&subjects, &[]);
}
