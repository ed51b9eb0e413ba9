//! Hypervolumes, their estimates, and distances to a reference set.

mod catalog;
mod plain;
mod published;

use std::fmt::Debug;
use std::num::Wrapping;

use zekit::pareto::{Cancellation, Indicator, Objectives, Sense};
use zekit::workspace::Tuning;
use zekit::{Device, Error, Workspace};
use zekit_compiler::philox::philox;

use crate::support::{Random, assert_refused};
use crate::{devices, reference, tuned_workspaces, workspaces};

type Rows = Vec<Vec<f64>>;

const INFINITY: f64 = f64::INFINITY;

fn minimized(point: &[f64]) -> Objectives {
    Objectives::minimized(point.len()).unwrap()
}

fn narrowed(points: &[Vec<f64>]) -> Vec<f32> {
    points.iter().flatten().map(|&value| value as f32).collect()
}

fn rows(count: usize, width: usize, mut draw: impl FnMut() -> f64) -> Rows {
    (0..count).map(|_| (0..width).map(|_| draw()).collect()).collect()
}

/// Points on the unit sphere, none of which dominates another.
fn sphere(count: usize, width: usize) -> Rows {
    let mut random = Random(width as u64);
    let mut points = rows(count, width, || random.within(1.0).abs());
    for point in &mut points {
        let length = point.iter().copied().fold(0.0, f64::hypot);
        point.iter_mut().for_each(|value| *value /= length);
    }
    points
}

fn exact_on(workspace: &Workspace<'_>, points: &[Vec<f64>], reference: &[f64]) -> (f64, Vec<f64>) {
    let (flat, objectives, mut own) =
        (points.concat(), minimized(reference), vec![-1.0; points.len()]);
    workspace.hypervolume_contributions(&flat, objectives, reference, None, &mut own).unwrap();
    (workspace.hypervolume(&flat, objectives, reference, None).unwrap(), own)
}

fn exact(points: &[Vec<f64>], reference: &[f64]) -> (f64, Vec<f64>) {
    exact_on(Workspace::shared(), points, reference)
}

#[track_caller]
fn assert_close(found: f64, expected: f64, context: impl Debug) {
    let is_close = found == expected || (found / expected - 1.0).abs() <= 1e-12;
    assert!(is_close, "{context:?}: {found} is not {expected}");
}

/// Whole numbers make every sum exact, and their few values make ties and duplicates.
#[test]
fn exact_volumes_equal_a_count_of_cells_in_any_order() {
    let mut random = Random(1);
    for (width, values, most) in
        [(1, 9, 9), (2, 14, 90), (3, 9, 150), (4, 6, 40), (5, 4, 40), (6, 3, 30), (9, 2, 20)]
    {
        for case in 0..60 {
            let (count, limit) = (random.bits() as usize % most, f64::from(values) - 2.0);
            let mut points = rows(count, width, || match random.bits() % 400 {
                0..8 if case % 3 == 0 => -INFINITY,
                8..12 => INFINITY,
                12..24 => limit + (random.bits() % 2) as f64,
                _ => (random.bits() % values as u64) as f64 - 2.0,
            });
            if case % 2 == 0 {
                // Without the best, many more are on the front.
                let middle = (limit - 3.0) / 2.0 * width as f64;
                points.retain(|point| point.iter().sum::<f64>() >= middle);
            }
            let reference = vec![limit; width];
            let mut expected = plain::by_cells(&points, &reference);
            assert_eq!(exact(&points, &reference), expected, "{points:?}");
            points.reverse();
            expected.1.reverse();
            assert_eq!(exact(&points, &reference), expected, "{points:?}");
        }
    }
}

#[test]
fn many_objectives_agree_with_inclusion_and_exclusion() {
    for width in [4, 5, 6, 7, 8, 9, 13, 40, 256] {
        let (points, reference) = (sphere(8, width), vec![1.1; width]);
        let (volume, own) = exact(&points, &reference);
        assert_close(volume, plain::by_subsets(&points, &reference), width);
        let lost = volume - plain::by_subsets(&points[1..], &reference);
        assert!((own[0] - lost).abs() < 1e-12 * volume, "{width} objectives");
    }
}

