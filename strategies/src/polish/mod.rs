//! A local finish: sequential quadratic programming with BFGS and finite differences.

mod descent;
mod line;
mod metric;
mod model;
mod neighbours;
mod noise;
mod quadratic;
mod slopes;

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::math::Function;

use crate::candidate::{Candidate, Row, append};
use crate::{Allowance, Outcomes, Random, Score, Space, Strategy};
use line::Line;
pub(crate) use metric::Metric;
use neighbours::Neighbours;
use slopes::Slopes;

const STREAM: u32 = 0x706f_6c69;
/// How much of an axis a step may cross before anything is known of the curvature.
const REACH: f64 = 0.25;
const MOST_PROJECTIONS: u32 = 10;
/// How many points it tries around a start that failed.
const RESCUES: u32 = 32;

/// What the next batch is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Start,
    Slopes,
    Line,
    Noise,
    /// Steps onto the feasible side of constraints that are just missed.
    Projection,
    Neighbours,
    /// The point that joins the changes of all the better neighbours.
    Combination,
    /// Random steps, for a caller that goes on after the end.
    Wandering,
}

const STAGES: [(&str, Stage); 8] = [
    ("start", Stage::Start),
    ("slopes", Stage::Slopes),
    ("line", Stage::Line),
    ("noise", Stage::Noise),
    ("projection", Stage::Projection),
    ("neighbours", Stage::Neighbours),
    ("combination", Stage::Combination),
    ("wandering", Stage::Wandering),
];

/// Descends from one point to the nearest local minimum. `docs/auto.md` describes it.
pub struct Polish {
    space: Space,
    random: Random,
    stage: Stage,
    /// Where it stands, which may be infeasible although a feasible point is known.
    centre: Candidate,
    best: Candidate,
    slopes: Slopes,
    metric: Metric,
    line: Line,
    neighbours: Neighbours,
    multipliers: Vec<f64>,
    /// The last step and the Lagrangian's gradient before it, until the metric has learnt from them.
    lesson: Vec<f64>,
    /// Whether the metric is yet to be guessed.
    needs_metric: bool,
    /// Whether the line follows the slopes alone, because the metric's led nowhere.
    is_plain: bool,
    /// Whether it measures each axis's scale at the start, and finds a feasible point early.
    is_careful: bool,
    /// Whether the budget allows only a few more steps.
    is_hurried: bool,
    /// Whether the descent ends with this projection.
    is_last: bool,
    /// The objective's noise as last measured, or 0.
    noise: f64,
    /// That of the probes for noise, in steps of the finite differences.
    spacing: f64,
    /// What the last step took off the merit, and what all have.
    gain: f64,
    total_gain: f64,
    iterations: u64,
    /// How many times in a row it got nowhere.
    setbacks: u32,
    /// Batches in this projection or wandering, or polls that found better neighbours.
    count: u32,
}

impl Polish {
    /// A search whose first batch is `start`, which is brought within the bounds.
    pub fn new(space: &Space, start: &[f64]) -> Self {
        let space = Space { starts: Vec::new(), axes: space.axes.clone(), ..*space };
        let mut polish = Self {
            random: Random::new(space.seed, STREAM, space.level),
            stage: Stage::Start,
            centre: Candidate::new(&space),
            best: Candidate::new(&space),
            slopes: Slopes::new(&space),
            metric: Metric::new(space.dimensions()),
            line: Line::new(&space),
            neighbours: Neighbours::new(&space),
            multipliers: vec![0.0; space.constraints()],
            lesson: Vec::new(),
            needs_metric: true,
            is_plain: false,
            is_careful: true,
            is_hurried: false,
            is_last: false,
            noise: 0.0,
            spacing: 0.0,
            gain: 0.0,
            total_gain: 0.0,
            iterations: 0,
            setbacks: 0,
            count: 0,
            space,
        };
        polish.restart(start, None, true);
        polish
    }

    /// The most memory that it may come to need, its batches included.
    pub fn bytes(space: &Space) -> u64 {
        let (n, m) = (space.dimensions() as u64, space.constraints() as u64);
        let active = if space.dimensions() <= metric::MOST_DENSE { n } else { m.min(n) };
        let rows = (2 * n).clamp(noise::PROBES as u64, space.batch_rows() as u64);
        let vectors = 32 + m + 3 * active + rows;
        8 * (vectors.saturating_mul(n + 16) + 16 * m + Metric::numbers(space.dimensions()))
    }

