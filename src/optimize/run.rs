//! A run that has its device: the main search, and then perhaps a polish.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use zekit_checkpoint::Archive;

use super::binding::{Binding, Design};
use super::budget::{Clock, Limits};
use super::front::SharedCollector;
use super::history::History;
use super::problem::Model;
use super::track::{Found, Orders, Track};
use super::{Precision, Stop, search};
use crate::error::require;
use crate::platform::{self, Instant};
use crate::{Device, Error, Result};

/// The numbers of a polish's evaluations begin here, and so stay exact in a double.
const POLISH_NUMBERS: u64 = 1 << 52;
/// Results that `tell` makes room for before it has checked their ids.
const RESERVED_PLACES: usize = 4096;

pub(super) struct Run {
    model: Arc<Model>,
    pub binding: Binding,
    pub main: Track,
    /// The polish of the main search's result, and where it started, until that search goes on.
    polish: Option<(Track, Vec<f64>)>,
    /// The best point of earlier polishes, and their evaluations.
    polished: Option<Found>,
    retired: u64,
    pub history: History,
    pub seconds: f64,
}

impl Run {
    pub fn new(design: Design<'_>, binding: Binding) -> Result<Self> {
        design.model.require_memory_to_compile()?;
        let (model, main) = (design.model.clone(), design.track(&binding)?);
        Ok(Self {
            model,
            binding,
            main,
            polish: None,
            polished: None,
            retired: 0,
            history: History::default(),
            seconds: 0.0,
        })
    }

    pub fn restart(&mut self) {
        self.main.restart();
        (self.polish, self.polished, self.retired, self.history, self.seconds) = Default::default();
    }

    pub fn evaluations(&self) -> u64 {
        let polish = self.polish.as_ref().map_or(0, |(track, _)| track.evaluations());
        self.main.evaluations() + self.retired + polish
    }

    /// Evaluations that are finished or were handed out.
    pub fn issued(&self) -> u64 {
        self.main.issued()
            + self.retired
            + self.polish.as_ref().map_or(0, |(track, _)| track.issued())
    }

    /// The result so far. A value from f64 replaces one from f32, even if that looked better.
    pub fn best(&self) -> &Found {
        let latest = self
            .polish
            .as_ref()
            .map(|(track, _)| &track.best)
            .filter(|best| !best.score.has_failed());
        let first = latest.filter(|_| self.binding.is_narrowed).unwrap_or(&self.main.best);
        let others = latest.into_iter().chain(&self.polished);
        others.fold(first, |best, other| if other.score.beats(best.score) { other } else { best })
    }

    /// With several objectives, where the result is.
    pub fn front(&self) -> Option<SharedCollector> {
        let finished =
            self.polish.as_ref().map(|(track, _)| track).filter(|it| !it.best.score.has_failed());
        Some(finished.unwrap_or(&self.main).frontier.as_ref()?.collector.clone())
    }

    fn main_limits(&self, design: Design<'_>) -> Limits {
        let mut limits = design.limits();
        if design.polishes(self.binding.is_narrowed) {
            limits = limits.before_polish(&self.model, self.binding.population);
        }
        limits.evaluations = limits.evaluations.saturating_sub(self.retired);
        limits
    }

    fn polish_limits(&self, design: Design<'_>) -> Limits {
        design.limits().for_polish(&self.model, self.main.issued() + self.retired)
    }

