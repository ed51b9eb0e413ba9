//! Distances and nearest neighbours, against plain loops.

mod plain;

use zekit::distance::Metric::{Cosine, Dot, Euclidean, Manhattan, SquaredEuclidean};
use zekit::distance::{Coordinate, MAX_DIMENSIONS, Metric, Neighbors};
use zekit::runtime::Placement;
use zekit::workspace::Tuning;
use zekit::{Device, Workspace};

use crate::support::{Random, assert_refused};
use crate::{
    allocations, catalog, devices, has_f64, label, reference, tuned_workspaces, workspaces,
};
use plain::{Case, assert_accurate, bits, uniform};

fn case<'a>(workspace: &'a Workspace<'static>, metric: Metric, dimensions: usize) -> Case<'a> {
    Case { workspace, metric, dimensions }
}

/// For work that would take the interpreter too long.
fn uninterpreted() -> impl Iterator<Item = Workspace<'static>> {
    devices().into_iter().map(|device| Workspace::new(Some(&device)))
}

/// Every metric, or only `few` on a driver for the CPU, which is slow to build each kernel.
fn metrics<'a>(workspace: &Workspace<'_>, few: &'a [Metric]) -> &'a [Metric] {
    let device = workspace.device().unwrap();
    let is_slow = device.cores().is_none() && device.info().backend != "cuda";
    if is_slow { few } else { &Metric::ALL }
}

/// The three layouts must agree to the bit.
fn check_layouts<T: Coordinate>(case: &Case<'_>, points: &[T]) {
    let (full, count) = (case.check_matrix(points), points.len() / case.dimensions);
    let upper = (0..full.len()).filter(|at| at % count > at / count).map(|at| full[at]);
    assert!(
        bits(&case.condensed(points)) == bits(&Vec::from_iter(upper)),
        "{case}: {count} points"
    );
    let split = count / 3;
    let (rows, columns) = points.split_at(split * case.dimensions);
    let corner = (0..split * count).filter(|at| at % count >= split).map(|at| full[at]);
    assert!(
        bits(&case.matrix(rows, Some(columns))) == bits(&Vec::from_iter(corner)),
        "{case}: {count} points"
    );
}

#[test]
fn sizes_around_every_boundary_match_plain_loops() {
    let counts = [0, 1, 2, 3, 5, 16, 17, 31, 33, 63, 64, 65, 127, 128, 129, 193, 256, 259];
    let dimensions = [1, 2, 3, 4, 7, 8, 15, 16, 17, 33, 127, 128, 129, 256, 261];
    for workspace in workspaces() {
        let mut random = Random(4);
        let mut pick = |most: usize| 1 + random.bits() as usize % most;
        let by_count = counts.map(|count| (count, pick(12)));
        for (count, dimensions) in
            by_count.into_iter().chain(dimensions.map(|it| (1 + pick(4000 / (it + 60) + 5), it)))
        {
            check_layouts(
                &case(&workspace, Euclidean, dimensions),
                &uniform::<f32>(1, count * dimensions),
            );
        }
    }
}

#[test]
fn every_metric_matches_plain_loops_in_both_precisions() {
    for workspace in workspaces() {
        for metric in Metric::ALL {
            case(&workspace, metric, 19).check_matrix(&uniform::<f32>(2, 70 * 19));
        }
        for &metric in metrics(&workspace, &[]) {
            check_layouts(&case(&workspace, metric, 131), &uniform::<f32>(3, 37 * 131));
            for (count, dimensions) in
                [(133, 9), (35, 140)].into_iter().filter(|_| has_f64(&workspace))
            {
                check_layouts(
                    &case(&workspace, metric, dimensions),
                    &uniform::<f64>(4, count * dimensions),
                );
            }
        }
    }
}

#[test]
fn close_points_keep_their_digits_far_from_the_origin_and_from_each_other() {
    for workspace in workspaces() {
        for dimensions in [2, 32, 300] {
            // Three clusters a few units in the last place wide, so no shift brings them all near 0.
            let (centers, noise) =
                (uniform::<f32>(5, 3 * dimensions), uniform::<f32>(6, 42 * dimensions));
            let points = noise
                .iter()
                .zip(centers.iter().cycle())
                .map(|(noise, center)| 1e6 * center + noise);
            let points = Vec::from_iter(points);
            for &metric in metrics(&workspace, &[Euclidean]) {
                case(&workspace, metric, dimensions).check_matrix(&points);
            }
        }
    }
}

