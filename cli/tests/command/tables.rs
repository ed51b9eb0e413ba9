//! `--data`, on tables as people save them.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::json;

use crate::{assert_fails, assert_near, minimize, outcome, value};

pub fn piped(table: impl AsRef<[u8]>, mut command: Command) -> Command {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(table.as_ref()).and_then(|()| file.rewind()).unwrap();
    command.args(["--data", "-"]).stdin(file);
    command
}

fn evaluate(table: impl AsRef<[u8]>, formula: &str, rest: &str) -> Command {
    piped(table, minimize(formula, &format!("--var a=0 --device cpu --set evaluations=1 {rest}")))
}

#[track_caller]
fn assert_gives(table: impl AsRef<[u8]>, formula: &str, rest: &str, expected: f64) {
    let (status, result, message) = outcome(evaluate(&table, formula, rest));
    let table = String::from_utf8_lossy(table.as_ref());
    assert_eq!((status, &result["value"]), (0, &json!(expected)), "{table:?}: {message}");
}

#[test]
fn a_line_is_fitted_to_a_table() {
    let command = minimize("sum((y - a*t - b)^2)", "--var a=-9:9 --var b=-9:9");
    let result = value(piped("t,y\n0,1\n1,3\n2,5\n", command));
    assert_near(&result["x"]["a"], 2.0);
    assert_near(&result["x"]["b"], 1.0);
    assert_eq!(result["data"], json!({ "rows": 3, "columns": ["y", "t"] }));
}

#[test]
fn every_spelling_gives_the_same_numbers() {
    let check = |table: &[u8]| assert_gives(table, "t @ y", "", 2.0 * 1.5 - 4.0 * 1234.25);
    for table in [
        "t,y\n2,1.5\n4,-1234.25",
        "\u{feff}t,y\r\n2,1.5\r\n\r\n,\r\n4,-1234.25\r\n",
        "t,y\r2,1.5\r  \r4,-1234.25\r",
        "t\ty\n2\t1,5\n4\t-1234,25\n",
        "t;y\n2;1,5\n4;−1.234,25\n",
        "t;y;\n2,0;1,500;\n4,0;-1\u{a0}234,25;\n",
        "Year;2024;7\nsite;t;y\nA;2;1,5\nB;4;-1234,25\n",
        "t|y\n2|1.5\n4|(1,234.25)\n",
        "\"t\",\"y\"\n\"2\",\"1,5\"\n\"4\",\"-1234,25\"\n",
        "t, site, y\n2, \"south, far\", 1.5\n4 , \"a \"\"b\"\"\nc\" , \"-1,234.25\"\n",
        "Results of run 3\n\n   t      y\n   2    1.5 \n   4 \t -1234.25\n",
        "t y\n2,0 1,5\n4,0 -1234,25\n",
        "t\t\ty\n2\t1.5\n4\t\t-1234.25\n",
        "# made by a script, in 2024\n# t y\n2e0 1.5e+00\n# pause\n4e0 -1.23425D+03\n",
        "```csv\nt,y\n2,1.5\n4,-1234.25\n```\n",
        "Observed Data\nData: 1 Response\n\nData:  t  y\n  2E0  1.5E0\n  4E0  -1234.25E0\n",
        "# t,y\n2,1.5\n4,-1234.25\n",
        "sep=;\nt;y\n2;1.5\n4;-1234.25\n",
        "Run 3,\nRate,100\nBy,Kim\n\nt,y\n2,1.5\n4,-1234.25\n",
        "Input,Output\nt,y\ns,m/s\n2,1.5\n4,-1234.25\n",
        ",T ,Y,note\n0,2,1.5\n1,4,-1234.25,a;b;3\n",
        "id,t,y\n# 1,2,1.5\n#N/A,4,-1234.25\n",
    ] {
        check(table.as_bytes());
    }
    let wide = "\u{feff}t\ty\r\n2\t1.5\r\n4\t-1234.25\r\n".encode_utf16();
    check(&Vec::from_iter(wide.flat_map(u16::to_le_bytes)));
    check(b"t,y,caf\xe9\n2,1.5,\xe9\n4,-1234.25,\n");
}

