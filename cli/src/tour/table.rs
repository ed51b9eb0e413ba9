//! Cities from a table of points or of distances.

use std::collections::HashMap;

use zekit::tour::{Cities, Metric};
use zekit::{Error, Result};

use super::{Arguments, Instance, places};
use crate::table::Table;

const LATITUDE: [&str; 2] = ["lat", "latitude"];
const LONGITUDE: [&str; 4] = ["lon", "lng", "long", "longitude"];
const INFINITE: [&str; 4] = ["inf", "+inf", "infinity", "∞"];
const LABEL: [&str; 7] = ["id", "index", "name", "no", "node", "number", "city"];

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
    let given = columns.iter().map(|it| table.place(it)).collect::<Result<Vec<_>>>()?;
    let find_angle = |words: &[&str]| {
        let is_offered = |place: &usize| given.is_empty() || given.contains(place);
        let offered = (0..table.names().len()).filter(is_offered);
        let found = Vec::from_iter(offered.filter(|&place| has_word(&table, place, words)));
        find(words).filter(is_offered).or_else(|| (found.len() == 1).then(|| found[0]))
    };
    let on_earth = find_angle(&LATITUDE).zip(find_angle(&LONGITUDE));
    let on_earth = on_earth.filter(|(north, east)| north != east).map(<[_; 2]>::from);
    let mut wanted: Vec<usize> = match (find(&["x"]).zip(find(&["y"])), on_earth) {
        _ if !given.is_empty() => given,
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

/// Whether a column's name has one of these words, as `stop_lat` and `Latitude (deg)` do.
fn has_word(table: &Table, place: usize, words: &[&str]) -> bool {
    table.names()[place].to_lowercase().split('_').any(|word| words.contains(&word))
}

/// Whether the first column is text, or is headed as labels are.
fn has_names(table: &Table) -> bool {
    let name = table.names()[0].to_lowercase();
    !table.is_numeric(0) || name.rsplit('_').next().is_some_and(|word| LABEL.contains(&word))
}

/// Whether the first column counts the rows.
fn has_count(table: &Table) -> bool {
    table.numbers(&[0]).is_ok_and(|columns| {
        let counts_from =
            |first: u32| columns[0].iter().zip(first..).all(|(&it, at)| it == f64::from(at));
        counts_from(0) || counts_from(1)
    })
}

/// Whether the first column has rising whole numbers, as a count with gaps does.
fn may_have_count(table: &Table) -> bool {
    table.numbers(&[0]).is_ok_and(|columns| {
        let first = &columns[0];
        first.len() > 1
            && first.iter().all(|&it| it >= 0.0 && it.fract() == 0.0)
            && first.windows(2).all(|pair| pair[0] < pair[1])
    })
}

/// The coordinates of a table whose names do not say which they are.
fn unnamed(table: &Table) -> Result<Vec<usize>> {
    let width = table.names().len();
    let has_labels = (width > 1 && has_names(table)) || (width > 2 && has_count(table));
    let first = usize::from(has_labels);
    match width - first {
        ..=2 => Ok((first..width).collect()),
        3 if has_labels || !may_have_count(table) => Ok((first..width).collect()),
        _ => Err(Error::InvalidArgument(format!(
            "say which columns are coordinates with --columns, or give --matrix: {}",
            table.describe()
        ))),
    }
}

/// The place of each row's own column, if the headings after the first name just the same cities.
fn own_columns(table: &Table, labels: &[String]) -> Option<Vec<usize>> {
    let mut places: HashMap<&String, usize> = table.headings().iter().zip(0..).skip(1).collect();
    labels.iter().map(|label| places.remove(label)).collect()
}

/// Whether the headings after the first all name rows, and the first is only the corner above those.
fn lacks_a_column(table: &Table, labels: &[String]) -> bool {
    table.headings().split_first().is_some_and(|(corner, cities)| {
        let names_a_row = |heading: &String| !heading.is_empty() && labels.contains(heading);
        !cities.is_empty() && !names_a_row(corner) && cities.iter().all(names_a_row)
    }) && has_names(table)
}

fn matrix(table: &Table, source: &str) -> Result<Cities> {
    let labels = table.first_cells();
    let (width, count) = (table.names().len(), labels.len());
    // One column more than rows is the cities' names, unless a row is missing.
    let wanted: Option<Vec<usize>> = match width.checked_sub(count) {
        Some(0) if lacks_a_column(table, &labels) => {
            return Err(Error::InvalidArgument(format!(
                "{source}: the first column names {count} cities, but only {} have a column",
                count - 1
            )));
        }
        Some(0) => Some((0..width).collect()),
        Some(1) => own_columns(table, &labels)
            .or_else(|| (has_names(table) || has_count(table)).then(|| (1..width).collect())),
        _ => None,
    };
    let Some(wanted) = wanted.filter(|it| !it.is_empty()) else {
        return Err(Error::InvalidArgument(format!(
            "{source}: a matrix of distances is square, but this has {count} rows and {width} columns"
        )));
    };
    // A first cell that is no number may be the corner of a header of numbers.
    let has_header = table.headings().iter().any(|it| !it.is_empty());
    let stand_in = |row: usize, place: usize, cell: &str| {
        let is_barred = INFINITE.iter().any(|it| it.eq_ignore_ascii_case(cell));
        let is_ignored = wanted.get(row) == Some(&place) && (has_header || place > 0);
        (is_barred || is_ignored).then_some(f64::INFINITY)
    };
    Cities::from_matrix(&rows(&table.numbers_or(&wanted, stand_in)?), count)
}
