//! Tours: right by plain loops, and the same on every device and with every schedule.

use std::ops::ControlFlow;
use std::sync::Arc;

use zekit::Device;
use zekit::optimize::Stop;
use zekit::tour::{Cities, Colony, Metric, Tour};

use crate::support::{Random, assert_near, assert_refused};
use crate::{devices, label, reference};

fn colony(device: &Device, cities: &Cities, options: &str) -> Colony {
    let colony = Colony::new(Some(device), cities.clone());
    for (name, value) in options.split_whitespace().filter_map(|it| it.split_once('=')) {
        colony.set_text(name, value).unwrap();
    }
    colony
}

fn solve(colony: &Colony) -> Tour {
    colony.run().unwrap();
    let tour = colony.best().unwrap();
    let mut sorted = tour.order.clone();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..colony.cities().count() as u32) && tour.order[0] == 0);
    tour
}

fn numbers(count: usize, seed: u64) -> Vec<f64> {
    let mut random = Random(seed);
    (0..count).map(|_| random.within(80.0)).collect()
}

fn length(order: &[u32], distance: impl Fn(usize, usize) -> f64) -> f64 {
    (0..order.len())
        .map(|at| distance(order[at] as usize, order[(at + 1) % order.len()] as usize))
        .sum()
}

/// By Held and Karp's recurrence.
fn shortest(matrix: &[f64], count: usize) -> f64 {
    let mut paths = vec![vec![f64::INFINITY; count]; 1 << count];
    paths[1][0] = 0.0;
    for seen in 1..1_usize << count {
        for (from, to) in (0..count * count).map(|at| (at / count, at % count)) {
            if seen >> to & 1 == 0 {
                let longer = paths[seen][from] + matrix[from * count + to];
                paths[seen | 1 << to][to] = paths[seen | 1 << to][to].min(longer);
            }
        }
    }
    let closed = (1..count).map(|last| paths[(1 << count) - 1][last] + matrix[last * count]);
    closed.fold(f64::INFINITY, f64::min)
}

/// The length after each generation, and the last tour.
fn course(colony: &Colony, generations: u32) -> (Vec<f64>, Tour) {
    let after = |generation: u32| {
        colony.set("generations", generation.into()).unwrap();
        solve(colony).length
    };
    ((0..=generations).map(after).collect(), colony.best().unwrap())
}

fn agree_everywhere(cities: &Cities, options: &str, generations: u32) {
    let expected = course(&colony(&reference(), cities, options), generations);
    assert!(expected.1.length < expected.0[0], "only the scout, on the host, has had a say");
    let devices = devices();
    let interpreter = devices.iter().rposition(|device| device.cores().is_some());
    for (place, device) in devices.iter().enumerate() {
        let run = colony(device, cities, options);
        assert_eq!(course(&run, generations), expected, "{}", label(device));
        let has_kernels = device.cores().is_none() || Some(place) == interpreter;
        for lanes in [1, 32].into_iter().filter(|_| has_kernels) {
            run.tune(lanes).unwrap();
            assert_eq!(course(&run, generations), expected, "{} with {lanes} lanes", label(device));
        }
    }
}

#[test]
fn symmetric_tours_agree() {
    let cities = Cities::from_points(&numbers(300, 1), 2, Metric::Euclidean).unwrap();
    agree_everywhere(&cities, "seed=7 population=5 candidates=6", 6);
    agree_everywhere(&cities, "population=3 candidates=40 new_edges=150 alpha=1.5 beta=3", 3);
}

#[test]
fn asymmetric_tours_agree() {
    let cities = Cities::from_matrix(&numbers(61 * 61, 2), 61).unwrap();
    agree_everywhere(&cities, "seed=9007199254740991 population=35 candidates=5", 3);
}

#[test]
fn tours_agree_where_ants_measure_the_edges() {
    let points = numbers(2 * 2100, 3);
    for metric in [Metric::Euclidean, Metric::TsplibMan, Metric::Chebyshev, Metric::Haversine] {
        let cities = Cities::from_points(&points, 2, metric).unwrap();
        agree_everywhere(&cities, "population=4 candidates=4", 2);
    }
}

