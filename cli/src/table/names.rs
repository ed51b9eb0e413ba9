//! Names that formulas can use, for headings that people write.

use std::collections::{HashMap, HashSet};

use zekit_compiler::formula::check_name;

pub fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && check_name(&format!("_{c}")).is_ok())
}

/// `Time (s)` as `Time_s`, `2nd` as `_2nd` and `in` as `_in`. Empty if nothing is left.
pub fn identifier(heading: &str) -> String {
    let words = heading.split(|c| !continues_name(c)).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("_");
    if name.is_empty() || check_name(&name).is_ok() { name } else { format!("_{name}") }
}

/// What a column without a heading is called.
pub fn by_place(place: usize) -> String {
    format!("column{}", place + 1)
}

/// A name for each column, with `_2`, `_3` and so on after one that is in use.
pub fn of_columns(headings: &[String], taken: &[&str]) -> Vec<String> {
    let mut used: HashSet<_> = taken.iter().map(|&name| name.to_owned()).collect();
    // A heading that is a name already keeps it, whatever the others turn into.
    let keeps = |it: &String| check_name(it).is_ok() && used.insert(it.clone());
    let keeps = Vec::from_iter(headings.iter().map(keeps));
    let mut counts = HashMap::new();
    let name = |(place, heading): (usize, &String)| {
        if keeps[place] {
            return heading.clone();
        }
        let stem = Some(identifier(heading)).filter(|it| !it.is_empty());
        let stem = stem.unwrap_or_else(|| by_place(place));
        let (count, mut name) = (counts.entry(stem.clone()).or_insert(1), stem.clone());
        while !used.insert(name.clone()) {
            *count += 1;
            name = format!("{stem}_{count}");
        }
        name
    };
    headings.iter().enumerate().map(name).collect()
}
