//! What a network records.

use std::ops::Range;

use super::Network;
use super::binding::Binding;
use super::model::{Field, GLOBAL, Id, Kind, Model, Part, Role};
use super::plan::{Array, Watched};
use crate::error::{require, suggestion};
use crate::{Error, Result, platform};

const SPIKES: &str = "spikes";
const RATE: &str = "rate";

/// What a record is of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecordKind {
    /// A population's spikes.
    Spikes,
    /// Its mean rate, from each sample's step to the next one's.
    Rate,
    /// A value of each neuron or synapse.
    #[default]
    Values,
}

/// Spikes or samples, in order of time.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Which of them.
    pub kind: RecordKind,
    /// The step of each.
    pub steps: Vec<u64>,
    /// A sample's rows and columns.
    pub shape: [usize; 2],
    /// The samples, one after another.
    pub values: Vec<f64>,
    /// Each spike's neuron and copy.
    spikers: Vec<[u32; 2]>,
}

/// One spike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    /// The start of its step, in ms.
    pub time: f64,
    /// Counted from the start of its population.
    pub neuron: u32,
    /// Whose neuron that is.
    pub copy: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Spikes,
    Rate,
    /// A neuron's variable, which the engine samples.
    Probe(Id),
    /// Anything else, which is read between slices.
    Value(Option<Id>),
}

struct Recorder {
    path: String,
    part: Part,
    subject: Subject,
    every: u32,
    record: Record,
    /// For a rate, the step from which spikes have been counted, and each copy's count.
    since: u32,
    counts: Vec<f64>,
}

#[derive(Default)]
pub struct Records(Vec<Recorder>);

impl Records {
    pub fn watched(&self) -> Watched {
        let mut watched = Watched::default();
        for Recorder { part, subject, every, .. } in &self.0 {
            match *subject {
                Subject::Spikes | Subject::Rate => watched.spikes.push(part.block),
                Subject::Probe(id) => {
                    watched.probes.push((id, part.span.start as u32..part.span.end as u32, *every))
                }
                Subject::Value(_) => {}
            }
        }
        watched
    }

    /// The most steps between two samples that the host takes.
    pub fn longest_slice(&self) -> u32 {
        self.0
            .iter()
            .filter(|it| matches!(it.subject, Subject::Value(_)))
            .map(|it| it.every)
            .min()
            .unwrap_or(u32::MAX)
    }

    /// Empties them all, and starts each rate afresh at `step`.
    pub fn restart(&mut self, step: u32) {
        for recorder in &mut self.0 {
            recorder.record.clear();
            recorder.since = step;
            recorder.counts.fill(0.0);
        }
    }

    /// Follows the network's own values to their places among `new`, and forgets those that are gone.
    pub fn rename_values(&mut self, old: &[Field], new: &[Field]) {
        self.0.retain_mut(|recorder| match &mut recorder.subject {
            Subject::Value(Some(Id { block: GLOBAL, field })) => new
                .iter()
                .position(|it| it.name == old[*field].name)
                .map(|place| *field = place)
                .is_some(),
            _ => true,
        });
    }

    /// The most bytes that [`drain`](Self::drain) may allocate for so many steps.
    pub fn growth(&self, copies: usize, steps: u32) -> u64 {
        /// For `more` items in a vector that doubles, and may have to move to do so.
        fn of<T>(items: &Vec<T>, more: u64) -> u64 {
            let (needed, room) = (items.len() as u64 + more, items.capacity() as u64);
            if needed > room { 3 * needed * size_of::<T>() as u64 } else { 0 }
        }
        let growth = |Recorder { part, subject, every, record, counts, .. }: &Recorder| {
            let rows = u64::from(steps / every) + 1;
            let spikes = (part.span.len() * copies) as u64 * u64::from(steps) + 32;
            let values = rows * (record.shape[0] * record.shape[1]) as u64;
            let samples = of(&record.steps, rows) + of(&record.values, values);
            match subject {
                Subject::Spikes => of(&record.steps, spikes) + of(&record.spikers, spikes),
                Subject::Rate => samples + of(counts, values),
                Subject::Probe(_) => samples,
                Subject::Value(_) => 0,
            }
        };
        self.0.iter().map(growth).sum()
    }

