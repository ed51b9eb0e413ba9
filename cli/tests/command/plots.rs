//! `--plot`.

use std::fs;

use tempfile::tempdir;

use crate::{assert_fails, inside, minimize, outcome};

#[test]
fn a_plot_suits_its_values_and_keeps_text_as_text() {
    for (formula, rest, words) in [
        ("x^2", "", "best value (log scale)"),
        ("-x^2 - 7", "", "\nbest value\n"),
        ("1e9*x^2 - 1", "", "best value (symmetric log scale)"),
        ("5 + 0*x", "", "\n5.2\n"),
        ("inf + x", "", "infinite values not drawn: 1"),
        ("x", "--constraint x>9", "no feasible point was found"),
        ("x # <b>\n# &\u{1}", "", "x # &lt;b&gt; # &amp;\n"),
    ] {
        let folder = tempdir().unwrap();
        let rest = format!("--var x=-1:2 --algorithm de --set generations=40 --plot p.svg {rest}");
        let (_, _, message) = outcome(inside(&folder, minimize(formula, &rest)));
        let svg = fs::read_to_string(folder.path().join("p.svg")).expect(&message);
        assert!(svg.contains(words) && svg.ends_with("</svg>\n"), "{formula}: {svg}");
    }
}

#[test]
fn a_plot_never_replaces_an_input_and_a_refused_run_leaves_no_file() {
    let folder = tempdir().unwrap();
    let run = |formula, rest| inside(&folder, minimize(formula, &format!("--var x=0:1 {rest}")));
    assert_fails(run("x", "--plot p.svg --checkpoint ./p.svg"), 2, "same file");
    assert_fails(run("x +", "--plot p.svg"), 2, "x +");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    fs::write(folder.path().join("p.svg"), "y\n1\n").unwrap();
    assert_fails(run("x*y", "--plot p.svg --data p.svg"), 2, "same file");
    assert_eq!(fs::read(folder.path().join("p.svg")).unwrap(), b"y\n1\n");
}
