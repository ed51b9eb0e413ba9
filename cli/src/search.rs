//! Running an optimiser from a terminal: its options, a progress bar, signals and checkpoints.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use zekit::optimize::{ALGORITHMS, DEFAULT_ALGORITHM, Optimizer, Problem, Progress, Stop};
use zekit::{Device, Error, Result};

use crate::{FAILED, SIGNALLED, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// One of the algorithms below
    #[arg(long, value_name = "NAME", default_value = DEFAULT_ALGORITHM)]
    algorithm: String,
    /// One of the algorithm's options, such as population=64; repeat for each
    #[arg(long = "set", value_name = "OPTION=VALUE", value_parser = option)]
    options: Vec<(String, String)>,
    /// Short for --set seed=SEED
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// A selector from `zekit devices` [default: ZEKIT_DEVICE, or else chosen by the job's size]
    #[arg(long, value_name = "SELECTOR")]
    device: Option<String>,
    /// Save the run here as it goes, and resume it if the file exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between two saves
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    #[arg(requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Duration,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write OPTION=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or("write a number of seconds, from 0")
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
        help += &format!("{title}\n");
        for option in options {
            help += &format!("  {:<17}{}\n", option.name, option.description);
            help += &format!("  {:<17}[{}; default: {}]\n", "", option.kind, option.default);
        }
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
        let device = self.device.as_deref().map(Device::open).transpose()?;
        let optimizer = Optimizer::new(device.as_ref(), problem, &self.algorithm)?;
        for (name, value) in &self.options {
            optimizer.set_text(name, value)?;
        }
        if let Some(seed) = &self.seed {
            optimizer.set_text("seed", seed)?;
        }
        if let Some(path) = &self.checkpoint {
            take_up(&optimizer, path).map_err(|error| match error {
                Error::File(message) => Error::InvalidArgument(message),
                Error::Checkpoint(message) => Error::Checkpoint(format!(
                    "cannot resume from {}, which is left as it was: {message}",
                    path.display()
                )),
                error => error,
            })?;
        }
        Ok(optimizer)
    }

    /// Searches to the end. Once there is a best point, a failure is reported but does not cost it.
    pub fn run(&self, optimizer: &Optimizer) -> Result<Ending> {
        let (stepped, signal) = cancelling_on_signals(optimizer, || self.step_to_end(optimizer));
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

    /// Steps behind a bar that indicatif draws only if standard error is a terminal.
    fn step_to_end(&self, optimizer: &Optimizer) -> Result<Stop> {
        const TICKS: u64 = 1000;
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}");
        let bar = ProgressBar::new(TICKS).with_style(style.expect("the template is valid"));
        let mut last_save = Instant::now();
        loop {
            if let Some(stop) = optimizer.step()? {
                return Ok(stop);
            }
            if last_save.elapsed() >= self.checkpoint_every {
                // A full disk may have room by the next time.
                self.save(optimizer).unwrap_or_else(|error| bar.suspend(|| say("warning", error)));
                last_save = Instant::now();
            }
            let Progress { fraction, best, violation, generations, .. } = optimizer.progress();
            let best = match best {
                _ if violation > 0.0 => format!(", infeasible by {violation:.6e}"),
                Some(best) => format!(", best {best:.6e}"),
                None => String::new(),
            };
            bar.set_position((fraction * TICKS as f64) as u64);
            bar.set_message(format!("generation {generations}{best}"));
        }
    }

    fn save(&self, optimizer: &Optimizer) -> Result<()> {
        self.checkpoint.as_ref().map_or(Ok(()), |path| optimizer.save_file(path))
    }
}

/// Resumes from the file if it exists, and proves before the run that it can be written.
fn take_up(optimizer: &Optimizer, path: &Path) -> Result<()> {
    // A file that cannot even be looked at is not known to be absent.
    if path.try_exists().unwrap_or(true) {
        optimizer.restore_file(path)?;
        let (shown, evaluations) = (path.display(), optimizer.progress().evaluations);
        say("note", format_args!("resuming {shown} after {evaluations} evaluations"));
        return optimizer.save_file(path);
    }
    // Options that turn out not to work must not be left behind for the next attempt.
    optimizer.save_file(path)?;
    std::fs::remove_file(path.canonicalize().unwrap_or(path.into()))
        .map_err(|error| Error::File(error.to_string()))
}

/// Does `work`, which a first SIGINT or SIGTERM cancels, and gives that signal's number too.
fn cancelling_on_signals<T>(optimizer: &Optimizer, work: impl FnOnce() -> T) -> (T, Option<u8>) {
    const POLL: Duration = Duration::from_millis(20);
    let (caught, is_insistent) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    // Only a second Ctrl-C gives up waiting: `timeout` and job schedulers repeat SIGTERM at once.
    let status = i32::from(SIGNALLED) + SIGINT;
    let installed = flag::register_conditional_shutdown(SIGINT, status, is_insistent.clone())
        .and_then(|_| flag::register_usize(SIGINT, caught.clone(), SIGINT as usize))
        .and_then(|_| flag::register_usize(SIGTERM, caught.clone(), SIGTERM as usize));
    if let Err(error) = installed {
        say("warning", format_args!("Ctrl-C will not print the best point: {error}"));
    }
    let signal = || Some(caught.load(Relaxed) as u8).filter(|&signal| signal != 0);
    let is_insistent = &is_insistent;
    let result = std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if signal().is_some() {
                    optimizer.cancel();
                    is_insistent.store(true, Relaxed);
                }
            }
        });
        work()
    });
    (result, signal())
}