    /// Why the run has ended, or else `None`, with the track that is to go on made ready.
    pub fn stop(&mut self, design: Design<'_>) -> Result<Option<Stop>> {
        let Some(cause) = self.main.stop(&self.main_limits(design), self.seconds) else {
            self.retire_polish();
            return Ok(None);
        };
        let (limits, is_narrowed) = (self.polish_limits(design), self.binding.is_narrowed);
        let is_final = self.main.best.score.has_failed() || (cause == Stop::Target && !is_narrowed);
        if !is_final && design.polishes(is_narrowed) && limits.evaluations > 0 {
            if self.polish.is_none() {
                let start = match self.front() {
                    Some(front) => platform::lock(&front).front()?.x,
                    None => platform::copied(&self.main.best.x)?,
                };
                // Only a whole front is of any use.
                if (start.len() / self.model.dimensions()) as u64 <= limits.evaluations {
                    self.polish = Some(self.new_polish(design, start)?);
                }
            }
            if self
                .polish
                .as_ref()
                .is_some_and(|(track, _)| track.stop(&limits, self.seconds).is_none())
            {
                return Ok(None);
            }
        }
        // The polish may have met a target or a constraint that the search had not, or the reverse.
        let best = self.best().score;
        Ok(Some(match cause {
            _ if limits.is_on_target(best) => Stop::Target,
            Stop::Target => Stop::Stall,
            Stop::Converged if best.violation != 0.0 => Stop::Stall,
            cause => cause,
        }))
    }

    fn new_polish(&self, design: Design<'_>, start: Vec<f64>) -> Result<(Track, Vec<f64>)> {
        let (device, precision) = match self.binding.is_narrowed {
            true => (Device::host()?, Precision::F64),
            false => (self.binding.device.clone(), self.binding.precision),
        };
        // A front is only evaluated again.
        let search = match self.model.objectives() {
            1 => search::polish(&self.model, precision, design.settings.seed(), &start)?,
            _ => search::given(&self.model, &start)?,
        };
        Ok((
            Track::new(
                &self.model,
                search,
                (&device, precision),
                (self.model.free as u32 + 1, false),
                true,
            )?,
            start,
        ))
    }

    fn retire_polish(&mut self) {
        let Some((track, _)) = self.polish.take() else { return };
        self.retired += track.issued();
        if track.frontier.is_none()
            && self.polished.as_ref().is_none_or(|best| track.best.score.beats(best.score))
        {
            self.polished = Some(track.best);
        }
    }

    fn track(&mut self, design: Design<'_>, is_polish: bool) -> (&mut Track, Orders<'_>) {
        let (limits, elsewhere) = match is_polish {
            true => (self.polish_limits(design), self.main.evaluations() + self.retired),
            false => (self.main_limits(design), self.retired),
        };
        let track =
            self.polish.as_mut().filter(|_| is_polish).map_or(&mut self.main, |(track, _)| track);
        (
            track,
            Orders {
                limits,
                moves: design.moves(),
                history: &mut self.history,
                elsewhere,
                pause: u32::MAX,
            },
        )
    }

    /// Whether the main search has finished so many rounds, and is to go on.
    pub fn has_reached(&self, rounds: u32) -> bool {
        self.polish.is_none() && self.main.rounds >= rounds
    }

    /// Runs for about a tenth of a second, unless it has ended, is cancelled or has reached `pause`.
    pub fn step(
        &mut self,
        design: Design<'_>,
        cancel: &AtomicBool,
        pause: u32,
    ) -> Result<Option<Stop>> {
        if self.stop(design)?.is_none() && !cancel.load(Relaxed) && !self.has_reached(pause) {
            let (spent, is_polish) = (self.seconds, self.polish.is_some());
            let (track, mut orders) = self.track(design, is_polish);
            if !is_polish {
                orders.pause = pause;
            }
            let (limit, needs_result) = (orders.limits.seconds - spent, track.evaluations() == 0);
            let clock = Clock {
                start: Instant::now(),
                seconds: platform::step_seconds(),
                limit,
                needs_result,
                cancel,
            };
            let advanced = track.advance(&mut orders, &clock);
            self.seconds += clock.start.elapsed().as_secs_f64();
            advanced?;
        }
        self.stop(design)
    }

