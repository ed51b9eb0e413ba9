//! `--checkpoint`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use zekit::{Error, Result};

#[derive(clap::Args)]
pub struct Checkpoint {
    /// Save the run here as it goes, and resume it if the file exists
    #[arg(id = "checkpoint", long, value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// The time between two saves
    #[arg(long = "checkpoint-every", value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = seconds, requires = "checkpoint", allow_negative_numbers = true)]
    pub every: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or("write a number of seconds, from 0")
}

impl Checkpoint {
    /// Resumes a job if the file exists, and proves before the run that it can be written.
    /// `restore` says how far the job had come.
    pub fn take_up<Job>(
        &self,
        job: &mut Job,
        restore: impl FnOnce(&mut Job, &Path) -> Result<String>,
        save: impl FnOnce(&mut Job, &Path) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        // A file that cannot even be looked at is not known to be absent.
        let outcome = if path.try_exists().unwrap_or(true) {
            restore(job, path).and_then(|progress| {
                crate::say("note", format_args!("resuming {} after {progress}", path.display()));
                save(job, path)
            })
        } else {
            // Options that turn out not to work must not be left behind for the next attempt.
            save(job, path).and_then(|()| {
                std::fs::remove_file(path.canonicalize().unwrap_or(path.into()))
                    .map_err(|error| Error::File(error.to_string()))
            })
        };
        outcome.map_err(|error| match error {
            Error::File(message) => Error::InvalidArgument(message),
            Error::Checkpoint(message) => Error::Checkpoint(format!(
                "cannot resume from {}, which is left as it was: {message}",
                path.display()
            )),
            error => error,
        })
    }
}
