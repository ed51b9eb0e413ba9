//! Pareto ranks, counts, the filter and crowding, against other libraries and the definitions.

use serde_json::Value;
use zekit::pareto::{Coordinate, Duplicates, MAX_OBJECTIVES, Objectives, Sense};
use zekit::runtime::Buffer;
use zekit::workspace::{Input, Tuning};
use zekit::{Device, Workspace};
use zekit_oracles::pareto::{self as plain, Answers};

use crate::support::{Random, assert_refused};
use crate::{allocations, catalog, devices, label, reference, tuned_workspaces, workspaces};

const INFINITY: f64 = f64::INFINITY;

/// How points lie. Every coordinate is exact in f32.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Random,
    /// On a coarse grid, with both zeros.
    Tied,
    /// Half are infinite in everything, and some others in something.
    Infeasible,
    Front,
    Chain,
    Equal,
}

impl Layout {
    const ALL: [Self; 6] =
        [Self::Random, Self::Tied, Self::Infeasible, Self::Front, Self::Chain, Self::Equal];

    fn points(self, count: usize, width: usize) -> Vec<f64> {
        let mut random = Random((count * 1000 + width) as u64);
        let mut points = Vec::new();
        for _ in 0..count {
            let shared = random.within(1000.0);
            points.extend((0..width).map(|objective| match (self, random.within(3.0)) {
                (Self::Tied, own) => own.round(),
                (Self::Infeasible, _) if shared > 0.0 => INFINITY,
                (Self::Infeasible, own) if own.abs() > 2.9 => own * INFINITY,
                (Self::Random | Self::Infeasible, own) => own,
                (Self::Front, _) if objective == 0 => -shared,
                (Self::Front | Self::Chain, _) => shared,
                (Self::Equal, _) => 7.0,
            }));
        }
        points
    }
}

fn minimized(count: usize) -> Objectives {
    Objectives::minimized(count).unwrap()
}

fn narrowed<T: Coordinate>(points: &[f64]) -> Vec<T> {
    points.iter().map(|&value| T::of(value)).collect()
}

/// The same problem with every third objective negated and maximised.
fn mixed<T: Coordinate>(points: &[f64], width: usize) -> (Vec<T>, Objectives) {
    let sense = |objective| if objective % 3 == 1 { Sense::Maximize } else { Sense::Minimize };
    let sign = |index| if sense(index % width) == Sense::Maximize { -1.0 } else { 1.0 };
    let points = points.iter().enumerate().map(|(index, value)| T::of(value * sign(index)));
    (points.collect(), Objectives::new((0..width).map(sense)).unwrap())
}

fn ranks<T: Coordinate>(workspace: &Workspace, points: &[T], objectives: Objectives) -> Vec<u32> {
    let mut ranks = vec![u32::MAX; points.len() / objectives.count()];
    workspace.pareto_ranks(points, objectives, &mut ranks).unwrap();
    ranks
}

fn answers<T: Coordinate>(workspace: &Workspace, points: &[T], objectives: Objectives) -> Answers {
    let ranks = ranks(workspace, points, objectives);
    let [mut counts, mut optimal, mut first] = [(); 3].map(|()| vec![u32::MAX; ranks.len()]);
    workspace.dominance_counts(points, objectives, &mut counts).unwrap();
    workspace.non_dominated(points, objectives, Duplicates::All, &mut optimal).unwrap();
    workspace.non_dominated(points, objectives, Duplicates::First, &mut first).unwrap();
    Answers { ranks, counts, optimal, first }
}

fn crowding<T: Coordinate>(
    workspace: &Workspace,
    (points, objectives): (&[T], Objectives),
    ranks: &[u32],
) -> Vec<T> {
    let mut distances = vec![T::of(f64::NAN); points.len() / objectives.count()];
    workspace.crowding(points, objectives, ranks, &mut distances).unwrap();
    distances
}

fn has_f64(workspace: &Workspace) -> bool {
    workspace.device().unwrap().properties().f64
}

fn contents<T: bytemuck::Pod>(buffer: &Buffer) -> Vec<T> {
    let mut elements = vec![T::zeroed(); buffer.bytes() / size_of::<T>()];
    buffer.read(0, &mut elements).unwrap();
    elements
}

/// Each case of a file of references, with its points and their number of objectives.
fn cases(file: &str) -> Vec<(Value, Vec<f64>, Objectives)> {
    let file: Value = serde_json::from_str(file).unwrap();
    let case = |case: &Value| {
        let rows: Vec<Vec<f64>> = serde_json::from_value(case["points"].clone()).unwrap();
        (case.clone(), rows.concat(), minimized(rows[0].len()))
    };
    let cases: Vec<_> = file["cases"].as_array().unwrap().iter().map(case).collect();
    assert!(cases.len() > 5);
    cases
}

