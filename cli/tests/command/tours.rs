//! `zekit tour`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::{assert_fails, assert_near, inside, value, zekit};

const SQUARE: &str = "NAME : a <square>\nTYPE: TSP\nDIMENSION 4\nEDGE_WEIGHT_TYPE : EUC_2D\n\
                      NODE_COORD_SECTION\n1 0 0\n3 1.0e1 0\n2 10 10\n4 0 10\nEOF\n";

fn tour(folder: &TempDir, text: &str, rest: &str) -> Command {
    fs::write(folder.path().join("cities"), text).unwrap();
    let mut command = inside(folder, zekit(&["tour", "cities", "--set", "generations=9"]));
    command.args(rest.split_whitespace());
    command
}

#[test]
fn every_layout_of_weights_is_the_same_matrix() {
    // Each edge is its own power of two, so a length says which were taken.
    let edge = |a: usize, b: usize| 1_u32 << ((a.max(b) * (a.max(b) - 1) / 2 + a.min(b)) * 7 % 10);
    let (folder, mut found) = (tempdir().unwrap(), Vec::new());
    let triangles = ["UPPER", "LOWER", "UPPER_DIAG", "LOWER_DIAG"];
    let formats = triangles.into_iter().flat_map(|it| [format!("{it}_ROW"), format!("{it}_COL")]);
    for format in formats.chain(["FULL_MATRIX".into()]) {
        let mut text = format!(
            "DIMENSION: 5\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {format}\nEDGE_WEIGHT_SECTION\n"
        );
        for at in 0..25 {
            let (row, column) =
                if format.ends_with("COL") { (at % 5, at / 5) } else { (at / 5, at % 5) };
            let word =
                if row == column { "DIAG" } else { ["LOWER", "UPPER"][usize::from(row < column)] };
            if format.contains(word) || format == "FULL_MATRIX" {
                text += &format!("{} ", if row == column { 0 } else { edge(row, column) });
            }
        }
        let json = value(tour(&folder, &text, ""));
        let order = order(&json);
        assert_eq!(
            json["length"],
            f64::from((0..5).map(|at| edge(order[at], order[(at + 1) % 5])).sum::<u32>())
        );
        found.push(order);
    }
    assert!(found.len() == 9 && found.iter().all(|it| *it == found[0]), "{found:?}");
}

/// The cities of a result, from 0, which must each be there once.
fn order(json: &Value) -> Vec<usize> {
    let cities = json["tour"].as_array().unwrap().iter();
    let order = Vec::from_iter(cities.map(|city| city.as_u64().unwrap() as usize - 1));
    assert!(json["cities"] == order.len() && (0..order.len()).all(|city| order.contains(&city)));
    order
}

#[test]
fn files_as_people_save_them_give_the_same_square() {
    let folder = tempdir().unwrap();
    let windows = format!("\u{feff}{}", SQUARE.replace('\n', " \r\n\r\n").replace("EOF", ""));
    for (text, rest) in [
        (SQUARE, ""),
        (&windows, ""),
        (&SQUARE.to_lowercase().replace('\n', "\r").replace(' ', "\t"), ""),
        ("0,0\n10,10\n10,0\n0,10\n", ""),
        ("1 0 0\n2 10 10\n3 10 0\n4 0 10\n", ""),
        ("town;Y;size;X\nA;0;7;0\nB;10,0;1;10\nC;0;2;10\nD;10;3;0\n", ""),
        ("a,b,c\n9,0,0\n5,10,10\n7,10,0\n0,0,10\n", "--columns b,3 --metric manhattan"),
        ("from,A,B,C,D\nA,0,14,10,10\nB,14,0,10,10\nC,10,10,0,14\nD,10,10,14,0\n", "--matrix"),
    ] {
        let json = value(tour(&folder, text, rest));
        assert_eq!(
            (&json["tour"], &json["length"]),
            (&json!([1, 3, 2, 4]), &json!(40.0)),
            "{text}"
        );
    }
}

#[test]
fn labels_are_never_coordinates_and_coordinates_never_labels() {
    let folder = tempdir().unwrap();
    for (text, rest, length) in [
        ("id,east,north\n101,0,0\n999,3,4\n205,0,0\n", "", 10.0),
        ("name,height\nA,0\nB,10\nC,5\n", "", 20.0),
        ("stop_id,stop_lat,stop_lon\n17,0,179\n99,0,-179\n", "", 6371.0088 * 4_f64.to_radians()),
        ("Longitude (deg),Latitude (deg)\n179,0\n-179,0\n", "", 6371.0088 * 4_f64.to_radians()),
        ("1 0 0\n3 1 2\n", "--columns 1,2,3", 6.0),
    ] {
        assert_near(&value(tour(&folder, text, rest))["length"], length);
    }
    assert_fails(tour(&folder, "1 0 0\n2 10 10\n4 10 0\n5 0 10\n", ""), 2, "--columns");
    assert_fails(tour(&folder, "name,x,y\nA,0,0\nB,3,4\nTotal,3,4\n", ""), 2, "totals");
    let totalled = "from,A,B,Total\nA,0,3,3\nB,4,0,4\nTotal,4,3,7\n";
    assert_fails(tour(&folder, totalled, "--matrix"), 2, "totals");
    assert_fails(tour(&folder, "from,A,C\nA,0,3\nB,4,1\nC,4,0\n", "--matrix"), 2, "only 2 have");
    let mistyped = "east,north,up\n1,0,0\n5x,10,0\n3,0,10\n";
    assert_fails(tour(&folder, mistyped, ""), 2, "`5x` is not a number");
}

