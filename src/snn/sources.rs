//! Populations whose spikes the host knows in advance.

use std::ops::Range;

use zekit_compiler::simd::Level;

use super::model::{Block, Field, Kind, Model, Role, SPIKE_COUNT, Table, entry};
use super::stream::{SOURCES, Stream, Trials};
use crate::error::require;
use crate::{Error, Result, platform};

/// A Poisson source's parameter.
pub const HERTZ: &str = "hertz";
/// Where a source has its fields.
const COUNTS: usize = 0;
const RATES: usize = 1;
/// A stream starts afresh after this many steps, so that a checkpoint need not hold it.
const EPOCH: u32 = 1024;

pub enum Source {
    Poisson {
        /// The step at which its rates were last set, from which epochs count.
        origin: u32,
        /// Each copy's, once it has run.
        trains: Vec<Train>,
    },
    /// `[step, neuron]`, in order.
    List(Vec<[u32; 2]>),
}

/// Walks over the steps and neurons of an epoch, from one candidate spike to the next. Candidates come
/// at the greatest rate, and each is kept with the chance that its own rate gives.
pub struct Train {
    stream: Stream,
    trials: Trials,
    most: f64,
    /// The epoch's first step.
    start: u32,
    /// The next candidate's step within the epoch, and its neuron.
    next: [u64; 2],
}

impl Train {
    fn begin(&mut self, start: u32, copy: u32, size: u64) {
        self.stream.start(start, copy);
        (self.start, self.next) = (start, [0, 0]);
        self.skip(0, size);
    }

    #[inline]
    fn skip(&mut self, passed: u64, size: u64) {
        let index = self.next[1] + passed + self.stream.failures(self.trials);
        self.next = [self.next[0] + index / size, index % size];
    }
}

impl Model {
    pub fn add_source(&mut self, name: &str, size: usize, hertz: Option<f64>) -> Result<()> {
        let mut fields = vec![Field::new(SPIKE_COUNT, Role::Counter)];
        if let Some(hertz) = hertz {
            self.require_rates(&[hertz])?;
            fields.push(Field::new(HERTZ, Role::Declared));
            fields[RATES].replace(Table::single(hertz));
        }
        let source = hertz.map_or(Source::List(Vec::new()), |_| Source::Poisson {
            origin: 0,
            trains: Vec::new(),
        });
        let description = if hertz.is_some() { "poisson" } else { "spike list" }.into();
        self.blocks.push(Block {
            description,
            fields,
            ..Block::new(name, size, Kind::Source(source))
        });
        Ok(())
    }

    pub fn require_rates(&self, rates: &[f64]) -> Result<()> {
        let most = 1000.0 / self.dt;
        let wrong = rates.iter().find(|rate| !(0.0..=most).contains(*rate));
        wrong.map_or(Ok(()), |rate| {
            Err(Error::InvalidArgument(format!(
                "a source fires at most once a step, so `{HERTZ}` is from 0 to {most}, not {rate}"
            )))
        })
    }

    /// Replaces a list's spikes. `now` is the next step.
    pub fn set_spikes(
        &mut self,
        block: usize,
        neurons: &[u32],
        times: &[f64],
        now: u32,
    ) -> Result<()> {
        let Block { name, size, kind, .. } = &self.blocks[block];
        require!(matches!(kind, Kind::Source(Source::List(_))), "`{name}` is not a spike list");
        require!(
            neurons.len() == times.len(),
            "{} neurons need as many times, not {}",
            neurons.len(),
            times.len()
        );
        let mut spikes = platform::zeros::<[u32; 2]>(times.len())?;
        for (at, (spike, (&neuron, &time))) in
            spikes.iter_mut().zip(neurons.iter().zip(times)).enumerate()
        {
            let (step, first) = (self.steps_within(time), f64::from(now));
            require!(
                (neuron as usize) < *size,
                "spike {at} is of neuron {neuron}, and `{name}` has only {size}"
            );
            require!(
                step >= first && step.is_finite(),
                "spike {at} is at {time} ms, and must be from {} ms on",
                first * self.dt
            );
            *spike = [step as u32, neuron];
        }
        spikes.sort_unstable();
        if let Some(&[[step, neuron], _]) =
            spikes.windows(2).find(|pair| pair[0] == pair[1] && pair[0][0] < u32::MAX)
        {
            return Err(Error::InvalidArgument(format!(
                "neuron {neuron} of `{name}` has two spikes in step {step}"
            )));
        }
        self.blocks[block].kind = Kind::Source(Source::List(spikes));
        Ok(())
    }

