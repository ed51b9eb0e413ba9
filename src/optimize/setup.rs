//! What an optimiser holds: a problem, options, and the run that they have led to.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use zekit_checkpoint::{Archive, Damage};

use super::binding::{Binding, Design, Terms};
use super::options::{MAX_POPULATION, require_suited};
use super::problem::{Callback, Model};
use super::run::Run;
use super::{Algorithm, Precision, Problem, Stop, Tuning};
use crate::error::require;
use crate::options::Settings;
use crate::platform::Instant;
use crate::{Device, Error, Result};

/// All that a run is made from, owned.
#[derive(Clone)]
pub(super) struct Setup {
    pub model: Arc<Model>,
    algorithm: &'static Algorithm,
    settings: Settings,
    /// Of the three above.
    terms: Terms,
    pub tuning: Tuning,
    named: Option<Device>,
}

impl Setup {
    pub fn new(device: Option<&Device>, problem: &Problem, algorithm: &str) -> Result<Self> {
        let algorithm = Algorithm::for_objectives(algorithm, problem.objectives())?;
        let model = model(problem, device)?;
        let (settings, named) = (Settings::new(algorithm.options()), Device::named(device)?);
        let terms = Terms::new(&model, algorithm, &settings);
        Ok(Self { model, algorithm, settings, terms, tuning: Tuning::default(), named })
    }

    pub fn set_problem(&mut self, problem: &Problem) -> Result<()> {
        let (old, new) = (self.model.objectives(), problem.objectives());
        require!(old == new, "the new problem has {new} objectives, and the optimiser's has {old}");
        self.model = model(problem, None)?;
        self.terms = Terms::new(&self.model, self.algorithm, &self.settings);
        Ok(())
    }

    fn with(&self, settings: Settings) -> Self {
        Self { terms: Terms::new(&self.model, self.algorithm, &settings), settings, ..self.clone() }
    }

    pub fn design(&self) -> Design<'_> {
        let Self { ref model, algorithm, ref settings, ref terms, tuning, ref named } = *self;
        Design { model, algorithm, settings, terms, tuning, named: named.as_ref() }
    }

    fn identify(&self, archive: &mut Archive) -> Result<()> {
        archive.check_text("algorithm", self.algorithm.name)?;
        archive.within("problem", |archive| self.model.identify(archive))
    }

    /// An option that shapes the state, and that differs in `other` from what a run was made with.
    fn conflict(
        &self,
        other: &Settings,
        (precision, is_narrowed, population): Shape,
    ) -> Option<&'static str> {
        self.settings.differences(other).find(|&name| {
            match (name, self.algorithm.has_population()) {
                ("population", true) => {
                    other.whole(name).is_some_and(|asked| asked != u64::from(population))
                }
                ("precision", _) => match other.word(name).and_then(|word| word.parse().ok()) {
                    Some(asked) => is_narrowed || precision != asked,
                    None => precision != Precision::F64,
                },
                _ => self.algorithm.freezes(name),
            }
        })
    }
}

fn model(problem: &Problem, device: Option<&Device>) -> Result<Arc<Model>> {
    let model = Model::new(problem)?;
    if let (Some(device), Some(Callback::Device(_, own, _))) = (device, model.callback()) {
        require!(device.is(own), "the objective works on the buffers of another device");
    }
    Ok(Arc::new(model))
}

pub(super) struct Holding {
    pub setup: Setup,
    pub run: Option<Run>,
    /// Whether the run, which has not begun, must be made again before it does. Until then it keeps
    /// its device open, and with that the compiled kernels.
    pub is_stale: bool,
    /// When the caller last asked or told, since its time between the two counts.
    pub last_exchange: Option<Instant>,
    /// Added to the run's ids, so that a late result of an earlier run fits no point of this one.
    pub first_id: u64,
}

impl Holding {
    pub fn new(setup: Setup) -> Self {
        Self { setup, run: None, is_stale: false, last_exchange: None, first_id: 0 }
    }

