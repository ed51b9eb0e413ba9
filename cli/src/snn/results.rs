//! The folder that a run's results go to.

use std::collections::HashSet;
use std::fs;
use std::path::{self, PathBuf};

use zekit::snn::{Network, RecordKind};
use zekit::{Error, Result};

use super::model::{Model, Source};
use super::records::{self, Path, Record};
use crate::output::{cannot_write, check_writable};
use crate::plot::{self, PlotFile};

/// Starts the model's records, and gives each one's path and the steps between its samples.
pub fn start_records(
    network: &mut Network,
    source: &Source,
    model: &Model,
) -> Result<Vec<(String, u64)>> {
    let mut wanted: Vec<_> = match &model.record {
        Some(paths) => paths.iter().map(|(key, &it)| (key, key.as_ref().clone(), it)).collect(),
        None => model.populations.keys().map(|key| (key, format!("{key}.spikes"), 1)).collect(),
    };
    wanted.retain(|&(.., every)| every > 0);
    let start = |(key, path, every): (_, String, _)| {
        source.blame(key, network.record(&path, every)).map(|()| (path, every))
    };
    wanted.into_iter().map(start).collect()
}

pub struct Results<'a> {
    model: &'a Model,
    records: Vec<Record<'a>>,
    exports: Vec<(Path<'a>, PathBuf)>,
    plot: Option<PlotFile>,
    pub files: Vec<PathBuf>,
}

impl<'a> Results<'a> {
    /// Opens the files of a run from the step `first`, unless one cannot be written or is among its `inputs`.
    pub fn open(
        network: &Network,
        (model, recorded): (&'a Model, &'a [(String, u64)]),
        (folder, inputs): (&path::Path, &[PathBuf]),
        first: u64,
    ) -> Result<Self> {
        let inputs = || inputs.iter().map(PathBuf::as_path);
        let (mut files, mut taken) = (Vec::new(), HashSet::new());
        let mut reserve = |mut stem: String, extension: &str| {
            // Some file systems take `cells.V` for `cells.v`.
            while !taken.insert(stem.to_lowercase()) {
                stem.push('_');
            }
            let file = folder.join(stem + extension);
            let refusal = |error| Error::InvalidArgument(cannot_write(folder, error));
            fs::create_dir_all(folder).map_err(refusal)?;
            files.push(file.clone());
            check_writable(&file, inputs()).map(|()| file)
        };
        let (mut planned, mut exports, mut plot) = (Vec::new(), Vec::new(), None);
        for (path, every) in recorded {
            let path = Path::new(network, path)?;
            planned.push((reserve(path.file_stem(), ".csv")?, path, *every));
        }
        for path in &model.export {
            let path = Path::new(network, path.as_ref())?;
            let file = reserve(path.file_stem() + ".final", ".csv")?;
            exports.push((path, file));
        }
        let is_of_spikes =
            |path| network.recorded(path).is_ok_and(|it| it.kind == RecordKind::Spikes);
        if recorded.iter().any(|(path, _)| is_of_spikes(path)) {
            plot = Some(PlotFile::check(&reserve("raster".into(), ".svg")?, inputs())?);
        }
        let open = |(file, path, every)| Record::open(network, (&path, every), file, first);
        let records = planned.into_iter().map(open).collect::<Result<_>>()?;
        Ok(Self { model, records, exports, plot, files })
    }

    /// Moves what was recorded to the files, so that a long run needs no more memory.
    pub fn drain(&mut self, network: &mut Network) -> Result<()> {
        self.records.iter_mut().try_for_each(|record| record.append(network))?;
        network.clear_records();
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        self.records.iter_mut().try_for_each(Record::sync)
    }

    /// Draws the spikes, and writes the values that the model exports.
    pub fn finish(&self, network: &Network, title: &str) -> Result<()> {
        let rasters = Vec::from_iter(self.records.iter().filter_map(|it| it.raster.as_ref()));
        let clock = (network.time_of(1), network.steps());
        let drawn = (self.plot.iter())
            .try_for_each(|file| file.write_with(|svg| plot::rasters(svg, title, &rasters, clock)));
        for (path, file) in &self.exports {
            let is_synaptic = self.model.projections.contains_key(path.part);
            records::export(network, path, is_synaptic, file.clone())?;
        }
        drawn
    }
}
