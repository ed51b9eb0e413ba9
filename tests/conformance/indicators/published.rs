//! Other libraries' answers.

use serde_json::Value;
use zekit::pareto::Indicator;

use super::{Rows, assert_close, exact, minimized, narrowed};
use crate::workspaces;

fn cases(text: &str) -> Vec<Value> {
    serde_json::from_value(serde_json::from_str::<Value>(text).unwrap()["cases"].take()).unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn rows(value: &Value) -> Rows {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn hypervolumes_and_contributions_match_moocore() {
    let cases = cases(include_str!("../../reference/hypervolume.json"));
    assert_eq!(cases.len(), 20);
    for case in cases {
        let (points, reference) = (rows(&case["points"]), numbers(&case["reference"]));
        let (volume, contributions) = exact(&points, &reference);
        assert_close(volume, case["hypervolume"].as_f64().unwrap(), &case["name"]);
        let (objectives, narrow) = (minimized(&reference), narrowed(&points));
        let found = zekit::Workspace::shared().hypervolume(&narrow, objectives, &reference, None);
        assert_eq!(found, Ok(volume));

        let dominates = |a: &Vec<f64>, b: &Vec<f64>| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        let hide = |it: &Vec<f64>| match points.iter().any(|other| dominates(other, it)) {
            true => reference.clone(),
            false => it.clone(),
        };
        let of_front = exact(&points.iter().map(hide).collect::<Rows>(), &reference).1;
        for (found, name) in [(contributions, "contributions"), (of_front, "front_contributions")] {
            for (found, expected) in found.iter().zip(numbers(&case[name])) {
                assert!((found - expected).abs() <= 1e-12, "{name} of {}", case["name"]);
            }
        }
    }
}

#[test]
fn indicators_match_moocore() {
    let cases = cases(include_str!("../../reference/indicators.json"));
    assert_eq!(cases.len(), 8);
    for workspace in workspaces() {
        for (case, indicator) in cases.iter().flat_map(|case| Indicator::ALL.map(|it| (case, it))) {
            let [points, set] = ["points", "reference_set"].map(|name| rows(&case[name]));
            let objectives = minimized(&points[0]);
            let found = workspace.indicator(indicator, &points.concat(), objectives, &set.concat());
            let narrow =
                workspace.indicator(indicator, &narrowed(&points), objectives, &narrowed(&set));
            assert_eq!(narrow, found);
            assert_close(found.unwrap(), case[indicator.name()].as_f64().unwrap(), indicator);
        }
    }
}

fn data(name: &str) -> Vec<f64> {
    let folder = std::env::var("ZEKIT_TEST_DATA").expect("ZEKIT_TEST_DATA is set");
    let text = std::fs::read_to_string(format!("{folder}/hv/{name}")).expect(name);
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn pagmos_fronts_have_their_answers() {
    let files = [
        ("c_max_d2_n128_first25", 1e-8),
        ("c_max_d3_n128_first25", 1e-8),
        ("c_max_t1_d3_n2048", 1e-8),
        ("c_max_t1_d5_n1024", 1e-3),
        ("e_max_d2", 1e-8),
        ("e_max_d3", 1e-8),
        ("e_max_d5", 1e-8),
        ("lc_max_d2", 0.0),
        ("lc_max_d3", 0.0),
    ];
    for (name, tolerance) in files {
        let mut numbers = data(name).into_iter();
        let mut take = |count: usize| numbers.by_ref().take(count).collect::<Vec<_>>();
        for case in 0..take(1)[0] as usize {
            let [width, count] = [(); 2].map(|()| take(1)[0] as usize);
            let (reference, points) =
                (take(width), (0..count).map(|_| take(width)).collect::<Rows>());
            let (volume, own) = exact(&points, &reference);
            let found = match &name[..2] {
                "c_" => volume,
                "e_" => own[take(1)[0] as usize],
                _ => (0..count).min_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap() as f64,
            };
            let expected = take(1)[0];
            assert!(
                (found - expected).abs() <= tolerance,
                "{name}, {case}: {found}, not {expected}"
            );
        }
        assert!(take(1).is_empty(), "{name} has more");
    }
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn moocores_sets_have_their_answers() {
    let points: Rows = data("input1.dat").chunks(2).map(<[f64]>::to_vec).collect();
    let volume = |points| exact(points, &[10.0; 2]).0;
    assert!((volume(&points[..10]) - 90.46272765).abs() < 5e-9);
    assert!((volume(&points[10..20]) - 53.969708954).abs() < 5e-10);
    assert_close(volume(&points), 93.55331425585321, "all sets");
    let own = exact(&points[20..30], &[10.0; 2]).1;
    assert_eq!(Vec::from_iter((0..10).filter(|&row| own[row] > 0.0)), [4, 6, 7, 9]);
}