    pub fn begun(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.main.has_begun())
    }

    pub fn restart(&mut self) {
        if let Some(run) = &mut self.run {
            self.first_id += run.issued();
            run.restart();
        }
        self.last_exchange = None;
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
        let mut settings = self.setup.settings.clone();
        change(&mut settings)?;
        require_suited(&settings, self.setup.model.objectives())?;
        match self.begun() {
            Some(run) => {
                if let Some(name) = self.setup.conflict(&settings, shape(&run.binding)) {
                    return Err(Error::InvalidArgument(format!(
                        "`{name}` cannot change once a run has begun: reset the optimiser first"
                    )));
                }
            }
            None => {
                self.is_stale |= self
                    .setup
                    .settings
                    .differences(&settings)
                    .any(|name| self.setup.algorithm.freezes(name));
                // Part of a first population may have been made with the old options.
                self.restart();
            }
        }
        self.setup = self.setup.with(settings);
        Ok(())
    }

    /// The run, made if need be so that it is the one that the options ask for.
    pub fn bound(&mut self) -> Result<(&mut Run, Design<'_>)> {
        let design = self.setup.design();
        if self.begun().is_none() {
            let binding = design.binding()?;
            let old =
                self.run.take_if(|run| self.is_stale || shape(&run.binding) != shape(&binding));
            let _device = old.map(|run| run.binding.device);
            if self.run.is_none() {
                (self.run, self.is_stale) = (Some(design.start(binding)?), false);
            }
        }
        Ok((self.run.as_mut().expect("it has begun, or was just made"), design))
    }

    pub fn step(&mut self, cancel: &AtomicBool, pause: u32) -> Result<Option<Stop>> {
        require!(
            !self.setup.model.is_asked(),
            "the problem has no objective: add one, or use ask and tell"
        );
        let (run, design) = self.bound()?;
        match run.step(design, cancel, pause) {
            // Some drivers find that memory is short only when it is first used.
            Err(Error::OutOfMemory(_))
                if design.is_automatic()
                    && !run.main.has_begun()
                    && run.binding.device.cores().is_none() =>
            {
                *run = Run::new(design, design.binding()?)?;
                run.step(design, cancel, pause)
            }
            outcome => outcome,
        }
    }

    /// Describes the optimiser to a checkpoint.
    pub fn save(&mut self, archive: &mut Archive) -> Result<()> {
        self.setup.identify(archive)?;
        archive.text("options", &mut self.setup.settings.to_string())?;
        let Some(run) = self.run.as_mut().filter(|run| run.main.has_begun()) else { return Ok(()) };
        exchange_binding(archive, &mut shape(&run.binding))?;
        archive.number("first_id", &mut self.first_id)?;
        run.exchange(self.setup.design(), archive)
    }

    /// The optimiser that a checkpoint describes, with the options that were set on this one.
    pub fn restored(&self, archive: &mut Archive) -> Result<Self> {
        self.setup.identify(archive)?;
        let mut options = String::new();
        archive.text("options", &mut options)?;
        let saved = self.setup.with(Settings::parse(self.setup.algorithm.options(), &options)?);
        require_suited(&saved.settings, saved.model.objectives())?;
        let mut holding = Self::new(saved.with(self.setup.settings.over(&saved.settings)));
        holding.first_id = self.first_id + self.run.as_ref().map_or(0, Run::issued);
        if !archive.contains("population") {
            return Ok(holding);
        }
        let mut shape = (Precision::F64, false, 0);
        exchange_binding(archive, &mut shape)?;
        archive.number_in("first_id", &mut holding.first_id, ..1 << 62)?;
        if let Some(name) = saved.conflict(&holding.setup.settings, shape) {
            let [there, here] = [&saved, &holding.setup].map(|setup| setup.settings.text(name));
            return Err(archive
                .refusal(name, format!("is {there}, but here it is set to {here}"))
                .into());
        }
        let design = holding.setup.design();
        let mut run = design.start(design.rebinding(shape.0, shape.1, shape.2)?)?;
        run.exchange(design, archive)?;
        holding.run = Some(run);
        Ok(holding)
    }
}

/// A run's precision, whether that is narrowed, and its population.
type Shape = (Precision, bool, u32);

fn shape(binding: &Binding) -> Shape {
    (binding.precision, binding.is_narrowed, binding.population)
}

fn exchange_binding(archive: &mut Archive, shape: &mut Shape) -> Result<(), Damage> {
    archive.choice("precision", &mut shape.0, &Precision::ALL.map(|it| (it.name(), it)))?;
    archive.flag("finishes_in_f64", &mut shape.1)?;
    archive.number_in("population", &mut shape.2, 1..=MAX_POPULATION as u32)
}