/// The points of whole numbers that sum to `k` leave just the cells with a lower sum uncovered.
#[test]
fn large_fronts_have_their_closed_form() {
    for (width, k) in [(2, 5000_u64), (3, 100), (4, 15), (5, 8)] {
        let digits = |cell: u64| (0..width - 1).map(move |at| cell / (k + 1).pow(at) % (k + 1));
        let point = |cell| {
            let last = k.checked_sub(digits(cell).sum())?;
            Some(digits(cell).chain([last]).map(|value| value as f64).collect())
        };
        let points: Rows = (0..(k + 1).pow(width - 1)).filter_map(point).collect();
        let uncovered = (0..u64::from(width)).fold(1, |ways, at| ways * (k + at) / (at + 1));
        let expected = (((k + 1).pow(width) - uncovered) as f64, vec![1.0; points.len()]);
        assert_eq!(exact(&points, &vec![k as f64 + 1.0; width as usize]), expected);
    }
}

#[test]
fn points_on_or_beyond_the_reference_add_nothing() {
    let points = [[1.0, 3.0], [3.0, 1.0], [5.0, 0.0], [6.0, 6.0], [4.0, 0.5]].map(Vec::from);
    assert_eq!(exact(&points, &[4.0; 2]), (5.0, vec![2.0, 2.0, 0.0, 0.0, 0.0]));
    assert_eq!(exact(&points[2..], &[4.0; 2]), (0.0, vec![0.0; 3]));
    let estimate = |points: &[f64]| {
        let objectives = minimized(&[4.0; 2]);
        Workspace::shared().hypervolume_estimate(points, objectives, &[4.0; 2], 999, 1).unwrap()
    };
    assert_eq!(estimate(&points.concat()), estimate(&points[..2].concat()));
    assert_eq!((estimate(&points[2..].concat()).volume, estimate(&[]).volume), (0.0, 0.0));
    assert_eq!((estimate(&[1.0, 2.0]).volume, estimate(&[-INFINITY, 1.0]).volume), (6.0, INFINITY));
}

#[test]
fn a_negated_objective_that_is_maximised_changes_nothing() {
    let workspace = Workspace::shared();
    for width in [2, 3, 5] {
        let measure = |sign: f64, sense| {
            let senses = (0..width).map(|at| if at == 1 { sense } else { Sense::Minimize });
            let (objectives, mut rows) = (Objectives::new(senses).unwrap(), sphere(30, width));
            rows.push(vec![0.9; width]);
            rows.iter_mut().for_each(|row| row[1] *= sign);
            let (points, set, reference) = (&rows[..20].concat(), &rows[20..].concat(), &rows[30]);
            let mut own = [0.0; 20];
            workspace
                .hypervolume_contributions(points, objectives, reference, None, &mut own)
                .unwrap();
            let volume = workspace.hypervolume(points, objectives, reference, None).unwrap();
            let estimate = workspace.hypervolume_estimate(points, objectives, reference, 500, 1);
            let indicators =
                Indicator::ALL.map(|it| workspace.indicator(it, points, objectives, set).unwrap());
            assert!(volume > 0.0);
            (volume, own, estimate.unwrap(), indicators)
        };
        assert_eq!(measure(-1.0, Sense::Maximize), measure(1.0, Sense::Minimize));
    }
}

#[test]
fn neither_extreme_units_nor_the_last_bit_are_lost() {
    for width in [4, 6] {
        let (points, reference) = (sphere(20, width), vec![1.1; width]);
        let stretch = |point: &Vec<f64>| {
            let power = |at| if at < width / 2 { 900 } else { -900 };
            point.iter().enumerate().map(|(at, value)| value * 2_f64.powi(power(at))).collect()
        };
        let stretched: Rows = points.iter().map(stretch).collect();
        assert_eq!(exact(&stretched, &stretch(&reference)), exact(&points, &reference));
    }
    let (next, step) = (1.0_f64.next_up(), f64::EPSILON);
    for width in [2, 3, 4] {
        let points = [[next, 1.0, 1.0, 1.0], [1.0, next, 1.0, 1.0]].map(|it| it[..width].to_vec());
        assert_eq!(exact(&points, &[2.0; 4][..width]).1, [(1.0 - step) * step; 2]);
    }
    for (workspace, size) in workspaces().iter().flat_map(|it| [(it, 1e300), (it, 1e-300)]) {
        let (point, objectives) = ([3.0 * size, 4.0 * size], minimized(&[0.0; 2]));
        let found = workspace.indicator(Indicator::Igd, &point, objectives, &[0.0; 2]);
        assert_close(found.unwrap(), 5.0 * size, size);
    }
}