#[test]
fn columns_have_the_documented_names() {
    let table = "Time (s),y,y,a,in,2nd,,mean,e\n1,2,3,4,5,6,7,8,9\n";
    let names = "Time_s y y_2 a_2 _in _2nd column7 mean(mean) e".split(' ');
    for (name, expected) in names.zip(1..) {
        assert_gives(table, name, "", expected.into());
    }
    assert_fails(evaluate(table, "y + Time", ""), 2, "`Time_s` for `Time (s)`, `y`, `y_2` for `y`");
    assert_gives("1,2\n3,4\n", "column1 @ column2", "", 14.0);
    assert_gives("My points\n1.5 2 0\n3 4 0\n", "column1 @ column2", "", 15.0);
    assert_gives("t [s]  y [m]\n1 2\n3 4\n", "t_s @ y_m", "", 14.0);
    assert_gives("1.5,3\n4,4\n", "column1 @ column2", "", 20.5);
    let unused = "r = 2*y; sum(r[i] for i in range(2)) # note";
    assert_gives("y,r,i,sum,note\n1,x,x,x,x\n2,x,x,x,x\n", unused, "", 6.0);
}

#[test]
fn an_ambiguity_is_named_with_the_option_that_settles_it() {
    for (table, advice, rest, expected) in [
        (&b"t;y\n1;1,250\n"[..], "--decimal comma to read it as 1.25", "--decimal comma", 1.25),
        (b"t,y\n1,\"1,250\"\n", "--decimal point to read it as 1250", "--decimal point", 1250.0),
        (b"t;y\n1;1.250\n", "line 2, column 2 (`y`): `1.250` is ambiguous", "--decimal ,", 1250.0),
        (b"t\ty\n1\t1.250\n", "`1.250` is ambiguous", "--decimal point", 1.25),
        (b"y\n1,5\n2,25\n", "`1,5` is ambiguous", "--decimal comma", 3.75),
        (b"t,y\nday,apples\n1,2\n", "--first-row", "--first-row 3", 2.0),
        (b"t;y\n1;1\xa0250\n2;3\n", "--encoding", "--encoding windows-1252", 1253.0),
    ] {
        assert_fails(evaluate(table, "sum(y)", ""), 2, advice);
        assert_gives(table, "sum(y)", rest, expected);
    }
    assert_gives("t,y\n1,1.250\n", "sum(y)", "", 1.25);
    assert_gives("t;y\n0,5;1,250\n", "sum(y)", "", 1.25);
    assert_gives("y;z\n1;\n0,5;\n", "sum(y)", "", 1.5);
    assert_gives("y\n1.250\n", "sum(y)", "", 1.25);
    assert_gives("y\n1,5\n2\n", "sum(y)", "", 3.5);
    assert_gives("y\n0\n1,5\n2\n", "sum(y)", "", 3.5);
    assert_gives("kind,y\nmean,1\nmean,2\n", "sum(y)", "", 3.0);
    assert_gives("id,2020\nx,7\n", "_2020", "--header 1", 7.0);
}

#[test]
fn no_bad_row_is_dropped() {
    for (table, words) in [
        ("Title\r\n\r\nt,y\r\n1,2\r\n\r\n3,\r\n", "line 6, column 2 (`y`): the cell is empty"),
        ("t,y\r1,2\r3,oops\r", "line 3, column 2 (`y`): `oops` is not a number"),
        ("sep=;\nt;y\n1;2\n3;NaN\n", "line 4, column 2 (`y`): `NaN` is not a finite number"),
        ("t,y\nn/a,n/a\n1,2\n", "line 2, column 1 (`t`)"),
        ("t,y\n1,\n1,2\n3,4\n", "line 2, column 2"),
        ("t,y\n1,2\n#N/A,4\n", "line 3, column 1"),
        ("t,y\n1,2\n3,4\nTotal,6\n", "line 4, column 1"),
        ("site,t,y\nA,1,2\nB,3,4\nTotal,4,6\n", "line 4: the row `Total` may be"),
        ("id;site;t;y\n1;A;1;2\n2;B;3;4\n\n;MEAN:;2;3\n;;;\n", "line 5: the row `MEAN:` may be"),
        ("t,y,z\n1,2,\"a\nb\"\n3,x,c\n", "line 4, column 2"),
        ("t;y\n1;2,5\n3;4.5\n", "`4.5` is not a number with this column's decimal comma"),
        ("site,t,y\nK,,\nB,1,2\nC,3,4\n", "line 2"),
        ("t,y\n1,2\n3,1,234\n5,6\n", "line 3: the row has 3 cells"),
        ("t y z\n1 2 3\n4 6\n7 8 9\n", "line 3: the row ends before column 3"),
        ("t,y,z\n1,2,\"a\n3,4,b\n", "line 2: a quote opens"),
        ("t,y,z\n1,2,\"a\n3,4,\"b\n", "line 2: a quote opens"),
        ("t,y\n", "no rows"),
        ("", "no rows"),
        ("PK\u{3}\u{4}", "save a workbook as CSV"),
    ] {
        assert_fails(evaluate(table, "t @ y", ""), 2, words);
    }
}
