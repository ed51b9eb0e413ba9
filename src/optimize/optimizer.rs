//! An optimiser as its users hold it: from any thread, while it runs.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use zekit_checkpoint::Archive;
use zekit_compiler::ir::Kernel;
use zekit_strategies::Score;

use super::control::{Control, IDLE, Observer, REPORTING};
use super::front::{self, SharedCollector};
use super::history::History;
use super::problem::Model;
use super::setup::{Holding, Setup};
use super::{Front, Milestone, Problem, Progress, Solution, Stop, Tuning};
use crate::error::require;
use crate::platform::{self, Instant, lock};
use crate::runtime::Properties;
use crate::{Device, Error, Result};

/// What its checkpoints say that they hold.
const KIND: &str = "optimizer";

/// Rounds that no run reaches.
const NO_PAUSE: u32 = u32::MAX;

/// Searches a copy of a problem.
///
/// Any thread may call. While one runs it, [`cancel`](Self::cancel), [`best`](Self::best),
/// [`progress`](Self::progress) and [`history`](Self::history) work, in callbacks too, and the rest
/// give [`Error::Busy`](crate::Error::Busy).
pub struct Optimizer {
    holding: Mutex<Holding>,
    control: Control,
    published: Mutex<Published>,
    cancel: AtomicBool,
}

/// What others may read during a step.
struct Published {
    model: Arc<Model>,
    progress: Progress,
    best: Solution,
    history: History,
    front: Option<SharedCollector>,
}

impl Published {
    fn new(model: &Arc<Model>) -> Self {
        let (progress, best, history, front) = Default::default();
        Self { model: model.clone(), progress, best, history, front }
    }

    fn require_result(&self) -> Result<()> {
        if self.front.is_some() { Ok(()) } else { self.progress.require_best() }
    }
}

impl Optimizer {
    /// With no device, `ZEKIT_DEVICE` names one, or else the first step chooses by the job's size.
    pub fn new(device: Option<&Device>, problem: &Problem, algorithm: &str) -> Result<Self> {
        let setup = Setup::new(device, problem, algorithm)?;
        Ok(Self {
            published: Mutex::new(Published::new(&setup.model)),
            holding: Mutex::new(Holding::new(setup)),
            control: Control::default(),
            cancel: AtomicBool::new(false),
        })
    }

    /// Sets a numeric option.
    pub fn set(&self, name: &str, value: f64) -> Result<()> {
        self.claim(IDLE)?.change(|settings| settings.set(name, value))
    }

    /// Sets any option from text.
    pub fn set_text(&self, name: &str, value: &str) -> Result<()> {
        self.claim(IDLE)?.change(|settings| settings.set_text(name, value))
    }

    /// Has `observer` called after every step, on the thread that made it. It may
    /// [`save`](Self::save) the optimiser, and `Break` cancels the run.
    pub fn on_progress(&self, observer: Option<Arc<Observer>>) {
        self.control.on_progress(observer);
    }

    /// Starts again on another problem, keeping the options. If the two differ only in data, bounds,
    /// tolerance or starting points, nothing is compiled again.
    pub fn set_problem(&self, problem: &Problem) -> Result<()> {
        let mut holding = self.claim(IDLE)?;
        holding.setup.set_problem(problem)?;
        holding.is_stale = true;
        self.restart(&mut holding);
        Ok(())
    }

    /// Starts again with this schedule, which changes only the speed.
    pub fn tune(&self, tuning: Tuning) -> Result<()> {
        tuning.validate()?;
        let mut holding = self.claim(IDLE)?;
        (holding.setup.tuning, holding.is_stale) = (tuning, true);
        self.restart(&mut holding);
        Ok(())
    }

    /// Goes back to before the first step, keeping options, memory and compiled code.
    pub fn reset(&self) -> Result<()> {
        self.restart(&mut *self.claim(IDLE)?);
        Ok(())
    }

