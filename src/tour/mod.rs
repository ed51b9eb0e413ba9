//! The shortest round trip through some cities, by a MAX-MIN ant colony with local search.
//!
//! ```
//! use zekit::tour::{Cities, Colony, Metric};
//!
//! let corners = [0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0];
//! let colony = Colony::new(None, Cities::from_points(&corners, 2, Metric::Euclidean)?);
//! colony.run()?;
//! assert_eq!(colony.best()?.length, 4.0);
//! # Ok::<(), zekit::Error>(())
//! ```

mod ants;
mod atlas;
mod cities;
mod metric;
mod neighbours;
mod options;
mod run;
mod tariff;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub use cities::{Cities, MAX_CITIES};
pub use metric::Metric;
pub use options::options;

use crate::error::require;
use crate::optimize::control::{Control, IDLE, Observer};
use crate::optimize::{Progress, Stop};
use crate::options::Settings;
use crate::platform::lock;
use crate::{Device, Error, Result};
use run::Run;

/// A round trip.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// Every city once, from city 0.
    pub order: Vec<u32>,
    /// With the way back to city 0.
    pub length: f64,
}

/// Searches for the shortest tour, with the budgets of an [`Optimizer`](crate::optimize::Optimizer).
///
/// Any thread may call. While one runs it, [`cancel`](Self::cancel), [`best`](Self::best) and
/// [`progress`](Self::progress) work, in the observer too, and the rest give [`Error::Busy`].
pub struct Colony {
    cities: Cities,
    device: Option<Device>,
    holding: Mutex<Holding>,
    control: Control,
    published: Mutex<(Progress, Option<Tour>)>,
    cancel: AtomicBool,
}

struct Holding {
    settings: Settings,
    lanes: Option<u32>,
    run: Option<Run>,
}

impl Colony {
    /// With no device, `ZEKIT_DEVICE` names one, or else the first step chooses by the job's size.
    pub fn new(device: Option<&Device>, cities: Cities) -> Self {
        let holding = Holding { settings: Settings::new(options()), lanes: None, run: None }.into();
        let (control, published, cancel) = Default::default();
        Self { cities, device: device.cloned(), holding, control, published, cancel }
    }

    /// What it visits.
    pub fn cities(&self) -> &Cities {
        &self.cities
    }

    /// Sets one of the [`options`] that is a number.
    pub fn set(&self, name: &str, value: f64) -> Result<()> {
        self.change(|settings| settings.set(name, value))
    }

    /// Sets any of the [`options`] from text.
    pub fn set_text(&self, name: &str, value: &str) -> Result<()> {
        self.change(|settings| settings.set_text(name, value))
    }

    fn change(&self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
        let mut holding = self.control.claim(&self.holding, IDLE)?;
        let mut settings = holding.settings.clone();
        change(&mut settings)?;
        for name in holding.settings.differences(&settings).filter(|_| holding.run.is_some()) {
            require!(
                options::BUDGETS.contains(&name),
                "`{name}` cannot change once a run has begun: reset the colony first"
            );
        }
        holding.settings = settings;
        Ok(())
    }

    /// Has `observer` called after every step, on the thread that made it. `Break` cancels the run.
    pub fn on_progress(&self, observer: Option<Arc<Observer>>) {
        self.control.on_progress(observer);
    }

    /// Starts again with each ant on up to this many work-items of a kernel, even on the CPU. That
    /// changes only the speed.
    pub fn tune(&self, lanes: u32) -> Result<()> {
        require!(lanes.is_power_of_two(), "an ant's lanes must be a power of two, not {lanes}");
        self.control.claim(&self.holding, IDLE)?.lanes = Some(lanes);
        self.reset()
    }

    /// Goes back to before the first step, keeping the options.
    pub fn reset(&self) -> Result<()> {
        let mut holding = self.control.claim(&self.holding, IDLE)?;
        (holding.run, *lock(&self.published)) = Default::default();
        self.cancel.store(false, Relaxed);
        Ok(())
    }

    /// Runs for about a tenth of a second, and says why the run has ended if it has.
    pub fn step(&self) -> Result<Option<Stop>> {
        let _running = self.control.begin()?;
        self.advance()
    }

    /// Steps to the end. After a cancel, or with a larger budget, another call carries on.
    pub fn run(&self) -> Result<Stop> {
        let _running = self.control.begin()?;
        loop {
            match self.advance()? {
                Some(Stop::Cancelled) => return Ok(Stop::Cancelled),
                Some(stop) => return self.best().map(|_| stop),
                None => {}
            }
        }
    }

    fn advance(&self) -> Result<Option<Stop>> {
        let stop = if self.cancel.load(Relaxed) { None } else { self.work()? };
        let stop = if self.cancel.swap(false, Relaxed) { Some(Stop::Cancelled) } else { stop };
        lock(&self.published).0.stop = stop;
        let flow = self.control.report(|| self.progress());
        let stop = stop.or(flow.is_break().then_some(Stop::Cancelled));
        lock(&self.published).0.stop = stop;
        Ok(stop)
    }

    fn work(&self) -> Result<Option<Stop>> {
        let Holding { settings, lanes, run } = &mut *lock(&self.holding);
        let run = match run {
            Some(run) => run,
            None => run.insert(Run::new(&self.cities, self.device.as_ref(), settings, *lanes)?),
        };
        let stepped = run.step(&self.cities, settings, &self.cancel);
        // Even a step that failed may have found something.
        *lock(&self.published) = (run.progress(settings), run.best.clone());
        stepped
    }

    /// Ends the run that is going on, or else the next one.
    pub fn cancel(&self) {
        self.cancel.store(true, Relaxed);
    }

    /// The shortest tour as of the last step.
    pub fn best(&self) -> Result<Tour> {
        let why = match &lock(&self.published).1 {
            Some(tour) if tour.length.is_finite() => return Ok(tour.clone()),
            Some(_) => "no tour was found that avoids every infinite distance",
            None => "no tour has been built yet",
        };
        Err(Error::NoValidPoint(why.into()))
    }

    /// How far the run had come at its last step. An evaluation is one ant's tour.
    pub fn progress(&self) -> Progress {
        lock(&self.published).0.clone()
    }
}