    /// Hands out as many points as fit and await a result, and returns how many that is.
    pub fn ask(
        &mut self,
        design: Design<'_>,
        ids: &mut [u64],
        points: &mut [f64],
    ) -> Result<usize> {
        // A device's error, or a lack of memory, may have kept the last `tell` from ending its
        // generation.
        for is_polish in [false, true].into_iter().take(1 + usize::from(self.polish.is_some())) {
            let (track, mut orders) = self.track(design, is_polish);
            track.review(&mut orders)?;
        }
        if self.stop(design)?.is_some() {
            return Ok(0);
        }
        let first = if self.polish.is_some() { POLISH_NUMBERS + self.retired } else { 0 };
        let (track, orders) = self.track(design, self.polish.is_some());
        let count = track.ask(&orders, ids, points)?;
        ids[..count].iter_mut().for_each(|id| *id += first);
        Ok(count)
    }

    /// Takes every result, or none of them.
    pub fn tell(
        &mut self,
        design: Design<'_>,
        (ids, first_id): (&[u64], u64),
        values: &[f64],
        constraints: &[f64],
    ) -> Result<()> {
        let place = |id: u64| match (&self.polish, id.checked_sub(POLISH_NUMBERS + self.retired)) {
            (Some((track, _)), Some(number)) => Some((true, track.awaited(number)?)),
            _ => Some((false, self.main.awaited(id)?)),
        };
        let mut places = Vec::with_capacity(ids.len().min(RESERVED_PLACES));
        for (given, &id) in ids.iter().enumerate() {
            let found = id.checked_sub(first_id).and_then(place);
            require!(
                found.is_some(),
                "no point with the id {id} awaits a result: it has one already, or was never asked for"
            );
            platform::reserve(&mut places, 1)?;
            places.extend(found.map(|place| (place, given)));
        }
        places.sort_unstable();
        for pair in places.windows(2) {
            require!(pair[0].0 != pair[1].0, "the id {} is given twice", ids[pair[0].1]);
        }
        let (objectives, width) = (self.model.objectives(), self.model.declared());
        for part in places.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (track, mut orders) = self.track(design, part[0].0.0);
            track.prepare()?;
            // Results often come back in the order in which they were asked for.
            for run in part.chunk_by(|a, b| (a.0.1 + 1, a.1 + 1) == (b.0.1, b.1)) {
                let ((_, row), given) = run[0];
                let (values, constraints) =
                    (&values[given * objectives..], &constraints[given * width..]);
                track.results.settle_all(row..row + run.len(), values, constraints);
            }
            match track.review(&mut orders) {
                // The results are taken, and the next `ask` reviews them again.
                Err(Error::OutOfMemory(_)) => {}
                reviewed => reviewed?,
            }
        }
        Ok(())
    }

    pub fn exchange(&mut self, design: Design<'_>, archive: &mut Archive) -> Result<()> {
        archive.number_in("seconds", &mut self.seconds, 0.0..f64::INFINITY)?;
        archive.within("history", |archive| self.history.exchange(archive))?;
        archive.within("main", |archive| self.main.exchange(archive))?;
        archive.number_in("retired_evaluations", &mut self.retired, ..POLISH_NUMBERS)?;
        if archive.is_restoring() && archive.contains("polished.x") {
            let precision =
                if self.binding.is_narrowed { Precision::F64 } else { self.binding.precision };
            self.polished = Some(Found::none(&self.model, precision)?);
        }
        if let Some(polished) = &mut self.polished {
            archive.within("polished", |archive| polished.exchange(archive))?;
        }
        if archive.is_restoring() && archive.contains("polish_start") {
            let (mut start, dimensions) = (Vec::new(), self.model.dimensions());
            archive.vector("polish_start", &mut start)?;
            archive.require(
                "polish_start",
                !start.is_empty() && start.len().is_multiple_of(dimensions),
            )?;
            self.polish = Some(self.new_polish(design, start)?);
        }
        if let Some((track, start)) = &mut self.polish {
            archive.array("polish_start", start)?;
            archive.within("polish", |archive| track.exchange(archive))?;
        }
        Ok(())
    }
}
