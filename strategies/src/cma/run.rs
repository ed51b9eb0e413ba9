//! One descent of CMA-ES, from a mean and a step size to its ending.

use zekit_checkpoint::{Archive, Damage};
use zekit_compiler::simd::Level;

use super::correlations::Correlations;
use super::frame::Frame;
use super::path::Path;
use super::products::{self, Block, LANES, PANEL};
use super::progress::{Ending, Generation, Progress};
use super::ranking::{Constraints, Ranking};
use super::rates::{Rates, exp, ln};
use super::triangular::dot;
use crate::{Outcomes, Random, Score, Space};

/// Beyond this, learning correlations takes millions of evaluations, and each costs microseconds.
const MOST_CORRELATED: usize = 500;
/// With more dimensions than this, random directions are nearly orthogonal as they are.
const MOST_ORTHOGONALISED: usize = 64;

/// What a run learns of the objective's shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Covariance {
    /// Full up to 500 dimensions, and diagonal beyond.
    #[default]
    Auto,
    /// Each coordinate's scale, and all their correlations.
    Full,
    /// Only the scales, in time and memory that are linear in the dimensions.
    Diagonal,
}

impl Covariance {
    fn is_full(self, dimensions: usize) -> bool {
        dimensions > 1
            && (self == Self::Full || self == Self::Auto && dimensions <= MOST_CORRELATED)
    }
}

/// How a run begins.
#[derive(Clone, Copy, Debug)]
pub struct Start<'a> {
    /// The first mean.
    pub mean: &'a [f64],
    /// Whether that is also the first point to be proposed.
    pub includes_mean: bool,
    /// The first deviation of each coordinate, as a share of its width. A third is the most.
    pub step: f64,
    /// Points in a generation. 2 is the least.
    pub population: usize,
    /// What is learnt.
    pub covariance: Covariance,
    /// How points are ranked.
    pub constraints: Constraints,
    /// Which of the seed's [streams](Random::new) it draws from.
    pub stream: u32,
}

impl<'a> Start<'a> {
    /// The defaults, for a search of the whole box.
    pub fn new(mean: &'a [f64]) -> Self {
        Self {
            mean,
            includes_mean: false,
            step: 0.2,
            population: Run::default_population(mean.len()),
            covariance: Covariance::Auto,
            constraints: Constraints::Lagrangian,
            stream: 0,
        }
    }
}

/// CMA-ES with the active update, diagonal decoding and mirrored samples, and without restarts.
///
/// [`propose`](Self::propose) and [`select`](Self::select) alternate, and neither allocates.
pub struct Run {
    /// Without its starts.
    space: Space,
    stream: u32,
    random: Random,
    rates: Rates,
    frame: Frame,
    correlations: Option<Correlations>,
    step_path: Path,
    deviation_path: Path,
    ranking: Ranking,
    progress: Progress,
    /// Whether the first point of the generation is the mean itself.
    includes_mean: bool,
    has_ended: bool,
    /// A row for each pair of opposite points, and one to spare.
    normals: Vec<f32>,
    /// Of each row: in the mean's step, and in the covariance.
    weights: [Vec<f32>; 2],
    /// The weighted sums of the normals, and of their squares.
    moments: [Vec<Block>; 2],
    scratch: [Vec<f64>; 2],
}

impl Run {
    /// The usual 4 + 3 ln n.
    pub fn default_population(dimensions: usize) -> usize {
        4 + (3.0 * ln(dimensions as f64)) as usize
    }

    /// The most memory that a run needs, with its batch of points.
    pub fn bytes(space: &Space, population: usize, covariance: Covariance) -> u64 {
        let (n, rows) =
            ((space.dimensions() + LANES) as f64, population as f64 + 2.0 * PANEL as f64);
        let matrices = if covariance.is_full(space.dimensions()) { 40.0 * n * n } else { 0.0 };
        let constraints = 64.0 * space.constraints() as f64;
        (matrices + constraints + rows * (12.0 * n + 40.0) + 512.0 * n + 8192.0) as u64
    }

    /// A run that has proposed nothing yet.
    pub fn new(space: &Space, start: &Start) -> Self {
        let (n, population) = (space.dimensions(), start.population.max(2));
        let rates = Rates::new(n, population);
        Self {
            space: Space { axes: space.axes.clone(), starts: Vec::new(), ..*space },
            stream: start.stream,
            random: Random::new(space.seed, start.stream, space.level),
            frame: Frame::new(&space.axes, start.mean, start.step),
            correlations: start.covariance.is_full(n).then(|| Correlations::new(n, &rates)),
            step_path: Path::new(n, rates.step_path),
            deviation_path: Path::new(n, rates.deviations.path),
            rates,
            ranking: Ranking::new(space, population, start.constraints),
            progress: Progress::new(n, population, space.is_single),
            includes_mean: start.includes_mean,
            has_ended: false,
            normals: vec![0.0; products::padded_length(population.div_ceil(2) + 1, n)],
            weights: [(); 2].map(|()| vec![0.0; population.div_ceil(2) + 1]),
            moments: [(); 2].map(|()| vec![Block::ZERO; n.div_ceil(LANES)]),
            scratch: [(); 2].map(|()| vec![0.0; n]),
        }
    }

