//! Running an optimiser from a terminal: its options, a progress bar, signals and checkpoints.

use std::time::Instant;

use zekit::Result;
use zekit::optimize::{ALGORITHMS, DEFAULT_ALGORITHM, Optimizer, Problem, Progress, Stop};

use crate::bar::Bar;
use crate::checkpoint::Checkpoint;
use crate::options::{self, DeviceChoice, Options};
use crate::signals::cancelling_on_signals;
use crate::{FAILED, SIGNALLED, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// One of the algorithms below
    #[arg(long, value_name = "NAME", default_value = DEFAULT_ALGORITHM)]
    algorithm: String,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

/// Every algorithm with its options, from the library's tables.
pub fn algorithms_help() -> String {
    let is_common = |option| ALGORITHMS.iter().all(|it| it.options().any(|other| other == option));
    let common = ALGORITHMS[0].options().filter(|&option| is_common(option));
    let mut sections = vec![("--set, for every algorithm:".to_owned(), Vec::from_iter(common))];
    for algorithm in ALGORITHMS {
        let own = algorithm.options().filter(|&option| !is_common(option)).collect();
        sections.push((format!("--algorithm {}: {}", algorithm.name, algorithm.description), own));
    }
    let mut help = String::new();
    for (title, options) in sections {
        help += &options::help(&title, options);
        help += "\n";
    }
    help + "Ctrl-C stops the search and prints the best point so far."
}

/// How a search ended.
pub struct Ending {
    /// None if it failed.
    pub stop: Option<Stop>,
    /// The exit code, after a signal or a failure that has been reported.
    pub status: Option<u8>,
}

impl Search {
    /// An optimiser with these options, at its checkpoint if there is one.
    pub fn prepare(&self, problem: &Problem) -> Result<Optimizer> {
        let device = self.device.open()?;
        let mut optimizer = Optimizer::new(device.as_ref(), problem, &self.algorithm)?;
        self.options.apply(|name, value| optimizer.set_text(name, value))?;
        self.checkpoint.take_up(
            &mut optimizer,
            |it, path| {
                it.restore_file(path).map(|()| format!("{} evaluations", it.progress().evaluations))
            },
            |it, path| it.save_file(path),
        )?;
        Ok(optimizer)
    }

    /// Searches to the end. Once there is a best point, a failure is reported but does not cost it.
    pub fn run(&self, optimizer: &Optimizer) -> Result<Ending> {
        let (stepped, signal) =
            cancelling_on_signals(|| optimizer.cancel(), || self.step_to_end(optimizer));
        let mut ending = Ending { stop: None, status: signal.map(|signal| SIGNALLED + signal) };
        let mut fail = |error| {
            say("error", error);
            ending.status = Some(FAILED);
        };
        match stepped {
            Ok(stop) => {
                self.save(optimizer).unwrap_or_else(&mut fail);
                ending.stop = Some(stop);
            }
            Err(error) if optimizer.front().is_ok() => fail(error),
            Err(error) => return Err(error),
        }
        Ok(ending)
    }

    fn step_to_end(&self, optimizer: &Optimizer) -> Result<Stop> {
        let bar = Bar::new();
        let mut last_save = Instant::now();
        loop {
            if let Some(stop) = optimizer.step()? {
                return Ok(stop);
            }
            if last_save.elapsed() >= self.checkpoint.every {
                // A full disk may have room by the next time.
                self.save(optimizer).unwrap_or_else(|error| bar.warn(error));
                last_save = Instant::now();
            }
            let Progress { fraction, best, violation, generations, .. } = optimizer.progress();
            let best = match best {
                _ if violation > 0.0 => format!(", infeasible by {violation:.6e}"),
                Some(best) => format!(", best {best:.6e}"),
                None => String::new(),
            };
            bar.show(fraction, format!("generation {generations}{best}"));
        }
    }

    fn save(&self, optimizer: &Optimizer) -> Result<()> {
        self.checkpoint.path.as_ref().map_or(Ok(()), |path| optimizer.save_file(path))
    }
}