    fn restart(&self, holding: &mut Holding) {
        holding.restart();
        *lock(&self.published) = Published::new(&holding.setup.model);
        self.cancel.store(false, Relaxed);
    }

    /// Runs for about a tenth of a second, and says why the run has ended if it has.
    pub fn step(&self) -> Result<Option<Stop>> {
        let _running = self.control.begin()?;
        self.advance(NO_PAUSE)
    }

    /// Steps to the end. After a cancel, or with a larger budget, another call carries on.
    pub fn run(&self) -> Result<Stop> {
        let _running = self.control.begin()?;
        loop {
            match self.advance(NO_PAUSE)? {
                Some(Stop::Cancelled) => return Ok(Stop::Cancelled),
                Some(stop) => return lock(&self.published).require_result().map(|()| stop),
                None => {}
            }
        }
    }

    /// Steps until so many generations have finished, or says why the run has ended if it has. Unlike
    /// a budget, the pause changes nothing of the run.
    pub fn run_until(&self, generation: u64) -> Result<Option<Stop>> {
        let _running = self.control.begin()?;
        let pause = u32::try_from(generation.saturating_add(1)).unwrap_or(NO_PAUSE);
        loop {
            let stop = self.advance(pause)?;
            if stop.is_some()
                || lock(&self.holding).begun().is_some_and(|run| run.has_reached(pause))
            {
                return Ok(stop);
            }
        }
    }

    fn advance(&self, pause: u32) -> Result<Option<Stop>> {
        let stop = {
            let mut holding = lock(&self.holding);
            let stepped = holding.step(&self.cancel, pause);
            let is_cancelled = stepped.is_ok() && self.cancel.swap(false, Relaxed);
            let stop = if is_cancelled { Ok(Some(Stop::Cancelled)) } else { stepped };
            // Even a step that failed may have found something.
            self.publish(&holding, stop.clone().unwrap_or(None)).and(stop)?
        };
        if self.control.report(|| self.progress()).is_continue() || stop.is_some() {
            return Ok(stop);
        }
        Ok(Some(*lock(&self.published).progress.stop.insert(Stop::Cancelled)))
    }

    fn publish(&self, holding: &Holding, stop: Option<Stop>) -> Result<()> {
        let Some(run) = holding.run.as_ref().filter(|_| !holding.is_stale) else { return Ok(()) };
        let Published { model, progress, best, history, front } = &mut *lock(&self.published);
        let (found, design) = (run.best(), holding.setup.design());
        *front = run.front().filter(|_| !found.score.has_failed());
        let is_cut_short = stop.is_some() && found.precision == run.binding.precision;
        if is_cut_short && let Some((whole, violation)) = run.main.front_with_open_batch()? {
            (*front, progress.violation) = (Some(whole), violation);
        } else if front.is_some() {
            progress.violation = found.score.violation;
        } else if !found.score.has_failed() {
            platform::convert(&mut best.x, &found.x, |x| x)?;
            platform::convert(&mut best.constraints, &found.constraints, |g| g)?;
            (best.value, best.violation) = (model.signed(found.score.value), found.score.violation);
            (progress.best, progress.violation) = (Some(best.value), best.violation);
        }
        history.catch_up(&run.history);
        progress.migrations = run.main.migrants.migrations;
        progress.generations = run.main.rounds.saturating_sub(1).into();
        (progress.evaluations, progress.seconds, progress.stop) =
            (run.evaluations(), run.seconds, stop);
        progress.fraction = match stop {
            None | Some(Stop::Cancelled) => {
                design.limits().fraction(run.main.rounds, run.evaluations(), run.seconds)
            }
            Some(_) => 1.0,
        };
        progress.device.get_or_insert_default().clone_from(&run.binding.device.info().selector);
        progress.precision = Some(found.precision);
        progress.precision_note = Some(run.binding.note(design, found.precision));
        Ok(())
    }