#[test]
fn long_sums_of_equal_terms_do_not_drift() {
    let points = [vec![0.0_f32; 100_000], vec![0.1; 100_000]].concat();
    for workspace in uninterpreted() {
        let found = case(&workspace, Euclidean, 100_000).check_matrix(&points)[1];
        assert!((f64::from(found) / (0.1 * 1e5_f64.sqrt()) - 1.0).abs() < 1e-5, "{found}");
    }
}

#[test]
fn the_cosine_resolves_nearly_parallel_vectors() {
    for workspace in workspaces() {
        let (case, [a, b]) =
            (case(&workspace, Cosine, 50), [7, 8].map(|seed| uniform::<f32>(seed, 50)));
        for (angle, length) in [(1e-2, 3.0), (1e-3, 1e30), (1e-4, 1e-30)] {
            let turned = Vec::from_iter(a.iter().zip(&b).map(|(a, b)| (a + angle * b) * length));
            let found = f64::from(case.check_matrix(&[&a[..], &turned].concat())[1]);
            let dot = |a: &[f32], b: &[f32]| {
                a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>()
            };
            let textbook = 1.0 - dot(&a, &turned) / (dot(&a, &a) * dot(&turned, &turned)).sqrt();
            assert!(
                (found / textbook - 1.0).abs() < 3e-7 / f64::from(angle),
                "{case}: {found} for {textbook}"
            );
        }
        let opposite = Vec::from_iter(a.iter().map(|a| -7.0 * a));
        assert!(case.check_matrix(&[&a[..], &opposite].concat())[1] <= 2.0);
    }
}

/// Points of each size in turn, among which some coincide.
fn of_sizes<T: Coordinate>(sizes: &[f64], count: usize, dimensions: usize) -> Vec<T> {
    let sized = |(at, x): (usize, f64)| T::of(x * sizes[at / dimensions % sizes.len()]);
    let mut points =
        Vec::from_iter(uniform(9, count * dimensions).into_iter().enumerate().map(sized));
    points.extend_from_within(..sizes.len() * dimensions);
    points
}

#[test]
fn a_distance_is_right_where_its_square_would_overflow_or_underflow() {
    for workspace in workspaces() {
        let least = crate::least_exact(workspace.device().unwrap()).max(1e-42);
        let points =
            of_sizes::<f32>(&[1.0, 1e-18, 1e-22, 1e-30, least, 1e19, 1e30, 3e38, 0.0], 66, 11);
        check_layouts(&case(&workspace, Euclidean, 11), &points);
        case(&workspace, Euclidean, 11).check_nearest(&points, None, &[9]);
        case(&workspace, Cosine, 11).check_matrix(&points);
        if has_f64(&workspace) {
            let points = of_sizes::<f64>(&[1.0, 1e-150, 1e-170, 1e-300, 1e160, 1e300, 0.0], 30, 5);
            case(&workspace, Euclidean, 5).check_matrix(&points);
            case(&workspace, Euclidean, 5).check_nearest(&points, None, &[4]);
        }
    }
}

#[test]
fn nan_infinity_and_zero_vectors_touch_only_their_own_pairs_and_come_last() {
    let mut points = uniform::<f32>(10, 40 * 3);
    (points[4], points[60], points[63]) = (f32::NAN, f32::INFINITY, f32::INFINITY);
    points[9..12].fill(0.0);
    for workspace in workspaces() {
        for &metric in metrics(&workspace, &[Euclidean, Cosine]) {
            case(&workspace, metric, 3).check_matrix(&points);
            case(&workspace, metric, 3).check_nearest(&points, None, &[2, 39]);
        }
    }
}

#[test]
fn neighbors_are_the_head_of_each_sorted_row() {
    let shapes: [(usize, usize, usize, &[usize]); 6] = [
        (1, 1, 1, &[1]),
        (1, 700, 3, &[1, 10, 300, 700]),
        (17, 300, 18, &[5, 65]),
        (700, 3, 2, &[1, 3]),
        (65, 131, 5, &[1, 32, 131]),
        (3, 130, 140, &[7]),
    ];
    for workspace in workspaces() {
        for (queries, points, dimensions, ks) in shapes {
            let [queries, points] = [(11, queries), (12, points)]
                .map(|(seed, count)| uniform::<f32>(seed, count * dimensions));
            case(&workspace, Euclidean, dimensions).check_nearest(&queries, Some(&points), ks);
        }
    }
    let (queries, points) = (uniform::<f32>(11, 2 * 3), uniform(12, 70_001 * 3));
    for workspace in uninterpreted() {
        case(&workspace, Euclidean, 3).check_nearest(
            &queries,
            Some(&points),
            &[10, 128, 700, 70_001],
        );
        case(&workspace, Euclidean, 3).check_nearest(&points[..3 * 200], None, &[129, 199]);
    }
}

