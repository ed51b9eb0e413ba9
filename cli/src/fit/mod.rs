//! `zekit fit`.

mod parameters;
mod report;

use std::path::{Path, PathBuf};

use zekit::fit::{Fit, Outcome, Solution};
use zekit::{Error, Result};

use crate::options::{DeviceChoice, Options};
use crate::plot::{Curve, PlotFile};
use crate::table::{Binding, Dialect};
use crate::{FAILED, Report, SUCCESS, UNFINISHED, memory, say};
use parameters::Parameters;

const DEVICE_HELP: &str =
    "A selector from `zekit devices`. One table is fitted in f64 on the CPU, whichever is named";

#[derive(clap::Args)]
#[command(mut_arg("device", |device| device.help(DEVICE_HELP)))]
pub struct Arguments {
    /// An equation for one row, with the measured column on the left: 'y = a*exp(-k*t) + c'
    #[arg(allow_hyphen_values = true)]
    model: String,
    /// A table whose columns the model uses by name; - is standard input
    #[arg(required_unless_present = "data")]
    table: Option<PathBuf>,
    /// The table, as `zekit minimize` takes it
    #[arg(long, value_name = "TABLE", conflicts_with = "table")]
    data: Option<PathBuf>,
    #[command(flatten)]
    parameters: Parameters,
    /// The column, by name or by number from 1, of each row's standard deviation
    #[arg(long, value_name = "COLUMN")]
    sigma: Option<String>,
    /// Or that of what its squared residual is multiplied by; 0 leaves the row out
    #[arg(long, value_name = "COLUMN", conflicts_with = "sigma")]
    weights: Option<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    device: DeviceChoice,
    /// Draw the data, the curve and the residuals as SVG
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    dialect: Dialect,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { model, parameters, plot, dialect, .. } = arguments;
    let table: &Path =
        arguments.table.as_ref().or(arguments.data.as_ref()).expect("one is required");
    let plot =
        plot.as_deref().map(|path| PlotFile::check(path, [table].into_iter())).transpose()?;
    let device = arguments.device.open()?;
    let mut fit = Fit::new(device.as_ref(), model);
    let heads = parameters.add_to(&mut fit)?;
    arguments.options.apply(|name, value| fit.set_text(name, value))?;

    let taken = Vec::from_iter(heads.iter().map(|head| &*head.name));
    let weighing = arguments.sigma.as_deref().or(arguments.weights.as_deref());
    let (binding, columns) = Binding::of_model(table, dialect, model, &taken, weighing)?;
    binding.names.iter().zip(&columns).try_for_each(|(name, it)| fit.set_data(name, it, 1))?;
    match columns.get(binding.names.len()) {
        Some(deviations) if arguments.sigma.is_some() => {
            fit.set_weights(&weights(deviations)?, 1)?
        }
        Some(weights) => fit.set_weights(weights, 1)?,
        None => {}
    }
    fit.run().map_err(|error| parameters::explain(binding.explain(error)))?;

    let solution = fit.solution()?;
    memory::require(solution.report().rows, memory::REPORTED)?;
    let mut residuals = vec![0.0; solution.report().rows];
    solution.residuals(&mut residuals)?;
    let (text, json) = report::describe(solution, &heads, &residuals, &binding);
    let mut status = SUCCESS;
    if solution.outcome(0) == Outcome::Unfinished {
        say("warning", "the fit was still improving; give bounds, or more --set iterations=N");
        status = UNFINISHED;
    }
    if let Some(file) = plot {
        let column =
            |name: &&str| &*columns[binding.names.iter().take_while(|it| it != name).count()];
        let predictors = Vec::from_iter(solution.predictors().iter().map(column));
        let curve = curve(model, solution, &predictors, &residuals);
        if let Err(error) = curve.and_then(|curve| file.write_with(|svg| curve.draw(svg))) {
            say("error", error);
            status = FAILED;
        }
    }
    Ok(Report { text, json, status })
}

/// The weights of rows with these standard deviations.
fn weights(deviations: &[f64]) -> Result<Vec<f64>> {
    let weight = |(row, &deviation): (usize, &f64)| match deviation > 0.0 {
        true => Ok(deviation.powi(-2)),
        false => Err(Error::InvalidArgument(format!(
            "--sigma must be above 0, but is {deviation} in row {row}, counting from 0"
        ))),
    };
    deviations.iter().enumerate().map(weight).collect()
}

/// Against the predictor if there is just one, and otherwise against the model's own values.
fn curve(
    model: &str,
    solution: &Solution,
    predictors: &[&[f64]],
    residuals: &[f64],
) -> Result<Curve> {
    let predict = |predictors: &[f64], rows| {
        let mut values = vec![0.0; rows];
        solution.predict(0, predictors, &mut values).map(|()| values)
    };
    let (fitted, response) = (predict(&predictors.concat(), residuals.len())?, solution.response());
    let (across, label) = match predictors {
        &[only] => (only, solution.predictors()[0].into()),
        _ => (&*fitted, format!("fitted {response}")),
    };
    let row = |at: usize| [across[at], fitted[at] + residuals[at], residuals[at]];
    let rows = (0..residuals.len()).map(row).collect();
    Curve::new(model.into(), [label, response.into()], rows, |steps| match predictors {
        [_] => predict(steps, steps.len()),
        _ => Ok(steps.to_vec()),
    })
}