    /// Points in a generation.
    pub fn population(&self) -> usize {
        self.rates.weights.len()
    }

    /// How many generations it has learnt from.
    pub fn generations(&self) -> u64 {
        self.progress.generations
    }

    /// The best score that it has been given.
    pub fn best(&self) -> Score {
        self.progress.best
    }

    /// The difference from the best value that it takes for none.
    pub fn tolerance(&self) -> f64 {
        self.progress.tolerance(self.best().value)
    }

    /// The greatest deviation of a real coordinate, as a share of its width to within a factor of 2.
    pub fn spread(&self) -> f64 {
        self.frame.extent(0.0).widest
    }

    /// Writes the mean, as a point.
    pub fn centre(&self, point: &mut [f64]) {
        self.frame.centre(point);
    }

    /// Moves the mean, and keeps what it has learnt.
    pub fn move_to(&mut self, point: &[f64]) {
        self.frame.move_to(point);
    }

    /// Why it has ended, if it has. It may be continued all the same.
    pub fn ending(&self) -> Option<Ending> {
        self.progress.ending.filter(|_| self.has_ended)
    }

    /// Replaces `points` with a generation.
    pub fn propose(&mut self, points: &mut Vec<f64>) {
        let (n, level) = (self.space.dimensions(), self.space.level);
        points.resize(self.population() * n, 0.0);
        let pairs = self.pairs();
        self.random.fill_normal(&mut self.normals[..pairs * n]);
        level.run(
            #[inline(always)]
            || self.sample(level, points),
        );
        if self.includes_mean {
            self.frame.centre(&mut points[..n]);
        }
    }

    /// Learns from the outcomes of all the points that were just proposed.
    pub fn select(&mut self, outcomes: Outcomes<'_>) {
        let (population, level) = (self.population(), self.space.level);
        if outcomes.scores.len() != population {
            return;
        }
        self.ranking.sort(outcomes);
        level.run(
            #[inline(always)]
            || self.learn(level),
        );

        // The last generation tries the mean, which is often better than any sample.
        self.has_ended = self.progress.ending.is_some();
        let better = |best: Score, &score: &Score| if score.beats(best) { score } else { best };

        self.progress.note(&Generation {
            best: outcomes.scores.iter().fold(outcomes.scores[self.ranking.index(0)], better),
            least: self.ranking.merit(0),
            median: self.ranking.merit(population / 2),
            extent: self.frame.extent(epsilon(&self.space)),
            elongation: self.elongation(),
        });

        self.includes_mean = self.progress.ending.is_some() && !self.has_ended;
    }