    /// Sets the bit of each of a source's spikes in `rows`, which are zeros, and counts them.
    pub fn emit(
        &mut self,
        block: usize,
        level: Level,
        steps: Range<u32>,
        rows: &mut [u32],
    ) -> Result<()> {
        let (key, copies, dt, has_own_noise) =
            (self.key(), self.copies, self.dt, self.has_own_noise);
        let Block { kind: Kind::Source(source), fields, size, .. } = &mut self.blocks[block] else {
            return Ok(());
        };
        let (size, (counts, rates)) = (*size, fields.split_at_mut(COUNTS + 1));
        let counts = &mut counts[COUNTS].table;
        counts.widen([copies, size])?;
        let mut fire = |step: u32, copy: usize, neuron: usize| {
            rows[((step - steps.start) as usize * copies + copy) * size.div_ceil(32)
                + neuron / 32] |= 1 << (neuron % 32);
            counts.data[copy * size + neuron] += 1.0;
        };
        let (origin, trains) = match source {
            Source::Poisson { origin, trains } => (*origin, trains),
            Source::List(spikes) => {
                let coming = &spikes[spikes.partition_point(|spike| spike[0] < steps.start)..];
                for &[step, neuron] in coming.iter().take_while(|spike| spike[0] < steps.end) {
                    (0..copies).for_each(|copy| fire(step, copy, neuron as usize));
                }
                return Ok(());
            }
        };
        let (rates, stream_of) =
            (&rates[0].table, |copy: usize| if has_own_noise { copy as u32 } else { 0 });
        if trains.is_empty() {
            let mut copies_made = 0..;
            *trains = platform::filled(copies, || {
                let copy = copies_made.next().unwrap_or(0);
                let own = if rates.interval.is_some() { &rates.data } else { rates.row(copy, 0) };
                let most = own.iter().copied().fold(0.0, f64::max);
                let (stream, trials) = (
                    Stream::new(level, key, SOURCES + block as u32),
                    Trials::new(level, (most * dt / 1000.0).min(1.0)),
                );
                let mut train = Train { stream, trials, most, start: 0, next: [0; 2] };
                train.begin(
                    steps.start - (steps.start - origin) % EPOCH,
                    stream_of(copy),
                    size as u64,
                );
                train
            })?;
        }
        let is_even = rates.shape[1] == 1 && rates.interval.is_none();
        for (copy, train) in trains.iter_mut().enumerate() {
            loop {
                let [offset, neuron] = train.next;
                let step = train.start + offset.min(EPOCH.into()) as u32;
                if step >= steps.end {
                    break;
                } else if offset >= EPOCH.into() {
                    train.begin(step, stream_of(copy), size as u64);
                    continue;
                }
                let is_kept = is_even
                    || train.stream.unit() * train.most
                        < entry(rates.row(copy, step), neuron as usize);
                if is_kept && step >= steps.start {
                    fire(step, copy, neuron as usize);
                }
                train.skip(1, size as u64);
            }
        }
        Ok(())
    }
}

impl Block {
    /// Has a Poisson source start afresh at a step.
    pub fn restart_at(&mut self, step: u32) {
        if let Kind::Source(source @ Source::Poisson { .. }) = &mut self.kind {
            *source = Source::Poisson { origin: step, trains: Vec::new() };
        }
    }
}
