//! Cities from a table of points or of distances.

use zekit::tour::{Cities, Metric};
use zekit::{Error, Result};

use super::{Arguments, Instance, places};
use crate::table::Table;

const LATITUDE: [&str; 2] = ["lat", "latitude"];
const LONGITUDE: [&str; 4] = ["lon", "lng", "long", "longitude"];

pub fn read(file: (String, String), arguments: &Arguments) -> Result<Instance> {
    let Arguments { columns, metric, dialect, .. } = arguments;
    let named = columns.iter().map(String::as_str).filter(|name| name.parse::<usize>().is_err());
    let (name, table) = (file.0.clone(), Table::parse(file, dialect, &Vec::from_iter(named), &[])?);
    if arguments.matrix {
        let cities = matrix(&table, &name)?;
        return Ok(Instance { name, distances: "its matrix".into(), cities, places: None });
    }
    let find =
        |names: &[&str]| table.names().iter().position(|it| names.contains(&&*it.to_lowercase()));
    let on_earth = find(&LATITUDE).zip(find(&LONGITUDE)).map(<[_; 2]>::from);
    let mut wanted = match (find(&["x"]).zip(find(&["y"])), on_earth) {
        _ if !columns.is_empty() => {
            columns.iter().map(|it| table.place(it)).collect::<Result<_>>()?
        }
        (_, Some(both)) => both.into(),
        (Some((x, y)), _) => [x, y].into_iter().chain(find(&["z"])).collect(),
        _ => unnamed(&table)?,
    };
    let on_earth =
        on_earth.filter(|&[north, east]| wanted == [north, east] || wanted == [east, north]);
    let chosen = metric.as_deref().or(on_earth.map(|_| "haversine"));
    let metric = Metric::named(chosen)?;
    if let Some(both) = on_earth.filter(|_| metric.is_geographic()) {
        wanted = both.into();
    }
    let coordinates = rows(&table.numbers(&wanted)?);
    let names = Vec::from_iter(wanted.iter().map(|&at| &*table.names()[at])).join(", ");
    let (label, _) = Metric::ALL.into_iter().find(|it| it.1 == metric).expect("each has a name");
    Ok(Instance {
        name,
        distances: format!("{label} distance in {names}"),
        cities: Cities::from_points(&coordinates, wanted.len(), metric)?,
        places: Some(places(&coordinates, wanted.len(), metric)),
    })
}

fn rows(columns: &[Vec<f64>]) -> Vec<f64> {
    (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| column[row])).collect()
}

/// Whether the first column names or counts the rows.
fn has_labels(table: &Table) -> bool {
    table.numbers(&[0]).map_or(true, |columns| {
        let counts_from =
            |first: u32| columns[0].iter().zip(first..).all(|(&it, at)| it == f64::from(at));
        counts_from(0) || counts_from(1)
    })
}

/// The coordinates of a table whose names do not say which they are.
fn unnamed(table: &Table) -> Result<Vec<usize>> {
    let width = table.names().len();
    let first = usize::from(width > 2 && has_labels(table));
    match width - first {
        ..=3 => Ok((first..width).collect()),
        _ => Err(Error::InvalidArgument(format!(
            "say which columns are coordinates with --columns, or give --matrix: {}",
            table.describe()
        ))),
    }
}

fn matrix(table: &Table, source: &str) -> Result<Cities> {
    let width = table.names().len();
    let count = table.numbers(&[width - 1])?[0].len();
    // One column more than rows is the cities' names.
    let Some(first @ 0..=1) = width.checked_sub(count) else {
        return Err(Error::InvalidArgument(format!(
            "{source}: a matrix of distances is square, but this has {count} rows and {width} columns"
        )));
    };
    Cities::from_matrix(&rows(&table.numbers(&Vec::from_iter(first..width))?), count)
}