#[test]
fn ranks_match_moocore() {
    for workspace in workspaces() {
        for (case, points, objectives) in cases(include_str!("../../reference/ranks.json")) {
            let expected: Vec<u32> = serde_json::from_value(case["rank"].clone()).unwrap();
            assert_eq!(ranks(&workspace, &points, objectives), expected, "{}", case["name"]);
            assert_eq!(ranks(&workspace, &narrowed::<f32>(&points), objectives), expected);
        }
    }
}

#[test]
fn crowding_matches_pygmo() {
    fn check<T: Coordinate>(workspace: &Workspace, tolerance: f64) {
        for (case, points, objectives) in cases(include_str!("../../reference/crowding.json")) {
            let found = crowding::<T>(workspace, (&narrowed(&points), objectives), &[]);
            for (place, found) in found.into_iter().map(T::to_f64).enumerate() {
                let expected = case["distance"][place].as_f64().unwrap_or(INFINITY);
                let is_near = found == expected || (found / expected - 1.0).abs() <= tolerance;
                assert!(is_near, "{found} is not {expected}");
            }
        }
    }
    for workspace in workspaces() {
        check::<f32>(&workspace, 1e-6);
        if has_f64(&workspace) {
            check::<f64>(&workspace, 1e-12);
        }
    }
}

/// Compares every answer with the definition, in f32 and f64 by turns.
fn check_definitions(workspaces: &[Workspace], layouts: &[Layout], shapes: &[(usize, usize)]) {
    for (turn, &(count, width)) in shapes.iter().enumerate() {
        for (turn, &layout) in (turn..).zip(layouts) {
            let points = layout.points(count, width);
            let expected = plain::answers(&points, width);
            let ((narrow, objectives), (wide, _)) =
                (mixed::<f32>(&points, width), mixed::<f64>(&points, width));
            for workspace in workspaces {
                let found = match turn % 2 {
                    0 => answers(workspace, &narrow, objectives),
                    _ => answers(workspace, &wide, objectives),
                };
                let device = label(workspace.device().unwrap());
                assert!(found == expected, "{layout:?}, {count} by {width} on {device}");
            }
        }
    }
}

#[test]
fn few_points_follow_the_definitions() {
    let shapes =
        [(0, 2), (1, 1), (2, 3), (33, 1), (64, 2), (65, 3), (200, 3), (256, 4), (257, 2), (9, 256)];
    check_definitions(&workspaces(), &Layout::ALL, &shapes);
}

#[test]
fn many_points_follow_the_definitions() {
    let shapes = [(513, 1), (1025, 2), (1700, 3), (1100, 4), (600, 19)];
    check_definitions(&workspaces(), &Layout::ALL, &shapes);
}

#[test]
fn short_launches_of_few_groups_change_nothing() {
    let tuning = Tuning { max_groups: Some(3), launch_seconds: Some(1e-9), ..Tuning::default() };
    check_definitions(&tuned_workspaces(tuning), &[Layout::Random], &[(2100, 3)]);
}

/// One that differs in nothing more changes the algorithm on the CPU, and must change no answer.
#[test]
fn a_flat_objective_and_the_order_of_rows_change_nothing() {
    let (workspace, count) = (Workspace::new(Some(&Device::cpu(Some(2), None).unwrap())), 12_000);
    for (layout, width) in [(Layout::Random, 2), (Layout::Random, 3), (Layout::Infeasible, 3)] {
        let points = layout.points(count, width);
        let expected = answers(&workspace, &points, minimized(width));
        let other: Vec<_> = points.rchunks(width).flat_map(|row| [row, &[1.0]].concat()).collect();
        let found = answers(&workspace, &other, minimized(width + 1));
        assert!(found.ranks.iter().rev().eq(&expected.ranks), "{layout:?} in {width}");
        assert!(found.counts.iter().rev().eq(&expected.counts), "{layout:?} in {width}");
        assert!(found.optimal.iter().rev().eq(&expected.optimal), "{layout:?} in {width}");
    }
}