#[test]
fn small_tours_are_the_shortest_there_are() {
    for (count, seed) in (2..=11).flat_map(|count| (0..4).map(move |seed| (count, seed))) {
        let mut matrix = numbers(count * count, 100 * count as u64 + seed);
        for (from, to) in (0..count * count).map(|at| (at / count, at % count)) {
            if from > to + 1 && to > 0 && (from + to) % 3 == 0 {
                matrix[from * count + to] = [0.0, 1e18, f64::INFINITY, 0.0][seed as usize];
            } else if from > to && seed == 0 {
                matrix[from * count + to] = matrix[to * count + from];
            }
        }
        let cities = Cities::from_matrix(&matrix, count).unwrap();
        let tour = solve(&colony(&reference(), &cities, "generations=40 population=8 restart=9"));
        assert_near(tour.length, shortest(&matrix, count), 1e-9);
        assert_near(tour.length, length(&tour.order, |from, to| matrix[from * count + to]), 1e-12);
    }
}

#[test]
fn huge_distances_hide_neither_the_small_ones_nor_the_infinite() {
    const COUNT: usize = 10;
    type Change = fn(usize, usize) -> Option<f64>;
    let changes: [Change; 4] = [
        |from, to| ((from + to) % 4 == 0).then_some([1e18, 1e15, 1e12][from % 3]),
        |from, to| ((from + to) % 4 == 0).then_some([1e18, f64::INFINITY][from % 2]),
        |from, to| ((from, to) == (3, 7)).then_some(-1e12),
        // The only ways into these cities, and out of them, are dear.
        |from, to| match from.min(to) {
            0 | 3 if (to + COUNT - from) % COUNT == 1 => Some(1e12),
            0 | 3 => Some(f64::INFINITY),
            _ => None,
        },
    ];
    for (seed, change) in (0..).zip(changes) {
        let mut matrix = numbers(COUNT * COUNT, seed);
        for (at, distance) in matrix.iter_mut().enumerate() {
            *distance = change(at / COUNT, at % COUNT).unwrap_or(*distance);
        }
        let cities = Cities::from_matrix(&matrix, COUNT).unwrap();
        for device in devices() {
            let tour = solve(&colony(&device, &cities, "generations=40 population=8 restart=9"));
            let least = shortest(&matrix, COUNT);
            assert!((tour.length - least).abs() < 0.01, "case {seed}: {tour:?} for {least}");
        }
    }
}

#[test]
fn an_infinite_diagonal_or_cities_that_coincide_upset_no_choice() {
    let (far, across) = (f64::INFINITY, 2_f64.sqrt());
    let square = [
        [far, across, 1.0, 1.0],
        [across, far, 1.0, 1.0],
        [1.0, 1.0, far, across],
        [1.0, 1.0, across, far],
    ];
    let corners = [0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0].repeat(9);
    let points = |points: &[f64]| Cities::from_points(points, 2, Metric::Euclidean);
    let cases = [
        (Cities::from_matrix(square.as_flattened(), 4), 4.0),
        (points(&corners), 4.0),
        (points(&[3.0; 60]), 0.0),
        (points(&[3.0; 2]), 0.0),
    ];
    for (cities, expected) in cases.map(|(cities, expected)| (cities.unwrap(), expected)) {
        for device in devices() {
            assert_eq!(solve(&colony(&device, &cities, "generations=9")).length, expected);
        }
    }
}

#[test]
fn a_circle_is_found_at_any_scale() {
    for scale in [1e-200, 1e-6, 1.0, 1e6, 1e140] {
        let angles = (0..50).map(|city| f64::from(city * 21) * std::f64::consts::TAU / 50.0);
        let points = Vec::from_iter(angles.flat_map(|it| [it.cos() * scale, it.sin() * scale]));
        let cities = Cities::from_points(&points, 2, Metric::Euclidean).unwrap();
        let polygon = 100.0 * (std::f64::consts::PI / 50.0).sin() * scale;
        assert_near(solve(&colony(&reference(), &cities, "generations=3")).length, polygon, 1e-12);
    }
}

