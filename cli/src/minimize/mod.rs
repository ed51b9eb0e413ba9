//! `zekit minimize`.

mod front;
mod report;

use std::path::PathBuf;

use zekit::Result;
use zekit::optimize::{Milestone, Optimizer, Problem, Stop};

use crate::plot::{Plot, PlotFile};
use crate::search::Search;
use crate::table::{Binding, Dialect};
use crate::variable::Variables;
use crate::{FAILED, INFEASIBLE, Report, SUCCESS, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to minimise, such as 'sum(x^2 - 10*cos(2*pi*x) + 10)'
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// More objectives, for which the front is printed as CSV; put a leading minus in brackets
    #[arg(value_name = "FORMULA")]
    others: Vec<String>,
    #[command(flatten)]
    variables: Variables,
    /// What the result must satisfy, such as 'x[0] + x[1] >= 1' or 'sum(x) == 1'; repeat for each
    #[arg(long = "constraint", value_name = "FORMULA", allow_hyphen_values = true)]
    constraints: Vec<String>,
    /// How far apart the sides of an equality may be
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// Find the greatest value instead
    #[arg(long, alias = "maximise")]
    maximize: bool,
    /// The same for only these objectives, counted from 1
    #[arg(long, value_name = "NUMBER,…", value_delimiter = ',', conflicts_with = "maximize")]
    maximize_only: Vec<std::num::NonZeroUsize>,
    /// A table whose columns the formulas may use by name; - is standard input
    #[arg(long, value_name = "TABLE")]
    data: Option<PathBuf>,
    /// Also print each improvement of the best value
    #[arg(long, conflicts_with = "others")]
    history: bool,
    /// Draw the best value against evaluations, or the front, as SVG
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    dialect: Dialect,
}

impl Arguments {
    fn formulas(&self) -> impl Iterator<Item = &str> {
        [&self.formula].into_iter().chain(&self.others).map(String::as_str)
    }
}

/// What a search found, in each form.
struct Finding {
    text: String,
    json: serde_json::Value,
    is_feasible: bool,
    plot: Plot,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { plot, data, search, .. } = arguments;
    let others = [data, &search.checkpoint.path].into_iter().flatten().map(PathBuf::as_path);
    let plot = plot.as_deref().map(|path| PlotFile::check(path, others)).transpose()?;
    let (problem, binding) = problem(arguments)?;
    let optimizer = search.prepare(&problem)?;
    let ending = search.run(&optimizer)?;
    let account = report::Account::new(&optimizer, ending.stop, binding.as_ref());
    let describe = if arguments.others.is_empty() { report::describe } else { front::describe };
    let Finding { text, json, is_feasible, plot: picture } =
        match describe(arguments, &optimizer, account) {
            Err(error) if ending.stop == Some(Stop::Cancelled) => {
                say("interrupted", error);
                let status = ending.status.unwrap_or(FAILED);
                return Ok(Report { text: String::new(), json: serde_json::Value::Null, status });
            }
            finding => finding?,
        };
    let mut status = ending.status.unwrap_or(if is_feasible { SUCCESS } else { INFEASIBLE });
    if !is_feasible {
        say("warning", "no feasible point was found; this one misses the constraints by least");
    }
    if let Some(Err(error)) = plot.map(|file| file.write(&picture)) {
        say("error", error);
        status = FAILED;
    }
    Ok(Report { text, json, status })
}

fn problem(arguments: &Arguments) -> Result<(Problem, Option<Binding>)> {
    let Arguments { constraints, variables, dialect, .. } = arguments;
    let mut problem = Problem::new();
    variables.add_to(&mut problem)?;
    problem.set_maximize(arguments.maximize);
    if let Some(tolerance) = arguments.tolerance {
        problem.set_tolerance(tolerance)?;
    }
    let formulas: Vec<_> =
        arguments.formulas().chain(constraints.iter().map(String::as_str)).collect();
    let bind = |path| Binding::new(&mut problem, path, dialect, &formulas, &variables.names());
    let binding = arguments.data.as_deref().map(bind).transpose()?;
    let compiled = (arguments.formulas().try_for_each(|text| problem.add_objective(text)))
        .and_then(|()| constraints.iter().try_for_each(|text| problem.add_constraint(text)));
    let mut maximized = arguments.maximize_only.iter();
    let compiled = compiled.and_then(|()| {
        maximized.try_for_each(|it| problem.set_maximize_objective(it.get() - 1, true))
    });
    match (compiled, &binding) {
        (Err(error), Some(binding)) => Err(binding.explain(error)),
        (compiled, _) => compiled.map(|()| (problem, binding)),
    }
}

/// The best value as a staircase that goes on to the last evaluation.
fn convergence(arguments: &Arguments, optimizer: &Optimizer) -> Plot {
    let point = |&Milestone { evaluations, value }| [evaluations as f64, value];
    let dots: Vec<_> = optimizer.history().iter().map(point).collect();
    let ends = dots.iter().skip(1).map(|dot| dot[0]);
    let ends = ends.chain([optimizer.progress().evaluations as f64]);
    let line = dots.iter().zip(ends).flat_map(|(&dot, end)| [dot, [end, dot[1]]]).collect();
    let sense = if optimizer.problem().maximizes(0) { "Maximising" } else { "Minimising" };
    let value = if arguments.constraints.is_empty() { "best value" } else { "best feasible value" };
    Plot {
        title: format!("{sense} {}", arguments.formula),
        labels: ["evaluations".into(), value.into()],
        remark: dots.is_empty().then(|| "no feasible point was found".into()),
        dots,
        line,
    }
}
