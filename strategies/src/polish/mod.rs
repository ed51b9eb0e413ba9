//! A local finish: sequential quadratic programming with BFGS and finite differences.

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
use crate::geometry::largest;
use crate::{Allowance, Outcomes, Random, Space, Strategy};
use line::Line;
pub(crate) use metric::Metric;
use model::{Aim, Model};
use neighbours::Neighbours;
use slopes::{Slopes, resolution};

const STREAM: u32 = 0x706f_6c69;
/// How much of an axis a step may cross before anything is known of the curvature.
const REACH: f64 = 0.25;
/// The first probes are this many forward steps long, so that they show the curvature.
const FIRST_STEPS: f64 = 1e3;
/// How many times in a row it may get nowhere.
const MOST_SETBACKS: u32 = 6;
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
    /// The objective's noise as last measured, or 0.
    noise: f64,
    /// That of the probes for noise, in steps of the finite differences. 0 once it is the widest.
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
        let active = if n <= 128 { n } else { m.min(n) };
        let rows = (2 * n).clamp(noise::PROBES as u64, space.batch_rows() as u64);
        let vectors = 32 + m + 3 * active + rows;
        8 * (vectors.saturating_mul(n + 16) + 16 * m + Metric::numbers(space.dimensions()))
    }

    /// Begins again from `start`, with what an earlier search learnt of the curvature. If it
    /// `is_careful`, it spends a second probe for each axis on measuring its scale.
    pub(crate) fn restart(&mut self, start: &[f64], metric: Option<&Metric>, is_careful: bool) {
        for ((value, &axis), &start) in
            self.centre.point.iter_mut().zip(&self.space.axes).zip(start)
        {
            let snapped = axis.snap(start);
            *value =
                if axis.is_continuous() { self.space.representable(axis, start) } else { snapped };
        }
        self.centre.score = crate::Score::FAILED;
        self.best.set(self.centre.row());
        self.needs_metric = metric.is_none();
        if let Some(metric) = metric {
            self.metric.clone_from(metric);
        }
        self.slopes.is_central = is_careful;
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

    /// Where it stands, and how it is getting on, if it has just planned a step.
    pub(crate) fn outlook(&self) -> Option<Outlook<'_>> {
        (self.stage == Stage::Line && self.line.tries == 0).then_some(Outlook {
            point: &self.centre.point,
            merit: if self.line.is_appeasing() { f64::INFINITY } else { self.line.origin },
            pace: self.gain - 0.5 * self.line.slope,
            iterations: self.iterations,
            is_struggling: self.setbacks > 0,
        })
    }

    /// Begins again from a point that has been evaluated.
    pub(crate) fn resume(&mut self, start: Row<'_>, is_careful: bool) {
        self.restart(start.point, None, is_careful);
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

    pub(crate) fn has_ended(&self) -> bool {
        self.stage == Stage::Wandering
    }

    /// The least change of the objective that means anything.
    fn floor(&self) -> f64 {
        let epsilon = self.space.epsilon();
        let rounding =
            epsilon * (0.5 * self.centre.score.value.abs()).max(epsilon * self.total_gain);
        self.noise.max(rounding)
    }

    /// The same for the merit.
    fn merit_floor(&self) -> f64 {
        if self.line.is_appeasing() { 1e-9 * self.line.origin } else { self.floor() }
    }

    /// The model at the centre, and the line search that follows it.
    fn model(&mut self) -> (Model<'_>, &mut Line) {
        let model = Model {
            space: &self.space,
            centre: &self.centre,
            slopes: &self.slopes,
            metric: (!self.is_plain).then_some(&self.metric),
            is_dense: self.metric.is_dense(),
            multipliers: &self.multipliers,
        };
        (model, &mut self.line)
    }

    /// Begins to descend from a centre that no step led to.
    fn descend(&mut self) {
        self.lesson.clear();
        self.slopes.rewind();
        (self.setbacks, self.count, self.is_plain) = (0, 0, false);
        let factor = if self.slopes.is_central {
            FIRST_STEPS.min(0.02 / self.space.epsilon().sqrt())
        } else {
            1.0
        };
        self.slopes.size_steps(&self.space, &self.centre.point, factor);
        self.stage = Stage::Slopes;
        if !self.centre.row().is_finite() {
            self.stage = Stage::Wandering;
        } else if !self.space.axes.iter().any(|axis| axis.is_continuous()) {
            self.poll();
        }
    }

    /// Learns from new slopes, and plans a step.
    fn learn(&mut self) {
        if std::mem::take(&mut self.needs_metric) {
            self.metric.reset(&self.slopes.diagonal(REACH));
        }
        if let Some((step, before)) = self.lesson.split_at_checked(self.space.dimensions()) {
            let mut change = self.slopes.lagrangian_gradient(&self.multipliers);
            change.iter_mut().zip(before).for_each(|(after, before)| *after -= before);
            let is_binding = largest(&self.multipliers) > 0.0;
            self.metric.update(step, &mut change, if is_binding { 0.2 } else { 1e-6 });
        }
        self.lesson.clear();
        self.is_plain = false;
        self.plan();
    }

    fn plan(&mut self) {
        let (model, line) = self.model();
        let descent = model.descend();
        let is_appeasing = descent.is_none();
        let is_infeasible = model.centre.score.violation > 0.0;
        let Some(solution) = descent.or_else(|| is_infeasible.then(|| model.appease())?) else {
            return self.stumble(false);
        };
        line.begin(&model, &solution, is_appeasing);
        if !is_appeasing {
            self.multipliers = solution.multipliers;
        }
        if -self.line.slope > self.merit_floor() && self.is_longer(&self.line.step, 0.0) {
            self.stage = Stage::Line;
        } else {
            self.stumble(true);
        }
    }

    /// Whether `step` changes any coordinate by more than rounding, and than `probes` probes.
    fn is_longer(&self, step: &[f64], probes: f64) -> bool {
        self.space.axes.iter().enumerate().any(|(index, &axis)| {
            let least = resolution(&self.space, axis, self.centre.point[index]);
            (step[index] * axis.width()).abs() > least.max(probes * self.slopes.steps[index])
        })
    }

    /// Moves to the point that the line search found.
    fn advance(&mut self) {
        let ends = self.line.found.point.iter().zip(&self.centre.point).zip(&self.space.axes);
        self.lesson = ends.map(|((to, from), axis)| (to - from) / axis.width()).collect();
        self.gain = self.line.origin - self.line.merit;
        let is_progress = self.gain > 4.0 * self.merit_floor() && self.is_longer(&self.lesson, 0.0);
        let is_short = !self.is_longer(&self.lesson, 3.0);
        if self.line.is_appeasing() || (is_short && !self.slopes.is_central) {
            self.lesson.clear();
        } else {
            self.lesson.extend(self.slopes.lagrangian_gradient(&self.multipliers));
        }
        self.centre.set(self.line.found.row());
        self.total_gain = self.total_gain + self.gain;
        self.iterations = self.iterations.saturating_add(1);
        self.stage = Stage::Slopes;
        if self.iterations > 300 + 60 * self.space.dimensions() as u64 {
            return self.project();
        }
        if !is_progress {
            self.lesson.clear();
            self.is_plain = true;
            return self.stumble(-self.line.slope < 100.0 * self.merit_floor());
        }
        self.needs_metric = self.is_plain;
        self.setbacks = 0;
        // Forward differences will do until the steps are as short as the probes.
        let was_careful = self.iterations == 1 && !is_short && self.noise == 0.0;
        if was_careful || !self.slopes.is_central {
            self.slopes.is_central = is_short || self.slopes.has_walls();
            self.slopes.size_steps(&self.space, &self.centre.point, 1.0);
        }
    }

    /// Tries the next remedy for a step that got nowhere. If it `is_level`, none was expected to.
    fn stumble(&mut self, is_level: bool) {
        if !self.slopes.is_central {
            self.slopes.is_central = true;
            self.stage = Stage::Slopes;
            return;
        }
        if !self.is_plain && !self.metric.is_fresh() {
            self.is_plain = true;
            return self.plan();
        }
        self.setbacks += 1;
        let is_flat = largest(self.slopes.gradient()) == 0.0 && self.total_gain == 0.0;
        let is_sure = self.slopes.is_settled && !self.slopes.has_walls();
        if self.setbacks >= MOST_SETBACKS {
            self.project();
        } else if self.setbacks == 1 && (is_flat || !is_level) {
            (self.stage, self.spacing) = (Stage::Noise, noise::FIRST_SPACING);
        } else if is_sure && (is_level || self.setbacks > 2) {
            self.project();
        } else {
            self.stage = Stage::Slopes;
        }
    }

    fn measure_noise(&mut self, values: &[f64]) {
        match noise::estimate(values) {
            Some(noise) => {
                self.noise = noise;
                // Probes shorter than a plateau see nothing.
                let factor = self.spacing.max(1.0);
                for (step, axis) in self.slopes.steps.iter_mut().zip(&self.space.axes) {
                    *step = (*step * factor).min(0.1 * axis.width());
                }
                self.stage = Stage::Slopes;
            }
            None if self.spacing > 0.0 && self.spacing < 1e30 => self.spacing *= 30.0,
            None => self.project(),
        }
    }

    /// Ends the descent at a feasible point, if one is near.
    fn project(&mut self) {
        if self.stage != Stage::Projection {
            (self.stage, self.count) = (Stage::Projection, 0);
        }
        self.count += 1;
        if self.centre.score.violation == 0.0 || self.count > MOST_PROJECTIONS {
            return self.poll();
        }
        let margin = f64::from(1 << (2 * self.count));
        let (model, line) = self.model();
        let aim = Aim { margin, overshoot: (&model.centre.constraints, 0.2), ..model.aim() };
        match model.solve(&vec![0.0; line.step.len()], aim) {
            Some(solution) => line.step = solution.step,
            None => self.poll(),
        }
    }

    /// Turns from the continuous coordinates to the integers.
    fn poll(&mut self) {
        self.centre.set(self.best.row());
        let has_integers = self.space.axes.iter().any(|axis| !axis.is_continuous());
        self.stage = if has_integers { Stage::Neighbours } else { Stage::Wandering };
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
        // The last evaluations are kept for a step, even if only some of the axes get probed.
        let spare = evaluations.saturating_sub(3);
        let is_last = spare < self.space.dimensions() || left.batches.is_some_and(|left| left < 3);
        if self.slopes.has_begun() {
            if spare == 0 {
                self.slopes.cut_short();
                self.lesson.clear();
                return self.learn();
            }
        } else if is_last && self.centre.score.violation > 0.0 && self.iterations > 0 {
            return self.project();
        } else if self.iterations == 0
            && self.setbacks == 0
            && spare < 8 * self.space.dimensions()
            && self.gain == 0.0
            && self.needs_metric
            && self.slopes.is_central
        {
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
                    self.spacing = self.spacing.max(1e30);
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
                if goes_on && self.is_longer(&self.line.step, probes) {
                } else if self.line.has_found() {
                    self.advance();
                } else {
                    self.stumble(-self.line.slope < 100.0 * floor);
                }
            }
            Stage::Noise => {
                self.measure_noise(&rows.map(|row| row.score.value).collect::<Vec<_>>())
            }
            Stage::Projection => {
                if first.is_finite() && first.score.violation < self.centre.score.violation {
                    self.centre.set(first);
                }
                self.project();
            }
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