    /// Saves it, or restores it into any run of the same space and [`Covariance`].
    pub fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        let n = self.space.dimensions();
        let covariance =
            if self.correlations.is_some() { Covariance::Full } else { Covariance::Diagonal };
        archive.check("is_full", covariance == Covariance::Full)?;
        archive.number("stream", &mut self.stream)?;
        let mut population = self.population();
        archive.number_in("population", &mut population, 2..=u32::MAX as usize)?;
        let mut normals = self.normals[..self.pairs() * n].to_vec();
        archive.vector("normals", &mut normals)?;
        if archive.is_restoring() {
            // So a file cannot claim a population beyond its own size.
            archive.require(
                "population",
                population.div_ceil(2).checked_mul(n) == Some(normals.len()),
            )?;
            archive.require("normals", normals.iter().all(|normal| normal.abs() < 100.0))?;
            let start = Start {
                population,
                covariance,
                stream: self.stream,
                ..Start::new(&self.scratch[0])
            };
            *self = Self::new(&self.space, &start);
            self.normals[..normals.len()].copy_from_slice(&normals);
        }
        archive.flag("includes_mean", &mut self.includes_mean)?;
        archive.flag("has_ended", &mut self.has_ended)?;
        self.random.exchange(archive)?;
        self.frame.exchange(archive)?;
        self.step_path.exchange("step_path", archive)?;
        self.deviation_path.exchange("deviation_path", archive)?;
        if let Some(correlations) = &mut self.correlations {
            archive.within("correlations", |archive| correlations.exchange(archive))?;
        }
        archive.within("ranking", |archive| self.ranking.exchange(archive))?;
        archive.within("progress", |archive| self.progress.exchange(archive))
    }

    fn pairs(&self) -> usize {
        self.population().div_ceil(2)
    }

    fn elongation(&self) -> f64 {
        self.correlations.as_ref().map_or(1.0, |correlations| correlations.elongation)
    }

    #[inline(always)]
    fn sample(&mut self, level: Level, points: &mut [f64]) {
        let n = self.space.dimensions();
        if n <= MOST_ORTHOGONALISED && self.pairs() <= products::MOST_ORTHOGONAL {
            products::orthogonalise(n, self.pairs().min(n), &mut self.normals);
        }
        if let Some(factor) = self.correlations.as_mut().and_then(Correlations::rounded) {
            for (panel, points) in points.chunks_mut(2 * PANEL * n).enumerate() {
                let offsets = factor.times(level, &self.normals[panel * PANEL * n..]);
                for (offsets, pair) in offsets.zip(points.chunks_mut(2 * n)) {
                    self.frame.place_pair(offsets, pair);
                }
            }
            return;
        }
        for (normals, pair) in self.normals.chunks_exact(n).zip(points.chunks_mut(2 * n)) {
            correlate(self.correlations.as_ref(), normals, &mut self.scratch[0]);
            self.frame.place_pair(&self.scratch[0], pair);
        }
    }

    #[inline(always)]
    fn learn(&mut self, level: Level) {
        let (n, population, pairs) = (self.space.dimensions(), self.population(), self.pairs());
        // Scaling a coordinate would turn a thin distribution out of its valley.
        let damping = 2.0 * (self.elongation() - 1.0).max(1.0);
        self.weigh();
        let gain = 1.0 / self.step_variance().sqrt();
        let [pulls, weights] = &mut self.weights;
        products::moments(n, &self.normals, [&pulls[..pairs], weights], &mut self.moments);
        let step: &[f32] = &bytemuck::cast_slice(&self.moments[0])[..n];
        let squares: &[f32] = bytemuck::cast_slice(&self.moments[1]);

        let (rates, path) = (&self.rates, &mut self.step_path);
        path.follow(step, gain);
        let squared_length = dot(&path.sum, &path.sum);
        let excess = squared_length.sqrt() / rates.expected_length - path.variance.sqrt();
        // A plateau gives no direction, so look for its edge.
        let is_flat = self.ranking.merit(0) == self.ranking.merit((population * 7 / 10).max(1));
        let growth = exp((rates.step * excess).min(1.0) + if is_flat { 0.2 } else { 0.0 });
        // While the step size is far too small, the paths would stretch the covariance instead.
        let counts = squared_length < path.variance * (2.0 + 4.0 / (n + 1) as f64) * n as f64;

        let gain = if counts { gain } else { 0.0 };
        let (learning, path) = (rates.deviations, &mut self.deviation_path);
        path.follow(step, gain);
        let [offsets, factors] = &mut self.scratch;
        for ((factor, sum), &square) in factors.iter_mut().zip(&path.sum).zip(squares) {
            let change = learning.rank_one * (sum * sum - path.variance)
                + learning.rank_mu * (f64::from(square) - rates.weight_sum);
            let exponent = (change / damping).clamp(-1.0, 1.0);
            *factor = growth * (1.0 + exponent * (1.0 + 0.5 * exponent));
        }

        correlate(self.correlations.as_ref(), step, offsets);
        if let Some(correlations) = &mut self.correlations {
            correlations.gather(level, rates, (step, gain), &mut self.normals, weights);
            correlations.update(factors);
        }
        self.frame.advance(offsets, factors);
    }

    /// The variance of a coordinate of the mean's step, were selection random.
    #[inline(always)]
    fn step_variance(&self) -> f64 {
        let (parents, population) = (self.rates.parents, self.population());
        // Opposite points cancel when both are selected, which shows that curvature outweighs the slope.
        // A large population should shrink at that. A small one would shrink in every direction for
        // the sake of its steepest, so it is judged by the weights that were left.
        if population > 2 * self.space.dimensions() {
            1.0 / parents - (1.0 - 1.0 / parents) / (population - 1) as f64
        } else {
            self.weights[0].iter().map(|pull| pull * pull).sum::<f32>().max(f32::EPSILON).into()
        }
    }

    /// Gives each point its rank's weight. The bad ones count as if they had the mean length, or a
    /// long one would collapse its direction.
    #[inline(always)]
    fn weigh(&mut self) {
        let n = self.space.dimensions();
        let [pulls, weights] = &mut self.weights;
        pulls.fill(0.0);
        weights.fill(0.0);
        for (rank, &weight) in self.rates.weights.iter().enumerate() {
            let (index, weight) = (self.ranking.index(rank), weight as f32);
            let (pair, normals) = (index / 2, &self.normals[index / 2 * n..]);
            if index == 0 && self.includes_mean {
                continue;
            }
            if weight < 0.0 {
                weights[pair] +=
                    weight * n as f32 / (products::row_product(n, normals, normals) + f32::EPSILON);
            } else {
                weights[pair] += weight;
                pulls[pair] += if index % 2 == 0 { weight } else { -weight };
            }
        }
    }
}

/// The relative spacing of the numbers that points are rounded to.
pub fn epsilon(space: &Space) -> f64 {
    if space.is_single { f32::EPSILON.into() } else { f64::EPSILON }
}

/// Turns independent `normals` into `offsets`, in f64.
#[inline(always)]
fn correlate(correlations: Option<&Correlations>, normals: &[f32], offsets: &mut [f64]) {
    offsets.iter_mut().zip(normals).for_each(|(offset, &normal)| *offset = normal.into());
    if let Some(correlations) = correlations {
        correlations.apply(offsets);
    }
}