#[test]
fn a_matrix_may_bar_edges_lack_its_diagonal_or_be_sorted_by_rows() {
    let folder = tempdir().unwrap();
    for text in [
        ",A,B,C\nA,0,inf,1\nB,1,0,5\nC,5,1,0\n",
        ",A,B,C\nA,,5,1\nB,1,,5\nC,5,1,\n",
        ",A,B,C\nA,-,5,1\nB,1,-,5\nC,5,1,-\n",
        "inf,5,1\n1,inf,5\n5,1,inf\n",
        ",A,C,B\nA,0,1,5\nB,1,5,0\nC,5,0,1\n",
    ] {
        let json = value(tour(&folder, text, "--matrix"));
        assert_eq!((&json["tour"], &json["length"]), (&json!([1, 3, 2]), &json!(3.0)), "{text}");
    }
    for (text, words) in [
        ("A,B,C,D\n0,5,1,3\n1,0,5,3\n5,1,0,3\n", "3 rows and 4 columns"),
        (",0,1,2\n0,0,5,1\n1,1,0,5\n2,5,1,0\n", "--header LINE"),
    ] {
        assert_fails(tour(&folder, text, "--matrix"), 2, words);
    }
}

#[test]
fn one_way_streets_and_the_earth_are_respected() {
    let folder = tempdir().unwrap();
    let text = "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n\
                EDGE_WEIGHT_SECTION\n9999 5 1\n1 9999 5\n5 1 9999\n";
    assert_eq!(value(tour(&folder, text, ""))["tour"], json!([1, 3, 2]));
    let json = value(tour(&folder, "Longitude,Latitude\n179,0\n-179,0\n", ""));
    assert_near(&json["length"], 6371.0088 * 4_f64.to_radians());
}

#[test]
fn a_plot_has_each_city_and_keeps_text_as_text() {
    let folder = tempdir().unwrap();
    value(tour(&folder, SQUARE, "--plot p.svg"));
    let svg = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(
        svg.contains("a &lt;square&gt;") && svg.contains("30,906 850,906 850,86 30,86 30,906"),
        "{svg}"
    );
}

#[test]
fn a_bad_file_is_refused_with_its_fault() {
    let folder = tempdir().unwrap();
    for (from, to, words) in [
        ("4 0 10\n", "", "has 9 numbers, but 4 cities"),
        ("4 0 10", "3 0 10", "has 3 in place of 4"),
        ("2 10 10", "2 1O 10", "line 8: `1O` is not a number"),
        ("EUC_2D", "XRAY1", "`XRAY1` is not EXPLICIT or one of"),
        ("TSP", "CVRP", "TYPE is `CVRP`"),
        ("DIMENSION 4", "DIMENSION 0", "from 1 to"),
        ("EOF", "FIXED_EDGES_SECTION\n1 2\n-1", "`FIXED_EDGES_SECTION` is not supported"),
    ] {
        assert_fails(tour(&folder, &SQUARE.replace(from, to), ""), 2, words);
    }
    assert_fails(tour(&folder, SQUARE, "--set second=1"), 2, "did you mean `seconds`");
    assert_fails(tour(&folder, "5,2,3,4\n5,6,7,8\n", ""), 2, "--columns");
    assert_fails(tour(&folder, "5,2,3,4\n5,6,7,8\n", "--matrix"), 2, "2 rows and 4 columns");
}

fn published(name: &str) -> String {
    let folder = std::env::var_os("ZEKIT_TEST_DATA").expect("ZEKIT_TEST_DATA is set");
    fs::read_to_string(Path::new(&folder).join(format!("tsplib/{name}.tsp"))).unwrap()
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn tsplibs_optima_are_found() {
    let folder = tempdir().unwrap();
    let optima = [
        ("bays29", 2020.0),
        ("berlin52", 7542.0),
        ("gr96", 55209.0),
        ("kroA100", 21282.0),
        ("a280", 2579.0),
    ];
    for (name, least, slack) in
        optima.map(|it| (it.0, it.1, 1.0)).into_iter().chain([("pr1002", 259_045.0, 1.01)])
    {
        let rest = format!("--set generations=3000 --set target={}", least * slack);
        let json = value(tour(&folder, &published(name), &rest));
        order(&json);
        assert!((least..=least * slack).contains(&json["length"].as_f64().unwrap()), "{json}");
    }
}

#[test]
#[ignore = "needs ZEKIT_TEST_DATA"]
fn a_scaled_berlin52_and_a280_with_its_twin_cities_have_the_lengths_reported() {
    let folder = tempdir().unwrap();
    for (name, scale) in [("berlin52", 1e-6), ("berlin52", 1e6), ("a280", 1.0)] {
        let text = published(name);
        let numbers = text.split_once("NODE_COORD_SECTION").unwrap().1.split_whitespace();
        let numbers = Vec::from_iter(numbers.map_while(|it| it.parse::<f64>().ok()));
        let points = Vec::from_iter(numbers.chunks(3).map(|row| [row[1] * scale, row[2] * scale]));
        let table = String::from_iter(points.iter().map(|[x, y]| format!("{x:e},{y:e}\n")));
        let json = value(tour(&folder, &table, "--set generations=60"));
        let stops = Vec::from_iter(
            order(&json).into_iter().cycle().take(points.len() + 1).map(|it| points[it]),
        );
        let length: f64 =
            stops.windows(2).map(|it| (it[0][0] - it[1][0]).hypot(it[0][1] - it[1][1])).sum();
        assert_near(&(json["length"].as_f64().unwrap() / length).into(), 1.0);
        // The length of TSPLIB's optimal tour without rounding.
        assert!(name != "berlin52" || (length / scale - 7544.3659).abs() < 1e-3, "{length}");
    }
}