#[test]
fn ties_go_to_the_lower_index_and_only_the_point_itself_is_left_out() {
    let few_valued = Vec::from_iter(uniform::<f32>(13, 270 * 2).iter().map(|x| (2.0 * x).round()));
    // Each point beats all that came before it.
    let approaching = Vec::from_iter((0..140 * 2).map(|at| 1000.0 - at as f32));
    for workspace in workspaces() {
        for &metric in metrics(&workspace, &[Euclidean, Dot]) {
            case(&workspace, metric, 2).check_nearest(&few_valued, None, &[20]);
        }
        for &metric in metrics(&workspace, &[Euclidean]) {
            case(&workspace, metric, 2).check_nearest(&few_valued[..6], Some(&few_valued), &[150]);
        }
        if has_f64(&workspace) {
            let mut points = Vec::from_iter(
                few_valued
                    .iter()
                    .zip(uniform::<f64>(1, 540))
                    .map(|(&x, noise)| f64::from(x) + 1e-15 * noise),
            );
            points[100..400].fill(f64::NAN);
            case(&workspace, Dot, 2).check_nearest(&points[..4], Some(&points), &[129, 200]);
            case(&workspace, Dot, 2).check_nearest(
                &points[..4],
                Some(&points[400..].repeat(4)),
                &[129],
            );
        }
        case(&workspace, Euclidean, 2).check_nearest(&approaching, None, &[3]);
        case(&workspace, Euclidean, 2).check_nearest(&[5.0_f32; 2 * 70], None, &[1, 69]);
    }
}

#[test]
fn threads_and_the_cutting_of_launches_change_no_bit() {
    let points = of_sizes::<f32>(&[1.0, 1.0, 1e-25], 297, 10);
    let many = uniform::<f32>(14, 40_000 * 10);
    let results = |workspace: &Workspace<'static>, many: &[f32]| {
        let case = case(workspace, Euclidean, 10);
        let (within, few) =
            (case.nearest(&points, None, 6), case.nearest(&points[..20], Some(many), 6));
        (
            bits(&[case.matrix(&points, None), case.condensed(&points), within.1, few.1].concat()),
            within.0,
            few.0,
        )
    };
    let expected = results(&Workspace::new(Some(&reference())), &many);
    for threads in [2, 3, 7] {
        let device = Device::cpu(Some(threads), None).unwrap();
        assert!(results(&Workspace::new(Some(&device)), &many) == expected, "{threads} threads");
    }
    let cut = tuned_workspaces(Tuning { max_groups: Some(2), ..Tuning::default() });
    for (whole, cut) in workspaces().iter().zip(&cut) {
        assert!(
            results(whole, &many[..2000]) == results(cut, &many[..2000]),
            "{}",
            label(cut.device().unwrap())
        );
    }
}

/// The CPU writes such a result past its caches, and a GPU takes larger tiles.
#[test]
fn a_large_result_is_whole_at_any_alignment() {
    for device in &devices() {
        let count = if device.info().backend == "cuda" { 4501 } else { 2101 };
        let (workspace, points) = (Workspace::new(Some(device)), uniform::<f32>(15, count * 8));
        let (case, mut all) = (case(&workspace, Euclidean, 8), vec![-1.0; count * count + 4]);
        workspace.distance_matrix(Euclidean, 8, &points, &mut all[3..][..count * count]).unwrap();
        assert_eq!([all[2], all[count * count + 3]], [-1.0; 2]);
        let (found, condensed) = (&all[3..][..count * count], case.condensed(&points));
        let mut condensed = condensed.iter();
        for (i, row) in found.chunks(count).enumerate() {
            let mut later = (i + 1..count).zip(condensed.by_ref());
            assert!(
                row[i] == 0.0 && later.all(|(j, &it)| it == row[j] && it == found[j * count + i]),
                "{case}: row {i}"
            );
            if i % 131 == 0 {
                assert_accurate(&case, &points[i * 8..][..8], Some(&points), row);
            }
        }
    }
}