    /// Takes a slice's spikes and samples from the engine.
    pub fn drain(&mut self, model: &Model, binding: &mut Binding, steps: Range<u32>) -> Result<()> {
        let mut probes = 0;
        for recorder in &mut self.0 {
            match recorder.subject {
                Subject::Spikes => recorder.drain_spikes(model, binding, &steps)?,
                Subject::Rate => recorder.drain_rate(model, binding, &steps)?,
                Subject::Probe(_) => {
                    let due = (steps.start.next_multiple_of(recorder.every)..steps.end)
                        .step_by(recorder.every as usize);
                    let (offset, samples) = (
                        binding.plan.probes[probes].offset as usize,
                        recorder.record.add_samples(due)?,
                    );
                    binding.store.read(Array::Reals, offset, samples)?;
                    probes += 1;
                }
                Subject::Value(_) => {}
            }
        }
        Ok(())
    }
}

impl Record {
    fn clear(&mut self) {
        self.steps.clear();
        self.values.clear();
        self.spikers.clear();
    }

    /// Room for the samples of some steps.
    fn add_samples(&mut self, steps: impl ExactSizeIterator<Item = u32>) -> Result<&mut [f64]> {
        let (old, more) = (self.values.len(), steps.len() * self.shape[0] * self.shape[1]);
        platform::reserve(&mut self.values, more)?;
        platform::reserve(&mut self.steps, steps.len())?;
        self.steps.extend(steps.map(u64::from));
        self.values.resize(old + more, 0.0);
        Ok(&mut self.values[old..])
    }
}

/// Visits each word of a part's spikes in a slice, with its step, its copy and its first neuron.
fn visit_words(
    model: &Model,
    binding: &mut Binding,
    part: &Part,
    steps: &Range<u32>,
    mut visit: impl FnMut([u32; 3], u32),
) -> Result<()> {
    let (words, copies) = (model.blocks[part.block].size.div_ceil(32) as u32, model.copies as u32);
    let (neurons, history) =
        (part.span.start as u32..part.span.end as u32, binding.history(part.block, steps));
    binding.store.engine.spikes(history, &mut |place, bits| {
        let (row, index) = (place / words, place % words);
        let own = zekit_kernels::snn::bits_within(&neurons, std::num::Wrapping(index)).0;
        visit([steps.start + row / copies, row % copies, index * 32], bits & own);
    })
}

impl Recorder {
    fn drain_spikes(
        &mut self,
        model: &Model,
        binding: &mut Binding,
        steps: &Range<u32>,
    ) -> Result<()> {
        let (Record { steps: times, spikers, .. }, mut room) = (&mut self.record, Ok(()));
        visit_words(model, binding, &self.part, steps, |[step, copy, first], mut bits| {
            if room.is_ok() {
                room = platform::reserve(times, 32).and_then(|()| platform::reserve(spikers, 32));
            }
            while bits != 0 && room.is_ok() {
                times.push(step.into());
                spikers.push([first + bits.trailing_zeros(), copy]);
                bits &= bits - 1;
            }
        })?;
        room
    }

    fn drain_rate(
        &mut self,
        model: &Model,
        binding: &mut Binding,
        steps: &Range<u32>,
    ) -> Result<()> {
        let (every, copies) = (self.every, model.copies);
        let (first, finished) =
            (steps.start / every, (steps.end / every - steps.start / every) as usize);
        platform::resize(&mut self.counts, (finished + 1) * copies, 0.0)?;
        visit_words(model, binding, &self.part, steps, |[step, copy, _], bits| {
            self.counts[(step / every - first) as usize * copies + copy as usize] +=
                f64::from(bits.count_ones());
        })?;
        for (window, counts) in (first + 1..).zip(self.counts.chunks(copies).take(finished)) {
            let since = std::mem::replace(&mut self.since, window * every);
            let neuron_seconds =
                f64::from(self.since - since) * model.dt / 1000.0 * self.part.span.len() as f64;
            let rates = self.record.add_samples(since..since + 1)?;
            rates.iter_mut().zip(counts).for_each(|(rate, count)| *rate = count / neuron_seconds);
        }
        self.counts.drain(..finished * copies);
        Ok(())
    }
}

impl Network {
    fn subject(&self, path: &str) -> Result<(Part, Subject)> {
        let (part, name) = self.model.split(path)?;
        let block = &self.model.blocks[part.block];
        let subject = match name {
            SPIKES | RATE if block.is_population() => {
                let is_constant = |it: &Field| {
                    matches!(it.role, Role::Declared | Role::External)
                        && it.table.interval.is_none()
                };
                require!(
                    block.find(name).is_none_or(|at| is_constant(&block.fields[at])),
                    "`{path}` could be the population's {name} or your own variable: rename that"
                );
                if name == SPIKES { Subject::Spikes } else { Subject::Rate }
            }
            _ => match self.field(&part, name)? {
                Some(id)
                    if matches!(block.kind, Kind::Neurons(_))
                        && self.model[id].role == Role::Variable =>
                {
                    Subject::Probe(id)
                }
                id => Subject::Value(id),
            },
        };
        Ok((part, subject))
    }

