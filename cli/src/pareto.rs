//! `zekit pareto`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zekit::pareto::{Objectives, Sense};
use zekit::{Device, Error, Result, Workspace};

use crate::options::DeviceChoice;
use crate::plot::{Plot, PlotFile};
use crate::table::{Dialect, Table};
use crate::{Report, SUCCESS, json_number, memory};

#[derive(clap::Args)]
pub struct Arguments {
    /// A table with a row for each point, with or without a header; - is standard input
    table: PathBuf,
    /// The columns that are objectives, by name or by number from 1 [default: all]
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// Those among them in which greater values are better
    #[arg(long, alias = "maximise", value_name = "COLUMN,…", value_delimiter = ',')]
    maximize: Vec<String>,
    /// The corner up to which the hypervolume is measured
    #[arg(long, value_name = "NUMBER,…", value_delimiter = ',', allow_hyphen_values = true)]
    reference: Vec<f64>,
    /// Estimate the hypervolume from this many samples, where the exact one would take too long
    #[arg(long, value_name = "COUNT", requires = "reference")]
    samples: Option<u64>,
    /// Also give what each point contributes to the hypervolume
    #[arg(long, requires = "reference", conflicts_with = "samples")]
    contributions: bool,
    /// Draw the non-dominated points in the first two objectives, as SVG
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    dialect: Dialect,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { reference, plot, .. } = arguments;
    let plot = plot
        .as_deref()
        .map(|path| PlotFile::check(path, [Path::new(&arguments.table)].into_iter()))
        .transpose()?;
    let (names, objectives, points) = read(arguments)?;
    let workspace = Workspace::new(arguments.device.open()?.as_ref());
    let count = points.len() / names.len();
    memory::require(count, 3 * memory::REPORTED)?;
    let (mut ranks, mut crowding, mut contributions) =
        (vec![0; count], vec![0.0; count], Vec::new());
    workspace.pareto_ranks(&points[..], objectives, &mut ranks[..])?;
    // The device may have no f64, and this is only a sort.
    Workspace::new(Some(&Device::host()?)).crowding(
        &points[..],
        objectives,
        &ranks[..],
        &mut crowding[..],
    )?;
    let (fronts, optimal) = (
        ranks.iter().max().map_or(0, |last| last + 1),
        ranks.iter().filter(|&&rank| rank == 0).count(),
    );
    let numbers = |all: &[f64]| Value::from_iter(all.iter().copied().map(json_number));
    let mut text = format!(
        "{count} points in {}: {optimal} non-dominated, {fronts} fronts\n",
        names.join(", ")
    );
    let mut json = json!({ "columns": names, "ranks": ranks, "fronts": fronts, "non_dominated": optimal, "crowding": numbers(&crowding), "hypervolume": null });
    if let Some(samples) = arguments.samples {
        let estimate =
            workspace.hypervolume_estimate(&points[..], objectives, reference, samples, 0)?;
        text += &format!(
            "estimated hypervolume: {:?}; standard error: {:?}\n",
            estimate.volume, estimate.standard_error
        );
        json["hypervolume_estimate"] = json!({ "volume": json_number(estimate.volume), "standard_error": json_number(estimate.standard_error) });
    } else if !reference.is_empty() {
        let volume = workspace.hypervolume(&points[..], objectives, reference, None)?;
        text += &format!("hypervolume: {volume:?}\n");
        json["hypervolume"] = json_number(volume);
    }
    if arguments.contributions {
        contributions.resize(count, 0.0);
        workspace.hypervolume_contributions(
            &points[..],
            objectives,
            reference,
            None,
            &mut contributions[..],
        )?;
        json["contributions"] = numbers(&contributions);
    }
    text += if arguments.contributions {
        "row,rank,crowding,contribution\n"
    } else {
        "row,rank,crowding\n"
    };
    for (row, (rank, crowding)) in ranks.iter().zip(&crowding).enumerate() {
        let contribution = contributions.get(row).map_or(String::new(), |it| format!(",{it:?}"));
        text += &format!("{},{rank},{crowding:?}{contribution}\n", row + 1);
    }
    if let Some(file) = plot {
        let front = points.chunks(names.len()).zip(&ranks).filter(|point| *point.1 == 0);
        file.write(&Plot::of_front(
            "The non-dominated points".into(),
            &names,
            front.map(|point| point.0),
        ))?;
    }
    Ok(Report { text, json, status: SUCCESS })
}

/// The objectives' names and senses, and a row of them for each point.
fn read(
    Arguments { table, columns, maximize, dialect, .. }: &Arguments,
) -> Result<(Vec<String>, Objectives, Vec<f64>)> {
    let expected = Vec::from_iter(
        columns
            .iter()
            .chain(maximize)
            .map(String::as_str)
            .filter(|name| name.parse::<usize>().is_err()),
    );
    let table = Table::read(table, dialect, &expected, &[])?;
    let all = table.names();
    let place = |name: &String| table.place(name);
    let places: Vec<_> = if columns.is_empty() {
        (0..all.len()).collect()
    } else {
        columns.iter().map(place).collect::<Result<_>>()?
    };
    let maximized = maximize.iter().map(place).collect::<Result<Vec<_>>>()?;
    if let Some(&stray) = maximized.iter().find(|place| !places.contains(place)) {
        return Err(Error::InvalidArgument(format!(
            "`{}` is maximised, but is not among --columns",
            all[stray]
        )));
    }
    let sense = |place| if maximized.contains(place) { Sense::Maximize } else { Sense::Minimize };
    let objectives = Objectives::new(places.iter().map(sense))?;
    let numbers = table.numbers(&places).map_err(|error| match error {
        Error::InvalidArgument(why) if columns.is_empty() => Error::InvalidArgument(format!(
            "{why}\nnote: --columns says which columns are objectives"
        )),
        error => error,
    })?;
    let points =
        (0..numbers[0].len()).flat_map(|row| numbers.iter().map(move |column| column[row]));
    Ok((places.iter().map(|&place| all[place].clone()).collect(), objectives, points.collect()))
}
