//! The ways in which a model gives numbers: in place, or from tables beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Value;
use zekit::snn::Network;
use zekit::{Error, Result};

use super::model::refuse;
use crate::table::{Dialect, Table};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FromTable {
    table: PathBuf,
    column: Option<String>,
    columns: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Series {
    series: Value,
    interval: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EachCopy {
    each_copy: Value,
}

/// Rows of `columns` numbers, or else a plain list.
pub struct Numbers {
    values: Vec<f64>,
    columns: Option<usize>,
}

impl Numbers {
    /// Its rows and columns, if a list is a column.
    fn upright(&self) -> [usize; 2] {
        let columns = self.columns.unwrap_or(1);
        [self.values.len() / columns.max(1), columns]
    }
}

/// What a variable or parameter is set to.
pub enum Setting {
    Formula(String),
    Each(Numbers),
    EachCopy(Numbers),
    Series(Numbers, f64),
}

impl Setting {
    pub fn apply(&self, network: &mut Network, path: &str) -> Result<()> {
        match self {
            Self::Formula(text) => network.set_text(path, text),
            Self::Each(Numbers { values, columns: None }) => {
                network.set(path, values, [1, values.len()])
            }
            Self::Each(it) | Self::EachCopy(it) => network.set(path, &it.values, it.upright()),
            Self::Series(it, every) => network.set_series(path, &it.values, it.upright(), *every),
        }
    }
}

/// Turns a model's values into numbers, and reads each table once.
pub struct Reader<'a> {
    folder: &'a Path,
    dialect: &'a Dialect,
    tables: HashMap<PathBuf, Table>,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Path, dialect: &'a Dialect) -> Self {
        Self { folder: model.parent().unwrap_or(model), dialect, tables: HashMap::new() }
    }

    /// The tables that were read.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.tables.into_keys().collect()
    }

    pub fn setting(&mut self, value: &Value) -> Result<Setting> {
        Ok(match value {
            Value::String(text) => Setting::Formula(text.clone()),
            _ if value.get("series").is_some() => {
                let Series { series, interval } = fields(value)?;
                Setting::Series(self.numbers(&series)?, interval)
            }
            _ if value.get("each_copy").is_some() => {
                Setting::EachCopy(self.numbers(&fields::<EachCopy>(value)?.each_copy)?)
            }
            Value::Table(_) if value.get("table").is_none() => {
                return refuse(
                    "expected `table`, `series` or `each_copy`; \
                     put a path with a dot in quotes, as in \"cells.v\" = 0",
                );
            }
            _ => Setting::Each(self.numbers(value)?),
        })
    }

    pub fn list(&mut self, value: &Value) -> Result<Vec<f64>> {
        match self.numbers(value)? {
            Numbers { values, columns: None | Some(1) } => Ok(values),
            _ => refuse("expected a list, or one `column` of a table"),
        }
    }

    /// Two lists of the same length, which messages call `names`.
    pub fn paired(&mut self, names: [&str; 2], values: [&Value; 2]) -> Result<[Vec<f64>; 2]> {
        let (first, second) = (self.list(values[0])?, self.list(values[1])?);
        match (first.len(), second.len()) {
            (a, b) if a == b => Ok([first, second]),
            (a, b) => refuse(format!("there are {a} `{}`, but {b} `{}`", names[0], names[1])),
        }
    }

    fn numbers(&mut self, value: &Value) -> Result<Numbers> {
        let list = |items: &[Value]| items.iter().map(number).collect::<Result<Vec<_>>>();
        let items = match value {
            Value::Table(_) => return self.read(fields(value)?),
            Value::Array(items) => items,
            _ => std::slice::from_ref(value),
        };
        let Some(columns) = items.first().and_then(Value::as_array).map(Vec::len) else {
            return Ok(Numbers { values: list(items)?, columns: None });
        };
        let mut values = Vec::new();
        for row in items {
            match row.as_array() {
                Some(row) if row.len() == columns => values.extend(list(row)?),
                _ => return refuse(format!("each row must be a list of {columns}, as the first")),
            }
        }
        Ok(Numbers { values, columns: Some(columns) })
    }

    fn read(&mut self, FromTable { table, column, columns }: FromTable) -> Result<Numbers> {
        if column.is_some() && columns.is_some() {
            return refuse("give `column` or `columns`, not both");
        }
        let names = Vec::from_iter(column.iter().chain(columns.iter().flatten()).map(|it| &**it));
        let path = self.folder.join(table);
        if !self.tables.contains_key(&path) {
            self.tables.insert(path.clone(), Table::read(&path, self.dialect, &names, &[])?);
        }
        let table = &self.tables[&path];
        let places: Vec<_> = match names[..] {
            [] => (0..table.names().len()).collect(),
            _ => names.iter().map(|name| table.place(name)).collect::<Result<_>>()?,
        };
        let found = table.numbers(&places)?;
        let rows = (0..found[0].len()).flat_map(|row| found.iter().map(move |column| column[row]));
        Ok(Numbers { values: rows.collect(), columns: Some(places.len()).filter(|&it| it > 1) })
    }
}

fn fields<T: serde::de::DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value.clone()).map_err(|error| Error::InvalidArgument(error.message().into()))
}

pub fn number(value: &Value) -> Result<f64> {
    match *value {
        Value::Integer(number) => Ok(number as f64),
        Value::Float(number) => Ok(number),
        _ => refuse(format!("expected a number, but found {}", value.type_str())),
    }
}

pub fn indices(numbers: &[f64]) -> Result<Vec<u32>> {
    let index = |&number: &f64| match f64::from(number as u32) == number {
        true => Ok(number as u32),
        false => refuse(format!("{number} is not the index of a neuron")),
    };
    numbers.iter().map(index).collect()
}
