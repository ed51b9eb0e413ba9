//! Symmetric and asymmetric problems in the format of Reinelt's TSPLIB 95.

use std::collections::HashMap;
use std::ops::Range;

use zekit::tour::{Cities, Metric};

use super::{Instance, places};
use crate::table::quote;

/// The message lacks the file's name.
type Result<T> = std::result::Result<T, String>;

const COORDINATES: &str = "NODE_COORD_SECTION";
const WEIGHTS: &str = "EDGE_WEIGHT_SECTION";
const DISPLAY: &str = "DISPLAY_DATA_SECTION";
/// Others, such as fixed edges, would change the problem.
const SECTIONS: [&str; 4] = [COORDINATES, WEIGHTS, DISPLAY, "TOUR_SECTION"];

/// Each type of weight that has coordinates, with their number.
const METRICS: [(&str, Metric, usize); 9] = [
    ("EUC_2D", Metric::TsplibEuc, 2),
    ("EUC_3D", Metric::TsplibEuc, 3),
    ("CEIL_2D", Metric::TsplibCeil, 2),
    ("MAN_2D", Metric::TsplibMan, 2),
    ("MAN_3D", Metric::TsplibMan, 3),
    ("MAX_2D", Metric::TsplibMax, 2),
    ("MAX_3D", Metric::TsplibMax, 3),
    ("ATT", Metric::TsplibAtt, 2),
    ("GEO", Metric::TsplibGeo, 2),
];

/// The columns that are listed for a row, among so many. One triangle by columns is the other by rows.
fn columns(format: &str) -> Option<fn(usize, usize) -> Range<usize>> {
    Some(match format {
        "FULL_MATRIX" => |_, count| 0..count,
        "UPPER_ROW" | "LOWER_COL" => |row, count| row + 1..count,
        "LOWER_ROW" | "UPPER_COL" => |row, _| 0..row,
        "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |row, count| row..count,
        "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |row, _| 0..row + 1,
        _ => return None,
    })
}

/// The lines that are not blank, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(ending).map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A line's first word in capitals, and what follows it and any colon.
fn entry(line: &str) -> (String, &str) {
    let (key, rest) = line.split_at(line.find([':', ' ', '\t']).unwrap_or(line.len()));
    (key.to_uppercase(), rest.trim_start().trim_start_matches(':').trim())
}

pub fn is_tsplib(text: &str) -> bool {
    lines(text).take(1000).any(|(_, line)| {
        let key = entry(line).0;
        SECTIONS.contains(&&*key) || key == "EDGE_WEIGHT_TYPE"
    })
}

#[derive(Default)]
struct File<'a> {
    entries: HashMap<String, &'a str>,
    sections: HashMap<String, Vec<f64>>,
}

