use zekit::Workspace;
use zekit::primitives::{Element, MAX_BINS};
use zekit::workspace::Tuning;
use zekit_oracles::primitives::{by_search, edges};

use super::{Subject, assert_same_bits, lengths, subjects};
use crate::support::{Random, assert_refused};

fn check<T: Element>(subjects: &[Subject], values: &[T], [low, high]: [f64; 2], expected: &[u64]) {
    for subject in subjects.iter().filter(|it| it.takes::<T>()) {
        let mut counts = vec![7; expected.len()];
        subject.workspace.histogram(values, low..=high, &mut counts).unwrap();
        assert_same_bits(&counts, expected, (T::KIND, values.len(), low, high, &subject.name));
    }
}

/// The counts are those of `numpy.histogram` in NumPy 2.
#[test]
fn values_on_edges_go_where_numpy_puts_them() {
    let mut subjects = subjects();
    let hundredths: Vec<_> = (0..=100).map(|count| f64::from(count) / 100.0).collect();
    let narrow: Vec<_> = hundredths.iter().map(|&value| value as f32).collect();
    check(&subjects, &narrow, [0.0, 1.0], &[10, 10, 10, 10, 10, 10, 10, 10, 10, 11]);
    check(&subjects, &narrow, [0.1, 0.8], &[10, 10, 10, 10, 10, 10, 11]);
    let large: Vec<i64> = ((1 << 62) - 3000..(1 << 62) + 9000).collect();
    check(&subjects, &large, [2_f64.powi(62), 2_f64.powi(62) + 6144.0], &[1792, 2048, 3073]);
    subjects.retain(Subject::gets_all);
    check(&subjects, &hundredths, [0.0, 1.0], &[10, 10, 11, 9, 10, 11, 10, 9, 10, 11]);
    check(&subjects, &hundredths, [0.1, 0.8], &[10, 11, 9, 10, 10, 11, 10]);
    check(&subjects, &(-20..=20).collect::<Vec<i32>>(), [-7.5, 13.0], &[3, 4, 3, 4, 3, 4]);
    check(&subjects, &[4_u32, 5, 5, 6], [5.0, 5.0], &[0, 2, 0]);
}

/// On edges, just beside them, between them, and anywhere at all.
fn awkward<T: Element>(length: usize, edges: &[f64], random: &mut Random) -> Vec<T> {
    let value = |_| {
        let [a, b] = [(); 2].map(|()| edges[random.bits() as usize % edges.len()]);
        let beside = |reach: u64, bits: u64| {
            T::with_bits(
                T::from_f64(a).bits().wrapping_add(bits % (2 * reach + 1)).wrapping_sub(reach),
            )
        };
        match random.bits() % 8 {
            0 => T::with_bits(random.bits()),
            1 => T::from_f64(
                [0.0, -0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY][random.bits() as usize % 5],
            ),
            2 => T::from_f64(a + (b - a) * random.within(1.0).abs()),
            3 => beside(1100, random.bits()),
            _ => beside(1, random.bits()),
        }
    };
    (0..length).map(value).collect()
}

fn check_ranges<T: Element>(subjects: &[Subject], cases: &[([f64; 2], usize)]) {
    let random = &mut Random(7);
    for &(range, bins) in cases {
        let edges = edges::<T>(range, bins);
        let values = awkward::<T>(5000, &edges, random);
        check(subjects, &values, range, &by_search(&values, &edges));
    }
}

#[test]
fn bins_are_exact_for_any_range() {
    let mut subjects = subjects();
    let usual = [
        ([-1.0, 1.0], 2),
        ([0.1, 0.7], 1),
        ([-3.0, 0.0], 7),
        ([0.0, 1000.0], 1000),
        ([-77.7, 1e6], 2048),
    ];
    let extreme = [([-1e38, 2e38], 5), ([0.0, 1e-42], 9), ([1e7, 1e7 + 64.0], 50), ([5e9, 6e9], 3)];
    let cases =
        [&usual[..], &extreme, &[([-9.0, 9.0], 2049), ([0.0, 2_f64.powi(32)], 100_003)]].concat();
    check_ranges::<f32>(&subjects, &cases);
    let huge = [
        ([-2_f64.powi(63), 2_f64.powi(64)], 12),
        ([1e18, 1e18 + 4096.0], 20),
        ([-1e300, 1e300], 3),
    ];
    let wide = [&cases[..], &huge, &[([0.0, 1e-320], 7)]].concat();
    check_ranges::<i64>(&subjects, &wide);
    subjects.retain(Subject::gets_all);
    check_ranges::<u32>(&subjects, &wide);
    check_ranges::<i32>(&subjects, &wide);
    check_ranges::<u64>(&subjects, &wide);
    check_ranges::<f64>(&subjects, &wide);
}

#[test]
fn any_length_is_counted_however_crowded_its_bins() {
    let (subjects, random) = (subjects(), &mut Random(8));
    for (case, length) in
        lengths(&[256, 2048, 4096, 16_384], random).into_iter().chain([150_001; 4]).enumerate()
    {
        let (range, bins, distinct) =
            ([0.0, 1.0], [10, 30_000][case % 2], [3, 1 << 20][case / 2 % 2]);
        let values: Vec<_> =
            (0..length).map(|_| (random.bits() % distinct) as f32 / distinct as f32).collect();
        check(&subjects, &values, range, &by_search(&values, &edges::<f32>(range, bins)));
    }
}

#[test]
fn counts_carry_past_32_bits() {
    let tuning = Tuning { first_count: u32::MAX - 2, interpret: true, ..Tuning::default() };
    let gpus = crate::devices().into_iter().filter(|device| device.cores().is_none());
    let values = [&[0.5_f32; 2][..], &[1.5; 3], &[2.5; 40_000]].concat();
    for device in gpus.chain([crate::reference()]) {
        let mut counts = [0; 4];
        Workspace::tuned(Some(&device), tuning).histogram(&values, 0.0..=4.0, &mut counts).unwrap();
        assert_eq!(counts, [2, 3, 40_000, 0].map(|it| it + u64::from(tuning.first_count)));
    }
}

#[test]
fn bad_bins_are_refused() {
    let count = |low: f64, high, bins| {
        Workspace::shared().histogram(&[1_f32], low..=high, &mut vec![0; bins])
    };
    assert_refused(count(0.0, 1.0, 0), &format!("from 1 to {MAX_BINS} bins, not 0"));
    assert_refused(count(1.0, 0.0, 2), "ends below its start");
    assert_refused(count(0.0, f64::NAN, 2), "not finite");
    assert_refused(count(0.0, 1e39, 2), "not finite");
    assert_refused(count(1e7, 1e7 + 4.0, 5), "too narrow for 5 bins");
}