    /// Hands out up to `ids.len()` points to evaluate, a row and an id each, and returns how many.
    ///
    /// There are none once the run has [stopped](Progress::stop), and none while the rest of a
    /// generation is out, as the next one needs all its results.
    pub fn ask(&self, ids: &mut [u64], points: &mut [f64]) -> Result<usize> {
        let mut holding = self.claim_for_exchange()?;
        let (count, dimensions) = (ids.len(), holding.setup.model.dimensions());
        require!(
            count.checked_mul(dimensions) == Some(points.len()),
            "{count} ids need as many points of {dimensions} coordinates, not {} coordinates in all",
            points.len()
        );
        let (run, design) = holding.bound()?;
        if self.cancel.swap(false, Relaxed) {
            return self.publish(&holding, Some(Stop::Cancelled)).map(|()| 0);
        }
        let (count, stop) = (run.ask(design, ids, points)?, run.stop(design)?);
        ids[..count].iter_mut().for_each(|id| *id += holding.first_id);
        holding.last_exchange = stop.is_none().then(Instant::now);
        self.publish(&holding, stop).map(|()| count)
    }

    /// Takes the results of points that were [asked for](Self::ask), in any order and any portions.
    /// NaN says that an evaluation failed. `constraints` has a row of declared ones for each.
    pub fn tell(&self, ids: &[u64], values: &[f64], constraints: &[f64]) -> Result<()> {
        let mut holding = self.claim_for_exchange()?;
        let (count, width) = (ids.len(), holding.setup.model.declared());
        let needed = count.saturating_mul(holding.setup.model.objectives());
        require!(values.len() == needed, "{count} ids need {needed} values, not {}", values.len());
        require!(
            count.checked_mul(width) == Some(constraints.len()),
            "{count} results need {width} declared constraints each, not {} in all",
            constraints.len()
        );
        let first_id = holding.first_id;
        let (run, design) = holding.bound()?;
        run.tell(design, (ids, first_id), values, constraints)?;
        let stop = run.stop(design)?;
        holding.last_exchange = stop.is_none().then(Instant::now);
        self.publish(&holding, stop)
    }