#[test]
fn crowding_follows_its_definition_to_the_bit() {
    fn check<T: Coordinate>(workspace: &Workspace, points: &[f64], width: usize, ranks: &[u32]) {
        let (given, objectives) = mixed::<T>(points, width);
        let one_front = vec![0; points.len() / width];
        let expected =
            plain::crowding::<T>(points, width, if ranks.is_empty() { &one_front } else { ranks });
        let found = crowding(workspace, (&given, objectives), ranks);
        let is_same = found.iter().map(|it| it.bits()).eq(expected.iter().map(|it| it.bits()));
        assert!(is_same, "{} by {width} on {}", found.len(), label(workspace.device().unwrap()));
    }
    let (workspaces, cpu) = (workspaces(), Workspace::new(Some(&reference())));
    for (count, width) in [(0, 1), (3, 2), (61, 40), (200, 3), (4000, 3)] {
        for layout in [Layout::Random, Layout::Tied] {
            let points = layout.points(count, width);
            // Fronts may have any numbers.
            let ranks = ranks(&cpu, &points, minimized(width));
            let labels: Vec<_> = ranks.iter().map(|rank| rank.wrapping_mul(0x9E37_79B9)).collect();
            for workspace in &workspaces {
                check::<f32>(workspace, &points, width, &labels);
                if has_f64(workspace) {
                    check::<f64>(workspace, &points, width, &[]);
                }
            }
        }
    }
}

/// NaN is never the same.
#[track_caller]
fn assert_same_distances(workspace: &Workspace<'_>, found: &[f32], expected: &[f32]) {
    let least = crate::least_exact(workspace.device().unwrap()) as f32;
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            found == expected || (found - expected).abs() < least,
            "{found:e}, not {expected:e}"
        );
    }
}

#[test]
fn crowding_is_never_nan() {
    let (most, infinity) = (f32::MAX, f32::INFINITY);
    let flat = [0.0, 4.0, 7.0, 1.0, 2.0, 7.0, 3.0, 1.0, 7.0, 4.0, 0.0, 7.0];
    let known: [(&[f32], usize, &[f32]); 5] = [
        (&flat, 3, &[infinity, 1.5, 1.25, infinity]),
        (&[infinity; 6], 2, &[0.0; 3]),
        (&[infinity; 4], 2, &[infinity; 2]),
        (&[-most, -most / 2.0, 0.0, most / 2.0, most], 1, &[infinity, 0.5, 0.5, 0.5, infinity]),
        (&[infinity, 0.0, -infinity, infinity], 1, &[0.5, 1.0, infinity, infinity]),
    ];
    let many = (&*narrowed::<f32>(&Layout::Infeasible.points(4000, 3)), minimized(3));
    let expected = crowding(&Workspace::new(Some(&reference())), many, &[]);
    for workspace in workspaces() {
        for (points, width, expected) in known {
            assert_eq!(crowding(&workspace, (points, minimized(width)), &[]), expected);
        }
        assert_same_distances(&workspace, &crowding(&workspace, many, &[]), &expected);
    }
}

#[test]
fn duplicates_share_a_rank_and_one_objective_sorts() {
    let rows =
        [[1.0, 2.0, 3.0, 4.0, 5.0], [5.0, 4.0, 3.0, 2.0, 1.0], [2.0, 3.0, 4.0, 5.0, 6.0], [6.0; 5]];
    let points = [0, 0, 0, 1, 1, 2, 2, 3].map(|row| rows[row]).concat();
    for workspace in workspaces() {
        for times in [1, 50] {
            let found = ranks::<f64>(&workspace, &points.repeat(times), minimized(5));
            assert_eq!(found, [0, 0, 0, 0, 0, 1, 1, 2].repeat(times));
        }
        assert_eq!(
            ranks(&workspace, &[7.0_f32, 3.0, 3.0, 9.0, 5.0], minimized(1)),
            [2, 0, 0, 3, 1]
        );
    }
}

#[test]
fn f64_is_never_narrowed() {
    for workspace in workspaces() {
        for count in [40, 600] {
            let row =
                |step: u32| [1.0 + f64::from(step) * f64::EPSILON, f64::from_bits(step.into())];
            let points: Vec<_> = (0..count).rev().flat_map(row).collect();
            assert!(ranks(&workspace, &points, minimized(2)).into_iter().eq((0..count).rev()));
        }
    }
}