    /// Begins again from `start`, with what an earlier search learnt of the curvature.
    pub(crate) fn restart(&mut self, start: &[f64], metric: Option<&Metric>, is_careful: bool) {
        for ((value, &axis), &start) in
            self.centre.point.iter_mut().zip(&self.space.axes).zip(start)
        {
            let snapped = axis.snap(start);
            *value =
                if axis.is_continuous() { self.space.representable(axis, start) } else { snapped };
        }
        self.centre.score = Score::FAILED;
        self.best.set(self.centre.row());
        self.needs_metric = metric.is_none();
        if let Some(metric) = metric {
            self.metric.clone_from(metric);
        }
        (self.is_careful, self.slopes.is_central) = (is_careful, is_careful && metric.is_none());
        self.neighbours.reset();
        self.line.forget_weights();
        self.multipliers.fill(0.0);
        (self.noise, self.gain, self.total_gain, self.iterations) = (0.0, 0.0, 0.0, 0);
        self.stage = Stage::Start;
    }

    pub(crate) fn best(&self) -> &Candidate {
        &self.best
    }

    pub(crate) fn metric(&self) -> &Metric {
        &self.metric
    }

    /// Where it stands and how it is getting on, if it has just taken a step or planned one.
    pub(crate) fn outlook(&self) -> Option<Outlook<'_>> {
        let has_stepped =
            self.stage == Stage::Slopes && !self.lesson.is_empty() && !self.slopes.has_begun();
        (has_stepped || self.stage == Stage::Line && self.line.tries == 0).then_some(Outlook {
            point: &self.centre.point,
            merit: if self.line.is_appeasing() { f64::INFINITY } else { self.line.merit },
            pace: if has_stepped { 1.5 * self.gain } else { self.gain - 0.5 * self.line.slope },
            iterations: self.iterations,
            is_struggling: self.setbacks > 0,
        })
    }

    /// Begins again from a point that has been evaluated.
    pub(crate) fn resume(&mut self, start: Row<'_>, metric: Option<&Metric>, is_careful: bool) {
        self.restart(start.point, metric, is_careful);
        if self.centre.point == start.point {
            self.centre.set(start);
            self.best.set(start);
            self.descend();
        }
    }

    /// Ends the descent, but still tries the integers' neighbours.
    pub(crate) fn give_up(&mut self) {
        self.poll();
    }

    /// Whether it ended where the slopes vanish, rather than on a kink or in noise. `scale` is how
    /// much the objective varies over the box.
    pub(crate) fn is_stationary(&self, scale: f64) -> bool {
        let (promise, is_quiet) = (-self.line.slope, self.setbacks <= 2 && self.noise == 0.0);
        let is_level = promise <= 1e-4 * self.space.epsilon() * scale
            || is_quiet && promise < 100.0 * self.floor();
        // Probes across a kink may cancel too, but they show a vast curvature.
        is_level && self.slopes.sharpest() * self.space.epsilon().sqrt() <= 100.0 * scale
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.stage == Stage::Wandering
    }

    /// Turns from the continuous coordinates to the integers.
    fn poll(&mut self) {
        self.centre.set(self.best.row());
        self.stage = if self.space.has_integers() { Stage::Neighbours } else { Stage::Wandering };
        self.count = 0;
    }

    /// Goes on after a poll of the neighbours.
    fn after_poll(&mut self) {
        self.stage = Stage::Neighbours;
        if self.best.score.beats(self.centre.score) {
            self.centre.set(self.best.row());
            self.count = self.count.saturating_add(1);
        } else if !self.neighbours.was_coarse {
            if self.count > 0 && self.space.axes.iter().any(|axis| axis.is_continuous()) {
                self.slopes.is_central = false;
                return self.descend();
            }
            (self.stage, self.count) = (Stage::Wandering, 0);
        }
    }

    fn propose_slopes(&mut self, left: Allowance, points: &mut Vec<f64>) {
        let evaluations = left.evaluations.map_or(usize::MAX, |left| left.min(1 << 30) as usize);
        let n = self.space.dimensions();
        // The last evaluations are kept for a step, even if only some of the axes get probed.
        let spare = evaluations.saturating_sub(3);
        self.is_hurried = spare < 3 * (n + 6) || left.batches.is_some_and(|left| left < 20);
        if self.slopes.has_begun() && spare == 0 {
            self.slopes.cut_short();
            self.lesson.clear();
            return self.learn();
        }
        let is_first = self.iterations == 0 && self.needs_metric && !self.slopes.has_begun();
        if is_first && spare < 8 * n {
            self.slopes.is_central = false;
            self.slopes.size_steps(&self.space, &self.centre.point, 1.0);
        }
        let rows = spare.min(self.space.batch_rows());
        self.slopes.propose(&self.space, &self.centre.point, rows, points);
    }

    fn wander(&mut self, points: &mut Vec<f64>) {
        let decades = if self.best.row().is_finite() { 9.0 } else { 3.0 };
        let radius = Function::Pow.apply(0.1, decades * self.random.uniform());
        for (value, axis) in append(points, &self.best.point).iter_mut().zip(&self.space.axes) {
            *value =
                axis.snap(*value + radius * axis.width() * (2.0 * self.random.uniform() - 1.0));
        }
    }
}