#[test]
fn each_metric_is_as_defined() {
    let there_and_back = |points: &[f64], name| {
        let metric = Metric::named(Some(name)).unwrap();
        let cities = Cities::from_points(points, points.len() / 2, metric).unwrap();
        solve(&colony(&reference(), &cities, "generations=0")).length
    };
    let expected = [9.1, 13.3, 8.4, 9.0, 10.0, 13.0, 8.0, 3.0];
    let names =
        "euclidean manhattan chebyshev tsplib_euc tsplib_ceil tsplib_man tsplib_max tsplib_att";
    for (name, distance) in names.split(' ').zip(expected) {
        assert_near(there_and_back(&[0.0, 0.0, 0.0, 2.1, -2.8, 8.4], name), 2.0 * distance, 1e-12);
    }
    assert_near(
        there_and_back(&[0.0, 170.0, 0.0, -100.0], "haversine"),
        6371.0088 * std::f64::consts::PI,
        1e-12,
    );
    // Ten and a half degrees of TSPLIB's meridian are 1168.9 km.
    assert_eq!(there_and_back(&[0.0, 5.0, -10.3, 5.0], "tsplib_geo"), 2.0 * 1169.0);
}

#[test]
fn each_budget_ends_a_run_and_a_cancelled_one_carries_on_the_same() {
    let cities = Cities::from_points(&numbers(120, 4), 2, Metric::Euclidean).unwrap();
    let new = |options: &str| colony(&reference(), &cities, &format!("population=4 {options}"));
    for (options, stop, evaluations) in [
        ("generations=3", Stop::Generations, Some(13)),
        ("evaluations=12", Stop::Evaluations, Some(9)),
        ("target=1e9", Stop::Target, Some(1)),
        ("stall=5 stall_tolerance=1e9", Stop::Stall, Some(21)),
        ("seconds=0", Stop::Seconds, Some(0)),
        ("restart=2", Stop::Converged, None),
    ] {
        let run = new(options);
        solve(&run);
        let progress = run.progress();
        assert_eq!((progress.stop, progress.fraction), (Some(stop), 1.0));
        assert!(evaluations.is_none_or(|it| it == progress.evaluations), "{progress:?}");
    }
    let run = new("generations=4000000000");
    run.cancel();
    assert_eq!(run.run(), Ok(Stop::Cancelled));
    assert_refused(run.best(), "no tour has been built");
    run.on_progress(Some(Arc::new(|_| ControlFlow::Break(()))));
    assert_eq!(run.run(), Ok(Stop::Cancelled));
    assert_refused(run.set("beta", 3.0), "cannot change once a run has begun");
    run.on_progress(None);
    let generations = run.progress().generations + 9;
    run.set("generations", generations as f64).unwrap();
    let whole = new(&format!("generations={generations}"));
    assert_eq!(
        (solve(&run), run.progress().evaluations),
        (solve(&whole), whole.progress().evaluations)
    );
}

#[test]
fn bad_cities_are_refused_by_name() {
    assert_refused(Cities::from_points(&[], 2, Metric::Euclidean), "from 1 to 100000 cities");
    assert_refused(Cities::from_points(&[0.0; 8], 4, Metric::Euclidean), "1 to 3 coordinates");
    assert_refused(Cities::from_points(&[0.0, f64::NAN], 1, Metric::Euclidean), "city 1,");
    assert_refused(Cities::from_points(&[120.0, 0.0], 2, Metric::Haversine), "latitude 120");
    assert_refused(Cities::from_matrix(&[0.0, f64::NAN, 1.0, 0.0], 2), "from city 0 to city 1");
    assert_refused(Metric::named(Some("euclidian")), "did you mean `euclidean`");
    let barred = Cities::from_matrix(&[f64::INFINITY; 9], 3).unwrap();
    assert_refused(colony(&reference(), &barred, "generations=2").run(), "infinite distance");
}