#[test]
fn one_vast_number_spoils_no_small_result() {
    let (workspace, objectives, mut found) =
        (Workspace::new(Some(&reference())), minimized(&[0.0; 2]), [0.0; 3]);
    let points = [1.0, 3.0, 2.0, 2.0, 3.0, 1.0];
    workspace
        .hypervolume_contributions(&points, objectives, &[1e200; 2], None, &mut found)
        .unwrap();
    assert_eq!(found, [1e200, 1.0, 1e200]);
    let points = [1e-5, 1.0, f64::MAX, f64::MAX];
    assert_close(
        workspace.indicator(Indicator::Igd, &points, objectives, &[0.0, 1.0]).unwrap(),
        1e-5,
        1e-5,
    );
}

#[test]
fn threads_change_no_bit() {
    let [one, many] = [1, 5].map(|it| Workspace::new(Some(&Device::cpu(Some(it), None).unwrap())));
    for (count, width) in [(5000, 3), (600, 4), (200, 5), (40, 8)] {
        let (points, reference) = (sphere(count, width), vec![1.1; width]);
        assert_eq!(exact_on(&many, &points, &reference), exact_on(&one, &points, &reference));
    }
}

/// Uncancelled, these would take years.
#[test]
fn another_thread_can_cancel() {
    let (points, reference) = (sphere(1000, 30).concat(), [1.1; 30]);
    let (workspace, objectives, mut own) =
        (Workspace::shared(), minimized(&reference), [7.0; 1000]);
    for is_whole in [true, false] {
        let cancellation = &Cancellation::default();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(50));
                cancellation.request();
            });
            let cancellation = Some(cancellation);
            match is_whole {
                true => {
                    workspace.hypervolume(&points, objectives, &reference, cancellation).map(drop)
                }
                false => workspace.hypervolume_contributions(
                    &points,
                    objectives,
                    &reference,
                    cancellation,
                    &mut own,
                ),
            }
        });
        assert!(matches!(outcome, Err(Error::Cancelled(_))) && own == [7.0; 1000]);
    }
}

#[test]
fn an_estimate_counts_what_a_plain_loop_does_on_every_device() {
    let workspaces = tuned_workspaces(Tuning { max_groups: Some(2), ..Tuning::default() });
    for (count, width, samples) in
        [(3, 1, 1), (129, 3, 2500), (300, 8, 3333), (40, 13, 700), (9, 33, 700)]
    {
        let (points, reference) = (sphere(count, width), vec![1.1; width]);
        let is_hit = |&sample: &u32| {
            let coordinate = |at: usize| {
                let counter = [sample, at as u32 / 4, 0, 0].map(Wrapping);
                let word = philox(counter, [5, 7].map(Wrapping))[at % 4].0;
                let low = points.iter().map(|point| point[at]).fold(INFINITY, f64::min);
                low + (1.1 - low) * (f64::from(word) + 0.5) / 2_f64.powi(32)
            };
            let sample: Vec<_> = (0..width).map(coordinate).collect();
            points.iter().any(|point| point.iter().zip(&sample).all(|(a, b)| a <= b))
        };
        let hits = (0..samples).filter(is_hit).count() as u64;
        for workspace in &workspaces {
            let (flat, objectives, seed) = (points.concat(), minimized(&reference), 7 << 32 | 5);
            let found =
                workspace.hypervolume_estimate(&flat, objectives, &reference, samples.into(), seed);
            assert_eq!(found.unwrap().hits, hits, "{count} by {width}");
        }
    }
}

#[test]
fn estimates_scatter_by_their_standard_error() {
    let (points, reference) = (sphere(50, 4), [1.1; 4]);
    let (volume, flat) = (exact(&points, &reference).0, points.concat());
    let score = |seed| {
        let found = Workspace::shared().hypervolume_estimate(
            &flat,
            minimized(&reference),
            &reference,
            1000,
            seed,
        );
        found.map(|it| (it.volume - volume) / it.standard_error).unwrap()
    };
    let scores: Vec<_> = (0..200).map(score).collect();
    let [mean, square] =
        [1, 2].map(|power| scores.iter().map(|it| it.powi(power)).sum::<f64>() / 200.0);
    assert!(mean.abs() < 0.25 && (0.7..1.3).contains(&square), "{mean}, {square}");
}

#[test]
fn an_estimate_that_every_sample_agrees_on_still_has_an_error() {
    // Two slivers fill 2e-6 of the unit square, and two near its corner all but 1e-12.
    for (side, volume, hits) in [(1.0 - 1e-6, 2e-6, 0), (1e-6, 1.0 - 1e-12, 1000)] {
        let (points, reference) = ([0.0, side, side, 0.0], [1.0; 2]);
        let objectives = minimized(&reference);
        let found =
            Workspace::shared().hypervolume_estimate(&points, objectives, &reference, 1000, 1);
        let found = found.unwrap();
        assert_eq!(found.hits, hits);
        assert!((found.volume - volume).abs() < found.standard_error, "{found:?}");
        assert!(found.standard_error < 2e-3, "{found:?}");
    }
}

