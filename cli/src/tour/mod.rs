//! `zekit tour`.

mod table;
mod tsplib;

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use serde_json::json;
use zekit::optimize::{Progress, Stop};
use zekit::tour::{self, Cities, Colony, Metric, Tour};
use zekit::{Error, Result};

use crate::bar::Bar;
use crate::options::{self, DeviceChoice, Options};
use crate::plot::{Map, PlotFile};
use crate::signals::cancelling_on_signals;
use crate::table::Dialect;
use crate::{FAILED, Report, SIGNALLED, SUCCESS, memory, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A TSPLIB file, or a table with a row for each city; - is standard input
    file: PathBuf,
    /// A table's coordinates, by name or by number from 1 [default: x, y and z, or latitude and
    /// longitude, or else all but a first column of labels]
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// How far apart they are [default: haversine for latitude and longitude, or else euclidean]
    #[arg(long, value_parser = PossibleValuesParser::new(Metric::ALL.map(|it| it.0)))]
    metric: Option<String>,
    /// The table is of distances, from each row's city to each column's
    #[arg(long, conflicts_with_all = ["columns", "metric", "plot"])]
    matrix: bool,
    #[command(flatten)]
    options: Options,
    /// Draw the tour, as SVG
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    dialect: Dialect,
}

/// What a file says.
struct Instance {
    name: String,
    /// In words, where the distances come from.
    distances: String,
    cities: Cities,
    /// Where to draw each city.
    places: Option<Vec<[f64; 2]>>,
}

/// Where to draw points. Longitudes shrink as they do at the middle latitude.
fn places(coordinates: &[f64], dimensions: usize, metric: Metric) -> Vec<[f64; 2]> {
    let rows = coordinates.chunks(dimensions);
    if !metric.is_geographic() {
        return rows.map(|row| [row[0], *row.get(1).unwrap_or(&0.0)]).collect();
    }
    let middle = rows.clone().map(|row| row[0]).sum::<f64>() / rows.len() as f64;
    rows.map(|row| [row[1] * middle.to_radians().cos(), row[0]]).collect()
}

pub fn options_help() -> String {
    options::help("--set:", tour::options())
        + "\nWith no budget, it stops when fresh starts find nothing shorter. Ctrl-C stops it and \
           prints the best tour so far."
}

fn read(arguments: &Arguments) -> Result<Instance> {
    let (source, text) = arguments.dialect.read_text(&arguments.file)?;
    if !tsplib::is_tsplib(&text) {
        return table::read((source, text), arguments);
    }
    // Each number as it is read, and in both halves of a matrix.
    memory::require(text.split_ascii_whitespace().count(), 32)?;
    let is_for_tables =
        arguments.matrix || arguments.metric.is_some() || !arguments.columns.is_empty();
    let instance = match is_for_tables {
        true => Err("--columns, --metric and --matrix are for tables, and this is TSPLIB".into()),
        false => tsplib::read(&text, &source),
    };
    instance.map_err(|why| Error::InvalidArgument(format!("{source}: {why}")))
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let check = |path| PlotFile::check(path, [&*arguments.file].into_iter());
    let plot = arguments.plot.as_deref().map(check).transpose()?;
    let Instance { name, distances, cities, places } = read(arguments)?;
    if plot.is_some() && places.is_none() {
        return Err(Error::InvalidArgument(format!("{name} has no coordinates to plot")));
    }
    let colony = Colony::new(arguments.device.open()?.as_ref(), cities);
    arguments.options.apply(|name, value| colony.set_text(name, value))?;

    let (stepped, signal) = cancelling_on_signals(|| colony.cancel(), || step_to_end(&colony));
    let mut status = signal.map_or(SUCCESS, |signal| SIGNALLED + signal);
    // Once there is a tour, a failure is reported but does not cost it.
    let mut fail = |error| {
        say("error", error);
        status = FAILED;
    };
    let Tour { order, length } =
        colony.best().map_err(|error| stepped.clone().err().unwrap_or(error))?;
    let stop = stepped.map_err(&mut fail).map_or("failed", Stop::name);
    let what = format!("{} cities, by {distances}", order.len());
    if let (Some(file), Some(places)) = (plot, places) {
        let stops = order.iter().map(|&city| places[city as usize]).collect();
        let map = Map { title: name.clone(), remark: format!("length {length}; {what}"), stops };
        file.write_with(|svg| map.draw(svg)).unwrap_or_else(fail);
    }

    let Progress { generations, evaluations, seconds, device, .. } = colony.progress();
    let (tour, device) =
        (Vec::from_iter(order.iter().map(|city| city + 1)), device.unwrap_or_default());
    let text = format!(
        "length {length} through {what}\n{}\n\
         {generations} generations, {evaluations} evaluations, {seconds:.3} s on {device}; stop: {stop}\n",
        Vec::from_iter(tour.iter().map(u32::to_string)).join(" ")
    );
    let json = json!({
        "name": name,
        "cities": tour.len(),
        "distances": distances,
        "tour": tour,
        "length": length,
        "generations": generations,
        "evaluations": evaluations,
        "seconds": seconds,
        "device": device,
        "stop": stop,
    });
    Ok(Report { text, json, status })
}

fn step_to_end(colony: &Colony) -> Result<Stop> {
    let bar = Bar::new();
    loop {
        if let Some(stop) = colony.step()? {
            return Ok(stop);
        }
        let Progress { fraction, generations, best, .. } = colony.progress();
        let best = best.map_or(String::new(), |best| format!(", length {best}"));
        bar.show(fraction, format!("generation {generations}{best}"));
    }
}