impl<'a> File<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let (mut file, mut section) = (Self::default(), None);
        for (number, line) in lines(text) {
            let ((key, rest), fault) = (entry(line), |why| format!("line {number}: {why}"));
            let mut numbers = line;
            if key == "EOF" {
                break;
            } else if key.ends_with("_SECTION") {
                if !SECTIONS.contains(&&*key) {
                    return Err(fault(format!("{} is not supported", quote(&key))));
                } else if file.sections.insert(key.clone(), Vec::new()).is_some() {
                    return Err(fault(format!("there is a second {key}")));
                }
                (section, numbers) = (Some(key), rest);
            } else if section.is_none() || (line.contains(':') && key.parse::<f64>().is_err()) {
                file.entries.insert(key, rest);
                section = None;
            }
            let Some(values) = section.as_ref().and_then(|it| file.sections.get_mut(it)) else {
                continue;
            };
            for word in numbers.split_whitespace() {
                let value = word.parse().ok().filter(|it: &f64| !it.is_nan());
                values
                    .push(value.ok_or_else(|| fault(format!("{} is not a number", quote(word))))?);
            }
        }
        Ok(file)
    }

    /// The first word of an entry, since some files have a remark after it.
    fn word(&self, key: &str) -> Result<String> {
        let word = self.entries.get(key).and_then(|value| value.split_whitespace().next());
        word.map(str::to_uppercase).ok_or_else(|| format!("it has no {key}"))
    }

    fn section(&self, name: &str, needed: usize, why: &str) -> Result<&[f64]> {
        let values = self.sections.get(name).ok_or_else(|| format!("it has no {name}"))?;
        match values.len() {
            length if length == needed => Ok(values),
            length => Err(format!("{name} has {length} numbers, but {why} need {needed}")),
        }
    }

    /// A row for each city, in the order of their numbers, which start at 1 or at 0.
    fn points(&self, name: &str, count: usize, dimensions: usize) -> Result<Vec<f64>> {
        let why = format!("{count} cities, each with a number and {dimensions} coordinates,");
        let rows = self.section(name, count * (dimensions + 1), &why)?.chunks(dimensions + 1);
        let mut rows = Vec::from_iter(rows);
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        for (row, number) in rows.iter().zip(u32::from(rows[0][0] != 0.0)..) {
            if row[0] != f64::from(number) {
                return Err(format!(
                    "{name} must have each city once, but has {} in place of {number}",
                    row[0]
                ));
            } else if row.iter().any(|it| it.is_infinite()) {
                return Err(format!("in {name}, city {number} has an infinite coordinate"));
            }
        }
        Ok(rows.iter().flat_map(|row| &row[1..]).copied().collect())
    }

    fn matrix(&self, count: usize, format: &str) -> Result<Vec<f64>> {
        let columns = columns(format)
            .ok_or_else(|| format!("the EDGE_WEIGHT_FORMAT {} is not supported", quote(format)))?;
        let needed = (0..count).map(|row| columns(row, count).len()).sum();
        let weights = self.section(WEIGHTS, needed, &format!("{count} cities as {format}"))?;
        let cells = (0..count).flat_map(|row| columns(row, count).map(move |column| (row, column)));
        let mut matrix = vec![0.0; count * count];
        for ((row, column), &weight) in cells.zip(weights) {
            matrix[row * count + column] = weight;
            if needed < matrix.len() {
                matrix[column * count + row] = weight;
            }
        }
        Ok(matrix)
    }
}

pub fn read(text: &str, source: &str) -> Result<Instance> {
    let file = File::parse(text)?;
    if let Some(kind) = file.word("TYPE").ok().filter(|it| it != "TSP" && it != "ATSP") {
        return Err(format!("its TYPE is {}, not TSP or ATSP", quote(&kind)));
    }
    let count = file.word("DIMENSION")?;
    let count =
        count.parse().map_err(|_| format!("the DIMENSION {} is not a count", quote(&count)))?;
    Cities::check_count(count).map_err(|error| error.to_string())?;
    let mut distances = file.word("EDGE_WEIGHT_TYPE")?;
    let flat = |name| file.points(name, count, 2).map(|it| places(&it, 2, Metric::Euclidean)).ok();
    let (cities, own_places) = if distances == "EXPLICIT" {
        distances = file.word("EDGE_WEIGHT_FORMAT")?;
        (Cities::from_matrix(&file.matrix(count, &distances)?, count), flat(COORDINATES))
    } else {
        let Some(&(_, metric, dimensions)) = METRICS.iter().find(|it| it.0 == distances) else {
            let (kind, known) = (quote(&distances), METRICS.map(|it| it.0).join(", "));
            return Err(format!("the EDGE_WEIGHT_TYPE {kind} is not EXPLICIT or one of {known}"));
        };
        let points = file.points(COORDINATES, count, dimensions)?;
        (
            Cities::from_points(&points, dimensions, metric),
            Some(places(&points, dimensions, metric)),
        )
    };
    Ok(Instance {
        name: file.entries.get("NAME").filter(|it| !it.is_empty()).unwrap_or(&source).to_string(),
        distances,
        cities: cities.map_err(|error| error.to_string())?,
        places: flat(DISPLAY).or(own_places),
    })
}
