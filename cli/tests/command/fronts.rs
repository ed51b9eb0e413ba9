//! Several objectives, and `zekit pareto`.

use serde_json::json;

use crate::{assert_fails, inside, minimize, outcome, text, value, zekit};

fn pareto(table: &str, rest: &str) -> (tempfile::TempDir, std::process::Command) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("points.csv"), table).unwrap();
    let mut command = inside(&folder, zekit(&["pareto", "points.csv"]));
    command.args(rest.split_whitespace());
    (folder, command)
}

#[test]
fn a_table_reads_alike_with_or_without_a_header() {
    for (table, rest) in [
        ("1,3\n3,1\n5,0\n6,6\n4,0.5\n", "--reference 4,4"),
        ("\u{feff}Cost;Mass\r\n1;3\r\n3;1\r\n5;0\r\n6;6\r\n4;0,5\r\n", "--reference 4,4"),
        (
            "name,a,b\np,1,-3\nq,3,-1\nr,5,0\ns,6,-6\nt,4,-0.5\n",
            "--columns a,3 --maximize b --reference 4,-4",
        ),
    ] {
        let (_folder, command) = pareto(table, &format!("{rest} --contributions"));
        let result = value(command);
        assert_eq!(
            (&result["ranks"], &result["hypervolume"]),
            (&json!([0, 0, 0, 1, 0]), &json!(5.0))
        );
        assert_eq!(result["contributions"], json!([2.0, 2.0, 0.0, 0.0, 0.0]));
    }
}

#[test]
fn an_estimate_is_called_one_and_a_plot_is_drawn() {
    let (folder, command) =
        pareto("1,3\n3,1\n", "--reference 4,4 --samples 10000 --plot front.svg");
    let printed = text(command);
    assert!(
        printed.contains("estimated hypervolume: ") && printed.ends_with("1,0,inf\n2,0,inf\n"),
        "{printed}"
    );
    assert_eq!(
        std::fs::read_to_string(folder.path().join("front.svg"))
            .unwrap()
            .matches("<circle")
            .count(),
        2
    );
}

#[test]
fn bad_tables_and_columns_are_named() {
    for (table, rest, words) in [
        ("a,b\n1,2\n3,x\n", "", "line 3, column 2"),
        ("a,b\n1,2\n3,nan\n", "", "line 3, column 2"),
        ("a,b\n1,2\n", "--columns a,c", "there is no column `c`"),
        ("a,b\n1,2\n", "--columns a --maximize b", "not among --columns"),
        ("a,b\n1,2\n", "--reference 4", "reference"),
    ] {
        let (_folder, command) = pareto(table, rest);
        assert_fails(command, 2, words);
    }
}

#[test]
fn a_front_is_a_table_that_pareto_reads() {
    let rest = "k+x[1]-x[0] --var x[2]=0:1 --int k=1:3 --maximize-only 2 --set generations=30 --plot front.svg";
    let folder = tempfile::tempdir().unwrap();
    let table =
        String::from_utf8(inside(&folder, minimize("k*k+x[1]^2", rest)).output().unwrap().stdout)
            .unwrap();
    assert!(
        table.starts_with("x[0],x[1],k,f1,f2\n") && folder.path().join("front.svg").exists(),
        "{table}"
    );
    let (status, result, _) = outcome(inside(&folder, minimize("k*k+x[1]^2", rest)));
    let front = result["front"].as_array().unwrap();
    assert_eq!(
        (status, front.len() + 1, &front[0]["x"]["k"]),
        (0, table.lines().count(), &json!(1))
    );
    let (_folder, command) = pareto(&table, "--columns f1,f2 --maximize f2");
    assert_eq!(value(command)["non_dominated"], front.len());
    assert_fails(minimize("x", "1-x --var x=0:1 --algorithm de"), 2, "de takes one objective");
}