#[test]
fn recorded_calls_on_buffers_repeat_and_allocate_nothing() {
    for device in devices() {
        let (workspace, points) = (Workspace::new(Some(&device)), uniform::<f32>(16, 90 * 4));
        let [matrix, indices, distances] =
            [90, 5, 5].map(|row| device.buffer(4 * 90 * row, Placement::Device).unwrap());
        let (buffer, mut recorder) =
            (device.upload(&[0.0_f32; 90 * 4]).unwrap(), device.recorder());
        let call = |workspace: &Workspace<'_>| {
            workspace.distance_matrix::<f32>(Cosine, 4, &buffer, &matrix).unwrap();
            workspace
                .nearest_within::<f32>(Cosine, 4, &buffer, Neighbors::new(5, &indices, &distances))
                .unwrap();
        };
        call(&workspace.recorded(&mut recorder));
        buffer.write(0, &points).unwrap();
        recorder.finish().unwrap().run().unwrap();
        let (case, mut found, mut nearest) =
            (case(&workspace, Cosine, 4), vec![0.0; 90 * 90], vec![0_u32; 90 * 5]);
        matrix.read(0, &mut found).unwrap();
        indices.read(0, &mut nearest).unwrap();
        assert!(
            found == case.check_matrix(&points) && nearest == case.nearest(&points, None, 5).0,
            "{case}"
        );
        if !crate::is_webgpu(&device) {
            assert_eq!(allocations::when_repeated(&device, || call(&workspace)), 0, "{case}");
        }
    }
}

#[test]
fn bad_shapes_are_refused_by_name() {
    let (workspace, points) = (Workspace::new(Some(&reference())), [1.0_f32; 6]);
    let (mut indices, mut found) = ([7; 9], [7.0; 9]);
    let mut matrix =
        |dimensions| workspace.distance_matrix(Manhattan, dimensions, &points, &mut found);
    assert_refused(matrix(0), "`dimensions` must be from 1");
    assert_refused(matrix(MAX_DIMENSIONS + 1), "to 1048576");
    assert_refused(matrix(4), "`points` has 6 elements");
    assert_refused(matrix(3), "`distances` must have 4 elements, not 9");
    let mut within = |k| {
        workspace.nearest_within(
            SquaredEuclidean,
            2,
            &points,
            Neighbors::new(k, &mut indices, &mut found),
        )
    };
    assert_refused(within(0), "`k` must be at least 1");
    assert_refused(within(3), "only 2 other points");
    assert_refused(within(2), "`indices` must have 6 elements");
    assert_eq!((indices, found), ([7; 9], [7.0; 9]));
}

#[test]
fn the_catalog_has_the_same_distances_with_the_same_bits_everywhere() {
    let (host, devices) =
        (Workspace::new(Some(&reference())), [vec![reference()], devices()].concat());
    let names =
        ["pairwise_distance_matrix", "pairwise_distance", "dot_product", "cosine_similarity"];
    let kernels =
        Vec::from_iter(devices.iter().map(|device| names.map(|name| catalog::load(device, name))));
    for (count, dimensions) in [(131, 3), (66, 20), (9, 300), (6, 1100)] {
        let words = [count as u32, dimensions as u32];
        let points = of_sizes::<f32>(&[1.0, 1e-25, 1e25], count - 3, dimensions);
        let (a, b) = (uniform(17, points.len()), uniform(18, points.len()));
        let results = |[full, condensed, dot, cosine]: &[_; 4]| {
            let pairwise = |kernel, length| {
                catalog::run(kernel, [&points, &vec![-1.0; length]], &words)[1].clone()
            };
            let by_row =
                |kernel, a| catalog::run(kernel, [a, &b, &vec![-9.0; count]], &words)[2].clone();
            [
                pairwise(full, count * count),
                pairwise(condensed, count * (count - 1) / 2),
                by_row(dot, &a),
                by_row(cosine, &points),
            ]
        };
        let expected @ [full, condensed, dots, cosines] = &results(&kernels[0]);
        assert_accurate(&case(&host, Euclidean, dimensions), &points, None, full);
        assert!(
            (0..full.len()).filter(|at| at % count > at / count).map(|at| &full[at]).eq(condensed)
        );
        for (row, b) in b.chunks(dimensions).enumerate() {
            let [a, point] = [&a, &points].map(|it| &it[row * dimensions..][..dimensions]);
            assert_accurate(&case(&host, Dot, dimensions), a, Some(b), &dots[row..=row]);
            assert!(
                (1.0 - f64::from(cosines[row]) - plain::expected(Cosine, point, b).0).abs() < 1e-6
            );
        }
        kernels
            .iter()
            .for_each(|it| assert!(results(it) == *expected, "{}", label(it[0].device())));
    }
}
