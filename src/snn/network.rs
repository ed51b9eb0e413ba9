//! Building a network, and running it.

use zekit_compiler::ir::Kernel;

use super::binding::Binding;
use super::choice::{self, Outlook};
use super::model::{Block, GLOBAL, Kind, Model, Part};
use super::plan::Plan;
use super::records::Records;
use super::wiring::Wirer;
use super::{NeuronModel, OPTIONS, Rule, SynapseModel, Tuning, engine};
use crate::error::require;
use crate::options::Settings;
use crate::platform::{self, Instant};
use crate::precision::{Precision, with_float};
use crate::runtime::{Cores, Properties};
use crate::{Device, Error, Result};

/// The most neurons in a population.
const MAX_NEURONS: usize = 1 << 30;
/// Synapses keep times as signed words.
pub(super) const MAX_STEPS: u32 = i32::MAX as u32;
/// The share of an advance's time that one slice may take.
const SLICE_SHARE: f64 = 0.4;

/// Populations of neurons, the projections between them, their state and what was recorded.
///
/// Plain numbers are in ms, mV, pA, nS and pF. A *path* is `cells.v` for a value of the population or
/// projection `cells`, `cells[10:20].v` for some of its elements, or `tau` for a value that every text
/// may use.
pub struct Network {
    pub(super) model: Model,
    pub(super) settings: Settings,
    pub(super) steps: u32,
    /// How many formulas have drawn random numbers.
    pub(super) formulas: u32,
    /// That of the steps so far.
    pub(super) precision: Option<Precision>,
    pub(super) records: Records,
    pub(super) binding: Option<Binding>,
    pub(super) named: Option<Device>,
    host: Device,
    /// Where it last ran.
    device: Option<Device>,
    tuning: Tuning,
    /// What a step took lately.
    step_seconds: f64,
    /// The longest run for which no GPU was worth it.
    declined_steps: u64,
}

impl Network {
    /// An empty network. Without a `device` it follows `ZEKIT_DEVICE`, or else starts on the CPU and
    /// moves to a GPU once that would pay.
    pub fn new(device: Option<&Device>) -> Result<Self> {
        Self::tuned(device, Tuning::default())
    }

    /// The same, with another schedule.
    pub fn tuned(device: Option<&Device>, tuning: Tuning) -> Result<Self> {
        let (named, settings) = (Device::named(device)?, Settings::new(OPTIONS.iter()));
        let blocks = vec![Block::new("", 1, Kind::Global)];
        let mut network = Self {
            model: Model { blocks, dt: 0.0, copies: 0, has_own_noise: false, seed: 0 },
            settings: settings.clone(),
            steps: 0,
            formulas: 0,
            precision: None,
            records: Records::default(),
            binding: None,
            host: named.clone().filter(|it| it.cores().is_some()).map_or_else(Device::host, Ok)?,
            device: None,
            named,
            tuning,
            step_seconds: f64::INFINITY,
            declined_steps: 0,
        };
        network.follow(settings);
        Ok(network)
    }

    pub(super) fn cores(&self) -> &Cores {
        self.host.cores().expect("it is the host")
    }

    pub(super) fn follow(&mut self, settings: Settings) {
        let number = |name| settings.number(name).expect("it is a number");
        (self.model.dt, self.model.copies) = (number("dt"), number("copies") as usize);
        (self.model.seed, self.model.has_own_noise) =
            (settings.seed(), settings.word("noise") == Some("own"));
        self.settings = settings;
    }

