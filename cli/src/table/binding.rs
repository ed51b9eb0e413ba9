//! Finds the columns that formulas name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};
use zekit::optimize::Problem;
use zekit::{Error, Result};
use zekit_compiler::formula::Formula;

use super::{Dialect, Table, names};

pub struct Binding {
    rows: usize,
    /// The columns that are used, as the formulas call them.
    pub names: Vec<String>,
    description: String,
}

impl Binding {
    /// Adds to `problem` the columns that `formulas` read. It has the names `taken` already.
    pub fn new(
        problem: &mut Problem,
        path: &Path,
        dialect: &Dialect,
        formulas: &[&str],
        taken: &[&str],
    ) -> Result<Self> {
        let words = inputs(formulas.iter().flat_map(|formula| statements(formula)));
        let (binding, columns) = Self::read(path, dialect, words, taken, None)?;
        binding.names.iter().zip(columns).try_for_each(|(name, it)| problem.add_data(name, &it))?;
        Ok(binding)
    }

    /// The columns that either side of a `model` reads, in the order of their [names](Self::names),
    /// and then one `more`.
    pub fn of_model(
        path: &Path,
        dialect: &Dialect,
        model: &str,
        taken: &[&str],
        more: Option<&str>,
    ) -> Result<(Self, Vec<Vec<f64>>)> {
        let mut statements = Vec::from_iter(statements(model));
        if let Some(last) = statements.iter().rposition(|(left, _)| !left.is_empty()) {
            let (left, right) = statements[last];
            statements.splice(last..=last, [("", left), ("", right)]);
        }
        Self::read(path, dialect, inputs(statements), taken, more)
    }

    fn read(
        path: &Path,
        dialect: &Dialect,
        mut words: Vec<&str>,
        taken: &[&str],
        more: Option<&str>,
    ) -> Result<(Self, Vec<Vec<f64>>)> {
        words.retain(|word| !taken.contains(word));
        let named = more.filter(|name| name.parse::<usize>().is_err());
        let expected = Vec::from_iter(words.iter().copied().chain(named));
        let table = Table::read(path, dialect, &expected, taken)?;
        let (names, mut places) = resolve(&table, &words);
        let description = table.describe();
        if names.is_empty() {
            return Err(Error::InvalidArgument(format!("no formula uses a column: {description}")));
        }
        for (place, heading) in table.layout.headings.iter().enumerate() {
            let is_twin = names.contains(heading) && table.names()[place] != *heading;
            if is_twin || taken.contains(&&**heading) {
                let (number, label) = (place + 1, table.label(place));
                table.note(format_args!("column {number} is called {label}, which is in use"));
            }
        }
        let place = |name| resolve(&table, &[name]).1.pop().map_or_else(|| table.place(name), Ok);
        places.extend(more.map(place).transpose()?);
        let columns = table.numbers(&places)?;
        Ok((Self { rows: columns[0].len(), names, description }, columns))
    }

    /// What was read, as a line of text and as JSON.
    pub fn summary(&self) -> (String, Value) {
        let Self { rows, names, .. } = self;
        let text = format!("data: {rows} rows of {}\n", names.join(", "));
        (text, json!({ "rows": rows, "columns": names }))
    }

    /// Adds the columns' names to a formula's error.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::Formula(text) => Error::Formula(format!("{text}\nnote: {}", self.description)),
            error => error,
        }
    }
}

/// The words that mean a column, and its place: by its name, by its number, or else by its name in
/// another case if that fits only one.
pub fn resolve(table: &Table, words: &[&str]) -> (Vec<String>, Vec<usize>) {
    let (mut exact, mut folded) = (HashMap::new(), HashMap::new());
    for (place, name) in table.names().iter().enumerate() {
        exact.insert(name.clone(), place);
        exact.entry(names::by_place(place)).or_insert(place);
        folded.entry(name.to_lowercase()).and_modify(|it| *it = None).or_insert(Some(place));
    }
    let in_other_case = |word: &str| {
        let place = (*folded.get(&word.to_lowercase())?)?;
        let name = &table.names()[place];
        let is_constant = Formula::compile(word, &[]).is_ok();
        (!is_constant && !words.contains(&&**name)).then(|| {
            table.note(format_args!("`{word}` is taken to be the column `{name}`"));
            place
        })
    };
    let find = |&word: &&str| {
        Some((word.to_owned(), exact.get(word).copied().or_else(|| in_other_case(word))?))
    };
    words.iter().filter_map(find).unzip()
}

/// Each statement, as what it assigns to and the rest.
fn statements(formula: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = formula.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or(line));
    lines.flat_map(|line| line.split(';')).map(|statement| {
        let assigns = |&(at, _): &(usize, &str)| {
            !statement[..at].ends_with(['=', '<', '>', '!']) && !statement[at..].starts_with("==")
        };
        statement.split_at(statement.match_indices('=').find(assigns).map_or(0, |(at, _)| at))
    })
}

/// The names that statements read without having set them, each once. Functions are left out.
fn inputs<'a>(statements: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<&'a str> {
    let (mut known, mut inputs) = (HashSet::new(), Vec::new());
    for (targets, value) in statements {
        let value = Vec::from_iter(words(value));
        let headers = value.split(|&word| word == "for").skip(1);
        let indices = headers.flat_map(|header| header.iter().take_while(|&&word| word != "in"));
        let indices: HashSet<_> = indices.copied().collect();
        let is_keyword = |word: &str| zekit_compiler::formula::check_name(word).is_err();
        let read = value.into_iter().filter(|word| !indices.contains(word) && !is_keyword(word));
        inputs.extend(read.filter(|word| known.insert(*word)));
        known.extend(words(targets));
    }
    inputs
}

/// Each word that is not called, nor part of a number or of `np.pi`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !names::continues_name(c)).filter(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], text[start + word.len()..].trim_start());
        let is_called = after.starts_with('(') && *word != "in";
        !word.is_empty() && !before.ends_with('.') && !is_called
    })
}