    fn recorder(&self, part: &Part, subject: Subject) -> Option<usize> {
        // A parameter becomes a variable if a later projection adds to it.
        let key = |subject| {
            if let Subject::Probe(id) = subject { Subject::Value(Some(id)) } else { subject }
        };
        self.records.0.iter().position(|it| it.part == *part && key(it.subject) == key(subject))
    }

    /// Records `cells.spikes`; `cells.rate`, in Hz over each `every` steps; or any value, at the start
    /// of each step whose number is a multiple of `every`. With 0 it stops, and forgets the record.
    pub fn record(&mut self, path: &str, every: u64) -> Result<()> {
        let (part, subject) = self.subject(path)?;
        require!(
            subject != Subject::Spikes || every <= 1,
            "every spike is recorded, so `every` must be 1, not {every}"
        );
        let (known, every) = (self.recorder(&part, subject), every.min(1 << 31) as u32);
        if known.map_or(0, |at| self.records.0[at].every) == every {
            return Ok(());
        }
        require!(
            known.is_none() || every == 0,
            "`{path}` is recorded at another interval: stop that first, with 0"
        );
        if !matches!(subject, Subject::Value(_)) {
            self.release()?;
        }
        if let Some(at) = known {
            self.records.0.remove(at);
            return Ok(());
        }
        let (kind, columns) = match subject {
            Subject::Spikes => (RecordKind::Spikes, part.span.len()),
            Subject::Rate => (RecordKind::Rate, 1),
            Subject::Probe(_) | Subject::Value(_) => (RecordKind::Values, part.span.len()),
        };
        let shape = [self.model.copies, columns];
        let (record, since) = (Record { kind, shape, ..Record::default() }, self.steps);
        self.records.0.push(Recorder {
            path: path.into(),
            part,
            subject,
            every,
            record,
            since,
            counts: Vec::new(),
        });
        Ok(())
    }

    /// Takes the samples that are due from the host. Gives the steps until the next.
    pub(super) fn sample_on_host(&mut self) -> Result<u32> {
        let (step, mut until) = (self.steps, u32::MAX);
        for at in 0..self.records.0.len() {
            let Recorder { part, subject: Subject::Value(id), every, record, .. } =
                &self.records.0[at]
            else {
                continue;
            };
            until = until.min(every - step % every);
            if step.is_multiple_of(*every) && record.steps.last() != Some(&step.into()) {
                let mut sample = platform::zeros(record.shape[0] * record.shape[1])?;
                self.read(part, *id, &mut sample)?;
                self.records.0[at].record.add_samples(step..step + 1)?.copy_from_slice(&sample);
            }
        }
        Ok(until)
    }

    /// A record of any kind.
    pub fn recorded(&self, path: &str) -> Result<&Record> {
        let (part, subject) = self.subject(path)?;
        self.recorder(&part, subject).map(|at| &self.records.0[at].record).ok_or_else(|| {
            let hint = suggestion(path, self.records.0.iter().map(|it| &*it.path));
            Error::InvalidArgument(format!("`{path}` is not recorded{hint}"))
        })
    }

    /// A record of anything but spikes.
    pub fn samples(&self, path: &str) -> Result<&Record> {
        let record = self.recorded(path)?;
        require!(record.kind != RecordKind::Spikes, "`{path}` has spikes, not samples");
        Ok(record)
    }

    /// A record of spikes, in order of time, copy and neuron.
    pub fn spikes(
        &self,
        path: &str,
    ) -> Result<impl ExactSizeIterator<Item = Spike> + Clone + use<'_>> {
        let record = self.recorded(path)?;
        require!(record.kind == RecordKind::Spikes, "`{path}` has samples, not spikes");
        let spike = |(&step, &[neuron, copy]): (&u64, &[u32; 2])| Spike {
            time: self.time_of(step),
            neuron,
            copy,
        };
        Ok(record.steps.iter().zip(&record.spikers).map(spike))
    }

    /// Empties every record. Recording goes on.
    pub fn clear_records(&mut self) {
        self.records.0.iter_mut().for_each(|recorder| recorder.record.clear());
    }
}
