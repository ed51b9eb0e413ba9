//! Results that one launch cannot reach, which here are small: see [`REACH`].

use super::pairs::REACH;
use super::*;
use crate::Device;
use crate::workspace::Tuning;

/// Small whole numbers, whose sums are exact.
fn points(length: usize) -> Vec<f32> {
    (0..length as u32).map(|at| (at.wrapping_mul(0x9E37_79B9) >> 27) as f32).collect()
}

/// Checks that kernels and native code give the same.
fn compare<R: PartialEq>(call: impl Fn(&Workspace<'_>) -> R) {
    let device = Device::cpu(Some(1), None).unwrap();
    let [native, interpreted] = [false, true].map(|interpret| {
        call(&Workspace::tuned(Some(&device), Tuning { interpret, ..Tuning::default() }))
    });
    assert!(native == interpreted);
}

#[test]
fn a_matrix_is_stored_in_bands() {
    for counts @ [rows, columns] in [[141, 141], [203, 37], [2, REACH + 1]] {
        let (a, b) = (points(3 * rows), points(3 * columns));
        compare(|workspace| {
            let mut full = vec![-1.0; rows * rows];
            let mut condensed = vec![-1.0; matrix_length([rows; 2], true).unwrap()];
            let mut between = vec![-1.0; matrix_length(counts, false).unwrap()];
            workspace.distance_matrix(Metric::Euclidean, 3, &a, &mut full).unwrap();
            workspace.condensed_distances(Metric::Manhattan, 3, &a, &mut condensed).unwrap();
            workspace.distances_between(Metric::Dot, 3, &a, &b, &mut between).unwrap();
            [full, condensed, between]
        });
    }
}

#[test]
fn neighbors_are_found_in_batches() {
    for (count, k) in [(150, 45), (190, 7), (135, 130)] {
        compare(|workspace| {
            let (mut indices, mut distances) = (vec![0; count * k], vec![0.0; count * k]);
            let neighbors = Neighbors::new(k, &mut indices, &mut distances);
            workspace.nearest_within(Metric::Manhattan, 2, &points(2 * count), neighbors).unwrap();
            (indices, distances)
        });
    }
}