/// How a search is getting on.
pub(crate) struct Outlook<'a> {
    pub point: &'a [f64],
    /// The objective, plus what it would cost to meet the constraints.
    pub merit: f64,
    /// What the last step gained, plus what the next is expected to.
    pub pace: f64,
    pub iterations: u64,
    pub is_struggling: bool,
}

impl Strategy for Polish {
    fn propose(&mut self, left: Allowance, points: &mut Vec<f64>) {
        points.clear();
        if self.stage == Stage::Slopes {
            self.propose_slopes(left, points);
        }
        let (space, centre) = (&self.space, &self.centre.point);
        match self.stage {
            _ if !points.is_empty() => {}
            Stage::Start => points.extend(centre),
            Stage::Slopes => self.slopes.propose(space, centre, 1, points),
            Stage::Line | Stage::Projection => self.line.propose(space, centre, points),
            Stage::Noise => {
                if !noise::propose(space, centre, &self.slopes.steps, self.spacing, points) {
                    self.spacing = self.spacing.max(noise::SPENT);
                }
            }
            Stage::Neighbours => self.neighbours.propose(space, centre, points),
            Stage::Combination => points.extend(&self.neighbours.combined),
            Stage::Wandering => self.wander(points),
        }
        if points.is_empty() {
            self.stage = Stage::Wandering;
            self.wander(points);
        }
        self.space.confine(points);
    }

    fn select(&mut self, points: &[f64], outcomes: Outcomes<'_>) {
        let Some(first) = Row::all(&self.space, points, outcomes).next() else { return };
        let was_finite = self.best.row().is_finite();
        self.best.improve(Row::all(&self.space, points, outcomes));
        let rows = Row::all(&self.space, points, outcomes);
        match self.stage {
            Stage::Start => {
                self.centre.set(first);
                self.descend();
            }
            Stage::Slopes => {
                let floor = self.floor();
                if self.slopes.select(&self.space, &self.centre, rows, &self.multipliers, floor) {
                    self.learn();
                }
            }
            Stage::Line => {
                let floor = self.merit_floor();
                let (model, line) = self.model();
                let goes_on = line.select(&model, first, floor);
                let probes = if self.slopes.is_central { 0.0 } else { 0.1 };
                if !goes_on || !self.is_longer(&self.line.step, probes) {
                    self.end_line();
                }
            }
            Stage::Noise => {
                self.measure_noise(&rows.map(|row| row.score.value).collect::<Vec<_>>())
            }
            Stage::Projection => self.continue_projection(first),
            Stage::Neighbours => {
                if self.neighbours.select(&self.space, &self.centre, rows) {
                    let combined = &self.neighbours.combined;
                    if *combined == self.centre.point || *combined == self.best.point {
                        self.after_poll();
                    } else {
                        self.stage = Stage::Combination;
                    }
                }
            }
            Stage::Combination => self.after_poll(),
            Stage::Wandering if !was_finite && self.best.row().is_finite() => {
                self.centre.set(self.best.row());
                self.descend();
            }
            Stage::Wandering => self.count = self.count.saturating_add(1),
        }
    }

    fn has_converged(&self) -> bool {
        self.stage == Stage::Wandering && (self.best.row().is_finite() || self.count >= RESCUES)
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        self.random.exchange(archive)?;
        archive.choice("stage", &mut self.stage, &STAGES)?;
        self.centre.exchange("centre", archive)?;
        self.best.exchange("best", archive)?;
        self.slopes.exchange(archive)?;
        self.metric.exchange(archive)?;
        self.line.exchange(archive)?;
        self.neighbours.exchange(archive)?;
        archive.array("multipliers", &mut self.multipliers)?;
        archive.vector("lesson", &mut self.lesson)?;
        archive.flag("needs_metric", &mut self.needs_metric)?;
        archive.flag("is_plain", &mut self.is_plain)?;
        archive.flag("is_careful", &mut self.is_careful)?;
        archive.flag("is_hurried", &mut self.is_hurried)?;
        archive.flag("is_last", &mut self.is_last)?;
        archive.number("noise", &mut self.noise)?;
        archive.number("spacing", &mut self.spacing)?;
        archive.number("gain", &mut self.gain)?;
        archive.number("total_gain", &mut self.total_gain)?;
        archive.number("iterations", &mut self.iterations)?;
        archive.number_in("setbacks", &mut self.setbacks, ..u32::MAX / 2)?;
        let most = if self.stage == Stage::Projection { MOST_PROJECTIONS } else { u32::MAX };
        archive.number_in("count", &mut self.count, ..=most)
    }
}