    /// Sets one of [`OPTIONS`] from text.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let mut settings = self.settings.clone();
        settings.set_text(name, value)?;
        if settings.differences(&self.settings).next().is_some() {
            match name {
                "dt" | "copies" => {
                    let has_rows =
                        self.model.blocks[GLOBAL].fields.iter().any(|it| it.table.shape[0] > 1);
                    require!(
                        self.model.blocks.len() == 1 && !has_rows && self.steps == 0,
                        "set `{name}` before adding a population or a table of values"
                    );
                }
                "precision" => {
                    require!(self.steps == 0, "set `precision` before the first step");
                }
                _ => {}
            }
            self.release()?;
        }
        if settings.differences(&self.settings).any(|name| ["seed", "noise"].contains(&name)) {
            self.model.blocks.iter_mut().for_each(|block| block.restart_at(self.steps));
        }
        self.follow(settings);
        Ok(())
    }

    /// Takes the values back from the device, since the plan is about to change.
    pub(super) fn release(&mut self) -> Result<()> {
        self.binding
            .as_ref()
            .map(|binding| binding.give_back(&mut self.model, self.steps))
            .transpose()?;
        self.binding = None;
        Ok(())
    }

    /// Readies it for a change that can only come before the first step.
    pub(super) fn reshape(&mut self, what: &str) -> Result<()> {
        require!(self.steps == 0, "{what} before the first step");
        self.release()?;
        self.model.blocks.iter_mut().for_each(|block| block.recent = Vec::new());
        Ok(())
    }

    fn make_way(&mut self, name: &str, size: usize) -> Result<()> {
        self.model.require_new(name)?;
        require!(
            (1..=MAX_NEURONS).contains(&size),
            "a population has from 1 to {MAX_NEURONS} neurons, not {size}"
        );
        self.reshape("add populations")
    }

    /// Adds a population of neurons.
    pub fn add_neurons(&mut self, name: &str, size: usize, model: &NeuronModel) -> Result<()> {
        self.make_way(name, size)?;
        self.model.add_neurons(name, size, model)
    }

    /// Adds sources that each fire at random, so many times a second.
    pub fn add_poisson(&mut self, name: &str, size: usize, hertz: f64) -> Result<()> {
        self.make_way(name, size)?;
        self.model.add_source(name, size, Some(hertz))
    }

    /// Adds sources that fire when [`set_spikes`](Self::set_spikes) says.
    pub fn add_spike_list(&mut self, name: &str, size: usize) -> Result<()> {
        self.make_way(name, size)?;
        self.model.add_source(name, size, None)
    }

    /// Replaces the spikes that a list has yet to fire. Times count from the network's start.
    pub fn set_spikes(&mut self, name: &str, neurons: &[u32], times: &[f64]) -> Result<()> {
        self.model.set_spikes(self.model.block_named(name)?, neurons, times, self.steps)
    }

    /// Adds a projection from a source to a target: populations, or parts such as `cells[:3200]`.
    pub fn connect(
        &mut self,
        name: &str,
        ends: [&str; 2],
        rule: Rule,
        model: &SynapseModel,
    ) -> Result<()> {
        self.model.require_new(name)?;
        let ends = [self.model.part(ends[0])?, self.model.part(ends[1])?];
        for block in ends.iter().map(|end| &self.model.blocks[end.block]) {
            require!(block.is_population(), "`{}` is not a population", block.name);
        }
        self.reshape("add projections")?;
        let (host, key, block) =
            (self.host.clone(), self.model.key(), self.model.blocks.len() as u32);
        self.model.connect(name, ends, model, |ends: &[Part; 2]| {
            let spans = ends.each_ref().map(|end| end.span.start as u32..end.span.end as u32);
            let cores = host.cores().expect("it is the host");
            Wirer { cores, key, block, spans, is_recurrent: ends[0].block == ends[1].block }
                .wire(rule)
        })
    }

    /// Gives the two ends of each synapse, counted from the starts of their parts.
    pub fn synapses(&self, name: &str, sources: &mut [u32], targets: &mut [u32]) -> Result<()> {
        let block = &self.model.blocks[self.model.block_named(name)?];
        let projection = block
            .projection()
            .ok_or_else(|| Error::InvalidArgument(format!("`{name}` is not a projection")))?;
        for length in [sources.len(), targets.len()] {
            require!(length == block.size, "`{name}` has {} synapses, not {length}", block.size);
        }
        projection
            .wiring
            .for_each(&(0..block.size), |number, ends, _| [sources[number], targets[number]] = ends)
    }

    /// How many steps are done.
    pub fn steps(&self) -> u64 {
        self.steps.into()
    }

    /// The time at which a step starts, in ms.
    pub fn time_of(&self, step: u64) -> f64 {
        step as f64 * self.model.dt
    }

    /// The time now.
    pub fn time(&self) -> f64 {
        self.time_of(self.steps())
    }

    /// The nearest number of steps to a duration.
    pub fn steps_in(&self, duration: f64) -> Result<u64> {
        require!(
            duration >= 0.0 && duration.is_finite(),
            "a duration must be finite and not negative, not {duration}"
        );
        Ok((duration / self.model.dt).round() as u64)
    }

    /// The device that it last ran on.
    pub fn device(&self) -> Option<&Device> {
        self.device.as_ref()
    }

    /// The precision that it runs in, once it has run.
    pub fn precision(&self) -> Option<Precision> {
        self.precision
    }

    pub(super) fn choose_precision(&self) -> Result<Precision> {
        let chosen = self.settings.word("precision").and_then(|word| word.parse().ok());
        let lacks_f64 = self.named.as_ref().is_some_and(|device| !device.properties().f64);
        let usual = if lacks_f64 { Precision::F32 } else { Precision::F64 };
        let precision = self.precision.filter(|_| self.steps > 0).or(chosen).unwrap_or(usual);
        self.named.iter().try_for_each(|device| device.require_f64(precision == Precision::F64))?;
        Ok(precision)
    }

    /// Puts the model's values on a device. If that fails, the model still has them.
    fn bind(&mut self, device: Device) -> Result<()> {
        let (precision, watched) = (self.choose_precision()?, self.records.watched());
        let binding = Binding::new(
            &self.model,
            &watched,
            (&device, precision),
            self.cores().level(),
            self.tuning,
            self.steps,
        )?;
        binding.keep(&mut self.model);
        (self.binding, self.device, self.precision) =
            (Some(binding), Some(device), Some(precision));
        Ok(())
    }

    fn prepare(&mut self) -> Result<()> {
        if let Some(binding) = &mut self.binding
            && binding.refresh(&self.model)?
        {
            return Ok(());
        }
        self.release()?;
        self.bind(self.named.as_ref().or(self.device.as_ref()).unwrap_or(&self.host).clone())
    }

    /// Moves to a GPU if that would pay. A network that has run for long is taken to go on as long.
    fn consider_moving(&mut self, steps_left: u64, slice: u32) -> Result<()> {
        let steps = steps_left.max(self.steps());
        let is_free = self.named.is_none() && steps > 2 * self.declined_steps;
        let Some(binding) =
            self.binding.as_ref().filter(|it| is_free && it.device.cores().is_some())
        else {
            return Ok(());
        };
        let outlook = Outlook {
            step_seconds: self.step_seconds,
            threads: self.cores().threads(),
            steps,
            slice,
        };
        self.declined_steps = steps;
        self.move_to(choice::faster_gpus(&binding.plan.layout, binding.store.precision, &outlook))
    }

    /// Goes on with the first of `devices` that can take it, or else stays where it is.
    pub fn move_to(&mut self, devices: impl IntoIterator<Item = Device>) -> Result<()> {
        for device in devices {
            self.release()?;
            match self.bind(device.clone()) {
                Ok(()) => return Ok(()),
                Err(error) => log::info!("passing over {}: {error}", device.info().selector),
            }
        }
        self.prepare()
    }

    /// Runs up to `steps` steps, for about a tenth of a second at most. Returns how many it ran.
    pub fn advance(&mut self, steps: u64) -> Result<u64> {
        require!(
            steps <= (MAX_STEPS - self.steps).into(),
            "a network runs at most {MAX_STEPS} steps, and this would make {}",
            steps.saturating_add(self.steps())
        );
        self.prepare()?;
        let (first, end, started) = (self.steps, self.steps + steps as u32, Instant::now());
        let mut seconds = 0.0;
        while self.steps < end && seconds < platform::step_seconds() {
            platform::share_thread();
            let count = self.run_slice(end - self.steps)?;
            let before = std::mem::replace(&mut seconds, started.elapsed().as_secs_f64());
            self.step_seconds = (seconds - before) / f64::from(count);
            // The first steps are slow, as they touch new memory.
            if self.steps > count {
                self.consider_moving(
                    (end - self.steps).into(),
                    count.max(end - self.steps).min(self.records.longest_slice()),
                )?;
            }
        }
        Ok((self.steps - first).into())
    }

    /// Up to `most` steps for whose spikes and samples there is room. Once a slice has begun, a lack
    /// of memory would lose them.
    fn affordable(&self, mut most: u32) -> Result<u32> {
        let each = self.binding.as_ref().map_or(0, |binding| binding.store.engine.growth());
        let bytes = |steps| each * u64::from(steps) + self.records.growth(self.model.copies, steps);
        while !platform::has_room(bytes(most)) {
            if most == 1 {
                return platform::require_memory(bytes(1)).map(|()| 1);
            }
            most /= 2;
        }
        Ok(most)
    }

    fn run_slice(&mut self, most: u32) -> Result<u32> {
        let most = most
            .min(self.sample_on_host()?)
            .min(((SLICE_SHARE * platform::step_seconds() / self.step_seconds) as u32).max(1));
        let slice = self.binding.as_ref().expect("it was prepared").plan.layout.slice;
        let most = self.affordable(most.min(slice - self.steps % slice))?;
        let binding = self.binding.as_mut().expect("it was prepared");
        let steps = self.steps..self.steps + binding.store.engine.portion(most);
        let fault = binding.run(&mut self.model, steps.clone())?;
        self.steps = steps.end;
        self.records.drain(&self.model, binding, steps.clone())?;
        let failure =
            |fault| Err(Error::InvalidArgument(format!("by {} ms, {fault}", self.time() as f32)));
        fault.map_or(Ok(steps.len() as u32), failure)
    }

    /// Runs for so many steps more.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        let mut left = steps - self.advance(steps)?;
        while left > 0 {
            left -= self.advance(left)?;
        }
        Ok(())
    }

    /// Runs for so many ms more, to the nearest step.
    pub fn run(&mut self, duration: f64) -> Result<()> {
        self.step(self.steps_in(duration)?)
    }

    /// The kernels that such a device would run, for validators.
    pub fn kernels(&mut self, device: &Properties) -> Result<Vec<Kernel>> {
        self.release()?;
        let precision = self.choose_precision()?;
        let plan =
            Plan::new(&self.model, &self.records.watched(), precision, self.cores().level())?;
        with_float!(precision, T => engine::traced::<T>(&plan.layout, device))
    }
}
