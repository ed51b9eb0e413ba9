//! Writes what a network records as CSV, while it runs. Names and numbers need no quotes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use zekit::snn::{Network, RecordKind};
use zekit::{Error, Result};

use crate::memory;
use crate::output::cannot_write;
use crate::plot::Raster;

/// A path such as `cells[10:20].v`, in pieces.
pub struct Path<'a> {
    pub whole: &'a str,
    /// The population or projection, if there is one.
    pub part: &'a str,
    name: &'a str,
    span: Range<usize>,
}

impl<'a> Path<'a> {
    pub fn new(network: &Network, whole: &'a str) -> Result<Self> {
        let pieces = <[_; 2]>::from(whole.rsplit_once('.').unwrap_or(("", whole)));
        let [part, name] = pieces.map(|it| it.split_once('[').map_or(it, |it| it.0).trim());
        let span = network.span(whole)?;
        Ok(Self { whole, part, name, span })
    }

    /// What any file system allows, such as `cells.10-20.v`.
    pub fn file_stem(&self) -> String {
        let Self { whole, part, name, span: Range { start, end } } = self;
        match whole.contains('[') {
            true => format!("{part}.{start}-{end}.{name}"),
            false if part.is_empty() => name.to_string(),
            false => format!("{part}.{name}"),
        }
    }
}

/// A time without the rounding errors that steps times `dt` leaves.
pub fn tidy(time: f64) -> f64 {
    format!("{time:.13e}").parse().expect("Rust reads the numbers that it writes")
}

struct Csv {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Csv {
    /// Opens a file, and keeps its rows for as long as it has this header and `keeps` them.
    fn open(path: PathBuf, header: &str, mut keeps: impl FnMut(&str) -> bool) -> Result<Self> {
        let mut open = || -> io::Result<_> {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            let (mut old, mut line, mut length) = (BufReader::new(&file), Vec::new(), 0);
            while old.read_until(b'\n', &mut line)? > 0 {
                let row = str::from_utf8(&line).ok().and_then(|row| row.strip_suffix('\n'));
                if !row.is_some_and(|row| if length == 0 { row == header } else { keeps(row) }) {
                    break;
                }
                length += line.len() as u64;
                line.clear();
            }
            file.set_len(length)?;
            file.seek(SeekFrom::End(0))?;
            if length == 0 {
                writeln!(file, "{header}")?;
            }
            Ok(BufWriter::with_capacity(1 << 16, file))
        };
        let file = open().map_err(|error| Error::File(cannot_write(&path, error)))?;
        Ok(Self { path, file })
    }

    fn write(&mut self, rows: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        let written = rows(&mut self.file).and_then(|()| self.file.flush());
        written.map_err(|error| Error::File(cannot_write(&self.path, error)))
    }
}

/// The file of one record.
pub struct Record<'a> {
    path: &'a str,
    csv: Csv,
    has_copies: bool,
    /// If it is of spikes.
    pub raster: Option<Raster>,
}

impl<'a> Record<'a> {
    /// Keeps the rows that were complete by the `first` step of this run, which an earlier one wrote.
    pub fn open(
        network: &Network,
        (path, every): (&Path<'a>, u64),
        file: PathBuf,
        first: u64,
    ) -> Result<Self> {
        let (record, span) = (network.recorded(path.whole)?, path.span.clone());
        let (copies, mut raster, mut window) = (record.shape[0], None, 1);
        let mut header = String::from(if copies > 1 { "time,copy" } else { "time" });
        match record.kind {
            RecordKind::Values => header.extend(span.map(|at| format!(",{}_{at}", path.name))),
            RecordKind::Spikes => {
                (header, raster) = (header + ",neuron", Some(Raster::new(path.whole, span)));
            }
            RecordKind::Rate => (header, window) = (header + ",rate", every),
        }
        let mut keeps = |row: &str| {
            let mut cells = row.split(',');
            let step = network.steps_in(cells.next()?.parse().ok()?).ok()?;
            (step / window < first / window).then_some(())?;
            if let Some(raster) = &mut raster
                && (copies == 1 || cells.next()? == "0")
            {
                raster.add(step, cells.next()?.parse().ok()?);
            }
            Some(())
        };
        let csv = Csv::open(file, &header, |row| keeps(row).is_some())?;
        Ok(Self { path: path.whole, csv, has_copies: copies > 1, raster })
    }

    /// Adds what the network has recorded.
    pub fn append(&mut self, network: &Network) -> Result<()> {
        let has_copies = self.has_copies;
        let start = |file: &mut BufWriter<File>, time: &str, copy: usize| match has_copies {
            true => write!(file, "{time},{copy}"),
            false => file.write_all(time.as_bytes()),
        };
        let time_of = |step| tidy(network.time_of(step)).to_string();
        let record = network.recorded(self.path)?;
        let Some(raster) = &mut self.raster else {
            let ([copies, columns], mut values) = (record.shape, record.values.iter());
            return self.csv.write(|file| {
                for time in record.steps.iter().map(|&step| time_of(step)) {
                    for copy in 0..copies {
                        start(file, &time, copy)?;
                        values.by_ref().take(columns).try_for_each(|it| write!(file, ",{it:?}"))?;
                        writeln!(file)?;
                    }
                }
                Ok(())
            });
        };
        raster.reach(network.steps());
        let spikes = network.spikes(self.path)?.zip(&record.steps);
        self.csv.write(|file| {
            let mut latest = (None, String::new());
            for (spike, &step) in spikes {
                if latest.0 != Some(step) {
                    latest = (Some(step), time_of(step));
                }
                start(file, &latest.1, spike.copy as usize)?;
                writeln!(file, ",{}", spike.neuron)?;
                if spike.copy == 0 {
                    raster.add(step, spike.neuron as usize);
                }
            }
            Ok(())
        })
    }

    /// Waits for the disk, so that no checkpoint is ahead of the file.
    pub fn sync(&mut self) -> Result<()> {
        self.csv.write(|file| file.get_ref().sync_data())
    }
}

/// The values at a path, copy by copy, and their shape.
pub fn read(network: &Network, path: &str) -> Result<(Vec<f64>, [usize; 2])> {
    let shape = network.shape(path)?;
    // An export may add each synapse's ends.
    memory::require(shape[0] * shape[1], 16)?;
    let mut values = vec![0.0; shape[0] * shape[1]];
    network.get(path, &mut values).map(|()| (values, shape))
}

/// Writes a row for each neuron or synapse, with a column for each copy.
pub fn export(network: &Network, path: &Path, is_synaptic: bool, file: PathBuf) -> Result<()> {
    let (values, [copies, size]) = read(network, path.whole)?;
    let synapses = if is_synaptic { network.shape(path.part)?[1] } else { 0 };
    let (mut sources, mut targets) = (vec![0; synapses], vec![0; synapses]);
    if is_synaptic {
        network.synapses(path.part, &mut sources, &mut targets)?;
    }
    let mut header = String::from(if is_synaptic { "source,target" } else { "neuron" });
    header.extend((0..copies).map(|copy| match copies {
        1 => format!(",{}", path.name),
        _ => format!(",{}_copy{copy}", path.name),
    }));
    Csv::open(file, &header, |_| false)?.write(|file| {
        for (at, index) in path.span.clone().enumerate() {
            match is_synaptic {
                true => write!(file, "{},{}", sources[index], targets[index])?,
                false => write!(file, "{index}")?,
            }
            (0..copies).try_for_each(|copy| write!(file, ",{:?}", values[copy * size + at]))?;
            writeln!(file)?;
        }
        Ok(())
    })
}