#[test]
fn indicators_follow_their_definitions_with_the_same_bits_everywhere() {
    let workspaces = tuned_workspaces(Tuning { max_groups: Some(3), ..Tuning::default() });
    let (host, mut random) = (Workspace::new(Some(&reference())), Random(3));
    let shapes = [(1, 1, 1), (5, 131, 2), (601, 17, 3), (30, 30, 3), (7, 2, 2), (2, 7, 2)];
    for (case, (count, set_count, width)) in shapes.into_iter().enumerate() {
        let [points, set] = [count, set_count].map(|count| {
            rows(count, width, || match random.bits() % 8 {
                0 if case > 2 => INFINITY,
                1 if case > 3 => -INFINITY,
                2 => 1.0,
                _ => random.within(9.0) / 3.0,
            })
        });
        for indicator in Indicator::ALL {
            let measure = |workspace: &Workspace<'_>| {
                workspace.indicator(indicator, &points.concat(), minimized(&set[0]), &set.concat())
            };
            let found = measure(&host).unwrap();
            assert_close(found, plain::indicator(indicator, &points, &set), (indicator, case));
            workspaces.iter().for_each(|it| assert_eq!(measure(it), Ok(found)));
        }
    }
}

#[test]
fn buffers_are_read_after_the_queues_work() {
    let (points, reference) = (sphere(40, 3), [1.1; 3]);
    let (flat, objectives, expected) =
        (points.concat(), minimized(&reference), exact(&points, &reference));
    for device in devices() {
        let (queue, own) = (device.queue().unwrap(), Workspace::new(Some(&device)));
        let [source, buffer, output] =
            [&flat[..], &[0.0; 120], &[0.0; 40]].map(|it| device.upload(it).unwrap());
        queue.copy((&source, 0), (&buffer, 0), source.bytes()).unwrap();
        let (workspace, mut found) = (own.queued(&queue), vec![0.0; 40]);
        workspace
            .hypervolume_contributions::<f64>(&buffer, objectives, &reference, None, &output)
            .unwrap();
        output.read(0, &mut found).unwrap();
        let volume = workspace.hypervolume::<f64>(&buffer, objectives, &reference, None).unwrap();
        assert_eq!((volume, found), expected);
        assert_eq!(workspace.indicator(Indicator::Igd, &buffer, objectives, &flat), Ok(0.0));
        let mut recorder = device.recorder();
        let recorded = own.recorded(&mut recorder);
        assert_refused(
            recorded.hypervolume::<f64>(&buffer, objectives, &reference, None),
            "recorded",
        );
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let (workspace, two) = (Workspace::shared(), minimized(&[0.0; 2]));
    let (good, bad, none) = (&[1.0, 2.0], &[1.0, 2.0, 3.0, f64::NAN], &[0.0; 0]);
    assert_refused(workspace.hypervolume(bad, two, &[4.0; 2], None), "`points` has NaN in row 1");
    assert_refused(workspace.hypervolume(&[1.0; 3], two, &[4.0; 2], None), "whole rows");
    assert_refused(workspace.hypervolume(good, two, &[4.0], None), "2 elements, not 1");
    assert_refused(workspace.hypervolume(good, two, &[4.0, INFINITY], None), "must be finite");
    let short = workspace.hypervolume_contributions(good, two, &[4.0; 2], None, &mut [0.0; 2]);
    assert_refused(short, "`contributions` must have 1");
    assert_refused(workspace.hypervolume_estimate(bad, two, &[4.0; 2], 1, 0), "row 1");
    assert_refused(workspace.hypervolume_estimate(good, two, &[4.0; 2], 0, 0), "`samples`");
    assert_refused(workspace.indicator(Indicator::Igd, good, two, bad), "`reference_set` has NaN");
    assert_refused(workspace.indicator(Indicator::Igd, good, two, none), "has no points");
    assert_refused(workspace.indicator(Indicator::Gd, none, two, good), "mean of nothing");
    assert_eq!(workspace.indicator(Indicator::IgdPlus, none, two, good), Ok(INFINITY));
    let needles = [-1e300, -1e-300, -1e-300, -1e300];
    assert_refused(workspace.hypervolume(&needles, two, &[0.0; 2], None), "differ too much");
}
