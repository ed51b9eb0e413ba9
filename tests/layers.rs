//! Each layer imports only those above it in the table of docs/architecture.md, and no algorithm
//! asks which back end it is on.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// What `src/lib.rs` exports from a module, under a shorter path.
const EXPORTS: [(&str, &str); 7] = [
    ("Device", "runtime"),
    ("Error", "error"),
    ("OptionInfo", "options"),
    ("OptionKind", "options"),
    ("Precision", "precision"),
    ("Result", "error"),
    ("Workspace", "workspace"),
];
/// Ways to tell one back end from another, in lower case.
const BACK_END_WORDS: [&str; 10] = [
    "backend",
    "cuda",
    "format::",
    ".formats",
    "level_zero",
    "level-zero",
    "opencl",
    "spirv_version",
    "webgpu",
    "wgsl",
];

/// The paths in the first column of each of the table's rows.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("|-")).skip(1);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).map(String::from).collect()).collect()
}

/// The row of a module of `src/`.
fn row_of(layers: &[Vec<String>], module: &str) -> usize {
    let paths = [format!("src/{module}/"), format!("src/{module}.rs")];
    let row = layers.iter().position(|row| row.iter().any(|path| paths.contains(path)));
    row.unwrap_or_else(|| panic!("`{module}` is not in the table of docs/architecture.md"))
}

/// Each Rust file at or under `path`, with its code apart from comments and tests.
fn sources(path: PathBuf) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return Vec::new();
    } else if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|it| sources(it.unwrap().path())).collect();
    } else if path.extension().is_none_or(|extension| extension != "rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(&path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
    vec![(path, code.join("\n"))]
}

/// The modules that follow `crate::`, alone or in braces.
fn imports(code: &str) -> Vec<&str> {
    fn module(path: &str) -> &str {
        let name = path.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next();
        let name = name.unwrap_or_default();
        EXPORTS.iter().find(|export| export.0 == name).map_or(name, |export| export.1)
    }
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split_once('}').unwrap().0.split(',').collect(),
        None => vec![rest],
    });
    paths.map(module).filter(|name| !name.is_empty()).collect()
}

/// The modules of `src/`, each with its files.
fn modules() -> Vec<(String, Vec<(PathBuf, String)>)> {
    let paths = fs::read_dir(Path::new(ROOT).join("src")).unwrap().map(|it| it.unwrap().path());
    let named = paths.map(|path| (path.file_stem().unwrap().display().to_string(), sources(path)));
    named.filter(|(name, _)| name != "lib").collect()
}

#[test]
fn imports_are_found_in_every_form() {
    let code = "use crate::{\n Device, fit::Fit,\n};\nlet most = crate::pareto::MAX_OBJECTIVES;";
    assert_eq!(imports(code), ["runtime", "fit", "pareto"]);
}

#[test]
fn a_layer_imports_only_those_above_it() {
    let (layers, mut faults) = (layers(), Vec::new());
    for (module, files) in modules() {
        let own = row_of(&layers, &module);
        for (path, code) in &files {
            let later = imports(code).into_iter().filter(|it| row_of(&layers, it) > own);
            faults.extend(later.map(|import| format!("{} imports {import}", path.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_algorithm_names_a_back_end() {
    let layers = layers();
    let algorithms = row_of(&layers, "runtime") + 1..row_of(&layers, "capi");
    let modules = modules().into_iter().filter(|it| algorithms.contains(&row_of(&layers, &it.0)));
    let crates = ["kernels/src", "strategies/src"].map(|it| sources(Path::new(ROOT).join(it)));
    let mut faults = Vec::new();
    for (path, code) in modules.map(|module| module.1).chain(crates).flatten() {
        let code = code.to_lowercase();
        let named = BACK_END_WORDS.iter().filter(|word| code.contains(*word));
        faults.extend(named.map(|word| format!("{} has `{word}`", path.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