    fn claim_for_exchange(&self) -> Result<MutexGuard<'_, Holding>> {
        let mut holding = self.claim(IDLE)?;
        require!(
            holding.setup.model.is_asked(),
            "ask and tell are for a problem that has no objective"
        );
        if let Holding { run: Some(run), last_exchange: Some(last), .. } = &mut *holding {
            let earlier = std::mem::replace(last, Instant::now());
            run.seconds += last.duration_since(earlier).as_secs_f64();
        }
        Ok(holding)
    }

    /// Rows of up to `most` points for other searches: the best, in order, or with several objectives
    /// some that are spread over the front.
    pub fn send_migrants(&self, most: usize) -> Result<Vec<f64>> {
        let mut holding = self.claim(IDLE)?;
        let run = holding.run.as_mut().filter(|run| run.main.has_begun());
        run.map_or(Ok(Vec::new()), |run| run.main.emigrants(most))
    }

    /// Takes rows of points from other searches. They are evaluated before the next generation, and
    /// the good ones take the places of the worst.
    pub fn receive_migrants(&self, points: &[f64]) -> Result<()> {
        let Holding { setup, run, .. } = &mut *self.claim(IDLE)?;
        setup.model.problem.check_points("migrant", points)?;
        let Some(run) = run.as_mut().filter(|run| run.main.has_begun()) else {
            let advice = "migrants need a run that has begun: before that, set starting points";
            return Err(Error::InvalidArgument(advice.into()));
        };
        run.main.migrants.receive(points)?;
        lock(&self.published).progress.migrations = run.main.migrants.migrations;
        Ok(())
    }

    /// One front from those of several searches of its problem. Each of their points has a row of
    /// `x`, a row of `values` and a violation.
    pub fn merge_fronts(&self, x: &[f64], values: &[f64], violations: &[f64]) -> Result<Front> {
        let model = lock(&self.published).model.clone();
        front::merge(&model, x, values, violations)
    }

    /// Ends the run that is going on, or else the next one.
    pub fn cancel(&self) {
        self.cancel.store(true, Relaxed);
    }

    /// The best point as of the last step: a feasible one if any was found, and otherwise the one
    /// that misses its constraints by least.
    pub fn best(&self) -> Result<Solution> {
        let Published { model, progress, best, .. } = &*lock(&self.published);
        require!(
            model.objectives() == 1,
            "with several objectives there is no one best point: ask for the front"
        );
        progress.require_best()?;
        Ok(Solution {
            x: platform::copied(&best.x)?,
            constraints: platform::copied(&best.constraints)?,
            ..*best
        })
    }

    /// The result of a run with several objectives, as of the last generation. With one objective,
    /// it has just the best point.
    pub fn front(&self) -> Result<Front> {
        let published = lock(&self.published);
        published.require_result()?;
        let Some(front) = published.front.clone() else {
            let Solution { ref x, value, violation, .. } = published.best;
            return Ok(Front { x: platform::copied(x)?, values: vec![value], violation });
        };
        drop(published);
        lock(&front).front()
    }

    /// How far the run had come at its last step.
    pub fn progress(&self) -> Progress {
        lock(&self.published).progress.clone()
    }

    /// The generations that improved the best feasible value, the first and the last included. Past
    /// 16,384 of them, the older ones are thinned out.
    pub fn history(&self) -> Vec<Milestone> {
        let Published { model, progress, history, .. } = &*lock(&self.published);
        let score = |best| Score { value: model.signed(best), violation: progress.violation };
        let mut all = history
            .clone()
            .ending_with(progress.evaluations, progress.best.map_or(Score::FAILED, score));
        all.iter_mut().for_each(|milestone| milestone.value = model.signed(milestone.value));
        all
    }

    /// A copy of its problem.
    pub fn problem(&self) -> Problem {
        lock(&self.published).model.problem.clone()
    }

    /// A checkpoint of the whole run and its options.
    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.archive()?.to_bytes()?)
    }

    /// Writes a checkpoint. If that fails or the process dies, the file is as it was.
    pub fn save_file(&self, path: &Path) -> Result<()> {
        Ok(self.archive()?.write_file(path)?)
    }

    fn archive(&self) -> Result<Archive<'static>> {
        let mut archive = Archive::new(KIND);
        self.claim(REPORTING)?.save(&mut archive).map(|()| archive)
    }

    /// Takes up the run of a checkpoint of the same problem and algorithm, from any device. Options
    /// that were set on this optimiser stay, and the rest are the checkpoint's. A refusal changes nothing.
    pub fn restore(&self, checkpoint: &[u8]) -> Result<()> {
        let mut holding = self.claim(IDLE)?;
        let mut restored = holding.restored(&mut Archive::from_bytes(KIND, checkpoint)?)?;
        let Holding { setup, run, .. } = &mut restored;
        let stop = run.as_mut().map(|run| run.stop(setup.design())).transpose()?;
        *holding = restored;
        *lock(&self.published) = Published::new(&holding.setup.model);
        self.publish(&holding, stop.flatten())
    }

    /// As [`restore`](Self::restore), from a file.
    pub fn restore_file(&self, path: &Path) -> Result<()> {
        self.restore(&Archive::read_file(path)?)
    }

    /// The kernels that this run would load on a GPU with these properties.
    pub fn kernels(&self, device: &Properties) -> Result<Vec<Kernel>> {
        self.claim(IDLE)?.setup.design().kernels(device)
    }

    fn claim(&self, tolerated: u8) -> Result<MutexGuard<'_, Holding>> {
        self.control.claim(&self.holding, tolerated)
    }
}
