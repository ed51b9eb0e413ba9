//! `zekit snn`.

mod build;
mod model;
mod records;
mod results;
mod values;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use serde_json::json;
use zekit::Result;
use zekit::snn::Network;

use crate::bar::Bar;
use crate::checkpoint::Checkpoint;
use crate::options::{DeviceChoice, Options, assignment};
use crate::signals::cancelling_on_signals;
use crate::table::Dialect;
use crate::{FAILED, Report, SIGNALLED, SUCCESS, say};
use build::{Built, Planned};
use model::{Model, Source, refuse};
use records::tidy;
use results::Results;

#[derive(clap::Args)]
pub struct Arguments {
    /// The network, and what to record of it
    #[arg(value_name = "MODEL.toml")]
    model: PathBuf,
    /// Where the CSV files and raster.svg go [default: MODEL-results]
    #[arg(long, short, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// The time at which to stop, in place of the model's
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    duration: Option<f64>,
    /// Replace a value, as in tau=30 or 'cells.v=-60 + 10*rand()'; repeat for each
    #[arg(long = "value", value_name = "PATH=FORMULA", value_parser = assignment)]
    values: Vec<(String, String)>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    checkpoint: Checkpoint,
    #[command(flatten)]
    dialect: Dialect,
}

struct Simulation<'a> {
    network: Network,
    source: &'a Source,
    /// Those that are still to come.
    changes: &'a [Planned<'a>],
    last_step: u64,
    checkpoint: &'a Checkpoint,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { checkpoint, output, .. } = arguments;
    let source = Source::read(&arguments.model)?;
    let (model, title) = (source.parse()?, source.path.file_stem().unwrap_or_default().display());
    let Some(duration) = arguments.duration.or(model.duration) else {
        return refuse("give a `duration` in ms, at the top of the model or with --duration");
    };
    let Built { mut network, changes, mut tables } = build::build(arguments, &source, &model)?;
    let (last_step, started) = (network.steps_in(duration)?, Instant::now());
    let recorded = results::start_records(&mut network, &source, &model)?;
    checkpoint.take_up(
        &mut network,
        |it, path| it.restore_file(path).map(|()| format!("{} ms", tidy(it.time()))),
        |it, path| it.save_file(path),
    )?;
    let (first, last_step) = (network.steps(), last_step.max(network.steps()));
    let changes = &changes[changes.partition_point(|change| change.step < first)..];
    let mut simulation = Simulation { network, source: &source, changes, last_step, checkpoint };

    // Earlier results are replaced only once the model has shown that it runs.
    simulation.advance()?;
    for path in &model.export {
        source.blame(path, records::read(&simulation.network, path.as_ref()))?;
    }
    let folder = output.clone().unwrap_or_else(|| format!("{title}-results").into());
    tables.extend(checkpoint.path.iter().chain([&source.path]).cloned());
    let mut results =
        Results::open(&simulation.network, (&model, &recorded), (&folder, &tables), first)?;

    let is_cancelled = AtomicBool::new(false);
    let (ran, signal) = cancelling_on_signals(
        || is_cancelled.store(true, Relaxed),
        || simulation.finish(&mut results, &is_cancelled),
    );
    let (network, seconds) = (simulation.network, started.elapsed().as_secs_f64());
    let finished = results.finish(&network, &title.to_string());
    let stop = if network.steps() < last_step { "cancelled" } else { "duration" };
    let (stop, status) = match ran.and(finished) {
        Ok(()) => (stop, signal.map_or(SUCCESS, |signal| SIGNALLED + signal)),
        Err(error) => {
            say("error", error);
            ("failed", FAILED)
        }
    };
    Ok(Report { status, ..describe(&network, &model, (stop, seconds), &results.files)? })
}

impl Simulation<'_> {
    /// Makes the changes that are due, and runs for a moment or up to the next.
    fn advance(&mut self) -> Result<()> {
        let now = self.network.steps();
        if now == self.last_step {
            return Ok(());
        }
        for Planned { path, setting, .. } in self.changes.iter().take_while(|it| it.step == now) {
            self.source.blame(path, setting.apply(&mut self.network, path.as_ref()))?;
            self.changes = &self.changes[1..];
        }
        let end = self.changes.first().map_or(u64::MAX, |next| next.step).min(self.last_step);
        self.network.advance(end - now).map(drop)
    }

    fn finish(&mut self, results: &mut Results, is_cancelled: &AtomicBool) -> Result<()> {
        let (bar, mut last_save) = (Bar::new(), Instant::now());
        loop {
            results.drain(&mut self.network)?;
            let (steps, time) = (self.network.steps(), tidy(self.network.time()));
            if steps == self.last_step || is_cancelled.load(Relaxed) {
                return self.save(results);
            }
            if last_save.elapsed() >= self.checkpoint.every {
                // A full disk may have room by the next time.
                self.save(results).unwrap_or_else(|error| bar.warn(error));
                last_save = Instant::now();
            }
            bar.show(steps as f64 / self.last_step as f64, format!("{time} ms"));
            self.advance()?;
        }
    }

    fn save(&self, results: &mut Results) -> Result<()> {
        let Some(path) = &self.checkpoint.path else { return Ok(()) };
        results.sync()?;
        self.network.save_file(path)
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn describe(
    network: &Network,
    model: &Model,
    (stop, seconds): (&str, f64),
    files: &[PathBuf],
) -> Result<Report> {
    let (steps, time) = (network.steps(), tidy(network.time()));
    let device = network.device().map(|device| device.info().selector.clone());
    let precision = network.precision().map(|precision| precision.name());
    let mut text = format!("{time} ms in {}; stop: {stop}\n", counted(steps, "step"));
    if let (Some(device), Some(precision)) = (&device, precision) {
        text += &format!("{seconds:.3} s on {device} in {precision}\n");
    }
    let files = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
    let mut json = json!({
        "time": time,
        "steps": steps,
        "stop": stop,
        "seconds": seconds,
        "device": device,
        "precision": precision,
        "populations": {},
        "projections": {},
        "files": files,
    });
    for name in model.populations.keys().map(|key| key.as_ref()) {
        let (counts, [copies, size]) = records::read(network, &format!("{name}.spike_count"))?;
        let rate = |counts: &[f64]| 1e3 * counts.iter().sum::<f64>() / counts.len() as f64 / time;
        let (spikes, mean) = (counts.iter().sum::<f64>() as u64, rate(&counts));
        let rates = Vec::from_iter((0..copies).map(|copy| rate(&counts[copy * size..][..size])));
        let shown = if mean.is_finite() { format!(", {mean:.3} Hz") } else { String::new() };
        let [neurons, fired] = [counted(size as u64, "neuron"), counted(spikes, "spike")];
        text += &format!("{name}: {neurons}, {fired}{shown}\n");
        json["populations"][name] =
            json!({ "size": size, "spikes": spikes, "rate": mean, "rates": rates });
    }
    for name in model.projections.keys().map(|key| key.as_ref()) {
        let [_, synapses] = network.shape(name)?;
        text += &format!("{name}: {}\n", counted(synapses as u64, "synapse"));
        json["projections"][name] = json!({ "synapses": synapses });
    }
    text.extend(files.iter().map(|file| format!("wrote {file}\n")));
    Ok(Report { text, json, status: SUCCESS })
}