#[test]
fn nan_is_refused_by_its_row_and_changes_nothing() {
    let (mut points, objectives) = (Layout::Random.points(700, 3), minimized(3));
    (points[3 * 612 + 1], points[3 * 650]) = (-f64::NAN, f64::NAN);
    let cause = "`points` has NaN in row 612, objective 1";
    for workspace in workspaces() {
        let (device, mut found) = (workspace.device().unwrap(), vec![7; 700]);
        let (wide, narrow) =
            (device.upload(&points).unwrap(), device.upload(&narrowed::<f32>(&points)).unwrap());
        assert_refused(workspace.pareto_ranks(&points, objectives, &mut found), cause);
        assert_refused(workspace.pareto_ranks::<f64>(&wide, objectives, &mut found), cause);
        assert_refused(workspace.dominance_counts::<f32>(&narrow, objectives, &mut found), cause);
        let distances = &mut [0.0_f32; 700];
        assert_refused(workspace.crowding(&narrow, objectives, Input::empty(), distances), cause);
        assert_eq!(found, [7; 700]);
    }
}

#[test]
fn bad_shapes_are_refused() {
    let (workspace, points) = (Workspace::shared(), [1.0_f32; 6]);
    assert_refused(Objectives::minimized(0), "from 1 to 256 objectives, not 0");
    assert_refused(Objectives::minimized(MAX_OBJECTIVES + 1), "not 257");
    assert_refused(Objectives::parse("min,max", 3), "2 senses for 3 objectives");
    assert_refused(workspace.pareto_ranks(&points, minimized(4), &mut [0]), "whole rows of 4");
    assert_refused(workspace.pareto_ranks(&points, minimized(2), &mut [0]), "`ranks` must have 3");
    assert_refused(workspace.crowding(&points, minimized(2), &[0], &mut [0.0; 3]), "`ranks`");
}

#[test]
fn a_recording_reads_new_points_and_takes_nan_as_the_worst() {
    let cpu = Workspace::new(Some(&reference()));
    for workspace in workspaces() {
        for count in [90, 1200] {
            let (device, objectives) = (workspace.device().unwrap(), mixed::<f32>(&[], 3).1);
            let [points, found, distances] =
                [3, 1, 1].map(|width| device.upload(&vec![0_u32; count * width]).unwrap());
            let mut recorder = device.recorder();
            let recorded = workspace.recorded(&mut recorder);
            recorded.pareto_ranks::<f32>(&points, objectives, &found).unwrap();
            recorded.crowding::<f32>(&points, objectives, &found, &distances).unwrap();
            drop(recorded);
            let recording = recorder.finish().unwrap();
            for layout in [Layout::Infeasible, Layout::Random] {
                let mut given = layout.points(count, 3);
                let clean = mixed::<f32>(&given, 3).0;
                given
                    .iter_mut()
                    .step_by(2)
                    .filter(|it| **it == INFINITY)
                    .for_each(|it| *it = f64::NAN);
                points.write(0, &mixed::<f32>(&given, 3).0).unwrap();
                recording.run().unwrap();
                let expected = ranks(&cpu, &clean, objectives);
                assert!(contents::<u32>(&found) == expected);
                let spaces = crowding(&cpu, (&clean, objectives), &expected);
                assert_same_distances(&workspace, &contents(&distances), &spaces);
            }
        }
    }
}

#[test]
fn repeated_calls_allocate_nothing() {
    for device in crate::frugal_devices() {
        let workspace = Workspace::new(Some(&device));
        for (count, width) in [(100, 3), (900, 3), (900, 4)] {
            let points = narrowed::<f32>(&Layout::Random.points(count, width));
            let (mut ranks, mut distances) = (vec![0; count], vec![0.0; count]);
            let allocated = allocations::when_repeated(&device, || {
                workspace.pareto_ranks(&points, minimized(width), &mut ranks).unwrap();
                workspace.crowding(&points, minimized(width), &ranks, &mut distances).unwrap();
            });
            assert_eq!(allocated, 0, "{count} by {width} on {}", label(&device));
        }
    }
}

#[test]
fn the_catalog_follows_the_definition() {
    for device in devices() {
        let [counter, tabulator] =
            ["dominance_count", "dominance_matrix"].map(|name| catalog::load(&device, name));
        for (layout, count, width) in [(Layout::Tied, 131, 3), (Layout::Infeasible, 19, 2)] {
            let (points, words) = (layout.points(count, width), [count as u32, width as u32]);
            let (given, rows) = (narrowed::<f32>(&points), || points.chunks(width));
            let [_, counts] = catalog::run(&counter, [&given, &vec![-1.0; count]], &words);
            let expected = plain::answers(&points, width).counts;
            assert!(counts.into_iter().eq(expected.into_iter().map(|count| count as f32)));
            let [_, matrix] =
                catalog::run(&tabulator, [&given, &vec![-1.0; count * count]], &words);
            let expected = rows().flat_map(|a| rows().map(move |b| plain::dominates(a, b)));
            assert!(matrix.into_iter().eq(expected.map(f32::from)));
        }
    }
}
